"""However a grid is laid out, as plain grids: the rolls in the first column, and then the results."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from fractions import Fraction
from itertools import accumulate
from math import lcm
from unicodedata import normalize

from rulecard.exchange.dice import dice_given, dice_named, fits, heads_rolls, plain_die
from rulecard.exchange.drafts import lines_named, refuse_too_large
from rulecard.exchange.evidence import further_roll_columns, roll_column, says_roll
from rulecard.exchange.grids import NO_ROLL, Grid, Record
from rulecard.exchange.rolls import first_of, follows, is_roll, last_of, read_rolls
from rulecard.exchange.text import paragraphs
from rulecard.model import limits

_CARDS = re.compile(r"\b(?:cards?|copies|decks?|chits?)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"[x×]? ?(?=[0-9.,]*[1-9])([0-9]{1,9}(?:[.,][0-9]{1,2})?) ?([%x×]?)")


def plain_grids(grid: Grid) -> list[Grid]:
    grid = _turned(grid) or _from_ends(grid) or grid
    column, table = roll_column(grid), grid.find("table")
    count = grid.find("count")
    if table is not None and table < (column or count or 0):
        return [plain for part in _grouped(grid, table, column) for plain in plain_grids(part)]
    if column is None:
        return [_from_amounts(grid) or _unnumbered(grid)]
    # Cards have numbers of their own, such as a rank or a cost, which may well run on as rolls do.
    if _lists_cards(grid) and not says_roll(grid.heading(column)) and (deck := _from_amounts(grid)):
        return [deck]
    return (
        _unfolded(d66, 0)
        if (d66 := _from_square(grid, column) or _from_two_dice(grid, column))
        else _unfolded(grid, column)
    )


def _narrowed(grid: Grid, columns: Sequence[int], heading: str | None = None, rolls: Sequence[str] = ()) -> Grid:
    """With only these columns. Given a `heading`, a new column of `rolls` goes before them."""
    before = [[]] * len(grid.records) if heading is None else [[roll] for roll in rolls]
    records = [
        Record(each.number, [*new, *map(each.cell, columns)]) for new, each in zip(before, grid.records, strict=True)
    ]
    headings = [*([] if heading is None else [heading]), *map(grid.heading, columns)]
    return Grid(Record(grid.number, headings), records, deepcopy(grid.about))


def _others(grid: Grid, *spent: int | None) -> list[int]:
    return [column for column in grid.used() if column not in spent]


def _turned(grid: Grid) -> Grid | None:
    """The rolls run along the top, with the results under them."""
    top, *below = [grid.header, *grid.records] if grid.header else grid.records
    columns = [column for column, cell in enumerate(top.cells) if cell]
    if not columns or not below or any(is_roll(each.cell(columns[0])) for each in below):
        return None
    label = columns.pop(0) if heads_rolls(top.cell(columns[0])) else columns[0] - 1
    rolls = [read_rolls(top.cell(column)) for column in columns]
    if len(rolls) < 2 or not all(map(follows, rolls, rolls[1:])) or (label >= 0 and not top.cell(label) and below[1:]):
        return None
    header, *rows = (
        Record(top.number, [each.cell(at) if at >= 0 else "" for each in (top, *below)]) for at in (label, *columns)
    )
    return Grid(header, rows, grid.about)


def _from_ends(grid: Grid) -> Grid | None:
    low, high = grid.find("low"), grid.find("high")
    if low is None or high is None or any(says_roll(grid.heading(column)) for column in _others(grid, low, high)):
        return None
    rolls = [" to ".join(filter(None, (each.cell(low), each.cell(high)))) for each in grid.records]
    return _narrowed(grid, _others(grid, low, high), "", rolls)


def _lists_cards(grid: Grid) -> bool:
    headings = " ".join(map(grid.heading, grid.used()))
    return grid.find("count") is not None and bool(_CARDS.search(f"{headings} {grid.about.title}"))


def _from_amounts(grid: Grid) -> Grid | None:
    """Weights, percentages or numbers of cards stand in place of rolls."""
    named = (grid.find("weight"), grid.find("count"))
    total = grid.records[-1] if grid.records[1:] and "total" in map(str.casefold, grid.records[-1].cells) else None
    grid = Grid(grid.header, grid.records[:-1], grid.about) if total else grid
    for column in dict.fromkeys(column for column in (*named, *grid.used()) if column is not None):
        matches = [_AMOUNT.fullmatch(normalize("NFKC", each.cell(column))) for each in grid.records]
        found = list(filter(None, matches))
        amounts = [Fraction(match[1].replace(",", ".")) for match in found]
        if odd := [each.number for each, match in zip(grid.records, matches, strict=True) if not match]:
            if column in named:
                message = f"“{grid.heading(column)}” was not used: it has no number above 0 in {lines_named(odd)}."
                grid.about.remark("read-as", message, odd[0], "Mend that, and import it again.")
            continue
        is_percent = "%" in grid.heading(column) or all(match[2] == "%" for match in found)
        if column not in named and not (is_percent and sum(amounts) == 100):
            continue
        scale = lcm(*(amount.denominator for amount in amounts))
        shares = [int(amount * scale) for amount in amounts]
        rolls = [f"{end - share + 1}-{end}" for share, end in zip(shares, accumulate(shares), strict=True)]
        plain = _narrowed(grid, _others(grid, column), "", rolls)
        about = plain.about
        about.dice = plain_die(sum(shares))
        about.is_deck = column == named[1] and sum(amounts) == sum(shares) <= limits.CARDS
        is_sure = _lists_cards(grid) or (is_percent and sum(amounts) == 100)
        about.numbering = "rolls" if is_sure else "weights"
        kind = "counts" if column == named[1] else "percentages" if is_percent else "weights"
        off = f" They add up to {float(sum(amounts)):g}%, not 100%." if is_percent and sum(amounts) != 100 else ""
        became = "a deck, which is reshuffled when it runs out" if about.is_deck else f"ranges on {about.dice}"
        about.remark("read-as", f"The {kind} became {became}.{off}")
        if total:
            about.remark("left-out", "This total is no result, so it was left out.", total.number)
        return plain
    return None


def _unnumbered(grid: Grid) -> Grid:
    results = [column for column in grid.used() if not heads_rolls(grid.heading(column))] or grid.used()
    plain = _narrowed(grid, results, grid.heading(0) if dice_named(grid.heading(0)) else "", [""] * len(grid.records))
    plain.about.numbering, plain.about.dice = "none", ""
    return plain


def _grouped(grid: Grid, table: int, rolls: int | None) -> Iterator[Grid]:
    """The tables of a sheet that has a `Table` column."""
    groups: dict[str, list[Record]] = {}
    name, dice, notes = "", None if grid.find("dice") == rolls else grid.find("dice"), grid.find("table notes")
    for record in grid.records:
        groups.setdefault(name := record.cell(table) or name, []).append(record)
    for name, records in groups.items():
        whole = Grid(grid.header, records, grid.about)
        part = _narrowed(whole, _others(whole, table, dice, notes))
        part.about.title, part.about.at = name, grid.about.at._replace(line=records[0].number)
        if dice is not None and (named := dice_given(records[0].cell(dice))):
            part.about.dice, part.about.modifier = named.dice, named.modifier
        part.about.notes += [] if notes is None else paragraphs("\n".join(dict.fromkeys(whole.cells(notes))))
        yield part


def _from_square(grid: Grid, first: int) -> Grid | None:
    """A d66 whose first die picks the row, and whose second picks the column."""
    columns = [column for column in grid.used() if column > first]
    if len(columns) > 6 or len(grid.records) > 6:
        return None
    cells = [(each, column) for each in grid.records for column in columns]
    rolls = [_digits(each.cell(first), grid.heading(column)) for each, column in cells]
    texts = [each.cell(column) for each, column in cells]
    named = [each.dice for each in dice_named(f"{grid.about.prose}\n{grid.heading(first)}")]
    if not _make_a_d66(rolls) or not ("d66" in (*named, grid.about.dice) or len(set(texts)) == 36):
        return None
    grid.about.remark(
        "read-as", "In this d66 grid, the first die was taken to pick the row, and the second the column."
    )
    records = [Record(each.number, [roll, text]) for (each, _), roll, text in zip(cells, rolls, texts, strict=True)]
    return Grid(Record(grid.number, ["d66"]), records, grid.about)


def _from_two_dice(grid: Grid, first: int) -> Grid | None:
    cells = [each.cell(first) for each in grid.records[:40]]
    tens = [next(filter(None, cells[index::-1]), "") for index in range(len(cells))]
    rolls = [_digits(ten, each.cell(first + 1)) for ten, each in zip(tens, grid.records, strict=False)]
    if len(rolls) < len(grid.records) or not _make_a_d66(rolls) or first + 2 > grid.used()[-1]:
        return None
    grid.about.remark("read-as", "The two columns of rolls were read as one d66.")
    return _narrowed(grid, _others(grid, first, first + 1), "d66", rolls)


def _digits(tens: str, units: str) -> str:
    first, second = read_rolls(tens), read_rolls(units)
    if not all(len(each) == 1 and 1 <= first_of(each) <= last_of(each) <= 6 for each in (first, second)):
        return ""
    low, high = first_of(second), last_of(second)
    return ", ".join(f"{ten}{low}-{ten}{high}" for ten in range(first_of(first), last_of(first) + 1))


def _make_a_d66(rolls: list[str]) -> bool:
    return all(rolls) and fits("d66", list(map(read_rolls, rolls)))


def _unfolded(grid: Grid, first: int) -> list[Grid]:
    """A grid for each column of rolls, with the halves of a folded table joined."""
    used, starts = grid.used(), [first, *further_roll_columns(grid, first)]
    refuse_too_large(len(starts) * len(used) * len(grid.records), grid.about.at.file, " once its cells are written out")
    found: list[Grid] = []
    for start in starts:
        # Neighbouring roll columns share the results after them.
        begin = next((column for column in used if column > start and column not in starts), start + 1)
        end = next((column for column in starts if column > begin), used[-1] + 1)
        part = _narrowed(grid, [start, *(at for at in used if begin <= at < end or at < first == start)])
        if part.header and (start + 1 in starts or start - 1 in starts):
            part.records = [each for each in part.records if each.cells[0] not in NO_ROLL]
            part.about.subtitle = part.heading(0) or f"Column {start + 1}"
            part.header.cells[0] = part.heading(0) if says_roll(part.heading(0)) else "Roll"
        elif left := next((each for each in found[-12:] if _is_other_half(each, part)), None):
            left.records += part.records
            continue
        found.append(part)
    for part in found if len(found) > 1 else ():
        part.about.subtitle = part.about.subtitle or (part.heading(1) if part.about.title else "")
    return found


def _is_other_half(left: Grid, right: Grid) -> bool:
    taken, own = set(map(first_of, left.rolls(0))), list(map(first_of, right.rolls(0)))
    is_alike = not left.about.subtitle and right.heading(0) in ("", left.heading(0))
    return is_alike and len(taken.intersection(own)) * 4 <= len(own) and min(taken, default=0) < min(own, default=0)
