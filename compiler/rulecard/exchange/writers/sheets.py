"""CSV, in which no cell is a formula, and Excel workbooks, in which every cell stays text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

from rulecard.exchange.drafts import few
from rulecard.exchange.readers.delimited import GUARDED
from rulecard.exchange.writers.outgoing import OutgoingRow, OutgoingTable
from rulecard.model.diagnostics import listed
from rulecard.model.dice import dice_text
from rulecard.model.pack import Pack
from rulecard.model.statements import Span
from rulecard.wording import english
from rulecard.wording.charts import GridText
from rulecard.wording.plain import plain_lines

_WIDTHS = {"Result": 30, "Tags": 14, "Rules": 70, "Flavour": 36, "Notes": 36}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_CONVERTED = re.compile(
    r"0[0-9]+|[0-9]{12,}|[0-9.]+e[0-9]+|[0-9]+[.,:/ ][0-9.,:/ ]+|[0-9.:]+ ?(?:%|[ap]m)|[$£€(][0-9.,]+\)?|true|false"
    rf"|[0-9]+[- ]{_MONTH}(?:[- ][0-9]+)?|{_MONTH}[- ][0-9, ]+",
    re.IGNORECASE,
)
_LONGEST_CELL = 32_767  # characters, in Excel
_LONGEST_SHEET_NAME = 31


def _roll(spans: Sequence[Span]) -> str:
    """With a dash and with words, which no spreadsheet reads as a date or a sum, as it does `2-4` and `12+`."""
    return listed([english.rolls([span]).replace("+", " or more") for span in spans], "or")


def _cells(row: OutgoingRow) -> dict[str, str]:
    rules = "\n".join(plain_lines(row.entry.paragraphs))
    texts = (row.entry.title, ", ".join(row.entry.tags), rules, row.entry.flavour, "\n".join(row.notes))
    return dict(zip(_WIDTHS, texts, strict=True))


def csv_file(pack: Pack, tables: Sequence[OutgoingTable], losses: list[str]) -> bytes:
    """Adds to `losses` what a spreadsheet would change."""
    if texts := [
        f"“{text}”"
        for each in tables
        for row in each.rows
        for text in _cells(row).values()
        if _CONVERTED.fullmatch(text)
    ]:
        losses.append(
            f"A spreadsheet that opens this CSV will turn {few(texts, 3)} into numbers or dates. An xlsx file is safe."
        )
    text = io.StringIO()
    writer = csv.writer(text)
    counted = ["Copies"] if any(each.table.deck for each in tables) else []
    writer.writerow(["Table", "Dice", "Roll", *counted, *_WIDTHS, "Table notes"])
    titles = Counter(each.table.title for each in tables)
    for each in tables:
        title = each.table.title or each.table.name
        title += f" ({each.table.name})" if titles[title] > 1 else ""  # nothing else tells two tables apart
        notes = "\n".join((*plain_lines(each.notes), *pack.credits))
        for row in each.rows:
            cells = [
                title,
                *(["", ""] if each.table.deck else [dice_text(each.table.dice), _roll(row.rule.rolls)]),
                *(str(row.rule.copies or "") for _ in counted),
                *_cells(row).values(),
                notes,
            ]
            writer.writerow([f"'{cell}" if GUARDED.match(cell) else cell for cell in map(str.strip, cells)])
            notes = ""
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it as Windows-1252


def workbook(pack: Pack, tables: Sequence[OutgoingTable], losses: list[str]) -> bytes:
    """A sheet for each table. Adds to `losses` what the format can't express."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    book = Workbook()
    book.remove(book.worksheets[0])
    wrapped, bold, grey = (
        Alignment(wrap_text=True, vertical="top"),
        Font(bold=True),
        PatternFill("solid", fgColor="E8E8E8"),
    )
    taken = {"history"}  # Excel keeps this name for itself
    for each in tables:
        sheet = book.create_sheet(_sheet_name(each.table.title or each.table.name, taken))
        body, widths = _grid_lines(each, each.grid) if each.grid else _lines(each)
        widths.insert(0, max(len(line[0]) for line in body) + 4)
        # As running text: a key, or a note's dice results, would read as another table if each had a row.
        notes = [*(_key(row) for row in each.rows if each.grid), *map(str, each.notes), *pack.credits]
        lines, notes_start = [[each.table.title], *body, [], *([text] for text in notes)], len(body) + 3
        for number, line in enumerate(lines, 1):
            for column, text in enumerate(line, 1):
                if len(text) > _LONGEST_CELL:
                    losses.append(f"A cell holds {_LONGEST_CELL:,} characters, so one in {each.table.title} was cut.")
                cell = sheet.cell(number, column, re.sub("[\ufffe\uffff]", "", text) or None)
                cell.number_format = "@"
                if text:
                    cell.data_type, cell.quotePrefix = "s", bool(GUARDED.match(text))
                if number > 1:
                    cell.alignment = wrapped
            if number >= notes_start:
                sheet.merge_cells(start_row=number, end_row=number, start_column=1, end_column=len(widths))
                # Excel fits a row to its text, but not to a merged cell's.
                sheet.row_dimensions[number].height = min(15 * (len(line[0]) // sum(widths) + 1), 400)
        sheet["A1"].font = Font(bold=True, size=14)
        for column, width in enumerate(widths, 1):
            letter = get_column_letter(column)
            sheet.column_dimensions[letter].width = width
            sheet[f"{letter}2"].font, sheet[f"{letter}2"].fill = bold, grey
        sheet.freeze_panes = "A3"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _lines(each: OutgoingTable) -> tuple[list[list[str]], list[int]]:
    """The header and the rows, and the width of each column but the first."""
    cells = [_cells(row) for row in each.rows]
    headings = [heading for heading in _WIDTHS if heading == "Result" or any(row[heading] for row in cells)]
    lines = [["Copies" if each.table.deck else dice_text(each.table.dice), *headings]]
    for row, texts in zip(each.rows, cells, strict=True):
        lines.append([str(row.rule.copies or _roll(row.rule.rolls)), *map(texts.__getitem__, headings)])
    return lines, [*map(_WIDTHS.__getitem__, headings)]


def _grid_lines(each: OutgoingTable, grid: GridText) -> tuple[list[list[str]], list[int]]:
    bands = zip(each.table.grid.bands if each.table.grid else (), grid.lines, strict=True)
    lines = [[dice_text(each.table.dice), *grid.headings], *([_roll(band.rolls), *line.cells] for band, line in bands)]
    return lines, [min(max(12, *map(len, column)) + 2, _WIDTHS["Result"]) for column in zip(*lines, strict=True)][1:]


def _key(row: OutgoingRow) -> str:
    return " ".join(
        filter(None, [f"{row.rule.code} = {english.sentence(row.entry.title)}", row.entry.flavour, *map(str, row.body)])
    )


def _sheet_name(title: str, taken: set[str]) -> str:
    stem = " ".join(re.sub(r"[\\/?*:\[\]'\ufffe\uffff]", " ", title).split()) or "Table"
    name, number = stem[:_LONGEST_SHEET_NAME].strip(), len(taken)
    while name.lower() in taken:
        name, number = f"{stem[: _LONGEST_SHEET_NAME - 6].strip()} {number}", number + 1
    taken.add(name.lower())
    return name
