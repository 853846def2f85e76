"""The chart and the cards as self-contained web pages."""

import hashlib
from base64 import b64encode
from typing import Any

from rulecard.language.data import data_folder
from rulecard.publish.print.chart import Chart
from rulecard.publish.print.deck import CardSet
from rulecard.publish.print.sandbox import filled
from rulecard.publish.print.settings import Materials, Settings


def chart_page(chart: Chart, settings: Settings, materials: Materials) -> str:
    return _page("chart.html", {"chart": chart, "sections": chart.groups}, settings, materials)


def cards_page(cards: CardSet, settings: Settings, materials: Materials) -> str:
    pictures = [
        f"data:image/{'svg+xml' if each.kind == 'svg' else each.kind};base64,{b64encode(each.content).decode()}"
        for each in cards.pictures
    ]
    data = {"chart": cards.about, "sections": cards.decks, "width": cards.width, "height": cards.height}
    return _page("cards.html", data | {"pictures": pictures}, settings, materials)


def page_script() -> tuple[str, str]:
    """The one script of these pages, and the words with which a Content-Security-Policy permits it."""
    script = (data_folder("templates") / "print" / "find.js").read_text(encoding="utf-8")
    return script, f"'sha256-{b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _page(name: str, data: dict[str, Any], settings: Settings, materials: Materials) -> str:
    """The policy and the script are added outside the template, so that no template can run code or fetch anything."""
    script, permit = page_script()
    policy = (
        f"default-src 'none'; script-src {permit}; style-src 'unsafe-inline'; "
        "img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
    )
    font = "".join(c if c.isalnum() or c in " -" else f"\\{ord(c):06x}" for c in settings.font)
    look = {"paper": settings.paper, "save_ink": settings.save_ink, "font": font}
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"{filled(name, data | {'look': look}, materials.templates)}<script>{script}</script>\n"
    )
