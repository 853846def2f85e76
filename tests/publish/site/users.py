"""What a user does on the Play page and in the playground."""

import base64
import time
import zlib

DOUBLE_TAP = 0.36  # seconds, within which a second tap in the same place is not heeded


class Player:
    """One who counts his `taps`."""

    def __init__(self, page):
        self.page, self.taps, self._tapped = page, 0, 0.0
        self.wait()

    def wait(self):
        self.page.locator("#table[aria-busy=false]:enabled").wait_for()
        return self.page.inner_text("#now")

    def press(self, *selectors):
        for selector in selectors:
            self.pause()
            self.page.click(selector)
            self.taps, self._tapped = self.taps + 1, time.monotonic()
            self.wait()
        return self.wait()

    def pause(self):
        time.sleep(max(self._tapped + DOUBLE_TAP - time.monotonic(), 0))

    def say(self, word):
        if self.page.locator(f"#more [data-word={word}]").count():
            self.unfold("#more")
        return self.press(f"[data-word={word}]")

    def answer(self, *labels):
        return self.press(*(f"#question button:text-is('{label}')" for label in labels))

    def roll(self, *faces):
        """For the open question, or else on the main table."""
        return self.press(*(f"#dock .faces >> nth={die} >> text='{face}'" for die, face in enumerate(faces)))

    def fill(self, **values):
        for name, value in values.items():
            field = self.page.locator(f"#details [name={name}]")
            field.select_option(value) if field.evaluate("node => node.tagName") == "SELECT" else field.fill(value)
        return self.press("#details button.main")

    def unfold(self, name):
        if self.page.get_attribute(name, "open") is None:
            self.page.click(f"{name} > summary")

    def type(self, *lines):
        self.unfold("#typing")
        for line in lines:
            self.page.fill("[name=line]", line)
            self.page.press("[name=line]", "Enter")
            self.wait()
        return self.wait()

    def tap(self, *spaces):
        return self.press(*(f"[data-space='{space}']" for space in spaces))

    def reload(self):
        self.page.reload()
        return self.wait()

    def downloaded(self, selector):
        with self.page.expect_download() as download:
            self.press(selector)
        return download.value.path()


def settled(page):
    page.locator("#workshop[aria-busy=false]").wait_for()
    return page


def write(page, text):
    page.click("#editor")
    # After a click inside the selection, Ace takes the focus on a timer, and keys that come sooner are lost.
    page.locator("#editor textarea:focus").wait_for(state="attached")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    settled(page)


def text_of(page):
    return page.evaluate("ace.edit('editor').getValue()")


def printed(page):
    return page.frame_locator("#preview iframe:last-child").locator("body")


def link_for(text):
    return "#rules1=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def downloaded(page, selector, folder=None):
    """The file, under the name that the page gave it."""
    with page.expect_download() as download:
        page.click(selector)
    path = (folder or download.value.path().parent) / download.value.suggested_filename
    download.value.save_as(path)
    return path
