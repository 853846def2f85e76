"""Expressions in words: values as noun phrases, conditions as statements."""

import re
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.library import FUNCTIONS
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.vocabulary import Action, Definition, Field, Says
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon, Subject

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "/ up": "÷"}
_COMPARED = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_RANKED = _COMPARED | {"<": "below", ">": "above"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "is": "is not", "is not": "is"}
_STATUSES = {
    "new": ("has not been drawn", "has been drawn"),
    "live": ("is waiting or in force", "is neither waiting nor in force"),
    "active": ("is in force", "is not in force"),
    "spent": ("has been used up", "has not been used up"),
}


@record
class Phrases:
    """`bound` holds the words for local names. In play, `peek` gives the words for an expression's present value."""

    pack: Pack
    bound: Mapping[str, str] = field(default_factory=dict)
    peek: Callable[[e.Expression], str | None] | None = None
    terms: dict[str, Definition | Action] = field(default_factory=dict)  # the titled parts met so far
    depth: int = 0
    already_marked: str = ""

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.pack, self.already_marked)

    def binding(self, words: Mapping[str, str]) -> "Phrases":
        return replace(self, bound={**self.bound, **words})

    def item(self, variable: str) -> tuple[str, "Phrases"]:
        """A stand-in character for a list's item, to be replaced once its place in the sentence is known."""
        marker = chr(0xF0000 + self.depth)
        return marker, replace(self, bound={**self.bound, variable: marker}, depth=self.depth + 1)

    # ---- Values

    def noun(self, node: e.Expression) -> str:
        if isinstance(node, e.SpaceOf):
            return self.noun(node.field.owner)
        names_one = node.type == t.SPACE or node.type in self.pack.things
        if self.peek and names_one and (present := self.peek(node)):
            return present
        if node.type == t.YES_NO and not isinstance(node, e.Constant):
            return f"whether {self.condition(node)}"
        match node:
            case e.Constant(value):
                member = self.pack.members.get(str(value)) if node.type in self.pack.things else None
                return self.lexicon.value(value, node.type) + (self.lexicon.mark(member) if member else "")
            case e.Throw(dice):
                return english.dice(dice)
            case e.ListOf(items):
                return self.lexicon.items([self.noun(item) for item in items])
            case e.SpacePart(part, space):
                return Subject(Field(part, t.NUMBER), self.noun(space)).noun
            case e.NamedValue() | e.Function() | e.NewThing():
                return self._call(node)
            case _ if isinstance(node, e.Named):
                return self._name(node)
            case _ if isinstance(node, e.Calculation):
                return self._calculation(node)
            case _ if isinstance(node, e.Test):
                return f"whether {self.condition(node)}"
            case _:
                assert_never(node)

    def subject(self, node: e.Stored) -> Subject:
        """The field that a name or an `of` stands for."""
        found = self.pack.meaning.variable(node).field
        if isinstance(node, e.FieldOf):
            return Subject(found, self.noun(node.owner))
        return Subject(found, others=self.fields_of(node.moment) if isinstance(node, e.MomentField) else english.spaced)

    def fields_of(self, moment: str) -> Callable[[str], str]:
        """Fills the placeholders that name a moment's fields."""

        def words(name: str) -> str:
            found = self.pack.meaning.moments[moment].fields[name]
            if not found.field.type:
                return self.noun(e.Fact(name, type=found.type))
            # Without `others`, so that two fields whose wordings name each other can't go round for ever.
            present = self.peek(e.MomentField(name, moment, type=found.type)) if self.peek else None
            return present or self.bound.get(f"{moment}.{name}") or Subject(found.field).noun

        return words

    def _name(self, node: e.Named) -> str:
        match node:
            case e.Local(name, variable):
                return self.bound.get(variable) or ("it" if name in ("it", "this") else f"the {english.spaced(name)}")
            case e.Rows(table):
                return self.pack.tables[table].title
            case e.Collection() | e.ScaleValues() | e.Spaces():
                return f"the {self.lexicon.nouns(t.element_of(node.type))[1]}"
            case e.MomentField(name, moment) if f"{moment}.{name}" in self.bound:
                return self.bound[f"{moment}.{name}"]
            case e.Fact() | e.MomentField() | e.Memory() | e.FieldOf():
                return self.subject(node).noun
            case e.Reading(name) | e.SwitchedOn(name):
                return f"the {english.spaced(name)}"
            case _:
                assert_never(node)

    def arguments(self, arguments: tuple[e.Binding, ...]) -> dict[str, str]:
        return {each.name: self.noun(each.value) for each in arguments}

    def says(self, part: Definition | Action, template: str, given: Mapping[str, str]) -> str:
        """A named part's own wording."""
        if part.title:
            self.terms[part.name] = part
        moment, mark = self.pack.moments.get(part.during), self.lexicon.mark(part)

        def words(name: str) -> str:
            if name not in given and moment and moment.field(name):
                return self.fields_of(moment.name)(name)
            return given.get(name) or self.noun(e.NamedValue(name, (), type=self.pack.meaning.definitions[name].type))

        filled = english.tidied(fill(template, words))
        return filled.removesuffix(mark) + mark

    def inside(self, given: Mapping[str, str]) -> "Phrases":
        """For writing out a named part that has no wording of its own."""
        fields = {key: words for key, words in self.bound.items() if "." in key}
        return replace(self, bound={**fields, **given}, peek=None)

    def _call(self, node: e.NamedValue | e.Function | e.NewThing, true: bool = True) -> str:
        given = self.arguments(node.arguments)
        if isinstance(node, e.NewThing):
            details = [f"{english.spaced(name)}: {words}" for name, words in given.items()]
            return f"a new {self.lexicon.nouns(node.type)[0]}" + (f" ({'; '.join(details)})" if details else "")
        if isinstance(node, e.Function):
            template = FUNCTIONS[node.name].says
            return fill(template if true else english.negated(template), given.__getitem__)
        part = self.pack.definitions[node.name]
        if part.says or part.title:
            says = part.says or Says(default_wording(self.pack, part))
            return self.says(part, says.text if true else says.opposite or english.negated(says.text), given)
        mark = self.lexicon.mark(part)
        return replace(self.inside(given), already_marked=mark or self.already_marked).cases(part, true) + mark

    def cases(self, part: Definition, true: bool = True) -> str:
        def words(value: e.Expression) -> str:
            return self.condition(value, true) if value_of.type == t.YES_NO else self.noun(value)

        value_of = self.pack.meaning.definitions[part.name]
        clauses = [f"{words(case.value)} if {self.condition(case.condition)}" for case in value_of.cases]
        return "; ".join([*clauses, f"otherwise {words(value_of.otherwise)}"]) if clauses else words(value_of.otherwise)

    def _calculation(self, node: e.Calculation) -> str:
        match node:
            case e.Half(operand):
                return f"{self._operand(operand, '/')} ÷ 2 (round up)"
            case e.Negative(operand):
                return f"−{self._operand(operand, '*')}"
            case e.First(items):
                return f"the first of {self.noun(items)}"
            case e.Count(e.Group() as group):
                return f"the number of {self.group(group, plural=True)}"
            case e.Count(items):
                _, plural, whereabouts = self.item_nouns(items)
                return f"the number of {plural}{whereabouts}"
            case e.Joined(left, right):
                return f"{self.noun(left)} and {self.noun(right)}"
            case e.Arithmetic(operator, left, right):
                rounding = {"/": " (round down)", "/ up": " (round up)"}.get(operator, "")
                sides = self._operand(left, operator), self._operand(right, operator, True)
                return f" {_SIGNS[operator]} ".join(sides) + rounding
            case e.Group():
                return f"the {self.group(node, plural=True)}"
            case e.Among(extreme, value, source):
                marker, inside = self.item(node.variable)
                words = inside.noun(value).replace(f"{marker}'s ", "").replace(f" of {marker}", "").removeprefix("the ")
                return f"the {extreme} {words.replace(marker, 'each')} among {self.noun(source)}"
            case _:
                assert_never(node)

    def _operand(self, node: e.Expression, outer: str, on_right: bool = False) -> str:
        loose = (
            isinstance(node, e.Arithmetic)
            and (node.operator in "+-" or on_right)
            and (outer != "+")
            and (outer != "-" or on_right)
        )
        if isinstance(node, e.NamedValue):
            part, value_of = self.pack.definitions[node.name], self.pack.meaning.definitions[node.name]
            loose = not (
                part.says or part.title or not (value_of.cases or isinstance(value_of.otherwise, e.Arithmetic))
            )
        return f"({self.noun(node)})" if loose else self.noun(node)

    # ---- Lists

    def item_nouns(self, source: e.Expression) -> tuple[str, str, str]:
        """Singular and plural for a list's items, and words for where they are if those don't say."""
        singular, plural = self.lexicon.nouns(t.element_of(source.type))
        if isinstance(source, e.Collection | e.ScaleValues | e.Spaces):
            return singular, plural, ""
        if isinstance(source, e.MomentField | e.Fact | e.Memory):
            found = self.subject(source).field
            if found.says and found.says.opposite:
                return found.says.text, found.says.opposite, ""
            if source.name in self.pack.collections:
                return singular, plural, ""
        if t.element_of(source.type) == t.RULE:
            return singular, plural, f" from {self.noun(source).replace(' and ', ' or ')}"
        words = self.noun(source)
        if owned := re.fullmatch(f"(.+?)(?:'s|(?<=^it)s) {re.escape(plural)}", words):
            return singular, plural, f" of {'its own' if owned[1] == 'it' else owned[1]}"
        if words.startswith(f"the {plural} "):
            return singular, plural, words.removeprefix(f"the {plural}")
        return singular, plural, f" {_among(words, plural)} {words}"

    def group(self, group: e.Group, plural: bool = False, manner: str = "") -> str:
        """A list's items with their condition, as in "fighter whose pilot is green"."""
        *nouns, whereabouts = self.item_nouns(group.source)
        noun = nouns[plural] + (manner + whereabouts if whereabouts.startswith(" from") else whereabouts + manner)
        match group.where:
            case None:
                return noun
            case e.Comparison("<" | ">" as sign, e.Local("it"), e.Constant(0)):
                return f"{'negative' if sign == '<' else 'positive'} {noun}"
        marker, inside = self.item(group.variable)
        clause = inside.condition(group.where)
        if clause.startswith(f"{marker}'s "):
            clause = "whose" + re.sub(f" (and|or) {marker} ", r" \1 that ", _whose(clause[3:], marker))
        elif clause.startswith(f"{marker} "):
            clause = "that" + _whose(clause[1:], marker)
        else:
            clause = "where " + clause
        return f"{noun} {_pronouns(english.plural_verbs(clause) if plural else clause, marker)}"

    # ---- Conditions

    def condition(self, node: e.Expression, true: bool = True) -> str:
        if isinstance(node, e.Test):
            return self._test(node, true)
        match node:
            case e.NamedValue() | e.Function():
                return self._call(node, true)
            case e.SwitchedOn(option):
                return f"“{self.pack.rules[option].title}” is {'in use' if true else 'not in use'}"
            case e.Local(name, variable):
                words = self.bound.get(variable, english.spaced(name)).removeprefix("whether ")
                return words if true else english.negated(words)
            case e.Fact() | e.MomentField() | e.Memory() | e.FieldOf():
                return self.subject(node).statement(true)
            case e.Constant(bool(value)):
                return "always" if value == true else "never"
        return f"{self.noun(replace(node, type=t.TEXT))} is {'yes' if true else 'no'}"

    def _test(self, node: e.Test, true: bool) -> str:
        verb = "is" if true else "is not"
        match node:
            case e.Not(operand):
                return self.condition(operand, not true)
            case e.Logic():
                return self._joined(node, true)
            case e.Comparison():
                return self._comparison(node, true)
            case e.Exists(group):
                return self.search(group, true)
            case e.Has(abilities, ability):
                return f"{self.noun(abilities.owner)} {'has' if true else 'does not have'} {self.noun(ability)}"
            case e.Parity(subject, test) | e.Status(subject, test):
                return f"{self._measured(subject)} {_STATUSES.get(test, (f'is {test}', f'is not {test}'))[not true]}"
            case e.IsIn(item, e.ListOf(items)):
                return f"{self._measured(item)} {verb} {english.series([self.noun(each) for each in items], 'or')}"
            case e.IsIn(item, items):
                words = self.noun(items)
                return f"{self._measured(item)} {verb} {_among(words, self.item_nouns(items)[1])} {words}"
            case _:
                assert_never(node)

    def _joined(self, node: e.Logic, true: bool, nested: bool = False) -> str:
        conjunction = node.operator if true else {"and": "or", "or": "and"}[node.operator]
        parts = [
            self._joined(part, true, True) if isinstance(part, e.Logic) else self.condition(part, true)
            for part in e.operands(node, node.operator)
        ]
        subjects = [chr(0xF0000 + depth) for depth in range(self.depth)] + ["you are", *self.bound.values()]
        subjects += [match[1] for part in parts[:1] if (match := re.match(r"(.{1,40}?) (?:is|has)\b", part))]
        shortened = english.without_repeated_subject(parts, subjects)
        words = english.series(shortened, conjunction)
        return f"either {words}" if nested and conjunction == "or" and shortened == parts else words

    def search(self, group: e.Group, found: bool) -> str:
        singular, plural, whereabouts = self.item_nouns(group.source)
        if group.where is None:
            return f"there are {'any' if found else 'no'} {plural}{whereabouts}"
        marker, inside = self.item(group.variable)
        clause = inside.condition(group.where)
        several = clause.count(marker) > 1
        if not clause.startswith(marker) or several or (whereabouts and clause.startswith(f"{marker}'s")):
            return f"there is {english.indefinite(self.group(group)) if found else 'no ' + self.group(group)}"
        clause = clause.replace(" is less than 0", " is negative")
        return f"{'any' if found else 'no'} {singular}{whereabouts}{_pronouns(clause[1:], marker)}"

    def _comparison(self, node: e.Comparison, true: bool) -> str:
        operator = node.operator if true else _OPPOSITE[node.operator]
        negative = "not" in operator
        if node.left.type == t.YES_NO and isinstance(node.right, e.Constant) and node.right.type == t.YES_NO:
            return self.condition(node.left, node.right.value != negative)
        if isinstance(node.right, e.Constant) and node.right.value is None:
            return self._missing(node.left, not negative)
        left, right = self._measured(node.left), node.right
        if (
            e.is_number(right, 0)
            and left.startswith("the number of ")
            and operator in (">", "is", "is not", "<=")
            and not self.peek
        ):
            return f"there are {'any' if operator in ('>', 'is not') else 'no'} {left.removeprefix('the number of ')}"
        verb = (
            operator
            if operator.startswith("is")
            else f"is {(_COMPARED if t.is_number(node.left.type) else _RANKED)[operator]}"
        )
        return f"{left} {verb} {self._measured(right)}"

    def _missing(self, node: e.Expression, missing: bool) -> str:
        noun = replace(self, peek=None).noun(node) if not isinstance(node, e.FieldOf) else self.subject(node).noun
        if owned := re.fullmatch(r"(.+)'s ([\w ]+)", noun):
            return f"{owned[1]} has {'no ' + owned[2] if missing else english.indefinite(owned[2])}"
        if noun.startswith("the "):
            return f"there is {'no ' + noun.removeprefix('the ') if missing else english.indefinite(noun)}"
        return f"{noun} is {'none' if missing else 'not none'}"

    def _measured(self, node: e.Expression) -> str:
        """In play, a number that is compared is followed by its value."""
        words = self.noun(node)
        present = self.peek(node) if self.peek and t.is_number(node.type) else None
        return f"{words} ({present})" if present and not words.lstrip("+−")[:1].isdigit() else words


def default_wording(pack: Pack, part: Definition | Action) -> str:
    """For a part that has a title, but no `says`."""
    about = english.series([f"{{{each.name}}}" for each in part.parameters])
    if isinstance(part, Action):
        return f"follow “{part.title}”" + f" for {about}" * bool(about)
    if pack.meaning.definitions[part.name].type == t.YES_NO:
        return f"“{part.title}” is true" + f" of {about}" * bool(about)
    return f"the {part.title.lower()}" + f" of {about}" * bool(about)


def _among(items: str, plural: str) -> str:
    """ "among the fighters", but "in the army"."""
    return "among" if plural in items or " and " in items else "in"


def _whose(clause: str, marker: str) -> str:
    return re.sub(f" (and|or) {marker}'s ", r" \1 whose ", clause)


def _pronouns(clause: str, marker: str) -> str:
    return clause.replace(f"{marker}'s", "its").replace(marker, "it")
