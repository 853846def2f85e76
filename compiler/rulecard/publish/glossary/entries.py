"""The glossary's sections and entries, and how to find a word among them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from rulecard.model.records import record

Where = Literal["margin", "rule", "row", "clause", "example"]
_PLACES: dict[Where, str] = {
    "margin": "at the left margin",
    "rule": "under a rule or row",
    "row": "under a row",
    "clause": "in a clause",
    "example": "in an example",
}


class Sample(NamedTuple):
    """Rule text to copy, and where it goes."""

    where: Where
    text: str

    def placed(self) -> str:
        """With a comment that says where it goes."""
        first, newline, rest = self.text.partition("\n")
        return f"{first}  # {_PLACES[self.where]}{newline}{rest}"


@record
class Entry:
    kind: str
    name: str
    words: str
    samples: tuple[Sample, ...] = ()
    details: tuple["Entry", ...] = ()  # its fields and stages


@record
class Section:
    title: str
    intro: str
    entries: tuple[Entry, ...]


def about(sections: Iterable[Section], typed: str) -> list[Section]:
    """The entries whose name or words have this in them, with those of that very name first."""
    word = _plain(typed)
    found = []
    for section in sections:
        entries = section.entries if word == _plain(section.title) else _matching(section.entries, word)
        found.append(replace(section, entries=tuple(sorted(entries, key=lambda each: _plain(each.name) != word))))
    return sorted((each for each in found if each.entries), key=lambda each: _plain(each.entries[0].name) != word)


def _matching(entries: Iterable[Entry], word: str) -> Iterator[Entry]:
    for entry in entries:
        if word in _plain(entry.name) or word in _plain(entry.words):
            yield entry
        elif details := tuple(_matching(entry.details, word)):
            yield replace(entry, samples=(), details=details)


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split())


def names(sections: Iterable[Section]) -> list[str]:
    entries = [entry for section in sections for entry in section.entries]
    return list(dict.fromkeys(each.name for entry in entries for each in (entry, *entry.details)))
