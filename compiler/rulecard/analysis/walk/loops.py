"""Plans for loops, which merge equal states after each item."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import add
from typing import Any

from rulecard.analysis.walk.expressions import MergingExpressions
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.analysis.walk.replay import Ending, Plan
from rulecard.analysis.walk.retiring import retired, retired_thing
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.worlds import World, without
from rulecard.engine.operators import within_limit
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Code, Frame
from rulecard.engine.statements import Statements
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s

Tally = e.Fact | e.MomentField
"""A number that a loop only adds to. Its body does the same whatever the number is, so it is run only once for all."""

Pass = tuple[World, Any, tuple[int, ...]]
"""An ending, with what has been added to each tally."""


class _Picks(Statements):
    """Compiles a loop that only notes which items the engine picks for it."""

    def picks(self, node: s.Loop, is_named: bool) -> Code:
        self._variable, self._picked = node.selection.group.variable, list[t.Value]()
        loop = self._loop(node)

        def picks(frame: Frame) -> tuple[t.Value, ...]:
            self._picked.clear()
            loop(frame)
            return tuple(self._picked) if is_named else (None,) * len(self._picked)

        return picks

    def block(self, statements: s.Block) -> Code:
        return lambda frame: self._picked.append(frame.locals[self._variable])


class Loops:
    def __init__(self, expressions: MergingExpressions, block: Callable[[s.Block], Plan]) -> None:
        self._expressions, self._block = expressions, block
        self._replay, self._mentioner = expressions.replay, expressions.mentioner

    def plan(self, node: s.Loop) -> Plan:
        picked_first, group = self._picked_first(node), node.selection.group
        if not (group.where and self._can_test_in_turn(node)):
            return picked_first
        # Each set of items that the dice could pick is a state of its own, so test each item only as its turn comes.
        untested = replace(node.selection, group=replace(group, where=None))
        in_turn = self._picked_first(s.Loop(untested, (s.Branch(group.where, node.body),)))
        return self._expressions.if_all_known(group, in_turn, picked_first)

    def _can_test_in_turn(self, node: s.Loop) -> bool:
        """Whether dice pick the items, and nothing that the body does to one can bear on the test of another."""
        group = node.selection.group
        test = self._mentioner.of(group.where, item=group.variable)
        body = self._mentioner.of(*node.body, item=group.variable)
        if not test.rolls or node.selection.amount or node.selection.manner != "first" or test.statuses:
            return False
        is_once_each = isinstance(group.source, e.Collection)
        return body.writes & test.all <= (body.of_item - body.names - test.names if is_once_each else set())

    def removal(self, node: s.Remove) -> Plan | None:
        """For all the things that fail a roll, which is a loop that takes each out of play."""
        group = node.selection.group
        if node.selection.amount or not isinstance(node.target, e.Collection):
            return None
        item = e.Local(group.name, group.variable, type=t.element_of(group.type))
        return self.plan(s.Loop(node.selection, (s.Discard(node.target, item),)))

    def _picked_first(self, node: s.Loop) -> Plan:
        replay, variable = self._replay, node.selection.group.variable
        mentions, body = self._mentioner.of(*node.body, item=variable), self._block(node.body)
        is_named = variable in mentions.locals
        picks = replay.plan(_Picks(self._expressions).picks(node, is_named))
        summed = {(type(each), each.name): each for each in mentions.sums}.values()
        tallies = [
            each for each in summed if each.name not in mentions.names | mentions.of_item | self._mentioner.always
        ]
        kind = t.element_of(node.selection.group.type)
        is_thing = kind in self._expressions.pack.things

        def loop(frame: Frame, world: World) -> Spread[Ending]:
            later, item_before = replay.later, frame.item
            kept = later | mentions.names
            known = [each for each in tallies if type(_value(world, each)) is int]

            @cache
            def one_pass(before: World, item: t.Value, is_last: bool) -> Spread[Pass]:
                frame.item = (item, kind) if is_named and not replay.run.keeper(item) else item_before
                replay.later = later | mentions.all
                found = body(frame, replay.worlds.with_local(before, variable, item) if is_named else before)
                frame.item, replay.later = item_before, later
                return found.marked(
                    partial(self._after_pass, before, known, item if is_thing and is_last else None, kept)
                )

            return replay.then(picks(frame, world), partial(self._over, one_pass, known, later))

        return loop

    def _after_pass(
        self, before: World, tallies: Sequence[Tally], finished: t.Value, kept: frozenset[str], ending: Ending
    ) -> tuple[Pass, Sequence[Hashable]]:
        replay, (world, unwind) = self._replay, ending
        if world is replay.worlds.nowhere:
            return (world, unwind, ()), ()
        firsts = [_value(before, each) for each in tallies]
        added = tuple(_value(world, each) - first for each, first in zip(tallies, firsts, strict=True))
        world = replay.worlds.with_locals_of(self._with_values(world, tallies, firsts), before)
        world, labels = retired_thing(replay, world, str(finished), kept) if finished else (world, ())
        return (world, unwind, added), labels

    def _over(
        self,
        one_pass: Callable[[World, t.Value, bool], Spread[Pass]],
        tallies: Sequence[Tally],
        later: frozenset[str],
        world: World,
        items: Sequence[t.Value],
    ) -> Spread[Ending]:
        """Tallies that nothing later goes by are added up one at a time, since only each one's own odds are wanted."""
        live = [at for at, each in enumerate(tallies) if each.name in later]
        apart = [at for at, each in enumerate(tallies) if each.name not in later]
        spread = self._passes(one_pass, world, items, live)
        self._replay.effort.hold(len(spread.ways))
        marks = {ending: dict(each) for ending, each in spread.marks.items()}
        for at in apart:
            alone, tally = self._passes(one_pass, world, items, [*live, at], marked=False), tallies[at]
            for (after, unwind, added), number in alone.ways.items():
                if after is not self._replay.worlds.nowhere:
                    own = marks.setdefault((after, unwind, added[:-1]), {})
                    for label in self._replay.labels(self._outcomes(tally, _value(after, tally) + added[-1])):
                        own[label] = own.get(label, 0) + number
        kept, gone = [tallies[at] for at in live], [tallies[at] for at in apart]
        return Spread(spread.ways, spread.total, marks, spread.cost).mapped(partial(self._totalled, kept, gone))

    def _passes(
        self,
        one_pass: Callable[[World, t.Value, bool], Spread[Pass]],
        world: World,
        items: Sequence[t.Value],
        counted: Sequence[int],
        marked: bool = True,
    ) -> Spread[Pass]:
        """With the totals of only the `counted` tallies."""
        replay, zeros = self._replay, (0,) * len(counted)
        last = {item: at for at, item in enumerate(items)}

        @cache
        def narrowed(before: World, item: t.Value, is_last: bool) -> Spread[Pass]:
            found = one_pass(before, item, is_last)
            found = found if marked else Spread(found.ways, found.total)
            return found.mapped(lambda it: (it[0], it[1], tuple(it[2][at] for at in counted) if it[2] else ()))

        def join(before: Any, after: Any) -> Any:
            return after[0], after[1], tuple(map(add, before[2], after[2]))

        spread: Spread[Pass] = certain((world, None, zeros))
        for at in replay.effort.paced(range(len(items))):
            item = items[at]
            worlds = {each for each, unwind, _ in spread.ways if not unwind}
            replay.effort.hold(len(worlds))
            passes = {each: narrowed(each, item, last[item] == at) for each in replay.effort.paced(worlds)}
            following = {each: certain((*each[:2], zeros)) if each[1] else passes[each[0]] for each in spread.ways}
            spread = replay.joined(spread, following, join)
        return spread

    def _outcomes(self, tally: Tally, value: int) -> list[Outcome]:
        if isinstance(tally, e.MomentField):
            return [Outcome("field", tally.name, value)]
        return [] if value == self._replay.start.facts.get(tally.name) else [Outcome("changed", tally.name, value)]

    def _totalled(self, kept: Sequence[Tally], gone: Sequence[Tally], ending: Pass) -> Ending:
        replay, (world, unwind, added) = self._replay, ending
        if world is replay.worlds.nowhere:
            return world, unwind
        try:
            totals = [within_limit(_value(world, each) + more) for each, more in zip(kept, added, strict=True)]
        except Refusal as refusal:
            return replay.worlds.nowhere, replay.halt(refusal)
        world = self._with_values(world, kept, totals)
        if gone:  # their odds are among the marks
            world, _ = retired(replay, world, {each.name for each in gone})
        return world, None if unwind == "loop" else unwind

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
