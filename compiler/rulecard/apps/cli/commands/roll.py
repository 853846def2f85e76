import secrets
import textwrap

import click

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.notation import RESULT, THROW, BadDice, throwing
from rulecard.apps.cli import situations
from rulecard.apps.cli.common import load_or_exit, say, table_or_exit
from rulecard.apps.cli.situations import fail
from rulecard.engine.effects import Drawn, Effect, StatusChanged
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import SeededDice
from rulecard.engine.step import Done, first_state, step
from rulecard.game.actions import RollOn, Signal
from rulecard.model.pack import Pack
from rulecard.wording.book import entry_of


@click.command("roll")
@click.argument("pack_name", metavar="PACK|DICE")
@click.argument("table_name", metavar="[TABLE]", required=False)
@click.option("--seed", type=int, help="Roll from this seed, to get the same draw again.")
@click.option("--dice", "rolled", type=int, help="The result that you rolled yourself, such as 43.")
@click.option("--set", "settings", multiple=True, metavar="FACT=VALUE", help="State a fact first.")
def command(
    pack_name: str, table_name: str | None, seed: int | None, rolled: int | None, settings: tuple[str, ...]
) -> None:
    """Draw once from a table and show the rule, or just roll some dice.

    TABLE is the pack's first table unless you name another. The draw is made in a new game, and takes the
    ordinary case for whatever it would have to ask.

    \b
    Examples:
      rulecard roll tft
      rulecard roll tft table_a --seed 7
      rulecard roll tft --dice 45 --set in_formation=no
      rulecard roll 2d6+1
    """
    dice = SeededDice(secrets.randbits(64) if seed is None else seed)
    if situations.is_dice(pack_name):
        if table_name or settings or rolled is not None:
            raise click.UsageError('Dice alone take only --seed. If they have spaces, quote them: "2d6 + 1".')
        say(_thrown(pack_name, dice))
        return
    pack, _ = load_or_exit(pack_name)
    table, assumptions = table_or_exit(pack, table_name), Assumptions(pack)
    state = situations.with_facts(situations.new_game(pack), settings, assumptions).state
    inputs = Inputs(() if rolled is None else (rolled,), dice, assumptions.noting)
    outcome = step(pack, state, RollOn(table.name), inputs)
    if not isinstance(outcome, Done):
        fail(getattr(outcome, "message", ""))
    lines = [line for effect in outcome.effects for line in _told(pack, effect)]
    for line in [*lines, *(f"Assumed: {each}" for each in assumptions.made)]:
        say(textwrap.fill(line, 100, subsequent_indent="    "))


def _thrown(text: str, dice: SeededDice) -> str:
    """The result, and then the faces that made it."""
    try:
        pack = throwing(text)
    except BadDice as fault:
        fail(str(fault))
    done = step(pack, first_state(pack), Signal(THROW), Inputs(dice=dice))
    if not isinstance(done, Done):
        fail("This roll divides by zero, or makes a number past the limit of 64 bits.")
    result = (done.data or {})[RESULT]
    faces = "; ".join(f"{roll.dice}: {', '.join(map(str, roll.faces))}" for roll in done.effects[-1].cause.dice)
    return f"{('yes' if result else 'no') if isinstance(result, bool) else result}  ({faces})"


def _told(pack: Pack, effect: Effect) -> list[str]:
    if not isinstance(effect, Drawn):
        return [] if isinstance(effect, StatusChanged) else [f"→ {effect.text}"]
    entry = entry_of(pack, pack.rules[effect.cause.rule])
    terms = [f"{term.title}: {paragraph}" for term in entry.terms for paragraph in term.paragraphs]
    tags = [f"{tag}: {pack.tags[tag].title}." for tag in entry.tags]
    body = [entry.flavour, *map(str, entry.paragraphs), *terms, *entry.notes, " ".join(tags)]
    return [effect.text, *(f"  {line}" for line in body if line)]
