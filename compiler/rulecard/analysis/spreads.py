"""How a figure is spread over the runs of a simulation."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from rulecard.analysis.findings import Finding, Findings


class Spread(NamedTuple):
    """In how many runs a number came out at each value: for the pack, and for one that it is compared with."""

    label: str
    runs: dict[int, list[int]]

    def landmarks(self) -> tuple[int, int, int, int, int]:
        """The pack's least, the value that a tenth of its runs reach, its median, nine tenths, and its most."""
        values = sorted(value for value, counts in self.runs.items() if counts[0])
        below = list(accumulate(self.runs[value][0] for value in values))
        tenth, median, ninth = (values[bisect_left(below, below[-1] * part / 10)] for part in (1, 5, 9))
        return values[0], tenth, median, ninth, values[-1]


def spread_of(findings: Findings, whole: Finding) -> Spread:
    """Of a table's draws, a net change or a last value. The runs that are not counted under any value had 0."""
    kind = {"table": "draws", "change": "net", "value": "final"}[whole.measure.kind]
    parts = (each for each in findings.of_kind(kind) if each.measure.name == whole.measure.name)
    runs = {
        int(each.measure.what): [round(side.share.value * findings.runs) for side in (each.ours, each.theirs) if side]
        for each in parts
    }
    runs[0] = [findings.runs - sum(each[side] for each in runs.values()) for side in range(len(findings.sides))]
    return Spread(whole.label, {value: counts for value, counts in sorted(runs.items()) if any(counts)})
