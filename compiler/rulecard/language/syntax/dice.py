"""Builds dice from their notation and the words that follow it."""

from dataclasses import replace

from rulecard.language.dice import counting, dice_of, dropping, keeping, rerolling
from rulecard.language.syntax.parsed import Parsed, whole_number, word, words
from rulecard.language.syntax.tokens import Token
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Dice, Expression, Number, Pool

_SETTLED_BY = {
    "dice_keeping": ("keep", "which to keep"),
    "dice_dropping": ("keep", "which to keep"),
    "exploding": ("explodes", "that they explode"),
    "rerolling": ("rerolls", "which to roll again"),
    "rerolling_misses": ("rerolls", "which to roll again"),
    "counting": ("counting", "which to count"),
    "counting_from": ("counting", "which to count"),
}


def read_dice(
    token: Token, options: list[Parsed], amount: Expression | None, target: Expression | None, at: Place
) -> Dice | Pool:
    """`amount` stands before the dice, and `target` is what one of the options counts up or down from."""
    dice = replace(dice_of(token.value, token.at), at=at if options or amount else token.at)
    if amount and (token.value[0].isdigit() or dice.digits):
        hint = "Write the dice with no number of their own, as in `(attacks)d6`."
        raise Mistake("bad-dice", "This says twice how many dice to roll.", at, hint)
    if isinstance(amount, Number):
        dice, amount = replace(dice, count=amount.value), None
    for option in options:
        field, what = _SETTLED_BY[option.form]
        if getattr(dice, field):
            raise Mistake("unexpected-word", f"These dice say twice {what}.", at, "Take one of the two out.")
        dice = _with(dice, option, target, amount is not None)
    return (
        Pool(dice, amount, None if isinstance(target, Number) else target, at=at) if _varies(amount, target) else dice
    )


def _varies(amount: Expression | None, target: Expression | None) -> bool:
    return amount is not None or not (target is None or isinstance(target, Number))


def _with(dice: Dice, option: Parsed, target: Expression | None, any_number: bool) -> Dice:
    form, parts, at = option
    match form, parts:
        case "dice_keeping", [extreme, kept]:
            return keeping(dice, words(extreme)[0], whole_number(kept.value, at))
        case "dice_dropping", [extreme, dropped]:
            if dice.digits or any_number:
                hint = "Write, say, `4d6 drop lowest` or `(skill)d6 keep highest 3`."
                raise Mistake("unexpected-word", "These dice can't have any dropped.", dice.at, hint)
            return dropping(dice, words(extreme)[0], whole_number(word(dropped) or "1", at))
        case "rerolling", [sign, face]:
            return rerolling(dice, "<=" if sign else "", whole_number(face.value, at))
        case "rerolling_misses", _:
            return replace(dice, rerolls="misses")
        case "counting_from", [face]:
            return counting(dice, ">=", whole_number(face.value, at))
        case "counting", [sign, _]:
            return counting(dice, words(sign)[0], target.value if isinstance(target, Number) else 1)
    return replace(dice, explodes=True)
