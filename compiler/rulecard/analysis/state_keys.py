"""When two states are the same for all that follows, so that a walk can merge them."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rulecard.engine.state import State
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Clause
from rulecard.model.checked.statements import Signal
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import ARRIVAL, BEFORE_ROLL, WATCH
from rulecard.model.types import Value
from rulecard.model.written_pack import DRAW


class _Bearing(NamedTuple):
    """How a row that has been drawn can bear on what follows."""

    is_remembered: bool  # some rule asks whether it has come up
    may_act: bool
    takes_a_slot: bool


class StateKeys:
    """Two states with one key differ only in counters, in what has been asked, and in what no rule goes by.

    `moments` are those that the caller will signal.
    """

    def __init__(self, pack: Pack, start: State, moments: Iterable[str] = ()) -> None:
        self._pack, self._start = pack, start
        nodes = list(walk(*pack.checked))
        signalled = (node.moment for node in nodes if isinstance(node, Signal))
        self._possible = {*moments, *signalled, BEFORE_ROLL, WATCH, "start", "end"}
        self._remembered = _remembered(pack, nodes)
        self._bearings: dict[str, _Bearing] = {}
        # An unknown fact will be taken to have its usual value, so it is all one whether it has been asked for yet.
        self._usual: dict[str, Value] = {}
        for name, fact in pack.meaning.facts.items():
            if isinstance(fact.usually, e.Constant):
                self._usual[name] = fact.usually.value

    def key(self, state: State) -> Hashable:
        acting, idle = [], []
        for copy in state.copies:
            if (bearing := self._bearing(copy.rule)).may_act:
                acting.append(copy)
            elif bearing.is_remembered or bearing.takes_a_slot:
                idle.append(copy[1:])
        serials = {copy.serial: position for position, copy in enumerate(acting)}
        start = self._start
        # Kept as differences from the start, because the walk holds thousands of keys.
        facts = state.facts.items() ^ start.facts.items()
        things = (each for each in state.things.items() if each[1] != start.things.get(each[0]))
        return (
            frozenset((name, value) for name, value in facts if name not in self._usual or value != self._usual[name]),
            frozenset((name, thing.revealed, frozenset(thing.fields.items())) for name, thing in things),
            frozenset(state.options.items() ^ start.options.items()),
            frozenset(state.collections.items() ^ start.collections.items()),
            frozenset(state.made.items()),
            frozenset((serials.get(serial, -serial), frozenset(kept.items())) for serial, kept in state.memory.items()),
            tuple(state.changed),
            tuple(copy if state.raised else copy[1:] for copy in acting),  # `raised` goes by serials
            tuple(sorted(idle)),
            frozenset(rule for rule in state.spent if self._bearing(rule).is_remembered),
            frozenset(state.periods.items()),
            state.raised,
            state.passing,
            state.progress,
            frozenset(state.piles.items()),
        )

    def _bearing(self, row: str) -> _Bearing:
        if row not in self._bearings:
            behaviour = self._pack.meaning.behaviour(row)
            moments = {clause.moment for clause in behaviour.clauses}
            may_act = bool(behaviour.memory or moments & self._possible)
            is_remembered = self._remembered is None or behaviour.history in self._remembered
            self._bearings[row] = _Bearing(is_remembered, may_act, bool(behaviour.slots))
        return self._bearings[row]


def _remembered(pack: Pack, nodes: Iterable[Node]) -> set[str] | None:
    """The histories that some rule consults; None if that could be any."""
    histories: set[str] = set()
    for node in nodes:
        match node:
            case e.Status(e.Constant(str(name))):
                histories.add(pack.rules[name].twin or name if name in pack.rules else name)
            case e.Status():
                return None
    for rule in pack.rules.values():
        clauses = pack.meaning.behaviour(rule.name).clauses
        if any(map(_minds_repeats, clauses)):
            if not rule.table:
                return None
            histories.add(rule.twin or rule.name)
    parts = walk(*pack.meaning.actions.values(), *pack.meaning.definitions.values())
    return None if any(map(_asks_if_repeated, parts)) else histories


def _minds_repeats(clause: Clause) -> bool:
    return clause.moment == "repeat" or (clause.moment in ARRIVAL and any(map(_asks_if_repeated, walk(clause))))


def _asks_if_repeated(node: Node) -> bool:
    return isinstance(node, e.MomentField) and node.moment == DRAW.name
