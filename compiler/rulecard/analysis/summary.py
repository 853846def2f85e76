"""A simulation's findings for the terminal."""

import textwrap
from math import floor, log10

from rulecard.analysis.display import bar, columns, percent, shortened
from rulecard.analysis.findings import Finding, Findings
from rulecard.analysis.intervals import CONFIDENCE, Estimate
from rulecard.analysis.measures import BREAKDOWNS, NET, Measure
from rulecard.analysis.spreads import spread_of
from rulecard.wording import english

_LABEL_WIDTH, _MOST_UNUSED = 60, 12
_SPREAD = ("Least", "8 runs in 10", "Median", "Most")


def as_share(estimate: Estimate, signed: bool = False) -> str:
    value = f"{estimate.value:+.1%}" if signed else percent(estimate.value)
    return f"{value} ±{max(estimate.margin * 100, 0.1):.1f}"


def as_mean(estimate: Estimate, signed: bool = False, places: int | None = None) -> str:
    """A mean with its margin. Unless told otherwise, to about two figures of its margin."""
    places = min(max(1 - floor(log10(estimate.margin)), 0), 6) if places is None else places
    return f"{estimate.value:{'+' if signed else ''}z.{places}f} ±{max(estimate.margin, 10**-places):.{places}f}"


def places_for(runs: int) -> int:
    """The number of decimal places that a column of rare things needs."""
    return max(2, len(str(runs - 1)) // 2 + 1)


def described(finding: Finding) -> str:
    kind, _, what, _ = finding.measure
    words = {"rule": "{label}: {what}", "table": "Draws on {label}", "ending": "Outcome: {label}"}
    return words.get(kind, "{label}").format(label=finding.label, what=what)


def named_finals(findings: Findings) -> list[Finding]:
    """How often each fact that is no number ends with each of its values."""
    numbers = {each.measure.name for each in findings.of_kind("value")}
    return [each for each in findings.of_kind("final") if each.measure.name not in numbers]


def unfelt(findings: Findings) -> str:
    """What the script can't show of the change between two packs, or ""."""
    unused = english.series(findings.unused_changes[:_MOST_UNUSED])
    if findings.all_alike:
        what = f"what changed ({unused})" if unused else "what changed"
        return f"No difference is clear. Every run came out the same with both packs: the script never uses {what}."
    said = unused and f"The script never uses the change to {unused}, so these figures say nothing of it."
    if _goes_no_further(findings):
        said += " The script never uses the values that differ, so it can't show what they would do to a game."
    return said.strip()


def _goes_no_further(findings: Findings) -> bool:
    whole = (each for key, each in findings.found.items() if key.kind not in BREAKDOWNS and not key.by)
    unlike = [each for each in whole if each.difference and each.difference.mean.value]
    return bool(unlike) and all(findings.sides[0].never_reads(each.measure) for each in unlike)


def differences(findings: Findings) -> list[Finding]:
    """The clear differences between two packs, less those that break down another."""
    found = (each for key, each in findings.found.items() if key.kind not in BREAKDOWNS and not key.by)
    return [each for each in (*found, *named_finals(findings)) if each.is_clear]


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
        *(_compared(findings) if other else [*_ends(findings), *_rules(findings), *_changes(findings)]),
        "",
        f"Assumed, in {side.script.at.file}:",
        *columns(assumed_values(findings), "<<"),
    ]
    for sentence in assumed_policy(findings):
        lines += textwrap.wrap(sentence, 100, initial_indent="  ", subsequent_indent="    ")
    return "\n".join(lines)


def _spread(findings: Findings, whole: Finding) -> tuple[str, ...]:
    least, low, median, high, most = spread_of(findings, whole).landmarks()
    return str(least), f"{low} to {high}" if low < high else str(low), str(median), str(most)


def _ends(findings: Findings) -> list[str]:
    def shares(heading: str, found: list[Finding]) -> list[str]:
        rows = [
            (shortened(each.label, _LABEL_WIDTH), as_share(each.ours.share), bar(each.ours.share.value, 1))
            for each in found
        ]
        return ["", heading, *columns(rows, "<><")] if rows else []

    rows = [
        (shortened(each.label.rpartition(", ")[0], 44), as_mean(each.ours.mean, places=2), *_spread(findings, each))
        for each in findings.of_kind("value")
    ]
    return [
        *shares("How the runs end", findings.of_kind("ending")),
        *(["", "At the end of a run", *columns([("", "Mean", *_SPREAD), *rows], "<>>>>>")] if rows else []),
        *shares("In what share of runs a fact ends so", named_finals(findings)),
    ]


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
    rows = [
        (
            shortened(each.label, _LABEL_WIDTH - 8),
            as_mean(each.ours.mean, each.measure.what == NET, places),
            *(_spread(findings, each) if each.measure.what == NET else ("",) * len(_SPREAD)),
        )
        for each in changes
    ]
    head = [("", "Mean", *_SPREAD)] if any(each.measure.what == NET for each in changes) else []
    return ["", "What the rules change, in an average run", *columns([*head, *rows], "<>>>>>")] if rows else []


def _compared(findings: Findings) -> list[str]:
    clear, places = differences(findings), places_for(findings.runs)
    warning = ["", *textwrap.wrap(unfelt(findings), 100)] if unfelt(findings) else []
    if findings.all_alike:
        return warning
    if not clear:
        advice = "" if _goes_no_further(findings) else " More --runs can show smaller ones."
        return ["", f"No difference is clear.{advice}", *warning]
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
        *warning,
    ]
