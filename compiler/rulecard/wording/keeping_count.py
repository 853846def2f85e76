"""Rules that keep a yes/no or a number only to switch, or to count uses, and how they read without it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.declarations import Example, Script
from rulecard.model.checked.rules import Clause
from rulecard.model.meaning.behaviour import Lines
from rulecard.model.meaning.footprints import Cell, cell_of
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import BEFORE_ROLL, LIFECYCLE, WATCH
from rulecard.model.types import YES_NO
from rulecard.model.vocabulary import FOREVER
from rulecard.wording.idioms import speaks_of


def without_switch(pack: Pack, lines: Lines) -> Lines | None:
    """For a rule that each repeat switches off or on again: its lines as they are while it is on, less the repeat."""
    repeats = [each for each in lines.clauses if each.moment == "repeat"]
    if len(lines.memory) != 1 or len(repeats) != 1:
        return None
    if not (starts := lines.memory[0].starts) or e.constant(starts) != (True,):
        return None
    [repeat], others = repeats, [each for each in lines.clauses if each.moment != "repeat"]
    switch = _toggled(repeat)
    if not switch or not others or any(each.moment in (*LIFECYCLE, WATCH) or not each.condition for each in others):
        return None
    plain = []
    for clause in others:
        parts = e.operands(clause.condition, "and") if clause.condition else []
        plain.append(replace(clause, condition=e.all_of([each for each in parts if each != switch])))
        if switch not in parts or pack.meaning.footprints.of(*parts).rolls:
            return None
    rest = (*plain, *lines.conditions, *filter(None, [lines.starts, lines.lasts]))
    if any(isinstance(node, e.Memory | e.NamedValue | s.Perform) for node in walk(*rest)):
        return None
    return replace(lines, clauses=plain, memory=[])


class Uses(NamedTuple):
    number: int
    lines: Lines  # without the counting
    may_be_saved: bool  # only an offer that is taken counts


def counted_uses(pack: Pack, lines: Lines) -> Uses | None:
    """For a rule that counts its uses down and then ends."""
    if len(lines.memory) != 1 or len(lines.clauses) != 1 or lines.starts or lines.lasts or lines.conditions:
        return None
    [memory], [clause] = lines.memory, lines.clauses
    if clause.once or clause.says or clause.bookkeeping or memory.field.bounds:
        return None
    first = clause.body[0] if len(clause.body) == 1 and clause.moment != "use" else None
    offer = first if isinstance(first, s.Offer) and not first.otherwise else None
    match memory.starts, offer.body if offer else clause.body:
        case e.Constant(int(uses)), (*body, s.Adjust(e.Memory() as left) as step, s.Branch(test, (s.End(),), ())):
            is_one_less = e.is_number(step.amount, -1 if step.up else 1)
            is_last = (
                isinstance(test, e.Comparison)
                and test.operator in ("is", "<=")
                and (test.left, e.constant(test.right)) == (left, (0,))
            )
            plain = replace(clause, body=(replace(offer, body=tuple(body)),) if offer else tuple(body), once=True)
            hazards = (e.Memory, s.Stop, s.Ignore, s.End, s.Refuse, s.Perform, s.Signal, s.RollTable, s.Draw, e.Result)
            is_apart = not any(isinstance(node, hazards) for node in walk(plain))
            is_apart &= not any(cell.part == "memory" for cell in pack.meaning.footprints.of(plain).reads)
            is_in_play = clause.moment in pack.moments or (clause.moment == "use" and not clause.condition)
            if uses > 1 and body and is_one_less and is_last and is_apart and is_in_play:
                return Uses(uses, replace(lines, clauses=[plain], memory=[]), bool(offer))
    return None


def without_first_time_flags(pack: Pack, lines: Lines) -> tuple[Lines, list[Clause]]:
    """Less each yes/no that a clause keeps only so as to act no more than once. With them come those clauses."""
    firsts: list[Clause] = []
    nodes = list(walk(*lines.clauses, *lines.conditions, *filter(None, [lines.starts, lines.lasts])))
    for memory in lines.memory:
        uses = [each for each in nodes if isinstance(each, e.Memory) and each.name == memory.name]
        is_a_flag = memory.starts and e.constant(memory.starts) == (False,) and not memory.field.lasts
        if not is_a_flag or len(uses) != 2 or _parts_use_memory(pack, lines):
            continue
        plain = [_without_flag(pack, each, uses[0]) for each in lines.clauses]
        if any(plain):
            firsts += filter(None, plain)
            clauses = [new or old for new, old in zip(plain, lines.clauses, strict=True)]
            lines = replace(lines, clauses=clauses, memory=[each for each in lines.memory if each is not memory])
    return lines, firsts


def with_first_times(lines: Lines, firsts: list[Clause]) -> tuple[Lines, list[Clause]]:
    """In a row that goes on, a `once each` on a moment is one more clause that acts only the first time."""
    plain = {
        id(each): replace(each, once=False, once_each=False)
        for each in lines.clauses
        if each.once_each and each.moment not in (WATCH, BEFORE_ROLL, "use")
    }
    clauses = [plain.get(id(each), each) for each in lines.clauses]
    return replace(lines, clauses=clauses), [*firsts, *plain.values()]


def once_in_a_period(pack: Pack, clause: Clause) -> tuple[str, Clause, bool] | None:
    """For a clause that keeps a yes/no of the game, or of its bearer, only so as to act once until that is reset.

    Gives the period, the clause without the yes/no, and whether only an offer that is taken counts.
    """
    tests = e.operands(clause.condition, "and") if clause.condition else []
    for flag in (each.operand for each in tests if isinstance(each, e.Not)):
        if not isinstance(flag, e.Fact | e.FieldOf) or not _is_own_flag(pack, clause, flag):
            continue
        period = pack.meaning.variable(flag).field.lasts or pack.longest_period or FOREVER
        match clause.body:
            case (s.Offer(otherwise=()) as offer,):
                plain = _without_flag(pack, replace(clause, body=offer.body), flag)
                plain = plain and replace(plain, body=(replace(offer, body=plain.body),))
            case _:
                plain = _without_flag(pack, clause, flag)
        if plain and _uses_of(pack, flag) == 2:
            return period, plain, isinstance(clause.body[0], s.Offer) and len(clause.body) == 1
    return None


def counting_flags(pack: Pack, clauses: Iterable[Clause]) -> set[Cell]:
    """Those that `once_in_a_period` words away, and of which a player need never hear."""
    found, footprints = set[Cell](), pack.meaning.footprints
    for clause in clauses:
        if once := once_in_a_period(pack, clause):
            found |= footprints.of(clause).writes - footprints.of(once[1]).writes
    return found


def _is_own_flag(pack: Pack, clause: Clause, flag: e.Fact | e.FieldOf) -> bool:
    starts = pack.meaning.variable(flag).starts
    owner = flag.owner if isinstance(flag, e.FieldOf) else None
    is_bearers = isinstance(owner, e.Local) and owner.variable == e.BEARER
    is_bearers |= isinstance(owner, e.MomentField) and owner.name == clause.role
    is_everyones = not (owner or clause.role or speaks_of(clause, e.BEARER))  # or it would seem to be each bearer's
    return (is_bearers or is_everyones) and starts is not None and e.constant(starts) == (False,)


def _uses_of(pack: Pack, flag: e.Stored) -> int:
    played = walk(*(each for each in pack.checked if not isinstance(each, Example | Script)))
    return sum(isinstance(each, e.Fact | e.FieldOf) and cell_of(each) == cell_of(flag) for each in played)


def _without_flag(pack: Pack, clause: Clause, flag: e.Stored) -> Clause | None:
    """None unless the clause needs the flag to be unset, and is sure to set it."""
    tests, unset = e.operands(clause.condition, "and") if clause.condition else [], e.Not(flag, type=YES_NO)
    body = tuple(each for each in clause.body if each != s.Set(flag, e.Constant(True, type=YES_NO)))
    before = tuple(takewhile(lambda each: each in body, clause.body))  # which might end the clause, or set it off again
    does = pack.meaning.footprints.of(*before)
    is_plain = clause.moment in pack.moments and not (clause.once or clause.says or clause.bookkeeping)
    is_plain &= not (does.signals or does.draws or any(isinstance(node, s.Stop | s.Refuse) for node in walk(*before)))
    if not (is_plain and unset in tests and 0 < len(body) < len(clause.body)):
        return None
    return replace(clause, condition=e.all_of([each for each in tests if each != unset]), body=body)


def _parts_use_memory(pack: Pack, lines: Lines) -> bool:
    parts = (each for each in walk(*lines.clauses) if isinstance(each, e.NamedValue | s.Perform))
    found = pack.meaning.footprints.of(*parts)
    return any(cell.part == "memory" for cell in found.reads | found.writes)


def _toggled(clause: Clause) -> e.Memory | None:
    if clause.condition or clause.once or clause.says or clause.bookkeeping:
        return None
    match clause.body:
        case (s.Set(e.Memory() as switch, e.Not(value)),) if value == switch:
            return switch
        case (s.Branch(e.Memory() as switch, (s.Set(off, e.Constant(False)),), (s.Set(on, e.Constant(True)),)),) if (
            off == on == switch
        ):
            return switch
    return None
