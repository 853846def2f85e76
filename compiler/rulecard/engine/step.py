"""The one step function. Physical dice, seeded dice, undo, replay, odds and simulation all go through it."""

from typing import Any, Protocol

from rulecard.engine.effects import Effect
from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.state import State
from rulecard.model.expressions import Expression
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.types import Value

_NO_INPUTS = Inputs()


@record
class Done:
    state: State
    effects: tuple[Effect, ...]
    data: dict[str, Value] | None  # a signalled moment's known fields
    answers: tuple[Any, ...]  # every answer used, dice too: enough to repeat the step
    saw_secret: bool


@record
class Asked:
    """Step again from the same state, with the answer after `answers`."""

    question: Question
    effects: tuple[Effect, ...]  # so far
    answers: tuple[Any, ...]
    saw_secret: bool


@record
class Refused:
    code: str
    message: str
    rule: str = ""


class Performs(Protocol):
    def perform(self, run: Run) -> dict[str, Value] | None: ...


def first_state(pack: Pack) -> State:
    return program_of(pack).first_state


def step(
    pack: Pack, state: State, action: Performs, inputs: Inputs | None = None, player: str = "", narrate: bool = True
) -> Done | Asked | Refused:
    """Pure: `state` is left as it is. Without `narrate`, effects have no text, which is faster."""
    run = Run(program_of(pack), state, inputs or _NO_INPUTS, player, narrate)
    if run.passing:
        run.forget_under(set(run.passing))
        run.passing = ()
    try:
        data = action.perform(run)
        run.program.moments.settle(run)
    except Open as unanswered:
        return Asked(unanswered.question, tuple(run.effects), tuple(run.answers), run.saw_secret)
    except Refusal as refusal:
        return Refused(refusal.code, refusal.message, refusal.rule)
    except RecursionError:
        return Refused("limit", "The rules are nested too deeply to run.")
    return Done(run.state(), tuple(run.effects), data, tuple(run.answers), run.saw_secret)


def evaluate(
    pack: Pack, state: State, expression: Expression, data: dict[str, Value] | None = None
) -> tuple[Value, Run]:
    """A checked expression's value, and the run that it was found in. Raises `Open` if something is unknown."""
    run = Run(program_of(pack), state, _NO_INPUTS)
    return run.program.compiler.compile(expression)(Frame(run, data=dict(data or {}))), run
