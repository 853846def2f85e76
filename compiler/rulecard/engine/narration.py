"""A clause's own words, with the names and numbers of the game in progress filled in."""

import copy

from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Inputs, Run, Unknown
from rulecard.engine.values import words_for
from rulecard.model.expressions import Binary, Expression, Unary
from rulecard.model.types import Value
from rulecard.wording.phrases import Phrases, operands


def glance(frame: Frame, node: Expression) -> tuple[Value] | None:
    """The value, if it can be had without dice, questions, or a look at another player's secret."""
    run = frame.run
    aside = copy.copy(frame)
    aside.run = Run(run.program, run.state(), Inputs(), run.player, narrate=False)
    aside.data, aside.locals = dict(frame.data), dict(frame.locals)
    try:
        value = run.program.compiler.compile(node)(aside)
    except (Open, Refusal, Unknown, KeyError):  # KeyError: it speaks of a list's item, which is no one thing
        return None
    hidden = any(run.hidden(each, run.player) for each in (value if isinstance(value, tuple) else (value,)))
    return None if aside.run.saw_secret or hidden else (value,)


def phrases_in(frame: Frame) -> Phrases:
    def peek(node: Expression) -> str | None:
        found = glance(frame, node)
        return words_for(frame.run, found[0], node.type) if found and found[0] is not None else None

    return Phrases(frame.run.pack, peek=peek)


def reason(frame: Frame, condition: Expression) -> str:
    """Why a condition holds: of several alternatives, only the one that does."""

    def narrowed(node: Expression) -> Expression:
        match node:
            case Binary("or"):
                return next((narrowed(each) for each in operands(node, "or") if glance(frame, each) == (True,)), node)
            case Binary("and", left, right):
                return Binary("and", narrowed(left), narrowed(right), type=node.type)
            case Unary("not", Binary("and") as both):
                false = next((each for each in operands(both, "and") if glance(frame, each) == (False,)), both)
                return Unary("not", false, type=node.type)
        return node

    return phrases_in(frame).condition(narrowed(condition))
