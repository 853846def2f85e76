"""Expressions in words: values as noun phrases, conditions as statements."""

import re
from collections.abc import Callable, Mapping
from dataclasses import field, replace

from rulecard.model import expressions as e
from rulecard.model import types as t
from rulecard.model.behaviour import settled
from rulecard.model.library import FUNCTIONS
from rulecard.model.pack import DRAW, Pack
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.vocabulary import Action, Definition, Field, Says
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon, Subject, field_named

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "/ up": "÷"}
_COMPARED = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_RANKED = _COMPARED | {"<": "below", ">": "above"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "is": "is not", "is in": "is not in"}
_OPPOSITE |= {"is not": "is", "is not in": "is in"}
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
        names_one = node.type == t.SPACE or node.type in self.pack.things
        if self.peek and names_one and (present := self.peek(node)):
            return present
        if node.type == t.YES_NO and not isinstance(node, e.Truth):
            return f"whether {self.condition(node)}"
        match node:
            case e.Number(value) | e.Truth(value) | e.Text(value):
                return self.lexicon.value(value, node.type)
            case e.Dice():
                return english.dice(node)
            case e.ListOf(items):
                return self.lexicon.items([self.noun(item) for item in items])
            case e.Name():
                return self._name(node)
            case e.FieldOf():
                return self.subject(node).noun
            case e.Call():
                return self._call(node)
            case e.Unary():
                return self._unary(node)
            case e.Binary():
                return self._arithmetic(node)
            case e.Group():
                return f"the {self.group(node, plural=True)}"
            case e.Among(extreme, value, source):
                marker, inside = self.item(node.variable)
                words = inside.noun(value).replace(f"{marker}'s ", "").replace(f" of {marker}", "").removeprefix("the ")
                return f"the {extreme} {words.replace(marker, 'each')} among {self.noun(source)}"
        return "none"

    def subject(self, node: e.Expression) -> Subject:
        """The field that a name or an `of` stands for."""
        if isinstance(node, e.FieldOf):
            return self._of_thing(node.owner.type, node.field, self.noun(node.owner))
        assert isinstance(node, e.Name)
        if node.kind == "item_field":
            owner = self.noun(e.Name("it", kind="local", owner=node.owner, type=node.owner_type))
            return self._of_thing(node.owner_type, node.name, owner)
        others = self.fields_of(node.owner) if node.kind == "moment_field" else english.spaced
        return Subject(field_named(self.pack, node), others=others)

    def fields_of(self, moment: str) -> Callable[[str], str]:
        """Fills the placeholders that name a moment's fields."""

        def words(name: str) -> str:
            found = self.pack.moments.get(moment, DRAW).field(name)
            if found and not found.type:
                return self.noun(e.Name(name, kind="fact", type=self.pack.facts[name].type))
            # Without `others`, so that two fields whose wordings name each other can't go round for ever.
            node = e.Name(name, kind="moment_field", owner=moment, type=found.type if found else "")
            present = self.peek(node) if self.peek else None
            return present or self.bound.get(f"{moment}.{name}") or Subject(found or Field(name, "")).noun

        return words

    def _of_thing(self, kind: str, name: str, owner: str) -> Subject:
        thing = self.pack.things.get(kind)
        return Subject((thing and thing.field(name)) or Field(name, t.NUMBER), owner)

    def _name(self, node: e.Name) -> str:
        match node.kind:
            case "local":
                return self.bound.get(node.owner) or (
                    "it" if node.name in ("it", "this") else f"the {english.spaced(node.name)}"
                )
            case "constant":
                member = self.pack.members.get(node.name) if node.type in self.pack.things else None
                return self.lexicon.value(node.name, node.type) + (self.lexicon.mark(member) if member else "")
            case "definition":
                return self._call(e.Call(node.name, kind="definition", type=node.type))
            case "table":
                return self.pack.tables[node.name].title
            case "collection" | "scale" | "spaces":
                return f"the {self.lexicon.nouns(t.element_of(node.type))[1]}"
            case "moment_field" if f"{node.owner}.{node.name}" in self.bound:
                return self.bound[f"{node.owner}.{node.name}"]
        return self.subject(node).noun

    def arguments(self, arguments: tuple[e.Argument, ...]) -> dict[str, str]:
        return {each.parameter: self.noun(each.value) for each in arguments}

    def says(self, part: Definition | Action, template: str, given: Mapping[str, str]) -> str:
        """A named part's own wording."""
        if part.title:
            self.terms[part.name] = part
        moment, mark = self.pack.moments.get(part.during), self.lexicon.mark(part)

        def words(name: str) -> str:
            if name not in given and moment and moment.field(name):
                return self.fields_of(moment.name)(name)
            return given.get(name) or self.noun(e.Name(name, kind="definition"))

        filled = english.tidied(fill(template, words))
        return filled.removesuffix(mark) + mark

    def inside(self, given: Mapping[str, str]) -> "Phrases":
        """For writing out a named part that has no wording of its own."""
        fields = {key: words for key, words in self.bound.items() if "." in key}
        return replace(self, bound={**fields, **given}, peek=None)

    def _call(self, node: e.Call, true: bool = True) -> str:
        given = self.arguments(node.arguments)
        if node.kind == "new_thing":
            details = [f"{english.spaced(name)}: {words}" for name, words in given.items()]
            return f"a new {self.lexicon.nouns(node.type)[0]}" + (f" ({'; '.join(details)})" if details else "")
        if node.kind == "library":
            template = FUNCTIONS[node.name].says
            return fill(template if true else english.negated(template), given.__getitem__)
        part = self.pack.definitions[node.name]
        if part.says or part.title:
            says = part.says or Says(default_wording(part))
            return self.says(part, says.text if true else says.opposite or english.negated(says.text), given)
        mark = self.lexicon.mark(part)
        return replace(self.inside(given), already_marked=mark or self.already_marked).cases(part, true) + mark

    def cases(self, part: Definition, true: bool = True) -> str:
        def words(value: e.Expression) -> str:
            return self.condition(value, true) if part.type == t.YES_NO else self.noun(value)

        *special, usual = settled(self.pack, part).cases
        clauses = [f"{words(case.value)} if {self.condition(case.condition)}" for case in special if case.condition]
        return "; ".join([*clauses, f"otherwise {words(usual.value)}"]) if special else words(usual.value)

    def _unary(self, node: e.Unary) -> str:
        if node.operator == "half of":
            return f"{self._operand(node.operand, '/')} ÷ 2 (round up)"
        if node.operator == "-":
            return f"−{self._operand(node.operand, '*')}"
        if node.operator == "first of":
            return f"the first of {self.noun(node.operand)}"
        if isinstance(node.operand, e.Group):
            return f"the number of {self.group(node.operand, plural=True)}"
        _, plural, whereabouts = self.item_nouns(node.operand)
        return f"the number of {plural}{whereabouts}"

    def _operand(self, node: e.Expression, outer: str, on_right: bool = False) -> str:
        loose = (
            isinstance(node, e.Binary)
            and (node.operator in "+-" or on_right)
            and (outer != "+")
            and (outer != "-" or on_right)
        )
        several = (
            isinstance(node, e.Name | e.Call)
            and node.kind == "definition"
            and not (
                (part := self.pack.definitions[node.name]).says
                or part.title
                or (len(part.cases) == 1 and not isinstance(part.cases[0].value, e.Binary))
            )
        )
        return f"({self.noun(node)})" if loose or several else self.noun(node)

    def _arithmetic(self, node: e.Binary) -> str:
        if t.element_of(node.type):
            return f"{self.noun(node.left)} and {self.noun(node.right)}"
        rounding = {"/": " (round down)", "/ up": " (round up)"}.get(node.operator, "")
        left, right = self._operand(node.left, node.operator), self._operand(node.right, node.operator, True)
        return f"{left} {_SIGNS[node.operator]} {right}{rounding}"

    # ---- Lists

    def item_nouns(self, source: e.Expression) -> tuple[str, str, str]:
        """Singular and plural for a list's items, and words for where they are if those don't say."""
        singular, plural = self.lexicon.nouns(t.element_of(source.type))
        if isinstance(source, e.Name):
            if source.kind in ("collection", "scale", "spaces"):
                return singular, plural, ""
            if source.kind in ("moment_field", "fact", "memory"):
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
            case e.Binary("<" | ">" as sign, e.Name("it"), e.Number(0)):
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
        match node:
            case e.Unary("not", operand):
                return self.condition(operand, not true)
            case e.Binary("and" | "or"):
                return self._joined(node, true)
            case e.Binary():
                return self._comparison(node, true)
            case e.Search(quantifier, group):
                return self.search(group, (quantifier == "any") == true)
            case e.Call():
                return self._call(node, true)
            case e.Name(kind="definition"):
                return self._call(e.Call(node.name, kind="definition"), true)
            case e.Name(kind="option"):
                return f"“{self.pack.rules[node.name].title}” is {'in use' if true else 'not in use'}"
            case e.Name(kind="local"):
                words = self.bound.get(node.owner, english.spaced(node.name)).removeprefix("whether ")
                return words if true else english.negated(words)
            case e.Name() | e.FieldOf():
                return self.subject(node).statement(true)
            case e.Truth(value):
                return "always" if value == true else "never"
        return f"{self.noun(replace(node, type=t.TEXT))} is {'yes' if true else 'no'}"

    def _joined(self, node: e.Binary, true: bool, nested: bool = False) -> str:
        conjunction = node.operator if true else {"and": "or", "or": "and"}[node.operator]
        parts = [
            self._joined(part, true, True)
            if isinstance(part, e.Binary) and part.operator in ("and", "or")
            else self.condition(part, true)
            for part in operands(node, node.operator)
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

    def _comparison(self, node: e.Binary, true: bool) -> str:
        if node.operator == "has":
            return f"{self.noun(node.left)} {'has' if true else 'does not have'} {self.noun(node.right)}"
        operator = node.operator if true else _OPPOSITE[node.operator]
        negative = "not" in operator
        if node.left.type == t.YES_NO and isinstance(node.right, e.Truth):
            return self.condition(node.left, node.right.value != negative)
        if isinstance(node.right, e.Nothing):
            return self._missing(node.left, not negative)
        left, right = self._measured(node.left), node.right
        if isinstance(right, e.Name) and right.kind == "test":
            return f"{left} {_STATUSES.get(right.name, (f'is {right.name}', f'is not {right.name}'))[negative]}"
        if operator.endswith(" in"):
            start = f"{left} {operator.removesuffix(' in')}"
            if isinstance(right, e.ListOf):
                return f"{start} {english.series([self.noun(each) for each in right.items], 'or')}"
            items = self.noun(right)
            return f"{start} {_among(items, self.item_nouns(right)[1])} {items}"
        if (
            right == e.Number(0)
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


def operands(node: e.Expression, operator: str) -> list[e.Expression]:
    if isinstance(node, e.Binary) and node.operator == operator:
        return operands(node.left, operator) + operands(node.right, operator)
    return [node]


def default_wording(part: Definition | Action) -> str:
    """For a part that has a title, but no `says`."""
    about = english.series([f"{{{each.name}}}" for each in part.parameters])
    if isinstance(part, Action):
        return f"follow “{part.title}”" + f" for {about}" * bool(about)
    if part.type == t.YES_NO:
        return f"“{part.title}” is true" + f" of {about}" * bool(about)
    return f"the {part.title.lower()}" + f" of {about}" * bool(about)


def _among(items: str, plural: str) -> str:
    """ "among the fighters", but "in the army"."""
    return "among" if plural in items or " and " in items else "in"


def _whose(clause: str, marker: str) -> str:
    return re.sub(f" (and|or) {marker}'s ", r" \1 whose ", clause)


def _pronouns(clause: str, marker: str) -> str:
    return clause.replace(f"{marker}'s", "its").replace(marker, "it")
