"""Reads a table at a roll that has been made. No rule acts, so most look-ups need no state and no step."""

from collections.abc import Container, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from rulecard.api.draws import Drawer
from rulecard.api.errors import Refused
from rulecard.api.naming import column_named, table_named
from rulecard.api.results import Found
from rulecard.engine.program import program_of
from rulecard.engine.questions import whole
from rulecard.engine.run import Condition, Frame, Run
from rulecard.game.actions import SetFacts
from rulecard.game.values import quote
from rulecard.model import types as t
from rulecard.model.dice import dice_text, possible
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.vocabulary import Field

_ROLLS_KEPT = 4096
_ORDINARY = 2**28  # Python is quickest with numbers below this, and the rest are rare
_ALWAYS = Condition(lambda _: True, lambda _: True)


class _Entry(NamedTuple):
    condition: Condition
    if_not: Found
    if_so: Found


@record
class _Test:
    facts: Mapping[str, Any]
    condition: Condition

    def perform(self, run: Run) -> dict[str, t.Value]:
        SetFacts(self.facts).perform(run)
        holds = bool(self.condition.code(Frame(run)))
        run.dirty = False  # or the rules that watch these facts would act
        return {"holds": holds}


class Finder:
    """Keeps what every look-up in a pack has in common. Threads can share one."""

    def __init__(self, pack: Pack, drawer: Drawer) -> None:
        self._pack, self._drawer = pack, drawer
        self._plain = {name: found for name, fact in pack.facts.items() if (found := _plain_values(pack, fact))}
        self._kept = lru_cache(_ROLLS_KEPT, typed=True)(self._entry)

    def look_up(self, table: str, roll: int, facts: Mapping[str, Any], column: str | None) -> Found:
        try:
            entry = self._kept(table, roll, column)
        except TypeError:  # a roll such as a list can't be kept, and is refused
            entry = self._entry(table, roll, column)
        plain, of_facts = self._plain, entry.condition.of_facts
        try:
            for name in facts:
                kind, allowed = plain[name]
                if type(value := facts[name]) is not kind or value not in allowed:
                    break
            else:
                if of_facts:
                    return entry.if_so if of_facts(facts) else entry.if_not
        except KeyError:
            pass  # a fact is missing, or is not plain
        return self._in_a_step(entry, facts)

    def _in_a_step(self, entry: _Entry, facts: Mapping[str, Any]) -> Found:
        done, assumed = self._drawer.perform(_Test(facts, entry.condition))
        return replace(entry.if_so if done.data and done.data["holds"] else entry.if_not, assumed=assumed)

    def _entry(self, name: str, roll: Any, column: str | None) -> _Entry:
        table, program = table_named(self._pack, name), program_of(self._pack)
        if table.deck:
            raise Refused(f"{table.title} is a deck, so it has no rolls to look up.", "bad-request")
        if (number := whole(roll)) is None:
            raise Refused(f"The roll must be a whole number, not {quote(roll)}.", "bad-value")
        runs = () if table.modifiers else possible(table.dice) or ()
        if any(below < number < above for (_, below), (above, _) in pairwise(runs)):
            raise Refused(
                f"{table.title} is rolled on {dice_text(table.dice)}, which can't give {number}.", "bad-value"
            )
        row = program.row(table.name, number, column_named(self._pack, table, column))
        condition, printed = program.rule(row.name).starts_when or _ALWAYS, self._drawer.row(row.name)
        if_not, if_so = (Found(row=printed, condition_holds=holds, assumed=()) for holds in (False, True))
        return _Entry(condition, if_not, if_so)


def _plain_values(pack: Pack, fact: Field) -> tuple[type, Container[Any]] | None:
    """Those that a fact takes just as they are given."""
    if scale := pack.scales.get(fact.type):
        return str, scale.positions
    if t.is_number(fact.type):
        low, high = (fact.bounds.low or 0, fact.bounds.high or 0) if fact.bounds else (-_ORDINARY, _ORDINARY)
        return int, range(low, high + 1)
    return (bool, (True, False)) if fact.type == t.YES_NO else None
