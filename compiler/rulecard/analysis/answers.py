"""The answers of `rulecard odds`, each as JSON and as lines of text."""

import textwrap
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from rulecard.analysis.display import bar, columns, fraction, percent
from rulecard.analysis.forecasts import Forecast, Reached
from rulecard.analysis.odds import Ways
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.engine.program import program_of
from rulecard.engine.run import Inputs, Run
from rulecard.engine.state import State
from rulecard.game.labels import words_for
from rulecard.game.replies import view
from rulecard.game.values import plain
from rulecard.model import types as t
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.rules import Rule, Table
from rulecard.model.statements import Span
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon

MOST_LINES = 100
_FATES = {
    "pending": "held",
    "waiting": "waits",
    "active": "in force",
    "spent": "over at once",
    "lapsed": "lapses",
    "ignored": "ignored",
    "repeat": "a repeat",
}
_HEADINGS = {
    "refused": "Refused",
    "removed": "Removed from play",
    "field": "The moment's fields",
    "changed": "Changes",
    "drawn": "Drawn",
    "nothing": "",
}


class Answer(NamedTuple):
    """The answer to a query about odds, as JSON and as lines of text."""

    data: dict[str, Any]
    lines: list[str]


def _charted(rows: Sequence[tuple[str, Fraction, str]], exact: bool = True, full: Fraction | None = None) -> list[str]:
    """The lines of a bar chart. Each row is a short key, a chance and a label."""
    full = full or max((chance for _, chance, _ in rows), default=Fraction(1))
    cells = [
        (key, fraction(chance) if exact else "", percent(chance), bar(chance, full, 12), label)
        for key, chance, label in rows
    ]
    return columns(cells, ">>><<")


def for_dice(name: str, ways: Ways, as_json: bool) -> Answer:
    """The odds of dice. There may be millions of results, so only the form that is wanted is made."""
    results, total = sorted(ways), sum(ways.values())
    if isinstance(results[0], bool):
        chance = Fraction(ways.get(True, 0), total)
        return Answer({"dice": name, "chance": str(chance)}, [f"{name}: {_in_both_ways(chance)}"])
    mean = Fraction(sum(result * number for result, number in ways.items()), total)
    if as_json:
        listed = [{"result": result, "chance": str(Fraction(ways[result], total))} for result in results]
        return Answer({"dice": name, "mean": str(mean), "results": listed}, [])
    below = [0, *accumulate(ways[result] for result in results)]
    groups = _groups(below)
    tallest = max(below[end] - below[first] for first, end in groups)
    cells = [
        (
            rolls_text([Span(results[first], results[end - 1])]),
            fraction(chance := Fraction(below[end] - below[first], total)),
            percent(chance),
            percent(Fraction(total - below[first], total)),
            bar(Fraction(below[end] - below[first], tallest), 1, 30),
        )
        for first, end in groups
    ]
    table = columns([("Roll", "", "Chance", "At least", ""), *cells], ">>>><")
    return Answer({}, [f"{name}, on average {float(mean):g}", *table])


def _groups(below: Sequence[int]) -> list[tuple[int, int]]:
    """The positions of the results on each line. Where there are too many, each thin tail shares one line."""
    count, tail = len(below) - 1, below[-1] // 5_000
    if count <= MOST_LINES:
        return list(pairwise(range(count + 1)))
    first, last = bisect_right(below, tail) - 1, bisect_left(below, below[-1] - tail)
    return list(pairwise(sorted({0, *range(first, last, -(-(last - first) // MOST_LINES)), last, count})))


def for_table(table: Table, rows: Sequence[tuple[Rule, Fraction]], modifier: int) -> Answer:
    dice = dice_text(table.dice)
    data: dict[str, Any] = {
        "name": table.name,
        "dice": dice,
        "rows": [
            {"roll": rolls_text(row.rolls), "name": row.name, "title": row.title, "chance": str(chance)}
            for row, chance in rows
        ],
    }
    shown = [(rolls_text(row.rolls), chance, row.title) for row, chance in rows]
    if modifier:
        uncovered = 1 - sum(chance for _, chance in rows)
        data |= {"modifier": modifier, "uncovered": str(uncovered)}
        if uncovered:
            shown.append(("", Fraction(uncovered), "(a roll between two rows)"))
        dice += f", {modifier:+} on the roll; past either end, it reads as that end"
    elif table.modifiers:
        dice += ", before any modifiers"
    return Answer(data, [f"{table.title} ({dice})", *_charted(shown)])


def for_reaching(what: str, noun: str, found: Sequence[Reached]) -> Answer:
    listed = [{"within": each.within, "chance": str(each.chance), "unexplored": str(each.unexplored)} for each in found]
    cells = [
        (
            f"within {english.counted(str(each.within), noun, noun + 's')}",
            "" if each.unexplored else fraction(each.chance),
            percent(each.chance, 2),
            bar(each.chance, 1),
        )
        for each in found
    ]
    return Answer(
        {"reached": listed}, [what, *columns(cells, "<>><"), *_left_off(found[-1].unexplored if found else 0)]
    )


def _in_both_ways(chance: Fraction) -> str:
    return ", or ".join(filter(None, (fraction(chance), percent(chance, 2))))


def _left_off(unexplored: Fraction | int) -> list[str]:
    if not unexplored:
        return []
    odds = f"1 in {min(int(1 / unexplored), 10**12):,}" if unexplored < 0.01 else percent(unexplored)
    return [
        "",
        f"The rolls can go round in a loop. Paths with a chance of at most {odds} in all were left off,",
        "and each figure may be too low by that much.",
    ]


@dataclass
class Words:
    """Puts facts and outcomes into the pack's own words. Things go by their names in `state`."""

    pack: Pack
    state: State
    moment: Moment | None = None

    def __post_init__(self) -> None:
        things = view(self.pack, self.state, "")["things"].values()
        self._labels: dict[str, str] = {thing["id"]: thing["label"] for members in things for thing in members}

    def known(self, names: Iterable[str]) -> list[str]:
        """What is known of these facts, and which options are on."""
        names, values = set(names), self.state.facts
        facts = [
            self._is(fact, values[name])
            for name, fact in self.pack.facts.items()
            if name in names and values.get(name) is not None
        ]
        options = (rule for rule in self.pack.rules.values() if self.state.options.get(rule.name))
        return [english.sentence(each) for each in (*facts, *(f"the option {rule.title} is on" for rule in options))]

    def occasion(self, forecast: Forecast) -> str:
        """The moment in its own words, with those of its fields that are settled."""
        moment = self.moment
        assert moment

        def words(name: str) -> str:
            values = [each.value for each in forecast.chances if each.kind == "field" and each.name == name]
            field = moment.field(name)
            return self._value(values[0], field.type) if field and len(values) == 1 else f"the {english.spaced(name)}"

        return (
            f"When {fill(moment.says.text, words)}" if moment.says else english.capitalised(english.spaced(moment.name))
        )

    def for_forecast(self, heading: str, forecast: Forecast) -> Answer:
        """A forecast as an answer. What is sure to change is only in the data: it is mostly the game's book-keeping."""
        chances, exact = forecast.chances, not forecast.unexplored
        order = {name: position for position, name in enumerate([*self.pack.rules, *self._labels])}

        def place(outcome: Outcome) -> tuple[Any, ...]:
            number = outcome.value if isinstance(outcome.value, int) else 0
            kind, owner = list(_HEADINGS).index(outcome.kind), order.get(outcome.name.partition(".")[0], -1)
            return kind, owner, outcome.name, number, str(outcome.value)

        outcomes, lines = sorted(chances, key=place), [heading]
        shown = [
            each
            for each in outcomes
            if each.kind not in ("field", "changed") or chances[each] < 1 - forecast.unexplored
        ]
        if self.moment:
            for kind, title in _HEADINGS.items():
                rows = [("", chances[each], self.outcome(each)) for each in shown if each.kind == kind]
                lines += ["", f"{title}:", *_charted(rows, exact, Fraction(1))] if rows else []
            settled = (each for each in outcomes if each.kind == "field" and each not in shown)
            sure = "; ".join(
                self.outcome(each) for each in settled if each.value is not None and each.value is not False
            )
            lines += ["", *textwrap.wrap(f"In every case: {sure}.", 100)] if sure else []
            lines += [] if shown else ["", "Nothing is left to chance."]
        else:
            lines += _charted([("", chances[each], self.outcome(each)) for each in shown], exact)
        listed = [
            {"kind": each.kind, "name": each.name, "value": plain(each.value)}
            | {"text": self.outcome(each), "chance": str(chances[each])}
            for each in outcomes
        ]
        return Answer(
            {"outcomes": listed, "unexplored": str(forecast.unexplored)}, lines + _left_off(forecast.unexplored)
        )

    def outcome(self, outcome: Outcome) -> str:
        kind, name, value = outcome
        if kind == "drawn":
            return f"{Lexicon(self.pack).rule(name)}: {_FATES[str(value)]}"
        if kind == "removed":
            return self._labels[name]
        if kind == "field":
            field = self.moment.field(name) if self.moment else None
            return self._is(field or Field(name, ""), value)
        if kind == "changed":
            owner, _, part = name.rpartition(".")
            field = self.pack.things[self.state.things[owner].kind].field(part) if owner else self.pack.facts[name]
            return self._is(field or Field(part, ""), value, self._labels.get(owner, ""))
        return str(value) if kind == "refused" else "No row comes up"

    def _value(self, value: t.Value, kind: str) -> str:
        return words_for(Run(program_of(self.pack), self.state, Inputs()), value, kind)

    def _is(self, field: Field, value: t.Value, owner: str = "") -> str:
        subject = Subject(field, owner)
        if field.type == t.YES_NO:
            return subject.statement(bool(value))
        words = self._value(value, field.type)
        return f"{subject.noun}{':' if field.type == t.MODIFIER or t.element_of(field.type) else ' is'} {words}"
