"""The checked lines of a rule. Those that hold no expression are the written ones."""

from dataclasses import field as dataclass_field
from typing import Literal

from rulecard.model.checked.expressions import Expression, MomentField
from rulecard.model.checked.statements import Block
from rulecard.model.nodes import Node, walk
from rulecard.model.records import record
from rulecard.model.rules import BEFORE_ROLL, Acts, Diagram, Excludes, Hold, Prose, Waits, WorksAs
from rulecard.model.vocabulary import Field


@record
class Variable(Node):
    """A fact, or a field of a thing, a moment or a row, with the values that its declaration gives."""

    name: str
    type: str
    usually: Expression | None = None
    starts: Expression | None = None
    field: Field = dataclass_field(kw_only=True, compare=False, repr=False)


@record
class Clause(Node):
    """What a rule does at a moment. With no `moment`, it acts whenever its condition becomes true."""

    moment: str
    body: Block
    condition: Expression | None = None
    once: bool = False
    table: str = ""  # for a clause that comes before a roll
    role: str = ""  # the field that an ability's bearer must be in
    stage: str = ""  # if it names one
    says: tuple[str, ...] = ()
    bookkeeping: bool = False
    once_each: bool = False

    @property
    def trigger(self) -> str:
        return before_roll(self.table) if self.table else self.moment

    @property
    def modifies_roll(self) -> bool:
        nodes = walk(*self.body) if self.table else ()
        return any(isinstance(node, MomentField) and node.moment == BEFORE_ROLL for node in nodes)


@record
class Starts(Node):
    how: Literal["at once", "when", "when needed", "next"]
    condition: Expression | None = None
    period: str = ""


@record
class Lasts(Node):
    how: Literal["until", "period", "forever"]
    condition: Expression | None = None
    period: str = ""
    more: int = 0


@record
class Remembers(Node):
    variable: Variable


@record
class Applies(Node):
    condition: Expression


@record
class Under(Node):
    """Lines that hold only under some reading of a ruling."""

    condition: Expression
    then: tuple["Line", ...]
    otherwise: tuple["Line", ...]


SettledLine = Clause | Starts | Lasts | Waits | Hold | WorksAs | Remembers | Applies | Acts | Excludes | Prose | Diagram
Line = SettledLine | Under


def before_roll(table: str) -> str:
    """The trigger of the clauses that come before a roll on this table."""
    return f"{BEFORE_ROLL} {table}"
