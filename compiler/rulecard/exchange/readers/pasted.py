"""Tables as they come out of a PDF or a forum post: a roll at the start of a line, and text that wraps."""

import re
from collections.abc import Iterator, Sequence

from rulecard.exchange.dice import dice_given, dice_named, fits, heads_rolls
from rulecard.exchange.drafts import Draft, Rolls, refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece, Record, is_usual_heading, meaning_of
from rulecard.exchange.readers.row_starts import Start, row_starts
from rulecard.exchange.readers.surroundings import header_parts, is_title, prose_of
from rulecard.exchange.readers.wrapping import Wrapping
from rulecard.exchange.rolls import (
    Leading,
    are_orderly,
    first_of,
    follows,
    in_one_run,
    last_of,
    leading_roll,
    starts_anew,
    successors,
)
from rulecard.exchange.text import one_line
from rulecard.model.diagnostics import Place

_MOST_FOLDS = 100
_Cell = tuple[int, Leading]
"""A row, with the number of its line."""


def read_pasted(lines: list[Line], file: str) -> list[Piece]:
    lines = [part for line in lines for part in _without_dice_prefix(line)]
    refuse_too_many(sum(line.text[:1].isdigit() for line in lines) // 2, file)
    runs, wrapping = list(_runs(lines, row_starts(lines))), Wrapping(lines)
    pieces: list[Piece] = []
    done = 0
    for run, limit in zip(runs, [*(each[0].position for each in runs[1:]), len(lines)], strict=False):
        if (start := run[0].position) < done:
            continue
        near = max(done, start - 60)
        above, about = lines[near:start], Draft(Place(file, lines[start].number))
        texts, end = _paired(lines, run, limit, about) or wrapping.texts(run, limit, about)
        cells = [
            (lines[each.position].number, each.found._replace(text=text)) for each, text in zip(run, texts, strict=True)
        ]
        named = [each.dice for each in dice_named(prose_of(above))]
        unfolded = _unfolded_across(cells) or _unfolded(cells, named[-1] if named else "")
        header = _take_header(above, about)
        is_list = all(found[:3] == ("1", cells[0][1].rolls, ".") for _, found in unfolded)
        if len(unfolded) < 2 or not (header or is_list or are_orderly([found.rolls for _, found in unfolded])):
            continue
        if len(unfolded) > len(cells):
            about.remark("read-as", "These lines hold more than one row each, and were read so.")
        if all(found.mark in (".", ")") and found.typed.isdigit() for _, found in unfolded):
            about.numbering = "steps"
        pieces += [*lines[done:near], *above, Grid(header, _records(unfolded, is_list), about)]
        done = end
    return [*pieces, *lines[done:]]


def _records(cells: list[_Cell], is_list: bool) -> list[Record]:
    """Wide gaps in most of the rows set off further columns, which become paragraphs."""
    gapped = sum(bool(re.search(r"\S(?:  |\t)", found.text)) for _, found in cells) * 4 >= len(cells) * 3
    texts = (re.sub(r"(?<![.!?,\s])(?:\s{2,}|\t)", "\n", found.text) if gapped else found.text for _, found in cells)
    return [
        Record(line, ["" if is_list else found.typed, text]) for (line, found), text in zip(cells, texts, strict=True)
    ]


def _without_dice_prefix(line: Line) -> Iterator[Line]:
    """`Weather (1d6): 1-2 rain, 3-6 sun` is a heading and a table."""
    head, colon, rest = line.text.partition(": ")
    found = leading_roll(rest) if colon and len(head) < 80 else None
    is_heading = head[:1].isupper() and not line.bullet and not re.search(r"(?i)\broll\b", head[1:])
    if found and found.text and first_of(found.rolls) <= 2 and is_heading and dice_named(head):
        yield from (Line(line.number, head), Line(line.number, rest))
    else:
        yield line


def _runs(lines: list[Line], starts: list[Start]) -> Iterator[list[Start]]:
    """The rows of each table."""
    run: list[Start] = []
    rows: list[Rolls] = []
    for index, start in enumerate(starts):
        between = lines[run[-1].position + 1 : start.position] if run else []
        if run and not run[-1].found.text:  # the text of a roll that has a line to itself
            between = between[next((at + 1 for at, line in enumerate(between) if line.text), 0) :]
        rolls, following = start.found.rolls, starts[index + 1].found.rolls if index + 1 < len(starts) else ()
        blank = any(not line.text for line in between)
        titled = any(is_title(line.text) for line in between) or (len(run) == 1 and blank)
        headers = [parts[0] for line in between if (parts := header_parts(line.text))]
        is_apart = bool(headers) or (blank and any(line.text for line in between))
        if run and (
            any(line.heading for line in between)
            or (
                is_apart and (not follows(rows[-1], rolls) or (first_of(rolls) == 11 and "d66" in str(headers).lower()))
            )
            or starts_anew(rows, rolls, following, blank, titled)
        ):
            yield run
            run, rows = [], []
        run.append(start)
        rows.append(rolls)
    yield from [run] if run else []


def _paired(lines: list[Line], run: list[Start], limit: int, about: Draft) -> tuple[list[str], int] | None:
    """Some PDFs give all the rolls first, and then all the results."""
    if len(run) < 2 or run[-1].position - run[0].position >= len(run) or any(each.found.text for each in run):
        return None
    results = [at for at in range(run[-1].position + 1, limit) if lines[at].text]
    results = results[1:] if len(results) > len(run) and is_usual_heading(lines[results[0]].text) else results
    if len(results) < len(run):
        return None
    hint = "A result that ran over two lines would put the rest out of step." if len(results) > len(run) else ""
    about.remark("read-as", "The rolls came first and the results after, so they were paired in order.", hint=hint)
    return [lines[at].text for at in results[: len(run)]], results[len(run) - 1] + 1


def _unfolded(cells: list[_Cell], dice: str) -> list[_Cell]:
    """Split lines such as `1 Rain 4 Fog`, if the second rolls carry on from the last of the first."""
    for is_strict in (True, False) if dice else (True,):
        done: list[_Cell] = []
        column = cells
        while len(done) < len(cells) * _MOST_FOLDS and not (dice and fits(dice, _rolls([*done, *column]))):
            left, right, last = list(column), [], column[-1][1].rolls
            for index, (number, found) in enumerate(column):
                if not (split := _next_in_line(found.text, last, is_strict)):
                    break
                left[index], last = (number, found._replace(text=split[0])), split[1].rolls
                right.append((number, split[1]))
            if len(right) < max(len(column) - 2, min(len(column), 2)):
                break
            done, column = done + left, right
        # Numbers that don't look like rolls are taken for rolls only if that makes the table complete.
        if done and (is_strict or fits(dice, _rolls([*done, *column]))):
            return done + column
    return cells


def _unfolded_across(cells: list[_Cell]) -> list[_Cell]:
    """Split lines such as `1 Rain 2 Hail`, if that fills the gaps between the lines."""
    if len(cells) < 2 or in_one_run(_rolls(cells)):
        return []
    done = []
    for number, found in cells:
        for _ in range(_MOST_FOLDS):
            if not (split := _next_in_line(found.text, found.rolls, is_strict=True)):
                break
            done.append((number, found._replace(text=split[0])))
            found = split[1]
        done.append((number, found))
    return done if in_one_run(_rolls(done)) else []


def _rolls(cells: Sequence[_Cell]) -> list[Rolls]:
    return [found.rolls for _, found in cells]


def _next_in_line(text: str, last: Rolls, is_strict: bool) -> tuple[str, Leading] | None:
    wanted = "|".join(map(str, successors(last_of(last))))
    for match in re.finditer(rf"(?<=\s)0*(?:{wanted})(?![0-9])", text[:2_000]):
        found, before = leading_roll(text, match.start()), text[: match.start()]
        if found and found.text:
            opens_row = found.text[0].isupper() or dice_given(found.text.split()[0])
            if opens_row or not is_strict or before.endswith(("  ", "\t", ", ", "; ")):
                return before.rstrip(" \t,;/|"), found
    return None


def _take_header(above: list[Line], about: Draft) -> Record | None:
    """Take "2D6 Result" from the end of the lines above, even where each heading has a line to itself."""
    texts = [index for index in range(max(len(above) - 6, 0), len(above)) if above[index].text]
    for start in reversed(texts[-3:]):
        labelled = [
            index for index in texts if index > start and re.match(r"(?i)(?:description|notes?): ", above[index].text)
        ]
        lines = above[start : labelled[0] if labelled else None]
        parts = header_parts(one_line(" ".join(line.text for line in lines)))
        if parts and not any(line.text.endswith((".", ":")) or line.heading for line in lines):
            words = list(dict.fromkeys(word for word in parts[1].split() if not heads_rolls(word)))
            about.notes += (
                [one_line(" ".join(line.text for line in above[labelled[0] :])).partition(": ")[2]] if labelled else []
            )
            about.at = about.at._replace(line=above[start].number)
            del above[start:]
            return Record(about.at.line, [parts[0], "" if all(map(meaning_of, words)) else " ".join(words)])
    return None
