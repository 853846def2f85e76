"""Shows on standard error how long work is getting on."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_LINES = 3


@contextmanager
def progress(doing: str, words: Callable[[float], str], total: float) -> Iterator[Callable[[float], object]]:
    """Gives what to call with the amount done. Quick work shows nothing; away from a terminal, a line now and then."""
    is_terminal, last = sys.stderr.isatty(), time.monotonic()
    with ExitStack() as stack:
        update: Callable[[float], object] | None = None

        def tell(done: float) -> None:
            nonlocal update, last
            waited = time.monotonic() - last
            if is_terminal and not update and waited > _QUIET_SECONDS:
                update = stack.enter_context(_bar(doing, words, total))
            if update:
                update(done)
            elif waited > _SECONDS_BETWEEN_LINES:
                click.echo(f"{doing}: {words(done)}", err=True)
                last = time.monotonic()

        yield tell


@contextmanager
def _bar(doing: str, words: Callable[[float], str], total: float) -> Iterator[Callable[[float], object]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = doing, BarColumn(), "{task.description}", TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as shown:
        task = shown.add_task("", total=total)
        yield lambda done: shown.update(task, completed=done, description=words(done))
