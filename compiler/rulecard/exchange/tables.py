"""Plain grids as drafts: what the result columns are, and what each row says."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from rulecard.exchange.drafts import Columns, Draft, Row, refuse_too_many
from rulecard.exchange.grids import Grid, Line, line_of, meaning_of
from rulecard.exchange.layouts import plain_grids
from rulecard.exchange.links import take_dice_roller_links
from rulecard.exchange.rolls import follows, is_roll, read_rolls
from rulecard.exchange.text import paragraphs, titled_alike
from rulecard.model import limits

_LONGEST_IN_A_CHART = 30  # characters in a cell
_CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)", re.IGNORECASE)
_EACH_COLUMN = re.compile(r"\broll\b[^.]{0,40} (?:for each|on each|in each|per) column", re.IGNORECASE)


def drafts_of(grids: Iterable[Grid], columns: Columns) -> Iterator[Draft]:
    joined: list[Grid] = []
    for grid in (plain for each in grids for plain in plain_grids(each) if plain.lines):
        if joined and _is_rest_of(first := joined[-1], grid):
            is_said = grid.title in ("", first.title) or _CONTINUED.search(grid.title)
            first.lines += grid.lines
            first.notes += grid.notes if is_said else [grid.title, *grid.notes]
            first.remarks += grid.remarks
        else:
            joined.append(grid)
    for grid in joined:
        _join_wrapped_lines(grid)
        results = grid.used(0)
        if is_told := not columns and len(results) > 1 and _EACH_COLUMN.search(grid.prose):
            message = "The text above says to roll for each column, so each became a table of its own."
            grid.remark("read-as", message, hint="For one table, give `--columns join`.")
        if is_told or (columns == "split" and len(results) > 1):
            refuse_too_many(len(results) * len(grid.lines), grid.at.file)
            for column in results:
                yield _with_rows(replace(grid.only([0, column]), subtitle=grid.label(column) or f"Column {column + 1}"))
        else:
            yield _with_rows(grid.only([0, *(results or [1])]))


def _is_rest_of(grid: Grid, more: Grid) -> bool:
    """After a page break, or in the next column."""
    is_same = more.title in ("", grid.title) or _CONTINUED.search(more.title) or more.label(0)
    carries_on = follows(read_rolls(grid.lines[-1].cell(0)), read_rolls(more.lines[0].cell(0)))
    return carries_on and bool(is_same) and more.subtitle == grid.subtitle and more.label(0) in ("", grid.label(0))


def _join_wrapped_lines(grid: Grid) -> None:
    """A line with no roll goes with the row above, or, if it starts a sentence of its own, becomes a note."""
    rows: list[list[Line]] = []
    for line in (each for each in grid.lines if each.filled):
        typed = line.cells[0]
        is_text = len(line.filled) == 1 and typed and not read_rolls(typed)
        if rows and grid.numbering != "none" and (not typed or (is_text and typed[0].islower())):
            rows[-1].append(line_of(line.number, [*line.cells[1:], typed]) if typed else line)
        elif is_text:
            grid.notes.append(typed)
            grid.remark("read-as", "This line has no roll, so it became a note on the table.", line.number)
        else:
            rows.append([line])
    grid.lines = [_as_one(lines) if lines[1:] else lines[0] for lines in rows]
    grid.remark_joined([line.number for lines in rows for line in lines[1:]])


def _as_one(lines: list[Line]) -> Line:
    columns = map(dict.fromkeys, zip_longest(*(line.cells for line in lines)))
    cells = ("".join((" " if text[0].islower() else "\n") + text for text in texts if text) for texts in columns)
    return line_of(lines[0].number, [cell.strip() for cell in cells])


def _with_rows(grid: Grid) -> Draft:
    grid.heading, _, across = (part.strip() for part in grid.label(0).partition("\\"))
    grid.notes += [f"The columns are headed “{across}”."] if across else []
    grid.rows = [
        Row(each.number, each.cell(0), read_rolls(each.cell(0)), cells=list(each.cells[1:])) for each in grid.lines
    ]
    if _is_chart(grid):
        grid.columns = list(grid.header[1:])
    else:
        _read_results(grid, grid.header[1:])
    return grid


def _is_chart(grid: Grid) -> bool:
    """Whether the columns are alternatives, such as odds or seasons: numbers head them, or they share results."""
    headings = grid.header[1:]
    if grid.is_deck or not 2 <= len(headings) <= limits.COLUMNS or not all(headings) or any(map(meaning_of, headings)):
        return False
    seen = Counter(cell for column in grid.used(0) for cell in set(grid.cells(column)))
    shared = sum(count for count in seen.values() if count > 1)
    is_numbered = all(re.match(r"[-+−<>≤≥]?=? ?[0-9]", heading) for heading in headings)
    return max(map(len, seen), default=0) <= _LONGEST_IN_A_CHART and (is_numbered or shared * 3 >= seen.total())


def _read_results(draft: Draft, headings: Sequence[str]) -> None:
    """Each row's cells become its title, flavour and notes."""
    meanings = list(map(meaning_of, headings))
    main = meanings.index("title") if "title" in meanings else 0
    texts = [row.cells[main] for row in draft.rows]
    titles = [(text, []) for text in texts] if headings[1:] and "title" in meanings else titled_alike(texts)
    for row, title in zip(draft.rows, titles, strict=True):
        (row.title, row.notes), cells, row.cells = title, row.cells, []
        for column, (heading, cell) in enumerate(zip(headings, cells, strict=True)):
            if column != main and meanings[column] == "flavour":
                row.flavour = cell
            elif column != main and cell:
                row.notes += [f"{heading}: {cell}"] if heading and meanings[column] != "text" else paragraphs(cell)
        take_dice_roller_links(row)
    subject = "" if meanings[main] or is_roll(headings[main]) or "[[" in headings[main] else headings[main]
    draft.fallback_title = draft.fallback_title or subject
    if headings[1:] and not {"title", "text"}.intersection(meanings):
        message = f"The titles come from {headings[main] or 'the first column'}, and the other columns became notes."
        draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
    # The heading of the results is kept, unless the table's title says it already.
    if subject and subject.casefold() not in draft.full_title.casefold():
        draft.notes.append(f"The results are headed “{subject}”.")
