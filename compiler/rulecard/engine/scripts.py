"""Plays a script: the requests of a whole game, with a policy that answers every question but the dice."""

from functools import partial
from typing import Any

from rulecard.engine.program import program_of
from rulecard.engine.questions import Question
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.seeded import DiceSource
from rulecard.engine.sequence import advance
from rulecard.engine.step import Done, Refused, first_state, step
from rulecard.model.checked.declarations import Script
from rulecard.model.checked.expressions import THIS
from rulecard.model.pack import Pack
from rulecard.model.records import record


@record
class _Play:
    script: Script

    def perform(self, run: Run) -> None:
        given, run.inputs = run.inputs, Inputs(dice=run.inputs.dice, policy=partial(self._answer, run))
        frame = Frame(run)
        frame.silent = True
        program_of(run.pack).script(self.script.name)(frame)
        while self.script.plays and (sequence := run.meaning.sequence) and run.progress.outcome is None:
            advance(run, sequence, self.script.name)
        run.inputs = given  # or the run would refer to itself, and wait for the garbage collector

    def _answer(self, run: Run, question: Question) -> Any:
        script, frame = self.script, Frame(run)
        if question.kind == "hold" and script.hold_if:
            frame.locals[THIS] = question.name
            return bool(run.program.expression(script.hold_if)(frame))
        if question.kind == "choice":
            offered = [option.value for option in question.options]
            wanted = (run.program.expression(each)(frame) for each in script.prefers)
            return next((each for each in wanted if each in offered), question.default)
        return question.default


def play_script(pack: Pack, name: str, dice: DiceSource, narrate: bool = False) -> Done | Refused:
    """One run from a new game. The effects are those of the rules, not the script's own."""
    outcome = step(pack, first_state(pack), _Play(pack.meaning.scripts[name]), Inputs(dice=dice), narrate=narrate)
    assert isinstance(outcome, Done | Refused)
    return outcome
