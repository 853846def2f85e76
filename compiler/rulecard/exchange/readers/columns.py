"""Reads one table of cells: which columns hold rolls, and what the others are."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rulecard.exchange.dice import dice_given, dice_named, heads_rolls
from rulecard.exchange.drafts import Columns, Draft, Record, Row, lines_named, refuse_too_many
from rulecard.exchange.markup import paragraphs, titled
from rulecard.exchange.readers.blocks import NO_ROLL, Block
from rulecard.exchange.readers.headers import is_usual_heading, meaning_of
from rulecard.exchange.readers.layouts import weights_of, with_plain_rolls
from rulecard.exchange.rolls import first_of, in_one_run, is_roll, last_of, read_rolls
from rulecard.model.diagnostics import Place, listed


def read_block(block: Block, columns: Columns) -> list[Draft]:
    if block.column is None and not weights_of(block):
        results = [column for column in block.used if not heads_rolls(block.heading(column))] or block.used
        rows = [_row(block, each, "", results) for each in block.records]
        named = dice_named(block.heading(0))
        dice = named[0].dice if named else ""
        return [
            Draft(
                block.at, rows, dice=dice, numbered=False, doubtful=not named, fallback_title=_subject(block, results)
            )
        ]
    if (table := block.find("table")) is not None and table < (block.column or 0):
        return [draft for part in _grouped(block, table) for draft in _read_group(part, table, columns)]
    return _read_columns(_tidied(block, block.column or 0), columns, set())


def _grouped(block: Block, column: int) -> Iterator[Block]:
    """The tables of a sheet that has a `Table` column."""
    groups: dict[str, list[Record]] = {}
    name = ""
    for record in block.records:
        name = record.cell(column) or name
        groups.setdefault(name, []).append(record)
    return (replace(block, records=records) for records in groups.values())


def _read_group(block: Block, table: int, columns: Columns) -> list[Draft]:
    dice, notes = block.find("dice"), block.find("table notes")
    dice = None if dice == block.column else dice
    drafts = _read_columns(block, columns, {column for column in (table, dice, notes) if column is not None})
    for draft in drafts:
        draft.title, draft.at = block.records[0].cell(table), Place(block.file, block.records[0].number)
        if dice is not None and (named := dice_given(block.records[0].cell(dice))):
            draft.dice, draft.modifier = named.dice, named.modifier
        if notes is not None:
            draft.notes += paragraphs("\n".join(dict.fromkeys(block.cells(notes))))
    return drafts


def _tidied(block: Block, column: int) -> Block:
    """Mend lines that were cut into too many cells."""
    width = len(block.header.cells) if block.header and block.header.cells[-1] and block.joiner != " " else 0
    records = []
    for record in block.records:
        cells = list(record.cells)
        while column + 1 < width < len(cells) and cells[-1] and is_roll(cells[column + 1]) and len(cells) < 100:
            cells[column : column + 2] = [f"{cells[column]},{cells[column + 1]}"]
        if column + 1 < width < len(cells):
            cells[width - 1 :] = [block.joiner.join(filter(None, cells[width - 1 :]))]
        records.append(Record(record.number, cells))
    return replace(block, records=records)


def _read_columns(block: Block, columns: Columns, spent: set[int]) -> list[Draft]:
    block, remark = with_plain_rolls(block)
    first = block.column or 0
    used = [column for column in block.used if column not in spent]
    starts = [first, *_other_roll_columns(block, first, used)]
    drafts: list[Draft] = []
    for start in starts:
        # Neighbouring roll columns share the results after them.
        begin = next((column for column in used if column > start and column not in starts), start + 1)
        end = next((column for column in starts if column > begin), None)
        results = [column for column in used if begin <= column and (end is None or column < end)]
        if start == first:
            results += [column for column in used if column < first]
        shares = start + 1 in starts or start - 1 in starts
        for each in [[column] for column in results] if _splits(block, results, columns) else [results]:
            refuse_too_many(len(drafts) * len(block.records) // 2, block.file)
            draft = _draft(block, start, each, skip_blank=shares)
            if shares or len(each) < len(results):
                draft.subtitle = block.heading(start if shares else each[0]) or f"Column {each[0] + 1}"
                draft.doubtful = draft.doubtful and not shares
            if not _folds_into(drafts, draft):
                drafts.append(draft)
        if start == first and not columns:
            _remark_on_columns(block, drafts[0], results)
    if remark:
        drafts[0].remark("read-as", remark)
    return drafts


def _folds_into(drafts: list[Draft], draft: Draft) -> bool:
    """Join the right half of a folded table to its left half."""
    own = [row.rolls for row in draft.rows if row.rolls]
    for other in drafts[-12:]:
        taken = {first_of(row.rolls) for row in other.rows if row.rolls}
        alike = other.subtitle == draft.subtitle and draft.dice in ("", other.dice)
        if (
            alike
            and sum(first_of(rolls) in taken for rolls in own) * 4 <= len(own)
            and min(taken, default=0) < min(map(first_of, own), default=0)
        ):
            other.rows += draft.rows
            other.remarks += draft.remarks
            return True
    return False


def _other_roll_columns(block: Block, first: int, used: list[int]) -> Iterator[int]:
    own = list(filter(None, map(read_rolls, block.cells(first))))
    previous = first
    for column in (column for column in used[:-1] if column > first):
        cells, heading = block.cells(column), block.heading(column)
        rolls = list(filter(None, map(read_rolls, cells)))
        if not rolls or not own or sum(map(is_roll, cells)) * 4 < len(cells) * 3:
            continue
        if column == previous + 1:
            ends = [(min(map(first_of, each)), max(map(last_of, each))) for each in (own, rolls)]
            ranged = any(first_of(each) != last_of(each) for each in rolls)
            found = ranged and ends[0] == ends[1] and in_one_run(rolls)
        elif heading:
            distinct = len(set(rolls)) * 4 >= len(rolls) * 3
            found = distinct and (
                heading == block.heading(first)
                or (
                    heads_rolls(heading)
                    and in_one_run(rolls)
                    and len(heading) > 1
                    and not re.match("(?i)n[ou]", heading)
                )
            )
        else:
            found = in_one_run([*own, *rolls]) or (bool(block.header) and in_one_run(rolls))
            own += rolls * found
        if found:
            previous = column
            yield column


def _splits(block: Block, results: list[int], columns: Columns) -> bool:
    """Columns that draw on one stock of results, such as one for each season, are tables of their own."""
    if columns or len(results) < 2:
        return columns == "split"
    if not all(map(block.heading, results)) or any(meaning_of(block.heading(column)) for column in results):
        return False
    stocks = [set(block.cells(column)) for column in results]
    seen = Counter(cell for stock in stocks for cell in stock)
    return all(sum(seen[cell] > 1 for cell in stock) * 2 >= len(stock) for stock in stocks)


def _remark_on_columns(block: Block, draft: Draft, results: list[int]) -> None:
    headings = [block.heading(column) or f"column {column + 1}" for column in results]
    if _splits(block, results, ""):
        message = f"Each result column became a table of its own: {listed(headings[:12])}."
        draft.remark("read-as", message, hint="For one table, give `--columns join`.")
    elif len(results) > 1 and not any(map(is_usual_heading, headings)):
        message = f"The titles come from {headings[0]}, and the other columns became notes."
        draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
        if block.heading(results[0]):
            draft.notes.append(f"The title of each row is its {headings[0]}.")


def _subject(block: Block, results: list[int]) -> str:
    heading = block.heading(results[0]) if results else ""
    return "" if meaning_of(heading) or is_roll(heading) else heading


def _draft(block: Block, column: int, results: list[int], skip_blank: bool) -> Draft:
    heading = block.heading(column)
    named = dice_given(heading) or next(iter(dice_named(heading)), None)
    is_dicey = not heading or named or heads_rolls(heading) or meaning_of(heading) == "title"
    draft = Draft(block.at, [], fallback_title=_subject(block, results), doubtful=not is_dicey)
    if named:
        draft.dice, draft.modifier = named.dice, named.modifier
    joined: dict[int, list[Record]] = {}
    for record in block.records:
        typed, texts = record.cell(column), [record.cell(each) for each in results]
        if (not typed and not any(texts)) or (skip_blank and typed in NO_ROLL):
            continue
        is_text = len(record.filled) == 1 and not read_rolls(typed)
        if draft.rows and (not typed or (is_text and typed[0].islower())):
            joined.setdefault(len(draft.rows) - 1, []).append(record)
        elif is_text and typed:
            draft.notes.append(typed)
            draft.remark("read-as", "This line has no roll, so it became a note on the table.", record.number)
        else:
            draft.rows.append(_row(block, record, typed, results))
    originals = {each.number: each for each in block.records} if joined else {}
    for index, more in joined.items():
        row = draft.rows[index]
        draft.rows[index] = _row(block, _joined([originals[row.line], *more], column, results), row.typed, results)
    if numbers := [record.number for more in joined.values() for record in more]:
        message = f"Text with no roll of its own was joined to the row above: {lines_named(numbers)}."
        draft.remark("joined-lines", message, numbers[0])
    return draft


def _joined(records: list[Record], column: int, results: list[int]) -> Record:
    parts: dict[int, list[str]] = {each: [] for each in results}
    for record in records:
        for each in results:
            text = record.cell(each) or (
                record.cell(column) if record is not records[0] and each == results[-1] else ""
            )
            if text:
                parts[each].append((" " if text[0].islower() else "\n") + text)
    return Record(
        records[0].number, ["".join(parts.get(each, ())).strip() for each in range(max(results, default=0) + 1)]
    )


def _row(block: Block, record: Record, typed: str, results: list[int]) -> Row:
    row = Row(record.number, typed, read_rolls(typed), "")
    meanings = {column: meaning_of(block.heading(column)) for column in results}
    main = next((column for column in results if meanings[column] == "title"), next(iter(results), None))
    for column in results:
        cell = record.cell(column)
        if column == main:
            title, notes = titled(cell) if len(results) == 1 or meanings[column] != "title" else (cell, [])
            row.title, row.notes[:0] = title, notes
        elif meanings[column] == "flavour":
            row.flavour = cell
        elif cell:
            labelled = block.heading(column) and meanings[column] != "text"
            row.notes += [f"{block.heading(column)}: {cell}"] if labelled else paragraphs(cell)
    return row
