"""Dice as headers and prose name them, and as rolls suggest them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from rulecard.exchange.drafts import Rolls
from rulecard.exchange.rolls import bounds_of, ends_of, overlap
from rulecard.language.dice import TERM, as_rule_text
from rulecard.language.grammar import line_parser
from rulecard.language.syntax.document import parse
from rulecard.model import limits
from rulecard.model.dice import Runs, TooIntricate, dice_text, merged, possible
from rulecard.model.expressions import Dice
from rulecard.model.nodes import walk
from rulecard.model.rules import Table
from rulecard.model.statements import Span

# Where the dice in a text start and end. `read_dice` says what they mean.
_NAMED = re.compile(
    rf"(?<![\w.])(?P<dice>{TERM}(?: ?[*x×] ?10+(?= ?\+ ?{TERM}))?(?: ?[-+−–] ?{TERM}(?: ?[*x×] ?10+)?){{0,9}}"
    r"(?:(?:[-+−–]| [-+−–] )[0-9]{1,4}(?![\w-]| (?:if|for|when|per|in|at|on)\b))?)(?!\w)"
    r"(?: ?(?:\+/-|[+±]) ?(?P<modifier>[^\W\d]+(?: (?:modifiers?|mods?|bonus))?))?",
    re.IGNORECASE,
)
_ODD_DICE = re.compile(r"(?<![\w.])[0-9]*d[0-9]+(?:!|[a-jl-z])\S*", re.IGNORECASE)
_COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: number for number, word in enumerate(_COUNTING, 1)} | {"a": 1, "twenty": 20}
_NUMBER = rf"[0-9]{{1,4}}|{'|'.join(_NUMBERS)}"
_SIDED = re.compile(rf"\b({_NUMBER}) ({_NUMBER})[- ]sided (?:die|dice)", re.IGNORECASE)
_KEPT = re.compile(
    r"\b(?P<dice>[0-9]+d[0-9]+),? (?:and |then |\()?(?:(?P<drop>drop|discard)|keep|tak|us)[a-z]* (?:the )?"
    rf"(?:(?P<before>{_NUMBER}) )?(?:(?P<low>low|worst)|high|best)[a-z]*(?: (?P<after>{_NUMBER})\b)?"
    r"(?: dice| die| rolls?)?\)?",
    re.IGNORECASE,
)
_IN_WORDS = {
    r"\bpercentile(?: dice)?|\bd00\b": "d100",
    r"\b([0-9]*)w(?=[0-9]+\b)": r"\1d",
    r"\b1?d6 ?[x×/,] ?1?d6\b": "d66",
    r"\b1?(d[0-9]+),? \(?(?:with )?advantage\)?": r"2\1kh",
    r"\b1?(d[0-9]+),? \(?(?:with )?disadvantage\)?": r"2\1kl",
    r"\b([0-9]+d[0-9]+)d(?=[0-9]+\b)": r"\1dl",
    r"^([1-4])d(?=$| ?\+)": r"\1d6",
}
ROLL_WORDS = "die|dice|rolls?|rolled|throw|dr|wurf|jet|dé|dado|tirada"
_HEADING_WORDS = re.compile(
    rf"(?:\b(?:{ROLL_WORDS}|modified|final|net|range|score|total|nr|no|num)\b\.?|[#%№]|[ (),:/-])+", re.IGNORECASE
)
_USUAL = [(1, sides) for sides in (4, 6, 8, 10, 12, 20, 100)] + [(2, sides) for sides in (3, 4, 6, 8, 10, 12, 20)]
_USUAL += [(3, 4), (3, 6), (3, 8), (3, 10), (4, 6), (5, 6)]


class Named(NamedTuple):
    dice: str
    modifier: str = ""
    is_rolled: bool = False  # the words around it say that this is the roll to make


def plain_die(sides: int) -> str:
    """`1d66` means two dice read as digits, so a die with 66 sides must be put another way."""
    return f"half of 1d{sides * 2}" if sides in (66, 666) else f"1d{sides}"


@lru_cache(maxsize=1024)
def read_dice(text: str) -> tuple[str, Runs] | None:
    """Dice in rule text's notation, tidied, with the results that they can give."""
    if len(text) > 200 or not text.isprintable() or "#" in text:
        return None
    document = parse(line_parser(), f"table t on {as_rule_text(text)}", "")
    table = document.items[0] if document.items and not document.diagnostics else None
    if not isinstance(table, Table):
        return None
    dice = [node for node in walk(table.dice) if isinstance(node, Dice)]
    if not dice or not all(0 < each.count <= limits.DICE and each.sides > 0 for each in dice):
        return None
    try:
        runs = possible(table.dice)
    except (TooIntricate, ZeroDivisionError):
        return None
    tidy = dice_text(table.dice)
    as_digits = {"1d6*10+1d6": "d66", "10*1d6+1d6": "d66", "1d6+1d6*10": "d66", "1d6*100+1d6*10+1d6": "d666"}
    return (as_digits.get(tidy, tidy), runs) if runs else None


def results_of(dice: str) -> Runs:
    found = read_dice(dice)
    return found[1] if found else ()


def size_of(dice: str) -> int:
    return sum(high - low + 1 for low, high in results_of(dice))


def spelt_out(text: str) -> str:
    """With dice that are given in words as rule text writes them."""
    text = _SIDED.sub(lambda found: f"{_number(found[1])}d{_number(found[2])}", text)
    for words, dice in _IN_WORDS.items():
        text = re.sub(words, dice, text, flags=re.IGNORECASE)
    return _KEPT.sub(_kept, text)


def _number(text: str) -> int:
    return _NUMBERS.get(text.lower()) or int(text)


def _kept(found: re.Match[str]) -> str:
    number = _number(found["before"] or found["after"] or "1")
    return f"{found['dice']}{'d' if found['drop'] else 'k'}{'l' if found['low'] else 'h'}{number}"


def dice_named(text: str) -> list[Named]:
    """All the dice that a header or the end of some prose names, in order."""
    text, found = spelt_out(text[-4_000:]), []
    for match in _NAMED.finditer(text):
        if dice := read_dice(match["dice"]):
            before = text[max(match.start() - 30, 0) : match.start()]
            is_rolled = re.search(r"(?:^|\n|\(|\b(?:roll|throw|table|chart)[^.]*)$", before, re.IGNORECASE)
            found.append(Named(dice[0], match["modifier"] or "", bool(is_rolled)))
    return found


def dice_given(text: str) -> Named | None:
    """Text that is dice and nothing more, perhaps with a modifier."""
    if exact := read_dice(spelt_out(text.strip())):
        return Named(exact[0])
    return next(iter(dice_named(text.strip())), None) if _NAMED.fullmatch(spelt_out(text.strip())) else None


def odd_dice(text: str) -> str:
    """Dice with a suffix that rule text lacks, such as `1d6min2`."""
    found = _ODD_DICE.search(spelt_out(text))
    return found[0] if found and not dice_given(text) else ""


@lru_cache(maxsize=4096)
def heads_rolls(cell: str) -> bool:
    """Whether a cell is the heading of a column of rolls, and says no more than that."""
    if not cell or len(cell) > 60 or not re.search(r"[^\W\d]|[#%№]", cell):
        return False
    rest = re.sub(r"(?i)(?<=\w) results?$| ?\+ ?\w*$", "", _NAMED.sub("roll", spelt_out(cell)))
    return bool(_HEADING_WORDS.fullmatch(rest) or (rest != cell and dice_given(cell)))


def on_the_dice(rolls: Rolls, dice: str) -> bool:
    return overlap(rolls, tuple(Span(*run) for run in results_of(dice)))


def covers(dice: str, rows: Sequence[Rolls]) -> bool:
    """Whether there is a row for all that the dice give."""
    runs, covered = results_of(dice), merged([bounds_of(span) for rolls in rows for span in rolls])
    return bool(runs) and all(any(start <= first and last <= end for start, end in covered) for first, last in runs)


def overshoot(dice: str, rows: Sequence[Rolls]) -> int:
    """How far the rows reach beyond the dice, not counting open ends."""
    runs, closed = results_of(dice), [(span,) for rolls in rows for span in rolls if None not in (span.low, span.high)]
    low, high = ends_of(closed)
    return max(0, runs[0][0] - low, high - runs[-1][1]) if runs and closed else 0


def fits(dice: str, rows: Sequence[Rolls]) -> bool:
    return covers(dice, rows) and not overshoot(dice, rows)


def readings(rows: Sequence[Rolls]) -> list[str]:
    """The dice that these rolls suggest. It goes by their ends, so that a gap is reported as a gap."""
    (low, high), spans = ends_of(rows), [span for rolls in rows for span in rolls]
    open_low, open_high = any(each.low is None for each in spans), any(each.high is None for each in spans)

    def reaches(dice: str) -> bool:
        first, last = (runs[0][0], runs[-1][1]) if (runs := results_of(dice)) else (high + 1, 0)
        return (first <= low if open_low else first == low) and (last >= high if open_high else last == high)

    if low > 10 and all(re.fullmatch("[1-6]+", str(end)) for each in spans for end in ends_of([(each,)])):
        as_digits = ["d66", f"1d{max(high // 10, 2)}*10+1d6"] if high < 100 else ["d666"] if low > 100 else []
        if found := list(filter(reaches, as_digits)):
            return found[:1]
    if open_low or open_high:
        # `12+` is the top of a 2d6 that takes a modifier, but `8+` is no sign of a 2d4.
        exact = [(count, sides) for count, sides in _USUAL if (count, count * sides) == (low, high)]
        usual = [each for each in exact if each[1] in (6, 20, 100)] or sorted(_USUAL, key=prod)
        candidates = [f"{count}d{sides}" for count, sides in usual]
    elif low in (0, 1):
        candidates = [plain_die(high)] if low else [f"{plain_die(high + 1)}-1", "2d6-2"]
    else:
        near = [(count, sides) for count, sides in _USUAL if abs(low - count) <= (3 if count == 1 or sides == 6 else 0)]
        candidates = [f"{count}d{sides}{low - count:+}".removesuffix("+0") for count, sides in near]
    return list(filter(reaches, candidates)) if high > 0 else []
