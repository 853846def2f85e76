"""A simulation's findings for the terminal."""

import textwrap
from math import floor, log10

from rulecard.analysis.display import bar, columns, percent, shortened
from rulecard.analysis.findings import Finding, Findings
from rulecard.analysis.intervals import CONFIDENCE, Estimate
from rulecard.analysis.measures import NET, Measure

_LABEL_WIDTH = 60


def as_share(estimate: Estimate, signed: bool = False) -> str:
    value = f"{estimate.value:+.1%}" if signed else percent(estimate.value)
    return f"{value} ±{max(estimate.margin * 100, 0.1):.1f}"


def as_mean(estimate: Estimate, signed: bool = False, places: int | None = None) -> str:
    """A mean with its margin. Unless told otherwise, to about two figures of its margin."""
    places = min(max(1 - floor(log10(estimate.margin)), 0), 6) if places is None else places
    return f"{estimate.value:{'+' if signed else ''}.{places}f} ±{max(estimate.margin, 10**-places):.{places}f}"


def places_for(runs: int) -> int:
    """The number of decimal places that a column of rare things needs."""
    return max(2, len(str(runs - 1)) // 2 + 1)


def described(finding: Finding) -> str:
    kind, _, what, _ = finding.measure
    return (
        f"{finding.label}: {what}"
        if kind == "rule"
        else f"Draws on {finding.label}"
        if kind == "table"
        else finding.label
    )


def differences(findings: Findings) -> list[Finding]:
    """The clear differences between two packs, less those that break down another."""
    found = (each for key, each in findings.found.items() if key.kind != "draws" and not key.by)
    return [each for each in found if each.is_clear]


def assumed_values(findings: Findings) -> list[tuple[str, str]]:
    ours, theirs = findings.sides[0].values, findings.sides[-1].values
    return [
        (name, value if theirs.get(name, value) == value else f"{value} (against {theirs[name]})")
        for name, value in ours.items()
    ]


def assumed_policy(findings: Findings) -> list[str]:
    ours, theirs = findings.sides[0].policy, findings.sides[-1].policy
    return [*ours, *(f"In the other pack: {line}" for line in theirs if line not in ours)]


def summary(findings: Findings) -> str:
    side, other = findings.sides[0], findings.sides[1:]
    lines = [
        side.pack.title + "".join(f", against {each.pack.title}" for each in other),
        f"{side.script.title}: {findings.runs:,} {'run' if findings.runs == 1 else 'runs'} from seed {findings.seed}."
        f" ± marks {CONFIDENCE:.0%} confidence.",
        *(_compared(findings) if other else _rules(findings) + _changes(findings)),
        "",
        f"Assumed, in {side.script.at.file}:",
        *columns(assumed_values(findings), "<<"),
    ]
    for sentence in assumed_policy(findings):
        lines += textwrap.wrap(sentence, 100, initial_indent="  ", subsequent_indent="    ")
    return "\n".join(lines)


def _rules(findings: Findings) -> list[str]:
    lines = []
    for table, rules in findings.rules():
        if found := findings.found.get(Measure("table", table, "drawn")):
            heading = f"{found.label}: {as_mean(found.ours.mean)} draws a run, and some in {as_share(found.ours.share)}"
        else:
            heading = "Other rules"
        most = max(each[1].ours.share.value for each in rules)
        rows = [
            (
                shortened(drawn.label, 36),
                *(as_share(each.ours.share) if each.ours.share.value else "-" for each in (drawn, acts, lapses, left)),
                bar(acts.ours.share.value, most, 10),
            )
            for drawn, acts, lapses, left, _ in rules
        ]
        lines += [
            "",
            heading,
            *columns([("In what share of runs", "Drawn", "Acts", "Lapses", "Left waiting", "Acts"), *rows], "<>>>><"),
        ]
    return lines or ["", "No rule was drawn, and none acted."]


def _changes(findings: Findings) -> list[str]:
    changes, places = findings.of_kind("change"), places_for(findings.runs)
    most = max((abs(each.ours.mean.value) for each in changes), default=0)
    rows = [
        (
            shortened(each.label, _LABEL_WIDTH + 8),
            as_mean(each.ours.mean, each.measure.what == NET, places),
            bar(abs(each.ours.mean.value), most, 10),
        )
        for each in changes
    ]
    return ["", "What the rules change, in an average run", *columns(rows, "<><")] if rows else []


def _compared(findings: Findings) -> list[str]:
    clear, places = differences(findings), places_for(findings.runs)
    if not clear:
        return ["", "No difference is clear. More --runs can show smaller ones."]
    most = max(abs(each.difference.mean.value) for each in clear if each.difference)
    rows = [
        (
            shortened(described(each), _LABEL_WIDTH - 8),
            f"{each.ours.mean.value:.{places}f}",
            f"{each.theirs.mean.value:.{places}f}",
            as_mean(each.difference.mean, True, places),
            bar(abs(each.difference.mean.value), most, 8),
        )
        for each in clear
        if each.theirs and each.difference
    ]
    table = columns([("In an average run", "This", "Other", "Difference", ""), *rows], "<>>><")
    return [
        "",
        "Clear differences",
        *table,
        "",
        "Chance could explain any others. --html, --json and --csv give them all.",
    ]
