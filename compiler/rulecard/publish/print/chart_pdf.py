"""The chart as a PDF, in the largest type that costs no paper."""

from bisect import bisect_left
from dataclasses import replace
from itertools import takewhile
from typing import Any

from rulecard.publish.print.chart import Chart
from rulecard.publish.print.press import Press
from rulecard.publish.print.tracker import Tracker

# Points, and whether each paragraph and short item of a table's row starts a line; the last is the densest allowed.
_SETTINGS = ((10.5, True), (9.5, True), (9, True), (8.5, True), (8.5, False), (8.25, False), (8, False))
_FOR_LONG_CHARTS = (8.5, False)
_LONG = 300  # rows
_FIRST_SHEET = 2  # pages


def chart_pdf(chart: Chart, tracker: Tracker | None, press: Press, set_up_may_move: bool = False) -> bytes:
    def data(chart: Chart, setting: tuple[float, bool], tracker: Tracker | None = None) -> dict[str, Any]:
        return {"chart": chart, "tracker": tracker, "size": setting[0], "stacked": setting[1]}

    def cost(chart: Chart, setting: tuple[float, bool]) -> tuple[int, int, int]:
        """Sections that run past the first page, tables that run past the first sheet, and the paper in all."""
        ends: list[int] = press.ask("chart.typ", data(chart, setting), "ends-on-page")
        tables = [page for group, page in zip(chart.groups, ends, strict=False) if group.kind in ("table", "tags")]
        pages = max(ends, default=0)
        sides = pages + pages % 2 if pages > _FIRST_SHEET else pages  # the back of a last sheet is free
        return sum(page > 1 for page in ends), sum(page > _FIRST_SHEET for page in tables), sides

    chosen = _FOR_LONG_CHARTS
    if sum(len(group.rows) for group in chart.groups) <= _LONG:
        least = cost(chart, _SETTINGS[-1])
        if set_up_may_move and least[1] and (moved := _with_set_up_later(chart)):
            other = cost(moved, _SETTINGS[-1])
            if other[1] < least[1]:
                chart, least = moved, other

        def as_cheap(setting: tuple[float, bool]) -> bool:
            return all(mine <= other for mine, other in zip(cost(chart, setting), least, strict=True))

        chosen = _SETTINGS[bisect_left(_SETTINGS, True, hi=len(_SETTINGS) - 1, key=as_cheap)]
    return press.pdf("chart.typ", data(chart, chosen, tracker))


def _with_set_up_later(chart: Chart) -> Chart | None:
    """Set-up is read once a game, and tables all through it, so they have the better claim to the first sheet."""
    first, *rest = chart.groups
    tables = list(takewhile(lambda group: group.kind in ("table", "tags"), rest))
    if first.kind != "setup" or not tables:
        return None
    return replace(chart, groups=(*tables, first, *rest[len(tables) :]))
