"""The worker's one way in."""

import gc
import json
import pickle
from base64 import b64decode
from pathlib import Path
from typing import Any

from rulecard.apps.browser.table import Table
from rulecard.game.journal.log import LogError
from rulecard.language.decoding import decode
from rulecard.model.diagnostics import Mistake
from rulecard.publish.print.settings import PrintError


class Calls:
    """The worker keeps a snapshot of Python once this has been made, so making it reads nothing of a user's."""

    def __init__(self, kind: str, material: str) -> None:
        """`kind` is "play" or "workshop". `material` is the file that `publish.site.materials` wrote for it."""
        given = pickle.loads(Path(material).read_bytes())
        self.table: Table | None = None
        self.workshop: Any = None
        if kind == "play":
            self.table = Table(*given)
        else:
            from rulecard.apps.browser.workshop import Workshop

            self.workshop = Workshop(given)
        gc.freeze()
        gc.enable()

    def call(self, name: str, arguments: str) -> str:
        target = next(each for each in (self, self.table, self.workshop) if hasattr(each, name))
        try:
            return json.dumps({"result": getattr(target, name)(*json.loads(arguments))})
        except Mistake as mistake:
            return json.dumps({"error": f"{mistake.diagnostic.message} {mistake.diagnostic.hint}".strip()})
        except (LogError, PrintError) as error:
            return json.dumps({"error": str(error)})

    def text_of(self, name: str, base64: str) -> str:
        """The text of a rule file, read as the command line reads it."""
        return decode(b64decode(base64), name)

    def play_with(self, text: str) -> dict[str, Any]:
        """The workshop's verdict on the text. If it has no errors, its rules are now those of the table."""
        verdict: dict[str, Any] = self.workshop.check(text)
        if verdict["ok"]:
            self.table = Table(self.workshop.pack, self.workshop.texts)
        return verdict
