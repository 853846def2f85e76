"""Which declaration of an edited pack is which of the pack before the edit."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, unnamed_row
from rulecard.model.vocabulary import Declaration, Field, Scale, Term

Named = TypeVar("Named", bound=Declaration | Term)
Pairs = dict[str, str]
"""New names by old ones. What has no counterpart is absent."""


@dataclass(frozen=True)
class Counterparts:
    """Two things are one if the author says so with `renamed`, or else if they have one name, or else if they alone
    have the same words. Nothing is guessed from a place in a list, or from a roll.
    """

    old: Pack
    new: Pack

    @cached_property
    def renames(self) -> Pairs:
        """Those of this edit. A `renamed` line stays in the text, and its old name may since have found a new use."""
        return {old: new for old, new in self.new.renames.items() if old not in self.old.renames}

    @cached_property
    def facts(self) -> Pairs:
        return self.fields(self.old.facts.values(), self.new.facts.values())

    def fields(self, old: Iterable[Field], new: Iterable[Field]) -> Pairs:
        return self._paired(old, new, lambda each: each.says and _plain(each.says.text))

    @cached_property
    def periods(self) -> Pairs:
        pairs = self._paired(self.old.periods.values(), self.new.periods.values(), lambda each: each.moment)
        shorter = {old: new for old, new in pairs.items() if new != self.new.longest_period}
        return shorter | {self.old.longest_period: self.new.longest_period}

    @cached_property
    def kinds(self) -> Pairs:
        old, new = self.old, self.new
        listed = {
            id(thing): frozenset(pack.listed[thing.plural]) for pack in (old, new) for thing in pack.things.values()
        }
        return self._paired(
            old.things.values(), new.things.values(), lambda each: each.plural, lambda each: listed[id(each)]
        )

    @cached_property
    def members(self) -> Pairs:
        pairs: Pairs = {}
        for old_kind, new_kind in self.kinds.items():
            old, new = (
                [pack.members[name] for name in pack.listed[pack.things[kind].plural]]
                for pack, kind in ((self.old, old_kind), (self.new, new_kind))
            )
            pairs |= self._paired(old, new, lambda each: _plain(each.title))
        return pairs

    def values(self, old: Scale, new: Scale) -> Pairs:
        """Several values may have become one."""
        names = {each.name for each in new.values}
        pairs = self._paired(old.values, new.values, lambda each: _plain(each.words))
        merged = {each.name: self.renames.get(each.name, each.name) for each in old.values}
        return {name: now for name, now in merged.items() if now in names} | pairs

    @cached_property
    def rules(self) -> Pairs:
        """A row that its author has not named is named after its roll, which says nothing of what it is."""
        old, new = self.old.rules, self.new.rules
        pairs = self._renamed(old, new)
        taken = set(pairs.values())
        for name, rule in old.items():
            if name in new and _has_own_name(rule) and name not in taken:
                pairs.setdefault(name, name)
        # Rows that are alike in all but their rolls can stand for each other.
        alike = {_essence(rule): name for name, rule in reversed(new.items()) if rule.table}
        for name, rule in old.items():
            if name not in pairs and (essence := _essence(rule)) in alike:
                pairs[name] = name if name in new and _essence(new[name]) == essence else alike[essence]
        _pair_by(pairs, old, new, lambda each: each.table in self._tables_laid_out_alike and (each.table, each.rolls))
        _pair_by(pairs, old, new, lambda each: (each.kind, each.table, _plain(each.title)))
        _pair_by(pairs, old, new, lambda each: (each.kind, _plain(each.title), each.tags, each.lines))
        _pair_by(pairs, old, new, lambda each: (each.kind, _plain(each.title)))
        return {name: now for name, now in pairs.items() if old[name].kind == new[now].kind}

    @cached_property
    def _tables_laid_out_alike(self) -> set[str]:
        """Those with the same titles at the same rolls."""
        old, new = (
            {name: [(row.rolls, row.title) for row in table.rows] for name, table in pack.tables.items()}
            for pack in (self.old, self.new)
        )
        return {name for name, layout in old.items() if new.get(name) == layout}

    def _renamed(self, old: Mapping[str, object], new: Mapping[str, object]) -> Pairs:
        """A name may be that of a fact and of a value too. Where both names were and still are, neither is meant."""
        said = ((name, now) for name, now in self.renames.items() if name in old and now in new)
        return {name: now for name, now in said if not (name in new and now in old)}

    def _paired(self, before: Iterable[Named], after: Iterable[Named], *marks: Callable[[Named], Hashable]) -> Pairs:
        """One to one. A mark that is empty tells nothing."""
        old, new = {each.name: each for each in before}, {each.name: each for each in after}
        sources = {now: name for name, now in self._renamed(old, new).items()}
        pairs = {name: now for now, name in sources.items()}
        pairs |= {name: name for name in old if name in new and name not in pairs and name not in sources}
        for mark in marks:
            _pair_by(pairs, old, new, mark)
        return pairs


def _pair_by(
    pairs: Pairs, old: Mapping[str, Named], new: Mapping[str, Named], mark: Callable[[Named], Hashable]
) -> None:
    """Of those that are still single, pair the ones whose mark no other has."""
    taken = set(pairs.values())
    were = {name: mark(each) for name, each in old.items() if name not in pairs}
    are = {name: mark(each) for name, each in new.items() if name not in taken}
    old_counts, new_counts = Counter(were.values()), Counter(are.values())
    bearers = {key: name for name, key in are.items()}
    pairs |= {name: bearers[key] for name, key in were.items() if key and old_counts[key] == new_counts[key] == 1}


def _has_own_name(rule: Rule) -> bool:
    return not rule.rolls or rule.name != unnamed_row(rule.table, rule.rolls)


def _essence(row: Rule) -> Hashable:
    return row.table, _plain(row.title), row.tags, row.lines


def _plain(words: str) -> str:
    return " ".join(words.casefold().split())
