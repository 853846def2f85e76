"""Bytes, workbooks, Foundry and Datasworn, sound and unsound, and the limits."""

import datetime
import io
import json
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulecard.exchange.files import add_bytes
from rulecard.exchange.importing import Importer, import_text
from rulecard.language.formatter.layout import format_text
from support import game_of, pack_of, play, roll

CSV = "Météo,\n2d6,Result\n2–4,“Storm”’s eye\n5 - 9,Cloud\n10-12,Clear\n"


def imported(*files, encoding=""):
    importer = Importer()
    for data in files:
        add_bytes(importer, data if isinstance(data, bytes) else json.dumps(data).encode(), "table", encoding)
    return importer.finish()


def rows(done):
    """The lines of the rule text, without their layout."""
    return [" ".join(line.split()) for line in done.rules.splitlines() if line]


def said(done, code):
    return " ".join(f"{each.message} {each.hint}" for each in done.diagnostics if each.code == code)


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.encode("utf-8-sig"),
        CSV.encode("cp1252"),
        CSV.encode("utf-16"),
        ("\ufeff" + CSV.replace(",", "\t")).encode("utf-16-be"),
        CSV.replace("\n", "\r\n").encode(),
        CSV.replace("\n", "\r").encode(),
        CSV.replace(" ", "\xa0").encode(),
        CSV.rstrip().encode(),
    ],
)
def test_however_it_was_saved(data):
    assert rows(imported(data)) == ['table meteo "Météo" on 2d6', '2-4 "“Storm”’s eye"', '5-9 "Cloud"', '10-12 "Clear"']


def test_another_encoding_is_pointed_out_and_can_be_named():
    data = "1 Дождь\n2 Снег".encode("cp1251")
    assert "--encoding" in said(imported(data), "read-as")
    assert rows(imported(data, encoding="cp1251"))[1] == '1 "Дождь"'


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"%PDF-1.7", "paste it into a text file"),
        (b"\xd0\xcf\x11\xe0", "Save it again as .xlsx"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b'{"name": "Sky", "results": [', "not valid JSON"),
        (b"oracles:\n  a: [1\n", "not valid YAML"),
        (b"oracles:\n  a: !!python/name:os.getcwd\n", "not valid YAML"),
    ],
)
def test_what_cannot_be_read_says_why(data, words):
    assert words in said(imported(data), "unreadable-file")


def workbook(merge="", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
        if merge:
            sheet.merge_cells(merge)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_of_several_sheets():
    done = imported(
        workbook(
            About=[["Made for our club"], ["Have fun"]],
            Sky=[[], [None, "d6", "Result"], [None, 1, "Rain"], [None, 2.0, 1.5], [None, "3-6", "Sun\nand heat"]],
            Sheet3=[["Wind table"], ["2d6", "Result"], ["2-7", "Calm"], ["8+", "Gale"], [], ["Only at sea."]],
        )
    )
    assert rows(done) == [
        *['table sky "Sky" on 1d6', '1 "Rain"', '2 "1.5"', '3-6 "Sun"', 'note "and heat"'],
        *['table wind_table "Wind table" on 2d6', 'note "Only at sea."', '2-7 "Calm"', '8+ "Gale"'],
    ]
    assert [each.at.file for each in done.notes] == ["table [About]"]


def test_a_result_merged_over_several_rolls_belongs_to_each():
    done = imported(workbook("B2:B3", Sky=[["d3", "Result"], [1, "Rain"], [2], [3, "Sun"]]))
    assert rows(done)[1:] == ['1 "Rain"', '2 "Rain"', '3 "Sun"']


def test_a_date_in_a_workbook_is_named_with_its_sheet_and_row():
    done = imported(workbook(Sky=[["d6", "Result"], [datetime.date(2024, 1, 2), "Rain"], ["3+", "Sun"]]))
    assert [(each.code, *each.at[:2]) for each in done.notes] == [("date-for-roll", "table [Sky]", 2)]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (0.125, "0%", "13%"),
        (2, "+0;-0;0", "+2"),
        (-2, "+0;-0;0", "-2"),
        (0, '+0;-0;"none"', "none"),
        (7, "000", "007"),
        (1.5, "0.00", "1.50"),
        (1.5, "# ?/?", "1 1/2"),
        (12000, '#,##0 "gp"', "12,000 gp"),
        (5, "[$€-407]0", "€5"),
        (-3, "General", "-3"),
        (datetime.time(3, 1), "h:mm", "3:01"),
        (datetime.timedelta(hours=30, minutes=1), "[h]:mm", "30:01"),
        (True, "General", "TRUE"),
    ],
)
def test_a_value_is_read_as_the_sheet_shows_it(value, number_format, shown):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Sky=[["d2", "Result"], [1, value], [2, "Sun"]])))
    book["Sky"]["B2"].number_format = number_format
    book.save(data := io.BytesIO())
    assert rows(imported(data.getvalue()))[1] == f'1 "{shown}"'


def test_a_result_merged_across_columns_belongs_to_each():
    done = imported(workbook("B2:C2", Sky=[["d2", "May", "June"], [1, "Rain"], [2, "Rain", "Sun"]]))
    (table,) = pack_of(done.rules).tables.values()
    assert [[cell.code for cell in band.cells] for band in table.grid.bands] == [["Rain", "Rain"], ["Rain", "Sun"]]


def test_a_formula_without_a_value_is_named():
    assert "B2" in said(imported(workbook(Sky=[["d2", "Result"], [1, "=1+1"], [2, "Sun"]])), "left-out")


def foundry(*results, **table):
    return {
        "name": "Sky",
        "formula": "1d2",
        "results": [{"type": "text", "weight": 1, **each} for each in results],
        **table,
    }


RAIN, SUN = {"range": [1, 1], "text": "Rain"}, {"range": [2, 2], "text": "Sun"}


@pytest.mark.parametrize(
    "table",
    [
        foundry(SUN, RAIN),
        foundry(RAIN | {"type": 0, "weight": 9}, SUN | {"type": 2, "collection": "world.skies"}),
        foundry({"range": [1, 1], "name": "", "description": "<p>Rain</p>"}, {"range": [2, 2], "name": "Sun"}),
        foundry(RAIN | {"text": "@UUID[Item.abc]{Rain}"}, SUN | {"text": "&amp;Reference[Sun]"}),
        foundry(RAIN, SUN | {"range": [1, 1]}, formula=""),
        [foundry(RAIN, SUN)],
    ],
)
def test_foundry_in_its_several_versions(table):
    assert rows(imported(table)) == ['table sky "Sky" on 1d2', '1 "Rain"', '2 "Sun"']


def test_foundry_results_with_one_range_are_one_row():
    done = imported(foundry(RAIN, SUN, RAIN | {"text": "Wind"}))
    assert done.ok and rows(done)[1:] == ['1 "Rain"', 'note "Also: Wind"', '2 "Sun"']
    assert "share the roll" in said(done, "read-as")


@pytest.mark.parametrize(
    "link", [{"documentCollection": "RollTable", "documentId": "abc"}, {"documentUuid": "Compendium.a.b.RollTable.abc"}]
)
def test_a_foundry_sub_table_is_rolled_on(link):
    outer = foundry(RAIN | {"type": "document", "text": "Sky", **link}, SUN | {"text": "Calm"}, name="Day")
    game = game_of(imported(outer, foundry(RAIN, SUN, _id="abc")).rules)
    assert [each["title"] for each in play(game, roll("day"), 1, 2)["rules"]] == ["Sun"]
    assert "not here" in said(imported(outer), "left-out")


def test_foundry_draws_every_result_whose_range_has_the_roll():
    done = imported(foundry(RAIN | {"range": [1, 4]}, SUN | {"range": [3, 6]}, formula="1d6"))
    assert rows(done)[1:] == ['1-2 "Rain"', '3-4 "Rain"', 'note "Also: Sun"', '5-6 "Sun"']


def test_foundry_rolls_by_weight_when_it_has_no_formula_whatever_the_ranges():
    assert rows(imported(foundry(RAIN | {"weight": 3}, SUN, formula="")))[1:] == ['1-3 "Rain"', '4 "Sun"']


@pytest.mark.parametrize(
    ("formula", "dice"), [("1", "1d1"), ("1d66", "half of 1d132"), ("3d6dl", "3d6 keep highest 2")]
)
def test_foundry_formulas(formula, dice):
    done = imported(foundry(RAIN | {"range": [1, 66]}, formula=formula, name="Odd"), foundry(RAIN, SUN))
    assert [each.dice for each in done.tables] == [dice, "1d2"]


ID = "Ab3dEf6hIj9lMn2p"


@pytest.mark.parametrize(
    "link",
    [
        {"type": "document", "documentCollection": "RollTable", "documentId": ID},
        {"type": "pack", "documentCollection": "world.weather", "documentId": ID},
        {"type": 2, "collection": "world.weather", "resultId": ID},
    ],
)
def test_foundry_links_hold_when_only_the_files_name_has_the_id(link):
    importer, outer = Importer(), foundry(RAIN | {"text": "Old name", **link}, SUN, name="Day")
    importer.add_text(json.dumps(outer), "fvtt-RollTable-day-0000000000000000.json")
    importer.add_text(json.dumps(foundry(RAIN, SUN)), f"Downloads/fvtt-RollTable-sky-{ID} (1).json")
    assert "on draw: roll sky instead" in rows(importer.finish())
    assert "“Old name”" in said(imported(outer), "left-out")


@pytest.mark.parametrize(
    ("typed", "words", "is_said"),
    [
        (f"See @UUID[RollTable.{ID}]", "See [Sea]", False),
        ("Meet @UUID[Actor.0000000000000000]", "Meet @UUID[Actor.0000000000000000]", True),
        ("Find a @Compendium[world.gear.Lamp]", "Find a Lamp", False),
        ("A [[/check ability=wis dc=11]] roll", "A DC 11 Wis roll", False),
        ("Take [[/damage 2d6 type=fire average=true]]", "Take 2d6 fire", False),
        ("[[/r 1d4 # Birds]] birds", "{1d4} birds", False),
        ("Use [[/item id=x activity=y]]", "Use [[/item id=x activity=y]]", True),
    ],
)
def test_foundry_markup_becomes_words_or_is_kept_whole_with_a_warning(typed, words, is_said):
    done = imported(foundry(RAIN | {"text": typed}, SUN), foundry(RAIN, SUN, name="Sea", _id=ID))
    assert (rows(done)[1], bool(done.notes)) == (f'1 "{words}"', is_said)


def test_what_foundry_does_that_rule_text_does_not_is_said():
    assert "became a deck" in said(imported(foundry(RAIN, SUN, replacement=False)), "read-as")
    exploding = imported(foundry(RAIN, SUN, formula="1d2min2"))
    assert not exploding.rules and "--dice" in said(exploding, "needs-dice")
    assert '# ? "Sun"' in rows(imported(foundry(RAIN, SUN | {"range": None})))


DATASWORN = """\
_id: club
oracles:
  outer:
    collections:
      inner:
        contents:
          answer:
            name: Answer
            dice: 1d10
            rows:
              - &no.1 {roll: {min: 1, max: 08}, text: No}
              - {<<: *no.1, roll: {min: 9, max: 9}, text2: "See [Fate](id:club/moves/fate)."}
              - {roll: null, text: Never}
              - roll: {min: 010, max: 010}
                text: Twice
                oracle_rolls: [{number_of_rolls: 2, auto: true}]
"""


def test_datasworn_source_with_nested_collections_and_merges():
    done = import_text(DATASWORN)
    (table,) = pack_of(done.rules).tables.values()
    assert (table.title, rows(done)[1]) == ("Answer", 'table answer "Answer" on 1d10')
    plain = [line for line in rows(done) if re.match("note|[0-9]", line)]
    assert plain == ['note "Never"', '1-8 "No"', '9 "No"', 'note "See Fate."', '10 "Twice"']
    drawn = play(game_of(done.rules), roll("answer"), 10, 1, 9)["rules"]
    assert sorted(each["ref"] for each in drawn) == ["answer 1", "answer 10", "answer 9"]


def test_what_datasworn_does_that_rule_text_does_not_is_a_note_and_is_said():
    text = DATASWORN.replace("dice: 1d10", "match: {text: A twist.}\n            dice: 1d10")
    done = import_text(text.replace("auto: true", "auto: true, duplicates: make_it_worse"))
    assert {'note "A twist."', 'note "A result that comes up twice is made worse."'} <= set(rows(done))
    assert "dice match" in said(done, "read-as") and "repeated result" in said(done, "read-as")
    assert "repeated result" not in said(
        import_text(text.replace("auto: true", "auto: true, duplicates: keep")), "read-as"
    )


def test_past_each_limit_it_is_refused_by_name():
    padded = io.BytesIO(workbook(Sky=[[1, "Rain"], [2, "Sun"]]))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b" " * 5_000_001)
    doubling = "".join(f"  k{n}: &k{n} [*k{n - 1}, *k{n - 1}]\n" for n in range(1, 30))
    for data, words in [
        (b"1,Rain\n" * 720_000, "5 MB."),
        (padded.getvalue(), "5 MB once unzipped"),
        (f"oracles:\n  k0: &k0 rain\n{doubling}".encode(), "5 MB once its aliases are expanded"),
        (b"oracles:\n  a: &a {collections: {b: *a}}", "5 MB once its aliases are expanded"),
        (b"oracles:\n  a: " + b"[" * 100, "64 levels"),
        (b'{"results": ' + b"[" * 100_000, "64 levels"),
        ("".join(f"{n},Rain\n" for n in range(1, 50_002)).encode(), "50,000 rows"),
        (b"- Rain\n" * 50_001, "50,000 rows"),
        (foundry(*[RAIN] * 50_001), "50,000 rows"),
    ]:
        done = imported(data)
        assert not done.rules and words in said(done, "limit")


PIECES = [
    *'\n\n\n\n,,|\t" -#*.:;',
    "1",
    "2",
    "3-6",
    "00",
    "12+",
    "-8",
    "d6",
    "2d6+DM",
    "d66",
    "Roll",
    "Rain ",
    "fog",
    "---",
    "2-Jan",
    "\n1,",
    "\n2 ",
]
JSON = st.recursive(
    st.sampled_from([None, True, 1, 2, -1, 1.5, "", "1d6", "x", "RollTable"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "results",
                    "range",
                    "text",
                    "name",
                    "type",
                    "formula",
                    "rows",
                    "min",
                    "max",
                    "roll",
                    "contents",
                    "oracles",
                    "_id",
                    "flags",
                ]
            ),
            inner,
        )
    ),
)


@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
    | st.builds(lambda key, value: json.dumps({key: [value]}), st.sampled_from(["results", "rows"]), JSON)
)
def test_any_text_gives_tidy_rule_text_or_an_error(text):
    done = import_text(text)
    assert format_text(done.rules) == done.rules if done.rules else not done.ok
    assert not done.ok or pack_of(done.rules).tables


def test_pasted_text_needs_only_the_libraries_that_the_browser_has():
    script = (
        "import sys;"
        "sys.modules.update(dict.fromkeys(['yaml', 'openpyxl', 'click']));"
        "from rulecard.exchange.importing import import_text as read;"
        "print([read(text).ok for text in ('|1|Rain|\\n|2|Sun|', '1,Rain\\n2,Sun', '1 Rain\\n2 Sun',"
        " 'oracles:\\n')])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
        == "[True, True, True, False]\n"
    )
