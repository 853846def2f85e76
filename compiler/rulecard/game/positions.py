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
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Diagram
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon


@record
class Placed:
    """All the things of one kind that one player has on the boards, or a fact or value that names spaces."""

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


def position_of(pack: Pack, diagram: Diagram, rule: str) -> Position | None:
    """None if the example fails, or leaves unknown what the diagram has to show."""
    try:
        game = game_after(pack, diagram.example)
        _, run = evaluate(game.pack, game.state, e.Constant(True, type=t.YES_NO))
        boards = boards_of(run)
        ground = {_player(run, who): spaces for who, spaces in shaded(run, diagram.shading)} if diagram.shading else {}
        placed = (*_placed(run), *_named_spaces(pack, rule, boards))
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


def _named_spaces(pack: Pack, rule: str, boards: Boards) -> Iterator[Placed]:
    """The values that the rule's own clauses use, if they are spaces."""
    clauses = pack.meaning.behaviour(rule).clauses if rule in pack.rules else ()
    for name in dict.fromkeys(each.name for each in walk(*clauses) if isinstance(each, e.NamedValue)):
        plain = pack.meaning.definitions[name].plain
        (value,) = (plain and e.constant(plain)) or ((),)
        spaces = value if isinstance(value, tuple) else (value,)
        if spaces and all(each in boards.spaces for each in spaces):
            yield Placed(pack.definitions[name].title or english.spaced(name), "", "", tuple(map(str, spaces)))


def _player(run: Run, name: str) -> str:
    assert run.pack.players
    return words_for(run, name, run.pack.players.name)
