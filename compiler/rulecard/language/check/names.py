"""Works out what a name stands for."""

from collections.abc import Iterator
from typing import NoReturn

from rulecard.language.check.context import READING, AlreadyReported, Checker, Scope, fits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.diagnostics import Mistake, Place, closest, listed
from rulecard.model.expressions import Name
from rulecard.model.library import SPACE_FIELDS, SPACES

_ONLY_INSIDE = {
    "it": "`it` is the item of a `for` or a `where`, and this line is in neither.",
    "this": "`this` is the row that a clause belongs to, and there is none here.",
    "bearer": "`bearer` is the thing that has an ability, and this line is in no ability.",
}


def resolve(checker: Checker, node: Name, scope: Scope, wanted: str) -> e.Expression | None:
    """What the name stands for; None for a named value, which the caller checks."""
    nearby = _in_scope(checker, node, scope)
    constants = _constants(checker, wanted)
    found: e.Expression
    if node.name in constants and not (nearby and fits(nearby.type, wanted)):
        found = e.Constant(node.name, type=wanted, at=node.at)
    elif not nearby and node.name not in checker.pack.facts and node.name in checker.pack.definitions:
        checker.used.add(("value", node.name))
        return None
    elif anything := nearby or _global(checker, node) or _scale_value(checker, node):
        found = anything
    else:
        _explain_unknown(checker, node, scope, constants)
    if not _is_sound(checker, found.type):
        raise AlreadyReported
    return found


def _is_sound(checker: Checker, kind: str) -> bool:
    return checker.known_type(kind) or kind.startswith(READING) or t.NOTHING in (kind, t.element_of(kind))


def field_types(checker: Checker, kind: str) -> dict[str, str]:
    """The fields of a type. A thing that stands on the grid also has those of its space."""
    if kind == t.RULE:
        return {name: each.type for name, each in checker.card_fields.items()}
    of_space = SPACE_FIELDS if kind == t.SPACE or checker.space_field(kind) else {}
    thing = checker.pack.things.get(kind)
    return of_space | {each.name: each.type for each in (thing.fields if thing else ())}


def field_of(checker: Checker, owner: e.Expression, name: str, at: Place) -> e.Expression:
    """`name` is one of the `field_types` of the owner."""
    if owner.type == t.RULE:
        return e.CardField(name, owner, type=checker.card_fields[name].type, at=at)
    thing = checker.pack.things.get(owner.type)
    if thing and (field := thing.field(name)):
        return e.FieldOf(name, owner, type=field.type, at=at)
    return e.SpacePart(name, as_space(checker, owner), type=SPACE_FIELDS[name], at=at)


def as_space(checker: Checker, node: e.Expression) -> e.Expression:
    """A thing that stands on the grid may be given where its space is wanted."""
    if field := checker.space_field(node.type):
        return e.SpaceOf(e.FieldOf(field.name, node, type=t.SPACE, at=node.at), type=t.SPACE, at=node.at)
    return node


def _in_scope(checker: Checker, node: Name, scope: Scope) -> e.Expression | None:
    name, at = node.name, node.at
    found: e.Expression | None = None
    if name == "it" and scope.items:
        variable, kind = scope.items[-1]
        return e.Local(name, variable, type=kind, at=at)
    if name in scope.locals:
        found = e.Local(name, name, type=scope.locals[name], at=at)
    elif name in scope.memory:
        found = e.Memory(name, scope.rule, type=scope.memory[name].type, at=at)
    elif scope.moment and (field := scope.moment.field(name)) and field.type:
        found = e.MomentField(name, scope.moment.name, type=field.type, at=at)
    for variable, kind in reversed(scope.items):
        if name in field_types(checker, kind):
            if found or name in checker.pack.facts:
                message = f"`{name}` could be the {kind}'s own `{name}`, or the `{name}` outside."
                hint = f"Write `{name} of it` for the first. For the second, name the item: `… x in … where …`."
                raise Mistake("ambiguous-name", message, at, hint)
            return field_of(checker, e.Local("it", variable, type=kind, at=at), name, at)
    if not found and e.THIS in scope.locals and name in checker.card_fields and name not in checker.pack.facts:
        return field_of(checker, e.Local(e.THIS, e.THIS, type=t.RULE, at=at), name, at)
    return found


def _global(checker: Checker, node: Name) -> e.Expression | None:
    pack, name, at = checker.pack, node.name, node.at
    found: e.Expression
    if fact := pack.facts.get(name):
        used, found = "fact", e.Fact(name, type=fact.type, at=at)
    elif name in pack.rulings:
        used, found = "ruling", e.Reading(name, type=READING + name, at=at)
    elif (rule := pack.rules.get(name)) and rule.kind == "option":
        used, found = "rule", e.SwitchedOn(name, type=t.YES_NO, at=at)
    elif rule:
        used, found = "rule", e.Constant(name, type=t.ABILITY if rule.kind == "ability" else t.RULE, at=at)
    elif member := pack.members.get(name):
        thing = pack.collections.get(member.collection)
        used, found = "member", e.Constant(name, type=thing.name if thing else "", at=at)
    elif thing := pack.collections.get(name):
        used, found = "thing", e.Collection(name, type=t.list_of(thing.name), at=at)
    elif name in pack.tables:
        used, found = "table", e.Rows(name, type=t.list_of(t.RULE), at=at)
    elif name in pack.scales:
        used, found = "scale", e.ScaleValues(name, type=t.list_of(name), at=at)
    elif name == "spaces" and pack.grid:
        used, found = "grid", e.Spaces(type=SPACES, at=at)
    elif ("rule", name) in pack.changed:  # an overlay took it away, so it is never drawn
        used, found = "rule", e.Constant(name, type=t.RULE, at=at)
    else:
        return None
    checker.used.add((used, name))
    return found


def _constants(checker: Checker, kind: str) -> list[str]:
    if scale := checker.pack.scales.get(kind):
        return [value.name for value in scale.values]
    if kind.startswith(READING):
        return [reading.name for reading in checker.pack.rulings[kind.removeprefix(READING)].readings]
    return []


def _scale_value(checker: Checker, node: Name) -> e.Constant | None:
    scales = checker.pack.scales_of_value.get(node.name, [])
    if len(scales) > 1:
        message = f"`{node.name}` is a value of {listed(f'`{scale}`' for scale in scales)}."
        raise Mistake(
            "ambiguous-name", message, node.at, "Put the thing that you compare first, as in `cover is none`."
        )
    return e.Constant(node.name, type=scales[0], at=node.at) if scales else None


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
        if moments := [each.name for each in checker.pack.moments.values() if each.field(name)]:
            hint = _moment_hint(name, moments, scope)
            raise Mistake("unknown-name", f"`{name}` belongs to another moment.", node.at, hint)
        if thing := next((each for each in checker.pack.things.values() if each.field(name)), None):
            named = next((each for each, kind in scope.locals.items() if kind == thing.name and " " not in each), "")
            hint = f"Write `{name} of {named}`."
            if not named:
                hint = f"Write `{name} of …`, or put this inside `for each {thing.name}:`."
            raise Mistake("unknown-name", f"`{name}` belongs to a {thing.name}, but to which?", node.at, hint)
    hint = f"Check its spelling. If it is something that the player knows, declare it: `fact {name}: yes/no`."
    checker.unknown(f"Nothing is named `{name}` here.", name, names_in_view(checker, scope), node.at, hint)


def _moment_hint(name: str, moments: list[str], scope: Scope) -> str:
    hint = f"It can be used in a clause {listed([f'`on {each}`' for each in moments[:6]], 'or')}"
    hint += "." if scope.clause else ", and in an example straight after it signals that moment."
    own = [each.name for each in scope.moment.fields] if scope.moment else []
    if scope.moment and (near := closest(name, own)):
        return f"`{scope.moment.name}` has `{near}`. {hint}"
    return (
        f"{hint} `{scope.moment.name}` has {listed(f'`{each}`' for each in own[:12])}."
        if scope.moment and own
        else hint
    )
