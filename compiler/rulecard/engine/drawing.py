"""A row's way from the dice into the game: drawn, then repeated or gained."""

from dataclasses import replace

from rulecard.engine import charts, decks
from rulecard.engine.clauses import Data, act, applies, frames
from rulecard.engine.effects import Drawn
from rulecard.engine.lifecycle import become, frame_of, holds, start
from rulecard.engine.moments import notify
from rulecard.engine.notes import HoldWanted, PassedOver, Reading, RowDrawn
from rulecard.engine.noting import show_dice
from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Arrival, Came, Code, CompiledRule, Frame, Run
from rulecard.engine.state import Copy
from rulecard.model import limits
from rulecard.model.checked.expressions import THIS, Result
from rulecard.model.checked.rules import before_roll
from rulecard.model.placeholders import run_in
from rulecard.model.rules import WATCH, Rule
from rulecard.model.statements import Terms
from rulecard.model.types import NUMBER, RULE, TEXT, YES_NO, Value
from rulecard.model.written_pack import ROLL

_NO_TERMS = Terms()
_MODIFIER = ROLL.fields[0].name


def roll_table(run: Run, name: str, terms: Terms | None, actor: str) -> Came | None:
    """What came up in the end, if anything did."""
    added = 0
    if (trigger := before_roll(name)) in run.awaited:
        arrival = Arrival(terms, PassedOver("roll", name))
        data: Data = {_MODIFIER: 0}
        notify(run, trigger, data, actor, arrival)
        if arrival.diverted:
            return arrival.instead
        added = amount if isinstance(amount := data[_MODIFIER], int) else 0
    table, frame = run.pack.tables[name], Frame(run, actor=actor)
    _lengthen_chain(run, table.title)
    if table.deck:
        return _arrive(run, card, terms, actor, None) if (card := decks.take(frame, name)) else None
    if chart := run.meaning.charts.get(name):
        row, result, reading = charts.read(frame, chart, added)
        return _arrive(run, row, terms, actor, result, reading)
    frame.table = name
    result = (run.program.table_dice(name)(frame) or 0) + added
    modified = Reading(result - added, (), by_rules=added) if added else None
    return _arrive(run, run.program.row(name, result), terms, actor, result, modified)


def draw(run: Run, name: Value, terms: Terms | None, actor: str) -> Came | None:
    row = run.pack.rules.get(str(name))
    if not row or row.kind != "row" or (row.copies and not decks.take_out(Frame(run, actor=actor), row)):
        return None
    _lengthen_chain(run, row.title)
    return _arrive(run, row, terms, actor, None)


def result(node: Result) -> Code:
    values = dict(node.values)

    def roll(frame: Frame) -> Value:
        show_dice(frame)
        if not (came := roll_table(frame.run, node.table, None, frame.actor)):
            return None
        if node.type in (TEXT, RULE):
            return run_in(came.title) if node.type == TEXT else came.row.name
        is_rolled = came.row.template and came.row.name in values and node.type == NUMBER
        return int(came.title) if is_rolled else values.get(came.row.name)

    return roll


def _lengthen_chain(run: Run, title: str) -> None:
    run.chained += 1
    if run.chained > limits.CHAINED_ROLLS:
        most = limits.CHAINED_ROLLS
        raise Refusal("limit", f"Rolls lead to further rolls ({title}) past the limit of {most} chained rolls.")


def _arrive(
    run: Run, row: Rule, terms: Terms | None, actor: str, roll: int | None, reading: Reading | None = None
) -> Came | None:
    compiled = run.program.rule(row.name)
    sharing, met = compiled.sharing_history, compiled.met_on_arrival
    is_live = bool(run.copies) and any(each.rule in sharing for each in run.copies.values())
    data: Data = {"repeated": is_live or not run.spent.keys().isdisjoint(sharing)}
    run.effects.append(
        Drawn(run.cause_of(compiled), "", row.table, note=RowDrawn(roll, reading) if run.narrate else None)
    )
    came = Came(row, _rolled_title(run, row, actor) if row.template else row.title)
    arrival = Arrival(terms, compiled.subject)
    if "draw" in met and _diverted(run, compiled, "draw", data, actor, arrival):
        return arrival.instead
    if data["repeated"]:
        arrival.subject = PassedOver("repeat", row.name)
        first = next((each.serial for each in run.copies.values() if each.rule in sharing), 0)
        if _diverted(run, compiled, "repeat", {}, actor, arrival, first) or "repeat" in compiled.handlers:
            if not first and 0 in run.memory:
                run.forget_memory(0)  # the first copy is spent, so there is nowhere to keep what was noted
            return arrival.instead if arrival.diverted else came
    run.gained = serial = run.gained + 1
    if not ("gain" in met and _diverted(run, compiled, "gain", {}, actor, arrival, serial)):
        _gain(run, compiled, Copy(serial, row.name, "waiting"), arrival, actor)
    return arrival.instead if arrival.diverted else came


def _rolled_title(run: Run, row: Rule, actor: str) -> str:
    """The draw has just been noted, and is noted again with the rolls made."""
    at, frame, title = len(run.effects) - 1, Frame(run, row, actor=actor), run.meaning.rolled_titles[row.name]
    text, rolls = title.text, run.effects[at].cause.dice
    for each in title.placeholders:
        value = run.program.expression(each.value)(frame)
        text = text.replace(f"{{{each.name}}}", "nothing" if value is None else str(value))
        rolls, run.unclaimed = (*rolls, *run.unclaimed), []
    drawn = run.effects[at]
    note = replace(drawn.note, title=text) if isinstance(drawn.note, RowDrawn) else None
    run.effects[at] = replace(drawn, cause=drawn.cause._replace(dice=rolls), note=note)
    return text


def _diverted(
    run: Run, compiled: CompiledRule, moment: str, data: Data, actor: str, arrival: Arrival, serial: int = 0
) -> bool:
    """Run the clauses of one step on the way in: the standing rules', then the table's, the tags' and the row's."""
    row = compiled.behaviour.rule
    for handler in (*(each for each, _ in run.program.standing(moment)), *compiled.handlers.get(moment, ())):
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
    has_no_slot = False
    if behaviour.slots and not terms.no_hold:
        held = (run.meaning.behaviour(each.rule) for each in run.copies.values() if each.status == "pending")
        has_no_slot = sum(each.slots == behaviour.slots for each in held) >= run.pack.slots[behaviour.slots].count
        if has_no_slot:
            if _diverted(run, compiled, "no_slot", {}, actor, arrival, copy.serial):
                return
        elif _wants_to_hold(run, behaviour.rule, actor):
            become(run, Copy(copy.serial, copy.rule, "pending"), just_gained=True)
            return
    period = "" if behaviour.starts.how == "next" else terms.waits or behaviour.waits
    until = run.periods.get(period, 0) + 1
    become(run, Copy(copy.serial, copy.rule, "waiting", period, until), just_gained=True, has_no_slot=has_no_slot)


def _can_start(run: Run, compiled: CompiledRule, copy: Copy, actor: str) -> bool:
    if compiled.starts_when:
        return holds(run, compiled.starts_when, copy, actor)
    if compiled.behaviour.starts.how == "when needed" and WATCH in compiled.handlers:
        frame = frame_of(run, copy, actor)
        return any(applies(frame, handler) for handler in compiled.handlers[WATCH])
    return compiled.behaviour.starts.how == "at once"


def _wants_to_hold(run: Run, rule: Rule, actor: str) -> bool:
    answer = run.answer(
        lambda: Question("hold", HoldWanted(), actor, rule.name, name=rule.name, ref=rule.ref, default=True)
    )
    return bool(run.reader.value(run, YES_NO, answer))
