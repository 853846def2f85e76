"""Finds where each table starts and ends among lines of cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from rulecard.exchange.dice import heads_rolls
from rulecard.exchange.drafts import Columns, Line, Piece, Record, Rolls, refuse_too_many
from rulecard.exchange.readers.blocks import Block, has_column
from rulecard.exchange.readers.columns import read_block
from rulecard.exchange.readers.headers import is_usual_heading
from rulecard.exchange.rolls import follows, is_roll, leading_roll, read_rolls, starts_anew

_LOOKAHEAD = 6  # lines
_ROLLS_WITHIN = 30  # columns from the left
_WIDEST = 500  # columns


def marked_table(records: list[Record], file: str, columns: Columns) -> list[Piece]:
    """A table whose extent is known, as in Markdown."""
    filled = [each for each in records if each.filled]
    has_rolls = any(is_roll(cell) for each in filled[1:] for cell in each.cells[:_ROLLS_WITHIN])
    if len(filled) > 1 and not has_rolls and not _runs_across(filled[0], filled[1]):
        return [read_block(Block(file, filled[0], filled[1:], None), columns)]
    return read_grid(records, file, columns, "|")


def read_grid(records: list[Record], file: str, columns: Columns, separator: str = "\t") -> list[Piece]:
    refuse_too_many(sum(any(map(is_roll, each.cells[:2])) for each in records) - 1, file)
    joiner = f"{separator} " if separator in ",;" else " "
    pieces: list[Piece] = []
    for side in _side_by_side(_with_missing_cuts(records)):
        for part in _blocks(side, file, joiner, headed=separator == "|"):
            if isinstance(part, Record):
                pieces.append(Line(part.number, joiner.join(part.filled)))
            else:
                pieces.append(read_block(part, columns))
    filled = [each for each in records if each.filled]
    is_wide = sum(len(each.filled) > 1 for each in filled) * 2 > len(filled) > 1
    if is_wide and all(isinstance(each, Line) and not leading_roll(each.text) for each in pieces):
        header = filled.pop(0) if any(map(is_usual_heading, filled[0].cells)) else None
        return [read_block(Block(file, header, filled, None), columns)]
    return [each for each in pieces if each]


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


def _side_by_side(records: list[Record]) -> Iterator[list[Record]]:
    """Cut at each empty column that has a table to either side."""
    used = sorted({column for each in records for column, cell in enumerate(each.cells) if cell})
    cuts = [0]
    for before, after in pairwise(used[:_WIDEST]):
        if after > before + 1 and after + 1 in used and before > max(cuts[-1], used[0]):
            cells = [cell for each in records if (cell := each.cell(after))]
            rolls = list(filter(None, map(read_rolls, cells)))
            if len(rolls) * 2 >= len(cells) and (
                any(map(heads_rolls, cells[:4])) or any(map(follows, rolls, rolls[1:]))
            ):
                cuts.append(after)
    if len(cuts) == 1:
        yield records
        return
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        yield [Record(each.number, each.cells[start:end]) for each in records]


def _blocks(records: list[Record], file: str, joiner: str, headed: bool) -> Iterator[Block | Record]:
    """The tables, and the lines between them. With `headed`, the first line is known to be a header."""
    above: list[Record] = []
    index = 0
    while index < len(records):
        record = records[index]
        if index + 1 < len(records) and _runs_across(record, records[index + 1]):
            end = next((at for at in range(index, len(records)) if len(records[at].filled) < 2), len(records))
            block = _turned(records[index:end], file)
        elif (column := _first_row_column(records, index)) is not None:
            odd_rows = _take_odd_rows(above, column, headed and len(above) == index)
            header = _take_header(above, column)
            headings = enumerate(header.cells if header else ())
            column = next((at for at, cell in headings if heads_rolls(cell) and is_roll(record.cell(at))), column)
            end = _end_of_table(records, index, column, header)
            block = Block(
                file, header, [*odd_rows, *(each for each in records[index:end] if each.filled)], column, joiner
            )
        else:
            above.append(record)
            index += 1
            continue
        yield from above
        yield block
        above, index = [], end
    yield from above


def _turned(records: list[Record], file: str) -> Block:
    top = records[0]
    columns = [column for column, cell in enumerate(top.cells) if cell]
    header, *rows = (Record(top.number, [each.cell(column) for each in records]) for column in columns)
    return Block(file, header, rows, 0)


def _take_odd_rows(above: list[Record], column: int, headed: bool) -> list[Record]:
    """Rows such as `Doubles`, between the header and the first roll."""
    for index in reversed(range(max(len(above) - _LOOKAHEAD, 0), len(above))):
        record = above[index]
        if len(record.filled) < 2 or not record.cell(column):
            break
        if heads_rolls(record.cell(column)) or (headed and not index):
            rows = above[index + 1 :]
            del above[index + 1 :]
            return rows
    return []


def _runs_across(record: Record, below: Record) -> bool:
    """Whether the rolls run along the top, with the results under them."""
    label, *rest = record.filled or [""]
    if len(rest) < 2 or is_roll(label) or len(below.filled) < 2 or not heads_rolls(label):
        return False
    rolls = list(map(read_rolls, rest))
    return all(map(follows, rolls, rolls[1:])) and not is_roll(below.cell(record.cells.index(label)))


def _is_header(record: Record, column: int) -> bool:
    if is_roll(record.cell(column)) or not record.filled:
        return False
    first = record.filled[0]
    elsewhere = len(record.filled) > 1 and record.cells.index(first) != column + 1
    return heads_rolls(record.cell(column)) or (elsewhere and heads_rolls(first))


def _first_row_column(records: Sequence[Record], index: int) -> int | None:
    """If a table's rows start here, the column of their rolls."""
    record = records[index]
    if not record.filled or not re.search("[0-9０-９]", "".join(record.cells[:_ROLLS_WITHIN])):
        return None
    headings = records[index - 1].cells if index else []
    if len(record.filled) < 2 and (len(record.cells) < 2 or not any(map(heads_rolls, headings))):
        return None
    below = [each for each in records[index + 1 : index + _LOOKAHEAD * 2] if len(each.filled) > 1][:_LOOKAHEAD]
    ahead = [record, *takewhile(lambda each: not heads_rolls(each.filled[0]), below)]
    for column in range(min(len(record.cells), _ROLLS_WITHIN)):
        cells = [cell for each in ahead if (cell := each.cell(column))]
        if (count := sum(map(is_roll, cells))) and count * 2 >= len(cells):
            cell = record.cell(column)
            mistyped = len(cell) < 8 and re.search("[0-9]", cell) and not heads_rolls(cell) and count > 1
            in_company = count > 1 or any(map(heads_rolls, headings))
            return column if (is_roll(cell) or mistyped) and in_company else None
    return None


def _take_header(above: list[Record], column: int) -> Record | None:
    index = next((at for at in reversed(range(len(above))) if above[at].filled), None)
    if index is None:
        return None
    record = above[index]
    if all(re.fullmatch("[-=: ]+", cell) for cell in record.filled):
        del above[index:]
        return _take_header(above, column)
    over_results = not any(record.cells[: column + 1]) and index == len(above) - 1
    if over_results or heads_rolls(record.cell(column)) or (len(record.filled) > 1 and len(record.cell(column)) < 40):
        del above[index:]
        return record
    return None


def _end_of_table(records: Sequence[Record], start: int, column: int, header: Record | None) -> int:
    grouped = header is not None and has_column(header, "table")
    rows: list[Rolls] = []
    end = start + 1
    for index in range(start, len(records)):
        record = records[index]
        if index > start and not grouped and _is_header(record, column):
            break
        if read_rolls(record.cell(column)) or (is_roll(record.cell(column)) and len(record.filled) > 1):
            rolls = read_rolls(record.cell(column))
            between = records[end:index]
            ahead = (read_rolls(each.cell(column)) for each in records[index + 1 : index + _LOOKAHEAD])
            heading = any(each.cell(column) or len(each.filled) > 1 for each in between)
            if not grouped and starts_anew(rows, rolls, next(filter(None, ahead), ()), bool(between), heading):
                return _without_heading(records, end, index, column)
            rows += [rolls] * bool(rolls)
            end = index + 1
    return _without_heading(records, end, index + (not _is_header(records[index], column)), column, last=True)


def _without_heading(records: Sequence[Record], end: int, limit: int, column: int, last: bool = False) -> int:
    """Take in the lines that hang on to the last roll, short of the next table's title and header."""
    while end < limit and (record := records[end]).filled:
        first = record.filled[0]
        wrapped = not record.cell(column) or first[0].islower()
        if not wrapped and not (len(record.filled) > 1 and (last or end < limit - 1)):
            break
        end += 1
    return end
