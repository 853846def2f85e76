"""Timing two sides of one job, in turns, so that a busy machine slows both alike."""

import gc
import os
import time
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

HEADING = "| Work | Rulecard | Beside | Its cost | Ratio | Goal | |\n|---|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Comparison:
    """`ours` and `theirs` are costs. `allowed` is the most that ours may be, as a multiple of theirs."""

    work: str
    beside: str
    ours: float
    theirs: float
    allowed: float | None
    unit: str = "s"

    @property
    def met(self):
        return self.allowed is None or self.ours <= self.allowed * self.theirs

    def cells(self):
        goal = "" if self.allowed is None else self._ratio(self.allowed, "g")
        verdict = "" if self.allowed is None else "met" if self.met else "SHORT"
        ratio = self._ratio(self.ours / self.theirs, ".1f")
        return [self.work, self._cost(self.ours), self.beside, self._cost(self.theirs), ratio, goal, verdict]

    def __str__(self):
        return f"| {' | '.join(self.cells())} |"

    def _ratio(self, ratio, style):
        if self.unit == "s" and ratio <= 1:
            return f"{1 / ratio:{style}}× as fast"
        return f"{ratio:{style}}× the {'time' if self.unit == 's' else 'memory'}"

    def _cost(self, cost):
        if self.unit != "s":
            return f"{cost / 1e6:.1f} MB"
        scale, unit = next((pair for pair in ((1, "s"), (1e-3, "ms")) if cost >= pair[0]), (1e-6, "µs"))
        return f"{cost / scale:.3g} {unit}"


def cpu_time(work: Callable[[], object], each=1):
    """A side for `typical`: CPU seconds for one of the `each` things that `work` does."""

    def side():
        gc.collect()
        start = time.process_time()
        work()
        return (time.process_time() - start) / each

    return side


@contextmanager
def on_one_core():
    """With the processes that it starts. Two cores of a shared machine can differ in speed by nearly twice."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    os.sched_setaffinity(0, {min(cores := os.sched_getaffinity(0))})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def typical(rounds, *sides):
    return [median(costs) for costs in zip(*([side() for side in sides] for _ in range(rounds)), strict=True)]


def agree(ours, theirs, what):
    if ours != theirs:
        raise SystemExit(f"The two sides disagree on {what}:\n  Rulecard: {ours!r:.600}\n  the peer: {theirs!r:.600}")
