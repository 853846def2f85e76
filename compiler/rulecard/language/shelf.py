"""The rule text of a pack and of all that it extends, with no files behind it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypedDict

from rulecard.language.check.compile import compile_unit
from rulecard.language.check.overlays import Unit
from rulecard.language.data import bundled_packs
from rulecard.language.grammar import line_parser
from rulecard.language.loading import Loaded
from rulecard.language.reader import Reader
from rulecard.language.sources import Source
from rulecard.language.syntax.document import parse
from rulecard.language.syntax.tokens import quoted
from rulecard.language.syntax.tree import Parent
from rulecard.model.diagnostics import Mistake, suggest
from rulecard.model.pack import Pack

OWN_FILE = "your rules"


class Shelved(TypedDict):
    label: str
    called: str  # what `extends` would name it from a file beside it
    files: dict[str, str]
    parents: dict[str, int]  # each as it is written, with its place on the shelf


@dataclass(frozen=True)
class Shelf:
    packs: list[Shelved]  # the first extends the others; none, for a compiled pack

    @classmethod
    def of(cls, pack: str) -> "Shelf":
        """`pack` must check."""
        (reader := Reader({})).compile(pack)
        places = {key: number for number, key in enumerate(reader.units)}
        bundled = {str(folder.resolve()): name for name, folder in bundled_packs().items()}
        return cls(
            [
                Shelved(
                    label=unit.label,
                    called=bundled.get(key) or quoted(Path(key).name),
                    files={each.file: reader.sources[each.file].text for each in unit.documents},
                    parents={each.name: places[reader.parent(each, unit).key] for each in unit.parents},
                )
                for key, unit in reader.units.items()
            ]
        )

    @cached_property
    def texts(self) -> dict[str, str]:
        return {name: text for pack in self.packs for name, text in pack["files"].items()}

    @cached_property
    def units(self) -> list[Unit]:
        return [_unit(str(number), pack["label"], pack["files"]) for number, pack in enumerate(self.packs)]

    @property
    def own_names(self) -> list[str]:
        """Every name that a pack here goes by, in lower case, unless it is bundled. A new file must not take one."""
        own = [unit for pack, unit in zip(self.packs, self.units, strict=True) if pack["called"].startswith('"')]
        return sorted({name.lower() for unit in own for name in (unit.name, unit.label)})

    def parsed(self) -> "Shelf":
        """A copy that holds its parse and nothing else, to be pickled."""
        copy = Shelf(self.packs)
        _ = copy.units
        return copy

    def load(self, text: str) -> Loaded:
        """Rule text that can extend what is on the shelf, and nothing else."""
        checked = compile_unit(_unit("", "house_rules", {OWN_FILE: text}), self._parent)
        sources = {name: Source(Path(name), each) for name, each in (self.texts | {OWN_FILE: text}).items()}
        return Loaded(checked.pack, checked.diagnostics, sources)

    @cached_property
    def base(self) -> Pack | None:
        """The rules without any overlay, if there is one."""
        roots = [unit for unit in self.units if not unit.parents]
        if len(roots) == len(self.packs):
            return None
        if len(roots) == 1:
            return compile_unit(roots[0], self._parent).pack
        return self.load(f"pack base extends {', '.join(self.packs[int(each.key)]['called'] for each in roots)}").pack

    def _parent(self, parent: Parent, child: Unit) -> Unit:
        if child.key:
            return self.units[self.packs[int(child.key)]["parents"][parent.name]]
        for pack, unit in zip(self.packs, self.units, strict=True):
            if parent.name in (unit.name, unit.label) or quoted(parent.name) == pack["called"]:
                return unit
        hint = suggest(parent.name, [unit.name for unit in self.units], "" if self.packs else "Take `extends` out.")
        raise Mistake("unknown-pack", f"This site has no pack `{parent.name}` to extend.", parent.at, hint)


def _unit(key: str, label: str, files: dict[str, str]) -> Unit:
    return Unit(key, label, tuple(parse(line_parser(), text, name) for name, text in files.items()))
