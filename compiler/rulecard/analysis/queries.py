"""What can be asked about odds: of dice, of a table's rows, and of what the rules will do from a situation."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from rulecard.analysis import answers
from rulecard.analysis.answers import Answer
from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.forecast_words import Words
from rulecard.analysis.forecasts import (
    Forecast,
    Goal,
    Reached,
    Reaching,
    after_signal,
    next_draw,
    rows_in_a_game,
)
from rulecard.analysis.notation import read_dice, type_of_dice
from rulecard.analysis.odds import NeedsAGame, NoOdds, row_chances, ways_of
from rulecard.analysis.situations import BadQuery, Situation, known_name
from rulecard.analysis.walk.effort import Progress, TooManyStates
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.game.actions import RollOn, Signal
from rulecard.game.typed_values import parse_values
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.model.vocabulary import Moment
from rulecard.wording import english
from rulecard.wording.charts import by_column
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon


class ModifiedComparison(BadQuery):
    """A modifier was given for dice whose result is yes or no."""


class CutShort(Exception):
    """A run of tries grew too large to follow. `answer` has the odds as far as they got, if they got anywhere."""

    def __init__(self, message: str, answer: Answer | None) -> None:
        super().__init__(message)
        self.answer = answer


def dice_odds(text: str, modifier: int, as_json: bool) -> Answer:
    """The odds of dice typed on their own. Raises `BadDice`, `NoOdds` or `ModifiedComparison`."""
    dice = read_dice(text)
    name, ways = " ".join(text.split()), ways_of(dice)
    if modifier:
        if type_of_dice(text) == t.YES_NO:
            raise ModifiedComparison('Write the modifier into the comparison, as in "2d6+1 >= 8".')
        name = f"({name}){modifier:+}"
        ways = {result + modifier: number for result, number in ways.items()}
    return answers.for_dice(name, ways, as_json)


def typed_signal(pack: Pack, name: str, typed: Mapping[str, str]) -> Signal:
    """The signal of a moment, with its fields as they were typed."""
    moment = pack.moments[known_name("moment", name, pack.moments)]
    fields = {each.name: each if each.type else pack.facts[each.name] for each in moment.fields}
    return Signal(moment.name, parse_values(typed, fields))


@dataclass
class Queries:
    """Odds from one situation. Each query may raise `BadQuery`, `NoOdds` or `TooManyStates`."""

    situation: Situation
    assumptions: Assumptions
    progress: Progress | None = None
    warnings: list[str] = field(default_factory=list)

    def rows(self, tables: Sequence[Table], modifier: int = 0) -> Answer:
        """The chance of each row. A table that has no odds is left out, with a warning."""
        pack, state, _ = self.situation
        found: list[Answer] = []
        read: set[str] | None = None  # the facts, if any table's roll depends on the game
        for table in [column for each in tables for column in by_column(pack, each)]:
            try:
                try:
                    rows = row_chances(table, modifier)
                except NeedsAGame:
                    if pack.tables[table.name].grid:
                        raise
                    forecast = rows_in_a_game(pack, state, table, modifier, self.assumptions)
                    rows = [(row, forecast.chances.get(Outcome("drawn", row.name), Fraction(0))) for row in table.rows]
                    read = forecast.relevant | (read or set())
                found.append(answers.for_table(table, rows, modifier))
            except NoOdds as reason:
                self.warnings.append(f"No odds for {table.title}: {reason}.")
        text = "\n\n".join("\n".join(each.lines) for each in found) if tables else f"{pack.title} has no tables."
        answer = Answer({"tables": [each.data for each in found]}, [text])
        return answer if read is None else self._with_grounds(answer, read)

    def outcomes(self, attempt: RollOn | Signal) -> Answer:
        """The chance of each thing that one draw or signal can lead to."""
        pack, state, _ = self.situation
        if isinstance(attempt, RollOn):
            forecast = next_draw(pack, state, attempt.table, self.assumptions, self.progress)
            return self._for_forecast(f"The next draw on {pack.tables[attempt.table].title}", forecast, None)
        moment = pack.moments[attempt.moment]
        forecast = after_signal(pack, state, attempt, self.assumptions, self.progress)
        return self._for_forecast(Words(pack, state, moment).occasion(forecast), forecast, moment)

    def reach(self, name: str, attempt: RollOn | Signal, within: int = 1, between: Sequence[str] = ()) -> Answer:
        """The chance of coming to a table, a row or a yes/no fact within each number of tries. Raises `CutShort`."""
        pack, state, _ = self.situation
        goal, heading = _goal(pack, name)
        signals = [Signal(known_name("moment", each, pack.moments)) for each in between]
        if isinstance(attempt, RollOn):
            noun, heading = "draw", f"{heading}, drawing on {pack.tables[attempt.table].title}"
        else:
            noun, heading = "signal", f"{heading}, signalling {attempt.moment}"
        if signals:
            heading += f", with {english.series([each.moment for each in signals])} in between"
        reaching = Reaching(pack, state, goal, attempt, signals, self.assumptions, self.progress)
        found: list[Reached] = []

        def so_far() -> Answer:
            for message in reaching.refusals:
                self.assumptions.made[f"A refused request changes nothing, and counts as a miss: “{message}”"] = None
            answer = answers.for_reaching(heading, noun, found, reaching.walk.loops)
            return self._with_grounds(answer, reaching.walk.relevant)

        try:
            found.extend(reaching.within(within))
        except TooManyStates as reason:
            tries = english.counted(str(len(found) + 1), noun, f"{noun}s")
            raise CutShort(f"No exact odds for {tries}: {reason}.", so_far() if found else None) from None
        return so_far()

    def _for_forecast(self, heading: str, forecast: Forecast, moment: Moment | None) -> Answer:
        if len(forecast.chances) == 1 and (only := next(iter(forecast.chances))).kind == "refused":
            raise BadQuery(str(only.value))
        words = Words(self.situation.pack, self.situation.state, moment)
        return self._with_grounds(words.for_forecast(heading, forecast), forecast.relevant)

    def _with_grounds(self, answer: Answer, read: set[str]) -> Answer:
        """The answer with what it rests on: where it starts, the facts that it read, and what was assumed."""
        pack, state, origin = self.situation
        known, assumed = Words(pack, state).known(read), list(self.assumptions.made)
        unused = [word for word in self.assumptions.preferred if word not in self.assumptions.offered]
        self.warnings += [f"--choose {word}: no choice had that option." for word in unused]
        lines = ["", *textwrap.wrap(" ".join([f"Starting from {origin}.", *known]), 100)]
        lines += ["Assumed:", *(f"  {each}" for each in assumed)] if assumed else ["Nothing had to be assumed."]
        return Answer(answer.data | {"from": origin, "known": known, "assumed": assumed}, answer.lines + lines)


def _goal(pack: Pack, name: str) -> tuple[Goal, str]:
    """The goal of this name, and a heading for it."""
    goals = {
        fact.name: (Goal("fact", fact.name), f"The chance that {Subject(fact).statement(True)}")
        for fact in pack.facts.values()
        if fact.type == t.YES_NO
    }
    for row in pack.rules.values():
        if row.table:
            goals[row.name] = goals[row.ref] = Goal("rule", row.name), f"Reaching {Lexicon(pack).rule(row.name)}"
    goals |= {table.name: (Goal("table", table.name), f"Reaching {table.title}") for table in pack.tables.values()}
    return goals[known_name("table, row or yes/no fact", " ".join(name.split()), goals)]
