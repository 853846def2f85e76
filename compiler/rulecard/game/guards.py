"""The conditions under which a statement of a clause is reached, and those as a reason in words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulecard.model.checked.expressions import Expression
from rulecard.model.checked.rules import Clause
from rulecard.model.checked.statements import Branch, Ignore, Perform, Statement
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import Node, children
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.sentences import condition_text

Guards = tuple[tuple[Expression, bool], ...]
"""Conditions, each with the value that it must have."""


class Guarded(NamedTuple):
    statement: Statement
    clause: Clause
    guards: Guards


def guarded(*clauses: Clause, within: Pack | None = None) -> Iterator[Guarded]:
    """Each statement in the clauses, at any depth; `within` a pack, also those of the plain actions that they name."""

    def under(node: Node, clause: Clause, guards: Guards) -> Iterator[Guarded]:
        if isinstance(node, Statement):
            yield Guarded(node, clause, guards)
        if isinstance(node, Branch):
            for block, value in ((node.then, True), (node.otherwise, False)):
                for each in block:
                    yield from under(each, clause, (*guards, (node.condition, value)))
        elif isinstance(node, Perform) and within and not node.arguments:
            inside = guarded(replace(clause, condition=None, body=within.meaning.actions[node.action].body))
            yield from (Guarded(each.statement, clause, (*guards, *each.guards)) for each in inside)
        elif not isinstance(node, Expression):
            for child in children(node):
                yield from under(child, clause, guards)

    for clause in clauses:
        yield from under(clause, clause, ((clause.condition, True),) if clause.condition else ())


def reasons(pack: Pack, found: Guarded) -> list[str]:
    return [condition_text(pack, condition, value) for condition, value in found.guards]


def why_ignored(pack: Pack, rule: str, at: Place) -> str:
    """The words ", because …" for the rule's `ignore this` on that line, or "" if nothing led to it."""
    behaviour = pack.meaning.behaviour(rule)
    found = [each for each in guarded(*behaviour.clauses) if isinstance(each.statement, Ignore)]
    found = [each for each in found if each.statement.at[:2] == at[:2]]
    if len(found) != 1:
        return ""
    is_full = found[0].clause.moment == "no_slot" and behaviour.slots in pack.slots
    full = [f"you hold {pack.slots[behaviour.slots].count} already, which is the limit"] if is_full else []
    return f", because {english.series(said)}" if (said := full + reasons(pack, found[0])) else ""
