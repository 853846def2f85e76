"""Works out what kind of text this is, and finds the tables in it."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from rulecard.exchange.drafts import Columns, Draft, Line, Piece, Record, refuse_too_many
from rulecard.exchange.markup import from_markdown
from rulecard.exchange.readers.delimited import records_of
from rulecard.exchange.readers.grids import marked_table, read_grid
from rulecard.exchange.readers.headers import is_usual_heading
from rulecard.exchange.readers.lists import read_lists
from rulecard.exchange.readers.pasted import read_pasted
from rulecard.exchange.readers.surroundings import gathered
from rulecard.exchange.rolls import in_one_run, is_roll, leading_roll
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_SAMPLE = 2_000  # lines
_RULED = re.compile(r"[-=+|:\s_*─-╿]*")
_BULLET = re.compile(r"(?:[-*+–—] |[•◦▪●·‣\uf0b7]|\[\*\])\s*")
_HEADING = re.compile(r"#{1,6} +(.*)|\*\*([^*]+)\*\*:?|<(?:h[1-6]|caption)[^<>]*>(.*)")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ -] .*\n){1,60}---\n")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_RULE_TEXT = re.compile(r'^table \w+ (?:"[^\n]*" )?on \S.*\n(?:\s*\n)*+ +\S', re.MULTILINE)
_TAGGED_ROW = re.compile(r"[<\[]tr\b[^<>\[\]]*[>\]]((?:(?![<\[]/?tr\b).)*+)(?:[<\[]/tr[>\]])?", re.I | re.DOTALL)
_TAGGED_CELL = re.compile(r"[<\[]t[dh]\b[^<>\[\]]*[>\]]", re.IGNORECASE)
_TABLE_TAGS = re.compile(r"[<\[]/?(?:t[dh]|table|thead|tbody|html|body|caption)\b[^<>\[\]]*[>\]]", re.IGNORECASE)


def read_document(text: str, file: str, columns: Columns) -> tuple[list[Draft], list[Diagnostic]]:
    if _RULE_TEXT.search(text):
        raise Mistake("no-table", "This is rule text already.", Place(file), "Try `rulecard check` on it.")
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _FENCE.sub("", text)
    text = _TAGGED_ROW.sub(_as_pipes, re.sub(r"(?i)</thead>(\s*)<tbody[^<>]*>", _blank_rows, text)).translate(
        dict.fromkeys(map(ord, "│┃║"), "|")
    )
    raw = text.split("\n")
    # No table needs this many lines for each row; refusing here saves reading them all.
    refuse_too_many(sum(map(bool, raw)) // 10, file)
    is_sheet = file.lower().endswith((".csv", ".tsv"))
    if _has_marked_tables(raw):
        pieces = list(_marked_pieces(raw, file, columns))
    elif separator := _separator(text, raw, is_sheet):
        records = list(records_of(text, separator))
        if not is_sheet:  # a spreadsheet's cells have no markup
            records = [each._replace(cells=list(map(from_markdown, each.cells))) for each in records]
        pieces = read_grid(records, file, columns, separator)
        if not is_sheet:
            whole = {each.number for each in records if len(each.cells) == 1 and "\n" not in each.cells[0]}
            pieces = [
                _line(each.number, raw[each.number - 1] if each.number in whole else each.text)
                if isinstance(each, Line)
                else each
                for each in pieces
            ]
    else:
        pieces = list(_lines(list(enumerate(raw, 1))))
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


def _as_pipes(row: re.Match[str]) -> str:
    """A row of an HTML or BBCode table. Its lines are kept, so that later places stay right."""
    cells = [" ".join(cell.split()).replace("|", "\\|") for cell in _TAGGED_CELL.split(row[1])[1:]]
    breaks = "\n|-|" * row[0].count("\n")
    before, after = row.string[max(row.start() - 200, 0) : row.start()], row.string[row.end() : row.end() + 200]
    starts_line = before.rstrip(" \t").lower().endswith(("\n", "/tr>", "/tr]"))
    ends_line = after.lstrip(" \t").startswith("\n")
    line = f"| {' | '.join(_TABLE_TAGS.sub('', cell) for cell in cells)} |{breaks}"
    return "\n" * (not starts_line) + line + "\n" * (not ends_line)


def _blank_rows(between: re.Match[str]) -> str:
    return "<tr>" + "\n" * between[1].count("\n") + "</tr>"


def _is_ruled(line: str) -> bool:
    return bool(_RULED.fullmatch(line)) and bool(re.search("[-=─═]", line))


def _has_marked_tables(raw: list[str]) -> bool:
    framed = sum(line.lstrip(" >").startswith("|") and line.rstrip().endswith("|") for line in raw)
    return framed > 1 or any("|" in line and _is_ruled(line) for line in raw)


def _marked_pieces(raw: list[str], file: str, columns: Columns) -> Iterator[Piece]:
    def in_table(numbered: tuple[int, str]) -> bool:
        return "|" in numbered[1] or (_is_ruled(numbered[1]) and bool(re.search("[+┼╬]", numbered[1])))

    for is_table, group in groupby(enumerate(raw, 1), key=in_table):
        run = list(group)
        if is_table and (len(run) > 1 or run[0][1].lstrip().startswith("|")):
            records = [Record(number, _cells(line)) for number, line in run if not _is_ruled(line)]
            yield from marked_table(records, file, columns)
        else:
            yield from _lines(run)


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^(?:> ?)*+\s*\|", "", line.strip())
    return [from_markdown(cell.replace("\\|", "|")) for cell in re.split(r"(?<!\\)\|(?![^\[\]|]{0,99}\]\])", inner)]


def _lines(run: list[tuple[int, str]]) -> Iterator[Line]:
    for index, (number, text) in enumerate(run):
        line = _line(number, text)
        below = run[index + 1][1].strip() if index + 1 < len(run) else ""
        underlined = re.fullmatch("={3,}|-{3,}", below) and not leading_roll(line.text)
        yield line._replace(heading=True) if underlined and line.text else line


def _line(number: int, raw: str) -> Line:
    text = _TABLE_TAGS.sub("", re.sub(r"^(?:> )+(?![0-9])", "", raw.strip())) if "<caption" not in raw else raw.strip()
    if (_RULED.fullmatch(text) and len(text) > 2) or text.startswith(("```", "~~~")):
        return Line(number, "")
    if heading := _HEADING.search(text) if "<caption" in text else _HEADING.fullmatch(text):
        words = from_markdown(_TABLE_TAGS.sub("", heading[heading.lastindex or 0]).rstrip("# "))
        return Line(number, words, heading=not (heading[2] and leading_roll(words)))
    bullet = _BULLET.match(text)
    return Line(number, from_markdown(text[bullet.end() :] if bullet else text), bullet=bool(bullet))


def _separator(text: str, raw: list[str], is_sheet: bool) -> str:
    """The separator that sets off a roll in most lines; "" where spaces do it better."""
    if stated := re.match(r'"?sep=(.)"?\n', text):
        return stated[1]
    sample = list(islice(filter(str.strip, raw), _SAMPLE))
    leading = [found for line in sample if (found := leading_roll(_line(0, line).text))]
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
