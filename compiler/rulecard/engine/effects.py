"""What a step did, as small frozen values. Each knows its rule, its source line and its dice."""

from dataclasses import field, fields, replace
from typing import Any, ClassVar, Literal, NamedTuple

from rulecard.engine.state import REVEALED, Copy, State
from rulecard.model.records import record
from rulecard.model.types import Value


class Roll(NamedTuple):
    dice: str
    faces: tuple[int, ...]  # empty if the player gave only the result
    result: int


class Cause(NamedTuple):
    rule: str = ""
    ref: str = ""
    title: str = ""
    file: str = ""
    line: int = 0
    dice: tuple[Roll, ...] = ()
    only_for: tuple[str, ...] | None = None  # the players who may see the effect; None for everyone


@record
class Effect:
    kind: ClassVar[str]
    cause: Cause
    text: str

    def __str__(self) -> str:
        return self.text

    def apply(self, state: State) -> State:
        """The state with this effect's change made. Changes to a moment's fields are in the reply's data instead."""
        return state

    def to_json(self) -> dict[str, Any]:
        own = {each.name: _plain(getattr(self, each.name)) for each in fields(self) if each.repr}
        cause = self.cause._asdict() | {"dice": [_plain(roll._asdict()) for roll in self.cause.dice]}
        del own["cause"], cause["only_for"]
        return {"kind": self.kind, **cause, **own}


def _plain(value: Any) -> Any:
    if isinstance(value, Effect):
        return value.to_json()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


@record
class Drawn(Effect):
    """A row came up."""

    kind = "drawn"
    table: str


@record
class Rolled(Effect):
    """Dice were rolled, and changed nothing."""

    kind = "rolled"


@record
class Ignored(Effect):
    """A roll or a draw was passed over."""

    kind = "ignored"


@record
class StatusChanged(Effect):
    kind = "status"
    status: Literal["pending", "waiting", "active", "spent", "lapsed"]
    copy: Copy = field(repr=False)

    def apply(self, state: State) -> State:
        others = [each for each in state.copies if each.serial != self.copy.serial]
        copies = others if self.status in ("spent", "lapsed") else sorted([*others, self.copy])
        spent = dict(state.spent)
        if self.status == "spent":
            spent[self.copy.rule] = spent.get(self.copy.rule, 0) + 1
        return replace(state, copies=tuple(copies), spent=spent)


@record
class Changed(Effect):
    """A fact or a field took a new value. `thing` or `moment` says whose field it is; both are "" for a fact.

    `quiet` marks bookkeeping that the players need not be told of.
    """

    kind = "changed"
    name: str
    thing: str
    before: Value
    after: Value
    moment: str = ""
    writes: tuple[tuple[str, Value], ...] = field(default=(), repr=False)
    quiet: bool = False

    def apply(self, state: State) -> State:
        return replace(state, values={**state.values, **dict(self.writes)})


@record
class Added(Changed):
    kind = "added"
    items: tuple[Value, ...] = ()


@record
class Removed(Changed):
    kind = "removed"
    items: tuple[Value, ...] = ()


@record
class Revealed(Effect):
    kind = "revealed"
    thing: str

    def apply(self, state: State) -> State:
        return replace(state, values={**state.values, f"{self.thing}.{REVEALED}": True})


@record
class Instruction(Effect):
    """Something for the player to do: on a table of the base game, or to things that were only counted."""

    kind = "instruction"


@record
class Flavour(Effect):
    kind = "flavour"


@record
class Performed(Effect):
    """A named action, in its own words, with the changes that it made."""

    kind = "performed"
    action: str
    changes: tuple[Effect, ...] = ()

    def apply(self, state: State) -> State:
        for change in self.changes:
            state = change.apply(state)
        return state


def seen_by(effects: tuple[Effect, ...], player: str) -> tuple[Effect, ...]:
    """The effects that a player may see; the game master, who is "", sees all."""
    return tuple(
        replace(each, changes=seen_by(each.changes, player)) if isinstance(each, Performed) else each
        for each in effects
        if not player or each.cause.only_for is None or player in each.cause.only_for
    )
