"""Statements as they are written: what a clause does."""

from typing import Literal

from rulecard.model.expressions import Argument, Expression, Group
from rulecard.model.nodes import Node
from rulecard.model.records import record


@record
class Span(Node):
    """Rolls from `low` to `high`, both included. None leaves that end open."""

    low: int | None
    high: int | None

    def covers(self, roll: int) -> bool:
        return (self.low is None or self.low <= roll) and (self.high is None or roll <= self.high)


@record
class Set(Node):
    """Give a fact or field a value."""

    target: Expression
    value: Expression


@record
class Adjust(Node):
    """Add to a number or a list, or raise or lower a number or a value of a scale."""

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
class Remove(Node):
    """Take some items out of a list."""

    selection: Selection


@record
class Discard(Node):
    """Take one item from a list or, with no `source`, a thing out of play."""

    item: Expression
    source: Expression | None = None


@record
class Let(Node):
    """Name a value for the statements that follow."""

    name: str
    value: Expression


@record
class Branch(Node):
    """Do one thing if a condition holds, and another if it does not."""

    condition: Expression
    then: tuple["Statement", ...]
    otherwise: tuple["Statement", ...] = ()


@record
class Loop(Node):
    """Do something for each item that is picked."""

    selection: Selection
    body: tuple["Statement", ...]


@record
class Offer(Node):
    """Ask a player whether to do something, or else another thing."""

    body: tuple["Statement", ...]
    to: Expression | None = None
    otherwise: tuple["Statement", ...] = ()


@record
class Alternative(Node):
    """One thing that a player may choose, if its condition holds."""

    label: str
    body: tuple["Statement", ...]
    condition: Expression | None = None


@record
class Decide(Node):
    """Ask a player which of several things to do."""

    alternatives: tuple[Alternative, ...]
    chooser: Expression | None = None


@record
class RollCase(Node):
    """What follows from some results of a roll."""

    rolls: tuple[Span, ...]
    body: tuple["Statement", ...]


@record
class RollCases(Node):
    """Roll dice, and do what their result calls for."""

    dice: Expression
    cases: tuple[RollCase, ...]


@record
class Terms(Node):
    """What a roll or draw imposes on the rule that it brings."""

    waits: str = ""
    no_hold: bool = False


@record
class RollTable(Node):
    """Roll on a table, maybe in place of the row that is being drawn."""

    table: str
    instead: bool = False
    terms: Terms | None = None


@record
class Draw(Node):
    """Bring a row without rolling, maybe in place of the row that is being drawn."""

    rule: Expression
    instead: bool = False
    terms: Terms | None = None


@record
class MoveCard(Node):
    """Shuffle a deck's discards back into its pile; or discard a card, or stack it on top of the pile."""

    verb: Literal["shuffle", "discard", "stack"]
    what: Expression


@record
class Signal(Node):
    """Make a moment happen. `then` sees its fields as the rules have left them."""

    moment: str
    arguments: tuple[Argument, ...] = ()
    then: tuple["Statement", ...] = ()


@record
class Perform(Node):
    """Carry out a named action."""

    action: str
    arguments: tuple[Argument, ...] = ()


@record
class Refuse(Node):
    """Refuse the whole request if a condition holds."""

    condition: Expression


@record
class Reveal(Node):
    """Show a secret thing to every player."""

    thing: Expression


@record
class Say(Node):
    """Tell the player to do something that the rules do not track, or add colour."""

    verb: Literal["tell", "flavour"]
    text: str


@record
class Control(Node):
    """Drop the rule in hand, spend it, leave a loop or clause, or do nothing."""

    verb: Literal["ignore", "end", "stop", "nothing"]


Statement = (
    Set
    | Adjust
    | Remove
    | Discard
    | Let
    | Branch
    | Loop
    | Offer
    | Decide
    | RollCases
    | RollTable
    | Draw
    | MoveCard
    | Signal
    | Perform
    | Refuse
    | Reveal
    | Say
    | Control
)
