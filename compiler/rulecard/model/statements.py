"""Statements: what a clause does."""

from typing import Literal

from rulecard.model.expressions import Argument, Expression, Group, Name
from rulecard.model.nodes import Node, derived
from rulecard.model.records import record


@record
class Span(Node):
    """Rolls from `low` to `high`, both included. None leaves that end open."""

    low: int | None
    high: int | None

    def covers(self, roll: int) -> bool:
        return (self.low is None or self.low <= roll) and (self.high is None or roll <= self.high)


@record
class Statement(Node):
    pass


@record
class Set(Statement):
    target: Expression
    value: Expression


@record
class Adjust(Statement):
    verb: Literal["add", "raise", "lower"]
    target: Expression
    amount: Expression


@record
class Selection(Node):
    """Up to `amount` items of a group; all of them if there is no amount."""

    group: Group
    amount: Expression | None = None
    manner: Literal["", "random", "choice", "lowest", "highest", "latest"] = ""
    chooser: Expression | None = None
    field: str = ""


@record
class Remove(Statement):
    selection: Selection


@record
class Discard(Statement):
    """Take one item from a list or, with no `source`, a thing out of play."""

    item: Expression
    source: Expression | None = None
    place: Expression | None = derived(None)


@record
class Let(Statement):
    name: str
    value: Expression


@record
class Branch(Statement):
    condition: Expression
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


@record
class Loop(Statement):
    selection: Selection
    body: tuple[Statement, ...]


@record
class Offer(Statement):
    body: tuple[Statement, ...]
    to: Expression | None = None


@record
class RollCase(Node):
    rolls: tuple[Span, ...]
    body: tuple[Statement, ...]


@record
class RollCases(Statement):
    dice: Expression
    cases: tuple[RollCase, ...]


@record
class Terms(Node):
    """What a roll or draw imposes on the rule that it brings."""

    waits: str = ""
    no_hold: bool = False


@record
class RollTable(Statement):
    table: str
    instead: bool = False
    terms: Terms | None = None


@record
class Draw(Statement):
    rule: Expression
    instead: bool = False
    terms: Terms | None = None


@record
class Signal(Statement):
    """`then` sees the moment's fields as the rules have left them."""

    moment: str
    arguments: tuple[Argument, ...] = ()
    then: tuple[Statement, ...] = ()


@record
class Perform(Statement):
    action: str
    arguments: tuple[Argument, ...] = ()


@record
class Refuse(Statement):
    condition: Expression


@record
class Reveal(Statement):
    thing: Expression


@record
class Say(Statement):
    verb: Literal["tell", "flavour"]
    text: str
    placeholders: tuple[Name, ...] = derived(())


@record
class Control(Statement):
    verb: Literal["ignore", "end", "stop", "nothing"]
