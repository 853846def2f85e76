"""Works out what kind of text this is, and finds the tables in it."""

import re
from collections.abc import Callable
from itertools import groupby, islice

from rulecard.exchange.drafts import refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece, meaning_of
from rulecard.exchange.readers import markdown
from rulecard.exchange.readers.delimited import STATED_SEPARATOR, records_of
from rulecard.exchange.readers.html import html_pieces
from rulecard.exchange.readers.lists import read_lists
from rulecard.exchange.readers.pasted import read_pasted
from rulecard.exchange.readers.sheets import cut_sheet
from rulecard.exchange.readers.surroundings import described
from rulecard.exchange.rolls import in_one_run, is_roll, leading_roll
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_SAMPLE = 2_000  # lines
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ -] .*\n){1,60}---\n")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_RULE_TEXT = re.compile(r'^table \w+ (?:"[^\n]*" )?on \S.*\n(?:\s*\n)*+ +\S', re.MULTILINE)


def read_document(text: str, file: str) -> tuple[list[Grid], list[Diagnostic]]:
    if _RULE_TEXT.search(text):
        raise Mistake("no-table", "This is rule text already.", Place(file), "Try `rulecard check` on it.")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    # No table needs this many lines for each row; refusing here saves reading them all.
    refuse_too_many(sum(map(bool, text.split("\n"))) // 10, file)
    text = _FENCE.sub("", text)
    is_sheet = file.lower().endswith((".csv", ".tsv"))
    marked = markdown.bbcode_as_html(text).translate(dict.fromkeys(map(ord, "│┃║"), "|"))
    if file.lower().endswith((".html", ".htm")) or text.lstrip()[:9].lower().startswith(("<!doctype", "<html")):
        pieces = html_pieces(text, file)
    elif markdown.has_marked_tables(marked) or not (separator := _separator(marked, is_sheet)):
        pieces = markdown.markdown_pieces(marked, file)
    elif is_sheet:  # whose cells have no markup
        return grids_among(cut_sheet(list(records_of(text, separator)), file, separator), file, keep_below=True)
    else:
        return grids_among(_typed_sheet(marked, file, separator), file, keep_below=False)
    cut = [
        part for each in pieces for part in ([each] if isinstance(each, Line) else cut_sheet(each.records, file, "|"))
    ]
    return grids_among(cut, file, is_sheet)


def _typed_sheet(text: str, file: str, separator: str) -> list[Piece]:
    """Cells in a text that may have Markdown in them, and between its tables."""
    records, lines = list(records_of(text, separator)), text.split("\n")
    whole = {each.number for each in records if len(each.cells) == 1 and "\n" not in each.cells[0]}
    plain = [
        each._replace(cells=["\n".join(map(markdown.markdown_text, cell.split("\n"))) for cell in each.cells])
        for each in records
    ]
    return [
        markdown.markdown_line(each.number, lines[each.number - 1])
        if isinstance(each, Line) and each.number in whole
        else each
        for each in cut_sheet(plain, file, separator)
    ]


def grids_among(pieces: list[Piece], file: str, keep_below: bool) -> tuple[list[Grid], list[Diagnostic]]:
    """Also finds the tables that the prose holds. With `keep_below`, all text under a table is a note on it."""
    pieces = _with_prose_read(pieces, lambda lines: read_pasted(lines, file))
    beside_others = any(isinstance(each, Grid) for each in pieces)
    return described(_with_prose_read(pieces, lambda lines: read_lists(lines, file, beside_others)), file, keep_below)


def _with_prose_read(pieces: list[Piece], read: Callable[[list[Line]], list[Piece]]) -> list[Piece]:
    runs = ((is_prose, list(run)) for is_prose, run in groupby(pieces, key=lambda each: isinstance(each, Line)))
    return [
        part
        for is_prose, run in runs
        for part in (read([each for each in run if isinstance(each, Line)]) if is_prose else run)
    ]


def _separator(text: str, is_sheet: bool) -> str:
    """The separator that sets off a roll in most lines; "" where spaces do it better."""
    if stated := STATED_SEPARATOR.match(text):
        return stated[1]
    sample = list(islice(filter(str.strip, text.split("\n")), _SAMPLE))
    leading = [found for line in sample if (found := leading_roll(markdown.markdown_line(0, line).text))]
    spaced = [found.rolls for found in leading if found.text]
    scores, widths = {}, {}
    for separator in "\t|;,":
        records = [each.filled for each in records_of("\n".join(sample), separator)]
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
