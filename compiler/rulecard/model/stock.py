"""Card sizes, in millimetres."""

import re

STOCKS = {
    "poker": (63.5, 88.9),
    "bridge": (57.15, 88.9),
    "mini": (44.45, 63.5),
    "tarot": (69.85, 120.65),
    "business": (88.9, 50.8),
}
_BUSINESS_ON_A4 = (85.0, 55.0)
_CUSTOM = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,3})?) ?[x×] ?([0-9]{1,3}(?:\.[0-9]{1,3})?) ?(mm|in)", re.IGNORECASE)


def card_size(stock: str, paper: str = "letter") -> tuple[float, float] | None:
    """Width and height of a named stock, or of one such as "60x90mm". None if it is neither, or won't fit a page."""
    if stock in STOCKS:
        return _BUSINESS_ON_A4 if (stock, paper) == ("business", "a4") else STOCKS[stock]
    if not (match := _CUSTOM.fullmatch(stock.strip())):
        return None
    width, height = (float(side) * (25.4 if match[3].lower() == "in" else 1) for side in match.group(1, 2))
    return (width, height) if min(width, height) >= 25 and max(width, height) <= 190 else None
