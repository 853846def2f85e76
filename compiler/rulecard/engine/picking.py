"""Picks items from a list: all, the first, at random, by choice or in order."""

from collections.abc import Sequence

from rulecard.engine.dice import roll_slowly
from rulecard.engine.expressions import Expressions
from rulecard.engine.groups import Items, Sorted
from rulecard.engine.questions import Option, Question, Refusal, whole
from rulecard.engine.run import Frame
from rulecard.engine.state import ANONYMOUS
from rulecard.engine.values import option, quote, words_for
from rulecard.model import types as t
from rulecard.model.expressions import Dice
from rulecard.model.statements import Selection
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon

Picked = tuple[tuple[t.Value, ...], Sequence[int], int, bool]
"""The items; the positions picked; how many more the player must pick, because the game can't tell which fit; and
whether the items were only counted, so that it is all one which of them were picked."""


class Picker:
    def __init__(self, compiler: Expressions, selection: Selection) -> None:
        self.selection, self.kind = selection, t.element_of(selection.group.type)
        self.items = Items(compiler, selection.group)
        self.amount = compiler.compile(selection.amount) if selection.amount else None
        self.takes_all = not (selection.amount or selection.manner or selection.group.where)
        self.chooser = compiler.compile(selection.chooser) if selection.chooser else None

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
        values = frame.run.values
        if amount > len(found.matches):
            return found.items, found.matches, amount - len(found.matches), False
        if leave_to_player and all(values.get(f"{found.items[index]}.{ANONYMOUS}") for index in found.matches):
            return found.items, found.matches[:amount], 0, True
        return found.items, self._choose(frame, found, amount), 0, False

    def _choose(self, frame: Frame, found: Sorted, amount: int) -> list[int]:
        manner, items, left = self.selection.manner, found.items, list(found.matches)
        if manner in ("lowest", "highest"):
            left.sort(
                key=lambda index: number if isinstance(number := items[index], int) else 0, reverse=manner == "highest"
            )
        elif manner == "latest":
            order = {key: position for position, key in enumerate(frame.run.values)}
            left.sort(key=lambda index: -order.get(f"{items[index]}.{self.selection.field}", -1))
        elif manner and amount < len(left):
            pick_one = self._at_random if manner == "random" else self._by_choice
            return [left.pop(pick_one(frame, [items[index] for index in left])) for _ in range(amount)]
        return left[:amount]

    def _at_random(self, frame: Frame, items: list[t.Value]) -> int:
        run = frame.run
        run.count(len(items))

        def purpose() -> str:
            noun = english.indefinite(Lexicon(run.pack).nouns(self.kind)[0])
            if not run.narrate or len(items) > 20 or any(map(run.keeper, items)):
                return f" to pick {noun}"
            key = "; ".join(f"{face}: {words_for(run, item, self.kind)}" for face, item in enumerate(items, 1))
            return f" to pick {noun} ({key})"

        return roll_slowly(frame, Dice(1, len(items)), purpose) - 1

    def _by_choice(self, frame: Frame, items: list[t.Value]) -> int:
        run = frame.run
        run.count(len(items))
        chooser = (self.chooser(frame) if self.chooser else None) or frame.actor
        # Another player's secret can be picked, but only face down.
        options = tuple(
            Option(f"hidden {position}", "a hidden one") if run.hidden(item, chooser) else option(run, item, self.kind)
            for position, item in enumerate(items, 1)
        )
        noun = english.spaced(self.selection.group.name) or Lexicon(run.pack).nouns(self.kind)[0]
        about = f" for {frame.item()}" if frame.item else ""
        return choose(frame, f"choose {english.indefinite(noun)}{about}.", options, chooser)


def choose(frame: Frame, text: str, options: tuple[Option, ...], chooser: str) -> int:
    """The position of the option that the player takes."""
    text = f"{frame.rule.title}: {text}" if frame.rule else english.capitalised(text)
    answer = frame.run.answer(lambda: Question("choice", text, chooser, default=options[0].value, options=options))
    typed = answer.strip().lower() if isinstance(answer, str) else answer if whole(answer) is None else whole(answer)
    for position, (value, _, _) in enumerate(options):
        if type(value) is type(typed) and (value.lower() if isinstance(value, str) else value) == typed:
            return position
    for position, (_, label, ref) in enumerate(options):
        if typed and typed in (ref, label.lower()):
            return position
    raise Refusal("bad-answer", f"{quote(answer)} is not one of the options. Answer with an option's value.")
