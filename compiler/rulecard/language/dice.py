"""Dice notation, for rule text, `odds`, `roll` and `import` alike. The grammar does the arithmetic between dice."""

import re
from dataclasses import replace

from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Binary, Dice, Expression, Number

_OPTION = r"(?:k[hl]?[0-9]*|d[hl][0-9]*|!|ro?(?:<=?|≤)?[0-9]+|cs(?:[<>]=?|[=≤≥])?[0-9]+)"
TERM = rf"(?i:(?:[0-9]+|(?<=\)))d(?:[0-9]+{_OPTION}+|f)(?!\w)|[0-9]*d(?:[0-9]+(?:!|(?!\w))|%))"
"""One throw of like dice, as a pattern. Letters need a count before the `d`, or they would take names such as `d6k`."""

_PARTS = re.compile(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+|f)(?P<options>.*)")
_OPTION_PARTS = re.compile(r"(k[hl]?|d[hl]|!|ro?|cs)([<>=]*)([0-9]*)")
_SUM = rf"(?:{TERM}|[0-9]+)(?:[-+*](?:{TERM}|[0-9]+))*"
_PLAIN_SIGNS = str.maketrans("−–×", "--*")
_TIMES = re.compile(r"(?<=[\d)%])\s*x\s*(?=[\d(])", re.IGNORECASE)
_STANDS_ALONE = re.compile(rf"(?<![\w./\\]){TERM}(?![\w.\\])")
_MISTYPED = re.compile(r"[0-9]+d[0-9f%][^./\\_]*", re.IGNORECASE)  # no pack's name starts with a digit


def plain_signs(term: str) -> str:
    return term.replace("≤", "<=").replace("≥", ">=")


def dice_of(term: str, at: Place) -> Dice:
    """The dice of a text that matches `TERM`. Raises `Mistake`."""
    parts = _PARTS.fullmatch(plain_signs(term).lower().replace("%", "100"))
    assert parts, term
    count, is_fate = _number(parts["count"] or "1", at), parts["sides"] == "f"
    if parts["count"] in ("", "1") and parts["sides"] in ("66", "666") and not parts["options"]:
        return Dice(len(parts["sides"]), 6, digits=True, at=at)
    dice = Dice(count, 3 if is_fate else _number(parts["sides"], at), fate=is_fate, at=at)
    options = _OPTION_PARTS.findall(parts["options"])
    if len({how[0].replace("d", "k") for how, _, _ in options}) < len(options):
        raise Mistake("bad-dice", "These dice say the same thing twice.", at, "Take one of the two out.")
    for how, sign, digits in options:
        number = _number(digits or "1", at)
        if how[0] in "kd":
            dice = (keeping if how[0] == "k" else dropping)(dice, "lowest" if how[1:] == "l" else "highest", number)
        elif how == "!":
            dice = replace(dice, explodes=True)
        else:
            dice = (counting if how == "cs" else rerolling)(dice, sign, number)
    return dice


def counting(dice: Dice, sign: str, face: int) -> Dice:
    if sign in (">", ">="):
        return replace(dice, counting=">=", target=face + (sign == ">"))
    if sign in ("<", "<="):
        return replace(dice, counting="<=", target=face - (sign == "<"))
    return replace(dice, counting="is", target=face)


def rerolling(dice: Dice, sign: str, face: int) -> Dice:
    if not sign and face != 1:
        hint = f"To take in the lower faces too, put `<=` before the {face}."
        raise Mistake("bad-dice", "Only the lowest faces can be rolled again.", dice.at, hint)
    return replace(dice, rerolls="low", reroll_up_to=face - (sign == "<"))


def keeping(dice: Dice, end: str, number: int) -> Dice:
    return replace(dice, keep="lowest" if end == "lowest" else "highest", kept=number)


def dropping(dice: Dice, end: str, number: int) -> Dice:
    """To drop the lowest is to keep the rest, from the highest."""
    if not 0 < number < dice.count:
        message = f"Of {dice.count} {'die' if dice.count == 1 else 'dice'}, {number} can't be dropped."
        raise Mistake("bad-dice", message, dice.at, "Drop at least one, and leave at least one.")
    return keeping(dice, "highest" if end == "lowest" else "lowest", dice.count - number)


def sum_of_dice(text: str, at: Place) -> Expression | None:
    """Dice inside braces, with any numbers that they are added to or multiplied by; None for any other text."""
    if not re.fullmatch(
        _SUM, typed := re.sub(" ?([-+*]) ?", r"\1", as_rule_text(text).translate(_PLAIN_SIGNS))
    ) or not re.search(TERM, typed):
        return None

    def tree(part: str) -> Expression:
        if found := re.fullmatch(r"(.*)([-+])(.*)", part) or re.fullmatch(r"(.*)(\*)(.*)", part):
            return Binary(
                "+" if found[2] == "+" else "-" if found[2] == "-" else "*", tree(found[1]), tree(found[3]), at=at
            )
        return Number(_number(part, at), at=at) if part.isdecimal() else dice_of(part, at)

    return tree(typed)


def as_rule_text(typed: str) -> str:
    """Dice typed outside a pack, where `x` may stand for times, as one line of rule text."""
    return " ".join(_TIMES.sub(" * ", typed).split())


def has_dice(typed: str) -> bool:
    """Whether there are dice in this, and not only a name or a path that looks like some."""
    return bool(_STANDS_ALONE.search(as_rule_text(typed)) or _MISTYPED.fullmatch(typed.strip()))


def _number(digits: str, at: Place) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(limits.LARGEST)) or int(digits) > limits.LARGEST:
        raise Mistake("limit", "A number in these dice is past the limit of 64 bits.", at, "Use smaller dice.")
    return int(digits)
