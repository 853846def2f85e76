"""The geometry of joined boards. Boards are numbered left to right, then top to bottom."""

from functools import cached_property, lru_cache
from itertools import pairwise

from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame, Run
from rulecard.model import limits
from rulecard.model.library import read_space, space_name
from rulecard.model.records import record

Point = tuple[int, int]


@lru_cache(maxsize=16_384)
def parts_of(space: str) -> tuple[int, int, int]:
    """Board, column and row."""
    return read_space(space) or (0, 0, 0)


@record
class Boards:
    columns: int
    rows: int
    across: int
    down: int
    diagonals: bool

    @cached_property
    def spaces(self) -> tuple[str, ...]:
        boards, rows, columns = (range(1, most + 1) for most in (self.across * self.down, self.rows, self.columns))
        return tuple(space_name(board, column, row) for board in boards for row in rows for column in columns)

    def space(self, board: int, column: int, row: int) -> str | None:
        exists = 1 <= board <= self.across * self.down and 1 <= column <= self.columns and 1 <= row <= self.rows
        return space_name(board, column, row) if exists else None

    def point(self, space: str) -> Point:
        board, column, row = parts_of(space)
        down, across = divmod(board - 1, self.across)
        return across * self.columns + column - 1, down * self.rows + row - 1

    def at(self, point: Point) -> str | None:
        (across, column), (down, row) = divmod(point[0], self.columns), divmod(point[1], self.rows)
        return self.space(down * self.across + across + 1, column + 1, row + 1) if 0 <= across < self.across else None

    def distance(self, a: str, b: str) -> int:
        (ax, ay), (bx, by) = self.point(a), self.point(b)
        return max(abs(ax - bx), abs(ay - by)) if self.diagonals else abs(ax - bx) + abs(ay - by)

    def adjacent(self, a: str, b: str) -> bool:
        return self.distance(a, b) == 1

    def together(self, a: str, b: str) -> bool:
        return a == b

    def same_board(self, a: str, b: str) -> bool:
        return parts_of(a)[0] == parts_of(b)[0]

    def next_board(self, a: str, b: str) -> bool:
        """The boards share an edge."""
        (a_down, a_across), (b_down, b_across) = (divmod(parts_of(each)[0] - 1, self.across) for each in (a, b))
        return abs(a_down - b_down) + abs(a_across - b_across) == 1

    def _on_line(self, a: str, b: str, step: int) -> str | None:
        """The space `step` spaces along the line from a through b. A tie goes the same way from either end."""
        (ax, ay), (bx, by) = self.point(a), self.point(b)
        length = max(abs(ax - bx), abs(ay - by))
        return self.at(
            (ax + (2 * (bx - ax) * step + length) // (2 * length), ay + (2 * (by - ay) * step + length) // (2 * length))
        )

    def _length(self, a: str, b: str) -> int:
        return max(abs(p - q) for p, q in zip(self.point(a), self.point(b), strict=True))

    def between(self, a: str, b: str) -> tuple[str, ...]:
        return tuple(space for step in range(1, self._length(a, b)) if (space := self._on_line(a, b, step)))

    def beyond(self, a: str, b: str, reach: int) -> tuple[str, ...]:
        spaces: list[str] = []
        while (
            a != b
            and (space := self._on_line(a, b, self._length(a, b) + len(spaces) + 1))
            and self.distance(a, space) <= reach
        ):
            spaces.append(space)
        return tuple(spaces)

    def route(self, a: str, b: str, via: tuple[str | None, ...]) -> tuple[str, ...]:
        """Every space entered on the way. Without diagonals, each corner is turned along the row first."""
        stops = [a, *filter(None, via), b]
        line = [
            a,
            *(
                space
                for here, there in pairwise(stops)
                if here != there
                for space in (*self.between(here, there), there)
            ),
        ]
        entered: list[str] = []
        for here, there in pairwise(line):
            corner = self.at((self.point(there)[0], self.point(here)[1]))
            entered += [corner, there] if corner and not self.adjacent(here, there) else [there]
        return tuple(entered)

    def alongside(self, a: str, b: str, path: tuple[str | None, ...]) -> tuple[str, ...]:
        """The path moved over as b lies from a. Spaces that would be off the boards are left out."""
        (ax, ay), (bx, by) = self.point(a), self.point(b)
        moved = (self.at((x + bx - ax, y + by - ay)) for x, y in map(self.point, filter(None, path)))
        return tuple(filter(None, moved))


_boards = lru_cache(maxsize=64)(Boards)


def boards_of(run: Run) -> Boards:
    """As they lie now. Only for a pack that has a grid."""
    assert run.pack.grid
    frame = Frame(run)
    settings = {each.name: run.program.expression(each.value)(frame) for each in run.meaning.grid}
    across, down = (max(settings.get(name) or 1, 1) for name in ("across", "down"))
    if across * down > limits.BOARDS:
        raise Refusal("limit", f"{across} by {down} boards is past the limit of {limits.BOARDS}.")
    return _boards(run.pack.grid.columns, run.pack.grid.rows, across, down, bool(settings.get("diagonals", True)))
