import json

import pytest

from rulecard.game.companion.board import board_rows
from rulecard.game.companion.companion import Companion
from sample_games import MINED, table_of, typing


@pytest.fixture
def table():
    table = table_of("troopers")
    typing(table, *MINED)
    return table


def mines(table):
    return {space for space, here in table.screen()["board"]["spaces"].items() if any(each["secret"] for each in here)}


def last_request(table):
    return table.journal.entry(table.journal.revision)["request"]


def test_a_player_sees_his_own_mines_and_nothing_shows_the_others(table):
    assert (table.player, mines(table)) == ("a", {"2-C1", "2-H7"})
    told = typing(table, "done")
    assert [table.screen()[key] for key in ("player", "handover", "board", "commands")] == ["b", True, None, []]
    assert "Press Enter" in typing(table, "board")
    told += typing(table, "", "board", "gm board", "show", "show mines", "gm show mines", "why", "show mine_1")
    told += json.dumps([table.screen(), table.completions("set "), table.completions("move ")])
    assert mines(table) == {"2-A2"}
    assert "2-A2" in told and "2-C1" not in told and "2-H7" not in told


def test_a_game_with_secrets_is_taken_up_behind_a_handover(table):
    again = Companion(table.journal)
    assert (again.begin(), again.screen()["board"], again.completions("")) == ([], None, {})


def test_the_next_player_is_told_what_he_missed_but_not_what_was_undone():
    table = table_of("troopers")
    typing(table, *MINED[:4], "undo", "ready")
    assert typing(table, "").count("in secret") == 1
    assert "in secret" not in typing(table, "as a", "")


def test_without_secrets_the_turn_passes_with_no_pause():
    table = table_of("troopers")
    typing(table, "setup", "ready")
    assert (table.player, table.handover) == ("b", False)
    assert "A is ready" not in typing(table, "ready")


def test_setting_up_is_no_override_and_can_be_undone():
    table = table_of("troopers")
    assert "`setup`" in table.begin()[0].text
    typing(table, "setup rescue", "h1", "undo", "redo")
    assert table.journal.revision == 4
    assert not any("override" in entry["request"] for entry in table.journal.entries())
    assert [each["kind"] for each in table.screen()["board"]["spaces"]["1-H1"]] == ["POW", "POW"]


@pytest.mark.parametrize("typed", ["move c1 c4", "move 1c1 to 1-C4", "mo runner c4", "move piece_3 destination c4"])
def test_a_piece_is_named_by_its_square_or_its_kind(table, typed):
    typing(table, typed)
    assert last_request(table)["data"] == {"piece": "piece_3", "destination": "1-C4"}


def test_a_bare_square_is_the_nearest_or_must_be_clear(table):
    assert "Type its board too" in typing(table, "mine c4")
    assert "no place for `c4`" in typing(table, "move c4 c1")
    typing(table, "gm set c1 place 1a8", "move a8 a1")
    assert last_request(table)["data"]["destination"] == "2-A1"


def test_a_mine_that_goes_off_is_told_to_both_and_takes_the_game_master_to_undo(table):
    assert "mine at 2-A2" in typing(table, "gm set c1 place 1a8", "move a8 a3")
    assert "type `gm` before it" in typing(table, "undo")
    assert "Undone" in typing(table, "gm undo # a slip")


def test_why_explains_a_refusal(table):
    assert "not allowed" in typing(table, "move c1 c8")
    assert typing(table, "why").startswith("Basic movement")


def drawn(table, width, height):
    return ["".join(text for _, text in row).rstrip() for row in board_rows(table.screen()["board"], width, height)]


def test_the_board_is_drawn_upright_or_on_its_side(table):
    upright = drawn(table, 79, 40)
    assert upright[:2] == ["1-  A   B   C   D   E   F   G   H", " 1 aSw aSw aRu  .   .   .   .   ."]
    assert upright[9:11] == ["2-  A   B   C   D   E   F   G   H", " 1  .   .   *   .   .   .   .   ."]
    assert upright[-1] == "Ri Rifleman  Ru Runner  Sw Sweeper  * mine  ^ cover"
    assert drawn(table, 79, 16)[6] == "C aRu .  .  .  .  .  .  . C  *  .  .  .  .  .  .  . C  .  .  .  .  . bRi .  ."
    assert drawn(table, 60, 16) == []
