"""What a player can ask the game to do. Names and values come in as they were sent, and are checked here."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame, Run
from rulecard.engine.slots import Slot, make_thing, write
from rulecard.engine.values import accept, unknown_name
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.expressions import Name, Nothing
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.statements import Statement
from rulecard.model.vocabulary import Field, Moment, Thing

Data = dict[str, t.Value]


@record
class SetFacts:
    facts: Mapping[str, Any]

    def perform(self, run: Run) -> None:
        if run.player:
            raise Refusal("not-yours", "Only the game master can set facts. Send the request without `player`.")
        for name, raw in self.facts.items():
            owner, _, part = str(name).lower().partition(".")
            thing = None if owner in run.pack.facts else run.pack.things.get(str(run.values.get(owner)))
            if thing and not part and not isinstance(raw, Mapping):
                raise Refusal("bad-value", f'`{owner}` has fields. Give them as an object, or set "{owner}.FIELD".')
            if thing:
                for key, value in ({part: raw} if part else raw).items():
                    found = _field(thing, key)
                    _state(run, found, f"{owner}.{found.name}", value)
            else:
                options = {
                    rule.name: Field(rule.name, t.YES_NO, starts=Nothing())
                    for rule in run.pack.rules.values()
                    if rule.kind == "option"
                }
                if not (fact := (run.pack.facts | options).get(str(name).lower())):
                    raise unknown_name("fact", name, [*run.pack.facts, *options, *run.pack.members])
                _state(run, fact, fact.name, raw)


@record
class RollOn:
    table: str

    def perform(self, run: Run) -> None:
        if self.table.lower() not in run.pack.tables:
            raise unknown_name("table", self.table, run.pack.tables)
        run.program.lifecycle.roll_table(run, self.table.lower(), None, run.player)


@record
class Use:
    rule: str

    def perform(self, run: Run) -> None:
        run.program.lifecycle.use(run, " ".join(self.rule.lower().split()))


@record
class Grant:
    """A game master's override: a row comes up without dice."""

    rule: str

    def perform(self, run: Run) -> None:
        run.program.lifecycle.draw(run, _row(run, self.rule).name, None, run.player)


@record
class Withdraw:
    """A game master's override: a live rule lapses, as if never drawn."""

    rule: str

    def perform(self, run: Run) -> None:
        row = _row(run, self.rule)
        if not (copy := next((each for each in run.copies.values() if each.rule == row.name), None)):
            raise Refusal("cannot-use", f"{row.title} is not in play.", row.name)
        run.program.lifecycle.drop(run, copy, "lapsed")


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
        data = run.program.moment(moment.name)(run, _given(run, moment, self.data), run.player)
        run.requested = False
        return data


@record
class Arrange:
    """A checked statement, as an example uses to arrange the game."""

    statement: Statement

    def perform(self, run: Run) -> None:
        run.program.statements.block((self.statement,))(Frame(run))


Action = SetFacts | RollOn | Use | Grant | Withdraw | Signal | Arrange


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


def _state(run: Run, fact: Field, key: str, raw: Any) -> None:
    """Null makes a fact unknown again or, if it always has a value, nothing."""
    if raw is None and not fact.starts:
        run.forget(key)
    else:
        run.write(
            key,
            None
            if raw is None and fact.type != t.YES_NO and isinstance(fact.starts, Nothing)
            else accept(run, fact.type, raw, f"`{key}`"),
        )


def _given(run: Run, moment: Moment, sent: Mapping[str, Any]) -> Data:
    data: Data = {}
    for name, raw in sent.items():
        each = _field(moment, name)
        if raw is not None:
            kind = each.type or run.pack.facts[each.name].type
            data[each.name] = (
                _described(run, each, raw) if each.counted_by else accept(run, kind, raw, f"`{each.name}`")
            )
    if isinstance(moment.actor, Name) and moment.actor.kind == "moment_field" and run.player:
        data.setdefault(moment.actor.name, run.player)
    frame = Frame(run, data=data)
    for each in moment.fields:
        count = data.get(each.counted_by)
        members = data.get(each.name)
        if each.counted_by and isinstance(count, int) and count < (len(members) if isinstance(members, tuple) else 0):
            raise Refusal("bad-value", f"`{each.counted_by}` can't be less than the number of `{each.name}`.")
        if each.counted_by and isinstance(members, tuple):
            write(frame, Slot(_field(moment, each.counted_by), moment=moment), len(members) if count is None else count)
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
        made.append(make_thing(run, thing, values, passing=True))
    return tuple(made)
