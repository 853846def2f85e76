"""A thing, a moment or a row that an overlay declares again keeps what the inherited rules can't do without.

An overlay that copied one from an earlier version of its base then still works.
"""

from collections.abc import Iterable
from dataclasses import replace

from rulecard.model.expressions import Argument, FieldOf, Name
from rulecard.model.nodes import walk
from rulecard.model.rules import Clause, Remembers, Rule
from rulecard.model.vocabulary import Action, Declaration, Definition, Moment, Thing


def with_what_is_needed(old: Declaration | None, new: Declaration, inherited: Iterable[Declaration]) -> Declaration:
    if not isinstance(old, Thing | Moment) or not isinstance(new, Thing | Moment):
        return new
    nodes = list(walk(*(each for each in inherited if each is not old)))
    used = {each.name for each in nodes if isinstance(each, Name)}
    used |= {each.field for each in nodes if isinstance(each, FieldOf)}
    used |= {each.label for each in nodes if isinstance(each, Argument)}
    kept = (each for each in old.fields if each.name in used and not new.field(each.name))
    new = replace(new, fields=(*new.fields, *kept))
    if not isinstance(old, Moment) or not isinstance(new, Moment):
        return new
    stages = {each.stage for each in nodes if isinstance(each, Clause) and each.moment == old.name}
    return _with_stages(old, new, stages) if stages - {"", *(each.name for each in new.stages)} else new


def with_needed_memory(old: Rule | None, new: Rule, inherited: Iterable[Declaration]) -> Rule:
    """For the parts that are `during` a row."""
    names = {each.field.name for each in new.lines if isinstance(each, Remembers)}
    lost = [each for each in (old.lines if old else ()) if isinstance(each, Remembers) and each.field.name not in names]
    if not lost:
        return new
    parts = (each for each in inherited if isinstance(each, Definition | Action) and each.during == new.name)
    used = {each.name for each in walk(*parts) if isinstance(each, Name)}
    return replace(new, lines=(*new.lines, *(each for each in lost if each.field.name in used)))


def _with_stages(old: Moment, new: Moment, needed: set[str]) -> Moment:
    """Each goes after the stage that it followed."""
    if not new.stages:
        return replace(new, stages=old.stages, usual_stage=old.usual_stage)
    stages, place = list(new.stages), 0
    for stage in old.stages:
        if stage.name in (names := [each.name for each in stages]):
            place = names.index(stage.name) + 1
        elif stage.name in needed:
            stages.insert(place, stage)
            place += 1
    return replace(new, stages=tuple(stages), usual_stage=new.default_stage)
