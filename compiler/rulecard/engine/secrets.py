"""Secret things in values and lists. A thing's name, and its place in a list, may each give it away."""

from collections.abc import Callable, Sequence
from hashlib import sha256

from rulecard.model.types import Value

Keeper = Callable[[Value], str | None]
"""The one player who may see a thing, or None if anyone may."""


def items_of(value: Value) -> tuple[Value, ...]:
    return value if isinstance(value, tuple) else (value,)


def face_down(value: Value, keeper: Keeper, player: str | None) -> Value:
    """The value with nothing in place of each thing that the player may not see. In a list, those come last.

    The game master is "", and an onlooker None.
    """
    if player == "":
        return value
    visible = tuple(each for each in items_of(value) if keeper(each) in (None, player))
    if isinstance(value, tuple):
        return visible + (None,) * (len(value) - len(visible))
    return value if visible else None


def by_keeper(things: Sequence[Value], keeper: Keeper) -> list[Value]:
    """What anyone may see, and then each keeper's secrets together."""
    return sorted(things, key=lambda each: keeper(each) or "")


def shuffled(things: Sequence[Value], keeper: Keeper, player: str, salt: int) -> list[Value]:
    """What the player may see, and then each keeper's secrets, in an order that he can't know without knowing them."""
    whole = sha256(repr((salt, things)).encode()).hexdigest()

    def place(thing: Value) -> tuple[str, bytes]:
        hidden = bool(player) and keeper(thing) not in (None, player)
        return (str(keeper(thing)), sha256(f"{whole} {thing}".encode()).digest()) if hidden else ("", b"")

    return sorted(things, key=place)
