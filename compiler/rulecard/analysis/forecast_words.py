"""A forecast as an answer, in the pack's own words."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any

from rulecard.analysis.answers import Answer, charted, distribution, left_off, with_range
from rulecard.analysis.display import fraction
from rulecard.analysis.forecasts import Forecast
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.engine.program import program_of
from rulecard.engine.run import Inputs, Run
from rulecard.engine.state import State
from rulecard.game.labels import words_for
from rulecard.game.replies import view
from rulecard.game.values import plain
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon

Numbers = dict[tuple[str, str], dict[int, Fraction]]
"""By the kind and name of an outcome, the chance of each number."""

_MOST_IN_FULL = 12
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
        chances, unexplored = forecast.chances, forecast.unexplored
        fields = [each.name for each in self.moment.fields] if self.moment else []
        order = {name: at for at, name in enumerate([*self.pack.rules, *fields, *self.pack.facts, *self._labels])}

        def place(outcome: Outcome) -> tuple[Any, ...]:
            number = outcome.value if isinstance(outcome.value, int) else 0
            kind, owner = list(_HEADINGS).index(outcome.kind), order.get(outcome.name.partition(".")[0], -1)
            return kind, owner, outcome.name, number, str(outcome.value)

        outcomes = sorted(chances, key=place)
        shown = [each for each in outcomes if each.kind not in ("field", "changed") or chances[each] < 1 - unexplored]
        numbers = self._numbers(forecast, shown)
        if self.moment:
            lines = self._for_moment(forecast, outcomes, shown, numbers)
        else:
            lines = charted([("", chances[each], self.outcome(each)) for each in shown], unexplored)
        listed = [
            {"kind": each.kind, "name": each.name, "value": plain(each.value), "text": self.outcome(each)}
            | with_range(chances[each], unexplored)
            for each in outcomes
        ]
        means = [{"kind": kind, "name": name, "mean": str(_mean(each))} for (kind, name), each in numbers.items()]
        data = {"outcomes": listed, "means": [] if unexplored else means, "unexplored": str(unexplored)}
        return Answer(data, [heading, *lines, *left_off(unexplored, forecast.loops)])

    def _numbers(self, forecast: Forecast, shown: Sequence[Outcome]) -> Numbers:
        """The fields and facts that end as one of several numbers. A fact that does not change counts as it was."""
        found: dict[tuple[str, str], dict[Any, Fraction]] = {}
        for each in shown:
            if each.kind == "field" or (each.kind == "changed" and each.name in self.state.facts):
                found.setdefault((each.kind, each.name), {})[each.value] = forecast.chances[each]
        refused = sum(chance for each, chance in forecast.chances.items() if each.kind == "refused")
        for (kind, name), values in found.items():
            if kind == "changed" and (rest := 1 - forecast.unexplored - refused - sum(values.values())):
                values[self.state.facts[name]] = rest
        return {key: each for key, each in found.items() if len(each) > 2 and all(type(n) is int for n in each)}

    def _for_moment(
        self, forecast: Forecast, outcomes: Sequence[Outcome], shown: Sequence[Outcome], numbers: Numbers
    ) -> list[str]:
        lines, unexplored = [], forecast.unexplored
        unless = ", unless it is refused" if any(each.kind == "refused" for each in shown) else ""
        for (kind, name), values in numbers.items():
            total, mean = lcm(*(each.denominator for each in values.values())), _mean(values)
            ways = {value: int(chance * total) for value, chance in values.items()}
            exactly = f" ({mean})" if mean.denominator > 1 and fraction(mean) else ""
            average = "" if unexplored else f", on average {float(mean):.2f}".removesuffix(".00") + exactly + unless
            title = english.capitalised(Subject(self._field(kind, name)).noun)
            lines += ["", f"{title}{average}:", *distribution("", ways, total, _MOST_IN_FULL, unexplored)]
        others = [each for each in shown if each[:2] not in numbers]
        for kind, title in _HEADINGS.items():
            rows = [("", forecast.chances[each], self.outcome(each)) for each in others if each.kind == kind]
            lines += ["", f"{title}:", *charted(rows, unexplored, Fraction(1))] if rows else []
        settled = (each for each in outcomes if each.kind == "field" and each not in shown)
        sure = "; ".join(self.outcome(each) for each in settled if each.value is not None and each.value is not False)
        lines += ["", *textwrap.wrap(f"In every case: {sure}.", 100)] if sure else []
        return lines + ([] if shown else ["", "Nothing is left to chance."])

    def _field(self, kind: str, name: str) -> Field:
        owner, _, part = name.rpartition(".")
        if kind == "field":
            found = self.moment.field(name) if self.moment else None
        else:
            found = self.pack.things[self.state.things[owner].kind].field(part) if owner else self.pack.facts[name]
        return found or Field(part, "")

    def outcome(self, outcome: Outcome) -> str:
        kind, name, value = outcome
        if kind == "drawn":
            return f"{Lexicon(self.pack).rule(name)}: {_FATES[str(value)]}"
        if kind == "removed":
            return self._labels[name]
        if kind in ("field", "changed"):
            return self._is(self._field(kind, name), value, self._labels.get(name.rpartition(".")[0], ""))
        return str(value) if kind == "refused" else "No row comes up"

    def _value(self, value: t.Value, kind: str) -> str:
        return words_for(Run(program_of(self.pack), self.state, Inputs()), value, kind)

    def _is(self, field: Field, value: t.Value, owner: str = "") -> str:
        subject = Subject(field, owner)
        if field.type == t.YES_NO:
            return subject.statement(bool(value))
        words = self._value(value, field.type)
        if field.type == t.MODIFIER or t.element_of(field.type):
            return f"{subject.noun}: {words}"
        return f"{subject.noun} {'are' if english.is_plural(subject.noun) else 'is'} {words}"


def _mean(values: Mapping[int, Fraction]) -> Fraction:
    return sum((value * chance for value, chance in values.items()), Fraction(0)) / sum(values.values())
