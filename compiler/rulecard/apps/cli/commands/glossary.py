import shutil

import click

from rulecard.apps.cli.common import fail, load_or_exit, pack_argument, say
from rulecard.model.diagnostics import suggest
from rulecard.publish.glossary.entries import about, names
from rulecard.publish.glossary.sections import glossary
from rulecard.publish.glossary.text import glossary_lines
from rulecard.publish.site.amendments import restated
from rulecard.publish.site.excerpts import Excerpts


@click.command("glossary")
@pack_argument
@click.argument("words", metavar="[WORD]", nargs=-1)
def command(pack_name: str, words: tuple[str, ...]) -> None:
    """List the names that house rules can use, each with a line to copy.

    With WORD, list only what has it in its name or its meaning, or the section of that name. The name of
    a rule, a value, an action or a listed thing also gives its text, to copy into house rules and change.

    \b
    Examples:
      rulecard glossary tft
      rulecard glossary tft flak
      rulecard glossary troopers moments
    """
    pack, loaded = load_or_exit(pack_name)
    whole, word = glossary(pack), " ".join(words)
    sections = about(whole, word) if word.strip() else whole
    if word.strip() and not sections:
        advice = suggest(word, names(whole), "Leave the word out to see everything.")
        fail(f"Nothing in {pack.title} has “{word}” in its name or its meaning. {advice}")
    width = max(min(shutil.get_terminal_size().columns, 110), 40)
    say("\n".join(glossary_lines(sections, width)).rstrip() or f"{pack.title} declares no names.")
    name = word.strip().lower()
    if (
        declared := pack.rules.get(name)
        or pack.definitions.get(name)
        or pack.actions.get(name)
        or pack.members.get(name)
    ):
        excerpts = Excerpts(pack, {file: source.text for file, source in loaded.sources.items()})
        if blocks := restated(declared, pack, excerpts):
            say("\n\n".join([f"\n# The text of {name}, to copy to the left margin and change:", *blocks]))
