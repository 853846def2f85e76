"""What every format of text is turned into: lines of prose, and grids of cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rulecard.exchange.drafts import Draft, Rolls, refuse_too_large
from rulecard.exchange.rolls import is_roll, read_rolls
from rulecard.exchange.text import one_line
from rulecard.model.diagnostics import Place

NO_ROLL = ("", "-", "–", "—")
KEY = re.compile(r"([A-Z]{1,4}[0-9]?)(?: ?[=:]| [-–—]) (.+)")
"""What a code in a chart's cells stands for, as in "DR = Defender retreats"."""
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
_MEANING = re.compile("|".join(f"({words})" for words in _MEANINGS.values()), re.IGNORECASE)


class Line(NamedTuple):
    """A line of text, without its markup."""

    number: int
    text: str
    heading: bool = False
    bullet: str = ""


class Record(NamedTuple):
    """A line of cells."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Merge(NamedTuple):
    """A cell that reaches over others. `row` counts records, from 0."""

    row: int
    column: int
    height: int
    width: int


@dataclass
class Grid:
    """`about` gathers what is known of the table besides its rows."""

    header: Record | None
    records: list[Record]
    about: Draft

    @classmethod
    def of(cls, file: str, header: Record | None, records: list[Record]) -> "Grid":
        return cls(header, records, Draft(Place(file, (header or records[0]).number)))

    @property
    def number(self) -> int:
        return self.about.at.line

    def heading(self, column: int) -> str:
        return _tidy_heading(self.header.cell(column)) if self.header else ""

    def find(self, meaning: str) -> int | None:
        cells = self.header.cells if self.header else []
        return next((column for column, cell in enumerate(cells) if meaning_of(cell) == meaning), None)

    def cells(self, column: int) -> list[str]:
        return [cell for each in self.records if (cell := each.cell(column)) not in NO_ROLL]

    def rolls(self, column: int) -> list[Rolls]:
        return list(filter(None, map(read_rolls, self.cells(column))))

    def used(self) -> list[int]:
        return sorted({column for each in self.records for column, cell in enumerate(each.cells) if cell})


Piece = Line | Grid
_tidy_heading = lru_cache(maxsize=1024)(one_line)


@lru_cache(maxsize=1024)
def meaning_of(heading: str) -> str:
    """What one of the usual headings of columns means, or ""."""
    match = _MEANING.fullmatch(heading.replace("_", " ").strip(" :."))
    return list(_MEANINGS)[(match.lastindex or 0) - 1] if match else ""


def is_usual_heading(heading: str) -> bool:
    return meaning_of(heading) in ("title", "text")


def with_merges_filled(records: list[Record], merges: Iterable[Merge], file: str) -> list[Record]:
    """A merged cell's text goes to each cell that it covers, unless it is a title, or a roll over several lines."""
    size = 0
    for row, column, height, width in merges:
        cells = records[row].cells
        text, is_first = records[row].cell(column), not any(cells[:column])
        if not text or (is_first and (is_roll(text) or not any(cells[column + 1 :]))):
            continue
        for record in records[row : row + height]:
            refuse_too_large(size := size + column + (len(text) + 1) * width, file, " once its cells are written out")
            record.cells.extend([""] * (column + width - len(record.cells)))
            record.cells[column : column + width] = [text] * width
    return records
