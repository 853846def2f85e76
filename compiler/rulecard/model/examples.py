"""Examples and scripts: the tests and the sample games that a pack carries, in its own language."""

from typing import Literal

from rulecard.model.expressions import Argument, Expression
from rulecard.model.nodes import Node, derived
from rulecard.model.records import record
from rulecard.model.statements import Statement
from rulecard.model.vocabulary import Declaration


@record
class Step(Node):
    pass


@record
class Choose(Step):
    ruling: str
    reading: str


@record
class Switch(Step):
    option: str
    on: bool


@record
class Given(Step):
    """Set a fact or perform an action, to arrange the game."""

    statement: Statement
    answers: tuple[Expression, ...] = ()


@record
class Request(Step):
    verb: Literal["roll", "signal", "use"]
    name: str
    arguments: tuple[Argument, ...] = ()
    player: str = ""
    answers: tuple[Expression, ...] = ()


@record
class Expect(Step):
    condition: Expression


@record
class ExpectTold(Step):
    text: str
    told: bool = True


@record
class ExpectRefused(Step):
    rule: str = ""


@record
class Example(Declaration):
    """`name` may be empty. `after` names an example whose steps come first."""

    title: str
    steps: tuple[Step, ...]
    after: str = ""
    inherited: bool = False
    unfit: str = derived("")  # why an inherited example no longer checks


@record
class Script(Declaration):
    """A game to simulate. Facts take their usual values; a choice takes the first of `prefers` that is on offer."""

    title: str
    body: tuple[Statement, ...]
    hold_if: Expression | None = None
    prefers: tuple[Expression, ...] = ()
