"""A state as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rulecard.engine.state import NOT_BEGUN, Copy, Piles, Progress, State, Watch
from rulecard.engine.workspace import Workspace
from rulecard.game.values import plain
from rulecard.model.pack import Pack
from rulecard.model.types import Value

FORMAT = 1


_COUNTED, _REVEALED, _MADE = "?", "!", " made"


def state_to_json(state: State) -> dict[str, Any]:
    """`values` is a list of pairs, because its order tells which of two fields changed last."""
    later = {
        "progress": list(state.progress) if state.progress != NOT_BEGUN else None,
        "piles": {deck: list(map(list, piles)) for deck, piles in state.piles.items()},
    }
    return {
        "format": FORMAT,
        "values": [[key, plain(value)] for key, value in _keyed(state)],
        "copies": [list(copy) for copy in state.copies],
        "spent": [list(pair) for pair in state.spent.items()],
        "periods": dict(state.periods),
        "raised": sorted(" ".join(map(str, watch)) for watch in state.raised),
        "passing": list(state.passing),
        "gained": state.gained,
        "dice_rolled": state.dice_rolled,
    } | {key: value for key, value in later.items() if value}


def _keyed(state: State) -> Iterator[tuple[str, Value]]:
    """A thing's name holds its kind, `thing.field` a field, and `3.name` what copy 3 remembers."""
    for part in (state.facts, state.options, state.collections):
        yield from part.items()
    yield from ((kind + _MADE, number) for kind, number in state.made.items())
    for name, thing in state.things.items():
        yield name, thing.kind
        marks = {_COUNTED: thing.counted, _REVEALED: thing.revealed}
        yield from ((f"{name}.{mark}", True) for mark, is_set in marks.items() if is_set)
        yield from ((f"{name}.{key}", each) for key, each in thing.fields.items() if (name, key) not in state.changed)
    yield from ((f"{name}.{field}", state.things[name].fields[field]) for name, field in state.changed)
    yield from ((f"{serial}.{key}", each) for serial, kept in state.memory.items() for key, each in kept.items())


def _unkeyed(pack: Pack, values: dict[str, Value]) -> State:
    state = Workspace(State(), pack.meaning.ordered_fields)
    for key, value in values.items():
        owner, _, field = key.partition(".")
        if owner.isdecimal():
            state.memory = {**state.memory, int(owner): {**state.memory.get(int(owner), {}), field: value}}
        elif field:
            # A fact may still point at a thing that is gone, whose fields were then asked for again.
            kinds = (name for name, thing in pack.things.items() if thing.field(field))
            kind = _a(str, values[owner]) if owner in values else next(kinds)
            marked = field in (_COUNTED, _REVEALED)
            state.set_fields(owner, pack.things[kind].name, {} if marked else {field: value})
            if marked:
                thing = state.things[owner]
                state.put_thing(
                    owner, thing._replace(counted=True) if field == _COUNTED else thing._replace(revealed=True)
                )
        elif key in pack.facts:
            state.set_fact(key, value)
        elif key in pack.collections:
            state.collections = {**state.collections, key: _a(tuple, value)}
        elif key in pack.rules:
            state.set_option(key, bool(value))
        elif key.endswith(_MADE):
            state.made = {**state.made, key.removesuffix(_MADE): _a(int, value)}
        else:
            state.set_fields(key, pack.things[_a(str, value)].name, {})
    return state.state()


def _progress(step: Any, outcome: Any) -> Progress:
    return Progress(_a(str, step), None if outcome is None else _a(str, outcome))


def _names(names: Any) -> tuple[str, ...]:
    return tuple(_a(str, name) for name in _a(list, names))


def _watch(text: str) -> Watch:
    owner, _, rest = text.partition(" ")
    bearer, _, clause = rest.rpartition(" ")
    if not clause.isdecimal():
        raise TypeError
    return Watch(int(owner) if owner.isdecimal() else owner, bearer, int(clause))


def state_from_json(pack: Pack, data: Any) -> State:
    """Checks the shape and the rules' names, not that play could have led here. Raises `ValueError`."""
    try:
        if data["format"] != FORMAT:
            raise ValueError(f"This game's state is not in format {FORMAT}. Upgrade Rulecard.")
        state = replace(
            _unkeyed(pack, {_a(str, key): _value(value) for key, value in data["values"]}),
            copies=tuple(
                Copy(*(_a(kind, each) for kind, each in zip((int, str, str, str, int), copy, strict=True)))
                for copy in data["copies"]
            ),
            spent={_a(str, name): _a(int, count) for name, count in data["spent"]},
            periods={name: _a(int, count) for name, count in data["periods"].items()},
            raised=frozenset(_watch(_a(str, each)) for each in data["raised"]),
            passing=tuple(_a(str, each) for each in data["passing"]),
            gained=_a(int, data["gained"]),
            dice_rolled=_a(int, data["dice_rolled"]),
            progress=_progress(*data.get("progress", ("", None))),
            piles={deck: Piles(*map(_names, piles)) for deck, piles in data.get("piles", {}).items()},
        )
    except (AttributeError, KeyError, TypeError, RecursionError, StopIteration):
        raise ValueError("This game's state is damaged.") from None
    names = [*state.spent, *(copy.rule for copy in state.copies)]
    names += [card for piles in state.piles.values() for pile in piles for card in pile]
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
