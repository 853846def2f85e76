"""Plays a sequence of play, one step at a time."""

from typing import assert_never

from rulecard.engine.effects import Ended, Stepped
from rulecard.engine.moments import notify
from rulecard.engine.notes import PlayEnded, StepBegun
from rulecard.engine.noting import show_dice
from rulecard.engine.run import Frame, Run
from rulecard.engine.state import Progress
from rulecard.engine.watching import settle
from rulecard.model.checked.sequences import Ending, Jump, Sequence, Step

_LAST = Ending("")


def ahead(run: Run, sequence: Sequence) -> Step | Ending:
    """What comes next, as things stand now: a fact that is set between two steps still counts."""
    frame, lines = Frame(run), sequence.lines

    def holds(line: Jump | Ending) -> bool:
        return line.condition is None or bool(run.program.expression(line.condition)(frame))

    if run.progress.outcome is not None:
        return Ending(run.progress.outcome)
    if run.progress.step and (ending := next(filter(holds, sequence.watched), None)):
        return ending
    at = run.meaning.step_positions.get(run.progress.step, -1) + 1
    while at < len(lines):
        run.count()
        match line := lines[at]:
            case Step():
                return line
            case Jump():
                at = line.to if holds(line) else at + 1
            case Ending():
                if holds(line):
                    return line
                at += 1
            case _:
                assert_never(line)
    return _LAST


def advance(run: Run, sequence: Sequence, script: str = "") -> None:
    """Take the next step, and end the game if that is what follows it."""
    if not run.progress.step and run.progress.outcome is None:
        _tell_of_the_start(run)
    coming = ahead(run, sequence)
    if isinstance(coming, Step):
        frame, run.chained = Frame(run), 0
        frame.silent, frame.at = bool(script), coming.at
        if not script:
            run.effects.append(Stepped(frame.cause(), "", coming.name, note=StepBegun() if run.narrate else None))
        run.in_step = True
        run.program.step(coming, script)(frame)
        run.in_step = False
        show_dice(frame)
        run.progress = Progress(coming.name)
        settle(run)
        coming = ahead(run, sequence)
    if isinstance(coming, Ending):
        frame = Frame(run)
        frame.at, run.progress = coming.at, run.progress._replace(outcome=coming.outcome)
        run.effects.append(Ended(frame.cause(), "", coming.outcome, note=PlayEnded() if run.narrate else None))


def _tell_of_the_start(run: Run) -> None:
    """A new game is in its first mission, or the like, with no signal. The rules for that moment still act."""
    pack = run.pack
    if pack.edition > 2 and pack.longest_period and not run.periods.get(pack.longest_period):
        moment = pack.moments[pack.periods[pack.longest_period].moment]
        if not moment.fields:
            notify(run, moment.name, {}, "")
            settle(run)
