"""How long does the Play page take to start, beside a page that only loads Pyodide? The aim is at most 1.25 times."""

import shutil
import sys
import tempfile
import threading
from pathlib import Path

from measuring import best_of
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

        def visit(context, name):
            with context.new_page() as page:
                page.add_init_script(STOPWATCH)
                page.goto(server.address + name)
                seconds = page.evaluate("took")
                if name == "play.html":  # so that a later visit has a game to open
                    page.click("[data-word=zone]")
                    page.locator("#table[aria-busy=false]").wait_for()
                return seconds

        def first(name):
            with browser.new_context() as context:
                return visit(context, name)

        known = browser.new_context()
        sides = [lambda: first("bare.html"), lambda: first("play.html")]
        sides += [lambda: visit(known, "bare.html"), lambda: visit(known, "play.html")]
        times = best_of(ROUNDS, *sides)
    print(
        f"From asking for the page until it can be played, by the clock, best of {ROUNDS} in turns (aim: at most {AIM})"
    )
    for words, bare, ours in (("a first visit", *times[:2]), ("a later visit, with a game to open", *times[2:])):
        print(f"{words}: Play {ours:.2f} s, bare Pyodide {bare:.2f} s, {ours / bare:.2f} times as long")
    return max(times[1] / times[0], times[3] / times[2]) > AIM


if __name__ == "__main__":
    sys.exit(main())
