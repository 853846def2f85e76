"""Footnotes, rolls inside text, and what a table gives to a rule."""

import pytest

from rulecard.game.game import Game
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load, load_text
from rulecard.model.stored import pack_to_json
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import checked, game_of, pack_of, play, roll, signal, texts

FIRE = """\
fact shells: number, starts 9 says "the shells"
fact hits: number, starts 0 says "the hits"

table fire "Fire" on 1d2 by 1d2
    | 1     | 2
  1 | H*    | H
  2 | "Dud" | "Dud"**
  key H "Hit"
    on start: add 1 to hits
  footnote * "A long burst"
    on start: lower shells by 2
  footnote ** "Only by day."
"""


def section(pack, name):
    return next(each for each in book_of(pack).chart if each.name == name)


@pytest.mark.parametrize(
    ("column", "line", "told", "shells", "hits"),
    [
        (1, 1, "Hit (A long burst).", 7, 1),
        (2, 1, "Hit.", 9, 1),
        (1, 2, "Dud.", 9, 0),
        (2, 2, "Dud (Only by day).", 9, 0),
    ],
)
def test_a_footnote_acts_only_for_the_cells_that_bear_its_mark(column, line, told, shells, hits):
    game = game_of(FIRE)
    assert texts(play(game, roll("fire"), column, line))[0].endswith(f": {told}")
    assert game.state.facts == {"shells": shells, "hits": hits}


def test_footnotes_print_under_their_table_and_are_no_tags():
    fire = section(pack := pack_of(FIRE), "fire")
    assert [line.cells for line in fire.grid.lines] == [("H*", "H"), ("Dud", "Dud**")]
    assert [each.title for each in fire.entries] == ["Hit"]
    assert list(map(str, fire.footnotes)) == ["* A long burst. Take 2 from the shells.", "** Only by day."]
    assert book_of(pack).tags == ()
    assert format_text(FIRE) == FIRE


def test_a_marked_cell_follows_its_key_in_an_overlay(tmp_path):
    (tmp_path / "fire.rules").write_text(FIRE)
    (tmp_path / "house.rules").write_text(
        'pack house extends "fire.rules"\namend table fire\n  key H "Hard hit"\n    on start: add 3 to hits\n'
    )
    game = Game(checked(load(tmp_path / "house.rules")))
    assert "Hard hit" in texts(play(game, roll("fire"), 1, 1))[0]
    assert game.state.facts == {"shells": 7, "hits": 3}


WILDS = """\
table wilds "Wilds" on 1d2
  1 "{2d6} wolves and {2d6} {bats}, guarding {loot}" (a)
  2 "Quiet"
    on start: tell "You hear {loot} fall, {1D6 x 10 + 5} yards off"
  footnote (a) "Asleep by day."

table loot "Loot" on 1d3
  1 "A ring"
  2 "{1d6*10} coins"
  3 "Roll again"
    on draw: roll loot instead
"""


def test_rolls_in_text_print_as_rolls_and_play_as_results(tmp_path):
    (tmp_path / "pack.json").write_text(pack_to_json(pack_of(WILDS)), encoding="utf-8")
    for pack in (pack_of(WILDS), checked(load(tmp_path / "pack.json"))):
        wolves, quiet = section(pack, "wilds").entries
        assert wolves.title == "2D6 wolves and 2D6 {bats}, guarding (roll on Loot)(a)"
        assert str(quiet.paragraphs[0]) == "You hear (roll on Loot) fall, (1D6 × 10 + 5) yards off."
        assert texts(play(Game(pack), roll("wilds"), 1, 7, 4, 3, 2, 5))[0] == (
            "Wilds, 1: 7 wolves and 4 {bats}, guarding 50 coins (Asleep by day)."
        )
        assert texts(play(Game(pack), roll("wilds"), 2, 1, 3))[-1] == "You hear a ring fall, 35 yards off."


def test_a_title_that_rolls_on_its_own_table_for_ever_is_refused():
    game = game_of('table echo on 1d1\n  1 "Echo of {echo}"', lambda count, sides, position: [1])
    assert game.send(roll("echo"))["error"]["code"] == "limit"


RAID = """\
scale sky: clear, low_cloud
fact weather: sky, starts clear says "the weather"
fact holes: number, starts 0 says "the holes"
moment dawn says "day breaks"
table forecast "Forecast" on 1d2
  1 fair "Clear"
  2 "Low cloud"
table damage "Damage" on 1d3
  1 "-1"
  2 "{1d6+2}"
  3 "Again"
    on draw: roll damage instead
rule raid
  on dawn:
    set weather to result of forecast
    add result of damage to holes
    if result of forecast is fair: add 100 to holes
"""


@pytest.mark.parametrize(
    ("answers", "facts"),
    [((1, 1, 2), {"weather": "clear", "holes": -1}), ((2, 3, 2, 4, 1), {"weather": "low_cloud", "holes": 106})],
)
def test_a_table_gives_a_number_a_value_of_a_scale_or_its_row(answers, facts):
    play(game := game_of(RAID), signal("dawn"), *answers)
    assert game.state.facts == facts
    assert "add the result of a roll on Damage to the holes" in rule_text(game.pack, "raid").lower().replace(
        "on d", "on D"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIRE.replace('  footnote ** "Only by day."\n', ""), "This mark has no footnote."),
        (FIRE.replace('"Dud"**', '"Dud"'), "Nothing uses this footnote."),
        (FIRE.replace("H*    | H", "X*    | H"), "The table's key has no `X`."),
        (RAID.replace('"-1"', '"None"'), "`damage` can't give a number: “None” is not a number."),
        (RAID.replace('"Low cloud"', '"Fog"'), "“Fog” is not a value of `sky`."),
        (RAID + "rule watch\n  when result of damage > 1: stop", "`damage` can't be rolled on here."),
    ],
)
def test_mistakes(text, message):
    assert [each.message for each in load_text(text).diagnostics] == [message]
