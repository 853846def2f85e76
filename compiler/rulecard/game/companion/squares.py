"""A square typed without its board, where there are several boards: `move c7 c5` for `move 2-C7 2-C5`."""

import re

from rulecard.engine.grid import boards_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Run
from rulecard.model import types as t
from rulecard.model.library import read_space
from rulecard.model.vocabulary import Thing

_WITHOUT_BOARD = re.compile("[A-Za-z][0-9]{1,2}")


def spaces_meant(run: Run, text: str) -> list[str]:
    """The spaces that the text could name."""
    try:
        boards = boards_of(run) if run.pack.grid else None
    except (Open, Refusal):
        return []
    if not boards or not (parts := read_space(text)):
        return []
    numbers = range(1, boards.across * boards.down + 1) if _WITHOUT_BOARD.fullmatch(text) else parts[:1]
    return [space for number in numbers if (space := boards.space(number, *parts[1:]))]


def space_of(run: Run, value: t.Value) -> t.Value:
    """Where a thing stands. A space stands for itself."""
    thing = _kind_of(run, value)
    field = thing.field_of_type(t.SPACE) if thing else None
    return run.field(value, field.name) if field else value


def nearest(run: Run, spaces: list[str], to: str) -> list[str]:
    distance = boards_of(run).distance
    least = min(distance(each, to) for each in spaces)
    return [each for each in spaces if distance(each, to) == least]


def is_own(run: Run, value: t.Value) -> bool:
    thing, players = _kind_of(run, value), run.pack.players
    field = thing.field_of_type(players.name) if thing and players else None
    return field is not None and run.field(value, field.name) == run.player


def _kind_of(run: Run, value: t.Value) -> Thing | None:
    thing = run.things.get(str(value))
    return run.pack.things[thing.kind] if thing else None
