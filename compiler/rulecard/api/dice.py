"""Where a game's dice come from."""

import operator
import secrets
from collections.abc import Callable

from rulecard.engine.seeded import DiceSource, SeededDice
from rulecard.game.journal.journal import Journal

Die = Callable[[int], int]
"""Given the sides of one die, gives its face."""


def seeded(seed: int | None) -> SeededDice:
    return SeededDice(secrets.randbits(64) if seed is None else operator.index(seed))


def own_dice(journal: Journal) -> SeededDice | None:
    """The dice that a saved game goes on with: from its seed if it began so, and otherwise asked for."""
    return seeded(journal.seed) if journal.rolls else None


def callers_dice(die: object, seed: int | None = None) -> DiceSource:
    if not callable(die):
        raise TypeError(f"`dice` can't be {die!r}. Give a function from the sides of a die to its face.")
    if seed is not None:
        raise TypeError("Give `seed` or your own `dice`, not both.")

    def face(sides: int) -> int:
        if not 1 <= (rolled := operator.index(die(sides))) <= sides:
            raise ValueError(f"Your dice gave {rolled} for a die with the faces 1 to {sides}.")
        return rolled

    return lambda count, sides, _: [face(sides) for _ in range(count)]
