"""Exact distributions, in whole numbers over one denominator."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
V = TypeVar("V", bound=Hashable)

Marks = dict[Hashable, int]
"""For each thing that may have happened on the way to an ending, in how many of its ways it did, once or more."""

_FINEST = 2**160


class Cost(NamedTuple):
    """The most that any path uses of what the engine limits."""

    operations: int = 0
    rolls: int = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self[0] + other[0], self[1] + other[1])


FREE = Cost()


class Spread(Generic[T]):
    """The ways to come to each ending, out of `total`. It is not changed once it is made.

    What matters only to the report is kept in `marks`, apart from the endings, so that it does not multiply them.
    """

    __slots__ = ("cost", "marks", "total", "ways")

    def __init__(
        self, ways: dict[T, int], total: int = 1, marks: dict[T, Marks] | None = None, cost: Cost = FREE
    ) -> None:
        self.ways, self.total, self.marks, self.cost = ways, total, marks or {}, cost

    def chance(self, ending: T) -> Fraction:
        return Fraction(self.ways.get(ending, 0), self.total)

    def mapped(self, change: Callable[[T], U]) -> "Spread[U]":
        return self.marked(lambda ending: (change(ending), ()))

    def marked(self, change: Callable[[T], tuple[U, Iterable[Hashable]]]) -> "Spread[U]":
        """`change` gives each ending's new form, and what to mark on every way to it."""
        ways: dict[U, int] = {}
        marks: dict[U, Marks] = {}
        for ending, number in self.ways.items():
            new, labels = change(ending)
            ways[new] = ways.get(new, 0) + number
            if labels or ending in self.marks:
                own = self.marks.get(ending, {}) | dict.fromkeys(labels, number)
                if new in marks:
                    _add(marks[new], own, 1)
                else:
                    marks[new] = own
        return Spread(ways, self.total, marks, self.cost)

    def then(self, following: "Mapping[T, Spread[U]]", join: Callable[[T, U], V] | None = None) -> "Spread[Any]":
        """What comes of each ending being followed by its own spread. `join` makes one ending of the two."""
        common = lcm(*{each.total for each in following.values()})
        ways: dict[Any, int] = {}
        marks: dict[Any, Marks] = {}
        for ending, number in self.ways.items():
            after, before = following[ending], self.marks.get(ending)
            scale = common // after.total
            share = number * scale
            for later, count in after.ways.items():
                new = later if join is None else join(ending, later)
                ways[new] = ways.get(new, 0) + share * count
                if later in after.marks:
                    _add(marks.setdefault(new, {}), both(number, before, count, after.marks[later]), scale)
                elif before:
                    _add(marks.setdefault(new, {}), before, scale * count)
        return Spread(ways, self.total * common, marks, self.cost.plus(dearest(following.values())))

    def reduced(self) -> "Spread[T]":
        divisor = gcd(self.total, *self.ways.values(), *(n for each in self.marks.values() for n in each.values()))
        return self._scaled(lambda number: number // divisor)

    def rounded(self, rest: T) -> "Spread[T]":
        """With short numbers, which the depths of a loop would square again and again. What is lost goes to `rest`."""
        if self.total <= _FINEST:
            return self
        short = self._scaled(lambda number: number * _FINEST // self.total)
        short.ways[rest] = short.ways.get(rest, 0) + _FINEST - sum(short.ways.values())
        return short

    def _scaled(self, scale: Callable[[int], int]) -> "Spread[T]":
        ways = {ending: scaled for ending, number in self.ways.items() if (scaled := scale(number))}
        marks = {
            ending: {label: scale(number) for label, number in each.items()}
            for ending, each in self.marks.items()
            if ending in ways
        }
        return Spread(ways, scale(self.total), marks, self.cost)

    def solved(self, again: T) -> "Spread[T]":
        """Where it ends in the end, if the ending `again` means that it starts over. There must be another ending."""
        staying, total = self.ways[again], self.total
        # However many times it goes round, weighed by chance: a geometric series, in all and without each mark.
        rounds = Fraction(total, total - staying)
        marked = {
            label: rounds - Fraction(total, total - staying + n) for label, n in self.marks.get(again, {}).items()
        }
        common = lcm(rounds.denominator, *(each.denominator for each in marked.values()))
        marks = {label: int(each * common) for label, each in marked.items()}
        looping = Spread({again: int(rounds * common)}, common, {again: marks} if marks else None)
        leaving = {ending: number for ending, number in self.ways.items() if ending != again}
        return looping.then({again: Spread(leaving, total, self.marks, self.cost)}).reduced()


def certain(ending: T) -> Spread[T]:
    return Spread({ending: 1})


def both(first_ways: int, first: Marks | None, second_ways: int, second: Marks | None) -> Marks:
    """The marks of one stretch of a path and then another."""
    marks = {label: number * second_ways for label, number in first.items()} if first else {}
    for label, number in (second or {}).items():
        marks[label] = marks.get(label, 0) + (first_ways - (first.get(label, 0) if first else 0)) * number
    return marks


def dearest(spreads: Iterable[Spread[Any]]) -> Cost:
    costs = {each.cost for each in spreads}
    return costs.pop() if len(costs) == 1 else Cost(*map(max, zip(FREE, *costs, strict=True)))


def _add(marks: Marks, more: Marks, times: int) -> None:
    known = marks.get
    for label, number in more.items():
        marks[label] = known(label, 0) + number * times
