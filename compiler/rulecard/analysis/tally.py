"""Sums over runs. They are whole numbers, so they come out the same however the runs were shared out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rulecard.analysis.measures import Measure

Counts = Mapping[Measure, int]


@dataclass
class Sums:
    """For each measure, the sums over runs from which its share, mean and variance are worked out."""

    runs: Counter[Measure] = field(default_factory=Counter)  # in which the measure was not 0
    total: Counter[Measure] = field(default_factory=Counter)
    squares: Counter[Measure] = field(default_factory=Counter)

    def add(self, counts: Counts) -> None:
        for measure, count in counts.items():
            if count:
                self.runs[measure] += 1
                self.total[measure] += count
                self.squares[measure] += count * count

    def merge(self, other: "Sums") -> None:
        self.runs.update(other.runs)
        self.total.update(other.total)
        self.squares.update(other.squares)


@dataclass
class Tally:
    """The sums of some runs.

    `ours` is the pack's. With another pack, the rest hold its sums, and those of the differences run by run.
    """

    runs: int = 0
    ours: Sums = field(default_factory=Sums)
    theirs: Sums = field(default_factory=Sums)
    in_count: Sums = field(default_factory=Sums)
    in_presence: Sums = field(default_factory=Sums)

    def add(self, sides: Sequence[Counts]) -> None:
        self.runs += 1
        self.ours.add(ours := sides[0])
        for theirs in sides[1:]:
            self.theirs.add(theirs)
            pairs = {each: (ours.get(each, 0), theirs.get(each, 0)) for each in ours.keys() | theirs.keys()}
            self.in_count.add({each: one - other for each, (one, other) in pairs.items()})
            self.in_presence.add({each: bool(one) - bool(other) for each, (one, other) in pairs.items()})

    def merge(self, other: "Tally") -> None:
        self.runs += other.runs
        self.ours.merge(other.ours)
        self.theirs.merge(other.theirs)
        self.in_count.merge(other.in_count)
        self.in_presence.merge(other.in_presence)
