"""What a step can ask, and how it says no."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rulecard.engine.notes import QuestionNote, RefusalNote
from rulecard.model.dice import is_pool, possible, result_of
from rulecard.model.expressions import Dice
from rulecard.model.records import record
from rulecard.model.types import Value


class Refusal(Exception):
    """The request changes nothing. `rule` names the rule that forbids it, if one does.

    A refusal that speaks of the game has a `note` in place of a message, to be worded afterwards.
    """

    def __init__(self, code: str, message: str, rule: str = "", note: RefusalNote | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.rule, self.note = code, message, rule, note


class Option(NamedTuple):
    """One answer that a question offers. `ref` is set for a rule."""

    value: Value
    label: str
    ref: str = ""


@record
class Question:
    """What a step needs to know. Its `text`, and its options' labels, are made from its `note` afterwards."""

    kind: Literal["dice", "fact", "hold", "choice"]
    note: QuestionNote
    player: str = ""  # whom it is for
    rule: str = ""  # that asks
    dice: Dice | None = None
    name: str = ""  # of a fact, or of a rule to hold; "any_…" for a yes/no question about things that were only counted
    type: str = ""
    default: Value = None
    ref: str = ""
    options: tuple[Option, ...] = ()
    alike: tuple[int, ...] = ()  # for dice: the lowest result of each range that the rule tells apart, if it is known
    text: str = ""


class Open(Exception):
    """Unwinds a step that has come to a question with no answer yet."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.kind)
        self.question = question


def whole(value: object) -> int | None:
    """A JSON number as a whole number; some languages write 3 as 3.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def read_roll(dice: Dice, answer: object, faces_only: bool = False) -> tuple[tuple[int, ...], int]:
    """The faces, if they were given, and the result."""
    if type(answer) is not int and isinstance(answer, Sequence) and not isinstance(answer, str):
        faces = tuple([whole(face) or 0 for face in answer])
        if len(faces) == dice.count and min(faces, default=1) >= 1 and max(faces, default=1) <= dice.sides:
            return faces, result_of(dice, faces)
    runs = possible(dice) or ((0, 0),)
    if (result := whole(answer)) is not None and any(low <= result <= high for low, high in runs):
        if dice.digits:
            return tuple(map(int, str(result))), result
        if dice.count == 1 or not faces_only:
            return (result,) * (dice.count == 1 and not is_pool(dice)), result
    as_faces = f"a list of {dice.count} faces from 1 to {dice.sides}"
    as_one = f"one number from {runs[0][0]} to {runs[-1][1]}"
    if dice.digits:
        as_one += f" whose digits are 1 to {dice.sides}"
    elif dice.explodes:
        as_one = f"the total, once every {dice.sides} has brought another die"
    wanted = as_one if dice.count == 1 or dice.fate else as_faces if faces_only else f"{as_one}, or {as_faces}"
    raise Refusal("bad-answer", f"These dice can't give that. Answer with {wanted}.")
