"""`once each`, as the engine runs it: a row remembers which clauses have acted, and ends when none is left."""

from collections.abc import Iterable
from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause, Variable
from rulecard.model.rules import is_in_play
from rulecard.model.types import YES_NO
from rulecard.model.vocabulary import Field, Says

_NO, _YES = e.Constant(False, type=YES_NO), e.Constant(True, type=YES_NO)


def used_flag(name: str) -> Variable:
    says = Says(f"its {name} is used up", f"its {name} is still to come")
    return Variable(name, YES_NO, starts=_NO, field=Field(name, YES_NO, says=says, quiet=True, bookkeeping=True))


def without_used_flag(clause: Clause) -> tuple[str, Clause]:
    """The name of the flag that a `once each` clause was given, and the clause with its own condition again."""
    match e.operands(clause.condition, "and") if clause.once_each and clause.condition else []:
        case [e.Not(e.Memory(flag)), *own]:
            return flag, replace(clause, condition=e.all_of(own))
    return "", clause


def has_a_lasting_clause(clauses: Iterable[Clause]) -> bool:
    """One that goes on acting, so that using the others up does not end the row."""
    return any(is_in_play(each.moment) and not (each.once or each.once_each) for each in clauses)


def with_used_flags(clauses: list[Clause], history: str) -> tuple[list[Clause], list[Variable]]:
    count = sum(each.once_each for each in clauses)
    flags = [used_flag(f"effect {number}") for number in range(1, count + 1)]  # no author's name has a space
    used = [e.Memory(each.name, history, type=YES_NO) for each in flags]
    if not (all_used := e.all_of(used)):
        return clauses, []
    in_turn, goes_on = iter(used), has_a_lasting_clause(clauses)

    def guarded(clause: Clause, flag: e.Memory) -> Clause:
        condition = e.all_of([e.Not(flag, type=YES_NO), *filter(None, [clause.condition])])
        ending = () if goes_on else (s.Branch(all_used, (s.End(at=clause.at),), at=clause.at),)
        body = (s.Set(flag, _YES, at=clause.at), *clause.body, *ending)
        return replace(clause, once=False, condition=condition, body=body)

    return [guarded(each, next(in_turn)) if each.once_each else each for each in clauses], flags
