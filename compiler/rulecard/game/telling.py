"""Requests and effects as lines of text, for a report and for the companion at the table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from rulecard.game.journal.entries import Told, dice_words
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.rules import moment_text

Style = Literal["heading", "drawn", "do", "news", "lapsed", "flavour", "result", "note", "error", "plain", "drawing"]
_LOOK_BACK = 50  # effects of one rule, for dice that have been told
_STYLES: dict[str, Style] = {
    "drawn": "drawn",
    "flavour": "flavour",
    "rolled": "news",
    "ignored": "news",
    "step": "heading",
    "chosen": "news",
    "ended": "result",
}


class Line(NamedTuple):
    """A line to show a player, and its style."""

    style: Style
    text: str


def effect_lines(effects: Iterable[Told], dice: bool = False, after: str = "") -> list[Line]:
    """Effects as lines to show.

    In order, but with what lapsed at the end. `after` is the rule that the line before these was about.
    """
    lines: list[Line] = []
    earlier: dict[str, list[Told]] = {}  # by the rule
    for told in (each for each in effects if not _is_quiet(each)):
        kind, text, rule = told["kind"], told["text"], told["rule"]
        style = _STYLES.get(kind, "do")
        if kind == "status":
            style = "lapsed" if told["status"] == "lapsed" else "news"
        elif kind != "drawn" and rule != after and told["title"] and style != "flavour":
            text = f"{told['title']}: {text}"
        if kind == "drawn":
            earlier.pop(rule, None)
        elif dice:
            if kind != "rolled" and (fresh := _fresh_dice(told, earlier.get(rule, ()))):
                text += f" [{dice_words(fresh)}]"
            earlier.setdefault(rule, []).append(told)
        lines.append(Line(style, text))
        after = rule
    return sorted(lines, key=lambda line: line.style == "lapsed")


def _fresh_dice(told: Told, earlier: Sequence[Told]) -> list[Any]:
    """An effect carries all the dice of its clause so far. These are the ones that no earlier line has had.

    A line of a loop that runs again with the same dice has rolled them again.
    """
    dice = told["dice"]
    others = (each["dice"] for each in earlier[-_LOOK_BACK:] if each["line"] != told["line"] or each["dice"] != dice)
    shared = (len(each) for each in others if dice[: len(each)] == each)
    return list(dice[max(shared, default=0) :])


def _is_quiet(told: Told) -> bool:
    return all(map(_is_quiet, told["changes"])) if told.get("changes") else bool(told.get("quiet"))


def result_lines(pack: Pack, request: Mapping[str, Any], effects: Sequence[Told], data: Any) -> list[Line]:
    """The totals of a moment that rules added to or took from, which the player would otherwise have to work out."""
    moment = pack.moments.get(str(request.get("moment")).lower())
    if not moment or not data:
        return []
    changes: dict[str, list[Told]] = {}
    for told in unfolded(effects):
        if told.get("moment") == moment.name and (field := moment.field(told["name"])):
            changes.setdefault(field.counted_by or field.name, []).append(told)
    totals = []
    for field in moment.fields:
        stepped = any(phrase.verb != "set" for phrase in field.phrases)
        # One change that says its own outcome needs no total.
        worth = len(changes.get(field.name, ())) > (0 if stepped or t.element_of(field.type) else 1)
        secret = (thing := pack.things.get(t.element_of(field.type) or field.type)) and thing.secret_to
        if worth and not secret and data.get(field.name) is not None and field.type != t.YES_NO:
            totals.append(f"{Subject(field).noun.removeprefix('the ')}: {value_words(pack, field, data[field.name])}")
    return [Line("result", english.sentence(each)) for each in totals]


def unfolded(effects: Iterable[Told]) -> Iterator[Told]:
    """Each effect, and the changes within it."""
    for told in effects:
        yield told
        yield from unfolded(told.get("changes", ()))


def value_words(pack: Pack, field: Field, value: Any) -> str:
    return Lexicon(pack).value(tuple(value) if isinstance(value, list) else value, field.type)


def fact_words(pack: Pack, name: str, value: Any, words: str = "") -> str:
    """A fact, an option or `thing.field` with its value, as a clause. `words` stand for the value, if given."""
    owner, _, part = name.lower().partition(".")
    if isinstance(value, dict):
        return english.series([fact_words(pack, f"{name}.{key}", each) for key, each in value.items()])
    if not part and owner not in pack.facts and owner in pack.rules:
        return f"{pack.rules[owner].title} is switched {'on' if value else 'off'}"
    member = pack.members.get(owner)
    things = [pack.collections[member.collection]] if member else list(pack.things.values())
    field = next(filter(None, (each.field(part) for each in things)), None) if part else pack.facts.get(owner)
    if field is None:
        return f"{english.spaced(name)} is {value}"
    subject = Subject(field, (member.title if member else english.spaced(owner)) if part else "")
    if value is None:
        return f"{english.spaced(name).replace('.', ' ')} is not known"
    if field.type == t.YES_NO:
        return subject.statement(value)
    verb = "are" if english.is_plural(subject.noun) else "is"
    return f"{subject.noun} {verb} {words or value_words(pack, field, value)}"


def request_words(pack: Pack, request: Mapping[str, Any], details: bool = True) -> str:
    """A request as a sentence. Without `details`, nothing that the request gave, which may be a secret."""
    op = request["op"]
    if op == "set":
        facts = [fact_words(pack, name, value) for name, value in request["facts"].items()] if details else []
        return english.sentence("; ".join(facts) or "facts are stated")
    if op == "note":
        return f"Note: {' '.join(request['text'].split())}"
    if op == "roll":
        return english.sentence(english.rolling_on(pack.tables[request["table"].lower()]))
    if op == "next":
        return "Take the next step."
    if op != "signal":
        typed = " ".join(request["rule"].lower().split())
        name = next((each.name for each in pack.rules.values() if typed in (each.name, each.ref)), typed)
        return f"{op.capitalize()} {Lexicon(pack).rule(name)}."
    moment, given = pack.moments[request["moment"].lower()], []
    for name, value in request.get("data", {}).items() if details else ():
        field = moment.field(name.lower())
        field = pack.facts[field.name] if field and not field.type else field
        if field and value is not None and field.name not in pack.periods and (words := _given(pack, field, value)):
            given.append(words)
    event = moment_text(pack, moment)
    return english.sentence(f"{event}: {'; '.join(given)}" if given else event)


def _given(pack: Pack, field: Field, value: Any) -> str:
    kind = t.element_of(field.type) or field.type
    if field.counted_by:
        return english.counted(str(len(value)), *Lexicon(pack).nouns(kind))
    if field.type == t.YES_NO:
        return Subject(field).statement(value)
    if kind in pack.things and not (isinstance(value, str) and value in pack.members):
        return ""  # a thing that play has made has no name outside the game's state; the effects name it
    words = value_words(pack, field, value)
    return words if kind in pack.scales or kind in pack.things else f"{english.spaced(field.name)} {words}"
