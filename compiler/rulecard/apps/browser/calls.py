"""The worker's one way in."""

import json
from typing import Any

from rulecard.game.journal.log import LogError
from rulecard.publish.print.settings import PrintError


class Calls:
    def __init__(self, page: str, material: str) -> None:
        """`page` is "play" or "playground". `material` is the site's own JSON for it."""
        given = json.loads(material)
        self.target: Any
        if page == "play":
            from rulecard.apps.browser.table import Table

            self.target = Table(given["compiled"], given["sources"])
        else:
            from rulecard.apps.browser.workshop import Workshop

            self.target = Workshop(given["packs"])

    def call(self, name: str, arguments: str) -> str:
        try:
            return json.dumps({"result": getattr(self.target, name)(*json.loads(arguments))})
        except (LogError, PrintError) as error:
            return json.dumps({"error": str(error)})
