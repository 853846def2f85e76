"""Rules and their lines. Rows, tags, abilities, options and standing rules are all one kind of thing."""

from typing import Literal

from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node, derived
from rulecard.model.records import record
from rulecard.model.statements import Span, Statement
from rulecard.model.vocabulary import Declaration, Field

ARRIVAL = ("draw", "repeat", "gain", "no_slot")
"""The built-in moments on the way from the dice to a gained rule. Their clauses may divert it."""
LIFECYCLE = (*ARRIVAL, "start", "use", "end")
BEFORE_ROLL = "roll"
WATCH = ""


@record
class RuleLine(Node):
    pass


@record
class Clause(RuleLine):
    """With no `moment`, the clause watches: it acts whenever its condition becomes true."""

    moment: str
    body: tuple[Statement, ...]
    condition: Expression | None = None
    once: bool = False
    table: str = ""
    role: str = ""
    stage: str = ""


@record
class Starts(RuleLine):
    how: Literal["at once", "when", "when needed", "next"]
    condition: Expression | None = None
    period: str = ""


@record
class Lasts(RuleLine):
    how: Literal["until", "period", "forever"]
    condition: Expression | None = None
    period: str = ""
    more: int = 0


@record
class Waits(RuleLine):
    period: str


@record
class Hold(RuleLine):
    """Where the rule may be held; with no `slots`, it cannot be."""

    slots: str = ""


@record
class WorksAs(RuleLine):
    rule: str


@record
class Remembers(RuleLine):
    field: Field


@record
class Applies(RuleLine):
    condition: Expression


@record
class Excludes(RuleLine):
    tags: tuple[str, ...]


@record
class Prose(RuleLine):
    kind: Literal["note", "flavour", "picture", "credit", "version"]
    text: str


@record
class Under(RuleLine):
    """Lines that hold only under some reading of a ruling."""

    condition: Expression
    then: tuple[RuleLine, ...]
    otherwise: tuple[RuleLine, ...] = ()


@record
class Rule(Declaration):
    kind: Literal["row", "tag", "rule", "ability", "option"]
    title: str
    lines: tuple[RuleLine, ...] = ()
    tags: tuple[str, ...] = ()
    rolls: tuple[Span, ...] = ()
    includes: tuple[str, ...] = ()
    switched_on: bool = False
    table: str = derived("")
    lowest_roll: int = derived(0)

    @property
    def twin(self) -> str:
        """The row that it works as, if any."""
        return next((line.rule for line in self.lines if isinstance(line, WorksAs)), "")

    @property
    def ref(self) -> str:
        return f"{self.table} {self.lowest_roll}" if self.table else self.name


@record
class Table(Declaration):
    """Its own `lines` hold for every row."""

    title: str
    dice: Expression
    rows: tuple[Rule, ...] = ()
    lines: tuple[RuleLine, ...] = ()
