import os
import shlex
from pathlib import Path

import click

from rulecard.apps.cli.common import load_or_exit, say
from rulecard.language.data import bundled_packs
from rulecard.language.diagnostics import plain
from rulecard.language.writing import write_atomically


@click.command("new")
@click.argument("path", metavar="NAME", type=click.Path(path_type=Path, readable=False))
@click.option("--extends", "parent", metavar="PACK", help="Start an overlay of house rules for this pack.")
def command(path: Path, parent: str | None) -> None:
    """Start a small pack, with comments that explain it.

    NAME becomes a folder that holds pack.rules or, if it ends in .rules, a single file. Nothing is overwritten.

    \b
    Examples:
      rulecard new my_game
      rulecard new house.rules --extends tft
    """
    is_file = path.suffix.lower() == ".rules"
    file, typed = (path, path.stem) if is_file else (path / "pack.rules", path.resolve().name)
    if str(path) in bundled_packs():
        raise click.ClickException(
            f"`{path}` is a bundled pack. To change it, run: rulecard new house --extends {path}"
        )
    if os.path.lexists(path) and (is_file or not path.is_dir() or any(path.iterdir())):
        raise click.ClickException(plain(f"{path} is already there. Choose another name."))
    from rulecard.publish.starters import new_pack

    text, based_on = _overlay(typed, parent, file) if parent else (new_pack(typed), None)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, text)
    pack = f'"{path}"' if os.name == "nt" else shlex.quote(str(path))
    say(f"Wrote {file}. Open it in a text editor, then run:")
    say(f"  rulecard check {pack}\n  rulecard test {pack}\n  rulecard build {pack} -o out")
    if based_on:
        say(f"The rules that it extends are in {based_on}, to read and to copy from.")


def _overlay(name: str, parent: str, file: Path) -> tuple[str, Path]:
    from rulecard.publish.starters import overlay_for

    pack, loaded = load_or_exit(parent)
    if not loaded.sources:
        raise click.ClickException("A compiled pack can't be extended. Name its rule text: a .rules file or a folder.")
    place = bundled_packs().get(parent) or Path(parent).resolve()
    return overlay_for(name, file, pack, parent, place), place
