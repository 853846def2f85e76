import base64
import zlib

from playwright.sync_api import expect

from publish.site.samples import DESKTOP, HOSTILE
from rulecard.language.loading import load
from rulecard.publish.site.runtime import CDN
from support import checked, rulecard

SLOWER = """\
pack slower "Slower" extends tft

amend rule bombardier_out
  change -2 to -3
"""


def settled(page):
    page.locator("#workshop[aria-busy=false]").wait_for()
    return page


def write(page, text):
    page.click("#editor")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    settled(page)


def text_of(page):
    return page.evaluate("ace.edit('editor').getValue()")


def printed(page):
    return page.frame_locator("#preview iframe:last-child").locator("body")


def link_for(text):
    return "#rules1=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def test_a_mistake_is_shown_at_its_line_and_mending_it_changes_the_card(site, visit):
    page = settled(visit(f"{site('tft')}/playground.html", DESKTOP))
    expect(printed(page)).to_contain_text("All Quiet")
    write(page, SLOWER.replace("change", "chnage"))
    expect(page.locator("#messages li")).to_have_count(1)
    expect(page.locator("#messages")).to_contain_text("Line 4: ")
    expect(page.locator(".ace_gutter-cell:has(.ace_error), .ace_gutter-cell.ace_error")).to_have_text("4")
    expect(printed(page)).to_contain_text("All Quiet")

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
        expect(settled(reader).locator("#verdict")).to_contain_text(message)
        assert text_of(reader) == "# my own draft\n"


def test_without_assets_it_asks_the_cdn_for_the_pinned_packages(site, visit, assets):
    """The packages answer in the CDN's place, so this says nothing of the CDN itself."""
    asked = set()

    def as_the_cdn(route):
        package, _, file = route.request.url.removeprefix(f"{CDN}/npm/").partition("/")
        asked.add(package)
        kind = "application/wasm" if file.endswith(".wasm") else "text/javascript"
        headers = {"Access-Control-Allow-Origin": "*", "Content-Type": kind}
        route.fulfill(body=(assets / package.partition("@")[0] / file).read_bytes(), headers=headers)

    page = visit("")
    page.context.route(f"{CDN}/**", as_the_cdn)
    page.goto(f"{site('house.rules', offline=False)}/index.html")
    assert asked == set()
    page.click("main >> text=Playground")
    expect(settled(page).locator("#verdict")).to_have_text("No errors.")
    assert asked == {"pyodide@314.0.8", "ace-builds@1.45.2"}
