import secrets
import textwrap
from typing import Any

import click

from rulecard.cli.common import load_or_exit, pack_argument, say, table_or_exit
from rulecard.engine.actions import RollOn
from rulecard.engine.effects import Drawn, Effect, StatusChanged
from rulecard.engine.questions import Question
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import SeededDice
from rulecard.engine.step import Done, first_state, step
from rulecard.files.report import plain
from rulecard.model.pack import Pack
from rulecard.wording.book import entry_of


@click.command("roll")
@pack_argument
@click.argument("table_name", metavar="[TABLE]", required=False)
@click.option("--seed", type=int, help="Roll from this seed, to get the same draw again.")
@click.option("--dice", "rolled", type=int, help="The result that you rolled yourself, such as 43.")
def command(pack_name: str, table_name: str | None, seed: int | None, rolled: int | None) -> None:
    """Draw once from a table, and show the rule.

    TABLE is the pack's first table unless you name another. The draw is made in a new game, and takes the
    ordinary case for whatever it would have to ask.

    \b
    Examples:
      rulecard roll tft
      rulecard roll tft table_a --seed 7
      rulecard roll tft --dice 36
    """
    pack, _ = load_or_exit(pack_name)
    table = table_or_exit(pack, table_name)
    assumed: list[str] = []

    def ordinary(question: Question) -> Any:
        if question.kind != "hold":
            label = next((each.label for each in question.options if each.value == question.default), question.default)
            assumed.append(
                f"{question.text} Taken as: {'yes' if label is True else 'no' if label is False else label}."
            )
        return question.default

    inputs = Inputs(
        () if rolled is None else (rolled,), SeededDice(secrets.randbits(64) if seed is None else seed), ordinary
    )
    outcome = step(pack, first_state(pack), RollOn(table.name), inputs)
    if not isinstance(outcome, Done):
        raise click.ClickException(plain(getattr(outcome, "message", "")))
    for line in [*(line for effect in outcome.effects for line in _told(pack, effect)), *assumed]:
        say(textwrap.fill(line, 100, subsequent_indent="    "))


def _told(pack: Pack, effect: Effect) -> list[str]:
    if not isinstance(effect, Drawn):
        return [] if isinstance(effect, StatusChanged) else [f"→ {effect.text}"]
    entry = entry_of(pack, pack.rules[effect.cause.rule])
    terms = [f"{term.title}: {paragraph}" for term in entry.terms for paragraph in term.paragraphs]
    tags = [f"{tag}: {pack.tags[tag].title}." for tag in entry.tags]
    body = [entry.flavour, *map(str, entry.paragraphs), *terms, *entry.notes, " ".join(tags)]
    return [effect.text, *(f"  {line}" for line in body if line)]
