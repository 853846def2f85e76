"""Which dice a table is rolled on: as its source names them, or as its rolls imply."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rulecard.exchange.drafts import Draft, Rolls
from rulecard.exchange.rolls import first_of, in_one_run, last_of, overlap
from rulecard.language.dice import as_rule_text
from rulecard.language.grammar import line_parser
from rulecard.language.syntax.document import parse
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place, listed
from rulecard.model.dice import Runs, TooIntricate, dice_text, merged, possible, rolls_text
from rulecard.model.expressions import Dice
from rulecard.model.nodes import walk
from rulecard.model.rules import Table
from rulecard.model.statements import Span

_ONE = r"[0-9]{0,4}[dw](?:[0-9]{1,5}|%)"
_NAMED = re.compile(
    rf"(?<![\w.])(?P<dice>{_ONE}(?: ?[*x×] ?10+(?= ?\+ ?{_ONE}))?(?: ?[-+−–] ?{_ONE}(?: ?[*x×] ?10+)?){{0,9}}"
    r"(?:(?:[-+−–]| [-+−–] )[0-9]{1,4}(?![\w-]| (?:if|for|when|per|in|at|on)\b))?)(?!\w)"
    r"(?: ?(?:\+/-|[+±]) ?(?P<modifier>[^\W\d]+(?: (?:modifiers?|mods?|bonus))?))?",
    re.IGNORECASE,
)
_IN_WORDS = {
    r"\bpercentile(?: dice)?": "d100",
    r"\b(?:two|2) (?:six|6)[- ]sided dice": "2d6",
    r"\b(?:three|3) (?:six|6)[- ]sided dice": "3d6",
    r"\b(?:a|one|1) (?:six|6)[- ]sided die": "1d6",
    r"\b(?:a|one|1) (?:ten|10)[- ]sided die": "1d10",
    r"\b1?d6 ?[x×/,] ?1?d6\b": "d66",
    r"\bd00\b": "d100",
    r"^([1-4])d(?=$| ?\+)": r"\1d6",
}
_ROLL_WORDS = re.compile(
    r"(?:(?:modified|final|net|die|dice|rolls?|rolled|range|score|total|throw|dr|wurf|jet|dé|dado|tirada|nr|no|num)"
    r"\b\.?|[#%№]|[ (),:/-])+",
    re.IGNORECASE,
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


def _spelt_out(text: str) -> str:
    for words, dice in _IN_WORDS.items():
        text = re.sub(words, dice, text, flags=re.IGNORECASE)
    return text


def dice_named(text: str) -> list[Named]:
    """All the dice that a header or the end of some prose names, in order."""
    text, found = _spelt_out(text[-4_000:]), []
    for match in _NAMED.finditer(text):
        if dice := read_dice(match["dice"].lower().replace("w", "d").replace("x", "*")):
            before = text[max(match.start() - 30, 0) : match.start()]
            is_rolled = re.search(r"(?:^|\n|\(|\b(?:roll|throw|table|chart)[^.]*)$", before, re.IGNORECASE)
            found.append(Named(dice[0], match["modifier"] or "", bool(is_rolled)))
    return found


def dice_given(text: str) -> Named | None:
    """Text that is dice and nothing more, perhaps with a modifier."""
    if exact := read_dice(text.strip()):
        return Named(exact[0])
    return next(iter(dice_named(text.strip())), None) if _NAMED.fullmatch(_spelt_out(text.strip())) else None


def heads_rolls(cell: str) -> bool:
    """Whether a cell reads as the heading of a column of rolls."""
    if not cell or len(cell) > 60 or not re.search(r"[^\W\d]|[#%№]", cell):
        return False
    rest = _NAMED.sub("roll", _spelt_out(cell))
    return bool(read_dice(cell) if "keep" in cell or "half" in cell else None) or bool(
        _ROLL_WORDS.fullmatch(re.sub(r"(?i)(?<=\w) results?$| ?\+ ?\w*$", "", rest))
    )


def on_the_dice(rolls: Rolls, dice: str) -> bool:
    return overlap(rolls, tuple(Span(*run) for run in results_of(dice)))


def fits(dice: str, rows: Sequence[Rolls]) -> bool:
    """Whether the rows cover all that the dice give, and reach beyond it only by an open end."""
    runs = results_of(dice)
    if not runs or not rows:
        return False
    low, high = runs[0][0], runs[-1][1]
    spans = [span for rolls in rows for span in rolls]
    if any(not low <= end <= high for span in spans if None not in (span.low, span.high) for end in _ends(span, 0, 0)):
        return False
    covered = merged([_ends(span, low, high) for span in spans])
    return all(any(start <= first and last <= end for start, end in covered) for first, last in runs)


def _ends(span: Span, lowest: int, highest: int) -> tuple[int, int]:
    return lowest if span.low is None else span.low, highest if span.high is None else span.high


def readings(rows: Sequence[Rolls]) -> list[str]:
    """The dice that these rolls suggest. It goes by their ends, so that a gap is reported as a gap."""
    spans = [(span,) for rolls in rows for span in rolls]
    if not spans:
        return []
    low, high = min(map(first_of, spans)), max(map(last_of, spans))
    open_low, open_high = any(each[0].low is None for each in spans), any(each[0].high is None for each in spans)
    ends = {str(end) for each in spans for end in (first_of(each), last_of(each))}
    for digits in (2, 3):
        if all(re.fullmatch(f"[1-6]{{{digits}}}", end) for end in ends) and (open_low or str(low) == "1" * digits):
            if open_high or str(high) == "6" * digits:
                return ["d" + "6" * digits]
            if digits == 2 and high % 10 == 6 and high > 20:
                return [f"1d{high // 10}*10+1d6"]
    if not open_low and not open_high:
        return list(_closed_readings(low, high))
    reach = [
        (count, sides)
        for count, sides in _USUAL
        if (count <= low if open_low else count == low)
        and (count * sides >= high if open_high else count * sides == high)
    ]
    # `12+` is the top of a 2d6 that takes a modifier, but `8+` is no sign of a 2d4.
    exact = [
        (count, sides) for count, sides in reach if (count, count * sides) == (low, high) and sides in (6, 20, 100)
    ]
    return [f"{count}d{sides}" for count, sides in exact or sorted(reach, key=lambda each: each[0] * each[1])]


def _closed_readings(low: int, high: int) -> Iterator[str]:
    if low in (0, 1) and high >= 1:
        yield plain_die(high) if low else f"{plain_die(high + 1)}-1"
        if not low and high == 10:
            yield "2d6-2"
        return
    for count, sides in _USUAL:
        shift = low - count
        shiftable = abs(shift) <= 3 and (count == 1 or sides == 6)
        if high - shift == count * sides and (not shift or shiftable):
            yield f"{count}d{sides}" + f"{shift:+}" * bool(shift)


def dice_in_prose(prose: str, rows: Sequence[Rolls]) -> Named | None:
    """The nearest dice above the table that fit it, or else the nearest that the reader is told to roll."""
    named = list(dict.fromkeys(reversed(dice_named(prose))))[:10]
    fitting = [each for each in named if fits(each.dice, rows) or fits(f"{each.dice}-1", rows)]
    rolled = [each for each in named if each.is_rolled]
    return next(iter([each for each in fitting if each.is_rolled] or fitting or rolled), None)


def settle_dice(draft: Draft, given: Named | None, alone: bool) -> None:
    """Among several tables, `given` is only for those whose dice are not otherwise clear. Raises `Mistake`."""
    rows = [row.rolls for row in draft.rows if row.rolls]
    named = Named(draft.dice, draft.modifier) if draft.dice else dice_in_prose(draft.prose, rows)
    if not draft.numbered:
        _number_rows(draft, given if given and (alone or not named) else named)
        return
    guesses = [] if draft.must_ask else readings(rows)
    if given and (alone or (not named and (fits(given.dice, rows) or len(guesses) != 1))):
        named = given
    if named:
        draft.dice, draft.modifier = named.dice, named.modifier
        _adjust(draft, rows)
    elif draft.must_ask:
        hint = "Give the nearest plain dice, as in `--dice 2d6`."
        raise Mistake("needs-dice", f"The dice of “{draft.full_title}” can't be written in rule text.", draft.at, hint)
    elif len(guesses) == 1:
        draft.dice = guesses[0]
        message = f"“{draft.full_title}” names no dice. From its rolls, it was taken to be {draft.dice}."
        draft.remark("inferred-dice", message, hint="If that is wrong, give `--dice`.")
    else:
        fit = f"its rolls fit {listed(guesses[:4], 'or')}" if guesses else "its rolls fit none of the usual ones"
        hint = f"Give them, as in `--dice {next(iter(guesses), '2d6')}`, or put them in the table's header."
        raise Mistake("needs-dice", f"“{draft.full_title}” names no dice, and {fit}.", draft.at, hint)


def _number_rows(draft: Draft, named: Named | None) -> None:
    count, runs = len(draft.rows), results_of(named.dice) if named else ()
    size = sum(high - low + 1 for low, high in runs)
    if named and size == count:
        draft.dice, rolls = named.dice, [roll for low, high in runs for roll in range(low, high + 1)]
    else:
        draft.dice, rolls = plain_die(count), list(range(1, count + 1))
    for row, roll in zip(draft.rows, rolls, strict=True):
        row.rolls = (Span(roll, roll),)
    message = f"“{draft.full_title}” has no rolls, so its {count:,} rows were numbered in order, on {draft.dice}."
    unfit = f"{named.dice} was not used: it has {size:,} results. " if named and size != count else ""
    draft.remark("inferred-dice", message, hint=f"{unfit}Check that the first row is a result, and not a heading.")


def _adjust(draft: Draft, rows: list[Rolls]) -> None:
    """Where the rolls show that the dice are not meant quite as rule text would read them."""
    if not rows or fits(draft.dice, rows):
        return
    if draft.dice in ("1d10", "1d100", "1d1000") and min(map(first_of, rows)) == 0 and not draft.modifier:
        if max(map(last_of, rows)) < results_of(draft.dice)[0][1]:
            draft.remark("read-as", f"The rolls start at 0, so {draft.dice} is written {draft.dice}-1.")
            draft.dice += "-1"
    elif draft.dice in ("d66", "d666") and fits(flat := plain_die(int(draft.dice[1:])), rows) and in_one_run(rows):
        draft.remark("read-as", f"The rolls start at 1, so {draft.dice} was read as one die, and is written {flat}.")
        draft.dice = flat


def settle_modifier(draft: Draft) -> None:
    """Keep a modifier only if some row needs it: a roll that depends on the game has no fixed odds."""
    rows = [row for row in draft.rows if row.rolls]
    closed = [row for row in rows if all(None not in (span.low, span.high) for span in row.rolls)]
    rolled = f"{draft.dice} + {draft.modifier}"
    if draft.modifier and all(on_the_dice(row.rolls, draft.dice) for row in closed):
        hint = f"To be asked for it, declare `fact modifier: number, usually 0` and write `on {draft.dice} + modifier`."
        draft.remark("read-as", f"The roll is {rolled}. It is written as {draft.dice}, with a note.", hint=hint)
        if draft.modifier not in " ".join(draft.notes):
            draft.notes.append(f"Roll {rolled}.")
        draft.modifier = ""
    elif draft.modifier:
        bottom, top = min(rows, key=lambda row: first_of(row.rolls)), max(rows, key=lambda row: last_of(row.rolls))
        bottom.rolls = (Span(None, bottom.rolls[0].high), *bottom.rolls[1:])
        top.rolls = (*top.rolls[:-1], Span(top.rolls[-1].low if top is not bottom else last_of(top.rolls), None))
        ends = f"`{rolls_text(bottom.rolls)}` and `{rolls_text(top.rolls)}`"
        message = f"Some rows need the modifier of {rolled}, so it is a fact that is asked for. The ends are {ends}."
        draft.remark("read-as", message)


def bad_dice(text: str) -> Mistake:
    return Mistake(
        "bad-dice", f"`{text[:40]}` can't be read as dice.", Place("--dice"), "Dice look like `2d6` or `d66`."
    )
