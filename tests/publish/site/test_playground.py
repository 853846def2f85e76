import random
import re

from playwright.sync_api import expect

from publish.site.samples import DESKTOP, HOSTILE, SLOWER
from publish.site.users import downloaded, link_for, printed, settled, text_of, write
from rulecard.language.loading import load
from rulecard.publish.site.runtime import CDN
from support import checked, rulecard


def test_a_mistake_is_shown_at_its_line_and_mending_it_changes_the_card(site, visit):
    page = settled(visit(f"{site('tft')}/playground.html", DESKTOP))
    expect(printed(page)).to_contain_text("Twist of Fate")
    write(page, SLOWER.replace("change", "chnage"))
    expect(page.locator("#messages li")).to_have_count(1)
    expect(page.locator("#messages")).to_contain_text("Line 4: ")
    expect(page.locator(".ace_gutter-cell:has(.ace_error), .ace_gutter-cell.ace_error")).to_have_text("4")
    expect(printed(page)).to_contain_text("Twist of Fate")
    expect(page.locator("#print")).to_be_disabled()
    expect(page.locator("#play")).to_be_disabled()

    page.click("#messages button")
    page.keyboard.press("Control+Shift+ArrowRight")
    page.keyboard.type("change")
    expect(settled(page).locator("#verdict")).to_have_text("No errors.")
    expect(printed(page).locator(".card")).to_have_count(1)
    expect(printed(page)).to_contain_text("−3 on Table 6-6")
    page.click("[data-view=chart]")
    expect(printed(settled(page)).locator("#events-61")).to_contain_text("−3 on Table 6-6")
    expect(printed(page).locator("#events-61")).to_be_in_viewport()
    frame = page.locator("#preview iframe:only-child:not(.loading)").element_handle().content_frame()
    frame.evaluate("() => { window.print = () => { document.title = 'printed' } }")
    page.click("#print")
    frame.wait_for_function("() => document.title === 'printed'")
    page.click("[data-view=changes]")
    expect(settled(page).locator("#preview")).to_contain_text("Rule was")
    page.click("[data-view=examples]")
    expect(settled(page).locator("#preview")).to_contain_text("0 failed")

    page.click("#paste")
    page.fill("[name=pasted]", "2d6\tWeather\n2–4\tStorm\n5–12\tClear")
    page.click("button[value=add]")
    expect(page.locator("dialog")).to_be_hidden()
    page.click("[data-view=odds]")
    expect(settled(page).locator("#preview tr").first).to_have_text("2–4Storm1 in 6 (16.7%)")

    text = text_of(page)
    page.reload()
    assert text_of(settled(page)) == text
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "slower.rules"
    assert rulecard("check", download.value.path()).returncode == 0


def test_a_shared_link_with_markup_runs_nothing_and_spares_the_draft(site, visit, sites):
    address = f"{site('house.rules')}/playground.html"
    page = settled(visit(address))
    assert 'extends "house.rules"' in text_of(page)
    markup = f"{HOSTILE} <script>alert(2)</script></textarea></iframe>"
    text = f'pack mine "{markup}" extends "house.rules"\namend table weather\n  2-4 "{markup}"\n    note "{markup}"\n'
    write(page, text)
    page.click("#share")
    link = page.locator("#link input:visible").input_value()
    write(page, "# my own draft\n")

    reader = settled(visit(link, beside=page))
    assert text_of(reader) == text
    (sites[0] / "mine.rules").write_text(text, encoding="utf-8")
    assert checked(load(sites[0] / "mine.rules")).title == markup
    for view in ("cards", "chart", "odds", "changes"):
        reader.click(f"[data-view={view}]")
        shown = printed(settled(reader)) if view in ("cards", "chart") else settled(reader).locator("#preview")
        expect(shown).to_contain_text(markup)
        assert shown.locator("img").count() == 0
    write(reader, f'pack mine extends "/etc/passwd"\n{markup}')
    expect(reader.locator("#messages")).to_contain_text("This site has no pack")
    assert reader.locator("img").count() == 0

    for fragment, message in ((link_for(text)[:-9], "cut short"), (link_for(" " * 6_000_000), "5 MB")):
        reader.goto("about:blank")
        reader.goto(address + fragment)
        expect(settled(reader).locator("#warning")).to_contain_text(message)
    reader.select_option("#drafts", label="My house rules")
    assert text_of(reader) == "# my own draft\n"


def test_print_is_withdrawn_with_the_keystroke_that_outdates_the_cards(site, visit):
    page = settled(visit(f"{site('house.rules')}/playground.html"))
    expect(page.locator("#print")).to_be_enabled()
    assert page.evaluate("ace.edit('editor').insert('# '), document.querySelector('#print').disabled")
    expect(settled(page).locator("#print")).to_be_enabled()


def test_a_card_that_overflows_says_so(site, visit, sites):
    page = settled(visit(f"{site('house.rules')}/playground.html"))
    expect(page.locator("#overflow")).to_be_empty()
    text = f'table t on 1d2\n  1 "Short"\n  2 "Long"\n    note "{"Many more words. " * 200}"\n'
    write(page, text)
    expect(page.locator("#overflow")).to_have_text("Too much text for the size of the card: “Long”.")
    expect(printed(page).locator(".card:has(.overflow) .roll")).to_have_text(["2"])
    (sites[0] / "long.rules").write_text(text)
    assert rulecard("build", "long.rules", "-o", "long", cwd=sites[0]).returncode == 0
    page.goto(f"{sites[1]}/long/cards.html")
    expect(page.locator(".card:has(.overflow) .roll")).to_have_text(["2"])
    assert page.locator(".change").count() == 0


def test_the_editor_completes_names_links_their_meaning_and_undoes(site, visit):
    page = settled(visit(f"{site('tft')}/playground.html"))
    write(page, start := 'pack p extends tft\nrule ours "Ours"\n  on ')
    page.keyboard.type("bomb_r")
    expect(page.locator(".ace_autocomplete")).to_contain_text("bomb_run")
    page.click(".ace_autocomplete .ace_line:has-text('bomb_run')", force=True)
    assert text_of(page) == f"{start}bomb_run"
    expect(page.locator("#meaning a")).to_have_attribute("href", "glossary.html#moment.bomb_run")
    page.click("#undo")
    assert not text_of(page).endswith("bomb_run")
    page.click("#redo")
    assert text_of(page) == f"{start}bomb_run"

    write(page, "pack p extends tft\namend rule ")
    page.keyboard.type("chick")
    expect(page.locator(".ace_autocomplete")).to_contain_text("chicken_dance")
    page.keyboard.press("Enter")
    assert text_of(page).splitlines()[1] == "amend rule chick"  # nothing was picked, so Enter is a new line


def test_words_are_shown_beside_the_exact_ones_sealed_and_go_stale(site, visit):
    page = settled(visit(f"{site('house.rules')}/playground.html", DESKTOP))
    words, state = "Sail {2} knots faster. <img src=x onerror=alert()>", page.locator(".proof .state")
    text = f'pack p extends "house.rules"\nrule wind "Wind"\n  says "{words}"\n  on sail: add 2 to knots\n'
    page.click("[data-view=words]")
    expect(page.locator("#preview")).to_contain_text("Write a says line")
    expect(page.locator("#seal")).to_be_hidden()
    write(page, text)
    expect(page.locator(".proof .pair p")).to_have_text([words, re.compile("When you sail.*2.*speed")])
    expect(state).to_have_text("Not sealed")
    assert page.locator("#preview img").count() == 0

    page.click("#seal")
    expect(state).to_have_text("Sealed")
    expect(page.locator("#seal")).to_be_disabled()
    sealed = text_of(page)
    assert sealed.startswith(f"{text}\nsealed\n  rule wind ")
    write(page, sealed.replace("add 2 to knots", "lower knots by 2"))
    expect(state).to_contain_text("Stale: the clauses have changed")
    expect(page.locator("#messages")).to_contain_text("under “Words”")
    expect(page.locator("#seal")).to_be_enabled()
    for before, shown in ((sealed, "Sealed"), (text, "Not sealed")):
        page.click("#undo")
        assert text_of(page) == before
        expect(state).to_have_text(shown)
    assert page.evaluate("ace.edit('editor').insert(' '), document.querySelector('#seal').disabled")


def test_a_pasted_table_is_shown_first_added_once_and_replaces_nothing(site, visit):
    page = settled(visit(f"{site('tft')}/playground.html"))
    write(page, SLOWER)
    page.click("#paste")
    page.fill("[name=pasted]", "no table here\n\n| a |\n|---|")
    page.locator("#read[aria-busy=false]").wait_for()
    page.fill("[name=pasted]", pasted := "Events (2d6)\n2-4 Storm\n5-12 Clear")
    expect(page.locator("#read tr")).to_have_text(["2–4Storm", "5–12Clear"])
    expect(page.locator("#read")).to_contain_text("The name events is taken")
    assert text_of(page) == SLOWER
    page.dblclick("button[value=add]")
    expect(page.locator("dialog")).to_be_hidden()
    pack = checked(load(downloaded(page, "#download")))
    assert {name: len(pack.tables[name].rows) for name in pack.tables if "events" in name and "base" not in name} == {
        "events": 36,
        "my_events": 2,
    }
    page.reload()
    settled(page).click("#paste")
    expect(page.locator("[name=pasted]")).to_have_value(pasted)
    expect(page.locator("#read")).to_contain_text("my_events_no2")


def test_a_link_that_discord_would_cut_says_so(site, visit):
    page = settled(visit(f"{site('house.rules')}/playground.html"))
    page.click("#share")
    expect(page.locator("#link p")).to_contain_text("link")
    assert "Discord" not in page.inner_text("#link")
    rules, noise = 'table t on 1d2\n  1-2 "A # b"\n', random.Random(1).randbytes(2000).hex()
    write(page, f"{rules}# {noise}")
    page.click("#share")
    expect(page.locator("#link p")).to_contain_text("Discord cuts a link at 2,000")
    assert 2000 < len(page.input_value("#link input")) < 8000
    page.click("#link button")
    expect(page.locator("#link p")).not_to_contain_text("Discord")
    assert text_of(settled(visit(page.input_value("#link input"), beside=page))) == rules


def test_a_site_built_from_a_download_gives_one_that_stands_beside_it(site, visit, sites):
    first = downloaded(settled(visit(f"{site('base.rules')}/playground.html")), "#download", sites[0])
    page = settled(visit(f"{site(first.name)}/playground.html"))
    second = downloaded(page, "#download", sites[0])
    assert second != first and checked(load(second)).based_on == ("Weather", "My house rules")
    write(page, f'pack {first.stem.upper()} extends "{first.name}"')
    assert downloaded(page, "#download").name.lower() != first.name


def test_without_assets_it_asks_the_cdn_for_the_pinned_packages(site, visit, assets):
    """The packages answer in the CDN's place, so this says nothing of the CDN itself."""
    asked = set()

    def as_the_cdn(route):
        package, _, file = route.request.url.removeprefix(f"{CDN}/npm/").partition("/")
        asked.add(package)
        kind = "application/wasm" if file.endswith(".wasm") else "text/javascript"
        headers = {"Access-Control-Allow-Origin": "*", "Content-Type": kind}
        route.fulfill(body=(assets / package.partition("@")[0] / file).read_bytes(), headers=headers)

    page = visit("", service_workers="block")
    page.context.route(f"{CDN}/**", as_the_cdn)
    page.goto(f"{site('house.rules', offline=False)}/index.html")
    assert asked == set()
    page.click("main >> text=Playground")
    expect(settled(page).locator("#verdict")).to_have_text("No errors.")
    assert asked == {"pyodide@314.0.8", "ace-builds@1.45.2"}
