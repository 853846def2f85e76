"""Lists, dice tables, terms and the exact wording, in every format."""

import json
import re
from dataclasses import replace
from datetime import date

import pytest
from markdown_it import MarkdownIt

from publish.print.printed import pages, squeezed
from rulecard.exchange.exporting import export
from rulecard.publish.print.build import build
from rulecard.publish.print.deck import cards_of
from rulecard.publish.print.settings import Materials, Settings
from rulecard.wording.book import book_of
from rulecard.wording.entries import Entry
from rulecard.wording.paragraphs import Paragraph, paragraph
from structured import NESTED, said, with_first_entry
from support import pack_of

PACK = """
fact sails: number, starts 2
condition reefed "Reefed"
  sails < 3
table weather "Weather" on 1d6
  1-2 "Squall"
  3-6 "Clear"
"""
CHANGES = {
    "paragraphs": (NESTED, Paragraph("", "Lasts a day.")),
    "exact": (Paragraph("When drawn:", "zigzag."),),
    "terms": (Entry("reefed", "Reefed", paragraphs=(Paragraph("", "Under 3 sails."),)),),
}
IN_ORDER = (
    "When a squall hits, do this in order: 1. For each sail: • If it is reefed, keep it. "
    "• Otherwise, tear <b> [i] *it*. 2. Roll 2D6: 2–11 Nothing happens. 12 Lose a mast. 3. Bail. Lasts a day."
)


def built_with(folder, changes, **settings):
    pack = pack_of(PACK)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rulecard.publish.print.build.book_of", lambda _: with_first_entry(book_of(pack), **changes))
        build(pack, folder, Settings(**settings))
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return built_with(tmp_path_factory.mktemp("lists"), CHANGES, also=frozenset({"markdown", "bbcode"}))


@pytest.mark.parametrize("name", ["chart.pdf", "cards.pdf"])
def test_each_item_starts_a_line_at_the_indent_of_its_list(folder, name):
    page = pages(folder / name)[0]
    assert squeezed(IN_ORDER) in page.text() and "zigzag" not in page.text()
    starts = ["When a", "For each", "If it is", "Otherwise", "Roll 2D6", "Nothing hap", "Lose a", "Bail", "Lasts a"]
    boxes = [page.find(each)[0].box for each in starts]
    lead, step, case, other_case, second_step, result, other_result, last_step, after = (
        round(b.left, 1) for b in boxes
    )
    assert lead == after < step == second_step == last_step < case == other_case
    assert step < result == other_result
    assert [round(box.top) for box in boxes] == sorted({round(box.top) for box in boxes})
    assert ("It" in page.find("reefed,")[0].font, "It" in page.find("keep it")[0].font) == (True, False)


@pytest.mark.parametrize("name", ["chart.html", "cards.html"])
def test_a_page_has_real_lists_and_links_a_term_to_its_definition(browser, folder, name):
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.goto((folder / name).as_uri())
    row = page.locator("#weather-1")
    assert row.locator("ol > li").count() == 3
    assert row.locator("ol > li > ul > li").all_inner_texts() == [
        "If it is reefed, keep it.",
        "Otherwise, tear <b> [i] *it*.",
    ]
    assert row.locator("ol > li > table tr > *").all_inner_texts() == ["2–11", "Nothing happens.", "12", "Lose a mast."]
    target = row.locator("a", has_text="reefed").get_attribute("href")
    assert page.locator(f"[id='{target[1:]}']").inner_text().startswith("Reefed")
    row.locator("a", has_text="reefed").click()
    assert page.locator(".meaning, :target").inner_text().startswith("Reefed: ")
    page.close()


@pytest.mark.parametrize("name", ["chart.html", "cards.html"])
def test_the_exact_wording_opens_on_a_tap_and_is_neither_found_nor_printed(browser, folder, name):
    page = browser.new_page()
    page.goto((folder / name).as_uri())
    row = page.locator("#weather-1")
    assert "zigzag" not in row.inner_text() and page.get_by_text("Exact wording").count() == 1
    row.get_by_text("Exact wording").click()
    assert "When drawn: zigzag." in row.inner_text()
    page.emulate_media(media="print")
    assert "zigzag" not in row.inner_text() and "Exact" not in row.inner_text()
    page.emulate_media(media="screen")
    for word, found in (("mast", True), ("zigzag", False), ("exact", False)):
        page.get_by_label("Filter by text").fill(word)
        assert row.is_visible() == found
    page.close()


def test_forum_posts_have_lists(folder):
    post = MarkdownIt("commonmark").render((folder / "chart.md").read_text(encoding="utf-8")).replace("\n", "")
    assert (
        "<p><strong>When a squall hits,</strong> do this in order:</p><ol><li>For each sail:<ul>"
        "<li>If it is <em>reefed</em>, keep it.</li><li>Otherwise, tear &lt;b&gt; [i] *it*.</li></ul></li>"
        "<li>Roll 2D6:<ul><li><strong>2–11:</strong> Nothing happens.</li><li><strong>12:</strong> Lose a mast.</li>"
        "</ul></li><li>Bail.</li></ol><p>Lasts a day.</p>"
    ) in post
    assert (
        "[b]When a squall hits,[/b] do this in order:\n_[b]1.[/b] For each sail:\n"
        "___[b]•[/b] If it is [i]reefed[/i], keep it.\n___[b]•[/b] Otherwise, tear <\u200bb> [\u200bi] *it*.\n"
        "_[b]2.[/b] Roll 2D6:\n___[b]2–11:[/b] Nothing happens.\n___[b]12:[/b] Lose a mast.\n_[b]3.[/b] Bail.\nLasts"
    ) in (folder / "chart.bbcode").read_text(encoding="utf-8").replace("\u2003", "_")


def test_foundry_gets_lists_and_a_table(monkeypatch):
    pack = pack_of(PACK)
    monkeypatch.setattr(
        "rulecard.exchange.writers.outgoing.book_of", lambda _: with_first_entry(book_of(pack), **CHANGES)
    )
    table = json.loads(export(pack, [pack.tables["weather"]], "foundry-v13", date.min).files["weather.json"])
    assert table["results"][0]["description"] == (
        "<p>When a squall hits, do this in order:</p><ol><li>For each sail:<ul><li>If it is reefed, keep it.</li>"
        "<li>Otherwise, tear &lt;b&gt; [i] *it*.</li></ul></li><li>Roll 2D6:<table><tbody>"
        "<tr><th>2–11</th><td>Nothing happens.</td></tr><tr><th>12</th><td>Lose a mast.</td></tr></tbody></table></li>"
        "<li>Bail.</li></ol><p>Lasts a day.</p>"
    )


def test_a_template_of_ones_own_gets_the_whole_text_and_can_build_on_the_originals(tmp_path):
    (look := tmp_path / "look").mkdir()
    (look / "chart.md").write_text("{{ (chart.groups|selectattr('dice')|first).rows[0].paragraphs[0].text }}")
    (look / "cards.html").write_text("{{ sections[0].cards[0].blocks[0].text|safe }}")
    built_with(tmp_path, CHANGES, templates=look, also=frozenset({"markdown"}))
    assert "Lose a mast." in NESTED.text
    assert all(NESTED.text in (tmp_path / name).read_text(encoding="utf-8") for name in ("chart.md", "cards.html"))
    assert '<table class="dice">' in (tmp_path / "chart.html").read_text(encoding="utf-8")


def test_a_list_too_long_for_a_card_goes_on_to_the_next_with_its_numbers(tmp_path):
    cases = [said(f"Case c{number}, which is a short one.", label="•") for number in range(24)]
    long = said(" ".join(f"w{number}." for number in range(200)), label="2.")
    steps = said("", "steps", said("Choose:", "cases", *cases, label="1."), long, said("Stop.", label="3."))
    printed = pages(built_with(tmp_path, {"paragraphs": (paragraph("Now:", steps),)}) / "cards.pdf")
    *faces, _ = [page.text(card) for page in printed for card in page.cards()]
    text = " ".join(faces)
    assert re.findall(r"•Casec(\d+),whichisashortone\.", text) == [str(number) for number in range(24)]
    assert re.findall(r"w(\d+)\.", text) == [str(number) for number in range(200)]
    assert len(faces) > 2 and all(re.search(r"Squall(Now:)?[123]\.", face) for face in faces) and "3.Stop." in text
    assert all(any(card.holds(each.box, 1) for card in page.cards()) for page in printed for each in page.letters)


def test_lists_too_deep_to_indent_run_on_in_brackets(tmp_path):
    deep = said("End.", label="•")
    for depth in range(40):
        deep = said(f"d{depth}:", "cases", deep, label="•")
    built_with(tmp_path, {"paragraphs": (paragraph("", deep),)})
    for name in ("chart.pdf", "cards.pdf"):
        text = pages(tmp_path / name)[0].text()
        assert re.findall(r"d(\d+):", text) == [str(depth) for depth in reversed(range(40))] and "[•End.]" in text


def test_a_card_does_not_repeat_what_its_table_says_of_every_result():
    pack, late = pack_of(PACK), Paragraph("", "Starts at dawn.")
    book = with_first_entry(book_of(pack), paragraphs=(late,))
    book = replace(book, cards=(replace(book.cards[0], intro=(late,)),))
    (deck,) = cards_of(pack, book, Settings(), Materials()).decks
    assert [[block.text for block in card.blocks] for card in deck.cards] == [["Starts at dawn."]] * 2
