"""Takes the readings that were not chosen out of checked nodes."""

from collections.abc import Mapping, Set
from dataclasses import replace
from functools import partial
from typing import Any

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause, Line, SettledLine, Under
from rulecard.model.nodes import N, rewrite, rewrite_all
from rulecard.model.types import RULE, YES_NO
from rulecard.model.vocabulary import Ruling


def settled(rulings: Mapping[str, Ruling], node: N) -> N:
    """The node as it reads under the chosen readings."""
    return rewrite(node, partial(_settle, rulings)) if rulings else node


def settled_lines(rulings: Mapping[str, Ruling], lines: tuple[Line, ...], removed: Set[str]) -> tuple[SettledLine, ...]:
    """A rule that an overlay has `removed` is always new."""

    def settle(node: Any) -> Any:
        if isinstance(node, e.Status) and isinstance(node.rule, e.Constant) and node.rule.value in removed:
            return e.Constant(node.test == "new", type=YES_NO)
        if isinstance(node, e.Comparison) and isinstance(other := node.right, e.Constant) and other.type == RULE:
            return e.Constant(node.operator == "is not", type=YES_NO) if other.value in removed else node
        return _settle(rulings, node)

    chosen = rewrite_all(lines, settle) if rulings or removed else lines
    # The checker lets an `Under` ask only about rulings, so none is left.
    return tuple(line for line in chosen if not isinstance(line, Under))


def _settle(rulings: Mapping[str, Ruling], node: Any) -> Any:
    match node:
        case e.Comparison("is" | "is not" as operator, e.Reading(ruling), e.Constant(str(reading))):
            return e.Constant((rulings[ruling].reading == reading) == (operator == "is"), type=YES_NO)
        case e.Not(e.Constant(bool(value))):
            return e.Constant(not value, type=YES_NO)
        case e.Logic(operator, e.Constant(bool(value)) as fixed, other) | e.Logic(
            operator, other, e.Constant(bool(value)) as fixed
        ):
            return other if value == (operator == "and") else fixed
        case e.Group(where=e.Constant(True)):
            return replace(node, where=None)
        case s.Branch(e.Constant(bool(value)), then, otherwise):
            return then if value else otherwise
        case Under(e.Constant(bool(value)), lines, other_lines):
            return lines if value else other_lines
        case Clause(condition=e.Constant(False)) | s.Refuse(e.Constant(False)):
            return ()
        case Clause(moment, condition=e.Constant(True)) if moment:
            return replace(node, condition=None)
    return node
