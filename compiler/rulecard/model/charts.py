"""What makes a table a chart: a grid of cells, and the modifiers that are listed under it."""

from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.statements import Span

NO_EFFECT = "—"
"""The code of a cell in which nothing happens."""


@record
class Heading(Node):
    """What picks a column: numbers, or the values of a scale."""

    rolls: tuple[Span, ...] = ()
    values: tuple[str, ...] = ()


@record
class GridCell(Node):
    """One square of a grid. It holds the code of one of its table's rows."""

    code: str


@record
class Band(Node):
    """One line of a grid: the rolls that pick it, and a cell for each column."""

    rolls: tuple[Span, ...]
    cells: tuple[GridCell, ...]


@record
class CrossIndex(Node):
    """A table's grid. The dice pick the band, and `by` the column; an amendment's has no `by`."""

    by: Expression | None
    headings: tuple[Heading, ...]
    bands: tuple[Band, ...]


@record
class Modifier(Node):
    """An amount that is added to a table's roll or, if it `shifts`, to its column."""

    amount: Expression
    condition: Expression | None = None
    shifts: bool = False


@record
class ModifierFrom(Node):
    """A moment that happens before each roll, and whose modifier is then added to it."""

    moment: str


def number_in(code: str) -> int | None:
    """The number that a cell holds, if it holds one."""
    digits = code.removeprefix("+").removeprefix("−")
    return int(code.replace("−", "-")) if digits.isascii() and digits.isdigit() and len(digits) < 19 else None
