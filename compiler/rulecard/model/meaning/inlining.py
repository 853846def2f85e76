"""What a named part or a `let` comes to when it is written out where it is used."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.meaning.footprints import Footprints
from rulecard.model.nodes import Node, children, walk
from rulecard.model.types import YES_NO

_FEW_NODES = 6


def is_short(value: e.Expression) -> bool:
    """Whether it can be repeated without the text growing out of hand."""
    nodes = list(walk(value))
    calls = any(isinstance(node, e.NamedValue) and node.arguments for node in nodes)
    return len(nodes) <= _FEW_NODES and not calls and sum(isinstance(node, e.Local) for node in nodes) <= 1


def can_stand_in(footprints: Footprints, name: str, value: e.Expression, body: Sequence[Node]) -> bool:
    """Whether `value`, which is bound once to `name`, would give the same if it were worked out at each use."""
    if isinstance(value, e.Constant | e.Local):
        return True
    if is_counted(value):
        return False  # one pool inside another is past reading
    uses = [each for node in body for each in _uses(name, node, repeated=False)]
    is_once = len(uses) <= 1 and not any(uses)
    worked_out = footprints.of(value)
    if not is_once and (worked_out.rolls or not is_short(value)):
        return False
    if worked_out.draws:  # the row that comes up may do anything, so the roll can't be put off or left out
        return is_once and len(uses) == 1 and isinstance(body[0], s.Say) and bool(list(_uses(name, body[0], False)))
    inside = footprints.of(*body)
    # A roll stays ahead of a choice, since the player chooses knowing it.
    is_seen = worked_out.rolls and any(map(_may_ask, walk(*body)))
    if not (worked_out.reads & inside.writes or inside.signals or inside.draws or is_seen) or not uses:
        return True
    return len(uses) == sum(len(list(_uses(name, node, False))) for node in _before_any_change(body[0]))


def is_counted(value: e.Expression) -> bool:
    return isinstance(value, e.Pool) or (isinstance(value, e.Throw) and bool(value.dice.counting))


def _may_ask(node: Node) -> bool:
    return isinstance(node, s.Offer | s.Decide | s.Perform) or (
        isinstance(node, s.Selection) and node.manner == "choice"
    )


def _uses(name: str, node: Node, repeated: bool) -> Iterator[bool]:
    """For each use, whether it may be worked out more than once."""
    if isinstance(node, e.Local) and node.variable == name:
        yield repeated
    once: tuple[Node, ...] | None = None
    if isinstance(node, s.Loop):
        once = (node.selection,)
    elif isinstance(node, e.Group | e.Among):
        once = (node.source,)
    elif isinstance(node, e.NamedValue | s.Perform):
        once = ()
    for child in children(node):
        yield from _uses(name, child, repeated or (once is not None and not any(child is each for each in once)))


def _before_any_change(first: Node) -> Sequence[Node]:
    match first:
        case s.Branch(condition):
            return [condition]
        case s.Loop(selection):
            return [selection]
        case s.Signal(_, arguments):
            return arguments
        case s.Offer() | s.Decide() | s.RollCases() | s.Perform():
            return []
    return [first]


def without_stops(block: s.Block) -> s.Block | None:
    """An action's statements with each `stop` made into a choice; None if one lies too deep for that."""
    for position, statement in enumerate(block):
        if not any(isinstance(node, s.Stop) and node.leaves == "action" for node in walk(statement)):
            continue
        if isinstance(statement, s.Stop):
            return block[:position]
        if not isinstance(statement, s.Branch) or statement.otherwise or not isinstance(statement.then[-1], s.Stop):
            return None
        then, rest = without_stops(statement.then), without_stops(block[position + 1 :])
        if then is None or rest is None:
            return None
        if not then:
            return (*block[:position], s.Branch(e.Not(statement.condition, type=YES_NO), rest))
        return (*block[:position], replace(statement, then=then, otherwise=rest))
    return block
