"""The commands that a pack gives: its moments, tables and facts, as requests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from rulecard.engine.run import Run
from rulecard.game.companion.typed import Misread, Reader, askable, key_of, named, wanted
from rulecard.game.labels import words_for
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.diagnostics import closest
from rulecard.model.expressions import Name, Number, Text, Truth
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, Table
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.rules import moment_text

Request = dict[str, Any]


class Command(NamedTuple):
    """What the first words of a typed line name: a moment, a table, a fact or one of the companion's own commands."""

    kind: Literal["moment", "table", "fact", "own"]
    name: str


def word_for(moment: Moment) -> str:
    return moment.shortcut or moment.name


def label_for(moment: Moment) -> str:
    return english.capitalised(english.spaced(word_for(moment)))


def rule_named(pack: Pack, text: str, rules: Iterable[Rule]) -> Rule | None:
    """The rule that the text names: by name, title or ref, or a row of the main table by any of its rolls."""
    rules, main = list(rules), next(iter(pack.tables), "")
    table, _, roll = key_of(text).rpartition("_")
    if roll.isascii() and roll.isdigit() and len(roll) < 19:
        rows = [each for each in rules if any(span.covers(int(roll)) for span in each.rolls)]
        if found := next((each for each in rows if each.table == (table or main)), None):
            return found
        if not table and len(rows) == 1:
            return rows[0]
    # Of rows that share a title, the first is meant. Rules are looked up by name, because they are slow to hash.
    names = {key_of(each.title): each.name for each in reversed(rules)}
    name = named(text, names, whole=True) or named(text, {each.name: each.name for each in rules}, whole=True)
    return pack.rules.get(name or named(text, names) or "")


@dataclass(frozen=True)
class Commands:
    """The commands that a pack gives one player, and the requests that they stand for."""

    run: Run

    @cached_property
    def moments(self) -> list[Moment]:
        return [each for each in self.run.pack.moments.values() if not each.only_by_rule]

    @cached_property
    def facts(self) -> dict[str, Field]:
        rules = self.run.pack.rules.values()
        return self.run.pack.facts | {each.name: Field(each.name, t.YES_NO) for each in rules if each.kind == "option"}

    def find(self, words: Sequence[str], own: Iterable[str]) -> tuple[Command, Sequence[str]]:
        """The command that the words start with, and the rest of them. `/undo` is never the pack's."""
        ours = {name: Command("own", name) for name in own}
        main = {word_for(each): Command("moment", each.name) for each in self.moments}
        main = {name: Command("table", name) for name in self.run.pack.tables} | main
        facts = {name: Command("fact", name) for name in self.facts}
        every = facts | ours | {each.name: Command("moment", each.name) for each in self.moments} | main
        if words[0].startswith("/"):
            every, main, words = ours, {}, [words[0][1:], *words[1:]]
        for length in range(min(len(words), 4), 0, -1):
            if found := every.get(key_of(*words[:length])):
                return found, words[length:]
        starting = {name: each for name, each in (ours | main).items() if name.startswith(key_of(words[0]))}
        if found := named(words[0], starting or every):
            return found, words[1:]
        match = closest(words[0], every)
        raise Misread(f"There is no command `{words[0]}`. " + (f"Did you mean `{match}`?" if match else "Try `help`."))

    def fields(self, moment: Moment) -> list[Field]:
        """The fields of a moment that this player is to type. He need not name himself."""
        actor = moment.actor.name if isinstance(moment.actor, Name) and self.run.player else ""
        return [each for each in askable(self.run.pack, moment) if each.name != actor]

    def signal(self, moment: Moment, words: Sequence[str]) -> Request:
        fields = self.fields(moment)
        data = Reader(self.run).fields(fields, words, f"`{word_for(moment)}`")
        if missing := next((each for each in fields if each.must_be_given and each.name not in data), None):
            raise Misread(f"Type `{self.usage(moment)}`. {missing.name.upper()} is {wanted(self.run, missing.type)}.")
        return {"op": "signal", "moment": moment.name, "data": data}

    def set(self, words: Sequence[str]) -> Request:
        """The request that states a fact, typed in one of these ways:

        `in_formation no`, `not in_formation`, `engine_2 running no`, or `in_formation ?` to be asked again.
        """
        reader = Reader(self.run)
        words = [part for at, word in enumerate(words) for part in (word.split(".", 1) if at == 0 else (word,))]
        owner, fields = "", list(self.facts.values())
        things = () if not words or key_of(words[0]) in self.facts else self.run.pack.things.values()
        if found := [(*each, thing) for thing in things if (each := reader.take(thing.name, words, whole=True))]:
            name, used, thing = max(found, key=lambda each: each[1])
            owner, fields, words = f"{name}.", list(thing.fields), words[used:]
        if words[-1:] == ["?"] and (name := named(" ".join(words[:-1]), {each.name: each.name for each in fields})):
            return {"op": "set", "facts": {owner + name: None}}
        if not words:
            raise Misread("Type `set FACT VALUE` or `set THING FIELD VALUE`. `show` lists them.")
        facts = reader.fields(fields, words, "`set`", unnamed=bool(owner))
        return {"op": "set", "facts": {owner + name: value for name, value in facts.items()}}

    def usage(self, moment: Moment) -> str:
        """How a moment is typed: its needed fields, and then those of the others that are most often given."""
        fields = self.fields(moment)
        needed = [self._placeholder(each) for each in fields if each.must_be_given]
        stated = {each.name for each in moment.fields if not each.type}
        usual = [
            each
            for at, each in enumerate(fields)
            if not each.must_be_given
            and (each.type in self.run.pack.scales or (not at and each.type not in (t.YES_NO, t.TEXT)))
        ]
        usual += [each for each in fields if each.name in stated and each.type == t.YES_NO][:1]
        return " ".join([word_for(moment), *needed, *(f"[{self._placeholder(each)}]" for each in usual)])

    def _placeholder(self, field: Field) -> str:
        scale = self.run.pack.scales.get(field.type)
        if scale and len(scale.values) <= 4:
            return "|".join(each.name for each in scale.values)
        if field.type == t.YES_NO:
            return field.name
        return f"{field.name.upper()}…" if t.element_of(field.type) else field.name.upper()

    def says(self, moment: Moment) -> str:
        return moment_text(self.run.pack, moment)

    def words_for(self, value: Any, kind: str) -> str:
        return words_for(self.run, tuple(value) if isinstance(value, list) else value, kind)

    def field_shown(self, field: Field) -> dict[str, Any]:
        subject, kind = Subject(field), t.element_of(field.type) or field.type
        choices = () if field.counted_by else options(self.run, kind)
        return {
            "name": field.name,
            "type": field.type,
            "label": english.capitalised(subject.statement(True) if field.type == t.YES_NO else subject.noun),
            "required": field.must_be_given,
            "asked": field.asked,
            "usual": self._usual(field),
            "options": [{"label": each.label, "enter": str(each.value)} for each in choices],
        }

    def _usual(self, field: Field) -> str:
        """Its default in words, if that is fixed."""
        match field.usually:
            case Number(value) | Truth(value) | Text(value):
                return self.words_for(value, field.type)
            case Name(name) if name in (each.value for each in options(self.run, field.type)):
                return self.words_for(name, field.type)
        return ""

    def moment_shown(self, moment: Moment) -> dict[str, Any]:
        """For a button or a form. To send it, type its `word`, and then each field's name and value."""
        fields, says = list(map(self.field_shown, self.fields(moment))), english.capitalised(self.says(moment))
        return {"kind": "moment", "word": word_for(moment), "label": label_for(moment), "says": says, "fields": fields}

    def table_shown(self, table: Table) -> dict[str, Any]:
        return {"kind": "table", "word": table.name, "label": f"Roll on {table.title}", "says": "", "fields": []}

    def shown(self) -> list[dict[str, Any]]:
        return [*map(self.moment_shown, self.moments), *map(self.table_shown, self.run.pack.tables.values())]
