"""Wording may not hide a number. Whatever a named part runs on must reach the page through a placeholder."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rulecard.language.check.context import Checker
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked.statements import Perform, Selection
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.nodes import Node, walk
from rulecard.model.placeholders import is_literal, names_in, typed_number
from rulecard.model.seals.marks import literal_of, numbers_in
from rulecard.model.statements import Span
from rulecard.model.vocabulary import Action, Definition, Says, is_named_number
from rulecard.model.written_pack import kind_of

Checked = d.Definition | d.Action

_USE_BRACES = "Put it in braces, as in `{2}`, or name it with `value` and put the name in braces."
MOST_NODES = 2_000
"""The most that a part without wording may grow to when the parts that it uses are written out in it."""


def check_placeholders(checker: Checker, says: Says | None, allowed: Iterable[str]) -> None:
    known = list(allowed)
    for name in names_in(f"{says.text} {says.opposite}") if says else ():
        if says and name not in known:
            checker.unknown(
                f"There is nothing named `{name}` for this placeholder.", name, known, says.at, "Take it out."
            )


@dataclass
class Wording:
    checker: Checker
    definition: Callable[[str, Place], d.Definition]
    # For each checked part: the named numbers it depends on, the bare numbers in it, and its size written out.
    found: dict[tuple[str, str], tuple[dict[str, Place], dict[str, Node], int]] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> dict[str, Definition]:
        return {name: each for name, each in self.checker.pack.definitions.items() if is_named_number(each)}

    @cached_property
    def sealed(self) -> set[tuple[str, str]]:
        return {(each.kind, each.name) for each in self.checker.pack.seals}

    def checked(self, part: Definition | Action, checked: Checked) -> Checked:
        pack = self.checker.pack
        named: dict[str, Place] = {}
        bare = {_placeholder_for(node): node for node in reversed(list(_bare_numbers(checked)))}
        size = 0
        for node in walk(checked):
            size += 1
            if not (key := _used_part(node)):
                continue
            used = pack.definitions[key[1]] if key[0] == "value" else pack.actions[key[1]]
            if not used.title:
                inner_named, inner_bare, inner_size = self.found[key]
                named |= {used.name: node.at} if is_named_number(used) else inner_named
                bare = bare if is_named_number(used) else inner_bare | bare
                size += 0 if used.says else inner_size
        self.found["value" if isinstance(part, Definition) else "action", part.name] = named, bare, size
        if size > MOST_NODES:
            message = f"Written out, `{part.name}` is past the limit of {MOST_NODES:,} words."
            raise Mistake("limit", message, part.at, "Give the parts that it uses a title, or wording with `says`.")
        if part.says:
            shown = set(names_in(part.says.text)) & set(names_in(part.says.opposite or part.says.text))
            # A number that comes in under sealed words makes them stale, so it need not be an error.
            may_hide = part.title or (kind_of(part), part.name) in self.sealed
            hidden = [node for name, node in bare.items() if name not in shown and not may_hide]
            self._check_says(
                part, part.says, {} if may_hide else named, min(hidden, key=lambda each: each.at, default=None)
            )
        if part.in_full and not part.title:
            hint = f'Give it one, as in `{part.name} "Its title"`.'
            raise Mistake("misplaced-line", "Only a part with a title is printed in full.", part.in_full[0].at, hint)
        return checked

    def check_paragraph(self, text: str, at: Place, of_a_term: bool = False) -> None:
        """The author's words for a clause, a rule or a term. A placeholder is a literal, or a named value."""
        if not of_a_term and (term := self.checker.pack.repeated_term(text)):
            self.definition(term.name, at)
            return
        values = (
            {name: each for name, each in self.checker.pack.definitions.items() if not each.parameters}
            if "{" in text
            else {}
        )
        for name in names_in(text):
            if is_literal(name):
                self.checker.has_literal_placeholders = True
            elif name in values:
                self.definition(name, at)
            else:
                hint = "Here a placeholder holds a number or dice of the clauses, as in `{2}`, or a `value`'s name."
                self.checker.unknown(f"There is no value `{name}` for this placeholder.", name, values, at, hint)
        if typed := typed_number(text):
            raise _only_text(typed, text, at)

    def _check_says(self, part: Definition | Action, says: Says, named: dict[str, Place], bare: Node | None) -> None:
        parameters = [each.name for each in part.parameters]
        pack = self.checker.pack
        fields = [each.name for each in pack.moments[part.during].fields] if part.during in pack.moments else []
        names = set(names_in(f"{says.text} {says.opposite}"))
        literals = set(filter(is_literal, names))
        self.checker.has_literal_placeholders |= bool(literals)
        if any(name not in self.numbers for name in names - {*parameters, *fields, *literals}):
            check_placeholders(self.checker, says, [*parameters, *fields, *self.numbers, *literals])
        for text in filter(None, (says.text, says.opposite)):
            for name in names_in(text):
                if name not in (*parameters, *fields, *literals):
                    self.definition(name, says.at)
            if missing := [name for name in (*parameters, *named) if name not in names_in(text)]:
                message = (
                    f"This wording leaves out `{missing[0]}`, so the printed rule could differ from the one that runs."
                )
                raise Mistake("hidden-number", message, says.at, f"Put `{{{missing[0]}}}` in it.")
            if typed := typed_number(text):
                raise _only_text(typed, text, says.at)
        if isinstance(bare, e.Reading):
            message = f"The wording of `{part.name}` would read the same under every reading of this ruling."
            hint = "Ask about the ruling in the clause instead. Or add a title, to print the part in full."
            raise Mistake("hidden-number", message, bare.at, hint, (says.at, "the wording"))
        if bare:
            hint = "Put it in the wording in braces, as in `{2}` or `{1d6}`. Or add a title, to print the part in full."
            message = f"The wording of `{part.name}` would hide this number."
            raise Mistake("hidden-number", message, bare.at, hint, (says.at, "the wording"))


def _placeholder_for(node: Node) -> str:
    """The placeholder that would show a bare number; "" for what none can show."""
    if isinstance(node, e.Constant) and isinstance(node.value, int):
        return str(abs(node.value))
    if isinstance(node, Span):
        return numbers_in(node)[0]
    return literal_of(node.dice) if isinstance(node, e.Throw) else ""


def _used_part(node: Node) -> tuple[str, str] | None:
    if isinstance(node, e.NamedValue):
        return "value", node.name
    return ("action", node.action) if isinstance(node, Perform) else None


def _bare_numbers(part: Checked) -> Iterator[Node]:
    """Zero is "none", the 1 of `for 1 …` is "a", and counting starts from 1: none can change unseen."""
    ones = [node.amount for node in walk(part) if isinstance(node, Selection)]
    ones += [node.arguments[0].value for node in walk(part) if isinstance(node, e.Function) and node.name == "numbers"]
    articles = {id(node) for node in ones if e.is_number(node, 1)}
    for node in walk(part):
        match node:
            case e.Throw() | e.Pool() | Span() | e.Reading():
                yield node
            case e.Constant(value) if t.is_number(node.type) and value and id(node) not in articles:
                yield node


def _only_text(typed: str, text: str, at: Place) -> Mistake:
    sign = next((each for each in "-−+" if f"{{{each}{typed}}}" in text), "")
    hint = f"Put the sign outside the braces: `{sign}{{{typed}}}`." if sign else _USE_BRACES
    message = f"The {typed} in this wording is only text: it would not change with the rule."
    return Mistake("hidden-number", message, at, hint)
