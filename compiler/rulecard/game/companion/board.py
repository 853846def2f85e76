"""The boards as one player sees them: as data, and drawn in characters."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from rulecard.engine.grid import boards_of, parts_of
from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Run
from rulecard.game.labels import words_for
from rulecard.game.telling import Line
from rulecard.game.values import collection
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.library import SPACES, space_name
from rulecard.model.rules import Diagram
from rulecard.model.vocabulary import Thing
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon

Board = dict[str, Any]
Row = list[tuple[str, str]]
"""Pieces of text, each with a style: "", "secret", or "side" and a player's number."""

_MARKER_SIGNS = "=*^#%&@~"
_CELL = 4


def board_for(run: Run) -> Board | None:
    """The board as JSON, as one player sees it.

    `spaces` lists only those that have something on them. Another player's secrets are left out altogether.
    """
    pack = run.pack
    try:
        boards = boards_of(run) if pack.grid else None
    except (Open, Refusal):  # their size waits on a fact
        return None
    if not boards:
        return None
    spaces: dict[str, list[dict[str, Any]]] = {}
    for space, shown in _things(run):
        spaces.setdefault(space, []).append(shown)
    legend = {each["sign"]: each["kind"] for here in spaces.values() for each in here}
    return {
        "columns": boards.columns,
        "rows": boards.rows,
        "across": boards.across,
        "down": boards.down,
        "spaces": spaces,
        "legend": [
            {"sign": sign, "kind": legend[sign]} for sign in sorted(legend, key=lambda sign: (-len(sign), sign))
        ],
    }


def shaded(run: Run, condition: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each player's spaces, by a condition of a player and a space. Raises `Open` or `Refusal`."""
    parameters = run.pack.definitions[condition].parameters
    arguments = tuple(e.Binding(each.name, e.Local(each.name, each.name, type=each.type)) for each in parameters)
    code = program_of(run.pack).expressions.compile(e.NamedValue(condition, arguments, type=t.YES_NO))

    def holds(*values: str) -> bool:
        run.operations, frame = 0, Frame(run)
        frame.locals = {each.name: value for each, value in zip(parameters, values, strict=True)}
        return bool(code(frame))

    for player in run.pack.player_names:
        if spaces := tuple(space for space in boards_of(run).spaces if holds(player, space)):
            yield player, spaces


def ground_for(run: Run) -> dict[str, Any] | None:
    """What the pack's diagrams shade, such as home ground: its name, and by each space the number of its player."""
    pack = run.pack
    lines = (line for name in pack.meaning.standing for line in pack.meaning.behaviour(name).own_lines)
    if not (condition := next((each.shading for each in lines if isinstance(each, Diagram) and each.shading), "")):
        return None
    try:
        sides = {space: pack.player_names.index(who) for who, spaces in shaded(run, condition) for space in spaces}
    except (Open, Refusal):
        return None
    return {"name": pack.definitions[condition].title or english.spaced(condition), "sides": sides}


def _things(run: Run) -> Iterator[tuple[str, dict[str, Any]]]:
    """What is on the board.

    Pieces first, with two letters for their kind; then markers, with a sign for each type or fact.
    """
    pack = run.pack
    placed = [thing for thing in pack.things.values() if thing.field_of_type(t.SPACE) or thing.field_of_type(SPACES)]
    placed = [thing for thing in placed if not thing.players]
    pieces = pack.bearers if pack.bearers in placed else next((each for each in placed if not each.secret_to), None)
    signs = cycle(_MARKER_SIGNS)
    for thing in sorted(placed, key=lambda each: each is not pieces):
        sign, letters = ("", _letters(run, thing)) if thing is pieces else (next(signs), {})
        for name in (each for each in collection(run, thing) if not run.hidden(each, run.player)):
            kind = _kind(run, thing, name) if thing is pieces else Lexicon(pack).nouns(thing.name)[0]
            owner = _value(run, name, thing, pack.players.name) if pack.players else None
            shown = {
                "id": name,
                "label": words_for(run, name, thing.name),
                "layer": "piece" if thing is pieces else "marker",
                "kind": kind,
                "sign": sign or letters.get(kind, kind[:2].title().ljust(2)),
                "player": owner,
                "side": pack.player_names.index(str(owner)) if owner in pack.player_names else None,
                "secret": bool(run.keeper(name)),
            }
            where = _value(run, name, thing, t.SPACE) or _value(run, name, thing, SPACES)
            yield from ((str(space), shown) for space in (where if isinstance(where, tuple) else (where,)) if space)
    for fact in (each for each in pack.facts.values() if each.type == t.SPACE):
        kind = Subject(fact).noun.removeprefix("the ")
        shown = {"id": fact.name, "label": kind, "layer": "marker", "kind": kind, "sign": next(signs)}
        if space := run.facts.get(fact.name):
            yield str(space), shown | {"player": None, "side": None, "secret": False}


def _value(run: Run, name: t.Value, thing: Thing, kind: str) -> t.Value:
    field = thing.field_of_type(kind)
    return run.field(name, field.name) if field else None


def _sorts(run: Run, thing: Thing) -> Thing | None:
    """The list that says what kind of piece each is, such as a roster."""
    listed = {each.collection for each in run.pack.members.values()}
    found = (run.pack.things.get(field.type) for field in thing.fields)
    return next((each for each in found if each and not each.players and each.plural in listed), None)


def _kind(run: Run, thing: Thing, name: t.Value) -> str:
    if (sorts := _sorts(run, thing)) and (sort := _value(run, name, thing, sorts.name)):
        return words_for(run, sort, sorts.name)
    return run.pack.members[str(name)].title if name in run.pack.members else Lexicon(run.pack).nouns(thing.name)[0]


def _letters(run: Run, thing: Thing) -> dict[str, str]:
    """Two letters for each kind in the pack, so that they don't change as pieces come and go."""
    plural, letters = (_sorts(run, thing) or thing).plural, dict[str, str]()
    for title in (each.title for each in run.pack.members.values() if each.collection == plural):
        first, *others = title.removeprefix("the ").split() or ["?"]
        seconds = [*(word[0] for word in others), *first[1:], *"123456789"]
        pairs = [first[0].upper() + second.lower() for second in seconds if second.isalnum()]
        letters[title] = next((each for each in pairs if each not in letters.values()), pairs[0])
    return letters


def board_rows(board: Board, width: int, height: int) -> list[Row]:
    """The drawing and its legend: as the boards lie, or else turned on their side. Nothing, if neither fits."""
    legend = _legend(board, width)
    for rows in (_as_they_lie(board), _on_their_side(board, _CELL), _on_their_side(board, _CELL - 1)):
        if len(rows) + len(legend) <= height and all(sum(len(text) for _, text in row) <= width for row in rows):
            return rows + [[("", row)] for row in legend]
    return []


def _number(board: Board, across: int, down: int) -> int:
    return int(down * board["across"] + across + 1)


def _corner(board: Board, number: int) -> str:
    return f"{number}-" if board["across"] * board["down"] > 1 else ""


def _letter(column: int) -> str:
    return chr(ord("A") + column - 1)


def _as_they_lie(board: Board) -> list[Row]:
    columns, drawn = range(1, board["columns"] + 1), list[Row]()
    letters = "".join(f" {_letter(column)}  " for column in columns)
    for down in range(board["down"]):
        numbers = [_number(board, across, down) for across in range(board["across"])]
        drawn.append([("", f"{_corner(board, number):<3}{letters}") for number in numbers])
        for row in range(1, board["rows"] + 1):
            drawn.append([])
            for number in numbers:
                cells = (_cell(board["spaces"].get(space_name(number, column, row), [])) for column in columns)
                drawn[-1] += [("", f"{row:>2} "), *(part for cell in cells for part in cell)]
    return drawn


def _on_their_side(board: Board, wide: int) -> list[Row]:
    """A quarter turn, with the top to the left. In narrow cells, a piece hides what it stands on."""
    rows, drawn = range(1, board["rows"] + 1), list[Row]()
    figures = "".join(f"{row:^3}".ljust(wide) for row in rows)
    for across in reversed(range(board["across"])):
        numbers = [_number(board, across, down) for down in range(board["down"])]
        drawn.append([("", f"{_corner(board, number):<2}{figures}") for number in numbers])
        for column in range(board["columns"], 0, -1):
            drawn.append([])
            for number in numbers:
                cells = (_cell(board["spaces"].get(space_name(number, column, row), []), wide) for row in rows)
                label = _letter(column).ljust(max(len(_corner(board, number)), 2))
                drawn[-1] += [("", label), *(part for cell in cells for part in cell)]
    return drawn


def _cell(here: list[dict[str, Any]], wide: int = _CELL) -> Row:
    """A piece is its player's initial and its two letters. One sign fits after it, and up to three without it."""

    def style(each: dict[str, Any]) -> str:
        return "secret" if each["secret"] else "" if each["side"] is None else f"side{each['side']}"

    pieces = [each for each in here if each["layer"] == "piece"]
    signs = [(style(each), each["sign"]) for each in here if each["layer"] != "piece"]
    if pieces:
        after = ("", "+") if len(pieces) > 1 or len(signs) > 1 else signs[0] if signs else ("", " ")
        return [(style(pieces[0]), (pieces[0]["player"] or " ")[0] + pieces[0]["sign"]), after][: wide - 2]
    signs = signs[: wide - 1] or [("", ".")]
    return [("", " "), *signs, ("", " " * (wide - 1 - len(signs)))]


def _legend(board: Board, width: int) -> list[str]:
    rows: list[str] = []
    for item in (f"{each['sign']} {each['kind']}" for each in board["legend"]):
        if rows and len(rows[-1]) + len(item) + 2 <= width:
            rows[-1] += f"  {item}"
        else:
            rows.append(item)
    return rows


def board_lines(board: Board) -> Iterator[Line]:
    """The drawing, and all that is on each space by name."""
    rows = ["".join(text for _, text in row).rstrip() for row in _as_they_lie(board)]
    legend = _legend(board, 78)
    yield from (Line("drawing", row) for row in (*rows, *legend))
    for space in sorted(board["spaces"], key=parts_of):
        here = board["spaces"][space]
        if any(each["player"] or each["layer"] == "piece" for each in here):
            crowded = sum(each["layer"] == "piece" for each in here) > 1
            labels = [each["label"].removesuffix(f" at {space}") for each in here]
            if crowded:
                labels = [f"{label} ({each['id']})" for label, each in zip(labels, here, strict=True)]
            yield Line("plain", f"{space}: {english.series(labels)}")
