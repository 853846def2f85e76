"""Decks, grids, modifiers, footnotes and rolls in text, on their way in and on their way out."""

import csv
import io
import json

import openpyxl
import pytest

from exchange.outlines import said, tables
from exchange.test_chapters import SKY, grid
from exchange.test_export import TARGETS, content, exported, odds, there_and_back
from rulecard.apps.browser.pasting import read_pasted
from rulecard.exchange.importing import import_text
from rulecard.model.dice import rolls_text
from support import bundled, game_of, pack_of, play, roll

PROSE = "Both sides take turns until one of them has no ships left on the board.\n\n"


def drawn(reply):
    return [each["title"] for each in reply["rules"]]


def cards(deck):
    return [(card.copies, card.title) for card in deck.rows]


def results(*rows, **rest):
    own = [{"type": "text", "range": ends, "text": text} for ends, text in rows]
    return json.dumps({"name": "Sea", "formula": f"1d{rows[-1][0][1]}", "results": own, **rest})


def test_a_list_of_cards_in_a_chapter_is_a_deck_though_its_ranks_run_on_and_it_has_a_total():
    rows = [1, "Skiff", 4], [2, "Sloop", 2], [3, "Sloop", 1], ["", "Total", 7]
    text = PROSE * 40 + SKY + "## Fleet\n\n" + grid(["Rank", "Card", "Copies"], *rows)
    assert cards(tables(text)[1]) == [(4, "Skiff"), (2, "Sloop"), (1, "Sloop")]
    assert "total is no result" in said(text, "left-out")


@pytest.mark.parametrize("count", ["n/a", "", "0"])
def test_a_count_that_is_no_count_is_named(count):
    assert "no number above 0 in line 3" in said(
        f"Card,Copies,Text\nSkiff,2,Row\nSloop,{count},Sail\nBrig,4,Fire", "read-as"
    )


def test_more_cards_than_a_deck_holds_keep_their_odds():
    (table,) = tables("Card,Copies\nCopper,1500\nGold,500")
    assert not table.deck and [rolls_text(row.rolls) for row in table.rows] == ["1-1500", "1501-2000"]


def test_foundry_results_with_one_roll_each_and_no_replacement_are_cards():
    (deck,) = tables(results(([1, 1], "Calm"), ([2, 2], "Gale"), ([3, 3], "Calm"), replacement=False))
    assert cards(deck) == [(2, "Calm"), (1, "Gale")] and not deck.deck.reshuffled


def test_a_wider_foundry_result_is_drawn_only_once_and_goes_out_so():
    rules = import_text(results(([1, 5], "Calm"), ([6, 6], "Gale"), replacement=False)).rules
    game = game_of(rules)
    assert drawn(play(game, roll("sea"), 2)) == ["Calm"]
    assert "Gale" in drawn(play(game, roll("sea"), 4, 6))
    assert json.loads(content(pack_of(rules), "foundry-v13"))["replacement"] is False


def test_listed_modifiers_change_the_roll():
    text = "## Sea\n\n" + grid(["d6", "Result"], ["1-4", "Calm"], ["5-6", "Gale"], [7, "Storm"])
    rules = import_text(text + "Modifiers: +2 if it is winter, −1 when you hug the coast").rules
    for winter, coast, title in ((True, False, "Storm"), (True, True, "Gale"), (False, True, "Calm")):
        (game := game_of(rules)).send({"op": "set", "facts": {"it_is_winter": winter, "you_hug_the_coast": coast}})
        assert drawn(play(game, roll("sea"), 5)) == [title]


def test_a_note_that_says_more_than_a_modifier_stays_a_note():
    note = "+1 if it is winter. Storms end the turn."
    (table,) = tables(grid(["d2", "Sea"], [1, "Calm"], [2, "Gale"]) + note)
    assert not table.modifiers and [line.text for line in table.lines] == [note]


def test_a_grid_comes_in_with_its_key_footnote_and_shift():
    text = grid(["d2", "1:1", "2:1"], [1, "X", "DR†"], [2, "-", "D1"])
    text += "- **X** = Exchange\n- DR: Defender retreats\n- D1 = One loss\n\n† Two hexes.\n\nShift 1 left if it rains."
    (table,) = tables(text)
    assert [[cell.code for cell in band.cells] for band in table.grid.bands] == [["X", "DR†"], ["—", "D1"]]
    assert {row.code: row.title for row in table.rows}.items() >= {"X": "Exchange", "DR†": "Defender retreats"}.items()
    assert [(each.amount.value, each.shifts) for each in table.modifiers] == [(-1, True)]
    assert [line.text for line in table.lines] == ["D1 = One loss"]


def test_a_roll_is_made_in_a_title_and_is_words_in_a_note():
    text = results(([1, 1], "<p>[[2d6*10]] gulls</p><p>They stay [[/r 1d4]] days.</p>"), ([2, 2], "2d6 seals"))
    gulls, seals = tables(text)[0].rows
    assert (gulls.template, gulls.lines[0].text, seals.template) == ("{2d6*10} gulls", "They stay 1d4 days.", "")


def test_braces_that_rule_text_will_roll_are_named():
    assert "`{1d4}` is a roll" in said("d2,Sea\n1,{1d4} gulls\n2,{some} seals", "read-as")


def test_dice_above_an_earlier_list_make_no_table_of_a_later_one():
    text = (
        PROSE * 40 + "Roll a d2 for fire.\n\n- Ignore armour\n- Burn\n- Smoke\n\nPoison works thus:\n\n- Wait\n- Fall\n"
    )
    assert [each.code for each in import_text(text).diagnostics] == ["no-table"]


def test_a_pasted_title_follows_its_table_to_a_new_name():
    text = grid(["d2", "Day"], [1, "Under `dice: [[#Sky]]`"], [2, "Indoors"]) + SKY
    assert '"Under {my_sky}"' in read_pasted(text, "", "", {"sky"})["rules"]


@pytest.mark.parametrize("target", ["foundry-v12", "foundry-v13", "csv", "xlsx"])
def test_a_deck_comes_back_a_deck(target):
    pack = bundled("patrol")
    back = there_and_back(pack, target).tables["signals"]
    assert cards(back) == cards(pack.tables["signals"]) and back.deck.reshuffled


def test_datasworn_says_that_it_has_no_decks():
    assert any(
        "without replacement" in each and "Signals" in each for each in exported(bundled("patrol"), "datasworn").losses
    )


@pytest.mark.parametrize("target", TARGETS[:4])
def test_a_column_goes_out_with_its_rolls_joined_and_its_footnote(target):
    back = there_and_back(bundled("patrol"), target)
    (fresh,) = (table for table in back.tables.values() if table.title == "Chase: Fresh")
    marked = {rolls_text(row.rolls): back.tags[row.tags[0]].title for row in fresh.rows if row.tags}
    assert marked == dict.fromkeys(["1", "2-5"], "Rough water. If you are crowding on sail, lose 1 rigging.")
    assert b"for repeats" not in b"".join(exported(bundled("patrol"), target).files.values())


def test_a_workbook_has_a_grid_as_a_grid():
    pack = bundled("patrol")
    lines = list(openpyxl.load_workbook(io.BytesIO(content(pack, "xlsx")))["Lookout"].values)
    assert lines[1:3] == [("2d6", "Inshore", "Coastal", "Offshore"), ("3 or less", "—", "D", "D")]
    assert {"G = Galley. Your quarry is a galley.", "A dash means that you sight nothing."} <= {
        each[0] for each in lines
    }
    back = there_and_back(pack, "xlsx")
    for name in ("lookout", "chase", "boarding", "cargo"):
        assert back.tables[name].grid.bands == pack.tables[name].grid.bands


def test_a_row_that_rolls_on_a_grid_links_to_each_column():
    files = exported(bundled("patrol"), "foundry-v13").files
    taken = json.loads(files["boarding_6.json"])["results"][-1]["description"]
    assert all(json.loads(files[f"cargo_{at}.json"])["_id"] in taken for at in (1, 2, 3))


def test_a_row_beyond_the_dice_keeps_its_roll_in_datasworn():
    package = json.loads(content(bundled("patrol"), "datasworn"))
    swamped = package["oracles"]["tables"]["contents"]["heavy_seas"]["rows"][-1]
    assert swamped["min"] is None and swamped["text2"].endswith("Roll on 1d6: 7+.")


@pytest.mark.parametrize(
    ("dice", "formula"),
    [("4dF", "4df"), ("1d6!", "1d6x"), ("2d6r1", "2d6r<=1"), ("3d6cs>=4", "3d6cs>=4"), ("3d6dl1", "3d6kh2")],
)
def test_foundry_gets_all_that_the_dice_say(dice, formula):
    pack = pack_of(f'table sky "Sky" on {dice}\n  2 or less "Rain"\n  3+ "Sun"')
    assert json.loads(content(pack, "foundry-v13"))["formula"] == formula
    assert odds(there_and_back(pack, "foundry-v13")) == odds(pack)


WILDS = """
    table wilds "Wilds" on 1d1
      1 "{2d6} wolves, with {loot}"
        text "They are **very** *thin* <now>."
    table loot "Loot" on 1d1
      1 "Bones"
    """


@pytest.mark.parametrize(("version", "field"), [(12, "text"), (13, "description")])
def test_foundry_gets_the_rolls_in_a_title_and_the_emphasis(version, field):
    words, link = json.loads(content(pack_of(WILDS), f"foundry-v{version}"))["results"]
    assert words[field] == (
        "<p><strong>[[2d6]] wolves, with (roll on Loot)</strong></p>"
        "<p>They are <strong>very</strong> <em>thin</em> &lt;now&gt;.</p>"
    )
    assert link["type"] == "document"


def test_datasworn_gets_the_table_in_a_title_and_the_emphasis():
    (row,) = json.loads(content(pack_of(WILDS), "datasworn"))["oracles"]["tables"]["contents"]["wilds"]["rows"]
    assert row["text2"] == r"They are **very** *thin* \<now>." and row["oracle_rolls"][0]["auto"]


def test_a_cards_fields_go_out_and_tables_with_one_title_stay_apart():
    pack = pack_of('deck a "Orders"\n  pace: number, starts 0\n  2 x "Run": pace: 3\ndeck b "Orders"\n  1 x "Halt"')
    rows = csv.DictReader(io.StringIO(content(pack, "csv").decode("utf-8-sig")))
    assert [(each["Table"], each["Copies"], each["Notes"]) for each in rows] == [
        ("Orders (a)", "2", "Pace: 3"),
        ("Orders (b)", "1", ""),
    ]
