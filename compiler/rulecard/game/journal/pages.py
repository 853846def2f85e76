"""Where a journal keeps its entries, each with the position that it led to.

A position says where undo and redo go, so neither they nor opening a game ever replay the log.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from rulecard.engine.seeded import DiceSource, SeededDice
from rulecard.engine.state import State
from rulecard.engine.step import first_state
from rulecard.game.journal.places import Counts
from rulecard.model.pack import Pack
from rulecard.model.stored import pack_to_json

Entry = dict[str, Any]
"""One accepted request and what came of it, as JSON. Entry 0 has no request: it opens the game."""


@dataclass(frozen=True, eq=False)
class Rules:
    """A pack in the form that a game keeps. Nothing is written out until a log or a file needs it."""

    pack: Pack

    @cached_property
    def text(self) -> str:
        """Its pack.json, with the edition that gives it its meaning. Edition 1 wrote none."""
        text, edition = pack_to_json(self.pack), self.pack.edition
        return text if edition == 1 else f'{{"edition":{edition},{text.removeprefix("{")}'

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def same_as(self, other: "Rules") -> bool:
        return self.pack is other.pack or self.digest == other.digest


def rules_of(pack: Pack) -> Rules:
    """A pack's `Rules`, made once and then kept with the pack, as its cached look-ups are."""
    rules: Rules = vars(pack).setdefault("_kept_rules", Rules(pack))
    return rules


class Latest(NamedTuple):
    """The latest request that has not been undone."""

    request: dict[str, Any]
    answers: list[Any] | None  # so far, dice too; None once the request is finished
    saw_secret: bool
    before: int  # the position that it started from
    entry: int  # the entry of its last answer, which holds its effects


@dataclass(frozen=True, slots=True)
class Position:
    """Where a game stands after an entry: its rules and state, and where undo and redo lead."""

    number: int
    rules: Rules
    state: State
    seed: int | None = None
    latest: Latest | None = None
    counts: Counts = field(default_factory=dict)
    ahead: int | None = None  # the position that redo returns to


class Pages(Protocol):
    """A store of one game's entries and positions, numbered from 0."""

    def last(self) -> Position: ...

    def position(self, number: int) -> Position: ...

    def entries(self, start: int, stop: int) -> Iterator[Entry]: ...

    def add(self, entry: Entry, position: Position) -> None: ...


class PagesInMemory:
    """The pages of a game that is not saved."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._positions: list[Position] = []

    def last(self) -> Position:
        return self._positions[-1]

    def position(self, number: int) -> Position:
        return self._positions[number]

    def entries(self, start: int, stop: int) -> Iterator[Entry]:
        return iter(self._entries[start:stop])

    def add(self, entry: Entry, position: Position) -> None:
        self._entries.append(entry)
        self._positions.append(position)


def begin(pages: Pages, pack: Pack, dice: DiceSource | None, seed: int | None) -> None:
    seed, rolls = (dice.seed, {"rolls": True}) if isinstance(dice, SeededDice) else (seed, {})
    pages.add(seed_entry(seed, None) | rolls, Position(0, rules_of(pack), first_state(pack), seed))


def seed_entry(seed: int | None, before: int | None) -> Entry:
    """The part of an entry that gives a new seed: as text, because JavaScript rounds long numbers."""
    return {} if seed == before else {"seed": str(seed)}
