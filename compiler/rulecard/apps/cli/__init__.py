"""The `rulecard` command. Each subcommand is the function `command` in the module of its name."""

import errno
import gc
import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from rulecard.apps.cli import commands
from rulecard.version import __version__

WHOLE_PROCESS = object()
"""A command's `obj` when no host program goes on after it."""


class _Commands(click.Group):
    """Imports only the subcommand that is run, which keeps start-up short."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Runs as the whole of a process."""
        try:
            return super().__call__(*args, **{"obj": WHOLE_PROCESS, **kwargs})
        finally:
            gc.freeze()  # or Python would take each pack apart on its way out, which is a fifth of a large check

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}
        if cmd_name not in names:
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{names[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="rulecard")
def main() -> None:
    """Check, run and print tabletop rules.

    PACK is a bundled pack (patrol, tft, troopers), a .rules file, a folder of them, or a compiled pack.json.

    \b
    Examples:
      rulecard roll tft               draw a random event
      rulecard build tft -o out       write its chart and cards
      rulecard check house.rules      look for mistakes in your own rules
    """
