"""Reading and writing facts and fields. What is unknown is asked for, never taken as false."""

from collections.abc import Mapping
from typing import NamedTuple

from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Frame, Run, Unknown
from rulecard.engine.state import ANONYMOUS
from rulecard.engine.values import accept, natural_default, options, words_for
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.vocabulary import Field, Moment, Thing
from rulecard.wording.lexicon import Subject


class Slot(NamedTuple):
    """One place that holds a value. `key` is its key in the state, or "" for a moment's field."""

    field: Field
    key: str = ""
    thing: str = ""
    kind: Thing | None = None
    moment: Moment | None = None


def subject(frame: Frame, slot: Slot) -> Subject:
    run = frame.run

    def other_field(name: str) -> str:
        field = slot.moment.field(name) if slot.moment else None
        if field and not field.type:
            return words_for(run, run.values.get(name), run.pack.facts[name].type)
        return words_for(run, frame.data.get(name), field.type) if field else name

    return Subject(slot.field, words_for(run, slot.thing, slot.kind.name) if slot.kind else "", other_field)


def read(frame: Frame, slot: Slot) -> t.Value:
    run = frame.run
    if slot.kind and slot.kind.secret_to not in ("", slot.field.name) and run.hidden(slot.thing, run.player):
        run.saw_secret = True
    try:
        return run.values[slot.key] if slot.key else frame.data[slot.field.name]
    except KeyError:
        if slot.kind and run.probing:
            raise Unknown from None
    if slot.moment and slot.field.counted_by:
        return _counted(frame, slot.moment, slot.field, ())
    value = _ask(frame, slot)
    write(frame, slot, value)
    return value


def peek(frame: Frame, slot: Slot) -> t.Value:
    """The value if it is known, without asking."""
    return frame.run.values.get(slot.key) if slot.key else frame.data.get(slot.field.name)


def write(frame: Frame, slot: Slot, value: t.Value) -> None:
    if slot.key:
        frame.run.write(slot.key, value)
        return
    field, moment = slot.field, slot.moment
    frame.data[field.name] = value
    if field.counted_by:
        frame.data[field.counted_by] = len(value) if isinstance(value, tuple) else 0
    for other in moment.fields if moment else ():
        if moment and other.counted_by == field.name:
            frame.data[field.name] = max(value, 0) if isinstance(value, int) else 0
            if isinstance(members := frame.data.get(other.name), tuple):
                _counted(frame, moment, other, members)


def _ask(frame: Frame, slot: Slot) -> t.Value:
    run, field = frame.run, slot.field

    def question() -> Question:
        inside = Frame(run, data=frame.data)
        inside.locals["it 0"] = slot.thing
        usual = (
            run.program.expression(field.usually)(inside) if field.usually else natural_default(run.pack, field.type)
        )
        secret = run.hidden(slot.thing, frame.actor)
        text = (Subject(field, f"a hidden {slot.kind.name}") if secret and slot.kind else subject(frame, slot)).question
        return Question(
            "fact",
            text,
            frame.actor,
            name=slot.key or field.name,
            type=field.type,
            default=None if run.hidden(usual, frame.actor) else usual,
            options=options(run, field.type),
        )

    if run.asking > 8:
        raise Refusal("limit", f"The usual value of `{field.name}` depends on itself.")
    run.asking += 1
    sender, run.player = run.player, frame.actor  # what is on offer is what the one who answers may see
    try:
        answer = run.answer(question)
        if answer is None and natural_default(run.pack, field.type) is None:
            return None
        return accept(run, field.type, answer, "The answer", "bad-answer")
    finally:
        run.asking -= 1
        run.player = sender


def _counted(frame: Frame, moment: Moment, field: Field, members: tuple[t.Value, ...]) -> tuple[t.Value, ...]:
    """Make a list as long as its count, with things whose fields are unknown."""
    run = frame.run
    counter = moment.field(field.counted_by)
    assert counter
    count = read(frame, Slot(counter, moment=moment))
    wanted = max(count, 0) if isinstance(count, int) else 0
    if wanted > limits.THINGS:
        raise Refusal("limit", f"`{counter.name}` is past the limit of {limits.THINGS:,} things.")
    thing = run.pack.things[t.element_of(field.type)]
    more = [make_thing(run, thing, {ANONYMOUS: True}, passing=True) for _ in range(wanted - len(members))]
    frame.data[field.name] = result = (*members, *more)[:wanted]
    return result


def make_thing(run: Run, thing: Thing, given: Mapping[str, t.Value], passing: bool = False) -> str:
    """A `passing` thing belongs to a moment, and is gone by the next step."""
    run.count(len(thing.fields) + 1)
    if passing:
        name = f"{thing.name} {len(run.passing) + 1}"
        run.passing += (name,)
    else:
        name = _unused_name(run, thing)
    fill_in(run, thing, name, given, thing.fields)
    return name


def _unused_name(run: Run, thing: Thing) -> str:
    counter = f"{thing.name} made"
    number = run.values.get(counter)
    number = number + 1 if isinstance(number, int) else 1
    while (name := f"{thing.name}_{number}") in run.values or name in run.pack.facts:
        number += 1
    run.write(counter, number)
    run.new_values += ((counter, number),)
    return name


def fill_in(run: Run, thing: Thing, name: str, given: Mapping[str, t.Value], fields: tuple[Field, ...]) -> None:
    """Give a thing the values given, and else those that these fields start with. The rest of them are unknown."""
    frame = Frame(run)
    frame.locals["it 0"] = name
    if name in run.values:
        run.forget(*(f"{name}.{each.name}" for each in fields))
    values = {name: thing.name} | {
        f"{name}.{field}": value for field, value in given.items() if f"{name}.{field}" not in run.values
    }
    for key, value in values.items():
        run.write(key, value)
    for field in fields:
        if field.starts and field.name not in given:
            values[key := f"{name}.{field.name}"] = value = run.program.expression(field.starts)(frame)
            run.write(key, value)
    run.new_values += tuple(values.items())
