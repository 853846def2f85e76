"""The mark of a wording: four characters for its words, and six for the meaning under them.

A mark is made from the written nodes, whose names are fixed by pack.json, so it stays the same from release to release.
Layout and comments don't enter into it, and nor does a number that the words take through a placeholder.
"""

import hashlib
import re
from dataclasses import replace
from typing import NamedTuple

from rulecard.model import expressions as e
from rulecard.model.dice import bare_notation
from rulecard.model.nodes import Node, rewrite_all, walk
from rulecard.model.placeholders import is_literal, typed_number, with_placeholders
from rulecard.model.rules import Clause, Diagram, Excludes, Lasts, Prose, WorksAs
from rulecard.model.seals.wordings import Wording
from rulecard.model.statements import Adjust, Let, Perform, Signal, Span
from rulecard.model.stored import defaults_of
from rulecard.model.vocabulary import Action, Definition, Field, is_named_number
from rulecard.model.written_pack import WrittenPack

WORDS_LENGTH, MARK_LENGTH = 4, 10
MARK = re.compile(f"[0-9a-f]{{{MARK_LENGTH}}}")
_ONLY_WORDS = {"says", "in_full", "bookkeeping", "title", "asks", "phrases", "quiet", "called", "occasions", "shortcut"}
Key = tuple[str, str]


class Meant(NamedTuple):
    """What is under a wording."""

    digest: str
    used: tuple[Key, ...]  # the parts, rulings and twins that enter into it
    literals: frozenset[str]  # the numbers and dice in all of that


class _Shape(NamedTuple):
    text: str
    used: tuple[Key, ...]
    literals: frozenset[str]


def literal_of(node: Node) -> str:
    """A number or dice as a placeholder names them, without a sign; "" for any other node."""
    match node:
        case e.Number(value):
            return str(abs(value))
        case Lasts(more=more) if more:
            return str(more)
        case e.Dice():
            return bare_notation(node).lower()
    return ""


def numbers_in(node: Node) -> list[str]:
    """All that a placeholder may name of a node: its literal, the ends of a range of rolls, or a list's length."""
    if isinstance(node, Span):
        return [str(abs(end)) for end in (node.low, node.high) if end is not None]
    return [str(len(node.items))] if isinstance(node, e.ListOf) else list(filter(None, [literal_of(node)]))


def words_mark(wording: Wording) -> str:
    if wording.role == "errand":
        return errand_mark(wording.about)
    literals = [name for name in wording.placeholders if is_literal(name)]
    texts = [with_placeholders(text, {name: f"#{at}" for at, name in enumerate(literals)}) for text in wording.texts]
    # Bookkeeping has no words, so it is told from its neighbours by what it is on.
    about = [(getattr(each, "moment", ""), getattr(each, "name", "")) for each in wording.under[:1] if not texts]
    return _digest(repr((wording.role, texts, [] if wording.role == "stages" else about)), WORDS_LENGTH)


def bookkeeping_mark(moment: str) -> str:
    """How the mark of a bookkeeping clause on this moment begins."""
    return _digest(repr(("bookkeeping", [], [(moment, "")])), WORDS_LENGTH)


def errand_mark(action: str) -> str:
    return _digest(repr(("errand", action)), WORDS_LENGTH)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def _unrolled(node: Node) -> Node:
    """Bookkeeping is as well placed after one amount as after another, rolled or not."""
    return replace(node, amount=e.Number(1)) if isinstance(node, Adjust) and isinstance(node.amount, e.Dice) else node


class Marker:
    def __init__(self, pack: WrittenPack) -> None:
        self.pack = pack
        self._shapes: dict[tuple[int, tuple[str, ...] | None], _Shape] = {}

    def mark(self, wording: Wording) -> str:
        return words_mark(wording) + self.meant(wording).digest

    def meant(self, wording: Wording) -> Meant:
        """A titled part is printed in full, and a named value in a placeholder as it stands, so neither enters."""
        pack = self.pack
        if wording.role == "stages":
            return Meant(_digest(self._text(wording.under, ()), MARK_LENGTH - WORDS_LENGTH), (), frozenset())
        if wording.role == "errand":
            block = rewrite_all(wording.under, _unrolled)
            return Meant(_digest(self._text(block, None), MARK_LENGTH - WORDS_LENGTH), (), frozenset())
        # Words that can hold no placeholder, and name no number, are as true of one number as of another.
        is_name = wording.role == "part" and bool(getattr(wording.owner, "title", ""))
        any_number = (is_name or wording.role in ("note", "title", "ruling")) and not any(
            map(typed_number, wording.texts)
        )
        shown = None if any_number else tuple(name for name in wording.placeholders if is_literal(name))
        shapes = [self._shape(node, shown) for node in wording.under]
        found: dict[Key, str] = {}
        literals = set[str]().union(*(each.literals for each in shapes))
        todo = [key for each in shapes for key in each.used]
        while todo:
            kind, name = key = todo.pop()
            if key in found:
                continue
            if kind == "ruling":
                found[key] = "" if wording.role == "ruling" else pack.rulings[name].reading
                continue
            part = pack.definitions[name] if kind == "value" else pack.actions[name] if kind == "action" else None
            if part and (part.title or (kind == "value" and name in wording.placeholders)):
                continue
            inner = [self._shape(node, shown) for node in ((part,) if part else pack.rules[name].lines)]
            is_shown = any_number and part and is_named_number(part)
            found[key] = "" if is_shown else " ".join(each.text for each in inner)
            literals.update(*(each.literals for each in inner))
            todo += [used for each in inner for used in each.used]
        text = repr(([each.text for each in shapes if each.text], sorted(found.items())))
        return Meant(_digest(text, MARK_LENGTH - WORDS_LENGTH), tuple(found), frozenset(literals))

    def _shape(self, top: Node, shown: tuple[str, ...] | None) -> _Shape:
        if (id(top), shown) not in self._shapes:
            nodes = list(walk(top))
            bound = {name for node in nodes for name in self._bound_by(node)}
            used = dict.fromkeys(key for node in nodes if (key := self._used_by(node, bound)))
            literals = frozenset(each for node in nodes for each in numbers_in(node))
            self._shapes[id(top), shown] = _Shape(self._text(top, shown), tuple(used), literals)
        return self._shapes[id(top), shown]

    def _bound_by(self, node: Node) -> list[str]:
        """The names that would hide a named value."""
        if isinstance(node, Let | e.Group | Field):
            return [node.name]
        name = node.moment if isinstance(node, Clause | Signal) else ""
        moment = self.pack.moments.get(node.during if isinstance(node, Definition | Action) else name)
        return [each.name for each in moment.fields] if moment else []

    def _used_by(self, node: Node, bound: set[str]) -> Key | None:
        pack = self.pack
        match node:
            case e.Call(name) if name in pack.definitions:
                return "value", name
            case e.Name(name) if name not in bound and name not in pack.facts:
                return (
                    ("value", name) if name in pack.definitions else ("ruling", name) if name in pack.rulings else None
                )
            case Perform(name) if name in pack.actions:
                return "action", name
            case WorksAs(name) if name in pack.rules:
                return "rule", name
        return None

    def _text(self, value: object, shown: tuple[str, ...] | None) -> str:
        """`shown` are the literals that the words take through placeholders; None stands for them all."""
        if isinstance(value, tuple):
            return f"[{','.join(filter(None, (self._text(item, shown) for item in value)))}]"
        if not isinstance(value, Node):
            return ascii(value)
        if isinstance(value, Prose | Diagram | Excludes):
            return ""
        own = {
            name: getattr(value, name)
            for name, usual in defaults_of(type(value)).items()
            if getattr(value, name) != usual
        }
        if (literal := literal_of(value)) and (shown is None or literal in shown):
            number = 0 if shown is None else shown.index(literal)
            own = {
                name: item for name, item in own.items() if name not in ("value", "count", "sides", "digits", "more")
            }
            own["shown"] = (number, isinstance(value, e.Number) and value.value < 0)
        elif isinstance(value, Span) and shown is None:
            own = {}
        elif isinstance(value, e.Among) or (isinstance(value, e.Group) and not value.name):
            own["source"] = self._in_plural(value.source)
        fields = (f"{name}={self._text(item, shown)}" for name, item in sorted(own.items()) if name not in _ONLY_WORDS)
        return f"{type(value).__name__}({','.join(fields)})"

    def _in_plural(self, source: e.Expression) -> e.Expression:
        """`1 mule` and `1 mules` are the same, and pack.json holds the second."""
        if not isinstance(source, e.Name):
            return source
        thing = self.pack.things.get(source.name)
        return e.Name((thing.plural if thing else source.name).rstrip("s"))
