"""Exact odds of dice expressions, and of the rows of tables."""

import operator
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from math import comb

from rulecard.analysis.pools import added_up, pool_ways, work_of
from rulecard.model.dice import ARITHMETIC, ORDER, half, is_pool, result_of
from rulecard.model.expressions import Binary, Dice, Expression, Number, Unary
from rulecard.model.rules import Rule, Table

MOST_WORK = 30_000_000
Ways = Mapping[int, int]
"""For each result, the number of equally likely ways to get it."""

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    **ARITHMETIC,
    **ORDER,
    "is": operator.eq,
    "is not": operator.ne,
    "and": operator.and_,
    "or": operator.or_,
}


class NoOdds(Exception):
    """Odds that can't be given. The message says why."""


class NeedsAGame(NoOdds):
    """The roll is more than dice and arithmetic."""


def row_chances(table: Table, modifier: int = 0) -> list[tuple[Rule, Fraction]]:
    """The chance of each row.

    A modified roll past either end of the table reads as that end. One between two rows counts for neither.
    """
    if table.grid:
        raise NeedsAGame("Its chances depend on the column.")
    ways = ways_of(table.dice)
    results = sorted(ways)
    running = [0, *accumulate(ways[result] for result in results)]
    spans = [span for row in table.rows for span in row.rolls]
    lows, highs = [span.low for span in spans], [span.high for span in spans]
    bottom = None if None in lows else min(low for low in lows if low is not None)
    top = None if None in highs else max(high for high in highs if high is not None)

    def between(low: int | None, high: int | None) -> int:
        first = 0 if low is None or low == bottom else bisect_left(results, low - modifier)
        last = len(results) if high is None or high == top else bisect_right(results, high - modifier)
        return running[last] - running[first]

    return [(row, Fraction(sum(between(span.low, span.high) for span in row.rolls), running[-1])) for row in table.rows]


def chances_by_name(table: Table) -> dict[str, Fraction]:
    """The chance of each row, by its name. Empty if the table has no odds of its own."""
    try:
        return {row.name: chance for row, chance in row_chances(table)}
    except NoOdds:
        return {}


def ways_of(expression: Expression) -> Ways:
    """The number of ways to get each result. The results of a comparison are True and False."""
    match expression:
        case Number(value):
            return {value: 1}
        case Dice(digits=True):
            _afford(expression.sides**expression.count * 30)
            return {
                result_of(expression, faces): 1
                for faces in product(range(1, expression.sides + 1), repeat=expression.count)
            }
        case Dice() if is_pool(expression):
            _afford(work_of(expression))
            return pool_ways(expression)
        case Dice():
            return _kept(expression) if expression.keep else _added(expression.count, expression.sides)
        case Unary("-", operand):
            return _combined(ways_of(operand), {0: 1}, lambda result, _: -result)
        case Unary("half of", operand):
            return _combined(ways_of(operand), {0: 1}, lambda result, _: half(result))
        case Unary("not", operand):
            return _combined(ways_of(operand), {0: 1}, lambda result, _: not result)
        case Binary(sign, left, right) if sign in _OPERATIONS:
            try:
                return _combined(ways_of(left), ways_of(right), _OPERATIONS[sign])
            except ZeroDivisionError:
                raise NoOdds("its roll can divide by zero") from None
    raise NeedsAGame("its roll depends on the state of the game")


def ways_of_sizes(largest: Dice, sizes: Ways) -> tuple[Ways, int]:
    """As `added_up`, within the limit on work. The pool keeps all of its dice."""
    _afford(work_of(largest))
    return added_up(largest, sizes)


@lru_cache(maxsize=256)
def branches(dice: Dice, alike: tuple[int, ...]) -> dict[int, int]:
    """One result for each range that a rule tells apart, the ranges beginning at `alike`, with the ways to it."""
    if not alike:
        return dict(sorted(ways_of(dice).items()))
    grouped: dict[int, int] = {}
    for result, number in sorted(ways_of(dice).items()):
        lowest = alike[bisect_right(alike, result) - 1]
        grouped[lowest] = grouped.get(lowest, 0) + number
    return grouped


def _afford(work: int) -> None:
    if work > MOST_WORK:
        raise NoOdds(f"counting its rolls is past the limit of {MOST_WORK:,} operations")


def _combined(left: Ways, right: Ways, combine: Callable[[int, int], int]) -> Ways:
    _afford(len(left) * len(right))
    ways: Counter[int] = Counter()
    for a, a_ways in left.items():
        for b, b_ways in right.items():
            ways[combine(a, b)] += a_ways * b_ways
    return ways


def _added(count: int, sides: int) -> Ways:
    _afford(count * count * sides)
    ways = [1]
    for _ in range(count):
        # One more die: each total gathers a window of `sides` totals before it.
        running = [*[0] * sides, *accumulate([*ways, *[0] * (sides - 1)])]
        ways = [high - low for low, high in zip(running, running[sides:], strict=False)]
    return dict(enumerate(ways, count))


def _kept(dice: Dice) -> Ways:
    """Take the faces from best to worst, choosing how many dice show each, until enough are kept."""
    _afford(dice.sides**2 * dice.kept**2 * dice.count // 2)
    ways: Counter[int] = Counter()
    partial: Mapping[tuple[int, int], int] = {(0, 0): 1}  # by dice placed and their total
    for worse in reversed(range(dice.sides)):
        face = worse + 1 if dice.keep == "highest" else dice.sides - worse
        following: Counter[tuple[int, int]] = Counter()
        for (placed, total), count in partial.items():
            left, wanted = dice.count - placed, dice.kept - placed
            for showing in range(wanted):
                following[placed + showing, total + showing * face] += count * comb(left, showing)
            enough = sum(comb(left, showing) * worse ** (left - showing) for showing in range(wanted, left + 1))
            ways[total + wanted * face] += count * enough
        partial = following
    return {total: count for total, count in ways.items() if count}
