"""Writes comparisons and arithmetic on operands that are already written.

Every operation is total: `nothing` counts as 0, as no, or as an empty list.
"""

from functools import partial
from typing import NoReturn

from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame
from rulecard.engine.source import Source
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.dice import ARITHMETIC

_SIGNS = {"is": "==", "is not": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "+": "+", "-": "-", "*": "*"}


def within_limit(number: int) -> int:
    return number if limits.SMALLEST <= number <= limits.LARGEST else _too_large()


def _too_large() -> NoReturn:
    raise Refusal("limit", "A number went past the limit of 64 bits.")


def checked(py: Source, number: str) -> str:
    found = py.temporary()
    return f"({found} if {limits.SMALLEST} <= ({found} := {number}) <= {limits.LARGEST} else {py.name(_too_large)}())"


def comparison(sign: e.Comparator, left: str, right: str) -> str:
    return f"({left} {_SIGNS[sign]} {right})"


def between(py: Source, value: str, low: str, high: str) -> str:
    """All three are worked out, in that order, whatever the first two come to."""
    found = py.temporary()
    return f"(({found} := ({value}, {low}, {high}))[1] <= {found}[0] <= {found}[2])"


def arithmetic(py: Source, node: e.Arithmetic, left: str, right: str) -> str:
    if sign := _SIGNS.get(node.operator):
        return checked(py, f"{left} {sign} {right}")
    return f"{py.name(partial(_divided, node))}({left}, {right})"


def _divided(node: e.Arithmetic, left: int, right: int) -> int:
    if not right:
        raise Refusal("rule-error", f"The rule at {node.at.file}, line {node.at.line}, divides by zero.")
    return within_limit(ARITHMETIC[node.operator](left, right))


def joined(frame: Frame, first: tuple[t.Value, ...], second: tuple[t.Value, ...]) -> tuple[t.Value, ...]:
    frame.run.count(len(first) + len(second))
    return first + second


def numbers(frame: Frame, low: int, high: int) -> tuple[int, ...]:
    frame.run.count(high - low)
    return tuple(range(low, high + 1))


def has_status(frame: Frame, rule: t.Value, test: e.StatusTest) -> bool:
    found = frame.run.statuses(rule)
    return not found if test == "new" else bool(found - {"spent"}) if test == "live" else test in found
