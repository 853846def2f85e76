"""The chart as a PDF, in the largest type that costs no paper."""

from typing import Any

from rulecard.render.chart import Chart
from rulecard.render.press import Press
from rulecard.render.tracker import Tracker

# Points, and whether each paragraph of a table's row starts a line; the last is the densest allowed.
_SETTINGS = ((10.5, True), (9.5, True), (9, True), (8.5, True), (8.5, False), (8.25, False), (8, False))
_FOR_LONG_CHARTS = (8.5, False)
_LONG = 300  # rows
_FIRST_SHEET = 2  # pages


def chart_pdf(chart: Chart, tracker: Tracker | None, press: Press) -> bytes:
    def data(setting: tuple[float, bool], tracker: Tracker | None = None) -> dict[str, Any]:
        return {"chart": chart, "tracker": tracker, "size": setting[0], "stacked": setting[1]}

    def cost(setting: tuple[float, bool]) -> tuple[int, int]:
        """Sections that are not wholly on the first sheet, and pages in all."""
        ends: list[int] = press.ask("chart.typ", data(setting), "ends-on-page")
        return sum(page > _FIRST_SHEET for page in ends), max(ends, default=0)

    chosen = _FOR_LONG_CHARTS
    if sum(len(group.rows) for group in chart.groups) <= _LONG:
        least = cost(_SETTINGS[-1])
        as_cheap = (each for each in _SETTINGS[:-1] if all(a <= b for a, b in zip(cost(each), least, strict=True)))
        chosen = next(as_cheap, _SETTINGS[-1])
    return press.pdf("chart.typ", data(chosen, tracker))
