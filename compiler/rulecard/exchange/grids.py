"""What every format of text is turned into: lines, some of which have cells, and the grids that those make."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from rulecard.exchange.drafts import Draft, Rolls, refuse_too_large
from rulecard.exchange.rolls import is_roll, read_rolls
from rulecard.exchange.text import one_line

NO_ROLL = ("", "-", "–", "—")
KEY = re.compile(r"([A-Z]{1,4}[0-9]?)(?: \(([^()]+)\))?(?: ?[=:]| [-–—]) (.+)")
"""What a code in a chart's cells stands for, as in "DR = Defender retreats" or "DR (retreat): Two hexes"."""
_MEANINGS = {
    "title": "results?|names?|titles?|events?|outcomes?|entry|entries|items?|cards?|ergebnis|résultat|resultado",
    "text": "text|effects?|descriptions?|details?|rules?|notes?|comments?|explanation",
    "flavour": "flavou?r(?: text)?",
    "table": "table(?: name)?",
    "table notes": "table notes",
    "dice": "dice|die|formula",
    "low": "(?:roll |range )?(?:min|minimum|from|low|start)(?: roll)?",
    "high": "(?:roll |range )?(?:max|maximum|to|high|end)(?: roll)?",
    "weight": r"%|(?:% )?(?:weights?|weighting|chance|probability|frequency|percent(?:age)?)(?: ?\(?%\)?)?",
    "count": "count|copies|qty|quantity|(?:number|no\\.?|#) (?:of (?:cards|copies|chits)|in deck)",
}
Merge = tuple[int, int, int, int]
"""A cell that reaches over others: its row and column, from 0, and its height and width."""


class Line(NamedTuple):
    """A line of text, without its markup. One from a sheet or a marked table has cells too."""

    number: int
    text: str = ""
    cells: Sequence[str] = ()
    heading: bool = False
    bullet: str = ""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def line_of(number: int, cells: Sequence[str], joiner: str = " ") -> Line:
    return Line(number, joiner.join(filter(None, cells)), cells)


@dataclass
class Grid(Draft):
    """A draft whose rows are still cells."""

    header: Sequence[str] = ()
    lines: list[Line] = field(default_factory=list)

    def label(self, column: int) -> str:
        return _tidy_heading(self.header[column]) if column < len(self.header) else ""

    def find(self, meaning: str) -> int | None:
        return next((column for column, cell in enumerate(self.header) if meaning_of(cell) == meaning), None)

    def cells(self, column: int) -> list[str]:
        return [cell for line in self.lines if (cell := line.cell(column)) not in NO_ROLL]

    def rolls_in(self, column: int) -> list[Rolls]:
        return list(filter(None, map(read_rolls, self.cells(column))))

    def used(self, *spent: int | None) -> list[int]:
        """The columns that hold anything, but for those that are `spent`."""
        return sorted({column for line in self.lines for column, cell in enumerate(line.cells) if cell} - {*spent})

    def only(self, columns: Sequence[int]) -> "Grid":
        lines = [line_of(line.number, list(map(line.cell, columns))) for line in self.lines]
        header = list(map(self.label, columns))
        return replace(self, header=header, lines=lines, notes=list(self.notes), remarks=list(self.remarks))


Piece = Line | Grid
_tidy_heading = lru_cache(maxsize=1024)(one_line)


@lru_cache(maxsize=1024)
def meaning_of(heading: str) -> str:
    """What one of the usual headings of columns means, or ""."""
    plain = heading.replace("_", " ").strip(" :.")
    return next((meaning for meaning, words in _MEANINGS.items() if re.fullmatch(words, plain, re.IGNORECASE)), "")


def is_usual_heading(heading: str) -> bool:
    return meaning_of(heading) in ("title", "text")


def fill_merges(rows: list[list[str]], merges: Iterable[Merge], file: str) -> None:
    """A merged cell's text goes to each cell that it covers, unless it is a title, or a roll over several lines."""
    size = 0
    for row, column, height, width in merges:
        before, (text, *after) = rows[row][:column], rows[row][column:] or [""]
        is_filled = text and (any(before) or (any(after) and not is_roll(text)))
        for cells in rows[row : row + height] if is_filled else ():
            refuse_too_large(size := size + column + (len(text) + 1) * width, file, " once its cells are written out")
            cells.extend([""] * (column + width - len(cells)))
            cells[column : column + width] = [text] * width
