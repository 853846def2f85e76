"""What the text around a table says of it: its title, its dice and its notes."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from rulecard.exchange.dice import dice_given, dice_named, heads_rolls
from rulecard.exchange.drafts import lines_named, note
from rulecard.exchange.grids import KEY, Grid, Line, Piece, is_usual_heading
from rulecard.exchange.rolls import FOOTNOTE_MARK
from rulecard.exchange.text import LONGEST_TITLE, one_line
from rulecard.model.diagnostics import Diagnostic, Place

_REACH = 14  # lines of text above a table that may be about it
FOOTNOTE = re.compile(
    rf"{FOOTNOTE_MARK}|\(?[a-z]\) |(?:notes?|modifiers?|drms?|dms?)\b|(?:[-+−–]|shift )[0-9] "
    r"|(?:key|legend|column shifts?):|(?-i:[A-Z]{1,4}[0-9]?) = ",
    re.IGNORECASE,
)
_ANCHOR = re.compile(r"\^[\w-]+")  # by which Obsidian knows the table above
_CALLED_A_TABLE = re.compile(r"\b(?:table|chart)\b(?!.*:$)|\(\w*d\d+\)", re.IGNORECASE)
_ONLY_DICE = re.compile(r"(?:roll )?\S*d\d+\W*", re.IGNORECASE)


def header_parts(text: str) -> tuple[str, str] | None:
    """If a line reads as the headings of columns, as in "2D6 Result": that of the rolls, and the rest."""
    words = re.findall(r"\([^()]*\)|\S+", text) if len(text) < 120 else []
    if not 0 < len(words) <= 10 or text.endswith((".", ",", ":")):
        return None
    for count in range(min(len(words), 6), 0, -1):
        if heads_rolls(" ".join(words[:count])):
            count += count < len(words) and words[count].startswith("(")
            fits = count == len(words) or words[count][0].isupper() or is_usual_heading(words[count])
            return (" ".join(words[:count]), " ".join(words[count:])) if fits else None
    return None


def is_title(text: str) -> bool:
    if not text or len(text) > LONGEST_TITLE or text[0].islower() or text.endswith((".", ",", ";")):
        return False
    return not re.match(r"(?i)(?:roll|throw)\b", text) and not FOOTNOTE.match(text) and not dice_given(text)


def _within_reach(lines: Sequence[Line]) -> list[int]:
    return [index for index in range(max(len(lines) - _REACH * 4, 0), len(lines)) if lines[index].text][-_REACH:]


def prose_of(lines: Sequence[Line]) -> str:
    """The text that may name a table's dice: all since the last heading, or the line before one that has no text."""
    texts = [lines[index] for index in _within_reach(lines)]
    start = max((index for index, line in enumerate(texts) if line.heading), default=0)
    start -= 0 < start == len(texts) - 1 and not dice_named(texts[-1].text)
    return "\n".join(one_line(line.text) for line in texts[start:])


def described(pieces: Sequence[Piece], keep_below: bool, notes: list[Diagnostic]) -> list[Grid]:
    """The grids, told what the lines around them say. With `keep_below`, all text under one is a note on it."""
    grids, gaps = [each for each in pieces if isinstance(each, Grid)], [list[Line]()]
    for piece in pieces:
        gaps[-1].append(piece) if isinstance(piece, Line) else gaps.append([])
    endnotes = [[line] for lines in gaps for line in lines if re.match(r"\[\^\w+\]:", line.text)][:1_000]
    rests = [gaps[0][: _describe(grids[0], gaps[0], None)]] if grids else []
    cited_lines = set[tuple[int, str]]()
    for grid, lines, after in zip(grids, gaps[1:], [*grids[1:], None], strict=False):
        first = next((index for index, line in enumerate(lines) if line.text), None)
        if first is not None and _ANCHOR.fullmatch(lines[first].text):
            grid.key = lines.pop(first).text
        text, codes = "\n".join(line.text for line in grid.lines), {cell for line in grid.lines for cell in line.cells}
        if "*" in text:  # to Markdown, the star of a footnote is a bullet
            lines = [each._replace(text=f"* {each.text}") if each.bullet == "*" else each for each in lines]
        below = lines[: _describe(after, lines, grid)] if after else lines
        kept = len(below) if keep_below else _footnotes(below)
        # An endnote, or the key to a code in the cells, may stand further down.
        cited = [each for each in endnotes if each[0].text.partition(":")[0] in text]
        cited += [each for each in _paragraphs(below[kept:]) if (key := KEY.match(_text(each))) and key[1] in codes]
        grid.notes += dict.fromkeys(map(_text, [*_paragraphs(below[:kept], keep_below), *cited]))
        cited_lines.update((line.number, line.text) for each in cited for line in each)
        rests.append(below[kept:])
    unused = list[int]()
    for rest in rests:
        for is_cited, run in groupby((each for each in rest if each.text), key=lambda each: each[:2] in cited_lines):
            numbers = [line.number for line in run]
            unused += () if is_cited else range(min(numbers), max(numbers) + 1)
    if unused:
        message = f"Text that is not part of a table was left out: {lines_named(unused)}."
        notes.append(note("left-out", message, Place(grids[0].at.file)))
    return grids


def _describe(grid: Grid, lines: list[Line], before: Grid | None) -> int:
    """Give the grid what the lines above say of it. Returns where those lines start."""
    texts = _within_reach(lines)
    title = _title_among(lines, texts)
    start = len(lines) if title is None else title
    if title is not None:
        grid.title, grid.dice = _title_and_dice(lines[title].text)
    elif texts and not (before and FOOTNOTE.match(lines[texts[-1]].text)):
        start = next(index for index in reversed(texts) if index == texts[0] or not lines[index - 1].text)
    own = [each for each in lines[start + (title is not None) :] if not _ONLY_DICE.fullmatch(each.text)]
    grid.notes[:0] = map(_text, _paragraphs(own))
    if not grid.header and len(grid.used()) == 1:  # dice above an earlier list are not for this one
        lines, before = lines[max((at + 1 for at, line in enumerate(lines) if line.bullet), default=0) :], None
    grid.prose = prose_of(lines)
    if before and not grid.title and not dice_named(grid.prose):  # a table of modifiers may stand under the dice
        grid.prose = "\n".join([*before.prose.splitlines(), *grid.prose.splitlines()][-_REACH:])
    return start


def _title_among(lines: list[Line], texts: list[int]) -> int | None:
    def stands_alone(index: int) -> bool:
        before = lines[index - 1].text if index else ""
        after = lines[index + 1].text if index + 1 < len(lines) else ""
        ends_before = not before or before.endswith((".", "!", "?", ")")) or is_title(before)
        return is_title(lines[index].text) and not lines[index].bullet and ends_before and not after[:1].islower()

    heading = next((index for index in reversed(texts) if lines[index].heading), None)
    titles = [index for index in reversed(texts) if (heading is None or index > heading) and stands_alone(index)]
    called_so = [index for index in titles if _CALLED_A_TABLE.search(lines[index].text)]
    topmost = [index for index in titles if index - 1 not in titles]  # of several lines in a row
    return next(iter(called_so or (topmost if heading is None else [heading])), None)


def _title_and_dice(text: str) -> tuple[str, str]:
    title = re.sub(r"(?i)^table ?[-:–—] +|^#+ *", "", one_line(text)).rstrip(": ")
    end = re.search(r"(?i) ?[(\[](?:roll )?([^()\[\]]+)[)\]]$|(?: [-–—]|[:,])?(?: roll)? (\S+)$", title)
    return (title[: end.start()], end[1] or end[2]) if end and dice_given(end[1] or end[2]) else (title, "")


def _footnotes(lines: list[Line]) -> int:
    """How many of the lines under a table are its footnotes."""
    count = 0
    for index, line in ((index, line) for index, line in enumerate(lines) if line.text):
        is_wrapped, is_listed = count == index > 0, line.bullet and (count or not index or KEY.match(line.text))
        if not FOOTNOTE.match(line.text) and (line.heading or not (is_wrapped or is_listed)):
            break
        count = index + 1
    return count


def _paragraphs(lines: Sequence[Line], by_line: bool = False) -> list[list[Line]]:
    found: list[list[Line]] = []
    for before, line in pairwise([Line(0), *lines]):
        may_run_on = before.text and line.text and not by_line and not line.bullet and not FOOTNOTE.match(line.text)
        if may_run_on and (line.text[0].islower() or not before.text.endswith((".", ":"))):
            found[-1].append(line)
        elif line.text:
            found.append([line])
    return found


def _text(paragraph: list[Line]) -> str:
    return one_line(" ".join(line.text for line in paragraph))
