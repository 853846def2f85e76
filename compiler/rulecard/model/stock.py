"""Card sizes, and ready-made sheets of cards, in millimetres."""

import re
from typing import Literal, NamedTuple


class Perforated(NamedTuple):
    """A sheet of ten cards, two across and five down, in the middle of its paper."""

    paper: Literal["letter", "a4"]
    card: tuple[float, float]
    gap: float = 0  # between the columns


PERFORATED = {
    "avery_5371": Perforated("letter", (88.9, 50.8)),
    "avery_c32011": Perforated("a4", (85.0, 54.0), gap=10),
    "a4_85x55": Perforated("a4", (85.0, 55.0)),
}
STOCKS = {
    "poker": (63.5, 88.9),
    "bridge": (57.15, 88.9),
    "mini": (44.45, 63.5),
    "tarot": (69.85, 120.65),
    "a6": (105.0, 148.0),
    "a5": (148.0, 210.0),
    "business": (88.9, 50.8),
} | {name: sheet.card for name, sheet in PERFORATED.items()}
_SMALLEST, _WIDEST, _LONGEST = 25, 203, 285  # the widest fits Letter, and the longest A4
OTHER_SIZES = f"from {_SMALLEST} mm a side up to {_WIDEST} × {_LONGEST} mm"
_CUSTOM = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,3})?) ?[x×] ?([0-9]{1,3}(?:\.[0-9]{1,3})?) ?(mm|in)", re.IGNORECASE)


def stock_for(stock: str, paper: str, is_folded: bool) -> str:
    """`business` stands for the usual sheet of the paper. A card can't fold over a gap between the columns."""
    if stock == "business":
        return "avery_5371" if paper == "letter" else "a4_85x55" if is_folded else "avery_c32011"
    return stock


def card_size(stock: str) -> tuple[float, float] | None:
    """Width and height of a named stock, or of one such as "60x90mm". None if it is neither, or fits no paper."""
    if stock in STOCKS:
        return STOCKS[stock]
    if not (match := _CUSTOM.fullmatch(stock.strip())):
        return None
    width, height = (float(side) * (25.4 if match[3].lower() == "in" else 1) for side in match.group(1, 2))
    short, long = sorted((width, height))
    return (width, height) if _SMALLEST <= short < _WIDEST + 0.5 and long <= _LONGEST else None
