"""Values as they come in from requests and answers, and as they go out in replies."""

import json
import re
from typing import Any

from rulecard.engine.questions import Option, Refusal, whole
from rulecard.engine.run import Run
from rulecard.engine.state import ANONYMOUS
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.diagnostics import listed, suggest
from rulecard.model.library import read_space
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.model.vocabulary import Thing
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon

_LAST_PLACEHOLDER = re.compile(r" \w+ \{(\w+)\}$")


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
        wanted = "a whole number" + " within the limit of 64 bits" * (number is not None)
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
        return run.program.boards(run).space(*place) if place else None
    choices, typed = options(run, kind), text.strip().lower()
    if found := next((each.value for each in choices if each.value == typed), None):
        return str(found)
    matches = [each.value for each in choices if typed in (each.label.lower(), each.ref)]
    thing = run.pack.things.get(kind)
    if not matches and thing and (field := thing.field_of_type(t.SPACE)) and (space := _named(run, t.SPACE, text)):
        matches = [each.value for each in choices if run.values.get(f"{each.value}.{field.name}") == space]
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
    pack = run.pack
    values: Any = ()
    if scale := pack.scales.get(kind):
        values = [each.name for each in scale.values]
    elif thing := pack.things.get(kind):
        values = [each for each in collection(run, thing) if not run.hidden(each, run.player)]
    elif kind in (t.RULE, t.ABILITY):
        values = [rule.name for rule in pack.rules.values() if kind == t.RULE or rule.kind == "ability"]
    return tuple(option(run, value, kind) for value in values)


def option(run: Run, value: t.Value, kind: str) -> Option:
    rule = run.pack.rules.get(str(value)) if kind in (t.RULE, t.ABILITY) else None
    return Option(value, words_for(run, value, kind), rule.ref if rule else "")


def collection(run: Run, thing: Thing) -> tuple[t.Value, ...]:
    members = run.values.get(thing.plural)
    return members if isinstance(members, tuple) else ()


def words_for(run: Run, value: t.Value, kind: str, depth: int = 0) -> str:
    """A value in words. A thing that play has made goes by what its type is `called`."""

    def label(name: str) -> str:
        thing = run.pack.things[t.element_of(kind) or kind]
        singular = Lexicon(run.pack).nouns(thing.name)[0]
        if run.values.get(f"{name}.{ANONYMOUS}") or not thing.called or depth > 2:
            return f"{singular} {name.replace(' ', '_').rpartition('_')[2]}"
        known = {each.name: (run.values.get(f"{name}.{each.name}"), each.type) for each in thing.fields}
        # Words that lead up to a last placeholder go with it, so a thing not yet placed is not "at none".
        wording, last = thing.called, _LAST_PLACEHOLDER.search(thing.called)
        if last and known[last[1].lower()][0] is None:
            wording = wording[: last.start()]
        return fill(wording, lambda field: words_for(run, *known[field], depth + 1))

    return Lexicon(run.pack).value(value, kind, label)


def natural_default(pack: Pack, kind: str) -> t.Value:
    if scale := pack.scales.get(kind):
        return scale.values[0].name
    if thing := pack.things.get(kind):
        return next((each.name for each in pack.members.values() if each.collection == thing.plural), None)
    empty: dict[str, t.Value] = {t.NUMBER: 0, t.MODIFIER: 0, t.YES_NO: False, t.TEXT: ""}
    return () if t.element_of(kind) else empty.get(kind)


def plain(value: t.Value) -> Any:
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def described(run: Run, thing: Thing, name: t.Value, player: str) -> dict[str, Any]:
    """A thing's known fields. Of another player's secret, only whose it is."""
    if run.hidden(name, player):
        return {"hidden": True, thing.secret_to: run.keeper(name)}
    known = {each.name: plain(run.values[key]) for each in thing.fields if (key := f"{name}.{each.name}") in run.values}
    return {"id": name, "label": words_for(run, name, thing.name), **known}
