import pdfplumber
import pypdf
import pytest

from publish.print.printed import PAPERS, WEATHER, Box, built, pages, phrases, squeezed
from rulecard.publish.print.tracker import tracker_of
from rulecard.wording.book import book_of
from support import bundled, rulecard

BOTH_PAPERS = pytest.mark.parametrize("paper", PAPERS)


def chart(rules, **settings):
    return pages(built(rules, **settings)[0] / "chart.pdf")


@BOTH_PAPERS
def test_events_and_luck_fit_one_sheet_at_8_points_or_more(paper):
    front, back, *_ = chart("tft", paper=paper)
    events, luck, *_ = (section for section in book_of(bundled("tft")).chart if section.kind == "table")
    assert (len(events.entries), luck.name) == (36, "luck")
    for entry in (*events.entries, *luck.entries):
        assert any(all(each in page.text() for each in phrases(entry)) for page in (front, back)), entry.title
    assert min(letter.points for letter in front.letters + back.letters) >= 7.99
    assert f"{squeezed(events.title)}RollD66" in front.text() and f"{squeezed(events.title)}RollD66" in back.text()


def test_the_troopers_chart_stays_within_its_words():
    with pdfplumber.open(built("troopers")[0] / "chart.pdf") as printed:
        assert sum(len(page.extract_words()) for page in printed.pages) <= 2800  # diagrams and footers included


@pytest.mark.parametrize(
    ("name", "paper"), [("tft", "letter"), ("tft", "a4"), ("troopers", "letter"), ("troopers", "a4")]
)
def test_every_row_is_whole_on_one_page_and_every_page_has_the_legend(name, paper):
    sheets, book = chart(name, paper=paper), book_of(bundled(name))
    texts = [page.text() for page in sheets]
    for entry in (*book.tags, *(entry for section in book.chart for entry in section.entries)):
        assert any(all(each in text for each in phrases(entry)) for text in texts), entry.title
    legend = [tag.name + tag.title for tag in book.tags] + ["".join(mark) for mark in book.marks]
    for page in sheets:
        assert page.size == pytest.approx(PAPERS[paper], abs=0.2)
        assert legend and all(squeezed(item) in page.text() for item in legend)
        assert all(Box(0, 0, *page.size).holds(letter.box, margin=6) for letter in page.letters)
    for words in (*book.credits, *book.notes, f"Version {book.version}"):
        assert squeezed(words) in "".join(texts)


@pytest.mark.parametrize("paper", ["letter", "a4"])
def test_a_short_last_section_is_whole_on_one_page(paper):
    entries = book_of(bundled("tft")).chart[-1].entries
    wanted = [each for entry in entries for each in phrases(entry)]
    assert any(all(each in page.text() for each in wanted) for page in chart("tft", paper=paper))


def test_the_roll_and_the_trigger_stand_out():
    (page,) = chart(WEATHER)
    roll, trigger, rule = page.find("1–2")[0], page.find("When drawn")[0], page.find("lose 3 sails")[0]
    assert roll.points >= rule.points + 3
    assert ("Bold" in trigger.font, "Bold" in rule.font) == (True, False)


def test_the_tracker_has_the_packs_periods_slots_and_rows():
    last = chart("tft", paper="letter")[-1].text()
    assert all(words in last for words in ("Missiontracker", "Pending1of2", "Pending2of2", "ZoneDrawnHeld"))
    for table in book_of(bundled("tft")).cards:
        assert all(squeezed(entry.roll + entry.title[:15]) in last for entry in table.entries)


def test_only_a_result_that_can_be_held_has_a_box_for_it():
    pack = bundled("tft")
    rolls = [pack.rules[name].rolls[0].low for name in tracker_of(pack).holdable]
    assert rolls == [12, 16, 24, 32, 34, 46, 56, 62, 64]  # the variant's PND events


def test_the_tracker_follows_the_pack_and_a_plain_table_has_none():
    voyage = 'moment sail says "you set sail"\nperiod voyage starts at sail\nslots hand: 3\n' + WEATHER
    assert all(words in chart(voyage)[-1].text() for words in ("Voyagetracker", "Hand3of3"))
    assert "tracker" not in "".join(page.text() for page in chart(WEATHER)).lower()


def test_a_hundred_short_rows_share_one_page():
    (page,) = chart("table loot on d100\n" + "".join(f'  {roll} "Find {roll}."\n' for roll in range(1, 101)))
    assert all(f"{roll}Find{roll}." in page.text() for roll in range(1, 101))


def test_a_row_taller_than_a_page_and_a_word_wider_than_its_column_are_printed_in_full():
    words = [f"w{number}." for number in range(1500)]
    sheets = chart(f'table t on 1d2\n  1 "{"M" * 70}"\n    note "{" ".join(words)}"\n  2 "B"\n    note "{"W" * 200}"\n')
    text = "".join(page.text() for page in sheets)
    assert all(each in text for each in (*words, "M" * 70, "W" * 200))
    assert all(Box(0, 0, *page.size).holds(letter.box, margin=6) for page in sheets for letter in page.letters)


def bookmarks(outline):
    return [title for item in outline for title in (bookmarks(item) if isinstance(item, list) else [item.title])]


def test_pdfs_are_tagged_and_have_bookmarks():
    folder, book = built("tft", paper="letter")[0], book_of(bundled("tft"))
    chart, cards = (pypdf.PdfReader(folder / name) for name in ("chart.pdf", "cards.pdf"))
    for reader in (chart, cards):
        assert reader.root_object["/MarkInfo"]["/Marked"].value and reader.root_object["/StructTreeRoot"]["/K"]
        assert reader.metadata.title.startswith(book.title)
    assert sorted(bookmarks(chart.outline)) == sorted([*(each.title for each in book.chart), "Tags", "Mission tracker"])
    wanted = [
        title for deck in book.cards for title in (deck.title, *(f"{each.roll} {each.title}" for each in deck.entries))
    ]
    assert bookmarks(cards.outline)[: len(wanted)] == wanted


def test_another_process_in_another_folder_writes_the_same_bytes(tmp_path):
    assert rulecard("build", "tft", "-o", "again", cwd=tmp_path).returncode == 0
    first = built("tft", paper="letter")[1].files
    assert len(first) == 5
    for path in first:
        assert path.read_bytes() == (tmp_path / "again" / path.name).read_bytes(), path.name
        assert b"CreationDate" not in path.read_bytes()
