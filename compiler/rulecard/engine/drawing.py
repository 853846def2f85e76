"""A row's way from the dice into the game: drawn, then repeated or gained."""

from rulecard.engine import charts
from rulecard.engine.clauses import Data, act, applies, frames
from rulecard.engine.effects import Drawn
from rulecard.engine.lifecycle import become, frame_of, start
from rulecard.engine.moments import notify
from rulecard.engine.notes import HoldWanted, PassedOver, Reading, RowDrawn
from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Arrival, CompiledRule, Frame, Run
from rulecard.engine.state import Copy
from rulecard.model import limits
from rulecard.model.checked.expressions import THIS
from rulecard.model.checked.rules import before_roll
from rulecard.model.rules import WATCH, Rule
from rulecard.model.statements import Terms
from rulecard.model.types import YES_NO, Value

_NO_TERMS = Terms()


def roll_table(run: Run, name: str, terms: Terms | None, actor: str) -> None:
    if (trigger := before_roll(name)) in run.awaited:
        arrival = Arrival(terms, PassedOver("roll", name))
        notify(run, trigger, {}, actor, arrival)
        if arrival.diverted:
            return
    _lengthen_chain(run, run.pack.tables[name].title)
    frame = Frame(run, actor=actor)
    if chart := run.pack.meaning.charts.get(name):
        row, result, reading = charts.read(frame, chart)
        _arrive(run, row, terms, actor, result, reading)
        return
    frame.table = name
    result = run.program.table_dice(name)(frame) or 0
    _arrive(run, run.program.row(name, result), terms, actor, result)


def draw(run: Run, name: Value, terms: Terms | None, actor: str) -> None:
    row = run.pack.rules.get(str(name))
    if row and row.kind == "row":
        _lengthen_chain(run, row.title)
        _arrive(run, row, terms, actor, None)


def _lengthen_chain(run: Run, title: str) -> None:
    run.chained += 1
    if run.chained > limits.CHAINED_ROLLS:
        most = limits.CHAINED_ROLLS
        raise Refusal("limit", f"Rolls lead to further rolls ({title}) past the limit of {most} chained rolls.")


def _arrive(
    run: Run, row: Rule, terms: Terms | None, actor: str, roll: int | None, reading: Reading | None = None
) -> None:
    compiled = run.program.rule(row.name)
    data: Data = {"repeated": bool(run.statuses(row.name))}
    cause = Frame(run, row, actor=actor).cause()
    run.effects.append(Drawn(cause, "", row.table, note=RowDrawn(roll, reading) if run.narrate else None))
    arrival = Arrival(terms, PassedOver("row", row.name))
    if _diverted(run, compiled, "draw", data, actor, arrival):
        return
    if data["repeated"]:
        arrival.subject = PassedOver("repeat", row.name)
        sharing = run.pack.meaning.sharing_history(row.name)
        first = next((each.serial for each in run.copies.values() if each.rule in sharing), 0)
        if _diverted(run, compiled, "repeat", {}, actor, arrival, first) or "repeat" in compiled.handlers:
            if not first and 0 in run.memory:
                run.forget_memory(0)  # the first copy is spent, so there is nowhere to keep what was noted
            return
    run.gained += 1
    if not _diverted(run, compiled, "gain", {}, actor, arrival, serial := run.gained):
        _gain(run, compiled, Copy(serial, row.name, "waiting"), arrival, actor)


def _diverted(
    run: Run, compiled: CompiledRule, moment: str, data: Data, actor: str, arrival: Arrival, serial: int = 0
) -> bool:
    """Run the clauses of one step on the way in: the standing rules', then the table's, the tags' and the row's."""
    row = compiled.behaviour.rule
    for handler in (*run.program.standing(moment), *compiled.handlers.get(moment, ())):
        for frame in frames(run, handler, data, actor, serial if handler.rule is row else 0):
            frame.locals[THIS], frame.arrival = row.name, arrival
            if applies(frame, handler):
                act(frame, handler)
            if arrival.diverted:
                return True
    return False


def _gain(run: Run, compiled: CompiledRule, copy: Copy, arrival: Arrival, actor: str) -> None:
    behaviour, terms = compiled.behaviour, arrival.terms or _NO_TERMS
    if _can_start(run, compiled, copy, actor):
        run.keep(copy)
        if behaviour.starts.how != "when needed":
            start(run, copy.serial, actor, just_gained=True)
        return
    if behaviour.slots and not terms.no_hold:
        held = (run.pack.meaning.behaviour(each.rule) for each in run.copies.values() if each.status == "pending")
        if sum(each.slots == behaviour.slots for each in held) >= run.pack.slots[behaviour.slots].count:
            if _diverted(run, compiled, "no_slot", {}, actor, arrival, copy.serial):
                return
        elif _holds(run, behaviour.rule, actor):
            become(run, copy._replace(status="pending"), just_gained=True)
            return
    period = "" if behaviour.starts.how == "next" else terms.waits or behaviour.waits
    become(run, copy._replace(period=period, until=run.periods.get(period, 0) + 1), just_gained=True)


def _can_start(run: Run, compiled: CompiledRule, copy: Copy, actor: str) -> bool:
    frame = frame_of(run, copy, actor)
    if compiled.starts_when:
        return bool(compiled.starts_when(frame))
    if compiled.behaviour.starts.how == "when needed":
        return any(applies(frame, handler) for handler in compiled.handlers.get(WATCH, ()))
    return compiled.behaviour.starts.how == "at once"


def _holds(run: Run, rule: Rule, actor: str) -> bool:
    answer = run.answer(
        lambda: Question("hold", HoldWanted(), actor, rule.name, name=rule.name, ref=rule.ref, default=True)
    )
    return bool(run.reader.value(run, YES_NO, answer))
