import secrets

import click

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.notation import BadDice, throw_dice
from rulecard.analysis.situations import BadQuery, new_game, with_facts
from rulecard.apps.cli.common import fail, load_or_exit, say, table_or_exit
from rulecard.apps.cli.typed import is_dice, set_option
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import SeededDice
from rulecard.game.draws import draw, draw_lines
from rulecard.wording.plain import wrapped


@click.command("roll")
@click.argument("pack_name", metavar="PACK|DICE")
@click.argument("table_name", metavar="[TABLE]", required=False)
@click.option("--seed", type=int, help="Roll from this seed, to get the same draw again.")
@click.option("--dice", "rolled", type=int, help="The result that you rolled yourself, such as 43.")
@set_option
def command(
    pack_name: str, table_name: str | None, seed: int | None, rolled: int | None, settings: dict[str, str]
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
    if is_dice(pack_name):
        if table_name or settings or rolled is not None:
            raise click.UsageError('Dice alone take only --seed. If they have spaces, quote them: "2d6 + 1".')
        try:
            say(throw_dice(pack_name, dice))
        except BadDice as fault:
            fail(str(fault))
        return
    pack, _ = load_or_exit(pack_name)
    table, assumptions = table_or_exit(pack, table_name), Assumptions(pack)
    inputs = Inputs(() if rolled is None else (rolled,), dice, assumptions.noting)
    try:
        effects = draw(pack, with_facts(new_game(pack), settings, assumptions).state, table.name, inputs)
    except (BadQuery, Refusal) as fault:
        fail(str(fault))
    for line in [*draw_lines(pack, effects), *(f"Assumed: {each}" for each in assumptions.made)]:
        say(wrapped(line, 100))
