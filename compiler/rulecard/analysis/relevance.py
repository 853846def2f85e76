"""Takes out of a pack what can't bear on a question, so that a walk never branches on its dice.

A rule that rolls a die for each of nine things has 512 endings. If no rule ever looks at what it set, they are one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import rewrite_all, walk
from rulecard.model.pack import Pack
from rulecard.model.uses import used_declarations

_KEPT = e.Fact | e.Memory | e.FieldOf


def without_the_irrelevant(pack: Pack, observed: Iterable[str] = ()) -> tuple[Pack, set[str]]:
    """The pack less its speech and its changes to what nothing reads, and the names that are read.

    `observed` names the facts and fields that the caller will read. Names are compared without their owners,
    which can only keep too much.
    """
    played = _only_for_play(pack)
    read = {*observed, *_read_by_the_engine(pack)}
    offers = {node.at: node for node in walk(*played) if isinstance(node, s.Offer)}
    while True:
        lean = _lean(played, read, offers)
        mentioned = set(map(_name_in, walk(*lean)))
        if mentioned <= read:
            return replace(pack, checked=lean), read
        read |= mentioned


def _lean(
    played: tuple[d.Declaration, ...], read: set[str], offers: Mapping[Place, s.Offer]
) -> tuple[d.Declaration, ...]:
    """An action that is left with nothing to do need not be performed, which may leave another with nothing."""
    idle: set[str] = set()
    while True:
        lean = rewrite_all(played, partial(_without_unread, read, idle, offers))
        if (emptied := {each.name for each in lean if isinstance(each, d.Action) and not each.body}) <= idle:
            return lean
        idle |= emptied


def _only_for_play(pack: Pack) -> tuple[d.Declaration, ...]:
    """Without its examples and scripts, or the values and actions that only they use."""
    others = [each for each in pack.checked if not isinstance(each, d.Example | d.Script | d.Action | d.Definition)]
    used = dict.fromkeys(key for each in others for key in used_declarations(pack, each))
    return (*others, *(pack.checked_by_name[key] for key in used if key[0] in ("value", "action")))


def _read_by_the_engine(pack: Pack) -> Iterable[str]:
    for thing in pack.things.values():
        yield thing.secret_to
        yield from (field.name for field in thing.fields if field.type in (t.SPACE, t.list_of(t.ABILITY)))


def _name_in(node: object) -> str:
    if isinstance(node, s.Selection):
        return node.field
    return node.name if isinstance(node, e.Stored) else ""


def _without_unread(read: set[str], idle: set[str], offers: Mapping[Place, s.Offer], node: Any) -> Any:
    match node:
        case s.Set(target) | s.Adjust(target) | s.Append(target) if (
            isinstance(target, _KEPT) and target.name not in read
        ):
            return ()
        case s.Say() | s.NothingHappens() | s.Branch(then=(), otherwise=()) | s.Loop(body=()) | s.Offer(body=()):
            return ()
        case s.Perform(action) if action in idle:
            return ()
        case s.Offer():
            return offers[node.at]  # whole, because its question is worded from its body
        case s.RollCases(cases=cases) if not any(case.body for case in cases):
            return ()
    return node
