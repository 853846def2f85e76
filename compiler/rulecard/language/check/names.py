"""Works out what a name stands for."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

from rulecard.language.check.context import READING, AlreadyReported, Checker, Scope, fits
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake, listed
from rulecard.model.expressions import Name, NameKind
from rulecard.model.library import SPACE_FIELDS, SPACES

_ONLY_INSIDE = {
    "it": "`it` is the item of a `for` or a `where`, and this line is in neither.",
    "this": "`this` is the row that a clause belongs to, and there is none here.",
    "bearer": "`bearer` is the thing that has an ability, and this line is in no ability.",
}


def resolve(checker: Checker, node: Name, scope: Scope, wanted: str) -> Name:
    """The name with its kind and type. A named value's type is left for the caller to find."""
    nearby = _in_scope(checker, node, scope)
    constants = _constants(checker, wanted)
    if node.name in constants and not (nearby and fits(nearby.type, wanted)):
        found = replace(node, kind="constant", type=wanted)
    elif anything := nearby or _global(checker, node) or _scale_value(checker, node):
        found = anything
    else:
        _explain_unknown(checker, node, scope, constants)
    if found.kind != "definition" and not _is_sound(checker, found.type):
        raise AlreadyReported
    return found


def _is_sound(checker: Checker, kind: str) -> bool:
    return checker.known_type(kind) or kind.startswith(READING) or t.NOTHING in (kind, t.element_of(kind))


def field_types(checker: Checker, kind: str) -> dict[str, str]:
    """The fields of a type. A thing that stands on the grid also has those of its space."""
    of_space = SPACE_FIELDS if kind == t.SPACE or checker.space_field(kind) else {}
    thing = checker.pack.things.get(kind)
    return of_space | {each.name: each.type for each in (thing.fields if thing else ())}


def _in_scope(checker: Checker, node: Name, scope: Scope) -> Name | None:
    name = node.name
    found: Name | None = None
    if name == "it" and scope.items:
        variable, kind = scope.items[-1]
        return replace(node, kind="local", owner=variable, type=kind)
    if name in scope.locals:
        found = replace(node, kind="local", owner=name, type=scope.locals[name])
    elif name in scope.memory:
        found = replace(node, kind="memory", owner=scope.rule, type=scope.memory[name].type)
    elif scope.moment and (field := scope.moment.field(name)) and field.type:
        found = replace(node, kind="moment_field", owner=scope.moment.name, type=field.type)
    for variable, kind in reversed(scope.items):
        if field_type := field_types(checker, kind).get(name):
            if found or name in checker.pack.facts:
                message = f"`{name}` could be the {kind}'s own `{name}`, or the `{name}` outside."
                hint = f"Write `{name} of it` for the first. For the second, name the item: `… x in … where …`."
                raise Mistake("ambiguous-name", message, node.at, hint)
            return replace(node, kind="item_field", owner=variable, owner_type=kind, type=field_type)
    return found


def _global(checker: Checker, node: Name) -> Name | None:
    pack, name = checker.pack, node.name
    kind: NameKind
    if fact := pack.facts.get(name):
        kind, type_name, used = "fact", fact.type, "fact"
    elif name in pack.definitions:
        kind, type_name, used = "definition", "", "value"
    elif name in pack.rulings:
        kind, type_name, used = "ruling", READING + name, "ruling"
    elif rule := pack.rules.get(name):
        kind, type_name, used = "constant", t.ABILITY if rule.kind == "ability" else t.RULE, "rule"
        if rule.kind == "option":
            kind, type_name = "option", t.YES_NO
    elif member := pack.members.get(name):
        thing = pack.collections.get(member.collection)
        kind, type_name, used = "constant", thing.name if thing else "", "member"
    elif thing := pack.collections.get(name):
        kind, type_name, used = "collection", t.list_of(thing.name), "thing"
    elif name in pack.tables:
        kind, type_name, used = "table", t.list_of(t.RULE), "table"
    elif name in pack.scales:
        kind, type_name, used = "scale", t.list_of(name), "scale"
    elif name == "spaces" and pack.grid:
        kind, type_name, used = "spaces", SPACES, "grid"
    elif ("rule", name) in pack.changed:
        kind, type_name, used = "constant", t.RULE, "rule"  # an overlay took it away, so it is never drawn
    else:
        return None
    checker.used.add((used, name))
    return replace(node, kind=kind, type=type_name)


def _constants(checker: Checker, kind: str) -> list[str]:
    if scale := checker.pack.scales.get(kind):
        return [value.name for value in scale.values]
    if kind.startswith(READING):
        return [reading.name for reading in checker.pack.rulings[kind.removeprefix(READING)].readings]
    return []


def _scale_value(checker: Checker, node: Name) -> Name | None:
    scales = checker.pack.scales_of_value.get(node.name, [])
    if len(scales) > 1:
        message = f"`{node.name}` is a value of {listed(f'`{scale}`' for scale in scales)}."
        raise Mistake(
            "ambiguous-name", message, node.at, "Put the thing that you compare first, as in `cover is none`."
        )
    return replace(node, kind="constant", type=scales[0]) if scales else None


def names_in_view(checker: Checker, scope: Scope) -> Iterator[str]:
    pack = checker.pack
    yield from (*scope.locals, *scope.memory, *(each.name for each in (scope.moment.fields if scope.moment else ())))
    yield from (name for _, kind in scope.items for name in field_types(checker, kind))
    for names in (pack.facts, pack.definitions, pack.collections, pack.things, pack.members, pack.rulings, pack.rules):
        yield from names


def _explain_unknown(checker: Checker, node: Name, scope: Scope, constants: list[str]) -> NoReturn:
    name = node.name
    if name in _ONLY_INSIDE:
        raise Mistake("unknown-name", _ONLY_INSIDE[name], node.at, "Name what you mean.")
    if name in ("true", "false"):
        hint = f"Write `{'yes' if name == 'true' else 'no'}`."
        raise Mistake("unknown-name", f"`{name}` is not a word of the language.", node.at, hint)
    if constants:
        checker.unknown(f"`{name}` is not one of the values that fit here.", name, constants, node.at)
    if name not in checker.doubtful:
        if name in checker.pack.moments:
            hint = f"To act when it happens, start the clause with `on {name}`."
            raise Mistake("unknown-name", f"`{name}` is a moment, so it has no value.", node.at, hint)
        if moments := [f"`on {each.name}`" for each in checker.pack.moments.values() if each.field(name)]:
            hint = f"It can be used in a clause {listed(moments, 'or')}."
            raise Mistake("unknown-name", f"`{name}` belongs to another moment.", node.at, hint)
        if thing := next((each for each in checker.pack.things.values() if each.field(name)), None):
            named = next((each for each, kind in scope.locals.items() if kind == thing.name and " " not in each), "")
            hint = (
                f"Write `{name} of {named or '…'}`"
                + f", or put this inside `for each {thing.name}:`" * (not named)
                + "."
            )
            raise Mistake("unknown-name", f"`{name}` belongs to a {thing.name}, but to which?", node.at, hint)
    hint = f"Check its spelling. If it is something that the player knows, declare it: `fact {name}: yes/no`."
    checker.unknown(f"Nothing is named `{name}` here.", name, names_in_view(checker, scope), node.at, hint)
