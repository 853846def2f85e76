"""Warns of a loop that sets one fact from each of its items, so that only the last counts."""

from collections.abc import Iterator

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.diagnostics import Diagnostic
from rulecard.model.meaning.footprints import cell_of
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack


def only_the_last(pack: Pack, own_files: set[str]) -> Iterator[Diagnostic]:
    rules = (pack.meaning.behaviour(name) for name, rule in pack.rules.items() if rule.lines)
    owners = (*(clause for each in rules for clause in each.clauses), *pack.meaning.actions.values())
    loops = {
        each.at: each for each in walk(*(one for one in owners if one.at.file in own_files)) if isinstance(each, s.Loop)
    }
    for loop in loops.values():
        if loop.selection.amount or any(isinstance(each, s.Stop | s.End | s.Ignore) for each in walk(*loop.body)):
            continue
        # One that goes by the old value, as a search for the greatest does, means to overwrite it.
        read = pack.meaning.footprints.of(loop).reads
        facts = _set_from(pack, loop.body, {loop.selection.group.variable})
        if fact := next((each for each in facts if cell_of(each) not in read), None):
            message = f"This sets `{fact.name}` from each one in turn, so if there are several, only the last counts."
            hint = "Say which one is meant, as in `for 1 … at random`, or what happens when there are several."
            yield Diagnostic("easily-misread", message, loop.at, hint, "warning")


def _set_from(pack: Pack, block: s.Block, variables: set[str], looks_into_actions: bool = True) -> Iterator[e.Fact]:
    """The facts that a block sets to a value which goes by one of these."""
    for node in walk(*block):
        if isinstance(node, s.Set) and isinstance(node.target, e.Fact) and _goes_by(node.value, variables):
            yield node.target
        elif isinstance(node, s.Perform) and looks_into_actions:
            given = {each.name for each in node.arguments if _goes_by(each.value, variables)}
            yield from _set_from(pack, pack.meaning.actions[node.action].body, given, looks_into_actions=False)


def _goes_by(node: Node, variables: set[str]) -> bool:
    return any(isinstance(each, e.Local) and each.variable in variables for each in walk(node))
