"""Claims about a thing, moved into its name: "a wounded Medic in a trench, other than a prisoner"."""

import re
from dataclasses import replace
from typing import Literal, NamedTuple

from rulecard.model.placeholders import names_in
from rulecard.wording import english, templates
from rulecard.wording import tree as w
from rulecard.wording.rewriting import all_of, conjuncts, has_items, mentions, predicate_of, refs_in, rolls, subject_of

_ADJECTIVE = re.compile(r"is (negative|positive|un[a-z]{3,}|(?:[a-z]+ly )?[a-z]{3,}ed|[a-z]{4,}ing)")
_KIND = re.compile(r"is an? ([A-Z][\w-]*[†‡*]?(?:(?: |, | or )[A-Z][\w-]*[†‡*]?)*|[a-z]+)")
_RELATION = re.compile(r"is an? ([a-z]+) of \{\w+\}")
_PLACE = re.compile(
    r"is ((?:in|on|at|next|under|inside|within|behind|adjacent) .*|(?:more than|less than|exactly) \d+ spaces? from .*)"
)
_HAVING = re.compile(r"(has|does not have) (\{b\}|(?:any|no|at least \d+|at most \d+|(?:more|fewer) than \d+) [a-z ]+)")
_EXCEPTION = re.compile(r"is not (\{\w+\}|an? [\w†‡*-]+)")
_OF_A_RELATION = {"friend": "friendly", "enemy": "enemy", "ally": "allied", "neighbour": "neighbouring"}


class Description(NamedTuple):
    head: str
    adjectives: tuple[str, ...] = ()
    after: w.Phrase | None = None  # such as "in a trench"
    exceptions: tuple[w.Phrase, ...] = ()  # what it is "other than"
    rest: w.Claim | None = None  # what is still to be said of it
    named: w.Noun | None = None  # the very thing that it is, which needs no determiner

    @property
    def noun(self) -> str:
        return " ".join((*self.adjectives, self.head))

    def as_one(self, determiner: str) -> w.Phrase:
        """Without its rest. `determiner` is such as "a" or "any"."""
        if self.named:
            return w.Phrase("{noun}", (("noun", self.named),))
        words = english.with_determiner(determiner, self.noun)
        if self.exceptions:
            return w.ours("{noun} other than {others}", noun=w.Words(words), others=w.Series(self.exceptions, "or"))
        return w.Phrase("{noun} {after}" if self.after else "{noun}", (("noun", w.Words(words)), *self._after))

    @property
    def _after(self) -> w.Values:
        return (("after", self.after),) if self.after else ()


def describe(
    noun: str,
    where: w.Claim,
    item: w.Ref,
    is_plural: bool = False,
    room: Literal["for all", "for some", "none"] = "for all",
    anchor: w.Noun | None = None,
) -> Description:
    """`room` is for words after the noun. They usually go there only if nothing is left for a clause, which they would
    cut off from it; but a caller that says the rest elsewhere has room for some.

    A "friend" is that of the `anchor`, or else of what the item is near, or else of an ability's bearer.
    """
    claims = list(conjuncts(where))
    said = {} if rolls(where) else {id(each): phrase for each in claims if (phrase := _predicate(each, item))}
    for each in claims if room == "for some" else ():
        if id(each) in said and isinstance(each, w.Stated) and each.is_identity:
            others = [other for other in claims if other is not each]
            return Description(noun, rest=all_of(*others) if others else None, named=_object(each.phrase))
    anchors = [anchor] if anchor else _anchors(list(said.values()))
    head, adjectives = "", list[str]()
    relations: list[tuple[w.Claim, str]] = []
    for each in [each for each in claims if id(each) in said]:
        phrase = said[id(each)]
        is_anchored = isinstance(whose := _object(phrase), w.Ref) and whose in anchors
        if found := _ADJECTIVE.fullmatch(_plain_text(phrase)):
            adjectives.append(found[1])
        elif (found := _KIND.fullmatch(_plain_text(phrase))) and not head:
            head = english.plural_of_each(found[1]) if is_plural else found[1]
        elif (found := _RELATION.fullmatch(phrase.template)) and is_anchored and found[1] in _OF_A_RELATION:
            relations.append((each, found[1]))
        elif _EXCEPTION.fullmatch(phrase.template) and is_anchored and "other" not in adjectives:
            adjectives.insert(0, "other")
        else:
            continue
        claims = [other for other in claims if other is not each]
    if len(set(anchors)) > 1 and (relations or "other" in adjectives):
        return Description(noun, rest=where)  # nothing would show whose friend it is
    for _, relation in relations:
        if head:
            adjectives.append(_OF_A_RELATION[relation])
        else:
            head = english.plural(relation) if is_plural else relation
    found_so_far = Description(head or noun, tuple(adjectives), rest=all_of(*claims) if claims else None)
    return found_so_far if room == "none" else _with_words_after(found_so_far, claims, said, room == "for some")


def _anchors(predicates: list[w.Phrase]) -> list[w.Noun]:
    objects = [(each, whose) for each in predicates if (whose := _object(each))]
    near = [whose for each, whose in objects if _PLACE.fullmatch(each.template) and refs_in(whose)]
    return near or [whose for _, whose in objects if isinstance(whose, w.Ref) and whose.name.startswith("this ")]


def is_its_name(claim: w.Claim, item: w.Ref) -> bool:
    """Whether it says what kind of thing the item is, or which."""
    found = describe("", claim, item, room="for some")
    return bool(found.head or found.named)


def whose_friends(items: w.Some) -> w.Ref | None:
    """The one thing whose friends, enemies or the like they are said to be, if their name would not show it."""
    if items.source or not items.where or rolls(items.where) or not describe("", items.where, items.item).rest:
        return None
    said = filter(None, (_predicate(each, items.item) for each in conjuncts(items.where)))
    found = [_object(each) for each in said if (tie := _RELATION.fullmatch(each.template)) and tie[1] in _OF_A_RELATION]
    return found[0] if len(found) == 1 and isinstance(found[0], w.Ref) else None


def owner_of(items: w.Some) -> w.Noun | None:
    """If they are from all of somebody's things of this very kind, as "its pieces" are."""
    listed = items.source.values[0][1] if items.source else None
    if items.source and items.source.template == "of {owner}":
        return listed
    if isinstance(listed, w.Owned):
        return listed.owner if listed.noun == items.plural else None
    if isinstance(listed, w.Phrase) and not (listed.term or listed.mark) and (names := names_in(listed.template)):
        return dict(listed.values)[names[0]] if listed.template == f"{{{names[0]}}}'s {items.plural}" else None
    return None


def _with_words_after(
    so_far: Description, claims: list[w.Claim], said: dict[int, w.Phrase], partly: bool
) -> Description:
    afters = [(each, words) for each in claims if id(each) in said and (words := _after(said[id(each)]))]
    afters.sort(key=lambda each: (each[1].template.startswith(("with ", "without ")), not _object(each[1])))
    first, after = afters[0] if afters else (None, None)
    others = [each for each in claims if each is not first]
    exceptions = {id(each): name for each in others if id(each) in said and (name := _exception(said[id(each)]))}
    if partly:
        exceptions = (
            {} if after else {key: name for key, name in exceptions.items() if not isinstance(_object(name), w.Ref)}
        )
    rest = [each for each in others if id(each) not in exceptions]
    if rest and not partly:
        return so_far
    return so_far._replace(after=after, exceptions=tuple(exceptions.values()), rest=all_of(*rest) if rest else None)


def _exception(phrase: w.Phrase) -> w.Phrase | None:
    name = replace(phrase, template=found[1]) if (found := _EXCEPTION.fullmatch(phrase.template)) else None
    return name if name and _is_a_name(name) else None


def _predicate(claim: w.Claim, item: w.Ref) -> w.Phrase | None:
    """What a claim says of the item, if it is plain and says no more."""
    if not isinstance(claim, w.Stated) or subject_of(claim.phrase) != item or mentions(claim, item) > 1:
        return None
    is_plain = templates.is_simple(claim.phrase.template) or _KIND.fullmatch(predicate_of(claim.phrase).template)
    return predicate_of(claim.phrase) if is_plain and not has_items(claim) else None


def _plain_text(phrase: w.Phrase) -> str:
    """If it holds only words, with nothing to mark."""
    values = dict(phrase.values)
    words = {name: each.text for name in names_in(phrase.template) if isinstance(each := values[name], w.Words)}
    is_plain = not (phrase.term or phrase.mark) and len(words) == len(set(names_in(phrase.template)))
    return templates.filled(phrase.template, words.__getitem__) if is_plain else ""


def _object(phrase: w.Phrase) -> w.Noun | None:
    return dict(phrase.values)[names_in(phrase.template)[-1]] if phrase.template.endswith("}") else None


def _after(phrase: w.Phrase) -> w.Phrase | None:
    if found := _PLACE.fullmatch(phrase.template):
        return replace(phrase, template=found[1])
    if found := _HAVING.fullmatch(phrase.template):
        return replace(phrase, template=f"{'with' if found[1] == 'has' else 'without'} {found[2]}")
    return None


def _is_a_name(phrase: w.Phrase) -> bool:
    """ "other than a prisoner" or "other than the pilot", but not "other than green"."""
    value = _object(phrase)
    if isinstance(value, w.Words):
        return value.text.startswith("the ") or value.text[:1].isupper()
    return value is None or isinstance(value, w.Ref)
