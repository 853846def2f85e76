"""Rewrites of the sentence tree: negation, and making a claim about something into a relative clause."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from rulecard.model.placeholders import names_in
from rulecard.wording import templates
from rulecard.wording import tree as w


def negated(claim: w.Claim) -> w.Claim:
    """The denial is carried down to the plain statements."""
    match claim:
        case w.Stated(phrase, opposite, denied):
            if not opposite:
                return w.NotSo(claim)
            return w.Stated(replace(phrase, template=opposite), phrase.template, not denied)
        case w.All(claims):
            return either(*map(negated, claims))
        case w.Either(claims):
            return all_of(*map(negated, claims))
        case w.NotSo(inner):
            return inner
        case w.There(items, exists):
            return w.There(items, not exists)
        case w.ClaimByCases(w.Cases(cases, otherwise)):
            return w.ClaimByCases(w.Cases(tuple((test, negated(each)) for test, each in cases), negated(otherwise)))
        case w.ClaimGiven(given):
            return w.ClaimGiven(w.Given(negated(given.body), given.values))
        case _:
            assert_never(claim)


def all_of(*claims: w.Claim) -> w.Claim:
    flat = tuple(each for claim in claims for each in conjuncts(claim))
    return flat[0] if len(flat) == 1 else w.All(flat)


def either(*claims: w.Claim) -> w.Claim:
    flat = tuple(each for claim in claims for each in alternatives(claim))
    return flat[0] if len(flat) == 1 else w.Either(flat)


def conjuncts(claim: w.Claim) -> tuple[w.Claim, ...]:
    return claim.claims if isinstance(claim, w.All) else (claim,)


def alternatives(claim: w.Claim) -> tuple[w.Claim, ...]:
    return claim.claims if isinstance(claim, w.Either) else (claim,)


def mentions(node: object, ref: w.Ref) -> int:
    """How often something is said in a part of the tree."""
    if isinstance(node, w.Ref):
        return int(node == ref)
    if isinstance(node, w.Phrase):
        values = dict(node.values)
        return sum(mentions(values.get(name), ref) for name in names_in(node.template))
    if isinstance(node, w.Some):
        return mentions((node.determiner, node.source, node.where, node.manner), ref)
    parts = node if isinstance(node, tuple) else vars(node).values() if hasattr(node, "__match_args__") else ()
    return sum(mentions(each, ref) for each in parts)


def refs_in(node: object) -> set[w.Ref]:
    """All that a part of the tree brings in or speaks of."""
    if isinstance(node, w.Ref):
        return {node}
    parts = node if isinstance(node, tuple) else vars(node).values() if hasattr(node, "__match_args__") else ()
    return set().union(*map(refs_in, parts))


def rolls(node: object) -> bool:
    """Whether any dice are rolled in a part of the tree."""
    if isinstance(node, w.Phrase) and node.rolls:
        return True
    parts = node if isinstance(node, tuple) else vars(node).values() if hasattr(node, "__match_args__") else ()
    return any(map(rolls, parts))


def has_items(node: object) -> bool:
    """Whether a part of the tree speaks of a list's items, which a relative clause could be about."""
    parts = node if isinstance(node, tuple) else vars(node).values() if hasattr(node, "__match_args__") else ()
    return isinstance(node, w.Some) or any(map(has_items, parts))


def subject_of(phrase: w.Phrase) -> w.Noun | None:
    """The subject of a clause, if it is the same thing each time that it is said."""
    found = templates.parts(phrase.template)
    if not found or not templates.has_definite_subject(phrase.template):
        return None
    names, values = names_in(found.subject), dict(phrase.values)
    subject: w.Noun = w.Phrase(found.subject, tuple((name, values[name]) for name in names))
    if len(names) == 1 and found.subject.lower() == f"{{{names[0]}}}":
        subject = values[names[0]]
    return None if rolls(subject) else subject


def predicate_of(phrase: w.Phrase) -> w.Phrase:
    """For a clause that has a `subject_of`."""
    found = templates.parts(phrase.template)
    assert found
    return replace(phrase, template=found.predicate)


def sharing_predicate(phrases: Sequence[w.Phrase], conjunction: str) -> w.Phrase | None:
    """ "Bess is lame", "Dusty is lame" as "Bess and Dusty are both lame"; None unless just the same is said of each."""
    subjects = [each for each in map(subject_of, phrases) if each and _is_named(each)]
    if len(set(subjects)) < len(phrases) or rolls(tuple(phrases)) or not templates.is_simple(phrases[0].template):
        return None
    first, *others = (_as_said(predicate_of(each)) for each in phrases)
    if any(each != first for each in others) or has_items(first) or refs_in(first):
        return None
    words = {name: each.text for name, each in first.values if isinstance(each, w.Words)}
    template = templates.of_them_all(first.template, words, len(phrases)) if conjunction == "and" else first.template
    values = (*first.values, ("_all", w.Series(tuple(subjects), conjunction)))
    return replace(first, template=f"{{_all}} {template}", values=values) if template else None


def _is_named(noun: w.Noun) -> bool:
    return isinstance(noun, w.Words) and noun is not THAT and noun.text not in ("it", "you")


def _as_said(phrase: w.Phrase) -> w.Phrase:
    """Without the values that its template has no place for."""
    names = names_in(phrase.template)
    return replace(phrase, values=tuple((name, each) for name, each in dict(phrase.values).items() if name in names))


def with_first_mention(phrase: w.Phrase, ref: w.Ref, new: w.Noun) -> w.Phrase | None:
    """The phrase with `new` in place of `ref`, if `ref` or something of its is what the phrase opens with."""
    name = next(iter(names_in(phrase.template)), "")
    if not name or not phrase.template.lower().startswith(f"{{{name}}}"):
        return None
    if (opening := _opening_with(dict(phrase.values)[name], ref, new)) is None:
        return None
    return replace(
        phrase, template="{_first}" + phrase.template[len(name) + 2 :], values=(*phrase.values, ("_first", opening))
    )


def _opening_with(noun: w.Noun, ref: w.Ref, new: w.Noun) -> w.Noun | None:
    if noun == ref:
        return new
    if isinstance(noun, w.Owned) and (owner := _opening_with(noun.owner, ref, new)):
        return w.Owned(owner, noun.noun)
    is_possessive = isinstance(noun, w.Phrase) and noun.template.partition(" ")[0].endswith("}'s")
    return with_first_mention(noun, ref, new) if isinstance(noun, w.Phrase) and is_possessive else None


def is_one_order(steps: w.Steps) -> bool:
    """Whether they open with a verb that can follow "may" or "and", and are all under it."""
    match steps:
        case (w.Do(phrase),):
            return templates.is_order(phrase.template)
        case (w.Results(),) | (w.OnRoll(otherwise=()),):
            return True
    return False


THAT = w.Words("that")


def as_relative(claim: w.Claim, item: w.Ref, plural: bool) -> w.Claim | None:
    """ "it is lame and its load is 2" as "that is lame and whose load is 2"; None unless it is all about the item."""
    if isinstance(claim, w.All | w.Either):
        parts = [as_relative(each, item, plural) for each in claim.claims]
        return replace(claim, claims=tuple(filter(None, parts))) if all(parts) else None
    if not isinstance(claim, w.Stated) or not (phrase := with_first_mention(claim.phrase, item, THAT)):
        return None
    if plural and subject_of(phrase) == THAT:
        if not templates.is_simple(phrase.template):
            return None  # it may have a second verb
        phrase = replace(phrase, template="{_first} " + templates.in_plural(predicate_of(phrase).template))
    elif plural and dict(phrase.values)["_first"] == THAT and not phrase.template.startswith("{_first}'s"):
        return None
    return w.Stated(phrase)
