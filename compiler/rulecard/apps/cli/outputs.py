"""What a command may write over. A rule file or a campaign is someone's only copy, and takes `--force`."""

from collections.abc import Iterable
from pathlib import Path

import click

from rulecard.apps.cli.campaigns import is_campaign
from rulecard.apps.cli.common import fail
from rulecard.language.loading import Loaded, load

force_option = click.option("--force", is_flag=True, help="Replace even a rule file or a campaign.")


def check_outputs(
    paths: Iterable[Path | None], force: bool, loaded: Iterable[Loaded] = (), keep_all: bool = False
) -> None:
    """End the command, unless `force`, if one of these paths is a rule file, a campaign or, with `keep_all`, any file.

    The files of the `loaded` packs are rule files whatever they are called.
    """
    sources = [source.path for each in loaded for source in each.sources.values()]
    for path in filter(None, paths):
        if path.is_dir():
            fail(f"{path} is a folder. Name a file.")
        if force or not path.exists():
            continue
        if is_campaign(path):
            fail(f"{path} is a campaign, and holds games. Write to another file or, to replace it, add --force.")
        if keep_all:
            fail(f"{path} exists already. To replace it, add --force.")
        if is_among(path, sources) or _is_rule_file(path):
            fail(f"{path} is a rule file. Write to another file or, to replace it, add --force.")


def check_not_games_in_use(output: Path | None, games: Path) -> None:
    """End the command if it would write over the very campaign or log that it reads. No flag allows that."""
    if output and is_among(output, [games]):
        kind = "is a campaign, and holds games" if is_campaign(games) else "holds games"
        fail(f"{output} {kind} that this command reads. Write to another file.")


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether the path leads to one of these files, by whatever spelling or link."""
    return path.exists() and any(each.exists() and each.samefile(path) for each in others)


def _is_rule_file(path: Path) -> bool:
    """By its ending or, under the endings that a text editor gives, by whether it is a pack."""
    path = path.resolve()
    if path.name.lower().endswith((".rules", ".rules.txt")):
        return True
    if path.suffix.lower() not in ("", ".txt") or not path.is_file():
        return False
    pack = load(path).pack
    return bool(pack and pack.declarations)
