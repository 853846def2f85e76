"""Text as it is copied out of a PDF."""

import random
import subprocess

import pytest
import typst

from exchange.outlines import outline, said, tables
from rulecard.exchange.importing import import_text
from rulecard.model.dice import rolls_text
from support import pack_of, program

NAMES = ["Ambush", "Ford", "Old ruins", "Deserters", "Mud", "Supply convoy", "Sniper", "New orders", "Spy"]
PHRASES = [
    "the column halts for {n} hours",
    "{n} men of the rearguard go missing",
    "a long-lost patrol reports",
    "1d6 riders watch from the ridge",
    "the next roll is at −{n}",
    "{n} Guards companies arrive",
    "reinforcements are unaccountably delayed",
    "lose {n} supplies and {n}-{m} mules",
    "a half-starved guide offers his services",
    "move {n} hexes north",
]
DICE = {"d20": range(1, 21), "2d6": range(2, 13), "d66": [ten * 10 + one for ten in range(1, 7) for one in range(1, 7)]}


def generated(chance):
    """Dice, and for each row its rolls, name and text. The text is full of numbers that are on the dice."""
    dice = chance.choice(list(DICE))
    rolls, rows = list(DICE[dice]), []
    while rolls:
        own = [rolls.pop(0) for _ in range(min(chance.choice([1, 1, 2, 3]), len(rolls)))]
        sentences = []
        for _ in range(chance.randint(1, 3)):
            number = chance.choice([own[-1] + 1, own[0], chance.randint(1, 12)])
            words = " and ".join(chance.sample(PHRASES, chance.randint(1, 2))).format(n=number, m=number + 2)
            sentences.append(f"{words[0].upper()}{words[1:]}.")
        rows.append((f"{own[0]}-{own[-1]}" if own[1:] else str(own[0]), chance.choice(NAMES), " ".join(sentences)))
    return dice, rows


def copied(dice, rows, width, hyphenate, manner="-raw"):
    cells = ", ".join(f'"{rolls}", "{name}. {text}"' for rolls, name, text in rows)
    source = f"""#set page(width: {width}mm, height: 130mm, margin: 12mm, numbering: "1")
        #set text(size: 10pt, hyphenate: {str(hyphenate).lower()})
        = March Events
        #table(columns: (auto, 1fr), stroke: none, table.header("{dice}", "Event"), {cells})"""
    pdf = typst.compile(source.encode(), ignore_system_fonts=True)
    return subprocess.run([program("pdftotext"), manner, "-", "-"], input=pdf, capture_output=True).stdout.decode()


def unnamed_and_wrong(seed, width, manner="-raw"):
    """The rows that came out wrong: those that no warning names, and all."""
    dice, rows = generated(random.Random(seed))
    done = import_text(copied(dice, rows, width, seed % 2 == 1, manner))
    assert done.ok, done.diagnostics
    (table,) = pack_of(done.rules).tables.values()
    found = {(rolls_text(row.rolls), row.title, " ".join(line.text for line in row.lines)) for row in table.rows}
    wrong = [row for row in rows if row not in found]
    warnings = " ".join(each.message for each in done.notes)
    return [row for row in wrong if f"row for `{row[0]}`" not in warnings], wrong


@pytest.mark.parametrize("manner", ["-raw", "-layout"])
@pytest.mark.parametrize("seed", range(2))
def test_at_any_width_the_rows_are_right_or_a_warning_names_the_row(seed, manner):
    results = [unnamed_and_wrong(seed * 1_001 + width * 2, width, manner) for width in range(70, 200, 13)]
    assert [unnamed for unnamed, _ in results if unnamed] == []
    assert sum(not wrong for _, wrong in results) >= 8  # of 10: warning of every row would not do


def test_a_page_number_among_rolls_that_have_lines_of_their_own():
    text = "d3\n\nEvent\n\n1\n\nMud\n\n2\n\nA patrol is lost.\n3 men return.\n\n1\n\nd3\n\nEvent\n\n3\n\nDusk\n\n2\n"
    assert outline(text) == ["1d3: 1 Mud; 2 A patrol is lost. 3 men return.; 3 Dusk"]


def test_page_numbers_and_running_heads_are_left_out_in_mid_row():
    text = """\
        Sea Events
        d4 Event
        1 Squall. The ship is blown off her
        Voyages 17
        Sea Events (continued)
        d4 Event
        course for a day.
        2 Calm. Nothing moves.

        - 18 -

        3 Sail. A stranger is sighted far to
        the north.
        4 Land. The lookout calls, and the
        Voyages 19
        crew cheers.
        """
    assert outline(text) == [
        "1d4: 1 Squall / The ship is blown off her course for a day.; 2 Calm / Nothing moves.; "
        "3 Sail / A stranger is sighted far to the north.; 4 Land / The lookout calls, and the crew cheers."
    ]
    assert "“Voyages 17”" in said(text, "left-out")


@pytest.mark.parametrize(
    ("end", "start", "word", "is_in_doubt"),
    [
        ("long-", "lost", "long-lost", True),
        ("recon-", "naissance", "reconnaissance", True),
        ("sea-", "green", "sea-green", False),
        ("march-", "ing", "marching", False),
        ("Anglo-", "Saxon", "Anglo-Saxon", False),
        ("long\xad", "boat", "longboat", False),
    ],
)
def test_a_word_that_two_lines_share(end, start, word, is_in_doubt):
    text = f"d2 Find\n1 A {end}\n{start} party\n2 A sea-green flag"
    assert tables(text)[0].rows[0].title == f"A {word} party"
    assert ("row for `1`" in said(text, "read-as")) == is_in_doubt


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("1 1d6 wolves 3 2d4 bears\n2 d3 boars 4 1d8 rats", ["1d6 wolves", "d3 boars", "2d4 bears", "1d8 rats"]),
        ("d4 Beasts\n1 a wolf 3 two bears\n2 a boar 4 5 rats", ["a wolf", "a boar", "two bears", "5 rats"]),
    ],
)
def test_columns_side_by_side(text, titles):
    assert [row.title for row in tables(text)[0].rows] == titles


def test_name_and_text_are_split_alike_in_every_row():
    text = "d3 Event\n1 Mud. Halt.\n2 Quiet.\n3 Lost way. " + "March on and on. " * 6
    assert [row.title for row in tables(text)[0].rows] == ["Mud", "Quiet", "Lost way"]


def test_a_description_under_the_header_is_a_note():
    (table,) = tables("d2 Ship's cats\nDescription: Who is aboard\n1 Tabby\n2 Ginger")
    assert (table.title, [line.text for line in table.lines]) == ("Ship's cats", ["Who is aboard"])


def test_the_prose_after_a_table_is_no_part_of_its_last_row():
    text = "d2 Event\n1 A storm blows in from the far west and\nsoaks the powder.\n2 All is quiet.\n"
    text += "When both sides have rolled, the turn\nends."
    assert tables(text)[0].rows[1].title == "All is quiet."
    assert "row for `2` was taken to end before" in said(text, "read-as")
