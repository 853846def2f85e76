"""Compiles dice. A roll comes from the answers, from the game's source of dice, or else is asked for."""

from collections.abc import Callable, Iterable

from rulecard.engine.effects import Roll
from rulecard.engine.notes import PickByRoll, RollWanted
from rulecard.engine.noting import loop_item
from rulecard.engine.questions import Question, read_roll
from rulecard.engine.run import Frame
from rulecard.engine.seeded import BATCH, mixed
from rulecard.model.dice import notation, possible
from rulecard.model.expressions import Dice

_new_roll: Callable[[type[Roll], tuple[str, tuple[int, ...], int]], Roll] = tuple.__new__  # Roll(…), at half the cost


def roller(dice: Dice, lows: Iterable[int | None] = ()) -> Callable[[Frame], int]:
    """If only the range of the result matters, `lows` are where the ranges begin."""
    count, sides, name, alike = dice.count, dice.sides, notation(dice), _alike(dice, lows)
    if count > 2 or dice.keep:
        return lambda frame: roll_slowly(frame, dice, alike=alike)
    worth = 10 if dice.digits else 1  # of the first of two dice

    def roll(frame: Frame) -> int:
        run = frame.run
        if run.seed is None:
            return roll_slowly(frame, dice, alike=alike)
        index = run.dice_rolled - run.batch_from
        if index > BATCH - 2:
            run.count(BATCH)
            run.batch, run.batch_from, index = mixed(run.seed, run.dice_rolled), run.dice_rolled, 0
        run.dice_rolled += count
        result = (run.batch[index] * sides >> 64) + 1
        if count == 2:
            faces: tuple[int, ...] = result, (second := (run.batch[index + 1] * sides >> 64) + 1)
            result = result * worth + second
        elif frame.silent:
            return result
        else:
            faces = (result,)
        if not frame.silent:
            run.answers.append([*faces])
            run.unclaimed.append(_new_roll(Roll, (name, faces, result)))
        return result

    return roll


def roll_slowly(
    frame: Frame, dice: Dice, pick: Callable[[], PickByRoll] | None = None, alike: tuple[int, ...] = ()
) -> int:
    """For any dice, and any source: faces that come from outside must be checked."""
    run = frame.run

    def question() -> Question:
        note = pick() if pick else RollWanted(frame.table, loop_item(frame))
        return Question("dice", note, frame.actor, frame.rule_name, dice, alike=alike)

    run.count(dice.count)
    if run.inputs.dice and len(run.answers) >= len(run.inputs.answers):
        run.answers.append(answer := list(run.inputs.dice(dice.count, dice.sides, run.dice_rolled)))
    else:
        answer = run.answer(question)
    faces, result = read_roll(dice, answer)
    run.dice_rolled += dice.count
    if not frame.silent:
        run.unclaimed.append(Roll(notation(dice), faces, result))
    return result


def _alike(dice: Dice, lows: Iterable[int | None]) -> tuple[int, ...]:
    starts, runs = list(lows), possible(dice) or ()
    firsts = {next((max(low, start) for start, end in runs if low <= end), None) for low in starts if low is not None}
    return tuple(sorted({runs[0][0], *(each for each in firsts if each is not None)})) if starts else ()
