"""Works out what kind of text this is, and finds the tables in it."""

import re
from itertools import groupby, islice

from rulecard.exchange.drafts import Columns, Draft, Line, Piece, refuse_too_many
from rulecard.exchange.grids import Grid
from rulecard.exchange.readers.delimited import records_of
from rulecard.exchange.readers.grids import marked_table, read_grid
from rulecard.exchange.readers.headers import is_usual_heading
from rulecard.exchange.readers.html import html_pieces
from rulecard.exchange.readers.lists import read_lists
from rulecard.exchange.readers.markdown import (
    bbcode_as_html,
    has_marked_tables,
    markdown_line,
    markdown_pieces,
    markdown_text,
)
from rulecard.exchange.readers.pasted import read_pasted
from rulecard.exchange.readers.surroundings import gathered
from rulecard.exchange.rolls import in_one_run, is_roll, leading_roll
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_SAMPLE = 2_000  # lines
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ -] .*\n){1,60}---\n")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_RULE_TEXT = re.compile(r'^table \w+ (?:"[^\n]*" )?on \S.*\n(?:\s*\n)*+ +\S', re.MULTILINE)


def read_document(text: str, file: str, columns: Columns) -> tuple[list[Draft], list[Diagnostic]]:
    if _RULE_TEXT.search(text):
        raise Mistake("no-table", "This is rule text already.", Place(file), "Try `rulecard check` on it.")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _FENCE.sub("", text)
    text = bbcode_as_html(text).translate(dict.fromkeys(map(ord, "│┃║"), "|"))
    raw = text.split("\n")
    # No table needs this many lines for each row; refusing here saves reading them all.
    refuse_too_many(sum(map(bool, raw)) // 10, file)
    is_sheet = file.lower().endswith((".csv", ".tsv"))
    if file.lower().endswith((".html", ".htm")) or text.lstrip()[:9].lower().startswith(("<!doctype", "<html")):
        pieces = _read(html_pieces(text, file), file, columns)
    elif has_marked_tables(text):
        pieces = _read(markdown_pieces(text, file), file, columns)
    elif separator := _separator(text, raw, is_sheet):
        records = list(records_of(text, separator))
        if not is_sheet:  # a spreadsheet's cells have no markup
            records = [each._replace(cells=list(map(markdown_text, each.cells))) for each in records]
        pieces = read_grid(records, file, columns, separator)
        if not is_sheet:
            whole = {each.number for each in records if len(each.cells) == 1 and "\n" not in each.cells[0]}
            pieces = [
                markdown_line(each.number, raw[each.number - 1] if each.number in whole else each.text)
                if isinstance(each, Line)
                else each
                for each in pieces
            ]
    else:
        pieces = _read(markdown_pieces(text, file), file, columns)
    return tables_among(pieces, file, keep_below=is_sheet)


def tables_among(pieces: list[Piece], file: str, keep_below: bool) -> tuple[list[Draft], list[Diagnostic]]:
    """Also finds the tables that the prose holds. With `keep_below`, all text under a table is a note on it."""
    beside_others = any(isinstance(each, list) and not each[0].doubtful for each in pieces)
    for read in (read_pasted, read_lists):
        found: list[Piece] = []
        for is_prose, group in groupby(pieces, key=lambda each: isinstance(each, Line)):
            run = list(group)
            found += read([each for each in run if isinstance(each, Line)], file, beside_others) if is_prose else run
        pieces, beside_others = found, any(isinstance(each, list) for each in found)
    return gathered(pieces, file, keep_below)


def _read(pieces: list[Line | Grid], file: str, columns: Columns) -> list[Piece]:
    return [
        part
        for each in pieces
        for part in ([each] if isinstance(each, Line) else marked_table(each.records, file, columns))
    ]


def _separator(text: str, raw: list[str], is_sheet: bool) -> str:
    """The separator that sets off a roll in most lines; "" where spaces do it better."""
    if stated := re.match(r'"?sep=(.)"?\n', text):
        return stated[1]
    sample = list(islice(filter(str.strip, raw), _SAMPLE))
    leading = [found for line in sample if (found := leading_roll(markdown_line(0, line).text))]
    spaced = [found.rolls for found in leading if found.text]
    scores, widths = {}, {}
    for separator in "\t|;,":
        records = [each.filled for each in records_of("\n".join(sample), separator)]
        scores[separator] = sum(len(cells) > 1 and any(map(is_roll, cells[:12])) for cells in records)
        widths[separator] = sum(len(cells) > 1 for cells in records)
    best = max(scores, key=scores.__getitem__)
    # In `1,3,5 Storm`, the commas are part of the roll.
    lists_of_rolls = best == "," and scores[best] <= len(leading) and in_one_run([found.rolls for found in leading])
    if scores[best] and scores[best] * (2 if best == "\t" else 1) >= len(spaced) and not lists_of_rolls:
        return best
    if len(spaced) * 2 >= len(sample) and in_one_run(spaced) and not any(line.startswith('"') for line in sample):
        return ""
    widest = max("\t;,|", key=lambda each: (widths[each], each == ","))
    has_header = bool(sample) and widest in sample[0] and any(map(is_usual_heading, sample[0].split(widest)))
    mostly = widths[widest] * 2 > len(sample) and not spaced
    return widest if is_sheet or (mostly and (has_header or widest == "\t")) else ""
