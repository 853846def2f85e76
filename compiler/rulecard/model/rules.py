"""Rules and their lines. Rows, tags, abilities, options and standing rules are all one kind of thing."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from rulecard.model.charts import NO_EFFECT, CrossIndex, Modifier, ModifierFrom, number_in
from rulecard.model.expressions import Argument, Expression
from rulecard.model.nodes import Node, placement
from rulecard.model.records import record
from rulecard.model.statements import RollTable, Span, Statement
from rulecard.model.vocabulary import Declaration, Field, Says

ARRIVAL = ("draw", "repeat", "gain", "no_slot")
"""The built-in moments on the way from the dice to a gained rule. Their clauses may divert it."""
LIFECYCLE = (*ARRIVAL, "start", "use", "end")
BEFORE_ROLL = "roll"
WATCH = ""


def is_in_play(moment: str) -> bool:
    """Whether a clause on it acts in the game, and not on its rule's own way in or out."""
    return moment == "use" or moment not in LIFECYCLE


@record
class Clause(Node):
    """What a rule does at a moment. With no `moment`, it acts whenever its condition becomes true."""

    moment: str
    body: tuple[Statement, ...]
    condition: Expression | None = None
    once: bool = False
    table: str = ""
    role: str = ""
    stage: str = ""
    says: tuple[Says, ...] = ()  # the author's paragraphs for it
    bookkeeping: bool = False  # no player does it, so it is not printed
    once_each: bool = False  # it acts `once`, but uses its row up only when the row's other clauses have acted too


@record
class Starts(Node):
    """When a drawn rule comes into force."""

    how: Literal["at once", "when", "when needed", "next"]
    condition: Expression | None = None
    period: str = ""


@record
class Lasts(Node):
    """When a drawn rule ends."""

    how: Literal["until", "period", "forever"]
    condition: Expression | None = None
    period: str = ""
    more: int = 0


@record
class Waits(Node):
    """The period within which a drawn rule must start, or lapse."""

    period: str


@record
class Hold(Node):
    """Where the rule may be held; with no `slots`, it cannot be."""

    slots: str = ""


@record
class WorksAs(Node):
    """The row whose clauses and history this one shares."""

    rule: str


@record
class Remembers(Node):
    """A fact of a row's own."""

    field: Field


@record
class Applies(Node):
    """A condition on all of a rule's clauses."""

    condition: Expression


@record
class Acts(Node):
    """The standing rules that this one comes before, or after, within a stage."""

    how: Literal["before", "after"]
    rules: tuple[str, ...]


@record
class Excludes(Node):
    """The tags that a row should not bear together with this one."""

    tags: tuple[str, ...]


@record
class Prose(Node):
    """Words, or the path of a picture, that are printed and do not run.

    "says" is a paragraph in place of the derived wording, and "bookkeeping" asks for no wording at all.
    "text" is a paragraph or an item of a list, with Markdown's emphasis.
    """

    kind: Literal["note", "text", "flavour", "picture", "credit", "version", "says", "bookkeeping"]
    text: str


@record
class Diagram(Node):
    """The boards as a named example leaves them. `shading` names a condition of a player and a space."""

    example: str
    shading: str = ""


@record
class Under(Node):
    """Lines that hold only under some reading of a ruling."""

    condition: Expression
    then: tuple["RuleLine", ...]
    otherwise: tuple["RuleLine", ...] = ()


RuleLine = (
    Clause | Starts | Lasts | Waits | Hold | WorksAs | Remembers | Applies | Acts | Excludes | Prose | Diagram | Under
)


@record
class Rule(Declaration):
    """A row of a table, a tag, a standing rule, an ability or an option."""

    kind: Literal["row", "tag", "rule", "ability", "option"]
    title: str
    lines: tuple[RuleLine, ...] = ()
    tags: tuple[str, ...] = ()
    rolls: tuple[Span, ...] = ()
    includes: tuple[str, ...] = ()
    switched_on: bool = False
    code: str = ""  # what a grid's cells hold for this row, which then has no rolls of its own; a footnote's mark
    unmarked: str = ""  # for cells that bear a footnote's mark: their code without it
    copies: int = 0  # of a card
    values: tuple[Argument, ...] = ()  # of a card's fields
    template: str = ""  # the title as it was typed, if it has rolls in it
    table: str = placement("")
    lowest_roll: int = placement(0)

    @property
    def twin(self) -> str:
        """The row that it works as, if any."""
        return next((line.rule for line in self.lines if isinstance(line, WorksAs)), "")

    @cached_property
    def ref(self) -> str:
        return f"{self.table} {self.lowest_roll}" if self.table and not (self.code or self.copies) else self.name

    @property
    def needs_key(self) -> bool:
        """For a row of a grid: whether there is more to it than its cells show."""
        return not self.unmarked and (bool(self.lines or self.tags) or self.code not in (self.title, NO_EFFECT))

    @cached_property
    def number(self) -> int | None:
        """What a row is, if it is only a number. "No effect" in a grid counts as 0."""
        code = self.unmarked or self.code
        return 0 if code == NO_EFFECT else number_in(code or self.title.strip().replace("-", "−"))

    @property
    def only_rolls_again(self) -> bool:
        match self.lines:
            case (Clause("draw", (RollTable(_, True),), None),):
                return True
        return False


@record
class Deck(Node):
    """What makes a table a deck: its rows are cards, and one that is drawn is out of the pile.

    If it is `reshuffled`, the discards become a new pile when a card is wanted from an empty one.
    """

    fields: tuple[Field, ...] = ()
    reshuffled: bool = True


@record
class Table(Declaration):
    """Rows, and the dice that pick one. Its own `lines` hold for every row."""

    title: str
    dice: Expression
    rows: tuple[Rule, ...] = ()
    lines: tuple[RuleLine, ...] = ()
    grid: CrossIndex | None = None
    modifiers: tuple[Modifier | ModifierFrom, ...] = ()
    deck: Deck | None = None

    def column(self, at: int) -> "Table":
        """One column of its grid, as a plain table."""
        rolls: dict[str, tuple[Span, ...]] = {}
        for band in self.grid.bands if self.grid else ():
            rolls[band.cells[at].code] = (*rolls.get(band.cells[at].code, ()), *band.rolls)
        rows = {row.code: row for row in self.rows}
        return replace(self, rows=tuple(replace(rows[code], rolls=each) for code, each in rolls.items()), grid=None)


def unnamed_row(table: str, rolls: tuple[Span, ...]) -> str:
    """The name of a row that was given none."""
    first = rolls[0].high if rolls[0].low is None else rolls[0].low
    return f"{table}_{first}".replace("-", "minus_")
