"""The main paths in Firefox as it is released. Playwright drives only a build of its own, so this uses Marionette."""

import json
import subprocess

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import JavascriptException
from marionette_driver.marionette import Marionette

from publish.site.hosts import Host
from support import program

SECONDS = 240


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def wait(self, selector, text=""):
        """Until such an element is there, and holds the text."""
        script = "return document.querySelector(arguments[0])?.textContent.includes(arguments[1])"
        patient = Wait(self.driver, SECONDS, ignored_exceptions=JavascriptException)
        patient.until(lambda _: self.run(script, selector, text), message=f"{selector}: {text}")
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        self.wait(selector).click()

    def press(self, *selectors):
        for selector in selectors:
            self.wait("#table[aria-busy=false]:enabled")
            self.click(selector)


@pytest.fixture
def firefox(tmp_path):
    with Host(tmp_path) as nowhere:
        # Firefox calls home in many ways. Through a proxy that leads nowhere, it can reach only loopback.
        proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": nowhere.server_port, "failover_direct": False}
        settings = {f"network.proxy.{name}": value for name, value in proxy.items()} | {"marionette.port": 0}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        (tmp_path / "user.js").write_text("".join(lines))
        command = [program("firefox-esr", "firefox"), "--headless", "--marionette", "--profile", tmp_path]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                file = tmp_path / "MarionetteActivePort"
                port = Wait(None, SECONDS, 0.1).until(lambda _: file.exists() and file.read_text())
                driver = Marionette("127.0.0.1", int(port), socket_timeout=SECONDS)
                driver.start_session()
                yield Firefox(driver)
                driver.delete_session()
            finally:
                process.terminate()


def test_look_up_change_paste_share_and_play_with_the_server_stopped(firefox, folder_of):
    with Host(folder_of("tft")) as host:
        firefox.driver.navigate(f"{host.address}/search.html?q=rolled+61")
        firefox.wait("footer", "This site works offline.")
    firefox.click("#found a")
    firefox.click("#events-61 + .rule .change a")
    firefox.wait("#verdict", "No errors.")
    firefox.run("ace.edit('editor').find('-2')")
    firefox.wait("#editor textarea").send_keys("-5")
    firefox.click("#paste")
    firefox.wait("[name=pasted]").send_keys("Events (2d6)\n2-4 Storm\n5-12 Clear")
    firefox.wait("#read[aria-busy=false]", "Events: 2 rows on 2d6")
    firefox.click("button[value=add]")
    firefox.wait("#workshop[aria-busy=false]:not(:has(dialog[open])) #print:enabled")
    firefox.click("#share")
    firefox.driver.navigate(firefox.wait("#link:not([hidden]) input").get_property("value"))
    firefox.wait("#kept", "your copy of shared rules")

    firefox.click("#workshop[aria-busy=false] #play")
    firefox.press(".faces :nth-child(6)", ".faces + .faces :nth-child(1)", "[data-word=run]")
    firefox.wait("#now", "−5")
    firefox.run("document.body.remove(), location.reload()")  # the driver's own reload would bypass what is kept
    firefox.press("#more summary", "[data-word=my_events]", ".faces :nth-child(1)", ".faces + .faces :nth-child(2)")
    firefox.wait("#now", "Storm")
    firefox.driver.navigate(f"{host.address}/play.html#published")
    firefox.wait("#whose", "the published rules")
    firefox.press(".faces :nth-child(3)", ".faces + .faces :nth-child(6)")
    firefox.wait("#now", "Chicken Dance")
