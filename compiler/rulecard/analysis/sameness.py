"""When two states are the same for all that follows, so that a walk can merge them."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rulecard.engine.state import State
from rulecard.model.behaviour import behaviour_of
from rulecard.model.expressions import STATUS_TESTS, Binary, Name, Number, Truth
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import DRAW, Pack
from rulecard.model.rules import ARRIVAL, BEFORE_ROLL, WATCH, Clause
from rulecard.model.statements import Selection, Signal
from rulecard.model.types import Value


class _Bearing(NamedTuple):
    """How a row that has been drawn can bear on what follows."""

    is_remembered: bool  # some rule asks whether it has come up
    may_act: bool
    takes_a_slot: bool


class Sameness:
    """Two states with one key differ only in counters, in what has been asked, and in what no rule goes by.

    `moments` are those that the caller will signal.
    """

    def __init__(self, pack: Pack, start: State, moments: Iterable[str] = ()) -> None:
        self._pack, self._start = pack, start.values
        nodes = list(walk(pack))
        self._ordered = tuple({f".{node.field}" for node in nodes if isinstance(node, Selection) and node.field})
        signalled = (node.moment for node in nodes if isinstance(node, Signal))
        self._possible = {*moments, *signalled, BEFORE_ROLL, WATCH, "start", "end"}
        self._remembered = _remembered(pack, nodes)
        self._bearings: dict[str, _Bearing] = {}
        # An unknown fact will be taken to have its usual value, so it is all one whether it has been asked for yet.
        self._usual: dict[str, Value] = {}
        for name, fact in pack.facts.items():
            match fact.usually:
                case Number(value) | Truth(value) | Name(value, kind="constant"):
                    self._usual[name] = value

    def key(self, state: State) -> Hashable:
        acting, idle = [], []
        for copy in state.copies:
            if (bearing := self._bearing(copy.rule)).may_act:
                acting.append(copy)
            elif bearing.is_remembered or bearing.takes_a_slot:
                idle.append(copy[1:])
        serials = {str(copy.serial): position for position, copy in enumerate(acting)}
        # Kept as differences from the start, because the walk holds thousands of keys.
        changed = frozenset(
            (_renumbered(name, serials), value)
            for name, value in state.values.items() ^ self._start.items()
            if name not in self._usual or value != self._usual[name]
        )
        return (
            changed,
            tuple(name for name in state.values if name.endswith(self._ordered)) if self._ordered else (),
            tuple(copy if state.raised else copy[1:] for copy in acting),  # `raised` goes by serials
            tuple(sorted(idle)),
            frozenset(rule for rule in state.spent if self._bearing(rule).is_remembered),
            frozenset(state.periods.items()),
            state.raised,
            state.passing,
        )

    def _bearing(self, row: str) -> _Bearing:
        if row not in self._bearings:
            behaviour = behaviour_of(self._pack, self._pack.rules[row])
            moments = {clause.moment for clause in behaviour.clauses}
            may_act = bool(behaviour.memory or moments & self._possible)
            is_remembered = self._remembered is None or behaviour.history in self._remembered
            self._bearings[row] = _Bearing(is_remembered, may_act, bool(behaviour.slots))
        return self._bearings[row]


def _renumbered(name: str, serials: dict[str, int]) -> Hashable:
    owner, _, field = name.partition(".")
    return (serials[owner], field) if owner in serials else name


def _remembered(pack: Pack, nodes: Iterable[Node]) -> set[str] | None:
    """The histories that some rule consults; None if that could be any."""
    histories: set[str] = set()
    for node in nodes:
        match node:
            case Binary(_, Name(name, kind="constant"), Name(test, kind="test")) if test in STATUS_TESTS:
                histories.add(pack.rules[name].twin or name if name in pack.rules else name)
            case Binary(_, _, Name(test, kind="test")) if test in STATUS_TESTS:
                return None
    for rule in pack.rules.values():
        clauses = behaviour_of(pack, rule).clauses
        if any(map(_minds_repeats, clauses)):
            if not rule.table:
                return None
            histories.add(rule.twin or rule.name)
    named = (node for node in walk(*pack.actions.values(), *pack.definitions.values()) if isinstance(node, Name))
    return None if any(DRAW.field(node.name) for node in named) else histories


def _minds_repeats(clause: Clause) -> bool:
    named = (node.name for node in walk(clause) if isinstance(node, Name)) if clause.moment in ARRIVAL else ()
    return clause.moment == "repeat" or any(map(DRAW.field, named))
