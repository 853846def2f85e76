import re
import textwrap

import click

from rulecard.apps.cli.common import say
from rulecard.language.diagnostics import plain
from rulecard.language.explanations import Explanation, explanations, page
from rulecard.model.diagnostics import suggest


@click.command("explain")
@click.argument("code", metavar="[CODE]", required=False)
@click.option("--markdown", is_flag=True, help="Write every explanation, as one Markdown page.")
def command(code: str | None, markdown: bool) -> None:
    """Explain an error or a warning, with a wrong and a right example.

    CODE is the word in square brackets, as in error[table-gap]. Without it, the codes are listed.

    \b
    Examples:
      rulecard explain table-gap
      rulecard explain
    """
    known = explanations()
    if markdown and code:
        raise click.UsageError("--markdown writes every explanation, so it takes no CODE.")
    if markdown:
        say(page().rstrip())
    elif code is None:
        width = max(map(len, known))
        say("\n".join(f"{each.code:<{width}}  {each.title}" for each in known.values()))
    elif (bare := re.sub(r"^\w*\[|\]:?$", "", code.strip().lower()).replace("_", "-")) in known:
        say(_as_text(known[bare]))
    else:
        hint = suggest(bare, known, "`rulecard explain` lists them.")
        raise click.ClickException(plain(f"There is no code `{bare}`. {hint}"))


def _as_text(explanation: Explanation) -> str:
    parts = [f"{explanation.severity}[{explanation.code}]: {explanation.title}", textwrap.fill(explanation.text, 100)]
    for heading, sample in explanation.samples():
        parts += [f"{heading}:", textwrap.indent(sample.text.rstrip(), "    ")]
    return "\n\n".join(parts)
