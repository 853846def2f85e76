"""Compiles the statements that change a fact, a field or a list."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, assert_never

from rulecard.engine import slots
from rulecard.engine.effects import Added, Changed, Removed
from rulecard.engine.expressions import Expressions
from rulecard.engine.notes import EffectNote, ItemsMoved, SomeRemoved, ThingAdded, ValueMoved, ValueSet
from rulecard.engine.noting import glance, shown, where
from rulecard.engine.operators import within_limit
from rulecard.engine.picking import Picker
from rulecard.engine.run import Code, Frame
from rulecard.engine.secrets import items_of
from rulecard.engine.state import Slot
from rulecard.model import types as t
from rulecard.model.checked import statements as s
from rulecard.model.checked.expressions import NewThing


def compile_change(compiler: Expressions, node: s.Change) -> Code:
    match node:
        case s.Set():
            return _set(compiler, node)
        case s.Adjust():
            return _adjust(compiler, node)
        case s.Append():
            return _append(compiler, node)
        case s.Discard():
            return _discard(compiler, node)
        case s.Remove():
            return _remove(compiler, node)
        case _:
            assert_never(node)


def _change(
    frame: Frame,
    slot: Slot,
    after: t.Value,
    take_note: Callable[[], EffectNote],
    effect: Callable[..., Changed] = Changed,
    about: t.Value = None,
) -> None:
    run = frame.run
    if frame.silent:
        slots.write(frame, slot, after)
        run.new_things = ()
        return
    # Noted first, while the thing still goes by the name that the player knows.
    note = take_note() if run.narrate else None
    thing, moment = (slot.owner, "") if slot.kind else ("", slot.owner)
    about = after if about is None else about
    cause, before = frame.cause(thing, about), slots.peek(frame, slot)
    slots.write(frame, slot, after)
    writes = () if moment else (*run.new_things, slot)
    run.new_things = ()
    # What is done to a moment's own things is told even if it changes nothing: the player's may not be as usual.
    if before != after or moment or (thing in run.passing and run.pack.edition > 2):
        field = slot.variable.field
        changed = effect(cause, "", field.name, thing, before, after, moment, writes, field.quiet, note=note)
        frame.emit(_guarded(frame, slot, changed, about) if run.program.guards_secrets else changed, detail=True)


def _guarded(frame: Frame, slot: Slot, changed: Changed, about: t.Value) -> Changed:
    """Notes the secrets that a change mentions. A secret that changes hands is told to its new keeper too."""
    run, cause = frame.run, changed.cause
    if cause.only_for is not None and slot.kind and run.pack.things[slot.kind].secret_to == slot.variable.name:
        run.saw_secret = True
        cause = cause._replace(only_for=tuple(sorted({*cause.only_for, *(frame.audience(slot.owner, about) or ())})))
    mentioned = (*items_of(changed.before), *items_of(changed.after))
    secrets = {each: keeper for each in mentioned if (keeper := run.keeper(each))}
    return replace(changed, cause=cause, secrets=tuple(secrets.items()))


def _set(compiler: Expressions, node: s.Set) -> Code:
    place, value, is_truth = compiler.slot(node.target), compiler.compile(node.value), node.target.type == t.YES_NO

    def assign(frame: Frame) -> None:
        if slot := place(frame):
            new = bool(value(frame)) if is_truth else slot.variable.field.within_bounds(value(frame))
            _change(frame, slot, new, lambda: ValueSet(where(frame, slot), shown(frame.run, new)))

    return assign


def _adjust(compiler: Expressions, node: s.Adjust) -> Code:
    place, amount, sign = compiler.slot(node.target), compiler.compile(node.amount), 1 if node.up else -1
    scale = compiler.pack.scales.get(node.target.type)
    levels = [each.name for each in scale.values] if scale else []

    def adjust(frame: Frame) -> None:
        if not (slot := place(frame)):
            return
        change = (amount(frame) or 0) * sign
        before: Any = slots.read(frame, slot)
        after: t.Value
        if levels:
            after = levels[max(0, min((levels.index(before) if before else 0) + change, len(levels) - 1))]
        else:
            after = slot.variable.field.within_bounds(within_limit((before or 0) + change))
        _change(frame, slot, after, lambda: ValueMoved(where(frame, slot), change))

    return adjust


def _items(frame: Frame, slot: Slot) -> tuple[t.Value, ...]:
    return items if isinstance(items := slots.read(frame, slot), tuple) else ()


def _append(compiler: Expressions, node: s.Append) -> Code:
    place, item = compiler.slot(node.target), compiler.compile(node.item)
    new_thing = node.item if isinstance(node.item, NewThing) else None

    def append(frame: Frame) -> None:
        if (slot := place(frame)) and (new := item(frame)) is not None:
            items = _items(frame, slot)
            frame.run.count(len(items))
            if slot.variable.name not in compiler.pack.collections or new not in items:
                note = None
                if new_thing and slot.variable.field.counted_by and frame.run.narrate:
                    note = ThingAdded(node, glance(frame, new_thing.arguments))
                _move_items(frame, slot, (*items, new), (new,), Added, note)

    return append


def _discard(compiler: Expressions, node: s.Discard) -> Code:
    place, item = compiler.slot(node.target), compiler.compile(node.item)

    def discard(frame: Frame) -> None:
        if (slot := place(frame)) and (old := item(frame)) in (items := _items(frame, slot)):
            position = items.index(old)
            _move_items(frame, slot, items[:position] + items[position + 1 :], (old,), Removed)

    return discard


def _remove(compiler: Expressions, node: s.Remove) -> Code:
    selection = node.selection
    place, picker = compiler.slot(node.target), Picker(compiler.compile, selection)

    def remove(frame: Frame) -> None:
        items, positions, _, only_counted = picker.pick(frame, probe=False, leave_to_player=True)
        if positions and (slot := place(frame)):
            going = set(positions)
            kept = tuple(item for position, item in enumerate(items) if position not in going)
            note = None
            if only_counted and frame.run.narrate:
                note = SomeRemoved(selection, len(positions), glance(frame, [selection]))
            _move_items(frame, slot, kept, tuple(items[position] for position in positions), Removed, note)

    return remove


def _move_items(
    frame: Frame,
    slot: Slot,
    after: tuple[t.Value, ...],
    moved: tuple[t.Value, ...],
    effect: type[Added | Removed],
    note: EffectNote | None = None,
) -> None:
    def take_note() -> EffectNote:
        return note or ItemsMoved(where(frame, slot), tuple(shown(frame.run, item) for item in moved))

    _change(frame, slot, after, take_note, partial(effect, items=moved), moved)
