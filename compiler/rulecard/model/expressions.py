"""Expressions: the parts of a clause that have a value."""

from dataclasses import KW_ONLY
from typing import Literal

from rulecard.model.nodes import Node, derived
from rulecard.model.records import record
from rulecard.model.types import TEXT, Value

NameKind = Literal[
    "",
    "local",  # a parameter, a `let`, a loop's item, `this` or `bearer`, kept under the name in `owner`
    "item_field",  # a field of the loop's item, which `owner` names
    "moment_field",  # of the moment that `owner` names
    "memory",  # of the rule that `owner` names
    "fact",
    "option",
    "ruling",
    "constant",  # a scale's value, a ruling's reading, a listed thing or a rule
    "test",  # odd, even, or a rule's status
    "collection",  # all things of a type
    "table",  # its rows
    "scale",  # its values
    "spaces",
    "definition",
]
STATUS_TESTS = ("new", "live", "pending", "waiting", "active", "spent")
PARITY_TESTS = ("odd", "even")
Operator = Literal[
    "and", "or", "is", "is not", "is in", "is not in", "has", "<", "<=", ">", ">=", "+", "-", "*", "/", "/ up"
]


@record
class Expression(Node):
    _: KW_ONLY
    type: str = derived("")


@record
class Number(Expression):
    value: int


@record
class Text(Expression):
    value: str


@record
class Truth(Expression):
    value: bool


@record
class Nothing(Expression):
    pass


@record
class Dice(Expression):
    """`digits` dice are read side by side, as in d66; others are added up."""

    count: int
    sides: int
    keep: Literal["", "highest", "lowest"] = ""
    kept: int = 0
    digits: bool = False


@record
class ListOf(Expression):
    items: tuple[Expression, ...] = ()


@record
class Name(Expression):
    name: str
    kind: NameKind = derived("")
    owner: str = derived("")
    owner_type: str = derived("")


@record
class FieldOf(Expression):
    field: str
    owner: Expression


@record
class Argument(Node):
    value: Expression
    label: str = ""
    parameter: str = derived("")
    wants_space: bool = derived(False)  # so a thing on the grid stands for its space


@record
class Call(Expression):
    name: str
    arguments: tuple[Argument, ...] = ()
    kind: Literal["", "library", "definition", "new_thing"] = derived("")


@record
class Unary(Expression):
    operator: Literal["not", "-", "half of", "number of", "first of"]
    operand: Expression


@record
class Binary(Expression):
    operator: Operator
    left: Expression
    right: Expression


@record
class Group(Expression):
    """The items of `source` that meet `where`. Each is called `name`, or else `it`."""

    source: Expression
    name: str = ""
    where: Expression | None = None
    variable: str = derived("")


@record
class Search(Expression):
    quantifier: Literal["any", "no"]
    group: Group


@record
class Among(Expression):
    """The highest or lowest `value` over the items of `source`."""

    extreme: Literal["highest", "lowest"]
    value: Expression
    source: Expression
    variable: str = derived("")


def constant(node: Expression) -> tuple[Value] | None:
    """The value of a checked literal or named constant, in a tuple because it may be None."""
    match node:
        case Number(value) | Truth(value) | Name(value, kind="constant"):
            return (value,)
        case Text(text) if node.type == TEXT:
            return (text,)
        case ListOf(items) if all(found := [constant(item) for item in items]):
            return (tuple(each[0] for each in found if each),)
    return (None,) if isinstance(node, Nothing) else None
