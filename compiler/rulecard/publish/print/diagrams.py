"""A position on the boards, laid out for templates to draw, and described for the formats that can't."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, groupby
from math import dist
from statistics import fmean
from typing import Literal

from rulecard.engine.grid import Boards, parts_of
from rulecard.game.positions import Position
from rulecard.wording import english

MOST_SPACES = 64  # along either side; past that, a page has room only for the description
_SHAPES = "●■▲★○□△▼"
_TONES = 3


@dataclass(frozen=True)
class Area:
    """Lengths are in spaces, from the top left corner of the drawing."""

    x: float
    y: float
    width: float
    height: float
    tone: int = 0  # of grey, for a shaded space


@dataclass(frozen=True)
class Label:
    kind: Literal["edge", "board", "player", "thing"]
    x: float  # of its centre
    y: float
    text: str
    scale: float = 1  # less, to fit a long one in its space


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boards: tuple[Area, ...]  # none, if they are too large to draw
    shaded: tuple[Area, ...]
    labels: tuple[Label, ...]
    key: str
    description: str


def drawing_of(position: Position) -> Drawing:
    boards = position.boards
    width, height = boards.across * boards.columns, boards.down * boards.rows
    if max(width, height) > MOST_SPACES:
        return Drawing(0, 0, (), (), (), "", _description(position))
    left = 2.5 if boards.across == 2 else 1  # room for the row numbers, and for a board's
    right = 1.5 if boards.across <= 2 and boards.across * boards.down > 1 else 0
    players, signs = _initials(position), _signs(position)

    def corner(space: str) -> tuple[float, float]:
        x, y = boards.point(space)
        return x + left, y + 1

    owners: dict[str, list[str]] = {}
    for player, spaces in position.shaded.items():
        for space in spaces:
            owners.setdefault(space, []).append(player)
    things: dict[str, list[str]] = {}
    for each, sign in zip(position.placed, signs, strict=True):
        for space in dict.fromkeys(each.spaces):
            things.setdefault(space, []).append(sign)
    tones = {player: at % _TONES for at, player in enumerate(position.shaded)}
    frames = [Area(*corner(space), boards.columns, boards.rows) for space in boards.spaces if _is_corner(space)]
    labels = [*_board_numbers(boards, frames), *_edges(boards, left)]
    lettered = set(_middles(boards, owners, things))
    for space in (space for space in boards.spaces if space in things or space in lettered):
        (x, y), text = corner(space), "".join(things.get(space) or map(players.__getitem__, owners[space]))
        labels.append(Label("thing" if space in things else "player", x + 0.5, y + 0.5, text, min(1, 1.8 / len(text))))
    return Drawing(
        left + width + right,
        height + 1,
        tuple(frames),
        tuple(Area(*corner(space), 1, 1, tones[here[0]]) for space, here in owners.items()),
        tuple(labels),
        _key(position, players, signs),
        _description(position),
    )


def _middles(boards: Boards, owners: Mapping[str, list[str]], taken: Container[str]) -> Iterator[str]:
    """For each patch that is shaded alike, the free space nearest to its centre."""
    left = {boards.point(space): space for space in owners}
    while left:
        patch = [next(iter(left))]
        spaces = {patch[0]: left.pop(patch[0])}
        for x, y in patch:
            for beside in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if beside in left and owners[left[beside]] == owners[spaces[x, y]]:
                    spaces[beside] = left.pop(beside)
                    patch.append(beside)
        centre = [fmean(each) for each in zip(*patch, strict=True)]
        if free := [each for each in patch if spaces[each] not in taken]:
            yield spaces[min(free, key=partial(dist, centre))]


def _is_corner(space: str) -> bool:
    return parts_of(space)[1:] == (1, 1)


def _letter(column: int) -> str:
    return chr(ord("A") + column - 1)


def _edges(boards: Boards, left: float) -> Iterator[Label]:
    for x in range(boards.across * boards.columns):
        yield Label("edge", left + x + 0.5, 0.45, _letter(x % boards.columns + 1))
    for y in range(boards.down * boards.rows):
        yield Label("edge", left - 0.55, y + 1.5, str(y % boards.rows + 1))


def _board_numbers(boards: Boards, frames: Sequence[Area]) -> Iterator[Label]:
    """Beside each board or, where some have no free side, in the middle of each."""
    for number, frame in enumerate(frames if len(frames) > 1 else (), 1):
        beside = 0.7 if boards.across == 2 and number % 2 else frame.x + frame.width + 0.85
        x = beside if boards.across <= 2 else frame.x + frame.width / 2
        yield Label("board", x, frame.y + frame.height / 2, str(number), min(1, 1.4 / len(str(number))))


def _initials(position: Position) -> dict[str, str]:
    """The first letter of each player's name or, if two share one, a number."""
    players = dict.fromkeys([*position.shaded, *(each.player for each in position.placed if each.player)])
    initials = {player: player.removeprefix("the ").strip()[:1].upper() for player in players}
    if len(set(initials.values()) - {""}) == len(players):
        return initials
    return {player: str(number) for number, player in enumerate(players, 1)}


def _signs(position: Position) -> list[str]:
    """A piece goes by its letters, after its player's if another has the same kind. A marker has a shape."""
    shapes, players = chain(_SHAPES, (f"#{number}" for number in count(1))), _initials(position)
    kinds = Counter(each.letters for each in position.placed)
    return [
        (players.get(each.player, "") if kinds[each.letters] > 1 else "") + each.letters
        if each.letters
        else next(shapes)
        for each in position.placed
    ]


def _key(position: Position, players: dict[str, str], signs: Sequence[str]) -> str:
    named = [player if players[player] == player else f"{player} ({players[player]})" for player in position.shaded]
    items = [f"shaded = {position.shading} of {english.series(named)}"] if named else []
    for each, sign in zip(position.placed, signs, strict=True):
        piled = len(each.spaces) > 1 and len(set(each.spaces)) == 1
        items.append(f"{sign}\u00a0=\u00a0{each.name}" + (f" (×{len(each.spaces)})" if piled else ""))
    return f"Key: {' · '.join(items)}" if items else ""


def _description(position: Position) -> str:
    boards = position.boards
    rows = [
        " beside ".join(str(down * boards.across + across + 1) for across in range(boards.across))
        for down in range(boards.down)
    ]
    layout = (", above " if boards.across > 1 else " above ").join(rows)
    said = [f"Boards: {layout}." if boards.across * boards.down > 1 else "One board."]
    if position.shaded:
        each = (f"{player}, {_places(boards, spaces)}" for player, spaces in position.shaded.items())
        said.append(f"{english.capitalised(position.shading)}: {'; '.join(each)}.")
    said += (f"{english.capitalised(each.name)}: {_places(boards, each.spaces)}." for each in position.placed)
    return " ".join(said)


def _places(boards: Boards, spaces: Sequence[str]) -> str:
    """Such as "rows 1–3 of board 1", or "B4 and D6 of each board"."""
    alike: dict[str, list[str]] = {}
    for board, own in groupby(sorted(map(parts_of, spaces)), lambda parts: parts[0]):
        alike.setdefault(_squares(boards, [parts[1:] for parts in own]), []).append(str(board))
    total, said = boards.across * boards.down, []
    for squares, numbers in alike.items():
        which = "each board" if len(numbers) == total else _listed("board", numbers)
        said.append(f"{squares} of {which}" if total > 1 else squares)
    return english.series(said)


def _squares(boards: Boards, squares: Sequence[tuple[int, int]]) -> str:
    times = Counter(squares)
    rows, columns = sorted({row for _, row in times}), sorted({column for column, _ in times})
    if len(squares) == len(times) == len(rows) * len(columns) > 1:
        if len(columns) == boards.columns:
            return "all" if len(rows) == boards.rows else _listed("row", _runs(rows, list(map(str, rows))))
        if len(rows) == boards.rows:
            return _listed("column", _runs(columns, list(map(_letter, columns))))
    return english.series([f"{_letter(x)}{y}" + (f" (×{many})" if many > 1 else "") for (x, y), many in times.items()])


def _runs(numbers: Sequence[int], names: Sequence[str]) -> list[str]:
    runs = [list(run) for _, run in groupby(range(len(numbers)), lambda at: numbers[at] - at)]
    return [f"{names[run[0]]}–{names[run[-1]]}" if len(run) > 1 else names[run[0]] for run in runs]


def _listed(noun: str, names: Sequence[str]) -> str:
    return f"{noun}{'s' if len(names) > 1 or '–' in names[0] else ''} {english.series(names)}"
