"""Converts between the compiler's places and the editor's positions.

A place counts characters from 1, in a line whose invisible characters are gone and whose accents are composed.
A position counts from 0, in the line as typed, and in the units that the editor has asked for.
"""

import re
from bisect import bisect_left, bisect_right

from lsprotocol import types

from rulecard.language.syntax.tokens import split_lines
from rulecard.model.diagnostics import Place

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Turns one text's lines and columns into the editor's positions, which count code units, and back."""

    def __init__(self, text: str, encoding: str) -> None:
        self.lines = re.split(r"\r\n|\r|\n", text)
        self.codec, self.unit = _UNITS[encoding]

    def _units(self, text: str) -> int:
        return len(text.encode(self.codec, "surrogatepass")) // self.unit

    def position(self, line: int, column: int) -> types.Position:
        index = min(max(line, 1), len(self.lines)) - 1
        typed = self.lines[index]
        end = bisect_right(range(len(typed) + 1), max(column - 1, 0), key=lambda n: len(split_lines(typed[:n])[0])) - 1
        return types.Position(index, self._units(typed[:end]))

    def range(self, start: Place, end: Place | None = None) -> types.Range:
        end = end or start
        return types.Range(self.position(start.line, start.column), self.position(end.line, end.column + end.width))

    def whole(self) -> types.Range:
        return types.Range(types.Position(0, 0), types.Position(len(self.lines) - 1, self._units(self.lines[-1])))

    def place(self, position: types.Position) -> tuple[int, int]:
        """Line and column."""
        index = min(position.line, len(self.lines) - 1)
        typed = self.lines[index]
        end = bisect_left(range(len(typed)), position.character, key=lambda n: self._units(typed[:n]))
        return index + 1, len(split_lines(typed[:end])[0]) + 1
