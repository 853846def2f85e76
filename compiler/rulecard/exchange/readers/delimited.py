"""CSV, and text with tabs, semicolons or bars between its cells."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from rulecard.exchange.grids import Line, line_of, meaning_of
from rulecard.exchange.readers.markdown import markdown_line, markdown_text
from rulecard.exchange.rolls import in_one_run, is_roll, leading_roll

GUARDED = re.compile(r"'*(?:[-=+@]|[0-9]+ ?[-/] ?[0-9]+$)")
"""Text that a spreadsheet would take for a formula or a date. In CSV, an apostrophe goes before it."""
_STATED_SEPARATOR = re.compile(r'"?sep=([^"\n ])"?[,;\t]*\n')
_MOST_LINES = 500  # in one record
_SAMPLE = 2_000  # lines


def separator_of(text: str, is_sheet: bool) -> str:
    """The separator that sets off a roll in most lines; "" where spaces do it better."""
    if stated := _STATED_SEPARATOR.match(text):
        return stated[1]
    sample = list(islice(filter(str.strip, text.split("\n")), _SAMPLE))
    leading = [found for line in sample if (found := leading_roll(markdown_line(0, line).text))]
    spaced = [found.rolls for found in leading if found.text]
    scores, widths = {}, {}
    for separator in "\t|;,":
        records = [each.filled for each in delimited_lines("\n".join(sample), separator)]
        scores[separator] = sum(len(cells) > 1 and any(map(is_roll, cells[:12])) for cells in records)
        widths[separator] = sum(len(cells) > 1 for cells in records)
    best = max(scores, key=scores.__getitem__)
    # In `1,3,5 Storm`, the commas are part of the roll.
    lists_of_rolls = best == "," and scores[best] <= len(leading) and in_one_run([found.rolls for found in leading])
    is_common = is_sheet or best == "\t" or scores[best] * 5 > len(sample)  # in prose, a number may end a clause
    if scores[best] and scores[best] * (2 if best == "\t" else 1) >= len(spaced) and is_common and not lists_of_rolls:
        return best
    if len(spaced) * 2 >= len(sample) and in_one_run(spaced) and not any(line.startswith('"') for line in sample):
        return ""
    widest = max("\t;,|", key=lambda each: (widths[each], each == ","))
    has_header = bool(sample) and widest in sample[0] and any(map(meaning_of, sample[0].split(widest)))
    is_tight = not any(f"{widest} " in line for line in sample)  # as no punctuation is
    mostly = widths[widest] * 2 > len(sample) and not spaced
    return widest if is_sheet or (mostly and (has_header or is_tight or widest == "\t")) else ""


def delimited_lines(text: str, separator: str, is_typed: bool = False) -> Iterator[Line]:
    """Text that `is_typed`, and not saved by a spreadsheet, may have Markdown in its cells and between its tables."""
    lines = [line + "\n" for line in text.split("\n")]
    index = 1 if _STATED_SEPARATOR.match(text) else 0
    while index < len(lines):
        ahead = (lines[at] for at in range(index, min(index + _MOST_LINES, len(lines))))
        reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells, count = next(reader), reader.line_num
        except csv.Error:
            cells, count = [], 0
        if not count or (count > 1 and any(_swallows_rows(cell, separator) for cell in cells)):
            cells, count = lines[index].split(separator), 1  # its quotes are a quotation, or ditto marks
        cells = [_unguarded(cell.strip()) for cell in cells]
        if is_typed:
            cells = ["\n".join(map(markdown_text, cell.split("\n"))) for cell in cells]
        if is_typed and len(cells) == count == 1:
            yield markdown_line(index + 1, lines[index])._replace(cells=cells)
        else:
            yield line_of(index + 1, cells, f"{separator} " if separator in ",;" else " ")
        index += count


def _swallows_rows(cell: str, separator: str) -> bool:
    starts = (line.partition(separator) for line in cell.split("\n")[1:])
    return any(mark and is_roll(first) and not rest.startswith(" ") for first, mark, rest in starts)


def _unguarded(cell: str) -> str:
    if len(cell) > 3 and cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith("'") and GUARDED.match(cell) else cell
