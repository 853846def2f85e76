"""What a player can ask the game to do. Names and values come in as they were sent, and are checked here."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from rulecard.engine import drawing, lifecycle
from rulecard.engine.program import program_of
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame, Run
from rulecard.engine.sequence import advance
from rulecard.engine.slots import in_bounds, make_thing, write
from rulecard.engine.state import Slot
from rulecard.game.values import accept, unknown_name
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked.expressions import MomentField
from rulecard.model.checked.rules import Variable
from rulecard.model.checked.statements import Statement
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.vocabulary import Field, Moment, Thing
from rulecard.wording import english
from rulecard.wording.sequence import ending_words

Data = dict[str, t.Value]


@record
class SetFacts:
    facts: Mapping[str, Any]

    def perform(self, run: Run) -> None:
        if run.player:
            raise Refusal("not-yours", "Only the game master can set facts. Send the request without `player`.")
        for name, raw in self.facts.items():
            owner, _, part = str(name).lower().partition(".")
            if owner in run.things and owner not in run.pack.facts:
                _state_fields(run, owner, {part: raw} if part else raw)
            elif fact := run.pack.meaning.facts.get(str(name).lower()):
                if raw is None and not fact.starts:
                    run.forget_facts([fact.name])
                else:
                    run.set_fact(fact.name, _stated(run, fact, fact.name, raw))
            elif (option := str(name).lower()) in run.options:
                run.set_option(option, bool(accept(run, t.YES_NO, raw, f"`{option}`")))
            else:
                raise unknown_name("fact", name, [*run.pack.facts, *run.options, *run.pack.members])


@record
class RollOn:
    table: str

    def perform(self, run: Run) -> None:
        if (name := self.table.lower()) not in run.pack.tables:
            raise unknown_name("table", self.table, run.pack.tables)
        drawing.roll_table(run, name, None, run.player)


@record
class Use:
    rule: str

    def perform(self, run: Run) -> None:
        name, rules = " ".join(self.rule.lower().split()), run.pack.rules
        if not (rule := rules.get(name) or next((each for each in rules.values() if each.ref == name), None)):
            raise unknown_name("rule", name, [rules[each.rule].ref for each in run.copies.values()])
        if "use" not in run.pack.meaning.behaviour(rule.name).triggers:
            raise Refusal("cannot-use", f"{rule.title} is not something to use.", rule.name)
        if not lifecycle.use(run, rule.name):
            raise Refusal("cannot-use", f"You have no {rule.title} that is ready to use.", rule.name)


@record
class Next:
    """The next step of the sequence of play."""

    def perform(self, run: Run) -> None:
        pack = run.pack
        if not pack.meaning.sequence:
            raise Refusal("no-sequence", "This pack has no sequence of play.")
        if run.progress.outcome is not None:
            period = pack.periods.get(pack.longest_period)
            again = f" Signal `{period.moment}` to begin another." if period else ""
            raise Refusal("game-over", f"{english.sentence(ending_words(pack, run.progress.outcome))}{again}")
        advance(run, pack.meaning.sequence)


@record
class Grant:
    """A game master's override: a row comes up without dice."""

    rule: str

    def perform(self, run: Run) -> None:
        drawing.draw(run, _row(run, self.rule).name, None, run.player)


@record
class Withdraw:
    """A game master's override: a live rule lapses, as if never drawn."""

    rule: str

    def perform(self, run: Run) -> None:
        row = _row(run, self.rule)
        if not (copy := next((each for each in run.copies.values() if each.rule == row.name), None)):
            raise Refusal("cannot-use", f"{row.title} is not in play.", row.name)
        lifecycle.drop(run, copy, "lapsed")


@record
class Signal:
    moment: str
    data: Mapping[str, Any] = field(default_factory=dict)

    def perform(self, run: Run) -> Data:
        moments = run.pack.moments
        if not (moment := moments.get(self.moment.lower())):
            raise unknown_name("moment", self.moment, [name for name, each in moments.items() if not each.only_by_rule])
        if moment.only_by_rule:
            raise Refusal("not-yours", f"`{moment.name}` happens only by rule.")
        run.requested = True
        data = run.program.happen(moment.name)(run, _given(run, moment, self.data), run.player)
        run.requested = False
        return data


@record
class Arrange:
    """A checked statement, as an example uses to arrange the game."""

    statement: Statement

    def perform(self, run: Run) -> None:
        program_of(run.pack).statements.block((self.statement,))(Frame(run))


Action = SetFacts | RollOn | Use | Next | Grant | Withdraw | Signal | Arrange


def _row(run: Run, name: str) -> Rule:
    rows = {key: each for each in run.pack.rules.values() if each.table for key in (each.name, each.ref)}
    if not (row := rows.get(" ".join(name.lower().split()))):
        raise unknown_name("rule", name, rows)
    return row


def _field(owner: Thing | Moment, name: Any) -> Field:
    found = owner.field(str(name).lower())
    if not found or (isinstance(owner, Moment) and found.starts):
        names = [each.name for each in owner.fields if not (isinstance(owner, Moment) and each.starts)]
        raise unknown_name(f"`{owner.name}` field", name, names)
    return found


def _state_fields(run: Run, owner: str, given: Any) -> None:
    if not isinstance(given, Mapping):
        raise Refusal("bad-value", f'`{owner}` has fields. Give them as an object, or set "{owner}.FIELD".')
    kind = run.things[owner].kind
    for key, raw in given.items():
        variable = run.pack.meaning.things[kind].fields[_field(run.pack.things[kind], key).name]
        if raw is None and not variable.starts:
            run.forget_fields(owner, [variable.name])
        else:
            run.set_fields(owner, kind, {variable.name: _stated(run, variable, f"{owner}.{variable.name}", raw)})


def _stated(run: Run, variable: Variable, name: str, raw: Any) -> t.Value:
    """Null is nothing for a value that starts so. One that has no starting value it makes unknown again instead."""
    if raw is None and variable.type != t.YES_NO and variable.starts and variable.starts.type == t.NOTHING:
        return None
    return in_bounds(variable.field, accept(run, variable.type, raw, f"`{name}`"), "bad-value")


def _given(run: Run, moment: Moment, sent: Mapping[str, Any]) -> Data:
    data: Data = {}
    for name, raw in sent.items():
        each = _field(moment, name)
        if raw is not None:
            kind = each.type or run.pack.facts[each.name].type
            data[each.name] = (
                _described(run, each, raw) if each.counted_by else accept(run, kind, raw, f"`{each.name}`")
            )
            in_bounds(each if each.type else run.pack.facts[each.name], data[each.name], "bad-value")
    checked = run.pack.meaning.moments[moment.name]
    if isinstance(checked.actor, MomentField) and run.player:
        data.setdefault(checked.actor.name, run.player)
    frame = Frame(run, data=data)
    for each in moment.fields:
        count = data.get(each.counted_by)
        members = data.get(each.name)
        if each.counted_by and isinstance(count, int) and count < (len(members) if isinstance(members, tuple) else 0):
            raise Refusal("bad-value", f"`{each.counted_by}` can't be less than the number of `{each.name}`.")
        if each.counted_by and isinstance(members, tuple):
            write(
                frame,
                Slot("moment", checked.fields[each.counted_by], moment.name),
                len(members) if count is None else count,
            )
    if missing := [each.name for each in moment.fields if each.must_be_given and each.name not in data]:
        raise Refusal("bad-request", f"`{moment.name}` needs `{missing[0]}` in its data.")
    return data


def _described(run: Run, members: Field, raw: Any) -> t.Value:
    thing = run.pack.things[t.element_of(members.type)]
    if not isinstance(raw, list | tuple) or not all(isinstance(each, Mapping) for each in raw):
        raise Refusal("bad-value", f"`{members.name}` must be a list with an object for each {thing.name}.")
    if len(raw) > limits.THINGS:
        raise Refusal("limit", f"`{members.name}` is past the limit of {limits.THINGS:,} things.")
    made = []
    for each in raw:
        # A reply's things can be sent back as they came.
        given = {
            _field(thing, name): value
            for name, value in each.items()
            if value is not None and (thing.field(name) or name not in ("id", "label"))
        }
        values = {
            part.name: accept(run, part.type, value, f"A {thing.name}'s `{part.name}`") for part, value in given.items()
        }
        made.append(make_thing(run, run.pack.meaning.things[thing.name], values, passing=True))
    return tuple(made)
