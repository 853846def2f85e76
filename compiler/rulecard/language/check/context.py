"""What the checks share: the pack, the diagnostics so far, and the names in view."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NoReturn, TypeVar

from rulecard.language.check.titles import names_by_title, title_hint
from rulecard.model import types as t
from rulecard.model.checked.declarations import Action, Definition
from rulecard.model.checked.statements import Extent
from rulecard.model.diagnostics import Diagnostic, Mistake, Place, suggest
from rulecard.model.expressions import Expression, Name
from rulecard.model.meaning.resolve import EDITION
from rulecard.model.nodes import N, walk
from rulecard.model.records import record
from rulecard.model.rules import Clause, Under
from rulecard.model.vocabulary import Declaration, Field, Moment, Renamed, Term
from rulecard.model.written_pack import ROLL, WrittenPack
from rulecard.wording import english

T = TypeVar("T")


class AlreadyReported(Exception):
    """Abandons a check whose trouble comes from a mistake that has its own message."""


@record
class Scope:
    locals: Mapping[str, str] = field(default_factory=dict)
    items: tuple[tuple[str, str], ...] = ()  # variable and type of each unnamed item in view, innermost last
    moment: Moment | None = None
    memory: Mapping[str, Field] = field(default_factory=dict)
    rule: str = ""  # the name that the memory is kept under
    clause: str = ""  # the moment of the clause, built-in ones included; "action" inside an action
    inside: Extent = "clause"  # what `stop` would leave
    no_dice: str = ""  # why dice can't be rolled here

    def with_local(self, name: str, kind: str) -> "Scope":
        return replace(self, locals={**self.locals, name: kind})


@dataclass
class Checker:
    pack: WrittenPack
    diagnostics: list[Diagnostic]
    doubtful: set[str]
    edition: int = EDITION
    has_literal_placeholders: bool = False
    used: set[tuple[str, str]] = field(default_factory=set)
    parts: dict[tuple[str, str], Definition | Action | None] = field(default_factory=dict)  # None if it failed
    underway: list[tuple[str, str]] = field(default_factory=list)
    respelt: dict[int, Expression] = field(default_factory=dict)  # as pack.json spells some nodes, by their id
    abandoned: bool = False

    @property
    def failed(self) -> bool:
        return self.abandoned or any(each.severity == "error" for each in self.diagnostics)

    @cached_property
    def roll_modifiers(self) -> dict[str, Clause]:
        """By table, a clause that modifies its roll."""
        name, pack = Name(ROLL.fields[0].name), self.pack
        owners = (*pack.rules.values(), *pack.tags.values())
        written = (*(each.lines for each in owners), *(table.lines for table in pack.tables.values()))
        tops = (line for each in written for line in each if isinstance(line, Clause | Under))
        lines = (line for top in tops for line in (walk(top) if isinstance(top, Under) else [top]))
        before = (each for each in lines if isinstance(each, Clause) and each.table)
        found = {each.table: each for each in before if name in walk(*each.body)}
        return {} if found and name.name in self.declared_names else found

    @cached_property
    def declared_names(self) -> dict[str, None]:
        nodes = (node for node in walk(self.pack) if isinstance(node, Declaration | Term))
        return dict.fromkeys([*(node.name for node in nodes if not isinstance(node, Renamed)), *self.pack.collections])

    @cached_property
    def card_fields(self) -> dict[str, Field]:
        return {each.name: each for table in self.pack.tables.values() if table.deck for each in table.deck.fields}

    @cached_property
    def names_by_title(self) -> dict[str, list[str]]:
        return names_by_title(self.pack.declarations)

    def attempt(self, check: Callable[[], T], otherwise: T) -> T:
        """Run one check; on a mistake, note it and go on."""
        try:
            return check()
        except Mistake as mistake:
            self.diagnostics.append(mistake.diagnostic)
        except AlreadyReported:
            self.abandoned = True
        return otherwise

    def each(self, check: Callable[[N], T], nodes: Iterable[N]) -> tuple[T, ...]:
        """Check several nodes, leaving out those that have a mistake."""
        checked = (self.attempt(partial(check, node), None) for node in nodes)
        return tuple(each for each in checked if each is not None)

    def error(self, code: str, message: str, at: Place, hint: str, *also: tuple[Place, str]) -> None:
        self.diagnostics.append(Diagnostic(code, message, at, hint, also=also))

    def find(self, kind: str, name: str, known: Mapping[str, T], at: Place, hint: str = "") -> T:
        if name not in known:
            self.unknown(
                f"There is no {kind} `{name}`.", name, known, at, hint or f"Declare it with `{kind} {name} …`."
            )
        self.used.add((kind, name))
        return known[name]

    def unknown(self, message: str, name: str, known: Iterable[str], at: Place, hint: str = "") -> NoReturn:
        if name.lower() in self.doubtful:
            raise AlreadyReported
        for kind in _REMOVABLE:
            if (change := self.pack.changed.get((kind, name))) and change.how == "removed":
                message = (
                    f"This takes away the {'listed thing' if kind == 'member' else kind} `{name}`, which is still used."
                )
                hint = "Keep it, or else amend or remove the rules that use it."
                raise Mistake("still-used", message, change.at, hint, (at, "it is used here"))
        hint = hint or "Check its spelling."
        # Suggestions are dear, and nobody reads the thousandth.
        if len(self.diagnostics) < 200:
            titled, known = self.names_by_title.get(name.lower(), ()), list(known)
            hint = title_hint(each for each in titled if each in known) or suggest(name, known, hint)
        raise Mistake("unknown-name", message, at, hint)

    def known_type(self, kind: str) -> bool:
        kind = t.element_of(kind) or kind
        return kind in t.BUILT_IN or kind in self.pack.scales or kind in self.pack.things

    def space_field(self, kind: str) -> Field | None:
        thing = self.pack.things.get(kind)
        return thing.field_of_type(t.SPACE) if thing else None

    def described(self, kind: str) -> str:
        """A type, for a message."""
        if kind in _DESCRIBED:
            return _DESCRIBED[kind]
        if element := t.element_of(kind):
            return "a list" if element == t.NOTHING else f"a `{kind}`"
        if scale := self.pack.scales.get(kind):
            return f"{_one(kind)} ({', '.join(value.name for value in scale.values[:8])})"
        return f"a reading of `{kind.removeprefix(READING)}`" if kind.startswith(READING) else _one(kind)


_REMOVABLE = ("rule", "table", "tag", "moment", "fact", "action", "value", "ruling", "member")
READING = "reading of "
_DESCRIBED = {t.NUMBER: "a number", t.MODIFIER: "a number", t.YES_NO: "yes or no", t.TEXT: "text", t.NOTHING: "nothing"}


def fits(found: str, wanted: str) -> bool:
    if t.element_of(found) and t.element_of(wanted):
        return fits(t.element_of(found), t.element_of(wanted))
    return (
        found in (wanted, t.NOTHING)
        or (t.is_number(found) and t.is_number(wanted))
        or (found, wanted) == (t.ABILITY, t.RULE)
    )


def _one(kind: str) -> str:
    return f"{english.indefinite(kind).partition(' ')[0]} `{kind}`"
