"""Each format's output, and that importing it gives the same rows and odds."""

import csv
import datetime
import io
import json
import re
import subprocess
from fractions import Fraction

import jsonschema
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulecard.analysis.odds import row_chances
from rulecard.exchange.exporting import MACRO_FILE, export
from rulecard.exchange.files import add_bytes
from rulecard.exchange.importing import Importer
from rulecard.language.syntax.tokens import quoted
from rulecard.model.nodes import walk
from rulecard.model.statements import RollTable
from rulecard.wording.entries import entry_of
from rulecard.wording.plain import plain_lines
from support import bundled, npm_package, pack_of, program

TARGETS = ["foundry-v12", "foundry-v13", "datasworn", "csv", "xlsx"]
AWKWARD = r"""
    table awkward_2 "=Awkward: <b>[x]</b>/" on 2d6
      2-4 "=1+1"
      5 "+2 to hit"
      6 "-1"
      7 "@Macro[x]{y} [[/r 1d6]]"
      8 "2-4"
      9 "<script>a</script> &amp; *b* _c_ [d](e) \\"
      10 "'=kept"
      11 "Say \"no\", twice; or | not"
      12+ "Löwe 龍"
    """
LINKED = """
    fact night: yes/no
    table patrol "Patrol" on 1d6
      1-2 "Weather turns"
        on draw: roll sky instead
      3-4 "Dusk"
        on draw if night: roll sky
      5-6 "Nothing"
    table sky "Sky" on 1d2
      1 "Rain"
      2 "Sun"
    """


def exported(pack, target, *names):
    return export(pack, [pack.tables[name] for name in names or pack.tables], target, datetime.date(2024, 5, 6))


def content(pack, target):
    return next(iter(exported(pack, target).files.values()))


def there_and_back(pack, target):
    importer = Importer()
    for name, data in exported(pack, target).files.items():
        if name != MACRO_FILE:
            add_bytes(importer, data, name)
    done = importer.finish()
    assert done.ok, (done.diagnostics, done.rules)
    return pack_of(done.rules)


def odds(pack):
    return {table.title: [(row.title, chance) for row, chance in row_chances(table)] for table in pack.tables.values()}


@pytest.mark.parametrize("target", TARGETS)
def test_every_tft_table_comes_back_with_its_rows_odds_and_rules_text(target):
    pack = bundled("tft")
    back = there_and_back(pack, target)
    assert odds(back) == odds(pack)
    assert odds(back)["Table A"][5][1] == Fraction(6, 36)
    for table, again in zip(pack.tables.values(), back.tables.values(), strict=True):
        for row, row_again in zip(table.rows, again.rows, strict=True):
            assert row.rolls == row_again.rolls or (target, table.name) == ("datasworn", "events")
            notes = iter(entry_of(back, row_again).notes)
            for line in plain_lines(entry_of(pack, row).paragraphs):  # each format labels an item in its own way
                words = re.sub(r"^ +(•|[0-9]+\.|[0-9–, ]+:) ", "", line)
                assert any(note.endswith(words) for note in notes), line


@pytest.mark.parametrize("target", TARGETS)
def test_awkward_text_comes_back_unchanged(target):
    assert odds(there_and_back(pack_of(AWKWARD), target)) == odds(pack_of(AWKWARD))


@pytest.mark.parametrize("target", TARGETS)
@given(
    st.lists(
        st.text("ab1 '\"=+-@*_#<>&[]{}|,;.:\\/é", min_size=1, max_size=12).map(str.split).filter(bool),
        min_size=1,
        max_size=4,
    )
)
def test_any_titles_come_back_unchanged(target, titles):
    rows = "".join(f"  {roll} {quoted(' '.join(words))}\n" for roll, words in enumerate(titles, 1))
    pack = pack_of(f'table sky "Sky" on 1d{len(titles)}\n{rows}')
    assert odds(there_and_back(pack, target)) == odds(pack)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("dice", "first", "rest", "chance"),
    [
        ("d666", "111-166", "211-666", "1/6"),
        ("2d6 keep highest 1", "1-5", "6", "25/36"),
        ("3d6 keep lowest 2", "2-11", "12", "215/216"),
        ("1d6-1d6", "-5 to -1", "0+", "15/36"),
        ("1d10-9", "-8", "-7 or more", "1/10"),
        ("2d6+1", "3 or less", "4+", "1/36"),
        ("half of 1d6", "1", "2-3", "1/3"),
        ("half of 1d132", "1", "2-66", "1/66"),
        ("(1d6+1)/2", "1", "2-3", "1/3"),
        ("1d3*10+1d6", "11-16", "21-36", "1/3"),
        ("1d100-1", "0", "1-99", "1/100"),
        ("d66", "11, 22, 33-34", "12-21, 23-32, 35-66", "4/36"),
    ],
)
def test_any_dice_keep_their_odds(target, dice, first, rest, chance):
    pack = pack_of(f'table sky "Sky" on {dice}\n  {first} "Rain"\n  {rest} "Sun"')
    assert odds(there_and_back(pack, target)) == {"Sky": [("Rain", Fraction(chance)), ("Sun", 1 - Fraction(chance))]}


@pytest.mark.parametrize("target", TARGETS[:3])
def test_a_sub_table_is_still_rolled_on_after_the_trip(target):
    rows = there_and_back(pack_of(LINKED), target).tables["patrol"].rows
    assert [[node.table for node in walk(row) if isinstance(node, RollTable)] for row in rows] == [["sky"], [], []]


@pytest.mark.parametrize("version", [12, 13])
def test_foundry_links_sub_tables(version):
    files = exported(pack_of(LINKED), f"foundry-v{version}").files
    patrol, sky = json.loads(files["patrol.json"]), json.loads(files["sky.json"])
    words, link, dusk, _ = patrol["results"]
    assert (words["type"], link["type"], words["range"], link["range"]) == ("text", "document", [1, 2], [1, 2])
    if version == 12:
        assert (link["documentCollection"], link["documentId"]) == ("RollTable", sky["_id"])
        assert f"@UUID[RollTable.{sky['_id']}]{{Sky}}" in dusk["text"] and "name" not in dusk
    else:
        assert link["documentUuid"] == f"RollTable.{sky['_id']}"
        assert f"@UUID[RollTable.{sky['_id']}]{{Sky}}" in dusk["description"] and "text" not in dusk


def test_foundry_documents_keep_to_its_field_rules():
    files = exported(bundled("tft"), "foundry-v13").files
    tables = [json.loads(data) for name, data in files.items() if name.endswith(".json")]
    results = [result for table in tables for result in table["results"]]
    ids = [each["_id"] for each in (*tables, *results)]
    assert len(set(ids)) == len(ids) and all(re.fullmatch("[a-zA-Z0-9]{16}", each) for each in ids)
    assert all(each["weight"] > 0 and each["range"][0] <= each["range"][1] for each in results)
    assert tables[0]["formula"] == "1d6*10+1d6"


def test_text_stays_text_in_foundry():
    texts = " ".join(each["text"] for each in json.loads(content(pack_of(AWKWARD), "foundry-v12"))["results"])
    assert not re.search(r"<script|@Macro\[|\[\[", texts)


def test_the_foundry_macro_keeps_ids_and_replaces_its_own_tables():
    files = exported(pack_of(LINKED.replace("on 1d2\n", 'on 1d2\n      note "Twice a <day>."\n')), "foundry-v13").files
    patrol, sky = (json.loads(files[name]) for name in ("patrol.json", "sky.json"))
    mock = f"""
        const game = {{ tables: new Set(["someone-elses", "{sky["_id"]}"]), journal: new Set() }};
        const RollTable = {{
          deleteDocuments: async (ids) => console.log(JSON.stringify(ids)),
          createDocuments: async (documents, options) => console.log(JSON.stringify([documents, options])),
        }};
        const JournalEntry = RollTable;"""
    run = subprocess.run(
        [program("node"), "--input-type=module"], input=mock.encode() + files[MACRO_FILE], capture_output=True
    )
    deleted, created, _, ([entry], options) = map(json.loads, run.stdout.splitlines())
    assert (deleted, created, options) == ([sky["_id"]], [[patrol, sky], {"keepId": True}], {"keepId": True})
    assert entry["pages"][0]["text"]["content"] == "<p>Twice a &lt;day&gt;.</p>"
    # The description is part of every chat card.
    assert (patrol["description"], sky["description"]) == ("", f"<p>@UUID[JournalEntry.{entry['_id']}]{{Notes}}</p>")


@pytest.mark.parametrize("target", TARGETS)
def test_the_notes_of_a_table_come_back(target):
    back = there_and_back(pack_of('table sky "Sky" on 1d2\n  note "At dawn."\n  1 "Rain"\n  2 "Sun"'), target)
    assert [line.text for line in back.tables["sky"].lines] == ["At dawn."]


@pytest.mark.parametrize(("leads", "deepest"), [([1, 2, 3, 4, 5], 5), (range(1, 10), 5), ([0], 0), ([1, 0], 0)])
def test_foundry_is_never_led_past_five_tables(leads, deepest):
    rules = "".join(f'table t{n} on 1d2\n  1 "On"\n    on draw: roll t{to}\n  2 "Off"\n' for n, to in enumerate(leads))
    done = exported(pack_of(f'{rules}table t{len(leads)} on 1d1\n  1 "End"'), "foundry-v12")
    tables = {(table := json.loads(data))["_id"]: table for name, data in done.files.items() if name != MACRO_FILE}

    def depth(table):
        return max(
            (1 + depth(tables[each["documentId"]]) for each in table["results"] if "documentId" in each), default=0
        )

    assert max(map(depth, tables.values())) == deepest
    assert ("link to click" in " ".join(done.losses)) == (len(leads) != deepest)
    assert all("RollTable" in json.dumps(table) for table in tables.values() if table["formula"] == "1d2")


def test_no_file_has_a_name_that_windows_reserves():
    pack = pack_of("".join(f'table {name} on 1d1\n  1 "A"\n' for name in ("con", "lpt1", "contact")))
    assert list(exported(pack, "foundry-v13").files) == [
        "con-table.json",
        "lpt1-table.json",
        "contact.json",
        MACRO_FILE,
    ]


@pytest.mark.parametrize(
    ("title", "is_converted"),
    [
        *((each, True) for each in ("007", "50%", "March 1", "1 May", "2:1", "1.50", "TRUE")),
        ("7", False),
        ("Marines 2", False),
    ],
)
def test_csv_says_what_a_spreadsheet_would_convert(title, is_converted):
    pack = pack_of(f'table sky on 1d1\n  1 "{title}"')
    assert ("xlsx file is safe" in " ".join(exported(pack, "csv").losses)) == is_converted
    assert exported(pack, "xlsx").losses == ()


def test_datasworn_validates_against_its_own_schema():
    schema = json.loads((npm_package("@datasworn/core", "0.0.10") / "json/datasworn.schema.json").read_bytes())
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())
    beyond = 'pack a\ntable b2 on 1d6\n  1, 3 "A"\n  2, 4-6 "B"\n  7+ "C"'
    for pack in (bundled("tft"), pack_of(AWKWARD), pack_of(LINKED), pack_of(beyond)):
        package = json.loads(content(pack, "datasworn"))
        validator.validate(package)
        oracles = package["oracles"]["tables"]["contents"]
        # The schema passes over keys that it doesn't expect, and its pattern for dice is not anchored.
        assert all(
            re.fullmatch("[a-z][a-z_]*", key) and re.fullmatch(r"\d+d\d+", each["dice"])
            for key, each in oracles.items()
        )
        del next(iter(oracles.values()))["rows"][0]["text"]
        assert not validator.is_valid(package)


def test_datasworn_gets_a_d66_as_a_d36():
    done = exported(bundled("tft"), "datasworn")
    events = json.loads(done.files["tft.json"])["oracles"]["tables"]["contents"]["events"]
    assert (events["dice"], events["rows"][6]["min"]) == ("1d36", 7)
    assert events["rows"][6]["text2"].endswith("Roll on d66: 21.")
    assert any("can't roll d66" in loss for loss in done.losses)


def test_no_csv_cell_is_a_formula_or_a_date():
    rows = list(csv.reader(io.StringIO(content(pack_of(AWKWARD), "csv").decode("utf-8-sig"))))
    assert [row[2:4] for row in rows[1:4]] == [["2–4", "'=1+1"], ["5", "'+2 to hit"], ["6", "'-1"]]
    assert not [cell for row in rows for cell in row if re.match(r"[-=+@]|\d+-\d+$|\d+\+$", cell)]


def test_every_workbook_cell_is_text():
    (sheet,) = openpyxl.load_workbook(io.BytesIO(content(pack_of(AWKWARD), "xlsx")))
    cells = [cell for row in sheet for cell in row if cell.value is not None]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert (sheet["A3"].value, sheet["B3"].value) == ("2–4", "=1+1")


def test_rows_carry_the_text_of_their_clauses():
    rules = 'fact fuel: number, starts 9\ntable sky on 1d1\n  1 "Gale"\n    on start: lower fuel by {}'
    for amount in (23, 47):
        assert f" {amount}" in content(pack_of(rules.format(amount)), "csv").decode()


def test_it_says_what_the_target_cannot_express():
    assert exported(pack_of(LINKED), "csv", "sky").losses == ()
    said = " ".join(exported(pack_of(LINKED), "foundry-v13", "patrol").losses)
    assert "2 of 3 rows" in said and "not in this export: Sky" in said and "has a condition" in said
    assert "can't be open" in " ".join(exported(pack_of(AWKWARD), "foundry-v12").losses)


def test_a_roll_that_depends_on_the_game_goes_only_to_spreadsheets():
    pack = pack_of('fact dm: number\ntable sky on 1d6 + dm\n  3 or less "Rain"\n  4+ "Sun"')
    done = exported(pack, "foundry-v13")
    assert not done.files and "depends on the state of the game" in done.losses[0]
    assert b"1d6+dm" in content(pack, "csv")


def test_a_table_that_the_chart_leaves_out_is_exported():
    assert b"Rain" in content(pack_of(LINKED + "print chart\n      show patrol"), "csv")
