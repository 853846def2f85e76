"""Changes single lines and numbers of a rule, as `amend` asks."""

from dataclasses import replace

from rulecard.language.syntax.tree import Amend, ChangeLiteral, RemoveClause
from rulecard.model.diagnostics import Mistake, listed, suggest
from rulecard.model.dice import notation
from rulecard.model.expressions import Dice, Number
from rulecard.model.nodes import Node, rewrite_all, walk
from rulecard.model.rules import Clause, Lasts, Prose, Remembers, Rule, RuleLine, Under, WorksAs


def amended_rule(rule: Rule, amend: Amend) -> Rule:
    tags = rule.tags if amend.tags is None else amend.tags
    return replace(rule, title=amend.title or rule.title, tags=tags, lines=amended_lines(rule.lines, amend, rule.name))


def amended_lines(lines: tuple[RuleLine, ...], amend: Amend, name: str) -> tuple[RuleLine, ...]:
    """Each new line takes the place of the old lines of its kind: a clause, of those on the same moment."""
    literals: dict[int, Number | Dice] = {}
    for change in (each for each in amend.edits if isinstance(each, ChangeLiteral)):
        old = _literal(lines, change, name)
        if id(old) in literals:
            message, first = f"`{_written(old)}` is changed twice.", (literals[id(old)].at, "the first")
            raise Mistake("bad-change", message, change.at, "Keep one of them.", first)
        if isinstance(old, Lasts) and (isinstance(change.new, Dice) or change.new.value < 0):
            raise Mistake("bad-change", "A rule can't last this many more periods.", change.new.at, "Write 0 or more.")
        literals[id(old)] = change.new
    lines = rewrite_all(lines, lambda node: _with_literal(node, literals))
    removals = [each for each in amend.edits if isinstance(each, RemoveClause)]
    clauses = [each for each in walk(*lines) if isinstance(each, Clause)]
    for removal in removals:
        if not any(_replaces(removal, clause) for clause in clauses):
            moments = dict.fromkeys(clause.moment for clause in clauses if clause.moment)
            hint = suggest(removal.moment, moments, _borrowed(lines)) or "Take this line out."
            raise Mistake("unknown-name", f"`{name}` has no such clause on `{removal.moment}`.", removal.at, hint)
    replacing = [*removals, *(each for each in walk(*amend.lines) if isinstance(each, RuleLine))]
    new = tuple(_in_old_stage(line, clauses) for line in amend.lines)
    return (*rewrite_all(lines, lambda node: () if any(_replaces(each, node) for each in replacing) else node), *new)


def _borrowed(lines: tuple[RuleLine, ...]) -> str:
    twin = next((line.rule for line in lines if isinstance(line, WorksAs)), "")
    return f"It works as `{twin}`, so write `amend rule {twin}`." if twin else ""


def _replaces(new: RuleLine | RemoveClause, old: Node) -> bool:
    match new, old:
        case Clause() | RemoveClause(), Clause():
            assert isinstance(new, Clause | RemoveClause) and isinstance(old, Clause)
            return new.moment == old.moment and new.stage in ("", old.stage)
        case Prose(kind), Prose(other):
            return kind == other
        case Remembers(field), Remembers(other_field):
            return field.name == other_field.name
    return type(new) is type(old) and not isinstance(new, Under)


def _in_old_stage(line: RuleLine, clauses: list[Clause]) -> RuleLine:
    """A clause that names no stage keeps the place in the order that the old one had."""
    if isinstance(line, Clause) and not line.stage:
        return replace(line, stage=next((old.stage for old in clauses if old.moment == line.moment), ""))
    return line


def _literal(lines: tuple[RuleLine, ...], change: ChangeLiteral, name: str) -> Node:
    literals = [
        each for each in walk(*lines) if isinstance(each, Number | Dice) or (isinstance(each, Lasts) and each.more)
    ]
    old = _written(change.old)
    found = [each for each in literals if _written(each) == old]
    if not found:
        present = listed([f"`{each}`" for each in dict.fromkeys(map(_written, literals))])
        hint = f"Its own clauses have {present or 'no numbers'}. {_borrowed(lines)}".strip()
        raise Mistake("bad-change", f"There is no `{old}` in `{name}`.", change.old.at, hint)
    if len(found) > 1:
        message = f"`{name}` has `{old}` in {len(found)} places, and this doesn't say which to change."
        places = [(each.at, "here") for each in found[:4]]
        raise Mistake(
            "bad-change", message, change.old.at, "Write out the whole clause that you mean instead.", *places
        )
    return found[0]


def _written(node: Node) -> str:
    if isinstance(node, Dice):
        return notation(replace(node, keep=""))
    return str(node.more if isinstance(node, Lasts) else getattr(node, "value", ""))


def _with_literal(node: Node, literals: dict[int, Number | Dice]) -> Node:
    match node, literals.get(id(node)):
        case Lasts() as lasts, Number(value):
            return replace(lasts, more=value)
        case Dice(keep=keep, kept=kept), Dice() as dice:
            return replace(dice, keep=keep, kept=kept)
    return literals.get(id(node), node)
