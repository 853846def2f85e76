"""Every small edit of a pack's rules: one number, comparison, condition, statement, name, start, reset or order."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from rulecard.language.check.charts import with_keys
from rulecard.model import charts as c
from rulecard.model import expressions as e
from rulecard.model import rules as r
from rulecard.model import sequences as q
from rulecard.model import statements as s
from rulecard.model import vocabulary as v
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import Node, own_fields
from rulecard.model.uses import used_declarations

_RULES = (r.Rule, r.Table, v.Field, v.Period, v.Scale, v.Slots, v.Thing, v.Member, v.Moment, v.Grid, q.SequenceOfPlay)
_PARTS = (v.Definition, v.Action)
_WORDS = (r.Prose, r.Diagram, r.Excludes, v.Says, v.Phrase, v.Occasion)
_CONDITIONAL = (r.Clause, e.Group, v.Moment, c.Modifier, q.Finish, s.Alternative)
_COMPARISONS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "is": "is not", "is not": "is"}
_COMPARISONS |= {"is in": "is not in", "is not in": "is in"}
_OPERATORS = {"and": "or", "or": "and", "+": "-", "-": "+", "*": "+", "/": "/ up", "/ up": "/"}
_DROPPED = {"body": "statement", "then": "statement", "otherwise": "statement", "lines": "line", "cases": "case"}
_DROPPED |= {"items": "item", "values": "starting value", "tags": "tag", "includes": "tag", "settings": "setting"}
_DROPPED |= {"modifiers": "modifier", "phases": "step", "alternatives": "choice"}
_ORDERED = ("body", "then", "otherwise", "lines", "cases", "items", "stages", "values", "phases", "headings", "cells")


class Edit(NamedTuple):
    kind: str
    at: Place
    what: str
    path: tuple  # each node from the declaration down to the edit, with the name of its field that holds the edit
    declaration: int  # its position in the pack
    edited: Node

    def __str__(self):
        return f"{self.at.file}:{self.at.line}: {self.what}"

    def applied(self, pack):
        declarations = list(pack.declarations)
        is_table = isinstance(self.edited, r.Table)
        declarations[self.declaration] = (
            replace(self.edited, rows=with_keys(self.edited.rows)) if is_table else self.edited
        )
        return replace(pack, declarations=tuple(declarations))


def edits(pack):
    """Parts that only examples and scripts use are no rules of the game, and are left alone."""
    editor, rules = _Editor(pack), [each for each in pack.declarations if isinstance(each, _RULES)]
    used = {name for each in (*rules, *pack.rules.values()) for _, name in used_declarations(pack, each)}
    return [
        Edit(kind, at if at.line else each.at, what, path, position, edited)
        for position, each in enumerate(pack.declarations)
        if isinstance(each, _RULES) or (isinstance(each, _PARTS) and each.name in used)
        for kind, at, what, path, edited in editor.within(each)
    ]


class _Editor:
    def __init__(self, pack):
        self.pack = pack
        alike = defaultdict(list)
        for owner in (*pack.things.values(), *pack.moments.values()):
            for each in owner.fields:
                alike[owner.name, each.type].append(each.name)
        for each in pack.facts.values():
            alike["fact", each.type].append(each.name)
        for each in (*pack.definitions.values(), *pack.actions.values()):
            alike[getattr(each, "kind", ""), each.during, *(field.type for field in each.parameters)].append(each.name)
        for each in pack.rules.values():
            alike["rule", each.kind].append(each.name)
        scales = ([each.name for each in scale.values] for scale in pack.scales.values())
        groups = (*alike.values(), *scales, *pack.listed.values(), list(pack.tables), list(pack.periods))
        # For each name, another that could stand in its place.
        self.other = {name: names[at - 1] for names in groups if len(names) > 1 for at, name in enumerate(names)}

    def within(self, node, path=()):
        """The kind, place, description and path of each edit in a node, with the node as the edit leaves it."""
        if isinstance(node, _WORDS) or getattr(
            node, "unmarked", ""
        ):  # nobody writes the copy of a key for a marked cell
            return
        yield from (
            (kind, node.at, what, (*path, (node, "")), new) for kind, what, new in self._of(node) if new != node
        )
        for name in own_fields(type(node)):
            value, below = getattr(node, name), (*path, (node, name))
            found = self._among(value, below) if isinstance(value, tuple) else ()
            for *about, new in self.within(value, below) if isinstance(value, Node) else found:
                yield *about, replace(node, **{name: new})

    def _among(self, items, path):
        node, name = path[-1]
        dropped = "signal argument" if isinstance(node, s.Signal) and name == "arguments" else _DROPPED.get(name)
        for at, item in enumerate(items):
            if isinstance(item, _WORDS):
                continue
            before, after, place = items[:at], items[at + 1 :], getattr(item, "at", node.at)
            label = getattr(item, "name", "") or (type(item).__name__ if isinstance(item, Node) else item)
            # A block can't be written empty.
            left = before + after or ((s.Control("nothing", at=place),) if isinstance(item, s.Statement) else ())
            if dropped and not isinstance(node, v.Scale) and left != items:
                yield f"dropped {dropped}", place, f"{label} dropped from {name}", path, left
            if name in _ORDERED and after and _have_an_order(item, after[0]):
                swapped = (*before, after[0], item, *after[1:])
                yield "order", place, f"{label} put after the next of {name}", path, swapped
            if isinstance(item, Node):
                yield from ((*about, (*before, new, *after)) for *about, new in self.within(item, path))

    def _of(self, node):
        def changed(kind, **new):
            return kind, f"{type(node).__name__} with {new}", replace(node, **new)

        for name in ("condition", "where", "only_if"):
            if getattr(node, name, None) and isinstance(node, _CONDITIONAL):
                yield changed("dropped condition", **{name: None})
        for name in _names_of(node):
            if other := self.other.get(getattr(node, name)):
                yield changed("swapped name", **{name: other})
        match node:
            case e.Number(value):
                yield changed("number", value=value + 1)
            case e.Dice(count):
                yield changed("number", count=count + 1)
            case e.Truth(value):
                yield changed("yes or no", value=not value)
            case e.Unary("not", operand):
                yield "comparison", "`not` dropped", operand
            case e.Search(quantifier):
                yield changed("comparison", quantifier="no" if quantifier == "any" else "any")
            case e.Among(extreme):
                yield changed("comparison", extreme="lowest" if extreme == "highest" else "highest")
            case e.Binary(operator, left, right):
                if other := (_COMPARISONS | _OPERATORS).get(operator):
                    yield changed("comparison", operator=other)
                if operator in ("and", "or"):
                    yield "dropped condition", f"the left of `{operator}` dropped", right
                    yield "dropped condition", f"the right of `{operator}` dropped", left
            case s.Branch(condition):
                yield changed("dropped condition", condition=e.Truth(True, at=condition.at))
            case s.Selection(manner=manner) if node.amount:
                yield changed("manner", manner="choice" if manner == "random" else "random", chooser=None, field="")
            case s.RollTable() | s.Draw():
                yield changed("manner", instead=not node.instead)
                yield changed("manner", terms=None)
            case r.Clause():
                yield changed("manner", once=not node.once)
                stages = moment.stage_names if (moment := self.pack.moments.get(node.moment)) else []
                ends = dict.fromkeys(["", *stages[:1], *stages[-1:]])
                yield from (changed("stage", stage=each) for each in ends)
            case r.Lasts(how="period"):
                yield changed("number", more=node.more + 1)
            case r.Acts(how):
                yield changed("order", how="after" if how == "before" else "before")
            case r.Rule(kind="rule" | "ability" | "option"):
                yield from (changed("order", name=f"{prefix}_{node.name}") for prefix in ("aa", "zz"))
            case r.Rule(copies=copies) if copies:
                yield changed("number", copies=copies + 1)
            case r.Deck():
                yield changed("manner", reshuffled=not node.reshuffled)
            case s.Span(high=int(high)):
                yield changed("number", high=high + 1)
            case c.Modifier():
                yield changed("manner", shifts=not node.shifts)
            case q.Repeat(how="while" | "until"):
                yield changed("manner", how="while" if node.how == "until" else "until")
            case q.Finish() if node.condition:
                yield changed("manner", watched=not node.watched)
            case q.Fork(condition):
                yield changed("dropped condition", condition=e.Truth(True, at=condition.at))
            case v.Field() if node.starts or node.usually or node.lasts:
                yield from (changed("reset", lasts=each) for each in ("", v.FOREVER, *list(self.pack.periods)[-1:]))
                yield changed("known or asked", starts=node.usually, usually=node.starts)
            case v.Period():
                yield changed("reset", moment=next(name for name in self.pack.moments if name != node.moment))
            case v.Moment(stages=stages):
                yield from (changed("stage", usual_stage=each.name) for each in (*stages[:1], *stages[-1:]))
            case v.Slots(count=count):
                yield changed("number", count=count + 1)
            case v.Grid(columns=columns):
                yield changed("number", columns=columns + 1)


def _have_an_order(first, second):
    """Of a rule's lines, only clauses on one moment do."""
    if isinstance(first, r.RuleLine):
        return isinstance(first, r.Clause) and isinstance(second, r.Clause) and first.moment == second.moment
    return first != second and not isinstance(first, e.Argument)


def _names_of(node):
    """Its fields that use a name."""
    match node:
        case e.Name() | e.Call():
            return ["name"]
        case e.FieldOf():
            return ["field"]
        case s.Perform():
            return ["action"]
        case s.RollTable():
            return ["table"]
        case r.Starts() | r.Lasts() | r.Waits():
            return ["period"]
        case r.WorksAs():
            return ["rule"]
        case r.Clause():
            return ["role", "table"]
    return []
