"""The grammar of a template, an author's or ours: its subject and its verb, its denial, its question.

Each function gives a sure result or none. What it can't see through is left to a plainer form.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from rulecard.model.placeholders import fill
from rulecard.wording import english

_ASIDE = re.compile(r" \([^()]*\)")
_A_STATE = re.compile(r"[a-z]{3,}(?:ed|en)")
_HELPING = {"is", "are", "has", "have", "can", "cannot", "may", "must", "will", "would", "was", "were", "does", "do"}
_OPENS_A_CLAUSE = {"that", "which", "whose", "who", "if", "when", "where", "while", "unless", "until"}
_JOINS = {"and", "or", "but", "nor", "only", "either", "neither", "both"}
_SOME = {"a", "an", "any", "some"}
_COUNTING = _SOME | {"no", "every", "each", "all", "one", "none", "nothing", "nobody", "most", "another", "someone"}
_BEFORE_A_VERB = {"already", "just", "not", "never", "yet", "also"}
_PARTICIPLES = {"been", "won", "left", "lost", "made", "had", "hit", "shot", "gone", "done", "come", "run", "set"}
_PARTICIPLES |= {"cut", "put", "met", "held", "kept", "found", "struck", "begun", "sunk", "dug", "laid", "paid"}
_PARTICIPLES |= {"fled", "said", "spent", "sent", "built", "caught", "bought", "fought", "flown", "drawn", "thrown"}
_PARTICIPLES |= {"blown", "got", "shut"}
_ORDERS = {"accept", "add", "cancel", "clear", "discard", "draw", "empty", "gain", "give", "go", "ignore", "keep"}
_ORDERS |= {"make", "move", "pay", "pick", "place", "put", "redo", "remove", "reroll", "reveal", "roll", "skip"}
_ORDERS |= {"spend", "swap", "take", "treat", "use", "abort", "bail", "read", "try", "lose", "apply", "let"}
_ORDERS |= {"drop", "follow", "count", "replace", "note", "halve", "double", "have"}
_ORDERS |= {"re-roll", "jettison", "ditch", "mark", "return", "repair", "reduce", "turn", "choose", "look"}
_PLACES = ("in ", "on ", "within ", "adjacent ", "outside ", "out of ")
_PLURAL = {"is": "are", "has": "have", "does": "do", "was": "were"}
_PLAIN = {"is": "be", "are": "be", "has": "have", "does": "do", "goes": "go"}
_NONE_OF = {"add", "remove", "ignore", "get", "gets", "has", "have", "take", "takes", "gain", "gains", "lose", "loses"}
_NONE_OF |= {"bring", "brings"}


class Parts(NamedTuple):
    subject: str
    verb: str
    rest: str

    @property
    def predicate(self) -> str:
        return f"{self.verb} {self.rest}".rstrip()


@lru_cache(maxsize=4096)
def parts(template: str) -> Parts | None:
    """The verb is the word after a placeholder, "you" or "it" that opens the template, or else a helping verb."""
    words = template.split(" ")
    opens_alone = words[0] in ("you", "it", "they") or (words[0].startswith("{") and words[0].endswith("}"))
    if opens_alone and len(words) > 1 and words[1].isalpha() and words[1] not in _JOINS | _OPENS_A_CLAUSE:
        is_verb = words[0] in ("you", "they") or words[1].endswith("s") or words[1] in _HELPING
        return Parts(words[0], words[1], " ".join(words[2:])) if is_verb else None
    for position, word in enumerate(words):
        if (word in _OPENS_A_CLAUSE and position) or word in _JOINS or word.endswith((",", ";", ":")):
            return None
        if position and word in _HELPING:
            return Parts(" ".join(words[:position]), word, " ".join(words[position + 1 :]))
    return None


def is_simple(template: str) -> bool:
    """Whether it joins nothing, so that a word put before or after it bears on the whole."""
    words = _ASIDE.sub("", template).split(" ")
    return not any(word in _JOINS or word.endswith((",", ";", ":", ".")) for word in words)


def is_list(template: str) -> bool:
    """Whether it is a list of claims, which only a bracket can close."""
    return any(joint in _ASIDE.sub("", template) for joint in (", or ", ", and "))


def has_definite_subject(template: str) -> bool:
    """Whether its subject is the same thing each time that it is said."""
    found = parts(template)
    return bool(found) and template.split(" ")[0].lower() not in _COUNTING | {"it", "there"}


def _is_perfect(rest: str) -> bool:
    first = rest.split(" ")[0]
    return first in _BEFORE_A_VERB | _PARTICIPLES or first.endswith(("ed", "en"))


def denial(template: str) -> str:
    """The template that says the opposite, or "" if there is no sure one."""
    if not is_simple(template):
        return ""
    first, _, others = template.partition(" ")
    if first in _SOME and not _COUNTING & set(others.split(" ")):
        return f"no {others}"
    if (
        first in _COUNTING
        or not (found := parts(template))
        or {"every", "each", "all", "some"} & set(found.rest.split(" "))
    ):
        return ""
    subject, verb, rest = found
    word, _, after = rest.partition(" ")
    if verb == "cannot":
        verb = "can"
    elif word in ("not", "no") and verb in _HELPING and not after.startswith("longer"):
        rest = after if word == "not" else f"some {after}" if after.endswith("s") else f"a {after}"
    elif verb in ("must", "may", "would") or {"no", "not", "never", "still"} & set(rest.split(" ")):
        return ""
    elif subject == "there" and word in _SOME:
        rest = f"no {after}"
    elif verb in _HELPING and not (verb in ("has", "have", "do", "does") and not _is_perfect(rest)):
        verb, rest = "cannot" if verb == "can" else f"{verb} not", f"yet {after}" if word == "already" else rest
    else:
        verb = f"{'do' if verb == plain_verb(verb) else 'does'} not {plain_verb(verb)}"
    return f"{subject} {verb} {rest}".rstrip()


def plain_verb(verb: str) -> str:
    """ "digs" as "dig"."""
    if verb in _PLAIN or not verb.endswith("s") or verb.endswith("ss"):
        return _PLAIN.get(verb, verb)
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("sses", "shes", "ches", "xes")) else verb[:-1]


def in_plural(predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    return f"{_PLURAL.get(verb) or (verb if verb in _HELPING else plain_verb(verb))} {rest}".rstrip()


def of_them_all(predicate: str, words: Mapping[str, str], count: int) -> str:
    """ "is lame" as "are both lame", or "" if more than its verb would have to change. `words` fill placeholders."""
    verb, _, rest = in_plural(predicate).partition(" ")
    said = fill(rest, lambda name: words.get(name, name)).replace("(", "").split(" ")
    if {"a", "an", "the", "it", "its", "he", "his", "she", "her", "not", "no"} & set(said[:2]) or {
        "it",
        "its",
        "his",
        "her",
    } & set(said):
        return ""
    each = "both" if count == 2 else "all"
    return (f"{verb} {each} {rest}" if verb in _HELPING else f"{each} {verb} {rest}").rstrip()


def agreeing(template: str) -> str:
    """One of ours that opens with a placeholder and a verb, for when that placeholder is plural."""
    subject, _, predicate = template.partition(" ")
    return f"{subject} {in_plural(predicate)}" if parts(template) and subject.startswith("{") else template


def after_shared_verb(first: str, second: str) -> str:
    """The second less its subject and verb, where the first's will do: "you are in a wood and [you are] on foot"."""
    one, other = parts(first), parts(second)
    if not (one and other and one.verb == other.verb and is_simple(f"{first} {second}")):
        return ""
    if one.verb not in ("is", "are"):  # "attacks from the rear and [attacks] from above"
        return other.rest if one.rest == other.rest and one.rest.startswith(("from ", *_PLACES)) else ""
    are_values = one.rest == other.rest == "{b}"
    are_places = other.rest.startswith(_PLACES) and not {"not", "no"} & set(one.rest.split(" "))
    return other.rest if are_values or are_places else ""


def as_forbidden(template: str) -> str:
    """ "a piece is hit" as "a piece cannot be hit", or "" if that can't be done."""
    found = parts(template)
    if not found or not is_simple(template) or found.verb not in ("is", "are") or found.subject == "there":
        return ""
    return f"{found.subject} cannot be {found.rest}"


def question(template: str) -> str:
    found = parts(template)
    if not found or found.verb not in _HELPING or " and " in template:
        return f"Is it true that {template}?"
    subject, verb, rest = found
    if verb in ("has", "have") and not _is_perfect(rest):
        verb, rest = "does" if verb == "has" else "do", f"have {rest}"
    return f"{verb.capitalize()} {subject} {rest}".rstrip() + "?"


def as_news(template: str) -> str:
    """A state of affairs that has just come about."""
    if not (found := parts(template)) or found.verb not in ("is", "are", "has", "have"):
        return template
    subject, verb, rest = found
    if verb in ("has", "have"):
        return f"note that {template}" if _is_perfect(rest) else f"{subject} now {verb} {rest}"
    if verb == "is" and subject.startswith("{") and _A_STATE.fullmatch(rest):
        return f"{subject} becomes {rest}"
    return f"{subject} {verb} {'no longer ' + rest[4:] if rest.startswith('not ') else 'now ' + rest}"


def as_duty(template: str) -> str:
    """ "{it} is near" as "{it} must be near", or "" if that can't be done."""
    found = parts(template)
    if not found or not is_simple(template) or not has_definite_subject(template):
        return ""
    if found.verb in _HELPING - {"is", "are", "has", "have"} or found.rest.startswith(("not ", "no ")):
        return ""
    return f"{found.subject} must {plain_verb(found.verb)} {found.rest}".rstrip()


def is_order(template: str) -> bool:
    """Only an order can follow "may"."""
    return template.partition(" ")[0].lower() in _ORDERS


def filled(template: str, words_for: Callable[[str], str]) -> str:
    """With "1 times" as "once", "add 0 fighters" as "add no fighters", and "a ace" as "an ace"."""
    if "{" not in template:
        return template
    known: dict[str, str] = {}
    words = template.split(" ")
    for position, word in enumerate(words):
        if word.startswith("{") and word.endswith("}") and (name := word[1:-1].lower()).isalnum():
            value, after = known.setdefault(name, words_for(name)), "".join(words[position + 1 : position + 2])
            if position and words[position - 1] == "a":
                words[position - 1] = english.indefinite(value).partition(" ")[0]
            if value in ("1", "2") and after.rstrip(",.") == "times":
                words[position : position + 2] = "", ("once" if value == "1" else "twice") + after.removeprefix("times")
            elif (
                value == "0"
                and after
                and (after.startswith("{") or (position and words[position - 1] in _NONE_OF))
                and after not in ("to", "from", "on", "for")
            ):
                words[position] = "none" if after.rstrip(",.") == "instead" else "no"
    return fill(" ".join(filter(None, words)), lambda name: known.get(name) or words_for(name))
