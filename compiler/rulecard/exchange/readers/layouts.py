"""Tables that have no one column of rolls: two ends, weights, or a d66 laid out by its two dice."""

import re
from itertools import accumulate

from rulecard.exchange.dice import dice_given, fits, plain_die
from rulecard.exchange.drafts import Record
from rulecard.exchange.readers.blocks import Block
from rulecard.exchange.rolls import first_of, last_of, read_rolls


def with_plain_rolls(block: Block) -> tuple[Block, str]:
    """The same table with one column of rolls, and what to say of how it was read."""
    for rewritten in (_from_ends, _from_weights, _from_grid, _from_two_dice):
        if found := rewritten(block):
            return found
    return block, ""


def weights_of(block: Block) -> list[int]:
    """Empty unless weights stand in place of rolls."""
    column = block.find("weight")
    if column is None or block.column not in (None, column):
        return []
    weights = [re.fullmatch(r"([1-9][0-9]{0,8}) ?%?", each.cell(column)) for each in block.records]
    return [int(each[1]) for each in weights if each] if all(weights) else []


def _from_ends(block: Block) -> tuple[Block, str] | None:
    low, high = block.find("low"), block.find("high")
    if low is None or high is None or dice_given(block.heading(block.column or 0)):
        return None
    if block.heading(block.column or 0).lower() == "roll":
        return None
    rolls = [" to ".join(filter(None, (each.cell(low), each.cell(high)))) for each in block.records]
    return _replaced(block, (low, high), "Roll", rolls), ""


def _from_weights(block: Block) -> tuple[Block, str] | None:
    if not (weights := weights_of(block)):
        return None
    rolls = [f"{total - weight + 1}-{total}" for weight, total in zip(weights, accumulate(weights), strict=True)]
    dice = plain_die(sum(weights))
    return _replaced(block, (block.find("weight") or 0,), dice, rolls), f"The weights became ranges on {dice}."


def _from_grid(block: Block) -> tuple[Block, str] | None:
    first = block.column or 0
    named, columns = dice_given(block.heading(first)), [column for column in block.used if column > first]
    if not named or named.dice != "d66" or len(columns) > 6:
        return None
    cells = [(each, column) for each in block.records for column in columns]
    rolls = [_digits(each.cell(first), block.heading(column)) for each, column in cells]
    if not _make_a_d66(rolls):
        return None
    records = [
        Record(each.number, [roll, each.cell(column)]) for roll, (each, column) in zip(rolls, cells, strict=True)
    ]
    said = "In this d66 grid, the first die was taken to pick the row, and the second the column."
    return Block(block.file, Record(block.at.line, ["d66"]), records, 0), said


def _from_two_dice(block: Block) -> tuple[Block, str] | None:
    first = block.column or 0
    tens, rolls = "", []
    for each in block.records:
        tens = each.cell(first) or tens
        rolls.append(_digits(tens, each.cell(first + 1)))
    if not _make_a_d66(rolls) or first + 2 > block.used[-1]:
        return None
    return _replaced(block, (first, first + 1), "d66", rolls), "The two columns of rolls were read as one d66."


def _digits(tens: str, units: str) -> str:
    first, second = read_rolls(tens), read_rolls(units)
    if not all(len(each) == 1 and 1 <= first_of(each) <= last_of(each) <= 6 for each in (first, second)):
        return ""
    low, high = first_of(second), last_of(second)
    return ", ".join(f"{ten}{low}-{ten}{high}" for ten in range(first_of(first), last_of(first) + 1))


def _make_a_d66(rolls: list[str]) -> bool:
    return all(rolls) and fits("d66", list(map(read_rolls, rolls)))


def _replaced(block: Block, old: tuple[int, ...], heading: str, rolls: list[str]) -> Block:
    def changed(record: Record, cell: str) -> Record:
        return Record(record.number, [cell, *(each for column, each in enumerate(record.cells) if column not in old)])

    header = changed(block.header or Record(block.at.line, []), heading)
    return Block(block.file, header, list(map(changed, block.records, rolls)), 0)
