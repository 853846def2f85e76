"""Whole chapters and real charts: what is a dice table, and what comes in with it."""

from fractions import Fraction

import pytest

from exchange.outlines import outline, said, tables
from rulecard.analysis.odds import row_chances
from rulecard.exchange.importing import Importer, import_text
from rulecard.model.dice import dice_text
from rulecard.wording.entries import entry_of
from support import game_of, pack_of, play, roll

SKY = "## Sky\n\n| d2 | Result |\n|-|-|\n| 1 | Rain |\n| 2 | Sun |\n\n"


def grid(*rows):
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in rows]
    return "".join([lines[0], "|-" * len(rows[0]) + "|\n", *lines[1:], "\n"])


def notes(table):
    return [line.text for line in table.lines]


NO_DICE_TABLES = {
    "prices": grid(["", ""], ["Tent", 12], ["Boat", 50], ["Net", 12], ["Oar", 3]),
    "prices first": grid(["Cost", "Unit"], [15, "Scouts"], [40, "Tank"], [25, "Gun"]),
    "levels": "Each rank adds 1d4 men.\n\n"
    + grid(["Rank", "Title"], [1, "Cadet"], [2, "Mate"], [3, "Master"], [4, "Admiral"]),
    "ranges": grid(["Range", "Modifier"], ["1-2", "+1"], ["3-6", 0], ["7+", -1]),
    "turns": grid(["Turn", "Arrives"], [1, "Militia"], [2, "Guards"], [3, "Guns"]),
    "loads": grid(["Item", "Weight"], ["Tent", 4], ["Net", 2]),
    "scores": grid(["Beast", "Attacks", "Flees"], ["Wolf", "5+", "4-"], ["Bear", "8+", "6-"], ["Elk", "11+", "9-"]),
    "steps": "1. Move.\n2. Fire.\n3. Rally.\n4. Check victory.\n\n",
}


@pytest.mark.parametrize("kind", NO_DICE_TABLES)
def test_what_is_no_dice_table_never_stops_the_others(kind):
    other = "## Other\n\n" + NO_DICE_TABLES[kind]
    for text in (SKY + other, other + SKY):
        assert outline(text) == ["1d2: 1 Rain; 2 Sun"]
        assert said(text, "left-out").count("not a dice table") == 1


def test_a_price_list_under_a_table_in_a_sheet_is_skipped():
    text = "d2,Sky\n1,Rain\n2,Sun\n,\nItem,Cost\nTent,12\nBoat,50"
    assert outline(text) == ["1d2: 1 Rain; 2 Sun"] and "not a dice table" in said(text, "left-out")


def test_a_chapter_with_no_dice_table_gives_none():
    prose = "The umpire lays out the table, and both sides then agree on the length of the game.\n\n" * 40
    assert [each.code for each in import_text(prose + "".join(NO_DICE_TABLES.values())).diagnostics] == ["no-table"]


def test_a_doubtful_table_by_itself_is_kept_with_a_warning():
    assert "“Turn” was taken to head its rolls" in said(NO_DICE_TABLES["turns"], "read-as")


def test_a_table_without_dice_or_a_file_without_a_table_stops_no_other():
    importer = Importer()
    importer.add_text(SKY + "## Sea\n\n" + grid(["Roll", "Result"], ["2-7", "Calm"], ["8+", "Gale"]), "a.md")
    importer.add_text("Hello", "b.md")
    done = importer.finish()
    assert list(pack_of(done.rules).tables) == ["sky"]
    assert {each.code: each.severity for each in done.notes} == {"needs-dice": "error", "no-table": "warning"}


def test_dice_from_prose_come_with_a_warning_and_those_of_a_title_without():
    rows = "\n\n" + grid(["Roll", "Result"], ["2-7", "Calm"], ["8+", "Gale"])
    assert "2d6, were taken from the text above" in said("At sea, throw 2d6." + rows, "inferred-dice")
    assert import_text("# Sea (2d6)" + rows).diagnostics == ()


def test_dice_in_prose_reach_past_a_table_of_modifiers_and_yield_to_rolls_that_say_better():
    modifiers = grid(["Ground", "DRM"], ["Woods", -1], ["Road", "+1"])
    results = grid(["Roll", "Result"], ["2-7", "Calm"], ["8+", "Gale"])
    assert outline(f"# Sea\n\nRoll 2d6.\n\n{modifiers}{results}") == ["2d6: 2-7 Calm; 8+ Gale"]
    assert (
        outline("Roll 1d4 for damage.\n\n" + grid(["Roll", "Part"], ["1-12", "Hull"], ["13-20", "Mast"]))[0][:4]
        == "1d20"
    )


@pytest.mark.parametrize(
    ("dice", "top", "chance"),
    [
        ("2d6 drop lowest", 6, "11/36"),
        ("2d6, discard the highest", 6, "1/36"),
        ("3d4 (keep the best two)", 8, "10/64"),
        ("3d4dl1", 8, "10/64"),
        ("d20 with advantage", 20, "39/400"),
        ("2dF", 2, "1/9"),
    ],
)
def test_a_qualifier_changes_the_odds(dice, top, chance):
    rows = [[f"{top - 1} or less", "Less"], [top, "Most"]]
    for text in (grid([dice, "Result"], *rows), f"Roll {dice}.\n\n" + grid(["Roll", "Result"], *rows)):
        assert row_chances(tables(text)[0])[-1][1] == Fraction(chance)


@pytest.mark.parametrize(
    "text",
    [grid(["d6 (reroll ones)", "Sky"], ["1-3", "Rain"], ["4-6", "Sun"]), "d6 (reroll ones) Sky\n1-3 Rain\n4-6 Sun"],
)
def test_a_qualifier_that_rule_text_lacks_is_a_note(text):
    assert notes(tables(text)[0]) == ["Roll: d6 (reroll ones)"] and "plain 1d6" in said(text, "read-as")


def test_dice_that_rule_text_lacks_are_asked_for():
    text = grid(["1d6min2", "Sky"], ["1-5", "Rain"], ["6+", "Sun"])
    assert "`1d6min2`" in said(text, "needs-dice")
    assert notes(tables(text, dice="1d6")[0]) == ["Roll: 1d6min2"]


def test_exploding_dice_reach_rows_beyond_their_faces():
    (table,) = tables(grid(["1d6!", "Sky"], ["1-5", "Rain"], ["6-11", "Sun"], ["12+", "Comet"]))
    assert [chance for _, chance in row_chances(table)] == [Fraction(5, 6), Fraction(5, 36), Fraction(1, 36)]


@pytest.mark.parametrize(
    ("text", "dice", "first", "last"),
    [
        (grid(["2d6", "Morale"], [1, "Flee"], ["2-12", "Hold"], [13, "Charge"]), "2d6", "Flee", "Charge"),
        (grid(["d6", "Size"], ["1-6", "Tiny"], ["7-19", "Big"], ["20+", "Vast"]), "1d6", "Tiny", "Vast"),
        (grid(["d10", "Fire"], ["-4 to 0", "Jam"], ["1-10", "Miss"], ["11-15", "Hit"]), "1d10", "Jam", "Hit"),
        (
            "Apply all modifiers.\n\n" + grid(["d6", "Fire"], ["≤0", "Jam"], ["1-6", "Miss"], ["7+", "Hit"]),
            "1d6",
            "Jam",
            "Hit",
        ),
        ("Roll 1d6 and add the year.\n\n" + grid(["Roll", "Gun"], ["3-8", "Old"], ["9+", "New"]), "1d6", "Old", "New"),
    ],
)
def test_rows_beyond_the_dice_are_reached_by_a_modifier(text, dice, first, last):
    (table,) = tables(text)
    assert (dice_text(table.dice), len(table.modifiers)) == (dice, 1) and "takes a modifier" in said(text, "read-as")
    for modifier, title in ((-20, first), (20, last)):
        (game := game_of(import_text(text).rules)).send({"op": "set", "facts": {"modifier": modifier}})
        drawn = play(game, roll(table.name), [3] * int(dice[0]))
        assert drawn["rules"][0]["title"] == title


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (grid(["d2", "Sky"], [1, "Rain"], ["2†", "Sun"]) + "† Not at night.", "Rain; Sun† Not at night."),
        ("d2 Sky\n1* Rain\n2 Sun\n* Snow in winter.", "Rain* Snow in winter.; Sun"),
        ("d2,Sky\n1,Rain*\n2,Sun**\n\n* Or snow.\n** Or moon.", "Rain* Or snow.; Sun** Or moon."),
        (grid(["d2", "Sky"], ["1[^a]", "Rain"], [2, "Sun"]) + "# End\n\n[^a]: Or snow.", "Rain(a) Or snow.; Sun"),
        (
            "<table><tr><th>d2<th>Sky<tr><td>1<sup>1</sup><td>Rain<tr><td>2<td>Sun"
            "<tr><td colspan=2><sup>1</sup> Or snow.</table>",
            "Rain(a) Or snow.; Sun",
        ),
        (grid(["d2", "Sky"], ["1*", "Rain"], [2, "Sun"]), "Rain The roll is marked *.; Sun"),
        (
            grid(["d2", "Sky"], [1, "Rain (b)"], [2, "Sun§"]) + "(b) Or snow.\n\n§ Or moon.",
            "Rain(b) Or snow.; Sun(a) Or moon.",
        ),
        (grid(["d2", "Sky"], [1, "Rain"], ["2 (a)", "Sun"]) + "(a) Or moon.", "Rain; Sun(a) Or moon."),
        (grid(["d2", "Sky"], ["1†", "Rain‡"], [2, "Sun"]) + "† Cold.\n\n‡ Wet.", "Rain‡ Wet. † Cold.; Sun"),
    ],
)
def test_a_footnote_goes_with_its_row(text, rows):
    pack = pack_of(import_text(text).rules)
    entries = [entry_of(pack, row) for table in pack.tables.values() for row in table.rows]
    printed = ([each.title, *(term.paragraphs[0].text for term in each.terms), *each.notes] for each in entries)
    assert "; ".join(map(" ".join, printed)) == rows


@pytest.mark.parametrize(
    ("text", "rows", "remark"),
    [
        ("Weather,Odds\nFog,12.5%\nRain,87.5%", "1d200: 1-25 Fog; 26-200 Rain", "percentages"),
        ("%,Weather\n70,Fog\n30,Rain", "1d100: 1-70 Fog; 71-100 Rain", "percentages"),
        ("Weather,Chance\nFog,60%\nRain,30%", "1d90: 1-60 Fog; 61-90 Rain", "90%, not 100%"),
        ("Card,Copies\nFog,2\nRain,1\nSun,2", "1d5: 1-2 Fog; 3 Rain; 4-5 Sun", "counts"),
        ("Qty,Weather\nx2,Fog\n\nx1,Rain", "1d3: 1-2 Fog; 3 Rain", "counts"),
    ],
)
def test_percentages_and_counts_give_the_odds(text, rows, remark):
    assert outline(text) == [rows] and remark in said(text, "read-as")
    assert bool(tables(text)[0].deck) == (remark == "counts")


def test_columns_that_are_rolled_for_one_by_one_are_tables():
    text = "## Inn, roll 1d2:\n\nRoll once for each column.\n\n" + grid(
        ["", "Sign", "Host"], [1, "Ox", "Al"], [2, "Elm", "Bo"]
    )
    assert [table.title for table in tables(text)] == ["Inn: Sign", "Inn: Host"]
    assert len(tables(text, columns="join")) == 1


def test_the_heading_of_the_results_is_kept_unless_the_title_has_it():
    rows = grid(["d2", "Hit"], [1, 0], [2, 1])
    assert (notes(tables(f"# Fire\n{rows}")[0]), notes(tables(f"# Hits\n{rows}")[0])) == (
        ["The results are headed “Hit”."],
        [],
    )


def test_a_count_beside_rolls_is_only_a_note():
    assert outline("d2,Count,Name\n1,3,Wolves\n2,1,Bear") == ["1d2: 1 Wolves / Count: 3; 2 Bear / Count: 1"]


def test_a_square_of_36_results_is_a_d66_though_nothing_says_so():
    (table,) = tables(
        grid(
            ["", *range(1, 7)],
            *([ten, *(f"{'ABCDEF'[ten - 1]}{'uvwxyz'[one]}" for one in range(6))] for ten in range(1, 7)),
        )
    )
    assert [(row.rolls[0].low, row.title) for row in table.rows[5:7]] == [(16, "Az"), (21, "Bu")]


def test_merged_cells_and_two_rows_of_headings():
    text = """<h2>Assault</h2><table><tr><th rowspan=2>1d2</th><th colspan=2>Odds</th></tr>
        <tr><th>1:1</th><th>2:1</th></tr>
        <tr><td>1</td><td rowspan="2">Back</td><td>Hold</td></tr><tr><td>2</td><td>Win</td></tr></table>"""
    assert outline(text) == ["1d2 by 1:1 | 2:1: 1 Back | Hold; 2 Back | Win"]
    assert (tables(text)[0].title, notes(tables(text)[0])) == ("Assault", ["Odds"])


def test_a_web_page_with_lists_scripts_and_a_table_for_its_layout():
    page = """<!DOCTYPE html><title>Club</title><script>let a = "<tr><td>9<td>No"</script><table><tr><td>
        <h1>Sky (d2)</h1><ol><li>Rain &amp; <i>hail</i><li>Sun</ol>
        <table><caption>Sea</caption><tr><th>d2<th>Result<tr><td>1<td>Calm<tr><td>2<td>Gale</table></table>"""
    assert outline(page) == ["1d2: 1 Rain & hail; 2 Sun", "1d2: 1 Calm; 2 Gale"]
    assert [table.title for table in tables(page)] == ["Sky", "Sea"]


def test_markup_keeps_what_only_looks_like_markup():
    text = grid(
        ["d3", "Find"], [1, "2d6*10 gp and 1d6*5 sp"], [2, "A note to <name>"], [3, "[[Maps|A map]] | of sorts"]
    )
    assert outline(text) == ["1d3: 1 2d6*10 gp and 1d6*5 sp; 2 A note to <name>; 3 A map / of sorts"]


@pytest.mark.parametrize(
    ("cell", "drawn"),
    [
        ("`dice: [[Notes^sky]]`", ["Sun"]),
        ("Look up: `dice: 2[[#Sky]]`", ["Look up: [Sky]", "Sun", "Sun"]),
        ("Roll on the [Sky](#sky) table.", ["Roll on the Sky table.", "Sun"]),
    ],
)
def test_a_row_rolls_on_another_table(cell, drawn):
    done = import_text("## Day\n\n" + grid(["dice: 1d2", "Result"], [1, cell], [2, "`dice: 1d4` birds"]) + SKY + "^sky")
    reply = play(game_of(done.rules), roll("day"), 1, *[2] * drawn.count("Sun"))
    assert sorted(each["title"] for each in reply["rules"]) == drawn
    assert '"{1d4} birds"' in done.rules


def test_a_link_to_a_table_that_is_not_there_is_kept_and_named():
    text = grid(["d2", "Result"], [1, "`dice: [[Far^sea]]`"], [2, "Calm"])
    assert "not here" in said(text, "left-out") and tables(text)[0].rows[0].title == "dice: [[Far^sea]]"


def test_a_row_of_two_links_rolls_both():
    link = "`dice: [[A note with a rather long name#^sky]]`"
    done = import_text(grid(["d2", "Day"], [1, f"{link} {link}"], [2, "Indoors"]) + SKY + "^sky")
    reply = play(game_of(done.rules), roll("day"), 1, 1, 2)
    assert sorted(each["title"] for each in reply["rules"]) == ["Rain", "Sun", "[Sky] [Sky]"]


def test_odds_at_the_start_of_a_line_are_no_rolls():
    text = SKY + "## Limits\n\nRoll one die.\n\n- Over 5:1 counts as 5:1\n- Under 1:2 is not allowed\n"
    assert outline(text) == ["1d2: 1 Rain; 2 Sun"]


@pytest.mark.parametrize(("top", "dice"), [(4, "1d4"), (8, "1d8")])
def test_of_two_dice_in_a_header_the_one_that_fits_is_taken(top, dice):
    text = grid(["d4/d8", "Sky"], ["1-2", "Rain"], [f"3-{top}", "Sun"])
    assert dice_text(tables(text)[0].dice) == dice and "“d4/d8” is kept as a note" in said(text, "read-as")


@pytest.mark.parametrize(("prose", "header"), [("", "d4+"), ("Roll d4 + Rank.\n\n", "d4")])
def test_a_plus_after_the_dice_is_a_modifier(prose, header):
    (table,) = tables(prose + grid([header, "Pay"], ["2-5", "Low"], ["6-10", "High"]))
    assert (dice_text(table.dice), len(table.modifiers)) == ("1d4", 1)


def test_the_text_above_says_which_dice_to_keep_though_the_header_has_one_die():
    text = "Roll 2d4 and take the highest.\n\n" + grid(["d4", "Sea"], ["1-3", "Calm"], [4, "Gale"])
    assert row_chances(tables(text)[0])[1][1] == 1 - Fraction(3, 4) ** 2
    assert "text above" in said(text, "inferred-dice")


def test_two_columns_of_rolls_may_be_on_any_small_dice():
    text = grid(["d2", "d4", "Find"], [1, "-", "Sand"], [2, "1-3", "Shell"], ["", 4, "Pearl"])
    assert [chance for _, chance in row_chances(tables(text)[0])] == [Fraction(ways, 8) for ways in (4, 3, 1)]


def test_two_columns_with_every_pair_of_faces_are_a_d66_whatever_heads_them():
    rows = ([luck, gold, f"Trade {'x' * luck}{'y' * gold}"] for luck in range(1, 7) for gold in range(1, 7))
    _, trades = tables(SKY + grid(["Luck", "Gold", "Trade"], *rows))
    assert (trades.rows[7].rolls[0].low, trades.rows[7].title) == (22, "Trade xxyy") and "“Gold”" in notes(trades)[0]


def test_a_chart_with_two_headings_in_its_corner_and_its_key_further_down():
    text = SKY + grid(["Roll \\ Odds", "1-1", "2-1"], [1, "NE", "DB"], [2, "DB", "DB"])
    text += "Read across.\n\n### Results\n\n**NE (No effect):** Stay put.\n\n- **DB** (driven back): One hex.\n"
    _, chart = tables(text)
    assert {row.code: row.title for row in chart.rows} == {"NE": "No effect", "DB": "driven back"}
    assert notes(chart) == ["The columns are headed “Odds”."]
    assert "left out: lines 13-15." in said(text, "left-out")


def test_an_endnote_that_is_taken_is_not_said_to_be_left_out():
    text = grid(["d2", "Sky"], ["1[^a]", "Rain"], [2, "Sun"]) + "# End\n\n[^a]: Or snow.\n\n[^b]: Of no table."
    assert "left out: lines 6 and 10." in said(text, "left-out")
