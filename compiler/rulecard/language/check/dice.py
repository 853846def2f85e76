"""Checks dice, and what may be mistaken for rolls."""

from rulecard.language.check.context import Checker, Scope
from rulecard.model import expressions as w
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake
from rulecard.model.dice import is_plain


def checked_dice(checker: Checker, node: w.Dice, scope: Scope, any_number: bool = False) -> w.Dice:
    """With `any_number`, how many are rolled is settled in play."""
    if scope.no_dice:
        raise Mistake("misplaced-dice", "Dice can't be rolled here.", node.at, scope.no_dice)
    if node.count > limits.DICE or node.sides > limits.SIDES:
        message = f"These dice are past the limit of {limits.DICE:,} dice of {limits.SIDES:,} sides."
        raise Mistake("limit", message, node.at, "Roll fewer or smaller dice.")
    if node.count < 1 or node.sides < 1:
        raise Mistake(
            "bad-dice", "A roll needs at least one die, with at least one side.", node.at, "Dice look like `2d6`."
        )
    if node.digits and (not is_plain(node) or node.sides != 6 or node.count > 3):
        raise Mistake(
            "bad-dice", "Only d66 and d666 are read as digits, and they keep every die.", node.at, "Write `d66`."
        )
    if node.keep and not 1 <= node.kept <= (limits.DICE if any_number else node.count):
        raise Mistake(
            "bad-dice", f"You can't keep {node.kept} of {node.count} dice.", node.at, f"Keep 1 to {node.count}."
        )
    if fault := _clash(node):
        raise Mistake("bad-dice", fault, node.at, "Take that part out.")
    if node.sides in (66, 666) and node.count > 1:
        message = f"`{node.count}d{node.sides}` adds up dice that have {node.sides} sides each."
        hint = f"For six-sided dice that are read side by side, write `d{node.sides}` once for each roll."
        checker.diagnostics.append(Diagnostic("easily-misread", message, node.at, hint, "warning"))
    return node


def _clash(dice: w.Dice) -> str:
    if dice.fate and (dice.keep or dice.counting or dice.rerolls or dice.explodes or dice.sides != 3):
        return "Fate dice are only added up."
    if dice.keep and (dice.counting or dice.explodes):
        return "Dice that are counted, or that explode, are all kept."
    if dice.explodes and dice.sides < 2:
        return "A die with one side would explode for ever."
    if dice.rerolls == "misses" and not dice.counting:
        return "These dice have no target, so none can miss."
    if (dice.reroll_up_to and dice.rerolls != "low") or (
        dice.rerolls == "low" and not 0 < dice.reroll_up_to < dice.sides
    ):
        return "This would roll every face again, or none."
    return ""


def warn_of_dash(checker: Checker, node: w.Expression) -> None:
    """After `is`, what looks like a row's range is a subtraction."""
    match node:
        case w.Binary("-", w.Number(low), w.Number(high)) if 0 <= low < high:
            message, hint = f"`{low}-{high}` is a sum here, and comes to −{high - low}.", f"Write `{low} to {high}`."
            checker.diagnostics.append(Diagnostic("easily-misread", message, node.at, hint, "warning"))
