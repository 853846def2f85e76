"""Each kind of change, shown by playing it. The base pack is in conftest.py."""

import pytest

from rulecard.game.examples import run_examples
from rulecard.game.game import Game
from rulecard.language.loading import load, load_text
from rulecard.model.dice import rolls_text
from rulecard.model.stored import pack_from_json, pack_to_json
from rulecard.wording.book import book_of
from support import checked, pack_of, play, roll, signal


def pace_after(loaded, *rolls):
    game = Game(checked(loaded))
    for number in rolls:
        play(game, roll("weather"), number)
    return play(game, signal("march"))["data"]["pace"]


def food_after(loaded, *requests):
    game = Game(checked(loaded))
    for request in requests:
        play(game, *request)
    return game.send({"op": "state"})["facts"]["food"]


def rows(loaded):
    return [f"{rolls_text(row.rolls)} {row.title}" for row in checked(loaded).tables["weather"].rows]


@pytest.mark.parametrize(
    ("lines", "rolls", "pace"),
    [
        ("", [1, 1], -2),
        ('amend table weather\n  1-2 "Breeze"\n    on march: add 1 to pace', [2], 1),
        ("amend rule storm\n  change -2 to -4", [1], -4),
        ("amend rule storm\n  change -2 to +1", [1], 1),
        ("amend rule storm\n  on march: add 7 to pace", [1], 7),
        ("amend rule storm\n  on march: add 7 to pace", [5, 1], 5),  # it is still early, so the sun has the last word
        ("amend rule storm\n  remove on march", [1], 0),
        ("amend rule feast\n  on march: add 2 to pace", [4], 2),
        ("amend rule storm []", [1, 1], -4),
        ("amend rule mud [ONCE]", [3, 3], -1),
        ("remove tag ONCE", [1, 1], -4),
        ('tag ONCE "Twice as bad"\n  on march: add -10 to pace', [1], -12),
        ("choose mud_rule: deep", [3], -3),
        ("rule road\n  on march: add 1 to pace", [3], 0),
        ("amend table weather\n  on march: add 10 to pace", [3], 9),
    ],
)
def test_a_change_is_played(overlay, lines, rolls, pace):
    assert pace_after(overlay(lines), *rolls) == pace


def test_an_option_is_off_until_it_is_switched_on(overlay):
    dawn = [signal("dawn")]
    assert food_after(overlay(), dawn) == 10
    assert food_after(overlay("switch on hunger", "on"), dawn) == 8
    assert food_after(overlay("switch off hunger", extends='"on.rules"'), dawn) == 10


def test_a_value_declared_again_changes_all_that_use_it(overlay):
    assert food_after(overlay("value ration: 3\nswitch on hunger"), [roll("weather"), 4], [signal("dawn")]) == 4


def test_dice_change_to_other_dice_or_to_a_number(overlay):
    storm = [roll("weather"), 1]
    assert food_after(overlay("amend rule storm\n  change 1d4 to 1d8"), storm, [signal("dawn"), 8]) == 2
    assert food_after(overlay("amend rule storm\n  change d4 to 3"), storm, [signal("dawn")]) == 7


def test_two_numbers_can_be_swapped(overlay):
    game = Game(checked(overlay("amend rule storm\n  change 3 to 0\n  change -2 to 3")))
    play(game, roll("weather"), 1)
    assert play(game, signal("march"))["data"]["pace"] == 3
    assert [each["status"] for each in play(game, signal("dawn"))["rules"]] == ["spent"]


@pytest.mark.parametrize("removal", ["amend table weather\n  remove 4", "remove rule feast"])
def test_a_removed_row_is_rolled_again(overlay, removal):
    reply = play(Game(checked(overlay(removal))), roll("weather"), 4, 3)
    assert [each["name"] for each in reply["rules"]] == ["mud"]


def test_rows_are_split_and_joined_by_removing_them(overlay):
    found = rows(overlay('amend table weather\n  remove 1-2, 3, 4\n  1 "Hail"\n  3-4 "Fog"'))
    assert found == ["1 Hail", "2 Roll again", "3-4 Fog", "5-6 Sun"]


@pytest.mark.parametrize(
    ("rolls", "expected"),
    [
        ("6", ["1-2 Storm", "3 Mud", "4 Feast", "5 Sun", "6 Fog"]),
        ("1", ["1 Fog", "2 Storm", "3 Mud", "4 Feast", "5-6 Sun"]),
        ("2-5", ["1 Storm", "2-5 Fog", "6 Sun"]),
        ("3+", ["1-2 Storm", "3+ Fog"]),
    ],
)
def test_an_old_row_keeps_the_rolls_that_a_new_one_leaves(overlay, rolls, expected):
    assert rows(overlay(f'amend table weather\n  {rolls} "Fog"')) == expected


def test_a_row_that_is_cut_has_only_rolls_that_can_come_up(tmp_path):
    (tmp_path / "base.rules").write_text('table weather on d66\n  11-36 "Wet"\n  41+ "Dry"\n')
    (house := tmp_path / "house.rules").write_text(
        'pack house extends "base.rules"\namend table weather\n  16, 41 "Fog"\n'
    )
    assert rows(load(house)) == ["11-15, 21-36 Wet", "16, 41 Fog", "42+ Dry"]


@pytest.mark.parametrize("rolls", ["5-6", "5, 6", "5+", "5 to 6"])
def test_a_row_is_replaced_however_its_rolls_are_written(overlay, rolls):
    assert [row.partition(" ")[2].lstrip("6 ") for row in rows(overlay(f'amend table weather\n  {rolls} "Fog"'))] == [
        "Storm",
        "Mud",
        "Feast",
        "Fog",
    ]


def test_two_rows_can_change_places(overlay):
    assert rows(overlay('amend table weather\n  3 feast "Feast"\n  4 mud "Mud"'))[1:3] == ["3 Feast", "4 Mud"]


def test_a_table_gets_bigger_dice_and_more_rows(overlay):
    found = overlay('amend table weather on 1d8\n  7-8 "Snow"')
    assert rows(found) == ["1-2 Storm", "3 Mud", "4 Feast", "5-6 Sun", "7-8 Snow"]


def test_a_list_gains_and_loses_members(overlay):
    pack = checked(overlay('amend list mules\n  remove bess\n  dot "Dot": load: 1\n  ned "Ned": load: 9'))
    mules = Game(pack).send({"op": "state"})["things"]["mules"]
    assert sorted(each["load"] for each in mules) == [1, 9]


def test_the_book_marks_just_what_is_house_ruled(overlay):
    book = book_of(checked(overlay("amend rule storm\n  change -2 to -4\nvalue ration: 1")))
    marked = {entry.title: entry.house_rule for section in book.chart for entry in section.entries if entry.house_rule}
    assert marked == {"Storm": "House", "Feast": "House", "Hunger": "House"}
    assert (book.based_on, book.credits) == (("Base",), ("By Anna",))


def test_the_marks_survive_pack_json(overlay):
    pack = checked(overlay("remove rule feast\nchoose mud_rule: deep"))
    assert pack_from_json(pack_to_json(pack), "pack.json").changes == pack.changes != ()


@pytest.mark.parametrize(
    ("lines", "set_aside"),
    [
        ("", []),
        ("amend rule storm\n  change -2 to -4", ["Storm"]),
        ('amend table weather\n  5-6 "Fog"', ["Sun"]),
        ("remove rule feast", ["Feast"]),
        ("value ration: 1", ["Feast"]),
        ("fact food: number, starts 20", ["Feast"]),
        ("choose mud_rule: deep", []),
        ("amend tag ONCE\n  on march: add 1 to pace", ["Storm"]),
        ("rule road\n  on march during early: add 1 to pace", ["Storm", "Deep mud", "Sun"]),
    ],
)
def test_inherited_examples_that_touch_a_change_are_set_aside(overlay, lines, set_aside):
    results = list(run_examples(checked(overlay(lines))))
    assert [each.example.title for each in results if each.outcome != "passed"] == set_aside
    assert all(each.outcome == "passed" or (each.outcome, each.found[:5]) == ("set aside", "House") for each in results)


def test_a_row_of_a_bundled_pack_is_replaced():
    pack = pack_of('pack house extends tft\namend table events\n  53 tailwind "Tailwind" [RRX]\n    flavour "Kind."')
    assert [each["status"] for each in play(Game(pack), roll("events"), 53)["rules"]] == ["spent"]
    assert {each.outcome for each in run_examples(pack)} == {"passed", "set aside"}


def test_a_name_that_is_taken_is_reported_once_and_not_wherever_the_game_uses_it():
    loaded = load_text('pack house extends troopers\nability guard "Guard"\n  on shot as shooter: add 1 to bonus\n')
    assert [each.code for each in loaded.diagnostics if each.severity == "error"] == ["duplicate-name"]
