"""Sites built as a user builds them, served on loopback, and a browser that can reach nothing else."""

import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from publish.site.samples import BASE, HOUSE, PHONE
from rulecard.publish.site.runtime import EDITOR, PYODIDE
from support import npm_package, rulecard

PATIENCE = 120_000  # milliseconds; Pyodide starts slowly on a busy machine
expect.set_options(timeout=PATIENCE)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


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
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def site(sites, assets):
    """Gives the address of a pack's site."""
    folder, address = sites

    @cache
    def built(pack, offline=True):
        name = f"{pack}-{'offline' if offline else 'cdn'}"
        done = rulecard("site", pack, "-o", name, *["--assets", assets] * offline, cwd=folder)
        assert done.returncode == 0, done.stderr
        return f"{address}/{name}"

    return built


@pytest.fixture
def visit(browser, sites):
    """Opens a page. The test fails if a script throws or raises an alert, or if anything is asked of another host."""
    contexts, faults = [], []

    def answer(dialog):
        faults.extend([dialog.message] * (dialog.type == "alert"))
        dialog.accept()

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def opened(address, viewport=PHONE, beside=None, **options):
        context = beside.context if beside else browser.new_context(viewport=viewport, **options)
        if not beside:
            contexts.append(context)
            context.set_default_timeout(PATIENCE)
            context.route(lambda url: not url.startswith((sites[1], "blob:", "data:")), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: faults.extend([line.text] * (line.type == "error")))
        page.on("dialog", answer)
        if address:
            page.goto(address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
