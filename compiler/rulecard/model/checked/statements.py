"""Checked statements. What the text leaves unsaid, such as how far `stop` goes, is explicit here."""

from typing import Literal

from rulecard.model.checked.expressions import Binding, Expression, Group, Stored
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.statements import Span, Terms

Block = tuple["Statement", ...]
Manner = Literal["first", "random", "choice", "lowest", "highest", "latest"]
Extent = Literal["loop", "action", "clause"]


@record
class Set(Node):
    target: Stored
    value: Expression


@record
class Adjust(Node):
    """Move a number, or a value along its scale, `up` or down."""

    target: Stored
    amount: Expression
    up: bool


@record
class Append(Node):
    """Add an item to a list, or put a thing into play."""

    target: Stored
    item: Expression


@record
class Discard(Node):
    """Take an item from a list, or a thing out of play."""

    target: Stored
    item: Expression


@record
class Selection(Node):
    """Up to `amount` items of a group, or all of them if it is None. "first" takes them in the list's own order."""

    group: Group
    amount: Expression | None
    manner: Manner
    chooser: Expression | None  # for "choice", if it is not the player whose move it is
    field: str  # for "latest"


@record
class Remove(Node):
    """Take the picked items out of `target`, which is the source of their group."""

    selection: Selection

    @property
    def target(self) -> Stored:
        source = self.selection.group.source
        assert isinstance(source, Stored)
        return source


@record
class Let(Node):
    name: str
    value: Expression


@record
class Branch(Node):
    condition: Expression
    then: Block
    otherwise: Block = ()


@record
class Loop(Node):
    """The items are all picked before the body runs for the first."""

    selection: Selection
    body: Block


@record
class Offer(Node):
    body: Block
    to: Expression | None
    otherwise: Block = ()


@record
class Alternative(Node):
    label: str
    body: Block
    condition: Expression | None


@record
class Decide(Node):
    """Nothing is asked unless two or more alternatives are open."""

    alternatives: tuple[Alternative, ...]
    chooser: Expression | None


@record
class RollCase(Node):
    rolls: tuple[Span, ...]
    body: Block


@record
class RollCases(Node):
    dice: Expression
    cases: tuple[RollCase, ...]


@record
class RollTable(Node):
    """`instead` replaces the row that is being drawn, and so ends the clause."""

    table: str
    instead: bool
    terms: Terms | None


@record
class Draw(Node):
    rule: Expression
    instead: bool
    terms: Terms | None


@record
class Shuffle(Node):
    deck: str


@record
class MoveCard(Node):
    card: Expression
    whither: Literal["discarded", "stacked", "removed"]


@record
class Signal(Node):
    """`then` sees the moment's fields as the rules have left them."""

    moment: str
    arguments: tuple[Binding, ...]
    then: Block


@record
class Perform(Node):
    action: str
    arguments: tuple[Binding, ...]


@record
class Refuse(Node):
    condition: Expression


@record
class Reveal(Node):
    thing: Expression


@record
class Say(Node):
    verb: Literal["tell", "flavour"]
    text: str
    placeholders: tuple[Binding, ...]


@record
class Ignore(Node):
    """Drop the rule in hand as if it had never been drawn, and end the clause."""


@record
class End(Node):
    """Spend the rule in hand, and end the clause."""


@record
class Stop(Node):
    leaves: Extent


@record
class NothingHappens(Node):
    pass


Change = Set | Adjust | Append | Discard | Remove
Compound = Branch | Loop | Offer | Decide | RollCases | Signal
Statement = (
    Change
    | Compound
    | Let
    | RollTable
    | Draw
    | Shuffle
    | MoveCard
    | Perform
    | Refuse
    | Reveal
    | Say
    | Ignore
    | End
    | Stop
    | NothingHappens
)
