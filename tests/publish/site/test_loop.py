"""From a rule's page to the playground to Play, and the drafts that go between them."""

import json
from pathlib import Path

from playwright.sync_api import expect

from publish.site.samples import HOSTILE
from publish.site.users import Player, link_for, printed, settled, text_of, write

GALE = """\
pack gale "Gale" extends "house.rules"
amend table weather
  2-4 gale "Gale — force 9"
    once on sail: add 9 to knots
"""


def drafts_of(page):
    return page.locator("#drafts option").all_inner_texts()


def weather(page, *dice):
    return Player(page).roll(*dice)


def test_a_rule_is_changed_from_its_page_and_then_played(site, visit):
    page = visit(f"{site('tft')}/rules-events.html")
    page.click("#events-61 + .rule >> text=Change this rule")
    assert "add -2 to modifier" in text_of(settled(page))
    write(page, text_of(page).replace("add -2", "add -5"))
    expect(printed(page)).to_contain_text("−5")
    page.click("#play")
    player = Player(page)
    expect(page.locator("#whose")).to_have_text("Playing your draft “My house rules”")
    player.type("61")
    assert "−5" in player.say("run")

    page.click("#whose")
    page.select_option("#rules select", label="The published rules")
    expect(page.locator("#whose")).to_contain_text("Playing the published rules, “Target For Today")
    assert "−5" not in player.wait()
    player.type("61")
    assert "−2" in player.say("run")

    for name, anchor in (("cards", "events-36"), ("chart", "events-61")):
        page.goto(f"{site('tft')}/print/{name}.html")
        page.click(f"#{anchor} >> text=Change this rule")
        text = text_of(settled(page))
        assert (text.count("chicken_dance"), text.count("bombardier_out"), text.count("add -5")) == (1, 1, 1)
    page.click("[data-view=chart]")
    printed(settled(page)).locator("#events-22 >> text=Change this rule").click()
    expect(page.locator("#editor")).to_contain_text("rabbits_foot")
    expect(settled(page).locator("#verdict")).to_contain_text("No errors")
    assert drafts_of(page) == ["My house rules"]


def test_a_game_under_way_says_that_it_keeps_the_earlier_text(site, visit):
    page = settled(visit(f"{site('house.rules')}/playground.html"))
    write(page, GALE)
    page.click("#play")
    assert "force 9" in weather(page, 1, 1)
    editor = settled(visit(f"{site('house.rules')}/playground.html", beside=page))
    write(editor, GALE.replace("force 9", "force 12"))
    page.click("#newer button")
    expect(page.locator("#older")).to_contain_text("began with an earlier version of these rules")
    Player(page).press("#older button")
    assert "force 12" in weather(page, 1, 1)
    expect(page.locator("#older")).to_be_empty()

    write(editor, GALE.replace("knots", "nots"))
    page.goto(f"{site('house.rules')}/play.html")
    expect(page.locator("#refused")).to_contain_text("has a mistake, at line 4")
    expect(page.locator("#table")).to_be_hidden()


def test_play_opens_a_shared_link_or_a_file(site, visit, tmp_path):
    page = visit(f"{site('house.rules')}/play.html{link_for(GALE)}")
    assert "force 9" in weather(page, 1, 1)
    expect(page.locator("#whose")).to_have_text("Playing your copy of the shared rules “Gale”")
    page.goto(f"{site('house.rules')}/play.html")
    assert "force 9" in Player(page).wait()

    page.click("#whose")
    page.fill("[name=link]", "some words")
    page.click("#rules form button")
    expect(page.locator("#refused")).to_contain_text("not a link from the playground")
    page.fill("[name=link]", f"<{site('house.rules')}/playground.html{link_for(GALE.replace('Gale', HOSTILE))}>.")
    page.click("#rules form button")
    expect(page.locator("#whose")).to_contain_text(HOSTILE)
    Player(page)

    page.click("#whose")
    (file := tmp_path / "ours.rules").write_bytes(b"%PDF-1.7")
    page.set_input_files("#rules [type=file]", file)
    expect(page.locator("#refused")).to_contain_text("ours.rules: This is a PDF, not plain text.")
    file.write_bytes(GALE.replace('"Gale"', '"Breeze"').replace("\n", "\r\n").encode("cp1252"))
    page.set_input_files("#rules [type=file]", file)
    expect(page.locator("#whose")).to_have_text("Playing your draft “Breeze”")
    assert "Gale — force 9" in weather(page, 1, 2)

    page.goto(f"{site('house.rules')}/play.html#draft=anothers")
    expect(page.locator("#refused")).to_contain_text("not in this browser")


def test_edits_to_a_shared_copy_are_kept_beside_the_readers_own(site, visit):
    address = f"{site('house.rules')}/playground.html"
    write(page := settled(visit(address)), "# mine\n")
    page.goto(address + link_for(GALE))
    expect(page.locator("#kept")).to_contain_text("your copy of shared rules")
    page.evaluate("for (const letter of '#'.repeat(120) + '\\n') ace.edit('editor').insert(letter)")
    page.goto("about:blank")
    page.goto(address)
    assert text_of(settled(page)) == "#" * 120 + "\n" + GALE
    assert drafts_of(page) == ["Gale (shared copy)", "My house rules"]
    page.select_option("#drafts", label="My house rules")
    page.click("#undo")
    assert text_of(page) == "# mine\n"


def test_two_tabs_keep_both_texts(site, visit):
    write(one := settled(visit(f"{site('house.rules')}/playground.html")), "# one\n")
    write(two := settled(visit(one.url, beside=one)), "# two\n")
    expect(one.locator("#kept")).to_contain_text("Another tab has changed “My house rules”")
    one.close()
    two.reload()
    assert text_of(settled(two)) == "# two\n"
    two.select_option("#drafts", label="My house rules (2)")
    assert text_of(two) == "# one\n"


def test_a_tab_follows_another_that_only_adds_to_its_text(site, visit):
    write(one := settled(visit(f"{site('house.rules')}/playground.html")), GALE)
    visit(f"{site('house.rules')}/playground.html#change=weather-5", beside=one)
    expect(one.locator("#editor")).to_contain_text("Cloud")
    assert text_of(one).startswith(GALE) and drafts_of(one) == ["My house rules"]


def test_drafts_are_made_named_opened_and_deleted(site, visit, tmp_path):
    write(page := settled(visit(f"{site('house.rules')}/playground.html")), "# first\n")
    page.click("#manage")
    page.click("#new")
    page.click("#rename")
    (tmp_path / "gale.rules").write_text(GALE, encoding="utf-16")
    page.set_input_files("#file", tmp_path / "gale.rules")
    expect(page.locator("#drafts option")).to_have_text(["Gale", "My house rules", "Club night"])
    assert text_of(page) == GALE
    page.click("#delete")
    expect(page.locator("#drafts option")).to_have_count(2)  # a reload any sooner would dismiss the question
    page.reload()
    assert (text_of(settled(page)), drafts_of(page)) == ("# first\n", ["My house rules", "Club night"])


def test_a_browser_that_keeps_no_drafts_says_so_and_still_plays_them(site, visit):
    page = visit("")
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }")
    page.goto(f"{site('house.rules')}/playground.html")
    write(settled(page), GALE)
    expect(page.locator("#kept")).to_contain_text("not keeping the text")
    page.click("#play")
    assert "force 9" in weather(page, 1, 1)
    assert "force 9" in Player(page).reload()


def test_the_game_draft_and_link_of_the_first_release_still_open(site, visit):
    """released.json is all that a browser held after that release's pages were used. It must never be made again."""
    kept = json.loads(Path(__file__).with_name("released.json").read_text())
    page = visit(f"{site('house.rules')}/index.html")
    page.evaluate(
        """async ({ local, logs }) => {
          Object.assign(localStorage, local);
          const opening = indexedDB.open("rulecard", 1);
          opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore("logs");
            for (const [key, value] of logs) store.put(value, key);
          };
          await new Promise((done) => (opening.onsuccess = done));
        }""",
        kept,
    )
    page.goto(f"{site('house.rules')}/play.html")
    player = Player(page)
    assert f"Clear {HOSTILE}" in player.wait()
    assert "3" in player.say("sail") and page.locator("#now .error").count() == 0

    page.goto(f"{site('house.rules')}/playground.html{kept['link']}")
    assert text_of(settled(page)) == 'pack linked "Linked — ü" extends "house.rules"\n'
    page.goto(f"{site('house.rules')}/playground.html")
    assert text_of(settled(page)) == 'pack drafted "Drafted" extends "house.rules"\n# half a thought'
    assert drafts_of(page) == ["Drafted", "Linked — ü (shared copy)"]
