"""Which of a pack's wordings are sealed, which have gone stale, and which were never sealed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rulecard.model.placeholders import is_literal
from rulecard.model.seals.marks import WORDS_LENGTH, Key, Marker, words_mark
from rulecard.model.seals.wordings import Wording, wordings
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import Seal, WrittenPack

State = Literal["sealed", "unsealed", "meaning changed", "words changed", "number missing"]


class Reviewed(NamedTuple):
    wording: Wording
    state: State

    @property
    def is_stale(self) -> bool:
        return self.state not in ("sealed", "unsealed")


def review(pack: WrittenPack) -> list[Reviewed]:
    marker, found = Marker(pack), list(wordings(pack))
    seals: dict[Key, list[Seal]] = {}
    for seal in pack.seals:
        seals.setdefault((seal.kind, seal.name), []).append(seal)
    in_use = {(each.key, words_mark(each)) for each in found if each.key in seals}

    def state(wording: Wording) -> State:
        literals = set(filter(is_literal, wording.placeholders))
        if literals and not literals <= marker.meant(wording).literals:
            return "number missing"
        if not (own := seals.get(wording.key)):
            return "unsealed"
        mark, marks = marker.mark(wording), [each for seal in own for each in seal.marks]
        if mark in marks:
            return "sealed"
        if wording.role == "errand" and not any(seal.at.file == wording.at.file for seal in own):
            return "unsealed"  # it is in an overlay's own clause
        if any(each[:WORDS_LENGTH] == mark[:WORDS_LENGTH] for each in marks):
            return "meaning changed"
        # New words in an overlay are the overlay's own. Beside a seal that no words match, they are an edit.
        beside = (each for seal in own if seal.at.file == wording.at.file for each in seal.marks)
        return (
            "words changed" if any((wording.key, each[:WORDS_LENGTH]) not in in_use for each in beside) else "unsealed"
        )

    return [Reviewed(each, state(each)) for each in found]


def seals_for(pack: WrittenPack, chosen: Iterable[Wording]) -> list[Seal]:
    """One for each declaration that has any of these wordings."""
    marker = Marker(pack)
    marks: dict[Key, dict[str, None]] = {}
    for wording in chosen:
        marks.setdefault(wording.key, {})[marker.mark(wording)] = None
    return [Seal(kind, name, tuple(each)) for (kind, name), each in marks.items()]


def takes_numbers(declaration: Declaration) -> bool:
    """Whether any of its words have a number in a placeholder."""
    own = wordings(WrittenPack("", "", (declaration,)))
    return any(is_literal(name) for each in own for name in each.placeholders)


def carried_over(before: WrittenPack, after: WrittenPack, key: Key) -> list[Seal]:
    """New seals for a declaration in which only numbers have changed, for the words that have followed them all.

    A mark alone can't tell this where the new number is one that the words or the clauses had already.
    """
    old_marker, new_marker = Marker(before), Marker(after)
    marks = {mark for seal in before.seals if (seal.kind, seal.name) == key for mark in seal.marks}
    pairs = zip(*([each for each in wordings(pack) if each.key == key] for pack in (before, after)), strict=True)
    kept = []
    for old, new in pairs:
        gone = old_marker.meant(old).literals - new_marker.meant(new).literals
        if old_marker.mark(old) in marks and gone and gone == set(old.placeholders) - set(new.placeholders):
            kept.append(new)
    return seals_for(after, kept)


def unsealed(pack: WrittenPack) -> list[Wording]:
    """Those whose words no seal speaks of. It is quick, since it does not look under them."""
    known = {(seal.kind, seal.name, mark[:WORDS_LENGTH]) for seal in pack.seals for mark in seal.marks}
    return [each for each in wordings(pack) if (*each.key, words_mark(each)) not in known]
