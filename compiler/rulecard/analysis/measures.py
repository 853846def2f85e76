"""What is counted in one run of a script, from its effects."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import Literal, NamedTuple

from rulecard.engine.effects import (
    Added,
    Changed,
    Drawn,
    Effect,
    Flavour,
    Ignored,
    Performed,
    Removed,
    Rolled,
    StatusChanged,
)
from rulecard.engine.state import State
from rulecard.engine.step import Done
from rulecard.model import types as t
from rulecard.model.meaning.footprints import Cell
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER, Field

RULE_MEASURES = ("drawn", "acts", "lapses", "left waiting", "passed over")
NET = "net"
SET_TO = "set to "
AT_THE_END = "at the end"
BREAKDOWNS = ("draws", "net", "final")  # kinds that tell how another measure is spread


class Measure(NamedTuple):
    """One thing to count.

    table   `name` is "drawn" from
    draws   `name` is drawn from just `what` times
    rule    `name` does one of `RULE_MEASURES`
    change  the fact or `owner.field` called `name` is changed, `by` one rule or, if that is "", by any
    net     all the changes to `name` come to just `what`
    value   the number `name` has this value at the end
    final   the fact `name` ends as `what`
    ending  the sequence of play has the outcome `what`
    """

    kind: Literal["table", "draws", "rule", "change", "net", "value", "final", "ending"]
    name: str
    what: str
    by: str = ""


def field_of(pack: Pack, name: str) -> Field | None:
    """The field that a change's name stands for."""
    owner, _, part = name.rpartition(".")
    holder = pack.moments.get(owner) or pack.things.get(owner)
    return holder.field(part) if holder else None if owner else pack.facts.get(name)


def _scores(pack: Pack) -> list[str]:
    """The facts that the pack keeps for itself through a whole game."""
    changed, periods = pack.changed_in_play, ("", FOREVER, pack.longest_period)
    facts = (each for each in pack.meaning.facts.values() if each.starts and each.field.lasts in periods)
    plain = (each for each in facts if t.is_number(each.type) or each.type == t.YES_NO or each.type in pack.scales)
    return [each.name for each in plain if Cell("fact", "", each.name) in changed and not each.field.bookkeeping]


def _rounded(number: int) -> str:
    """To three figures, so that the values to be counted don't grow with the runs."""
    return str(number if -1000 < number < 1000 else round(number, 3 - len(str(abs(number)))))


_measure = lru_cache(maxsize=4096)(Measure)  # finding one is several times quicker than making it


class Measurer:
    """Counts each measure in the effects of one run."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._lasting: dict[str, bool] = {}
        self._field = cache(partial(field_of, pack))
        self._scores = _scores(pack)

    def measure(self, done: Done) -> defaultdict[Measure, int]:
        counts: defaultdict[Measure, int] = defaultdict(int)  # a Counter is several times slower to fill
        draws: dict[str, int] = {}  # by table
        nets: dict[str, int] = {}
        passed_over: dict[str, int] = {}
        acted: set[str] = set()
        gained: set[int] = set()
        previous = None
        for effect in done.effects:
            if not (rule := effect.cause.rule):
                continue
            if isinstance(effect, StatusChanged):
                if effect.copy.serial not in gained:
                    gained.add(effect.copy.serial)
                    passed_over[rule] = passed_over.get(rule, 0) - 1
                if effect.status == "lapsed":
                    counts[_measure("rule", rule, "lapses")] += 1
                elif effect.status == "spent" and not self._lasts(rule):
                    acted.add(rule)
            elif isinstance(effect, Drawn):
                draws[effect.table] = draws.get(effect.table, 0) + 1
                passed_over[rule] = passed_over.get(rule, 0) + 1
                counts[_measure("rule", rule, "drawn")] += 1
            elif isinstance(effect, (Rolled, Flavour)):
                continue
            elif not (isinstance(effect, Ignored) and isinstance(previous, Drawn) and previous.cause.rule == rule):
                acted.add(rule)
                for name, what, amount in self._changes(effect, done):
                    counts[_measure("change", name, what)] += amount
                    counts[_measure("change", name, what, rule)] += amount
                    if what == NET:
                        nets[name] = nets.get(name, 0) + amount
            previous = effect
        for rule, times in passed_over.items():
            if times:
                counts[_measure("rule", rule, "passed over")] = times
        for rule in acted:
            counts[_measure("rule", rule, "acts")] = 1
        for copy in done.state.copies:
            if copy.status != "active":
                counts[_measure("rule", copy.rule, "left waiting")] += 1
        for table, times in draws.items():
            counts[_measure("table", table, "drawn")] = times
            counts[_measure("draws", table, str(times))] = 1
        for name, net in nets.items():
            if net:
                counts[_measure("net", name, _rounded(net))] = 1
        self._count_the_end(done.state, counts)
        return counts

    def _count_the_end(self, state: State, counts: defaultdict[Measure, int]) -> None:
        if state.progress.outcome:
            counts[_measure("ending", "", state.progress.outcome)] = 1
        for name in self._scores:
            value = state.facts.get(name)
            if type(value) is int:
                counts[_measure("value", name, AT_THE_END)] = value
                counts[_measure("final", name, _rounded(value))] = value != 0
            elif value is not None:
                counts[_measure("final", name, "yes" if value is True else "no" if value is False else str(value))] = 1

    def _lasts(self, rule: str) -> bool:
        """A rule with no time limit is spent only by being used. Others may run out having done nothing."""
        if rule not in self._lasting:
            self._lasting[rule] = self.pack.meaning.behaviour(rule).lasts is not None
        return self._lasting[rule]

    def _changes(self, effect: Effect, done: Done) -> Iterator[tuple[str, str, int]]:
        if isinstance(effect, Performed):
            for part in effect.changes:
                yield from self._changes(part, done)
        if not isinstance(effect, Changed):
            return
        owner = effect.moment or self._kind_of(effect, done)
        name = f"{owner}.{effect.name}" if owner else effect.name
        field = self._field(name)
        if field is None and name not in self.pack.collections:
            return  # a rule's own memory
        scale = self.pack.scales.get(field.type) if field else None
        before, after = effect.before, effect.after
        if isinstance(effect, (Added, Removed)):
            change = len(effect.items) * (1 if isinstance(effect, Added) else -1)
            if field and field.counted_by:
                yield f"{owner}.{field.counted_by}", NET, change
            else:
                yield name, "added" if change > 0 else "removed", abs(change)
        elif type(before) is int and type(after) is int:
            yield name, NET, after - before
        elif scale and scale.ordered and before and after:
            yield name, NET, scale.positions[after] - scale.positions[before]
        elif field and field.type == t.YES_NO:
            yield name, SET_TO + ("yes" if after else "no"), 1
        else:
            yield name, SET_TO + str(after) if scale and after else "set", 1

    def _kind_of(self, effect: Changed, done: Done) -> str:
        """The type of the thing that was changed, which may be gone by the end of the run."""
        if not effect.thing:
            return ""
        having = (name for name, thing in self.pack.things.items() if thing.field(effect.name))
        return done.state.things[effect.thing].kind if effect.thing in done.state.things else next(having)
