"""What holds in every format: users' text stays text, house rules are marked, and a change of text changes all."""

import html
import re
import shutil
from typing import get_args
from xml.etree import ElementTree

import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from PIL import Image

from publish.print.printed import WEATHER, built, pages, phrases, squeezed
from rulecard.game.game import Game
from rulecard.language.loading import load
from rulecard.publish.print.build import build
from rulecard.publish.print.settings import Extra, Settings
from rulecard.wording.book import book_of
from rulecard.wording.escapes import escape_bbcode, escape_markdown
from support import ROOT, bundled, checked, play, roll, signal

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
EVERYTHING = frozenset(get_args(Extra))
FORUMS = frozenset({"markdown", "bbcode"})
TITLES = ["<script>", "#panic(1)", "{{ 7*7 }}", "[b]x[/b] *y* | $z$ &amp;", '</style>\\ "q" -- ~ @r <l>']


def page_text(markup):
    return squeezed(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?s)<(style|script)>.*?</\1>", "", markup))))


def forum_text(post):
    return squeezed(re.sub(r"\[/?[biu]\]", "", post).replace("\u200b", ""))


def as_read(path):
    """What a reader sees of a file."""
    if path.suffix == ".pdf":
        return "".join(page.text() for page in pages(path))
    text = path.read_text(encoding="utf-8")
    return (
        forum_text(text)
        if path.suffix == ".bbcode"
        else page_text(GITHUB.render(text) if path.suffix == ".md" else text)
    )


CHARTS = ["chart.pdf", "chart.html", "chart.md", "chart.bbcode"]
READABLE = [*CHARTS, "cards.pdf", "cards.html"]


def awkward():
    quoted = [title.replace("\\", "\\\\").replace('"', '\\"') for title in TITLES]
    rows = "".join(
        f'  {at} "{each}" [T]\n    flavour "f{each}"\n    note "n{each}"\n' for at, each in enumerate(quoted, 1)
    )
    rules = (
        f'pack p "p{quoted[0]}"\n  credit "c{quoted[2]}"\ntag T "t{quoted[1]}"\ntable t "s{quoted[4]}" on 1d5\n{rows}'
    )
    return built(rules, also=EVERYTHING, dpi=100)[0]


@pytest.mark.parametrize("name", READABLE)
def test_titles_print_as_typed(name):
    text = as_read(awkward() / name)
    for title in TITLES:
        assert all(squeezed(start + title) in text for start in "fn")
        assert text.count(squeezed(title)) >= 3
    assert squeezed(f"t{TITLES[1]}") in text and squeezed(f"s{TITLES[4]}") in text


def test_each_card_is_an_image_of_its_size():
    folder = awkward() / "cards"
    names = [*(f"t-{roll}" for roll in range(1, 6)), "t-back", "tags-key", "tags-back"]
    assert {path.name for path in folder.iterdir()} == {f"{name}.{kind}" for name in names for kind in ("png", "svg")}
    assert len({(folder / f"{name}.png").read_bytes() for name in names}) == len(names)
    for name in names:
        assert Image.open(folder / f"{name}.png").size == (250, 350)
        assert Image.open(folder / f"{name}.png").info["dpi"] == pytest.approx((100, 100), abs=0.01)
        drawing = ElementTree.parse(folder / f"{name}.svg").getroot()
        assert [float(each) for each in drawing.get("viewBox").split()] == pytest.approx([0, 0, 180, 252])
        assert not [each for each in drawing.iter() if each.tag.endswith("script")]


def test_tabletop_sheets_hold_at_most_69_cards_and_a_hidden_face():
    rules = "table t on 1d70\n" + "".join(f'  {roll} "R{roll}"\n' for roll in range(1, 71))
    folder = built(rules, also=frozenset({"tabletop"}), colour="804020", stock="25x35mm")[0] / "tabletop"
    sheets = re.findall(
        r"Face: (\S+)  Back: (\S+)  Width: (\d+)  Height: (\d+)  Number: (\d+)", (folder / "decks.txt").read_text()
    )
    assert [sheet[2:] for sheet in sheets] == [("10", "7", "69"), ("2", "2", "1")]
    for face, back, *numbers in sheets:
        columns, rows, count = map(int, numbers)
        image = Image.open(folder / face).convert("RGB")
        width, height = image.width / columns, image.height / rows
        assert max(image.size) <= 4096 and width / height == pytest.approx(25 / 35, abs=0.01)
        coloured = [
            [
                image.getpixel(((at % columns + 0.02) * width, (at // columns + down) * height)) == (128, 64, 32)
                for down in (0.05, 0.95)
            ]
            for at in range(columns * rows)
        ]
        head, blank, whole = [True, False], [False, False], [True, True]
        assert coloured == [head] * count + [blank] * (columns * rows - count - 1) + [whole]
        assert Image.open(folder / back).convert("RGB").getpixel((0, 0)) == (128, 64, 32)


@pytest.mark.parametrize("name", ["tft", "troopers", "patrol"])
def test_pages_and_posts_hold_every_word_of_the_book(name):
    def read(file):
        return (built(name, also=frozenset({"markdown", "bbcode"}))[0] / file).read_text(encoding="utf-8")

    book, chart = book_of(bundled(name)), [page_text(read("chart.html")), page_text(GITHUB.render(read("chart.md")))]
    for texts, sections in (
        ([*chart, forum_text(read("chart.bbcode"))], book.chart),
        ([page_text(read("cards.html"))], book.cards),
    ):
        said = [phrase for section in sections for entry in section.entries for phrase in phrases(entry)]
        assert len(said) > 40
        if sections is book.cards:  # a card gives its copies only where it has others
            said = [phrase for phrase in said if phrase != "×1"]
        assert [phrase for phrase in said for text in texts if phrase not in text] == []


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    (folder / "base.rules").write_text(WEATHER + 'rule calm "Calm"\n  note "No wind."\n')
    (folder / "house.rules").write_text(
        'pack house "Club rules" extends "base.rules"\nremove rule calm\n'
        'amend table weather\n  6 "Heatwave"\n    note "Rest at noon."\n'
    )
    build(checked(load(folder / "house.rules")), folder, Settings(also=FORUMS))
    return folder


@pytest.mark.parametrize("name", READABLE)
def test_only_the_changed_row_is_marked_as_a_house_rule(house, name):
    text = as_read(house / name)
    assert text.count("◆Houserule") == 1
    assert re.search(r"Heatwave\(?◆Houserule", text)
    assert squeezed("◆ Added or changed by Club rules") in text
    assert name.startswith("cards") or squeezed("Removed by house rules: Calm.") in text


def test_changing_the_modifier_of_event_61_changes_play_chart_and_card(tmp_path):
    def outcome(pack, folder):
        game = Game(pack)
        play(game, roll("events"), 61)
        modifier = play(game, signal("bomb_run"))["data"]["modifier"]
        (entry,) = [each for each in book_of(pack).cards[0].entries if each.roll == "61"]
        (sentence,) = [squeezed(str(each)) for each in entry.paragraphs if re.search("−[0-9]", each.text)]
        return (
            modifier,
            sentence,
            [as_read(folder / name) for name in ("chart.pdf", "cards.pdf", "chart.html", "cards.html")],
        )

    events = shutil.copytree(ROOT / "rules" / "tft", tmp_path / "tft") / "events.rules"
    text, changes = re.subn(r"(?m)(^  61 (?:.+\n)+? +add )-2 ", r"\1-7 ", events.read_text(encoding="utf-8"))
    assert changes == 1
    events.write_text(text, encoding="utf-8")
    changed = checked(load(events.parent))
    build(changed, tmp_path / "out", Settings(only=("61",)))

    was, old_words, old_files = outcome(bundled("tft"), built("tft", paper="letter")[0])
    now, new_words, new_files = outcome(changed, tmp_path / "out")
    assert (was, now) == (-2, -7)
    assert new_words == old_words.replace("−2", "−7") != old_words
    assert all(old_words in each and new_words not in each for each in old_files)
    assert all(new_words in each and old_words not in each for each in new_files)


SIGNS = [*"\\`*_{}[]()<>|#&~$=-+.!:;1 a\n", "&amp;", "1. ", "[b]", "[/", "<i>"]
MARKUP = st.lists(st.sampled_from(SIGNS), min_size=1).map("".join)


@given(MARKUP)
def test_escaped_markdown_reads_as_typed_everywhere(text):
    escaped = escape_markdown(text)
    for post in (escaped, f"# {escaped}", f"- {escaped}", f"| {escaped} |\n|---|"):
        for rendered in (GITHUB.render(post), markdown.markdown(post, extensions=["tables", "attr_list"])):
            assert not escaped or page_text(rendered) == squeezed(text)


@given(MARKUP)
def test_escaped_bbcode_opens_no_tag(text):
    assert "<3" not in escape_bbcode(f"{text} if <3 remain")
    assert not re.search(r"\[\s*[a-z/*]", escape_bbcode(text) + "b]")
    assert squeezed(escape_bbcode(text).replace("\u200b", "")) == squeezed(text)
