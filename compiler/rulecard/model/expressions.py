"""Expressions as they are written. The checker turns them into those of `checked.expressions`."""

from typing import Literal

from rulecard.model.nodes import Node
from rulecard.model.records import record

Operator = Literal[
    "and", "or", "is", "is not", "is in", "is not in", "has", "<", "<=", ">", ">=", "+", "-", "*", "/", "/ up"
]


@record
class Number(Node):
    """A whole number."""

    value: int


@record
class Text(Node):
    """Quoted text, or the name of a space."""

    value: str


@record
class Truth(Node):
    """`yes` or `no`."""

    value: bool


@record
class Nothing(Node):
    """The absence of a value."""


@record
class Dice(Node):
    """A roll. `digits` dice are read side by side, as in d66. Others are added up or, with `counting`, are counted if
    they meet the `target`. A `fate` die is worth −1, 0 or 1. A die is rolled again once at most; one that `explodes`
    brings another whenever it shows its highest face.
    """

    count: int
    sides: int
    keep: Literal["", "highest", "lowest"] = ""
    kept: int = 0
    digits: bool = False
    fate: bool = False
    explodes: bool = False
    rerolls: Literal["", "low", "misses"] = ""
    reroll_up_to: int = 0
    counting: Literal["", ">=", "<=", "is"] = ""
    target: int = 0


@record
class Pool(Node):
    """Dice whose number, or whose target, depends on the game."""

    dice: Dice
    amount: "Expression | None" = None
    target: "Expression | None" = None


@record
class Between(Node):
    """Whether a value is in a range, both ends included."""

    value: "Expression"
    low: "Expression"
    high: "Expression"


@record
class ListOf(Node):
    """A list that is written out."""

    items: tuple["Expression", ...] = ()


@record
class Name(Node):
    """A word that stands for a value: a fact, a field, a named value, a thing or a rule."""

    name: str


@record
class FieldOf(Node):
    """A field of a thing, or a part of a space."""

    field: str
    owner: "Expression"


@record
class Argument(Node):
    """A value given for the parameter or field called `label`, or else for the next one."""

    value: "Expression"
    label: str = ""


@record
class Call(Node):
    """A named value, a built-in function or a new thing, with its arguments."""

    name: str
    arguments: tuple[Argument, ...] = ()


@record
class Unary(Node):
    """An operator with one operand."""

    operator: Literal["not", "-", "half of", "number of", "first of"]
    operand: "Expression"


@record
class Binary(Node):
    """An operator between two operands. "/" rounds down, and "/ up" rounds up."""

    operator: Operator
    left: "Expression"
    right: "Expression"


@record
class Group(Node):
    """The items of `source` that meet `where`. Each is called `name`, or else `it`."""

    source: "Expression"
    name: str = ""
    where: "Expression | None" = None


@record
class Search(Node):
    """Whether a group has any item, or none."""

    quantifier: Literal["any", "no"]
    group: Group


@record
class Among(Node):
    """The highest or lowest `value` over the items of `source`."""

    extreme: Literal["highest", "lowest"]
    value: "Expression"
    source: "Expression"


Expression = (
    Number
    | Text
    | Truth
    | Nothing
    | Dice
    | Pool
    | Between
    | ListOf
    | Name
    | FieldOf
    | Call
    | Unary
    | Binary
    | Group
    | Search
    | Among
)
