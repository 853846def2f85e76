"""When two states between steps are the same for all that follows, so that a run of tries can merge them."""

from collections.abc import Hashable
from dataclasses import replace

from rulecard.analysis.walk.walking import Walk
from rulecard.analysis.walk.worlds import Worlds
from rulecard.engine.state import State
from rulecard.model.checked import expressions as e
from rulecard.model.types import Value


class StateKeys:
    """Two states with one key differ only in counters, in what has been asked, and in what no rule goes by."""

    def __init__(self, walk: Walk, start: State) -> None:
        self._bearings = walk.bearings
        self._worlds = Worlds(start, walk.bearings.is_remembered)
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
            gained=0,
        )
        copies = tuple(copy if state.raised else copy[1:] for copy in acting)  # `raised` goes by serials
        return self._worlds.position(plain, self._worlds.nowhere.scene.position), copies, tuple(sorted(idle))
