"""The life of a gained rule: pending or waiting; active; spent or lapsed."""

from typing import Literal

from rulecard.engine.clauses import act, applies
from rulecard.engine.effects import Ignored, StatusChanged
from rulecard.engine.notes import NewStatus
from rulecard.engine.run import Condition, Frame, Handler, Run
from rulecard.engine.state import Copy
from rulecard.model.checked.expressions import RESULT, THIS
from rulecard.model.diagnostics import Place


def frame_of(run: Run, copy: Copy, actor: str) -> Frame:
    frame = Frame(run, rule := run.pack.rules[copy.rule], None, actor, copy.serial)
    frame.locals[THIS], frame.locals[RESULT] = copy.rule, rule.number
    return frame


def holds(run: Run, condition: Condition, copy: Copy, actor: str) -> bool:
    if condition.of_facts:
        try:
            return bool(condition.of_facts(run.facts))
        except KeyError:
            pass  # it must be asked for
    return bool(condition.code(frame_of(run, copy, actor)))


def listens(run: Run, copy: Copy) -> bool:
    return run.meaning.behaviour(copy.rule).listens(copy.status)


def start(run: Run, serial: int, actor: str, just_gained: bool = False, quietly: bool = False) -> None:
    name = run.copies[serial].rule
    compiled = run.program.rule(name)
    lasts, lingers = compiled.behaviour.lasts, compiled.behaviour.lingers
    period = lasts.period if lasts else ""
    copy = Copy(serial, name, "active", period, run.periods.get(period, 0) + 1 + (lasts.more if lasts else 0))
    if quietly or not lingers:
        run.keep(copy)
    else:
        become(run, copy, just_gained)
    _own_clauses(run, copy, "start", actor)
    if serial in run.copies and (
        not lingers or (compiled.lasts_until and holds(run, compiled.lasts_until, copy, actor))
    ):
        spend(run, serial, actor)


def _own_clauses(run: Run, copy: Copy, moment: str, actor: str) -> None:
    for handler in run.program.rule(copy.rule).handlers.get(moment, ()):
        if copy.serial in run.copies and applies(frame := frame_of(run, copy, actor), handler):
            act(frame, handler)


def spend(run: Run, serial: int, actor: str, quietly: bool = False) -> None:
    if (copy := run.copies.get(serial)) and serial not in run.ending:
        run.ending |= {serial}
        _own_clauses(run, copy, "end", actor)
        if serial in run.copies:
            run.spent = {**run.spent, copy.rule: run.spent.get(copy.rule, 0) + 1}
            drop(run, copy, "spent", quietly)


def drop(
    run: Run, copy: Copy, status: Literal["spent", "lapsed"], quietly: bool = False, at: Place | None = None
) -> None:
    del run.copies[copy.serial]
    run.dirty = True
    if copy.serial in run.memory:
        run.forget_memory(copy.serial)
    if run.raised:
        run.raised -= {watch for watch in run.raised if watch.owner == copy.serial}
    cause = run.cause_of(run.program.rule(copy.rule))
    note = NewStatus(just_gained=False, ignored_at=at) if run.narrate and not quietly else None
    run.effects.append(StatusChanged(cause, "", status, copy, note=note))


def become(run: Run, copy: Copy, just_gained: bool, has_no_slot: bool = False) -> None:
    run.keep(copy)
    cause = run.cause_of(run.program.rule(copy.rule))
    note = NewStatus(just_gained, has_no_slot) if run.narrate else None
    run.effects.append(StatusChanged(cause, "", copy.status, copy, note=note))


def fire(frame: Frame, handler: Handler) -> bool:
    """Run a clause in play if its condition holds, starting or spending its rule as need be."""
    run = frame.run
    if not applies(frame, handler):
        return False
    if (copy := run.copies.get(frame.copy)) and copy.status != "active":
        start(run, copy.serial, frame.actor, quietly=handler.clause.once)
        if frame.copy not in run.copies:
            return True
    if handler.clause.once:
        if frame.copy in run.acting:  # a `once` clause can't set itself off
            return False
        run.acting |= {frame.copy}
    act(frame, handler)
    if handler.clause.once:
        spend(run, frame.copy, frame.actor)
    return True


def ignore(frame: Frame) -> None:
    run = frame.run
    if arrival := frame.arrival:
        arrival.diverted = True
        run.effects.append(Ignored(frame.cause(), "", note=arrival.subject if run.narrate else None))
    elif copy := run.copies.get(frame.copy):
        drop(run, copy, "lapsed", at=frame.at)


def end(frame: Frame) -> None:
    if frame.arrival and frame.copy not in frame.run.copies:
        ignore(frame)
    spend(frame.run, frame.copy, frame.actor)


def use(run: Run, rule: str) -> bool:
    """Spend a copy of a rule that the player holds. False if none is ready."""
    for copy in list(run.copies.values()):
        if copy.rule == rule and listens(run, copy):
            for handler in run.program.rule(rule).handlers.get("use", ()):
                if fire(frame_of(run, copy, run.player), handler):
                    return True
    return False
