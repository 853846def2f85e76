"""The built-in functions: their types and their wording. The engine supplies what they do."""

import re
from typing import NamedTuple

from rulecard.model.types import NUMBER, SPACE, TEXT, YES_NO, list_of

SPACES = list_of(SPACE)


class Function(NamedTuple):
    parameters: dict[str, str]
    type: str
    says: str
    needs_grid: bool = True


_PAIR = {"a": SPACE, "b": SPACE}
FUNCTIONS = {
    "distance": Function(_PAIR, NUMBER, "the distance from {a} to {b}"),
    "adjacent": Function(_PAIR, YES_NO, "{a} is adjacent to {b}"),
    "together": Function(_PAIR, YES_NO, "{a} is in the same space as {b}"),
    "same_board": Function(_PAIR, YES_NO, "{a} is on the same board as {b}"),
    "next_board": Function(_PAIR, YES_NO, "{a} is on a board that joins the board of {b}"),
    "between": Function(_PAIR, SPACES, "the line of sight from {a} to {b}"),
    "beyond": Function(
        _PAIR | {"reach": NUMBER}, SPACES, "the line of sight from {a} that goes on past {b}, as far as {reach}"
    ),
    "route": Function(_PAIR | {"via": SPACES}, SPACES, "the way from {a} to {b} through {via}"),
    "alongside": Function(
        _PAIR | {"path": SPACES}, SPACES, "the path that keeps {b} in step with {a} as that goes through {path}"
    ),
    "space": Function(
        {"board": NUMBER, "column": NUMBER, "row": NUMBER}, SPACE, "column {column}, row {row} of board {board}"
    ),
    "numbers": Function({"low": NUMBER, "high": NUMBER}, list_of(NUMBER), "the numbers from {low} to {high}", False),
    "lesser": Function({"a": NUMBER, "b": NUMBER}, NUMBER, "the lesser of {a} and {b}", False),
    "greater": Function({"a": NUMBER, "b": NUMBER}, NUMBER, "the greater of {a} and {b}", False),
}
SPACE_FIELDS = {"board": NUMBER, "column": NUMBER, "row": NUMBER, "square": TEXT}
GRID_SETTINGS = {"across": NUMBER, "down": NUMBER, "diagonals": YES_NO}

_SPACE = re.compile(r"\s*(?:([0-9]{1,2})[-: ]?)?([a-z])([0-9]{1,2})\s*", re.IGNORECASE | re.ASCII)


def space_name(board: int, column: int, row: int) -> str:
    return f"{board}-{chr(ord('A') + column - 1)}{row}"


def read_space(text: str) -> tuple[int, int, int] | None:
    """Board, column and row of "2-C4", "2c4" or, on board 1, "C4"."""
    match = _SPACE.fullmatch(text)
    return (int(match[1] or 1), ord(match[2].upper()) - ord("A") + 1, int(match[3])) if match else None
