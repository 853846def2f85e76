from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.forecasts import Goal, Outcome, Reaching, after_signal, next_draw, rows_in_a_game
from rulecard.analysis.walk import draws, effort, walking
from rulecard.analysis.walk.effort import TooManyStates
from rulecard.engine.effects import Drawn
from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, Done, first_state
from rulecard.game.actions import RollOn, Signal
from rulecard.game.examples import game_after
from rulecard.game.game import Game
from rulecard.game.stepping import step
from support import bundled, pack_of, play, roll


def reaching(pack, goal, tries, table=None, state=None, between=(), **policy):
    attempt, assumptions = RollOn(table or next(iter(pack.tables))), Assumptions(pack, **policy)
    walk = Reaching(pack, state or first_state(pack), goal, attempt, between, assumptions)
    return list(walk.within(tries)), list(assumptions.made), walk


def drawn(pack, state=None, table=None, **policy):
    forecast = next_draw(
        pack, state or first_state(pack), table or next(iter(pack.tables)), Assumptions(pack, **policy)
    )
    return {
        (each.name or each.kind, each.value): chance for each, chance in forecast.chances.items()
    }, forecast.unexplored


def tft_after(*draws):
    game = Game(bundled("tft"))
    game.send({"op": "set", "facts": {"in_formation": True, "below_10000_ft": False}})
    for answers in draws:
        play(game, roll("events"), *answers)
    return game.state


def test_two_draws_reach_table_a_only_by_repeating_one_of_the_17_rra_events():
    found, assumed, walk = reaching(bundled("tft"), Goal("table", "table_a"), 2)
    assert found == [(1, 0, 0), (2, Fraction(17, 1296), 0)]
    assert {"You are in formation.", "You are at or above 10,000 ft.", "Whatever can be held is held."} <= set(assumed)
    assert walk.walk.effort.paths < 10_000  # the nine dice of event 21 alone would make 512 states


def test_the_next_draw_after_a_repeatable_event_is_solved_exactly():
    # A repeat of 36 goes to Table A, whose 9 (4 in 36) draws again: so each chance is divided by 1 - 1/36 * 4/36.
    chances, unexplored = drawn(bundled("tft"), tft_after([36]))
    again = 1 / (1 - Fraction(1, 36) * Fraction(4, 36))
    assert unexplored == 0
    assert sum(chances.values()) == 1
    assert chances["empty_sky", "waiting"] == Fraction(1, 36) * Fraction(6, 36) * again
    assert chances["banzai", "waiting"] == Fraction(1, 36) * again
    # Drawn at once it is held. Reached through Table A 9, it can't be.
    assert chances["hot_pilot", "pending"] == Fraction(1, 36)
    assert chances["hot_pilot", "waiting"] == Fraction(1, 36) * (again - 1)


def test_holds_and_choices_follow_the_policy():
    chances, _ = drawn(bundled("tft"), table="table_a", holds=False, preferred=("events 55",))
    assert chances["experte", "waiting"] == Fraction(4, 36) + Fraction(4, 36) * Fraction(1, 36)
    assert drawn(bundled("tft"), holds=False)[0]["hot_pilot", "waiting"] == Fraction(1, 36)


def test_repeats_that_are_ignored_and_draws_that_are_over():
    assert drawn(bundled("tft"), tft_after([22]))[0]["rabbits_foot", "ignored"] == Fraction(1, 36)
    assert drawn(bundled("tft"), tft_after([36], [36, 2]))[0] == {("nothing", None): 1}


def test_roll_again_is_solved():
    pack = pack_of('table sky on 1d6\n  1-2 a "A"\n  3-5 b "B"\n  6 "Again"\n    on draw: roll sky instead')
    assert drawn(pack) == ({("a", "spent"): Fraction(2, 5), ("b", "spent"): Fraction(3, 5)}, 0)


def test_a_loop_with_no_way_out_is_a_refusal():
    pack = pack_of(
        """
        table start on 1d2
          1 fine "Fine"
          2 "Down"
            on draw: roll pit instead
        table pit on 1d2
          1-2 "Again"
            on draw: roll pit instead
        """
    )
    assert drawn(pack)[0] == {("fine", "spent"): Fraction(1, 2), ("refused", draws.ENDLESS.message): Fraction(1, 2)}


def test_roll_twice_is_bounded(monkeypatch):
    monkeypatch.setattr(walking, "LOOP_PATHS", 500)
    pack = pack_of(
        'table loot on 1d6\n  1-3 "Tin"\n  4-5 gold "Gold"\n  6 "Two"\n    on start:\n      roll loot\n      roll loot'
    )
    [(_, chance, unexplored)], _, _ = reaching(pack, Goal("rule", "gold"), 1)
    # The chance q of no gold is 1/2 + q²/6.
    assert chance < 1 - (3 - 6**0.5) < chance + unexplored < chance + Fraction(1, 500)


def test_a_history_that_no_rule_consults_makes_no_states():
    rows = "".join(f'  {n} row_{n} "Row"\n    once on wave: add 1 to count\n' for n in range(1, 101))
    pack = pack_of(f"moment wave\n  count: number, usually 1\ntable big on 1d100\n{rows}")
    found, _, walk = reaching(pack, Goal("rule", "row_7"), 50)
    assert found[-1] == (50, 1 - Fraction(99, 100) ** 50, 0)
    assert walk.walk.effort.paths < 150


@pytest.mark.parametrize("limit", ["MOST_STATES", "MOST_PATHS"])
def test_past_a_limit_the_walk_stops(monkeypatch, limit):
    monkeypatch.setattr(effort, limit, 200)
    with pytest.raises(TooManyStates, match="more than 200"):
        reaching(bundled("tft"), Goal("table", "table_a"), 3)


def test_reaching_a_fact():
    # Event 45, then an 11 on 2d6, then a 6 for either wing.
    [(_, chance, _)], _, _ = reaching(bundled("tft"), Goal("fact", "destroyed"), 1)
    assert chance == Fraction(1, 36) * Fraction(2, 36) * Fraction(11, 36)


def test_a_roll_that_depends_on_the_game_takes_the_usual_fact_and_says_so():
    pack = pack_of('fact morale: number, usually 2\ntable nerve on 1d6 + morale\n  4 or less run "Run"\n  5+ "Stand"')
    assumptions = Assumptions(pack)
    forecast = rows_in_a_game(pack, first_state(pack), pack.tables["nerve"], -1, assumptions)
    assert forecast.chances[Outcome("drawn", "run")] == Fraction(1, 2)
    assert list(assumptions.made) == ["What is the morale? Taken as: 2."]


def test_what_a_moment_does_to_its_fields():
    pack = bundled("tft")
    forecast = after_signal(pack, tft_after([36]), Signal("wave", {"count": 2}), Assumptions(pack))
    counts = {each.value: chance for each, chance in forecast.chances.items() if each.name == "count"}
    assert counts == {1: Fraction(1, 3), 0: Fraction(2, 3)}  # half of 1d6, rounded up, are removed


def test_the_chance_that_a_grenade_eliminates_each_piece():
    game = game_after(bundled("troopers"), "grenade_drill")
    attack = Signal("attack", {"piece": "1-F5", "aim": "1-F7"})
    forecast = after_signal(game.pack, game.state, attack, Assumptions(game.pack))
    removed = {
        game.state.things[each.name].fields["place"]: chance
        for each, chance in forecast.chances.items()
        if each.kind == "removed"
    }
    # The target is hit on 3+, and then each neighbour on 4+. A 1 kills the thrower. 1-H8 is out of the blast.
    assert removed == {"1-F7": Fraction(2, 3), "1-G8": Fraction(1, 3), "1-E8": Fraction(1, 3), "1-F5": Fraction(1, 6)}


# ---- The walk's short cuts, against a walk that takes none

VOCABULARY = """
period day starts at dawn
period hour starts at bell within day
moment dawn
moment bell
slots hand: 1
fact lit: yes/no, usually no
fact heat: number, starts 0
fact noise: number, starts 0
fact won: yes/no, starts no
"""
LINES = [
    "on draw: roll side instead",
    "on draw if lit: roll main instead",
    "on draw if 1d2 is 1: roll main instead\n      cannot be held\n      waits the hour",
    "on repeat: roll side",
    "on repeat: ignore this",
    "on repeat:\n      roll side\n      set lit to yes",
    "on draw if repeated: set won to yes",
    "on gain if main_1 is live: draw side_2 instead",
    "on gain if side_1 is spent: ignore this",
    "on start: set lit to yes",
    "on start: add 1d2 to noise",
    "on start: add 1d2 to heat",
    "on start if heat > 1:\n      refuse if 1d2 is 1",
    "on start if noise > 1: roll side",
    "once on bell: set won to yes",
    "once on bell if 1d2 is 1: roll side",
    "starts when heat > 0\n    may be held in hand\n    on start: set won to yes",
    "starts next hour\n    on start: set lit to no",
    "lasts the hour\n    on roll side: ignore this",
    "once when lit: add 1 to heat",
    "remembers seen: number, starts 0\n    lasts the day\n    on bell:\n"
    "      add 1 to seen\n      if seen > 1: set won to yes",
]
SIDE_LINES = [line for line in LINES if "side" not in line] + ["on draw: roll main instead\n      waits the hour"]
DEPTH = 7


@st.composite
def small_packs(draw):
    def row(table, number, lines):
        return f'  {number} {table}_{number} "Row"\n    {draw(st.sampled_from(lines))}\n'

    main = "".join(row("main", number, LINES) for number in (1, 2))
    side = draw(st.sampled_from(["", "  waits the day\n"])) + row("side", 1, SIDE_LINES)
    return f'{VOCABULARY}table main on 1d3\n{main}  3 "Plain"\ntable side on 1d2\n{side}  2 side_2 "Plain"\n'


def every_ending(pack, state, action, answers=(), chance=Fraction(1)):
    """Face by face, on the pack as it is. None stands for a path that was too long."""
    ending = step(pack, state, action, Inputs(answers), narrate=False)
    if not isinstance(ending, Asked):
        yield ending, chance
    elif not (dice := ending.question.dice):
        yield from every_ending(pack, state, action, (*answers, ending.question.default), chance)
    elif chance < Fraction(1, 2**DEPTH):
        yield None, chance
    else:
        for face in range(1, dice.sides + 1):
            yield from every_ending(pack, state, action, (*answers, face), chance / dice.sides)


def plainly_reached(pack, state, goal, actions):
    found = Counter()
    for ending, chance in every_ending(pack, state, actions[0]):
        is_done = isinstance(ending, Done)
        rows = [each.cause.rule for each in ending.effects if isinstance(each, Drawn)] if is_done else []
        if ending is None:
            found["unknown"] += chance
        elif goal.name in rows or (is_done and ending.state.facts.get(goal.name)):
            found["reached"] += chance
        elif actions[1:]:
            for key, share in plainly_reached(pack, ending.state if is_done else state, goal, actions[1:]).items():
                found[key] += chance * share
    return found


@settings(max_examples=120)
@given(
    small_packs(), st.sampled_from([Goal("fact", "won"), Goal("rule", "side_2"), Goal("fact", "lit")]), st.booleans()
)
def test_slicing_merging_and_solving_change_no_chance(text, goal, with_bells):
    pack, between = pack_of(text), [Signal("bell")] * with_bells
    actions = [RollOn("main"), *[*between, RollOn("main")] * 2]
    plain = plainly_reached(pack, first_state(pack), goal, actions)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walking, "LOOP_PATHS", 100)
        [*_, (_, chance, unexplored)], _, _ = reaching(pack, goal, 3, "main", between=between)
    assert plain["reached"] <= chance + unexplored
    assert chance <= plain["reached"] + plain["unknown"]
    assert unexplored == 0 or plain["unknown"] > 0
