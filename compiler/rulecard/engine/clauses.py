"""Runs one clause: for whom, whether it applies, and what it does."""

from collections.abc import Iterable, Iterator

from rulecard.engine.noting import show_dice
from rulecard.engine.run import Frame, Handler, Run
from rulecard.engine.slots import read
from rulecard.engine.state import Slot
from rulecard.model import types as t
from rulecard.model.checked.expressions import BEARER, RESULT, THIS

Data = dict[str, t.Value]
"""The known fields of a moment."""


def frames(run: Run, handler: Handler, data: Data, actor: str, serial: int, only: t.Value = None) -> Iterable[Frame]:
    """One for a rule that is in force; for an ability, one for each thing in play that bears it."""
    if (rule := handler.rule).kind == "ability":
        return _for_bearers(run, handler, data, actor, only)
    if rule.kind == "option" and not run.options[rule.name]:
        return ()
    frame = Frame(run, rule, data, actor, serial)
    frame.locals[THIS] = rule.name
    if rule.table:
        frame.locals[RESULT] = rule.number
    return (frame,)


def _for_bearers(run: Run, handler: Handler, data: Data, actor: str, only: t.Value) -> Iterator[Frame]:
    rule, bearers, meaning = handler.rule, run.pack.bearers, run.meaning
    assert bearers
    field, role = bearers.field_of_type(t.list_of(t.ABILITY)), handler.clause.role
    assert field
    variable = meaning.things[bearers.name].fields[field.name]
    for bearer in (data.get(role),) if role else (only,) if only else run.collections[bearers.plural]:
        run.count()
        if bearer in run.collections[bearers.plural]:
            frame = Frame(run, rule, data, actor)
            abilities = read(frame, Slot("field", variable, str(bearer), bearers.name))
            if abilities and isinstance(abilities, tuple) and rule.name in meaning.with_included(abilities):
                frame.locals[BEARER] = bearer
                yield frame


def applies(frame: Frame, handler: Handler) -> bool:
    frame.run.count(handler.size)
    frame.at = handler.clause.at
    in_force, condition = handler.applies, handler.condition
    holds = bool((in_force is None or in_force(frame)) and (condition is None or condition(frame)))
    if not holds and frame.run.unclaimed:
        show_dice(frame, nothing_happens=True)
    return holds


def act(frame: Frame, handler: Handler) -> None:
    run = frame.run
    outer, run.details = run.details, None
    handler.body(frame)
    show_dice(frame)
    run.details = outer
