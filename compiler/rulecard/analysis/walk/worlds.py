"""Where a path has got to. Equal worlds are one object, so that merging them is a look-up."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

from rulecard.engine.state import State, ThingState
from rulecard.model.types import Value

_MOST_KEPT = 100_000  # forgetting them costs only a merge that is missed
_PARTS = tuple(each.name for each in fields(State))
_parts_of = attrgetter(*_PARTS)

Values = frozenset[tuple[str, Value]]
NO_VALUES: Values = frozenset()


class Position:
    """A state of the game, which stands for all that no rule could tell from it."""

    __slots__ = ("key", "state")

    def __init__(self, state: State, key: tuple[Hashable, ...]) -> None:
        self.state, self.key = state, key


class Scene(NamedTuple):
    """All that the rest of a step can go by."""

    position: Position
    data: Values = NO_VALUES  # the fields of the moment in hand
    locals: Values = NO_VALUES
    diverted: bool = False
    arriving: tuple[str, str] = ("", "")  # the row in hand, and its fate if it is not gained
    acting: frozenset[int] = frozenset()
    ending: frozenset[int] = frozenset()
    used: tuple[int, int] = (0, 0)  # operations and chained rolls, in a walk that must count them


class World:
    """A scene that is quick to hash."""

    __slots__ = ("scene",)

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @property
    def state(self) -> State:
        return self.scene.position.state


class Worlds:
    def __init__(self, origin: State, is_remembered: Callable[[str], bool]) -> None:
        self._origin = origin
        self._positions: dict[Hashable, Position] = {}
        self._worlds: dict[tuple[Any, ...], World] = {}
        special: dict[str, Callable[[Any], Hashable]] = {
            "things": self._things,
            "changed": tuple,
            "memory": lambda memory: frozenset((serial, frozenset(kept.items())) for serial, kept in memory.items()),
            "spent": lambda spent: frozenset(filter(is_remembered, spent)),
            "dice_rolled": lambda _: 0,
        }
        self._keys: list[Callable[[Any], Hashable]] = [
            special.get(name, _items if isinstance(part, Mapping) else lambda same: same)
            for name, part in zip(_PARTS, _parts_of(origin), strict=True)
        ]
        self.nowhere = World(Scene(self.position(origin)))  # for a path whose world no longer matters

    def position(self, state: State, like: Position | None = None) -> Position:
        """`like` is one that it may share parts with."""
        if like is None:
            key = tuple([key_of(part) for key_of, part in zip(self._keys, _parts_of(state), strict=True)])
        elif state.changed is like.state.changed and state == like.state:
            return like
        else:
            parts = zip(self._keys, _parts_of(state), _parts_of(like.state), like.key, strict=True)
            key = tuple([known if part is old else key_of(part) for key_of, part, old, known in parts])
        return self._positions.get(key) or self._positions.setdefault(key, Position(state, key))

    def world(self, scene: tuple[Any, ...]) -> World:
        if not (found := self._worlds.get(scene)):
            if len(self._worlds) > _MOST_KEPT:
                self._worlds.clear()
                self._positions.clear()
            found = self._worlds[scene] = World(Scene._make(scene))
        return found

    def changed(self, world: World, state: State | None = None, **parts: Any) -> World:
        if state is not None:
            parts["position"] = self.position(state, world.scene.position)
        return self.world(world.scene._replace(**parts))

    def with_locals(self, world: World, names: Values) -> World:
        position, data, old, *rest = world.scene
        return world if names is old else self.world((position, data, names, *rest))

    def with_local(self, world: World, name: str, value: Value) -> World:
        return self.with_locals(world, without(world.scene.locals, (name,)) | {(name, value)})

    def with_locals_of(self, world: World, other: World) -> World:
        return world if world is self.nowhere else self.with_locals(world, other.scene.locals)

    def _things(self, things: Mapping[str, ThingState]) -> Hashable:
        """As differences from the start, because a walk holds thousands of keys."""
        first = self._origin.things
        changed = [
            (name, thing.kind, thing.counted, thing.revealed, frozenset(thing.fields.items()))
            for name, thing in things.items()
            if thing is not first.get(name) and thing != first.get(name)
        ]
        return frozenset(changed), frozenset(first.keys() - things.keys())


def without(values: Values, names: Collection[str]) -> Values:
    return frozenset([each for each in values if each[0] not in names]) if values and names else values


def _items(mapping: Mapping[Any, Any]) -> Hashable:
    return frozenset(mapping.items())
