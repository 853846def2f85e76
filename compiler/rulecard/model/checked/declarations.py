"""The checked expressions and statements of each declaration that has any. Its words stay with the written one."""

from functools import cached_property
from typing import Literal

from rulecard.model.checked.expressions import Binding, Expression
from rulecard.model.checked.rules import Line, Variable
from rulecard.model.checked.sequences import Sequence
from rulecard.model.checked.sequences import Step as PlayStep
from rulecard.model.checked.statements import Block, Say, Statement
from rulecard.model.examples import Choose, ExpectRefused, ExpectTold, Switch
from rulecard.model.nodes import Node
from rulecard.model.records import record


@record
class Rule(Node):
    """A row, a standing rule, an ability or an option."""

    name: str
    lines: tuple[Line, ...]
    title: Say | None = None  # if it has rolls in it


@record
class Tag(Node):
    name: str
    lines: tuple[Line, ...]


@record
class Modifier(Node):
    amount: Expression
    condition: Expression | None
    shifts: bool


@record
class ModifierFrom(Node):
    moment: str
    field: str


@record
class Table(Node):
    name: str
    dice: Expression
    lines: tuple[Line, ...]
    by: Expression | None = None  # what picks a grid's column
    modifiers: tuple[Modifier | ModifierFrom, ...] = ()
    cards: tuple["Member", ...] = ()  # of a deck, with their fields


@record
class Thing(Node):
    name: str
    variables: tuple[Variable, ...]
    turn: Expression | None

    @cached_property
    def fields(self) -> dict[str, Variable]:
        return {each.name: each for each in self.variables}


@record
class Member(Node):
    name: str
    values: tuple[Binding, ...]


@record
class Occasion(Node):
    text: str
    condition: Expression


@record
class NarrowPhrase(Node):
    """A field's standing phrase for when a clause has this condition."""

    field: str
    condition: Expression


@record
class Moment(Node):
    name: str
    variables: tuple[Variable, ...]
    only_if: Expression | None = None
    actor: Expression | None = None
    occasions: tuple[Occasion, ...] = ()
    narrow_phrases: tuple[NarrowPhrase, ...] = ()

    @cached_property
    def fields(self) -> dict[str, Variable]:
        return {each.name: each for each in self.variables}

    @cached_property
    def counted_by(self) -> dict[str, list[Variable]]:
        """Its lists, by the field that counts them."""
        found: dict[str, list[Variable]] = {}
        for each in self.variables:
            found.setdefault(each.field.counted_by, []).append(each)
        return found


@record
class Grid(Node):
    name: str
    settings: tuple[Binding, ...]


@record
class Case(Node):
    condition: Expression
    value: Expression


@record
class Definition(Node):
    """A named value: that of the first case whose condition holds, or else `otherwise`."""

    name: str
    cases: tuple[Case, ...]
    otherwise: Expression
    type: str

    @property
    def plain(self) -> Expression | None:
        """Its one expression, if it has no cases."""
        return None if self.cases else self.otherwise


@record
class Action(Node):
    name: str
    body: Block


@record
class Script(Node):
    name: str
    body: Block
    hold_if: Expression | None
    prefers: tuple[Expression, ...]
    plays: bool = False
    steps: tuple[PlayStep, ...] = ()


@record
class Given(Node):
    statement: Statement
    answers: tuple[Expression, ...]


@record
class Request(Node):
    verb: Literal["roll", "signal", "use", "next"]
    name: str
    arguments: tuple[Binding, ...]
    player: str
    answers: tuple[Expression, ...]


@record
class Expect(Node):
    condition: Expression


Step = Choose | Switch | Given | Request | Expect | ExpectTold | ExpectRefused


@record
class Example(Node):
    name: str
    steps: tuple[Step, ...]
    unfit: str = ""  # why an inherited example no longer checks; it then has no steps


@record
class OrderedField(Node):
    """A field that some pick goes by with `latest … first`, so that a game must keep the order of its changes."""

    name: str


Vocabulary = Variable | Thing | Member | Moment | Grid | OrderedField
Declaration = Vocabulary | Rule | Tag | Table | Definition | Action | Sequence | Script | Example
