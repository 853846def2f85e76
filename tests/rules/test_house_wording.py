"""Ideas that have no recipe in the cookbook, written the obvious way, read as a rulebook would put them."""

from dataclasses import replace
from functools import cache

import pytest

from rulecard.engine.scripts import play_script
from rulecard.engine.seeded import SeededDice
from rulecard.engine.step import first_state, step
from rulecard.game.actions import Signal
from rulecard.game.companion.companion import Companion
from rulecard.game.examples import run_examples
from rulecard.game.journal.journal import Journal
from rulecard.language.loading import load_text
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import own_examples

NEAR = "any other in pieces where"
TFT = {
    "on wounded if casualty is in [pilot, copilot] and severity is fatal: set aborting to yes": (
        "When the pilot or the copilot is killed, abort the mission."
    ),
    "on gun_fire if gunner is tail_gunner: add 1 to modifier": "The tail gunner has +1 to hit (Table 5-6).",
    "on gun_fire if gunner is ball_gunner: refuse": "The ball gunner cannot fire.",
    "on bomb_run if not running of engine_1 and not running of engine_2: add -2 to modifier": (
        "The bomb run (Table 6-6) is at −2 if engine no. 1 and engine no. 2 are both stopped."
    ),
    "on bomb_run if wound of pilot is fatal or wound of copilot is fatal: add -2 to modifier": (
        "The bomb run (Table 6-6) is at −2 if the pilot or the copilot is killed."
    ),
    "on bomb_run if ace of pilot and ace of copilot: add 1 to modifier": (
        "The bomb run (Table 6-6) is at +1 if the pilot is an ace and the copilot is an ace."
    ),
    "on waves_rolled if waves > 2: set waves to 2": (
        "When you have rolled for fighter waves and there are more than 2 waves, 2 waves come instead."
    ),
    "on wave:\n    for each fighter:\n      set clock to six\n      set height to low": (
        "When a wave appears, each fighter attacks from 6 o'clock and from low."
    ),
    "on flak:\n    offer: set in_formation to no": "When you check for flak, you may drop out of formation.",
    "on flak:\n    if 1d6 <= 3: set aborting to yes\n    otherwise: set off_course to yes": (
        "When you check for flak, roll 1D6: on 3 or less, abort the mission; on anything else, you go off course."
    ),
    "on bomb_run:\n    offer:\n      add 2 to modifier\n      set in_formation to no": (
        "When you make the bomb run: you may take +2 on Table 6-6. If you do, you drop out of formation."
    ),
    "on flak:\n    if 1d6 is 6:\n      for each gun:\n        if 1d6 is 1: set aborting to yes": (
        "When you check for flak, roll 1D6: on a 6, roll 1D6 for each gun position, and on a 1, abort the mission."
    ),
    "on roll events if zone is 2 to 3: ignore this": "Do not roll on Variant Random Events if you are in zone 2 or 3.",
    "on flak:\n    set aborting to yes\n    set in_formation to no": (
        "When you check for flak, abort the mission and drop out of formation."
    ),
    "on navigation: signal flak(level: light)": "When you cross a zone, you meet light flak.",
    "on navigation: signal flak(level: light, rolls: 2)": (
        "When you cross a zone, you meet light flak (roll twice on the Flak To Hit table)."
    ),
}
TROOPERS = {
    f"on plan if {NEAR} adjacent(other, mover) and not friends(other, mover): add -1 to move_change": (
        "A piece adjacent to an enemy has −1 Move."
    ),
    f"on shot if {NEAR} kind of other is captain and friends(other, shooter) and distance(other, shooter) <= 2:"
    " add 1 to bonus": "A piece within 2 spaces of a friendly Captain† has +1 to hit.",
    f"on shot if {NEAR} friends(other, shooter) and other is not shooter and adjacent(other, victim): add 1 to bonus": (
        "A piece that has another friend adjacent to the target has +1 to hit."
    ),
    f"on plan: refuse if {NEAR} adjacent(other, mover) and not friends(other, mover) and number of steps > 1": (
        "A piece adjacent to an enemy cannot move more than 1 space."
    ),
    f"on attack: refuse if {NEAR} adjacent(other, piece) and not friends(other, piece) and kind of piece is mortar": (
        "A Mortar† cannot attack if it is adjacent to an enemy."
    ),
    "on shot if kind of shooter is rifleman or kind of shooter is guard: add 1 to bonus": (
        "A Rifleman† or Guard† has +1 to hit."
    ),
    "on attack if range of kind of piece > 5: refuse if moved of piece": (
        "A piece cannot attack if its range is more than 5 and it has moved this turn."
    ),
    "on attack: refuse if round is 1": "A piece cannot attack in round 1.",
    "on ally: refuse if round < 3": "A side cannot propose an alliance before round 3.",
    "on enlist: refuse if sergeant is not in army": (
        "A side cannot pick an army unless there is a Sergeant† in the army."
    ),
    "on enlist: refuse if number of (one in army where one is rifleman) < 2": (
        "A side cannot pick fewer than 2 Riflemen†."
    ),
    "on enlist: refuse if number of (m in army where m is marksman) > number of (r in army where r is runner)": (
        "A side cannot pick an army if there are more Marksmen† than Runners† in the army."
    ),
    "on swap: refuse if count(side of piece, mortar) > 1": (
        "A piece whose side has more than 1 Mortar† piece cannot be swapped."
    ),
    "on turn_begins if number of troops(side) <= 2: add 1 to moves_left of side": (
        "When a side begins a turn and it has at most 2 pieces, it may move 1 more piece."
    ),
    "on elimination:\n    for each one in troops(side of victim): set stood_fast of one to yes": (
        "When a piece is eliminated, none of its side's pieces can move this turn."
    ),
    "on shot if not moved of victim: add 1 to needed": (
        "A piece that did not move on its side's last turn has +1 TBH."
    ),
    "on shot if kind of shooter is not marksman and in_cover(victim): add -1 to bonus": (
        "A piece other than a Marksman† has −1 to hit if the target is in cover."
    ),
    "on shot if not moved of shooter: add 1 to bonus": "A piece that has not moved this turn has +1 to hit.",
    "on deploy if recruit is mortar: refuse if row of spot is not back_row of side": (
        "A side cannot place a Mortar† if the space is not in its back row."
    ),
    "on line_up: refuse if number of (one in army where one is mortar) > 1": "A side cannot have more than 1 Mortar†.",
    "on turn_begins if any foe in sides where number of troops(foe) > number of troops(side): "
    "add 1 to moves_left of side": (
        "When a side begins a turn and any side has more pieces than it, it may move 1 more piece."
    ),
    "on hit:\n    for each other in pieces where friends(other, victim) and other is not victim:"
    "\n      if 1d6 is 1: remove other": (
        "When a piece is hit, roll 1D6 for each of its other friends: on a 1, remove that piece."
    ),
    "on tread:\n    reveal charge\n    remove charge": "When a piece steps on a mine, reveal and remove the mine.",
    "on elimination if killer is not nothing and not friends(killer, victim): set fired of killer to no": (
        "When an attacker eliminates an enemy, the attacker may attack again."
    ),
    'on plan: refuse if any spot in steps where spot is in ["1-C7", "1-D7", "2-D2"] and spot is not goal': (
        "A piece cannot move through C7 or D7 of board 1, or D2 of board 2: it must stop there."
    ),
    "on hit:\n    for each other in pieces where friends(other, victim): set holding_fire of other to yes": (
        "When a piece is hit, none of its friends can attack this turn."
    ),
    "on hit if killer is not nothing: signal shot(shooter: victim, victim: killer, direct: yes)": (
        "When an attacker hits a piece, the piece rolls to hit the attacker "
        "(the shot is neither a blast nor at an extra target)."
    ),
    "on dig: refuse if row of one_end is back_row of side": "A side cannot dig a trench if one end is in its back row.",
    "on promotion: set kind of veteran to sergeant": "When a piece is promoted, it becomes a Sergeant†.",
}
CLAUSES = {"tft": TFT, "troopers": TROOPERS}
DUEL = 'example "E" after {}\n  given put(a, runner, "1-F5")\n  given put(b, medic, "1-F7")\n'
MISS = '  signal attack(piece: who("1-F5"), aim: "1-F7") answering 1\n'
MOVE = '  signal move(piece: who("1-F5"), destination: "1-F4")\n'
TO_FIRE = {"skirmish": "", "volleys": "  signal done\n  signal done\n"}


def house(base, text):
    loaded = load_text(f"pack house extends {base}\n{text}\n")
    assert not [each for each in loaded.diagnostics if each.code != "rule-order"]
    return loaded.pack


@cache
def all_in_one(base):
    return house(base, "\n".join(f'rule ours_{at} "Ours"\n  {clause}' for at, clause in enumerate(CLAUSES[base])))


def passes(text, base="troopers"):
    results = list(run_examples(own_examples(house(base, text))))
    assert results[-1].example.title == "E"
    assert results[-1].outcome == "passed", (results[-1].expected, results[-1].found)


@pytest.mark.parametrize(
    ("base", "clause", "words"),
    [(base, *each) for base, clauses in CLAUSES.items() for each in clauses.items()],
)
def test_a_clause_reads_as_a_rulebook_would_put_it(base, clause, words):
    assert rule_text(all_in_one(base), f"ours_{list(CLAUSES[base]).index(clause)}") == words


def test_the_part_that_a_bearer_plays_is_in_the_trigger():
    pack = house("troopers", 'ability ours "Ours"\n  on elimination as killer: set fired of killer to no')
    assert rule_text(pack, "ours") == "When this piece eliminates a piece, this piece may attack again."


FLAG = 'fact used: yes/no, starts no{} says "it is used"\nrule ours "Ours"\n  on bomb_run if not used:\n{}'
TAKEN = "    offer:\n      add 1 to modifier\n      set used to yes\n"
FORCED = "    add 1 to modifier\n    set used to yes\n"


@pytest.mark.parametrize(
    ("lasts", "body", "opening"),
    [
        ("", TAKEN, "Once per mission, when you make the bomb run,"),
        (", lasts the zone", TAKEN, "Once per zone, when you make the bomb run,"),
        ("", FORCED, "In each mission, the first time you make the bomb run,"),
        (
            "",
            "    set used to yes\n    draw base_lady_luck\n",
            "In each mission, the first time you make the bomb run,",
        ),
        ("", "    draw base_lady_luck\n    set used to yes\n", "When you make the bomb run and it is not used"),
        ("", FORCED + 'rule other "Other"\n  on flak: set used to no', "When you make the bomb run and it is not used"),
    ],
)
def test_a_flag_that_only_counts_one_use_is_said_as_how_often(lasts, body, opening):
    assert rule_text(house("tft", FLAG.format(lasts, body)), "ours").startswith(opening)


def test_a_flag_that_all_bearers_share_is_not_said_as_if_each_had_its_own():
    ability = 'ability ours "Ours"\n  on hit as victim if not {0}:\n    set {0} to yes\n    set cancelled to yes'
    each = house("troopers", "amend thing piece\n  used: yes/no, starts no\n" + ability.format("used of victim"))
    shared = house("troopers", "fact used: yes/no, starts no\n" + ability.format("used"))
    assert rule_text(each, "ours") == "In each battle, the first time this piece is hit, the hit is cancelled."
    assert "first time" not in rule_text(shared, "ours")


def test_what_lasts_until_another_clause_uses_the_row_up_says_so_first():
    row = 'amend table events\n  26 ours "Ours" [RRX]\n    on roll_waves: add -1 to modifier\n'
    row += "    once on landing: add 1 to modifiers"
    assert rule_text(house("tft", row), "ours").startswith("Until this result is used up, roll for fighter waves at −1")


def test_a_house_rule_says_when_what_it_brings_about_ends():
    text = 'fact shaken: yes/no, starts no, lasts the zone says "the crew is shaken"\nrule ours "Ours"\n'
    pack = house("tft", text + "  on wounded: set shaken to yes\n  on bomb_run if shaken: add -1 to modifier")
    assert rule_text(pack, "ours").endswith("When you enter a zone, the crew is no longer shaken.")


@pytest.mark.parametrize("start", TO_FIRE)
def test_a_move_that_comes_with_an_attack_can_be_made_after_it_and_no_other(start):
    rule = 'rule ours "Ours"\n  on attack during clearing: add 1 to moves_left of side of piece\n'
    attack = DUEL.format(start) + TO_FIRE[start] + MISS + MOVE
    second = '  signal move(piece: who("1-A1"), destination: "1-A2")\n  expect refused\n'
    passes(rule + attack + '  expect occupied("1-F4")\n' + second)
    passes(attack + "  expect refused by turns\n")


@pytest.mark.parametrize("start", TO_FIRE)
@pytest.mark.parametrize(
    "when", ["attack during clearing: set fired of piece to no", "shot: set fired of shooter to no"]
)
def test_a_piece_that_may_attack_again_can(start, when):
    rule = f'rule ours "Ours"\n  on {when}\n'
    attack = DUEL.format(start) + TO_FIRE[start] + MISS
    passes(rule + attack + MISS)
    passes(attack + '  expect fired of who("1-F5")\n' + MISS + "  expect refused\n")


def test_a_hit_knows_whether_it_is_from_a_blast():
    rule = 'rule ours "Ours"\n  on hit if by_blast: set cancelled to yes\nexample "E" after skirmish\n'
    pieces = '  given put(a, grenadier, "1-F4")\n  given put(b, guard, "1-F7")\n  given put(b, guard, "1-G7")\n'
    attack = '  signal attack(piece: who("1-F4"), aim: "1-F7") answering 6, 6\n'
    passes(rule + pieces + attack + '  expect not occupied("1-F7") and occupied("1-G7")')


def test_a_rule_that_brings_flak_tells_the_player_but_a_game_of_an_earlier_edition_replays_as_it_was():
    pack = house(
        "tft",
        'rule ours "Ours"\n  on navigation: signal flak(level: light)\n'
        'example "E"\n  signal navigation\n  expect told "You meet light flak."',
    )
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"]
    earlier = replace(pack, edition=2)
    assert not step(earlier, first_state(earlier), Signal("navigation", {})).effects


def test_a_limit_on_the_line_up_binds_picks_and_the_swap():
    rule = 'rule ours "Ours"\n  on line_up: refuse if number of (one in army where one is mortar) > 1\n'
    picks = "  signal enlist(side: a, army: [mortar, mortar])\n  expect refused by ours\n"
    passes(f'{rule}example "E"\n  signal set_up\n{picks}  signal enlist(side: a, army: [mortar, runner])')
    pieces = '  given put(c, mortar, "2-D2")\n  given put(c, runner, "2-D3")\n'
    swap = '  signal swap(piece: who("2-D{}"), recruit: mortar)\n'
    passes(f'{rule}example "E" after three_way\n{pieces}{swap.format(3)}  expect refused by ours\n{swap.format(2)}')


def test_less_range_still_leaves_hand_to_hand():
    rule = 'rule ours "Ours"\n  on attack: add -1 to range_change\nexample "E" after skirmish\n'
    pieces = '  given put(a, brawler, "1-F7")\n  given put(b, guard, "1-F7")\n'
    attack = '  signal attack(piece: first of (one in pieces where kind of one is brawler), aim: "1-F7") answering 6\n'
    passes(rule + pieces + attack + "  expect count(b, guard) is 0")


def test_refusing_a_roll_that_a_rule_calls_for_is_warned_of():
    [found] = load_text('pack house extends tft\nrule ours "Ours"\n  on roll events: refuse if zone <= 2\n').diagnostics
    assert "`on roll events if …: ignore this`" in found.hint


def test_a_repeat_that_a_condition_lets_through_is_said_to_do_nothing():
    amended = "pack house extends tft\namend rule base_lady_luck\n  on {} if this is live: ignore this\n"
    loaded = load_text(amended.format("repeat"))
    assert "`on draw if …: ignore this`" in loaded.diagnostics[0].hint
    assert "Any other repeat does nothing." in rule_text(loaded.pack, "base_lady_luck")
    draw = "  roll base_events answering 7\n  signal enter_zone\n"
    cure = amended.format("draw").partition("\n")[2]
    passes(f'{cure}example "E"\n{draw}  use base_lady_luck\n{draw}  expect base_lady_luck is active', "tft")


def test_a_clause_that_inherits_too_late_a_stage_is_told_how_to_leave_it():
    amended = "pack house extends troopers\namend ability rage\n{}: add 1 to bonus\n"
    [found] = load_text(amended.format("  on shot as shooter")).diagnostics
    assert "`remove on shot`, and `on shot during aiming`" in found.hint
    assert not load_text(amended.format("  remove on shot\n  on shot as shooter during aiming")).diagnostics


def test_handing_out_a_row_that_its_tag_may_divert_is_warned_of():
    text = 'pack house extends tft\nrule ours "Ours"\n  on landing: draw {}\n'
    [found] = load_text(text.format("lady_luck")).diagnostics
    assert "BGG" in found.message and "`draw base_lady_luck`" in found.hint
    assert not load_text(text.format("base_lady_luck")).diagnostics


def test_a_cap_holds_against_an_event_that_raises_the_value():
    rule = 'rule ours "Ours"\n  on escorts if cover > poor: set cover to poor\nexample "E"\n'
    play = "  roll events answering 63\n  signal enter_zone\n  signal escorts(cover: fair)\n  expect cover is poor"
    passes(rule + play, "tft")


def test_what_is_done_to_a_described_fighter_is_told_though_it_was_so_already():
    rule = 'rule ours "Ours"\n  on wave:\n    for each fighter: set attacks to 1\nexample "E"\n'
    passes(rule + '  signal wave(fighters: [fighter(model: "Me 109")])\n  expect told "exactly 1 attack"', "tft")


def test_an_example_can_expect_a_fact_to_be_as_usual():
    passes('example "E"\n  signal bomb_run\n  expect in_formation and position is middle', "tft")


def test_the_quick_start_spends_every_pick():
    play = "  signal set_up(army_size: 12)\n  signal ready(side: a)\n"
    passes(f'example "E"\n{play}  expect number of troops(a) is 12 and count(a, rifleman) is 3')


def test_two_rules_that_set_a_value_to_the_same_need_no_order():
    text = 'pack house extends troopers\nability flame "Flame"\n  on shot as shooter during aiming: set terrain to {}\n'
    assert not load_text(text.format(0)).diagnostics
    assert [each.code for each in load_text(text.format(1)).diagnostics] == ["rule-order"]


def test_a_removed_row_is_named_by_its_title():
    assert book_of(house("tft", "amend table events\n  remove 22")).removed == ("Rabbit's Foot",)


def test_asking_about_every_item_gets_the_way_to_put_it():
    text = 'pack house extends tft\nrule ours "Ours"\n  on flak if all engines where running: set rolls to 2\n'
    [found] = load_text(text).diagnostics
    assert "`no mule where not sound`" in found.hint


SMOKE = """amend table events
  26 ours "Ours" [CAV RRX]
    once each on flak if target: lower level by 1
    once each on bomb_run: add -1 to modifier
"""


def test_two_effects_that_each_happen_once():
    example = """example "E"
  roll events answering 26
  signal flak(level: heavy)
  expect level is heavy and ours is waiting
  given target is yes
  signal flak(level: heavy)
  expect level is medium and ours is live
  signal flak(level: heavy)
  expect level is heavy
  signal bomb_run
  expect modifier is -1 and ours is spent
"""
    pack = house("tft", SMOKE + example)
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"]
    assert rule_text(pack, "ours") == (
        "The next time you check for flak in the target zone, treat the flak as 1 level lighter. "
        "The next time you make the bomb run, −1 on Table 6-6."
    )


def test_once_each_cannot_stand_beside_a_plain_once():
    mixed = load_text("pack house extends tft\n" + SMOKE.replace("once each on bomb_run", "once on bomb_run"))
    assert [(each.code, each.at.line) for each in mixed.diagnostics] == [("misplaced-line", 5)]


def test_where_may_come_before_or_after_the_manner_of_a_pick():
    picks = ("where running at random", "at random where running")
    one, other = (house("tft", f"rule ours\n  on flak:\n    for 1 engine {each}: set running to no") for each in picks)
    assert one.rules["ours"] == other.rules["ours"]


def test_what_a_house_rule_brings_about_for_good_says_so():
    text = 'amend thing side\n  shaken: yes/no, starts no says "{it} is shaken" / "{it} is steady"\nrule ours "Ours"\n'
    text += "  on elimination: set shaken of side of victim to yes\n"
    assert rule_text(house("troopers", text), "ours").endswith(
        "Once a side is shaken, that lasts the rest of the battle."
    )
    assert "lasts" not in rule_text(house("troopers", text + "  on turn_begins: set shaken of side to no"), "ours")


def test_squares_that_block_a_line_of_sight_are_said_to_lie_between_its_ends():
    clause = 'on attack: refuse if any spot in between(piece, aim) where square of spot is in ["C4", "F5"]'
    assert rule_text(house("troopers", f'rule ours "Ours"\n  {clause}'), "ours") == (
        "A piece cannot attack if square C4 or F5 of any board lies between it and the target space."
    )


def test_a_new_way_to_pick_the_failing_engine_leaves_the_ruling_on_burned_ones():
    text = "pack house extends tft\naction stop_an_engine during base_engine\n  fail_engine(engine_1)\n"
    assert not load_text(text).diagnostics


def test_an_event_that_ends_on_a_roll_is_called_by_its_title():
    row = 'amend table events\n  26 ours "Fuel Leak" [RRX]\n    on enter_zone:\n      if 1d6 is 6: end this'
    assert rule_text(house("tft", row), "ours") == (
        "Until it ends, when you enter a zone, roll 1D6: on a 6, Fuel Leak ends."
    )


def test_a_row_whose_words_change_when_another_is_replaced_is_marked():
    [events, *_] = book_of(house("tft", 'amend table events\n  53 ours "Ours" [RRX]')).chart
    assert [each.name for each in events.entries if each.house_rule] == ["top_guns", "ours"]


def test_a_sign_inside_a_placeholder_has_a_hint_of_its_own():
    text = 'pack house extends tft\nrule ours\n  says "Bombing is at {-1}."\n  on bomb_run: add -1 to modifier\n'
    assert [each.hint for each in load_text(text).diagnostics] == ["Put the sign outside the braces: `-{1}`."]


WEATHER = """table weather "Weather" on 1d6
  1-3 "Clear"
  4-6 haze "Haze"
    on bomb_run: add -1 to modifier
rule forecast "The forecast"
  on start_mission: roll weather
"""


def test_a_rule_for_the_start_of_a_mission_acts_in_the_first_one_too():
    examples = """example "Led"
  given low_squadron is yes
  next answering 4
  expect haze is active and low_squadron
example "Not twice"
  signal start_mission answering 1
  next
  expect haze is new
"""
    pack = house("tft", WEATHER + examples)
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"] * 2
    assert "weather" in [
        each.table for each in play_script(pack, "mission", SeededDice(1)).effects if each.kind == "drawn"
    ]
    assert "so that The forecast can act" in Companion(Journal(pack)).begin()[-1].text
    assert "Repeats" not in rule_text(pack, "haze")


def test_an_event_that_strikes_on_a_condition_is_not_taken_for_a_standing_rule():
    row = 'amend table events\n  26 ours "Ours" [RRX]\n    on start if not target: set aborting to yes'
    assert rule_text(house("tft", row), "ours").startswith("At once, if you are outside the target zone")


def test_a_copy_of_a_row_that_gives_another_in_its_place_draws_no_warning():
    row = 'amend table luck\n  6 ours "Ours" [RRX]\n    on gain if not has_ace_gunner: draw ace_for_a_day instead\n'
    assert not load_text(f"pack house extends tft\n{row}").diagnostics


def test_a_condition_names_its_subject_where_it_could_be_taken_for_the_target():
    rule = 'rule aimed "Aimed fire"\n  on shot if direct and not moved of shooter: add 1 to die'
    assert "its chosen target and the attacker has not moved" in rule_text(house("troopers", rule), "aimed")


def test_a_modifier_that_follows_a_roll_has_a_verb():
    row = 'amend table events\n  65 hung "Hung" [CAV RRX]\n    once on bomb_run:\n      if 1d6 <= 2: add -2 to modifier'
    assert "on 2 or less, apply −2 on Table 6-6" in rule_text(house("tft", row), "hung")
