"""Warns of authors' words that would not be true in print, and so are left out of it."""

from collections import Counter
from collections.abc import Iterator

from rulecard.model import types as t
from rulecard.model.diagnostics import Diagnostic, Place
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.placeholders import is_literal, takes_value
from rulecard.model.rules import LIFECYCLE, WATCH, Remembers
from rulecard.model.seals.marks import WORDS_LENGTH, Marker, bookkeeping_mark, errand_mark, words_mark
from rulecard.model.seals.review import Reviewed
from rulecard.model.seals.wordings import Wording, ruling_users
from rulecard.model.vocabulary import Declaration, Field
from rulecard.model.written_pack import kind_of

_DERIVED = "the exact wording is printed instead"
_ROLES = {
    "part": ("The wording of {}", _DERIVED, "Write a new `says`, or take it out."),
    "term": ("The definition of {}", _DERIVED, "Write a new `says in full`, or take it out."),
    "rule": ("The wording of {}", _DERIVED, "Write a new `says`, or take it out (in an overlay, `remove says`)."),
    "clause": ("The wording of a clause of {}", _DERIVED, "Write a new `says`, or take it out."),
    "occasion": ("A wording of {}", _DERIVED, "Write a new `says`, or take it out."),
    "bookkeeping": ("The claim that part of {} is only bookkeeping", "that part is printed", "Take the claim out."),
    "note": (
        "A `note` or `text` of {}",
        "it is left out",
        "Take it out (in an overlay, `remove note` takes out both kinds), and write a new one if you wish.",
    ),
    "title": ("The title of the tag {}", _DERIVED, 'Give it a new one, as in `amend tag NAME "New title"`.'),
    "stages": ("What the authors say of the order on {}", "that order is printed", "Put its stages back as they were."),
    "errand": ("The place of some bookkeeping in {}", "it is printed", "Put it back where it was."),
    "ruling": ("The wording of the ruling {}", "it is left out", "Declare the ruling again, with new words."),
}


def stale_words(pack: Pack, reviewed: list[Reviewed]) -> Iterator[Diagnostic]:
    marker = Marker(pack)
    for wording, state in (each for each in reviewed if each.is_stale):
        subject, outcome, cure = _ROLES[wording.role]
        subject, meant = subject.format(f"`{wording.owner.name}`"), marker.meant(wording)
        hint = f"If it is still true, seal it with `rulecard proof --accept`. If not, {cure[0].lower()}{cure[1:]}"
        if state == "number missing":
            missing = next(name for name in wording.placeholders if is_literal(name) and name not in meant.literals)
            message, hint = f"{subject} has `{{{missing}}}`, but its clauses have no {missing}", "Make the two agree."
        elif state == "words changed":
            message = f"{subject} has changed since it was sealed"
        else:
            message = f"{subject} was written for other clauses than these"
        cause = _cause(pack, wording, meant.used) if state != "words changed" else None
        also = ((wording.at, "the words"),) if cause else ()
        yield Diagnostic("stale-words", f"{message}, so {outcome}.", cause or wording.at, hint, "warning", also)


def lost_bookkeeping(pack: Pack, reviewed: list[Reviewed]) -> Iterator[Diagnostic]:
    """Bookkeeping prints nothing, so nothing else would show that a clause of it has been deleted."""
    starts = {bookkeeping_mark(name) for name in (*pack.moments, *LIFECYCLE, WATCH) if pack.seals}
    starts |= {errand_mark(name) for name, action in pack.actions.items() if action.bookkeeping}
    present = Counter((each.wording.key, words_mark(each.wording)) for each in reviewed)
    owners = {*(("rule", name) for name in pack.rules), *(("action", name) for name in pack.actions)}
    for seal in (each for each in pack.seals if (each.kind, each.name) in owners):
        for start, count in Counter(mark[:WORDS_LENGTH] for mark in seal.marks).items():
            if start in starts and present[(seal.kind, seal.name), start] < count:
                message = f"`{seal.name}` was sealed with some bookkeeping that is no longer there."
                hint = "If it was meant to go, seal the rest again with `rulecard proof --accept`."
                yield Diagnostic("stale-words", message, seal.at, hint, "warning")


def _cause(pack: Pack, wording: Wording, used: tuple[tuple[str, str], ...]) -> Place | None:
    """The line of the latest overlay to change what is under the words, if it is in another file than they are."""
    keys = {wording.key, *used}
    if wording.role == "ruling":
        users = {id(each) for each in ruling_users(pack)[wording.owner.name]}
        declared: list[Declaration] = [*pack.declarations, *pack.rules.values()]
        keys |= {(kind_of(each), each.name) for each in declared if any(id(node) in users for node in walk(each))}
    changes = (each for each in reversed(pack.changes) if (each.kind, each.name) in keys)
    return next((each.at for each in changes if each.at.file != wording.at.file), None)


def phrases_without_value(pack: Pack) -> Iterator[Diagnostic]:
    """A phrase that leaves out the amount would read the same for any amount."""
    holders = (*pack.facts.values(), *pack.things.values(), *pack.moments.values())
    rows = (line for rule in pack.rules.values() for line in rule.lines if isinstance(line, Remembers))
    fields = [node for node in walk(*holders, *rows) if isinstance(node, Field)]
    for field in fields:
        for phrase in field.phrases if field.type != t.YES_NO else ():
            if phrase.verb in ("set", "raise", "lower") and not takes_value(phrase.says.text):
                message = f"This wording would read the same for any value of `{field.name}`, so {_DERIVED}."
                yield Diagnostic("hidden-value", message, phrase.at, "Put `{value}` in it.", "warning")
