"""Excel workbooks: each sheet is read as a CSV file would be, with its values as the sheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from rulecard.exchange.drafts import note, refuse_too_large
from rulecard.exchange.grids import Grid, fill_merges, line_of
from rulecard.exchange.readers.documents import grids_among
from rulecard.exchange.readers.number_formats import as_shown
from rulecard.exchange.readers.sheets import cut_sheet
from rulecard.exchange.text import clean
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_UNNAMED = re.compile(r"(?i)(?:sheet|tabelle|feuil|hoja|foglio|blad) ?\d*")


def read_workbook(data: bytes, file: str, notes: list[Diagnostic]) -> Iterator[Grid]:
    try:
        sheets = list(_sheets(data, file, notes))
    except Mistake:
        raise
    except Exception:  # openpyxl reports damage with whatever its parsers raise
        hint = "Save it again as .xlsx or CSV. From a Word file, copy the table into a text file."
        message = "This is not an Excel workbook, or it is damaged."
        raise Mistake("unreadable-file", message, Place(file), hint) from None
    for title, rows in sheets:
        place, lines = f"{file} [{title}]", [line_of(number, cells) for number, cells in enumerate(rows, 1)]
        found = grids_among(cut_sheet(lines, place), place, True, notes)
        if len(found) == 1 and not _UNNAMED.fullmatch(title):
            found[0].fallback_title = title
        if not found and any(map(any, rows)):
            notes.append(note("left-out", "This sheet has no dice table, so it was skipped.", Place(place)))
        yield from found


def _sheets(data: bytes, file: str, notes: list[Diagnostic]) -> Iterator[tuple[str, list[list[str]]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
        # A member can't unzip to more than the size that it states.
        refuse_too_large(sum(each.file_size for each in archive.infolist()), file, " once unzipped")
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        size = 0  # shared strings and far-flung cells make a sheet larger than its file
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # the stated size is often wrong
            rows = []
            for cells in sheet.iter_rows():
                rows.append([clean(unescape(as_shown(each.value, each.number_format or ""))).strip() for each in cells])
                size += 8 + len(cells) + sum(map(len, rows[-1]))
                refuse_too_large(size, file, " once its cells are written out")
            # A read-only sheet tells neither of merges nor of formulas, and any other makes a cell for all of a merge.
            source = ElementTree.fromstring(archive.read(sheet._worksheet_path))
            areas = (CellRange(each.get("ref", "")) for each in source.iterfind(".//{*}mergeCell"))
            merges = ((each.min_row - 1, each.min_col - 1, each.size["rows"], each.size["columns"]) for each in areas)
            fill_merges(rows, (each for each in merges if each[0] < len(rows)), file)
            formulas = source.iterfind(".//{*}c[{*}f]")
            if blank := [each.get("r") for each in formulas if not each.findtext("{*}v") and each.get("t") != "str"]:
                message = f"The formula in {blank[0]} has never been worked out, so its cell was read as empty."
                at = Place(f"{file} [{sheet.title}]")
                notes.append(note("left-out", message, at, "Open the workbook and save it again."))
            yield sheet.title, rows
