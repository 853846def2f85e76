"""Rolls as published tables print them: `01-04`, `97-00`, `13 or more`, `1,3,5`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rulecard.exchange.drafts import Draft, Rolls
from rulecard.model import limits
from rulecard.model.statements import Span

# One character for one, so that a match in the plain form is a match in the original.
_PLAIN = str.maketrans("‐‑‒–—―−－＋～０１２３４５６７８９", "--------+~0123456789")
_NUMBER = r"[-+]?[0-9]{1,18}"
_OR_LESS = r"(?i: ?(?:or|and|&) (?:less|lower|under|below|fewer))\b|-(?= |$|[:,)])"
_OR_MORE = r"(?i: ?(?:or|and|&) (?:more|higher|over|above|greater|up|better))\b| ?\+(?![0-9])"
_TO = r" {0,2}(?:-|(?i:to|thru|through|bis)|\.\.\.?|…|~) {0,2}"
_SPAN = (
    r"(?:(?P<up_to><=|=<|≤|Up to)|(?P<from>>=|=>|≥|At least)|(?P<below><|Under|Below|Less than)"
    rf"|(?P<above>>|Over|Above|More than)) ?(?P<bound>{_NUMBER})"
    rf"|(?P<first>{_NUMBER})(?:{_TO}(?P<last>{_NUMBER})(?P<plus>\+)?|(?P<less>{_OR_LESS})|(?P<more>{_OR_MORE}))?"
)
_ANY_SPAN = re.sub(r"\?P<\w+>", "?:", f"(?:{_SPAN})")  # a group's name can't be repeated
_AND = r"(?:, ?(?:or |and )?| or | and | ?& ?|; ?)(?=[-+<>≤≥0-9])"
_ROLLS = rf"(?P<rolls>{_ANY_SPAN}(?:{_AND}{_ANY_SPAN}){{0,99}})"
FOOTNOTE_MARK = r"\*{1,3}|[†‡§]{1,2}|[⁰¹²³⁴-⁹]{1,2}|\[\^\w{1,20}\]"
_CELL = re.compile(rf"['(\[#]?{_ROLLS}(?:\.0+)?[.:)\]]? ?(?:{FOOTNOTE_MARK}|\([a-z]\)){{0,3}}", re.IGNORECASE)
# "Above 6:1" starts with odds, not with a roll.
_LEADING = re.compile(
    rf"(?!\D+[0-9]+:[0-9])[(\[#]?{_ROLLS}[)\]]?(?P<footnote>{FOOTNOTE_MARK})?"
    r"(?P<mark> *(?:[-=]>|[:=|→]|\.+(?![0-9])|-+(?![0-9]))|(?=\s)|$)\s*"
)
_THOUSANDS = re.compile(r"[0-9]{1,2},[0-9]{3}\b")
_MONTH = r"(?:jan|feb|fév|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nli]|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)[^\W\d]{0,6}\.?"
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d{{1,4}}(?:,? \d{{4}})?"
    r"|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?-\d\d?-\d{4}|\d{4}[-/]\d\d?[-/]\d\d?)(?:[ T]\d\d?:[\d:]+(?: [AP]M)?)?",
    re.IGNORECASE,
)
_DAYS_SINCE_1900 = range(36_000, 60_000)
_NEARBY = 50  # rows; comparing with all would take quadratic time


class Leading(NamedTuple):
    """A line that starts with a roll. `mark` is the punctuation between the roll and the text."""

    typed: str
    rolls: Rolls
    mark: str
    text: str
    position: int  # among the lines


@lru_cache(maxsize=4096)
def read_rolls(cell: str) -> Rolls:
    """Empty unless the whole cell is a roll."""
    plain = " ".join(cell.translate(_PLAIN).split()) if len(cell) < 500 else ""
    match = _CELL.fullmatch(plain)
    if not match or _THOUSANDS.match(plain):
        return ()
    return tuple(_span(parts) for each in re.split(_AND, match["rolls"]) if (parts := re.fullmatch(_SPAN, each, re.I)))


def leading_roll(text: str, position: int = 0) -> Leading | None:
    match = _LEADING.match(text[:500].translate(_PLAIN))
    if not match or not (rolls := read_rolls(match["rolls"])):
        return None
    mark = match["mark"].strip() or ("-" if match["rolls"].endswith("-") else "")
    return Leading(match["rolls"] + (match["footnote"] or ""), rolls, mark, text[match.end() :], position)


def _span(parts: re.Match[str]) -> Span:
    first = int(parts["first"] or parts["bound"])
    if parts["up_to"] or parts["below"] or parts["less"]:
        return Span(None, first - bool(parts["below"]))
    if parts["from"] or parts["above"] or parts["more"] or parts["plus"]:
        return Span(first + bool(parts["above"]), None)
    if not parts["last"]:
        return Span(100, 100) if parts["first"] == "00" else Span(first, first)
    last = int(parts["last"])
    if last == 0 < first:  # 9-0, 97-00 and 998-000
        last = 10 ** max(len(parts["last"]), len(str(first)))
    return Span(first, -last if "--" in parts[0] and first >= 0 else last)


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


@lru_cache(maxsize=4096)
def is_roll(cell: str) -> bool:
    """Whether the cell is a roll, or was one until a spreadsheet got hold of it."""
    return bool(cell) and (bool(read_rolls(cell)) or is_date(cell))


def first_of(rolls: Rolls) -> int:
    return (rolls[0].high or 0) if rolls[0].low is None else rolls[0].low


def last_of(rolls: Rolls) -> int:
    return (rolls[-1].low or 0) if rolls[-1].high is None else rolls[-1].high


def ends_of(rows: Sequence[Rolls]) -> tuple[int, int]:
    """The lowest and the highest number that these rolls name."""
    ends = [end for rolls in rows for span in rolls for end in (span.low, span.high) if end is not None]
    return min(ends, default=0), max(ends, default=0)


def successors(rolls: Rolls) -> set[int]:
    """For each range, the next number, and the next roll of a d66 or d666."""
    ends = [last_of((span,)) for span in rolls]
    carried = {end + (45 if end % 100 == 66 else 5) for end in ends if re.fullmatch("[1-6]{1,2}6", str(end))}
    return {end + 1 for end in ends} | carried


def follows(before: Rolls, after: Rolls) -> bool:
    return bool(before and after) and before[-1].high is not None and after[0].low in successors(before)


def bounds_of(span: Span) -> tuple[int, int]:
    """An open end reaches as far as any number can."""
    return -limits.LARGEST if span.low is None else span.low, limits.LARGEST if span.high is None else span.high


def overlap(one: Rolls, other: Rolls) -> bool:
    return any(a[0] <= b[1] and b[0] <= a[1] for a in map(bounds_of, one) for b in map(bounds_of, other))


def in_one_run(rows: Sequence[Rolls]) -> bool:
    """Whether these rolls, put in order, have no gap and no overlap."""
    spans = sorted(((span,) for rolls in rows for span in rolls), key=first_of)
    return bool(spans) and all(map(follows, spans, spans[1:]))


def are_orderly(rows: Sequence[Rolls]) -> bool:
    """Whether these are more like rolls than like prices: few are repeated, and they are ranges or run on."""
    distinct = sorted(set(rows), key=first_of)
    runs_on = sum(map(follows, distinct, distinct[1:]))
    up_to = [last_of(rolls) for rolls in rows if rolls[0].low is None]
    if sum(rolls[-1].high is None for rolls in rows) > 1 or any(b != a + 1 for a, b in pairwise(up_to)):
        return False  # `4+` and `5+` are scores to beat
    return len(distinct) * 3 >= len(rows) * 2 and (has_ranges(rows) or 0 < runs_on >= (len(distinct) - 1) / 2)


def has_ranges(rows: Sequence[Rolls]) -> bool:
    return any(len(rolls) > 1 or rolls[0].low != rolls[0].high for rolls in rows)


def starts_anew(rows: Sequence[Rolls], rolls: Rolls, following: Rolls, blank: bool, heading: bool) -> bool:
    """Whether a row opens another table, given the rows so far, the next row, and what stands just above it."""
    if not rows or not rolls or follows(rows[-1], rolls):
        return False
    nearby = [*rows[:_NEARBY], *rows[-_NEARBY:]]
    taken, leads = any(overlap(rolls, each) for each in nearby), follows(rolls, following)
    if heading and (first_of(rolls) <= max(3, first_of(rows[0])) or first_of(rolls) in (11, 111)):
        return taken or leads
    if blank and len(rows) > 1 and first_of(rolls) == first_of(rows[0]):
        return leads
    return taken and leads and any(overlap(following, each) for each in nearby)


def settle_rolls(draft: Draft) -> None:
    """Decide the forms whose meaning depends on the other rows."""
    rows = [row for row in draft.rows if row.rolls]
    dashed = [row for row in rows if row.typed.translate(_PLAIN).endswith("-")]
    lowest, _ = ends_of(draft.rolls)
    for row in dashed:
        if len(dashed) > 1 or first_of(row.rolls) > lowest:  # the dash only sets off the text
            row.rolls = read_rolls(row.typed[:-1])
    if len(rows) < 2:
        return
    if zero := next((row for row in rows if re.fullmatch(r"['(\[]?0[0.:)\]]*", row.typed)), None):
        lowest, highest = ends_of([row.rolls for row in rows if row is not zero])
        if zero is rows[0] and first_of(rows[1].rolls) == 1:
            zero.rolls = (Span(0, 0),)
        elif lowest == 1 and highest + 1 in (10, 100, 1_000):  # it is the top face
            zero.rolls = (Span(highest + 1, highest + 1),)
    first = first_of(rows[0].rolls)
    if first < 0 and rows[0].rolls == (Span(first, first),) and rows[1].rolls[0].low == 1 - first:
        rows[0].rolls = (Span(None, -first),)
        draft.remark("read-as", f"`{rows[0].typed}` was read as `{-first} or less`.", rows[0].line)
    if all(last_of(row.rolls) <= 1_000 or is_day_number(row.typed) for row in rows):
        for row in (row for row in rows if is_day_number(row.typed)):
            row.rolls = ()


def is_day_number(cell: str) -> bool:
    """A date shown without its format."""
    return len(cell) == 5 and cell.isdecimal() and int(cell) in _DAYS_SINCE_1900
