"""Throws dice in every way at once."""

from typing import Any, NamedTuple

from rulecard.analysis.odds import branches, ways_of_sizes
from rulecard.analysis.walk.effort import SUMS_IN_A_PATH
from rulecard.analysis.walk.replay import Ending, Replay
from rulecard.analysis.walk.spreads import Cost, Spread, certain
from rulecard.analysis.walk.worlds import World
from rulecard.model.dice import is_pool
from rulecard.model.expressions import Dice


class _Sizes(NamedTuple):
    """Pools that differ only in size: the largest, and the ways to each number of dice."""

    largest: Dice
    ways: tuple[tuple[int, int], ...]


def throw(replay: Replay, world: World, dice: Dice, ranges: tuple[int, ...] = ()) -> Spread[Ending]:
    ways = branches(dice, ranges)
    if replay.counting[0]:
        operations, rolls = world.scene.used
        world = replay.worlds.changed(world, used=(operations + dice.count, rolls))
    replay.effort.spend(len(ways) / SUMS_IN_A_PATH)
    return Spread({(world, result): n for result, n in ways.items()}, sum(ways.values()), cost=Cost(dice.count))


def throw_pools(replay: Replay, pools: Spread[Ending]) -> Spread[Ending]:
    """Each ending has the dice of a pool, or None for an empty one. Any other value is left as it is."""

    def follow(world: World, pool: Any) -> Spread[Ending]:
        if type(pool) is Dice:
            return throw(replay, world, pool)
        if type(pool) is not _Sizes:
            return certain((world, 0 if pool is None else pool))
        ways, total = ways_of_sizes(pool.largest, dict(pool.ways))
        replay.effort.spend(len(ways) * pool.largest.count * (1 + total.bit_length() / 2_000) / SUMS_IN_A_PATH)
        return Spread({(world, result): n for result, n in ways.items()}, total, cost=Cost(pool.largest.count))

    # Marks and counted operations tell the sizes apart.
    return replay.then(pools if pools.marks or replay.counting[0] else _together(pools), follow)


def _together(pools: Spread[Ending]) -> Spread[Ending]:
    """A pool whose size was rolled comes in most sizes up to its largest, and those are quicker to throw as one."""
    alike: dict[tuple[World, int], dict[int, tuple[Dice, int]]] = {}
    ways: dict[Ending, int] = {}
    for (world, dice), number in pools.ways.items():
        if type(dice) is Dice and is_pool(dice) and not (dice.keep or dice.digits):
            alike.setdefault((world, dice.target), {})[dice.count] = dice, number
        else:
            ways[world, dice] = number
    for (world, _), sizes in alike.items():
        if len(sizes) > max(max(sizes) / 2, 2):
            together = _Sizes(sizes[max(sizes)][0], tuple([(size, number) for size, (_, number) in sizes.items()]))
            ways[world, together] = 1  # its results carry the ways
        else:
            ways.update({(world, dice): number for dice, number in sizes.values()})
    return Spread(ways, pools.total, cost=pools.cost)
