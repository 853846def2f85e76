"""Sites built as a user builds them, served on loopback, and a browser that can reach nothing else."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect

from publish.site.hosts import Host
from publish.site.samples import BASE, HOUSE, PHONE
from rulecard.publish.site.runtime import EDITOR, PYODIDE
from support import npm_package, rulecard

LONGEST_WAIT = 40_000  # milliseconds; Pyodide starts slowly on a busy machine
expect.set_options(timeout=LONGEST_WAIT)

# Every page is run without the best known of what Safari 16.4 lacks, and with its limit on changes of address.
AS_OLD_SAFARI = """
for (const [owner, names] of [
  [Map, "groupBy"], [Object, "groupBy"], [Promise, "withResolvers try"], [URL, "canParse parse"], [RegExp, "escape"],
  [Set.prototype, "union intersection difference"], [Iterator.prototype, "map filter find some toArray forEach"],
  [Uint8Array, "fromBase64"], [Uint8Array.prototype, "toBase64 toHex"], [Blob.prototype, "bytes"],
  [Response.prototype, "bytes"], [HTMLElement.prototype, "showPopover"], [window, "requestIdleCallback"],
]) for (const name of names.split(" ")) delete owner[name];
{
  const replaceState = history.replaceState.bind(history);
  let calls = 0;
  history.replaceState = (...given) => {
    if (++calls > 100) reportError(new Error("replaceState was called more than 100 times"));
    replaceState(...given);
  };
}
"""


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    for each in (PYODIDE, EDITOR):
        (folder / each.name).symlink_to(npm_package(each.name, each.version))
    return folder


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    (folder / "house.rules").write_text(HOUSE, encoding="utf-8")
    (folder / "base.rules").write_text(BASE, encoding="utf-8")
    with Host(folder) as host:
        yield folder, host.address


@pytest.fixture(scope="session")
def site(sites, assets):
    """Gives the address of a pack's site."""
    folder, address = sites

    @cache
    def built(pack, offline=True):
        name = f"{pack}-{'offline' if offline else 'cdn'}"
        done = rulecard("site", pack, "-o", name, *(["--assets", assets] if offline else []), cwd=folder)
        assert done.returncode == 0, done.stderr
        return f"{address}/{name}"

    return built


@pytest.fixture(scope="session")
def folder_of(site, sites):
    return lambda *built: sites[0] / site(*built).rpartition("/")[2]


@pytest.fixture(scope="module")
def profile(browser):
    """One for a module's tests, so that each engine starts from nothing only once. It keeps no site offline."""
    with browser.new_context(service_workers="block") as context:
        yield context


@pytest.fixture
def faults():
    """The test fails if a script throws or raises an alert, or if anything is asked of another host."""
    yield (found := [])
    assert found == []


@pytest.fixture
def visit(browser, profile, sites, faults):
    """Opens a page, in a browser that has no drafts or games. With `options`, that is a new one altogether."""
    contexts = []

    def answer(dialog):
        if dialog.type == "alert":
            faults.append(dialog.message)
        dialog.accept("Club night")

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def opened(address, viewport=PHONE, beside=None, **options):
        context = beside.context if beside else browser.new_context(**options) if options else profile
        if context not in contexts:
            contexts.append(context)
            context.set_default_timeout(LONGEST_WAIT)
            context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), refuse)
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.add_init_script(AS_OLD_SAFARI)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("dialog", answer)
        if address:
            page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close() if context is not profile else _clear(profile, sites[1])


def _clear(context, origin):
    context.unroute_all()
    for page in context.pages:
        page.close()
    with context.new_page() as page:
        cleared = {"origin": origin, "storageTypes": "local_storage,indexeddb"}
        context.new_cdp_session(page).send("Storage.clearDataForOrigin", cleared)
