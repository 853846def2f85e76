"""Finds the pack that an open file belongs to, and checks it with the editor's unsaved text."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from rulecard.apps.lsp.symbols import Symbol, symbols_of
from rulecard.language.decoding import read_text
from rulecard.language.loading import Loaded, load, load_text
from rulecard.language.parsed_lines import ReadText, read
from rulecard.language.sources import Source, rule_files
from rulecard.language.syntax.outline import Line
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake

_MOST_NEIGHBOURS = 50
_read = lru_cache(maxsize=64)(read)


@dataclass(frozen=True)
class OpenFile:
    """A file that is open in the editor, and the pack that it is part of.

    `name` is the file's key in `loaded.sources`, which is what places carry.
    """

    name: str
    loaded: Loaded

    @property
    def text(self) -> str:
        return self.loaded.sources[self.name].text

    @property
    def reading(self) -> ReadText:
        return _read(self.text, self.name)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The names that the pack declares.

        An overlay's come before those of the pack that it extends. They are there even if the pack has errors.
        """
        sources = self.loaded.sources.items()
        return [symbol for name, source in sources for symbol in symbols_of(_read(source.text, name).document)]

    def lines_around(self, number: int) -> list[Line]:
        """The line of this number and those that it lies in, outermost first. None for a blank line or a comment."""
        text_lines, found = self.reading.text_lines, []
        lines = self.reading.lines if number <= len(text_lines) and text_lines[number - 1].tokens else []
        while line := next((each for each in reversed(lines) if each.at.line <= number), None):
            found.append(line)
            lines = line.children
        return found


class Project:
    """The editor's files at one instant. Make a new one after each edit."""

    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        self.unsaved = unsaved
        self.packs: dict[Path, Loaded] = {}

    def open(self, path: Path | None, text: str) -> OpenFile:
        """`path` is resolved, or None for text that has never been saved."""
        if path is None or len(text) > limits.SOURCE_BYTES:
            loaded = load_text(text, "untitled")
        else:
            loaded = self._pack_of(path, text)
        ours = (name for name, source in loaded.sources.items() if path is None or source.path.resolve() == path)
        if name := next(ours, None):
            return OpenFile(name, loaded)
        # The pack was refused before this file was read.
        source = Source(path or Path("untitled.rules"), text if len(text) <= limits.SOURCE_BYTES else "")
        return OpenFile(
            "untitled.rules", Loaded(None, loaded.diagnostics, {**loaded.sources, "untitled.rules": source})
        )

    def _load(self, path: Path) -> Loaded:
        if path not in self.packs:
            self.packs[path] = load(path, self.unsaved)
        return self.packs[path]

    def _pack_of(self, path: Path, text: str) -> Loaded:
        """A folder may be one pack, or a heap of separate ones."""
        try:
            files = rule_files(path.parent)
            others = [each for each in files if each != path]
            if path not in files or not others:
                return self._load(path)
            if files[0].stem == "pack" and (files[0] == path or not _pack_lines(text)):
                return self._load(path.parent)
            alone = self._load(path)
            if not alone.diagnostics or len(others) > _MOST_NEIGHBOURS:
                return alone
            texts = [text, *(self.unsaved.get(each.resolve()) or read_text(each, each.name) for each in others)]
        except (OSError, Mistake):
            return self._load(path)
        return alone if sum(map(_pack_lines, texts)) > 1 else min(alone, self._load(path.parent), key=_faults)


def _pack_lines(text: str) -> int:
    return sum(line.tokens[0].value == "pack" for line in _read(text, "").lines if line.tokens)


def _faults(loaded: Loaded) -> tuple[int, int]:
    return sum(each.severity == "error" for each in loaded.diagnostics), len(loaded.diagnostics)
