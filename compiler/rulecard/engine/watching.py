"""Lets the rules that watch the game react to what has changed."""

from rulecard.engine import lifecycle
from rulecard.engine.clauses import applies, frames
from rulecard.engine.run import Run
from rulecard.engine.state import Watch
from rulecard.model.checked.expressions import BEARER
from rulecard.model.rules import WATCH


def settle(run: Run) -> None:
    """Until none reacts."""
    while run.dirty:
        run.dirty = False
        if WATCH in run.awaited and _react(run):
            run.count()
            run.dirty = True


def _react(run: Run) -> bool:
    reacted = False
    watching = [*run.program.standing(WATCH)]
    for serial in [*run.copies]:
        if not (copy := run.copies.get(serial)):
            continue
        compiled = run.program.rule(copy.rule)
        trigger = compiled.lasts_until if copy.status == "active" else compiled.starts_when
        if trigger and lifecycle.holds(run, trigger, copy, ""):
            (lifecycle.spend if copy.status == "active" else lifecycle.start)(run, serial, run.player)
            reacted = True
        elif WATCH in compiled.handlers and compiled.behaviour.listens(copy.status):
            watching += [(handler, serial) for handler in compiled.handlers[WATCH]]
    for handler, serial in watching:
        for frame in frames(run, handler, {}, "", serial):
            watch = Watch(serial or handler.rule.name, str(frame.locals.get(BEARER, "")), handler.number)
            if watch in run.raised:
                if not applies(frame, handler):
                    run.raised -= {watch}
            elif (not serial or serial in run.copies) and lifecycle.fire(frame, handler):
                if not serial or serial in run.copies:
                    run.raised |= {watch}
                reacted = True
    return reacted
