"""Reading and writing facts and fields. What is unknown is asked for, never taken as false."""

from collections.abc import Mapping
from typing import assert_never

from rulecard.engine.effects import Made
from rulecard.engine.notes import ValueWanted
from rulecard.engine.noting import shown, where
from rulecard.engine.questions import Option, Question, Refusal
from rulecard.engine.run import Frame, Run, Unknown
from rulecard.engine.secrets import face_down
from rulecard.engine.state import Slot, ThingState
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked.declarations import Thing
from rulecard.model.checked.expressions import OWN_THING, Constant
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field

_DEEPEST_USUAL_VALUE = 8
_NOTHING_KNOWN: Mapping[str, t.Value] = {}


def _known(frame: Frame, slot: Slot) -> Mapping[str, t.Value]:
    """The known values among which the slot's would be."""
    run = frame.run
    match slot.part:
        case "moment":
            return frame.data
        case "fact":
            return run.facts
        case "field":
            return thing.fields if (thing := run.things.get(slot.owner)) else _NOTHING_KNOWN
        case "collection":
            return run.collections
        case "memory":
            return run.memory.get(slot.copy, _NOTHING_KNOWN)
        case _:
            assert_never(slot.part)


def read(frame: Frame, slot: Slot) -> t.Value:
    run, variable = frame.run, slot.variable
    if slot.kind and (secret_to := run.pack.things[slot.kind].secret_to):
        # Anyone may know whose a hidden thing is, but not who has the one that a rule names.
        by_name = run.program.guards_secrets and slot.owner not in frame.locals.values()
        if variable.name != secret_to or (by_name and slot.owner in run.pack.members):
            run.saw_secret |= run.hidden(slot.owner, run.player)
    if variable.name in (known := _known(frame, slot)):
        return known[variable.name]
    if slot.part == "memory":  # it has its starting value until it is first written
        return variable.field.within_bounds(run.program.expression(variable.starts)(frame)) if variable.starts else None
    if slot.kind and run.probing:
        raise Unknown
    if variable.field.counted_by:
        return _counted(frame, slot, ())
    value = _ask(frame, slot)
    write(frame, slot, value)
    return value


def peek(frame: Frame, slot: Slot) -> t.Value:
    """The value if it is known, without asking."""
    return _known(frame, slot).get(slot.variable.name)


def write(frame: Frame, slot: Slot, value: t.Value) -> None:
    if slot.part != "moment":
        frame.run.store(slot, value)
        return
    field = slot.variable.field
    frame.data[field.name] = value
    if field.counted_by:
        frame.data[field.counted_by] = len(value) if isinstance(value, tuple) else 0
    for other in frame.run.meaning.moments[slot.owner].counted_by.get(field.name, ()):
        frame.data[field.name] = max(value, 0) if isinstance(value, int) else 0
        if isinstance(members := frame.data.get(other.name), tuple):
            _counted(frame, Slot("moment", other, slot.owner), members)


def _ask(frame: Frame, slot: Slot) -> t.Value:
    run, variable = frame.run, slot.variable

    def question() -> Question:
        inside = Frame(run, data=frame.data)
        inside.locals[OWN_THING] = slot.owner
        usual = natural_default(run.pack, variable.type)
        hidden = bool(slot.kind) and run.hidden(slot.owner, frame.actor)
        if variable.usually and (not hidden or isinstance(variable.usually, Constant)):
            usual = run.program.expression(variable.usually)(inside)
        values = values_of(run, variable.type)
        return Question(
            "fact",
            ValueWanted(where(frame, slot, frame.actor), hidden, tuple(shown(run, each) for each in values)),
            frame.actor,
            name=f"{'hidden' if hidden else slot.owner}.{variable.name}" if slot.kind else variable.name,
            type=variable.type,
            default=face_down(variable.field.within_bounds(usual), run.keeper, frame.actor),
            options=tuple(option(run.pack, each, variable.type) for each in values),
        )

    if run.asking > _DEEPEST_USUAL_VALUE:
        raise Refusal("limit", f"The usual value of `{variable.name}` depends on itself.")
    run.asking += 1
    sender, run.player = run.player, frame.actor  # what is on offer is what the one who answers may see
    try:
        answer = run.answer(question)
        if answer is None and natural_default(run.pack, variable.type) is None:
            return None
        return in_bounds(variable.field, run.reader.value(run, variable.type, answer), "bad-answer")
    finally:
        run.asking -= 1
        run.player = sender


def in_bounds(field: Field, value: t.Value, code: str) -> t.Value:
    """What a player says is refused where a rule's change would be stopped at the end."""
    if field.bounds and field.within_bounds(value) != value:
        raise Refusal(
            code, f"`{field.name}` runs from {field.bounds.low} to {field.bounds.high}, so it can't be {value}."
        )
    return value


def values_of(run: Run, kind: str) -> list[t.Value]:
    """The values that a player may name, for the types that have a list of them."""
    pack = run.pack
    if scale := pack.scales.get(kind):
        return [each.name for each in scale.values]
    if thing := pack.things.get(kind):
        return [each for each in run.collections.get(thing.plural, ()) if not run.hidden(each, run.player)]
    if kind in (t.RULE, t.ABILITY):
        return [rule.name for rule in pack.rules.values() if kind == t.RULE or rule.kind == "ability"]
    return []


def option(pack: Pack, value: t.Value, kind: str) -> Option:
    rule = pack.rules.get(str(value)) if kind in (t.RULE, t.ABILITY) else None
    return Option(value, "", rule.ref if rule else "")


def natural_default(pack: Pack, kind: str) -> t.Value:
    """The ordinary answer for a field that declares none."""
    if scale := pack.scales.get(kind):
        return scale.values[0].name
    if thing := pack.things.get(kind):
        return next(iter(pack.listed[thing.plural]), None)
    empty: dict[str, t.Value] = {t.NUMBER: 0, t.MODIFIER: 0, t.YES_NO: False, t.TEXT: ""}
    return () if t.element_of(kind) else empty.get(kind)


def _counted(frame: Frame, slot: Slot, members: tuple[t.Value, ...]) -> tuple[t.Value, ...]:
    """Make a list as long as its count, with things whose fields are unknown."""
    run, meaning, variable = frame.run, frame.run.meaning, slot.variable
    counter = meaning.moments[slot.owner].fields[variable.field.counted_by]
    count = read(frame, Slot("moment", counter, slot.owner))
    wanted = max(count, 0) if isinstance(count, int) else 0
    if wanted > limits.THINGS:
        raise Refusal("limit", f"`{counter.name}` is past the limit of {limits.THINGS:,} things.")
    thing = meaning.things[t.element_of(variable.type)]
    more = [make_thing(run, thing, {}, passing=True, counted=True) for _ in range(wanted - len(members))]
    frame.data[variable.name] = result = (*members, *more)[:wanted]
    return result


def make_thing(
    run: Run, thing: Thing, given: Mapping[str, t.Value], passing: bool = False, counted: bool = False
) -> str:
    """A `passing` thing belongs to a moment, and is gone by the next step."""
    run.count(len(thing.variables) + 1)
    if passing:
        name = f"{thing.name} {len(run.passing) + 1}"
        run.passing += (name,)
    else:
        name = _unused_name(run, thing.name)
    run.put_thing(name, ThingState(thing.name, _NOTHING_KNOWN, counted))
    values = {name: thing.fields[name].field.within_bounds(value) for name, value in given.items()}
    for field, starts in run.meaning.starts_of_made[thing.name]:
        if field in given:
            continue
        if isinstance(starts, Constant):
            values[field] = starts.value
            continue
        run.set_fields(name, thing.name, values)  # it may go by the fields before it
        frame = Frame(run)
        frame.locals[OWN_THING] = name
        values = {field: thing.fields[field].field.within_bounds(run.program.expression(starts)(frame))}
    run.set_fields(name, thing.name, values)
    run.new_things += (Made(name, run.things[name], run.made.get(thing.name, 0)),)
    return name


def _unused_name(run: Run, kind: str) -> str:
    number, pack = run.made.get(kind, 0) + 1, run.pack
    taken = (run.things, pack.facts, run.options, run.collections)
    while any(f"{kind}_{number}" in names for names in taken):
        number += 1
    run.made = {**run.made, kind: number}
    return f"{kind}_{number}"
