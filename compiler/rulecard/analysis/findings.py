"""A simulation's tally as labelled estimates: the one source of its text, JSON, CSV and HTML."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rulecard.analysis import intervals
from rulecard.analysis.intervals import Estimate
from rulecard.analysis.measures import AT_THE_END, NET, RULE_MEASURES, SET_TO, Measure, field_of
from rulecard.analysis.tally import Sums, Tally
from rulecard.model import types as t
from rulecard.model.checked.declarations import Example
from rulecard.model.checked.expressions import NamedValue
from rulecard.model.checked.sequences import Ending
from rulecard.model.examples import Script
from rulecard.model.pack import Pack
from rulecard.model.uses import used_declarations
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.sentences import condition_text, definition_text, value_text

FORMAT = 1
_KINDS = ("table", "draws", "rule", "change", "net", "ending", "value", "final")


@dataclass(frozen=True)
class Figures:
    """The share of runs in which something happened, and its mean for one run."""

    share: Estimate
    mean: Estimate


@dataclass(frozen=True)
class Finding:
    """The figures for one measure: for the pack, and for the one that it is compared with."""

    measure: Measure
    label: str
    by: str  # the label of the rule that made a change
    ours: Figures
    theirs: Figures | None = None
    difference: Figures | None = None  # ours less theirs
    is_clear: bool = False  # chance can't explain the difference, even allowing for how many were looked at


@dataclass(frozen=True)
class Side:
    """One of the packs in a simulation, and its script."""

    pack: Pack
    script: Script

    @property
    def values(self) -> dict[str, str]:
        """The script's named numbers, in words."""
        names = [name for kind, name in used_declarations(self.pack, self.script) if kind == "value"]
        parts = (part for name, part in self.pack.definitions.items() if name in names and not part.parameters)
        return {part.name: definition_text(self.pack, part.name) for part in parts}

    @property
    def policy(self) -> list[str]:
        script = self.pack.meaning.scripts[self.script.name]
        lines = ["A fact that the script does not give takes its usual value."]
        if self.pack.slots:
            when = condition_text(self.pack, script.hold_if) if script.hold_if else "always"
            holds = {"always": "Whatever can be held is held.", "never": "Nothing is held."}
            lines.append(holds.get(when, f"A rule is held if {when}."))
        names = (
            each.name if isinstance(each, NamedValue) and not each.arguments else value_text(self.pack, each)
            for each in script.prefers
        )
        liked = ", else ".join([*names, "its first option"])
        return [*lines, f"A choice takes {liked}."]

    def never_reads(self, measure: Measure) -> bool:
        """Whether it is a change to a field that neither the rules nor the script go by."""
        owner, _, name = measure.name.rpartition(".")
        return measure.kind == "change" and owner in self.pack.things and (owner, name) not in self._read

    @cached_property
    def _read(self) -> set[tuple[str, str]]:
        played = (each for each in self.pack.checked if not isinstance(each, Example))
        return {(cell.owner, cell.name) for cell in self.pack.meaning.footprints.of(*played).reads}

    def to_json(self) -> dict[str, Any]:
        pack = self.pack
        return {"name": pack.name, "title": pack.title, "values": self.values, "policy": self.policy}


@dataclass(frozen=True)
class Findings:
    """All that a simulation found."""

    sides: tuple[Side, ...]
    runs: int
    seed: int
    found: dict[Measure, Finding]
    all_alike: bool = False  # two packs played every run the same

    @property
    def unused_changes(self) -> list[str]:
        """The rules that one pack changes in the other, to no effect on any run."""
        packs = [side.pack for side in self.sides]
        changed = {name for kind, name in packs[0].changed.keys() ^ packs[-1].changed.keys() if kind == "rule"}
        acts = (each for each in self.of_kind("rule") if each.measure.what == "acts" and not self.all_alike)
        felt = {
            each.measure.name for each in acts if any(side and side.share.value for side in (each.ours, each.theirs))
        }
        known = (name for name in sorted(changed - felt) if any(name in pack.rules for pack in packs))
        return [_label(packs, Measure("rule", name, "")) for name in known]

    def of_kind(self, kind: str, by_rule: bool = False) -> list[Finding]:
        return [each for key, each in self.found.items() if key.kind == kind and bool(key.by) == by_rule]

    def rules(self) -> Iterator[tuple[str, list[list[Finding]]]]:
        """Under each table's name, or "" for other rules: each rule's findings, in the order of `RULE_MEASURES`."""
        tables: dict[str, list[list[Finding]]] = {}
        for name in dict.fromkeys(each.measure.name for each in self.of_kind("rule")):
            table = next(side.pack.rules[name].table for side in self.sides if name in side.pack.rules)
            tables.setdefault(table, []).append([self.found[Measure("rule", name, what)] for what in RULE_MEASURES])
        return iter(tables.items())

    def to_json(self) -> dict[str, Any]:
        def figures(found: Figures) -> dict[str, Any]:
            return {
                name: dict(zip(Estimate._fields, _rounded(each), strict=True)) for name, each in vars(found).items()
            }

        def entry(each: Finding) -> dict[str, Any]:
            body = each.measure._asdict() | {"label": each.label, **figures(each.ours)}
            if each.theirs and each.difference:
                body |= {
                    "against": figures(each.theirs),
                    "difference": figures(each.difference),
                    "clear": each.is_clear,
                }
            return body

        return {
            "format": FORMAT,
            "pack": self.sides[0].to_json(),
            "against": self.sides[1].to_json() if self.sides[1:] else None,
            "script": self.sides[0].script.name,
            "runs": self.runs,
            "seed": self.seed,
            "confidence": intervals.CONFIDENCE,
            "measures": [entry(each) for each in self.found.values()],
        }

    def to_csv(self) -> str:
        prefixes = ("", "against_", "difference_") if self.sides[1:] else ("",)
        heads = [side + name + end for side in prefixes for name in ("share", "mean") for end in ("", "_low", "_high")]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow([*Measure._fields, "label", *heads, *["clear"] * len(self.sides[1:])])
        for each in self.found.values():
            sides = filter(None, (each.ours, each.theirs, each.difference))
            numbers = [number for side in sides for number in (*_rounded(side.share), *_rounded(side.mean))]
            writer.writerow(
                [*each.measure, _not_a_formula(each.label), *numbers, *[int(each.is_clear)] * len(self.sides[1:])]
            )
        return text.getvalue()


def _rounded(estimate: Estimate) -> list[float]:
    """An estimate to a few figures, which also hides how one machine's square roots differ from another's."""
    return [float(f"{number:.7g}") for number in estimate]


def _not_a_formula(text: str) -> str:
    """The text in a form that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def findings(packs: Sequence[Pack], script: str, seed: int, tally: Tally) -> Findings:
    measures, runs = _measures(packs, tally), tally.runs
    strict = intervals.deviations(sum(key.kind not in ("net", "final") for key in tally.in_count.runs))

    def figures(sums: Sums, key: Measure) -> Figures:
        mean = intervals.mean(sums.total[key], sums.squares[key], runs)
        floored = mean if key.what in (NET, AT_THE_END) else mean._replace(low=max(mean.low, 0.0))
        return Figures(intervals.share(sums.runs[key], runs), floored)

    def difference(sums: Sums, key: Measure, *width: float) -> Estimate:
        return intervals.mean(sums.total[key], sums.squares[key], runs, *width)

    def finding(key: Measure) -> Finding:
        alone = key, _label(packs, key), _label(packs, Measure("rule", key.by, "")) if key.by else ""
        if len(packs) == 1:
            return Finding(*alone, figures(tally.ours, key))
        between = Figures(difference(tally.in_presence, key), difference(tally.in_count, key))
        is_clear = difference(tally.in_count, key, strict).excludes_zero
        return Finding(*alone, figures(tally.ours, key), figures(tally.theirs, key), between, is_clear)

    sides = tuple(Side(pack, pack.scripts[script]) for pack in packs)
    return Findings(
        sides, runs, seed, {key: finding(key) for key in measures}, len(packs) > 1 and not tally.in_count.runs
    )


def _measures(packs: Sequence[Pack], tally: Tally) -> list[Measure]:
    """All that was seen, and every rule of each table that was drawn from, in the order of the pack."""
    seen = tally.ours.runs.keys() | tally.theirs.runs.keys()
    tables = {key.name for key in seen if key.kind == "table"}
    rules = {key.name for key in seen if key.kind == "rule"}
    rows = [row for pack in packs for table in pack.tables.values() for row in table.rows]
    rules |= {row.name for row in rows if row.table in tables}
    table_order = {name: n for n, name in enumerate(dict.fromkeys(name for pack in packs for name in pack.tables))}
    row_order = {row.name: (table_order[row.table], row.lowest_roll) for row in reversed(rows)}
    fact_order = {name: n for n, name in enumerate(packs[0].facts)}
    last = (len(table_order), 0)

    def place(key: Measure) -> tuple[Any, ...]:
        if key.kind in ("ending", "value", "final", "net"):
            return fact_order.get(key.name, len(fact_order)), key.name, *_place_of_value(packs, key)
        if key.kind == "change":
            return key.name, key.what, bool(key.by), row_order.get(key.by, last), key.by
        if key.kind == "rule":
            return row_order.get(key.name, last), key.name, RULE_MEASURES.index(key.what)
        return table_order[key.name], int(key.what) if key.kind == "draws" else 0

    measures = seen | {Measure("rule", name, what) for name in rules for what in RULE_MEASURES}
    measures |= {key._replace(by="") for key in seen}  # changes that cancel out in every run
    measures |= {
        Measure("ending", "", outcome)
        for pack in packs
        for outcome in _outcomes(pack)
        if any(key.kind == "ending" for key in seen)
    }
    return sorted(measures, key=lambda key: (_KINDS.index(key.kind), *place(key)))


def _outcomes(pack: Pack) -> list[str]:
    lines = (*pack.meaning.sequence.lines, *pack.meaning.sequence.watched) if pack.meaning.sequence else ()
    return [line.outcome for line in lines if isinstance(line, Ending) and line.outcome]


def _place_of_value(packs: Sequence[Pack], key: Measure) -> tuple[int, str]:
    """Numbers go by size, and outcomes and a scale's values as the pack lists them."""
    if key.what.lstrip("-").isdecimal() and key.kind != "ending":
        return int(key.what), ""
    field = field_of(packs[0], key.name) if key.name else None
    scale = packs[0].scales.get(field.type) if field else None
    listed = [each.name for each in scale.values] if scale else _outcomes(packs[0])
    return listed.index(key.what) if key.what in listed else len(listed), key.what


def _label(packs: Sequence[Pack], key: Measure) -> str:
    if key.kind == "rule":
        rule = next(pack.rules[key.name] for pack in packs if key.name in pack.rules)
        return (
            f"{'' if rule.copies else english.row_key(rule)} {rule.title}".strip()
            if rule.table and rule.code != rule.title
            else rule.title
        )
    if key.kind == "ending":
        return key.what
    if key.kind in ("table", "draws"):
        return next(pack.tables[key.name].title for pack in packs if key.name in pack.tables)
    pack = next((pack for pack in packs if field_of(pack, key.name)), None)
    field = pack and field_of(pack, key.name)
    if not pack or not field:
        return english.capitalised(f"{english.spaced(key.name)} {key.what}")
    owner, lexicon = key.name.rpartition(".")[0], Lexicon(pack)
    is_moment = owner in pack.moments
    subject = Subject(field, english.indefinite(lexicon.nouns(owner)[0]) if owner and not is_moment else "")
    if key.kind == "value":
        words = f"{subject.noun}, {AT_THE_END}"
    elif key.kind in ("final", "net"):
        is_named = key.kind == "final" and field.type in pack.scales
        what = lexicon.value(key.what, field.type) if is_named else key.what
        words = f"{english.spaced(field.name)}{', net' if key.kind == 'net' else ''}: {what}"
    elif field.type == t.YES_NO:
        words = subject.made(key.what == f"{SET_TO}yes")
    elif key.what.startswith(SET_TO):
        words = subject.set_to(lexicon.value(key.what.removeprefix(SET_TO), field.type))
    elif key.what == NET:
        noun = english.possessive(subject.owner, field.name) if subject.noun == subject.owner else subject.noun
        words = f"{noun}, net {'levels' if field.type in pack.scales else 'change'}"
    else:
        words = subject.set_to("…") if key.what == "set" else f"{subject.noun} {key.what}"
    return f"{english.capitalised(english.spaced(owner))}: {words}" if is_moment else english.capitalised(words)
