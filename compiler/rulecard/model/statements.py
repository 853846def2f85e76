"""Statements: what a clause does."""

from dataclasses import dataclass
from typing import Literal

from rulecard.model.expressions import Argument, Expression, Group, Name
from rulecard.model.nodes import Node, derived


@dataclass(frozen=True)
class Span(Node):
    """Rolls from `low` to `high`, both included. None leaves that end open."""

    low: int | None
    high: int | None

    def covers(self, roll: int) -> bool:
        return (self.low is None or self.low <= roll) and (self.high is None or roll <= self.high)


@dataclass(frozen=True)
class Statement(Node):
    pass


@dataclass(frozen=True)
class Set(Statement):
    target: Expression
    value: Expression


@dataclass(frozen=True)
class Adjust(Statement):
    verb: Literal["add", "raise", "lower"]
    target: Expression
    amount: Expression


@dataclass(frozen=True)
class Selection(Node):
    """Up to `amount` items of a group; all of them if there is no amount."""

    group: Group
    amount: Expression | None = None
    manner: Literal["", "random", "choice", "lowest", "highest", "latest"] = ""
    chooser: Expression | None = None
    field: str = ""


@dataclass(frozen=True)
class Remove(Statement):
    selection: Selection


@dataclass(frozen=True)
class Discard(Statement):
    """Take one item from a list or, with no `source`, a thing out of play."""

    item: Expression
    source: Expression | None = None
    place: Expression | None = derived(None)


@dataclass(frozen=True)
class Let(Statement):
    name: str
    value: Expression


@dataclass(frozen=True)
class Branch(Statement):
    condition: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Loop(Statement):
    selection: Selection
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Offer(Statement):
    body: tuple[Statement, ...]
    to: Expression | None = None


@dataclass(frozen=True)
class RollCase(Node):
    rolls: tuple[Span, ...]
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class RollCases(Statement):
    dice: Expression
    cases: tuple[RollCase, ...]


@dataclass(frozen=True)
class Terms(Node):
    """What a roll or draw imposes on the rule that it brings."""

    waits: str = ""
    no_hold: bool = False


@dataclass(frozen=True)
class RollTable(Statement):
    table: str
    instead: bool = False
    terms: Terms | None = None


@dataclass(frozen=True)
class Draw(Statement):
    rule: Expression
    instead: bool = False
    terms: Terms | None = None


@dataclass(frozen=True)
class Signal(Statement):
    """`then` sees the moment's fields as the rules have left them."""

    moment: str
    arguments: tuple[Argument, ...] = ()
    then: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Perform(Statement):
    action: str
    arguments: tuple[Argument, ...] = ()


@dataclass(frozen=True)
class Refuse(Statement):
    condition: Expression


@dataclass(frozen=True)
class Reveal(Statement):
    thing: Expression


@dataclass(frozen=True)
class Say(Statement):
    verb: Literal["tell", "flavour"]
    text: str
    placeholders: tuple[Name, ...] = derived(())


@dataclass(frozen=True)
class Control(Statement):
    verb: Literal["ignore", "end", "stop", "nothing"]
