"""Makes English of nouns and claims.

There is one rule for scope. Each phrase knows how it `ends`, and whatever would run on into what follows is put in
brackets; a short pair inside a list has "both" or "either" instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple, assert_never

from rulecard.model.placeholders import names_in
from rulecard.wording import english, templates, terms
from rulecard.wording import tree as w
from rulecard.wording.descriptions import Description, describe, owner_of, whose_friends
from rulecard.wording.rewriting import (
    THAT,
    as_relative,
    has_items,
    mentions,
    predicate_of,
    refs_in,
    sharing_predicate,
    subject_of,
    with_first_mention,
)


class Ends(IntEnum):
    CLOSED = 0
    OPEN = 1  # in a relative clause or a series, which a comma closes
    SUM = 2  # in arithmetic
    LIST = 3  # in a list of claims, which only a bracket closes


class Said(NamedTuple):
    text: str
    ends: Ends = Ends.CLOSED


def bracketed(said: Said) -> Said:
    return Said(f"({said.text})")


def closed(said: Said, up_to: Ends = Ends.CLOSED) -> Said:
    """In brackets, unless it ends no more loosely than `up_to`."""
    return said if said.ends <= up_to else bracketed(said)


_BINDING = {"+": 1, "−": 1, "×": 2, "÷": 2}


@dataclass(frozen=True)
class Speaker:
    focus: w.Ref | None = None
    named: set[w.Ref] = field(default_factory=set)  # those that have been spoken of by name
    who: bool = False  # in a relative clause about someone

    def about(self, ref: w.Ref | None) -> "Speaker":
        return replace(self, focus=ref)

    def turning_to(self, item: w.Ref | None, body: object) -> "Speaker":
        """For what is done to a list's item. It has a pronoun only if that could mean nothing else."""
        is_clear = item and not (self.focus and self.focus.pronoun == item.pronoun) and refs_in(body) <= {item}
        return self.about(item if is_clear else None)

    # ---- Nouns

    def noun(self, node: w.Noun) -> Said:
        match node:
            case w.Words(text):
                return Said("who" if self.who and node is THAT else text)
            case w.Ref():
                if node == self.focus and node.pronoun == "it":
                    return Said("it")
                self.named.add(node)
                return Said(node.name)
            case w.Phrase():
                return self.phrase(node)
            case w.Owned(owner, noun):
                if owner == THAT:
                    return Said(f"whose {noun}")
                if pronoun := self._personal(owner):
                    return Said(f"{_POSSESSIVES[pronoun]} {noun}")
                return Said(english.possessive(closed(self.noun(owner)).text, noun))
            case w.Sum():
                return self._sum(node, inner=False)
            case w.Minus(operand):
                said = self.noun(operand)
                return Said("−" + (bracketed(said) if said.ends or said.text.startswith(("−", "+")) else said).text)
            case w.Series(items, conjunction):
                if len(items) < 2:
                    return closed(self.noun(items[0]), Ends.OPEN) if items else Said("none")
                return Said(english.series(self._in_series(items, conjunction), conjunction), Ends.OPEN)
            case w.Square(name, board):
                return Said(f"{name} of board {board}")
            case w.Some():
                return self.some(node)
            case w.Whether(claim):
                return Said(f"whether {closed(self.claim(claim)).text}", Ends.OPEN)
            case w.NounByCases(choice):
                return self._cases(
                    [(test, self.noun(each)) for test, each in choice.cases], self.noun(choice.otherwise)
                )
            case w.NounGiven(given):
                return self._given(self.noun(given.body), given.values)
            case _:
                assert_never(node)

    def _in_series(self, items: Sequence[w.Noun], conjunction: str) -> list[str]:
        found = []
        for board, alike in groupby(items, lambda each: each.board if isinstance(each, w.Square) else ""):
            if board:
                squares = [each.name for each in alike if isinstance(each, w.Square)]
                found.append(self.noun(w.Square(english.series(squares, conjunction), board)).text)
            else:
                found += [closed(self.noun(each)).text for each in alike]
        return found

    def _personal(self, node: w.Noun) -> str:
        """ "he" or "she", for someone in focus. As an object he keeps his name, since a template doesn't show cases."""
        return node.pronoun if isinstance(node, w.Ref) and node == self.focus and node.pronoun != "it" else ""

    def phrase(self, node: w.Phrase) -> Said:
        values, template = dict(node.values), node.template
        names = names_in(template)
        last = (
            names[-1] if names and template.lower().endswith(f"{{{names[-1]}}}") and names.count(names[-1]) == 1 else ""
        )
        ends = Ends.CLOSED

        def words(name: str) -> str:
            nonlocal ends
            if (pronoun := self._personal(values[name])) and names.count(name) == 1:
                if f"{{{name}}}'s" in template.lower():
                    return _POSSESSIVES[pronoun] + _NO_POSSESSIVE
                if template.lower().startswith(f"{{{name}}} "):
                    return pronoun
            if f"{{{name}}}'s" in template.lower():
                return "whose" + _NO_POSSESSIVE if values[name] == THAT else closed(self.noun(values[name])).text
            said = self.noun(values[name])
            if said.ends == Ends.SUM:
                value = values[name]
                said = (
                    said if node.ours else bracketed(self._sum(value, inner=True) if isinstance(value, w.Sum) else said)
                )
            elif name != last:
                said = closed(said, Ends.OPEN)
            ends = said.ends if name == last else ends
            return said.text

        text = templates.filled(terms.marked(template, node.term), words).replace(_NO_POSSESSIVE + "'s", "")
        is_closed_by_term = not terms.marked(template, node.term).endswith("}")
        return Said(text.removesuffix(node.mark) + node.mark, Ends.CLOSED if is_closed_by_term else ends)

    def _sum(self, node: w.Sum, inner: bool) -> Said:
        def operand(side: w.Noun, is_right: bool) -> str:
            if not isinstance(side, w.Sum):
                return closed(self.noun(side)).text
            said, binding = self._sum(side, inner=True), _BINDING[side.operator] - _BINDING[node.operator]
            return (bracketed(said) if side.rounding or binding < 0 or (binding == 0 and is_right) else said).text

        text = f"{operand(node.left, False)} {node.operator} {operand(node.right, True)}"
        rounding = f", rounded {node.rounding}" if inner else f" (rounded {node.rounding})"
        return Said(text + rounding if node.rounding else text, Ends.SUM)

    def some(self, node: w.Some) -> Said:
        """The item is introduced by name only if something speaks of it by name, so a loop's body is said first."""
        noun, determiner = node.plural if node.is_plural else node.singular, self.phrase(node.determiner).text
        owner = None
        if determiner not in _NEEDS_A_NOUN and "random" not in determiner:
            friend = None if node.anchor else whose_friends(node)
            node, owner = (replace(node, anchor=friend), friend) if friend else (node, owner_of(node))
        described = (
            _described(node, node.plural, True, is_owned=True) if owner else _described(node, noun, node.is_plural)
        )
        clause = self._relative(node, described)
        words = [english.with_determiner(determiner, described.noun)]
        listed = node.source.values[0][1] if node.source and node.source.template.startswith("among") else None
        if owner:
            words, node = (
                [f"{_part_of(determiner)} {self.noun(w.Owned(owner, described.noun)).text}"],
                replace(node, source=None),
            )
        elif (
            isinstance(listed, w.Series)
            and len(listed.items) > 1
            and not node.where
            and determiner not in (*_NEEDS_A_NOUN, "the number of")
        ):
            words, node = (
                [f"{_part_of(determiner)} {closed(self.noun(listed), Ends.OPEN).text}"],
                replace(node, source=None),
            )
            clause = Said("", Ends.OPEN)
        if node.item.introduced and node.item in self.named:
            words.append(f"(call it {node.item.name})")
        ends = clause.ends
        if node.manner:
            words.append(self.phrase(node.manner).text)
        if node.source:
            source = self.phrase(node.source)
            is_open = (source.ends and not _is_names(node.source)) or has_items(node.source)
            if (
                clause.text or described.exceptions
            ) and is_open:  # or it would seem to belong to the source's last thing
                [(name, listed)] = node.source.values
                source = self.phrase(replace(node.source, values=((name, w.Words(bracketed(self.noun(listed)).text)),)))
            words.append(source.text)
            ends = source.ends
        if clause.text:
            words.append(clause.text)
            ends = clause.ends
        if described.exceptions:
            others = english.series([self.about(None).phrase(each).text for each in described.exceptions], "or")
            words[-1] += f", other than {others}" if "(" in others else f" (other than {others})"
            ends = Ends.OPEN if "(" in others else min(ends, Ends.OPEN)
        if node.order:
            return Said(f"{' '.join(words)} ({node.order})", Ends.OPEN if ends else Ends.CLOSED)
        return Said(" ".join(words), Ends.OPEN if ends == Ends.SUM else ends)

    def _relative(self, node: w.Some, described: Description) -> Said:
        """What follows the noun. Whatever is in focus stays so, unless "it" is needed for the item."""
        if described.after:
            said = self.phrase(described.after)
            return Said(said.text, max(said.ends, Ends.OPEN))
        if not (where := described.rest):
            return Said("")
        if relative := as_relative(where, node.item, node.is_plural):
            inside = self if len(refs_in(relative)) < 2 else self.about(None)
            inside = self.about(node.item) if mentions(relative, node.item) or has_items(relative) else inside
            said = replace(inside, who=node.item.pronoun != "it").claim(relative)
            return Said(said.text, Ends.LIST if isinstance(where, w.All | w.Either) else max(said.ends, Ends.OPEN))
        said = self.about(node.item).claim(where)
        if isinstance(where, w.Stated):
            return Said(f"for which {said.text}", max(said.ends, Ends.OPEN))
        return Said(f"for which {bracketed(said).text}")

    def _cases(self, cases: Sequence[tuple[w.Claim, Said]], otherwise: Said) -> Said:
        said = [f"{closed(each, Ends.SUM).text} if {self.claim(test).text}" for test, each in cases]
        return bracketed(Said("; ".join([*said, f"otherwise {otherwise.text}"])))

    def _given(self, body: Said, values: Sequence[tuple[w.Ref, w.Noun]]) -> Said:
        said = [f"{ref.name} is {closed(self.noun(value), Ends.SUM).text}" for ref, value in values]
        return bracketed(Said(f"{closed(body, Ends.SUM).text}, where {'; '.join(said)}"))

    # ---- Claims

    def claim(self, node: w.Claim) -> Said:
        match node:
            case w.Stated(phrase):
                said = self.phrase(phrase)
                if templates.is_list(phrase.template):
                    return Said(said.text, Ends.LIST)
                return said if templates.is_simple(phrase.template) else Said(said.text, max(said.ends, Ends.OPEN))
            case w.All(claims):
                return self._list(claims, "and")
            case w.Either(claims):
                return self._list(claims, "or")
            case w.NotSo(inner):
                return Said(f"it is not the case that {closed(self.claim(inner)).text}", Ends.LIST)
            case w.There():
                return self._there(node)
            case w.ClaimByCases(choice):
                return self._cases(
                    [(test, self.claim(each)) for test, each in choice.cases], self.claim(choice.otherwise)
                )
            case w.ClaimGiven(given):
                return self._given(self.claim(given.body), given.values)
            case _:
                assert_never(node)

    def proviso(self, node: w.Claim) -> str:
        """For the end of a sentence: "if it is lame", or "in round 2"."""
        if isinstance(node, w.Stated) and node.adverb:
            return self.phrase(replace(node.phrase, template=node.adverb)).text
        return f"if {self.claim(node).text}"

    def _there(self, node: w.There) -> Said:
        items, where = node.items, node.items.where
        is_said_once = isinstance(where, w.Stated) and not items.source and mentions(where, items.item) == 1
        if isinstance(where, w.Stated) and is_said_once and not describe("", where, items.item).adjectives:
            opening = w.Words(f"{'any' if node.exists else 'no'} {items.singular}")
            is_plain = "," not in where.phrase.template and (node.exists or not where.denied)
            is_a_kind = describe("", where, items.item).head
            if is_plain and not is_a_kind and (phrase := with_first_mention(where.phrase, items.item, opening)):
                return self.claim(w.Stated(phrase))
        said = self.some(replace(items, determiner=w.Phrase("a" if node.exists else "no"), is_plural=False))
        return Said(f"there is {said.text}", said.ends)

    def _list(self, claims: Sequence[w.Claim], conjunction: str) -> Said:
        if together := _with_one_predicate(claims, conjunction):
            return self.claim(together)
        if not (parts := self._with_one_subject(claims)):
            runs = [list(run) for _, run in groupby(claims, lambda each: _subject(each) or each)]
            parts = [said for run in runs for said in self._run(run, conjunction)]
        texts = [closed(each, Ends.SUM).text for each in parts[:-1]] + [parts[-1].text]
        heavy = any(each.ends in (Ends.OPEN, Ends.LIST) for each in parts) or (
            len(parts) > 2 and max(map(len, texts)) > 24
        )
        return Said(", ".join(texts[:-1]) + f"{',' if heavy else ''} {conjunction} {texts[-1]}", Ends.LIST)

    def _run(self, claims: Sequence[w.Claim], conjunction: str) -> list[Said]:
        """Two claims in a row about one thing name it once."""
        shared = self._with_one_subject(claims) if len(claims) == 2 else None
        if shared and all(each.ends == Ends.CLOSED for each in shared):
            return [Said(f"{shared[0].text} {conjunction} {shared[1].text}", Ends.OPEN)]
        return [self._in_list(each) for each in claims]

    def _in_list(self, claim: w.Claim) -> Said:
        if not isinstance(claim, w.All | w.Either):
            said = self.claim(claim)
            return bracketed(said) if isinstance(claim, w.Stated) and said.ends == Ends.LIST else said
        conjunction = "and" if isinstance(claim, w.All) else "or"
        if together := _with_one_predicate(claim.claims, conjunction):
            return self._in_list(together)
        shared = self._with_one_subject(claim.claims)
        parts = shared or [self.claim(each) for each in claim.claims]
        if len(parts) > 2 or any(each.ends in (Ends.OPEN, Ends.LIST) for each in parts):
            return bracketed(self.claim(claim))
        pair = f"{parts[0].text} {conjunction} {parts[1].text}"
        is_relative = parts[0].text.startswith(("that ", "who ", "whose "))
        return Said(
            pair if shared or is_relative else f"{'both' if conjunction == 'and' else 'either'} {pair}", Ends.OPEN
        )

    def _with_one_subject(self, claims: Sequence[w.Claim]) -> list[Said] | None:
        phrases = [
            each.phrase for each in claims if isinstance(each, w.Stated) and not templates.is_list(each.phrase.template)
        ]
        if len(phrases) != len(claims) or not (said := self.sharing_subject(phrases)):
            return None
        if len(phrases) == 2 and (rest := templates.after_shared_verb(*(each.template for each in phrases))):
            return [said[0], self.phrase(replace(phrases[1], template=rest))]
        return said

    def sharing_subject(self, phrases: Sequence[w.Phrase]) -> list[Said] | None:
        """ "it is red", "it has wings" as "it is red", "has wings"; None unless all have the one subject."""
        subject = subject_of(phrases[0])
        if subject is None or any(subject_of(each) != subject for each in phrases[1:]):
            return None
        parts = [phrases[0], *map(predicate_of, phrases[1:])]
        said = map(self.phrase, parts)
        return [
            each if templates.is_simple(part.template) else Said(each.text, max(each.ends, Ends.OPEN))
            for each, part in zip(said, parts, strict=True)
        ]


_POSSESSIVES = {"he": "his", "she": "her"}
_NEEDS_A_NOUN = ("", "a", "no", "the")
_NO_POSSESSIVE = "\0"  # "whose" takes no "'s"


def _part_of(determiner: str) -> str:
    return f"{determiner.removesuffix(' of')} of"


def _is_names(source: w.Phrase) -> bool:
    listed = source.values[0][1]
    return isinstance(listed, w.Series) and all(isinstance(each, w.Words) for each in listed.items)


def _described(node: w.Some, noun: str, is_plural: bool, is_owned: bool = False) -> Description:
    """A source that is still to be said takes the place after the noun."""
    if not node.where:
        return Description(noun)
    found = describe(noun, node.where, node.item, is_plural, anchor=node.anchor)
    return (
        describe(noun, node.where, node.item, is_plural, "none", node.anchor)
        if found.after and node.source and not is_owned
        else found
    )


def _subject(claim: w.Claim) -> w.Noun | None:
    return subject_of(claim.phrase) if isinstance(claim, w.Stated) else None


def _with_one_predicate(claims: Sequence[w.Claim], conjunction: str) -> w.Claim | None:
    phrases = [each.phrase for each in claims if isinstance(each, w.Stated)]
    together = sharing_predicate(phrases, conjunction) if len(phrases) == len(claims) else None
    return w.Stated(together) if together else None
