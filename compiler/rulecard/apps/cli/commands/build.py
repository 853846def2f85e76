import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from rulecard.apps.cli.common import count, pack_argument, say, show_diagnostics
from rulecard.apps.cli.outputs import check_outputs, force_option
from rulecard.language.loading import Loaded, load
from rulecard.language.writing import write_atomically
from rulecard.model.stock import OTHER_SIZES, STOCKS, card_size
from rulecard.publish.print.palette import palette
from rulecard.publish.print.settings import Backs, Extra, Paper, PrintError, Settings

_MOST_WARNINGS = 20
_LONG_BUILD = 1.0  # seconds
_LENGTH = re.compile(r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*(mm|in)?\s*", re.IGNORECASE)


def _read(reader: Callable[[Any], Any]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def callback(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        try:
            return reader(value)
        except PrintError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def _length(text: str, least: float, most: float) -> float:
    if match := _LENGTH.fullmatch(text.replace("−", "-")):
        length = float(match[1]) * (25.4 if (match[2] or "").lower() == "in" else 1)
        if least <= length <= most:
            return length
    raise PrintError(f"Give a length from {least:g} to {most:g} mm, such as 3, 1.5mm or 0.125in, not {text!r}.")


def _offset(text: str) -> tuple[float, float]:
    if text.count(",") != 1:
        raise PrintError("Give two lengths, right and down, such as 0.5,-1.")
    right, down = text.split(",")
    return _length(right, -20, 20), _length(down, -20, 20)


def _stock(text: str) -> str:
    if text and not card_size(text.strip().lower()):
        raise PrintError(f"Give one of {', '.join(STOCKS)}, or a size such as 60x90mm, {OTHER_SIZES}.")
    return text


def _words(lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word.strip() for each in lists for word in each.split(",") if word.strip())


def _extras(lists: tuple[str, ...]) -> frozenset[str]:
    words = frozenset(word.lower() for word in _words(lists))
    if unknown := words - set(get_args(Extra)):
        raise PrintError(f"{min(unknown)!r} is not one of {', '.join(get_args(Extra))}.")
    return words


def _copy_templates(context: click.Context, parameter: click.Parameter, folder: Path | None) -> None:
    if folder:
        from rulecard.publish.print.materials import original_templates

        folder.mkdir(parents=True, exist_ok=True)
        for original in original_templates():
            if (folder / original.name).exists():
                say(f"{folder / original.name} is already there, and is left as it is.", err=True)
            else:
                write_atomically(folder / original.name, original.read_bytes())
                say(str(folder / original.name))
        context.exit()


_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command("build")
@pack_argument
@click.option("-o", "--output", "folder", type=_FOLDER, default="out", metavar="DIR", help="Where to write. [out]")
@click.option("--paper", type=click.Choice(get_args(Paper), case_sensitive=False), default="letter", help="[letter]")
@click.option("--watch", is_flag=True, help="Build again whenever a file is saved, until Ctrl-C.")
@click.option(
    "--stock",
    default="",
    callback=_read(_stock),
    metavar="SIZE",
    help=f"{', '.join(STOCKS)}, or a size such as 60x90mm. [as the pack says]",
)
@click.option(
    "--only",
    multiple=True,
    callback=_read(_words),
    metavar="CARDS",
    help="Some of the cards: tables, rules, tags, rolls (11-16, TABLE:2-4) or house-rules.",
)
@click.option(
    "--bleed",
    default="0",
    callback=_read(lambda text: _length(text, 0, 10)),
    metavar="MM",
    help="Colour beyond each card's edge. Print shops usually ask for 3.175. [0]",
)
@click.option(
    "--backs",
    type=click.Choice(get_args(Backs), case_sensitive=False),
    default="none",
    help="The edge on which your printer flips the sheet, or fold for backs beside fronts. [none]",
)
@click.option(
    "--back-offset",
    default="0,0",
    callback=_read(_offset),
    metavar="RIGHT,DOWN",
    help="Move two-sided backs, in mm. Measure it with --also calibration.",
)
@click.option(
    "--also",
    multiple=True,
    callback=_read(_extras),
    metavar="FORMATS",
    help=f"More to write: {', '.join(get_args(Extra))}.",
)
@click.option("--dpi", type=click.IntRange(36, 1200), default=300, metavar="N", help="For --also png. [300]")
@click.option("--save-ink", is_flag=True, help="Black lines on white, with no filled areas.")
@click.option(
    "--colour",
    "--color",
    default="",
    callback=_read(lambda text: text and palette(text)["band"]),
    metavar="RRGGBB",
    help="In place of the pack's colour.",
)
@click.option("--font", default="", metavar="FONT", help="An installed font's name, or a .ttf or .otf file.")
@click.option(
    "--templates",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Your own templates, which replace those of the same name.",
)
@click.option(
    "--copy-templates",
    type=_FOLDER,
    metavar="DIR",
    is_eager=True,
    expose_value=False,
    callback=_copy_templates,
    help="Write the original templates there, to change, and stop.",
)
@force_option
def command(pack_name: str, folder: Path, watch: bool, force: bool, **choices: Any) -> None:
    """Write a pack's chart and cards as PDF and HTML, and pack.json.

    \b
    Examples:
      rulecard build tft -o out
      rulecard build house.rules --paper a4 --watch
      rulecard build house.rules --only house-rules --save-ink
      rulecard build tft --backs long-edge --bleed 3 --also calibration
      rulecard build tft --also png,tabletop,bbcode
    """
    settings = Settings(**choices)
    if any(settings.back_offset) and not settings.backs.endswith("edge") and "calibration" not in settings.also:
        raise click.UsageError("--back-offset needs --backs long-edge or --backs short-edge.")
    if not watch:
        raise SystemExit(not _build(load(pack_name), folder, settings, force))
    from rulecard.publish.print.watch import Watcher

    watcher = Watcher(pack_name, settings)
    with suppress(KeyboardInterrupt):
        while True:
            loaded = load(pack_name)
            watcher.follow(loaded)
            outcome = "Built" if _build(loaded, folder, settings, force) else f"Not built; what was in {folder} is kept"
            say(f"{time.strftime('%H:%M:%S')} {outcome}. Watching for changes; Ctrl-C stops.", err=True)
            watcher.wait()


def _build(loaded: Loaded, folder: Path, settings: Settings, force: bool) -> bool:
    show_diagnostics(loaded)
    if loaded.pack is None:
        return False
    from rulecard.publish.print.build import build

    try:
        with _progress_bar() as progress:
            check = partial(check_outputs, force=force, loaded=[loaded])
            built = build(loaded.pack, folder, settings, loaded.sources, progress, check)
    except PrintError as error:
        say(f"Error: {error}", err=True)
        return False
    except OSError as error:
        advice = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        say(f"Error: {error.filename or folder}: {error.strerror}.{advice}", err=True)
        return False
    for warning in built.warnings[:_MOST_WARNINGS]:
        say(f"warning: {warning}", err=True)
    if len(built.warnings) > _MOST_WARNINGS:
        say(f"… and {count(len(built.warnings) - _MOST_WARNINGS, 'more warning')}.", err=True)
    for parent in dict.fromkeys(path.parent for path in built.files):
        inside = [path for path in built.files if path.parent == parent]
        say("\n".join(map(str, inside)) if parent == folder else f"{parent} ({count(len(inside), 'file')})")
    return True


@contextmanager
def _progress_bar() -> Iterator[Callable[[str, float], None] | None]:
    """Appears only on a terminal, and only once the build has proved long."""
    if not sys.stderr.isatty():
        yield None
        return
    from threading import Timer

    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, delay = bar.add_task("Reading the rules", total=1), Timer(_LONG_BUILD, bar.start)
    delay.start()
    try:
        yield lambda doing, share: bar.update(task, description=doing, completed=share)
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
