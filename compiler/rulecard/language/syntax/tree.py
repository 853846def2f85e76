"""The syntax tree of one file: the model's declarations with names unresolved, and what only overlays say."""

from dataclasses import dataclass, field

from rulecard.model.charts import CrossIndex, Modifier, ModifierFrom
from rulecard.model.diagnostics import Diagnostic, Place
from rulecard.model.expressions import Dice, Expression, Number
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.rules import Deck, Prose, Rule, RuleLine
from rulecard.model.sequences import PlayStep
from rulecard.model.statements import Span, Statement
from rulecard.model.vocabulary import Case, Field, Member, Says, Term

LANGUAGE = 1
"""The version of the rule language. Text that names none is version 1, in every release."""


@record
class Parent(Node):
    name: str
    is_path: bool


@record
class Header(Node):
    name: str
    title: str
    parents: tuple[Parent, ...]
    prose: tuple[Prose, ...]


@record
class Retire(Node):
    kind: str
    name: str


@record
class ChangeLiteral(Node):
    old: Number | Dice
    new: Number | Dice
    up_to: Number | None = None  # the other end, if the new one is a range


@record
class RemoveClause(Node):
    moment: str
    stage: str


@record
class RemoveRows(Node):
    rolls: tuple[Span, ...]


@record
class RemoveWords(Node):
    kind: str


@record
class PutStep(Node):
    step: PlayStep
    after: str


Edit = ChangeLiteral | PutStep | RemoveWords | RemoveClause | RemoveRows
"""A line that only an amendment can have."""


@record
class Amend(Node):
    kind: str
    name: str
    title: str
    tags: tuple[str, ...] | None
    lines: tuple[RuleLine, ...] = ()
    rows: tuple[Rule, ...] = ()
    members: tuple[Member | Retire, ...] = ()
    dice: Expression | None = None
    edits: tuple[Edit, ...] = ()
    terms: tuple[Term, ...] = ()
    fields: tuple[Field, ...] = ()
    cases: tuple[Case, ...] = ()
    body: tuple[Statement, ...] = ()
    grid: CrossIndex | None = None
    modifiers: tuple[Modifier | ModifierFrom, ...] = ()
    deck: Deck | None = None
    says: Says | None = None
    in_full: tuple[Says, ...] = ()


@dataclass
class Document:
    file: str
    headers: list[Header] = field(default_factory=list)
    items: list[Node] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    doubtful: set[str] = field(default_factory=set)
    """Words that unreadable lines may have declared, and names of what those lines were in.

    The checker keeps quiet about these, so that one mistake gives one message.
    """
    warnings: list[Diagnostic] = field(default_factory=list)
    titles: dict[Place, str] = field(default_factory=dict)
    """For each mistake where a title may stand for a name: that title, spelt as a name."""
