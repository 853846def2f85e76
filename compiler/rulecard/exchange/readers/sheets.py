"""Cuts a sheet of cells into its tables, and the lines of text between them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from rulecard.exchange.dice import heads_rolls
from rulecard.exchange.drafts import Rolls, refuse_too_many
from rulecard.exchange.evidence import roll_column, says_roll
from rulecard.exchange.grids import Grid, Line, Piece, Record, meaning_of
from rulecard.exchange.rolls import follows, is_roll, leading_roll, read_rolls, starts_anew

_SAMPLE = 24  # records


def cut_sheet(records: list[Record], file: str, separator: str = "\t") -> list[Piece]:
    """With "|" for `separator`, the first line is known to be a header, unless it is a row."""
    refuse_too_many(sum(any(map(is_roll, each.cells[:2])) for each in records) - 1, file)
    records = [each for each in records if not each.filled or "".join(each.cells).strip("-=: ")]
    filled = [each for each in records if each.filled]
    is_list = all(len(each.filled) == 1 for each in filled) and not any(
        leading_roll(each.filled[0]) for each in filled[1:3]
    )
    if separator == "|" and len(filled) > 1 and is_list:
        return [Grid.of(file, *((filled[0], filled[1:]) if records[0].filled else (None, filled)))]
    if len(filled) > 2 and not any(above.filled and below.filled for above, below in pairwise(records)):
        records = filled  # it is double spaced
    joiner = f"{separator} " if separator in ",;" else " "
    pieces: list[Piece] = []
    for side in _side_by_side(_with_missing_cuts(records)):
        for part in _tables(side, file, headed=separator == "|" and bool(records and records[0].filled)):
            if isinstance(part, Grid) and separator in ",;" and len(part.records) * 2 < len(filled) and _is_prose(part):
                pieces += [Line(each.number, joiner.join(each.filled)) for each in part.records]
            elif isinstance(part, Grid) and part.records:
                pieces.append(_with_extra_cuts_mended(part, joiner) if separator in ",;" else part)
            elif record := part.header if isinstance(part, Grid) else part:
                # Of a header in two lines, the upper keeps only what the lower doesn't repeat.
                words = record.filled[isinstance(part, Grid) and heads_rolls(record.filled[0]) :]
                pieces.append(Line(record.number, joiner.join(dict.fromkeys(words))))
    return pieces


def _is_prose(grid: Grid) -> bool:
    """Sentences with commas in them."""
    return not grid.header and roll_column(grid) is None


def _with_missing_cuts(records: list[Record]) -> list[Record]:
    """Cut a row that was typed with a space for the separator, if its roll fits those around it."""
    mended = list(records)
    for index, record in enumerate(records):
        if len(record.filled) == 1 and (found := leading_roll(record.filled[0])) and found.text:
            column = record.cells.index(record.filled[0])
            before = read_rolls(mended[index - 1].cell(column)) if index else ()
            after = read_rolls(records[index + 1].cell(column)) if index + 1 < len(records) else ()
            if follows(before, found.rolls) or follows(found.rolls, after):
                mended[index] = Record(record.number, [*record.cells[:column], found.typed, found.text])
    return mended


def _with_extra_cuts_mended(grid: Grid, joiner: str) -> Grid:
    """Cells beyond the header come of commas without quotes: in `1,3,5`, or in the last cell's text."""
    width = len(grid.header.cells) if grid.header and grid.header.cells[-1] else 0
    for cells in (each.cells for each in grid.records if 1 < width < len(each.cells)):
        while width < len(cells) < 100 and cells[-1] and is_roll(cells[0]) and is_roll(cells[1]):
            cells[:2] = [f"{cells[0]},{cells[1]}"]
        cells[width - 1 :] = [joiner.join(filter(None, cells[width - 1 :]))]
    return grid


def _side_by_side(records: list[Record]) -> Iterator[list[Record]]:
    """Cut at each empty column that has a table to either side."""
    used = sorted({column for each in records for column, cell in enumerate(each.cells) if cell})[:500]
    cuts = [0]
    for before, after in pairwise(used):
        if after > before + 1 and after + 1 in used and before > max(cuts[-1], used[0]):
            cells = [cell for each in records if (cell := each.cell(after))]
            rolls = list(filter(None, map(read_rolls, cells)))
            if len(rolls) * 2 >= len(cells) and (
                any(map(heads_rolls, cells[:4])) or any(map(follows, rolls, rolls[1:]))
            ):
                cuts.append(after)
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        yield [Record(each.number, each.cells[start:end]) for each in records]


def _tables(records: list[Record], file: str, headed: bool) -> Iterator[Grid | Record]:
    """Each run of lines with several cells is a table, or carries on the one above it."""
    table: Grid | None = None
    held: list[Record] = []
    for is_wide, run in groupby(records, key=lambda each: len(each.filled) > 1 or any(map(is_roll, each.filled))):
        if not is_wide:
            held = list(run)
            continue
        for part in _parts(list(run), file):
            if table and _carries_on(table, held, part):
                table.records += [each for each in (*held, *part) if each.filled]
            else:
                above = _with_header(held, part, file, headed and not table)
                yield from _closed(table, held)
                table = above
            held = []
    yield from _closed(table, held)


def _column_of(records: list[Record], file: str) -> int | None:
    """Of the rolls, in records that may start with a header."""
    top, *rest = records[:_SAMPLE]
    column = roll_column(Grid.of(file, top, rest))
    return roll_column(Grid.of(file, None, [top, *rest])) if column is None and not _is_header(top) else column


def _is_header(record: Record) -> bool:
    first = record.filled[0]
    return heads_rolls(first) or (not any(map(is_roll, record.filled)) and any(map(meaning_of, record.filled)))


def _parts(run: list[Record], file: str) -> Iterator[list[Record]]:
    """Cut before each header, and where the rolls start again."""
    start, column = 0, _column_of(run, file)
    rows: list[Rolls] = []
    for index, record in enumerate(run if "table" not in map(meaning_of, run[0].cells) else ()):
        rolls = () if column is None else read_rolls(record.cell(column))
        cut = None
        if column is not None and rolls:
            following = read_rolls(run[index + 1].cell(column)) if index + 1 < len(run) else ()
            is_headed = bool(rows) and bool(above := run[index - 1].cell(column)) and not is_roll(above)
            cut = index - is_headed if starts_anew(rows, rolls, following, False, is_headed) else None
        elif index > start and heads_rolls(record.filled[0]) and says_roll(record.filled[0]):
            cut = index
        if cut is not None:
            yield run[start:cut]
            start, column, rows = cut, _column_of(run[cut : cut + _SAMPLE], file), []
        rows += [rolls] if rolls else []
    yield run[start:]


def _carries_on(table: Grid, between: list[Record], part: list[Record]) -> bool:
    top = part[0]
    if not table.records:
        return bool(between) and any(map(is_roll, top.filled)) and not _is_header(top)
    column = roll_column(Grid(table.header, table.records[:_SAMPLE], table.about))
    has_text = any(each.filled for each in between)
    if column is None:
        return bool(between) and not has_text and not _is_header(top) and len(top.cells) == len(table.records[0].cells)
    rows = [read_rolls(each.cell(column)) for each in (*table.records[:_SAMPLE], *table.records[-_SAMPLE:])]
    rolls, following = (read_rolls(each.cell(column)) for each in (top, part[min(1, len(part) - 1)]))
    is_new = starts_anew(list(filter(None, rows)), rolls, following, True, has_text)
    return bool(between) and is_roll(top.cell(column)) and not is_new


def _with_header(above: list[Record], part: list[Record], file: str, headed: bool) -> Grid:
    """A lone heading over the results is taken from `above`."""
    top, column = part[0], _column_of(part, file)
    if column is None:
        numbers = [bool(re.search("[0-9]", "".join(each.cells))) for each in part[:_SAMPLE]]
        is_header = headed or _is_header(top) or (not numbers[0] and all(numbers[1:]))
    else:
        cell = top.cell(column)
        is_header = says_roll(cell) or not (is_roll(cell) or (len(cell) < 8 and re.search("[0-9]", cell)))
    if is_header:
        return Grid.of(file, top, part[1:])
    lone = above[-1] if above and above[-1].filled and column is not None else None
    if lone and column is not None and (heads_rolls(lone.cell(column)) or not any(lone.cells[: column + 1])):
        return Grid.of(file, above.pop(), part)
    return Grid.of(file, None, part)


def _closed(table: Grid | None, below: list[Record]) -> Iterator[Grid | Record]:
    """The table, with the lines that hang on to its last row, and then the other lines."""
    count = 0
    for record in below if table and table.records else ():
        indent = table.records[0].cells.index(table.records[0].filled[0]) if table else 0
        if not record.filled or (record.cell(indent) and not record.filled[0][0].islower()):
            break
        count += 1
    if table:
        table.records += below[:count]
        yield table
    yield from below[count:]
