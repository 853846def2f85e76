"""Reads the files of a pack, and of the packs that it extends, and hands them to the checker."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rulecard.language.cache import cached
from rulecard.language.check.compile import Checked, check_pack, compile_unit
from rulecard.language.check.overlays import Unit
from rulecard.language.data import bundled_packs
from rulecard.language.decoding import read_text
from rulecard.language.grammar import line_parser
from rulecard.language.sources import Source, rule_files
from rulecard.language.syntax.document import parse
from rulecard.language.syntax.tree import Document, Parent
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place, suggest
from rulecard.model.stored import pack_from_json


@dataclass
class Reader:
    unsaved: Mapping[Path, str]
    sources: dict[str, Source] = field(default_factory=dict)
    units: dict[str, Unit] = field(default_factory=dict)

    def compile(self, pack: str | Path) -> Checked:
        bundled, path = bundled_packs(), Path(pack)
        if isinstance(pack, str) and pack in bundled:
            return compile_unit(self.unit(bundled[pack]), self.parent)
        try:
            if path.resolve() not in self.unsaved and not path.exists():
                nearby = (
                    [each.name for each in path.parent.iterdir() if ".rules" in each.name]
                    if path.parent.is_dir()
                    else []
                )
                hint = suggest(
                    path.name, [*bundled, *nearby], "Or give the path of a .rules file, a folder or a pack.json."
                )
                raise Mistake(
                    "unreadable-file", "There is no such file, folder or bundled pack.", Place(str(pack)), hint
                )
            if path.is_dir() and not rule_files(path) and (path / "pack.json").is_file():
                path /= "pack.json"
            if path.suffix.lower() != ".json":
                return compile_unit(self.unit(path), self.parent)
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or "the path is not valid"
            raise Mistake(
                "unreadable-file", f"This can't be read: {reason}.", Place(str(pack)), "Check the path."
            ) from None
        return check_pack(pack_from_json(read_text(path, str(path), limits.PACK_JSON_BYTES), str(path)))

    def unit(self, path: Path) -> Unit:
        key = str(path.resolve())
        if key not in self.units:
            is_folder = path.is_dir()
            label = path.resolve().name if is_folder else path.stem
            files = rule_files(path) if is_folder else [path]
            if not files:
                misnamed = next((each.name for each in path.iterdir() if each.name.lower().endswith(".rules.txt")), "")
                hint = f"Take .txt off the end of {misnamed}." if misnamed else "Check the path."
                raise Mistake("unreadable-file", "There are no .rules files in this folder.", Place(str(path)), hint)
            names = [self._read(file, f"{label}/{file.name}" if is_folder else file.name, is_folder) for file in files]
            texts = {name: self.sources[name].text for name in names}
            self.units[key] = Unit(key, _printable(label), _parsed(texts, path in bundled_packs().values()))
        return self.units[key]

    def compile_text(self, text: str, name: str) -> Checked:
        file = f"{name}.rules"
        self.sources[file] = Source(Path(file), text)
        return compile_unit(Unit("", name, _parsed({file: text}, is_bundled=False)), self.parent)

    def _read(self, path: Path, name: str, found_in_folder: bool) -> str:
        name = _printable(name)
        while name in self.sources:
            name = f"other/{name}"
        if found_in_folder and path.resolve().suffix.lower() != ".rules":
            raise Mistake(
                "unreadable-file", "This is a link to something other than rule text.", Place(str(path)), "Remove it."
            )
        text = self.unsaved.get(path.resolve())
        self.sources[name] = Source(path, read_text(path, str(path)) if text is None else text)
        return name

    def parent(self, parent: Parent, child: Unit) -> Unit:
        bundled = bundled_packs()
        if parent.name in bundled:
            return self.unit(bundled[parent.name])
        folder = self.sources[child.documents[0].file].path.parent
        written = parent.name.replace("\\", "/")
        # A name alone is a file or folder beside this pack. No path may lead to a network share.
        candidates = [folder / written, folder / f"{written}.rules", folder / ".." / written]
        try:
            for path in candidates[: 2 if parent.is_path else 3] if child.key and not written.startswith("//") else ():
                if (path.is_dir() and rule_files(path)) or (
                    path.resolve().suffix.lower() == ".rules" and path.is_file()
                ):
                    return self.unit(path)
        except (OSError, ValueError, RuntimeError):
            pass
        hint = suggest(
            parent.name, bundled, 'For your own, give the path of a .rules file or a folder: `extends "base.rules"`.'
        )
        raise Mistake("unknown-pack", f"There is no pack `{parent.name}` to extend.", parent.at, hint)


def _parsed(texts: dict[str, str], is_bundled: bool) -> tuple[Document, ...]:
    def documents() -> tuple[Document, ...]:
        return tuple(parse(line_parser(), text, name) for name, text in texts.items())

    return cached(f"parsed-{min(texts).split('/')[0]}", repr(texts), documents) if is_bundled else documents()


def _printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
