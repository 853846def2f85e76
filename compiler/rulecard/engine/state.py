"""The state of a game between steps. It is never changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rulecard.model.checked.rules import Variable
from rulecard.model.types import Value

Status = Literal["pending", "waiting", "active"]


class Copy(NamedTuple):
    """A gained rule that is not yet spent. It lapses, or ends, once `period` has begun `until` times."""

    serial: int
    rule: str
    status: Status
    period: str = ""
    until: int = 0


class ThingState(NamedTuple):
    """One thing. A field that is absent is not known."""

    kind: str
    fields: Mapping[str, Value]
    counted: bool = False  # the player has only counted it, not described it
    revealed: bool = False  # it was a secret, and everyone has been shown it


class Watch(NamedTuple):
    """A `when` clause of one copy, or of a standing rule for one bearer."""

    owner: int | str  # the copy's serial, or the standing rule's name
    bearer: str
    clause: int


class Progress(NamedTuple):
    """How far the sequence of play has come: the last step that was taken, and how it ended, if it has."""

    step: str = ""
    outcome: str | None = None


class Piles(NamedTuple):
    """A deck's cards that are not loose in its pile. Those `drawn` are in play, or else are its discards."""

    drawn: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    stacked: tuple[str, ...] = ()  # the top one first


NOT_BEGUN = Progress()


@dataclass(slots=True, unsafe_hash=True)  # quicker to make and to read than a tuple
class Slot:
    """One place that holds a value. A moment's fields are not part of the state."""

    part: Literal["fact", "collection", "field", "memory", "moment"]
    variable: Variable
    owner: str = ""  # the thing or the moment that has the field
    kind: str = ""  # of the thing
    copy: int = 0  # whose memory it is


class _Empty(dict[Any, Any]):
    """An empty mapping that `dataclass` takes as a default, so that a new state need not make a dozen."""

    __hash__ = object.__hash__  # type: ignore[assignment]


_EMPTY = _Empty()


@dataclass(slots=True)  # not frozen, which would make each step several times dearer to start
class State:
    facts: Mapping[str, Value] = _EMPTY  # one that is absent is not known
    options: Mapping[str, bool] = _EMPTY
    collections: Mapping[str, tuple[Value, ...]] = _EMPTY  # the things in play, by plural
    things: Mapping[str, ThingState] = _EMPTY  # in play or not
    changed: Mapping[tuple[str, str], None] = _EMPTY
    """Thing and field, the latest change last, for the fields that a pick goes by with `latest … first`."""
    made: Mapping[str, int] = _EMPTY  # the number in the name of the last of each kind
    passing: tuple[str, ...] = ()  # things made for a moment; the next step drops them
    copies: tuple[Copy, ...] = ()
    memory: Mapping[int, Mapping[str, Value]] = _EMPTY  # by the copy's serial
    spent: Mapping[str, int] = _EMPTY  # how many copies of each rule
    raised: frozenset[Watch] = frozenset()  # those whose condition held when last looked at
    periods: Mapping[str, int] = _EMPTY  # how often each has begun
    gained: int = 0
    dice_rolled: int = 0
    progress: Progress = NOT_BEGUN
    piles: Mapping[str, Piles] = _EMPTY  # by deck
