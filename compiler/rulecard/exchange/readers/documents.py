"""Works out what kind of text this is, and finds the tables in it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from rulecard.exchange.drafts import Columns, Draft, refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece
from rulecard.exchange.readers.datasworn import read_datasworn
from rulecard.exchange.readers.delimited import delimited_lines, separator_of
from rulecard.exchange.readers.foundry import read_foundry
from rulecard.exchange.readers.html import Html
from rulecard.exchange.readers.lists import read_lists
from rulecard.exchange.readers.markdown import BBCODE, has_marked_tables, markdown_lines
from rulecard.exchange.readers.pasted import read_pasted
from rulecard.exchange.readers.sheets import cut_sheet
from rulecard.exchange.readers.surroundings import described
from rulecard.exchange.readers.values import entries_at, read_values, value_at
from rulecard.exchange.tables import drafts_of
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_YAML = re.compile(r"^(?:datasworn_version:|oracles: *$|results: *\n *- )", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n|[ -] .*\n){1,60}---\n")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_RULE_TEXT = re.compile(r'^table \w+ (?:"[^\n]*" )?on \S.*\n(?:\s*\n)*+ +\S', re.MULTILINE)


def read_document(text: str, file: str, columns: Columns, notes: list[Diagnostic]) -> Iterator[Draft]:
    is_yaml = file.lower().endswith((".yaml", ".yml"))
    is_json = not is_yaml and (file.lower().endswith(".json") or bool(_JSON.match(text)))
    if not (is_json or is_yaml or _YAML.search(text)):
        yield from drafts_of(_grids(text, file, notes), columns)
        return
    for document in read_values(text, file, is_json):
        if isinstance(value_at(document, "results"), list):
            yield read_foundry(document, file)
        elif entries_at(document).keys() & {"oracles", "rows", "contents", "datasworn_version"}:
            yield from read_datasworn(document, file, notes)
        else:
            message = "This is neither a Foundry RollTable, which has `results`, nor Datasworn, which has `oracles`."
            raise Mistake("no-table", message, Place(file), "For other data, save it as CSV.")


def _grids(text: str, file: str, notes: list[Diagnostic]) -> list[Grid]:
    if _RULE_TEXT.search(text):
        raise Mistake("no-table", "This is rule text already.", Place(file), "Try `rulecard check` on it.")
    # No table needs this many lines for each row; refusing here saves reading them all.
    refuse_too_many(sum(map(bool, text.split("\n"))) // 10, file)
    text = _FENCE.sub("", _FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), text))
    is_sheet = file.lower().endswith((".csv", ".tsv"))
    marked = BBCODE.sub(r"<\1>", text).translate(dict.fromkeys(map(ord, "│┃║"), "|"))
    if file.lower().endswith((".html", ".htm")) or text.lstrip()[:9].lower().startswith(("<!doctype", "<html")):
        lines = Html(text, file, is_page=True).lines
    elif has_marked_tables(marked) or not (separator := separator_of(marked, is_sheet)):
        lines = list(markdown_lines(marked, file))
    else:
        lines = list(delimited_lines(text if is_sheet else marked, separator, is_typed=not is_sheet))
        return grids_among(cut_sheet(lines, file, separator), file, is_sheet, notes)
    runs = groupby(lines, key=lambda line: bool(line.cells))
    pieces = (piece for is_table, run in runs for piece in (cut_sheet(list(run), file, "|") if is_table else run))
    return grids_among(pieces, file, is_sheet, notes)


def grids_among(pieces: Iterable[Piece], file: str, keep_below: bool, notes: list[Diagnostic]) -> list[Grid]:
    """Also finds the tables that the prose holds. With `keep_below`, all text under a table is a note on it."""
    pieces = list(_with_prose_read(pieces, lambda lines: read_pasted(lines, file)))
    beside_others = any(isinstance(each, Grid) for each in pieces)
    pieces = list(_with_prose_read(pieces, lambda lines: read_lists(lines, file, beside_others)))
    return described(pieces, keep_below, notes)


def _with_prose_read(pieces: Iterable[Piece], read: Callable[[list[Line]], Iterable[Piece]]) -> Iterator[Piece]:
    for is_prose, group in groupby(pieces, key=lambda each: isinstance(each, Line)):
        run = list(group)
        yield from read([each for each in run if isinstance(each, Line)]) if is_prose else run
