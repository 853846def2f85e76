"""The things that take part in a moment, and how a sentence brings each one in."""

from collections.abc import Sequence
from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.model.placeholders import names_in
from rulecard.model.vocabulary import Moment
from rulecard.wording import tree as w
from rulecard.wording.descriptions import Description, describe
from rulecard.wording.expressions import claim
from rulecard.wording.rewriting import (
    all_of,
    as_relative,
    conjuncts,
    refs_in,
    rolls,
)
from rulecard.wording.speech import Speaker
from rulecard.wording.view import View

Roles = dict[str, w.Ref]
"""By field."""


def described(
    view: View, moment: Moment, name: str, role: w.Ref, claims: Sequence[w.Claim], noun: str = ""
) -> Description:
    """Whichever thing is in a role, with as many of the claims in its name as read well there."""
    field = moment.field(name)
    assert field
    noun = noun or view.lexicon.nouns(field.type)[0]
    return describe(noun, all_of(*claims), role, room="for some") if claims else Description(noun)


def anyone(view: View, moment: Moment, name: str, role: w.Ref, about: w.Claim) -> w.Noun:
    """Whichever thing is in a role and meets this claim, as in "a piece in a trench"."""
    found = described(view, moment, name, role, [about])
    return w.Some(w.Phrase("a"), found.head, found.head, False, role, where=about) if found.rest else found.as_one("a")


def narrowed(
    view: View, moment: Moment, event: w.Phrase, roles: Roles, condition: e.Expression | None
) -> tuple[w.Phrase, Roles, list[e.Expression]]:
    """An event with short claims about its things moved into it, as in "a Captain is eliminated".

    With it come the roles under their new names, such as "the Captain", and what is left of the condition.
    """
    left, names = e.operands(condition, "and") if condition else [], names_in(event.template)
    if view.pack.meaning.footprints.of(condition).rolls:
        return event, roles, left
    bearer, doer = view.names.get(e.BEARER), roles.get(names[0]) if names else None
    for name, first_mention in event.values:
        role = roles.get(name)
        is_free = role and role != bearer and names.count(name) == 1
        is_free = is_free and f"{{{name}}}'s" not in event.template
        if not (role and is_free and isinstance(first_mention, w.Words)):
            continue
        may_be_named = {role} if any(roles.get(one) == bearer for one in names) else {role, bearer}
        moved: list[e.Expression] = []
        for each in left:
            claims = [claim(replace(view, in_hand=role), one) for one in (*moved, each)]
            noun = first_mention.text.partition(" ")[2]
            found = described(view, moment, name, role, claims, noun)
            if doer and doer != role and found.rest:  # "an attacker hits an enemy"
                found = describe(noun, all_of(*claims), role, room="for some", anchor=doer)
            is_its = doer and not (found.after or found.named) and refs_in(tuple(claims)) <= {role, doer}
            if not found.rest and (is_its or refs_in(tuple(claims)) <= may_be_named):
                moved.append(each)
                event = replace(event, values=(*event.values, (name, found.as_one("a"))))
                roles = roles | {name: replace(role, name=_later_name(found, noun) or role.name)}
        left = [each for each in left if each not in moved]
    return event, roles, left


def _later_name(found: Description, noun: str) -> str:
    """What to call a thing once it has been brought in, if not what its role is called."""
    if found.named:
        return "" if isinstance(found.named, w.Series) else Speaker().noun(found.named).text
    return f"the {found.head.rstrip('†‡*')}" if found.head != noun and " or " not in found.head else ""


def split_claims(condition: w.Claim | None, role: w.Ref) -> tuple[list[w.Claim], list[w.Claim]]:
    """The claims that are about a role, and the rest."""
    parts = conjuncts(condition) if condition else ()
    about = [
        each for each in parts if isinstance(each, w.Stated) and as_relative(each, role, False) and not rolls(each)
    ]
    return list(about), [each for each in parts if each not in about]


def subject_and_rest(
    view: View,
    moment: Moment,
    name: str,
    role: w.Ref,
    claims: Sequence[w.Claim],
    for_all: str = "every",
    noun: str = "",
) -> tuple[w.Noun, list[w.Claim]]:
    """The subject of a fact about any thing in a role, and the claims that are left for an "if"."""
    about, others = split_claims(all_of(*claims), role) if claims and not rolls(tuple(claims)) else ([], list(claims))
    found = described(view, moment, name, role, about, noun)
    if found.rest and len(about) == 1:
        return anyone(view, moment, name, role, about[0]), others
    determiner = for_all if not claims else "any" if "other" in found.adjectives else "a"
    return found.as_one(determiner), [*(conjuncts(found.rest) if found.rest else ()), *others]
