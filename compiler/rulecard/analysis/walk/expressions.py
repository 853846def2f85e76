"""Plans for expressions that roll dice. What each operator means is still the engine's to say."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache, partial
from math import gcd
from typing import Any

from rulecard.analysis.pools import binomial
from rulecard.analysis.walk.effort import SUMS_IN_A_PATH
from rulecard.analysis.walk.mentions import Mentioner
from rulecard.analysis.walk.outcomes import Halt
from rulecard.analysis.walk.replay import Ending, Plan, Replay
from rulecard.analysis.walk.spreads import Cost, Spread, certain
from rulecard.analysis.walk.throws import throw, throw_pools
from rulecard.analysis.walk.worlds import World
from rulecard.engine.dice import alike_of, pool_dice
from rulecard.engine.expressions import Expressions
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Code, Frame
from rulecard.engine.source import Source
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.expressions import Dice
from rulecard.model.pack import Pack

LEFT, RIGHT = "left operand", "right operand"  # no author's name has a space
_EXTREMES: dict[str, Callable[[int, int], int]] = {"highest": max, "lowest": min}


class MergingExpressions(Expressions):
    def __init__(self, pack: Pack, replay: Replay, mentioner: Mentioner) -> None:
        super().__init__(pack)
        self.replay, self.mentioner = replay, mentioner

    def write(self, py: Source, node: e.Expression) -> str:
        if isinstance(node, e.Constant | e.Local | e.Fact | e.MomentField) or not self.mentioner.of(node).rolls:
            return super().write(py, node)
        return py.call(self.replay.code(self.plan(node)))

    def throw(self, dice: Dice, lows: Iterable[int | None] = ()) -> Code:
        return self.replay.code(self._throw(dice, alike_of(dice, lows)))

    def _by_the_engine(self, node: e.Expression) -> Code:
        """Its parts are still merged."""
        py = Source()
        return py.function([f"return {self.write_node(py, node)}"])

    def plan(self, node: e.Expression) -> Plan:
        if fixed := self.fixed(node):
            return lambda _, world: certain((world, fixed[0]))
        mentions = self.mentioner.of(node)
        if not mentions.rolls:
            return self._replayed(node)
        if isinstance(node, e.Throw):
            return self._throw(node.dice, ())
        plan = self._rolling(node)
        return plan if mentions.sees_the_game or mentions.locals else self._once(plan)

    def _replayed(self, node: e.Expression) -> Plan:
        """The engine's own code, which is compiled only if it is needed."""
        code = cache(lambda: self._by_the_engine(node))
        return self._plan_of(lambda frame: code()(frame), node)

    def _plan_of(self, code: Code, *parts: e.Expression | None) -> Plan:
        """For code that works out these `parts`."""
        mentions = self.mentioner.of(*parts)
        return self.replay.plan(code) if mentions.rolls or mentions.sees_the_game else self.replay.calculation(code)

    def _rolling(self, node: e.Expression) -> Plan:
        match node:
            case e.Result():
                return self.keeping(self._replayed(node))
            case e.Pool():
                gathered = self.gathered(node)
                return lambda frame, world: throw_pools(self.replay, gathered(frame, world))
            case e.Comparison(left=e.Count(e.Group())):
                return self.if_all_known(node, self._binary(node), self._replayed(node))
            case e.Arithmetic() | e.Comparison():
                return self._binary(node)
            case e.Count(e.Group() as group) if group.where:
                return self.count(group)
            case e.Exists(group) if group.where:
                found = self._over_items(group.source, group.variable, group.where, False, _either, stops=True)
                return self.if_all_known(node, found, self._replayed(node))
            case e.Among(extreme, value, source, variable):
                return self._over_items(source, variable, value, None, partial(_best, _EXTREMES[extreme]))
        return self._replayed(node)

    def keeping(self, plan: Plan) -> Plan:
        """For a piece that runs other clauses and then goes on, so that they may retire nothing."""

        def keeping(frame: Frame, world: World) -> Spread[Ending]:
            later, self.replay.later = self.replay.later, self.mentioner.everything
            found = plan(frame, world)
            self.replay.later = later
            return found

        return keeping

    def if_all_known(self, node: e.Expression, plan: Plan, otherwise: Plan) -> Plan:
        """Where a list's items have fields that are not known, the engine has its own way of asking."""
        wanted = self.mentioner.of(node).fields

        def choose(frame: Frame, world: World) -> Spread[Ending]:
            things = world.state.things.values()
            known = all(name in each.fields for kind, name in wanted for each in things if each.kind == kind)
            return (plan if known else otherwise)(frame, world)

        return choose if wanted else plan

    def _throw(self, dice: Dice, ranges: tuple[int, ...]) -> Plan:
        return lambda _, world: throw(self.replay, world, dice, ranges)

    def gathered(self, node: e.Pool) -> Plan:
        """Its values are the dice that the pool comes to, for `throw_pools`."""
        sizes = (self.compile(each) if each else None for each in (node.amount, node.target))
        return self._plan_of(pool_dice(node.dice, *sizes), node.amount, node.target)

    def _once(self, plan: Plan) -> Plan:
        """For dice and arithmetic alone, which come to the same in any world."""
        known: list[Spread[Ending]] = []

        def once(frame: Frame, world: World) -> Spread[Ending]:
            if self.replay.counting[0]:
                return plan(frame, world)
            if not known:
                known.append(plan(frame, world))
            nowhere, [first] = self.replay.worlds.nowhere, known
            self.replay.effort.spend(len(first.ways) / SUMS_IN_A_PATH)
            ways = {(old if old is nowhere else world, value): n for (old, value), n in first.ways.items()}
            return Spread(ways, first.total, cost=first.cost)

        return once

    def _binary(self, node: e.Arithmetic | e.Comparison) -> Plan:
        replay, left, right = self.replay, self.plan(node.left), self.plan(node.right)
        first, second = e.Local(LEFT, LEFT, type=node.left.type), e.Local(RIGHT, RIGHT, type=node.right.type)
        operate, scratch = self._by_the_engine(replace(node, left=first, right=second)), Frame(replay.run)
        operands = scratch.locals

        def combine(a: Any, b: Any) -> Any:
            operands[LEFT], operands[RIGHT] = a, b
            return operate(scratch)

        return lambda frame, world: self._combined(left(frame, world), lambda each: right(frame, each), combine)

    def _combined(
        self,
        spread: Spread[Ending],
        follow: Callable[[World], Spread[Ending]],
        combine: Callable[[Any, Any], Any],
        stops: bool = False,
    ) -> Spread[Ending]:
        """Each value with each that follows from its world. If it `stops`, a true value is the last."""
        replay, by_world = self.replay, cache(follow)

        def join(before: Ending, after: Ending) -> Ending:
            if type(after[1]) is Halt:
                return after
            try:
                return after[0], combine(before[1], after[1])
            except Refusal as refusal:
                return replay.worlds.nowhere, replay.halt(refusal)

        following = {
            each: certain(each) if type(each[1]) is Halt or (stops and each[1]) else by_world(each[0])
            for each in spread.ways
        }
        return replay.joined(spread, following, join)

    def count(self, group: e.Group) -> Plan:
        assert group.where
        return self._over_items(group.source, group.variable, group.where, 0, _counting)

    def _over_items(
        self,
        source: e.Expression,
        variable: str,
        each: e.Expression,
        start: t.Value,
        combine: Callable[[Any, Any], Any],
        stops: bool = False,
    ) -> Plan:
        """Works out `each` for every item, and folds the values into one."""
        replay, worlds, listed, value = self.replay, self.replay.worlds, self.compile(source), self.plan(each)
        is_named = variable in self.mentioner.of(each).locals

        def items_of(frame: Frame) -> Any:
            frame.run.count(len(items := listed(frame) or ()))
            return items if is_named else len(items)

        def for_item(frame: Frame, world: World, item: t.Value) -> Spread[Ending]:
            found = value(frame, worlds.with_local(world, variable, item))
            return found.mapped(lambda it: (worlds.with_locals_of(it[0], world), it[1]))

        def fold(frame: Frame, world: World, items: Any) -> Spread[Ending]:
            spread: Spread[Ending] = certain((world, start))
            if is_named:
                for item in replay.effort.paced(items):
                    spread = self._combined(spread, partial(for_item, frame, item=item), combine, stops)
                return spread
            alike = cache(partial(value, frame))
            if items and combine is _counting and (pool := self._pool(world, alike(world), items)):
                return pool
            for _ in replay.effort.paced(range(items)):
                spread = self._combined(spread, alike, combine, stops)
            return spread

        items = self._plan_of(items_of, source)
        return lambda frame, world: replay.then(items(frame, world), partial(fold, frame))

    def _pool(self, world: World, one: Spread[Ending], size: int) -> Spread[Ending] | None:
        """The successes among so many tries, if a try changes nothing."""
        if one.marks or any(after is not world or type(value) is Halt for after, value in one.ways):
            return None
        successes = sum(number for (_, value), number in one.ways.items() if value)
        self.replay.effort.spend(size * (1 + size * one.total.bit_length() / 2_000) ** 1.5 / SUMS_IN_A_PATH)
        total, ways = _binomial(size, successes, one.total)
        cost = Cost(one.cost.operations * size, one.cost.rolls * size)
        return Spread({(world, count): number for count, number in enumerate(ways) if number}, total, cost=cost)


@lru_cache(maxsize=256)
def _binomial(size: int, successes: int, total: int) -> tuple[int, list[int]]:
    divisor = gcd(successes, total)
    good, bad = successes // divisor, (total - successes) // divisor
    return (good + bad) ** size, binomial(size, good, bad)


def _counting(count: int, holds: object) -> int:
    return count + 1 if holds else count


def _best(better: Callable[[int, int], int], so_far: int | None, value: int | None) -> int:
    return value or 0 if so_far is None else better(so_far, value or 0)


def _either(first: object, second: object) -> bool:
    return bool(first or second)
