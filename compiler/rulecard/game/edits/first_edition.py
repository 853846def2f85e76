"""How edition 1 carried a game over: by name alone, dropping what did not fit. Its logs replay only this way."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from rulecard.engine.program import program_of
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs, Run
from rulecard.engine.state import Slot, State
from rulecard.engine.step import first_state
from rulecard.game.values import accept, plain
from rulecard.model.pack import Pack
from rulecard.model.types import Value
from rulecard.model.vocabulary import FOREVER


def carried_by_name(state: State, old: Pack, new: Pack) -> State:
    run, meaning = Run(program_of(new), first_state(new), Inputs()), new.meaning

    def carry(slot: Slot, known: Mapping[str, Value]) -> None:
        with suppress(Refusal):
            if (value := known.get(slot.variable.name)) is not None:
                run.store(slot, accept(run, slot.variable.type, plain(value), slot.variable.name))

    for fact in meaning.facts.values():
        if fact.field.lasts == FOREVER:
            carry(Slot("fact", fact), state.facts)
    for member in new.members.values():
        kind = new.collections[member.collection].name
        for field in meaning.things[kind].variables:
            if field.field.lasts == FOREVER and member.name in state.things:
                carry(Slot("field", field, member.name, kind), state.things[member.name].fields)
    for name, on in state.options.items():
        if on != old.rules[name].switched_on and name in run.options:
            run.set_option(name, on)
    for copy in state.copies:
        behaviour = meaning.behaviour(copy.rule) if copy.rule in new.rules else None
        if behaviour and behaviour.rule.table and behaviour.lasts and behaviour.lasts.how == FOREVER:
            run.copies[copy.serial] = copy
            for field in behaviour.memory:
                carry(Slot("memory", field, copy=copy.serial), state.memory.get(copy.serial, {}))
    return replace(run.state(), periods=state.periods, gained=state.gained, dice_rolled=state.dice_rolled)
