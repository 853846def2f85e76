"""Conditions over lists, whose items may be only partly known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rulecard.engine.notes import TruthWanted
from rulecard.engine.noting import glance
from rulecard.engine.questions import Question
from rulecard.engine.run import Code, Frame, Unknown
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.dice import ORDER

Compile = Callable[[e.Expression], Code]


@dataclass(slots=True)
class Sorted:
    """Positions in `items`: those that meet the condition, and those that can't be told."""

    items: tuple[t.Value, ...]
    matches: list[int]
    maybes: list[int]


class Items:
    def __init__(self, compile_expression: Compile, group: e.Group) -> None:
        self.source, self.variable = compile_expression(group.source), group.variable
        self.where = compile_expression(group.where) if group.where else None

    def sort(self, frame: Frame, probe: bool = True, enough: int = -1) -> Sorted:
        """Unless it is to `probe`, an unknown field is asked for item by item. Stops at `enough` matches."""
        run, items = frame.run, self.source(frame) or ()
        run.count(len(items))
        if self.where is None:
            return Sorted(items, list(range(len(items))), [])
        found, where, variable, outer = Sorted(items, [], []), self.where, self.variable, frame.locals
        frame.locals = names = {**outer}
        run.probing += probe
        try:
            for index, item in enumerate(items):
                names[variable] = item
                try:
                    if where(frame):
                        found.matches.append(index)
                        if len(found.matches) == enough:
                            break
                except Unknown:
                    if not probe:
                        raise
                    found.maybes.append(index)
        finally:
            run.probing -= probe
            frame.locals = outer
        return found


def _ask(frame: Frame, condition: e.Expression, kind: str) -> bool:
    """One yes/no question stands in for everything that is unknown about the items."""
    run = frame.run
    if run.probing:
        raise Unknown

    def question() -> Question:
        note = TruthWanted(condition, glance(frame, [condition]))
        return Question(
            "fact",
            note,
            frame.actor,
            name=f"any_{t.element_of(kind)}",
            type=t.YES_NO,
            default=False,
        )

    return bool(run.reader.value(run, t.YES_NO, run.answer(question)))


def exists(compile_expression: Compile, node: e.Exists) -> Code:
    items = Items(compile_expression, node.group)

    def holds(frame: Frame) -> bool:
        found = items.sort(frame, enough=1)
        return bool(found.matches or (found.maybes and _ask(frame, node, node.group.type)))

    return holds


def compared_count(compile_expression: Compile, node: e.Comparison) -> Code | None:
    """`number of (…) >= n` can often be told even though some items are unknown."""
    match node:
        case e.Comparison(sign, e.Count(e.Group() as group), limit) if sign in ORDER:
            items, compare, bound = Items(compile_expression, group), ORDER[sign], compile_expression(limit)
        case _:
            return None

    def holds(frame: Frame) -> bool:
        found, other = items.sort(frame), bound(frame) or 0
        fewest, most = compare(len(found.matches), other), compare(len(found.matches) + len(found.maybes), other)
        return fewest if fewest == most else _ask(frame, node, group.type)

    return holds


def among(compile_expression: Compile, node: e.Among) -> Code:
    source, value = compile_expression(node.source), compile_expression(node.value)
    best: Callable[..., Any] = max if node.extreme == "highest" else min

    def extreme(frame: Frame) -> Any:
        items, outer = source(frame) or (), frame.locals
        frame.run.count(len(items))
        values = []
        try:
            for item in items:
                frame.locals = {**outer, node.variable: item}
                values.append(value(frame) or 0)
        finally:
            frame.locals = outer
        return best(values, default=None)

    return extreme
