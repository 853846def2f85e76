import datetime
import sys
from pathlib import Path

import click

from rulecard.apps.cli.common import count, load_or_exit, pack_argument, say, table_or_exit
from rulecard.apps.cli.outputs import check_outputs
from rulecard.language.writing import write_atomically

_TARGETS = ("foundry-v12", "foundry-v13", "datasworn", "csv", "xlsx")


@click.command("export")
@pack_argument
@click.argument("table_names", metavar="[TABLE]...", nargs=-1)
@click.option(
    "--to",
    "target",
    type=click.Choice(_TARGETS, case_sensitive=False),
    help="Not needed if the output ends in .csv or .xlsx.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The file to write; for Foundry, a folder.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
def command(pack_name: str, table_names: tuple[str, ...], target: str | None, output: Path | None, force: bool) -> None:
    """Write a pack's tables for Foundry VTT, Datasworn or a spreadsheet.

    Each row carries its rules as text, and what the format can't express is listed. Foundry gets a folder, with a file
    for each table and a macro that creates them all, linked. Without -o, the result goes to standard output.

    \b
    Examples:
      rulecard export tft -o events.xlsx
      rulecard export tft --to foundry-v13 -o foundry
      rulecard export weather.rules --to datasworn -o weather.json
    """
    from rulecard.exchange.exporting import MACRO_FILE, export

    suffix = output.suffix.lower()[1:] if output else ""
    target = target or (suffix if suffix in _TARGETS else None)
    if not target:
        raise click.UsageError(f"Choose a format with --to: {', '.join(_TARGETS)}.")
    if target == "xlsx" and not output:
        raise click.UsageError("A workbook needs a file: add -o tables.xlsx.")
    pack, _ = load_or_exit(pack_name)
    names = table_names or tuple(pack.tables) or (None,)
    tables = list({table.name: table for table in (table_or_exit(pack, name) for name in names)}.values())
    is_folder = target.startswith("foundry") and output is not None and suffix != "json"
    done = export(pack, tables, target, datetime.date.today())
    if (
        target.startswith("foundry")
        and not is_folder
        and (len(tables) > 1 or len(done.files.keys() - {MACRO_FILE}) > 1)
    ):
        raise click.UsageError(
            "Foundry takes one table from a file. Give -o a folder, or name one table that is no grid."
        )
    for loss in done.losses:
        say(f"note: {loss}", err=True)
    if not done.files:
        raise click.ClickException("No table could be exported.")
    content = next(iter(done.files.values()))
    if not output:
        sys.stdout.buffer.write(content)
        return
    _write({output / name: data for name, data in done.files.items()} if is_folder else {output: content}, force)
    say(f"Wrote {count(len(done.files), 'file')} to {output}." if is_folder else f"Wrote {output}.")
    if is_folder:
        say(f"In Foundry, paste {MACRO_FILE} into a Script macro and run it.")


def _write(files: dict[Path, bytes], force: bool) -> None:
    check_outputs(files, force, keep_all=True)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
