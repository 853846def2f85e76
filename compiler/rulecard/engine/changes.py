"""Compiles the statements that change a fact, a field or a list."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rulecard.engine import slots
from rulecard.engine.effects import Added, Changed, Removed
from rulecard.engine.expressions import Code, Expressions, within_limit
from rulecard.engine.narration import phrases_in
from rulecard.engine.picking import Picker
from rulecard.engine.run import Frame
from rulecard.engine.slots import Slot
from rulecard.engine.values import words_for
from rulecard.model import statements as s
from rulecard.model import types as t
from rulecard.model.records import record
from rulecard.wording import english
from rulecard.wording.instructions import Instructions
from rulecard.wording.lexicon import Subject


def _change(
    frame: Frame,
    slot: Slot,
    after: t.Value,
    words: Callable[[Subject], str],
    effect: Callable[..., Changed] = Changed,
    about: t.Value = None,
) -> None:
    run = frame.run
    if frame.silent:
        slots.write(frame, slot, after)
        run.new_values = ()
        return
    # Worded first, while the thing still goes by the name that the player knows.
    text = frame.words(lambda: words(slots.subject(frame, slot)))
    cause, before = frame.cause(slot.thing, after if about is None else about), slots.peek(frame, slot)
    slots.write(frame, slot, after)
    writes = (*run.new_values, (slot.key, after)) if slot.key else ()
    run.new_values = ()
    if before != after or not slot.key:
        moment = slot.moment.name if slot.moment else ""
        field = slot.field
        frame.emit(effect(cause, text, field.name, slot.thing, before, after, moment, writes, field.quiet), detail=True)


@record
class Changes:
    compiler: Expressions

    def set(self, node: s.Set) -> Code:
        place, value, kind = self.compiler.slot(node.target), self.compiler.compile(node.value), node.target.type

        def assign(frame: Frame) -> None:
            if slot := place(frame):
                new = bool(value(frame)) if kind == t.YES_NO else value(frame)
                _change(
                    frame,
                    slot,
                    new,
                    lambda subject: (
                        subject.made(new)
                        if kind == t.YES_NO
                        else subject.set_to(None if new in (None, ()) else words_for(frame.run, new, kind))
                    ),
                )

        return assign

    def adjust(self, node: s.Adjust) -> Code:
        if t.element_of(node.target.type):
            return self._add(node)
        place, amount = self.compiler.slot(node.target), self.compiler.compile(node.amount)
        scale = self.compiler.program.pack.scales.get(node.target.type)
        levels = [each.name for each in scale.values] if scale else []

        def adjust(frame: Frame) -> None:
            if not (slot := place(frame)):
                return
            change = (amount(frame) or 0) * (-1 if node.verb == "lower" else 1)
            before: Any = self.current(frame, node.target, slot)
            after: t.Value
            if levels:
                after = levels[max(0, min((levels.index(before) if before else 0) + change, len(levels) - 1))]
            else:
                after = within_limit((before or 0) + change)

            def words(subject: Subject) -> str:
                if not levels:
                    return subject.moved(str(abs(change)), change >= 0)
                level = words_for(frame.run, after, node.target.type)
                return (
                    f"{subject.noun} stays {level}"
                    if after == before
                    else f"{subject.moved(str(abs(change)), change >= 0)}, to {level}"
                )

            _change(frame, slot, after, words)

        return adjust

    def current(self, frame: Frame, target: Any, slot: Slot) -> Any:
        """What a rule remembers has its starting value until it is first written."""
        return (
            self.compiler.program.expression(target)(frame)
            if getattr(target, "kind", "") == "memory"
            else slots.read(frame, slot)
        )

    def _add(self, node: s.Adjust) -> Code:
        place, item = self.compiler.slot(node.target), self.compiler.compile(node.amount)

        def add(frame: Frame) -> None:
            if (slot := place(frame)) and (new := item(frame)) is not None:
                items = self.current(frame, node.target, slot) or ()
                frame.run.count(len(items))
                if slot.field.name not in frame.run.pack.collections or new not in items:
                    self._membership(frame, slot, (*items, new), (new,), Added)

        return add

    def discard(self, node: s.Discard) -> Code:
        assert node.place
        place, item = self.compiler.slot(node.place), self.compiler.compile(node.item)

        def discard(frame: Frame) -> None:
            if (slot := place(frame)) and (old := item(frame)) in (
                items := self.current(frame, node.place, slot) or ()
            ):
                position = items.index(old)
                self._membership(frame, slot, items[:position] + items[position + 1 :], (old,), Removed)

        return discard

    def remove(self, node: s.Remove) -> Code:
        selection = node.selection
        place, picker = self.compiler.slot(selection.group.source), Picker(self.compiler, selection)

        def remove(frame: Frame) -> None:
            items, positions, _, anonymous = picker.pick(frame, probe=False, leave_to_player=True)
            if positions and (slot := place(frame)):
                going = set(positions)
                kept = tuple(item for position, item in enumerate(items) if position not in going)
                count = "" if selection.amount is None else str(len(positions))
                words = (
                    (lambda: f"remove {Instructions(phrases_in(frame)).selection(selection, count)}")
                    if anonymous
                    else None
                )
                self._membership(frame, slot, kept, tuple(items[position] for position in positions), Removed, words)

        return remove

    def _membership(
        self,
        frame: Frame,
        slot: Slot,
        after: tuple[t.Value, ...],
        moved: tuple[t.Value, ...],
        effect: type[Added | Removed],
        words: Callable[[], str] | None = None,
    ) -> None:
        def named(subject: Subject) -> str:
            items = english.series([words_for(frame.run, item, t.element_of(slot.field.type)) for item in moved])
            if slot.field.name in frame.run.pack.collections and not slot.kind:
                return f"put {items} into play" if effect is Added else f"remove {items}"
            return subject.joined_by(items, effect is Added)

        _change(frame, slot, after, (lambda _: words()) if words else named, partial(effect, items=moved), moved)
