"""Compiles comparisons and arithmetic on operands that are already compiled.

Every operation is total: `nothing` counts as 0, as no, or as an empty list.
"""

from typing import Any

from rulecard.engine.questions import Refusal
from rulecard.engine.run import Code, Frame
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.dice import ARITHMETIC, ORDER
from rulecard.model.vocabulary import Scale


def within_limit(number: int) -> int:
    if limits.SMALLEST <= number <= limits.LARGEST:
        return number
    raise Refusal("limit", "A number went past the limit of 64 bits.")


def comparison(sign: e.Comparator, left: Code, right: Code, scale: Scale | None) -> Code:
    if sign == "is":
        return lambda frame: left(frame) == right(frame)
    if sign == "is not":
        return lambda frame: left(frame) != right(frame)
    compare = ORDER[sign]
    if scale:
        rank = {each.name: index for index, each in enumerate(scale.values)}
        return lambda frame: compare(rank.get(left(frame), -1), rank.get(right(frame), -1))
    return lambda frame: compare(left(frame) or 0, right(frame) or 0)


def between(value: Code, low: Code, high: Code, scale: Scale | None) -> Code:
    rank = {each.name: index for index, each in enumerate(scale.values if scale else ())}

    def holds(frame: Frame) -> bool:
        found = value(frame), low(frame), high(frame)
        middle, first, last = (rank.get(each, -1) if scale else each or 0 for each in found)
        return first <= middle <= last

    return holds


def against_constant(sign: e.Comparator, left: Code, fixed: Any) -> Code | None:
    """Most comparisons are with a constant, and need fewer calls than the general case makes."""
    match sign, isinstance(fixed, int):
        case "is", _:
            return lambda frame: left(frame) == fixed
        case "is not", _:
            return lambda frame: left(frame) != fixed
        case "<" | "<=", True:
            bound = fixed + (sign == "<=")
            return lambda frame: (left(frame) or 0) < bound
        case ">" | ">=", True:
            bound = fixed + (sign == ">")
            return lambda frame: (left(frame) or 0) >= bound
    return None


def arithmetic(node: e.Arithmetic, left: Code, right: Code) -> Code:
    work = ARITHMETIC[node.operator]

    def calculate(frame: Frame) -> int:
        try:
            return within_limit(work(left(frame) or 0, right(frame) or 0))
        except ZeroDivisionError:
            raise Refusal("rule-error", f"The rule at {node.at.file}, line {node.at.line}, divides by zero.") from None

    return calculate


def joined(left: Code, right: Code) -> Code:
    def join(frame: Frame) -> tuple[t.Value, ...]:
        first, second = left(frame) or (), right(frame) or ()
        frame.run.count(len(first) + len(second))
        return first + second

    return join


def status(rule: Code, test: e.StatusTest) -> Code:
    def holds(frame: Frame) -> bool:
        found = frame.run.statuses(rule(frame))
        return not found if test == "new" else bool(found - {"spent"}) if test == "live" else test in found

    return holds
