"""Excel workbooks: each sheet is read as a CSV file would be."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.escape import unescape

from rulecard.exchange.drafts import Columns, Draft, Record, note, refuse_too_large
from rulecard.exchange.markup import clean
from rulecard.exchange.readers.documents import tables_among
from rulecard.exchange.readers.grids import read_grid
from rulecard.exchange.rolls import is_roll
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')
_UNNAMED = re.compile(r"(?i)(?:sheet|tabelle|feuil|hoja|foglio|blad) ?\d*")


def read_workbook(data: bytes, file: str, columns: Columns) -> tuple[list[Draft], list[Diagnostic]]:
    drafts: list[Draft] = []
    notes: list[Diagnostic] = []
    for title, records in _sheets(data, file):
        place = f"{file} [{title}]"
        found, said = tables_among(read_grid(records, place, columns), place, keep_below=True)
        for draft in found:
            if not _UNNAMED.fullmatch(title) and (len(found) == 1 or not draft.fallback_title):
                draft.fallback_title = title
            draft.doubtful = draft.doubtful or not draft.numbered
        if records and not found:
            said.append(note("left-out", "This sheet has no dice table, so it was skipped.", Place(place)))
        drafts += found
        notes += said
    return drafts, notes


def _sheets(data: bytes, file: str) -> list[tuple[str, list[Record]]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            # A member can't unzip to more than the size that it states.
            refuse_too_large(sum(each.file_size for each in archive.infolist()), file, " once unzipped")
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            budget = _Budget(file)
            return [(sheet.title, _records(sheet, archive, budget)) for sheet in book.worksheets]
    except Mistake:
        raise
    except Exception:  # openpyxl reports damage with whatever its parsers raise
        hint = "Save it again as .xlsx or CSV. From a Word file, copy the table into a text file."
        raise Mistake(
            "unreadable-file", "This is not an Excel workbook, or it is damaged.", Place(file), hint
        ) from None


class _Budget:
    """Shared strings and far-flung cells make a sheet larger than its file."""

    def __init__(self, file: str) -> None:
        self.file, self.size = file, 0

    def spend(self, size: int) -> None:
        self.size += size
        refuse_too_large(self.size, self.file, " once its cells are written out")


def _records(sheet: Any, archive: zipfile.ZipFile, budget: _Budget) -> list[Record]:
    sheet.reset_dimensions()  # the stated size is often wrong
    records: dict[int, Record] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        budget.spend(1 + len(values) + sum(len(value) for value in values if isinstance(value, str)))
        cells = [_text(value) for value in values]
        if any(cells) or (number - 1 in records and records[number - 1].filled):
            records[number] = Record(number, cells)
    # A result that is merged down over several rolls belongs to each. A read-only sheet doesn't list its merges.
    for letters, top, bottom in _MERGED_DOWN.findall(archive.read(sheet._worksheet_path)):
        column = column_index_from_string(letters.decode()) - 1
        text = records[int(top)].cell(column) if int(top) in records else ""
        for number in range(int(top) + 1, int(bottom) + 1) if text else ():
            budget.spend(len(text) + column)
            if (record := records.get(number)) and any(map(is_roll, record.cells[:column])):
                record.cells.extend([""] * (column + 1 - len(record.cells)))
                record.cells[column] = text
    return list(records.values())


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else clean(unescape(str(value))).strip()
