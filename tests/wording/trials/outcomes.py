"""All that a generated rule can do, over every roll and every choice, from a few starting states."""

from collections import Counter
from fractions import Fraction

from rulecard.analysis.odds import branches
from rulecard.engine.effects import Flavour, Instruction
from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, Refused, first_state, step
from rulecard.game.actions import Grant, SetFacts, Signal, Use
from rulecard.game.narration import Narrator

_MOST_STEPS = 1_500  # from one starting state
_STARTS = [
    ("abe", {}),
    (
        "bea",
        {
            "wet": True,
            "gold": 3,
            "coins": 0,
            "abe.packs": 2,
            "bea.packs": 0,
            "food": 2,
            "scars": 1,
            "abe.lame": True,
            "leader": "cal",
            "team": ["bea"],
        },
    ),
    (
        "abe",
        {
            "dark": True,
            "gold": 2,
            "coins": 3,
            "abe.packs": 3,
            "bea.packs": 3,
            "food": 5,
            "bounty": 0,
            "wind": "fresh",
            "tolls": [1, 3, 0],
            "camp": "D4",
        },
    ),
    (
        "cal",
        {
            "wet": True,
            "dark": True,
            "gold": -3,
            "coins": -1,
            "abe.packs": 0,
            "bea.packs": -1,
            "bea.lame": True,
            "cal.lame": True,
            "team": ["cal", "abe"],
        },
    ),
    ("abe", {"lost": True, "gold": 1, "food": 0, "bounty": 2, "tolls": [], "leader": "abe", "bea.load": 5}),
    (
        "bea",
        {
            "wet": True,
            "lost": True,
            "gold": 7,
            "coins": 2,
            "abe.packs": -1,
            "bea.packs": 2,
            "food": 3,
            "wind": "gale",
            "cal.skills": ["hardy"],
            "winter": True,
        },
    ),
    ("cal", {"dark": True, "lost": True, "food": -1, "scars": 2, "bea.lame": True, "team": ["abe", "bea"]}),
    ("bea", {"wet": True, "dark": True, "lost": True, "gold": 2, "food": 2, "abe.lame": True, "bea.lame": True}),
]


class _Unknown(Exception):
    """There are too many paths, or the rule divides by zero, which is its author's mistake and not a result."""


def outcomes(pack, name):
    """One for each start, or None where it is not known. See `_Walk.after` for their form."""
    rule, found = pack.rules[name], []
    for rider, facts in _STARTS:
        given = {"option": {name: True}, "ability": {"abe.skills": [name]}}.get(rule.kind, {})
        actions = [SetFacts(facts | given), *([Grant(name)] if rule.table else []), Signal("march", {"rider": rider})]
        triggers = pack.meaning.behaviour(name).triggers
        actions += [Use(name)] if "use" in triggers else []
        actions += [Grant(name), Grant(name)] if "repeat" in triggers else []
        try:
            found.append(_Walk(pack, name).after(first_state(pack), actions, (), ()))
        except _Unknown:
            found.append(None)
    return found


class _Walk:
    def __init__(self, pack, name):
        self.pack, self.name, self.steps = pack, name, 0

    def after(self, state, actions, answers, told):
        """An ending, the exact chances of several outcomes, or someone's choice among several.

        Rolls and choices that change nothing leave no trace, and those in a row count as one. So two outcomes are
        equal only if the players can bring about the same, knowing the same.
        """
        if not actions:
            return "ending", self._plain(state), told
        if (steps := self.steps + 1) > _MOST_STEPS:
            raise _Unknown
        self.steps = steps
        result = step(self.pack, state, actions[0], Inputs(answers), narrate=True)
        if isinstance(result, Refused):
            assert not (isinstance(actions[0], SetFacts) and result.code.startswith(("bad-", "unknown"))), result
            if "divides by zero" in result.message:
                raise _Unknown
            return self.after(state, actions[1:], (), (*told, "refused"))
        if not isinstance(result, Asked):
            return self.after(result.state, actions[1:], (), (*told, *self._told(result)))
        question = result.question
        if question.dice:
            chances = Counter()
            ways = branches(question.dice, question.alike)
            for roll, number in ways.items():
                chance = Fraction(number, sum(ways.values()))
                outcome = self.after(state, actions, (*answers, roll), told)
                for each, share in outcome[1] if outcome[0] == "roll" else [(outcome, Fraction(1))]:
                    chances[each] += chance * share
            return ("roll", frozenset(chances.items())) if len(chances) > 1 else next(iter(chances))
        assert question.options, question
        chooser, choices = f"choice of {question.player}", set()
        for option in question.options:
            outcome = self.after(state, actions, (*answers, option.value), told)
            choices |= outcome[1] if outcome[0] == chooser else {outcome}
        return (chooser, frozenset(choices)) if len(choices) > 1 else choices.pop()

    def _told(self, done):
        if any(isinstance(each, Instruction | Flavour) for each in done.effects):
            effects = Narrator(self.pack).outcome(done).effects
            yield from (each.text for each in effects if isinstance(each, Instruction | Flavour))
        if done.data:
            yield repr(sorted(done.data.items()))

    def _plain(self, state):
        things = {name: (sorted(each.fields.items()), each.revealed) for name, each in state.things.items()}
        live = sorted((each.rule, sorted(state.memory.get(each.serial, {}).items())) for each in state.copies)
        parts = (state.facts, state.collections, things, state.spent, state.piles)
        return repr([*(sorted(each.items()) for each in parts), live]).replace(self.name, "trial")
