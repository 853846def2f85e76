"""How a pack's own words read: its values, things, rules and fields."""

from collections.abc import Sequence

from rulecard.model import types as t
from rulecard.model.expressions import Number
from rulecard.model.library import read_space
from rulecard.model.nodes import Node
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.wording import english
from rulecard.wording import tree as w


def _as_typed(name: str) -> str:
    """Names are kept in lower case, but a grade such as A, or a model such as B17, is a capital."""
    letters = name.rstrip("0123456789")
    return name.upper() if len(letters) == 1 and len(name) < 5 else english.spaced(name)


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

    @property
    def has_boards(self) -> bool:
        """Whether there may be more than one."""
        settings = self.pack.grid.settings if self.pack.grid else ()
        return any(each.label in ("across", "down") and each.value != Number(1) for each in settings)

    def spaces(self, values: Sequence[t.Value]) -> list[w.Noun]:
        """As a rulebook names them, such as "C5 of board 2"; none unless they are all spaces."""
        found = [each.partition("-") for each in values if isinstance(each, str) and "-" in each and read_space(each)]
        if not self.pack.grid or len(found) < len(values):
            return []
        return [w.Square(name.upper(), board) if self.has_boards else w.Words(name.upper()) for board, _, name in found]

    def pronoun(self, kind: str) -> str:
        return thing.pronoun if (thing := self.pack.things.get(kind)) else "it"

    def rule(self, name: str) -> str:
        """A rule's title; a row's also says where to find it."""
        rule = self.pack.rules.get(name)
        if rule is None:
            return f"{english.spaced(name).title()} (no longer in the game)"
        if not rule.table or rule.copies:
            return rule.title
        return f"{rule.title} ({self.whereabouts(rule)})"

    def whereabouts(self, row: Rule, in_full: bool = False) -> str:
        """A row's roll, after its table unless that is the main one."""
        main = row.table == next(iter(self.pack.tables)) and not in_full
        table = "" if main else f"{english.without_aside(self.pack.tables[row.table].title)} "
        return row.title if row.copies else table + (english.rolls(row.rolls) or row.code)

    def value(self, value: t.Value, kind: str) -> str:
        if isinstance(value, tuple):
            return self.items([self.value(item, t.element_of(kind)) for item in value])
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        if isinstance(value, int):
            return english.number(value, signed=kind == t.MODIFIER and value != 0)
        if scale := self.pack.scales.get(kind):
            return next((term.words for term in scale.values if term.name == value and term.words), _as_typed(value))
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
