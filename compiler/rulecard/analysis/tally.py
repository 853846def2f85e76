"""Sums over runs. They are whole numbers, so they come out the same however the runs were shared out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from rulecard.analysis.measures import Measure

Counts = Mapping[Measure, int]


@dataclass
class Sums:
    """For each measure, the sums over runs from which its share, mean and variance are worked out."""

    runs: Counter[Measure] = field(default_factory=Counter)  # in which the measure was not 0
    total: Counter[Measure] = field(default_factory=Counter)
    squares: Counter[Measure] = field(default_factory=Counter)

    def add(self, runs: Iterable[Counts]) -> None:
        for (measure, count), times in Counter(chain.from_iterable(each.items() for each in runs)).items():
            if count:
                self.runs[measure] += times
                self.total[measure] += times * count
                self.squares[measure] += times * count * count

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

    def add(self, runs: Sequence[Sequence[Counts]]) -> None:
        """Each run has the counts of one pack, or of two."""
        self.runs += len(runs)
        self.ours.add(sides[0] for sides in runs)
        compared = [sides for sides in runs if len(sides) > 1]
        self.theirs.add(theirs for _, theirs in compared)
        pairs = [
            {each: (ours.get(each, 0), theirs.get(each, 0)) for each in ours.keys() | theirs.keys()}
            for ours, theirs in compared
        ]
        self.in_count.add({each: one - other for each, (one, other) in run.items()} for run in pairs)
        self.in_presence.add({each: bool(one) - bool(other) for each, (one, other) in run.items()} for run in pairs)

    def merge(self, other: "Tally") -> None:
        self.runs += other.runs
        self.ours.merge(other.ours)
        self.theirs.merge(other.theirs)
        self.in_count.merge(other.in_count)
        self.in_presence.merge(other.in_presence)
