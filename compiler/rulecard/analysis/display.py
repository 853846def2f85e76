"""Chances as text: percentages, fractions, bars and columns."""

from collections.abc import Sequence
from fractions import Fraction

from rulecard.language.diagnostics import text_width

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_FRACTION = 10**11


def percent(chance: Fraction | float, places: int = 1) -> str:
    """A chance as a percentage, never rounded to impossible or to certain."""
    step = 10**-places
    if 0 < chance * 100 < step / 2:
        return f"<{step:.{places}f}%"
    if 0 < 100 - chance * 100 <= step / 2:
        return f">{100 - step:.{places}f}%"
    return f"{float(chance):.{places}%}"


def percents(chance: Fraction, unexplored: Fraction, places: int = 1) -> str:
    """A chance that may be too low by `unexplored`, as a range."""
    low, high = percent(chance, places), percent(min(chance + unexplored, Fraction(1)), places)
    return low if low == high else f"{low} to {high}"


def fraction(chance: Fraction) -> str:
    """A chance as a fraction, or blank if that is too long to mean anything to a reader."""
    return str(chance) if chance.denominator < _LONGEST_FRACTION else ""


def bar(value: Fraction | float, full: Fraction | float, cells: int = 20) -> str:
    eighths = max(round(value / full * cells * 8), 1) if value > 0 else 0
    return ("█" * (eighths // 8) + _EIGHTHS[eighths % 8]).rstrip()


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def columns(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Indented lines. `alignment` has "<" or ">" for each column; a column with nothing in it is left out."""
    widths = [max((text_width(row[column]) for row in rows), default=0) for column in range(len(alignment))]

    def padded(cell: str, side: str, width: int) -> str:
        padding = " " * (width - text_width(cell))
        return cell + padding if side == "<" else padding + cell

    return [
        "".join(f"  {padded(*each)}" for each in zip(row, alignment, widths, strict=True) if each[2]).rstrip()
        for row in rows
    ]
