"""Examples and scripts: the tests and the sample games that a pack carries, in its own language."""

from typing import Literal

from rulecard.model.expressions import Argument, Expression
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.sequences import PlayStep
from rulecard.model.statements import Statement
from rulecard.model.vocabulary import Declaration


@record
class Choose(Node):
    """Take one reading of a ruling."""

    ruling: str
    reading: str


@record
class Switch(Node):
    """Switch an option on or off."""

    option: str
    on: bool


@record
class Given(Node):
    """Set a fact or perform an action, to arrange the game."""

    statement: Statement
    answers: tuple[Expression, ...] = ()


@record
class Request(Node):
    """A request of a player's, with the answers to its questions. For "next", a `name` is the step that must come."""

    verb: Literal["roll", "signal", "use", "next"]
    name: str
    arguments: tuple[Argument, ...] = ()
    player: str = ""
    answers: tuple[Expression, ...] = ()


@record
class Expect(Node):
    """A condition that must hold."""

    condition: Expression


@record
class ExpectTold(Node):
    """Words that the last reply must have, or must not."""

    text: str
    told: bool = True


@record
class ExpectRefused(Node):
    """The last request must have been refused, by `rule` if one is named."""

    rule: str = ""


Step = Choose | Switch | Given | Request | Expect | ExpectTold | ExpectRefused


@record
class Example(Declaration):
    """A test of the rules. `name` may be empty. `after` names an example whose steps come first."""

    title: str
    steps: tuple[Step, ...]
    after: str = ""
    inherited: bool = False


@record
class Script(Declaration):
    """A game to simulate. Facts take their usual values; a choice takes the first of `prefers` that is on offer."""

    title: str
    body: tuple[Statement, ...]
    hold_if: Expression | None = None
    prefers: tuple[Expression, ...] = ()
    plays: str = ""  # the sequence of play, which is followed to its end after the body
    steps: tuple[PlayStep, ...] = ()  # what the script does in place of these steps of it
