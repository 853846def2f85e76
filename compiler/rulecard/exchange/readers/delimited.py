"""CSV, and text with tabs, semicolons or bars between its cells."""

import csv
import re
from collections.abc import Iterator

from rulecard.exchange.grids import Record
from rulecard.exchange.rolls import is_roll

GUARDED = re.compile(r"'*(?:[-=+@]|[0-9]+ ?[-/] ?[0-9]+$)")
"""Text that a spreadsheet would take for a formula or a date. In CSV, an apostrophe goes before it."""
STATED_SEPARATOR = re.compile(r'"?sep=([^"\n ])"?[,;\t]*\n')
_MOST_LINES = 500  # in one record


def records_of(text: str, separator: str) -> Iterator[Record]:
    lines = [line + "\n" for line in text.split("\n")]
    index = 1 if STATED_SEPARATOR.match(text) else 0
    while index < len(lines):
        ahead = (lines[at] for at in range(index, min(index + _MOST_LINES, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = [], 0
        if not count or (count > 1 and any(_swallows_rows(cell, separator) for cell in cells)):
            cells, count = lines[index].split(separator), 1  # its quotes are a quotation, or ditto marks
        yield Record(index + 1, [_unguarded(cell.strip()) for cell in cells])
        index += count


def _swallows_rows(cell: str, separator: str) -> bool:
    starts = (line.partition(separator) for line in cell.split("\n")[1:])
    return any(mark and is_roll(first) and not rest.startswith(" ") for first, mark, rest in starts)


def _unguarded(cell: str) -> str:
    if len(cell) > 3 and cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and GUARDED.match(cell) else cell
