"""The engine's step as a game takes it: with answers checked as they come in, and words put to what comes out."""

from collections.abc import Callable, Sequence
from typing import Any

from rulecard.engine import step as engine
from rulecard.engine.notes import Choice
from rulecard.engine.questions import Option, Refusal, whole
from rulecard.engine.run import Inputs, Reader, Run
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done, Performs, Refused
from rulecard.game.narration import Narrator
from rulecard.game.values import accept, quote
from rulecard.model.pack import Pack
from rulecard.model.types import Value


class _CheckingReader(Reader):
    """An option may be named by its value, its label or its ref."""

    def value(self, run: Run, kind: str, answer: Any) -> Value:
        return accept(run, kind, answer, "The answer", "bad-answer")

    def choice(self, run: Run, options: Sequence[Option], about: Callable[[], Choice], answer: Any) -> int:
        typed = (
            answer.strip().lower() if isinstance(answer, str) else answer if whole(answer) is None else whole(answer)
        )
        for position, (value, _, _) in enumerate(options):
            if type(value) is type(typed) and (value.lower() if isinstance(value, str) else value) == typed:
                return position
        for position, (option, label) in enumerate(zip(options, Narrator(run.pack).labels(about()), strict=True)):
            if typed and typed in (option.ref, label.lower()):
                return position
        raise Refusal("bad-answer", f"{quote(answer)} is not one of the options. Answer with an option's value.")


_READER = _CheckingReader()


class _Watched:
    """An action that keeps hold of the run in which it is performed."""

    def __init__(self, action: Performs) -> None:
        self.action = action

    def perform(self, run: Run) -> dict[str, Value] | None:
        self.run = run
        return self.action.perform(run)


def state_so_far(pack: Pack, state: State, action: Performs, answers: Sequence[Any], player: str) -> State:
    """How things stand at the question that these answers lead to. It is to be shown, and not played on from."""
    engine.step(pack, state, watched := _Watched(action), Inputs(answers, reader=_READER), player, narrate=False)
    return watched.run.state()


def step(
    pack: Pack, state: State, action: Performs, inputs: Inputs | None = None, player: str = "", narrate: bool = True
) -> Done | Asked | Refused:
    """The policy is handed its questions in words, too. Without `narrate`, effects have none."""
    inputs, narrator = inputs or Inputs(), Narrator(pack)
    policy = inputs.policy
    worded = (lambda question: policy(narrator.question(question))) if policy else None
    outcome = engine.step(pack, state, action, Inputs(inputs.answers, inputs.dice, worded, _READER), player, narrate)
    return narrator.outcome(outcome)
