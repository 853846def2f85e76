"""Searches of a list, said of what they are about: "it is adjacent to an enemy", "its side has no Captain"."""

from dataclasses import replace

from rulecard.model.placeholders import names_in
from rulecard.wording import templates
from rulecard.wording import tree as w
from rulecard.wording.claims import OPPOSITE, SO_MANY, stated
from rulecard.wording.descriptions import describe, owner_of, whose_friends
from rulecard.wording.rewriting import all_of, conjuncts, mentions, rolls, subject_of


def any_of(items: w.Some, in_hand: w.Ref | None) -> w.Claim:
    """That there is such an item. `in_hand` is what the sentence is about."""
    if near := _near(items, in_hand):
        return near
    if had := _had(items):
        owner, items = had
        return stated("{a} has {b}", "{a} has {c}", a=owner, b=_so(items, "a"), c=_so(items, "no"))
    return w.There(items, exists=True)


def so_many_of(items: w.Some, operator: str, number: int) -> w.Claim:
    owner, items = _had(items) or (None, items)
    so, not_so = (_so(items, f"{SO_MANY[each]} {number}", number > 1) for each in (operator, OPPOSITE[operator]))
    if owner:
        return stated("{a} has {b}", "{a} has {c}", a=owner, b=so, c=not_so)
    there = "there are" if number > 1 else "there is"
    return stated(f"{there} {{b}}", f"{there} {{c}}", b=so, c=not_so)


def more_of(one: w.Some, other: w.Some, operator: str) -> w.Claim:
    """One count against another. A list that both are from is named once."""
    words = {">": "more {b} than {c}", "<": "fewer {b} than {c}"}
    words |= {">=": "at least as many {b} as {c}", "<=": "no more {b} than {c}"}
    so, not_so = (words[each] for each in (operator, OPPOSITE[operator]))
    mine, theirs = owner_of(one), owner_of(other)
    if mine and theirs and one.plural == other.plural and not (one.where or other.where):
        return stated(f"{{a}} has {so}", f"{{a}} has {not_so}", a=mine, b=w.Words(one.plural), c=theirs)
    one = replace(one, source=None) if one.source == other.source else one
    so, not_so = f"there are {so}", f"there are {not_so}"
    return stated(so, not_so, b=_so(one, "", is_plural=True), c=_so(other, "", is_plural=True))


def _so(items: w.Some, determiner: str, is_plural: bool = False) -> w.Some:
    return replace(items, determiner=w.Phrase(determiner), is_plural=is_plural)


def _had(items: w.Some) -> tuple[w.Noun, w.Some] | None:
    """Whose the items are, and how to speak of them once that has been said."""
    if owner := owner_of(items):
        return None if rolls(owner) else (owner, replace(items, source=None))
    whose = whose_friends(items)
    return (whose, replace(items, anchor=whose)) if whose else None


def _near(items: w.Some, in_hand: w.Ref | None) -> w.Claim | None:
    """If one test ties the item to something else, and reads the same from that end, and the rest fit in its name."""
    claims = conjuncts(items.where) if items.where and not rolls(items) else ()
    ties = [each for each in claims if isinstance(each, w.Stated) and each.is_nearness]
    if not items.where or len(ties) != 1 or subject_of(tie := ties[0].phrase) != items.item:
        return None
    first, last = names_in(tie.template)
    anchor, others = dict(tie.values)[last], [each for each in claims if each is not ties[0]]
    if mentions(anchor, items.item) or (items.source and not (anchor == in_hand and owner_of(items))):
        return None
    items = replace(items, where=all_of(*others) if others else None, anchor=anchor)
    named = describe(items.singular, items.where, items.item, anchor=anchor) if items.where else None
    if named and (named.rest or named.after or named.exceptions):
        return None
    one, whichever = (_so(items, each) for each in ("one" if items.source else "a", "any"))
    values: w.Values = ((first, anchor), (last, one), ("any", whichever))
    if named and not items.source:  # plain words, so that they can go in a name in turn
        values = ((first, anchor), (last, named.as_one("a")), ("any", named.as_one("any")))
    return w.Stated(replace(tie, values=values), templates.denial(tie.template).replace(f"{{{last}}}", "{any}"))
