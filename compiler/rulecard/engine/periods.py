"""What the start of a period forgets, and the state that a game starts in."""

from typing import NamedTuple

from rulecard.engine.run import Frame, Run
from rulecard.engine.slots import fill_in
from rulecard.engine.values import collection
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER, Field, Thing


class Reset(NamedTuple):
    """The facts, and the fields of each kind of thing, that go back to how they start."""

    afresh: bool  # things that play has made go too
    facts: tuple[Field, ...]
    things: tuple[tuple[Thing, tuple[Field, ...]], ...]


def periods_started_by(pack: Pack, moment: str) -> list[str]:
    """A period's start is also the start of each period within it."""
    started = [period.name for period in pack.periods.values() if period.moment == moment]
    for name in started:
        started += [
            period.name for period in pack.periods.values() if period.within == name and period.name not in started
        ]
    return started


def reset_by(pack: Pack, started: list[str] | None) -> Reset | None:
    """What lasts no longer once these periods begin, if anything. No periods at all stands for a new game."""
    afresh = started is None or pack.longest_period in started

    def over(field: Field) -> bool:
        return started is None or (field.lasts != FOREVER and (afresh or field.lasts in started))

    things = [(thing, tuple(filter(over, thing.fields))) for thing in pack.things.values()]
    found = Reset(afresh, tuple(filter(over, pack.facts.values())), tuple(each for each in things if afresh or each[1]))
    return found if any(found) else None


def new_game(run: Run) -> None:
    for rule in run.pack.rules.values():
        if rule.kind == "option":
            run.write(rule.name, rule.switched_on)
    if everything := reset_by(run.pack, None):
        reset(run, everything)


def reset(run: Run, what: Reset) -> None:
    frame = Frame(run)
    if what.afresh:
        _clear_made_things(run)
    run.forget(*(fact.name for fact in what.facts))
    for thing, fields in what.things:
        for name in map(str, collection(run, thing)):
            member = run.pack.members.get(name)
            fill_in(run, thing, name, run.program.compiler.arguments(member.values)(frame) if member else {}, fields)
    for fact in what.facts:
        if fact.starts:
            run.write(fact.name, run.program.expression(fact.starts)(frame))
    run.new_values = ()


def _clear_made_things(run: Run) -> None:
    pack = run.pack
    named = pack.members.keys() | pack.facts.keys() | set(run.passing)
    made = {key for key, value in run.values.items() if "." not in key and key not in named and value in pack.things}
    run.forget_under(made | {f"{name} made" for name in pack.things})
    for thing in pack.things.values():
        run.write(thing.plural, tuple(each.name for each in pack.members.values() if each.collection == thing.plural))
