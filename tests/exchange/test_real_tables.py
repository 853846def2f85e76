"""Published tables, which lie outside the project."""

from fractions import Fraction

import pytest

from rulecard.analysis.odds import row_chances
from rulecard.exchange.files import add_path
from rulecard.exchange.importing import Importer
from rulecard.model.dice import dice_text, rolls_text
from support import SHARED, pack_of

pytestmark = pytest.mark.skipif(not (SHARED / "tables").is_dir(), reason="the published tables are not here")


def imported(name, folder="tables"):
    importer = Importer()
    add_path(importer, SHARED / folder / name)
    done = importer.finish()
    assert done.ok and not done.checked, done.diagnostics
    return done, list(pack_of(done.rules).tables.values())


def chances(table):
    return [chance for _, chance in row_chances(table)]


def test_a_d100_that_ends_in_00():
    _, (table,) = imported("srd51-reincarnate-d100-00.md")
    assert (dice_text(table.dice), len(table.rows)) == ("1d100", 14)
    assert (rolls_text(table.rows[-1].rolls), chances(table)[-1]) == ("97-100", Fraction(4, 100))


def test_a_2d6_beside_a_table_of_modifiers():
    done, (table,) = imported("osreign-retainers-2d6-endash.md")
    assert (dice_text(table.dice), chances(table)) == ("2d6", [Fraction(ways, 36) for ways in (10, 16, 9, 1)])
    assert any("not a dice table" in each.message and each.at.line == 21 for each in done.notes)


def test_pipes_with_no_header():
    _, (table,) = imported("goods-pipe-d12.csv")
    assert (dice_text(table.dice), len(table.rows), chances(table)[0]) == ("1d12", 6, Fraction(4, 12))


def test_foundry_odds_come_from_ranges_and_links_become_labels():
    done, (table,) = imported("foundry-v12-wand-of-wonder.json")
    assert (dice_text(table.dice), len(table.rows), chances(table)[0]) == ("1d100", 22, Fraction(5, 100))
    assert table.rows[0].title == "You cast Slow."
    assert not set("@&[]") & set(done.rules)


def test_both_versions_of_datasworn_give_the_same_tables():
    (_, old), (_, new) = (imported(f"datasworn-{version}-turning-point.yaml") for version in ("0.0.10", "0.1.0"))
    assert [(dice_text(table.dice), len(table.rows)) for table in old] == [("1d100", rows) for rows in (18, 25, 20, 5)]
    assert old == new


def test_the_text_of_a_forum_variant():
    _, found = imported("variant-random-events.txt", "sources")
    assert [(dice_text(table.dice), len(table.rows)) for table in found] == [("d66", 36), ("2d6", 11)]


def titles(table):
    return [row.title for row in table.rows]


def texts(row):
    return [line.text for line in row.lines]


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("price_list.md", lambda finds: titles(finds) == ["Rope", "Lamp"]),
        ("dice_qualifier.md", lambda crew: chances(crew)[2] == Fraction(77, 216)),
        ("fate_dice.md", lambda luck: chances(luck) == [Fraction(ways, 81) for ways in (15, 51, 15)]),
        ("comma_space.csv", lambda finds: (titles(finds)[0], texts(finds.rows[0])) == ("Rope", ["Climb any wall"])),
        ("percent.csv", lambda catch: chances(catch) == [Fraction(share, 100) for share in (60, 30, 10)]),
        ("count_column.csv", lambda deck: [card.copies for card in deck.rows] == [3, 1, 2]),
        ("crt.md", lambda assault: [cell.code for cell in assault.grid.bands[0].cells] == ["AE", "AR", "EX"]),
        ("d66_grid.md", lambda villages: titles(villages)[::35] == ["Ashford", "Ryestow"]),
        ("modifier_rows.md", lambda fire: [each.amount.value for each in fire.modifiers] == [1, -1]),
        ("footnote.md", lambda table: [bool(row.tags) for row in table.rows] == [False, True, False]),
        ("colspan.html", lambda table: [cell.code for cell in table.grid.bands[0].cells] == ["Rain", "Rain", "Fog"]),
        ("formats.xlsx", lambda table: titles(table) == ["25%", "2:01", "+1"]),
        ("foundry_save.json", lambda spores: titles(spores)[0] == "Pass a DC 13 Dex saving throw or fall."),
        (
            "obsidian_links.md",
            lambda guest, folk, lords: (len(guest.rows[0].lines), guest.rows[1].template) == (1, "Lord {lords}"),
        ),
        ("description.txt", lambda table: (table.title, texts(table)) == ("Pocket litter", ["What a sailor carries"])),
    ],
)
def test_the_cases_that_once_went_wrong(name, holds):
    assert holds(*imported(name, "cases/import")[1])


def test_one_table_from_two_pdfs():
    (_, [narrow]), (_, [paged]) = (imported(f"wrapped_{each}.txt", "cases/import") for each in ("narrow", "paged"))
    assert narrow == paged and len(paged.rows) == 20
    assert (titles(paged)[10], texts(paged.rows[10])) == ("Nothing", [])
