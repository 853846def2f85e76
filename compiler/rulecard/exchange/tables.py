"""Plain grids as drafts: what the result columns are, and what each row says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy

from rulecard.exchange.drafts import Columns, Draft, Row, lines_named, refuse_too_many
from rulecard.exchange.grids import Grid, Record, meaning_of
from rulecard.exchange.layouts import plain_grids
from rulecard.exchange.links import take_dice_roller_links
from rulecard.exchange.rolls import follows, is_roll, read_rolls
from rulecard.exchange.text import paragraphs, titled_alike
from rulecard.model import limits

_LONGEST_IN_A_CHART = 30  # characters in a cell
_CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)", re.IGNORECASE)
_EACH_COLUMN = re.compile(r"\broll\b[^.]{0,40} (?:for each|on each|in each|per) column", re.IGNORECASE)


def drafts_of(grids: Sequence[Grid], columns: Columns) -> Iterator[Draft]:
    joined: list[Grid] = []
    for grid in (plain for each in grids for plain in plain_grids(each)):
        if joined and _is_rest_of(joined[-1], grid):
            joined[-1].records += grid.records
            title = "" if _CONTINUED.search(grid.about.title) else grid.about.title
            joined[-1].about.notes += [*({title} - {"", joined[-1].about.title}), *grid.about.notes]
            joined[-1].about.remarks += grid.about.remarks
        else:
            joined.append(grid)
    for grid in joined:
        _join_wrapped_lines(grid)
        results = [column for column in grid.used() if column]
        is_told = not columns and len(results) > 1 and _EACH_COLUMN.search(grid.about.prose)
        if is_told:
            message = "The text above says to roll for each column, so each became a table of its own."
            grid.about.remark("read-as", message, hint="For one table, give `--columns join`.")
        if is_told or (columns == "split" and len(results) > 1):
            refuse_too_many(len(results) * len(grid.records), grid.about.at.file)
            yield from (_draft(grid, [each], grid.heading(each) or f"Column {each + 1}") for each in results)
        elif grid.records:
            yield _draft(grid, results or [1], grid.about.subtitle)


def _is_rest_of(grid: Grid, more: Grid) -> bool:
    """After a page break, or in the next column."""
    if not grid.records or not more.records or more.about.subtitle != grid.about.subtitle:
        return False
    title = more.about.title
    is_same = title in ("", grid.about.title) or _CONTINUED.search(title) or more.heading(0)
    carries_on = follows(read_rolls(grid.records[-1].cell(0)), read_rolls(more.records[0].cell(0)))
    return carries_on and bool(is_same) and more.heading(0) in ("", grid.heading(0))


def _join_wrapped_lines(grid: Grid) -> None:
    """A line with no roll goes with the row above, or, if it starts a sentence of its own, becomes a note."""
    rows: list[list[Record]] = []
    for record in (each for each in grid.records if each.filled):
        typed = record.cells[0]
        is_text = len(record.filled) == 1 and typed and not read_rolls(typed)
        if rows and grid.about.numbering != "none" and (not typed or (is_text and typed[0].islower())):
            rows[-1].append(Record(record.number, [*[""] * (len(record.cells) - 1), typed]) if typed else record)
        elif is_text:
            grid.about.notes.append(typed)
            grid.about.remark("read-as", "This line has no roll, so it became a note on the table.", record.number)
        else:
            rows.append([record])
    grid.records = [_as_one(lines) if len(lines) > 1 else lines[0] for lines in rows]
    if numbers := [record.number for lines in rows for record in lines[1:]]:
        message = f"Text with no roll of its own was joined to the row above: {lines_named(numbers)}."
        grid.about.remark("joined-lines", message, numbers[0])


def _as_one(lines: list[Record]) -> Record:
    columns = (dict.fromkeys(each.cell(at) for each in lines) for at in range(max(len(each.cells) for each in lines)))
    cells = ("".join((" " if text[0].islower() else "\n") + text for text in texts if text) for texts in columns)
    return Record(lines[0].number, [cell.strip() for cell in cells])


def _draft(grid: Grid, results: list[int], subtitle: str) -> Draft:
    draft = deepcopy(grid.about)
    draft.heading, draft.subtitle = grid.heading(0), subtitle
    draft.rows = [Row(each.number, each.cell(0), read_rolls(each.cell(0)), "") for each in grid.records]
    if _is_chart(grid, results):
        draft.columns = list(map(grid.heading, results))
        for row, record in zip(draft.rows, grid.records, strict=True):
            row.cells = list(map(record.cell, results))
    else:
        _read_results(draft, grid, results)
    return draft


def _is_chart(grid: Grid, results: list[int]) -> bool:
    """Whether the columns are alternatives, such as odds or seasons: numbers head them, or they share results."""
    headings = list(map(grid.heading, results))
    if (
        grid.about.is_deck
        or not 2 <= len(results) <= limits.COLUMNS
        or not all(headings)
        or any(map(meaning_of, headings))
    ):
        return False
    seen = Counter(cell for column in results for cell in set(grid.cells(column)))
    shared = sum(count for count in seen.values() if count > 1)
    is_numbered = all(re.match(r"[-+−<>≤≥]?=? ?[0-9]", heading) for heading in headings)
    return max(map(len, seen), default=0) <= _LONGEST_IN_A_CHART and (is_numbered or shared * 3 >= seen.total())


def _read_results(draft: Draft, grid: Grid, results: list[int]) -> None:
    meanings = {column: meaning_of(grid.heading(column)) for column in results}
    main = next((column for column in results if meanings[column] == "title"), results[0])
    texts = [record.cell(main) for record in grid.records]
    is_whole = len(results) > 1 and meanings[main] == "title"
    titles = [(text, []) for text in texts] if is_whole else titled_alike(texts)
    for row, record, title in zip(draft.rows, grid.records, titles, strict=True):
        row.title, row.notes = title
        for column in (column for column in results if column != main and record.cell(column)):
            heading, cell = grid.heading(column), record.cell(column)
            if meanings[column] == "flavour":
                row.flavour = cell
            else:
                row.notes += [f"{heading}: {cell}"] if heading and meanings[column] != "text" else paragraphs(cell)
        take_dice_roller_links(row)
    subject = "" if meanings[main] or is_roll(grid.heading(main)) or "[[" in grid.heading(main) else grid.heading(main)
    draft.fallback_title = draft.fallback_title or subject
    if len(results) > 1 and not {"title", "text"}.intersection(meanings.values()):
        message = (
            f"The titles come from {grid.heading(main) or 'the first column'}, and the other columns became notes."
        )
        draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
    # The heading of the results is kept, unless the table's title says it already.
    if subject and subject.casefold() not in draft.full_title.casefold():
        draft.notes.append(f"The results are headed “{subject}”.")
