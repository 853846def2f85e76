"""Plans for statements, and for the clauses that answer a moment. Equal states are merged after each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from rulecard.analysis.walk.draws import Draws
from rulecard.analysis.walk.expressions import RIGHT, MergingExpressions
from rulecard.analysis.walk.loops import Loops
from rulecard.analysis.walk.relevance import Relevance
from rulecard.analysis.walk.replay import Ending, Plan
from rulecard.analysis.walk.retiring import retire
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.throws import throw_pools
from rulecard.analysis.walk.worlds import World
from rulecard.engine.run import Code, Frame
from rulecard.engine.source import Lines, Source
from rulecard.engine.statements import Statements
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s


class Stage(NamedTuple):
    """One of several things that are done in turn."""

    plan: Plan
    mentions: frozenset[str]
    last_use_of: frozenset[str] = frozenset()  # local names


class MergingStatements(Statements):
    def __init__(self, expressions: MergingExpressions, relevance: Relevance, draws: Draws) -> None:
        super().__init__(expressions)
        self._expressions, self._relevance, self._draws = expressions, relevance, draws
        self._replay, self._mentioner = expressions.replay, expressions.mentioner
        self._loops = Loops(expressions, self._block)

    def write_block(self, py: Source, statements: s.Block) -> Lines:
        needed = self._needed(statements)
        if self._mentioner.of(*needed).rolls:
            return py.run(self._replay.code(self._block(needed)))
        return super().write_block(py, needed)

    def _bring(self, node: s.RollTable | s.Draw) -> Code:
        return self._draws.statement(node, self.compiler.compile(node.rule) if isinstance(node, s.Draw) else None)

    def _needed(self, statements: s.Block) -> s.Block:
        return tuple(each for each in statements if not self._relevance.is_idle(each))

    def _block(self, statements: s.Block) -> Plan:
        @cache
        def stages() -> list[Stage]:
            needed = self._needed(statements)
            found: list[Stage] = []
            unused = {each.name for each in needed if isinstance(each, s.Let)}
            for node in reversed(needed):
                mentions = self._mentioner.of(node)
                last_use = unused & {*mentions.locals, node.name if isinstance(node, s.Let) else ""}
                unused -= last_use
                found.append(Stage(self._plan(node, frozenset(last_use)), mentions.all, frozenset(last_use)))
            return found[::-1]

        return lambda frame, world: self.in_turn(stages(), frame, world)

    def in_turn(self, stages: Sequence[Stage], frame: Frame, world: World) -> Spread[Ending]:
        """Until a stage gives the extent that it leaves."""
        replay, outer = self._replay, self._replay.later
        laters = [outer]
        for stage in stages[:0:-1]:
            laters.append(laters[-1] if stage.mentions <= laters[-1] else laters[-1] | stage.mentions)
        spread: Spread[Ending] = certain((world, None))
        for stage, later in zip(replay.effort.paced(stages), reversed(laters), strict=False):
            replay.later = later
            if isinstance(stage.plan, _Change):
                spread = stage.plan.of_all(frame, spread)
            else:
                spread = replay.then(spread, partial(_unless_left, stage.plan, frame))
            spread = retire(replay, spread, stage.mentions - later, stage.last_use_of)
            replay.effort.hold(len(spread.ways))
        replay.later = outer
        return spread

    def _plan(self, node: s.Statement, last_use_of: frozenset[str]) -> Plan:
        replay, mentions = self._replay, self._mentioner.of(node)
        if not mentions.rolls:
            return replay.plan(self.statement(node))
        match node:
            case s.Let(name, value):
                return self._let(name, value, last_use_of)
            case s.Set(e.Fact() | e.MomentField(), value):
                return self._change(replace(node, value=e.Local(RIGHT, RIGHT, type=value.type)), value, last_use_of)
            case s.Adjust(e.Fact() | e.MomentField(), value):
                return self._change(replace(node, amount=e.Local(RIGHT, RIGHT, type=value.type)), value, last_use_of)
            case s.Branch():
                return self._branch(node)
            case s.Loop():
                return self._loops.plan(node)
            case s.Remove():
                return self._loops.removal(node, replay.plan(self.statement(node)))
            case s.RollCases() | s.Offer() | s.Decide() | s.Perform():  # it does nothing after the block that it runs
                return replay.plan(self.statement(node))
        whole = self._expressions.keeping(replay.plan(self.statement(node)))
        return self._draws.signal(node.moment, whole) if isinstance(node, s.Signal) else whole

    def _branch(self, node: s.Branch) -> Plan:
        condition, then, otherwise = (
            self._expressions.plan(node.condition),
            *map(self._block, (node.then, node.otherwise)),
        )

        def branch(frame: Frame, world: World) -> Spread[Ending]:
            return self._replay.then(
                condition(frame, world), lambda it, holds: (then if holds else otherwise)(frame, it)
            )

        return branch

    def _let(self, name: str, value: e.Expression, last_use_of: frozenset[str]) -> Plan:
        def keep(_: Frame, world: World, result: Any) -> Spread[Ending]:
            self._replay.effort.spend(1)
            return certain((self._replay.worlds.with_local(world, name, result), None))

        finished = self._mentioner.of(value).all
        return _Change(self._expressions, value, keep, finished, last_use_of - {name})

    def _change(self, store: s.Statement, value: e.Expression, last_use_of: frozenset[str]) -> Plan:
        code = self.statement(store)

        def keep(frame: Frame, world: World, result: Any) -> Spread[Ending]:
            return self._replay.plan(partial(_stored, code, result))(frame, world)

        finished = self._mentioner.of(value).all - self._mentioner.of(store).all
        return _Change(self._expressions, value, keep, finished, last_use_of)


class _Change:
    """A statement that keeps what dice come to. What only went into the value is let go first, so that it is stored
    once for each different result, and not once for each way to it.
    """

    def __init__(
        self,
        expressions: MergingExpressions,
        value: e.Expression,
        keep: Callable[[Frame, World, Any], Spread[Ending]],
        finished: frozenset[str],
        lets: frozenset[str],
    ) -> None:
        self._replay, self._keep = expressions.replay, keep
        # What gave a pool its size is let go even before the throw, so that its sizes can be thrown together.
        pool = value if isinstance(value, e.Pool) and (finished or lets) else None
        self._value = expressions.gathered(pool) if pool else expressions.plan(value)
        self._is_pool = pool is not None
        self._finished, self._lets = finished, lets

    def __call__(self, frame: Frame, world: World) -> Spread[Ending]:
        return self.of_all(frame, certain((world, None)))

    def of_all(self, frame: Frame, spread: Spread[Ending]) -> Spread[Ending]:
        replay = self._replay

        def let_go(values: Spread[Ending]) -> Spread[Ending]:
            return retire(replay, values, self._finished - replay.later, self._lets)

        def work_out(world: World, unwind: Any) -> Spread[Ending]:
            if unwind:
                return certain((world, _Left(unwind)))
            return self._value(frame, world) if self._is_pool else let_go(self._value(frame, world))

        def keep(world: World, value: Any) -> Spread[Ending]:
            return certain((world, value.extent)) if type(value) is _Left else self._keep(frame, world, value)

        values = replay.then(spread, work_out)
        if self._is_pool:
            values = throw_pools(replay, let_go(values))
        replay.effort.hold(len(values.ways))
        return replay.then(values, keep)


def _stored(store: Code, value: Any, frame: Frame) -> None:
    frame.locals[RIGHT], frame.silent = value, True
    try:
        store(frame)
    finally:
        frame.silent = False
        frame.locals.pop(RIGHT)


class _Left(NamedTuple):
    """In place of a value, on a path that has left the block."""

    extent: str


def _unless_left(plan: Plan, frame: Frame, world: World, unwind: Any) -> Spread[Ending]:
    return certain((world, unwind)) if unwind else plan(frame, world)
