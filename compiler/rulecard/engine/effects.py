"""What a step did, as small frozen values. Each knows its rule, its source line and its dice."""

from dataclasses import field, fields, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

from rulecard.engine.notes import EffectNote
from rulecard.engine.secrets import face_down
from rulecard.engine.state import Copy, Piles, Progress, Slot, State, ThingState
from rulecard.engine.workspace import Workspace
from rulecard.model.records import record
from rulecard.model.types import Value


class Roll(NamedTuple):
    """Dice that were rolled, with their faces and their result."""

    dice: str
    faces: tuple[int, ...]  # empty if the player gave only the result
    result: int


class Made(NamedTuple):
    """A thing that play has made, and the last number that one of its kind has had."""

    name: str
    thing: ThingState
    number: int


class Cause(NamedTuple):
    """The rule, source line and dice behind an effect."""

    rule: str = ""
    ref: str = ""
    title: str = ""
    file: str = ""
    line: int = 0
    dice: tuple[Roll, ...] = ()
    only_for: tuple[str, ...] | None = None  # the players who may see the effect; None for everyone


@record
class Effect:
    """Something that a step did. The engine gives it a `note`, from which its `text` is made afterwards."""

    kind: ClassVar[str]
    cause: Cause
    text: str
    note: EffectNote | None = field(default=None, kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    def worded(self, text: str) -> Self:
        """The same effect, with words in place of its note."""
        twin = object.__new__(type(self))  # several times quicker than `replace`
        vars(twin).update(vars(self), text=text, note=None)
        return twin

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
    """A gained rule is now held, waiting or in force, or is spent, or has lapsed."""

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
    writes: tuple[Made | Slot, ...] = field(default=(), repr=False)
    quiet: bool = False
    secrets: tuple[tuple[Value, str], ...] = field(default=(), repr=False)  # in `before` and `after`, with keepers

    def apply(self, state: State) -> State:
        changed = Workspace(state, frozenset(name for _, name in state.changed))
        for each in self.writes:
            if isinstance(each, Made):
                changed.put_thing(each.name, each.thing)
                changed.made = {**changed.made, each.thing.kind: each.number} if each.number else changed.made
            else:
                changed.store(each, self.after)
        return changed.state()


@record
class Added(Changed):
    """Items were added to a list, or things were put into play."""

    kind = "added"
    items: tuple[Value, ...] = ()


@record
class Removed(Changed):
    """Items were taken from a list, or things out of play."""

    kind = "removed"
    items: tuple[Value, ...] = ()


@record
class Revealed(Effect):
    """A secret thing was shown to every player."""

    kind = "revealed"
    thing: str

    def apply(self, state: State) -> State:
        return replace(state, things={**state.things, self.thing: state.things[self.thing]._replace(revealed=True)})


@record
class Instruction(Effect):
    """Something for the player to do: on a table of the base game, or to things that were only counted."""

    kind = "instruction"


@record
class Flavour(Effect):
    """Colour, which changes nothing."""

    kind = "flavour"


Whither = Literal["drawn", "discarded", "stacked", "removed", "shuffled"]


@record
class CardMoved(Effect):
    """A card of a deck went somewhere. `card` is "" for a shuffle, and where there was none to draw."""

    kind = "card"
    deck: str
    card: str
    whither: Whither
    piles: Piles = field(repr=False)

    def apply(self, state: State) -> State:
        return replace(state, piles={**state.piles, self.deck: self.piles})


@record
class Chosen(Effect):
    """One of several courses was taken."""

    kind = "chosen"
    choice: str


@record
class Stepped(Effect):
    """A step of the sequence of play began."""

    kind = "step"
    step: str

    def apply(self, state: State) -> State:
        return replace(state, progress=Progress(self.step))


@record
class Ended(Effect):
    """The sequence of play came to an end. `outcome` is "" if the pack has no words for it."""

    kind = "ended"
    outcome: str

    def apply(self, state: State) -> State:
        return replace(state, progress=state.progress._replace(outcome=self.outcome))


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
    if not player:
        return effects
    return tuple(
        _as_seen(each, player) for each in effects if each.cause.only_for is None or player in each.cause.only_for
    )


def _as_seen(effect: Effect, player: str) -> Effect:
    if isinstance(effect, Performed):
        return replace(effect, changes=seen_by(effect.changes, player))
    if isinstance(effect, Changed) and effect.secrets:
        keeper = dict(effect.secrets).get
        before, after = (face_down(each, keeper, player) for each in (effect.before, effect.after))
        return replace(effect, before=before, after=after, secrets=(), writes=())
    return effect
