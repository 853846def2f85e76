import codecs
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulecard.apps.cli.common import count, say, show_diagnostics
from rulecard.apps.cli.outputs import check_outputs, is_among
from rulecard.language.diagnostics import plain
from rulecard.language.loading import Loaded
from rulecard.language.writing import write_atomically
from rulecard.model import limits

if TYPE_CHECKING:
    from rulecard.exchange.drafts import Columns

_MOST_LISTED = 40


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The .rules file to write.")
@click.option("--dice", default="", metavar="DICE", help="The dice to roll, such as 2d6 or d66.")
@click.option(
    "--columns", type=click.Choice(["join", "split"]), help="One table of all result columns, or one of each."
)
@click.option("--encoding", default="", metavar="NAME", help="For text that is not UTF-8, UTF-16 or Windows-1252.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
def command(
    files: tuple[Path, ...], output: Path | None, dice: str, columns: "Columns | None", encoding: str, force: bool
) -> None:
    """Turn tables from elsewhere into rule text.

    FILE is Markdown, HTML, CSV, TSV, xlsx, text pasted from a PDF, a Foundry VTT RollTable or Datasworn; `-` is
    standard input. Without -o, the rule text goes to standard output. A table with a mistake is still written, and the
    exit status is 1.

    \b
    Examples:
      rulecard import weather.csv -o weather.rules
      rulecard import pasted.txt --dice 2d6 -o events.rules
      rulecard import loot.json gems.json -o loot.rules
    """
    from rulecard.exchange.dice import dice_given
    from rulecard.exchange.files import add_bytes, add_path
    from rulecard.exchange.importing import Importer

    if dice and not dice_given(dice):
        raise click.BadParameter(plain(f"`{dice}` can't be read. Dice look like 2d6, d66 or d%."), param_hint="--dice")
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise click.BadParameter(plain(f"There is no encoding `{encoding}`."), param_hint="--encoding") from None
    if output and is_among(output, files):
        raise click.ClickException(plain(f"{output} is the file being imported. Write to another."))
    check_outputs([output], force, keep_all=True)
    importer = Importer(dice, columns or "")
    for path in files:
        if str(path) == "-":
            add_bytes(importer, sys.stdin.buffer.read(limits.SOURCE_BYTES + 1), "pasted", encoding)
        else:
            add_path(importer, path, encoding)
    done = importer.finish(str(output or "imported.rules"))
    show_diagnostics(Loaded(None, done.diagnostics, done.sources))
    if not done.rules:
        say("Nothing was written.", err=True)
        raise SystemExit(1)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output, done.rules)
    else:
        click.echo(done.rules, nl=False)
    for table in done.tables[:_MOST_LISTED]:
        say(f"{table.name}: {count(table.rows, 'row')} on {table.dice}", err=not output)
    if output:
        say(f"Wrote {count(len(done.tables), 'table')} to {output}{'' if done.ok else ', with mistakes to mend'}.")
    raise SystemExit(not done.ok)
