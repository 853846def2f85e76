"""Puts a step's effects, questions and refusals into words, from the notes that they carry."""

from dataclasses import replace
from typing import assert_never

from rulecard.engine import notes as n
from rulecard.engine.effects import (
    Added,
    CardMoved,
    Cause,
    Changed,
    Chosen,
    Effect,
    Ended,
    Performed,
    StatusChanged,
    Stepped,
)
from rulecard.engine.questions import Option, Question
from rulecard.engine.step import Asked, Done, Refused
from rulecard.game.guards import why_ignored
from rulecard.game.labels import words_of
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.sequences import Step
from rulecard.model.checked.statements import Block, End
from rulecard.model.diagnostics import Place
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.wording import english, terms
from rulecard.wording import tree as w
from rulecard.wording.charts import headings, itemised
from rulecard.wording.decks import CARD_MOVES, SHUFFLE
from rulecard.wording.entries import tag_title
from rulecard.wording.expressions import part_phrase
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.picks import removal
from rulecard.wording.rules import rule_text
from rulecard.wording.sentences import condition_text, question_text
from rulecard.wording.sequence import ending_words, step_numbers
from rulecard.wording.speech import Speaker
from rulecard.wording.statements import loop, steps
from rulecard.wording.steps import running_text
from rulecard.wording.timing import has_a_last_chance
from rulecard.wording.view import View, Voice

_NEWS = {"pending": "is held", "waiting": "is waiting", "active": "is in force", "spent": "is over", "lapsed": "lapses"}


@record
class Narrator:
    pack: Pack

    def outcome(self, outcome: Done | Asked | Refused) -> Done | Asked | Refused:
        match outcome:
            case Done():
                effects = tuple(map(self.effect, outcome.effects))
                return Done(outcome.state, effects, outcome.data, outcome.answers, outcome.saw_secret)
            case Asked():
                effects = tuple(map(self.effect, outcome.effects))
                return Asked(self.question(outcome.question), effects, outcome.answers, outcome.saw_secret)
            case Refused(code, _, rule, note):
                return Refused(code, self._refusal(rule, note), rule) if note else outcome
            case _:
                assert_never(outcome)

    # ---- Effects

    def effect(self, effect: Effect) -> Effect:
        if isinstance(effect, Performed):
            effect = replace(effect, changes=tuple(map(self.effect, effect.changes)))
        return effect.worded(english.sentence(self._effect(effect, effect.note))) if effect.note else effect

    def _effect(self, effect: Effect, note: n.EffectNote) -> str:
        pack = self.pack
        match note:
            case n.RowDrawn():
                return self._drawn(pack.rules[effect.cause.rule], note)
            case n.CardNews():
                assert isinstance(effect, CardMoved)
                deck = pack.tables[effect.deck].title
                if effect.card:
                    return CARD_MOVES[effect.whither].format(card=pack.rules[effect.card].title)
                return SHUFFLE.format(deck=deck) if effect.whither == "shuffled" else f"{deck} has no cards left"
            case n.DiceShown(item, nothing_happens):
                results = [f"{roll.result} on {roll.dice.replace('d', 'D', 1)}" for roll in effect.cause.dice]
                return (
                    f"rolled {english.series(results)}{self._for(item)}{': nothing happens' if nothing_happens else ''}"
                )
            case n.PassedOver("roll", table):
                return f"ignore the roll on {pack.tables[table].title}{self._why_ignored(effect.cause)}"
            case n.PassedOver(what, name):
                repeat = "the repeat of " if what == "repeat" else ""
                return f"ignore {repeat}{pack.rules[name].title}{self._why_ignored(effect.cause)}"
            case n.NewStatus():
                assert isinstance(effect, StatusChanged)
                return self._status(effect, note)
            case n.ValueSet(where, value):
                kind = where.slot.variable.type
                if kind == t.YES_NO:
                    return self._subject(where).made(bool(value))
                return self._subject(where).set_to(None if value in (None, ()) else words_of(pack, value, kind))
            case n.ValueMoved():
                assert isinstance(effect, Changed)
                return self._moved(effect, note)
            case n.ItemsMoved():
                return self._items_moved(note, isinstance(effect, Added))
            case n.ThingAdded(change, glance):
                return self._doing((change,), glance)
            case n.SomeRemoved(selection, count, glance):
                return running_text(Speaker(), (removal(self._view(glance), selection, count),))
            case n.LoopLeft(node, count, glance):
                return running_text(Speaker(), loop(self._view(glance), node, count))
            case n.MomentLeft(signal, glance):
                return running_text(Speaker(), steps(self._view(glance), (signal,)))
            case n.ActionDone(arguments, glance):
                assert isinstance(effect, Performed)
                action, view = pack.actions[effect.action], self._view(glance)
                given = {name: w.Words(words_of(pack, *each)) for name, each in arguments}
                if not (action.says and view.voice.trusts(action.says)):  # the words are stale, so say what it did
                    return " ".join(each.text for each in effect.changes if each.text)
                phrase = replace(part_phrase(view, action, action.says.text, given), term=None)
                return terms.plain(Speaker().phrase(phrase).text)
            case n.Said(text, placeholders):
                return fill(text, {name: words_of(pack, *each) for name, each in placeholders}.__getitem__)
            case n.CourseTaken(was_free):
                assert isinstance(effect, Chosen)
                return f"{'chosen' if was_free else 'the only choice'}: {effect.choice}"
            case n.StepBegun():
                sequence = pack.meaning.sequence
                assert isinstance(effect, Stepped) and sequence
                step = sequence.lines[pack.meaning.step_positions[effect.step]]
                return f"step {step_numbers(sequence)[effect.step]}: {step.title if isinstance(step, Step) else ''}"
            case n.PlayEnded():
                assert isinstance(effect, Ended)
                return ending_words(pack, effect.outcome)
            case n.SecretShown(thing):
                return f"{words_of(pack, *thing)} is revealed"
            case _:
                assert_never(note)

    def _why_ignored(self, cause: Cause) -> str:
        return why_ignored(self.pack, cause.rule, Place(cause.file, cause.line)) if cause.rule else ""

    def _drawn(self, row: Rule, note: n.RowDrawn) -> str:
        rolled = (english.rolls(row.rolls) or row.code) if note.roll is None else english.number(note.roll)
        where = "" if row.copies else f", {rolled}{self._read(row.table, note.reading)}"
        footnotes = "".join(
            f" ({tag_title(self.pack, each).rstrip('.')})" for each in row.tags if self.pack.tags[each].code
        )
        return f"{self.pack.tables[row.table].title}{where}: {note.title or row.title}{footnotes}"

    def _status(self, effect: StatusChanged, note: n.NewStatus) -> str:
        behaviour, copy = self.pack.meaning.behaviour(effect.copy.rule), effect.copy
        news = f"{behaviour.rule.title} {_NEWS[effect.status]}"
        if effect.status in ("spent", "lapsed") and not behaviour.lingers:
            return ""  # a row that is only a title has nothing more to say than its draw did
        if behaviour.rule.copies and effect.status in ("spent", "lapsed"):
            return f"discard {behaviour.rule.title}"
        if behaviour.rule.copies and effect.status == "active" and "use" in behaviour.triggers:
            news = f"take {behaviour.rule.title} into your hand"
        if effect.status == "spent" and any(each.once or each.once_each for each in behaviour.clauses):
            return f"{behaviour.rule.title} is used up"
        if effect.status == "waiting" and copy.period not in ("", self.pack.longest_period):
            period = english.spaced(copy.period)
            news += (
                f", until the next {period} starts"
                if has_a_last_chance(self.pack, behaviour)
                else f", for this {period} only"
            )
        if note.ignored_at:
            news += why_ignored(self.pack, copy.rule, note.ignored_at)
        if note.has_no_slot:
            most = self.pack.slots[behaviour.slots].count
            news += f". It can't be held: you hold {most} already, which is the limit"
        return f"{news}. {text}" if note.just_gained and (text := rule_text(self.pack, copy.rule)) else news

    def _moved(self, effect: Changed, note: n.ValueMoved) -> str:
        subject, kind = self._subject(note.where), note.where.slot.variable.type
        moved = subject.moved(note.change)
        if kind not in self.pack.scales and not note.where.slot.variable.field.bounds:
            return moved
        level = Lexicon(self.pack).value(effect.after, kind)
        return f"{subject.noun} stays {level}" if effect.after == effect.before else _moved_to(moved, level, kind)

    def _read(self, table: str, reading: n.Reading | None) -> str:
        """What was added to a chart's roll, and in which column it was read."""
        if not reading:
            return ""
        added, shifts = (itemised(self.pack, table, reading.amounts, each) for each in (False, True))
        added += [f"{english.number(reading.by_rules, signed=True)} from other rules"] if reading.by_rules else []
        text = f" ({'; '.join([f'rolled {english.number(reading.thrown)}', *added])})" if added else ""
        if reading.column is None or reading.shifted is None:
            return text
        names = headings(self.pack, self.pack.tables[table])
        start = f" ({'; '.join([f'from {names[reading.column]}', *shifts])})" if shifts else ""
        name = names[reading.shifted]
        return f"{text} {'under' if name[:1].isalpha() else 'in column'} {name}{start}"

    def _items_moved(self, note: n.ItemsMoved, joins: bool) -> str:
        slot = note.where.slot
        items = english.series([words_of(self.pack, each, t.element_of(slot.variable.type)) for each in note.items])
        if slot.variable.name in self.pack.collections and not slot.kind:
            return f"put {items} into play" if joins else f"remove {items}"
        return self._subject(note.where).joined_by(items, joins)

    # ---- Questions

    def question(self, question: Question) -> Question:
        note, labels = question.note, self.labels(question.note, question.type)
        options = tuple(
            Option(each.value, label, each.ref) for each, label in zip(question.options, labels, strict=True)
        )
        title = self.pack.rules[question.rule].title if question.rule else ""
        text = self._question(question, note)
        if question.kind in ("dice", "choice"):
            text = f"{title}: {text}" if title else english.capitalised(text)
        return replace(question, text=text, options=options)

    def labels(self, note: n.QuestionNote, kind: str = "") -> list[str]:
        """Those of a question's options. `kind` is the type of the fact that it asks for."""
        if isinstance(note, n.ValueWanted):
            return [words_of(self.pack, each, kind) for each in note.options]
        if isinstance(note, n.PickWanted):
            return [words_of(self.pack, *each) if each else "a hidden one" for each in note.options]
        if isinstance(note, n.CardWanted):
            return [self.pack.rules[card].title for card in note.cards]
        if isinstance(note, n.CourseWanted):
            return [f"{each.label}: {self._doing(each.body, note.glance)}" for each in note.alternatives]
        if isinstance(note, n.ColumnWanted):
            return list(headings(self.pack, self.pack.tables[note.table]))
        return ["yes", "no"] if isinstance(note, n.Offered) else []

    def _question(self, question: Question, note: n.QuestionNote) -> str:
        pack, dice = self.pack, english.dice(question.dice) if question.dice else ""
        match note:
            case n.RollWanted(is_further=True):
                return f"roll {dice} more, and give each face."
            case n.RollWanted(table, item):
                purpose = f" on {pack.tables[table].title}" if table else self._for(item)
                return f"roll {dice}{purpose}.{' How many count?' if question.dice and question.dice.counting else ''}"
            case n.PickByRoll(kind, items):
                key = "; ".join(f"{face}: {words_of(pack, item, kind)}" for face, item in enumerate(items, 1))
                noun = english.indefinite(Lexicon(pack).nouns(kind)[0])
                return f"roll {dice} to pick {noun} ({key})." if key else f"roll {dice} to pick {noun}."
            case n.ValueWanted(where, hidden):
                slot = where.slot
                return (
                    Subject(slot.variable.field, f"a hidden {slot.kind}") if hidden else self._subject(where)
                ).question
            case n.TruthWanted(condition, glance):
                return question_text(self._view(glance), condition)
            case n.ColumnWanted(table):
                return f"which column of {pack.tables[table].title}?"
            case n.HoldWanted():
                title = pack.rules[question.rule].title
                most = pack.slots[pack.meaning.behaviour(question.rule).slots].count
                limit = f" You can hold {most} at a time, and can't give one up."
                return f"{title} can't act yet. Hold it until it can?{limit}{self._if_not_held(question.rule)}"
            case n.PickWanted(selection, item):
                group = selection.group
                noun = english.spaced(group.name) or Lexicon(pack).nouns(t.element_of(group.type))[0]
                return f"choose {english.indefinite(noun)}{self._for(item)}."
            case n.Offered(body, glance, otherwise, table):
                before = f"before you {english.rolling_on(pack.tables[table])}, " if table else ""
                declined = f" If not, {self._doing(otherwise, glance)}." if otherwise else ""
                if len(body) > 1 and isinstance(body[-1], End) and question.rule:
                    spend = "discard this card" if pack.rules[question.rule].copies else "use this up"
                    return f"{before}{spend} and {self._offered(body[:-1], glance, as_order=True)}{declined}"
                return f"{before}{self._offered(body, glance)}{declined}"
            case n.CardWanted(deck):
                return f"draw a card from {pack.tables[deck].title}. Which is it?"
            case n.CourseWanted():
                return "choose one."
            case _:
                assert_never(note)

    # ---- Refusals

    def _refusal(self, rule: str, note: n.RefusalNote) -> str:
        match note:
            case n.Forbidden(condition, glance):
                opening = f"{self.pack.rules[rule].title}: not" if rule else "Not"
                return f"{opening} allowed, because {condition_text(self._view(glance), _reason(condition, glance))}."
            case n.NotTheirs(moment, actor):
                whose = f"{words_of(self.pack, *actor)} or " if actor.value else ""
                return f"Only {whose}the game master can signal that `{moment}`."
            case _:
                assert_never(note)

    # ---- What they share

    def _doing(self, body: Block, glance: n.Glance) -> str:
        return running_text(Speaker(), steps(self._view(glance), body))

    def _offered(self, body: Block, glance: n.Glance, as_order: bool = False) -> str:
        """The question is about the first thing to do, if the rest would take a sentence of their own."""
        said = steps(self._view(glance), body)
        is_long = len(said) > 1 and isinstance(said[0], w.Do) and ". " in running_text(Speaker(), said)
        text = running_text(Speaker(), said[:1] if is_long else said)
        price = f" If so, {running_text(Speaker(), said[1:])}." if is_long else ""
        return f"{'take ' if as_order and text.startswith(('+', '−')) else ''}{text}?{price}"

    def _if_not_held(self, rule: str) -> str:
        behaviour = self.pack.meaning.behaviour(rule)
        if behaviour.waits in ("", self.pack.longest_period):
            return ""
        period = english.spaced(behaviour.waits)
        if has_a_last_chance(self.pack, behaviour):
            return f" If not, its last chance is as the next {period} starts."
        return f" If not, it lapses with this {period}."

    def _for(self, item: n.Named | None) -> str:
        return f" for {words_of(self.pack, *item)}" if item else ""

    def _subject(self, where: n.Where) -> Subject:
        pack, slot, known = self.pack, where.slot, dict(where.fields)

        def other_field(name: str) -> str:
            if name not in known:
                return name
            return words_of(pack, known[name], pack.meaning.moments[slot.owner].fields[name].type)

        return Subject(slot.variable.field, words_of(pack, where.owner, slot.kind) if slot.kind else "", other_field)

    def _view(self, glance: n.Glance) -> View:
        def peek(node: e.Expression) -> str | None:
            value = glance.fields.get(node.name) if isinstance(node, e.MomentField) else glance.values.get(node)
            return None if value is None else words_of(self.pack, value, node.type)

        return View(Voice(self.pack, peek=peek))


def _moved_to(moved: str, level: str, kind: str) -> str:
    return f"{moved} (now {level})" if t.is_number(kind) else f"{moved}, to {level}"


def _reason(condition: e.Expression, glance: n.Glance) -> e.Expression:
    """Why a condition holds: of several alternatives, only the one that does."""

    def deciding(parts: list[e.Expression], value: bool) -> e.Expression | None:
        sure = [each for each in parts if each in glance.values and bool(glance.values[each]) == value]
        unsure = [each for each in parts if each not in glance.values]
        return sure[0] if sure else unsure[0] if len(unsure) == 1 else None

    match condition:
        case e.Logic("or"):
            return _reason(one, glance) if (one := deciding(e.operands(condition, "or"), True)) else condition
        case e.Logic("and", left, right):
            return replace(condition, left=_reason(left, glance), right=_reason(right, glance))
        case e.Not(e.Logic("and") as both):
            return replace(condition, operand=deciding(e.operands(both, "and"), False) or both)
    return condition
