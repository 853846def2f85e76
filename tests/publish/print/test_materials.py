"""Pictures, templates, fonts and the choice of cards."""

import shutil
from pathlib import Path

import font_source_sans_pro
import pytest
from PIL import Image

from publish.print.printed import WEATHER, built, pages, squeezed
from rulecard.language.loading import load
from rulecard.publish.print import fonts, sandbox
from rulecard.publish.print.build import build
from rulecard.publish.print.deck import cards_of
from rulecard.publish.print.settings import Materials, PrintError, Settings
from rulecard.wording.book import book_of
from support import checked, pack_of


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "pack" / "templates").mkdir(parents=True)
    (tmp_path / "pack" / "pack.rules").write_text(WEATHER)
    return tmp_path / "pack"


def build_folder(pack, **settings):
    loaded = load(pack)
    return build(checked(loaded), pack.parent / "out", Settings(**settings), loaded.sources)


def with_picture(pack, path):
    (pack / "pack.rules").write_text(f'{WEATHER}    picture "{path}"\n')
    return pack


@pytest.mark.parametrize(
    ("kind", "stock"), [("PNG", "poker"), ("JPEG", "business"), ("GIF", "mini"), ("WEBP", "poker")]
)
def test_a_picture_is_printed_on_its_card_whatever_its_ending(pack, kind, stock):
    (pack / "art").mkdir()
    Image.new("RGB", (40, 30), "orange").save(pack / "art" / "the sun.png", kind)
    build_folder(with_picture(pack, "art\\\\the sun.png"), stock=stock)
    (page,) = pages(pack.parent / "out" / "cards.pdf")
    assert [card.covers(page.pictures[0].centre) for card in page.cards()] == [
        "Clear" in page.text(card) for card in page.cards()
    ]
    assert len(page.pictures) == 1
    assert f"data:image/{kind.lower()};base64," in (pack.parent / "out" / "cards.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../outside.png", "is outside the pack's folder"),
        ("{outside}", "is outside the pack's folder"),
        ("link.png", "is outside the pack's folder"),
        ("sunn.png", "is not there. Did you mean `sun.png`"),
        ("templates", "is not there"),
        ("pack.rules", "is not a PNG, JPEG"),
        ("cut.png", "is damaged"),
        ("huge.png", "is past the limit of 20 MB"),
    ],
)
def test_a_bad_picture_is_named_and_nothing_is_written(pack, path, cause):
    outside = pack.parent / "outside.png"
    Image.effect_noise((60, 60), 50).save(outside)
    shutil.copy(outside, pack / "sun.png")
    (pack / "link.png").symlink_to(outside)
    (pack / "cut.png").write_bytes(outside.read_bytes()[:300])
    with (pack / "huge.png").open("wb") as huge:
        huge.truncate(20_000_001)
    with pytest.raises(PrintError, match=f'pack.rules: the picture ".*" of “Clear” {cause}'):
        build_folder(with_picture(pack, path.format(outside=outside)))
    assert not (pack.parent / "out").exists()


def test_a_compiled_pack_says_that_it_has_no_pictures(pack):
    (warning,) = build(checked(load(with_picture(pack, "sun.png"))), pack.parent / "out").warnings
    assert "no pictures" in warning


def test_templates_replace_and_extend_the_originals(pack, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (pack / "templates" / "custom.css").write_text("h1 { color: teal }", encoding="utf-16")
    (mine / "chart.html").write_text(
        '{% extends "rulecard/chart.html" %}{% block footer %}By {{ "<us>" }}{% endblock %}'
    )
    (mine / "style.typ").write_text('#import "/rulecard/style.typ": *\n#let flavour(string, width) = upper(string)\n')
    build_folder(pack, templates=mine)
    page = (tmp_path / "out" / "chart.html").read_text(encoding="utf-8")
    assert all(each in page for each in ("color: teal", "By &lt;us&gt;", "Storm"))
    assert "GREYFROMEDGETOEDGE." in pages(tmp_path / "out" / "cards.pdf")[0].text()


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("\n{{ chart.__class__.__mro__ }}", "at line 2: access to attribute '__class__' .* is unsafe"),
        ('{% include "../pack.rules" %}', r"there is no template \.\./pack.rules"),
        ("{{ chart.titel }}", "has no attribute 'titel'"),
        ("\n\n{% if %}", "Template chart.html, line 3"),
        ('{% extends "chart.html" %}', "extends itself"),
        ("{{ chart.title * 10 ** 12 }}", "past the limit of 1 GB"),
    ],
)
def test_a_packs_template_is_sandboxed_and_its_mistakes_are_named(pack, template, cause):
    (pack / "templates" / "chart.html").write_text(template)
    with pytest.raises(PrintError, match=cause):
        build_folder(pack)


def test_a_template_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 1)
    endless = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
    with pytest.raises(PrintError, match="past the limit of 1 seconds"):
        sandbox.filled("chart.md", {}, {"chart.md": endless})


def test_a_packs_template_can_run_no_script_in_the_page(pack, browser):
    (pack / "templates" / "chart.html").write_text("<title>quiet</title><script>document.title = 'run'</script>")
    (pack / "templates" / "find.js").write_text("document.title = 'run'")
    page = browser.new_page()
    page.goto(build_folder(pack).files[1].as_uri())
    assert page.title() == "quiet"
    page.close()


def test_a_packs_typst_template_is_used_only_when_asked_for_and_reads_no_other_file(pack):
    (pack / "templates" / "chart.typ").write_text('\n#read("../pack.rules")')
    (warning,) = build_folder(pack).warnings
    assert "chart.typ is not used" in warning
    with pytest.raises(PrintError, match=r"(?s)Typst could not set chart.typ.*chart.typ:2"):
        build_folder(pack, templates=pack / "templates")


def test_a_template_that_links_out_of_the_pack_is_refused(pack):
    (pack.parent / "private.css").write_text("secret")
    (pack / "templates" / "custom.css").symlink_to(pack.parent / "private.css")
    with pytest.raises(PrintError, match="outside the pack's folder"):
        build_folder(pack)


def test_the_output_never_replaces_the_templates(pack):
    with pytest.raises(PrintError, match="holds the templates"):
        build(pack_of(WEATHER), pack, Settings(templates=pack))


def test_accents_greek_and_cyrillic_need_no_font_of_the_machine(monkeypatch, tmp_path):
    bundled_only = fonts._fonts("", False)
    monkeypatch.setattr(fonts, "_fonts", lambda folder, system: bundled_only)
    words = "Łódź Đà Nẵng Θύελλα Буря"
    outcome = build(pack_of(f'table t on 1d2\n  1+ "{words}"\n    flavour "{words}"\n'), tmp_path)
    assert outcome.warnings == ()
    assert all(pages(tmp_path / name)[0].text().count(squeezed(words)) == 2 for name in ("chart.pdf", "cards.pdf"))
    (warning,) = fonts.typefaces("", "a 字 é ก").warnings
    assert "has ก (U+0E01 thai character ko kai); 字 (U+5B57" in warning and "é" not in warning


def test_other_scripts_fall_back_to_the_machines_fonts():
    if fonts.typefaces("", "Ա").warnings:
        pytest.skip("this machine has no font for Armenian")
    folder, outcome = built('table t on 1d2\n  1+ "Ամպ \U0010fffd"\n')
    letter = pages(folder / "chart.pdf")[0].find("Ամպ")[0]
    assert not any(bundled in letter.font for bundled in ("SourceSans", "Libertinus"))
    assert [warning.count("U+") for warning in outcome.warnings] == [1] and "U+10FFFD" in outcome.warnings[0]


def test_colour_and_font_can_be_chosen(tmp_path):
    folder, _ = built(WEATHER, colour="#990033", font="libertinus serif")
    for name in ("chart", "cards"):
        (page,) = pages(folder / f"{name}.pdf")
        assert "Libertinus" in page.find("Storm")[0].font
        assert any(colour == pytest.approx((0.6, 0, 0.2), abs=0.01) for _, colour in page.fills)
        assert all(
            each in (folder / f"{name}.html").read_text("utf-8") for each in ("#990033", '"Libertinus Serif", var')
        )
    file = shutil.copy(Path(font_source_sans_pro.font_directory, "SourceSansPro-Light.ttf"), tmp_path / "my.TTF")
    assert fonts.typefaces(str(file), "").family == "Source Sans Pro"
    with pytest.raises(PrintError, match="Did you mean `Libertinus Serif`"):
        fonts.typefaces("Libertinus Sarif", "")


CHOICES = """
tag WET "Soaks you"
table weather on 1d6
  1-2 storm "Storm" [WET]
  3-5 "Low Cloud"
  6 "Clear"
table loot on 1d2
  1 "Gold"
  2 "Water" [WET]
"""


def chosen(*only):
    pack = pack_of(CHOICES)
    decks = cards_of(pack, book_of(pack), Settings(only=only), Materials()).decks
    return [card.title for deck in decks for card in deck.cards]


@pytest.mark.parametrize(
    ("only", "titles"),
    [
        ((), ["Storm", "Low Cloud", "Clear", "Gold", "Water", "Tags"]),
        (("2",), ["Storm"]),
        (("5–6",), ["Low Cloud", "Clear"]),
        (("loot:2", "STORM"), ["Storm", "Water"]),
        (("loot",), ["Gold", "Water"]),
        (("wet", "tags"), ["Storm", "Water", "Tags"]),
        (("low cloud",), ["Low Cloud"]),
    ],
)
def test_a_subset_of_the_cards(only, titles):
    assert chosen(*only) == titles


@pytest.mark.parametrize(
    ("word", "hint"), [("strom", "Did you mean `storm`"), ("7", "rolls such"), ("house-rules", "")]
)
def test_a_choice_that_matches_no_card_is_refused(word, hint):
    with pytest.raises(PrintError, match=f"No card matches `{word}`.*{hint}"):
        chosen("1", word)


@pytest.mark.parametrize(
    ("rows", "note", "limit"),
    [(5001, "", "5,000 cards"), (10_001, "", "10,000"), (2, "x " * 10_001, "20,000 characters")],
)
def test_past_a_limit_the_build_is_refused(tmp_path, rows, note, limit):
    rules = (
        f"table t on 1d{rows - 1} + 1d2 - 2\n"
        + "".join(f'  {roll} "R"\n' for roll in range(rows))
        + f'    note "{note}."\n'
    )
    with pytest.raises(PrintError, match=f"past the limit of {limit}"):
        build(pack_of(rules), tmp_path)
