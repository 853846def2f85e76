"""Lets the rules answer a moment, in the declared order."""

from collections.abc import Callable, Collection, Container
from math import inf
from typing import NoReturn

from rulecard.engine import lifecycle, periods
from rulecard.engine.clauses import Data, frames
from rulecard.engine.groups import Compile
from rulecard.engine.notes import Named, NotTheirs
from rulecard.engine.noting import shown
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Arrival, Frame, Queue, Run
from rulecard.engine.source import Source, indented
from rulecard.model import limits
from rulecard.model.checked.declarations import Moment
from rulecard.model.checked.expressions import Expression, MomentField, Not, constant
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


def compile_moment(pack: Pack, name: str, compile_expression: Compile, given: Container[str] = ()) -> Happen:
    """`given` are fields that it is sure to be given."""
    moment, py = pack.meaning.moments[name], Source()
    fixed, this = _fixed_fields(moment), py.name(name)
    stated = [each.name for each in moment.variables if not each.field.type]
    started = pack.meaning.periods_started_by(name)
    lines = [f"data = {py.name(fixed)} | given"]
    for field, node in _defaults(moment).items():
        if field not in fixed and field not in given:
            key, default = py.name(field), py.name(compile_expression(node))
            lines.append(f"if {key} not in data: data[{key}] = {default}({py.name(Frame)}(run, None, data, actor))")
    for each in _bounded_fields(pack, moment):
        key = py.name(each.name)
        lines.append(f"if {key} in data: data[{key}] = {py.name(each.within_bounds)}(data[{key}])")
    if has_question := {each.name for each in moment.variables if each.field.asks and each.name in fixed} - {*stated}:
        lines.append(
            f"if run.in_step and {this} in run.awaited: data = {py.name(_unsaid)}(data, given, {py.name(has_question)})"
        )
    deeper = ["run.nested += 1", f"if run.nested > {limits.CHAINED_ROLLS}: {py.name(_too_deep)}({this})"]
    if moment.actor:
        lines.append(f"actor = {py.name(_actor)}(run, data, actor, {this}, {py.name(moment.actor)})")
    if reset := periods.reset_by(pack, started) if started else None:
        lines.append(f"{py.name(periods.reset)}({py.name(Frame)}(run), {py.name(reset)})")
    for field, key in zip(stated, map(py.name, stated), strict=True):
        is_there = "" if field in given else f"{key} in data and "
        lines.append(f"if {is_there}(it := data.pop({key})) != run.facts.get({key}, ...): run.set_fact({key}, it)")
    answer, is_heard = f"{py.name(notify)}(run, {this}, data, actor)", f"{this} in run.awaited"
    if started:
        counts = ", ".join(f"{key}: run.periods.get({key}, 0) + 1" for key in map(py.name, started))
        lines.append(f"run.periods = {{**run.periods, {counts}}}")
        afresh = pack.longest_period in started
        answer = f"{py.name(_begin)}(run, {this}, {py.name(started)}, {afresh}, data, actor)"
        is_heard = "True" if afresh else f"run.copies or {is_heard}"
    lines += [f"if {is_heard}:", *indented([*deeper, answer, "run.nested -= 1"]), "return data"]
    return py.function(lines, "run, given, actor")


def _unsaid(data: Data, given: Data, has_question: set[str]) -> Data:
    """Less the usual values for which a step of play has no player's word."""
    return {field: value for field, value in data.items() if field in given or field not in has_question}


def _too_deep(moment: str) -> NoReturn:
    most = limits.CHAINED_ROLLS
    raise Refusal("limit", f"One moment has led to another past the limit of {most}, most lately `{moment}`.")


def fields_if_idle(pack: Pack, name: str, given: Collection[str] | None) -> Data | None:
    """The moment's usual fields, if nothing comes of it unless a rule answers it.

    Where nobody will read them, a field that only goes by those that are `given` need not be worked out.
    """
    moment = pack.meaning.moments[name]

    def is_idle(node: Expression) -> bool:
        while isinstance(node, Not) and given is not None:
            node = node.operand
        return bool(constant(node)) or (isinstance(node, MomentField) and node.name in (given or ()))

    does_more = (
        moment.actor
        or _bounded_fields(pack, moment)
        or pack.meaning.periods_started_by(name)
        or not all(each.field.type for each in moment.variables)
        or not all(map(is_idle, filter(None, (each.usually or each.starts for each in moment.variables))))
    )
    return None if does_more else _fixed_fields(moment)


def _actor(run: Run, data: Data, sender: str, moment: str, who: Expression) -> str:
    actor = run.program.expression(who)(Frame(run, None, data, sender))
    if not run.nested and run.requested and run.player and actor != run.player:
        raise Refusal("not-yours", "", note=NotTheirs(moment, Named(shown(run, actor), who.type)))
    return str(actor or "") or sender


def _begin(run: Run, moment: str, started: list[str], afresh: bool, data: Data, actor: str) -> None:
    """A moment that starts periods first ends and starts the rules that go by them."""
    newest = run.gained
    late = _end_the_old(run, moment, started, afresh, actor)
    if afresh:
        run.spent = {}
    answered = _start_the_new(run, started, actor)
    if afresh:
        run.spent, run.raised = {}, frozenset()
    if moment in run.awaited:
        notify(run, moment, data, actor, None, newest, answered)
    for serial in late:
        if (copy := run.copies.get(serial)) and copy.status == "waiting":
            lifecycle.drop(run, copy, "lapsed")


def _end_the_old(run: Run, moment: str, started: list[str], afresh: bool, actor: str) -> list[int]:
    """Gives the copies whose wait is over, but that this very moment may yet trigger."""
    late = []
    for copy in [*run.copies.values()]:
        is_due = afresh or (copy.period in started and run.periods[copy.period] >= copy.until)
        if not is_due or copy.serial not in run.copies:
            continue
        behaviour = run.meaning.behaviour(copy.rule)
        if afresh:
            if not (behaviour.lasts and behaviour.lasts.how == "forever"):
                in_force = copy.status == "active" and not any(each.once for each in behaviour.clauses)
                lifecycle.drop(run, copy, "spent" if in_force else "lapsed")
        elif copy.status == "active":
            lifecycle.spend(run, copy.serial, actor)
        elif behaviour.listens(copy.status) and moment in behaviour.triggers:
            late.append(copy.serial)
        else:
            lifecycle.drop(run, copy, "lapsed")
    return late


def _start_the_new(run: Run, started: list[str], actor: str) -> list[int]:
    """Gives the copies that have answered the moment with their `on start` clause."""
    answered = []
    for copy in [*run.copies.values()]:
        if copy.status != "active":
            behaviour = run.meaning.behaviour(copy.rule)
            if behaviour.starts.period in started and run.copies.get(copy.serial) == copy:
                lifecycle.start(run, copy.serial, actor)
                if "start" in behaviour.triggers:
                    answered.append(copy.serial)
    return answered


def notify(
    run: Run,
    trigger: str,
    data: Data,
    actor: str,
    arrival: Arrival | None = None,
    newest: float = inf,
    answered: Container[int] = (),
) -> None:
    """By rank. Gained rules of one rank act in the order that they were gained, up to the `newest`."""
    program = run.program
    queue = [*program.standing(trigger)]
    for serial, copy in run.copies.items():
        compiled = program.rule(copy.rule)
        handlers = compiled.handlers.get(trigger)
        if handlers and compiled.behaviour.listens(copy.status) and serial <= newest and serial not in answered:
            for handler in handlers:
                queue.append((handler, serial))
    if len(queue) > 1:
        queue.sort(key=lambda pair: pair[0].rank)
    if queue:
        program.answer(run, trigger, queue, data, actor, arrival)


def answer(
    run: Run, trigger: str, queue: Queue, data: Data, actor: str, arrival: Arrival | None, bearer: Value = None
) -> None:
    """Each clause in turn. An ability acts for each thing that bears it, or else only for `bearer`."""
    moment = run.meaning.moments.get(trigger)
    only_if = run.program.expression(moment.only_if) if moment and moment.only_if else None
    for handler, serial in queue:
        for frame in frames(run, handler, data, actor, serial, bearer):
            frame.arrival = arrival
            if (not serial or serial in run.copies) and (only_if is None or only_if(frame)):
                lifecycle.fire(frame, handler)
            if arrival and arrival.diverted:
                return
