"""Lets the rules answer a moment, in the declared order."""

from collections.abc import Callable

from rulecard.engine import lifecycle, periods
from rulecard.engine.clauses import Data, frames
from rulecard.engine.groups import Compile
from rulecard.engine.notes import Named, NotTheirs
from rulecard.engine.noting import shown
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Arrival, Frame, Queue, Run
from rulecard.engine.state import Copy
from rulecard.model import limits
from rulecard.model.checked.declarations import Moment
from rulecard.model.checked.expressions import Expression, constant
from rulecard.model.pack import Pack
from rulecard.model.types import Value
from rulecard.model.vocabulary import Field

Happen = Callable[[Run, Data, str], Data]
"""Takes the fields that were given and the actor, and gives all the fields as the rules left them."""


def _defaults(moment: Moment) -> dict[str, Expression]:
    unasked = (each for each in moment.variables if not each.field.asked)
    return {each.name: node for each in unasked if (node := each.usually or each.starts)}


def _fixed_fields(moment: Moment) -> Data:
    return {name: found[0] for name, node in _defaults(moment).items() if (found := constant(node))}


def _bounded_fields(pack: Pack, moment: Moment) -> list[Field]:
    fields = (each.field if each.field.type else pack.facts[each.name] for each in moment.variables)
    return [each for each in fields if each.bounds]


def compile_moment(pack: Pack, name: str, compile_expression: Compile) -> Happen:
    moment = pack.meaning.moments[name]
    fixed = _fixed_fields(moment)
    worked_out = [(field, compile_expression(node)) for field, node in _defaults(moment).items() if field not in fixed]
    stated = [each.name for each in moment.variables if not each.field.type]
    bounded = _bounded_fields(pack, moment)
    started = pack.meaning.periods_started_by(name)
    reset = periods.reset_by(pack, started) if started else None
    has_question = {each.name for each in moment.variables if each.field.asks and each.name in fixed} - {*stated}
    is_plain = not (moment.actor or started or stated)

    def happen(run: Run, given: Data, actor: str) -> Data:
        data = fixed | given
        if worked_out:
            frame = None
            for field, default in worked_out:
                if field not in data:
                    data[field] = default(frame := frame or Frame(run, None, data, actor))
        for each in bounded:
            if each.name in data:
                data[each.name] = each.within_bounds(data[each.name])
        if has_question and run.in_step and name in run.awaited:  # a step has no player's word for these
            data = {field: value for field, value in data.items() if field in given or field not in has_question}
        if is_plain and name not in run.awaited:
            return data
        run.nested += 1
        if run.nested > limits.CHAINED_ROLLS:
            most = limits.CHAINED_ROLLS
            raise Refusal("limit", f"One moment has led to another past the limit of {most}, most lately `{name}`.")
        if moment.actor:
            actor = _actor(Frame(run, None, data, actor), name, moment.actor) or actor
        if reset:
            periods.reset(Frame(run), reset)
        for field in stated:
            if field in data and (value := data.pop(field)) != run.facts.get(field, ...):
                run.set_fact(field, value)
        if started:
            _begin(run, name, started, data, actor)
        else:
            notify(run, name, data, actor)
        run.nested -= 1
        return data

    return happen


def fields_if_idle(pack: Pack, name: str) -> Data | None:
    """The moment's usual fields, if nothing comes of it unless a rule answers it."""
    moment = pack.meaning.moments[name]
    defaults = filter(None, (each.usually or each.starts for each in moment.variables))
    does_more = (
        moment.actor
        or _bounded_fields(pack, moment)
        or pack.meaning.periods_started_by(name)
        or not all(each.field.type for each in moment.variables)
        or not all(map(constant, defaults))
    )
    return None if does_more else _fixed_fields(moment)


def _actor(frame: Frame, moment: str, who: Expression) -> str:
    run = frame.run
    actor = run.program.expression(who)(frame)
    if run.nested == 1 and run.requested and run.player and actor != run.player:
        raise Refusal("not-yours", "", note=NotTheirs(moment, Named(shown(run, actor), who.type)))
    return str(actor or "")


def _begin(run: Run, moment: str, started: list[str], data: Data, actor: str) -> None:
    """A moment that starts periods first ends and starts the rules that go by them."""
    run.periods = counts = dict(run.periods)
    for period in started:
        counts[period] = counts.get(period, 0) + 1
    newest = run.gained
    late, answered = _turn_over(run, moment, started, actor) if run.copies else ((), ())
    if run.pack.longest_period in started:
        run.spent, run.raised = {}, frozenset()
    if moment in run.awaited:
        notify(run, moment, data, actor, None, lambda copy: copy.serial <= newest and copy.serial not in answered)
    for serial in late:
        if (copy := run.copies.get(serial)) and copy.status == "waiting":
            lifecycle.drop(run, copy, "lapsed")


def _turn_over(run: Run, moment: str, started: list[str], actor: str) -> tuple[list[int], set[int]]:
    """Gives the copies whose wait is over but that this very moment may yet trigger, and those that have
    answered it with their `on start` clause.
    """
    late, answered = [], set()
    afresh = run.pack.longest_period in started
    for copy in list(run.copies.values()):
        behaviour = run.pack.meaning.behaviour(copy.rule)
        kept = behaviour.lasts and behaviour.lasts.how == "forever"
        due = copy.period in started and run.periods[copy.period] >= copy.until
        if copy.serial not in run.copies or (afresh and kept):
            continue
        if afresh:
            in_force = copy.status == "active" and not any(each.once for each in behaviour.clauses)
            lifecycle.drop(run, copy, "spent" if in_force else "lapsed")
        elif due and copy.status == "active":
            lifecycle.spend(run, copy.serial, actor)
        elif due and behaviour.listens(copy.status) and moment in behaviour.triggers:
            late.append(copy.serial)
        elif due:
            lifecycle.drop(run, copy, "lapsed")
    if afresh:
        run.spent = {}
    for copy in list(run.copies.values()):
        behaviour = run.pack.meaning.behaviour(copy.rule)
        if run.copies.get(copy.serial) == copy and copy.status != "active" and behaviour.starts.period in started:
            lifecycle.start(run, copy.serial, actor)
            if "start" in behaviour.triggers:
                answered.add(copy.serial)
    return late, answered


def notify(
    run: Run,
    trigger: str,
    data: Data,
    actor: str,
    arrival: Arrival | None = None,
    listening: Callable[[Copy], bool] | None = None,
) -> None:
    """By rank. Gained rules of one rank act in the order that they were gained."""
    program = run.program
    queue = [(handler, 0) for handler in program.standing(trigger)]
    for copy in run.copies.values():
        compiled = program.rule(copy.rule)
        handlers = compiled.handlers.get(trigger)
        if handlers and compiled.behaviour.listens(copy.status) and (listening is None or listening(copy)):
            queue += [(handler, copy.serial) for handler in handlers]
    if not queue:
        return
    queue.sort(key=lambda pair: pair[0].rank)
    program.answer(run, trigger, queue, data, actor, arrival)


def answer(
    run: Run, trigger: str, queue: Queue, data: Data, actor: str, arrival: Arrival | None, bearer: Value = None
) -> None:
    """Each clause in turn. An ability acts for each thing that bears it, or else only for `bearer`."""
    moment = run.pack.meaning.moments.get(trigger)
    only_if = run.program.expression(moment.only_if) if moment and moment.only_if else None
    for handler, serial in queue:
        for frame in frames(run, handler, data, actor, serial, bearer):
            frame.arrival = arrival
            if (not serial or serial in run.copies) and (only_if is None or only_if(frame)):
                lifecycle.fire(frame, handler)
            if arrival and arrival.diverted:
                return
