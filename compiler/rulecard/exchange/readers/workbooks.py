"""Excel workbooks: each sheet is read as a CSV file would be, with its values as the sheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from rulecard.exchange.drafts import note, refuse_too_large
from rulecard.exchange.grids import Grid, Merge, Record, with_merges_filled
from rulecard.exchange.readers.documents import grids_among
from rulecard.exchange.readers.number_formats import as_shown
from rulecard.exchange.readers.sheets import cut_sheet
from rulecard.exchange.text import clean
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_UNNAMED = re.compile(r"(?i)(?:sheet|tabelle|feuil|hoja|foglio|blad) ?\d*")


def read_workbook(data: bytes, file: str) -> tuple[list[Grid], list[Diagnostic]]:
    grids: list[Grid] = []
    notes: list[Diagnostic] = []
    try:
        sheets = list(_sheets(data, file, notes))
    except Mistake:
        raise
    except Exception:  # openpyxl reports damage with whatever its parsers raise
        hint = "Save it again as .xlsx or CSV. From a Word file, copy the table into a text file."
        raise Mistake(
            "unreadable-file", "This is not an Excel workbook, or it is damaged.", Place(file), hint
        ) from None
    for title, records in sheets:
        place = f"{file} [{title}]"
        found, said = grids_among(cut_sheet(records, place), place, keep_below=True)
        if len(found) == 1 and not _UNNAMED.fullmatch(title):
            found[0].about.fallback_title = title
        if not found and any(each.filled for each in records):
            said.append(note("left-out", "This sheet has no dice table, so it was skipped.", Place(place)))
        grids += found
        notes += said
    return grids, notes


def _sheets(data: bytes, file: str, notes: list[Diagnostic]) -> Iterator[tuple[str, list[Record]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
        # A member can't unzip to more than the size that it states.
        refuse_too_large(sum(each.file_size for each in archive.infolist()), file, " once unzipped")
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        size = 0  # shared strings and far-flung cells make a sheet larger than its file
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong
            records = []
            for number, cells in enumerate(sheet.iter_rows(), 1):
                texts = ["" if each.value is None else _text(each) for each in cells]
                refuse_too_large(
                    size := size + 8 + len(texts) + sum(map(len, texts)), file, " once its cells are written out"
                )
                records.append(Record(number, texts))
            # A read-only sheet tells neither of merges nor of formulas, and any other makes a cell for all of a merge.
            source = ElementTree.fromstring(archive.read(sheet._worksheet_path))
            merges = [each for each in map(_merge, source.iterfind(".//{*}mergeCell")) if each.row < len(records)]
            blank = (
                each
                for each in source.iterfind(".//{*}c[{*}f]")
                if not each.findtext("{*}v") and each.get("t") != "str"
            )
            if (cell := next(blank, None)) is not None:
                message = f"The formula in {cell.get('r')} has never been worked out, so its cell was read as empty."
                notes.append(
                    note("left-out", message, Place(f"{file} [{sheet.title}]"), "Open the workbook and save it again.")
                )
            yield sheet.title, with_merges_filled(records, merges, file)


def _text(cell: Any) -> str:
    return clean(unescape(as_shown(cell.value, cell.number_format or ""))).strip()


def _merge(element: ElementTree.Element) -> Merge:
    left, top, right, bottom = (each or 1 for each in range_boundaries(element.get("ref", "")))
    return Merge(top - 1, left - 1, bottom - top + 1, right - left + 1)
