"""What the text around a table says of it: its title, its dice and its notes."""

import re
from collections.abc import Sequence

from rulecard.exchange.dice import Named, dice_given, dice_named, heads_rolls
from rulecard.exchange.drafts import Draft, lines_named, note
from rulecard.exchange.grids import KEY, Grid, Line, Piece, is_usual_heading
from rulecard.exchange.rolls import FOOTNOTE_MARK
from rulecard.exchange.text import LONGEST_TITLE, one_line
from rulecard.model.diagnostics import Diagnostic, Place

_REACH = 14  # lines of text above a table that may be about it
_FOOTNOTE = re.compile(
    rf"{FOOTNOTE_MARK}|\(?[a-z]\) |(?:notes?|modifiers?|drms?|dms?)\b|(?:[-+−–]|shift )[0-9] "
    r"|(?:key|legend|column shifts?):|(?-i:[A-Z]{1,4}[0-9]?) = ",
    re.IGNORECASE,
)
_ANCHOR = re.compile(r"\^[\w-]+")  # by which Obsidian knows the table above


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


def is_footnote(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def is_title(text: str) -> bool:
    if not text or len(text) > LONGEST_TITLE or text[0].islower() or text.endswith((".", ",", ";")):
        return False
    return not re.match(r"(?i)(?:roll|throw)\b", text) and not _FOOTNOTE.match(text) and not dice_given(text)


def prose_of(lines: Sequence[Line]) -> str:
    """The text that may name a table's dice: all since the last heading but one."""
    texts = [line for line in lines[-_REACH * 4 :] if line.text][-_REACH:]
    headings = [index for index, line in enumerate(texts) if line.heading]
    start = headings[-1] if headings else 0
    if headings and not dice_named("\n".join(line.text for line in texts[start:])):
        start = max(start - 1, 0) if start == len(texts) - 1 else start
    return "\n".join(one_line(line.text) for line in texts[start:])


def described(pieces: Sequence[Piece], file: str, keep_below: bool) -> tuple[list[Grid], list[Diagnostic]]:
    """The grids, told what the lines around them say. With `keep_below`, all text under one is a note on it."""
    grids: list[Grid] = []
    lines: list[Line] = []
    section: list[Line] = []  # with the lines above earlier tables
    unused: list[int] = []
    endnotes = [each.text for each in pieces if isinstance(each, Line) and re.match(r"\[\^\w+\]:", each.text)]
    for piece in (*pieces, None):
        if isinstance(piece, Line):
            if grids and _ANCHOR.fullmatch(piece.text) and not any(line.text for line in lines):
                grids[-1].about.key, piece = piece.text, Line(piece.number, "")
            lines.append(piece)
            continue
        cells = "\n".join(cell for record in grids[-1].records for cell in record.cells) if grids else ""
        if "*" in cells:  # to Markdown, the star of a footnote is a bullet
            lines = [each._replace(text=f"* {each.text}") if each.bullet == "*" else each for each in lines]
        start = _describe(piece.about, lines, bool(grids)) if piece else len(lines)
        kept = 0 if not grids else start if keep_below else _footnotes(lines[:start])
        if grids:
            cited = [each for each in endnotes[:1_000] if each.partition(":")[0] in cells]
            grids[-1].about.notes += dict.fromkeys([*_paragraphs(lines[:kept], keep_below), *cited])
        if numbers := [line.number for line in lines[kept:start] if line.text]:
            unused += range(min(numbers), max(numbers) + 1)
        if piece:
            section = [*section[-_REACH * 4 :], *lines]
            if not piece.header and len(piece.used()) == 1:  # dice above an earlier list are not for this one
                section = lines = lines[max((at + 1 for at, line in enumerate(lines) if line.bullet), default=0) :]
            piece.about.prose = prose_of(lines if dice_named(prose_of(lines)) or piece.about.title else section)
            grids.append(piece)
        lines = []
    if not unused or not grids:
        return grids, []
    message = f"Text that is not part of a table was left out: {lines_named(unused)}."
    return grids, [note("left-out", message, Place(file))]


def _describe(draft: Draft, lines: list[Line], after_table: bool) -> int:
    """Give the draft what the lines above say of it. Returns where those lines start."""
    texts = [index for index in range(max(len(lines) - _REACH * 4, 0), len(lines)) if lines[index].text][-_REACH:]
    title = _title_among(lines, texts)
    start = title if title is not None else len(lines)
    if title is None and texts and not (after_table and _FOOTNOTE.match(lines[texts[-1]].text)):
        start = texts[-1]
        while start > texts[0] and lines[start - 1].text:
            start -= 1
    said = [
        line
        for line in lines[start + (title is not None) :]
        if not re.fullmatch(r"(?i)(?:roll )?\S*d\d+\W*", line.text)
    ]
    if title is not None:
        draft.title, dice = _title_and_dice(lines[title].text)
        draft.dice, draft.modifier = (dice.dice, dice.modifier) if dice else ("", "")
    draft.notes[:0] = _paragraphs(said, by_line=False)
    return start


def _title_among(lines: list[Line], texts: list[int]) -> int | None:
    def stands_alone(index: int) -> bool:
        before = lines[index - 1].text if index else ""
        after = lines[index + 1].text if index + 1 < len(lines) else ""
        ends_before = not before or before.endswith((".", "!", "?", ")")) or is_title(before)
        return is_title(lines[index].text) and not lines[index].bullet and ends_before and not after[:1].islower()

    heading = next((index for index in reversed(texts) if lines[index].heading), None)
    titles = [index for index in texts if (heading is None or index > heading) and stands_alone(index)]
    called_so = [
        index for index in titles if re.search(r"(?i)\b(?:table|chart)\b(?!.*:$)|\(\w*d\d+\)", lines[index].text)
    ]
    if called_so or heading is not None or not titles:
        return called_so[-1] if called_so else heading
    first = titles.pop()
    while titles and titles[-1] == first - 1:
        first = titles.pop()
    return first


def _title_and_dice(text: str) -> tuple[str, Named | None]:
    title = re.sub(r"(?i)^table ?[-:–—] +|^#+ *", "", one_line(text)).rstrip(": ")
    end = re.search(r"(?i) ?[(\[](?:roll )?([^()\[\]]+)[)\]]$|(?: [-–—]|[:,])?(?: roll)? (\S+)$", title)
    return (title[: end.start()], dice) if end and (dice := dice_given(end[1] or end[2])) else (title, None)


def _footnotes(lines: list[Line]) -> int:
    """How many of the lines under a table are its footnotes."""
    count = 0
    for index, line in enumerate(lines):
        wrapped = count == index > 0
        if (
            line.text
            and not _FOOTNOTE.match(line.text)
            and (line.heading or not (wrapped or (line.bullet and (count or not index or KEY.match(line.text)))))
        ):
            break
        count = index + 1 if line.text else count
    return count


def _paragraphs(lines: Sequence[Line], by_line: bool) -> list[str]:
    found: list[list[str]] = []
    before = ""
    for line in lines:
        runs_on = before and not by_line and not line.bullet and not _FOOTNOTE.match(line.text)
        if line.text and runs_on and (line.text[0].islower() or not before.endswith((".", ":"))):
            found[-1].append(line.text)
        elif line.text:
            found.append([line.text])
        before = line.text
    return [one_line(" ".join(each)) for each in found]
