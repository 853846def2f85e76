from dataclasses import asdict

import click

from rulecard.analysis.changelog import Style, changelog
from rulecard.analysis.diff import differences
from rulecard.apps.cli.common import json_option, load_or_exit, say_json
from rulecard.language.diagnostics import plain


@click.command("diff")
@click.argument("old_name", metavar="OLD")
@click.argument("new_name", metavar="NEW")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "bbcode"], case_sensitive=False),
    default="text",
    show_default=True,
    help="The markup of the place where you will paste it.",
)
@json_option
def command(old_name: str, new_name: str, style: Style, as_json: bool) -> None:
    """Tell in players' words which rules and odds differ between two packs.

    Exits with 0 whether or not they differ.

    \b
    Examples:
      rulecard diff tft house.rules
      rulecard diff last_year/pack.json house.rules --format bbcode
    """
    (old, _), (new, _) = load_or_exit(old_name), load_or_exit(new_name)
    if as_json:
        say_json({"differences": [asdict(each) for each in differences(old, new)]})
    else:
        # The zero-width space is BBCode's only escape, and can't steer a terminal.
        click.echo("\u200b".join(map(plain, changelog(old, new, style).split("\u200b"))), nl=False)
