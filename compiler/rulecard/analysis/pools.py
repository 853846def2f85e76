"""Exact odds of dice that are counted, rolled again, exploding or Fate dice."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from math import comb

from rulecard.model import limits
from rulecard.model.dice import is_rerolled, worth
from rulecard.model.expressions import Dice

Ways = Mapping[int, int]


def work_of(dice: Dice) -> int:
    """About how many operations `pool_ways` takes."""
    if dice.keep:
        return dice.sides**2 * dice.kept * dice.count**2
    values = (2 if dice.counting else dice.sides) * (limits.EXPLOSIONS + 1 if dice.explodes else 1)
    return (dice.count * values) ** 2 // 2 + dice.sides * limits.EXPLOSIONS**2


def pool_ways(dice: Dice) -> Ways:
    first, one = _single(replace(dice, count=1))
    if dice.keep:
        return _kept(dice, first)
    if one.keys() == {0, 1}:
        return dict(enumerate(binomial(dice.count, one[1], one[0])))
    return added_up(dice, {dice.count: 1})[0]


def added_up(dice: Dice, sizes: Ways) -> tuple[Ways, int]:
    """The ways to each result, given those to each number of dice; and the ways for the most dice to fall.

    By Horner's rule, all the sizes together take no longer than the largest: each joins when so many dice are left.
    """
    _, one = _single(replace(dice, count=1))
    ways, falls, faces = {0: sizes[max(sizes)]}, 1, sum(one.values())
    for left in reversed(range(max(sizes))):
        before, ways, falls = ways, defaultdict(int), falls * faces
        for value, weight in one.items():
            for total, count in before.items():
                ways[total + value] += count * weight
        if left in sizes:
            ways[0] += sizes[left] * falls
    return dict(ways), falls


def binomial(size: int, good: int, bad: int) -> list[int]:
    """The ways to each number of successes in `size` tries, each of which has so many ways to go well and badly."""
    if not bad:
        return [*[0] * size, good**size]
    ways = [bad**size]
    for n in range(size):
        ways.append(ways[-1] * ((size - n) * good) // ((n + 1) * bad))
    return ways


@lru_cache(maxsize=16)  # a pool whose size was rolled is asked for in every size
def _single(die: Dice) -> tuple[Ways, Ways]:
    """The ways to each face that stands after any re-roll, and to each worth."""
    faces = range(1, die.sides + 1)
    again = sum(is_rerolled(die, face) for face in faces)
    first = {face: again + die.sides * (not is_rerolled(die, face)) if again else 1 for face in faces}
    return first, _one_die(die, first, limits.EXPLOSIONS if die.explodes else 0)


def _one_die(dice: Dice, faces: Ways, explosions: int) -> Ways:
    further = _one_die(dice, dict.fromkeys(faces, 1), explosions - 1) if explosions else {0: 1}
    ways, scale = Counter[int](), sum(further.values())
    for face, weight in faces.items():
        for more, count in further.items() if face == dice.sides else [(0, scale)]:
            ways[worth(dice, face) + more] += weight * count
    return ways


def _kept(dice: Dice, faces: Ways) -> Ways:
    """Take the faces from best to worst, choosing how many dice show each."""
    partial = Counter({(0, 0): 1})  # by dice placed and the total of those that are kept
    for face in sorted(faces, reverse=dice.keep == "highest"):
        partial, before = Counter(), partial
        for (placed, total), count in before.items():
            for showing in range(dice.count - placed + 1):
                kept = max(0, min(showing, dice.kept - placed))
                ways = comb(dice.count - placed, showing) * faces[face] ** showing
                partial[placed + showing, total + kept * face] += count * ways
    return {total: count for (placed, total), count in partial.items() if placed == dice.count}
