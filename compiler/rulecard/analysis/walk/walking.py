"""Every way in which one step can end, with its exact chance."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.walk.bearings import Bearings
from rulecard.analysis.walk.draws import Draws
from rulecard.analysis.walk.effort import Effort, Progress, TooManyStates
from rulecard.analysis.walk.expressions import MergingExpressions
from rulecard.analysis.walk.mentions import Mentioner
from rulecard.analysis.walk.outcomes import UNEXPLORED, Bringing, Label
from rulecard.analysis.walk.relevance import Relevance
from rulecard.analysis.walk.replay import Ending, Replay
from rulecard.analysis.walk.spreads import Spread
from rulecard.analysis.walk.statements import MergingStatements, Stage
from rulecard.analysis.walk.worlds import Scene, Values, World, Worlds
from rulecard.engine import moments
from rulecard.engine.clauses import Data
from rulecard.engine.program import CompiledPack
from rulecard.engine.run import Arrival, Frame, Handler, Queue, Run
from rulecard.engine.state import State
from rulecard.engine.step import deep_stack
from rulecard.engine.watching import settle
from rulecard.game.actions import RollOn, Signal
from rulecard.model import limits
from rulecard.model.collector import collecting_every
from rulecard.model.pack import Pack
from rulecard.model.types import Value

LOOP_PATHS = 8_000
"""How much work goes into loops that can't be solved, shared out by the chance of each state."""
NEGLIGIBLE = Fraction(1, 10**9)
_DEEPEST = 256  # past the limit on chained rolls
_STACK_DEPTH = _DEEPEST * 200


class _MergingProgram(CompiledPack):
    """The pack's own code, but for the places where paths part and meet."""

    statements: MergingStatements
    expressions: MergingExpressions

    def answer(self, run: Run, trigger: str, queue: Queue, data: Data, actor: str, arrival: Arrival | None) -> None:
        replay, mentioner = self.expressions.replay, self.expressions.mentioner

        def act(clause: tuple[Handler, int], bearer: Value, _: Frame) -> bool | None:
            moments.answer(run, trigger, [clause], data, actor, arrival, bearer)
            return True if arrival and arrival.diverted else None

        def for_each_bearer(clause: tuple[Handler, int], frame: Frame, world: World) -> Spread[Ending]:
            assert self.pack.bearers
            touched = mentioner.of(clause[0].clause).all
            bearers = world.state.collections[self.pack.bearers.plural]
            stages = [Stage(replay.plan(partial(act, clause, each)), touched) for each in bearers]
            return self.statements.in_turn(stages, frame, world)

        def stage(clause: tuple[Handler, int]) -> Stage:
            handler, mentions = clause[0], mentioner.of(clause[0].clause)
            if handler.rule.kind == "ability" and not handler.clause.role and mentions.rolls:
                return Stage(partial(for_each_bearer, clause), mentions.all)
            return Stage(replay.plan(partial(act, clause, None)), mentions.all)

        frame = Frame(run, data=data)
        frame.arrival = arrival
        replay.code(partial(self.statements.in_turn, list(map(stage, queue))))(frame)


class Walk:
    """`label` says what to mark. `observed` names the facts and fields that the caller will look at in the states
    that it is given, and `moments` those that it will signal. Unless it asks for `fates`, it may not learn what
    becomes of a row that has no bearing on the game.
    """

    def __init__(
        self,
        pack: Pack,
        start: State,
        assumptions: Assumptions,
        label: Label,
        observed: Iterable[str] = (),
        moments: Iterable[str] = (),
        fates: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self.pack, self.effort, self._assumptions = pack, Effort(progress), assumptions
        relevance, self._mentioner = Relevance(pack, observed), Mentioner(pack)
        self.relevant, self.nodes = relevance.read, relevance.nodes
        self.bearings = Bearings(pack, relevance.nodes, moments, fates)
        program = _MergingProgram(pack)
        self._replay = Replay(Worlds(start, self.bearings.is_remembered), program, assumptions, label, self.effort)
        self._draws = Draws(self._replay, self.bearings.is_idle)
        program.expressions = MergingExpressions(pack, self._replay, self._mentioner)
        program.statements = MergingStatements(program.expressions, relevance, self._draws)

    def endings(
        self, state: State, action: RollOn | Signal, is_last: bool = True, weight: Fraction = Fraction(1)
    ) -> Spread[Ending]:
        """Each ending has the moment's fields as its value, unless it is a halt.

        If the step `is_last`, what it changed may be among the marks and not in the ending.
        """
        replay = self._replay
        replay.start, replay.counting = state, (False, False)
        for copy in state.copies:
            replay.run.keep(copy)
        with deep_stack(_STACK_DEPTH), collecting_every(50_000):
            found, was_cut = self._ever_deeper(action, is_last, weight)
            past = found.cost.operations > limits.OPERATIONS, found.cost.rolls > limits.CHAINED_ROLLS
            if any(past) and not was_cut:  # the engine may refuse some paths, so paths must differ by what they use
                replay.counting = past
                found, _ = self._ever_deeper(action, is_last, weight)
        if self._draws.likeliest_again**limits.CHAINED_ROLLS > 1e-6:
            self._assumptions.made[_ROLLING_ON] = None
        return found

    @property
    def loops(self) -> list[str]:
        """What can lead back to itself, so that some paths may have been left unexplored."""

        def words(name: Any) -> str:
            if isinstance(name, str):
                return f"the moment `{name}`"
            return self.pack.tables[name[0]].title if name[0] else self.pack.rules[name[1]].title

        return list(map(words, self._draws.left_off))

    def _ever_deeper(self, action: RollOn | Signal, is_last: bool, weight: Fraction) -> tuple[Spread[Ending], bool]:
        before, unexplored = self.effort.paths, (self._replay.worlds.nowhere, UNEXPLORED)
        found = self._walk(action, is_last, depth := 1)
        while depth < _DEEPEST and unexplored in found.ways:
            spent, left = self.effort.paths - before, found.chance(unexplored)
            if depth >= 4 and (left * weight < NEGLIGIBLE or spent > LOOP_PATHS * weight):
                break
            try:
                with self.effort.at_most(max(LOOP_PATHS * 8 * float(weight), spent * 4)):
                    found = self._walk(action, is_last, depth := depth + max(1, depth // 2))
            except TooManyStates:
                break
            if 0 < left - found.chance(unexplored) < NEGLIGIBLE * left:  # the rest never ends
                break
        return found, unexplored in found.ways

    def _walk(self, action: RollOn | Signal, is_last: bool, depth: int) -> Spread[Ending]:
        replay, mentioner = self._replay, self._mentioner

        def perform(frame: Frame) -> Values:
            run = frame.run
            if run.passing:
                run.forget_things(run.passing)
            run.passing, run.nested, run.probing, run.asking = (), 0, 0, 0
            replay.later = mentioner.always if is_last and isinstance(action, Signal) else mentioner.everything
            if isinstance(action, RollOn):
                data = self._draws.code(Bringing(action.table, None, None, ""))(frame)
            else:
                data = action.perform(run)
            replay.later = mentioner.everything
            settle(run)
            return frozenset((data or {}).items())

        self._draws.begin(depth)
        world = replay.worlds.world(Scene(replay.worlds.position(replay.start)))
        return replay.plan(perform)(Frame(replay.run), world)


_ROLLING_ON = (
    f"A roll that is sent on is repeated until it ends. In play, a run of {limits.CHAINED_ROLLS} is refused,"
    " which can happen here."
)
