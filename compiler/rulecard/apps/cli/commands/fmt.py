import difflib
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from rulecard.apps.cli.common import count, say, show_diagnostics
from rulecard.language.decoding import decode, read_text
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.loading import Loaded
from rulecard.language.sources import Source, rule_files
from rulecard.language.writing import write_atomically
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_STANDARD_INPUT = Path("-")


@click.command("fmt")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--check", is_flag=True, help="Change nothing; exit with 1 if a file would change.")
@click.option("--diff", "show_diff", is_flag=True, help="As --check, and show the lines that would change.")
def command(paths: tuple[Path, ...], check: bool, show_diff: bool) -> None:
    """Lay rule files out in the one style.

    Comments and line breaks are kept. A file is written only once its new text is proved to mean the same. A folder
    stands for every .rules file in it and below it, and - for standard input.

    \b
    Examples:
      rulecard fmt house.rules
      rulecard fmt my_game --check
    """
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    changed = failed = 0
    for file in files:
        name, text = str(file), ""
        try:
            text = _read(file)
            formatted = format_text(text, name)
            _deliver(file, text, formatted, check or show_diff, show_diff)
            changed += formatted != text
        except (Mistake, Unformattable) as error:
            failed += 1
            diagnostics = (error.diagnostic,) if isinstance(error, Mistake) else error.diagnostics
            show_diagnostics(Loaded(None, diagnostics, {name: Source(file, text)}))
        except OSError as error:
            if file == _STANDARD_INPUT:
                raise
            failed += 1
            message = f"This file can't be written: {error.strerror}."
            problem = Diagnostic("cannot-format", message, Place(name), "Copy it to a folder of your own.")
            show_diagnostics(Loaded(None, (problem,), {}))
    tally = {
        "would change" if check or show_diff else "formatted": changed,
        "already tidy": len(files) - changed - failed,
        "left alone because of errors": failed,
    }
    if files != [_STANDARD_INPUT]:
        say(", ".join(f"{count(n, 'file')} {what}" for what, n in tally.items() if n) + ".", err=True)
    raise SystemExit(bool(failed or (changed and (check or show_diff))))


def _files(path: Path) -> Iterator[Path]:
    if path == _STANDARD_INPUT or not path.is_dir():
        yield path
        return
    folders, found = [path], []
    while folders:
        folder = folders.pop(0)
        found += [each for each in rule_files(folder) if not each.is_dir() and not each.is_symlink()]
        inner = (each for each in folder.iterdir() if each.is_dir() and not each.is_symlink())
        folders += sorted(each for each in inner if not each.name.startswith("."))
    yield from found or [path]


def _read(file: Path) -> str:
    whole = Place(str(file))
    if file == _STANDARD_INPUT:
        if len(data := sys.stdin.buffer.read(limits.SOURCE_BYTES + 1)) > limits.SOURCE_BYTES:
            raise Mistake("limit", "This text is past the limit of 5 MB.", whole, "Split it into several files.")
        return decode(data, str(file))
    if file.is_dir():
        raise Mistake("unreadable-file", "There are no .rules files in this folder.", whole, "Check the path.")
    return read_text(file, str(file))


def _deliver(file: Path, text: str, formatted: str, only_check: bool, show_diff: bool) -> None:
    if file == _STANDARD_INPUT and not only_check:
        sys.stdout.buffer.write(formatted.encode())
    elif formatted == text:
        return
    elif show_diff:
        lines = difflib.unified_diff(text.splitlines(), formatted.splitlines(), str(file), str(file), lineterm="")
        say("\n".join(lines).expandtabs(4))
    elif only_check:
        say(f"Would format {file}")
    else:
        write_atomically(file, formatted)
        say(f"Formatted {file}")
