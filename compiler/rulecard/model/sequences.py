"""A sequence of play as it is written: steps, with the loops and branches around them."""

from typing import Literal

from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.statements import Statement
from rulecard.model.vocabulary import Declaration


@record
class PlayStep(Node):
    """What a player does in one go. Play stops after each."""

    name: str
    title: str
    body: tuple[Statement, ...] = ()


@record
class Fork(Node):
    """Steps that are taken only if a condition holds, and others if it does not."""

    condition: Expression
    then: tuple["Phase", ...]
    otherwise: tuple["Phase", ...] = ()


@record
class Repeat(Node):
    """Steps that are taken again and again. "while" is asked before each round, and "until" after it."""

    body: tuple["Phase", ...]
    how: Literal["", "while", "until"] = ""
    condition: Expression | None = None


@record
class Finish(Node):
    """Play ends with an outcome: here or, if it is `watched`, after whichever step makes the condition true."""

    outcome: str
    condition: Expression | None = None
    watched: bool = False


Phase = PlayStep | Fork | Repeat | Finish


@record
class SequenceOfPlay(Declaration):
    """The order in which a game is played. A pack has at most one."""

    title: str
    phases: tuple[Phase, ...]
