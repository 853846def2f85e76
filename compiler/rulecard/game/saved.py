"""A state as JSON, and what of it goes on into a game with other rules."""

from dataclasses import replace
from typing import Any

from rulecard.engine.program import program_of
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs, Run
from rulecard.engine.state import Copy, State
from rulecard.engine.step import first_state
from rulecard.engine.values import accept, plain
from rulecard.model.pack import Pack
from rulecard.model.types import Value
from rulecard.model.vocabulary import FOREVER, Field

FORMAT = 1


def state_to_json(state: State) -> dict[str, Any]:
    """`values` is a list of pairs, because its order is part of the state."""
    return {
        "format": FORMAT,
        "values": [[key, plain(value)] for key, value in state.values.items()],
        "copies": [list(copy) for copy in state.copies],
        "spent": [list(pair) for pair in state.spent.items()],
        "periods": dict(state.periods),
        "raised": sorted(state.raised),
        "passing": list(state.passing),
        "gained": state.gained,
        "dice_rolled": state.dice_rolled,
    }


def state_from_json(pack: Pack, data: Any) -> State:
    """Checks the shape and the rules' names, not that play could have led here. Raises `ValueError`."""
    try:
        if data["format"] != FORMAT:
            raise ValueError(f"This game's state is not in format {FORMAT}. Upgrade Rulecard.")
        state = State(
            {_a(str, key): _value(value) for key, value in data["values"]},
            tuple(
                Copy(*(_a(kind, each) for kind, each in zip((int, str, str, str, int), copy, strict=True)))
                for copy in data["copies"]
            ),
            {_a(str, name): _a(int, count) for name, count in data["spent"]},
            {name: _a(int, count) for name, count in data["periods"].items()},
            frozenset(_a(str, each) for each in data["raised"]),
            tuple(_a(str, each) for each in data["passing"]),
            _a(int, data["gained"]),
            _a(int, data["dice_rolled"]),
        )
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise ValueError("This game's state is damaged.") from None
    names = [*state.spent, *(copy.rule for copy in state.copies)]
    if any(name not in pack.rules for name in names):
        raise ValueError("This game's state names a rule that its pack does not have.")
    return state


def _a(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def _value(value: Any) -> Value:
    if isinstance(value, list):
        return tuple(map(_value, value))
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError


def carried_over(state: State, old: Pack, new: Pack) -> State:
    """A new game of `new` with whatever lasts forever and still fits. Signal the longest period's start next."""
    program = program_of(new)
    run = Run(program, first_state(new), Inputs())

    def carry(field: Field, key: str) -> None:
        try:
            if (value := state.values[key]) is not None:
                run.write(key, accept(run, field.type, plain(value), key))
        except (KeyError, Refusal):
            pass

    for fact in new.facts.values():
        if fact.lasts == FOREVER:
            carry(fact, fact.name)
    for member in new.members.values():
        for field in new.collections[member.collection].fields:
            if field.lasts == FOREVER:
                carry(field, f"{member.name}.{field.name}")
    for name, rule in old.rules.items():
        switched_in_play = rule.kind == "option" and state.values.get(name) != rule.switched_on
        if switched_in_play and name in new.rules and new.rules[name].kind == "option":
            run.write(name, state.values.get(name))
    for copy in state.copies:
        behaviour = program.ready(copy.rule).behaviour if copy.rule in new.rules else None
        if behaviour and behaviour.rule.table and behaviour.lasts and behaviour.lasts.how == FOREVER:
            run.copies[copy.serial] = copy
            for field in behaviour.memory:
                carry(field, f"{copy.serial}.{field.name}")
    return replace(run.state(), periods=state.periods, gained=state.gained, dice_rolled=state.dice_rolled)
