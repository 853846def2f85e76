"""Exact odds that go through the state of a game: of a draw, of reaching something, and of what a moment does."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.chains import Chances, add
from rulecard.analysis.odds import NoOdds
from rulecard.analysis.redirects import Redirects
from rulecard.analysis.state_keys import StateKeys
from rulecard.analysis.walking import MOST_PATHS, MOST_STATES, UNEXPLORED, Ending, TooManyStates, Walk
from rulecard.engine.effects import Drawn, Effect, Ignored, Rolled, StatusChanged
from rulecard.engine.state import State
from rulecard.engine.step import Done, Refused
from rulecard.game.actions import RollOn, Signal
from rulecard.model.checked.declarations import Table as CheckedTable
from rulecard.model.checked.expressions import Arithmetic, Constant
from rulecard.model.checked.rules import Line
from rulecard.model.nodes import rewrite_all
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.model.types import NUMBER, Value

_REACHED = "reached"


class Outcome(NamedTuple):
    """Something that may happen.

    drawn    the row `name` comes up, and is left with the status `value`, or is "ignored", or is a "repeat"
    removed  the thing `name` leaves play
    field    the moment's field `name` ends as `value`
    changed  the fact or `thing.field` called `name` becomes `value`
    refused  the request is refused, with the message `value`
    nothing  no row comes up
    """

    kind: Literal["drawn", "removed", "field", "changed", "refused", "nothing"]
    name: str = ""
    value: Value = None


@dataclass(frozen=True)
class Forecast:
    """The chance of each outcome.

    Each chance may be too low by as much as `unexplored`, which is 0 unless a loop had to be left off.
    """

    chances: dict[Outcome, Fraction]
    unexplored: Fraction
    relevant: set[str]  # the facts that the rules look at


@dataclass(frozen=True)
class Goal:
    """A table that is drawn from, a row that comes up, or a yes/no fact that is true."""

    kind: Literal["table", "rule", "fact"]
    name: str

    def is_among(self, effects: Sequence[Effect]) -> bool:
        return any(
            isinstance(each, Drawn) and (self.kind, self.name) in (("table", each.table), ("rule", each.cause.rule))
            for each in effects
        )

    def holds_in(self, state: State) -> bool:
        return self.kind == "fact" and state.facts.get(self.name) is True


class Reached(NamedTuple):
    """The chance of coming to a goal within a number of tries."""

    within: int
    chance: Fraction
    unexplored: Fraction


def next_draw(pack: Pack, state: State, table: str, assumptions: Assumptions) -> Forecast:
    """The row that a draw ends on, past any that send it elsewhere, and what becomes of it."""

    def sort(ending: Ending) -> Hashable:
        if isinstance(ending, Refused):
            return frozenset([Outcome("refused", ending.rule, ending.message)])
        return frozenset(_draws(state, ending.effects)) or frozenset([Outcome("nothing")])

    walk = Walk(pack, assumptions)
    return _forecast(walk, walk.endings(state, RollOn(table), sort))


def after_signal(pack: Pack, state: State, signal: Signal, assumptions: Assumptions) -> Forecast:
    moment = pack.moments[signal.moment]
    stored = [*pack.facts, *(field.name for thing in pack.things.values() for field in thing.fields)]
    in_play = {name: thing.plural for thing in pack.things.values() for name in _members(state, thing.plural)}

    def outcomes(done: Done) -> Iterator[Outcome]:
        yield from _draws(state, done.effects)
        left = {name for plural in pack.collections for name in _members(done.state, plural)}
        yield from (Outcome("removed", name) for name in in_play if name not in left)
        for name, value in (done.data or {}).items():
            if (field := moment.field(name)) and not field.counted_by:
                yield Outcome("field", name, value)
        known = [(name, state.facts.get(name), value) for name, value in done.state.facts.items()]
        for name in (name for name in in_play if name in left):
            before, after = state.things[name].fields, done.state.things[name].fields
            known += [(f"{name}.{field}", before.get(field), value) for field, value in after.items()]
        for key, was, value in known:
            if was != value and not assumptions.took(key, value):
                yield Outcome("changed", key, value)

    def sort(ending: Ending) -> Hashable:
        if isinstance(ending, Refused):
            return frozenset([Outcome("refused", ending.rule, ending.message)])
        assert isinstance(ending, Done)
        return frozenset(outcomes(ending))

    walk = Walk(pack, assumptions, stored)
    return _forecast(walk, walk.endings(state, signal, sort))


def rows_in_a_game(pack: Pack, state: State, table: Table, modifier: int, assumptions: Assumptions) -> Forecast:
    """The chances of a table whose roll depends on the game. Every number has a row, so any modifier fits."""

    def bare(node: Any) -> Any:
        if isinstance(node, CheckedTable) and node.name == table.name:
            return replace(node, dice=Arithmetic("+", node.dice, Constant(modifier, type=NUMBER), type=NUMBER))
        return () if isinstance(node, Line) else node

    def sort(ending: Ending) -> Hashable:
        if isinstance(ending, Refused):
            raise NoOdds(ending.message[0].lower() + ending.message[1:].rstrip("."))
        return frozenset(Outcome("drawn", each.cause.rule) for each in ending.effects if isinstance(each, Drawn))

    walk = Walk(replace(pack, checked=rewrite_all(pack.checked, bare)), assumptions)
    forecast = _forecast(walk, walk.endings(state, RollOn(table.name), sort))
    if forecast.unexplored:
        raise NoOdds("its roll has too many dice to follow")
    return forecast


class Reaching:
    """The chance of a goal within one try, within two, and so on. `between` happens before every try but the first."""

    def __init__(
        self,
        pack: Pack,
        state: State,
        goal: Goal,
        attempt: RollOn | Signal,
        between: Sequence[Signal],
        assumptions: Assumptions,
    ) -> None:
        self.walk = Walk(pack, assumptions, [goal.name] if goal.kind == "fact" else [])
        self.refusals: dict[str, None] = {}  # a refused request changes nothing, and uses up its try
        self._goal, self._actions = goal, (*between, attempt)
        self._key = StateKeys(
            self.walk.pack, state, [each.moment for each in self._actions if isinstance(each, Signal)]
        ).key
        self._states = {self._key(state): state}
        self._start: Hashable = _REACHED if goal.holds_in(state) else self._key(state)
        self._moves: dict[tuple[Hashable, int], Chances] = {}

    def within(self, tries: int) -> Iterator[Reached]:
        """Raises `TooManyStates` on coming to a try that is past a limit."""
        spread: Chances = {self._start: Fraction(1)}
        for number in range(1, tries + 1):
            positions = range(len(self._actions))
            for position in positions[-1:] if number == 1 else positions:
                spread = self._advance(spread, position, is_last=number == tries and position == positions[-1])
            yield Reached(number, spread.get(_REACHED, Fraction(0)), spread.get(UNEXPLORED, Fraction(0)))

    def _advance(self, spread: Chances, position: int, is_last: bool) -> Chances:
        unwalked = sum(key in self._states and (key, position) not in self._moves for key in spread)
        if self._moves and self.walk.paths * (1 + unwalked / len(self._moves)) > MOST_PATHS * 1.5:
            self.walk.spend(MOST_PATHS)  # refuse now, not after walking up to the limit
        following: Chances = {}
        for key, chance in spread.items():
            if key in (_REACHED, UNEXPLORED):
                add(following, key, chance)
                continue
            if (key, position) not in self._moves:
                self._moves[key, position] = self._moves_from(key, self._actions[position], chance, is_last)
            else:
                self.walk.spend(len(self._moves[key, position]) // 10)
            for after, share in self._moves[key, position].items():
                add(following, after, chance * share)
        return following

    def _moves_from(self, key: Hashable, action: RollOn | Signal, weight: Fraction, is_last: bool) -> Chances:
        def sort(ending: Ending) -> Hashable:
            if isinstance(ending, Refused):
                self.refusals[ending.message] = None
                return key
            if not isinstance(ending, Done) or self._goal.is_among(ending.effects) or self._goal.holds_in(ending.state):
                return _REACHED
            if is_last:  # nothing follows, so every miss is one
                return key
            self._states.setdefault(after := self._key(ending.state), ending.state)
            if len(self._states) > MOST_STATES:
                raise TooManyStates(f"the game can be in more than {MOST_STATES:,} different states")
            return after

        return self.walk.endings(self._states[key], action, sort, self._goal.is_among, weight)


def _forecast(walk: Walk, endings: Chances) -> Forecast:
    unexplored, chances = endings.pop(UNEXPLORED, Fraction(0)), dict[Outcome, Fraction]()
    for outcomes, chance in endings.items():
        assert isinstance(outcomes, frozenset)
        for outcome in outcomes:
            chances[outcome] = chances.get(outcome, Fraction(0)) + chance
    return Forecast(chances, unexplored, walk.relevant)


def _members(state: State, plural: str) -> Iterable[str]:
    return map(str, state.collections[plural])


def _draws(before: State, effects: Sequence[Effect]) -> Iterator[Outcome]:
    told: list[Effect | None] = [effect for effect in effects if not isinstance(effect, Rolled)]
    gained = {
        each.cause.rule: each.status
        for each in told
        if isinstance(each, StatusChanged) and each.copy.serial > before.gained
    }
    for effect, following in pairwise([*told, None]):
        if isinstance(effect, Drawn) and not (following and Redirects.is_mark(following)):
            row = effect.cause.rule
            yield Outcome("drawn", row, "ignored" if isinstance(following, Ignored) else gained.get(row, "repeat"))
