"""Tables as they come out of a PDF or a forum post: a roll at the start of a line, and text that wraps."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rulecard.exchange.dice import dice_given, dice_named, fits, heads_rolls
from rulecard.exchange.drafts import refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece, is_usual_heading, line_of, meaning_of
from rulecard.exchange.readers.row_starts import row_starts
from rulecard.exchange.readers.surroundings import header_parts, is_title, prose_of
from rulecard.exchange.readers.wrapping import Wrapping
from rulecard.exchange.rolls import (
    Leading,
    are_orderly,
    first_of,
    follows,
    in_one_run,
    leading_roll,
    starts_anew,
    successors,
)
from rulecard.exchange.text import one_line
from rulecard.model.diagnostics import Place

_MOST_FOLDS = 100
_LABELLED = re.compile(r"\n(?:description|notes?): ", re.IGNORECASE)


def read_pasted(lines: list[Line], file: str) -> Iterator[Piece]:
    lines = [part for line in lines for part in _without_dice_prefix(line)]
    refuse_too_many(sum(line.text[:1].isdigit() for line in lines) // 2, file)
    wrapping, done = Wrapping(lines), 0
    for run, following in pairwise([*_runs(lines, row_starts(lines)), []]):
        start, limit = run[0].position, following[0].position if following else len(lines)
        near = max(done, start - 60)
        above, grid = lines[near:start], Grid(Place(file, lines[start].number))
        texts, end = _paired(lines, run, limit, grid) or wrapping.texts(run, limit, grid)
        named = [each.dice for each in dice_named(prose_of(above))]
        rows = _unfolded(
            [row._replace(text=text) for row, text in zip(run, texts, strict=True)], named[-1] if named else ""
        )
        _take_header(above, grid)
        is_list = all((row.typed, row.mark) == ("1", ".") for row in rows)
        if len(rows) < 2 or not (grid.header or is_list or are_orderly([row.rolls for row in rows])):
            continue
        if len(rows) > len(run):
            grid.remark("read-as", "These lines hold more than one row each, and were read so.")
        if all(row.mark in (".", ")") and row.typed.isdigit() for row in rows):
            grid.numbering = "steps"
        # Wide gaps in most of the rows set off further columns, which become paragraphs.
        has_gaps = sum(bool(re.search(r"\S(?:  |\t)", row.text)) for row in rows) * 4 >= len(rows) * 3
        for row in rows:
            text = re.sub(r"(?<![.!?,\s])(?:\s{2,}|\t)", "\n", row.text) if has_gaps else row.text
            grid.lines.append(line_of(lines[row.position].number, ["" if is_list else row.typed, text]))
        yield from lines[done:near] + above
        yield grid
        done = end
    yield from lines[done:]


def _without_dice_prefix(line: Line) -> list[Line]:
    """`Weather (1d6): 1-2 rain, 3-6 sun` is a heading and a table."""
    head, colon, rest = line.text.partition(": ")
    found = leading_roll(rest) if colon and len(head) < 80 else None
    is_heading = head[:1].isupper() and not line.bullet and not re.search(r"(?i)\broll\b", head[1:])
    is_both = found and found.text and first_of(found.rolls) <= 2 and is_heading and dice_named(head)
    return [Line(line.number, head), Line(line.number, rest)] if is_both else [line]


def _runs(lines: list[Line], starts: list[Leading]) -> list[list[Leading]]:
    """The rows of each table."""
    runs, rows = [starts[:1]] if starts else [], [each.rolls for each in starts[:1]]
    for index, (last, start) in enumerate(pairwise(starts), 1):
        between = lines[last.position + 1 : start.position]
        if not last.text:  # the text of a roll that has a line to itself
            between = between[next((at + 1 for at, line in enumerate(between) if line.text), 0) :]
        following = starts[index + 1].rolls if index + 1 < len(starts) else ()
        blank = any(not line.text for line in between)
        titled = any(is_title(line.text) for line in between) or (len(rows) == 1 and blank)
        headers = [parts[0].lower() for line in between if (parts := header_parts(line.text))]
        runs_on = follows(last.rolls, start.rolls) and not (first_of(start.rolls) == 11 and "d66" in str(headers))
        is_apart = not runs_on and (headers or (blank and any(line.text for line in between)))
        if (
            is_apart
            or any(line.heading for line in between)
            or starts_anew(rows, start.rolls, following, blank, titled)
        ):
            runs.append([])
            rows = []
        runs[-1].append(start)
        rows.append(start.rolls)
    return runs


def _paired(lines: list[Line], run: list[Leading], limit: int, grid: Grid) -> tuple[list[str], int] | None:
    """Some PDFs give all the rolls first, and then all the results."""
    if len(run) < 2 or run[-1].position - run[0].position >= len(run) or any(each.text for each in run):
        return None
    results = [at for at in range(run[-1].position + 1, limit) if lines[at].text]
    results = results[1:] if len(results) > len(run) and is_usual_heading(lines[results[0]].text) else results
    if len(results) < len(run):
        return None
    hint = "A result that ran over two lines would put the rest out of step." if len(results) > len(run) else ""
    grid.remark("read-as", "The rolls came first and the results after, so they were paired in order.", hint=hint)
    return [lines[at].text for at in results[: len(run)]], results[len(run) - 1] + 1


def _unfolded(rows: list[Leading], dice: str) -> list[Leading]:
    """Split lines whose rolls run across, as in `1 Rain 2 Hail`, or down, as in `1 Rain 4 Fog`."""
    has_gaps = len(rows) > 1 and not in_one_run([row.rolls for row in rows])
    for way in filter(None, (has_gaps and "across", "down", dice and "loosely")):
        done, column = list[Leading](), rows
        while len(done) < len(rows) * _MOST_FOLDS and not (dice and fits(dice, [row.rolls for row in done + column])):
            left, right = list(column), list[Leading]()
            for index, row in enumerate(column):
                if split := _split(row, row if way == "across" else (right or column)[-1], way == "loosely"):
                    left[index] = split[0]
                    right.append(split[1])
                elif way != "across":
                    break
            if len(right) < (1 if way == "across" else max(len(column) - 2, min(len(column), 2))):
                break
            done, column = done + left, right
        # Numbers that don't look like rolls are taken for rolls only if that makes the table complete.
        rolls = [row.rolls for row in done + column]
        if done and (way == "down" or (in_one_run(rolls) if way == "across" else fits(dice, rolls))):
            return sorted(done + column, key=lambda row: row.position) if way == "across" else done + column
    return rows


def _split(row: Leading, last: Leading, is_loose: bool) -> tuple[Leading, Leading] | None:
    """The row as far as the roll that comes after `last`, and the row which that roll starts."""
    wanted = "|".join(map(str, successors(last.rolls[-1:])))
    for match in re.finditer(rf"(?<=\s)0*(?:{wanted})(?![0-9])", row.text[:2_000]):
        found, before = leading_roll(row.text[match.start() :], row.position), row.text[: match.start()]
        is_set_off = is_loose or before.endswith(("  ", "\t", ", ", "; "))
        if found and found.text and (is_set_off or found.text[0].isupper() or dice_given(found.text.split()[0])):
            return row._replace(text=before.rstrip(" \t,;/|")), found
    return None


def _take_header(above: list[Line], grid: Grid) -> None:
    """Take "2D6 Result" from the end of the lines above, even where each heading has a line to itself."""
    texts = [index for index in range(max(len(above) - 6, 0), len(above)) if above[index].text]
    for start in reversed(texts[-3:]):
        text, *description = _LABELLED.split("\n".join(line.text for line in above[start:]), maxsplit=1)
        lines, parts = above[start : start + 1 + text.count("\n")], header_parts(one_line(text))
        if parts and not any(line.heading or line.text.endswith((".", ":")) for line in lines):
            words = list(dict.fromkeys(word for word in parts[1].split() if not heads_rolls(word)))
            grid.header = [parts[0], "" if all(map(meaning_of, words)) else " ".join(words)]
            grid.at, grid.notes = grid.at._replace(line=above[start].number), list(map(one_line, description))
            del above[start:]
            return
