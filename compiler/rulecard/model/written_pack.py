"""A pack as its authors wrote it, with look-ups by name. This is what pack.json holds."""

from dataclasses import field, fields
from functools import cached_property
from typing import Literal, TypeVar

from rulecard.model import limits
from rulecard.model.examples import Example, Script
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.rules import BEFORE_ROLL, Rule, Table
from rulecard.model.sequences import SequenceOfPlay
from rulecard.model.types import MODIFIER, YES_NO
from rulecard.model.vocabulary import (
    Action,
    Declaration,
    Definition,
    Field,
    Grid,
    Member,
    Moment,
    Period,
    Renamed,
    Ruling,
    Says,
    Scale,
    Slots,
    Thing,
)

D = TypeVar("D", bound=Declaration)

DRAW = Moment("draw", (Field("repeated", YES_NO, says=Says("it counts as a repeat", "it does not count as a repeat")),))
ROLL = Moment(BEFORE_ROLL, (Field("modifier", MODIFIER, says=Says("that roll")),))
"""The built-in moments that have a field."""

SECTIONS = ("sequence", "rules", "abilities", "options", "order", "terms", "rulings", "grid", "setup")
"""What `show` can name besides tables, lists and single rules."""


@record
class Part(Declaration):
    """Everything declared in one file, printed with a `mark` that `meaning` explains."""

    title: str
    mark: str = ""
    meaning: str = ""
    notes: tuple[str, ...] = ()


@record
class Show(Node):
    """A section of a printout: what it shows, with which fields, under what heading."""

    names: tuple[str, ...]
    fields: tuple[str, ...] = ()
    heading: str = ""


@record
class Printout(Declaration):
    """What goes on the `chart` or the `cards`, and on what stock."""

    sections: tuple[Show, ...] = ()
    stock: str = ""
    colour: str = ""


@record
class Change(Node):
    """What an overlay, whose title is `by`, did to one declaration of the pack that it extends."""

    how: Literal["added", "changed", "removed"]
    kind: str
    name: str
    by: str
    title: str = field(default="", compare=False)  # of a rule that is removed; format 1 need not have it


@record
class Seal(Node):
    """The marks of the wordings of one declaration, as they were when they were approved."""

    kind: str
    name: str
    marks: tuple[str, ...]


@record
class WrittenPack(Node):
    """Every declaration of a game, overlays applied."""

    name: str
    title: str
    declarations: tuple[Declaration, ...] = ()
    version: str = ""
    credits: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    based_on: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    seals: tuple[Seal, ...] = ()

    def __getstate__(self) -> dict[str, object]:
        """A copy or a pickle leaves out the cached look-ups, and the compiled program that is kept with them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def all(self, kind: type[D]) -> dict[str, D]:
        return {each.name: each for each in self.declarations if isinstance(each, kind)}

    @cached_property
    def tables(self) -> dict[str, Table]:
        """In the order that the chart shows them, so the first is the main one."""
        chart = self.all(Printout).get("chart")
        shown = [name for show in (chart.sections if chart else ()) for name in show.names]
        tables = self.all(Table)
        return {name: tables[name] for name in shown if name in tables} | tables

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """Rows, standing rules, abilities and options. Tags have names of their own."""
        rules = {name: rule for name, rule in self.all(Rule).items() if rule.kind != "tag"}
        return rules | {row.name: row for table in self.tables.values() for row in table.rows}

    @cached_property
    def tags(self) -> dict[str, Rule]:
        return {name: rule for name, rule in self.all(Rule).items() if rule.kind == "tag"}

    @cached_property
    def facts(self) -> dict[str, Field]:
        return self.all(Field)

    @cached_property
    def moments(self) -> dict[str, Moment]:
        return self.all(Moment)

    @cached_property
    def periods(self) -> dict[str, Period]:
        return self.all(Period)

    @cached_property
    def scales(self) -> dict[str, Scale]:
        return self.all(Scale)

    @cached_property
    def scales_of_value(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for scale in self.scales.values():
            for name in dict.fromkeys(value.name for value in scale.values):
                found.setdefault(name, []).append(scale.name)
        return found

    @cached_property
    def slots(self) -> dict[str, Slots]:
        return self.all(Slots)

    @cached_property
    def things(self) -> dict[str, Thing]:
        return self.all(Thing)

    @cached_property
    def collections(self) -> dict[str, Thing]:
        return {thing.plural: thing for thing in self.things.values()}

    @cached_property
    def members(self) -> dict[str, Member]:
        return self.all(Member)

    @cached_property
    def listed(self) -> dict[str, tuple[str, ...]]:
        """The names of the things that are there at the start, by the plural of each kind."""
        found: dict[str, list[str]] = {plural: [] for plural in self.collections}
        for member in self.members.values():
            found.setdefault(member.collection, []).append(member.name)
        return {plural: tuple(names) for plural, names in found.items()}

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return self.all(Definition)

    @cached_property
    def actions(self) -> dict[str, Action]:
        return self.all(Action)

    @cached_property
    def terms(self) -> dict[str, Definition | Action]:
        """The parts that have a title, and so are printed in full."""
        return {each.name: each for each in self.declarations if isinstance(each, Definition | Action) and each.title}

    @cached_property
    def rulings(self) -> dict[str, Ruling]:
        return self.all(Ruling)

    @cached_property
    def scripts(self) -> dict[str, Script]:
        return self.all(Script)

    @cached_property
    def sequence(self) -> SequenceOfPlay | None:
        return next(iter(self.all(SequenceOfPlay).values()), None)

    @cached_property
    def renames(self) -> dict[str, str]:
        """From each old name to the latest one. A name that goes round in a circle is left out."""
        steps, found = {name: each.to for name, each in self.all(Renamed).items()}, {}
        for old, new in steps.items():
            for _ in range(limits.NESTING):
                if new not in steps:
                    found[old] = new
                    break
                new = steps[new]
        return found

    @cached_property
    def parts(self) -> dict[str, Part]:
        """By the file that each one marks."""
        return {part.at.file: part for part in self.all(Part).values()}

    @cached_property
    def grid(self) -> Grid | None:
        return self.all(Grid).get("grid")

    @cached_property
    def players(self) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.players), None)

    @property
    def player_names(self) -> list[str]:
        return list(self.listed[self.players.plural]) if self.players else []

    @cached_property
    def bearers(self) -> Thing | None:
        return next((thing for thing in self.things.values() if thing.bears_abilities), None)

    @cached_property
    def named_examples(self) -> dict[str, Example]:
        return {example.name: example for example in self.examples if example.name}

    def repeated_term(self, paragraph: str) -> Definition | None:
        """The term whose definition a paragraph repeats, by holding only its name in braces, after any heading."""
        words = paragraph.partition(": ")[2] if paragraph[:1] != "{" else paragraph
        part = self.definitions.get(words[1:-1].lower()) if words[:1] + words[-1:] == "{}" else None
        return part if part and part.title and part.parameters else None

    @cached_property
    def longest_period(self) -> str:
        """The period that clears the game when it starts again; "" if the pack has no periods."""
        return next((period.name for period in self.periods.values() if not period.within), "")

    @cached_property
    def changed(self) -> dict[tuple[str, str], Change]:
        """The latest change to each declaration, by its kind and name."""
        return {(change.kind, change.name): change for change in self.changes}

    @property
    def examples(self) -> list[Example]:
        return [each for each in self.declarations if isinstance(each, Example)]


def kind_of(declaration: Declaration) -> str:
    """The word that rule text and `Change` use for this kind of declaration."""
    match declaration:
        case Rule(kind="tag"):
            return "tag"
        case Field():
            return "fact"
        case Definition():
            return "value"
        case SequenceOfPlay():
            return "sequence"
        case Printout():
            return "print"
    return type(declaration).__name__.lower()
