"""What a walk can report, and the ways in which a path can stop short."""

from collections.abc import Callable, Hashable
from typing import Literal, NamedTuple

from rulecard.model.statements import Terms
from rulecard.model.types import Value


class Outcome(NamedTuple):
    """Something that may happen.

    came     the row `name` comes up, even if it only sends the draw on
    drawn    the row `name` comes up, and is left with the status `value`, or is "ignored", or is a "repeat"
    removed  the thing `name` leaves play
    field    the moment's field `name` ends as `value`
    changed  the fact or `thing.field` called `name` becomes `value`
    refused  the request is refused, with the message `value`
    nothing  no row comes up
    """

    kind: Literal["came", "drawn", "removed", "field", "changed", "refused", "nothing"]
    name: str = ""
    value: Value = None


Label = Callable[[Outcome], tuple[Hashable, ...]]
"""What to mark, if anything, on a path with this outcome."""


class Bringing(NamedTuple):
    """A roll on a `table`, or else a `row` that is drawn by name."""

    table: str
    row: Value
    terms: Terms | None
    actor: str


class Halt(NamedTuple):
    """Why a path goes no further here.

    refused     by `rule`, with `message`
    unexplored  it is deeper in a loop than the walk goes
    unknown     it needs a field that is not known, and the list that it is in decides what to ask
    sent on     all that is left of the draw is another, `to`
    """

    why: Literal["refused", "unexplored", "unknown", "sent on"]
    message: str = ""
    rule: str = ""
    to: Bringing | None = None


UNEXPLORED = Halt("unexplored")


class Halted(Exception):
    """Carries a halt up through the engine's own code."""

    def __init__(self, halt: Halt) -> None:
        self.halt = halt
