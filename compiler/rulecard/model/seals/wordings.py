"""Finds everything in a pack that an author has worded, with the written nodes that the words stand for."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from rulecard.model.diagnostics import Place
from rulecard.model.expressions import Name
from rulecard.model.nodes import Node, walk
from rulecard.model.placeholders import names_in
from rulecard.model.records import record
from rulecard.model.rules import Clause, Prose, Rule, RuleLine, Table, Under
from rulecard.model.statements import Perform
from rulecard.model.vocabulary import Action, Declaration, Definition, Field, Moment, Thing
from rulecard.model.written_pack import WrittenPack, kind_of

Role = Literal[
    "part", "term", "rule", "clause", "bookkeeping", "note", "title", "ruling", "occasion", "stages", "errand"
]


@record
class Wording:
    """Words of an author's, or the claim that something is bookkeeping and needs none."""

    owner: Declaration
    role: Role
    at: Place
    texts: tuple[str, ...]
    under: tuple[Node, ...]
    about: str = ""  # for an errand, which is a place where bookkeeping is performed: the action

    @property
    def key(self) -> tuple[str, str]:
        return kind_of(self.owner), self.owner.name

    @cached_property
    def placeholders(self) -> tuple[str, ...]:
        is_template = self.role not in ("note", "title", "ruling")
        return tuple(dict.fromkeys(name for text in self.texts if is_template for name in names_in(text)))


def wordings(pack: WrittenPack) -> Iterator[Wording]:
    worded = _moments_with_words(pack)
    for each in pack.declarations:
        match each:
            case Definition() | Action():
                yield from _of_part(each)
            case Rule():
                if each.kind == "tag" and _does_something(each.lines):
                    yield Wording(each, "title", each.at, (each.title,), each.lines)
                yield from _of_lines(each, each.lines, each.lines)
            case Table():
                yield from _of_lines(
                    each, each.lines, (each.dice, *each.lines, *filter(None, [each.grid]), *each.modifiers)
                )
                yield from (found for row in each.rows if row.lines for found in _of_lines(row, row.lines, row.lines))
            case Field():
                yield from _of_fields(each, (each,))
            case Thing() | Moment():
                yield from _of_fields(each, each.fields)
                if isinstance(each, Moment) and each.name in worded and (first := timing_of(each)):
                    stages = (Name(name) for name in (*each.stage_names, each.usual_stage))
                    yield Wording(each, "stages", first.at, (), (*stages, *filter(None, [each.only_if])))
                for occasion in each.occasions if isinstance(each, Moment) else ():
                    yield Wording(each, "occasion", occasion.at, (occasion.text,), (occasion.condition,))
                for _, phrase, condition in each.narrow_phrases if isinstance(each, Moment) else ():
                    yield Wording(each, "occasion", phrase.at, (phrase.says.text, phrase.says.opposite), (condition,))
    if silent := {name for name, action in pack.actions.items() if action.bookkeeping}:
        owners: tuple[Rule | Action, ...] = (*pack.rules.values(), *pack.tags.values(), *pack.actions.values())
        yield from (found for owner in owners for found in _errands(owner, silent))
    for name, users in ruling_users(pack).items():
        ruling = pack.rulings[name]
        yield Wording(ruling, "ruling", ruling.at, tuple(each.words for each in ruling.readings), tuple(users))


def timing_of(moment: Moment) -> Node | None:
    """The first line, if any, that bears on when and whether the clauses on a moment act."""
    return moment.stages[0] if len(moment.stages) > 1 else moment.only_if


def _errands(owner: Rule | Action, silent: set[str]) -> Iterator[Wording]:
    """Each place where derived words pass over an action in silence, with the block that it stands in."""
    if isinstance(owner, Action):
        holders: list[Node] = [] if owner.says or owner.in_full or owner.bookkeeping else [owner]
    elif any(isinstance(line, Prose) and line.kind in ("says", "bookkeeping") for line in owner.lines):
        holders = []
    else:
        holders = [
            each for each in walk(*owner.lines) if isinstance(each, Clause) and not (each.says or each.bookkeeping)
        ]
    for node in walk(*holders):
        for block in (each for name in ("body", "then", "otherwise") if (each := getattr(node, name, ()))):
            calls = (each for each in block if isinstance(each, Perform) and each.action in silent)
            yield from (Wording(owner, "errand", each.at, (), block, each.action) for each in calls)


def _moments_with_words(pack: WrittenPack) -> set[str]:
    """Those on which an author's words stand for a clause, and so for when it acts."""
    found = set()
    for rule in pack.rules.values() if any(map(timing_of, pack.moments.values())) else ():
        is_worded = any(isinstance(line, Prose) and line.kind in ("says", "bookkeeping") for line in rule.lines)
        clauses = (line for line in rule.lines if isinstance(line, Clause))
        found |= {each.moment for each in clauses if is_worded or each.says or each.bookkeeping}
    return found


def ruling_users(pack: WrittenPack) -> dict[str, list[Node]]:
    """The lines and parts that go by each ruling, for the rulings that decide anything."""
    if not pack.rulings:
        return {}
    holders: tuple[Rule | Table, ...] = (*pack.rules.values(), *pack.tags.values(), *pack.tables.values())
    lines = (line for each in sorted(holders, key=lambda each: each.name) for line in each.lines)
    others = (*pack.definitions.values(), *pack.actions.values(), *pack.facts.values(), *pack.things.values())
    candidates = [*(line for line in lines if _does_something((line,))), *sorted(others, key=lambda each: each.name)]
    found: dict[str, list[Node]] = {}
    for user in (*candidates, *pack.moments.values(), *filter(None, [pack.grid, pack.sequence])):
        for name in dict.fromkeys(node.name for node in walk(user) if isinstance(node, Name)):
            if name in pack.rulings:
                found.setdefault(name, []).append(user)
    return found


def _does_something(lines: tuple[RuleLine, ...]) -> bool:
    return any(isinstance(node, RuleLine) and not isinstance(node, Prose | Under) for node in walk(*lines))


def _of_part(part: Definition | Action) -> Iterator[Wording]:
    if part.says:
        yield Wording(part, "part", part.says.at, (part.says.text, part.says.opposite), (part,))
    if part.in_full:
        yield Wording(part, "term", part.in_full[0].at, tuple(each.text for each in part.in_full), (part,))
    if isinstance(part, Action) and part.bookkeeping:
        yield Wording(part, "bookkeeping", part.at, (), (part,))


def _of_lines(owner: Declaration, lines: tuple[RuleLine, ...], under: tuple[Node, ...]) -> Iterator[Wording]:
    prose = [line for line in lines if isinstance(line, Prose)]
    if says := [each for each in prose if each.kind == "says"]:
        yield Wording(owner, "rule", says[0].at, tuple(each.text for each in says), under)
    yield from (Wording(owner, "bookkeeping", each.at, (), under) for each in prose if each.kind == "bookkeeping")
    if (notes := [each for each in prose if each.kind in ("note", "text")]) and _does_something(
        getattr(owner, "lines", ())
    ):
        yield from (Wording(owner, "note", each.at, (each.text,), under) for each in notes)
    for line in lines:
        if isinstance(line, Under):
            yield from _of_lines(owner, line.then, under)
            yield from _of_lines(owner, line.otherwise, under)
        elif isinstance(line, Clause) and (line.says or line.bookkeeping):
            role: Role = "clause" if line.says else "bookkeeping"
            yield Wording(owner, role, line.at, tuple(each.text for each in line.says), (line,))


def _of_fields(owner: Declaration, fields: tuple[Field, ...]) -> Iterator[Wording]:
    return (Wording(owner, "bookkeeping", each.at, (), (each,)) for each in fields if each.bookkeeping)
