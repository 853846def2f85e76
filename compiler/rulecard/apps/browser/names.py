"""The names that a draft can use: its own, and those on the shelf. The language server says which fit where."""

import re
from functools import cached_property
from pathlib import Path

from rulecard.apps.lsp.completion import Offer, offers
from rulecard.apps.lsp.project import OpenFile
from rulecard.apps.lsp.symbols import Symbol, symbols_of
from rulecard.language.loading import Loaded
from rulecard.language.shelf import OWN_FILE, Shelf
from rulecard.language.sources import Source
from rulecard.language.syntax.tokens import split_lines


class Names:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf

    @cached_property
    def _shelved(self) -> list[Symbol]:
        return [symbol for unit in self.shelf.units for each in unit.documents for symbol in symbols_of(each)]

    def taken(self, text: str) -> set[str]:
        return {each.name for each in self._opened(text).symbols if not each.owner}

    def offered(self, text: str, line: int, column: int) -> list[Offer]:
        if re.match(r"(?i)pack\b.*\bextends\b", split_lines(text)[line - 1][: column - 1]):
            return [Offer(pack["called"], "pack") for pack in self.shelf.packs]
        return offers(self._opened(text), line, column)

    def _opened(self, text: str) -> OpenFile:
        file = OpenFile(OWN_FILE, Loaded(None, (), {OWN_FILE: Source(Path(OWN_FILE), text)}))
        file.symbols.extend(self._shelved)  # which are parsed already
        return file
