"""Grids and modifiers: what they give, what they print, and what goes wrong in them."""

import json
import textwrap
from fractions import Fraction
from itertools import product

import pytest

from rulecard.analysis.diff import differences
from rulecard.analysis.odds import row_chances
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load, load_text
from rulecard.wording.book import book_of
from rulecard.wording.charts import by_column
from rulecard.wording.rules import rule_text
from support import checked, game_of, pack_of, play, roll, rulecard, texts

GAME = """\
scale ratio: one_two "1:2" < even "1:1" < two_one "2:1"
scale ground: clear, woods, town
fact odds: ratio
fact terrain: ground, starts clear says "the terrain"
fact armour: yes/no, starts no says "armour supports it"
fact river: yes/no, starts no says "you cross a river"
fact losses: number, starts 0

table combat "Combat" on 1d6 by odds
  shift -1 if terrain is woods
  shift -2 if terrain is town
  shift +1 if armour
  modifier -1 if river
      | one_two | even        | two_one
  1-2 | AE      | <           | EX
  3-5 | AE      | -           | "Retreat"
  6   | EX      | "Retreat"   | "Rout"
  key AE "Attacker eliminated"
    on start: add 2 to losses
  key EX exchange "Exchange"
    on start: add 1 to losses
"""
# Written out apart from the text above: by column, what each of the six faces gives.
COLUMNS = {
    "one_two": ["Attacker eliminated"] * 5 + ["Exchange"],
    "even": ["Attacker eliminated"] * 2 + ["No effect"] * 3 + ["Retreat"],
    "two_one": ["Exchange"] * 2 + ["Retreat"] * 3 + ["Rout"],
}


def rolled(text, table, *answers, **facts):
    game = game_of(text)
    if facts:
        assert game.send({"op": "set", "facts": facts})["ok"]
    return texts(play(game, roll(table), *answers))[0], game.state.facts


def test_every_cell_under_every_shift_and_modifier():
    names = list(COLUMNS)
    for column, terrain, armour, river, die in product(range(3), range(3), (0, 1), (0, 1), range(1, 7)):
        facts = {"terrain": ["clear", "woods", "town"][terrain], "armour": bool(armour), "river": bool(river)}
        told, after = rolled(GAME, "combat", die, odds=names[column], **facts)
        expected = COLUMNS[names[min(max(column - terrain + armour, 0), 2)]][max(die - river, 1) - 1]
        assert told.endswith(f": {expected}.")
        assert after["losses"] == {"Attacker eliminated": 2, "Exchange": 1}.get(expected, 0)


def test_play_itemises_the_modifiers_and_shifts():
    told, _ = rolled(GAME, "combat", 3, odds="two_one", terrain="woods", river=True)
    assert told == (
        "Combat, 2 (rolled 3; −1 as you cross a river) in column 1:1 (from 2:1; 1 left as the terrain is woods): "
        "Attacker eliminated."
    )


@pytest.mark.parametrize(
    ("by", "headings", "answers", "result"),
    [
        ("1d4", "1-3 | 4", [4, 1], "B"),
        ("range", "2 or less | 3+", [2, 1], "A"),
        ("wet", "yes | no", [False, 1], "B"),
        ("sea", "calm, choppy | wild", ["wild", 1], "B"),  # a scale's own name asks for the column each time
    ],
)
def test_what_picks_the_column(by, headings, answers, result):
    text = f"""
        scale sea: calm < choppy < wild
        fact range: number
        fact wet: yes/no
        table t on 1d2 by {by}
          | {headings}
          1-2 | "A" | "B"
    """
    assert rolled(text, "t", *answers)[0].endswith(f": {result}.")


def test_a_grid_of_numbers_gives_its_number_to_the_tables_clauses():
    text = """
        fact hits: number, starts 10
        table fire on 1d2 by 1d2
          on start: add result to hits
          | 1 | 2
          1 | -3 | 0
          2 | +1 | 4
    """
    assert [rolled(text, "fire", *dice)[1]["hits"] for dice in product((1, 2), repeat=2)] == [7, 11, 10, 14]


def test_a_modifier_is_asked_for_only_when_it_is_needed_and_stops_at_the_ends():
    text = """
        fact night: yes/no
        fact moon: yes/no
        table spot on 1d6
          modifier -3 if night and not moon
          1-3 "Nothing"
          4-7 "Seen"
    """
    assert rolled(text, "spot", False, 4)[0] == "Spot, 4: Seen."
    assert rolled(text, "spot", True, False, 1)[0].startswith("Spot, −2 (rolled 1; −3 as")
    assert rolled(text, "spot", True, False, 1)[0].endswith(": Nothing.")


def test_events_reach_an_owners_own_table():
    text = """
        pack mine extends tft
        table my_waves on 1d6
          modifier from roll_waves
          1-6 "Few"
          7 "Many"
    """
    game = game_of(text)
    play(game, roll("table_a"), 10)  # +1 on the next roll for waves
    assert any("7 (rolled 6; +1 from other rules): Many" in each for each in texts(play(game, roll("my_waves"), 6)))
    assert texts(play(game, roll("my_waves"), 6)) == ["My waves, 6: Few."]


def test_the_odds_of_each_column():
    pack = pack_of(GAME)
    for table, faces in zip(by_column(pack, pack.tables["combat"]), COLUMNS.values(), strict=True):
        found = {row.title: chance for row, chance in row_chances(table)}
        assert found == {title: Fraction(faces.count(title), 6) for title in faces}


def test_the_chart_has_the_grid_its_lists_and_a_key_of_the_codes_alone():
    [section] = [each for each in book_of(pack_of(GAME)).chart if each.grid]
    assert section.grid.headings == ("1:2", "1:1", "2:1")
    assert [(line.rolls, *line.cells) for line in section.grid.lines] == [
        ("1–2", "AE", "AE", "EX"),
        ("3–5", "AE", "—", "Retreat"),
        ("6", "EX", "Retreat", "Rout"),
    ]
    assert [[item.opening for item in each.body.items] for each in section.modifiers] == [
        ["1 left if the terrain is woods.", "2 left if the terrain is town.", "1 right if armour supports it."],
        ["−1 if you cross a river."],
    ]
    assert [each.roll for each in section.entries] == ["AE", "EX"]


def overlaid(tmp_path, text):
    (tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    (path := tmp_path / "house.rules").write_text('pack house extends "game.rules"\n' + textwrap.dedent(text), "utf-8")
    return load(path)


def test_an_overlay_changes_one_cell_and_diff_names_it(tmp_path):
    pack = checked(overlaid(tmp_path, 'amend table combat\n  | two_one\n  6 | "Breakthrough"'))
    assert [cell.code for cell in pack.tables["combat"].grid.bands[2].cells] == ["EX", "Retreat", "Breakthrough"]
    assert "Rout" not in [row.title for row in pack.tables["combat"].rows]
    details = [each for found in differences(pack_of(GAME), pack) for each in found.details]
    assert [(each.aspect, each.before, each.after) for each in details] == [("6 under 2:1", "Rout", "Breakthrough")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("amend table combat\n  | two_one\n  5-6 | EX", "The grid has no line `5-6`."),
        ("amend table combat\n  | three_one\n  6 | EX", "The grid has no column `three_one`."),
        ('amend table combat\n  6 "Rout"', "This row is in a grid, but has no cells."),
        ("remove rule exchange", "The table's key has no `EX`."),
    ],
)
def test_an_overlay_that_does_not_fit_the_grid(tmp_path, text, message):
    assert [each.message for each in overlaid(tmp_path, text).diagnostics if each.severity == "error"] == [message]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("| <           | EX", "| EX", "This line needs a cell for each of the 3 columns, but has 2."),
        ("| <           |", "|  |", "This cell is empty."),
        ("  3-5 |", "  3-4 |", "No row covers a roll of 5."),
        ("  3-5 |", "  2-5 |", "Two rows cover a roll of 2."),
        ('  6   | EX      | "Retreat"   | "Rout"\n', "", "No row covers a roll of 6."),
        ("| even   ", "| one_two", "Two columns are for `one_two`."),
        ('< two_one "2:1"', "< two_one < lots", "No column is for `lots`."),
        ('| "Rout"', "| DE", "The table's key has no `DE`."),
        (" by odds", "", "Nothing picks this grid's column."),
        ("by odds", "by losses", "A number picks the column, but this heading is none."),
        ("by odds", 'by "odds"', "This can't pick a column."),
    ],
)
def test_a_mistake_in_a_grid(old, new, message):
    assert old in GAME
    found = [each.message for each in load_text(GAME.replace(old, new)).diagnostics if each.severity == "error"]
    assert found == [message]


def test_fmt_lines_the_cells_up():
    typed = 'table t on 1d2 by 1d2\n  |1|2|\n  1|ae|-1\n  2 or more | "Miss" | - |\n  key ae "All"\n'
    assert format_text(typed).splitlines()[1:] == [
        "            | 1      | 2",
        "  1         | AE     | -1",
        '  2 or more | "Miss" | -',
        '  key AE "All"',
    ]


def test_it_builds_exports_and_comes_back_from_pack_json(tmp_path):
    hostile = '"<b>#[x] *y* =1+1"'
    (path := tmp_path / "game.rules").write_text(GAME.replace('"Rout"', hostile), encoding="utf-8")
    assert rulecard("build", path, "-o", tmp_path / "out", "--also", "markdown,bbcode").returncode == 0
    assert "<td>&lt;b&gt;#[x] *y* =1+1</td>" in (tmp_path / "out/chart.html").read_text(encoding="utf-8")
    assert checked(load(tmp_path / "out/pack.json")) == checked(load(path))
    done = rulecard("export", path, "--to", "foundry-v13", "-o", tmp_path / "foundry")
    assert done.returncode == 0 and "one table for each column" in done.stderr
    names = {json.loads(each.read_text(encoding="utf-8"))["name"] for each in (tmp_path / "foundry").glob("*.json")}
    assert names == {"Combat: 1:2", "Combat: 1:1", "Combat: 2:1"}


def test_the_new_words_still_serve_as_names():
    text = """
        fact key: number, starts 1
        fact shift: number, starts 2
        fact result: number, starts 4
        table modifier on 1d2
          on start: add key + shift to result
          1-2 by "Both"
    """
    assert rolled(text, "modifier", 1)[1]["result"] == 7


def test_dice_in_a_tell_print_as_dice_and_play_as_their_result():
    text = 'table wilds on 1d2\n  1-2 wolves "Wolves"\n    on start: tell "{2d6} {wolf attacks|wolves attack}"'
    assert rule_text(pack_of(text), "wolves") == "2D6 wolves attack."
    assert texts(play(game_of(text), roll("wilds"), 1, 7))[-1] == "7 wolves attack."
    twice = game_of(text.replace("{2d6}", "{2d6} sheep and {2d6}"))
    assert texts(play(twice, roll("wilds"), 1, 7, 3))[-1] == "7 sheep and 3 wolves attack."


def test_a_track_needs_columns_only_for_its_own_numbers():
    text = 'fact guns: 1 to 3, starts 2\ntable t on 1d2 by guns\n  | 1 | 2 | 3\n  1-2 | "A" | "B" | "C"\n'
    assert "in column 2: B" in texts(play(game_of(text), roll("t"), 1))[0]
    [gap] = load_text(text.replace("1 to 3", "1 to 4")).diagnostics
    assert gap.message == "No column covers 4."


def test_a_rule_adds_to_the_roll_of_a_table_that_lists_no_modifiers():
    text = 'table t "T" on 1d6\n  1-5 "Low"\n  6 "High"\nrule luck "Luck"\n  on roll t: add 2 to modifier\n'
    assert "T, 8 (rolled 6; +2 from other rules): High." in texts(play(game_of(text), roll("t"), 6))
    assert rule_text(pack_of(text), "luck") == "Rolls on T are at +2."
    [error] = load_text(text.replace("1d6", "d66").replace("1-5", "11-56").replace("  6 ", "  61-66 ")).diagnostics
    assert "skip some numbers" in error.message
