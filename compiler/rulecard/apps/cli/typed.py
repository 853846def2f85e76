"""What `odds` and `roll` read alike from the command line."""

import os

import click

from rulecard.language.diagnostics import plain
from rulecard.language.dice import has_dice


def is_dice(argument: str) -> bool:
    """Whether PACK|DICE is dice. A file or folder of that name comes first."""
    return has_dice(argument) and not os.path.lexists(argument)


def read_pairs(context: click.Context, flag: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    """The callback of a flag that takes NAME=VALUE."""
    pairs = {}
    for each in typed:
        name, equals, text = (part.strip() for part in each.partition("="))
        if not equals or not name:
            raise click.BadParameter(plain(f"`{each}` should be NAME=VALUE."), param_hint=flag.opts[0])
        pairs[name] = text
    return pairs


set_option = click.option(
    "--set", "settings", multiple=True, callback=read_pairs, metavar="FACT=VALUE", help="State a fact first."
)
