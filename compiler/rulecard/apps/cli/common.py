"""What the subcommands share."""

import importlib.util
import json
from typing import Any, NoReturn

import click

from rulecard.language.diagnostics import DiagnosticWriter, plain
from rulecard.language.loading import Loaded, load
from rulecard.model.diagnostics import suggest
from rulecard.model.pack import Pack
from rulecard.model.rules import Table

MOST_SHOWN = 100

pack_argument = click.argument("pack_name", metavar="PACK")
json_option = click.option("--json", "as_json", is_flag=True, help="Write the result as JSON.")


def say(text: str = "", err: bool = False) -> None:
    """Print text that may hold a user's words."""
    click.echo(plain(text), err=err)


def say_json(body: Any) -> None:
    click.echo(json.dumps(body, indent=2))


def fail(message: str) -> NoReturn:
    """End the command with a message that may hold a user's words."""
    raise click.ClickException(plain(message.strip()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def needs_extra(extra: str, *modules: str) -> None:
    """Stop with the install line unless these modules, which the extra brings, are there."""
    if missing := [name for name in modules if importlib.util.find_spec(name) is None]:
        raise click.ClickException(
            f"This needs the `{extra}` extra, and {missing[0]} is not installed. In Rulecard's folder, run:\n"
            f'  pip install ".[{extra}]"\n'
            f'If you installed with pipx or uv: pipx install --force ".[{extra}]" or uv tool install ".[{extra}]"'
        )


def show_diagnostics(loaded: Loaded, warnings: bool = True) -> None:
    writer = DiagnosticWriter(loaded.sources)
    shown = [each for each in loaded.diagnostics if warnings or each.severity == "error"]
    for diagnostic in shown[:MOST_SHOWN]:
        heading, _, rest = writer.text(diagnostic).partition(": ")
        click.echo(
            f"{click.style(heading, fg='red' if diagnostic.severity == 'error' else 'yellow', bold=True)}: {rest}\n",
            err=True,
        )
    if len(shown) > MOST_SHOWN:
        say(f"… and {len(shown) - MOST_SHOWN:,} more. `rulecard check --json` lists them all.", err=True)


def load_or_exit(name: str, warnings: bool = False) -> tuple[Pack, Loaded]:
    loaded = load(name)
    show_diagnostics(loaded, warnings)
    if loaded.pack is None:
        raise SystemExit(1)
    return loaded.pack, loaded


def table_or_exit(pack: Pack, name: str | None) -> Table:
    """The table of this name or, with no name, the pack's first."""
    if not pack.tables:
        raise click.ClickException(plain(f"{pack.title} has no tables."))
    if name and name.lower() not in pack.tables:
        raise click.ClickException(plain(f"There is no table `{name}`. {suggest(name, pack.tables)}".strip()))
    return pack.tables[name.lower() if name else next(iter(pack.tables))]
