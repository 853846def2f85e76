"""Which lines of pasted text start a row.

Wrapped text may start a line with any number, so no line can be judged alone. Each reading of a line is scored by its
looks, and by how it follows the row before. The reading of the whole text with the best score wins.
"""

import re
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from rulecard.exchange.dice import dice_given, on_the_dice
from rulecard.exchange.grids import Line
from rulecard.exchange.readers.surroundings import header_parts
from rulecard.exchange.rolls import Leading, first_of, last_of, leading_roll, read_rolls, successors
from rulecard.model.statements import Span

_IN_SEQUENCE, _NEW_TABLE, _OUT_OF_SEQUENCE = 3.0, -1.0, -2.0
_CAPITAL, _SMALL_LETTER, _OTHER_SIGN, _ALONE, _ALONE_LIKE_THE_REST = 1.5, -1.0, 1.0, -3.0, 1.5
_AFTER_AN_END, _IN_MID_SENTENCE, _OFF_THE_DICE = 1.0, -1.5, -2.5
_ALIKE, _UNLIKE, _LESS_USUAL = 0.24, -1.0, -0.1
_LONGEST_ROW = 100  # lines
_NAME = re.compile(r"\S+(?: \S+)?[.:](?: |$)")


class _Reading(NamedTuple):
    """Of the text as far as `start`."""

    score: float
    start: Leading
    before: "_Reading | None"


def row_starts(lines: Sequence[Line]) -> list[Leading]:
    best = best_before_break = _Reading(0, Leading("", (), "?", "", -_LONGEST_ROW), None)
    expecting: dict[int | None, _Reading] = {}  # by the roll that would come next
    dice = ""
    leading = [leading_roll(line.text, position) for position, line in enumerate(lines)]
    for position, line in enumerate(lines):
        readings = []
        for found, score in _readings_of(line, leading[position]):
            nearby = [not each.text for each in leading[max(position - 20, 0) : position + 21] if each]
            score += _looks(lines, found, rolls_stand_alone=1 < sum(nearby) >= len(nearby) / 2)
            score += _off_the_dice(lines, found) if dice and not on_the_dice(found.rolls, dice) else 0
            links = [(best, _OUT_OF_SEQUENCE), (best_before_break, _NEW_TABLE)]
            if (before := expecting.get(found.rolls[0].low)) and position - before.start.position < _LONGEST_ROW:
                links.append((before, _IN_SEQUENCE))
            scored = ((each.score + link + _likeness(each.start, found), each) for each, link in links)
            total, before = max(scored, key=itemgetter(0))
            readings.append(_Reading(total + score, found, before))
        for reading in readings:
            best = reading if reading.score > best.score else best
            for roll in successors(reading.start.rolls):
                rival = expecting.get(roll)
                if not rival or reading.score > rival.score or position - rival.start.position >= _LONGEST_ROW:
                    expecting[roll] = reading
        if line.text and not readings:
            header = header_parts(line.text)
            if header and _wraps(lines, position) and not ends_sentence(lines[position - 1].text):
                header = None
            if header or line.heading:
                dice = named.dice if header and (named := dice_given(header[0])) else ""
            if header or line.heading or not lines[position - 1].text:
                best_before_break = best
    starts = []
    while best.before:
        starts.append(best.start)
        best = best.before
    return starts[::-1]


def _readings_of(line: Line, found: Leading | None) -> Iterator[tuple[Leading, float]]:
    # `7. Weather (2d6)` is a numbered heading.
    if line.heading or not found:
        return
    yield found, _ALONE * 2 if found.mark == "." and re.search(r"\(\d?[dD]\d+\)$", found.text) else 0
    if found.typed == "00":
        yield found._replace(rolls=(Span(0, 0),)), _LESS_USUAL
    # `2 - 4 planes attack` and `3 -1 to hit` may be single rolls.
    split = re.match(r"([0-9]{1,18}) +(?:([-–—]) +|(?=[-–−][0-9]))", line.text)
    if split and len(found.rolls) == 1 and not found.typed.isdigit():
        is_likelier = first_of(found.rolls) >= last_of(found.rolls) or not split[2]
        single = Leading(
            split[1], read_rolls(split[1]), "-" if split[2] else "", line.text[split.end() :], found.position
        )
        yield single, -_LESS_USUAL if is_likelier else _LESS_USUAL - _CAPITAL + _OTHER_SIGN


def _looks(lines: Sequence[Line], found: Leading, rolls_stand_alone: bool) -> float:
    first, position = found.text[:1], found.position
    if not first:  # a roll has its text under it, and a page number has a header or nothing
        below = next((line.text for line in lines[position + 1 : position + 5] if line.text), "")
        is_row = rolls_stand_alone and below and not header_parts(below)
        return _AFTER_AN_END + (_ALONE_LIKE_THE_REST if is_row else _ALONE)
    if rolls_stand_alone:
        return _ALONE
    is_capital = first.isupper() or re.match(r"[0-9]*d[0-9]", found.text)
    start = _CAPITAL if is_capital else _SMALL_LETTER if first.islower() else _OTHER_SIGN
    if not _wraps(lines, position):
        return start + _AFTER_AN_END
    return start + (0 if ends_sentence(lines[position - 1].text) else _IN_MID_SENTENCE)


def _off_the_dice(lines: Sequence[Line], found: Leading) -> float:
    """`0` may stand for 10, and `-8` for 8 or less, unless they carry on a sentence."""
    above = lines[found.position - 1].text
    if last_of(found.rolls) <= 0 and (len(above) < 30 or ends_sentence(above)):
        return 0
    return _OFF_THE_DICE * (2 if found.typed.isdigit() and _wraps(lines, found.position) else 1)


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"”’')").endswith((".", "!", "?", ":"))


def _wraps(lines: Sequence[Line], position: int) -> bool:
    """Whether the line above had no room for this one's first word, in a text that wraps."""
    above, own = lines[position - 1] if position else Line(0), lines[position]
    if len(above.text) < 15 or above.heading or own.bullet:
        return False
    nearby = [line.text for line in lines[max(position - 5, 0) : position + 6]]
    has_no_room = len(above.text) + len(own.text.partition(" ")[0]) >= max(map(len, nearby)) * 0.7
    is_wrapped = any(text[:1].islower() and not text[1:2].isdigit() for text in nearby)
    return has_no_room and is_wrapped and not header_parts(above.text)


def _likeness(before: Leading, found: Leading) -> float:
    if before.rolls and not found.text and found.typed.isdigit() and 0 < first_of(found.rolls) <= last_of(before.rolls):
        return _UNLIKE  # as a page number is
    differs = before.text[:1].isupper() and found.text[:1].islower()
    alike = (before.mark == found.mark) + bool(_NAME.match(before.text) and _NAME.match(found.text))
    return alike * _ALIKE + (_UNLIKE if differs else 0)
