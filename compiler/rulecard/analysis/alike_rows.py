"""Rows that could change places without any rule being able to tell, as most cards of a deck can."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import fields

from rulecard.analysis.odds import chances_by_name
from rulecard.model.checked import expressions as e
from rulecard.model.nodes import Node
from rulecard.model.pack import Pack

_ITS_OWN = "rule", "history", "own_lines"


def alike_rows(pack: Pack, nodes: Sequence[Node], told_apart: Collection[str]) -> list[list[str]]:
    """Each set of such rows. `nodes` are those that may run, and the caller wants some rows `told_apart`."""
    if any(isinstance(each, e.Rows) or (isinstance(each, e.Local) and each.variable == e.THIS) for each in nodes):
        return []  # a rule can get hold of a row without naming it
    named = {each.value for each in nodes if isinstance(each, e.Constant)}
    named |= {*told_apart, *(rule.twin for rule in pack.rules.values())}
    found: dict[Hashable, list[str]] = {}
    for table in pack.tables.values():
        for name, chance in ({} if table.modifiers else chances_by_name(table)).items():
            row, behaviour = pack.rules[name], pack.meaning.behaviour(name)
            if name not in named and not row.twin:
                does = tuple(getattr(behaviour, each.name) for each in fields(behaviour) if each.name not in _ITS_OWN)
                found.setdefault((table.name, chance, does), []).append(name)
    return [rows for rows in found.values() if len(rows) > 1]
