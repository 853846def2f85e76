"""Takes out of a pack what can't bear on a question, so that a walk never branches on its dice.

A rule that rolls a die for each of nine things has 512 endings. If no rule ever looks at what it set, they are one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rulecard.model import expressions as e
from rulecard.model import statements as s
from rulecard.model import types as t
from rulecard.model.diagnostics import Place
from rulecard.model.examples import Example, Script
from rulecard.model.nodes import rewrite, walk
from rulecard.model.pack import Pack, kind_of
from rulecard.model.uses import used_declarations
from rulecard.model.vocabulary import Action, Definition


def without_the_irrelevant(pack: Pack, observed: Iterable[str] = ()) -> tuple[Pack, set[str]]:
    """The pack less its speech and its changes to what nothing reads, and the names that are read.

    `observed` names the facts and fields that the caller will read. Names are compared without their owners,
    which can only keep too much.
    """
    pack = _only_for_play(pack)
    read = {*observed, *_read_by_the_engine(pack)}
    offers = {node.at: node for node in walk(pack) if isinstance(node, s.Offer)}
    while True:
        lean = rewrite(pack, partial(_without_unread, read, offers))
        mentioned = set(map(_name_in, walk(lean)))
        if mentioned <= read:
            return lean, read
        read |= mentioned


def _only_for_play(pack: Pack) -> Pack:
    """Without its examples and scripts, or the values and actions that only they use."""
    others = tuple(each for each in pack.declarations if not isinstance(each, Example | Script | Action | Definition))
    used = set(used_declarations(pack, replace(pack, declarations=others)))
    parts = (each for each in pack.declarations if isinstance(each, Action | Definition))
    return replace(pack, declarations=(*others, *(each for each in parts if (kind_of(each), each.name) in used)))


def _read_by_the_engine(pack: Pack) -> Iterable[str]:
    for thing in pack.things.values():
        yield thing.secret_to
        yield from (field.name for field in thing.fields if field.type in (t.SPACE, t.list_of(t.ABILITY)))


def _name_in(node: object) -> str:
    return node.name if isinstance(node, e.Name) else node.field if isinstance(node, e.FieldOf | s.Selection) else ""


def _is_stored(target: e.Expression) -> bool:
    return isinstance(target, e.FieldOf) or (
        isinstance(target, e.Name) and target.kind in ("fact", "memory", "item_field")
    )


def _without_unread(read: set[str], offers: Mapping[Place, s.Offer], node: Any) -> Any:
    match node:
        case s.Set(target=target) | s.Adjust(target=target) if _is_stored(target) and _name_in(target) not in read:
            return ()
        case s.Say() | s.Control("nothing") | s.Branch(then=(), otherwise=()) | s.Loop(body=()) | s.Offer(body=()):
            return ()
        case s.Offer():
            return offers[node.at]  # whole, because its question is worded from its body
        case s.RollCases(cases=cases) if not any(case.body for case in cases):
            return ()
    return node
