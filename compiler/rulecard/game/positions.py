"""The boards as a named example leaves them, with only what every player may see."""

from collections.abc import Iterator

from rulecard.engine.grid import Boards, boards_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Run
from rulecard.engine.step import evaluate
from rulecard.game.companion.board import board_for, shaded
from rulecard.game.examples import game_after
from rulecard.game.labels import words_for
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Diagram
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon


@record
class Placed:
    """All the things of one kind that one player has on the boards, or a fact that names a space."""

    name: str  # such as "B's Captain"
    player: str  # in words, or ""
    letters: str  # for a piece; "" for a marker
    spaces: tuple[str, ...]


@record
class Position:
    boards: Boards
    shading: str  # the name of the condition, in words
    shaded: dict[str, tuple[str, ...]]  # by the player, in words
    placed: tuple[Placed, ...]


def position_of(pack: Pack, diagram: Diagram) -> Position | None:
    """None if the example fails, or leaves unknown what the diagram has to show."""
    try:
        game = game_after(pack, diagram.example)
        _, run = evaluate(game.pack, game.state, e.Constant(True, type=t.YES_NO))
        boards = boards_of(run)
        ground = {_player(run, who): spaces for who, spaces in shaded(run, diagram.shading)} if diagram.shading else {}
        placed = tuple(_placed(run))
    except (Open, Refusal):
        return None
    condition = pack.definitions.get(diagram.shading)
    name = (condition.title or english.spaced(condition.name)) + Lexicon(pack).mark(condition) if condition else ""
    return Position(boards, name, ground, placed)


def _placed(run: Run) -> Iterator[Placed]:
    found: dict[tuple[str, str, str], list[str]] = {}
    for space, here in (board_for(run) or {"spaces": {}})["spaces"].items():
        for each in (each for each in here if not each["secret"]):
            player = _player(run, each["player"]) if each["player"] else ""
            letters = each["sign"].strip() if each["layer"] == "piece" else ""
            found.setdefault((each["kind"], player, letters), []).append(space)
    for (kind, player, letters), spaces in found.items():
        yield Placed(f"{player}'s {kind}" if player else kind, player, letters, tuple(spaces))


def _player(run: Run, name: str) -> str:
    assert run.pack.players
    return words_for(run, name, run.pack.players.name)
