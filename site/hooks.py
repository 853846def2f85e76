"""Adds the pages that are made from the product itself: the commands, and each bundled pack."""

import os
from collections.abc import Iterator
from pathlib import Path

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from rulecard.apps.cli import main
from rulecard.language.data import bundled_packs
from rulecard.language.loading import load
from rulecard.publish.print.settings import Settings
from rulecard.publish.site.build import rulebook, theme_values
from rulecard.publish.site.runtime import runtime_files


def on_files(files: Files, config: MkDocsConfig) -> Files:
    assets = os.environ.get("ASSETS")
    config.extra.update(theme_values("", is_offline=bool(assets)))
    made = runtime_files(Path(assets) if assets else None) | {"commands.md": "\n\n".join(_commands()).encode()}
    for name in bundled_packs():
        loaded = load(name)
        assert loaded.pack, loaded.diagnostics
        book = rulebook(name, loaded.pack, loaded.sources, Settings())
        made |= {f"{name}/{path}": content for path, content in book.files.items()}
        config["nav"].append({f"The {name} pack": [{page.title: f"{name}/{page.path}"} for page in book.pages]})
    for path, content in made.items():
        files.append(File.generated(config, path, content=content))
    return files


def _commands() -> Iterator[str]:
    yield "---\ncontents: yes\n---\n# Commands"
    yield (
        "`PACK` is a bundled pack's name, a `.rules` file, a folder of them, or a `pack.json`. Results go to standard "
        "output, and progress and errors to standard error. The exit status is 0 when done, 1 when the input is at "
        "fault, and 2 for wrong usage."
    )
    yield from _helps(click.Context(main, info_name="rulecard", terminal_width=90))


def _helps(parent: click.Context) -> Iterator[str]:
    if not isinstance(group := parent.command, click.Group):
        return
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command
        context = click.Context(command, parent, name)
        yield f"## {context.command_path.removeprefix('rulecard ')}\n\n```\n{context.get_help()}\n```"
        yield from _helps(context)
