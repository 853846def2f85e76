"""Clauses that read better as what is so than as what happens: standing facts, "cannot" and "must"."""

from dataclasses import replace

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.placeholders import names_in
from rulecard.model.vocabulary import Moment
from rulecard.wording import english, fields, templates, terms
from rulecard.wording import tree as w
from rulecard.wording.claims import stated
from rulecard.wording.expressions import claim, declared_field, field_phrase, noun
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.rewriting import (
    all_of,
    alternatives,
    as_relative,
    conjuncts,
    either,
    mentions,
    negated,
    predicate_of,
    rolls,
    subject_of,
    with_first_mention,
)
from rulecard.wording.speech import Speaker, as_adjective
from rulecard.wording.statements import amount_of
from rulecard.wording.steps import listing
from rulecard.wording.view import View

_NOT_AN_ACT = {"has", "have", "can", "may", "must", "will", "would"}
_PLACES = {"in", "on", "at", "next", "under", "inside", "within", "behind", "adjacent"}
_MOST_APART = 2
Roles = dict[str, w.Ref]
"""The things that take part in a moment, by field."""


def _sentence(text: str) -> Paragraph:
    return paragraph("", Passage(terms.spans(english.sentence(text))))


def _anyone(view: View, moment: Moment, name: str, role: w.Ref, about: list[w.Claim]) -> w.Noun:
    """Whichever thing is in a role and meets these claims, as in "a piece in a trench"."""
    field = moment.field(name)
    assert field
    kind = view.lexicon.nouns(field.type)[0]
    if len(about) == 1 and (short := _in_short(kind, role, about[0])):
        return short
    return w.Some(w.Phrase("a"), kind, kind, False, role, where=all_of(*about) if about else None)


def _in_short(kind: str, role: w.Ref, about: w.Claim) -> w.Noun | None:
    """A thing with one claim about it, where that needs no "that": "a Medic", "a piece in a trench"."""
    if not isinstance(about, w.Stated) or subject_of(about.phrase) != role or mentions(about, role) > 1 or rolls(about):
        return None
    predicate = predicate_of(about.phrase)
    verb, first, *_ = [*predicate.template.split(" "), ""]
    rest = predicate.template.removeprefix("is ")
    if verb != "is" or not templates.is_simple(rest):
        return None
    if first in ("a", "an"):
        return replace(predicate, template=rest)
    if first in _PLACES:
        return replace(predicate, template=f"{english.indefinite(kind)} {rest}")
    return w.Words(english.indefinite(f"{adjective} {kind}")) if (adjective := as_adjective(about, role)) else None


def narrowed(
    view: View, moment: Moment, event: w.Phrase, roles: Roles, condition: w.Claim | None
) -> tuple[w.Phrase, w.Claim | None]:
    """An event about one thing, with a short claim about that thing moved into it: "a Captain is eliminated"."""
    names = names_in(event.template)
    field = moment.field(names[0]) if len(names) == 1 and names[0] in roles else None
    if not field or not condition or roles[field.name] == view.names.get(e.BEARER) or rolls(condition):
        return event, condition
    first, *rest = conjuncts(condition)
    if not event.template.lower().startswith(f"{{{field.name}}} "):
        return event, condition
    if not (short := _in_short(view.lexicon.nouns(field.type)[0], roles[field.name], first)):
        return event, condition
    return replace(event, values=((field.name, short),)), all_of(*rest) if rest else None


def _split(condition: w.Claim | None, role: w.Ref) -> tuple[list[w.Claim], list[w.Claim]]:
    """The claims that are about a role and no other, and the rest."""
    parts = conjuncts(condition) if condition else ()
    is_about = [
        isinstance(each, w.Stated) and as_relative(each, role, False) is not None and not rolls(each) for each in parts
    ]
    return [each for each, yes in zip(parts, is_about, strict=True) if yes], [
        each for each, yes in zip(parts, is_about, strict=True) if not yes
    ]


def _is_not_bearer(view: View, role: w.Ref) -> w.Claim | None:
    bearer = view.names.get(e.BEARER)
    return negated(stated("{a} is {b}", "{a} is not {b}", a=role, b=bearer)) if bearer else None


def by_kind(view: View, roles: Roles, condition: e.Expression | None) -> Roles:
    """A thing that the condition opens by calling a Captain is "the Captain" from then on."""
    match e.operands(condition, "and")[0] if condition else None:
        case e.Comparison("is", e.FieldOf("kind" | "type", e.MomentField(name)), e.Constant(str(kind))):
            if name in roles and kind in view.pack.members and roles[name] != view.names.get(e.BEARER):
                return roles | {name: replace(roles[name], name=f"the {view.pack.members[kind].title}")}
    return roles


def standing_fact(view: View, moment: Moment, clause: Clause, roles: Roles, timing: str) -> Paragraph | None:
    """For a clause that makes one change, which its field has a way to `state`: "a mule in mud has −1"."""
    if len(clause.body) != 1 or not (phrase := _standing_phrase(view, clause.body[0])):
        return None
    condition = claim(view, clause.condition) if clause.condition else None
    rest = list(conjuncts(condition)) if condition else []
    opens_with = next((name for name, role in roles.items() if with_first_mention(phrase, role, role)), "")
    focus = roles.get(opens_with)
    if clause.role and clause.role not in names_in(phrase.template):
        return None  # the fact would not say whose ability it is
    if focus and opens_with != clause.role:
        about, others = _split(condition, focus)
        rest = [*about, *others] if len(about) > 1 and not rolls(tuple(others)) else rest  # so that "it" is close by
        if len(about) > 1 and (apart := _is_not_bearer(view, focus)) and apart in about:
            kind = view.lexicon.nouns(view.pack.bearers.name)[0] if view.pack.bearers else ""
            phrase = with_first_mention(phrase, focus, w.Words(f"any other {kind}")) or phrase
            rest.remove(apart)
        is_owner = subject_of(phrase) != focus  # "a piece in a trench's targets" would not do
        about, rest = ([], rest) if is_owner or len(about) > 1 else (about, others)
        phrase = with_first_mention(phrase, focus, _anyone(view, moment, opens_with, focus, about)) or phrase
    speaker = Speaker(focus)
    text = (Speaker() if opens_with == clause.role else speaker).phrase(phrase).text
    text = f"{timing}, {text}" if timing else text
    return _sentence(f"{text} if {speaker.claim(all_of(*rest)).text}" if rest else text)


def roll_modifier(view: View, clause: Clause, timing: str, does_more: bool) -> Paragraph | None:
    """For a clause that only modifies a table's roll: "rolls on Weather are at +1"."""
    match clause.body:
        case (s.Adjust(e.MomentField(), e.Constant()) as change,) if not (
            does_more or (clause.once and (clause.condition or timing))
        ):
            amount = Speaker().noun(amount_of(view, change)[1]["change"]).text
        case _:
            return None
    title = view.pack.tables[clause.table].title
    text = f"the next roll on {title} is at {amount}" if clause.once else f"rolls on {title} are at {amount}"
    text = f"{timing}, {text}" if timing else text
    return _sentence(f"{text} if {Speaker().claim(claim(view, clause.condition)).text}" if clause.condition else text)


def _standing_phrase(view: View, node: s.Statement) -> w.Phrase | None:
    if not isinstance(node, s.Set | s.Adjust) or not isinstance(node.target, e.MomentField):
        return None
    field, values = declared_field(view, node.target), dict[str, w.Noun]()
    if isinstance(node, s.Adjust):
        up, values = amount_of(view, node)
        template = says.text if (says := fields.phrase_of(field, "raise" if up else "lower", standing=True)) else ""
    elif not (says := fields.phrase_of(field, "set", standing=True)):
        return None
    elif field.type == t.YES_NO:
        template = (says.text if node.value.value else says.opposite) if isinstance(node.value, e.Constant) else ""
    else:
        template, values = says.text, dict.fromkeys(("value", "change"), noun(view, node.value))
        if e.is_number(node.value, 0):
            values = {"value": w.Words("0"), "change": w.Words("0")}
    return field_phrase(view, node.target, fields.Template(template), values) if template else None


def prohibitions(
    view: View, moment: Moment, clause: Clause, roles: Roles, event: w.Phrase, timing: str = ""
) -> list[Paragraph]:
    """For a clause that only refuses. Each reason is said of the thing that it is about, where there is one."""
    reasons = [
        each for node in clause.body if isinstance(node, s.Refuse) for each in alternatives(claim(view, node.condition))
    ]
    if clause.condition:
        reasons = [all_of(claim(view, clause.condition), either(*reasons))]
    verbs, during = _verbs(moment, roles, event), timing and f"{timing}, "
    doer = clause.role if clause.role in verbs else "" if clause.role else next(iter(verbs), "")
    barred: dict[str, tuple[w.Noun, list[str]]] = {}
    others = []
    for reason in reasons:
        name = next(
            (name for name in verbs if name in roles and not clause.role and not _split(reason, roles[name])[1]), ""
        )
        # Past a couple, reasons read better as one list than as a sentence each.
        if not name or len(conjuncts(reason)) > 1 or (name == doer and len(reasons) > _MOST_APART):
            others.append(reason)
            continue
        who = _anyone(view, moment, name, roles[name], [reason])
        barred.setdefault(Speaker().noun(who).text, (who, []))[1].append(Speaker().phrase(verbs[name]).text)
    found = [
        _sentence(f"{during}{who} cannot {english.series(list(dict.fromkeys(acts)), 'or')}")
        for who, (_, acts) in barred.items()
    ]
    if not others:
        return found
    speaker = Speaker(roles.get(doer))
    if doer:
        about: list[w.Claim] = []
        first, *rest = conjuncts(others[0])
        if doer in roles and doer != clause.role and len(others) == 1 and rest and _in_short("", roles[doer], first):
            about, others = [first], [all_of(*rest)]
        anyone = Speaker().noun(
            w.Words("you")
            if doer == "you"
            else roles[doer]
            if doer == clause.role
            else _anyone(view, moment, doer, roles[doer], about)
        )
        opening = f"{during}{anyone.text} cannot {speaker.phrase(verbs[doer]).text}"
        is_all_denied = all(
            isinstance(each, w.NotSo) or (isinstance(each, w.Stated) and each.denied) for each in others
        )
        if is_all_denied and len(others) <= 2:
            return [*found, _sentence(f"{opening} unless {speaker.claim(all_of(*map(negated, others))).text}")]
    else:
        happening = speaker.phrase(event).text
        if duties := _duties(others):
            return [*found, _sentence(f"{during}when {happening}, {speaker.claim(all_of(*duties)).text}")]
        opening = during + (templates.as_forbidden(happening) or f"it cannot happen that {happening}")
    if (len(others) <= 2 and all(isinstance(each, w.Stated) for each in others)) or len(others) == 1:
        return [*found, _sentence(f"{opening} if {speaker.claim(either(*others)).text}")]
    return [
        *found,
        paragraph(
            "",
            listing(
                f"{english.capitalised(opening)} if any of these is so", [speaker.claim(each).text for each in others]
            ),
        ),
    ]


def _duties(reasons: list[w.Claim]) -> list[w.Claim]:
    """The opposite of each reason with "must", or none if any can't be put so."""
    wanted = [
        each for each in map(negated, reasons) if isinstance(each, w.Stated) and templates.as_duty(each.phrase.template)
    ]
    duties = [w.Stated(replace(each.phrase, template=templates.as_duty(each.phrase.template))) for each in wanted]
    return list(duties) if len(duties) == len(reasons) else []


def _verbs(moment: Moment, roles: Roles, event: w.Phrase) -> dict[str, w.Phrase]:
    """What each role, or "you", does in the moment: in the author's words, or else from the moment's own."""
    found = {}
    parts, doer = templates.parts(event.template), event.template.partition(" ")[0].strip("{}").lower()
    is_plain = parts and parts.verb not in _NOT_AN_ACT and templates.is_simple(event.template)
    if parts and is_plain and parts.subject.lower() in ("you", f"{{{doer}}}") and doer in ("you", *roles):
        found[doer] = replace(event, template=f"{templates.plain_verb(parts.verb)} {parts.rest}".rstrip())
    for field in moment.fields:
        if field.name in roles and (says := fields.phrase_of(field, "refuse")):
            values = tuple((name, roles.get(name) or w.Words(english.spaced(name))) for name in names_in(says.text))
            found[field.name] = w.Phrase(says.text, values)
    return found
