"""How a pack's own words read: its values, things, rules and fields."""

from collections.abc import Callable

from rulecard.model import types as t
from rulecard.model.nodes import Node
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.vocabulary import Field, Says
from rulecard.wording import english


@record
class Subject:
    """A field, ready to be put into words. `owner` is the thing that has it, and `others` fills other placeholders."""

    field: Field
    owner: str = ""
    others: Callable[[str], str] = english.spaced

    def _filled(self, template: str, **values: str) -> str:
        filled = fill(template, lambda name: self.owner if name == "it" else values.get(name) or self.others(name))
        return english.tidied(filled)

    @property
    def noun(self) -> str:
        says = self.field.says
        if says and t.element_of(self.field.type) and says.opposite:
            return english.possessive(self.owner, says.opposite) if self.owner else f"the {says.opposite}"
        if says and (not self.owner or "{it}" in says.text):
            return self._filled(says.text)
        name = says.text if says else english.spaced(self.field.name)
        return english.possessive(self.owner, name) if self.owner else f"the {name}"

    def statement(self, true: bool) -> str:
        """For a yes/no field."""
        name = english.spaced(self.field.name)
        says = self.field.says or Says(f"{{it}} is {name}" if self.owner else f"“{name}” is true")
        return self._filled(says.text if true else says.opposite or english.negated(says.text))

    @property
    def question(self) -> str:
        if self.field.asks:
            return self._filled(self.field.asks)
        if self.field.type == t.YES_NO:
            return english.question(self.statement(True))
        if self.noun.startswith("the number of "):
            return f"How many {self.noun.removeprefix('the number of ')} are there?"
        return f"{'How' if self.noun == self.owner else 'What'} is {self.noun}?"

    def _phrase(self, verb: str) -> Says | None:
        return next((phrase.says for phrase in self.field.phrases if phrase.verb == verb), None)

    def made(self, true: bool) -> str:
        phrase = self._phrase("set")
        if template := phrase and (phrase.text if true else phrase.opposite):
            return self._filled(template)
        return english.now(self.statement(true))

    def set_to(self, value: str | None) -> str:
        phrase = self._phrase("set")
        if value is None:
            return self._filled(phrase.opposite) if phrase and phrase.opposite else f"clear {self.noun}"
        if phrase:
            return self._filled(phrase.text, value=value, change=value)
        return f"{self.noun} {'is now' if self.noun == self.owner else 'becomes'} {value}"

    def moved(self, amount: str, up: bool) -> str:
        """`amount` has no sign."""
        change = ("+" if up else "−") + (f"({amount})" if " " in amount else amount)
        if phrase := self._phrase("raise" if up else "lower"):
            return self._filled(phrase.text, value=amount, change=change)
        if self.field.type == t.MODIFIER:
            return f"{change} on {self.noun}"
        if self.field.type == t.NUMBER:
            return f"add {amount} to {self.noun}" if up else f"take {amount} from {self.noun}"
        return f"{self.noun} {'rises' if up else 'drops'} {english.counted(amount, 'level', 'levels')}"

    def joined_by(self, item: str, joins: bool = True) -> str:
        """For a list: an item is added to it, or taken from it."""
        if phrase := self._phrase("raise" if joins else "lower"):
            return self._filled(phrase.text, value=item, change=item)
        return f"add {item} to {self.noun}" if joins else f"remove {item} from {self.noun}"


@record
class Lexicon:
    pack: Pack
    already_marked: str = ""  # the mark on the whole text, which its words need not repeat

    def mark(self, node: Node) -> str:
        """The mark of the part, such as a stand-in base, that a declaration belongs to."""
        part = self.pack.parts.get(node.at.file)
        return part.mark if part and part.mark != self.already_marked else ""

    def nouns(self, kind: str) -> tuple[str, str]:
        """Singular and plural for a value of this type."""
        if thing := self.pack.things.get(kind):
            if thing.says:
                return thing.says.text, thing.says.opposite or thing.says.text + "s"
            return english.spaced(thing.name), english.spaced(thing.plural)
        if scale := self.pack.scales.get(kind):
            kind = scale.words or english.spaced(kind)
        return {t.RULE: ("result", "results"), t.ABILITY: ("ability", "abilities"), t.TEXT: ("one", "ones")}.get(
            kind, (kind, kind + "s")
        )

    def rule(self, name: str) -> str:
        """A rule's title; a row's also says where to find it."""
        rule = self.pack.rules.get(name)
        if rule is None:
            return f"{english.spaced(name).title()} (no longer in the game)"
        if not rule.table:
            return rule.title
        return f"{rule.title} ({self.whereabouts(rule)})"

    def whereabouts(self, row: Rule, in_full: bool = False) -> str:
        """A row's roll, after its table unless that is the main one."""
        main = row.table == next(iter(self.pack.tables)) and not in_full
        table = "" if main else f"{english.without_aside(self.pack.tables[row.table].title)} "
        return table + english.rolls(row.rolls)

    def value(self, value: t.Value, kind: str) -> str:
        if isinstance(value, tuple):
            return self.items([self.value(item, t.element_of(kind)) for item in value])
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        if isinstance(value, int):
            return english.number(value, signed=kind == t.MODIFIER and value != 0)
        if scale := self.pack.scales.get(kind):
            return next(
                (term.words for term in scale.values if term.name == value and term.words), english.spaced(value)
            )
        if kind in self.pack.things:
            member = self.pack.members.get(value)
            return member.title if member else english.spaced(value)
        return self.rule(value) if kind in (t.RULE, t.ABILITY) else value

    @staticmethod
    def items(items: list[str], conjunction: str = "and") -> str:
        counts = dict.fromkeys(items, 0)
        for item in items:
            counts[item] += 1
        grouped = [item if count == 1 else f"{count} × {item}" for item, count in counts.items()]
        return english.series(items if items and items[0].lstrip("+−").isdigit() else grouped, conjunction) or "none"
