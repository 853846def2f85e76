"""Typed words as values: `heavy`, `tail gunner`, `c4`, `-1`, `y`. Any start of a name that is clear will do."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from rulecard.engine.questions import Option
from rulecard.engine.run import Run
from rulecard.game.companion.squares import is_own, nearest, space_of, spaces_meant
from rulecard.game.labels import words_for
from rulecard.game.typed_values import parse_number, parse_truth
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.diagnostics import closest, listed
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon

T = TypeVar("T")

_WORD = re.compile(r'"[^"]*"?|,|[^\s,="]+')
_AS_ON_A_KEYBOARD = str.maketrans("“”’−–", '""\'--')
_FILLERS = (",", "to", "at", "with")
_LONGEST_NAME = 6  # words


class Misread(Exception):
    """What was typed can't be understood. Nothing has been sent to the game."""


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.translate(_AS_ON_A_KEYBOARD))


def key_of(*words: str) -> str:
    return "_".join(" ".join(words).lower().replace('"', "").replace("’", "'").split())


def named(typed: str, names: Mapping[str, T], whole: bool = False) -> T | None:
    """The one that has this name or else, unless `whole`, whose name or a word of it starts so."""
    if (key := key_of(typed)) in names or whole or not key or parse_number(key) is not None:
        return names.get(key)
    for matches in (str.startswith, lambda name, start: f"_{start}" in name):
        found: dict[T, str] = {}
        for name, value in names.items():
            if matches(name, key):
                found.setdefault(value, name)
        if len(found) > 1:
            shown = [f"`{name}`" for name in found.values()]
            shown = [*shown[:8], "others"] if len(shown) > 8 else shown
            raise Misread(f"`{typed}` could be {listed(shown, 'or')}.")
        if found:
            return next(iter(found))
    return None


def names_of(choices: Iterable[Option]) -> dict[str, Option]:
    """The choices by each name that can be typed for them. A label that several choices share names none of them."""
    by_label: dict[str, list[Option]] = {}
    names: dict[str, Option] = {}
    for each in choices:
        names |= {key_of(name): each for name in (str(each.value), each.ref) if name}
        by_label.setdefault(key_of(each.label), []).append(each)
    return names | {label: found[0] for label, found in by_label.items() if len(found) == 1 and label not in names}


def askable(pack: Pack, moment: Moment) -> list[Field]:
    """The fields that a player may give, each with its type."""
    return [
        each if each.type else replace(pack.facts[each.name], usually=each.usually, starts=None, asked=False)
        for each in moment.fields
        if not each.starts
    ]


def wanted(run: Run, kind: str) -> str:
    """What to type for a value of this type."""
    if element := t.element_of(kind):
        return f"a list, each {wanted(run, element)}, or `none`"
    choices = [str(each.value) for each in options(run, kind)]
    if kind in run.pack.things and run.pack.things[kind].field_of_type(t.SPACE):
        return f"the space that {english.indefinite(Lexicon(run.pack).nouns(kind)[0])} is on"
    if 0 < len(choices) <= 16:
        return listed(choices, "or")
    fixed = {t.YES_NO: "yes or no", t.TEXT: "some words", t.SPACE: "a space, such as C4 or 2-C4"}
    return "a number" if t.is_number(kind) else fixed.get(kind) or english.indefinite(Lexicon(run.pack).nouns(kind)[0])


@dataclass
class Reader:
    """A reader of typed values for one player, who can't name what is hidden from him."""

    run: Run
    last_space: str = ""  # a square typed without its board is the one nearest to this

    def one(self, kind: str, text: str, whole: bool = False) -> Any:
        """The text as one value of this type, or None if it is none."""
        if t.is_number(kind):
            return parse_number(text)
        if kind == t.YES_NO:
            return parse_truth(text)
        if kind == t.TEXT:
            return text.strip('"')
        choices = options(self.run, kind)
        if spaces := spaces_meant(self.run, text):
            if kind == t.SPACE:
                return self._one_of(text, spaces)
            if there := [each.value for each in choices if space_of(self.run, each.value) in spaces]:
                return self._one_of(text, [each for each in there if is_own(self.run, each)] or there)
        whole = whole or any(map(str.isdigit, text[:2]))
        own = [each for each in choices if is_own(self.run, each.value)]
        found = named(text, names_of(choices), True) or named(text, names_of(own), whole)
        found = found or named(text, names_of(choices), whole)
        return found.value if found else None

    def _one_of(self, text: str, values: Sequence[t.Value]) -> t.Value:
        spaces = list(dict.fromkeys(str(space_of(self.run, each)) for each in values))
        if len(spaces := nearest(self.run, spaces, self.last_space) if self.last_space else spaces) > 1:
            raise Misread(f"`{text}` could be {listed(spaces, 'or')}. Type its board too.")
        if len(values := [each for each in values if space_of(self.run, each) == spaces[0]]) > 1:
            labels = [f"`{each}` ({words_for(self.run, each, self.run.things[str(each)].kind)})" for each in values]
            raise Misread(f"`{text}` could be {listed(labels, 'or')}.")
        return values[0]

    def take(self, kind: str, words: Sequence[str], whole: bool = False) -> tuple[Any, int] | None:
        """The value that these words start with, and how many of them it takes."""
        if element := t.element_of(kind):
            if words and words[0].lower() == "none":
                return [], 1
            items, used = [], 0
            while found := self.take(element, words[used:], whole):
                items.append(found[0])
                used += found[1] + (words[used + found[1] : used + found[1] + 1] == [","])
            return (items, used) if items else None
        single = kind in (t.NUMBER, t.MODIFIER, t.YES_NO, t.TEXT, t.SPACE)
        for length in range(min(len(words), 1 if single else _LONGEST_NAME), 0, -1):
            if (value := self.one(kind, " ".join(words[:length]), whole or length > 1)) is not None:
                if spaces_meant(self.run, space := str(space_of(self.run, value))):
                    self.last_space = space
                return value, length
        return None

    def whole_answer(self, kind: str, text: str) -> Any:
        words = words_of(text)
        found = (text.strip('"'), len(words)) if kind == t.TEXT else self.take(kind, words)
        if not found or found[1] < len(words):
            raise Misread(f"Type {wanted(self.run, kind)}.")
        return found[0]

    def fields(self, fields: Sequence[Field], words: Sequence[str], what: str, unnamed: bool = True) -> dict[str, Any]:
        """Typed words as the values of these fields.

        Each value goes to the field that is named before it, or else to the first open one that it fits.
        """
        data: dict[str, Any] = {}
        while words:
            if self._is_filler(fields, words):
                words = words[1:]
                continue
            left = [each for each in fields if each.name not in data]
            # Needed fields come in their order, so that a slip in one does not shift the others along.
            needed = [each for each in left if each.must_be_given][:1] if fields and fields[0].must_be_given else []
            places = [each for each in needed or left if unnamed and _goes_unnamed(each, fields, words[0])]
            found = self._placed(left, places, words, whole=True) or self._placed(left, places, words, whole=False)
            if not found:
                raise Misread(f"{what} has no place for `{words[0]}`. {self._hint(left, words[0])}".strip())
            name, data[name], used = found
            words = words[used:]
        return data

    def _is_filler(self, fields: Sequence[Field], words: Sequence[str]) -> bool:
        """As in `move c3 to c5`, but not `zone to target`."""
        scales = filter(None, (self.run.pack.scales.get(each.type) for each in fields))
        names = {each.name for each in fields} | {term.name for scale in scales for term in scale.values}
        return words[0].lower() in _FILLERS and not {key_of(*words[:1]), key_of(*words[:2])} & names

    def _placed(
        self, left: Sequence[Field], places: Sequence[Field], words: Sequence[str], whole: bool
    ) -> tuple[str, Any, int] | None:
        if whole and (found := self._labelled(left, words, whole)):
            return found
        for field in places:
            if value := self.take(field.type, words, whole):
                return field.name, *value
        return None if whole else self._labelled(left, words, whole)

    def _labelled(self, left: Sequence[Field], words: Sequence[str], whole: bool) -> tuple[str, Any, int] | None:
        names = {each.name: each for each in left}
        negated = words[0].lower() in ("no", "not")
        for end in range(min(len(words), _LONGEST_NAME), negated, -1):
            if not (field := named(" ".join(words[negated:end]).removesuffix(":"), names, whole or end > negated + 1)):
                continue
            if field.counted_by:
                return field.name, self._things(field, words[end:]), len(words)
            if negated:
                return (field.name, False, end) if field.type == t.YES_NO else None
            if value := self.take(field.type, words[end:]):
                return field.name, value[0], end + value[1]
            if field.type == t.YES_NO:
                return field.name, True, end
            raise Misread(f"After `{field.name}`, type {wanted(self.run, field.type)}.")
        return None

    def _things(self, field: Field, words: Sequence[str]) -> list[dict[str, Any]]:
        """Things described one by one, with commas between."""
        thing, groups = self.run.pack.things[t.element_of(field.type)], list[list[str]]([[]])
        for word in words:
            groups.append([]) if word == "," else groups[-1].append(word)
        what = english.capitalised(english.indefinite(Lexicon(self.run.pack).nouns(thing.name)[0]))
        return [self.fields(thing.fields, group, what) for group in groups if group]

    def _hint(self, left: Sequence[Field], word: str) -> str:
        kinds = [t.element_of(each.type) or each.type for each in left if not each.counted_by]
        known = [
            *(each.name for each in left),
            *(str(each.value) for kind in kinds for each in options(self.run, kind)),
        ]
        if match := closest(word, known):
            return f"Did you mean `{match}`?"
        field = next((each for each in left if each.must_be_given), next(iter(left), None))
        return f"For `{field.name}`, type {wanted(self.run, field.type)}." if field and not field.counted_by else ""


def _goes_unnamed(field: Field, fields: Sequence[Field], word: str) -> bool:
    """Text fits anything, and a bare yes or number may be a slip, so they go only where they are expected."""
    if field.counted_by:
        return False
    if field.type == t.TEXT:
        return word.startswith('"') or field.must_be_given
    if field.type == t.YES_NO or t.is_number(field.type):
        return field.asked or field.must_be_given or field is fields[0]
    return True
