import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from rulecard.apps.cli.campaigns import (
    campaign_option,
    default_campaign,
    game_option,
    is_campaign,
    logs_or_exit,
    opened,
)
from rulecard.apps.cli.common import count, say
from rulecard.apps.cli.outputs import check_not_games_in_use, check_outputs, force_option
from rulecard.language.diagnostics import plain
from rulecard.language.writing import write_atomically
from rulecard.model.diagnostics import suggest

if TYPE_CHECKING:
    from rulecard.game.journal.journal import Journal
    from rulecard.game.journal.log import Log
    from rulecard.game.store.campaign import Campaign

_BY_SUFFIX = {".html": "html", ".htm": "html", ".bbcode": "bbcode", ".bb": "bbcode"}


def _mission(context: click.Context, parameter: click.Parameter, text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text.lower() == "all":
        return "all"
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
        raise click.BadParameter("Give a number from 1 up, or `all`.")
    return int(text)


@click.command("report")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@campaign_option()
@game_option
@click.option("--mission", metavar="N|all", callback=_mission, help="Which one. Without it, the latest.")
@click.option("--group", is_flag=True, help="Sum up every game, for the game master.")
@click.option("--format", "form", type=click.Choice(["markdown", "bbcode", "html"]), help="Or go by -o's ending.")
@click.option("--as", "viewer", metavar="PLAYER|gm", help="Show this player's secrets, or all. Without it, none.")
@click.option("--verify", is_flag=True, help="Play the games again from their logs, and say whether they hold.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@force_option
def command(
    file: Path | None,
    campaign_path: Path | None,
    game_name: str | None,
    mission: int | Literal["all"] | None,
    group: bool,
    form: str | None,
    viewer: str | None,
    verify: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Write an account of a game, fit to post, or a summary of a group's games.

    FILE is an exported log or a campaign. If it holds several games and you name none, you get the summary.
    With no file at all, you get the game that you played last.

    \b
    Examples:
      rulecard report --format bbcode
      rulecard report --campaign group.db --game "Lucky Penny" --mission 3 -o penny.html
      rulecard report --campaign group.db --group
      rulecard report penny.jsonl --verify
    """
    if file and campaign_path:
        raise click.UsageError("Give FILE or --campaign, not both.")
    if group and (game_name or viewer):
        raise click.UsageError("--group sums up every game, and shows no secrets. Leave out --game and --as.")
    if verify and output:
        raise click.UsageError("--verify writes no report. Leave out -o.")
    check_not_games_in_use(output, file or campaign_path or default_campaign())
    check_outputs([output], force)
    form = form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "markdown")
    if file and not is_campaign(file):
        logs = _chosen(logs_or_exit(file), game_name, file)
        if verify:
            for log in logs:
                _holds(log)
            return
        text = _report({log.name: log.journal for log in logs}, file.stem, group, form, mission, viewer)
    else:
        with opened(file or campaign_path) as campaign:
            listed = sorted(campaign.games(), key=lambda each: each.played)
            if not listed:
                raise click.ClickException(plain(f"{campaign.path} has no games."))
            if game_name is None and not (file or campaign_path or group or verify):
                game_name = listed[-1].name
            names = sorted((each.name for each in listed), key=str.casefold) if game_name is None else [game_name]
            games = {(game := campaign.open(name)).name: game for name in names}
            if verify:
                _verify(campaign, games)
                return
            text = _report(games, campaign.path.stem, group, form, mission, viewer)
    if output:
        write_atomically(output, text)
        say(f"Wrote {output}.", err=True)
    else:
        sys.stdout.write(text)


def _chosen(logs: "list[Log]", name: str | None, file: Path) -> "list[Log]":
    from dataclasses import replace

    logs = [replace(log, name=log.name or file.stem) for log in logs]
    if name is None:
        return logs
    if found := [log for log in logs if log.name.casefold() == name.casefold()]:
        return found
    hint = suggest(name, [log.name for log in logs])
    raise click.ClickException(plain(f"There is no game “{name}” in {file}. {hint}".strip()))


def _report(
    games: "Mapping[str, Journal]",
    title: str,
    group: bool,
    form: str,
    mission: int | Literal["all"] | None,
    viewer: str | None,
) -> str:
    from rulecard.publish.reports.reports import NoSuchMission, group_report, mission_report

    if group or len(games) > 1:
        return group_report(games, title, form, mission)
    [(name, game)] = games.items()
    viewers = {"gm": ""} | {each: each for each in game.pack.player_names}
    if viewer is not None and viewer.lower() not in viewers:
        raise click.ClickException(plain(f"There is no player `{viewer}`. {suggest(viewer, viewers)}".strip()))
    try:
        return mission_report(game, name, form, mission, None if viewer is None else viewers[viewer.lower()])
    except NoSuchMission as error:
        raise click.ClickException(plain(str(error))) from None


def _verify(campaign: "Campaign", games: "Mapping[str, Journal]") -> None:
    from rulecard.game.journal.log import LogError, verified

    campaign.database.check_whole()
    failed = False
    for name, game in games.items():
        try:
            _holds(verified(game, name))
        except LogError as error:
            say(f"{name} does not hold. {error}")
            failed = True
    if failed:
        raise SystemExit(1)


def _holds(log: "Log") -> None:
    requests = [entry["request"] for entry in log.journal.entries()]
    overrides, undos = sum("override" in each for each in requests), sum(each["op"] == "undo" for each in requests)
    say(f"{log.name} holds: {count(len(requests), 'step')}, {count(overrides, 'override')}, {count(undos, 'undo')}.")
    if earlier := log.earlier_steps:
        steps = "It was" if earlier == len(requests) else f"{count(earlier, 'step')} of it"
        verb = "" if earlier == len(requests) else " was" if earlier == 1 else " were"
        say(f"  {steps}{verb} played under an earlier release, and checked by the rules as that release ran them.")
    if log.reworded:
        lines = count(len(log.reworded), "line")
        say(f"  The words of {lines}, from line {log.reworded[0]:,}, are not those that the rules give now.")
