"""A clause's own words, with the names and numbers of the game in progress filled in."""

import copy

from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Inputs, Run, Unknown
from rulecard.engine.values import words_for
from rulecard.model.expressions import Binary, Expression, Unary
from rulecard.model.types import Value
from rulecard.wording.phrases import Phrases, operands

_BYSTANDER = "?"  # a player who keeps no secrets


def glance(frame: Frame, node: Expression) -> tuple[Value] | None:
    """The value, if it can be had without dice, questions, or a look at any secret: the words may go to anyone."""
    run = frame.run
    aside = copy.copy(frame)
    aside.run = Run(run.program, run.state(), Inputs(), _BYSTANDER, narrate=False)
    aside.data, aside.locals = dict(frame.data), dict(frame.locals)
    try:
        value = run.program.compiler.compile(node)(aside)
    except (Open, Refusal, Unknown, KeyError):  # KeyError: it speaks of a list's item, which is no one thing
        return None
    hidden = any(run.keeper(each) for each in (value if isinstance(value, tuple) else (value,)))
    return None if aside.run.saw_secret or hidden else (value,)


def phrases_in(frame: Frame) -> Phrases:
    def peek(node: Expression) -> str | None:
        found = glance(frame, node)
        return words_for(frame.run, found[0], node.type) if found and found[0] is not None else None

    return Phrases(frame.run.pack, peek=peek)


def reason(frame: Frame, condition: Expression) -> str:
    """Why a condition holds: of several alternatives, only the one that does."""

    def deciding(parts: list[Expression], value: bool) -> Expression | None:
        seen = [(each, glance(frame, each)) for each in parts]
        sure = [each for each, found in seen if found and bool(found[0]) == value]
        unsure = [each for each, found in seen if not found]
        return sure[0] if sure else unsure[0] if len(unsure) == 1 else None

    def narrowed(node: Expression) -> Expression:
        match node:
            case Binary("or"):
                return narrowed(one) if (one := deciding(operands(node, "or"), True)) else node
            case Binary("and", left, right):
                return Binary("and", narrowed(left), narrowed(right), type=node.type)
            case Unary("not", Binary("and") as both):
                return Unary("not", deciding(operands(both, "and"), False) or both, type=node.type)
        return node

    return phrases_in(frame).condition(narrowed(condition))
