"""What the start of a period forgets, and the state that a game starts in."""

from rulecard.engine.run import Frame, Run
from rulecard.engine.slots import fill_in
from rulecard.engine.values import collection
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER, Field


def periods_started_by(pack: Pack, moment: str) -> list[str]:
    """A period's start is also the start of each period within it."""
    started = [period.name for period in pack.periods.values() if period.moment == moment]
    for name in started:
        started += [
            period.name for period in pack.periods.values() if period.within == name and period.name not in started
        ]
    return started


def reset(run: Run, started: list[str] | None) -> None:
    """Facts and fields that last no longer go back to how they start. None stands for a new game."""
    pack = run.pack
    afresh = started is None or pack.longest_period in started

    def keep(field: Field) -> bool:
        return started is not None and (field.lasts == FOREVER or not (afresh or field.lasts in started))

    frame = Frame(run)
    if started is None:
        for rule in pack.rules.values():
            if rule.kind == "option":
                run.write(rule.name, rule.switched_on)
    if afresh:
        _clear_made_things(run)
    facts = [fact for fact in pack.facts.values() if not keep(fact)]
    run.forget(*(fact.name for fact in facts))
    for thing in pack.things.values():
        for name in map(str, collection(run, thing)) if afresh or not all(map(keep, thing.fields)) else ():
            member = pack.members.get(name)
            fill_in(run, thing, name, run.program.compiler.arguments(member.values)(frame) if member else {}, keep)
    for fact in facts:
        if fact.starts:
            run.write(fact.name, run.program.expression(fact.starts)(frame))
    run.new_values.clear()


def _clear_made_things(run: Run) -> None:
    pack = run.pack
    named = pack.members.keys() | pack.facts.keys() | set(run.passing)
    made = {key for key, value in run.values.items() if "." not in key and key not in named and value in pack.things}
    run.forget_under(made | {f"{name} made" for name in pack.things})
    for thing in pack.things.values():
        run.write(thing.plural, tuple(each.name for each in pack.members.values() if each.collection == thing.plural))
