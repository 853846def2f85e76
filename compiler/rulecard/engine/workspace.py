"""A state while a step changes it."""

from collections.abc import Collection, Iterable, Mapping
from typing import assert_never

from rulecard.engine.state import Copy, Slot, State, ThingState
from rulecard.model.types import Value


class Workspace:
    """It shares what it starts with, and copies each part on the first change, so that starting costs little."""

    __slots__ = (*State.__slots__, "_ordered_fields", "_own_facts", "_own_things", "dirty")

    def __init__(self, state: State, ordered_fields: frozenset[str]) -> None:
        self.dirty = True  # something has changed since the watching rules last looked
        self._own_facts: dict[str, Value] | None = None
        self._own_things: tuple[dict[str, ThingState], dict[tuple[str, str], None]] | None = None
        self._ordered_fields = ordered_fields
        self.facts = state.facts
        self.options = state.options
        self.collections = state.collections
        self.things = state.things
        self.changed = state.changed
        self.made = state.made
        self.passing = state.passing
        self.copies: dict[int, Copy] = {copy.serial: copy for copy in state.copies} if state.copies else {}
        self.memory = state.memory
        self.spent = state.spent
        self.raised = state.raised
        self.periods = state.periods
        self.gained = state.gained
        self.dice_rolled = state.dice_rolled
        self.progress = state.progress
        self.piles = state.piles

    def state(self) -> State:
        self._own_facts = self._own_things = None
        return State(
            self.facts,
            self.options,
            self.collections,
            self.things,
            self.changed,
            self.made,
            self.passing,
            tuple(self.copies.values()),
            self.memory,
            self.spent,
            self.raised,
            self.periods,
            self.gained,
            self.dice_rolled,
            self.progress,
            self.piles,
        )

    def store(self, slot: Slot, value: Value) -> None:
        name = slot.variable.name
        match slot.part:
            case "fact":
                self.set_fact(name, value)
            case "field":
                self.set_fields(slot.owner, slot.kind, {name: value})
            case "collection":
                self.collections = {**self.collections, name: value if isinstance(value, tuple) else ()}
            case "memory":
                self.memory = {**self.memory, slot.copy: {**self.memory.get(slot.copy, {}), name: value}}
            case "moment":
                return
            case _:
                assert_never(slot.part)
        self.dirty = True

    def set_fact(self, name: str, value: Value) -> None:
        (self._own_facts or self._facts())[name] = value
        self.dirty = True

    def forget_facts(self, names: Iterable[str]) -> None:
        facts = self._facts()
        for name in names:
            facts.pop(name, None)

    def set_option(self, name: str, on: bool) -> None:
        self.options, self.dirty = {**self.options, name: on}, True

    def put_thing(self, name: str, thing: ThingState) -> None:
        self._things()[0][name] = thing

    def set_fields(self, name: str, kind: str, values: Mapping[str, Value]) -> None:
        things, changed = self._things()
        if old := things.get(name):
            things[name] = ThingState(old.kind, {**old.fields, **values}, old.counted, old.revealed)
        else:
            things[name] = ThingState(kind, values)
        for field in self._ordered_fields:
            if field in values:
                changed.pop((name, field), None)
                changed[name, field] = None

    def forget_fields(self, name: str, fields: Collection[str]) -> None:
        things, changed = self._things()
        if old := things.get(name):
            kept = {field: value for field, value in old.fields.items() if field not in fields}
            things[name] = ThingState(old.kind, kept, old.counted, old.revealed)
        for field in self._ordered_fields:
            if field in fields:
                changed.pop((name, field), None)

    def forget_things(self, names: Iterable[str]) -> None:
        things, changed = self._things()
        for name in names:
            things.pop(name, None)
            for field in self._ordered_fields:
                changed.pop((name, field), None)

    def forget_memory(self, serial: int) -> None:
        self.memory, self.dirty = {each: kept for each, kept in self.memory.items() if each != serial}, True

    def field(self, thing: Value, name: str) -> Value:
        """A thing's field if it is known, and otherwise nothing."""
        found = self.things.get(thing) if isinstance(thing, str) else None
        return found.fields.get(name) if found else None

    def _facts(self) -> dict[str, Value]:
        if self._own_facts is None:
            self.facts = self._own_facts = dict(self.facts)
        self.dirty = True
        return self._own_facts

    def _things(self) -> tuple[dict[str, ThingState], dict[tuple[str, str], None]]:
        if self._own_things is None:
            self.things, self.changed = self._own_things = dict(self.things), dict(self.changed)
        self.dirty = True
        return self._own_things
