"""What the start of a period forgets, and the state that a game starts in."""

from typing import NamedTuple

from rulecard.engine.run import Frame, Run
from rulecard.engine.slots import fill_in
from rulecard.model.checked.declarations import Thing
from rulecard.model.checked.rules import Variable
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER


class Reset(NamedTuple):
    """The facts, and the fields of each kind of thing, that go back to how they start."""

    afresh: bool  # things that play has made go too
    facts: tuple[Variable, ...]
    things: tuple[tuple[Thing, dict[str, None]], ...]


def reset_by(pack: Pack, started: list[str] | None) -> Reset | None:
    """What lasts no longer once these periods begin, if anything. No periods at all stands for a new game."""
    afresh, meaning = started is None or pack.longest_period in started, pack.meaning

    def over(variable: Variable) -> bool:
        lasts = variable.field.lasts
        return started is None or (lasts != FOREVER and (afresh or lasts in started))

    things = [(thing, {each.name: None for each in thing.variables if over(each)}) for thing in meaning.things.values()]
    facts = tuple(filter(over, meaning.facts.values()))
    found = Reset(afresh, facts, tuple(each for each in things if afresh or each[1]))
    return found if any(found) else None


def new_game(run: Run) -> None:
    run.options = {rule.name: rule.switched_on for rule in run.pack.rules.values() if rule.kind == "option"}
    if everything := reset_by(run.pack, None):
        reset(run, everything)


def reset(run: Run, what: Reset) -> None:
    frame, pack, code = Frame(run), run.pack, run.program.expression
    if what.afresh:
        passing = set(run.passing)
        run.forget_things([name for name in run.things if name not in pack.members and name not in passing])
        run.made, run.collections = {}, pack.listed
    run.forget_facts(fact.name for fact in what.facts)
    for thing, fields in what.things:
        for name in map(str, run.collections[pack.things[thing.name].plural]):
            member = pack.meaning.members.get(name)
            given = {each.name: code(each.value)(frame) for each in member.values} if member else {}
            fill_in(run, thing, name, given, fields)
    for fact in what.facts:
        if fact.starts:
            run.set_fact(fact.name, code(fact.starts)(frame))
    run.new_things = ()
