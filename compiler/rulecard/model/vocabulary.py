"""The words of a game: its periods, scales, facts, things, moments and named parts."""

from functools import cached_property
from typing import Literal

from rulecard.model.expressions import Argument, Dice, Expression, ListOf, Number, Text
from rulecard.model.nodes import Node, walk
from rulecard.model.placeholders import names_in
from rulecard.model.records import record
from rulecard.model.statements import Span, Statement
from rulecard.model.types import Value

FOREVER = "forever"


@record
class Declaration(Node):
    """Something that a pack names."""

    name: str


@record
class Says(Node):
    """Wording. `opposite` is the "no" of a yes/no, or a thing's plural."""

    text: str
    opposite: str = ""


@record
class Phrase(Node):
    """How one kind of change to a field is worded, how a list shows it, or what the thing in it may be refused.

    A `standing` phrase states the change as a fact that needs no "when". Its words may take in a `condition`.
    """

    verb: Literal["set", "raise", "lower", "show", "refuse"]
    says: Says
    standing: bool = False
    condition: Expression | None = None


@record
class Field(Declaration):
    """A fact, or a field of a thing, a moment or a rule. A moment's field with no type states a fact."""

    type: str
    usually: Expression | None = None
    starts: Expression | None = None
    asked: bool = False
    lasts: str = ""
    counted_by: str = ""
    says: Says | None = None
    asks: str = ""
    phrases: tuple[Phrase, ...] = ()
    quiet: bool = False  # its changes are not read out in play
    bookkeeping: bool = False  # how it starts is not printed
    bounds: Span | None = None  # of a number, which stops at either end

    def within_bounds(self, value: Value) -> Value:
        if self.bounds is None or not isinstance(value, int):
            return value
        return max(self.bounds.low or 0, min(value, self.bounds.high or 0))

    @cached_property
    def placeholders(self) -> tuple[str, ...]:
        """The names in all of its wording."""
        wordings = [self.says or Says(""), Says(self.asks), *(each.says for each in self.phrases)]
        return tuple(dict.fromkeys(name for each in wordings for name in names_in(f"{each.text} {each.opposite}")))

    @property
    def must_be_given(self) -> bool:
        """For a moment's field: it has no default, and is never asked for."""
        return bool(self.type) and not (self.usually or self.starts or self.asked or self.counted_by)


@record
class Period(Declaration):
    """A span of play, which starts at a moment."""

    moment: str
    within: str = ""


@record
class Term(Node):
    """A value of a scale, a reading of a ruling, or a stage of a moment."""

    name: str
    words: str = ""


@record
class Scale(Declaration):
    """Named values, which may have an order."""

    values: tuple[Term, ...]
    ordered: bool = False
    words: str = ""

    @cached_property
    def positions(self) -> dict[Value, int]:
        return {each.name: index for index, each in enumerate(self.values)}


@record
class Slots(Declaration):
    """Places in which drawn rules can be held."""

    count: int


@record
class Thing(Declaration):
    """A kind of thing with fields, and the collection of them."""

    plural: str
    fields: tuple[Field, ...] = ()
    says: Says | None = None
    called: str = ""
    secret_to: str = ""
    players: bool = False
    bears_abilities: bool = False
    turn: Expression | None = None  # for the players: which one is to play
    pronoun: Literal["it", "he", "she"] = "it"

    @cached_property
    def called_by(self) -> tuple[str, ...]:
        """The fields that `called` names."""
        return tuple(dict.fromkeys(names_in(self.called)))

    def field_of_type(self, kind: str) -> Field | None:
        return next((each for each in self.fields if each.type == kind), None)

    def field(self, name: str) -> Field | None:
        return next((each for each in self.fields if each.name == name), None)


@record
class Member(Declaration):
    """A thing that is there from the start, with a name of its own."""

    collection: str
    title: str
    values: tuple[Argument, ...] = ()
    flavour: str = ""
    picture: str = ""


@record
class Occasion(Node):
    """How a moment is worded when a clause on it has this condition."""

    text: str
    condition: Expression


@record
class Moment(Declaration):
    """Something that happens in the game, with fields that rules read and change."""

    fields: tuple[Field, ...] = ()
    says: Says | None = None
    stages: tuple[Term, ...] = ()
    usual_stage: str = ""
    only_if: Expression | None = None
    only_by_rule: bool = False
    actor: Expression | None = None
    shortcut: str = ""
    occasions: tuple[Occasion, ...] = ()

    def field(self, name: str) -> Field | None:
        return next((each for each in self.fields if each.name == name), None)

    @property
    def narrow_phrases(self) -> list[tuple[Field, Phrase, Expression]]:
        """Those that have a condition, each with its field and that condition."""
        return [(field, each, each.condition) for field in self.fields for each in field.phrases if each.condition]

    @property
    def stage_names(self) -> list[str]:
        return [stage.name for stage in self.stages]

    @property
    def default_stage(self) -> str:
        """That of a clause with no `during`; empty if there are no stages."""
        return (self.usual_stage or self.stages[-1].name) if self.stages else ""


@record
class Grid(Declaration):
    """Boards of `columns` by `rows`, joined `across` by `down`."""

    columns: int
    rows: int
    settings: tuple[Argument, ...] = ()


@record
class Case(Node):
    """A value, and the condition under which a named value has it."""

    value: Expression
    condition: Expression | None = None


@record
class Definition(Declaration):
    """A named value or condition. With a title, it is printed in full as a term."""

    kind: Literal["value", "condition"]
    cases: tuple[Case, ...]
    parameters: tuple[Field, ...] = ()
    title: str = ""
    says: Says | None = None
    during: str = ""
    in_full: tuple[Says, ...] = ()  # the author's paragraphs for the term


@record
class Action(Declaration):
    """Named statements. With a title, they are printed in full as a term."""

    body: tuple[Statement, ...]
    parameters: tuple[Field, ...] = ()
    title: str = ""
    says: Says | None = None
    during: str = ""
    in_full: tuple[Says, ...] = ()
    bookkeeping: bool = False  # no player does it, so it is not printed


@record
class Ruling(Declaration):
    """A question that the rules leave open, with its readings."""

    title: str
    readings: tuple[Term, ...]
    default: str
    reason: str = ""
    chosen: str = ""

    @property
    def reading(self) -> str:
        return self.chosen or self.default


@record
class Renamed(Declaration):
    """What was once called `name` is now called `to`, so that saved games keep what it held."""

    to: str


def is_named_number(part: Definition | Action) -> bool:
    """A value that is only a name for a number, dice, text or a list of them."""
    return (
        isinstance(part, Definition)
        and not (part.parameters or part.says or part.title)
        and len(part.cases) == 1
        and all(isinstance(each, Number | Dice | Text | ListOf) for each in walk(part.cases[0].value))
    )
