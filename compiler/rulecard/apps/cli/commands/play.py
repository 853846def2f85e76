from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulecard.apps.cli.campaigns import campaign_option, game_option, opened
from rulecard.apps.cli.common import load_or_exit, pack_argument, say
from rulecard.model.diagnostics import closest, listed
from rulecard.wording import english

if TYPE_CHECKING:
    from rulecard.game.store.campaign import Campaign, SavedGame


@click.command("play")
@pack_argument
@campaign_option("Keep the game in this file. Without it, in one in your own data folder.")
@game_option
@click.option("--seed", type=int, help="For a new game: where `roll` takes its dice from.")
def command(pack_name: str, campaign_path: Path | None, game_name: str | None, seed: int | None) -> None:
    """Play at the table: say what happens, and be told what to do.

    It remembers which rules are held, waiting and in force. It rolls only when you type `roll`. Every step is
    saved as you take it, and the same command goes on where you stopped.

    \b
    Examples:
      rulecard play tft
      rulecard play house.rules --campaign group.db --game "Lucky Penny"
      rulecard play troopers
    """
    from rulecard.apps.terminal.terminal import play
    from rulecard.game.companion.companion import Companion
    from rulecard.game.telling import Line

    pack, loaded = load_or_exit(pack_name)
    with opened(campaign_path, create=True) as campaign:
        name = pack.name if game_name is None else game_name
        is_new = name not in campaign
        game = campaign.open(name, pack, seed=seed)
        if seed is not None and game.seed != seed:
            raise click.ClickException("This game keeps the seed that it began with. Name a new one with --game.")
        notes = _opening(campaign, game, is_new, named=game_name is not None)
        companion = Companion(game, {file: source.text for file, source in loaded.sources.items()})
        play(companion, [Line("heading", game.pack.title), *(Line("note", each) for each in notes)])
        say(f"“{game.name}” is saved in {campaign.path}.", err=True)


def _opening(campaign: "Campaign", game: "SavedGame", is_new: bool, named: bool) -> Iterator[str]:
    from rulecard.game.companion.commands import word_for
    from rulecard.game.companion.new_rules import starting_moment, what_changed

    yield f"{'New game' if is_new else 'Going on with'} “{game.name}”, saved in {campaign.path}."
    others = [each.name for each in campaign.games() if each.name != game.name and each.title == game.pack.title]
    if is_new and named and (near := closest(game.name, others)):
        yield f"There is also a game “{near}”. If you meant that one, quit and start again."
    elif others and not named:
        yield f"Other games, for --game: {listed([*others[:5], 'more'] if len(others) > 5 else others)}."
    if not game.position.rules.same_as(game.current):
        current, what = game.current.pack, what_changed(game)
        if start := starting_moment(current):
            period = english.spaced(current.longest_period)
            yield f"{what} This {period} keeps its rules; `{word_for(start)}` starts one with the new ones."
        else:
            yield f"{what} This game keeps its rules; name another with --game for the new ones."
    yield "Type `help` for the commands."
