"""How long does the Play page take to start, beside a page that only loads Pyodide? The aim is at most 1.25 times."""

import shutil
import sys
import tempfile
import threading
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from rulecard.language.loading import load
from rulecard.publish.print.settings import Settings
from rulecard.publish.site.build import rulebook, site_files
from rulecard.publish.site.preview import Preview
from rulecard.publish.site.runtime import EDITOR, PYODIDE, runtime_files

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import npm_package

AIM, ROUNDS = 1.25, 7
BARE = {
    "bare.html": b"""<script>
        new Worker("bare.js", {type: "module"}).onmessage = () => dispatchEvent(new Event("started"))
    </script>""",
    "bare.js": b"""
        import { loadPyodide } from "./runtime/pyodide/pyodide.module.js";
        import createPyodideModule from "./runtime/pyodide/pyodide.asm.module.js";
        await loadPyodide({ indexURL: new URL("runtime/pyodide/", location).href, createPyodideModule });
        postMessage("");""",
}
STOPWATCH = "window.took = new Promise(done => addEventListener('started', () => done(performance.now() / 1000)))"
FIRST_TAP = """() => new Promise((done) => {
    const table = document.querySelector("#table"), start = performance.now();
    document.querySelector("#next").click();
    const look = () => table.ariaBusy === "false" && done((performance.now() - start) / 1000);
    new MutationObserver(look).observe(table, {attributes: true});
})"""


def built(name):
    with tempfile.TemporaryDirectory() as assets:
        for each in (PYODIDE, EDITOR):
            Path(assets, each.name).symlink_to(npm_package(each.name, each.version))
        loaded = load(name)
        book = rulebook(name, loaded.pack, loaded.sources, Settings())
        return site_files(book, loaded.pack, runtime_files(Path(assets)))


def main():
    with Preview(built("tft") | BARE, 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        session = browser.new_browser_cdp_session()

        def cpu_times():
            return {each["id"]: each["cpuTime"] for each in session.send("SystemInfo.getProcessInfo")["processInfo"]}

        def visit(context, name):
            """Seconds by the clock, and of CPU time in all of the browser's processes. Then those for the first tap."""
            with context.new_page() as page:
                page.add_init_script(STOPWATCH)
                before = cpu_times()
                page.goto(server.address + name)
                costs = page.evaluate("took"), sum(now - before.get(id, 0) for id, now in cpu_times().items())
                if page.locator("#next").count():  # so that a later visit has a game to open
                    return *costs, page.evaluate(FIRST_TAP)
                return costs

        def first(name):
            with browser.new_context() as context:
                return visit(context, name)

        later = partial(visit, browser.new_context())
        later("play.html")
        rounds = [[side(name) for side in (first, later) for name in ("bare.html", "play.html")] for _ in range(ROUNDS)]
    print(f"From asking for the page until it can be played, the median of {ROUNDS} rounds (aim: at most {AIM} times)")
    ratios = []
    for words, place in (("a first visit", 0), ("a later visit, with a game to open", 2)):
        for which, measure in enumerate(("by the clock", "in CPU time")):
            pairs = [(each[place][which], each[place + 1][which]) for each in rounds]
            bare, ours = map(median, zip(*pairs, strict=True))
            ratios.append(median(ours / bare for bare, ours in pairs))
            print(f"{words}, {measure}: Play {ours:.2f} s, bare Pyodide {bare:.2f} s, {ratios[-1]:.2f} times as long")
    print(f"the first tap of a first visit is answered in {median(each[1][2] for each in rounds):.2f} s more")
    return max(ratios) > AIM


if __name__ == "__main__":
    sys.exit(main())
