"""Walks every way in which one step can go, by answering its dice questions in turn."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.chains import Chances, absorbed, add
from rulecard.analysis.odds import NoOdds, ways_of
from rulecard.analysis.redirects import Redirects
from rulecard.analysis.relevance import without_the_irrelevant
from rulecard.engine.effects import Drawn, Effect
from rulecard.engine.notes import Offered
from rulecard.engine.questions import Open, Question
from rulecard.engine.run import Inputs
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done, Performs, Refused, step
from rulecard.game import stepping
from rulecard.game.actions import RollOn
from rulecard.game.narration import Narrator
from rulecard.model.checked.statements import Refuse
from rulecard.model.expressions import Dice
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack

MOST_STATES = 20_000
MOST_PATHS = 400_000
LOOP_PATHS = 8_000
"""How many paths are followed round loops that can't be solved, shared out by the chance of each state."""
NEGLIGIBLE = Fraction(1, 10**12)
_LONGEST_PLAIN_PATH = 60  # in answers; past it, a path is taken to be in a loop

UNEXPLORED = "unexplored"
"""The ending of the paths round a loop that were left off."""
ENDLESS = Refused("limit", "The rolls lead to further rolls for ever.")

Ending = Done | Refused | Asked
"""`Asked` only for a path that was cut short, because it had what the caller `sought`."""


class TooManyStates(NoOdds):
    pass


@dataclass(frozen=True)
class _Junction:
    key: Hashable
    found: bool


@lru_cache(maxsize=256)
def branches(dice: Dice, alike: tuple[int, ...]) -> list[tuple[int, Fraction]]:
    """One result for each range that the rule tells apart, with the chance of that range."""
    ways = ways_of(dice)
    grouped: dict[int, int] = {}
    for result, number in ways.items():
        lowest = alike[bisect_right(alike, result) - 1] if alike else result
        grouped[lowest] = grouped.get(lowest, 0) + number
    total = sum(grouped.values())
    return [(result, Fraction(number, total)) for result, number in sorted(grouped.items())]


class Walk:
    """`observed` names the facts and fields that the caller will look at in the states that it is given."""

    def __init__(self, pack: Pack, assumptions: Assumptions, observed: Iterable[str] = ()) -> None:
        lean, self.relevant = without_the_irrelevant(pack, observed)
        self.redirects = Redirects(lean)
        self.pack, self.assumptions = self.redirects.pack, assumptions
        self.paths = 0
        self._can_refuse = any(
            isinstance(node, Refuse) for node in walk(*lean.checked)
        )  # and so take back what was drawn
        self._met: dict[Question, Any] = {}  # with their answers
        self._unworded = False

    def spend(self, paths: int) -> None:
        self.paths += paths
        if self.paths > MOST_PATHS:
            raise TooManyStates(f"there are more than {MOST_PATHS:,} paths to follow")

    def endings(
        self,
        state: State,
        action: Performs,
        sort: Callable[[Ending], Hashable],
        sought: Callable[[Sequence[Effect]], bool] = lambda _: False,
        weight: Fraction = Fraction(1),
    ) -> Chances:
        """The chance of each key that `sort` gives an ending, and of `UNEXPLORED`.

        `sort` must take no notice of rows that only sent the draw on, except through `sought`.
        """
        unwalked: list[tuple[_Junction, Asked]] = []
        junctions: dict[Hashable, Chances] = {}
        allowance = max(20, int(LOOP_PATHS * weight))

        def from_here(first: Ending) -> Chances:
            nonlocal allowance
            found: Chances = {}
            plain: list[tuple[Fraction, Asked]] = []
            looping: list[tuple[Fraction, int, Asked]] = []  # the likeliest first
            order = count()

            def place(ending: Ending, chance: Fraction, before: Asked | None) -> None:
                if not isinstance(ending, Asked) or (not self._can_refuse and sought(ending.effects)):
                    add(found, sort(ending), chance)
                elif before and (key := self._junction_key(action, before, ending)):
                    junction = _Junction(key, sought(ending.effects))
                    if junction not in junctions:
                        junctions[junction] = {}
                        unwalked.append((junction, ending))
                    add(found, junction, chance)
                elif before and _has_looped(ending, first):
                    heapq.heappush(looping, (-chance, next(order), ending))
                else:
                    plain.append((chance, ending))

            place(first, Fraction(1), None)
            while plain or (looping and allowance > 0 and -looping[0][0] > NEGLIGIBLE):
                if plain:
                    chance, asked = plain.pop()
                else:
                    negated, _, asked = heapq.heappop(looping)
                    chance, allowance = -negated, allowance - len(_answers_to(asked.question))
                for result, share in _answers_to(asked.question):
                    place(self._step(state, action, (*asked.answers, result)), chance * share, asked)
            for negated, _, _ in looping:
                add(found, UNEXPLORED, -negated)
            return found

        start = from_here(self._step(state, action, ()))
        while unwalked:
            junction, asked = unwalked.pop()
            junctions[junction] = from_here(asked)
        if not junctions:
            return start
        ended = absorbed(start, junctions, ENDLESS)
        if endless := ended.pop(ENDLESS, None):
            add(ended, sort(ENDLESS), endless)
        return ended

    def _junction_key(self, action: Performs, before: Asked, now: Asked) -> Hashable | None:
        """Only the first question of a fresh roll is one, and only where the draw is the whole request."""
        fresh = isinstance(action, RollOn) and any(map(Redirects.is_mark, now.effects[len(before.effects) :]))
        return self.redirects.junction(now.effects) if fresh else None

    def _step(self, state: State, action: Performs, answers: tuple[Any, ...]) -> Ending:
        self.spend(1)
        self._unworded = False
        ending = step(self.pack, state, action, Inputs(answers, policy=self._assume), narrate=False)
        if self._unworded or isinstance(ending, Refused):  # again in full words, which are too slow to make always
            return stepping.step(self.pack, state, action, Inputs(answers, policy=self.assumptions.noting))
        return ending

    def _assume(self, question: Question) -> Any:
        if question.kind == "dice":
            raise Open(question)
        if question not in self._met:
            self._met[question], self._unworded = self.assumptions.answer(Narrator(self.pack).question(question)), True
        # What an offer says depends on the game, which its note shows only when a step narrates.
        self._unworded |= isinstance(question.note, Offered)
        return self._met[question]


def _answers_to(question: Question) -> list[tuple[int, Fraction]]:
    assert question.dice
    return branches(question.dice, question.alike)


def _has_looped(asked: Asked, first: Ending) -> bool:
    assert isinstance(first, Asked)
    rows = [effect.cause.rule for effect in asked.effects[len(first.effects) :] if isinstance(effect, Drawn)]
    return len(set(rows)) < len(rows) or len(asked.answers) - len(first.answers) > _LONGEST_PLAIN_PATH
