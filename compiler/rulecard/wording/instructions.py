"""Statements in words: what a clause tells the player to do."""

import re
from dataclasses import replace
from typing import TypeGuard, assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.statements import Terms
from rulecard.wording import english
from rulecard.wording.phrases import Phrases, default_wording

_ON_A_ROLL = {"is": "on a {}", "is not": "on anything but a {}", ">=": "on {} or more", "<=": "on {} or less"}
_ON_A_ROLL |= {">": "on more than {}", "<": "on less than {}"}


@record
class Instructions:
    phrases: Phrases
    ignored: str = "it"  # what `ignore this` ignores
    looping: tuple[str, ...] = ()  # what the items of the loops under way are called

    def sentences(self, block: tuple[s.Statement, ...]) -> list[str]:
        """A clause's whole body, without capitals or full stops."""
        sentences: list[str] = []
        before: s.Statement | None = None
        for run in _runs(self._written_out(block)):
            first, speaker = run[0]
            words = speaker._compound(first, True) if len(run) == 1 else self._run(run, True)
            sentences.append(_link(before, words) + words)
            before = first
        return sentences

    def inline(self, block: tuple[s.Statement, ...]) -> str:
        """A block inside another statement. Brackets show where an inner `if` or `for` ends."""
        runs = _runs(self._written_out(block))
        parts = [run[0][1]._compound(run[0][0]) if len(run) == 1 else self._run(run) for run in runs]
        closed = [
            f"({words})" if is_compound(run[0][0]) else words for run, words in zip(runs, parts[:-1], strict=False)
        ]
        return ", then ".join([*closed, *parts[-1:]]) or "nothing happens"

    def _written_out(self, block: tuple[s.Statement, ...]) -> list[tuple[s.Statement, "Instructions"]]:
        """The statements, with each action that has no wording replaced by what it does."""
        flat: list[tuple[s.Statement, Instructions]] = []
        for statement in block:
            action = self.phrases.pack.actions[statement.action] if isinstance(statement, s.Perform) else None
            if isinstance(statement, s.Perform) and action and not (action.says or action.title):
                inside = replace(self, phrases=self.phrases.inside(self.phrases.arguments(statement.arguments)))
                flat += inside._written_out(self.phrases.pack.meaning.actions[action.name].body)
            else:
                flat.append((statement, self))
        return flat

    def _run(self, run: list[tuple[s.Statement, "Instructions"]], whole: bool = False) -> str:
        """A run that is the `whole` of what its clause does next may take several sentences."""
        if isinstance(run[0][0], s.Refuse):
            return _not_allowed([(each.condition, by.phrases) for each, by in run if isinstance(each, s.Refuse)])
        parts = [speaker.simple(each) for each, speaker in run]
        if len(parts) == 1:
            return parts[0]
        parts = [english.as_order(part) for part in parts]
        shortened = english.without_repeated_subject(parts, [*self.phrases.bound.values(), _subject_of(parts[0])])
        if whole and shortened == parts and sum(map(len, parts)) > 64:
            return ". ".join([parts[0], *map(english.capitalised, parts[1:])])
        return english.series(shortened)

    def _compound(self, node: s.Statement, whole: bool = False) -> str:
        """`whole`: nothing that follows depends on where this ends, so it may take several sentences."""
        phrases = self.phrases
        match node:
            case s.Branch(condition, then, rest):
                inner = self.inline(then)
                if rest and then and isinstance(then[-1], s.Branch):
                    inner = f"({inner})"
                chained = len(rest) == 1 and isinstance(rest[0], s.Branch)
                other = self._compound(rest[0], whole) if chained else self.inline(rest)
                otherwise = (". Otherwise, " if whole else "; otherwise ") + other if rest else ""
                return f"{self._opening(condition, whole)}, {inner}{otherwise}"
            case s.Loop():
                return self.loop(node, whole=whole)
            case s.RollCases():
                return self._roll_cases(node, whole)
            case s.Offer(body, to):
                return english.offered(phrases.noun(to) if to else "you", self.inline(body))
            case s.Signal(then=(_, *_)):
                return self.simple(node) + _going_on(self.inline(node.then), whole, "; ")
            case s.Refuse(condition):
                return _not_allowed([(condition, phrases)])
        return self.simple(node)

    def _roll_cases(self, node: s.RollCases, whole: bool) -> str:
        rolls = [english.rolls(case.rolls).replace(", ", " or ") for case in node.cases]
        results = [self.inline(case.body).replace("; ", ", ") for case in node.cases]
        said = "; ".join(f"on {roll}, {result}" for roll, result in zip(rolls, results, strict=True))
        return f"roll {self.phrases.noun(node.dice)}{_going_on(said, whole)}"

    def _opening(self, condition: e.Expression, whole: bool, about: str = "") -> str:
        if _is_a_roll(condition):
            outcome = _ON_A_ROLL[condition.operator].format(self.phrases.noun(condition.right))
            return f"roll {self.phrases.noun(condition.left)}{about}{_going_on(outcome, whole)}"
        return f"if {self.phrases.condition(condition)}"

    def loop(self, node: s.Loop, amount: str = "", whole: bool = True) -> str:
        """In play, `amount` is how many are really picked."""
        selection, group = node.selection, node.selection.group
        marker, inside = self.phrases.item(group.variable)
        noun = self.phrases.item_nouns(group.source)[0]
        # The item goes by its own name where its type would not tell it from the others.
        vague = isinstance(group.source, e.ListOf) and t.element_of(group.type) not in self.phrases.pack.things
        if group.name and (vague or noun in self.looping):
            noun = english.spaced(group.name)
        within = replace(self, phrases=inside, looping=(*self.looping, noun))
        chosen = self.selection(selection, amount, "each")
        match selection.amount, node.body:
            case None, (s.Branch(condition, then, ()),) if _is_a_roll(condition):
                outcome = within.inline(then).replace(marker, f"that {noun}")
                return f"{self._opening(condition, whole, f' for {chosen}')}, {outcome}"
        body = within.inline(node.body)
        if selection.amount is None:
            plain = selection.manner == "first" and not any(map(is_compound, node.body)) and body.count(marker) == 1
            ends_it = body.endswith(marker) or not (group.where or " among " in chosen or " in " in chosen)
            if plain and f"{marker}'s" not in body and (ends_it or (body.startswith(marker) and "," not in chosen)):
                return body.replace(marker, chosen)
            return f"for {chosen}, {body.replace(marker, f'that {noun}')}"
        single = amount == "1" or (not amount and e.is_number(selection.amount, 1))
        picker = f"{self.phrases.noun(selection.chooser)} picks" if selection.chooser else "pick"
        chosen = self.selection(replace(selection, manner="first") if selection.chooser else selection, amount, "each")
        return f"{picker} {chosen}" + _going_on(
            body.replace(marker, f"{'that' if single else 'each such'} {noun}"), whole
        )

    def selection(self, node: s.Selection, amount: str = "", everything: str = "all") -> str:
        phrases, group = self.phrases, node.group
        amount = amount or (phrases.noun(node.amount) if node.amount else "")
        chooser = f"{phrases.noun(node.chooser)}'s" if node.chooser else "your"
        manner = {"random": " at random", "choice": f" of {chooser} choice"}.get(node.manner, "")
        if isinstance(group.source, e.ListOf) and not group.where:
            items = english.series(
                [phrases.noun(item) for item in group.source.items], "or" if amount == "1" else "and"
            )
            return (
                items + manner * (node.manner == "random")
                if amount == "1"
                else f"{amount or everything} of {items}{manner}"
            )
        if not amount:
            return f"{everything} {phrases.group(group, plural=everything == 'all')}"
        words = english.counted(amount, phrases.group(group, False, manner), phrases.group(group, True, manner))
        if node.manner == "latest":
            return f"{words} (latest {english.spaced(node.field)} first)"
        if node.manner in ("lowest", "highest"):
            return f"{'up to ' * (amount != '1')}{words}, {node.manner} first"
        return words

    def simple(self, node: s.Statement) -> str:
        phrases, pack = self.phrases, self.phrases.pack
        match node:
            case s.Set(target, e.Constant(bool(value))):
                return phrases.subject(target).made(value)
            case s.Set(target, value) if target.type == t.YES_NO and value.type != t.NOTHING:
                return f"{phrases.subject(target).statement(True)} only if {phrases.condition(value)}"
            case s.Set(target, value):
                return phrases.subject(target).set_to(
                    None if e.constant(value) in ((None,), ((),)) else phrases.noun(value)
                )
            case s.Append(target, item):
                return self._membership(target, item, joins=True)
            case s.Adjust(target, e.Constant(int(value)), up):
                return phrases.subject(target).moved(str(abs(value)), (value >= 0) == up)
            case s.Adjust(target, amount, up):
                words = phrases.noun(amount)
                negative = words.startswith("−") and " " not in words
                return phrases.subject(target).moved(words[negative:], negative != up)
            case s.Remove(selection):
                return f"remove {self.selection(selection)}"
            case s.Discard(target, item):
                return self._membership(target, item, joins=False)
            case s.Let(name, value):
                how = (
                    f"roll {phrases.noun(value)} for"
                    if isinstance(value, e.Throw)
                    else f"take {phrases.noun(value)} as"
                )
                return f"{how} the {english.spaced(name)}"
            case s.RollTable(table):
                return f"roll on {pack.tables[table].title}{_terms(node)}"
            case s.Draw(rule):
                return f"take {phrases.noun(rule)}{_terms(node)}"
            case s.Signal(name, arguments):
                return self._signal(name, arguments)
            case s.Perform(name, arguments):
                action = pack.actions[name]
                return phrases.says(
                    action,
                    action.says.text if action.says else default_wording(pack, action),
                    phrases.arguments(arguments),
                )
            case s.Reveal(thing):
                return f"reveal {phrases.noun(thing)}"
            case s.Say(verb, text):
                names = {each.name: each.value for each in node.placeholders}
                words = fill(text, lambda name: phrases.noun(names[name]))
                return f"“{words.rstrip('.')}”" if verb == "flavour" else words.rstrip(".")
            case s.Ignore():
                return f"ignore {self.ignored}"
            case s.End():
                return "this result ends"
            case s.Stop():
                return "go no further"
            case s.NothingHappens():
                return "nothing happens"
            case s.Branch() | s.Loop() | s.Offer() | s.RollCases() | s.Refuse():
                return self._compound(node)
            case _:
                assert_never(node)

    def _membership(self, place: e.Stored, item: e.Expression, joins: bool) -> str:
        words = self.phrases.noun(item)
        if not isinstance(place, e.FieldOf) and place.name in self.phrases.pack.collections:
            return f"put {words} into play" if joins else f"remove {words}"
        return self.phrases.subject(place).joined_by(words, joins)

    def _signal(self, name: str, arguments: tuple[e.Binding, ...]) -> str:
        moment = self.phrases.pack.moments[name]
        given = self.phrases.arguments(tuple(each for each in arguments if each.value.type != t.YES_NO))
        template = moment.says.text if moment.says else f"“{english.spaced(name)}” happens"
        unsaid = []
        for each in arguments:
            field = moment.field(each.name)
            # Which things and spaces take part is the moment's to say. A number may not go unsaid.
            if (
                field
                and f"{{{field.name}}}" not in template
                and (t.is_number(each.value.type) or each.value.type == t.YES_NO)
            ):
                subject = replace(self.phrases, peek=None).subject(
                    e.MomentField(field.name, name, type=field.type) if field.type else e.Fact(field.name, type="")
                )
                if isinstance(each.value, e.Constant) and each.value.type == t.YES_NO:
                    unsaid.append(subject.statement(bool(each.value.value)))
                elif subject.noun != (words := self.phrases.noun(each.value)):
                    unsaid.append(f"{subject.noun} is {words}")
        fields = self.phrases.fields_of(name)
        return fill(template, lambda key: given.get(key) or fields(key)) + (f" ({'; '.join(unsaid)})" if unsaid else "")


def _terms(node: s.RollTable | s.Draw) -> str:
    terms = node.terms or Terms()
    limits = ["cannot be held"] * terms.no_hold + [f"lapses unless it acts in this {terms.waits}"] * bool(terms.waits)
    return " instead" * node.instead + (f". The result {english.series(limits)}" if limits else "")


def is_compound(node: s.Statement) -> bool:
    return isinstance(node, s.Branch | s.Loop | s.RollCases | s.Offer | s.Refuse) or bool(getattr(node, "then", ()))


def _is_a_roll(condition: e.Expression) -> TypeGuard[e.Comparison]:
    return isinstance(condition, e.Comparison) and isinstance(condition.left, e.Throw)


def _link(before: s.Statement | None, words: str) -> str:
    """Shows that a choice is over, and what follows holds either way."""
    match before:
        case s.Branch(then=(*_, s.Ignore() | s.End() | s.Stop()), otherwise=()):
            return "otherwise, "
        case s.Branch() | s.RollCases() | s.Offer() if not words.startswith(("if ", "not allowed")):
            return "then "
    return ""


def _going_on(words: str, new_sentence: bool, joint: str = ": ") -> str:
    return f". {english.capitalised(words)}" if new_sentence else joint + words


def _subject_of(statement: str) -> str:
    match = re.match(r"(.{1,40}?) (?:is|has|may|gains|gets|\d+)\b", statement)
    return match[1] if match else ""


def _not_allowed(refusals: list[tuple[e.Expression, Phrases]]) -> str:
    reasons = [f"if {phrases.condition(condition)}" for condition, phrases in refusals]
    return f"not allowed {english.series(reasons, 'or')}"


def _runs(flat: list[tuple[s.Statement, Instructions]]) -> list[list[tuple[s.Statement, Instructions]]]:
    """Simple statements that follow each other share a sentence, and so do refusals."""
    runs: list[list[tuple[s.Statement, Instructions]]] = []
    for pair in flat:
        kinds = [
            isinstance(each[0], s.Refuse) or (None if is_compound(each[0]) else False)
            for each in (pair, *(runs[-1][-1:] if runs else ()))
        ]
        if runs and kinds[0] is not None and kinds[0] == kinds[1]:
            runs[-1].append(pair)
        else:
            runs.append([pair])
    return runs
