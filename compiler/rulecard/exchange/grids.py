"""What every format of text is turned into: lines of prose, and grids of cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from rulecard.exchange.drafts import Line, Record, refuse_too_large
from rulecard.exchange.rolls import is_roll


class Merge(NamedTuple):
    """A cell that reaches over others. `row` counts records, from 0."""

    row: int
    column: int
    height: int
    width: int


@dataclass
class Grid:
    file: str
    header: Record | None
    records: list[Record]
    notes: list[str] = field(default_factory=list)

    @property
    def number(self) -> int:
        return (self.header or next(iter(self.records), Record(0, []))).number


Piece = Line | Grid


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


__all__ = ["Grid", "Line", "Merge", "Piece", "Record", "with_merges_filled"]
