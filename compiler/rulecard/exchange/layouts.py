"""However a grid is laid out, as plain grids: the rolls in the first column, and then the results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import lcm
from unicodedata import normalize

from rulecard.exchange.dice import dice_given, dice_named, fits, heads_rolls, plain_die
from rulecard.exchange.drafts import lines_named, refuse_too_large
from rulecard.exchange.evidence import further_roll_columns, roll_column, says_roll
from rulecard.exchange.grids import NO_ROLL, Grid, Line, line_of
from rulecard.exchange.rolls import ends_of, first_of, follows, is_roll, read_rolls
from rulecard.exchange.text import paragraphs
from rulecard.model import limits

_CARDS = re.compile(r"\b(?:cards?|copies|decks?|chits?)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"[x×]? ?(?=[0-9.,]*[1-9])([0-9]{1,9}(?:[.,][0-9]{1,2})?) ?([%x×]?)")


def plain_grids(grid: Grid) -> list[Grid]:
    grid = _turned(grid) or _from_ends(grid) or grid
    column, table, count = roll_column(grid), grid.find("table"), grid.find("count")
    if table is not None and table < (column or count or 0):
        return [plain for part in _grouped(grid, table, column) for plain in plain_grids(part)]
    lists_cards = count is not None and bool(_CARDS.search(" ".join([*grid.header, grid.title])))
    if column is None:
        return [_from_amounts(grid, lists_cards) or _from_two_dice(grid, 0) or _unnumbered(grid)]
    # Cards have numbers of their own, such as a rank or a cost, which may well run on as rolls do.
    if lists_cards and not says_roll(grid.label(column)) and (deck := _from_amounts(grid, lists_cards)):
        return [deck]
    return [d66] if (d66 := _from_square(grid, column) or _from_two_dice(grid, column)) else _unfolded(grid, column)


def _with_rolls(grid: Grid, heading: str, rolls: Sequence[str], results: Sequence[int]) -> Grid:
    plain = grid.only(results)
    lines = [line_of(line.number, [roll, *line.cells]) for roll, line in zip(rolls, plain.lines, strict=True)]
    return replace(plain, header=[heading, *plain.header], lines=lines)


def _turned(grid: Grid) -> Grid | None:
    """The rolls run along the top, with the results under them."""
    top, *below = [line_of(grid.at.line, grid.header), *grid.lines] if grid.header else grid.lines
    columns = [column for column, cell in enumerate(top.cells) if cell]
    if not columns or not below or any(is_roll(each.cell(columns[0])) for each in below):
        return None
    label = columns.pop(0) if heads_rolls(top.cell(columns[0])) else columns[0] - 1
    rolls = [read_rolls(top.cell(column)) for column in columns]
    if len(rolls) < 2 or not all(map(follows, rolls, rolls[1:])) or (label >= 0 and not top.cell(label) and below[1:]):
        return None
    header, *rows = ([each.cell(at) if at >= 0 else "" for each in (top, *below)] for at in (label, *columns))
    return replace(grid, header=header, lines=[line_of(top.number, cells) for cells in rows])


def _from_ends(grid: Grid) -> Grid | None:
    low, high = grid.find("low"), grid.find("high")
    if low is None or high is None or any(says_roll(grid.label(column)) for column in grid.used(low, high)):
        return None
    rolls = [" to ".join(each.filled) for each in grid.only([low, high]).lines]
    return _with_rolls(grid, "", rolls, grid.used(low, high))


def _from_amounts(grid: Grid, lists_cards: bool) -> Grid | None:
    """Weights, percentages or numbers of cards stand in place of rolls."""
    named = (grid.find("weight"), grid.find("count"))
    total = grid.lines[-1] if grid.lines[1:] and "total" in map(str.casefold, grid.lines[-1].cells) else None
    grid = replace(grid, lines=grid.lines[:-1]) if total else grid
    for column in dict.fromkeys(column for column in (*named, *grid.used()) if column is not None):
        found = [_AMOUNT.fullmatch(normalize("NFKC", each.cell(column))) for each in grid.lines]
        amounts = [Fraction(match[1].replace(",", ".")) for match in found if match]
        odd = [each.number for each, match in zip(grid.lines, found, strict=True) if not match]
        is_percent = "%" in grid.label(column) or all(match and match[2] == "%" for match in found)
        is_whole = is_percent and sum(amounts) == 100
        if odd and column in named:
            message = f"“{grid.label(column)}” was not used: it has no number above 0 in {lines_named(odd)}."
            grid.remark("read-as", message, odd[0], "Mend that, and import it again.")
        if odd or not (column in named or is_whole):
            continue
        scale = lcm(*(amount.denominator for amount in amounts))
        shares = [int(amount * scale) for amount in amounts]
        rolls = [f"{end - share + 1}-{end}" for share, end in zip(shares, accumulate(shares), strict=True)]
        plain = _with_rolls(grid, "", rolls, grid.used(column))
        plain.dice, plain.numbering = plain_die(sum(shares)), "rolls" if lists_cards or is_whole else "weights"
        plain.is_deck = column == named[1] and sum(amounts) == sum(shares) <= limits.CARDS
        kind = "counts" if column == named[1] else "percentages" if is_percent else "weights"
        off = f" They add up to {float(sum(amounts)):g}%, not 100%." if is_percent and not is_whole else ""
        became = "a deck, which is reshuffled when it runs out" if plain.is_deck else f"ranges on {plain.dice}"
        plain.remark("read-as", f"The {kind} became {became}.{off}")
        if total:
            plain.remark("left-out", "This total is no result, so it was left out.", total.number)
        return plain
    return None


def _unnumbered(grid: Grid) -> Grid:
    results = [column for column in grid.used() if not heads_rolls(grid.label(column))] or grid.used()
    plain = _with_rolls(grid, grid.label(0) if dice_named(grid.label(0)) else "", [""] * len(grid.lines), results)
    return replace(plain, numbering="none", dice="")


def _grouped(grid: Grid, table: int, rolls: int | None) -> Iterator[Grid]:
    """The tables of a sheet that has a `Table` column."""
    groups: dict[str, list[Line]] = {}
    name, dice, notes = "", None if grid.find("dice") == rolls else grid.find("dice"), grid.find("table notes")
    for line in grid.lines:
        groups.setdefault(name := line.cell(table) or name, []).append(line)
    for name, lines in groups.items():
        part = replace(grid, lines=lines, title=name, at=grid.at._replace(line=lines[0].number))
        part.dice = lines[0].cell(dice) if dice is not None and dice_given(lines[0].cell(dice)) else grid.dice
        part.notes = grid.notes + ([] if notes is None else paragraphs("\n".join(dict.fromkeys(part.cells(notes)))))
        yield part.only(part.used(table, dice, notes))


def _from_square(grid: Grid, first: int) -> Grid | None:
    """A d66 whose first die picks the row, and whose second picks the column."""
    cells = [(line, column) for line in grid.lines[:7] for column in grid.used() if first < column]
    lines = [line_of(line.number, [line.cell(first), grid.label(at), line.cell(at)]) for line, at in cells]
    named = [each.dice for each in dice_named(f"{grid.prose}\n{grid.label(first)}\n{grid.dice}")]
    if "d66" not in named and len({line.cell(2) for line in lines}) != 36:
        return None
    message = "In this d66 grid, the first die was taken to pick the row, and the second the column."
    return _from_two_dice(replace(grid, header=(), lines=lines), 0, message)


def _from_two_dice(grid: Grid, first: int, message: str = "") -> Grid | None:
    """One die gives the tens, which may stand only in the first of their rows, and another the units."""
    labels = [grid.label(first), grid.label(first + 1)]
    high, low = (int(found[1]) if (found := re.fullmatch("1?[dD]([2-9])", each)) else 6 for each in labels)
    dice, ten = "d66" if high == low == 6 else f"1d{high}*10+1d{low}", ""
    rolls = [_digits(ten := line.cell(first) or ten, line.cell(first + 1), low) for line in grid.lines]
    if not all(rolls) or not fits(dice, list(map(read_rolls, rolls))) or first + 2 > grid.used()[-1]:
        return None
    grid.remark("read-as", message or f"The two columns of rolls were read as one {dice}.")
    if all(labels) and not any(says_roll(label.rpartition(" ")[2]) for label in labels):
        grid.notes.append(f"The first die is headed “{labels[0]}”, and the second “{labels[1]}”.")
    return _with_rolls(grid, dice, rolls, grid.used(first, first + 1))


def _digits(tens: str, units: str, sides: int) -> str:
    """A dash for the units takes in them all."""
    first, second = read_rolls(tens), read_rolls(f"1-{sides}" if units in NO_ROLL[1:] else units)
    (first_ten, last_ten), (low, high) = ends_of([first]), ends_of([second])
    are_faces = len(first) == len(second) == 1 and 1 <= first_ten <= last_ten <= 9 and 1 <= low <= high <= sides
    return ", ".join(f"{ten}{low}-{ten}{high}" for ten in range(first_ten, last_ten + 1)) if are_faces else ""


def _unfolded(grid: Grid, first: int) -> list[Grid]:
    """A grid for each column of rolls, with the halves of a folded table joined."""
    used, starts = grid.used(), [first, *further_roll_columns(grid, first)]
    refuse_too_large(len(starts) * len(used) * len(grid.lines), grid.at.file, " once its cells are written out")
    found: list[Grid] = []
    for start in starts:
        # Neighbouring roll columns share the results after them.
        begin = next((column for column in used if column > start and column not in starts), start + 1)
        end = next((column for column in starts if column > begin), used[-1] + 1)
        part = grid.only([start, *(at for at in used if begin <= at < end or at < first == start)])
        if start + 1 in starts or start - 1 in starts:
            part.lines = [each for each in part.lines if each.cells[0] not in NO_ROLL]
            part.subtitle = part.label(0) or f"Column {start + 1}"
            part.header = [part.label(0) if says_roll(part.label(0)) else "Roll", *part.header[1:]]
        elif left := next((each for each in found[-12:] if _is_other_half(each, part)), None):
            left.lines += part.lines
            continue
        found.append(part)
    for part in found if len(found) > 1 else ():
        part.subtitle = part.subtitle or (part.label(1) if part.title else "")
    return found


def _is_other_half(left: Grid, right: Grid) -> bool:
    taken, own = set(map(first_of, left.rolls_in(0))), list(map(first_of, right.rolls_in(0)))
    is_alike = not left.subtitle and right.label(0) in ("", left.label(0))
    return is_alike and len(taken.intersection(own)) * 4 <= len(own) and min(taken, default=0) < min(own, default=0)
