"""Turns the engine's code, which follows one path, into a plan, which gives them all; and back again.

A piece of code is run once for each way that its choices can go. A plan inside it counts as one choice, among that
plan's endings. Since those are merged, the work grows with the number of different states, and not of paths.
"""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import Any

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.odds import branches
from rulecard.analysis.walk.effort import SUMS_IN_A_PATH, Effort
from rulecard.analysis.walk.outcomes import Halt, Halted, Label, Outcome
from rulecard.analysis.walk.spreads import FREE, Cost, Marks, Spread, both, certain
from rulecard.analysis.walk.worlds import World, Worlds
from rulecard.engine.effects import Drawn, Ignored, StatusChanged
from rulecard.engine.notes import Offered
from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Code, Frame, Inputs, Program, Run, Unknown
from rulecard.engine.step import Refused
from rulecard.engine.workspace import Workspace
from rulecard.game.narration import Narrator

Ending = tuple[World, Any]
"""With an expression's value, the extent that a statement leaves, or a `Halt`."""
Plan = Callable[[Frame, World], Spread[Ending]]
Join = Callable[[Ending, Ending], Ending]


class _Wordless(Exception):
    """The path has come to something that needs words, and notes are too slow to take always."""


class _Path:
    """One run of a piece of code. `choices` has each spread that it meets, its endings, and which to take."""

    __slots__ = ("choices", "cost", "made", "marks", "total", "ways", "world")

    def __init__(self, choices: list[list[Any]], world: World) -> None:
        self.choices, self.made, self.world = choices, 0, world
        self.ways = self.total = 1
        self.marks: Marks = {}
        self.cost = FREE

    def choose(self, make: Callable[[], Spread[Any]]) -> Any:
        if self.made == len(self.choices):
            self.choices.append([spread := make(), list(spread.ways), 0])
        spread, endings, taken = self.choices[self.made]
        self.made += 1
        ending = endings[taken]
        number = spread.ways[ending]
        if self.marks or spread.marks:
            self.marks = both(self.ways, self.marks, number, spread.marks.get(ending))
        self.ways *= number
        self.total *= spread.total
        self.cost = self.cost.plus(spread.cost)
        return ending


class Replay:
    def __init__(
        self, worlds: Worlds, program: Program, assumptions: Assumptions, label: Label, effort: Effort
    ) -> None:
        self.worlds, self.effort, self.label, self._assumptions = worlds, effort, label, assumptions
        self.start = worlds.nowhere.state  # of the step
        self.run = Run(program, self.start, Inputs(policy=self._answer), narrate=False)
        self.counting = False, False  # whether worlds tell apart the operations used, and the chained rolls
        self.arriving = "", ""
        self.later: frozenset[str] = frozenset()  # what may be touched after the piece in hand
        self._path = _Path([], worlds.nowhere)
        self._answers: dict[Question, Any] = {}

    def plan(self, code: Code) -> Plan:
        return lambda frame, world: self._spread(code, frame, world)

    def calculation(self, code: Code) -> Plan:
        """For code that goes by local names alone. It has one path, and needs no game to be set up for it."""
        run, scratch = self.run, Frame(self.run)

        def calculate(frame: Frame, world: World) -> Spread[Ending]:
            if not self.counting[0]:
                self.effort.spend(1)
                scratch.locals, run.operations = dict(world.scene.locals), 0
                with suppress(Refusal):  # which is worded in its own frame, below
                    return Spread({(world, code(scratch)): 1}, cost=Cost(run.operations))
            return self._spread(code, frame, world)

        return calculate

    def code(self, plan: Plan) -> Code:
        def code(frame: Frame) -> Any:
            if frame.run is not self.run:  # a glance for the sake of words, which rolls no dice
                raise Unknown
            path = self._path
            self._take_effects()
            if not self.counting[0] or not self.counting[1]:
                path.cost = path.cost.plus(self._uncounted())
            narrate = self.run.narrate
            world, value = path.choose(lambda: plan(frame, self._capture(frame)))
            self._path, self.run.narrate = path, narrate
            self._restore(frame, world)
            if type(value) is Halt:
                raise Unknown if value.why == "unknown" else Halted(value)
            return value

        return code

    def then(self, spread: Spread[Ending], follow: Callable[[World, Any], Spread[Ending]]) -> Spread[Ending]:
        """A path that has halted stays so."""
        if spread.total == 1 and not spread.marks and spread.cost == FREE:
            [(world, value)] = spread.ways
            return spread if type(value) is Halt else follow(world, value)
        endings = self.effort.paced(spread.ways)
        return self.joined(
            spread, {each: certain(each) if type(each[1]) is Halt else follow(*each) for each in endings}
        )

    def joined(self, spread: Spread[Any], following: dict[Any, Spread[Any]], join: Join | None = None) -> Spread[Any]:
        """`Spread.then`, within the limits."""
        marks = spread.marks
        sums = sum(len(after.ways) * (3 + len(marks.get(each, ()))) for each, after in following.items()) / 3
        self.effort.spend(sums * (1 + spread.total.bit_length() / 2_000) / SUMS_IN_A_PATH)
        return spread.then(following, join)

    def labels(self, outcomes: Iterable[Outcome]) -> list[Hashable]:
        return [label for each in outcomes for label in self.label(each)]

    def mark(self, outcome: Outcome) -> None:
        """On the path in hand."""
        path = self._path
        for label in self.label(outcome):
            path.marks[label] = path.ways

    def _spread(self, code: Code, frame: Frame, world: World) -> Spread[Ending]:
        run = self.run
        choices: list[list[Any]] = []
        held = frame.data, frame.locals, run.nested, run.probing, run.asking, run.requested, self.later
        found: list[tuple[Ending, _Path]] = []
        narrate, look, before = False, 64, self.effort.paths
        while True:
            self.effort.spend(1)
            self._path = path = _Path(choices, world)
            self._restore(frame, world)
            run.narrate = narrate
            try:
                value = code(frame)
            except _Wordless:
                value = _Wordless
            except Halted as halted:
                value = halted.halt
            except Unknown:
                value = Halt("unknown")
            except Refusal as refusal:
                value = _Wordless if refusal.note and not narrate else self.halt(refusal)
            frame.data, frame.locals, run.nested, run.probing, run.asking, run.requested, self.later = held
            if narrate := value is _Wordless:
                continue
            self._take_effects()
            path.cost = path.cost.plus(self._uncounted())
            is_over = type(value) is Halt and value.why in ("refused", "unexplored")
            found.append(((self.worlds.nowhere if is_over else self._capture(frame), value), path))
            if len(found) == look:
                self._foresee(choices, (self.effort.paths - before) / look, look)
                look *= 4
            while choices and choices[-1][2] + 1 == len(choices[-1][1]):
                choices.pop()
            if not choices:
                return _merged(found)
            choices[-1][2] += 1

    def _foresee(self, choices: list[list[Any]], paths_each: float, done: int) -> None:
        """Takes the paths to come to branch like this one, if those so far have."""
        everything, passed = 1, 0
        for _, endings, taken in choices:
            everything, passed = everything * len(endings), passed * len(endings) + taken
        if passed + 1 == done:
            self.effort.expect(min(everything - done, 10**12) * min(paths_each, 1) / 8)

    def halt(self, refusal: Refusal) -> Halt:
        worded = Narrator(self.run.pack).outcome(Refused(refusal.code, refusal.message, refusal.rule, refusal.note))
        assert isinstance(worded, Refused)
        return Halt("refused", worded.message, worded.rule)

    def _uncounted(self) -> Cost:
        return Cost(0 if self.counting[0] else self.run.operations, 0 if self.counting[1] else self.run.chained)

    def _capture(self, frame: Frame) -> World:
        run, counting = self.run, self.counting
        run.dice_rolled = 0
        position = self.worlds.position(run.state(), self._path.world.scene.position)
        data, names = frozenset(frame.data.items()), frozenset(frame.locals.items())
        diverted = frame.arrival is not None and frame.arrival.diverted
        used = run.operations if counting[0] else 0, run.chained if counting[1] else 0
        return self.worlds.world((position, data, names, diverted, self.arriving, run.acting, run.ending, used))

    def _restore(self, frame: Frame, world: World) -> None:
        run, self._path.world = self.run, world
        position, data, names, diverted, self.arriving, run.acting, run.ending, used = world.scene
        Workspace.__init__(run, position.state, run.program.ordered_fields)
        run.operations, run.chained = used
        run.details, run.new_things = None, ()
        run.effects.clear()
        run.unclaimed.clear()
        run.answers.clear()
        frame.data.clear()
        frame.data.update(data)
        frame.locals.clear()
        frame.locals.update(names)
        if frame.arrival:
            frame.arrival.diverted = diverted

    def _take_effects(self) -> None:
        for effect in self.run.effects:
            if isinstance(effect, Drawn):
                self.arriving = effect.cause.rule, "repeat"
                self.mark(Outcome("came", effect.cause.rule))
            elif isinstance(effect, Ignored) and self.arriving[1]:
                self.arriving = self.arriving[0], "ignored"
            elif isinstance(effect, StatusChanged) and effect.copy.serial > self.start.gained:
                if effect.copy.rule == self.arriving[0]:
                    self.arriving = effect.copy.rule, ""
                if effect.status in ("spent", "lapsed"):
                    self.mark(Outcome("drawn", effect.copy.rule, effect.status))
        self.run.effects.clear()

    def send_on(self) -> None:
        """The row in hand gives way to another, and so has no fate of its own."""
        self.arriving = self.arriving[0], ""

    def _answer(self, question: Question) -> Any:
        if dice := question.dice:
            return self._path.choose(lambda: Spread(ways := branches(dice, question.alike), sum(ways.values())))
        # What an offer says depends on the game, which its note shows only when a step narrates.
        if question not in self._answers or isinstance(question.note, Offered):
            if not self.run.narrate:
                raise _Wordless
            self._answers[question] = self._assumptions.noting(Narrator(self.run.pack).question(question))
        return self._answers[question]


def _merged(found: list[tuple[Ending, _Path]]) -> Spread[Ending]:
    def alone(ending: Ending, path: _Path) -> Spread[Ending]:
        return Spread({ending: path.ways}, path.total, {ending: path.marks} if path.marks else None, path.cost)

    if len(found) == 1:
        return alone(*found[0])
    return Spread(dict.fromkeys(range(len(found)), 1)).then({at: alone(*each) for at, each in enumerate(found)})
