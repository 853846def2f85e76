import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from rulecard.analysis import situations
from rulecard.analysis.answers import Answer
from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.notation import BadDice
from rulecard.analysis.odds import NoOdds
from rulecard.analysis.queries import CutShort, ModifiedComparison, Queries, dice_odds, typed_signal
from rulecard.analysis.situations import BadQuery, Situation
from rulecard.analysis.walk.effort import TooManyStates
from rulecard.apps.cli.campaigns import campaign_option, game_option, opened
from rulecard.apps.cli.common import fail, json_option, load_or_exit, say, say_json, table_or_exit
from rulecard.apps.cli.progress import progress
from rulecard.apps.cli.typed import is_dice, read_pairs, set_option
from rulecard.game.actions import RollOn, Signal

MOST_TRIES = 100
_SIMULATE = "`rulecard simulate` gives estimates where exact odds are out of reach."


@dataclass(frozen=True)
class _Request:
    """The command's arguments and flags."""

    pack_name: str
    table_name: str | None
    modifier: int
    whole_draw: bool
    reach: str | None
    within: int | None
    between: tuple[str, ...]
    moment: str | None
    fields: dict[str, str]
    campaign_path: Path | None
    game_name: str | None
    example: str | None
    settings: dict[str, str]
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
@click.option(
    "--with", "fields", multiple=True, callback=read_pairs, metavar="FIELD=VALUE", help="A field of the --signal."
)
@campaign_option()
@game_option
@click.option("--after", "example", metavar="EXAMPLE", help="Start where this named example ends.")
@set_option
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
        _for_dice(request) if is_dice(request.pack_name) else _for_pack(request)
    except ModifiedComparison as fault:
        raise click.UsageError(str(fault)) from None
    except (BadDice, BadQuery) as fault:
        fail(str(fault))
    except TooManyStates as reason:
        fail(f"No exact odds: {reason}. {_SIMULATE}")
    except NoOdds as reason:
        fail(f"No odds: {reason}.")


def _for_dice(request: _Request) -> None:
    if request.table_name:
        raise click.UsageError('Put dice that have spaces in quotes, as in "2d6 + 1".')
    if request.follows_the_rules or request.is_saved or request.example or request.settings:
        raise click.UsageError("Dice alone take only --modifier and --json.")
    _show(request, dice_odds(request.pack_name, request.modifier, request.as_json))


def _for_pack(request: _Request) -> None:
    start = _situation(request)
    pack, assumptions = start.pack, Assumptions(start.pack, not request.no_hold, request.preferred)
    situation = situations.with_facts(start, request.settings, assumptions)
    answer: Answer | None
    with progress("Working out the odds", lambda share: f"{share:.0%} of the limit on work", 1) as tell:
        queries = Queries(situation, assumptions, tell)
        try:
            answer, fault = _answer(request, queries), None
        except CutShort as reason:
            answer, fault = reason.answer, f"{reason} {_SIMULATE}"
    if answer:
        _show(request, answer, queries.warnings)
    if fault:
        fail(fault)
    if answer and not request.follows_the_rules and pack.tables and not answer.data["tables"]:
        raise SystemExit(1)


def _answer(request: _Request, queries: Queries) -> Answer:
    pack = queries.situation.pack
    if not request.follows_the_rules:
        tables = [table_or_exit(pack, request.table_name)] if request.table_name else list(pack.tables.values())
        return queries.rows(tables, request.modifier)
    attempt: RollOn | Signal
    if request.moment is None:
        attempt = RollOn(table_or_exit(pack, request.table_name).name)
    else:
        attempt = typed_signal(pack, request.moment, request.fields)
    if request.reach is None:
        return queries.outcomes(attempt)
    return queries.reach(request.reach, attempt, request.within or 1, request.between)


def _situation(request: _Request) -> Situation:
    pack, _ = load_or_exit(request.pack_name)
    if request.is_saved:
        with opened(request.campaign_path) as campaign:
            return situations.saved_game(pack, campaign, request.game_name)
    return situations.after_example(pack, request.example) if request.example else situations.new_game(pack)


def _show(request: _Request, answer: Answer, warnings: Sequence[str] = ()) -> None:
    for warning in warnings:
        say(warning, err=True)
    if request.as_json:
        say_json(answer.data)
    else:
        say("\n".join(answer.lines))
