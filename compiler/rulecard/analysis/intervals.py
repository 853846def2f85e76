"""Estimates with confidence intervals."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A figure, and the ends of its confidence interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)

    @property
    def excludes_zero(self) -> bool:
        return not self.low <= 0 <= self.high


def deviations(questions: int = 1) -> float:
    """How wide intervals must be for this many to hold all together (Bonferroni)."""
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / max(questions, 1))


_USUAL = deviations()


def share(successes: int, runs: int) -> Estimate:
    """Wilson's interval, which holds up near 0 and 1."""
    weight = runs + _USUAL**2
    centre = (successes + _USUAL**2 / 2) / weight
    margin = _USUAL * sqrt(successes * (runs - successes) / runs + _USUAL**2 / 4) / weight
    return Estimate(
        successes / runs, centre - margin if successes else 0.0, centre + margin if successes < runs else 1.0
    )


def mean(total: int, squares: int, runs: int, width: float = _USUAL) -> Estimate:
    """The normal interval, with one more unit of variance so that what was never seen is not taken as impossible."""
    spread = (runs * squares - total * total) / max(runs - 1, 1)
    margin = width * sqrt(spread + 1) / runs
    return Estimate(total / runs, total / runs - margin, total / runs + margin)
