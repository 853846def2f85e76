import click

from rulecard.apps.cli.common import load_or_exit, pack_argument, say
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.publish.print.text import chart_lines
from rulecard.wording.book import book_of


@click.command("text")
@pack_argument
@click.option("--exact", is_flag=True, help="Leave the authors' words aside, for those derived from the rules.")
def command(pack_name: str, exact: bool) -> None:
    """Show all that the chart says, as plain text.

    Each paragraph, and each item of a list, is one line.

    \b
    Examples:
      rulecard text tft
      rulecard text house.rules --exact
    """
    pack, _ = load_or_exit(pack_name, warnings=True)
    say("\n".join(chart_lines(chart_of(pack, book_of(pack, exact), Settings()))).rstrip())
