"""House rules that bring new things, terrain and rows into play, or change what an army is made of."""

import pytest

import rulecard
from rulecard.publish.glossary.samples import number_to_change
from rulecard.wording.rules import rule_text
from rules.test_house_wording import house, passes
from support import bundled


@pytest.mark.parametrize(
    ("base", "clause", "words"),
    [
        ("tft", "on wave: add fighter(pilot: ace) to fighters", "add a new fighter whose pilot is an ace."),
        (
            "tft",
            "on wave: add fighter(attacks: 2, in_the_sun: yes) to fighters",
            "add a new fighter that makes exactly 2 attacks, hit or miss, and is in the sun.",
        ),
        (
            "tft",
            'on wave: add fighter(model: "Me 262", defensive_fire: -2) to fighters',
            "add a new Me 262 fighter that is harder to hit (−2 to defensive fire).",
        ),
        (
            "tft",
            "on wave: add fighter(pilot: ace, to_hit: 1) to fighters",
            "add a new fighter that is rated an ace and gets +1 to hit.",
        ),
        ("troopers", "on round_begins: add piece(side: b, kind: rifleman) to pieces", "B gets a new Rifleman†."),
        (
            "troopers",
            'on round_begins: add mine(side: a, place: "1-D4") to mines',
            "A gets a new mine in D4 of board 1.",
        ),
        ("troopers", 'on round_begins: add cover(place: "1-D4") to covers', "put a new cover in D4 of board 1."),
    ],
)
def test_a_new_thing_is_described_in_a_sentence(base, clause, words):
    assert rule_text(house(base, f'rule ours "Ours"\n  {clause}'), "ours").endswith(words)


def test_play_tells_what_an_added_fighter_is_like_and_names_it_apart():
    rule = 'rule ours "Ours"\n  on wave during adding: add fighter(pilot: ace) to fighters'
    game = rulecard.load_text(f"pack house extends tft\n{rule}").start()
    reply = game.signal("wave", {"fighters": [{}, {}]})
    assert [str(each) for each in reply.effects] == ["Add a new fighter whose pilot is an ace."]
    assert [each["label"] for each in reply.data["fighters"]] == ["fighter 1", "fighter 2", "extra fighter 1"]


def test_quick_start_takes_no_kind_that_the_scenario_bars():
    rule = 'amend list kinds\n  rifleman "Rifleman": move: 2, range: 4, tbh: 3, abilities: [heal]\nexample "E"\n'
    start = '  signal set_up(scenario: rescue_the_pows) answering "1-A1"\n'
    start += "  signal ready(side: a)\n  signal ready(side: b)\n"
    passes(rule + start + "  expect count(b, rifleman) is 0 and count(b, runner) is 10")


def test_an_exception_comes_before_what_a_row_does_at_once():
    row = '61 recall "Recall"\n    on gain if leg is home: roll table_a instead\n    on start: set aborting to yes'
    assert rule_text(house("tft", f"amend table events\n  {row}"), "recall") == (
        "If first drawn while you are heading home, roll on Table A instead. Otherwise, abort the mission."
    )


def test_a_row_is_not_listed_under_a_stage_that_it_did_not_choose():
    row = '26 cloud_bank "Cloud Bank" [RRX]\n    lasts the zone\n    on escorts: lower cover by 1'
    text = rulecard.load_text(f"pack house extends tft\namend table events\n  {row}").text()
    assert "2. Cloud Bank (26), Aggressive Little Friends (63)" in text and "Improving" not in text


WIRE = """value wire: ["C5", "F5"]
rule ours "Ours"
  on shot if square of victim is in {}: add -1 to needed
  on plan if square of mover is in wire:
    refuse if number of steps > 1"""


def test_a_long_subject_is_not_said_twice_running():
    assert rule_text(house("troopers", WIRE.format("wire")), "ours") == (
        "A piece on square C5 or F5 of any board has −1 TBH. Such a piece cannot move more than 1 space."
    )
    assert "Such" not in rule_text(house("troopers", WIRE.format('["C5", "F6"]')), "ours")


def test_a_number_may_become_dice_without_bringing_out_the_bookkeeping():
    pack = house("tft", "amend rule flak_off_the_mark\n  change 1 to 1d3")
    assert rule_text(pack, "flak_off_the_mark") == "The next time flak hits you, ignore 1D3 hits."


def test_the_glossary_offers_no_roll_that_the_die_lacks():
    pack = bundled("tft")
    assert number_to_change(pack, pack.rules["base_cold"]) is None


def test_the_glossary_offers_a_number_of_the_chosen_reading():
    pack = bundled("tft")
    assert number_to_change(pack, pack.rules["flak_zeroed_in"]) == 4


SMOKE = """amend table events
  26 ours "Ours" [RRX]
    once each on bomb_run: add -1 to modifier
    on flak: lower level by 1
"""


def test_one_effect_can_happen_once_while_another_lasts():
    steps = ["roll events answering 26", "signal bomb_run", "expect modifier is -1", "signal bomb_run"]
    steps += ["expect modifier is 0", *["signal flak(level: heavy)", "expect level is medium"] * 2]
    passes(SMOKE + "\n  ".join(['example "E"', *steps]), "tft")
    said = rule_text(house("tft", SMOKE), "ours")
    assert said.startswith("For the rest of the mission:") and "The first time you make the bomb run, −1" in said


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "The next time a wave appears while you are heading home and there are at least 3 fighters, remove"),
        (" and not in_formation", "The next time a wave appears, remove 2 fighters at random. This happens only if"),
    ],
)
def test_only_a_long_condition_waits_until_after_the_effect(more, words):
    clause = f"once on wave if leg is home and count >= 3{more}: remove 2 fighters at random"
    assert rule_text(house("tft", f'amend table events\n  26 ours "Ours" [RRX]\n    {clause}'), "ours").startswith(
        words
    )
