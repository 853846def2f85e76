"""The static pages."""

import json
import re

import pytest
from playwright.sync_api import expect

from publish.site.samples import DESKTOP, HOSTILE, PHONE
from publish.site.users import settled, write
from rulecard.wording.rules import rule_text
from support import bundled, npm_package, rulecard


def rule_at(page, anchor):
    return page.locator(f"[id='{anchor}'] + .rule")


def test_a_rule_has_its_sentence_tags_odds_source_and_examples(site, visit):
    page = visit(f"{site('tft')}/index.html")
    page.click(".contents >> text=Variant Random Events")
    page.click(".results >> text=Chicken Dance")
    expect(page.locator("h2:target")).to_have_text("36 Chicken Dance")
    rule = rule_at(page, "events-36")
    for text in ("1D6 ÷ 2", "1 in 36 (2.8%)", "half of 1d6 fighters", "Remove 2 fighters"):
        expect(rule).to_contain_text(text)
    expect(rule.locator("pre .k").first).to_be_attached()
    rule.locator("text=CAV").first.click()
    expect(page.locator("h3:target")).to_have_text("CAV: Waits for its trigger")
    assert page.evaluate("performance.getEntriesByType('resource').filter(each => /runtime/.test(each.name))") == []


@pytest.mark.parametrize("name", ["tft", "troopers", "patrol"])
def test_every_rule_that_says_something_has_an_anchor_and_every_link_leads_somewhere(name, site, sites, visit):
    page, folder = visit(""), sites[0] / site(name).rpartition("/")[2]
    anchors, links, sources = set(), set(), set()
    for file in folder.glob("*.html"):
        if not file.name.startswith("play"):
            page.goto(f"{site(name)}/{file.name}")
            anchors |= {f"{file.name}#{id}" for id in page.eval_on_selector_all("[id]", "all => all.map(a => a.id)")}
            links |= set(page.eval_on_selector_all("a", "all => all.map(a => a.href)"))
            sources |= set(page.locator(".rule details > .aside").all_text_contents())
    given = json.loads((folder / "playground.json").read_text())
    links |= {address for meanings in given["meanings"].values() for _, address in meanings}
    for link in (each.removeprefix(f"{site(name)}/") for each in links):
        if link.startswith("playground.html#change="):
            assert link.partition("=")[2] in given["changes"], link
        else:
            assert link in anchors if "#" in link else (folder / link).is_file(), link
    pack = bundled(name)
    rules = [rule for rule in pack.rules.values() if rule_text(pack, rule.name) or rule.table]
    rules = [rule for rule in rules if not rule.code or rule.needs_key]  # a plain cell is in its grid alone
    assert [rule.name for rule in rules if f"{rule.at.file}, line {rule.at.line}" not in sources] == []


def test_search(site, visit):
    page = visit(f"{site('tft')}/index.html")
    page.fill("header input", "chick")
    page.keyboard.press("Enter")
    expect(page.locator("#found a").first).to_have_text("36 Chicken Dance")
    page.fill("#words", "rabbit’s")
    page.click("#found a >> nth=0")
    expect(page.locator("h2:target")).to_have_text("22 Rabbit's Foot")


def test_search_leaves_out_what_is_folded_away(folder_of):
    folder = folder_of("tft")
    index = (folder / "search" / "search_index.json").read_text(encoding="utf-8")
    pages = "".join(path.read_text(encoding="utf-8") for path in folder.glob("rules-*.html"))
    for words in ("Exact wording", "events.rules, line"):
        assert words in pages and words not in index


def test_search_for_a_roll(site, visit):
    page = visit(f"{site('tft')}/search.html?q=rolled+43")
    title = next(row.title for row in bundled("tft").tables["events"].rows if row.lowest_roll == 43)
    expect(page.locator("#found a")).to_have_text([f"43 {title}"])
    for number in (43, 52):  # each is also the line at which some other rule starts
        page.fill("#words", str(number))
        expect(page.locator("#found a").first).to_contain_text(f"{number} ")
        assert f"line {number}" not in page.inner_text("#found")

    page.goto(f"{site('house.rules')}/search.html?q=I+rolled+a+7")
    expect(page.locator("#found a")).to_have_text(["5–9 Cloud"])
    page.fill("#words", "11")
    expect(page.locator("#found a")).to_have_text([f"10+ Clear {HOSTILE}"])
    page.fill("#words", "5")  # Storm is on line 5 of base.rules
    expect(page.locator("#found a")).to_have_text(["5–9 Cloud", "Weather"])


def test_the_chart_finds_a_roll_too(site, visit):
    page = visit(f"{site('house.rules')}/print/chart.html")
    for typed in ("rolled 3", "3"):
        page.fill("[name=words]", typed)
        expect(page.locator("[data-rolls]:visible .roll").first).to_have_text("2–4")
    page.goto(f"{site('tft')}/print/chart.html")
    page.fill("[name=words]", "rolled 43")
    expect(page.locator("[data-rolls]:visible .roll")).to_have_text(["43"])


def test_in_the_chart_a_tag_or_term_opens_its_meaning(site, visit):
    page = visit(f"{site('tft')}/print/chart.html")
    page.click("#events-36 .badge:text-is('CAV')")
    expect(page.locator("#events-36 .meaning")).to_contain_text("Waits for its trigger: ")
    page.click("#events-36 .badge:text-is('CAV')")
    expect(page.locator(".meaning")).to_have_count(0)
    page.goto(f"{site('troopers')}/print/chart.html")
    page.get_by_role("button", name="TBH", exact=True).first.press("Enter")
    expect(page.locator(".meaning")).to_contain_text(re.compile(r"To be hit \(TBH\): .*trench", re.DOTALL))


@pytest.mark.parametrize("name", ["print/chart", "rules-table_a"])
def test_a_table_number_is_never_broken(name, site, visit):
    page = visit(f"{site('tft')}/{name}.html")
    lines_of_each = r"""() => {
      const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), counts = [];
      for (let text; (text = walker.nextNode()); ) for (const found of text.data.matchAll(/Table \d+-\d+/g)) {
        const range = new Range();
        range.setStart(text, found.index), range.setEnd(text, found.index + found[0].length);
        if (!text.parentNode.closest("details")) counts.push(range.getClientRects().length);
      }
      return counts;
    }"""
    assert "<span" not in page.inner_text("main")
    for width in range(320, 420, 10):
        page.set_viewport_size({"width": width, "height": 740})
        assert set(page.evaluate(lines_of_each)) == {1}


def test_an_overlay_says_what_it_changed_and_its_text_stays_text(site, visit):
    page = visit("", DESKTOP)
    for name in ("index", "rules-weather", "source", "search.html?q=clear#", "changes"):
        page.goto(f"{site('house.rules')}/{name}.html")
        expect(page.locator("main")).to_contain_text(HOSTILE)
        assert HOSTILE in page.title() and page.locator("img, em").count() == 0
    expect(page.locator("main")).to_contain_text("(in place of Clear)")


def test_a_compiled_pack_has_a_site_too(site, sites, visit):
    assert rulecard("build", "house.rules", "-o", "compiled", cwd=sites[0]).returncode == 0
    page = visit(f"{site('compiled')}/changes.html")
    expect(page.locator("main")).to_contain_text("10+ Clear")
    page.goto(f"{site('compiled')}/playground.html")
    expect(page.locator("#verdict")).to_have_text("No errors.")


def serious_faults(page):
    page.evaluate((npm_package("axe-core", "4.14.1") / "axe.min.js").read_text(encoding="utf-8"))
    found = page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")["violations"]
    return [(each["id"], each["nodes"][0]["html"][:150]) for each in found if each["impact"] in ("serious", "critical")]


def faults_in_every_look(page):
    found = []
    for viewport, scheme in ((PHONE, "light"), (DESKTOP, "dark")):
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=scheme)
        found += serious_faults(page)
        found += ["too wide"] * (page.evaluate("document.documentElement.scrollWidth") > viewport["width"])
    return found


PAGES = ["index", "rules-luck", "rulings", "glossary", "source", "search.html?q=flak#"]


@pytest.mark.parametrize(
    ("pack", "name"),
    [
        *(("tft", each) for each in PAGES),
        ("house.rules", "changes"),
        ("patrol", "rules-chase"),
        ("patrol", "rules-signals"),
    ],
)
def test_axe_finds_no_serious_fault(pack, name, site, visit):
    page = visit(f"{site(pack)}/{name}.html")
    page.wait_for_load_state("networkidle")
    page.eval_on_selector_all("main details", "all => all.slice(0, 3).forEach(a => a.open = true)")
    assert faults_in_every_look(page) == []


RABBITS_FOOT = [f".faces >> nth={die} >> text=2" for die in (0, 1)]


@pytest.mark.parametrize(
    ("pack", "name", "steps"),
    [
        ("tft", "play", [*RABBITS_FOOT, "#more summary", "#report summary", "#game summary", "#next", "#whose"]),
        ("troopers", "play", ["[data-word=setup]", "#details .main", "[data-word=ready]", "[data-space='1-A1']"]),
        ("patrol", "play", ["#next", "#question .main", "#next"]),
        ("tft", "playground", ["[data-view=odds]", "#share", "#manage"]),
    ],
)
def test_axe_finds_none_in_play_or_the_playground(pack, name, steps, site, visit):
    page = visit(f"{site(pack)}/{name}.html")
    for selector in steps:
        page.click(selector, delay=360)  # so that no two are a double tap
        page.locator(":is(#table, #workshop)[aria-busy=false]").wait_for()
    assert faults_in_every_look(page) == []


def test_axe_finds_none_in_the_playgrounds_words_a_pasted_table_or_the_printouts(site, visit):
    page = settled(visit(f"{site('tft')}/playground.html"))
    write(page, 'pack p extends tft\nrule calm "Calm"\n  says "No flak."\n  on flak: set rolls to 0\n')
    page.click("[data-view=words]")
    expect(page.locator("#seal")).to_be_enabled()
    assert faults_in_every_look(page) == []
    page.click("#paste")
    page.fill("[name=pasted]", "Events (2d6)\n2-4 Storm\n5-12 Clear")
    expect(page.locator("#read tr")).to_have_count(2)
    assert faults_in_every_look(page) == []
    for name in ("cards", "chart"):
        page.goto(f"{site('troopers')}/print/{name}.html")
        assert faults_in_every_look(page) == []


def test_axe_would_find_one(site, visit):
    page = visit(f"{site('tft')}/index.html")
    page.eval_on_selector("h1", "node => node.style.color = '#eee'")
    assert [fault for fault, _ in serious_faults(page)] == ["color-contrast"]
