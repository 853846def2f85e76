"""What the start of a period forgets, and the state that a game starts in."""

from collections.abc import Iterable
from typing import NamedTuple

from rulecard.engine.run import Frame, Run
from rulecard.engine.secrets import items_of
from rulecard.engine.state import NOT_BEGUN, Slot
from rulecard.model.checked.expressions import OWN_THING, Expression, constant
from rulecard.model.checked.rules import Variable
from rulecard.model.meaning.starting import MADE, Start
from rulecard.model.pack import Pack
from rulecard.model.types import Value, element_of
from rulecard.model.vocabulary import FOREVER


class Constants(NamedTuple):
    """Fields of one thing that start as constants, and so are set together."""

    kind: str
    thing: str
    values: dict[str, Value]


class Reset(NamedTuple):
    """What goes back to how it starts."""

    afresh: bool  # things that play has made go too
    facts: tuple[str, ...]
    fields: dict[str, frozenset[str]]  # by the kind of thing
    starts: list[tuple[Start, Expression] | Constants]


def reset_by(pack: Pack, started: list[str] | None) -> Reset | None:
    """What lasts no longer once these periods begin, if anything. No periods at all stands for a new game."""
    afresh, meaning = started is None or pack.longest_period in started, pack.meaning

    def over(variables: Iterable[Variable]) -> list[str]:
        lasting = ((each.name, each.field.lasts) for each in variables)
        return [
            name for name, lasts in lasting if started is None or (lasts != FOREVER and (afresh or lasts in started))
        ]

    facts = dict.fromkeys(over(meaning.facts.values()))
    fields = {kind: frozenset(names) for kind, thing in meaning.things.items() if (names := over(thing.variables))}
    starts: list[tuple[Start, Expression] | Constants] = []
    for start, value in meaning.starts.items():
        if start.name not in (fields.get(start.kind, ()) if start.kind else facts):
            continue
        last = starts[-1] if starts else None
        if not (start.kind and (fixed := constant(value))):
            starts.append((start, value))
        elif isinstance(last, Constants) and (last.kind, last.thing) == (start.kind, start.thing):
            last.values[start.name] = fixed[0]
        else:
            starts.append(Constants(start.kind, start.thing, {start.name: fixed[0]}))
    return Reset(afresh, tuple(facts), fields, starts) if afresh or facts or fields else None


def new_game(frame: Frame) -> None:
    run = frame.run
    run.options = {rule.name: rule.switched_on for rule in run.pack.rules.values() if rule.kind == "option"}
    for member in run.pack.members.values():
        run.set_fields(member.name, run.pack.collections[member.collection].name, {})
    if everything := reset_by(run.pack, None):
        reset(frame, everything)


def reset(frame: Frame, what: Reset) -> None:
    """The frame is left at the value in hand, should working it out be refused."""
    run, pack = frame.run, frame.run.pack
    if what.afresh:
        passing = set(run.passing)
        run.forget_things(gone := {name for name in run.things if name not in pack.members and name not in passing})
        if gone and pack.edition > 1:
            _forget_pointers(run, gone)
        run.made, run.collections, run.progress, run.piles = {}, pack.listed, NOT_BEGUN, {}
    run.forget_facts(what.facts)
    in_play: dict[tuple[str, str], list[str]] = {}
    for kind, fields in what.fields.items():
        for name in map(str, run.collections[pack.things[kind].plural]):
            run.forget_fields(name, fields)
            if run.program.guards_secrets and pack.things[kind].secret_to in fields:
                run.put_thing(name, run.things[name]._replace(revealed=False))
            in_play.setdefault((kind, name if name in pack.members else MADE), []).append(name)
    for each in what.starts:
        if isinstance(each, Constants):
            for name in in_play.get((each.kind, each.thing), ()):
                run.set_fields(name, each.kind, each.values)
            continue
        start, value = each
        frame.at, code = value.at, run.program.expression(value)
        if not start.kind:
            run.set_fact(start.name, pack.facts[start.name].within_bounds(code(frame)))
        for name in in_play.get((start.kind, start.thing), ()):
            frame.locals[OWN_THING] = name
            field = pack.meaning.things[start.kind].fields[start.name].field
            run.set_fields(name, start.kind, {start.name: field.within_bounds(code(frame))})


def _forget_pointers(run: Run, gone: set[str]) -> None:
    """The names of things that are gone will be used again, so whatever lasts must let go of them."""
    meaning = run.meaning
    slots = [(Slot("fact", each), run.facts) for each in meaning.facts.values()]
    for name, thing in run.things.items():
        slots += [
            (Slot("field", each, name, thing.kind), thing.fields) for each in meaning.things[thing.kind].variables
        ]
    for serial, copy in run.copies.items():
        kept = run.memory.get(serial, {})
        slots += [(Slot("memory", each, copy=serial), kept) for each in meaning.behaviour(copy.rule).memory]
    for slot, known in slots:
        value, kind = known.get(slot.variable.name), slot.variable.type
        if (element_of(kind) or kind) in run.pack.things and not gone.isdisjoint(items_of(value)):
            run.store(slot, tuple(each for each in value if each not in gone) if isinstance(value, tuple) else None)
