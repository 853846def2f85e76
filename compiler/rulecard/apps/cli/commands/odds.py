import sys
import textwrap
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import click

from rulecard.analysis import answers
from rulecard.analysis.answers import Answer, Words
from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.forecasts import Goal, Outcome, Reached, Reaching, after_signal, next_draw, rows_in_a_game
from rulecard.analysis.notation import BadDice, read_dice
from rulecard.analysis.odds import NeedsAGame, NoOdds, row_chances, ways_of
from rulecard.analysis.walking import TooManyStates
from rulecard.apps.cli import situations
from rulecard.apps.cli.campaigns import campaign_option, game_option
from rulecard.apps.cli.common import json_option, load_or_exit, say, say_json, table_or_exit
from rulecard.apps.cli.situations import Situation, fail, find
from rulecard.game.actions import RollOn, Signal
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon, Subject

MOST_TRIES = 100
_SIMULATE = "`rulecard simulate` gives estimates where exact odds are out of reach."


@dataclass(frozen=True)
class _Request:
    pack_name: str
    table_name: str | None
    modifier: int
    whole_draw: bool
    reach: str | None
    within: int | None
    between: tuple[str, ...]
    moment: str | None
    fields: tuple[str, ...]
    campaign_path: Path | None
    game_name: str | None
    example: str | None
    settings: tuple[str, ...]
    preferred: tuple[str, ...]
    no_hold: bool
    as_json: bool

    @property
    def is_saved(self) -> bool:
        return self.campaign_path is not None or self.game_name is not None

    @property
    def follows_the_rules(self) -> bool:
        return self.whole_draw or self.reach is not None or self.moment is not None

    def check_usage(self) -> None:
        for is_wrong, message in (
            (self.whole_draw and (self.reach or self.moment), "--next goes with neither --reach nor --signal."),
            (self.modifier and self.follows_the_rules, "--modifier is for a table's rows or for dice."),
            ((self.within or self.between) and not self.reach, "--within and --between go with --reach."),
            (self.fields and not self.moment, "--with goes with --signal."),
            (self.moment and self.table_name, "Give a TABLE or --signal, not both."),
            (self.example and self.is_saved, "Start from a saved game or from --after, not both."),
            (
                (self.preferred or self.no_hold) and not self.follows_the_rules,
                "--choose and --no-hold go with --next, --reach or --signal.",
            ),
        ):
            if is_wrong:
                raise click.UsageError(message)


@click.command("odds")
@click.argument("pack_name", metavar="PACK|DICE")
@click.argument("table_name", metavar="[TABLE]", required=False)
@click.option(
    "--modifier", "-m", type=click.IntRange(-(10**9), 10**9), default=0, metavar="N", help="Add this to the roll."
)
@click.option("--next", "whole_draw", is_flag=True, help="Follow the next draw through the rules, to where it ends.")
@click.option("--reach", metavar="NAME", help="The chance of coming to this table, row or yes/no fact.")
@click.option("--within", type=click.IntRange(1, MOST_TRIES), metavar="N", help="For --reach: in this many draws.")
@click.option("--between", multiple=True, metavar="MOMENT", help="For --reach: signal this between the draws.")
@click.option("--signal", "moment", metavar="MOMENT", help="What this moment removes and changes.")
@click.option("--with", "fields", multiple=True, metavar="FIELD=VALUE", help="A field of the --signal.")
@campaign_option()
@game_option
@click.option("--after", "example", metavar="EXAMPLE", help="Start where this named example ends.")
@click.option("--set", "settings", multiple=True, metavar="FACT=VALUE", help="State a fact first.")
@click.option("--choose", "preferred", multiple=True, metavar="OPTION", help="Take this whenever it is on offer.")
@click.option("--no-hold", is_flag=True, help="Hold nothing that could be held.")
@json_option
def command(**options: Any) -> None:
    """Show exact odds: of dice, of a table's rows, or of what the rules will do next.

    --next, --reach and --signal follow the rules from a new game, a saved game or an example, and list what they
    had to assume. With a saved game alone, --next is understood. TABLE is then the pack's first, unless named.

    \b
    Examples:
      rulecard odds "4d6 keep highest 3"
      rulecard odds tft table_a --modifier +1
      rulecard odds tft --next --set in_formation=no
      rulecard odds tft --game "Memphis Belle"
      rulecard odds tft --reach table_a --within 2
    """
    request = _Request(**options)
    if request.is_saved and not (request.follows_the_rules or request.modifier):
        request = replace(request, whole_draw=True)
    request.check_usage()
    click.get_current_context().call_on_close(partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    sys.set_int_max_str_digits(0)  # an exact fraction may have thousands of digits
    try:
        _for_dice(request) if situations.is_dice(request.pack_name) else _for_pack(request)
    except TooManyStates as reason:
        fail(f"No exact odds: {reason}. {_SIMULATE}")
    except NoOdds as reason:
        fail(f"No odds: {reason}.")


def _for_dice(request: _Request) -> None:
    if request.table_name:
        raise click.UsageError('Put dice that have spaces in quotes, as in "2d6 + 1".')
    if request.follows_the_rules or request.is_saved or request.example or request.settings:
        raise click.UsageError("Dice alone take only --modifier and --json.")
    try:
        dice = read_dice(request.pack_name)
    except BadDice as fault:
        fail(str(fault))
    name, ways = " ".join(request.pack_name.split()), ways_of(dice)
    if request.modifier:
        if dice.type == t.YES_NO:
            raise click.UsageError('Write the modifier into the comparison, as in "2d6+1 >= 8".')
        name = f"({name}){request.modifier:+}"
        ways = {result + request.modifier: number for result, number in ways.items()}
    _show(request, answers.for_dice(name, ways, request.as_json))


def _for_pack(request: _Request) -> None:
    pack, _ = load_or_exit(request.pack_name)
    if request.is_saved:
        situation = situations.saved_game(pack, request.campaign_path, request.game_name)
    else:
        situation = situations.after_example(pack, request.example) if request.example else situations.new_game(pack)
    assumptions = Assumptions(situation.pack, not request.no_hold, request.preferred)
    question = _Question(request, situations.with_facts(situation, request.settings, assumptions), assumptions)
    if request.reach is not None:
        question.reach(request.reach)
    elif request.follows_the_rules:
        question.forecast()
    else:
        question.rows()


def _show(request: _Request, answer: Answer) -> None:
    say_json(answer.data) if request.as_json else say("\n".join(answer.lines))


class _Question:
    def __init__(self, request: _Request, situation: Situation, assumptions: Assumptions) -> None:
        self.request, self.assumptions = request, assumptions
        self.pack, self.state, self.origin = situation

    def rows(self) -> None:
        pack, modifier, name = self.pack, self.request.modifier, self.request.table_name
        tables = [table_or_exit(pack, name)] if name else list(pack.tables.values())
        found: list[Answer] = []
        read: set[str] | None = None  # the facts, if any table's roll depends on the game
        for table in tables:
            try:
                try:
                    rows = row_chances(table, modifier)
                except NeedsAGame:
                    forecast = rows_in_a_game(pack, self.state, table, modifier, self.assumptions)
                    rows = [(row, forecast.chances.get(Outcome("drawn", row.name), Fraction(0))) for row in table.rows]
                    read = forecast.relevant | (read or set())
                found.append(answers.for_table(table, rows, modifier))
            except NoOdds as reason:
                say(f"No odds for {table.title}: {reason}.", err=True)
        text = "\n\n".join("\n".join(each.lines) for each in found) if tables else f"{pack.title} has no tables."
        answer = Answer({"tables": [each.data for each in found]}, [text])
        _show(self.request, answer if read is None else self._with_grounds(answer, read))
        raise SystemExit(bool(tables) and not found)

    def forecast(self) -> None:
        attempt = self._attempt()
        if isinstance(attempt, Signal):
            moment = self.pack.moments[attempt.moment]
            forecast = after_signal(self.pack, self.state, attempt, self.assumptions)
            heading = Words(self.pack, self.state, moment).occasion(forecast)
        else:
            moment, forecast = None, next_draw(self.pack, self.state, attempt.table, self.assumptions)
            heading = f"The next draw on {self.pack.tables[attempt.table].title}"
        if len(forecast.chances) == 1 and (only := next(iter(forecast.chances))).kind == "refused":
            fail(str(only.value))
        answer = Words(self.pack, self.state, moment).for_forecast(heading, forecast)
        _show(self.request, self._with_grounds(answer, forecast.relevant))

    def reach(self, name: str) -> None:
        attempt, (goal, heading) = self._attempt(), _goal(self.pack, name)
        between = [Signal(find("moment", each, self.pack.moments)) for each in self.request.between]
        reaching = Reaching(self.pack, self.state, goal, attempt, between, self.assumptions)
        found: list[Reached] = []
        too_many = None
        try:
            found.extend(reaching.within(self.request.within or 1))
        except TooManyStates as reason:
            too_many = reason
        if isinstance(attempt, RollOn):
            noun, heading = "draw", f"{heading}, drawing on {self.pack.tables[attempt.table].title}"
        else:
            noun, heading = "signal", f"{heading}, signalling {attempt.moment}"
        heading += f", with {english.series([each.moment for each in between])} in between" if between else ""
        for message in reaching.refusals:
            self.assumptions.made[f"A refused request changes nothing, and counts as a miss: “{message}”"] = None
        if found:
            answer = answers.for_reaching(heading, noun, found)
            _show(self.request, self._with_grounds(answer, reaching.walk.relevant))
        if too_many:
            tries = english.counted(str(len(found) + 1), noun, f"{noun}s")
            fail(f"No exact odds for {tries}: {too_many}. {_SIMULATE}")

    def _attempt(self) -> RollOn | Signal:
        if self.request.moment is None:
            return RollOn(table_or_exit(self.pack, self.request.table_name).name)
        moment = self.pack.moments[find("moment", self.request.moment, self.pack.moments)]
        fields = {each.name: each if each.type else self.pack.facts[each.name] for each in moment.fields}
        return Signal(moment.name, situations.assignments("--with", self.request.fields, fields))

    def _with_grounds(self, answer: Answer, read: set[str]) -> Answer:
        """Odds through state are never shown without what they rest on."""
        known, assumed = Words(self.pack, self.state).known(read), list(self.assumptions.made)
        for word in self.request.preferred:
            if word not in self.assumptions.offered:
                say(f"--choose {word}: no choice had that option.", err=True)
        lines = ["", *textwrap.wrap(" ".join([f"Starting from {self.origin}.", *known]), 100)]
        lines += ["Assumed:", *(f"  {each}" for each in assumed)] if assumed else ["Nothing had to be assumed."]
        return Answer(answer.data | {"from": self.origin, "known": known, "assumed": assumed}, answer.lines + lines)


def _goal(pack: Pack, name: str) -> tuple[Goal, str]:
    """The goal, and a heading for it."""
    goals = {
        fact.name: (Goal("fact", fact.name), f"The chance that {Subject(fact).statement(True)}")
        for fact in pack.facts.values()
        if fact.type == t.YES_NO
    }
    for row in pack.rules.values():
        if row.table:
            goals[row.name] = goals[row.ref] = Goal("rule", row.name), f"Reaching {Lexicon(pack).rule(row.name)}"
    goals |= {table.name: (Goal("table", table.name), f"Reaching {table.title}") for table in pack.tables.values()}
    return goals[find("table, row or yes/no fact", " ".join(name.split()), goals)]
