"""Exact odds and simulation, behind `odds` and the methods of `Pack`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.findings import findings
from rulecard.analysis.forecasts import after_signal, next_draw
from rulecard.analysis.notation import BadDice, read_dice, type_of_dice
from rulecard.analysis.odds import NoOdds, row_chances, ways_of
from rulecard.analysis.simulation import SimulationError, script_named, simulate
from rulecard.analysis.situations import BadQuery, known_name
from rulecard.api.errors import Refused
from rulecard.api.naming import column_named, table_named
from rulecard.api.results import Forecast, Outcome
from rulecard.engine import step as engine
from rulecard.engine.run import Inputs
from rulecard.game.actions import SetFacts, Signal
from rulecard.game.stepping import step
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.wording.charts import by_column


def odds(dice: str) -> dict[int, Fraction]:
    """The chance of each result of dice such as "4d6 drop lowest", or of False and True for "2d6 >= 8"."""
    with _refusing():
        ways, kind = ways_of(read_dice(dice)), bool if type_of_dice(dice) == t.YES_NO else int
    return {
        kind(result): Fraction(number, total)
        for total in [sum(ways.values())]
        for result, number in sorted(ways.items())
    }


def row_odds(pack: Pack, name: str | None, modifier: int, column: str | None) -> dict[str, Fraction]:
    table = table_named(pack, name)
    if (at := column_named(pack, table, column)) is not None:
        table = by_column(pack, table)[at]
    with _refusing():
        return {row.name: chance for row, chance in row_chances(table, modifier)}


def forecast(
    pack: Pack, table: str | None, moment: str | None, data: Mapping[str, Any], facts: Mapping[str, Any]
) -> Forecast:
    assumptions = Assumptions(pack)
    with _refusing():
        start = step(pack, engine.first_state(pack), SetFacts(dict(facts)), Inputs(policy=assumptions.noting))
        if isinstance(start, engine.Refused):
            raise Refused(start.message, start.code, start.rule)
        if not isinstance(start, engine.Done):
            raise BadQuery(f"These facts lead to a roll: “{start.question.text}”")
        if moment is None:
            found = next_draw(pack, start.state, table_named(pack, table).name, assumptions)
        else:
            signal = Signal(known_name("moment", moment, pack.moments), dict(data))
            found = after_signal(pack, start.state, signal, assumptions)
    outcomes = tuple(Outcome(*each, chance) for each, chance in found.chances.items())
    return Forecast(outcomes, found.unexplored, tuple(assumptions.made))


def simulated(packs: list[Pack], script: str | None, runs: int, seed: int) -> dict[str, Any]:
    if runs < 1:
        raise ValueError(f"`runs` must be 1 or more, not {runs}.")
    with _refusing():
        name = script_named(packs, script)
        return findings(packs, name, seed, simulate(packs, name, runs, seed)).to_json()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (BadDice, BadQuery, SimulationError) as fault:
        raise Refused(str(fault), "bad-request") from None
    except NoOdds as reason:
        raise Refused(f"No exact odds: {reason}.", "limit") from None
