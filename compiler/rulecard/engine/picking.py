"""Picks items from a list: all, the first, at random, by choice or in order."""

from collections.abc import Callable, Sequence
from typing import assert_never

from rulecard.engine.dice import one_die
from rulecard.engine.groups import Compile, Items, Sorted
from rulecard.engine.notes import Choice, Named, PickByRoll, PickWanted
from rulecard.engine.noting import loop_item, shown
from rulecard.engine.questions import Option, Question
from rulecard.engine.run import Frame
from rulecard.engine.secrets import shuffled
from rulecard.engine.slots import option
from rulecard.model import types as t
from rulecard.model.checked.statements import Selection

_MOST_LISTED = 20  # in the question for a roll that picks one

Picked = tuple[tuple[t.Value, ...], Sequence[int], int, bool]
"""The items; the positions picked; how many more the player must pick, because the game can't tell which fit; and
whether the items were only counted, so that it is all one which of them were picked."""


def takes_all(selection: Selection) -> bool:
    return selection.manner == "first" and not (selection.amount or selection.group.where)


class Picker:
    def __init__(self, compile_expression: Compile, selection: Selection) -> None:
        self.selection, self.kind = selection, t.element_of(selection.group.type)
        self.items = Items(compile_expression, selection.group)
        self.amount = compile_expression(selection.amount) if selection.amount else None
        self.takes_all = takes_all(selection)
        self.chooser = compile_expression(selection.chooser) if selection.chooser else None

    def pick(self, frame: Frame, probe: bool, leave_to_player: bool) -> Picked:
        """`leave_to_player`: among things that were only counted, don't roll or ask which."""
        if self.takes_all and not leave_to_player:
            items = self.items.source(frame) or ()
            return items, range(len(items)), 0, False
        found = self.items.sort(frame, probe)
        if not found.matches and not found.maybes:
            return found.items, (), 0, False
        most = len(found.matches) + len(found.maybes)
        amount = most if self.amount is None else max(0, min(self.amount(frame) or 0, most))
        if amount > len(found.matches):
            return found.items, found.matches, amount - len(found.matches), False
        if leave_to_player and self.kind in frame.run.pack.things:
            things = (frame.run.things.get(str(found.items[index])) for index in found.matches)
            if all(each and each.counted for each in things):
                return found.items, found.matches[:amount], 0, True
        return found.items, self._choose(frame, found, amount), 0, False

    def picked(self, frame: Frame, leave_to_player: bool) -> list[t.Value]:
        items, positions, _, _ = self.pick(frame, True, leave_to_player)
        return [*map(items.__getitem__, positions)]

    def _choose(self, frame: Frame, found: Sorted, amount: int) -> list[int]:
        manner, items, left = self.selection.manner, found.items, list(found.matches)
        match manner:
            case "lowest" | "highest":
                numbers = [item if isinstance(item, int) else 0 for item in items]
                left.sort(key=numbers.__getitem__, reverse=manner == "highest")
            case "latest":
                order = {key: position for position, key in enumerate(frame.run.changed)}
                left.sort(key=lambda index: -order.get((str(items[index]), self.selection.field), -1))
            case "random" | "choice":
                pick_one = self._at_random if manner == "random" else self._by_choice
                if amount < len(left):
                    return [left.pop(pick_one(frame, [*map(items.__getitem__, left)])) for _ in range(amount)]
            case "first":
                pass
            case _:
                assert_never(manner)
        return left[:amount]

    def _at_random(self, frame: Frame, items: list[t.Value]) -> int:
        run = frame.run
        run.count(len(items))

        def note() -> PickByRoll:
            listed = run.narrate and len(items) <= _MOST_LISTED and not any(map(run.keeper, items))
            return PickByRoll(self.kind, tuple(shown(run, item) for item in items) if listed else ())

        result = one_die(len(items))(frame, note)
        if run.program.guards_secrets and not frame.silent and any(map(run.keeper, items)):
            run.unclaimed.pop()  # it is the thing's place in the list, so no effect may show it
        return result - 1

    def _by_choice(self, frame: Frame, items: list[t.Value]) -> int:
        run, kind = frame.run, self.kind
        run.count(len(items))
        chooser = (self.chooser(frame) if self.chooser else None) or frame.actor
        # Another player's secret can be picked, but only face down.
        laid_out = shuffled(items, run.keeper, chooser, run.dice_so_far) if run.program.guards_secrets else items
        options = tuple(
            Option(f"hidden {position}", "") if run.hidden(item, chooser) else option(run.pack, item, kind)
            for position, item in enumerate(laid_out, 1)
        )

        def note() -> PickWanted:
            named = tuple(None if run.hidden(item, chooser) else Named(shown(run, item), kind) for item in laid_out)
            return PickWanted(self.selection, loop_item(frame), named)

        position = choose(frame, note, options, chooser)
        return position if laid_out == items else items.index(laid_out[position])


def choose(frame: Frame, note: Callable[[], Choice], options: tuple[Option, ...], chooser: str) -> int:
    """The position of the option that the player takes."""
    run = frame.run
    answer = run.answer(
        lambda: Question("choice", note(), chooser, frame.rule_name, default=options[0].value, options=options)
    )
    return run.reader.choice(run, options, note, answer)
