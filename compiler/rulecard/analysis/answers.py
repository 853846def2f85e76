"""The answers of `rulecard odds`, each as JSON and as lines of text."""

import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from rulecard.analysis.display import bar, columns, fraction, percent, percents
from rulecard.analysis.forecasts import Reached
from rulecard.analysis.odds import Ways
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.rules import Rule, Table
from rulecard.model.statements import Span
from rulecard.wording import english

MOST_LINES = 100
_NONE = Fraction(0)


class Answer(NamedTuple):
    """The answer to a query about odds, as JSON and as lines of text."""

    data: dict[str, Any]
    lines: list[str]


def charted(
    rows: Sequence[tuple[str, Fraction, str]], unexplored: Fraction = _NONE, full: Fraction | None = None
) -> list[str]:
    """The lines of a bar chart. Each row is a short key, a chance and a label."""
    full = full or max((chance for _, chance, _ in rows), default=Fraction(1))
    cells = [
        (key, "" if unexplored else fraction(chance), percents(chance, unexplored), bar(chance, full, 12), label)
        for key, chance, label in rows
    ]
    return columns(cells, ">>><<")


def with_range(chance: Fraction, unexplored: Fraction) -> dict[str, str]:
    """A chance as JSON. If it is not complete, it is the least that it can be."""
    return {"chance": str(chance)} | ({"at_most": str(min(chance + unexplored, 1))} if unexplored else {})


def for_dice(name: str, ways: Ways, as_json: bool) -> Answer:
    """The odds of dice. There may be millions of results, so only the form that is wanted is made."""
    results, total = sorted(ways), sum(ways.values())
    if isinstance(results[0], bool):
        chance = Fraction(ways.get(True, 0), total)
        return Answer({"dice": name, "chance": str(chance)}, [f"{name}: {_in_both_ways(chance)}"])
    mean = Fraction(sum(result * number for result, number in ways.items()), total)
    if as_json:
        listed = [{"result": result, "chance": str(Fraction(ways[result], total))} for result in results]
        return Answer({"dice": name, "mean": str(mean), "results": listed}, [])
    return Answer({}, [f"{name}, on average {float(mean):g}", *distribution("Roll", ways, total, MOST_LINES)])


def distribution(heading: str, ways: Ways, total: int, most_in_full: int, unexplored: Fraction = _NONE) -> list[str]:
    """The chance of each number, and of at least that number. Past `most_in_full` lines, each thin tail has one."""
    results = sorted(ways)
    below = [0, *accumulate(ways[result] for result in results)]
    groups = _groups(below) if len(results) > most_in_full else list(pairwise(range(len(below))))
    tallest = max(below[end] - below[first] for first, end in groups)

    def cells(first: int, end: int) -> tuple[str, ...]:
        chance = Fraction(below[end] - below[first], total)
        return (
            rolls_text([Span(results[first], results[end - 1])]),
            "" if unexplored else fraction(chance),
            percents(chance, unexplored),
            percents(Fraction(below[-1] - below[first], total), unexplored),
            bar(Fraction(below[end] - below[first], tallest), 1, 30),
        )

    return columns([(heading, "", "Chance", "At least", ""), *(cells(*each) for each in groups)], ">>>><")


def _groups(below: Sequence[int]) -> list[tuple[int, int]]:
    """The positions of the results on each line. Each thin tail shares one line."""
    count, tail = len(below) - 1, below[-1] // 5_000
    first, last = bisect_right(below, tail) - 1, bisect_left(below, below[-1] - tail)
    return list(pairwise(sorted({0, *range(first, last, -(-(last - first) // MOST_LINES)), last, count})))


def for_table(table: Table, rows: Sequence[tuple[Rule, Fraction]], modifier: int) -> Answer:
    dice = dice_text(table.dice)
    data: dict[str, Any] = {
        "name": table.name,
        "dice": dice,
        "rows": [
            {"roll": rolls_text(row.rolls), "name": row.name, "title": row.title, "chance": str(chance)}
            for row, chance in rows
        ],
    }
    shown = [
        (f"×{row.copies}" if row.copies else rolls_text(row.rolls), chance, row.title + _mark_of(row))
        for row, chance in rows
    ]
    dice = f"{sum(row.copies for row in table.rows)} cards" if table.deck else dice
    if modifier:
        uncovered = 1 - sum(chance for _, chance in rows)
        data |= {"modifier": modifier, "uncovered": str(uncovered)}
        if uncovered:
            shown.append(("", Fraction(uncovered), "(a roll between two rows)"))
        dice += f", {modifier:+} on the roll; past either end, it reads as that end"
    elif table.modifiers:
        dice += ", before any modifiers"
    return Answer(data, [f"{table.title} ({dice})", *charted(shown)])


def _mark_of(row: Rule) -> str:
    """A grid's cells with a footnote's mark are a result apart from those without."""
    return row.code.removeprefix(row.unmarked) if row.unmarked else ""


def for_reaching(what: str, noun: str, found: Sequence[Reached], loops: Sequence[str]) -> Answer:
    listed = [
        {"within": within, **with_range(chance, unexplored), "unexplored": str(unexplored)}
        for within, chance, unexplored in found
    ]
    cells = [
        (
            f"within {english.counted(str(within), noun, noun + 's')}",
            "" if unexplored else fraction(chance),
            percents(chance, unexplored, 2),
            bar(chance, 1),
        )
        for within, chance, unexplored in found
    ]
    note = left_off(found[-1].unexplored if found else _NONE, loops)
    return Answer({"reached": listed}, [what, *columns(cells, "<>><"), *note])


def _in_both_ways(chance: Fraction) -> str:
    return ", or ".join(filter(None, (fraction(chance), percent(chance, 2))))


def left_off(unexplored: Fraction, loops: Sequence[str]) -> list[str]:
    if not unexplored:
        return []
    odds = f"1 in {min(int(1 / unexplored), 10**12):,}" if unexplored < 0.01 else percent(unexplored)
    looping = f"{english.series(loops)} can lead back to {'itself' if len(loops) == 1 else 'themselves'}"
    note = (
        f"{english.capitalised(looping)}, deeper than can be followed. The paths that were left off have a chance of"
        f" at most {odds} in all, so each figure is a range, unless both of its ends round alike."
    )
    return ["", *textwrap.wrap(note, 100)]
