"""Dice notation, for rule text, `odds`, `roll` and `import` alike. The grammar does the arithmetic between dice."""

import re

from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Dice

TERM = r"(?i:[0-9]+d[0-9]+k[hl]?[0-9]*(?!\w)|[0-9]*d(?:[0-9]+(?!\w)|%))"
"""One throw of like dice, as a pattern. A suffix needs a count before the `d`, or it would take names such as `d6k`."""

_PARTS = re.compile(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+)(?:k(?P<keep>[hl]?)(?P<kept>[0-9]*))?")
_TIMES = re.compile(r"(?<=[\d)%])\s*x\s*(?=[\d(])", re.IGNORECASE)
_STANDS_ALONE = re.compile(rf"(?<![\w./\\]){TERM}(?![\w.\\])")


def dice_of(term: str, at: Place) -> Dice:
    """The dice of a text that matches `TERM`. Raises `Mistake`."""
    parts = _PARTS.fullmatch(term.lower().replace("%", "100"))
    assert parts, term
    count, sides = _number(parts["count"] or "1", at), _number(parts["sides"], at)
    if parts["keep"] is not None:
        return Dice(
            count, sides, "lowest" if parts["keep"] == "l" else "highest", _number(parts["kept"] or "1", at), at=at
        )
    if parts["count"] in ("", "1") and parts["sides"] in ("66", "666"):
        return Dice(len(parts["sides"]), 6, digits=True, at=at)
    return Dice(count, sides, at=at)


def as_rule_text(typed: str) -> str:
    """Dice typed outside a pack, where `x` may stand for times, as one line of rule text."""
    return " ".join(_TIMES.sub(" * ", typed).split())


def has_dice(typed: str) -> bool:
    """Whether there are dice in this, and not only a name or a path that looks like some."""
    return bool(_STANDS_ALONE.search(as_rule_text(typed)))


def _number(digits: str, at: Place) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > len(str(limits.LARGEST)) or int(digits) > limits.LARGEST:
        raise Mistake("limit", "A number in these dice is past the limit of 64 bits.", at, "Use smaller dice.")
    return int(digits)
