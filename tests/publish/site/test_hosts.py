"""The site with no connection, on hosts that go wrong, and in its own preview."""

import json
import re
import shutil
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from publish.site.hosts import Host
from publish.site.samples import BASE
from publish.site.users import Player, settled
from rulecard.apps.cli import main
from rulecard.publish.site import build, runtime
from rulecard.publish.site.runtime import CDN
from support import rulecard


def test_after_one_visit_it_installs_and_works_with_the_server_stopped(folder_of, visit):
    with Host(folder_of("house.rules")) as host:
        page = visit(f"{host.address}/", service_workers="allow")
        expect(page.locator("footer")).to_contain_text("This site works offline.")
        browser = page.context.new_cdp_session(page)
        manifest = browser.send("Page.getAppManifest")
        assert manifest["errors"] == [] and json.loads(manifest["data"])["display"] == "standalone"
        hindrances = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in hindrances} <= {"in-incognito"}
        browser.send("Network.clearBrowserCache")
    page.reload()
    page.click("main >> text=Play >> nth=0")
    player = Player(page)
    player.roll(1, 2)
    assert "Storm" in player.reload()
    page.goto(f"{host.address}/search.html?q=cloud")
    page.click("#found a")
    page.click("#weather-5 + .rule >> text=Change this rule")
    expect(settled(page).locator("#verdict")).to_have_text("No errors.")
    assert page.evaluate("fetch('print/cards.pdf').then(each => each.text())").startswith("%PDF")


def test_it_keeps_what_comes_from_the_cdn_too(assets, visit, tmp_path, monkeypatch):
    """A second host on loopback stands in for the CDN."""
    (tmp_path / "npm").mkdir()
    for each in (runtime.PYODIDE, runtime.EDITOR):
        (tmp_path / f"npm/{each.name}@{each.version}").symlink_to(assets / each.name)
    (tmp_path / "w.rules").write_text(BASE)
    with Host(tmp_path, {".mjs": "text/javascript"}) as cdn, Host(tmp_path / "out") as host:
        for module in (runtime, build):
            monkeypatch.setattr(module, "CDN", cdn.address)
        assert CliRunner().invoke(main, ["site", f"{tmp_path}/w.rules", "-o", f"{tmp_path}/out"]).exit_code == 0
        page = visit(f"{host.address}/", service_workers="allow")
        expect(page.locator("footer")).to_contain_text("This site works offline.")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.click("main >> text=Playground")
    expect(settled(page).locator("#verdict")).to_have_text("No errors.")


def test_a_new_build_reaches_a_browser_that_keeps_the_old_one(assets, visit, tmp_path):
    def publish(text):
        (tmp_path / "w.rules").write_text(text)
        assert rulecard("site", "w.rules", "-o", "out", "--assets", assets, cwd=tmp_path).returncode == 0

    publish(BASE)
    with Host(tmp_path / "out") as host:
        page = visit(f"{host.address}/rules-weather.html", service_workers="allow")
        expect(page.locator("footer")).to_contain_text("This site works offline.")
        publish(BASE.replace("Storm", "Tempest"))
        with (tmp_path / "out/source.html").open("a") as file:
            file.write("<p>Added by the host</p>")
        host.asked.clear()
        page.reload()
        page.click(".updated button")
        expect(page.locator("main")).to_contain_text("Tempest")
        assert [path for path in host.asked if "pyodide" in path] == []
    page.goto(f"{host.address}/source.html")
    expect(page.locator("body")).to_contain_text("Added by the host")


def reloaded_with_no_engine(page):
    where = page.inner_text("#where").partition(" · ")[0]
    page.add_init_script("Worker.prototype.postMessage = () => {}")
    page.reload()
    expect(page.locator("#where")).to_have_text(where)
    expect(page.locator("#starting")).to_be_visible()
    expect(page.locator("[data-enter='/back']")).to_be_disabled()
    return page


def test_the_last_screen_is_shown_before_the_engine_has_started(site, visit):
    Player(page := visit(f"{site('tft')}/play.html")).type("zone", "zone", "36")
    for part in ("#now", "#live"):
        expect(reloaded_with_no_engine(page).locator(part)).to_contain_text("Chicken Dance")


def test_but_not_its_secrets(site, visit):
    page = visit(f"{site('troopers')}/play.html")
    Player(page).type("setup scenario no_mans_land", "enlist marksman", "mine 2-C1")
    expect(page.locator(".secret")).to_have_count(1)
    assert "2-C1" not in reloaded_with_no_engine(page).content()


def test_a_later_visit_starts_from_a_snapshot_and_a_damaged_one_is_made_again(site, visit):
    page = visit("")
    page.add_init_script("""
      window.said = [];
      window.Worker = class extends Worker {
        constructor(...given) {
          super(...given).addEventListener("message", ({ data }) => said.push(data.doing));
        }
      };""")

    def starts_afresh(name):
        page.goto(f"{site('house.rules')}/{name}.html")
        page.locator(":is(#table, #workshop)[aria-busy=false]").wait_for()
        is_kept = "async (name) => (await (await caches.match(name))?.blob())?.size > 1e6"
        tries = (page.wait_for_timeout(100) for _ in range(1200))
        assert any(page.evaluate(is_kept, "play.bin" if name == "play" else "workshop.bin") for _ in tries)
        return page.evaluate("said.some(Boolean)")

    starts_afresh("play"), starts_afresh("playground")
    assert [starts_afresh("play"), starts_afresh("playground")] == [False, False]
    page.evaluate("""caches.open("rulecard snapshots").then(async (store) =>
      store.put("play.bin", new Response("damaged!", await store.match("play.bin"))))""")
    assert starts_afresh("play")


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("play", {"types": {".js": "text/plain"}}, "sends .js files as text/plain"),
        ("play", {"missing": ["screen.js"]}, "answered 404 for .*/screen.js"),
        ("play", {"missing": ["worker.js"]}, "answered 404 for .*/worker.js"),
        ("play", {"missing": ["pyodide.asm.wasm"]}, "answered 404 for .*/pyodide.asm.wasm"),
        ("play", {"missing": ["pyodide.module.js"]}, "answered 404 for .*/pyodide.module.js"),
        ("play", {"types": {".zip": "text/html"}}, "sent a web page in place of .*zip"),
        ("playground", {"missing": ["ace.js"]}, "answered 404 for .*/ace.js"),
    ],
)
def test_a_faulty_host_is_named_as_the_cause(name, fault, cause, folder_of, visit, faults):
    with Host(folder_of("house.rules"), **fault) as host:
        page = visit(f"{host.address}/{name}.html")
        expect(page.locator("#failed")).to_contain_text(re.compile(f"could not start.*{cause}"))
        page.close()
    faults.clear()


def test_a_file_that_was_cut_short_on_its_way_to_the_host_is_named(folder_of, visit, faults, tmp_path):
    packed = shutil.copytree(folder_of("house.rules"), tmp_path / "site") / "runtime/python.bin"
    packed.write_bytes(packed.read_bytes()[:100_000])
    with Host(tmp_path / "site") as host:
        page = visit(f"{host.address}/play.html")
        expect(page.locator("#failed")).to_contain_text("python.bin is damaged. Copy the whole site")
        page.close()
    faults.clear()


def test_other_causes(site, folder_of, visit, faults):
    for lacking, cause in (("WebAssembly", "WebAssembly switched off"), ("DecompressionStream", "too old")):
        page = visit("")
        page.add_init_script(f"delete window.{lacking}")
        page.goto(f"{site('house.rules')}/play.html")
        expect(page.locator("#failed")).to_contain_text(cause)
    page = visit((folder_of("house.rules") / "play.html").as_uri())
    expect(page.locator("#failed")).to_contain_text("opened as a file")
    page.context.route(f"{CDN}/**", lambda route: route.abort())
    page.goto(f"{site('house.rules', offline=False)}/play.html")
    expect(page.locator("#failed")).to_contain_text("cdn.jsdelivr.net, which is blocked or down")
    page.close()
    faults.clear()


def test_the_preview(assets, visit, tmp_path):
    (tmp_path / "w.rules").write_text(BASE)
    (tmp_path / "private.txt").write_text("not the site's")
    command = [sys.executable, "-m", "rulecard", "site", "w.rules", "--assets", assets, "--preview", "--port", "0"]
    with subprocess.Popen([*command, "-o", "."], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stdout if line.startswith("Open ")).split()[1]
            url = urlsplit(address)
            assert url.hostname == "127.0.0.1"

            def asked(path, **headers):
                (connection := HTTPConnection(url.netloc)).request("GET", path, headers=headers)
                with connection.getresponse() as response:
                    return response.status, response.headers["Content-Type"]

            assert asked("/assets/play.js?x") == (200, "text/javascript")
            assert [asked(path)[0] for path in ("/", "/private.txt", "/../w.rules")] == [200, 404, 404]
            assert asked("/", Host="other.example")[0] == 403
            page = visit(f"{address}play.html", service_workers="allow")
            Player(page).roll(1, 2)
            page.evaluate("navigator.serviceWorker.ready.then(() => null)")
            assert [name for name in page.evaluate("caches.keys()") if "site" in name] == []
            again = rulecard("site", "w.rules", "--preview", "--port", url.port, cwd=tmp_path)
            assert again.returncode == 1 and "Choose another with --port" in again.stderr
        finally:
            process.terminate()
