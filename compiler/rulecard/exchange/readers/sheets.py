"""Cuts a sheet of cells into its tables, and the lines of text between them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from rulecard.exchange.dice import heads_rolls
from rulecard.exchange.drafts import refuse_too_many
from rulecard.exchange.evidence import roll_column, says_roll
from rulecard.exchange.grids import Grid, Line, Piece, line_of, meaning_of
from rulecard.exchange.rolls import follows, is_roll, leading_roll, read_rolls, starts_anew
from rulecard.model.diagnostics import Place

_SAMPLE = 24  # lines


def cut_sheet(lines: list[Line], file: str, separator: str = "\t") -> Iterator[Piece]:
    """With "|" for `separator`, the first line is known to be a header, unless it is a row."""
    refuse_too_many(sum(any(map(is_roll, each.cells[:2])) for each in lines) - 1, file)
    lines = [each for each in lines if not each.filled or "".join(each.cells).strip("-=: ")]
    filled = [each for each in lines if each.filled]
    is_headed = separator == "|" and bool(lines and lines[0].filled)
    is_list = all(len(each.filled) == 1 for each in filled) and not any(leading_roll(each.text) for each in filled[1:3])
    if separator == "|" and len(filled) > 1 and is_list:
        yield Grid(Place(file, filled[0].number), header=lines[0].cells if is_headed else (), lines=filled[is_headed:])
        return
    if len(filled) > 2 and not any(above.filled and below.filled for above, below in pairwise(lines)):
        lines = filled  # it is double spaced
    for piece in (each for side in _side_by_side(_with_missing_cuts(lines)) for each in _tables(side, file, is_headed)):
        if isinstance(piece, Grid) and not piece.lines:
            # Of a header in two lines, the upper keeps only what the lower doesn't repeat.
            words = list(filter(None, dict.fromkeys(piece.header)))
            yield line_of(piece.at.line, words[heads_rolls(words[0]) :], f"{separator} " if separator in ",;" else " ")
        elif isinstance(piece, Line) or separator not in ",;":
            yield piece
        elif not piece.header and len(piece.lines) * 2 < len(filled) and roll_column(piece) is None:
            yield from piece.lines  # sentences with commas in them
        else:
            piece.lines = [_with_extra_cuts_mended(line, piece, f"{separator} ") for line in piece.lines]
            yield piece


def _with_missing_cuts(lines: list[Line]) -> list[Line]:
    """Cut a row that was typed with a space for the separator, if its roll fits those around it."""
    mended = [Line(0), *lines, Line(0)]
    for index, line in enumerate(lines, 1):
        if len(line.filled) == 1 and (found := leading_roll(line.filled[0])) and found.text:
            column = line.cells.index(line.filled[0])
            before, after = (read_rolls(mended[near].cell(column)) for near in (index - 1, index + 1))
            if follows(before, found.rolls) or follows(found.rolls, after):
                mended[index] = line_of(line.number, [*line.cells[:column], found.typed, found.text])
    return mended[1:-1]


def _with_extra_cuts_mended(line: Line, grid: Grid, joiner: str) -> Line:
    """Cells beyond the header come of commas without quotes: in `1,3,5`, or in the last cell's text."""
    width, cells = len(grid.header), list(line.cells)
    if not 1 < width < len(cells) or not grid.header[-1]:
        return line
    while width < len(cells) < 100 and cells[-1] and is_roll(cells[0]) and is_roll(cells[1]):
        cells[:2] = [f"{cells[0]},{cells[1]}"]
    return line_of(line.number, [*cells[: width - 1], joiner.join(filter(None, cells[width - 1 :]))])


def _side_by_side(lines: list[Line]) -> Iterator[list[Line]]:
    """Cut at each empty column that has a table to either side."""
    sheet, cuts = Grid(Place(), lines=lines), [0]
    used = sheet.used()[:500]
    for before, after in pairwise(used):
        if after > before + 1 and after + 1 in used and before > max(cuts[-1], used[0]):
            cells, rolls = sheet.cells(after), sheet.rolls_in(after)
            are_rolls = any(map(heads_rolls, cells[:4])) or any(map(follows, rolls, rolls[1:]))
            cuts += [after] if are_rolls and len(rolls) * 2 >= len(cells) else []
    for start, end in pairwise([*cuts, None]):
        yield [line_of(each.number, each.cells[start:end]) for each in lines] if cuts[1:] else lines


def _tables(lines: list[Line], file: str, is_headed: bool) -> Iterator[Piece]:
    """Each line with several cells opens a table, or carries on the one above it."""
    table, column, done = Grid(Place()), None, 0
    for index, line in ((index, line) for index, line in enumerate(lines) if _is_wide(line)):
        between, below = lines[done:index], lines[index + 1 : index + _SAMPLE]
        if done and _carries_on(table, column, between, [line, *below[:2]]):
            table.lines += [each for each in (*between, line) if each.filled]
        else:
            opened, column = _opened(between, line, below, file, is_headed and not done)
            yield from _closed(table, between)
            table = opened
        done = index + 1
    yield from _closed(table, lines[done:])


def _is_wide(line: Line) -> bool:
    return len(line.filled) > 1 or any(map(is_roll, line.filled))


def _is_row(line: Line) -> bool:
    return _is_wide(line) and not (heads_rolls(line.filled[0]) and says_roll(line.filled[0]))


def _is_header(line: Line) -> bool:
    return heads_rolls(line.filled[0]) or (not any(map(is_roll, line.filled)) and any(map(meaning_of, line.filled)))


def _opened(above: list[Line], top: Line, below: list[Line], file: str, is_headed: bool) -> tuple[Grid, int | None]:
    """A table that starts at `top`, and its column of rolls. A lone heading over the results is taken from `above`."""
    at, below = Place(file, top.number), list(takewhile(_is_row, below))
    column = roll_column(Grid(at, header=top.cells, lines=below))
    if column is None and not _is_header(top):
        column = roll_column(Grid(at, lines=[top, *below]))
    if column is None:
        numbers = [bool(re.search("[0-9]", each.text)) for each in (top, *below)]
        is_headed = is_headed or _is_header(top) or (not numbers[0] and all(numbers[1:]))
    else:
        cell, lone = top.cell(column), above[-1] if above else Line(0)
        is_headed = says_roll(cell) or not (is_roll(cell) or (len(cell) < 8 and bool(re.search("[0-9]", cell))))
        if not is_headed and lone.filled and (heads_rolls(lone.cell(column)) or not any(lone.cells[: column + 1])):
            return Grid(Place(file, lone.number), header=above.pop().cells, lines=[top]), column
    return Grid(at, header=top.cells) if is_headed else Grid(at, lines=[top]), column


def _carries_on(table: Grid, column: int | None, between: list[Line], ahead: list[Line]) -> bool:
    """A table ends before a header, where its rolls start again, and at a gap unless a roll follows."""
    top, has_text = ahead[0], any(each.filled for each in between)
    if not between and (table.find("table") is not None or not _is_row(top)):
        return table.find("table") is not None
    if between and not table.lines:
        return any(map(is_roll, top.filled)) and not _is_header(top)
    column = roll_column(replace(table, lines=table.lines[:_SAMPLE])) if between else column
    if column is None:
        return not between or (not has_text and not _is_header(top) and len(top.cells) == len(table.lines[0].cells))
    rows = [
        rolls for each in (*table.lines[:_SAMPLE], *table.lines[-_SAMPLE:]) if (rolls := read_rolls(each.cell(column)))
    ]
    own, second, third = (read_rolls(each.cell(column)) for each in [*ahead, Line(0), Line(0)][:3])
    if is_roll(top.cell(column)):
        return not starts_anew(rows, own, second, bool(between), has_text)
    return not between and not (top.cell(column) and starts_anew(rows, second, third, False, True))


def _closed(table: Grid, below: list[Line]) -> Iterator[Piece]:
    """The table, with the lines that hang on to its last row, and then the other lines."""
    indent = table.lines[0].cells.index(table.lines[0].filled[0]) if table.lines else 0
    hanging = list(
        takewhile(lambda line: line.filled and (not line.cell(indent) or line.filled[0][0].islower()), below)
    )
    count = len(hanging) if table.lines else 0
    table.lines += below[:count]
    yield from [table] if table.header or table.lines else []
    yield from below[count:]
