"""The state of a game between steps. It is never changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulecard.model.types import Value

Status = Literal["pending", "waiting", "active"]


class Copy(NamedTuple):
    """A gained rule that is not yet spent. It lapses, or ends, once `period` has begun `until` times."""

    serial: int
    rule: str
    status: Status
    period: str = ""
    until: int = 0


@dataclass(slots=True)  # not frozen, which would make each step several times dearer to start
class State:
    values: Mapping[str, Value]
    """What is known; a key that is absent is unknown.

    `fact`, `option` and `plural` (a collection) hold their values; `thing` holds its type and `thing.field` a
    field, latest change last; `3.name` is what copy 3 remembers.
    """
    copies: tuple[Copy, ...] = ()
    spent: Mapping[str, int] = field(default_factory=dict)  # how many copies of each rule
    periods: Mapping[str, int] = field(default_factory=dict)  # how often each has begun
    raised: frozenset[str] = frozenset()  # the `when` clauses whose condition held when last looked at
    passing: tuple[str, ...] = ()  # things made for a moment; the next step drops them
    gained: int = 0
    dice_rolled: int = 0


ANONYMOUS = "?"
"""The field of a thing that the player has only counted, not described."""
REVEALED = "!"
"""The field of a secret thing that everyone has been shown."""
