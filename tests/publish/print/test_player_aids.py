"""Grids, footnotes, decks, tracks and prose, as they come out in each format."""

import pytest

from publish.print.printed import PAPERS, Box, built, pages, phrases, squeezed
from rulecard.wording.book import book_of
from support import bundled

CODES = ["AE", "AR", "EX", "DR", "DE", "NE", "BT"]


def cell(line, column):
    return CODES[(line * 3 + column) % len(CODES)]


LARGE_GRID = "\n".join(
    [
        'fact strength: 1 to 14, starts 1 says "the strength"',
        'table large "Large" on 1d22 by strength',
        "  " + "".join(f" | {column}" for column in range(1, 15)),
        *(f"  {line}" + "".join(f" | {cell(line, column)}" for column in range(1, 15)) for line in range(1, 23)),
        *(f'  key {code} "Result {code.lower()}"' for code in CODES),
        "",
    ]
)

NOTED = """
fact shot: number, starts 3 says "your shot"
table fire "Fire" on 1d2
  1 "Miss"*
    note "A *plain* star."
  2 "A crypt"
    text "The door is **locked**. Inside lie:"
    text "- a *silver* <b>key</b>"
    text "- [bones](http://example.test) #eval(1)"
  footnote * "A long burst."
    on start: lower shot by 1
"""
EVERY_FORMAT = frozenset({"markdown", "bbcode"})


@pytest.mark.parametrize("paper", PAPERS)
def test_patrol_fits_four_pages_with_each_row_whole_and_nothing_overprinted(paper):
    sheets = pages(built("patrol", paper=paper)[0] / "chart.pdf")
    assert len(sheets) <= 4
    for entry in (entry for section in book_of(bundled("patrol")).chart for entry in section.entries):
        assert any(all(each in page.text() for each in phrases(entry)) for page in sheets), entry.title
    for page in sheets:
        assert all(Box(0, 0, *page.size).holds(letter.box, margin=6) for letter in page.letters)
        places = [
            tuple(round(each * 2) for each in letter.box.centre) for letter in page.letters if letter.text.isalpha()
        ]
        assert len(places) == len(set(places))


def test_small_tables_stand_side_by_side():
    sheets = pages(built("patrol", paper="letter")[0] / "chart.pdf")
    lefts = {
        round(page.find(title)[0].box.left / 100)
        for title in ("LookoutRoll2D6", "ChaseRoll1D6", "BoardingRoll1D6", "CargoRoll1D6")
        for page in sheets
        if title in page.text()
    }
    assert lefts == {0, 1}


def test_the_log_sheet_has_a_box_for_each_step_of_each_track():
    log = pages(built("patrol", paper="letter")[0] / "chart.pdf")[-1]
    for track in ("Hull01234Rigging0123", "WindCalmLightFreshStormy", "3940Wind", "NightInportQuarry", "Renown"):
        assert track in log.text()
    assert ["Bold" in letter.font for letter in log.find("Shot01234")[4:]] == [False, True, False, False, False]
    assert "Drawn" not in log.text()


def test_a_listed_thing_has_a_track_only_if_a_rule_moves_it():
    text = """
    thing engine, engines
      heat: 0 to 2, starts 0
      size: 1 to 3
    list engines
      port "Port": size: 1, heat: 1
    table wear on 1d2
      1-2 "Strain"
        on start: add 1 to heat of port
    """
    log = pages(built(text)[0] / "chart.pdf")[-1].text()
    assert "Port:heat012" in log and "size" not in log


def test_a_deck_prints_as_many_of_each_card_as_it_has():
    folder, _ = built("patrol", paper="letter")
    cards = [page.text(card) for page in pages(folder / "cards.pdf") for card in page.cards()]
    assert len(cards) == 16
    assert sum(card.startswith("Aquietevening") for card in cards) == 3
    assert sum(card.startswith("Informer") and "+3onthatroll" in card for card in cards) == 2
    assert (folder / "cards.html").read_text(encoding="utf-8").count("<article") == 16


@pytest.mark.parametrize("paper", PAPERS)
def test_a_grid_of_14_by_22_fits_a_page_legibly(paper):
    page = pages(built(LARGE_GRID, paper=paper)[0] / "chart.pdf")[0]
    for line in range(1, 23):
        letters = page.find(str(line) + "".join(cell(line, column) for column in range(1, 15)))
        assert max(each.box.top for each in letters) - min(each.box.top for each in letters) < 1
        assert min(each.points for each in letters) >= 8


def test_on_a_phone_it_scrolls_with_its_headings_in_view(browser):
    with browser.new_page(viewport={"width": 360, "height": 560}) as page:
        page.goto((built(LARGE_GRID, paper="letter")[0] / "chart.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        grid = page.locator(".cross-index")
        moved = grid.evaluate("node => (node.scrollTo(9999, 9999), [node.scrollLeft, node.scrollTop])")
        assert min(moved) > 100
        frame = grid.bounding_box()
        top, side = grid.locator("thead th").last.bounding_box(), grid.locator("tbody th").last.bounding_box()
        assert top["y"] == pytest.approx(frame["y"], abs=2) and side["x"] == pytest.approx(frame["x"], abs=2)


@pytest.mark.parametrize("name", ["chart.html", "chart.md", "chart.bbcode", "chart.pdf"])
def test_a_footnote_is_printed_under_its_table(name):
    path = built(NOTED, also=EVERY_FORMAT)[0] / name
    text = pages(path)[0].text() if name.endswith("pdf") else squeezed(path.read_text(encoding="utf-8"))
    assert text.index("bones") < text.index("Alongburst.Take1fromyourshot.")


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("chart.html", ["<strong>locked</strong>", "<li>a <em>silver</em> &lt;b&gt;key", "A *plain* star"]),
        ("chart.md", ["is **locked**.", "\n- a *silver* ", r"\[bones\]", r"A \*plain\* star"]),
        ("chart.bbcode", ["[b]locked[/b]", "[i]silver[/i]", "A *plain* star"]),
    ],
)
def test_text_has_emphasis_and_lists_and_no_other_markup(name, wanted):
    text = (built(NOTED, also=EVERY_FORMAT)[0] / name).read_text(encoding="utf-8")
    assert [each for each in wanted if each not in text] == []
    assert 'href="http' not in text


def test_emphasis_in_the_pdf():
    page = pages(built(NOTED, also=EVERY_FORMAT)[0] / "chart.pdf")[0]
    fonts = [page.find(word)[0].font for word in ("door", "locked", "silver")]
    assert [("Bold" in each, "It" in each) for each in fonts] == [(False, False), (True, False), (False, True)]
    assert "#eval(1)" in page.text()
