"""The passes of one loop through its body."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import add
from typing import Any, NamedTuple

from rulecard.analysis.walk.mentions import Mentions
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.analysis.walk.replay import Ending, Plan, Replay
from rulecard.analysis.walk.retiring import retired, retired_thing
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.worlds import World, without
from rulecard.engine.operators import within_limit
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame
from rulecard.model.checked import expressions as e
from rulecard.model.types import Value

Tally = e.Fact | e.MomentField
"""A number that a loop only adds to. Its body does the same whatever the number is, so one run serves for all."""

Pass = tuple[World, Any, tuple[int, ...]]
"""An ending, with the number of passes that were made, and then what they added to each tally."""


class Body(NamedTuple):
    plan: Plan
    mentions: Mentions
    variable: str  # "" if it takes no notice of the item
    kind: str  # of the items
    tallies: Sequence[Tally]


class Passes:
    def __init__(self, replay: Replay, body: Body, frame: Frame, world: World) -> None:
        self._replay, self._body, self._frame, self._later = replay, body, frame, replay.later
        self._tallies = [each for each in body.tallies if type(_value(world, each)) is int]
        self._one = cache(self._one_pass)

    def over(self, items: Sequence[Value], world: World, quota: int | None) -> Spread[Ending]:
        """All the items, or a `quota` of them at random.

        Tallies that nothing later goes by are added up one at a time, since only each one's own odds are wanted.
        """
        replay, tallies = self._replay, dict(enumerate(self._tallies, 1))
        live = {at: each for at, each in tallies.items() if each.name in self._later}
        apart = {at: each for at, each in tallies.items() if at not in live}
        spread = self._in_turn(items, world, quota, [0, *live])
        replay.effort.hold(len(spread.ways))
        marks = {ending: dict(each) for ending, each in spread.marks.items()}
        for at, tally in apart.items():
            alone = self._in_turn(items, world, quota, [0, *live, at], with_marks=False)
            for (after, unwind, added), number in alone.ways.items():
                if after is not replay.worlds.nowhere:
                    own = marks.setdefault((after, unwind, added[:-1]), {})
                    for label in replay.labels(self._outcomes(tally, _value(after, tally) + added[-1])):
                        own[label] = own.get(label, 0) + number
        totalled = partial(self._totalled, [*live.values()], {each.name for each in apart.values()})
        return Spread(spread.ways, spread.total, marks, spread.cost).mapped(totalled)

    def _in_turn(
        self, items: Sequence[Value], world: World, quota: int | None, counted: Sequence[int], with_marks: bool = True
    ) -> Spread[Pass]:
        """With only those of the totals that are at the positions `counted`."""
        replay, zeros = self._replay, (0,) * len(counted)
        last = {item: at for at, item in enumerate(items)}

        @cache
        def one(before: World, item: Value, is_last: bool) -> Spread[Pass]:
            found = self._one(before, item, is_last)
            found = found if with_marks else Spread(found.ways, found.total)
            return found.mapped(lambda it: (it[0], it[1], tuple([it[2][at] for at in counted]) if it[2] else ()))

        def follow(at: int, before: World, unwind: Any, made: int) -> Spread[Pass]:
            skipped, left = certain((before, unwind, zeros)), len(items) - at
            wanted = 0 if unwind else left if quota is None else quota - made
            if not wanted:
                return skipped
            taken = one(before, items[at], last[items[at]] == at)
            if wanted == left:
                return taken
            return Spread({True: wanted, False: left - wanted}, left).then({True: taken, False: skipped})

        def join(before: Any, after: Any) -> Any:
            return after[0], after[1], tuple(map(add, before[2], after[2]))

        spread: Spread[Pass] = certain((world, None, zeros))
        for at in replay.effort.paced(range(len(items))):
            starts = {each: (each[0], each[1], each[2][0] if each[2] else 0) for each in spread.ways}
            replay.effort.hold(len(different := set(starts.values())))
            passes = {each: follow(at, *each) for each in replay.effort.paced(different)}
            spread = replay.joined(spread, {each: passes[start] for each, start in starts.items()}, join)
        return spread

    def _one_pass(self, before: World, item: Value, is_last: bool) -> Spread[Pass]:
        replay, body, frame, outer_item = self._replay, self._body, self._frame, self._frame.item
        if body.variable and not replay.run.keeper(item):
            frame.item = item, body.kind
        replay.later = self._later | body.mentions.all
        found = body.plan(frame, replay.worlds.with_local(before, body.variable, item) if body.variable else before)
        frame.item, replay.later = outer_item, self._later
        is_finished_with = is_last and body.variable and body.kind in replay.run.pack.things
        return found.marked(partial(self._after_pass, before, str(item) if is_finished_with else ""))

    def _after_pass(self, before: World, finished: str, ending: Ending) -> tuple[Pass, Sequence[Hashable]]:
        replay, (world, unwind) = self._replay, ending
        if world is replay.worlds.nowhere:
            return (world, unwind, ()), ()
        firsts = [_value(before, each) for each in self._tallies]
        added = [_value(world, each) - first for each, first in zip(self._tallies, firsts, strict=True)]
        world = replay.worlds.with_locals_of(self._with_values(world, self._tallies, firsts), before)
        kept = self._later | self._body.mentions.names
        world, labels = retired_thing(replay, world, finished, kept) if finished else (world, ())
        return (world, unwind, (1, *added)), labels

    def _outcomes(self, tally: Tally, value: int) -> list[Outcome]:
        if isinstance(tally, e.MomentField):
            return [Outcome("field", tally.name, value)]
        return [] if value == self._replay.start.facts.get(tally.name) else [Outcome("changed", tally.name, value)]

    def _totalled(self, live: Sequence[Tally], marked: set[str], ending: Pass) -> Ending:
        replay, (world, unwind, added) = self._replay, ending
        if world is replay.worlds.nowhere:
            return world, unwind
        try:
            totals = [within_limit(_value(world, each) + more) for each, more in zip(live, added[1:], strict=True)]
        except Refusal as refusal:
            return replay.worlds.nowhere, replay.halt(refusal)
        world = self._with_values(world, live, totals)
        return retired(replay, world, marked)[0] if marked else world, None if unwind == "loop" else unwind

    def _with_values(self, world: World, tallies: Sequence[Tally], values: Sequence[int]) -> World:
        new = [(each, value) for each, value in zip(tallies, values, strict=True) if _value(world, each) != value]
        if not new:
            return world
        facts = {each.name: value for each, value in new if isinstance(each, e.Fact)}
        fields = {each.name: value for each, value in new if isinstance(each, e.MomentField)}
        state = replace(world.state, facts={**world.state.facts, **facts}) if facts else None
        return self._replay.worlds.changed(world, state, data=without(world.scene.data, fields) | set(fields.items()))


def _value(world: World, tally: Tally) -> Any:
    if isinstance(tally, e.Fact):
        return world.state.facts.get(tally.name)
    return next((value for name, value in world.scene.data if name == tally.name), None)
