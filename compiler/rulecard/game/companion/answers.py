"""A question as it is put to a player, and what he types as its answer."""

import re
from collections.abc import Sequence
from typing import Any

from rulecard.engine.questions import Option, Question, Refusal, read_roll
from rulecard.engine.run import Run
from rulecard.game.companion.squares import space_of, spaces_meant
from rulecard.game.companion.typed import Misread, Reader, key_of, named, names_of
from rulecard.game.labels import words_for
from rulecard.game.typed_values import parse_number
from rulecard.game.values import plain
from rulecard.model import types as t
from rulecard.model.dice import possible
from rulecard.model.expressions import Dice
from rulecard.model.library import read_space
from rulecard.model.pack import Pack
from rulecard.wording import english

_DICE = re.compile(r"[0-9]{1,9}(?:[\s,+-]+[0-9]{1,9})*")


def numbers_in(text: str) -> list[int] | None:
    """Dice as people type them: `43`, `4 3`, `4,3` or `4+3`."""
    return [int(each) for each in re.findall("[0-9]+", text)] if _DICE.fullmatch(text.strip()) else None


def first_roll(dice: Dice, numbers: Sequence[int]) -> tuple[Any, Sequence[int]]:
    """The faces or the result that these numbers start with, and those that are left for further rolls."""
    readings: list[tuple[Any, int]] = [(list(numbers[: dice.count]), dice.count), (numbers[0], 1)]
    if dice.count == 1 and numbers[0] == 0 and dice.sides in (10, 100):  # as such dice are marked
        readings.append((dice.sides, 1))
    # A slip such as `4 7` must not be read as a result of 4 and a further roll.
    for value, used in readings[: 1 if len(numbers) == dice.count > 1 and not dice.digits else None]:
        try:
            read_roll(dice, value)
        except Refusal:
            continue
        return value, numbers[used:]
    raise Misread(f"These dice can't give {' '.join(map(str, numbers[: dice.count]))}. They give {_results(dice)}.")


def dice_hint(dice: Dice) -> str:
    return f"Type {_dice_wanted(dice)}."


def _results(dice: Dice) -> str:
    runs = possible(dice) or ((0, 0),)
    return f"{runs[0][0]} to {runs[-1][1]}"


def _dice_wanted(dice: Dice) -> str:
    faces = f", the {dice.count} faces" if dice.count > 1 and not dice.digits else ""
    return f"{_results(dice)}{faces}, or `roll`"


def read_answer(run: Run, question: Question, text: str) -> Any:
    """A typed answer to any question but one about dice. No text gives the ordinary case."""
    if not text:
        return plain(question.default)
    if option := dict(zip(keys_for(run.pack, question.options), question.options, strict=True)).get(key_of(text)):
        return option.value
    if question.kind != "choice":
        return Reader(run).whole_answer(question.type or t.YES_NO, text)
    found = _on_space(run, question.options, text) or named(_spelt_out(text), names_of(question.options))
    if not found:
        raise Misread(f"`{text}` is not one of the choices.")
    return found.value


def card_named(question: Question, text: str) -> Any:
    if not (found := named(text, names_of(question.options))):
        raise Misread(f"`{text}` is not one of the cards that are left. Type a card's name, or `roll`.")
    return found.value


def _spelt_out(text: str) -> str:
    return {"y": "yes", "n": "no"}.get(text.lower(), text)


def _on_space(run: Run, choices: Sequence[Option], text: str) -> Option | None:
    """The one choice that is this space, or that stands on it."""
    spaces = spaces_meant(run, text)
    found = [each for each in choices if space_of(run, each.value) in spaces]
    return found[0] if len(found) == 1 else None


def keys_for(pack: Pack, choices: Sequence[Option]) -> list[str]:
    """The shortest thing to type for each choice: a row's roll, a number or a space itself, or else its position."""
    if all(each.ref for each in choices):
        main = f"{next(iter(pack.tables), '')} "
        return [key_of(each.ref.removeprefix(main)) for each in choices]
    if all(parse_number(value := str(each.value)) is not None or (pack.grid and read_space(value)) for each in choices):
        return [key_of(str(each.value)) for each in choices]
    return [str(position) for position in range(1, len(choices) + 1)]


def shown(run: Run, question: Question) -> dict[str, Any]:
    """A question as a front end shows it.

    `answers` are for buttons or a menu: each one's `enter` is what to type for it.
    """
    body = {"kind": question.kind, "text": question.text, "type": question.type, "menu": bool(question.options)}
    if question.dice and question.options:  # cards, which a player with a real deck knows by name
        cards = [_answer(each.label, str(each.value)) for each in question.options]
        answers = [_answer("Draw for me", "roll", True), *cards]
        return body | {"dice": None, "hint": "Its name, or Enter to have one drawn", "answers": answers, "keys": []}
    if question.dice:
        dice = {"count": question.dice.count, "sides": question.dice.sides}
        return body | {"dice": dice, "hint": _dice_wanted(question.dice), "answers": [_answer("Roll for me", "roll")]}
    kind = question.type or t.YES_NO
    if question.options:
        pairs = zip(question.options, keys_for(run.pack, question.options), strict=True)
        answers = [_answer(each.label, key, each.value == question.default) | _space(run, each) for each, key in pairs]
    elif kind == t.YES_NO:
        answers = [_answer(word, word, question.default is value) for word, value in (("yes", True), ("no", False))]
    else:
        answers = [_answer(words_for(run, question.default, kind) or "none", "", True)]
    usual = next((each["label"] for each in answers if each["usual"]), "none")
    hint = f"Enter for {usual}"
    if kind == t.YES_NO and not question.options:
        hint = f"{'n' if question.default else 'y'}, or {hint}"
    return body | {"dice": None, "hint": hint, "answers": answers, "keys": _number_keys(kind)}


def _number_keys(kind: str) -> list[dict[str, Any]]:
    """The small numbers that are worth a key each."""
    element = t.element_of(kind)
    if not t.is_number(element or kind):
        return []
    signed = (element or kind) == t.MODIFIER
    numbers = [each for each in range(-3, 4) if each or not element] if signed else range(12)
    return [_answer(english.number(each, signed and each != 0), str(each)) for each in numbers]


def _space(run: Run, option: Option) -> dict[str, str]:
    """Where on the board a choice can be tapped."""
    space = space_of(run, option.value)
    return {"space": space} if isinstance(space, str) and space in spaces_meant(run, space) else {}


def _answer(label: str, enter: str, usual: bool = False) -> dict[str, Any]:
    return {"label": label, "enter": enter, "usual": usual}
