"""A simulation's report: one web page, with its plots as inline SVG and no script."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any, NamedTuple

from rulecard.analysis import intervals, summary
from rulecard.analysis.findings import Finding, Findings
from rulecard.analysis.intervals import Estimate
from rulecard.analysis.measures import NET, Measure
from rulecard.analysis.spreads import spread_of
from rulecard.model.statements import Span
from rulecard.publish.templates import environment
from rulecard.wording import english

_MOST_COLUMNS = 16


class Mark(NamedTuple):
    """A bar with its interval. Places are percentages of the plot's width."""

    start: float
    width: float
    low: float
    high: float
    text: str


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @classmethod
    def holding(cls, estimates: Iterable[Estimate]) -> "Axis":
        ends = [0.0, *(end for each in estimates for end in (each.low, each.high))]
        rough = (max(ends) - min(ends)) / 4 or 1
        unit = 10.0 ** floor(log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return cls(floor(min(ends) / step) * step, max(ceil(max(ends) / step), min(ends) == 0) * step, step)

    def place(self, value: float) -> float:
        return round((value - self.low) / (self.high - self.low) * 100, 2)

    def ticks(self, scale: int = 1, unit: str = "") -> list[tuple[float, str]]:
        numbers = range(round(self.low / self.step), round(self.high / self.step) + 1)
        return [(self.place(number * self.step), f"{number * self.step * scale:.6g}{unit}") for number in numbers]

    def mark(self, estimate: Estimate, text: str) -> Mark:
        start, end = sorted((self.place(0), self.place(estimate.value)))
        return Mark(start, round(end - start, 2), self.place(estimate.low), self.place(estimate.high), text)


def simulation_html(findings: Findings) -> str:
    places, is_comparison = summary.places_for(findings.runs), len(findings.sides) > 1
    return (
        environment("simulation")
        .get_template("report.html")
        .render(
            findings=findings,
            confidence=f"{intervals.CONFIDENCE:.0%}",
            differences=_differences(summary.differences(findings), places) if is_comparison else None,
            tables=[_table(findings, name, rules) for name, rules in findings.rules()],
            unfelt=summary.unfelt(findings) if is_comparison else "",
            endings=_shares([*findings.of_kind("ending"), *summary.named_finals(findings)]),
            scores=[(each.label, _histogram(findings, each)) for each in findings.of_kind("value")],
            changes=_changes(findings, places),
            values=summary.assumed_values(findings),
            policy=summary.assumed_policy(findings),
        )
    )


def _sides(finding: Finding, figure: str) -> list[Estimate]:
    return [getattr(side, figure) for side in (finding.ours, finding.theirs) if side]


def _differences(clear: Sequence[Finding], places: int) -> dict[str, Any]:
    gaps = [each.difference.mean for each in clear if each.difference]
    axis = Axis.holding(gaps)
    rows = [
        {
            "label": summary.described(each),
            "means": [f"{mean.value:.{places}f}" for mean in _sides(each, "mean")],
            "marks": [axis.mark(gap, summary.as_mean(gap, True, places))],
        }
        for each, gap in zip(clear, gaps, strict=True)
    ]
    return {"ticks": axis.ticks(), "rows": rows}


def _shares(found: Sequence[Finding]) -> dict[str, Any]:
    axis = Axis.holding(share for each in found for share in _sides(each, "share"))
    marks = ([axis.mark(share, summary.as_share(share)) for share in _sides(each, "share")] for each in found)
    return {"ticks": axis.ticks(100, "%"), "rows": list(zip(map(summary.described, found), marks, strict=True))}


def _table(findings: Findings, name: str, rules: Sequence[Sequence[Finding]]) -> dict[str, Any]:
    axis = Axis.holding(share for measures in rules for each in measures for share in _sides(each, "share"))
    rows = [
        {
            "label": measures[0].label,
            "cells": [
                [axis.mark(share, summary.as_share(share)) if share.value else None for share in _sides(each, "share")]
                for each in measures
            ],
        }
        for measures in rules
    ]
    draws = findings.found.get(Measure("table", name, "drawn"))
    return {
        "title": draws.label if draws else "Other rules",
        "draws": [summary.as_mean(mean) for mean in _sides(draws, "mean")] if draws else [],
        "histogram": _histogram(findings, draws) if draws else None,
        "ticks": axis.ticks(100, "%"),
        "rows": rows,
    }


def _histogram(findings: Findings, whole: Finding) -> dict[str, Any]:
    """The share of runs by a number's value. Many different values are put into ranges."""
    runs = spread_of(findings, whole).runs
    size = -(-(max(runs) - min(runs) + 1) // _MOST_COLUMNS)
    groups = {}
    for first in range(min(runs), max(runs) + 1, size):
        within = [counts for number, counts in runs.items() if first <= number < first + size]
        groups[english.rolls([Span(first, first + size - 1)])] = [
            intervals.share(sum(counts[side] for counts in within), findings.runs)
            for side in range(len(findings.sides))
        ]
    axis = Axis.holding(share for shares in groups.values() for share in shares)
    marks = {label: [axis.mark(share, summary.as_share(share)) for share in shares] for label, shares in groups.items()}
    return {"ticks": axis.ticks(100, "%"), "columns": marks}


def _changes(findings: Findings, places: int) -> dict[str, Any]:
    totals, causes = findings.of_kind("change"), dict[Measure, list[Finding]]()
    for each in findings.of_kind("change", by_rule=True):
        causes.setdefault(each.measure._replace(by=""), []).append(each)
    axis = Axis.holding(mean for each in totals for mean in _sides(each, "mean"))

    def texts(finding: Finding) -> list[str]:
        return [summary.as_mean(mean, finding.measure.what == NET, places) for mean in _sides(finding, "mean")]

    rows = [
        {
            "label": each.label,
            "marks": list(map(axis.mark, _sides(each, "mean"), texts(each))),
            "histogram": _histogram(findings, each) if each.measure.what == NET else None,
            "causes": [(cause.by, texts(cause)) for cause in causes.get(each.measure, ())],
        }
        for each in totals
    ]
    return {"ticks": axis.ticks(), "rows": rows}
