import json
import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from rulecard.apps.cli.campaigns import campaign_option, default_campaign, logs_or_exit, opened
from rulecard.apps.cli.common import count, json_option, say
from rulecard.apps.cli.outputs import check_not_games_in_use, check_outputs, force_option
from rulecard.language.writing import write_atomically


@click.group("games", invoke_without_command=True)
@campaign_option()
@json_option
@click.pass_context
def command(context: click.Context, campaign_path: Path | None, as_json: bool) -> None:
    """List a campaign's games, or export and import them.

    \b
    Examples:
      rulecard games --campaign group.db
      rulecard games export --game "Lucky Penny" -o penny.jsonl
      rulecard games import penny.jsonl --campaign group.db
    """
    context.obj = campaign_path
    if context.invoked_subcommand is None:
        context.invoke(list_games, campaign_path=campaign_path, as_json=as_json)


@command.command("list")
@campaign_option()
@json_option
@click.pass_obj
def list_games(outer_path: Path | None, campaign_path: Path | None, as_json: bool) -> None:
    """List the games, and where each has got to.

    \b
    Example:
      rulecard games list --campaign group.db --json
    """
    from rulecard.game.journal.places import place_words

    with opened(campaign_path or outer_path) as campaign:
        games: list[dict[str, Any]] = []
        for each in campaign.games():
            game = campaign.open(each.name)
            games.append(
                each._asdict()
                | {"at": place_words(game.place) or count(each.revision, "step"), "asking": bool(game.question)}
            )
        say(f"{count(len(games), 'game')} in {campaign.path}", err=True)
    if as_json:
        click.echo(json.dumps({"games": games}, indent=2))
        return
    rows = [
        (
            each["name"],
            f"{each['at']}, in mid-question" if each["asking"] else each["at"],
            f"{datetime.fromisoformat(each['played']).astimezone():%Y-%m-%d %H:%M}",
            each["title"],
        )
        for each in games
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


@command.command("export")
@campaign_option()
@click.option("--game", "names", metavar="NAME", multiple=True, help="A game to export. Without it, all are.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@force_option
@click.pass_obj
def export_games(
    outer_path: Path | None, campaign_path: Path | None, names: tuple[str, ...], output: Path | None, force: bool
) -> None:
    """Write games as JSON lines, with their rules, dice and secrets.

    \b
    Example:
      rulecard games export --campaign group.db -o backup.jsonl
    """
    from rulecard.game.journal.log import log_lines

    check_not_games_in_use(output, campaign_path or outer_path or default_campaign())
    check_outputs([output], force)
    with opened(campaign_path or outer_path) as campaign:
        games = {(game := campaign.open(name)).name: game for name in names or (each.name for each in campaign.games())}
        text = "".join(line for name, game in games.items() for line in log_lines(game, name))
    if output:
        write_atomically(output, text)
        say(f"Wrote {count(len(games), 'game')} to {output}.", err=True)
    else:
        sys.stdout.write(text)


@command.command("import")
@click.argument("files", metavar="FILE…", nargs=-1, required=True, type=click.Path(path_type=Path))
@campaign_option()
@click.option("--game", "name", metavar="NAME", help="Call the game this, not what its log calls it.")
@click.pass_obj
def import_games(
    outer_path: Path | None, files: tuple[Path, ...], campaign_path: Path | None, name: str | None
) -> None:
    """Add the games of exported logs, after playing each again to see that it holds.

    A log of a game that is already there brings it up to date, if it goes on from where that game stands.

    \b
    Example:
      rulecard games import penny.jsonl --campaign group.db
    """
    logs = [replace(log, name=log.name or file.stem) for file in files for log in logs_or_exit(file)]
    if name is not None:
        if len(logs) > 1:
            raise click.UsageError(f"--game names one game, and there are {len(logs)} to import.")
        logs = [replace(logs[0], name=name)]
    with opened(campaign_path or outer_path, create=True) as campaign:
        for log, added in zip(logs, campaign.add(logs), strict=True):
            say(f"{log.name}: {count(added, 'new step')} in {campaign.path}.", err=True)
