"""Carries a game into edited rules. Each thing that lasts forever is either carried whole, or named.

What does not last is carried where it fits, for the start of the next period to clear in its usual way.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from rulecard.engine.state import Copy, State
from rulecard.engine.step import first_state
from rulecard.engine.workspace import Workspace
from rulecard.game.edits.counterparts import Counterparts, Pairs
from rulecard.game.edits.first_edition import carried_by_name
from rulecard.game.labels import words_of
from rulecard.model import types as t
from rulecard.model.library import read_space
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER, Field
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon

_MOST_SHOWN = 80  # characters of a value


class Loss(NamedTuple):
    """Something that the new rules have no place for. `name` and `value` are as the old rules had them."""

    name: str  # of a fact, an option or a row; `thing.field`; or `row.field`, for what a row remembers
    value: t.Value
    text: str  # for any player, so it holds no secret; empty if the loss before it says all


class Carried(NamedTuple):
    """The game under the new rules, whose longest period is to be started next."""

    state: State
    losses: tuple[Loss, ...]
    periods: Pairs


def carried_over(state: State, old: Pack, new: Pack) -> Carried:
    if new.edition == 1:
        return Carried(carried_by_name(state, old, new), (), {name: name for name in old.periods})
    return _Carrier(state, old, new).carry()


class _Carrier:
    def __init__(self, state: State, old: Pack, new: Pack) -> None:
        self.state, self.old, self.new, self.names = state, old, new, Counterparts(old, new)
        self.into = Workspace(first_state(new), new.meaning.ordered_fields)
        self.losses: list[Loss] = []
        self._scales: dict[tuple[str, str], Pairs] = {}

    def carry(self) -> Carried:
        state, periods = self.state, self.names.periods
        facts = self._fields(state.facts, self.old.facts.values(), self.new.facts.values())
        for name, value in facts.items():
            self.into.set_fact(name, value)
        self._members()
        self._options()
        for copy in state.copies:
            self._copy(copy)
        begun = {periods[name]: count for name, count in state.periods.items() if name in periods}
        carried = replace(self.into.state(), periods=begun, gained=state.gained, dice_rolled=state.dice_rolled)
        return Carried(carried, tuple(self.losses), periods)

    # ---- What holds values

    def _members(self) -> None:
        old, new, into = self.old, self.new, self.into
        carried: dict[tuple[str, str], tuple[str, str]] = {}
        for name, member in old.members.items():
            thing, was, now = self.state.things[name], old.collections[member.collection], self.names.members.get(name)
            fields = new.collections[new.members[now].collection].fields if now else ()
            gone = "" if now else f"`{name}` is no longer listed"
            values = self._fields(thing.fields, was.fields, fields, name, member.title, gone, bool(was.secret_to))
            if now:
                into.set_fields(now, into.things[now].kind, values)
                into.put_thing(now, into.things[now]._replace(revealed=thing.revealed))
                pairs = self.names.fields(was.fields, fields).items()
                carried |= {(name, before): (now, after) for before, after in pairs if after in values}
        # A pick may go by which field changed last.
        latest = dict.fromkeys(carried[each] for each in self.state.changed if carried.get(each) in into.changed)
        into.changed = {each: None for each in into.changed if each not in latest} | latest

    def _options(self) -> None:
        """One that is as its rules had it takes the new rules' setting."""
        for name, on in self.state.options.items():
            if on == (rule := self.old.rules[name]).switched_on:
                continue
            if now := self.names.rules.get(name):
                self.into.set_option(now, on)
            else:
                self._lose(name, on, f"{rule.title}, switched {'on' if on else 'off'}", f"there is no option `{name}`")

    def _copy(self, copy: Copy) -> None:
        old, new, now = self.old, self.new, self.names.rules.get(copy.rule)
        title, kept = Lexicon(old).rule(copy.rule), self.state.memory.get(copy.serial, {})
        lasted = _is_kept(old, copy.rule)
        if lasted and not (now and _is_kept(new, now)):
            why = "it no longer lasts forever" if now else f"no row is known to be the one that was `{copy.rule}`"
            self._lose(copy.rule, copy.status, title, why)
            self.losses += [Loss(f"{copy.rule}.{name}", value, "") for name, value in kept.items()]
            return
        if not now:
            return
        period = self.names.periods.get(copy.period, "") if copy.period else ""
        self.into.copies[copy.serial] = copy._replace(rule=now, period=period)
        was, fields = (
            [replace(each.field, lasts=FOREVER if lasted else "") for each in pack.meaning.behaviour(name).memory]
            for pack, name in ((old, copy.rule), (new, now))
        )
        if values := self._fields(kept, was, fields, copy.rule, old.rules[copy.rule].title):
            self.into.memory = {**self.into.memory, copy.serial: values}

    def _fields(
        self,
        known: Mapping[str, t.Value],
        before: Iterable[Field],
        after: Iterable[Field],
        owner: str = "",
        title: str = "",
        gone: str = "",
        secret: bool = False,
    ) -> dict[str, t.Value]:
        """The values that go on, by their new names. `gone` says why their owner does not, if that is so."""
        fields, values = {each.name: each for each in after}, {}
        pairs = self.names.fields(before, after)
        for was in (each for each in before if each.name in known):
            value, now, stray = known[was.name], fields.get(pairs.get(was.name, "")), False
            if not now:
                why = gone or f"there is no {'field' if owner else 'fact'} `{was.name}`"
            elif was.lasts == FOREVER != now.lasts:
                why = "it no longer lasts forever"
            elif not self._can_become(was.type, now.type):
                why = f"its type was `{was.type}` and is now `{now.type}`"
            elif now.within_bounds(value) != value:
                values[now.name] = now.within_bounds(value)
                why = f"that is now off its track, so it becomes {values[now.name]}"
            else:
                strays: list[t.Value] = []
                carried = self._value(value, was.type, now.type, strays)
                if isinstance(value, tuple) or not strays:
                    values[now.name] = carried
                if not strays:
                    continue
                value, stray = tuple(strays) if isinstance(value, tuple) else value, True
                why = f"the rules no longer have {'them' if len(strays) > 1 else 'it'}"
            if was.lasts == FOREVER:
                name = f"{owner}.{was.name}" if owner else was.name
                self._lose(name, known[was.name], self._words(was, title, value, secret, stray), why)
        return values

    # ---- Values

    def _can_become(self, was: str, now: str) -> bool:
        if t.element_of(was) and t.element_of(now):
            return self._can_become(t.element_of(was), t.element_of(now))
        if was in self.old.things:
            return self.names.kinds.get(was) == now
        if was in self.old.scales:
            return now in self.new.scales
        return was == now or (t.is_number(was) and t.is_number(now))

    def _value(self, value: t.Value, was: str, now: str, strays: list[t.Value]) -> t.Value:
        """The value in the new rules' names. What has none there is left out, and added to `strays`."""
        if isinstance(value, tuple):
            items = (self._value(each, t.element_of(was), t.element_of(now), strays) for each in value)
            return tuple(new for old, new in zip(value, items, strict=True) if new is not None or old is None)
        if not isinstance(value, str) or was == t.TEXT:
            return value
        if was in self.old.things and value not in self.old.members:
            return None  # what play has made ends with its period, under any rules
        if (found := self._name(value, was, now)) is None:
            strays.append(value)
        return found

    def _name(self, name: str, was: str, now: str) -> str | None:
        if was in self.old.things:
            return self.names.members.get(name)
        if was in self.old.scales:
            if (was, now) not in self._scales:
                self._scales[was, now] = self.names.values(self.old.scales[was], self.new.scales[now])
            return self._scales[was, now].get(name)
        if was == t.SPACE:
            grid, place = self.new.grid, read_space(name)
            return name if grid and place and place[1] <= grid.columns and place[2] <= grid.rows else None
        return self.names.rules.get(name)

    # ---- Words

    def _words(self, field: Field, owner: str, value: t.Value, secret: bool, stray: bool) -> str:
        subject, thing = Subject(field, owner), self.old.things.get(t.element_of(field.type) or field.type)
        if secret or (thing and thing.secret_to):
            return f"{owner}'s `{field.name}`" if owner else f"`{field.name}`"
        if field.type == t.YES_NO:
            return f"that {subject.statement(bool(value))}"
        words = words_of(self.old, value, field.type)
        words = words if len(words) <= _MOST_SHOWN else f"{words[:_MOST_SHOWN]}…"
        return f"{words}, from {subject.noun}" if stray else f"{subject.noun} ({words})"

    def _lose(self, name: str, value: t.Value, what: str, why: str) -> None:
        self.losses.append(Loss(name, value, english.sentence(f"{what}: {why}")))


def _is_kept(pack: Pack, row: str) -> bool:
    lasts = pack.meaning.behaviour(row).lasts
    return bool(lasts and lasts.how == FOREVER)
