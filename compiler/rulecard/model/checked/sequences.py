"""A checked sequence of play. Its loops and branches are jumps, as they are on a player aid."""

from rulecard.model.checked.expressions import Expression
from rulecard.model.checked.statements import Block
from rulecard.model.nodes import Node
from rulecard.model.records import record


@record
class Step(Node):
    name: str
    title: str
    body: Block


@record
class Jump(Node):
    """Go on from the line at the position `to`, which may be just past the last."""

    to: int
    condition: Expression | None = None


@record
class Ending(Node):
    outcome: str
    condition: Expression | None = None


Line = Step | Jump | Ending


@record
class Sequence(Node):
    """`watched` endings are looked at after every step, in their order."""

    name: str
    lines: tuple[Line, ...]
    watched: tuple[Ending, ...]
