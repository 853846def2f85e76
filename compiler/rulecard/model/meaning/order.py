"""The order in which the clauses on one moment act, and where that order changes the result."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.dice import ORDER
from rulecard.model.meaning.footprints import Cell, Footprint, cell_of
from rulecard.model.nodes import walk
from rulecard.model.rules import Acts, Rule

DRAWN = 1 << 30
"""The place of every drawn rule: after the standing ones, and among themselves in the order gained."""


class Rank(NamedTuple):
    """Clauses act in the order of their ranks."""

    stage: int
    rule: int  # its place among the standing rules, or `DRAWN`
    clause: int
    brought_forward: int = 0  # −1 for a clause that acts just before the one whose rank it takes


class Placed(NamedTuple):
    """A clause in its place."""

    rule: Rule
    clause: Clause
    rank: Rank
    footprint: Footprint
    condition: e.Expression | None  # its own and its rule's


def declared_pairs(rules: Mapping[str, Rule]) -> Iterator[tuple[str, str]]:
    """The first and the second of each `acts before` and `acts after` between rules that are still there."""
    for rule in rules.values():
        for line in rule.lines:
            if isinstance(line, Acts):
                others = (name for name in line.rules if name in rules)
                yield from ((rule.name, name) if line.how == "before" else (name, rule.name) for name in others)


def standing_order(rules: Mapping[str, Rule]) -> list[str]:
    """As declared, and otherwise by name with abilities last. Rules whose declarations form a circle are left out."""
    after: dict[str, list[str]] = {name: [] for name in rules}
    waiting = dict.fromkeys(rules, 0)
    for first, second in declared_pairs(rules):
        after[first].append(second)
        waiting[second] += 1
    ready = sorted((rule.kind == "ability", name) for name, rule in rules.items() if not waiting[name])
    order = []
    while ready:
        order.append(heapq.heappop(ready)[1])
        for name in after[order[-1]]:
            waiting[name] -= 1
            if not waiting[name]:
                heapq.heappush(ready, (rules[name].kind == "ability", name))
    return order


def changed_fields(placed: Placed) -> set[Cell]:
    """The fields of its own moment that a clause changes."""
    return {cell for cell in placed.footprint.writes if cell[:2] == ("moment", placed.clause.moment)}


def _read_fields(placed: Placed) -> set[Cell]:
    return {cell for cell in placed.footprint.reads if cell[:2] == ("moment", placed.clause.moment)}


def only_refuses(clause: Clause) -> bool:
    return bool(clause.body) and all(isinstance(each, s.Refuse) for each in clause.body)


def only_looks(placed: Placed) -> bool:
    """Whether it goes by fields of its moment, and neither changes nor refuses it."""
    return bool(_read_fields(placed)) and not (changed_fields(placed) or only_refuses(placed.clause))


def is_first_by_nature(first: Placed, second: Placed, cells: frozenset[Cell]) -> bool:
    """Whether a clause that names no stage goes before the other under any name, when they share only these cells.

    It does if it changes fields that the other only goes by, or only refuses by what the other goes on to change.
    """
    is_a_refusal = only_refuses(first.clause) and all(cell.part != "moment" for cell in cells)
    return not first.clause.stage and (is_a_refusal or cells <= changed_fields(first) - second.footprint.writes)


def is_a_cap(placed: Placed) -> bool:
    return bool(cap_tests(placed.clause.body, placed.condition))


def cap_tests(body: s.Block, condition: e.Expression | None) -> list[e.Comparison]:
    """Those by which a clause only holds a field to a limit, as in `if cover > poor: set cover to poor`."""
    match body:
        case (s.Set(target, e.Constant() as limit),) if condition:
            tests = (each for each in e.operands(condition, "and") if isinstance(each, e.Comparison))
            return [each for each in tests if each.operator in ORDER and (each.left, each.right) == (target, limit)]
    return []


def ahead_of_rows(placed: Placed, read_by_rows: Mapping[int, set[Cell]]) -> Placed:
    """In the first stage in which a drawn rule goes by what it changes, if there is one."""
    changed = changed_fields(placed)
    stage = min((stage for stage, cells in read_by_rows.items() if cells & changed), default=placed.rank.stage)
    return placed._replace(rank=placed.rank._replace(stage=stage))


def in_time(placed: Placed, standing: Sequence[Placed], gates: set[Cell]) -> Rank:
    """The rank of a clause that names no stage: its usual one, unless what it changes would by then have been used.

    It then comes just before the first standing clause that uses any of it, but after those that settle what it reads
    or that set the field afresh. `gates` are what the moment's `happens only if` reads, and so every clause uses.
    """
    others = [each for each in standing if each.rule is not placed.rule]
    earlier = [each for each in others if each.rank < placed.rank]
    if only_refuses(placed.clause):  # it asks how things stood before the deed
        asked = {cell for cell in placed.footprint.reads if cell.part != "moment"}
        doing = (each for each in earlier if each.rank.stage == placed.rank.stage and each.footprint.writes & asked)
        return next((each.rank._replace(brought_forward=-1) for each in doing), placed.rank)
    if not (changed := changed_fields(placed)):
        return placed.rank
    read = _read_fields(placed) - gates

    def uses(each: Placed) -> bool:
        overruled = placed.footprint.sums & each.footprint.reads & _set_to_a_constant(each)
        return bool(changed & (gates | overruled | (each.footprint.reads - each.footprint.writes)))

    def settles(each: Placed) -> bool:
        if each.clause.stage:
            return bool(set_afresh(each) & changed or each.footprint.writes & read)
        # One that comes after a use is brought forward itself.
        is_in_place = not any(uses(user) for user in earlier if user.rank < each.rank)
        return bool(set_afresh(each) & (changed | read)) and is_in_place

    settled = max((each.rank for each in earlier if settles(each)), default=Rank(-1, 0, 0))
    if not (first := next((each for each in earlier if each.rank > settled and uses(each)), None)):
        return placed.rank
    is_used_later = placed.rank.rule != DRAWN and any(uses(each) for each in others if each.rank > placed.rank)
    if first.rank.stage == placed.rank.stage and is_used_later:
        return placed.rank  # it already matters where it is, so the order is for the author to declare
    return first.rank._replace(brought_forward=-1)


def set_afresh(placed: Placed) -> set[Cell]:
    if placed.condition or placed.clause.role:
        return set()
    return {cell_of(each.target) for each in placed.clause.body if isinstance(each, s.Set)} - _read_first(placed)


def _set_to_a_constant(placed: Placed) -> set[Cell]:
    """As in "its targets get no bonus", which would be untrue if a bonus came later."""
    sets = (each for each in walk(*placed.clause.body) if isinstance(each, s.Set))
    return {cell_of(each.target) for each in sets if e.constant(each.value)}


def _read_first(placed: Placed) -> set[Cell]:
    """What a clause works out from its own earlier value, as in `set damage to damage * 2`."""
    sets = (each for each in placed.clause.body if isinstance(each, s.Set))
    return {cell_of(each.target) for each in sets if any(node == each.target for node in walk(each.value))}
