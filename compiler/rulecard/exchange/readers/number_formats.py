"""A spreadsheet's value as its number format shows it."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(rf"{_LITERAL.pattern}|(?P<digits>[#0?][#0?,. /0-9]*(?<! )|General)", re.IGNORECASE)


def as_shown(value: object, number_format: str) -> str:
    """A date is given in one way only: it is named in a message, as a range that the spreadsheet misread."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date):
        return value.strftime("%Y-%m-%d")
    if isinstance(value, datetime.time):
        value = datetime.timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    if isinstance(value, datetime.timedelta):  # as odds of 2:1 become
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        code = number_format.lower()
        first, *rest = (*divmod(minutes, 60), seconds)[: 2 + ("s" in code)] if "h" in code else (minutes, seconds)
        return ":".join([f"{first:02}" if re.match("hh|mm", code) else str(first), *(f"{each:02}" for each in rest)])
    return _number(value, number_format) if isinstance(value, int | float) else str(value or "")


def _number(value: float, number_format: str) -> str:
    sections = number_format.split(";")[:3]
    index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
    section, sign = sections[index], "-" if value < 0 and not index else ""
    found = next((each for each in _DIGITS.finditer(section) if each["digits"]), None)
    if not found or "E+" in section.upper():
        return _literal(section) if index and not found else f"{value:.15g}"
    size = Decimal(f"{abs(value):.15g}") * (100 if "%" in _LITERAL.sub("", section) else 1)
    return sign + _literal(section[: found.start()]) + _digits(size, found[0]) + _literal(section[found.end() :])


def _literal(text: str) -> str:
    return _LITERAL.sub(lambda found: found[1] or found[2] or found[3] or "", text)


def _digits(size: Decimal, pattern: str) -> str:
    if pattern.isalpha():
        return f"{size:f}"
    if "/" in pattern:
        fraction = Fraction(size).limit_denominator(10 ** min(len(pattern.partition("/")[2]), 9) - 1 or 1)
        whole, part = divmod(fraction, 1) if " " in pattern else (0, fraction)
        return " ".join(str(each) for each in (whole, part) if each) or "0"
    before, _, after = pattern[:60].partition(".")
    rounded = size.quantize(Decimal(1).scaleb(-len(after)), ROUND_HALF_UP, Context(prec=400))
    whole_digits, _, decimals = f"{rounded:{',' if ',' in before else ''}f}".partition(".")
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    return whole_digits.zfill(before.count("0")) + (f".{decimals}" if decimals else "")
