"""Values as they come in from requests and answers, and as they go out in replies."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulecard.engine.grid import boards_of
from rulecard.engine.questions import Option, Refusal, whole
from rulecard.engine.run import Run
from rulecard.engine.secrets import by_keeper, face_down
from rulecard.engine.slots import option, values_of
from rulecard.game.labels import words_for
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.diagnostics import listed, suggest
from rulecard.model.library import read_space
from rulecard.model.vocabulary import Field, Thing
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon


def quote(raw: Any) -> str:
    """What was sent, short enough for a message."""
    text = (
        json.dumps(raw, default=str)
        if not isinstance(raw, list | dict | tuple)
        else "a list"
        if not isinstance(raw, dict)
        else "an object"
    )
    return text if len(text) <= 60 else text[:59] + "…"


def unknown_name(kind: str, name: Any, known: Any) -> Refusal:
    hint = suggest(name, known) if isinstance(name, str) else ""
    return Refusal("unknown-name", f"There is no {kind} {quote(name)}. {hint}".strip())


def accept(run: Run, kind: str, raw: Any, what: str, code: str = "bad-value") -> t.Value:
    """`raw` as a value of this type. `what` names it in a refusal."""
    if element := t.element_of(kind):
        if isinstance(raw, list | tuple):
            if len(raw) > limits.THINGS:
                raise Refusal("limit", f"{what} is past the limit of {limits.THINGS:,} items.")
            return tuple(accept(run, element, item, f"Each item of {what[0].lower()}{what[1:]}", code) for item in raw)
        wanted = "a list"
    elif t.is_number(kind):
        if (number := whole(raw)) is not None and limits.SMALLEST <= number <= limits.LARGEST:
            return number
        wanted = "a whole number" if number is None else "a whole number within the limit of 64 bits"
    elif kind == t.YES_NO:
        if isinstance(raw, bool):
            return raw
        wanted = "true or false"
    else:
        if isinstance(raw, str) and raw.isprintable() and (named := _named(run, kind, raw)) is not None:
            return named
        wanted = _wanted(run, kind)
    raise Refusal(code, f"{what} must be {wanted}, not {quote(raw)}.")


def _named(run: Run, kind: str, text: str) -> str | None:
    if kind == t.TEXT:
        return text
    if kind == t.SPACE:
        place = read_space(text)
        return boards_of(run).space(*place) if place else None
    if (typed := text.strip().lower()) in values_of(run, kind):
        return typed
    choices = options(run, kind)
    matches = [each.value for each in choices if typed in (each.label.lower(), each.ref)]
    thing = run.pack.things.get(kind)
    if not matches and thing and (field := thing.field_of_type(t.SPACE)) and (space := _named(run, t.SPACE, text)):
        matches = [each.value for each in choices if run.field(each.value, field.name) == space]
    if len(matches) > 1:
        raise Refusal("ambiguous", f"{quote(text)} could be {listed(map(str, matches[:8]), 'or')}. Name one of them.")
    return str(matches[0]) if matches else None


def _wanted(run: Run, kind: str) -> str:
    if kind == t.SPACE:
        return 'a space on the boards, such as "1-C4"'
    names = [quote(each.value) for each in options(run, kind)]
    if (
        kind == t.TEXT
        or not 0 < len(names) <= 14
        or (kind in run.pack.things and any(each.value not in run.pack.members for each in options(run, kind)))
    ):
        return (
            "one line of text"
            if kind == t.TEXT
            else f"{english.indefinite(Lexicon(run.pack).nouns(kind)[0])} that is in play"
        )
    return listed(names, "or")


def options(run: Run, kind: str) -> tuple[Option, ...]:
    """The values that a player may name, for the types that have a list of them."""
    found = (option(run.pack, value, kind) for value in values_of(run, kind))
    return tuple(Option(each.value, words_for(run, each.value, kind), each.ref) for each in found)


def collection(run: Run, thing: Thing) -> tuple[t.Value, ...]:
    return run.collections.get(thing.plural, ())


def collection_seen(run: Run, thing: Thing, player: str) -> Sequence[t.Value]:
    """In an order that tells the player nothing of what he may not see."""
    things = collection(run, thing)
    guarded = run.program.guards_secrets or run.pack.listed[thing.plural]
    return by_keeper(things, run.keeper) if player and guarded else things


def values_seen(run: Run, fields: Iterable[Field], known: Mapping[str, t.Value], player: str) -> dict[str, t.Value]:
    """Those that the player knows. One that names a thing hidden from him, he does not."""
    values = ((each.name, known[each.name]) for each in fields if each.name in known)
    return {name: face_down(value, run.keeper, player) for name, value in values if not run.hidden(value, player)}


def plain(value: t.Value) -> Any:
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def described(run: Run, thing: Thing, name: t.Value, player: str) -> dict[str, Any]:
    """A thing's known fields. Of another player's secret, only whose it is."""
    if run.hidden(name, player):
        return {"hidden": True, thing.secret_to: run.keeper(name)}
    fields = run.things[name].fields if isinstance(name, str) and name in run.things else {}
    known = {key: plain(value) for key, value in values_seen(run, thing.fields, fields, player).items()}
    return {"id": name, "label": words_for(run, name, thing.name), **known}
