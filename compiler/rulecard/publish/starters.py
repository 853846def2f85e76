"""The commented rule text that a newcomer starts from."""

import os
from collections.abc import Callable
from pathlib import Path

from rulecard.game.examples import run_examples
from rulecard.language.data import bundled_packs
from rulecard.language.loading import Loaded, load
from rulecard.language.syntax.tokens import quoted
from rulecard.model.pack import Pack
from rulecard.publish import starter_hints as starter
from rulecard.publish.templates import environment


def new_pack(name: str) -> str:
    return _filled("pack.rules", name)


def overlay_for(name: str, file: Path, parent: Pack, typed: str, place: Path) -> str:
    """The text of a new overlay at `file`. The user named its parent as `typed`, and that is at `place`."""

    def extends(path: str) -> str:
        return typed if typed in bundled_packs() else quoted(path.replace(os.sep, "/"))

    start = first_change(parent, extends(str(place)), lambda text: load(file, {file.resolve(): text}))
    is_near = place.anchor == file.resolve().anchor  # no relative path leads to another drive
    path = os.path.relpath(place, file.resolve().parent) if is_near else str(place)
    return new_overlay(name, parent, extends(f"./{path}" if path in bundled_packs() else path), start)


def new_overlay(name: str, parent: Pack, extends: str, start: starter.Start) -> str:
    """`extends` is as rule text writes it."""
    ideas, names = starter.ideas(parent, start), starter.names(parent)
    return _filled("overlay.rules", name, start=start, ideas=ideas, names=names, extends=extends)


def first_change(parent: Pack, extends: str, load: Callable[[str], Loaded]) -> starter.Start:
    """The best one that leaves the overlay with no warning and no failing example."""

    def works(start: starter.Start) -> bool:
        trial = load(new_overlay("house_rules", parent, extends, start))
        results = run_examples(trial.pack) if trial.pack and not trial.diagnostics else None
        return results is not None and all(each.outcome != "failed" for each in results)

    *hopeful, safe = starter.starts(parent)
    return next(filter(works, hopeful), safe)


def _filled(template: str, name: str, **values: object) -> str:
    title = " ".join("".join(filter(str.isprintable, name)).replace("_", " ").replace("-", " ").split())
    heading = {"name": starter.pack_name(name), "title": quoted(title[:1].upper() + title[1:])}
    return environment("new").get_template(template).render(**heading, **values)
