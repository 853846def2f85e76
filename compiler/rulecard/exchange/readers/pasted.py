"""Tables as they come out of a PDF or a forum post: a roll at the start of a line, and text that wraps."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rulecard.exchange.dice import dice_in_prose, dice_named, fits, heads_rolls, on_the_dice
from rulecard.exchange.drafts import Draft, Line, Piece, Rolls, Row, lines_named, refuse_too_many, shortened
from rulecard.exchange.markup import one_line, titled
from rulecard.exchange.readers.headers import is_usual_heading, meaning_of
from rulecard.exchange.readers.surroundings import is_header, is_title, prose_of
from rulecard.exchange.rolls import (
    Leading,
    first_of,
    follows,
    in_one_run,
    last_of,
    leading_roll,
    read_rolls,
    starts_anew,
    successors,
)
from rulecard.model.diagnostics import Place
from rulecard.model.statements import Span

_MOST_FOLDS = 100
_KEEPS_HYPHEN = re.compile(r"(?i)\b(?:half|self|non|anti|well|mid|ill|all|one|two|three|four|six|ten|semi|cross)-$")


class _Mark(NamedTuple):
    """A line that starts with a roll, and where it stands among the lines."""

    position: int
    found: Leading


def read_pasted(lines: list[Line], file: str, beside_others: bool) -> list[Piece]:
    lines = [part for line in lines for part in _without_dice_prefix(line)]
    marks = _marks(lines)
    refuse_too_many(len(marks) // 2, file)
    runs = list(_runs(lines, marks))
    pieces: list[Piece] = []
    done = 0
    for run, following in zip(runs, [*(each[0].position for each in runs[1:]), None], strict=False):
        prose = prose_of(lines[max(done, run[0].position - 100) : run[0].position])
        kept = _rows_among(run, prose)
        if not kept:
            continue
        start, end = kept[0].position, _end_of_last_row(lines, kept, following)
        draft = _draft(lines, kept, end, file, prose)
        if len(draft.rows) < 2:
            continue
        for stray in sorted(set(run) - set(kept), key=lambda each: each.position):
            if start < stray.position < end:
                message = f"`{stray.found.typed}` is off the dice and out of sequence, so it joins the row above."
                draft.remark("joined-lines", message, lines[stray.position].number)
        above = lines[done:start]
        has_header = _take_header(above, draft)
        is_numbered_list = all(mark.found.mark == "." and mark.found.typed.isdigit() for mark in kept)
        draft.doubtful = not has_header and (beside_others or (is_numbered_list and not dice_named(prose)))
        pieces += [*above, [draft]]
        done = end
    return [*pieces, *lines[done:]]


def _without_dice_prefix(line: Line) -> Iterator[Line]:
    """`Weather (1d6): 1-2 rain, 3-6 sun` is a heading and a table."""
    head, colon, rest = line.text.partition(": ")
    found = leading_roll(rest) if colon and len(head) < 80 else None
    is_heading = head[:1].isupper() and not line.bullet and not re.search(r"(?i)\broll\b", head[1:])
    if found and found.text and first_of(found.rolls) <= 2 and is_heading and dice_named(head):
        yield from (Line(line.number, head), Line(line.number, rest))
    else:
        yield line


def _marks(lines: list[Line]) -> list[_Mark]:
    marks = [
        _Mark(at, found) for at, line in enumerate(lines) if not line.heading and (found := leading_roll(line.text))
    ]
    for index, (position, found) in enumerate(marks):
        before = marks[index - 1].found if index else None
        after = marks[index + 1].found if index + 1 < len(marks) else None
        marks[index] = _Mark(position, _reread(lines[position].text, found, before, after))
    # `7. Weather (2d6)` is a numbered heading.
    return [
        mark
        for mark, after in zip(marks, [*marks[1:], None], strict=False)
        if not (
            after
            and re.search(r"\(\d?[dD]\d+\)$", mark.found.text)
            and not follows(mark.found.rolls, after.found.rolls)
        )
        or (mark is not marks[0] and mark.found.mark != ".")
    ]


def _reread(text: str, found: Leading, before: Leading | None, after: Leading | None) -> Leading:
    """Settle what one line leaves open, from the rows around it."""
    if found.typed == "00" and after and first_of(after.rolls) == 1 and not (before and last_of(before.rolls) == 99):
        return found._replace(rolls=(Span(0, 0),))
    # `2 - 4 planes attack` and `3 -1 to hit` may be single rolls.
    split = re.match(r"([0-9]{1,18}) +(?:[-–—] +|(?=[-–−][0-9]))", text)
    if not split or found.typed.isdigit() or len(found.rolls) > 1:
        return found
    single = Leading(split[1], read_rolls(split[1]), "-", text[split.end() :])
    if first_of(found.rolls) >= last_of(found.rolls):
        return single
    if after and (follows(found.rolls, after.rolls) or follows(single.rolls, after.rolls)):
        return found if follows(found.rolls, after.rolls) else single
    dashed = before is not None and before.mark == "-" and not found.mark
    return single if dashed or single.text.startswith(("-", "–", "−")) else found


def _runs(lines: list[Line], marks: list[_Mark]) -> Iterator[list[_Mark]]:
    run: list[_Mark] = []
    rows: list[Rolls] = []
    for index, mark in enumerate(marks):
        between = lines[run[-1].position + 1 : mark.position] if run else []
        if run and not run[-1].found.text:  # the text of a roll that has a line to itself
            between = between[next((at + 1 for at, line in enumerate(between) if line.text), 0) :]
        following = marks[index + 1].found.rolls if index + 1 < len(marks) else ()
        blank = any(not line.text for line in between)
        heading = _heading_start(between) is not None or (len(run) == 1 and blank)
        texts = [line for line in between if line.text]
        other_dice = (
            texts and is_header(texts[-1].text) and "d66" in texts[-1].text.lower() and first_of(mark.found.rolls) == 11
        )
        if other_dice or starts_anew(rows, mark.found.rolls, following, blank, heading):
            yield run
            run, rows = [], []
        run.append(mark)
        rows.append(mark.found.rolls)
    if run:
        yield run


def _heading_start(lines: Sequence[Line]) -> int | None:
    """Where, among the lines after a row, text that introduces another table would start."""
    for index, line in enumerate(lines):
        after = lines[index + 1].text if index + 1 < len(lines) else ""
        after_blank = index > 0 and not lines[index - 1].text
        tells_to_roll = re.match(r"Roll\b", line.text) and dice_named(line.text)
        titles = is_title(line.text) and not after[:1].islower()
        if line.text and (line.heading or after_blank or titles or tells_to_roll or is_header(line.text)):
            return index
    return None


def _rows_among(run: list[_Mark], prose: str) -> list[_Mark]:
    """Leave out the lines whose number is both off the dice and out of sequence."""
    rolls = [mark.found.rolls for mark in run]
    if len(run) == 1 or in_one_run(rolls) or len(set(rolls)) == 1:
        return run
    if first_of(rolls[0]) == 1 - first_of(rolls[1]) < 0 and in_one_run(rolls[1:]):  # `-8`, for `8 or less`
        return run
    chained: set[int] = set()
    for index in range(len(run)):
        for later in range(index + 1, min(index + 4, len(run))):
            if follows(rolls[index], rolls[later]):
                chained |= {index, later}
                break
    sure = [rolls[index] for index in sorted(chained)]
    named = dice_in_prose(prose, sure or rolls)
    if not sure and not named:
        return run if all(mark.found.text[:1].isupper() for mark in run) else []
    low, high = (min(map(first_of, sure)), max(map(last_of, sure))) if sure else (0, 0)
    kept: list[_Mark] = []
    for index, mark in enumerate(run):
        own = mark.found.rolls
        if named:
            on_dice = on_the_dice(own, named.dice)
        else:  # with no dice to go by, a capital letter may show a row that lies beyond a gap
            looks_like_row = mark.found.text[:1].isupper() or not (mark.found.text or run[0].found.text)
            on_dice = low <= first_of(own) <= high or (looks_like_row and last_of(own) <= high * 5)
        before = kept[-1].found.rolls if kept else ()
        after = rolls[index + 1] if index + 1 < len(run) else ()
        rises = bool(before) and first_of(own) > last_of(before)
        in_sequence = follows(before, own) or (follows(own, after) and (rises or not before))
        jumps_the_queue = follows(before, own) and bool(after) and first_of(after) == first_of(own)
        # As in `5-2 and add one`, where `Table` ends the line above.
        is_reference = first_of(own) > last_of(own) and mark.found.text[:1].islower()
        if (in_sequence and not jumps_the_queue) or (on_dice and not is_reference):
            kept.append(mark)
    return kept


def _end_of_last_row(lines: list[Line], kept: list[_Mark], following: int | None) -> int:
    end, limit = kept[-1].position + 1, len(lines) if following is None else following
    wanted = len(kept) if _is_column_of_rolls(kept) else 0 if kept[-1].found.text else 1
    while wanted and end < limit:
        wanted -= bool(lines[end].text) and not is_usual_heading(lines[end].text)
        end += 1
    rest = lines[end:limit]
    stop = next((index for index, line in enumerate(rest) if not line.text or line.heading or line.bullet), len(rest))
    footnote = next((index for index, line in enumerate(rest[:stop]) if re.match(r"[*†‡]|Notes?:", line.text)), stop)
    heading = _heading_start(rest[:footnote]) if following is not None and stop == len(rest) else None
    return end + (footnote if heading is None else heading)


def _is_column_of_rolls(marks: list[_Mark]) -> bool:
    """Some PDFs give all the rolls first, and then all the results."""
    together = marks[-1].position - marks[0].position == len(marks) - 1
    return len(marks) > 1 and together and not any(mark.found.text for mark in marks)


def _draft(lines: list[Line], marks: list[_Mark], end: int, file: str, prose: str) -> Draft:
    draft = Draft(Place(file, lines[marks[0].position].number), [])
    results = [line for line in lines[marks[-1].position + 1 : end] if line.text]
    if _is_column_of_rolls(marks) and len(results) >= len(marks):
        if len(results) > len(marks) and is_usual_heading(results[0].text):
            del results[0]
        extra = results[len(marks) :]
        texts = [line.text for line in results[: len(marks)]]
        texts[-1] = "\n".join([texts[-1], *(line.text for line in extra)])
        hint = "A result that ran over two lines would put the rest out of step." if extra else ""
        draft.remark("read-as", "The rolls came first and the results after, so they were paired in order.", hint=hint)
    else:
        texts = _wrapped_texts(lines, marks, end, draft)
    cells = [
        (lines[mark.position].number, mark.found._replace(text=text)) for mark, text in zip(marks, texts, strict=True)
    ]
    unfolded = _unfolded_across(cells) or _unfolded(cells, prose)
    if len(unfolded) > len(cells):
        draft.remark("read-as", "These lines hold more than one row each, and were read so.")
    gapped = sum(bool(re.search(r"\S(?:  |\t)", found.text)) for _, found in unfolded) * 4 >= len(unfolded) * 3
    for number, found in unfolded:
        text = re.sub(r"(?<![.!?,\s])(?:\s{2,}|\t)", "\n", found.text) if gapped else found.text
        draft.rows.append(Row(number, found.typed, found.rolls, *titled(text)))
    _remark_on_wrapped_numbers(draft)
    draft.numbered = any(mark.found[:3] != ("1", read_rolls("1"), ".") for mark in marks) or len(draft.rows) > len(
        marks
    )
    return draft


def _wrapped_texts(lines: list[Line], marks: list[_Mark], end: int, draft: Draft) -> list[str]:
    above = {line.text for line in lines[max(marks[0].position - 4, 0) : marks[0].position] if line.text}
    texts, joined = [], []
    for mark, stop in zip(marks, [*(each.position for each in marks[1:]), end], strict=True):
        parts, apart = [mark.found.text] * bool(mark.found.text), False
        for line in lines[mark.position + 1 : stop]:
            if line.text in above and (is_header(line.text) or parts):
                draft.remark("left-out", "This line repeats the table's heading, and was left out.", line.number)
            elif line.text:
                joined += [line.number] * bool(parts)
                is_title_line = len(parts) == 1 and not mark.found.text and is_title(parts[0]) and len(parts[0]) < 30
                _append(
                    parts,
                    line.text,
                    new_paragraph=(apart or bool(line.bullet) or is_title_line) and not line.text[0].islower(),
                )
            apart = not line.text
        texts.append("".join(parts))
    if joined:
        message = f"Text with no roll of its own was joined to the row above: {lines_named(joined)}."
        draft.remark("joined-lines", message, joined[0])
    return texts


def _append(parts: list[str], text: str, new_paragraph: bool) -> None:
    end = parts[-1][-12:] if parts else ""
    if end.endswith("\xad") or (re.search(r"[a-z]{2}-$", end) and text[0].islower() and not _KEEPS_HYPHEN.search(end)):
        parts[-1] = parts[-1][:-1]
    elif parts and not re.search(r"\w-$", end):
        parts.append("\n" if new_paragraph else " ")
    parts.append(text)


def _unfolded(cells: list[tuple[int, Leading]], prose: str) -> list[tuple[int, Leading]]:
    """Split lines such as `1 Rain 4 Fog`, if the second rolls carry on from the last of the first."""
    named = dice_in_prose(prose, [found.rolls for _, found in cells])
    done: list[tuple[int, Leading]] = []
    for _ in range(_MOST_FOLDS):
        if named and fits(named.dice, [found.rolls for _, found in (*done, *cells)]):
            break
        left, right, last = list(cells), [], cells[-1][1].rolls
        for index, (number, found) in enumerate(cells):
            if not (split := _next_in_line(found.text, last, sure=named is not None)):
                break
            left[index] = number, found._replace(text=split[0])
            right.append((number, split[1]))
            last = split[1].rolls
        if len(right) < max(len(cells) - 2, min(len(cells), 2)):
            break
        done, cells = done + left, right
    return done + cells


def _unfolded_across(cells: list[tuple[int, Leading]]) -> list[tuple[int, Leading]]:
    """Split lines such as `1 Rain 2 Hail`, if that fills the gaps between the lines."""
    if len(cells) < 2 or in_one_run([found.rolls for _, found in cells]):
        return []
    done = []
    for number, found in cells:
        for _ in range(_MOST_FOLDS):
            if not (split := _next_in_line(found.text, found.rolls, sure=False)):
                break
            done.append((number, found._replace(text=split[0])))
            found = split[1]
        done.append((number, found))
    return done if in_one_run([found.rolls for _, found in done]) else []


def _next_in_line(text: str, last: Rolls, sure: bool) -> tuple[str, Leading] | None:
    wanted = "|".join(map(str, successors(last_of(last))))
    for match in re.finditer(rf"(?<=\s)0*(?:{wanted})(?![0-9])", text[:2_000]):
        found, before = leading_roll(text, match.start()), text[: match.start()]
        set_off = before.endswith(("  ", "\t", ", ", "; ")) or (
            found and (found.text[:1].isupper() or (sure and found.mark))
        )
        if found and found.text and set_off:
            return before.rstrip(" \t,;/|"), found
    return None


def _remark_on_wrapped_numbers(draft: Draft) -> None:
    times = Counter(first_of(row.rolls) for row in draft.rows)
    for before, row in pairwise(draft.rows):
        out_of_place = times[first_of(row.rolls)] > 1 or not follows(before.rolls, row.rolls)
        if out_of_place and row.title[:1].islower() and not before.title[:1].islower():
            message = f"“{shortened(f'{row.typed} {row.title}')}” was read as a row, as its number is on the dice."
            draft.remark("read-as", message, row.line, "If it is the end of the row above, join the two lines.")


def _take_header(above: list[Line], draft: Draft) -> bool:
    """Take "2D6 Result" from the end of the lines above, even where each heading has a line to itself."""
    texts = [index for index in range(max(len(above) - 6, 0), len(above)) if above[index].text]
    for start in reversed(texts[-3:]):
        text = one_line(" ".join(line.text for line in above[start:]))
        if is_header(text) and not any(re.search(r"[.:]$", line.text) for line in above[start:]):
            if named := dice_named(" ".join(text.split()[:4])) or dice_named(text.split()[0]):
                draft.dice, draft.modifier = named[0].dice, named[0].modifier
            words = dict.fromkeys(word for word in text.split() if word.isalpha() and not heads_rolls(word))
            subject = " ".join(word for word in words if word not in draft.modifier)
            draft.fallback_title = "" if all(map(meaning_of, subject.split())) else subject
            draft.at = draft.at._replace(line=above[start].number)
            del above[start:]
            return True
    return False
