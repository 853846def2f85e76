"""What the subcommands that use a campaign file share. The store is imported only when a file is opened."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulecard.language.diagnostics import plain

if TYPE_CHECKING:
    from rulecard.game.journal.log import Log
    from rulecard.game.store.campaign import Campaign

game_option = click.option("--game", "game_name", metavar="NAME", help="Which game of the campaign.")


def campaign_option(
    text: str = "The campaign file. Without it, the one that `rulecard play` saves to.",
) -> Callable[[Any], Any]:
    return click.option("--campaign", "campaign_path", metavar="FILE", type=click.Path(path_type=Path), help=text)


def default_campaign() -> Path:
    if chosen := os.environ.get("RULECARD_CAMPAIGN"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("rulecard", appauthor=False) / "games.db"


@contextmanager
def opened(path: Path | None, create: bool = False) -> Iterator["Campaign"]:
    """The open campaign. Whatever goes wrong with the file ends the command, with its message."""
    from rulecard.analysis.diff import summaries
    from rulecard.game.store.campaign import Campaign
    from rulecard.game.store.database import StoreError

    if path is None:
        path = default_campaign()
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
        elif not path.exists():
            raise click.ClickException(
                "No game has been saved yet. Start one with `rulecard play`, or give --campaign."
            )
    try:
        with Campaign(path, create, summaries) as campaign:
            yield campaign
    except StoreError as error:
        hint = " Name another game with --game." if error.code == "other-pack" else ""
        raise click.ClickException(plain(f"{error}{hint}")) from None


def logs_or_exit(path: Path) -> "list[Log]":
    """The games of a log file, played again and so verified."""
    from rulecard.game.journal.log import LOG_BYTES, LogError, read_logs
    from rulecard.language.decoding import read_text
    from rulecard.model.diagnostics import Mistake

    if is_campaign(path):
        raise click.ClickException(plain(f"{path} is a campaign, not a log. `rulecard games export` makes a log."))
    try:
        return read_logs(read_text(path, str(path), LOG_BYTES))
    except LogError as error:
        verdict = " does not hold" if error.code == "does-not-hold" else " can't be read"
        raise click.ClickException(plain(f"{path}{verdict}. {error}")) from None
    except Mistake as mistake:
        raise click.ClickException(plain(f"{path}: {mistake}")) from None


def is_campaign(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
