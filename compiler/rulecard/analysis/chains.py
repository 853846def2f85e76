"""Where a chain of chances ends up, loops included, in exact fractions."""

from collections.abc import Hashable, Mapping
from fractions import Fraction

Chances = dict[Hashable, Fraction]


def add(chances: Chances, key: Hashable, chance: Fraction) -> None:
    chances[key] = chances[key] + chance if key in chances else chance


def absorbed(start: Chances, nodes: Mapping[Hashable, Chances], endless: Hashable) -> Chances:
    """The chance of each ending: of each key that is not one of the `nodes`, or of a loop with no way out.

    Each node in turn is taken out, and what led to it is led straight to where it goes.
    """
    start, left = dict(start), {node: dict(exits) for node, exits in nodes.items()}
    while left:
        node, exits = left.popitem()
        leaving = 1 - exits.pop(node, Fraction(0))
        onward = {key: chance / leaving for key, chance in exits.items()} if leaving else {endless: Fraction(1)}
        for other in (start, *left.values()):
            if share := other.pop(node, None):
                for key, chance in onward.items():
                    add(other, key, share * chance)
    return start
