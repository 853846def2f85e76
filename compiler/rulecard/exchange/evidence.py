"""The one place that decides which columns hold rolls, how sure that is, and what the dice are."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from rulecard.exchange import dice as d
from rulecard.exchange.drafts import Draft, Rolls
from rulecard.exchange.grids import Grid, meaning_of
from rulecard.exchange.modifiers import SAYS_MODIFIER
from rulecard.exchange.rolls import are_orderly, ends_of, has_ranges, in_one_run, is_date, is_roll
from rulecard.model.diagnostics import Mistake, listed
from rulecard.model.statements import Span

_ROLLS_WITHIN = 30  # columns from the left
_SAYS_ROLL = re.compile(rf"\b(?:{d.ROLL_WORDS})\b", re.IGNORECASE)
_USUAL_DICE = ("1d4", "1d6", "1d8", "1d10", "1d12", "1d20", "1d100", "2d6", "3d6", "d66", "d666")


class Sureness(IntEnum):
    """How sure it is that something is a dice table."""

    NOT = 0
    ANY_LIST = 1  # could be rolled on
    NUMBERED = 2  # but so are levels, turns and steps
    SURE = 3


def roll_column(grid: Grid) -> int | None:
    """Of the columns that are mostly rolls, the first that is headed so, or else the first whose rolls are orderly."""
    scores = {}
    for column in (column for column in grid.used() if column < _ROLLS_WITHIN):
        cells, heading, rolls = grid.cells(column), grid.label(column), grid.rolls_in(column)
        is_amount = meaning_of(heading) in ("weight", "count") and not has_ranges(rolls)
        is_amount = is_amount and not (heading == "%" and d.fits("1d100", rolls))
        if cells and sum(map(is_roll, cells)) * 2 >= len(cells) and not is_amount:
            is_orderly = are_orderly(rolls) or any(map(is_date, cells))
            scores[column] = 2 if says_roll(heading) else 1 if is_orderly else 0
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def says_roll(heading: str) -> bool:
    if not heading or len(heading) > 80:
        return False
    own = heading.partition("\\")[0].strip()  # a chart's corner may head its columns too, as in `Die \ Odds`
    return bool(d.dice_named(heading) or d.odd_dice(heading) or (d.heads_rolls(own) and _SAYS_ROLL.search(own)))


def further_roll_columns(grid: Grid, first: int) -> Iterator[int]:
    """Those of a folded table, of a table beside it, or of a neighbour that shares its results."""
    own, previous = grid.rolls_in(first), first
    for column in (column for column in grid.used()[:-1] if column > first):
        cells, heading, rolls = grid.cells(column), grid.label(column), grid.rolls_in(column)
        if not rolls or not own or sum(map(is_roll, cells)) * 4 < len(cells) * 3:
            continue
        if column == previous + 1:
            found = has_ranges(rolls) and ends_of(own) == ends_of(rolls) and in_one_run(rolls)
        elif heading:
            found = are_orderly(rolls) if says_roll(heading) else False
            found = found or (heading == grid.label(first) and len(set(rolls)) * 4 >= len(rolls) * 3)
        else:
            found = in_one_run([*own, *rolls]) or (bool(grid.header) and in_one_run(rolls))
            own += rolls if found else []
        if found:
            previous = column
            yield column


def sureness(draft: Draft, given: d.Named | None) -> Sureness:
    rows = draft.rolls
    if draft.numbering == "weights":
        return Sureness.NUMBERED
    told = [*filter(None, [given]), *(each for each in _dice_in_prose(draft) if each.is_rolled)]
    is_told = len(rows) in (0, len(draft.rows)) and any(_suits(each, draft) for each in told)
    if draft.dice or draft.unknown_dice or is_told:
        return Sureness.SURE
    if draft.numbering == "none":
        is_named = draft.key or any(_suits(each, draft) for each in d.dice_named(draft.heading))
        return Sureness.SURE if is_named else Sureness.ANY_LIST
    is_unnamed = not draft.heading or meaning_of(draft.heading) == "title"
    is_usual = draft.numbering == "rolls" and is_unnamed and any(d.fits(dice, rows) for dice in _USUAL_DICE)
    if is_usual or says_roll(draft.heading):
        return Sureness.SURE
    return Sureness.NUMBERED if is_unnamed or d.heads_rolls(draft.heading) or in_one_run(rows) else Sureness.NOT


def _dice_in_prose(draft: Draft) -> list[d.Named]:
    """The nearest first."""
    return list(dict.fromkeys(reversed(d.dice_named(draft.prose))))[:10]


def _suits(named: d.Named, draft: Draft) -> bool:
    rows, dice = draft.rolls, named.dice
    if draft.numbering == "none":
        return d.size_of(dice) == len(draft.rows)
    is_modified = has_ranges(rows) and d.covers(dice, rows) and SAYS_MODIFIER.search(draft.prose)
    return d.fits(dice, rows) or _counts_from_zero(dice, rows) or bool(is_modified)


def _counts_from_zero(dice: str, rows: Sequence[Rolls]) -> bool:
    low, high = ends_of(rows)
    return dice in ("1d10", "1d100", "1d1000") and low == 0 < high < d.size_of(dice) and not d.fits(dice, rows)


def settle_dice(draft: Draft, given: d.Named | None, alone: bool) -> None:
    """Among several tables, `given` is only for those whose dice are not otherwise clear. Raises `Mistake`."""
    title, own, draft.dice = draft.full_title, draft.dice, ""
    if unknown := draft.unknown_dice or d.odd_dice(draft.heading):
        draft.notes.append(f"Roll: {draft.heading or unknown}")
        if not given and draft.numbering != "none":
            message = f"The dice of “{title}”, `{unknown}`, can't be written in rule text."
            raise Mistake("needs-dice", message, draft.at, "Give the nearest plain dice, as in `--dice 2d6`.")
    guesses = d.readings(draft.rolls)
    stated, told = (given, None) if unknown else (_stated_dice(draft) or d.dice_given(own), _told_dice(draft, guesses))
    # The header may have only `d6`, where the text says to roll 2d6 and use the lowest.
    says_more = stated and told and told.is_rolled and "keep" in told.dice and "keep" not in stated.dice
    named = told if not stated or (told and says_more and _suits(told, draft)) else stated
    if given and (alone or not (named or (len(guesses) == 1 and not d.fits(given.dice, draft.rolls)))):
        named = given
    hint = "If that is wrong, give `--dice`."
    if draft.numbering == "none":
        _number_rows(draft, named)
    elif named:
        draft.dice, draft.modifier = named.dice, named.modifier or draft.modifier
        if named is told:
            message = f"The dice of “{title}”, {named.dice}, were taken from the text above it."
            draft.remark("inferred-dice", message, hint=hint)
        _settle_first_roll(draft)
    elif len(guesses) == 1:
        draft.dice = guesses[0]
        message = f"“{title}” names no dice. From its rolls, it was taken to be {draft.dice}."
        draft.remark("inferred-dice", message, hint=hint)
    else:
        fit = listed(guesses[:4], "or") or "none of the usual ones"
        hint = f"Give them, as in `--dice {next(iter(guesses), '2d6')}`, or put them in the table's header."
        raise Mistake("needs-dice", f"“{title}” names no dice, and its rolls fit {fit}.", draft.at, hint)


def _stated_dice(draft: Draft) -> d.Named | None:
    """Those of the header. What qualifies them is kept as a note."""
    heading = draft.heading
    offered = list(filter(None, (d.dice_given(heading), *d.dice_named(heading))))
    named = max(offered, key=lambda each: d.fits(each.dice, draft.rolls), default=None)  # as of `d6/d12`
    if named and draft.numbering != "none" and (named != offered[0] or not d.heads_rolls(heading)):
        draft.notes.append(f"Roll: {heading}")
        message = f"“{heading}” is kept as a note. The odds are those of plain {named.dice}."
        draft.remark("read-as", message, hint="If the words change the roll, mend the dice in the rule text.")
    return named


def _told_dice(draft: Draft, guesses: list[str]) -> d.Named | None:
    """Dice above the table that suit it. Others that it says to roll count only if the rolls don't say better."""
    named = _dice_in_prose(draft)
    suited = [each for each in named if _suits(each, draft)]
    rolled = [each for each in named if each.is_rolled and not (len(guesses) == 1 and guesses[0] in _USUAL_DICE)]
    return next(iter([each for each in suited if each.is_rolled] or suited or rolled), None)


def _number_rows(draft: Draft, named: d.Named | None) -> None:
    count, size = len(draft.rows), d.size_of(named.dice) if named else 0
    draft.dice = named.dice if named and size == count else d.plain_die(count)
    runs = d.results_of(draft.dice) or ((1, count),)
    for row, roll in zip(draft.rows, (roll for low, high in runs for roll in range(low, high + 1)), strict=True):
        row.rolls = (Span(roll, roll),)
    message = f"“{draft.full_title}” has no rolls, so its {count:,} rows were numbered in order, on {draft.dice}."
    unfit = f"{named.dice} was not used: it has {size:,} results. " if named and size != count else ""
    draft.remark("inferred-dice", message, hint=f"{unfit}Check that the first row is a result, and not a heading.")


def _settle_first_roll(draft: Draft) -> None:
    rows, dice = draft.rolls, draft.dice
    if _counts_from_zero(dice, rows) and not draft.modifier:
        draft.remark("read-as", f"The rolls start at 0, so {dice} is written {dice}-1.")
        draft.dice += "-1"
    elif dice in ("d66", "d666") and in_one_run(rows) and d.fits(flat := d.plain_die(int(dice[1:])), rows):
        draft.remark("read-as", f"The rolls start at 1, so {dice} was read as one die, and is written {flat}.")
        draft.dice = flat
