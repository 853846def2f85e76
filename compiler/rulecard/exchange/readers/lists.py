"""Plain lists, with no numbers."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from rulecard.exchange.dice import dice_named, size_of
from rulecard.exchange.drafts import refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece, Record, is_usual_heading
from rulecard.exchange.readers.surroundings import header_parts, is_title, prose_of


def read_lists(lines: list[Line], file: str, beside_others: bool) -> list[Piece]:
    """Beside other tables, a list is one only if the text above names dice with a result for each item."""
    pieces: list[Piece] = []
    done = 0
    for start, end in _bulleted(lines) if any(line.bullet for line in lines) else _bare(lines):
        items = _items(lines[start:end])
        sizes = [
            size_of(each.dice) for each in dice_named(prose_of(lines[max(done, start - 60) : start])) if each.is_rolled
        ]
        if len(items) > 1 and (len(items) in sizes or not beside_others) and not _is_prose(items):
            refuse_too_many(len(items), file)
            above = lines[done : start - (start > done and is_usual_heading(lines[start - 1].text))]
            pieces += [*above, Grid.of(file, None, [Record(line.number, [line.text]) for line in items])]
            done = end
    return [*pieces, *lines[done:]]


def _bulleted(lines: list[Line]) -> Iterator[tuple[int, int]]:
    start = None
    for index, line in enumerate([*lines, Line(0, "end", heading=True)]):
        if line.bullet:
            start = index if start is None else start
        elif (
            start is not None
            and line.text
            and (line.heading or not lines[index - 1].text or not line.text[0].islower())
        ):
            yield start, index
            start = None


def _bare(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Each stretch of lines between headings. A line that stands alone over several is a heading too."""
    filled = [
        [index for index, _ in run]
        for has_text, run in groupby(enumerate(lines), key=lambda each: bool(each[1].text))
        if has_text
    ]
    headings = {index for index, line in enumerate(lines) if line.heading}
    for run, following in zip(filled, [*filled[1:], []], strict=False):
        text = lines[run[0]].text
        introduces = text.endswith(":") or (
            run is filled[0]
            and (
                is_usual_heading(text)
                or header_parts(text)
                or (dice_named(text) and (text.endswith(")") or text.lower().startswith("roll")))
            )
        )
        if introduces or (len(run) == 1 and len(following) > 2 and (is_title(text) or run is filled[0])):
            headings.add(run[0])
    for is_heading, stretch in groupby(range(len(lines)), key=headings.__contains__):
        indexes = list(stretch)
        if not is_heading:
            yield indexes[0], indexes[-1] + 1


def _items(lines: list[Line]) -> list[Line]:
    if not lines[0].bullet:
        return [line for line in lines if line.text]
    items: list[list[Line]] = []
    for line in (line for line in lines if line.text or line.bullet):
        items.append([line]) if line.bullet else items[-1].append(line)
    return [Line(each[0].number, " ".join(line.text for line in each), bullet="•") for each in items]


def _is_prose(items: list[Line]) -> bool:
    """Paragraphs are long, or wrap in the middle of a sentence."""
    if items[0].bullet:
        return False
    wrapped = sum(
        len(before.text) > 40 and line.text[0].islower() and before.text[0].isupper()
        for before, line in pairwise(items)
    )
    return (
        wrapped * 8 > len(items)
        or sum(len(line.text) for line in items) > 250 * len(items)
        or (len(items) == 2 and items[1].text.endswith("."))
    )
