"""Plain lists, with no numbers."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter

from rulecard.exchange.dice import dice_named, size_of
from rulecard.exchange.drafts import refuse_too_many
from rulecard.exchange.grids import Grid, Line, Piece, is_usual_heading, line_of
from rulecard.exchange.readers.surroundings import header_parts, is_title, prose_of
from rulecard.model.diagnostics import Place


def read_lists(lines: list[Line], file: str, beside_others: bool) -> Iterator[Piece]:
    """Beside other tables, a list is one only if the text above names dice with a result for each item."""
    has_bullets, above = any(line.bullet for line in lines), list[Line]()
    for is_list, group in groupby(_bulleted(lines) if has_bullets else _bare(lines), key=itemgetter(1)):
        run = [line for line, _ in group]
        items = _items(run) if is_list and (has_bullets or not _is_prose(run)) else []
        sizes = [size_of(each.dice) for each in dice_named(prose_of(above)) if each.is_rolled] if items else []
        if len(items) > 1 and (len(items) in sizes or not beside_others):
            refuse_too_many(len(items), file)
            yield from above[:-1] if above and is_usual_heading(above[-1].text) else above
            yield Grid(Place(file, items[0].number), lines=items)
            above = []
        else:
            above += run
    yield from above


def _bulleted(lines: list[Line]) -> Iterator[tuple[Line, bool]]:
    """Each line, and whether it is in a list."""
    is_inside = False
    for before, line in pairwise([Line(0), *lines]):
        carries_on = not line.text or bool(before.text and line.text[0].islower() and not line.heading)
        yield line, (is_inside := bool(line.bullet) or (is_inside and carries_on))


def _bare(lines: list[Line]) -> Iterator[tuple[Line, bool]]:
    """With no bullets, all but the headings are in one. A line that stands alone over several is a heading too."""
    runs = [list(run) for has_text, run in groupby(lines, key=lambda line: bool(line.text)) if has_text]
    headings = set()
    for run, following in pairwise([*runs, []]):
        text, is_first = run[0].text, run is runs[0]
        names_dice = is_first and (text.endswith(")") or text.lower().startswith("roll")) and dice_named(text)
        is_header = is_first and (is_usual_heading(text) or header_parts(text))
        is_alone = len(run) == 1 and len(following) > 2 and (is_first or is_title(text))
        headings |= {run[0].number} if text.endswith(":") or names_dice or is_header or is_alone else set()
    return ((line, not line.heading and line.number not in headings) for line in lines)


def _items(lines: list[Line]) -> list[Line]:
    items: list[list[Line]] = []
    for line in (line for line in lines if line.text or line.bullet):
        items.append([line]) if line.bullet or not lines[0].bullet else items[-1].append(line)
    return [line_of(each[0].number, [" ".join(line.text for line in each)]) for each in items]


def _is_prose(lines: list[Line]) -> bool:
    """Paragraphs are long, or wrap in the middle of a sentence."""
    texts = [line.text for line in lines if line.text]
    wrapped = sum(len(before) > 40 and text[0].islower() and before[0].isupper() for before, text in pairwise(texts))
    is_long = sum(map(len, texts)) > 250 * len(texts)
    return wrapped * 8 > len(texts) or is_long or (len(texts) == 2 and texts[1].endswith("."))
