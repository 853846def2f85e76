import gc

import click

from rulecard.apps.cli import WHOLE_PROCESS
from rulecard.apps.cli.common import count, json_option, pack_argument, say, say_json, show_diagnostics
from rulecard.language.diagnostics import diagnostic_json
from rulecard.language.loading import load


@click.command("check")
@pack_argument
@json_option
def command(pack_name: str, as_json: bool) -> None:
    """Look for mistakes in a pack.

    Exits with 1 if there is an error. Warnings alone do not fail.

    \b
    Examples:
      rulecard check house.rules
      rulecard check tft --json
    """
    if click.get_current_context().obj is WHOLE_PROCESS:
        gc.disable()  # it ends as soon as the pack is made, so looking the pack over for garbage is wasted
    loaded = load(pack_name)
    errors = sum(each.severity == "error" for each in loaded.diagnostics)
    warnings = len(loaded.diagnostics) - errors
    if as_json:
        say_json({"diagnostics": [diagnostic_json(each, loaded.sources) for each in loaded.diagnostics]})
    else:
        show_diagnostics(loaded)
        found = f"{count(errors, 'error')}, {count(warnings, 'warning')}" if loaded.diagnostics else "no mistakes found"
        say(f"{loaded.pack.title if loaded.pack else pack_name}: {found}.")
    raise SystemExit(loaded.pack is None)
