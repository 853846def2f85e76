"""Pairs of clauses on one moment whose result depends on which acts first."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.meaning.footprints import ARRIVAL, Cell, Footprint, cell_of
from rulecard.model.meaning.logic import cannot_hold
from rulecard.model.meaning.order import Placed, set_afresh
from rulecard.model.pack import Pack
from rulecard.model.rules import LIFECYCLE, WATCH

_MOST_ALIKE = 12  # of the clauses that treat one cell in one way, so that a huge table stays linear


class Clash(NamedTuple):
    first: Placed
    second: Placed
    cells: frozenset[Cell]


def clashes(pack: Pack, trigger: str, clauses: list[Placed]) -> Iterator[Clash]:
    """`clauses` are some of those on the trigger, in their order."""
    prints = [_with_consequences(pack, each, trigger) for each in clauses]
    writers: dict[Cell, list[int]] = {}
    users: dict[Cell, list[int]] = {}
    for index, footprint in enumerate(prints):
        for cell in footprint.writes:
            writers.setdefault(cell, []).append(index)
        for cell in footprint.reads | footprint.sets.keys():
            users.setdefault(cell, []).append(index)
    pairs: set[tuple[int, int]] = set()
    for cell, changing in writers.items():
        using = users.get(cell, [])
        for one, other in (*product(changing, using[:_MOST_ALIKE]), *product(changing[:_MOST_ALIKE], using)):
            pairs.add((min(one, other), max(one, other)))
    for one, other in sorted(pairs):
        first, second = clauses[one], clauses[other]
        if first.rule is second.rule or not (cells := prints[one].clash(prints[other])):
            continue
        if _agree(first, prints[other], cells) or _agree(second, prints[one], cells):
            continue
        # Conditions that exclude each other keep the two apart, unless one clause can change what the other asks.
        both = e.all_of([each.condition for each in (first, second) if each.condition])
        asked = pack.meaning.footprints.of(both).reads
        if not (both and not asked & cells and cannot_hold(pack, both)) and not _never_both_apply(
            pack, first, second, cells
        ):
            yield Clash(first, second, frozenset(cells))


def _agree(placed: Placed, other: Footprint, cells: set[Cell]) -> bool:
    """Whether a clause only sets a value to what the other, without looking, sets it to as well."""
    match placed.clause.body:
        case (s.Set(target, e.Constant(value)),) if cells == {cell := cell_of(target)} and cell.part != "field":
            return other.sets.get(cell) == {(value,)} and cell not in other.reads | other.sums
    return False


def _never_both_apply(pack: Pack, first: Placed, second: Placed, cells: set[Cell]) -> bool:
    applying = (pack.meaning.behaviour(each.rule.name).applies for each in (first, second))
    both = e.all_of(list(filter(None, applying)))
    return bool(both and not pack.meaning.footprints.of(both).reads & cells and cannot_hold(pack, both))


def _aftermath(clauses: list[Placed]) -> Footprint:
    """What a moment's clauses go by and leave behind, its own fields apart. What is set afresh later is not left."""
    found = Footprint()
    for each in clauses:
        for cell in set_afresh(each):
            found.sets.pop(cell, None)
        found.include(each.footprint)
    found.reads, found.sums = ({cell for cell in cells if cell.part != "moment"} for cells in (found.reads, found.sums))
    found.sets = {cell: values for cell, values in found.sets.items() if cell.part != "moment"}
    return found


def _with_consequences(pack: Pack, placed: Placed, trigger: str) -> Footprint:
    """With what the standing rules do at the moments that it signals, and less what is no concern of other rules."""
    meaning, found = pack.meaning, Footprint()
    found.include(placed.footprint)
    # Once the moment is called off, what a clause would have done to its fields no longer counts.
    lasts = found.signals or found.draws or any(cell.part != "moment" for cell in found.writes)
    if lasts and (moment := meaning.moments.get(trigger)):
        found.include(meaning.footprints.of(moment.only_if))
    todo = list(found.signals)
    for name in todo:
        found.include(after := _aftermath(meaning.standing_clauses(name)))
        todo += [signal for signal in after.signals if signal not in todo]
    if trigger in pack.moments or trigger == WATCH or (placed.rule.table and trigger in LIFECYCLE):
        found.sets.pop(ARRIVAL, None)  # there `ignore this` drops only the rule itself
    return found
