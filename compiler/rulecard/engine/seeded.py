"""Seeded dice. Each die depends only on the seed and on how many were rolled before it.

So a seed gives the same game on any Python, and undo does not buy a new roll. The mixer is SplitMix64.
"""

import struct
from collections.abc import Callable, Sequence

from rulecard.model.records import record

DiceSource = Callable[[int, int, int], Sequence[int]]
"""Given how many dice, their sides, and how many the game has rolled so far, gives their faces."""

BATCH = 32
_GAMMA = 0x9E3779B97F4A7C15
_ONES = sum(1 << 128 * lane for lane in range(BATCH))
_MASKS = (2**64 - 1) * _ONES
_STEPS = sum(lane * _GAMMA << 128 * lane for lane in range(BATCH))
_unpack = struct.Struct("<" + "Q8x" * BATCH).unpack


def mixed(seed: int, position: int) -> tuple[int, ...]:
    """64 random bits for each of the `BATCH` dice that follow the first `position`.

    They are mixed side by side in one long number, 128 bits apart, which is several times faster than one by one.
    """
    bits = (((seed + (position + 1) * _GAMMA) % 2**64) * _ONES + _STEPS) & _MASKS
    bits = ((bits ^ bits >> 30) & _MASKS) * 0xBF58476D1CE4E5B9 & _MASKS
    bits = ((bits ^ bits >> 27) & _MASKS) * 0x94D049BB133111EB & _MASKS
    return _unpack((bits ^ bits >> 31).to_bytes(16 * BATCH, "little"))


@record
class SeededDice:
    seed: int

    def __call__(self, count: int, sides: int, position: int) -> list[int]:
        bits = [each for start in range(position, position + count, BATCH) for each in mixed(self.seed, start)]
        # Scaling 64 bits down favours no face by more than one part in 10¹⁵.
        return [(each * sides >> 64) + 1 for each in bits[:count]]
