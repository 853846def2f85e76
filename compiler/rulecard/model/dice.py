"""Arithmetic on dice that every stage needs: reading faces, and which results can come up."""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product

from rulecard.model import limits
from rulecard.model.expressions import Binary, Call, Dice, Expression, Name, Number, Unary
from rulecard.model.statements import Span

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/ up": lambda left, right: -(-left // right),
}
ORDER: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MOST_RUNS = 200_000

Runs = tuple[tuple[int, int], ...]
"""A set of whole numbers as sorted, separate ranges with both ends included."""


class TooIntricate(Exception):
    """The possible results are too scattered to list."""


def half(number: int) -> int:
    return -(-number // 2)


def is_plain(dice: Dice) -> bool:
    """Whether every die is thrown once, and read as it lies."""
    return not dice.keep and not is_pool(dice)


def is_pool(dice: Dice) -> bool:
    """Whether its dice are counted, rolled again, exploding or Fate dice."""
    return bool(dice.counting or dice.rerolls or dice.explodes or dice.fate)


def worth(dice: Dice, face: int) -> int:
    """What one die adds to the result."""
    if dice.counting:
        return int(face == dice.target if dice.counting == "is" else ORDER[dice.counting](face, dice.target))
    return face - 2 if dice.fate else face


def is_rerolled(dice: Dice, face: int) -> bool:
    return not worth(dice, face) if dice.rerolls == "misses" else face <= dice.reroll_up_to


def result_of(dice: Dice, faces: Sequence[int]) -> int:
    """`faces` are those that stand, once any have been rolled again or have exploded."""
    if dice.digits:
        return int("".join(map(str, faces)))
    if dice.keep:
        return sum(sorted(faces, reverse=dice.keep == "highest")[: dice.kept])
    return sum(worth(dice, face) for face in faces) if dice.counting or dice.fate else sum(faces)


def bare_notation(dice: Dice) -> str:
    """Only how many dice, and which."""
    return "d" + str(dice.sides) * dice.count if dice.digits else f"{dice.count}d{'F' if dice.fate else dice.sides}"


def notation(dice: Dice) -> str:
    low = f"r{'<=' if dice.reroll_up_to != 1 else ''}{dice.reroll_up_to}" if dice.rerolls == "low" else ""
    counted = f"cs{dice.counting.replace('is', '=')}{dice.target}" if dice.counting else ""
    words = f" keep {dice.keep} {dice.kept}" if dice.keep else " rerolling misses" if dice.rerolls == "misses" else ""
    return f"{bare_notation(dice)}{low}{'!' if dice.explodes else ''}{counted}{words}"


def dice_text(node: Expression) -> str:
    """A table's dice as rule text writes them. What is not dice or arithmetic is given by its name."""

    def operand(inner: Expression, loosest: str) -> str:
        return (
            f"({dice_text(inner)})" if isinstance(inner, Binary) and inner.operator[0] in loosest else dice_text(inner)
        )

    match node:
        case Dice():
            return notation(node)
        case Number(value):
            return str(value)
        case Unary("-" | "half of" as prefix, inner):
            return ("-" if prefix == "-" else "half of ") + operand(inner, "+-*/")
        case Binary("+" | "-" as sign, left, right):
            return f"{dice_text(left)}{sign}{operand(right, '+-')}"
        case Binary(sign, left, right):
            rounding = " rounded up" if sign == "/ up" else ""
            return f"{operand(left, '+-')}{sign[0]}{operand(right, '+-*/')}{rounding}"
    return node.name if isinstance(node, Name | Call) else "…"


def rolls_text(spans: Sequence[Span]) -> str:
    """Rolls as rule text writes them."""

    def one(span: Span) -> str:
        if span.low is None:
            return f"{span.high} or less"
        if span.high is None:
            return f"{span.low}+"
        if span.low == span.high:
            return str(span.low)
        return f"{span.low} to {span.high}" if span.low < 0 else f"{span.low}-{span.high}"

    return ", ".join(map(one, spans))


def merged(ranges: Sequence[tuple[int, int]]) -> Runs:
    runs: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if runs and low <= runs[-1][1] + 1:
            runs[-1] = (runs[-1][0], max(high, runs[-1][1]))
        else:
            runs.append((low, high))
    return tuple(runs)


@lru_cache(maxsize=256)
def possible(expression: Expression) -> Runs | None:
    """Every result that can come up, or None if the result depends on the game."""
    match expression:
        case Number(value):
            return ((value, value),)
        case Dice(digits=True):
            faces = product(range(1, expression.sides + 1), repeat=expression.count)
            return merged([(roll := result_of(expression, each), roll) for each in faces])
        case Dice(count, sides) if expression.fate or expression.counting or expression.explodes:
            return _possible_of_pool(expression, count, sides)
        case Dice(count, sides, keep, kept):
            counted = kept if keep else count
            return ((counted, counted * sides),)
        case Unary("-", operand) if runs := possible(operand):
            return merged([(-high, -low) for low, high in runs])
        case Unary("half of", operand) if runs := possible(operand):
            return merged([(half(low), half(high)) for low, high in runs])
        case Binary(sign, left, right) if sign in ARITHMETIC and (a := possible(left)) and (b := possible(right)):
            return _combined(sign, a, b)
    return None


def _possible_of_pool(dice: Dice, count: int, sides: int) -> Runs:
    """Several dice that explode are taken to give every number between their ends."""
    values = {worth(dice, face) for face in range(1, sides + 1)}
    top, throws = worth(dice, sides), limits.EXPLOSIONS if dice.explodes else 0
    if count == 1 and throws and not dice.counting:
        return merged([(top * extra + 1, top * extra + sides - (extra < throws)) for extra in range(throws + 1)])
    return ((count * min(values), count * (max(values) + top * throws)),)


def _combined(sign: str, left: Runs, right: Runs) -> Runs:
    if sign in "+-":
        if len(left) * len(right) > MOST_RUNS:
            raise TooIntricate
        right = right if sign == "+" else tuple((-high, -low) for low, high in right)
        return merged([(a + c, b + d) for a, b in left for c, d in right])
    if sum(high - low + 1 for low, high in left) * sum(high - low + 1 for low, high in right) > MOST_RUNS:
        raise TooIntricate
    firsts, seconds = ([roll for low, high in runs for roll in range(low, high + 1)] for runs in (left, right))
    return merged([(roll := ARITHMETIC[sign](a, b), roll) for a in firsts for b in seconds])
