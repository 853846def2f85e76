"""Entries for named values, conditions and actions."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from rulecard.model.checked import declarations as d
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill, is_literal
from rulecard.model.uses import used_declarations
from rulecard.model.vocabulary import Action, Definition, Moment, is_named_number
from rulecard.publish.glossary import samples
from rulecard.publish.glossary.entries import Entry, Sample
from rulecard.publish.glossary.samples import TELL
from rulecard.wording import english
from rulecard.wording.definitions import term_paragraphs
from rulecard.wording.view import view_of

Shelf = Literal["value", "condition", "action", "inner", "script"]
_LONGEST = 300  # characters of a part's meaning


def parts(pack: Pack) -> dict[Shelf, list[Entry]]:
    """By kind, but for those that few house rules will want."""
    users = Counter(key for rule in pack.rules.values() if rule.lines for key in used_declarations(pack, rule))
    others = (each for each in pack.checked if not isinstance(each, d.Script | d.Definition | d.Action))
    played = set(used_declarations(pack, *others))
    simulated = set(used_declarations(pack, *pack.meaning.scripts.values())) - played
    found: dict[Shelf, list[Entry]] = defaultdict(list)
    every: list[Definition | Action] = [*pack.definitions.values(), *pack.actions.values()]
    for part in sorted(every, key=lambda each: each.name):
        kind: Shelf = "action" if isinstance(part, Action) else part.kind
        key = ("action" if isinstance(part, Action) else "value", part.name)
        is_general = part.title or (
            isinstance(part, Definition) and not part.during and (part.parameters or is_named_number(part))
        )
        shelf: Shelf = "script" if key in simulated else "inner" if users[key] == 1 and not is_general else kind
        words = "A part of the script." if shelf == "script" and kind == "action" else _words(pack, part)
        found[shelf].append(Entry(kind, part.name, words, (_use(pack, part), *_amendment(part, kind))))
    return found


def _words(pack: Pack, part: Definition | Action) -> str:
    if isinstance(part, Definition) and is_named_number(part) and (value := samples.written(part.cases[0].value)):
        text = f"it is {value}"
    elif isinstance(part, Action) and part.bookkeeping:
        text = "bookkeeping, which is not printed"
    elif part.says and not part.title and not pack.is_stale(part.says):
        text = fill(part.says.text, lambda name: name if is_literal(name) else f"‹{name}›")
    else:
        text = " ".join(map(str, term_paragraphs(view_of(pack), part)))
    text = english.sentence(textwrap.shorten(text, _LONGEST, placeholder=" …"))
    takes = ", ".join(each.name if each.name == each.type else f"{each.name} ({each.type})" for each in part.parameters)
    return f"{text} It takes: {takes}." if takes else text


def _use(pack: Pack, part: Definition | Action) -> Sample:
    moment = pack.moments.get(part.during) or _moment_for(pack, part)
    call = samples.call(pack, part.name, part.parameters, moment.fields if moment else ())
    statement = call
    if isinstance(part, Definition):
        test = samples.test(pack, call, pack.meaning.definitions[part.name].type)
        statement = f"if {test}: {TELL}"
    if part.during and part.during not in pack.moments:  # it uses what a row remembers
        return Sample("margin", f"amend rule {part.during}\n  on start: {statement}")
    if not moment:
        return Sample("clause", statement)
    return Sample("rule", f"on {moment.name}{':' if isinstance(part, Action) else ''} {statement}")


def _moment_for(pack: Pack, part: Definition | Action) -> Moment | None:
    """The one whose fields supply most of the things and spaces that the part takes, and in which most rules act."""
    wanted = [each.type for each in part.parameters if samples.is_in_play(pack, each)]

    def merit(moment: Moment) -> tuple[int, int]:
        held = [each.type for each in moment.fields]
        supplied = sum(min(wanted.count(kind), held.count(kind)) for kind in set(wanted))
        return supplied, len(pack.meaning.standing_clauses(moment.name))

    best = max(pack.moments.values(), key=merit, default=None) if wanted else None
    return best if best and merit(best)[0] else None


def _amendment(part: Definition | Action, kind: str) -> Iterator[Sample]:
    if isinstance(part, Definition) and is_named_number(part) and (value := samples.written(part.cases[0].value)):
        yield Sample("margin", f"{kind} {part.name}: {value}")
    elif (number := samples.lone_number(part)) is not None:
        yield Sample("margin", f"amend {kind} {part.name}\n  {samples.changed_number(number)}")
