from typing import Any

import click

from rulecard.apps.cli.common import say_json


@click.command("schema")
@click.argument("name", type=click.Choice(["pack", "request", "reply"]))
def command(name: Any) -> None:
    """Write the JSON Schema of a compiled pack, or of the protocol's requests or replies.

    Use it to check messages, or to generate types in another language.

    \b
    Examples:
      rulecard schema reply > reply.schema.json
      rulecard schema pack
    """
    from rulecard.api.schemas import schema

    say_json(schema(name))
