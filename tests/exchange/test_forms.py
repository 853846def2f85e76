"""The forms in which people bring tables: ranges, dice, shapes and mistakes."""

from textwrap import dedent

import pytest

from exchange.outlines import outline, said, tables
from rulecard.exchange.importing import import_text
from rulecard.model.dice import dice_text

WEATHER = "2d6: 2-4 Storm; 5-9 Cloud; 10-12 Clear"
SIX = "1d6: 1 Rain; 2 Hail; 3 Snow; 4 Fog; 5 Wind; 6 Sun"
LAYOUTS = {
    "markdown": lambda header, rows: (
        f"| {header} | Result |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in rows)
    ),
    "csv": lambda header, rows: f"{header},Result\n" + "".join(f'"{a}",{b}\n' for a, b in rows),
    "tsv": lambda header, rows: f"{header}\tResult\n" + "".join(f"{a}\t{b}\n" for a, b in rows),
    "pasted": lambda header, rows: f"{header} Result\n" + "".join(f"{a} {b}\n" for a, b in rows),
    "own lines": lambda header, rows: f"{header}\nResult\n" + "".join(f"{a}\n{b}\n" for a, b in rows),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("header", "typed", "dice", "rolls"),
    [
        ("d6", "1-4|5-6", "1d6", "1-4|5-6"),
        ("d6", "1–4|5–6", "1d6", "1-4|5-6"),
        ("d6", "1 — 4|5 — 6", "1d6", "1-4|5-6"),
        ("d6", "1 - 4|5|6", "1d6", "1-4|5|6"),
        ("d6", "1 to 4|5 to 6", "1d6", "1-4|5-6"),
        ("d6", "1--4|5 or 6", "1d6", "1-4|5, 6"),
        ("d6", "1,3,5|2,4,6", "1d6", "1, 3, 5|2, 4, 6"),
        ("d6", "1, 3-4|2, 5 or 6", "1d6", "1, 3-4|2, 5, 6"),
        ("d3", "1.|2.|3.", "1d3", "1|2|3"),
        ("d3", "1)|(2)|3:", "1d3", "1|2|3"),
        ("d3", "1-|2-|3-", "1d3", "1|2|3"),
        ("d%", "01-04|05-96|97-00", "1d100", "1-4|5-96|97-100"),
        ("d100", "01-99|00", "1d100", "1-99|100"),
        ("d100", "00|01-99", "1d100-1", "0|1-99"),
        ("d100", "00-04|05-99", "1d100-1", "0-4|5-99"),
        ("d10", "0|1-9", "1d10-1", "0|1-9"),
        ("d10", "1-9|0", "1d10", "1-9|10"),
        ("d10", "1-8|9-0", "1d10", "1-8|9-10"),
        ("2D6", "2-11|12+", "2d6", "2-11|12+"),
        ("2d6", "2-|3-12|13 or more", "2d6", "2 or less|3-12|13+"),
        ("d6", "1 or less|2-6", "1d6", "1 or less|2-6"),
        ("d6", "<=2|3-4|≥5", "1d6", "2 or less|3-4|5+"),
        ("d6", "<3|3-4|>4", "1d6", "2 or less|3-4|5+"),
        ("1d10-9", "-8|-7 - -1|0 to 1", "1d10-9", "-8|-7 to -1|0-1"),
        ("d6-d6", "−5 to −1|0|+1 to +5", "1d6-1d6", "-5 to -1|0|1-5"),
        ("2d6", "-8|9-12", "2d6", "8 or less|9-12"),
        ("D66", "11-16|21-43|44-66", "d66", "11-16|21-43|44-66"),
        ("d666", "111-166|211-666", "d666", "111-166|211-666"),
        ("d66", "1-30|31-66", "half of 1d132", "1-30|31-66"),
        ("2d6+DM", "2-7|8+", "2d6", "2-7|8+"),
        ("2d6+DM", "0-1|2-12|13", "2d6", "0-1|2-12|13"),
        ("2D", "2-7|8-12", "2d6", "2-7|8-12"),
        ("2W6", "2-7|8-12", "2d6", "2-7|8-12"),
        ("Roll (2d6+1)", "3-7|8-13", "2d6+1", "3-7|8-13"),
        ("Die Roll", "1-3|4-8", "1d8", "1-3|4-8"),
    ],
)
def test_ranges_and_dice_in_every_layout(layout, header, typed, dice, rolls):
    titles = ["Storm", "Cloud", "Clear"]
    expected = "; ".join(f"{roll} {title}" for roll, title in zip(rolls.split("|"), titles, strict=False))
    assert outline(LAYOUTS[layout](header, list(zip(typed.split("|"), titles, strict=False)))) == [
        f"{dice}: {expected}"
    ]


@pytest.mark.parametrize(
    ("rolls", "dice"),
    [
        ("1-3|4-6", "1d6"),
        ("2-6|7-12", "2d6"),
        ("3-10|11-18", "3d6"),
        ("11-36|41-66", "d66"),
        ("11-16|21-36", "1d3*10+1d6"),
        ("111-366|411-666", "d666"),
        ("01-50|51-00", "1d100"),
        ("2 or less|3-11|12+", "2d6"),
        ("1-9|10-17", "1d17"),
    ],
)
def test_dice_named_nowhere_are_inferred_aloud(rolls, dice):
    text = "".join(f"{roll} Something\n" for roll in rolls.split("|"))
    assert dice_text(tables(text)[0].dice) == dice
    assert dice in said(text, "inferred-dice")


@pytest.mark.parametrize(
    ("text", "choices", "dice"),
    [("2-4 Storm\n5-9 Cloud\n10+ Clear", "2d6, 2d8", "2d6"), ("3-7 Storm\n8-12 Clear", "1d10+2 or 3d4", "3d4")],
)
def test_two_readings_ask_for_the_dice(text, choices, dice):
    assert import_text(text).rules == ""
    assert choices in said(text, "needs-dice") and "--dice" in said(text, "needs-dice")
    assert dice_text(tables(text, dice=dice)[0].dice) == dice


@pytest.mark.parametrize(
    "prose",
    [
        "At dawn, roll 2d6.",
        "Roll two six-sided dice:",
        "Throw 2D6. A storm sinks 1d4 ships.",
        "Weather (2d6)",
        "Roll 2d6 +1 in May.",
    ],
)
@pytest.mark.parametrize("body", ["2-4 Storm\n5-9 Cloud\n10+ Clear", "Roll,Result\n2-4,Storm\n5-9,Cloud\n10+,Clear"])
def test_dice_named_only_in_the_prose_above(prose, body):
    assert outline(f"{prose}\n\n{body}") == ["2d6: 2-4 Storm; 5-9 Cloud; 10+ Clear"]


def test_given_dice_override_one_table_but_only_fill_in_among_several():
    assert outline("d6,Result\n1-3,Rain\n4+,Sun", dice="d8") == ["1d8: 1-3 Rain; 4+ Sun"]
    several = "d6,Result\n1-3,Rain\n4+,Sun\n\nRoll,Result\n2-7,Calm\n8+,Gale"
    assert outline(several, dice="2d6") == ["1d6: 1-3 Rain; 4+ Sun", "2d6: 2-7 Calm; 8+ Gale"]


SAME_WEATHER = {
    "title above the header": "Weather,\n,\n2d6,Result\n2-4,Storm\n5-9,Cloud\n10-12,Clear",
    "blank header": "| | |\n|-|-|\n|2-4|Storm|\n|5-9|Cloud|\n|10-12|Clear|",
    "half a header": ",Weather\n2-4,Storm\n5-9,Cloud\n10-12,Clear",
    "no header": "2-4,Storm\n5-9,Cloud\n10-12,Clear",
    "first row as header": "2-4|Storm\n-|-\n5-9|Cloud\n10-12|Clear",
    "out of order": "2d6,Result\n10-12,Clear\n2-4,Storm\n5-9,Cloud",
    "out of order, pasted": "10-12 Clear\n2-4 Storm\n5-9 Cloud",
    "semicolons": "2d6;Result\n2-4;Storm\n5-9;Cloud\n10-12;Clear",
    "stated separator": "sep=;\n2d6;Result\n2-4;Storm\n5-9;Cloud\n10-12;Clear",
    "tabs": "2d6\tResult\n2-4\tStorm\n5-9\tCloud\n10-12\tClear",
    "pipes": "2-4|Storm\n5-9|Cloud\n10-12|Clear",
    "empty rows and columns": ",,,\n,2d6,Result,\n,2-4,Storm,\n,,,\n,5-9,Cloud,\n,10-12,Clear,\n,,,",
    "rolls on the right": "Weather,2d6\nStorm,2-4\nCloud,5-9\nClear,10-12",
    "from and to": "Min,Max,Result\n2,4,Storm\n5,9,Cloud\n10,12,Clear",
    "guarded ranges": "2d6,Result\n'2-4,Storm\n=\"5-9\",Cloud\n'10-12,Clear",
    "rolls along the top": "| 2d6 | 2-4 | 5-9 | 10-12 |\n|---|---|---|---|\n| Weather | Storm | Cloud | Clear |",
    "rolls along the top, tabs": "2d6\t2-4\t5-9\t10-12\nWeather\tStorm\tCloud\tClear",
    "rolls along the top, no labels": "| | | |\n|-|-|-|\n| 2-4 | 5-9 | 10-12 |\n| Storm | Cloud | Clear |",
    "rolls along the top, blank corner": ",2-4,5-9,10-12\nWeather,Storm,Cloud,Clear",
    "hard line breaks": "2-4 Storm \\\n5-9 Cloud\\\n10-12 Clear",
    "bold and links": "| **2d6** | Result |\n|:-:|:--|\n| **2-4** | *Storm* |\n| `5-9` | [Cloud](a.md) |\n"
    "| 10-12 | <u>Clear</u> |",
    "framed": "+---+---+\n| 2d6 | Result |\n+===+===+\n| 2-4 | Storm |\n+---+---+\n"
    "| 5-9 | Cloud |\n| 10-12 | Clear |\n+---+---+",
    "html": "<table>\n<tr>\n<th>2d6</th><th>Result</th>\n</tr>\n<tr><td>2-4<td>Storm\n"
    "<tr><td>5-9</td><td>Cloud</td></tr><tr><td>10-12</td><td>Clear</td></tr>\n</table>",
    "bbcode": "[table][tr][td]2-4[/td][td]Storm[/td][/tr][tr][td]5-9[/td][td]Cloud[/td][/tr]"
    "[tr][td]10-12[/td][td][b]Clear[/b][/td][/tr][/table]",
    "bullets": "- **2-4**: Storm\n- **5-9:** Cloud\n- 10-12 – Clear",
    "leaders": "2-4 ...... Storm\n5-9 = Cloud\n10-12 -> Clear",
    "on one line": "Weather (2d6): 2-4 Storm, 5-9 Cloud, 10-12 Clear",
    "rolls first, results after": "2d6\n2-4\n5-9\n10-12\nStorm\nCloud\nClear",
    "rolls first, under their headings": "2d6\n2-4\n5-9\n10-12\nResult\nStorm\nCloud\nClear",
    "double spaced": "2-4\n\nStorm\n\n5-9\n\nCloud\n\n10-12\n\nClear\n",
    "header again after a page break": "2d6,Result\n2-4,Storm\n5-9,Cloud\n\n2d6,Result\n10-12,Clear",
    "header again, pasted": "Weather\n2d6 Result\n2-4 Storm\n5-9 Cloud\n\nWeather\n2d6 Result\n10-12 Clear",
    "numbered heading": "7. Weather (2d6)\n2-4 Storm\n5-9 Cloud\n10-12 Clear",
    "a year above": "1944 was a wet year.\nRoll 2d6.\n2-4 Storm\n5-9 Cloud\n10-12 Clear",
    "fenced": "Try this:\n```\n 2-4   Storm\n 5-9   Cloud\n10-12  Clear\n```\nHave fun!",
    "one row without its tab": "2d6\tResult\n2-4\tStorm\n5-9 Cloud\n10-12\tClear",
    "first row without its tab": "2d6\tResult\n2-4 Storm\n5-9\tCloud\n10-12\tClear",
    "indented with tabs": "\t2-4 Storm\n\t5-9 Cloud\n\t10-12 Clear",
}


@pytest.mark.parametrize("shape", SAME_WEATHER)
def test_shapes_of_one_table(shape):
    assert outline(SAME_WEATHER[shape]) == [WEATHER]


@pytest.mark.parametrize(
    "text",
    [
        "|d6|Result|d6|Result|\n|-|-|-|-|\n|1|Rain|4|Fog|\n|2|Hail|5|Wind|\n|3|Snow|6|Sun|",
        "d6,Result,,d6,Result\n1,Rain,,4,Fog\n2,Hail,,5,Wind\n3,Snow,,6,Sun",
        "1,Rain,3,Snow,5,Wind\n2,Hail,4,Fog,6,Sun",
        "d6,Result,d6,Result\n1,Rain,2,Hail\n3,Snow,4,Fog\n5,Wind,6,Sun",
        "d6,Result,d6,Result\n1,Rain,5,Wind\n2,Hail,6,Sun\n3,Snow,,\n4,Fog,,",
        "d6 Result d6 Result\n1 Rain 4 Fog\n2 Hail 5 Wind\n3 Snow 6 Sun",
        "1. Rain    3. Snow    5. Wind\n2. Hail    4. Fog     6. Sun",
        "1 Rain 2 Hail\n3 Snow 4 Fog\n5 Wind 6 Sun",
    ],
)
def test_a_table_folded_into_column_pairs(text):
    assert outline(text) == [SIX]


@pytest.mark.parametrize(
    "text",
    [
        "Rain\nHail\nSnow\nFog\nWind\nSun",
        "Weather\n\nRain\nHail\nSnow\nFog\nWind\nSun\n",
        "Weather (d6)\nRain\nHail\nSnow\nFog\nWind\nSun\n",
        "Result\nRain\nHail\nSnow\nFog\nWind\nSun",
        "# Weather\nPick one.\n\n- Rain\n- Hail\n- Snow\n- Fog\n- Wind\n- Sun\n\nThat is all.",
        "| Weather |\n|---|\n| Rain |\n| Hail |\n| Snow |\n| Fog |\n| Wind |\n| Sun |",
        "1. Rain\n1. Hail\n1. Snow\n1. Fog\n1. Wind\n1. Sun",
    ],
)
def test_a_plain_list(text):
    assert outline(text) == [SIX]
    assert "numbered in order" in said(text, "inferred-dice")


def test_a_list_whose_items_start_with_numbers():
    assert outline("A rope\n20 arrows\nA lamp\n3 torches") == ["1d4: 1 A rope; 2 20 arrows; 3 A lamp; 4 3 torches"]


def test_a_list_takes_dice_that_have_a_result_for_each_item():
    assert outline("Rain\nHail\nSnow", dice="2d2") == ["2d2: 2 Rain; 3 Hail; 4 Snow"]


def test_a_list_of_66_is_not_a_d66():
    (table,) = tables("".join(f"Thing {'x' * n}\n" for n in range(66)))
    assert (dice_text(table.dice), len(table.rows)) == ("half of 1d132", 66)


@pytest.mark.parametrize(
    "text",
    [
        "# Weather\n|d6|Result|\n|-|-|\n|1-3|Rain|\n|4-6|Sun|\n\n# Wind\n|2d6|Result|\n|-|-|\n|2-7|Calm|\n|8-12|Gale|",
        "Weather\nd6,Result\n1-3,Rain\n4-6,Sun\nWind\n2d6,Result\n2-7,Calm\n8-12,Gale",
        "Weather,\n1-3,Rain\n4-6,Sun\n,\nWind,\n2-7,Calm\n8-12,Gale",
        "Weather,,,Wind,\nd6,Result,,2d6,Result\n1-3,Rain,,2-7,Calm\n4-6,Sun,,8-12,Gale",
        "d6,Weather,2d6,Wind\n1-3,Rain,2-7,Calm\n4-6,Sun,8-12,Gale",
        "Table,Roll,Result\nWeather,1-3,Rain\nWeather,4-6,Sun\nWind,2-7,Calm\nWind,8-12,Gale",
        "Weather\nD6 Result\n1-3 Rain\n4-6 Sun\nWind\n2D6 Result\n2-7 Calm\n8-12 Gale",
        "Weather (1d6)\n1-3 Rain\n4-6 Sun\n\nWind (2d6)\n2-7 Calm\n8-12 Gale",
        "d6 Weather\n1-3 Rain\n4-6 Sun\n2d6 Wind\n2-7 Calm\n8-12 Gale",
        "# Weather\n|d6|Result|\n|-|-|\n|1-3|Rain|\n|4-6|Sun|\n\n# Wind\nRoll 2d6:\n- 2-7 Calm\n- 8-12 Gale",
    ],
)
def test_several_tables_in_one_file(text):
    assert outline(text) == ["1d6: 1-3 Rain; 4-6 Sun", "2d6: 2-7 Calm; 8-12 Gale"]
    assert [table.name for table in tables(text)] == ["weather", "wind"]


def test_two_tables_on_the_same_die_side_by_side_stay_apart():
    assert outline("d6,Sky,d6,Sea\n1-3,Rain,1-2,Calm\n4-6,Sun,3-6,Rough") == [
        "1d6: 1-3 Rain; 4-6 Sun",
        "1d6: 1-2 Calm; 3-6 Rough",
    ]


def test_further_result_columns_become_notes():
    text = "d6,Name,Effect,Losses\n1-3,Ambush,Halt at once.,2\n4-6,Quiet,Move on.,0"
    assert outline(text) == ["1d6: 1-3 Ambush / Halt at once. / Losses: 2; 4-6 Quiet / Move on. / Losses: 0"]


def test_result_columns_with_the_same_results_are_one_chart():
    text = "Weather\nd6,May,June\n1-3,Rain,Sun\n4-6,Sun,Sun"
    assert outline(text) == outline(text, columns="join") == ["1d6 by May | June: 1-3 Rain | Sun; 4-6 Sun | Sun"]
    assert outline(text, columns="split") == ["1d6: 1-3 Rain; 4-6 Sun", "1d6: 1-3 Sun; 4-6 Sun"]
    assert [table.title for table in tables(text, columns="split")] == ["Weather: May", "Weather: June"]
    assert outline("d2,Hair,Hat\n1,Red,Cap\n2,Grey,Fez", columns="split") == ["1d2: 1 Red; 2 Grey", "1d2: 1 Cap; 2 Fez"]


def test_a_combat_results_table_has_numbers_for_headings_and_results():
    assert outline("Die\t1-2\t1-1\n1-2\tAE\tAR\n3-6\tEX\tDE") == ["1d6 by 1-2 | 1-1: 1-2 AE | AR; 3-6 EX | DE"]
    assert outline("d6,Hits\n1,0\n2,0\n3,1\n4,1\n5,2\n6,3") == ["1d6: 1 0; 2 0; 3 1; 4 1; 5 2; 6 3"]
    years = "d6,1942,1943\n1,1,2\n2,1,2\n3,2,3\n4,2,3\n5,3,4\n6,3,4"
    assert outline(years, columns="split")[1] == "1d6: 1 2; 2 2; 3 3; 4 3; 5 4; 6 4"


def test_several_roll_columns_share_one_column_of_results():
    text = "Roll 1d6.\nHills,Marsh,Result\n1-4,1,Goats\n—,2-5,Frogs\n5-6,6,Nothing"
    assert outline(text) == ["1d6: 1-4 Goats; 5-6 Nothing", "1d6: 1 Goats; 2-5 Frogs; 6 Nothing"]


def test_a_d66_as_a_grid_or_as_two_columns():
    assert outline("d66,1-3,4-6\n1,A,B\n2-6,C,D")[0].startswith("d66: 11-13 A; 14-16 B; 21-23, 31-33, 41-43")
    two = "First die,Second die,Result\n1-5,1-6,A\n6,1-5,B\n,6,C"
    assert outline(two) == ["d66: 11-16, 21-26, 31-36, 41-46, 51-56 A; 61-65 B; 66 C"]


def test_weights_become_ranges():
    assert outline("Weight,Item\n3,Rope\n1,Lamp\n2,Map") == ["1d6: 1-3 Rope; 4 Lamp; 5-6 Map"]
    assert outline("Item,Chance\nRope,75%\nLamp,25%") == ["1d100: 1-75 Rope; 76-100 Lamp"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ('d2,Result\n1,"Rain, then ""fog"""\n2,Sun', ['Rain, then "fog"', "Sun"]),
        ("d2,Result\n1,Rain, then fog\n2,Sun", ["Rain, then fog", "Sun"]),
        ('1, "Rain, then fog"\n2, Sun', ["Rain, then fog", "Sun"]),
        ("d2,Result\n1,“Rain, then fog”\n2,The “good” day", ["“Rain, then fog”", "The “good” day"]),
        ('1\t"Dive!" he shouts\n2\tSun', ['"Dive!" he shouts', "Sun"]),
        ('1\tRain\n2\t"\n3\t"\n4\tSun', ["Rain", '"', '"', "Sun"]),
        ("1,10 coins\n2,20 coins", ["10 coins", "20 coins"]),
        ("|d2|Result|\n|-|-|\n|1|A \\| B|\n|2|2 * 3 * 4 < 25 & c:\\dir #1|", ["A | B", "2 * 3 * 4 < 25 & c:\\dir #1"]),
        ("1 - Rain\n2 - 4 ships sink\n3 - Sun", ["Rain", "4 ships sink", "Sun"]),
        ("1 -2 to hit\n2 -1 to hit\n3 +1 to hit", ["-2 to hit", "-1 to hit", "+1 to hit"]),
        ("1 1d6 wolves\n2 2 bears\n3 1,000 ants", ["1d6 wolves", "2 bears", "1,000 ants"]),
        ("1 Lose 4 men\n2 Lose 5 men\n3 Lose 6 men", ["Lose 4 men", "Lose 5 men", "Lose 6 men"]),
        ("1 Lose 3 Fuel\n2 Lose 1 Fuel", ["Lose 3 Fuel", "Lose 1 Fuel"]),
        ("1 Riﬂe ﬁre\n2 Rein\u00adforce\u200bments", ["Rifle fire", "Reinforcements"]),
    ],
)
def test_the_text_of_rows_is_kept(text, titles):
    assert [row.title for row in tables(text)[0].rows] == titles


def test_rows_wrapped_by_a_pdf():
    text = """\
        PATROL EVENTS
        Roll once each night.
        D6 Event
        1-2 A sentry calls for rein-
        forcements from the
        Guard Room.
        3-5 The half-
        track loses
        20 litres of fuel.
        6 Quiet, for
        1d6 hours.
        * Not in winter.
        """
    assert outline(text) == [
        "1d6: 1-2 A sentry calls for reinforcements from the Guard Room.; 3-5 The half-track loses 20 litres of fuel.; "
        "6 Quiet, for 1d6 hours."
    ]
    (table,) = tables(text)
    assert (table.title, [line.text for line in table.lines]) == (
        "PATROL EVENTS",
        ["Roll once each night.", "Not in winter."],
    )
    assert "part of the row for `3-5`, since `20` is out of sequence" in said(text, "joined-lines")
    assert "lines 5-6, 8-9 and 11" in said(text, "joined-lines")


def test_a_wrapped_number_is_known_without_named_dice_and_after_the_last_row():
    assert outline("1 Walk\n30 feet\n2 Rest\n3 Run\n90 feet") == ["1d3: 1 Walk 30 feet; 2 Rest; 3 Run 90 feet"]


def test_a_wrapped_number_that_is_on_the_die_is_text_if_the_rolls_are_complete_without_it():
    text = "d6 Result\n1-3 Rest\n4-6 You lose\n2 men."
    assert outline(text) == ["1d6: 1-3 Rest; 4-6 You lose 2 men."]
    assert "“2 men.” was read as part of the row for `4-6`" in said(text, "joined-lines")


def test_rows_wrapped_in_cells():
    text = "d6\tName\tEffect\n1-3\tAmbush\tHalt and\n\t\ttake cover.\n4-6\tQuiet\tMove\non."
    assert outline(text) == ["1d6: 1-3 Ambush / Halt and take cover.; 4-6 Quiet / Move on."]


def test_a_lead_in_is_the_title_of_a_long_row():
    rest = "The column halts for the rest of the day while the engineers look for a ford."
    text = f"1 **Flood.** Wait.\n2 Bridge down: {rest}\n3 The road ends. {rest}\n4 Rain: wait."
    assert outline(text) == [f"1d4: 1 Flood / Wait.; 2 Bridge down / {rest}; 3 The road ends / {rest}; 4 Rain / wait."]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("header", "rolls", "code", "named"),
    [
        ("d100", ["1-40", "41-55", "55-70", "71-00"], "table-overlap", "roll of 55."),
        ("d20", ["1-5", "6-10", "13-20"], "table-gap", "roll of 11-12."),
        ("Roll", ["1", "2", "3", "4", "6"], "table-gap", "roll of 5."),
        ("d10", [str(roll) for roll in range(1, 18)], "impossible-roll", "roll of 17 can't"),
        ("d6", ["1-2", "5-3", "6"], "backwards-range", "from 5 down to 3"),
    ],
)
def test_a_mistake_keeps_every_row_and_names_the_rolls(layout, header, rolls, code, named):
    text = LAYOUTS[layout](header, [(roll, f"Row {'x' * index}y") for index, roll in enumerate(rolls)])
    done = import_text(text)
    assert not done.ok and named in said(text, code)
    assert done.rules.count('"Row ') == len(rolls) == done.tables[0].rows


@pytest.mark.parametrize(
    "date", ["2-Jan", "Jan-02", "02. Jan", "1/2/2024", "01.02.2024", "2024-01-02 00:00:00", "45293"]
)
def test_a_range_that_became_a_date_is_named_and_not_guessed(date):
    text = f"d6,Result\n{date},Rain\n3,Fog\n4+,Sun"
    assert f"`{date}` is a date" in said(text, "date-for-roll")
    assert f'  # {date} "Rain"\n' in import_text(text).rules
    assert "roll of 1-2" in said(text, "table-gap")


def test_dates_alone_give_no_dice_to_infer():
    done = import_text("2-Jan,Rain\n4-Mar,Fog\n6-May,Sun")
    assert [each.at.line for each in done.diagnostics if each.code == "date-for-roll"] == [1, 2, 3]
    assert not done.rules


@pytest.mark.parametrize("text", ["d6,Result\nl-2,Rain\n3-4,Fog\n5-6,Sun", "d6,Result\n3-4,Fog\n5-6,Sun\nl-2,Rain"])
def test_a_mistyped_roll_is_kept_as_a_comment(text):
    assert "`l-2`" in said(text, "unreadable-roll")
    assert '# l-2 "Rain"' in import_text(text).rules


def test_a_row_that_is_no_roll_in_a_whole_table_is_a_note():
    (table,) = tables("2d6,Result\n2-7,Rain\n8-12,Sun\nDoubles,Roll again")
    assert [line.text for line in table.lines] == ["Doubles: Roll again"]


@pytest.mark.parametrize("text", ["d3,Result\n1,\n2,Fog\n3,Sun", "d3 Result\n1\n2 Fog\n3 Sun"])
def test_a_roll_with_no_text_keeps_its_place(text):
    assert outline(text) == ["1d3: 1 —; 2 Fog; 3 Sun"]
    assert "`1` has no text" in said(text, "empty-row")


def test_what_is_no_dice_table_is_skipped_with_a_note():
    text = """\
        1. Set up.
        2. Play.

        | Level | Pay |
        |---|---|
        | 1 | 10 |
        | 2 | 20 |

        | Unit | Kind |
        |---|---|
        | Tank | Heavy |

        | d2 | Sky |
        |---|---|
        | 1 | Rain |
        | 2 | Sun |
        """
    assert outline(text) == ["1d2: 1 Rain; 2 Sun"]
    skipped = [each.at.line for each in import_text(dedent(text)).notes if "not a dice table" in each.message]
    assert skipped == [1, 4, 9]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Hello",
        "d6,Result\n",
        "Dear Sam, thank you for the fine game that we had on\n"
        "Sunday, which I lost by a long way, and for all of\nthe tea. See you soon.",
        'table sky "Sky" on 1d2\n  1 "Rain"\n  2 "Sun"\n',
    ],
)
def test_text_with_no_table_is_refused(text):
    done = import_text(text)
    assert (done.rules, [each.code for each in done.diagnostics]) == ("", ["no-table"])


def test_any_title_gives_a_usable_name_of_its_own():
    titles = ["Number", "d6", "1944", "Погода", "Größe & Côte", "Sky", "Sky", "Sky 1", "Sky 1 9", "Rules", "x" * 300]
    found = tables("".join(f"# {title}\n|d2|Result|\n|-|-|\n|1|Rain|\n|2|Sun|\n\n" for title in titles))
    assert [table.title for table in found] == titles


@pytest.mark.parametrize(
    "form", ["```csv\n2d6,Sky\n2-4,{}\n5-12,Sun\n```\n", "2d6,Sky\n2-4,\x1b[32m{}\x1b[0m\n5-12,Sun"]
)
def test_a_table_copied_from_a_chat_or_a_terminal(form):
    [table] = tables(form.format("Storm"))
    assert (table.title, table.rows[0].title) == ("Sky", "Storm")


def test_a_d66_under_a_title_is_not_the_rest_of_the_table_above():
    text = "Sky\n1-3,Rain\n4-6,Sun\nSea\n11-36,Calm\n41-66,Gale"
    assert outline(text) == ["1d6: 1-3 Rain; 4-6 Sun", "d66: 11-36 Calm; 41-66 Gale"]


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("1 Rain 2 Fog\n3 Lose 3 Fuel 4 Sun", ["Rain", "Fog", "Lose 3 Fuel", "Sun"]),
        ("d4 Gold\n1 None 3 Some\n2 Few 4 10", ["None", "Few", "Some", "10"]),
    ],
)
def test_a_folded_line_is_split_only_at_the_roll_that_comes_next(text, titles):
    assert [row.title for row in tables(text)[0].rows] == titles
