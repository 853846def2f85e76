"""Seeded dice. Each die depends only on the seed and on how many were rolled before it.

So a seed gives the same game on any Python, and undo does not buy a new roll. The mixer is SplitMix64.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

DiceSource = Callable[[int, int, int], Sequence[int]]
"""Given how many dice, their sides, and how many the game has rolled so far, gives their faces."""

_MASK = 2**64 - 1


@dataclass(frozen=True, slots=True)
class SeededDice:
    seed: int

    def __call__(self, count: int, sides: int, position: int) -> list[int]:
        faces = []
        for index in range(position + 1, position + count + 1):
            bits = (self.seed + index * 0x9E3779B97F4A7C15) & _MASK
            bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
            bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
            # Scaling 64 bits down favours no face by more than one part in 10¹⁵.
            faces.append(((bits ^ (bits >> 31)) * sides >> 64) + 1)
        return faces
