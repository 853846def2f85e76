"""Dice notation, for rule text, `odds`, `roll` and `import` alike. The grammar does the arithmetic between dice."""

import re
from dataclasses import replace

from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Dice

TERM = r"(?i:[0-9]+d[0-9]+(?:k[hl]?|d[hl])[0-9]*(?!\w)|[0-9]*d(?:[0-9]+(?!\w)|%))"
"""One throw of like dice, as a pattern. A suffix needs a count before the `d`, or it would take names such as `d6k`."""

_PARTS = re.compile(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+)(?:(?P<how>[kd])(?P<keep>[hl]?)(?P<kept>[0-9]*))?")
_TIMES = re.compile(r"(?<=[\d)%])\s*x\s*(?=[\d(])", re.IGNORECASE)
_STANDS_ALONE = re.compile(rf"(?<![\w./\\]){TERM}(?![\w.\\])")
_MISTYPED = re.compile(r"[0-9]+d[0-9f%][^./\\]*", re.IGNORECASE)  # no pack's name starts with a digit


def dice_of(term: str, at: Place) -> Dice:
    """The dice of a text that matches `TERM`. Raises `Mistake`."""
    parts = _PARTS.fullmatch(term.lower().replace("%", "100"))
    assert parts, term
    count, sides = _number(parts["count"] or "1", at), _number(parts["sides"], at)
    if parts["how"]:
        number, end = _number(parts["kept"] or "1", at), "lowest" if parts["keep"] == "l" else "highest"
        return (keeping if parts["how"] == "k" else dropping)(Dice(count, sides, at=at), end, number)
    if parts["count"] in ("", "1") and parts["sides"] in ("66", "666"):
        return Dice(len(parts["sides"]), 6, digits=True, at=at)
    return Dice(count, sides, at=at)


def keeping(dice: Dice, end: str, number: int) -> Dice:
    return replace(dice, keep="lowest" if end == "lowest" else "highest", kept=number)


def dropping(dice: Dice, end: str, number: int) -> Dice:
    """To drop the lowest is to keep the rest, from the highest."""
    if not 0 < number < dice.count:
        message = f"Of {dice.count} {'die' if dice.count == 1 else 'dice'}, {number} can't be dropped."
        raise Mistake("bad-dice", message, dice.at, "Drop at least one, and leave at least one.")
    return keeping(dice, "highest" if end == "lowest" else "lowest", dice.count - number)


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
