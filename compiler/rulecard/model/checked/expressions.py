"""Checked expressions. Each kind of name and of operator is a node of its own."""

from collections.abc import Sequence
from dataclasses import field
from functools import partial, reduce
from typing import Literal

from rulecard.model import types as t
from rulecard.model.expressions import Dice
from rulecard.model.nodes import Node
from rulecard.model.records import record

StatusTest = Literal["new", "live", "pending", "waiting", "active", "spent"]
Comparator = Literal["is", "is not", "<", "<=", ">", ">="]
PileName = Literal["pile", "hand", "discards"]

THIS, BEARER = "this", "bearer"
RESULT = "result"  # the variable for the number in a grid's cell
OWN_THING = "it 0"
"""The variable that holds a thing while the values of its own fields are worked out."""


@record
class Typed(Node):
    type: str = field(kw_only=True)


@record
class Constant(Typed):
    """A literal, or the name of a scale's value, a listed thing, a rule, a reading or a space."""

    value: int | bool | str | None


@record
class Throw(Typed):
    """A roll of dice."""

    dice: Dice


@record
class Pool(Typed):
    """`dice`, with the number and the target that are worked out first, in that order."""

    dice: Dice
    amount: "Expression | None"
    target: "Expression | None"


@record
class Result(Typed):
    """A roll on a table, with all that follows from it. It gives the row, its words as text, or else its `values`."""

    table: str
    values: tuple[tuple[str, t.Value], ...] = ()


@record
class Pile(Typed):
    deck: str
    pile: PileName


@record
class CardField(Typed):
    name: str
    card: "Expression"


@record
class ListOf(Typed):
    items: tuple["Expression", ...]


@record
class Local(Typed):
    """A parameter, a `let`, a list's item, `this` or `bearer`. `variable` tells apart the items that are all `it`."""

    name: str
    variable: str


@record
class Fact(Typed):
    name: str


@record
class MomentField(Typed):
    name: str
    moment: str


@record
class Memory(Typed):
    """What a row remembers. `rule` is the row that it is kept under."""

    name: str
    rule: str


@record
class FieldOf(Typed):
    name: str
    owner: "Expression"


@record
class Collection(Typed):
    """All things of a kind that are in play, by its plural."""

    name: str


@record
class SwitchedOn(Typed):
    option: str


@record
class Reading(Typed):
    """The reading that a ruling has."""

    ruling: str


@record
class Rows(Typed):
    table: str


@record
class ScaleValues(Typed):
    scale: str


@record
class Spaces(Typed):
    """Every space of the boards."""


@record
class SpaceOf(Typed):
    """The space of a thing that is given where a space is wanted."""

    field: FieldOf


@record
class SpacePart(Typed):
    part: str  # one of `library.SPACE_FIELDS`
    space: "Expression"


@record
class Binding(Node):
    """An argument, bound by value: it is worked out once, in the order written, before what takes it runs."""

    name: str
    value: "Expression"


@record
class NamedValue(Typed):
    name: str
    arguments: tuple[Binding, ...]


@record
class Function(Typed):
    """One of `library.FUNCTIONS`."""

    name: str
    arguments: tuple[Binding, ...]


@record
class NewThing(Typed):
    arguments: tuple[Binding, ...]


@record
class Not(Typed):
    operand: "Expression"


@record
class Logic(Typed):
    """`right` is worked out only if `left` does not settle it."""

    operator: Literal["and", "or"]
    left: "Expression"
    right: "Expression"


@record
class Comparison(Typed):
    operator: Comparator
    left: "Expression"
    right: "Expression"


@record
class Between(Typed):
    value: "Expression"
    low: "Expression"
    high: "Expression"


@record
class IsIn(Typed):
    item: "Expression"
    items: "Expression"


@record
class Has(Typed):
    """Whether an ability is among a thing's `abilities`, or is included in one of them."""

    abilities: FieldOf
    ability: "Expression"


@record
class Parity(Typed):
    number: "Expression"
    test: Literal["odd", "even"]


@record
class Status(Typed):
    rule: "Expression"
    test: StatusTest


@record
class Arithmetic(Typed):
    operator: Literal["+", "-", "*", "/", "/ up"]
    left: "Expression"
    right: "Expression"


@record
class Negative(Typed):
    operand: "Expression"


@record
class Half(Typed):
    """Half, rounded up."""

    operand: "Expression"


@record
class Joined(Typed):
    """One list after another."""

    left: "Expression"
    right: "Expression"


@record
class Count(Typed):
    items: "Expression"


@record
class First(Typed):
    items: "Expression"


@record
class Group(Typed):
    """The items of `source` that meet `where`. Each is held in `variable`; `name` is "" if the author gave none."""

    source: "Expression"
    variable: str
    name: str
    where: "Expression | None"


@record
class Exists(Typed):
    """Whether a group has any item."""

    group: Group


@record
class Among(Typed):
    """The highest or lowest `value` over the items of `source`, each held in `variable`."""

    extreme: Literal["highest", "lowest"]
    value: "Expression"
    source: "Expression"
    variable: str


Stored = Fact | MomentField | Memory | FieldOf | Collection
"""What a statement can change."""
Rolling = Throw | Pool | Result
"""What takes dice."""
Named = Stored | Local | SwitchedOn | Reading | Rows | Pile | CardField | ScaleValues | Spaces
Test = Not | Logic | Comparison | Between | IsIn | Has | Parity | Status | Exists
Calculation = Arithmetic | Negative | Half | Joined | Count | First | Group | Among
Expression = (
    Constant | Rolling | ListOf | Named | SpaceOf | SpacePart | NamedValue | Function | NewThing | Test | Calculation
)


def constant(node: Expression) -> tuple[t.Value] | None:
    """The value of a constant or a list of them, in a tuple because it may be None."""
    if isinstance(node, Constant):
        return (node.value,)
    if isinstance(node, ListOf) and all(found := [constant(item) for item in node.items]):
        return (tuple(each[0] for each in found if each),)
    return None


def is_number(node: Expression | None, value: int) -> bool:
    """Whether this is that very number, written out."""
    return isinstance(node, Constant) and t.is_number(node.type) and node.value == value


def operands(node: Expression, operator: str) -> list[Expression]:
    """What a run of `and`, or of `or`, joins."""
    if isinstance(node, Logic) and node.operator == operator:
        return operands(node.left, operator) + operands(node.right, operator)
    return [node]


def all_of(conditions: Sequence[Expression]) -> Expression | None:
    """The conditions joined by `and`, if there are any."""
    return reduce(partial(Logic, "and", type=t.YES_NO), conditions) if conditions else None
