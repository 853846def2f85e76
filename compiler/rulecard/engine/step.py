"""The one step function. Physical dice, seeded dice, undo, replay, odds and simulation all go through it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock
from typing import Any, Protocol

from rulecard.engine.effects import Effect
from rulecard.engine.notes import RefusalNote
from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.state import State
from rulecard.engine.watching import settle
from rulecard.model import limits
from rulecard.model.checked.expressions import Expression
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.types import Value

_NO_INPUTS = Inputs()
# Each chained roll is a dozen or two calls deep, and Python allows 1,000 unless told otherwise.
_STACK_DEPTH = limits.CHAINED_ROLLS * 50
_DEEP_STACK = RLock()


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
    note: RefusalNote | None = None  # in place of a message, until it is worded


class Performs(Protocol):
    def perform(self, run: Run) -> dict[str, Value] | None: ...


def first_state(pack: Pack) -> State:
    return program_of(pack).first_state()


def step(
    pack: Pack, state: State, action: Performs, inputs: Inputs | None = None, player: str = "", narrate: bool = True
) -> Done | Asked | Refused:
    """Pure: `state` is left as it is. Without `narrate`, effects carry no notes, which is faster."""
    inputs = inputs or _NO_INPUTS
    run = Run(program_of(pack), state, inputs, player, narrate)
    try:
        return _perform(run, action)
    except RecursionError:
        if run.seed is None and len(run.answers) > len(inputs.answers):  # so that the caller's dice are rolled once
            inputs = replace(inputs, answers=run.answers)
    return _with_deep_stack(Run(run.program, state, inputs, player, narrate), action)


def _perform(run: Run, action: Performs) -> Done | Asked | Refused:
    if run.passing:
        run.forget_things(run.passing)
        run.passing = ()
    try:
        data = action.perform(run)
        settle(run)
    except Open as unanswered:
        return Asked(unanswered.question, tuple(run.effects), tuple(run.answers), run.saw_secret)
    except Refusal as refusal:
        return Refused(refusal.code, refusal.message, refusal.rule, refusal.note)
    return Done(run.state(), tuple(run.effects), data, tuple(run.answers), run.saw_secret)


def _with_deep_stack(run: Run, action: Performs) -> Done | Asked | Refused:
    """A step that outgrows the host's recursion limit is run again under a higher one."""
    with deep_stack(_STACK_DEPTH):
        try:
            return _perform(run, action)
        except RecursionError:
            return Refused("limit", "The rules are nested too deeply to run.")


@contextmanager
def deep_stack(calls: int) -> Iterator[None]:
    """Raises the host's recursion limit by so many calls, and then puts it back."""
    with _DEEP_STACK:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(usual + calls)
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


def evaluate(
    pack: Pack, state: State, expression: Expression, data: dict[str, Value] | None = None, inputs: Inputs = _NO_INPUTS
) -> tuple[Value, Run]:
    """A checked expression's value, and the run that it was found in. Raises `Open` if something is unknown."""
    run = Run(program_of(pack), state, inputs)
    return program_of(pack).expressions.compile(expression)(Frame(run, data=dict(data or {}))), run
