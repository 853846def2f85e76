import shutil

import click

from rulecard.apps.cli.common import fail, load_or_exit, pack_argument, say
from rulecard.model.diagnostics import suggest
from rulecard.publish.glossary.entries import about, names
from rulecard.publish.glossary.sections import glossary
from rulecard.publish.glossary.text import glossary_lines


@click.command("glossary")
@pack_argument
@click.argument("words", metavar="[WORD]", nargs=-1)
def command(pack_name: str, words: tuple[str, ...]) -> None:
    """List the names that house rules can use, each with a line to copy.

    With WORD, list only what has it in its name or its meaning, or the section of that name.

    \b
    Examples:
      rulecard glossary tft
      rulecard glossary tft flak
      rulecard glossary troopers moments
    """
    pack, _ = load_or_exit(pack_name)
    whole, word = glossary(pack), " ".join(words)
    sections = about(whole, word) if word.strip() else whole
    if word.strip() and not sections:
        advice = suggest(word, names(whole), "Leave the word out to see everything.")
        fail(f"Nothing in {pack.title} has “{word}” in its name or its meaning. {advice}")
    width = max(min(shutil.get_terminal_size().columns, 110), 40)
    say("\n".join(glossary_lines(sections, width)).rstrip() or f"{pack.title} declares no names.")
