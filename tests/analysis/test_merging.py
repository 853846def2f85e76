"""Odds through the rules on ordinary games, which are out of reach unless equal states are merged."""

import random
from collections import Counter
from fractions import Fraction
from math import comb

import icepool
import pytest

from generated_rules import PoolWriter, TooLong, Writer, by_brute_force
from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.forecasts import Goal, Reaching, after_signal
from rulecard.analysis.walk import effort
from rulecard.analysis.walk.effort import TooManyStates
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.engine.step import first_state
from rulecard.game.actions import RollOn, Signal
from rulecard.language.loading import load_text
from support import pack_of

SHOOTING = """
moment go
  hits: number, starts 0
  wounds: number, starts 0
  lost: number, starts 0
  stages hitting, wounding, usually saving
condition a_hit: 1d6 >= 3 or (1d2 is 1 and 1d6 >= 3)
"""
HIT = Fraction(2, 3) + Fraction(1, 3) * Fraction(1, 2) * Fraction(2, 3)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    """A second or so. Each of these has millions of paths, or far more."""
    monkeypatch.setattr(effort, "MOST_PATHS", 12_000)


def chances_of(text, moment="go"):
    pack = pack_of(text)
    forecast = after_signal(pack, first_state(pack), Signal(moment), Assumptions(pack))
    assert forecast.unexplored == 0
    return forecast.chances


def values(chances, name):
    return {each.value: chance for each, chance in chances.items() if each.name == name}


def refused(chances):
    return {each.value: chance for each, chance in chances.items() if each.kind == "refused"}


def binomial(size, chance):
    return {n: comb(size, n) * chance**n * (1 - chance) ** (size - n) for n in range(size + 1)}


def of_die(die):
    return {result: die.probability(result) for result in die.outcomes()}


def reached(text, goal, tries, attempt):
    pack = pack_of(text)
    *_, last = Reaching(pack, first_state(pack), goal, attempt, (), Assumptions(pack)).within(tries)
    assert last.unexplored == 0
    return last.chance


@pytest.mark.parametrize(
    "rules",
    [
        """
rule shooting
  on go:
    set hits to number of (d in numbers(1, 30) where a_hit)
    set wounds to number of (d in numbers(1, hits) where 1d6 >= 4)
    set lost to number of (d in numbers(1, wounds) where 1d6 < 3)""",
        """
rule shooting
  on go:
    for each shot in numbers(1, 30):
      if a_hit:
        add 1 to hits
        if 1d6 >= 4:
          add 1 to wounds
          roll 1d6:
            1-2: add 1 to lost
            3-6: nothing happens""",
        """
rule saves
  on go during saving:
    for each d in numbers(1, wounds): if 1d6 < 3: add 1 to lost
rule wounding_rolls
  on go during wounding:
    for each d in numbers(1, hits) where 1d6 >= 4: add 1 to wounds
rule hit_rolls
  on go during hitting:
    let made be number of (d in numbers(1, 30) where a_hit)
    add made to hits""",
    ],
    ids=["counted", "shot by shot", "in three rules"],
)
def test_hit_wound_and_save_however_it_is_written(rules):
    chances = chances_of(SHOOTING + rules)
    assert values(chances, "hits") == binomial(30, HIT)
    assert values(chances, "wounds") == binomial(30, HIT / 2)
    assert values(chances, "lost") == binomial(30, HIT / 6)


def test_pools_that_are_sized_by_pools():
    rules = """
rule shooting
  on go:
    set hits to 100d6 rerolling misses counting 3+
    set wounds to hits d6 counting 4+
    set lost to wounds d6 counting <= 2"""
    assert values(chances_of(SHOOTING + rules), "lost") == binomial(100, Fraction(8, 9) / 6)


@pytest.mark.parametrize(
    ("pool", "die"),
    [
        ("hits d6 counting 5+", lambda hits: hits @ (icepool.d6 >= 5)),
        ("hits d6 counting 1+", lambda hits: hits),
        ("hits d6 counting 7+", lambda hits: hits * 0),
        ("hits d6 rerolling 1", lambda hits: hits @ icepool.d6.reroll([1], depth=1)),
        ("hits d6", lambda hits: hits @ icepool.d6),
        ("(hits + 1)d6 counting 5+", lambda hits: (hits + 1) @ (icepool.d6 >= 5)),
        ("(hits - 2)d6 counting 5+", lambda hits: (hits - 2).clip(0) @ (icepool.d6 >= 5)),
        ("(hits * 3)d6 counting 5+", lambda hits: (hits * 3) @ (icepool.d6 >= 5)),
        ("(hits / 2)d6 counting 5+", lambda hits: (hits // 2) @ (icepool.d6 >= 5)),
        ("(hits + 1d2)d6 counting 5+", lambda hits: (hits + icepool.d2) @ (icepool.d6 >= 5)),
        ("hits d6 counting >= (1d2 + 2)", lambda hits: icepool.d2.map(lambda coin: hits @ (icepool.d6 >= coin + 2))),
        ("hits d6 counting >= hits", lambda hits: hits.map(lambda size: size @ (icepool.d6 >= size))),
        (
            "(hits + 1)d6 rerolling 1 keep highest 1",
            lambda hits: hits.map(lambda size: icepool.d6.reroll([1], depth=1).highest(size + 1, 1)),
        ),
    ],
)
def test_the_sizes_of_a_pool_that_are_thrown_together(pool, die):
    rules = f"rule shooting\n  on go:\n    let made be 8d6 counting 3+\n    set lost to {pool.replace('hits', 'made')}"
    assert values(chances_of(SHOOTING + rules), "lost") == of_die(die(8 @ (icepool.d6 >= 3)))


def test_paths_that_stop_or_are_refused_throw_no_pool():
    rules = """
rule shooting
  on go:
    let made be 8d6 counting 4+
    if made is 8: stop
    set lost to (made + 0 / made)d6 counting 4+"""
    chances = chances_of(SHOOTING + rules)
    [(message, chance)] = refused(chances).items()
    assert "zero" in message and chance == Fraction(1, 256)
    die = (8 @ icepool.d2.map({2: 0})).map(lambda made: {0: -1, 8: 0}.get(made, made @ (icepool.d6 >= 4)))
    assert values(chances, "lost") | {-1: chance} == of_die(die)


def test_a_result_of_a_table_goes_by_what_was_rolled_before_it():
    chances = chances_of(
        """
        fact bonus: number, starts 0
        table loot on 1d2 + bonus
          2 or less "1"
          3+ "5"
        moment go
          got: number, starts 0
        rule looting
          on go:
            set bonus to 1d2 - 1
            set got to result of loot
        """
    )
    assert values(chances, "got") == {1: Fraction(3, 4), 5: Fraction(1, 4)}


def test_a_pool_of_random_size_with_random_damage():
    chances = chances_of(
        """
        fact hits: number, starts 0
        fact damage: number, starts 0
        fact dead: yes/no, starts no
        moment go
        rule shooting
          on go:
            set hits to number of (d in numbers(1, 4d6) where 1d6 >= 3)
            for each d in numbers(1, hits): add 1d3 to damage
            if damage >= 20: set dead to yes
        """
    )
    damage = (4 @ icepool.d6) @ (icepool.d6 >= 3) @ icepool.d3
    assert values(chances, "damage") == {value: chance for value, chance in of_die(damage).items() if value}
    assert values(chances, "dead") == {True: damage.probability(">=", 20)}


@pytest.mark.parametrize(
    ("value", "die"),
    [
        ("1d100 + 1d100 + 1d100", 3 @ icepool.d100),
        ("20d20 - 10d12", 20 @ icepool.d20 - 10 @ icepool.d12),
        ("highest 1d20 + n among n in numbers(1, 12)", icepool.highest(*(icepool.d20 + n for n in range(1, 13)))),
        ("greater(3d6, 2d10) * 1d4", icepool.highest(3 @ icepool.d6, 2 @ icepool.d10) * icepool.d4),
    ],
)
def test_sums_of_large_dice(value, die):
    value = value.replace("1d20 + n among n in", "(1d20 + it) among")
    assert values(chances_of(f"moment go\n  x: number, starts 0\nrule r\n  on go: set x to {value}"), "x") == of_die(
        die
    )


def test_many_rules_that_each_roll():
    rules = "".join(f"rule r{n}\n  on go if 1d6 is 6: add 1 to x\n" for n in range(25))
    assert values(chances_of(f"moment go\n  x: number, starts 0\n{rules}"), "x") == binomial(25, Fraction(1, 6))


SQUAD = "thing model, models\n  bear abilities\n  powers: list of ability, starts [keen]\n  hurt: yes/no, starts no\n"
SQUAD += "list models\n" + "".join(f'  m{n} "Model {n}"\n' for n in range(25)) + "moment go\n  x: number, starts 0\n"


@pytest.mark.parametrize(
    ("clause", "outcome", "chance"),
    [
        ("for each m in models: if 1d6 >= 5: remove m from models", Outcome("removed", "m7"), Fraction(1, 3)),
        ("remove all models where 1d6 is 1", Outcome("removed", "m24"), Fraction(1, 6)),
        ("remove 2d6 models at random", Outcome("removed", "m0"), Fraction(7, 25)),
        (
            "for each m in models where 1d4 is 1: set hurt of m to yes",
            Outcome("changed", "m3.hurt", True),
            Fraction(1, 4),
        ),
        ("if any model where 1d6 is 6 and not hurt: set x to 1", Outcome("field", "x", 0), Fraction(5, 6) ** 25),
    ],
)
def test_a_roll_for_each_of_many_things(clause, outcome, chance):
    assert chances_of(f"{SQUAD}ability keen\nrule blast\n  on go:\n    {clause}")[outcome] == chance


def test_an_ability_that_many_things_bear():
    chances = chances_of(f"{SQUAD}ability keen\n  on go if 1d6 is 6: add 1 to x")
    assert values(chances, "x") == binomial(25, Fraction(1, 6))


def test_many_rolls_on_a_grid():
    chances = chances_of(
        """
        fact losses: number, starts 0
        moment go
        table assault on 1d6 by losses
              | 2 or less | 3+
          1-2 | AE        | AE
          3   | DR        | AE
          4-6 | DR        | DR
          key AE "Attacker eliminated"
            on start: add 1 to losses
          key DR "Defender retreats"
        rule battle
          on go: for each n in numbers(1, 15): roll assault
        """
    )
    losses = icepool.map(lambda lost, roll: lost + (roll <= (3 if lost >= 3 else 2)), 0, icepool.d6, repeat=15)
    assert values(chances, "losses") == {value: chance for value, chance in of_die(losses).items() if value}


def test_drawing_a_table_again_and_again_is_no_loop():
    chances = chances_of(
        """
        moment go
        table burst on 2d6
          2, 3, 5, 7, 9, 11, 12 "Hit"
          4, 6, 8, 10 miss "Miss"
        fact heavy: yes/no, starts no
        rule r
          on go:
            if 1d6 is 6:
              set heavy to yes
              for each n in numbers(1, 50): roll burst
        """
    )
    assert values(chances, "heavy") == {True: Fraction(1, 6)}
    assert values(chances, "miss") == {"spent": (1 - Fraction(20, 36) ** 50) / 6}


def deck_of(size):
    rows = "".join(f'  {n} card_{n} "Card {n}"\n' for n in range(1, size + 1))
    return f"moment go\ntable cards on 1d{size}\n  on repeat: roll cards instead\n{rows}"


def test_a_hand_from_a_table_that_never_repeats():
    chances = chances_of(deck_of(8) + "rule deal\n  on go: for each n in numbers(1, 4): roll cards")
    assert values(chances, "card_3") == {"spent": Fraction(4, 8)}


def test_one_card_among_many_that_are_alike():
    assert reached(deck_of(52), Goal("rule", "card_9"), 20, RollOn("cards")) == Fraction(20, 52)


def test_a_deck_that_runs_out_is_refused_by_the_limit():
    [message] = refused(chances_of(deck_of(2) + "rule deal\n  on go: for each n in numbers(1, 3): roll cards"))
    assert "limit of 200 chained rolls" in message


@pytest.mark.parametrize(
    ("statement", "chance"),
    [
        ("set junk to 6 / zero rounded up", 0),
        ("set junk to 6 / (1d3 - 1 + zero) rounded up", Fraction(1, 3)),
        ('tell "{share}"', 0),
        ("set junk to 9223372036854775807 + 1d2 - 1", 0),
        ("for each n in numbers(1, 200000): set junk to n", 0),
        ("for each n in numbers(1, 198 + 1d3): roll other", Fraction(1, 6)),
    ],
)
def test_a_draw_that_the_engine_refuses_reaches_nothing(statement, chance):
    text = f"""
fact goal: yes/no, starts no
fact junk: number, starts 0
fact zero: number, starts 0
value share: 6 / zero rounded up
table t on 1d2
  1 "A"
    on start:
      set goal to yes
      {statement}
  2 "B"
table other on 1d1
  1 "C"
"""
    assert reached(text, Goal("fact", "goal"), 1, RollOn("t")) == chance


def test_a_moment_that_signals_itself_is_a_range_that_names_it():
    pack = pack_of("fact n: number, starts 0\nmoment go\nrule r\n  on go if 1d6 is 6:\n    add 1 to n\n    signal go")
    forecast = after_signal(pack, first_state(pack), Signal("go"), Assumptions(pack))
    assert forecast.chances[Outcome("changed", "n", 2)] == Fraction(5, 216)
    assert 0 < forecast.unexplored < 1e-9
    assert forecast.loops == ["the moment `go`"]


def test_work_that_is_out_of_reach_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(effort, "MOST_PATHS", 400_000)
    pack, shares = pack_of("moment go\n  x: number, starts 0\nrule r\n  on go: set x to 9d1000 * 9d1000"), [0]
    with pytest.raises(TooManyStates):
        after_signal(pack, first_state(pack), Signal("go"), Assumptions(pack), shares.append)
    assert max(shares) < 0.05


@pytest.mark.parametrize("writer", [Writer, PoolWriter])
def test_generated_rules_have_the_odds_of_brute_force(writer):
    compared = 0
    for seed in range(80):
        if not (pack := load_text(text := writer(random.Random(seed)).pack()).pack):
            continue
        try:
            expected = by_brute_force(pack, first_state(pack), Signal("go"))
        except TooLong:
            continue
        found = Counter()
        for each, chance in chances_of(text).items():
            found[Outcome("refused") if each.kind == "refused" else each] += chance
        assert found == expected, text
        compared += 1
    assert compared > 40
