"""Exact odds that go through the state of a game: of a draw, of reaching something, and of what a moment does."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.odds import NoOdds
from rulecard.analysis.state_keys import StateKeys
from rulecard.analysis.walk.effort import SUMS_IN_A_PATH, Progress
from rulecard.analysis.walk.outcomes import UNEXPLORED, Halt, Outcome
from rulecard.analysis.walk.replay import Ending
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.walking import Walk
from rulecard.engine.state import State
from rulecard.game.actions import RollOn, Signal
from rulecard.model.checked.declarations import Table as CheckedTable
from rulecard.model.checked.expressions import Arithmetic, Constant
from rulecard.model.checked.rules import Line
from rulecard.model.nodes import rewrite_all
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.model.types import NUMBER

_REACHED = "reached"
_SOME_ROW = Outcome("drawn")


@dataclass(frozen=True)
class Forecast:
    """The chance of each outcome.

    Each chance may be too low by as much as `unexplored`, which is 0 unless a loop had to be left off.
    """

    chances: dict[Outcome, Fraction]
    unexplored: Fraction
    relevant: set[str]  # the facts that the rules look at
    loops: Sequence[str] = ()  # what led back to itself


@dataclass(frozen=True)
class Goal:
    """A table that is drawn from, a row that comes up, or a yes/no fact that is true."""

    kind: Literal["table", "rule", "fact"]
    name: str

    def is_met_by(self, pack: Pack, outcome: Outcome) -> bool:
        if outcome.kind == "came":
            return (self.kind, self.name) in (("table", pack.rules[outcome.name].table), ("rule", outcome.name))
        return self.kind == "fact" and outcome == ("changed", self.name, True)

    def holds_in(self, state: State) -> bool:
        return self.kind == "fact" and state.facts.get(self.name) is True


class Reached(NamedTuple):
    """The chance of coming to a goal within a number of tries."""

    within: int
    chance: Fraction
    unexplored: Fraction


def next_draw(
    pack: Pack, state: State, table: str, assumptions: Assumptions, progress: Progress | None = None
) -> Forecast:
    """The row that a draw ends on, past any that send it elsewhere, and what becomes of it."""

    def label(outcome: Outcome) -> tuple[Hashable, ...]:
        return (outcome, _SOME_ROW) if outcome.kind == "drawn" else ()

    walk = Walk(pack, state, assumptions, label, progress=progress)
    found = _forecast(walk, walk.endings(state, RollOn(table)), label, lambda after, _: _gained(state, after))
    refused = sum(chance for each, chance in found.chances.items() if each.kind == "refused")
    if nothing := 1 - found.unexplored - refused - found.chances.pop(_SOME_ROW, 0):
        found.chances[Outcome("nothing")] = nothing
    return found


def after_signal(
    pack: Pack, state: State, signal: Signal, assumptions: Assumptions, progress: Progress | None = None
) -> Forecast:
    moment = pack.moments[signal.moment]
    stored = [*pack.facts, *(field.name for thing in pack.things.values() for field in thing.fields)]
    shown = {field.name for field in moment.fields if not field.counted_by}
    in_play = [str(name) for members in state.collections.values() for name in members]

    def label(outcome: Outcome) -> tuple[Hashable, ...]:
        return () if outcome.kind == "came" or (outcome.kind == "field" and outcome.name not in shown) else (outcome,)

    def outcomes(after: State, data: Iterable[tuple[str, Any]]) -> Iterator[Outcome]:
        yield from _gained(state, after)
        yield from (Outcome("field", name, value) for name, value in data)
        left = {name for members in after.collections.values() for name in members}
        yield from (Outcome("removed", name) for name in in_play if name not in left)
        known = [(name, state.facts.get(name), value) for name, value in after.facts.items()]
        for name in (name for name in in_play if name in left and after.things[name] is not state.things[name]):
            before, now = state.things[name].fields, after.things[name].fields
            known += [(f"{name}.{field}", before.get(field), value) for field, value in now.items()]
        yield from (Outcome("changed", key, value) for key, was, value in known if was != value)

    walk = Walk(pack, state, assumptions, label, stored, [signal.moment], progress=progress)
    found = _forecast(walk, walk.endings(state, signal), label, outcomes)
    for each in [each for each in found.chances if each.kind == "changed" and assumptions.took(each.name, each.value)]:
        del found.chances[each]
    return found


def rows_in_a_game(pack: Pack, state: State, table: Table, modifier: int, assumptions: Assumptions) -> Forecast:
    """The chances of a table whose roll depends on the game. Every number has a row, so any modifier fits."""

    def bare(node: Any) -> Any:
        if isinstance(node, CheckedTable) and node.name == table.name:
            return replace(node, dice=Arithmetic("+", node.dice, Constant(modifier, type=NUMBER), type=NUMBER))
        return () if isinstance(node, Line) else node

    def label(outcome: Outcome) -> tuple[Hashable, ...]:
        return (Outcome("drawn", outcome.name),) if outcome.kind == "came" else ()

    walk = Walk(replace(pack, checked=rewrite_all(pack.checked, bare)), state, assumptions, label)
    forecast = _forecast(walk, walk.endings(state, RollOn(table.name)), label, lambda *_: ())
    for message in (str(each.value) for each in forecast.chances if each.kind == "refused"):
        raise NoOdds(message[0].lower() + message[1:].rstrip("."))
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
        progress: Progress | None = None,
    ) -> None:
        def label(outcome: Outcome) -> tuple[Hashable, ...]:
            return (_REACHED,) if goal.is_met_by(pack, outcome) else ()

        self._goal, self._actions = goal, (*between, attempt)
        observed = [goal.name] if goal.kind == "fact" else []
        moments = [each.moment for each in self._actions if isinstance(each, Signal)]
        self.walk = Walk(pack, state, assumptions, label, observed, moments, fates=False, progress=progress)
        self.refusals: dict[str, None] = {}  # a refused request changes nothing, and uses up its try
        self._key = StateKeys(self.walk, state, goal.name).key
        self._states = {self._key(state): state}
        self._start: Hashable = _REACHED if goal.holds_in(state) else self._key(state)
        self._moves: dict[tuple[Hashable, int], Spread[Hashable]] = {}

    def within(self, tries: int) -> Iterator[Reached]:
        """Raises `TooManyStates` on coming to a try that is past a limit."""
        spread = certain(self._start)
        for number in range(1, tries + 1):
            positions = range(len(self._actions))
            for position in positions[-1:] if number == 1 else positions:
                spread = self._advance(spread, position, is_last=number == tries and position == positions[-1])
            yield Reached(number, spread.chance(_REACHED), spread.chance(UNEXPLORED))

    def _advance(self, spread: Spread[Hashable], position: int, is_last: bool) -> Spread[Hashable]:
        effort = self.walk.effort
        unwalked = [key for key in spread.ways if key in self._states and (key, position) not in self._moves]
        for key in effort.paced(unwalked):
            self._moves[key, position] = self._moves_from(key, self._actions[position], spread.chance(key), is_last)
        following = {key: self._moves.get((key, position)) or certain(key) for key in spread.ways}
        sums = sum(len(each.ways) for each in following.values())
        effort.spend(sums * (1 + spread.total.bit_length() / 2_000) / SUMS_IN_A_PATH)
        return spread.then(following).reduced()

    def _moves_from(self, key: Hashable, action: RollOn | Signal, weight: Fraction, is_last: bool) -> Spread[Hashable]:
        found = self.walk.endings(self._states[key], action, is_last, weight)
        ways: dict[Hashable, int] = {}
        for ending, number in found.ways.items():
            (world, value), reached = ending, found.marks.get(ending, {}).get(_REACHED, 0)
            after = key  # a refusal changes nothing; and if nothing follows, every miss is one
            if value == UNEXPLORED:
                after, reached = UNEXPLORED, 0
            elif isinstance(value, Halt):
                self.refusals[value.message], reached = None, 0
            elif self._goal.holds_in(world.state):
                reached = number
            elif reached < number and not is_last:
                self._states.setdefault(after := self._key(world.state), world.state)
                self.walk.effort.hold(len(self._states))
            for each, share in ((_REACHED, reached), (after, number - reached)):
                if share:
                    ways[each] = ways.get(each, 0) + share
        return Spread(ways, found.total).reduced()


def _forecast(
    walk: Walk,
    endings: Spread[Ending],
    label: Callable[[Outcome], tuple[Any, ...]],
    outcomes: Callable[[State, Any], Iterable[Outcome]],
) -> Forecast:
    """From the marks on the way, and the `outcomes` that show in each ending."""
    ways: dict[Any, int] = {}
    for ending, number in endings.ways.items():
        world, value = ending
        found: dict[Any, int]
        if isinstance(value, Halt):
            found = {UNEXPLORED if value == UNEXPLORED else Outcome("refused", value.rule, value.message): number}
        else:
            shown = (each for outcome in outcomes(world.state, value) for each in label(outcome))
            found = endings.marks.get(ending, {}) | dict.fromkeys(shown, number)
        for each, share in found.items():
            ways[each] = ways.get(each, 0) + share
    unexplored = Fraction(ways.pop(UNEXPLORED, 0), endings.total)
    chances = {each: Fraction(number, endings.total) for each, number in ways.items() if number}
    return Forecast(chances, unexplored, walk.relevant, walk.loops)


def _gained(before: State, after: State) -> Iterator[Outcome]:
    return (Outcome("drawn", copy.rule, copy.status) for copy in after.copies if copy.serial > before.gained)
