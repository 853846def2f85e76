"""The limits on the work of a walk, and reports of its progress."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rulecard.analysis.odds import NoOdds

MOST_STATES = 20_000
MOST_PATHS = 400_000
SUMS_IN_A_PATH = 60
"""How many small sums take as long as one path."""
_BETWEEN_REPORTS = 2_000

T = TypeVar("T")
Progress = Callable[[float], object]
"""Is told, now and then, what share of the limit on work has been used."""


class TooManyStates(NoOdds):
    """Exact odds would take more work than the limits allow."""


class Effort:
    """Work is counted in paths: one for each time that a piece of the rules is run."""

    def __init__(self, progress: Progress | None = None) -> None:
        self.paths = self._next_look = 0.0
        self._progress, self._most = progress, float(MOST_PATHS)

    @contextmanager
    def at_most(self, paths: float) -> Iterator[None]:
        """A lower limit, for work that would only sharpen an answer."""
        usual, self._most, self._next_look = self._most, min(self._most, self.paths + paths), 0
        try:
            yield
        finally:
            self._most = usual

    def spend(self, paths: float) -> None:
        self.paths += paths
        if self.paths > self._next_look:
            self.expect(0)
            self._next_look = min(self.paths + _BETWEEN_REPORTS, self._most)
            if self._progress:
                self._progress(self.paths / MOST_PATHS)

    def expect(self, paths: float) -> None:
        """Refuse now, and not after working up to the limit."""
        if self.paths + paths > self._most:
            raise TooManyStates(f"there are more than {MOST_PATHS:,} paths to follow")

    def hold(self, states: int) -> None:
        if states > MOST_STATES:
            raise TooManyStates(f"the game can be in more than {MOST_STATES:,} different states")

    def paced(self, items: Collection[T]) -> Iterator[T]:
        """The items, unless at the pace of the last few the rest would go far past the limit."""
        look, before = 4, self.paths
        for done, item in enumerate(items):
            if done == look:
                if done > 4:  # the first few do work that the others share
                    self.expect((self.paths - before) / (done / 2) * (len(items) - done) / 2)
                look, before = look * 2, self.paths
            yield item
