"""What an effect, a question or a refusal carries so that it can be put into words after the step."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal, NamedTuple

from rulecard.engine.state import Slot
from rulecard.model.checked.expressions import Expression
from rulecard.model.checked.statements import Alternative, Append, Block, Loop, Selection, Signal
from rulecard.model.diagnostics import Place
from rulecard.model.records import record


@record
class Label:
    """A thing that play has made, with the fields that it was `called` by at the time; none if it goes by number."""

    name: str
    fields: tuple[tuple[str, "Shown"], ...] | None


HIDDEN = Label("", None)
"""Stands for a secret thing, in words that are not only for its keeper."""

Shown = int | bool | str | Label | tuple["Shown", ...] | None
"""A value in play, with a label in place of each thing that play has made."""


class Named(NamedTuple):
    value: Shown
    type: str


class Where(NamedTuple):
    """A slot, with its thing and the other fields that its wording names."""

    slot: Slot
    owner: Shown
    fields: tuple[tuple[str, Shown], ...]


@record
class Glance:
    """What a clause's expressions and its moment's fields came to, where anyone may know it without a roll."""

    values: Mapping[Expression, Shown] = field(default_factory=dict, compare=False)
    fields: Mapping[str, Shown] = field(default_factory=dict, compare=False)


# ---- Of effects


@record
class Reading:
    """How a chart was read. `amounts` has one for each of its modifiers, and the columns count from 0."""

    thrown: int
    amounts: tuple[int, ...]
    column: int | None = None
    shifted: int | None = None
    by_rules: int = 0  # what the clauses before the roll added to it


@record
class RowDrawn:
    roll: int | None  # None if it came without dice
    reading: Reading | None = None
    title: str = ""  # with its rolls made, if it has any


@record
class DiceShown:
    item: Named | None  # of the loop under way
    nothing_happens: bool


@record
class PassedOver:
    what: Literal["roll", "row", "repeat"]
    name: str  # of the table or the row


@record
class NewStatus:
    just_gained: bool
    has_no_slot: bool = False
    ignored_at: Place | None = None  # the line by which it lapses


@record
class ValueSet:
    where: Where
    value: Shown


@record
class ValueMoved:
    where: Where
    change: int


@record
class ItemsMoved:
    where: Where
    items: tuple[Shown, ...]


@record
class ThingAdded:
    """A rule has made one more of a moment's things. It has no name that would say what it is like."""

    change: Append
    glance: Glance


@record
class SomeRemoved:
    """Things that were only counted were removed, and it is all one which."""

    selection: Selection
    count: int
    glance: Glance


@record
class LoopLeft:
    """A loop over things that were only counted is left to the player, for `count` of them."""

    loop: Loop
    count: int
    glance: Glance


@record
class MomentLeft:
    """A rule has brought about a moment that the player must carry out."""

    signal: Signal
    glance: Glance


@record
class ActionDone:
    arguments: tuple[tuple[str, Named], ...]
    glance: Glance


@record
class Said:
    text: str
    placeholders: tuple[tuple[str, Named], ...]


@record
class SecretShown:
    thing: Named


@record
class CourseTaken:
    was_free: bool  # or else it was the only one open


@record
class CardNews:
    pass


@record
class StepBegun:
    pass


@record
class PlayEnded:
    pass


EffectNote = (
    RowDrawn
    | DiceShown
    | PassedOver
    | NewStatus
    | ValueSet
    | ValueMoved
    | ItemsMoved
    | ThingAdded
    | SomeRemoved
    | LoopLeft
    | MomentLeft
    | ActionDone
    | Said
    | SecretShown
    | CourseTaken
    | CardNews
    | StepBegun
    | PlayEnded
)

# ---- Of questions


@record
class RollWanted:
    table: str
    item: Named | None
    is_further: bool = False  # the dice are rolled again, or brought by others that exploded


@record
class PickByRoll:
    kind: str
    items: tuple[Shown, ...]  # empty if they are too many, or secret


@record
class ValueWanted:
    where: Where
    hidden: bool  # the thing is a secret from the one who is asked
    options: tuple[Shown, ...]


@record
class TruthWanted:
    """One yes/no question, which stands in for all that is not known of some things."""

    condition: Expression
    glance: Glance


@record
class HoldWanted:
    pass


@record
class PickWanted:
    selection: Selection
    item: Named | None
    options: tuple[Named | None, ...]  # None for another player's secret


@record
class Offered:
    body: Block
    glance: Glance
    otherwise: Block = ()
    table: str = ""  # that is about to be rolled on


@record
class CourseWanted:
    alternatives: tuple[Alternative, ...]
    glance: Glance


@record
class ColumnWanted:
    table: str


@record
class CardWanted:
    deck: str
    cards: tuple[str, ...]


Choice = PickWanted | Offered | CourseWanted | ColumnWanted | CardWanted
QuestionNote = RollWanted | PickByRoll | ValueWanted | TruthWanted | HoldWanted | Choice

# ---- Of refusals


@record
class Forbidden:
    condition: Expression
    glance: Glance


@record
class NotTheirs:
    moment: str
    actor: Named


RefusalNote = Forbidden | NotTheirs
