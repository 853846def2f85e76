"""Dice typed on their own, outside any pack."""

from rulecard.engine.run import Inputs
from rulecard.engine.seeded import DiceSource
from rulecard.engine.step import Done, first_state
from rulecard.game.actions import Signal
from rulecard.game.stepping import step
from rulecard.language.dice import as_rule_text
from rulecard.language.loading import load_text
from rulecard.model import types as t
from rulecard.model.expressions import Expression
from rulecard.model.pack import Pack


class BadDice(Exception):
    """Dice that can't be read or thrown. The message is for the user."""


def read_dice(text: str) -> Expression:
    """A number, or a comparison. Raises `BadDice`."""
    return _typed_value(text).definitions["typed"].cases[0].value


def type_of_dice(text: str) -> str:
    """`number` or `yes/no`. Raises `BadDice`."""
    return _typed_value(text).meaning.definitions["typed"].type


def _typed_value(text: str) -> Pack:
    pack = _compiled(text, f"value typed: {as_rule_text(text)}")
    if not t.is_number(kind := pack.meaning.definitions["typed"].type) and kind != t.YES_NO:
        raise BadDice(f"`{text[:80]}` is neither a number nor a comparison.")
    return pack


def throw_dice(text: str, dice: DiceSource) -> str:
    """The result of one throw, and then the faces that made it. Raises `BadDice`."""
    moment = f"moment throw\n  result: {type_of_dice(text)}, starts nothing"
    pack = _compiled(text, f"{moment}\nrule typed\n  on throw: set result to {as_rule_text(text)}")
    done = step(pack, first_state(pack), Signal("throw"), Inputs(dice=dice))
    if not isinstance(done, Done):
        raise BadDice("This roll divides by zero, or makes a number past the limit of 64 bits.")
    result = (done.data or {})["result"]
    faces = "; ".join(f"{roll.dice}: {', '.join(map(str, roll.faces))}" for roll in done.effects[-1].cause.dice)
    return f"{('yes' if result else 'no') if isinstance(result, bool) else result}  ({faces})"


def _compiled(typed: str, rule_text: str) -> Pack:
    loaded = load_text(rule_text)
    if loaded.pack is None:
        fault = next(each for each in loaded.diagnostics if each.severity == "error")
        hint = "Dice are written as in 2d6+1, d66, 4d6dl1, 2d20kh, 4dF, 1d6!, 4d6r1, 10d6cs>=4 or 2d6 >= 8."
        raise BadDice(f"`{typed[:80]}` can't be read as dice. {fault.message} {hint}")
    return loaded.pack
