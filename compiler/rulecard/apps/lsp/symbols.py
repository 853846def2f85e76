"""Every name that a file declares, and which of them a place in a line can mean."""

from collections.abc import Iterator
from typing import NamedTuple

from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.tokens import Token
from rulecard.language.syntax.tree import Document
from rulecard.model.diagnostics import Place
from rulecard.model.examples import Example
from rulecard.model.nodes import Node, walk
from rulecard.model.rules import Rule
from rulecard.model.vocabulary import Declaration, Field, Moment, Ruling, Scale, Thing
from rulecard.model.written_pack import kind_of

RULES = ("row", "rule", "ability", "option")
_AFTER = {
    "extends": ("pack",),
    "on": ("moment",),
    "signal": ("moment",),
    "switch on": ("option",),
    "switch off": ("option",),
    "starts at": ("moment",),
    "roll": ("table",),
    "use": RULES,
    "works as": ("row",),
    "includes": ("ability",),
    "excludes": ("tag",),
    "choose": ("ruling",),
    "during": ("stage", "moment"),
    "after": ("example",),
    "within": ("period",),
    "lasts the": ("period",),
    "waits the": ("period",),
    "starts next": ("period",),
    "held in": ("slots",),
    "states": ("fact",),
    "show": ("table", "things", *RULES),
}
_VALUES = ("field", "thing's field", "fact", "value", "action", "term", "thing", "things", "member", "ruling", *RULES)


class Symbol(NamedTuple):
    """A declared name, and where it is declared."""

    name: str  # in lower case, as tokens are
    kind: str
    at: Place
    title: str = ""
    owner: str = ""  # the moment, rule, thing, scale or ruling that it belongs to
    type: str = ""


def symbols_of(document: Document) -> Iterator[Symbol]:
    yield from (Symbol(header.name, "pack", header.at, header.title) for header in document.headers)
    for item in document.items:
        owner: Node = item
        for node in walk(item):
            owner = node if isinstance(node, Rule) else owner
            if isinstance(node, Field) and node is not item:
                if node.type:  # otherwise it states a fact
                    kind = "thing's field" if isinstance(item, Thing) else "field"
                    yield Symbol(node.name, kind, node.at, _title(node), getattr(owner, "name", ""), node.type)
            elif isinstance(node, Declaration) and node.name:
                yield from _declared(node)


def _declared(node: Declaration) -> Iterator[Symbol]:
    kind = node.kind if isinstance(node, Rule) else "example" if isinstance(node, Example) else kind_of(node)
    yield Symbol(node.name.lower(), kind, node.at, _title(node), type=getattr(node, "type", ""))
    match node:
        case Thing(plural=plural):
            yield Symbol(plural, "things", node.at)
        case Moment(stages=stages):
            yield from (Symbol(stage.name, "stage", stage.at, stage.words, node.name) for stage in stages)
        case Scale(values=terms) | Ruling(readings=terms):
            yield from (Symbol(term.name, "term", term.at, term.words, node.name) for term in terms)


def _title(node: Declaration) -> str:
    says = getattr(node, "says", None)
    return getattr(node, "title", "") or (says.text if says else "")


def fitting(symbols: list[Symbol], before: list[Token], around: list[Line]) -> list[Symbol]:
    """Those that can come after the tokens `before`, on a line inside the lines `around`. The likeliest are first."""
    words = [token.value if token.kind != "string" else '"' for token in before]
    first, last = "".join(words[:1]), "".join(words[-1:])
    owners = {token.value for line in around for token in line.tokens if token.kind == "word"}
    if (first == "choose" and last == ":") or (last in ("is", "not", "to", "<", "<=", ">", ">=") and len(words) > 1):
        subject = words[-3] if words[-3:-1] and words[-2:] == ["is", "not"] else words[-2]
        types = {subject} | {each.type for each in fitting(symbols, [], around) if each.name == subject}
        if terms := [each for each in symbols if each.kind == "term" and each.owner in types]:
            return terms
    kinds: tuple[str, ...]
    if words.count("[") > words.count("]") and (first in ("amend", *RULES) or '"' in words) and ":" not in words:
        kinds = ("tag",)
    elif first in ("amend", "remove") and len(words) > 1 and len(around) == 1:
        kinds = {"list": ("things",), "condition": ("value",)}.get(
            words[1], RULES if words[1] in RULES else (words[1],)
        )
    else:
        kinds = _AFTER.get(" ".join(words[-2:])) or _AFTER.get(last) or _VALUES
    found = [
        each for each in symbols if each.kind in kinds and (each.kind not in ("field", "stage") or each.owner in owners)
    ]
    return sorted(found, key=lambda each: kinds.index(each.kind))
