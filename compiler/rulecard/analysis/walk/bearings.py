"""How a row that has been drawn can bear on what follows."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from rulecard.model.checked import expressions as e
from rulecard.model.checked.declarations import ModifierFrom
from rulecard.model.checked.rules import Clause
from rulecard.model.checked.statements import Signal
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import ARRIVAL, BEFORE_ROLL, WATCH
from rulecard.model.written_pack import DRAW


class Bearing(NamedTuple):
    is_remembered: bool  # some rule asks whether it has come up
    may_act: bool
    takes_a_slot: bool
    may_change: bool  # its status, if the caller cares


class Bearings:
    """`nodes` are those that may run, and `moments` those that the caller will signal."""

    def __init__(self, pack: Pack, nodes: Sequence[Node], moments: Iterable[str], fates: bool) -> None:
        self._pack, self._nodes, self._fates = pack, nodes, fates
        self._signalled = {*moments, *(node.moment for node in nodes if isinstance(node, Signal | ModifierFrom))}
        self._found: dict[str, Bearing] = {}

    def of(self, row: str) -> Bearing:
        if row not in self._found:
            meaning = self._pack.meaning
            behaviour = meaning.behaviour(row)
            possible = {*self._signalled, BEFORE_ROLL, WATCH, "start", "end"}
            may_act = bool(behaviour.memory or any(clause.moment in possible for clause in behaviour.clauses))
            is_remembered = self._remembered is None or behaviour.history in self._remembered
            may_change = WATCH in behaviour.triggers or any(map(meaning.periods_started_by, self._signalled))
            self._found[row] = Bearing(is_remembered, may_act, bool(behaviour.slots), self._fates and may_change)
        return self._found[row]

    def is_remembered(self, row: str) -> bool:
        return self.of(row).is_remembered

    def is_idle(self, row: str) -> bool:
        return not any(self.of(row))

    @cached_property
    def _remembered(self) -> set[str] | None:
        """The histories that some rule consults; None if that could be any."""
        pack, histories = self._pack, set[str]()
        for node in self._nodes:
            match node:
                case e.Status(e.Constant(str(name))):
                    histories.add(pack.rules[name].twin or name if name in pack.rules else name)
                case e.Status():
                    return None
        for rule in pack.rules.values():
            if any(map(_minds_repeats, pack.meaning.behaviour(rule.name).clauses)):
                if not rule.table:
                    return None
                histories.add(rule.twin or rule.name)
        parts = walk(*pack.meaning.actions.values(), *pack.meaning.definitions.values())
        return None if any(map(_asks_if_repeated, parts)) else histories


def _minds_repeats(clause: Clause) -> bool:
    return clause.moment == "repeat" or (clause.moment in ARRIVAL and any(map(_asks_if_repeated, walk(clause))))


def _asks_if_repeated(node: Node) -> bool:
    return isinstance(node, e.MomentField) and node.moment == DRAW.name
