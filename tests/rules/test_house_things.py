"""House rules that bring new things into play, or change what an army is made of."""

import pytest

import rulecard
from rulecard.wording.rules import rule_text
from rules.test_house_wording import house, passes


@pytest.mark.parametrize(
    ("base", "clause", "words"),
    [
        ("tft", "on wave: add fighter(pilot: ace) to fighters", "add a new fighter whose pilot is an ace."),
        ("tft", "on wave: add fighter(attacks: 2, in_the_sun: yes) to fighters", "(attacks: 2; in the sun: yes)."),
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
