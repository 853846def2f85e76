"""What the text around a table says of it: its title, its dice and its notes."""

import re
from collections.abc import Sequence

from rulecard.exchange.dice import dice_given, dice_named, heads_rolls
from rulecard.exchange.drafts import Draft, Line, Piece, lines_named, note
from rulecard.exchange.markup import LONGEST_TITLE, one_line
from rulecard.exchange.readers.headers import is_usual_heading
from rulecard.exchange.rolls import follows
from rulecard.model.diagnostics import Diagnostic, Place

_REACH = 14  # lines of text above a table that may be about it
_FOOTNOTE = re.compile(r"[*†‡¹²³]|\(?[a-z]\) |(?:notes?|modifiers?|drms?|dms?)\b|[-+−–][0-9] ", re.IGNORECASE)
_CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)", re.IGNORECASE)


def is_header(text: str) -> bool:
    """Whether a line reads as the headings of columns, as in "2D6 Result"."""
    words = text.split()
    if not 0 < len(words) <= 10 or text.endswith((".", ",", ":")):
        return False
    for count in range(min(len(words), 4), 0, -1):
        if heads_rolls(" ".join(words[:count])):
            return count == len(words) or words[count][0].isupper() or is_usual_heading(words[count])
    return False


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


def gathered(pieces: Sequence[Piece], file: str, keep_below: bool) -> tuple[list[Draft], list[Diagnostic]]:
    drafts: list[Draft] = []
    lines: list[Line] = []
    unused: list[int] = []
    last: list[Draft] = []
    for piece in (*pieces, None):
        if isinstance(piece, Line):
            lines.append(piece)
            continue
        start = _describe(piece, lines, bool(last)) if piece else len(lines)
        kept = 0 if not last else start if keep_below else _footnotes(lines[:start])
        for draft in last:
            draft.notes += _paragraphs(lines[:kept], keep_below)
        unused += [line.number for line in lines[kept:start] if line.text]
        if piece and len(piece) == len(last) and all(map(_continues, last, piece)):
            for draft, more in zip(last, piece, strict=True):
                draft.rows += more.rows
                draft.notes += more.notes
                draft.remarks += more.remarks
        elif piece:
            drafts += (last := piece)
        lines = []
    if not unused or not drafts:
        return drafts, []
    message = f"Text that is not part of a table was left out: {lines_named(_bridged(unused, pieces))}."
    return drafts, [note("left-out", message, Place(file))]


def _bridged(numbers: list[int], pieces: Sequence[Piece]) -> list[int]:
    """With the blank lines between them, so that they read as a few ranges."""
    blank = {each.number for each in pieces if isinstance(each, Line) and not each.text}
    found = numbers[:1]
    for number in numbers[1:]:
        between = range(found[-1] + 1, number)
        found += [*between, number] if blank.issuperset(between) else [number]
    return found


def _describe(drafts: list[Draft], lines: list[Line], after_table: bool) -> int:
    """Give the drafts what the lines above say of them. Returns where those lines start."""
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
    for draft in drafts:
        draft.prose = prose_of(lines)
        draft.title = draft.title or (_tidy_title(lines[title].text) if title is not None else "")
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


def _tidy_title(text: str) -> str:
    title = re.sub(r"(?i)^table ?[-:–—] +|^#+ *", "", one_line(text)).rstrip(": ")
    if (end := re.search(r"(?i) ?[(\[](?:roll )?([^()\[\]]+)[)\]]$|(?: [-–—]|[:,])? (\S+)$", title)) and dice_given(
        end[1] or end[2]
    ):
        return title[: end.start()]
    return title


def _footnotes(lines: list[Line]) -> int:
    """How many of the lines under a table are its footnotes."""
    count = 0
    for index, line in enumerate(lines):
        wrapped = count == index > 0
        if (
            line.text
            and not _FOOTNOTE.match(line.text)
            and (line.heading or not (wrapped or (line.bullet and (count or not index))))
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


def _continues(draft: Draft, more: Draft) -> bool:
    """Whether `more` is the rest of the table, after a page break or in the next column."""
    if not draft.rows or not more.rows or more.dice not in ("", draft.dice) or more.subtitle != draft.subtitle:
        return False
    same_title = more.title in ("", draft.title) or bool(_CONTINUED.search(more.title)) or bool(more.dice)
    return same_title and follows(draft.rows[-1].rolls, more.rows[0].rolls)
