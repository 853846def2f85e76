"""When two states between steps are the same for all that follows, so that a run of tries can merge them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from rulecard.analysis.alike_rows import alike_rows
from rulecard.analysis.walk.walking import Walk
from rulecard.analysis.walk.worlds import Worlds
from rulecard.engine.secrets import items_of
from rulecard.engine.state import State
from rulecard.model.checked import expressions as e
from rulecard.model.types import Value


class StateKeys:
    """Two states with one key differ only in counters, in what has been asked, in what no rule goes by, and in which
    of some alike rows have come up. The row that is `sought` is like no other.
    """

    def __init__(self, walk: Walk, start: State, sought: str) -> None:
        self._bearings = walk.bearings
        self._worlds = Worlds(start, walk.bearings.is_remembered)
        held = (each for values in _values_in(start) for value in values for each in items_of(value))
        self._alike = alike_rows(walk.pack, walk.nodes, {sought, *map(str, held)})
        # An unknown fact will be taken to have its usual value, so it is all one whether it has been asked for yet.
        self._usual: dict[str, Value] = {}
        for name, fact in walk.pack.meaning.facts.items():
            if isinstance(fact.usually, e.Constant):
                self._usual[name] = fact.usually.value

    def key(self, state: State) -> Hashable:
        acting, idle = [], []
        for copy in state.copies:
            if (bearing := self._bearings.of(copy.rule)).may_act:
                acting.append(copy)
            elif bearing.is_remembered or bearing.takes_a_slot:
                idle.append(copy[1:])
        serials = {copy.serial: position for position, copy in enumerate(acting)}
        usual = self._usual
        plain = replace(
            state,
            facts={name: value for name, value in state.facts.items() if usual.get(name, ...) != value},
            memory={serials.get(serial, -serial - 1): kept for serial, kept in state.memory.items()},
            copies=(),
            spent=self._first_of_their_kind(state),
            gained=0,
        )
        copies = tuple(copy if state.raised else copy[1:] for copy in acting)  # `raised` goes by serials
        return self._worlds.position(plain, self._worlds.nowhere.scene.position), copies, tuple(sorted(idle))

    def _first_of_their_kind(self, state: State) -> Mapping[str, int]:
        """What is spent, as if alike rows had come up in their order."""
        spent, live = dict(state.spent), {copy.rule for copy in state.copies}
        for rows in self._alike:
            rows = [row for row in rows if row not in live]
            counts = sorted((spent.pop(row) for row in rows if row in spent), reverse=True)
            spent.update(zip(rows, counts, strict=False))
        return spent


def _values_in(state: State) -> Iterator[Iterable[Value]]:
    yield state.facts.values()
    yield from (thing.fields.values() for thing in state.things.values())
    yield from (kept.values() for kept in state.memory.values())
