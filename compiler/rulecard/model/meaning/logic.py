"""What can be told of a condition without playing."""

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.nodes import Node, walk
from rulecard.model.written_pack import WrittenPack


def cannot_hold(pack: WrittenPack, condition: e.Expression) -> bool:
    """True for plain contradictions: the conditions joined by `and` leave some name no possible value."""
    if isinstance(condition, e.Logic) and condition.operator == "or":
        return cannot_hold(pack, condition.left) and cannot_hold(pack, condition.right)
    bounds: dict[e.Expression, tuple[float, float, set[int]]] = {}
    for part in (each for operand in e.operands(condition, "and") for each in _as_exclusions(pack, operand)):
        if part == e.Constant(False, type=t.YES_NO):
            return True
        subject, operator, value, top = _as_comparison(pack, part)
        if any(_may_vary(node) for node in walk(subject)):
            continue
        low, high, barred = bounds.get(
            subject, (0 if top is not None else -float("inf"), float("inf") if top is None else top, set())
        )
        low = max(low, {"is": value, ">=": value, ">": value + 1}.get(operator, low))
        high = min(high, {"is": value, "<=": value, "<": value - 1}.get(operator, high))
        barred = barred | {value} if operator == "is not" else barred
        if high - low + 1 <= sum(low <= each <= high for each in barred):
            return True
        bounds[subject] = low, high, barred
    return False


def _as_exclusions(pack: WrittenPack, part: e.Expression) -> list[e.Expression]:
    """`x is in [a, b]`, of a scale, as the values that it is not."""
    if isinstance(part, e.IsIn) and (scale := pack.scales.get(part.item.type)) and (found := e.constant(part.items)):
        listed = found[0] if isinstance(found[0], tuple) else ()
        others = (e.Constant(each.name, type=scale.name) for each in scale.values if each.name not in listed)
        return [e.Comparison("is not", part.item, each, type=t.YES_NO) for each in others]
    return [part]


def _may_vary(node: Node) -> bool:
    return isinstance(node, e.Rolling | e.Function | e.NewThing) or (
        isinstance(node, e.NamedValue) and bool(node.arguments)
    )


def _as_comparison(pack: WrittenPack, part: e.Expression) -> tuple[e.Expression, str, int, int | None]:
    """Subject, operator, value and the subject's highest value, with scales and yes/no counted from 0."""
    match part:
        case e.Not(operand):
            return operand, "is", 0, 1
        case e.Comparison(operator, left, e.Constant(int(value))) if t.is_number(left.type):
            return left, operator, value, None
        case e.Comparison(operator, left, e.Constant(str(name))) if scale := pack.scales.get(left.type):
            return left, operator, [each.name for each in scale.values].index(name), len(scale.values) - 1
    return part, "is", 1, 1
