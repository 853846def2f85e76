"""Compiles dice. A roll comes from the answers, from the game's source of dice, or else is asked for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from rulecard.engine.effects import Roll
from rulecard.engine.notes import PickByRoll, RollWanted
from rulecard.engine.noting import loop_item
from rulecard.engine.questions import Question, Refusal, read_roll
from rulecard.engine.run import Code, Frame
from rulecard.model import limits
from rulecard.model.dice import is_plain, is_rerolled, notation, possible, result_of
from rulecard.model.expressions import Dice

_MOST_KEPT = 400  # for one throw in the rules: all that 2d20 can give


def roller(dice: Dice, lows: Iterable[int | None] = ()) -> Callable[..., int]:
    """If only the range of the result matters, `lows` are where the ranges begin. It may be given a pick's note."""
    count, sides, name, alike = dice.count, dice.sides, notation(dice), alike_of(dice, lows)
    if count > 2 or not is_plain(dice):
        return lambda frame, pick=None: roll_slowly(frame, dice, pick, alike, name)

    @lru_cache(_MOST_KEPT, typed=True)  # finding a roll is quicker than making it
    def roll_of(answer: int | tuple[int, ...]) -> Roll:
        return Roll(name, *read_roll(dice, answer))

    def roll(frame: Frame, pick: Callable[[], PickByRoll] | None = None) -> int:
        run = frame.run
        if len(run.batch) < count:
            if run.seed is None:
                return as_told(frame, pick)
            run.fill_batch(run.seed)
        first = (run.batch.pop() * sides >> 64) + 1
        if count == 1 and frame.silent:
            return first
        faces = (first,) if count == 1 else (first, (run.batch.pop() * sides >> 64) + 1)
        thrown = roll_of(faces)
        if not frame.silent:
            run.answers.append([*faces])
            run.unclaimed.append(thrown)
        return thrown.result

    def as_told(frame: Frame, pick: Callable[[], PickByRoll] | None) -> int:
        """Players mostly give the result as one number."""
        run, given = frame.run, frame.run.inputs.answers
        if frame.silent or len(run.answers) >= len(given) or type(answer := given[len(run.answers)]) is not int:
            return roll_slowly(frame, dice, pick, alike, name)
        run.count(count)
        run.dice_rolled += count
        run.answers.append(answer)
        run.unclaimed.append(thrown := roll_of(answer))
        return thrown.result

    return roll


@lru_cache(maxsize=64)
def one_die(sides: int) -> Callable[..., int]:
    return roller(Dice(1, sides))


def roll_slowly(
    frame: Frame, dice: Dice, pick: Callable[[], PickByRoll] | None = None, alike: tuple[int, ...] = (), name: str = ""
) -> int:
    """For any dice, and any source: faces that come from outside must be checked."""
    run = frame.run

    def throw(these: Dice, ranges: tuple[int, ...] = ()) -> tuple[tuple[int, ...], int]:
        def question() -> Question:
            note = pick() if pick else RollWanted(frame.table, loop_item(frame), is_further=these is not dice)
            return Question("dice", note, frame.actor, frame.rule_name, these, alike=ranges)

        run.count(these.count)
        return read_roll(these, run.faces(these, question), faces_only=these is not dice)

    faces, result = throw(dice, alike)
    if faces and (dice.rerolls or dice.explodes):
        faces = _thrown_on(dice, faces, lambda count: throw(Dice(count, dice.sides))[0])
        result = result_of(dice, faces)
    if not frame.silent:
        faces = tuple(each - 2 for each in faces) if dice.fate else faces
        run.unclaimed.append(Roll(name or notation(dice), faces, result))
    return result


def _thrown_on(dice: Dice, faces: tuple[int, ...], throw: Callable[[int], tuple[int, ...]]) -> tuple[int, ...]:
    """The faces that stand, once some have been rolled again and the highest have brought more."""
    if again := sum(is_rerolled(dice, face) for face in faces):
        faces = (*(face for face in faces if not is_rerolled(dice, face)), *throw(again))
    latest = faces
    for _ in range(limits.EXPLOSIONS if dice.explodes else 0):
        if not (more := latest.count(dice.sides)):
            break
        faces += (latest := throw(more))
    return faces


def pool_roller(dice: Dice, amount: Code | None, target: Code | None) -> Code:
    gather = pool_dice(dice, amount, target)
    return lambda frame: roll_slowly(frame, these) if (these := gather(frame)) else 0


def pool_dice(dice: Dice, amount: Code | None, target: Code | None) -> Callable[[Frame], Dice | None]:
    """The dice that a pool comes to, if it has any."""

    def gather(frame: Frame) -> Dice | None:
        count = (amount(frame) or 0) if amount else dice.count
        needed = (target(frame) or 0) if target else dice.target
        if count > limits.DICE:
            raise Refusal("limit", f"This roll of {count:,} dice is past the limit of {limits.DICE:,}.")
        return replace(dice, count=count, kept=min(dice.kept, count), target=needed) if count > 0 else None

    return gather


def alike_of(dice: Dice, lows: Iterable[int | None]) -> tuple[int, ...]:
    starts, runs = list(lows), possible(dice) or ()
    firsts = {next((max(low, start) for start, end in runs if low <= end), None) for low in starts if low is not None}
    return tuple(sorted({runs[0][0], *(each for each in firsts if each is not None)})) if starts else ()
