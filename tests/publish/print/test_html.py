import re

import pytest

from publish.print.printed import built, pages, squeezed
from rulecard.publish.print.palette import palette
from rulecard.wording.book import book_of
from support import bundled

RULES = """
tag WET "Soaks you"
tag COLD "Chills you"
table weather "Weather" on 2d6 - 4
  0 or less "Blizzard" [WET COLD]
  1-4 "Averse légère" [WET]
    on draw: tell "take −1 on every shot"
  5 "Frost" [COLD]
  6+ "<script>document.title = 'run'</script>"
    note "Pneumonoultramicroscopicsilicovolcanoconiosis_and_then_some_more_of_the_same_word"
table loot "Loot" on d100
  1-99 "Nothing"
  100 "Gold"
"""
PHONE, DESKTOP = {"width": 360, "height": 640}, {"width": 1280, "height": 800}
EACH_PAGE = pytest.mark.parametrize("name", ["chart.html", "cards.html"])
EACH_SCREEN = pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])


@pytest.fixture
def visit(browser):
    """Opens a built page, and fails if it logs an error or asks for any other file."""
    opened, trouble = [], []

    def visit(path, screen=DESKTOP, fragment="", **options):
        page = browser.new_page(viewport=screen, **options)
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda request: request.url.startswith((path.as_uri(), "data:")) or trouble.append(request))
        page.goto(path.as_uri() + fragment)
        opened.append(page)
        return page

    yield visit
    for page in opened:
        page.close()
    assert trouble == []


def shown(page):
    return page.locator("[data-rolls]:visible").evaluate_all("nodes => nodes.map(node => node.id)")


def in_view(page, anchor):
    top, finder = page.locator(f"#{anchor}").bounding_box()["y"], page.get_by_role("search").bounding_box()
    return finder["y"] + finder["height"] <= top + 1 and top < page.viewport_size["height"] - 30


@EACH_SCREEN
@EACH_PAGE
@pytest.mark.parametrize("rules", ["tft", "troopers", "patrol", RULES], ids=["tft", "troopers", "patrol", "awkward"])
def test_nothing_is_wider_than_the_screen_or_its_card(visit, rules, name, screen):
    page = visit(built(rules, paper="letter")[0] / name, screen)
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    spills = "node => node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 2"
    assert page.locator(".card, td.text").evaluate_all(f"nodes => nodes.length && nodes.filter({spills})") == []
    assert page.title() != "run"


@EACH_SCREEN
@EACH_PAGE
def test_filtering_by_text_and_by_tag(visit, name, screen):
    page = visit(built(RULES, paper="letter")[0] / name, screen)
    everything = shown(page)
    for typed in ("LEGERE", "shot -1"):
        page.get_by_label("Filter by text").fill(typed)
        assert shown(page) == ["weather-1"]
    assert page.get_by_role("status").inner_text() == f"Showing 1 of {len(everything)}."
    assert not page.get_by_role("heading", name="Loot", level=2).is_visible()
    page.get_by_label("Filter by text").fill("zebra")
    assert (shown(page), page.get_by_role("status").inner_text()) == ([], "Nothing matches.")
    page.keyboard.press("Escape")
    assert shown(page) == everything
    page.get_by_role("button", name="Soaks you").click()
    assert [each for each in shown(page) if "weather" in each] == ["weather-0", "weather-1"]
    page.get_by_role("button", name="Chills you").click()
    assert shown(page) == ["weather-0"] and page.get_by_role("button", pressed=True).count() == 2


@EACH_SCREEN
@EACH_PAGE
def test_jumping_to_a_roll(visit, name, screen):
    page = visit(built(RULES, paper="letter")[0] / name, screen)
    page.get_by_label("Filter by text").fill("frost")
    for table, typed, anchor in [
        ("Weather", "3", "weather-1"),
        ("Weather", "−2", "weather-0"),
        ("Weather", "8", "weather-6"),
        ("Loot", "00", "loot-100"),
    ]:
        page.get_by_label("Table", exact=True).select_option(label=table)
        page.get_by_label("Jump to a roll").fill(typed)
        page.keyboard.press("Enter")
        assert page.evaluate("[document.activeElement.id, location.hash]") == [anchor, f"#{anchor}"]
        assert in_view(page, anchor)
    page.get_by_label("Jump to a roll").fill("101")
    page.get_by_role("button", name="Go").click()
    assert page.get_by_role("status").inner_text() == "Loot has no roll of 101."


@EACH_PAGE
def test_every_row_has_an_anchor_of_its_own(visit, name):
    page = visit(built("tft", paper="letter")[0] / name, PHONE, "#events-61")
    anchors = page.locator("[id]").evaluate_all("nodes => nodes.map(node => node.id)")
    assert len(anchors) == len(set(anchors))
    assert {f"events-{tens}{units}" for tens in "123456" for units in "123456"} <= set(anchors)
    assert in_view(page, "events-61")


def test_the_keyboard_reaches_everything_and_a_screen_reader_finds_a_table(visit):
    page = visit(built(RULES, paper="letter")[0] / "chart.html", PHONE)
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Skip to the rules"
    page.keyboard.press("/")
    for key in ("Tab", "Tab", "Tab", "Tab", "Space"):  # the table, the roll, Go, and the first tag
        page.keyboard.press(key)
    assert page.get_by_role("button", pressed=True).inner_text().split() == ["WET", "Soaks", "you"]
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    named = {(node["role"]["value"], node["name"]["value"].strip()) for node in tree if not node["ignored"]}
    assert {("table", "Weather"), ("columnheader", "Roll"), ("rowheader", "Blizzard WET COLD"), ("main", "")} <= named
    assert all(name for role, name in named if role in ("button", "textbox", "searchbox", "combobox", "link"))


def test_the_page_is_whole_without_scripts(visit):
    page = visit(built(RULES, paper="letter")[0] / "chart.html", java_script_enabled=False)
    assert page.get_by_text("Blizzard").is_visible() and not page.get_by_label("Filter by text").is_visible()


def test_the_page_works_in_a_sandboxed_frame(browser):
    page = browser.new_page()
    page.set_content('<iframe sandbox="allow-scripts" width="900" height="300"></iframe>')
    page.locator("iframe").evaluate(
        "(frame, text) => frame.srcdoc = text", (built(RULES)[0] / "chart.html").read_text(encoding="utf-8")
    )
    frame = page.frame_locator("iframe")
    frame.get_by_label("Jump to a roll").fill("5")
    frame.get_by_role("button", name="Go").click()
    assert frame.locator(":focus").get_attribute("id") == "weather-5"
    page.close()


def luminance(colour):
    parts = [part / 255 for part in colour]
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


TEXT_AND_GROUND = """() => [...new Set([...document.querySelectorAll("body *")]
  .filter(node => node.checkVisibility())
  .filter(node => [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim()))
  .map(node => {
    let ground = node;
    while (getComputedStyle(ground).backgroundColor === "rgba(0, 0, 0, 0)") ground = ground.parentElement;
    return getComputedStyle(node).color + getComputedStyle(ground).backgroundColor;
  }))]"""


@EACH_PAGE
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_enough_contrast_by_day_and_by_night(visit, name, scheme):
    page = visit(built("tft", paper="letter")[0] / name, color_scheme=scheme)
    pairs = [[int(part) for part in re.findall(r"\d+", each)] for each in page.evaluate(TEXT_AND_GROUND)]
    assert len(pairs) > 5 and min(contrast(pair[:3], pair[3:]) for pair in pairs) >= 4.5
    ground = re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert (luminance(map(int, ground)) < 0.1) == (scheme == "dark")


@pytest.mark.parametrize("colour", ["ffff00", "#777", "000000", "FFFFFF", "#ff0000", "0000ff"])
def test_any_colour_gives_readable_text(colour):
    for variant in range(6):
        shades = {name: bytes.fromhex(shade[1:]) for name, shade in palette(colour, variant).items()}
        assert contrast(shades["on_band"], shades["band"]) >= 4.5
        assert contrast(shades["strong"], shades["tint"]) >= 4.5
        assert contrast(shades["bright"], bytes.fromhex("212426")) >= 4.5


def test_on_paper_cards_have_their_true_size_and_the_controls_are_gone(visit, tmp_path):
    page = visit(built("tft", paper="letter")[0] / "cards.html", color_scheme="dark")
    page.pdf(path=tmp_path / "cards.pdf", prefer_css_page_size=True, page_ranges="1")
    (first,) = pages(tmp_path / "cards.pdf")
    titles = [squeezed(entry.title) for entry in book_of(bundled("tft")).cards[0].entries[:10]]
    assert [title in first.text() for title in titles] == [True] * 9 + [False]
    page.emulate_media(media="print")
    assert not page.get_by_role("search").is_visible()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    sizes = page.locator(".card").evaluate_all("cards => cards.map(card => [card.offsetWidth, card.offsetHeight])")
    assert set(map(tuple, sizes)) == {(2.5 * 96, 3.5 * 96)}
