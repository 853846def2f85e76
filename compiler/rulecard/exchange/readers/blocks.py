"""One table of cells, with its header."""

from dataclasses import dataclass
from functools import cached_property

from rulecard.exchange.drafts import Record
from rulecard.exchange.markup import one_line
from rulecard.exchange.readers.headers import meaning_of
from rulecard.model.diagnostics import Place

NO_ROLL = ("", "-", "–", "—")


@dataclass
class Block:
    file: str
    header: Record | None
    records: list[Record]
    column: int | None  # of the rolls; None if there are none
    joiner: str = " "  # puts back a separator that was only punctuation

    def heading(self, column: int) -> str:
        return self._headings[column] if column < len(self._headings) else ""

    @cached_property
    def _headings(self) -> list[str]:
        return list(map(one_line, self.header.cells)) if self.header else []

    def find(self, meaning: str) -> int | None:
        cells = self.header.cells if self.header else []
        return next((column for column, cell in enumerate(cells) if meaning_of(cell) == meaning), None)

    def cells(self, column: int) -> list[str]:
        return [cell for each in self.records if (cell := each.cell(column)) not in NO_ROLL]

    @cached_property
    def used(self) -> list[int]:
        return sorted({column for each in self.records for column, cell in enumerate(each.cells) if cell})

    @property
    def at(self) -> Place:
        return Place(self.file, (self.header or self.records[0]).number)


def has_column(header: Record, meaning: str) -> bool:
    return any(meaning_of(cell) == meaning for cell in header.cells)
