"""Refusals as "cannot" and "must"."""

from dataclasses import replace

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.placeholders import names_in
from rulecard.model.vocabulary import Moment
from rulecard.wording import english, fields, holdings, subjects, templates
from rulecard.wording import tree as w
from rulecard.wording.descriptions import is_its_name
from rulecard.wording.expressions import ALWAYS, claim, some
from rulecard.wording.idioms import all_tests
from rulecard.wording.paragraphs import Paragraph, paragraph
from rulecard.wording.rewriting import (
    all_of,
    alternatives,
    conjuncts,
    either,
    negated,
    refs_in,
    rolls,
    subject_of,
)
from rulecard.wording.roles import Roles, anyone, described, split_claims, subject_and_rest
from rulecard.wording.sentences import sentence_of
from rulecard.wording.speech import Speaker
from rulecard.wording.steps import listing
from rulecard.wording.view import View

_NOT_AN_ACT = {"has", "have", "can", "may", "must", "will", "would"}
_MOST_APART = 2
_LIMITS = {">": "more than {}", "<": "less than {}", ">=": "{} or more", "<=": "{} or less"}
_COUNTS = _LIMITS | {"<": "fewer than {}", "<=": "{} or fewer"}


def prohibitions(
    view: View, moment: Moment, clause: Clause, roles: Roles, event: w.Phrase, timing: str = ""
) -> list[Paragraph]:
    """For a clause that only refuses. Each reason is said of the thing that it is about, where there is one."""
    if clause.condition and clause.body == (s.Refuse(e.Constant(True, type=t.YES_NO)),):
        clause = replace(clause, condition=None, body=(s.Refuse(clause.condition),))
    tests = [each for node in clause.body if isinstance(node, s.Refuse) for each in e.operands(node.condition, "or")]
    limits = [_limit(view, moment, replace(clause, body=(s.Refuse(each),)), roles, timing) for each in tests]
    if any(limits) and not view.pack.meaning.footprints.of(clause).rolls:
        left = tuple(s.Refuse(test) for test, limit in zip(tests, limits, strict=True) if not limit)
        rest = prohibitions(view, moment, replace(clause, body=left), roles, event, timing) if left else []
        return [*filter(None, limits), *rest]
    view = replace(view, in_hand=roles.get(clause.role or next(iter(_verbs(moment, roles, event)), "")))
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
            (name for name in verbs if name in roles and not clause.role and not split_claims(reason, roles[name])[1]),
            "",
        )
        # Past a couple, reasons read better as one list than as a sentence each.
        if not name or len(conjuncts(reason)) > 1 or (name == doer and len(reasons) > _MOST_APART):
            others.append(reason)
            continue
        subject = anyone(view, moment, name, roles[name], reason)
        barred.setdefault(Speaker().noun(subject).text, (subject, []))[1].append(Speaker().phrase(verbs[name]).text)
    found = [
        subjects.about(subject, sentence_of(f"{during}{who} cannot {english.series(list(dict.fromkeys(acts)), 'or')}"))
        for who, (subject, acts) in barred.items()
    ]
    if not others:
        return found
    speaker = Speaker(roles.get(doer))
    who: w.Noun = roles.get(doer) or w.Words("you")
    if doer:
        if doer in roles and doer != clause.role:
            parts = conjuncts(others[0]) if len(others) == 1 and not rolls(others[0]) else (others[0],)
            *about, last = sorted(parts, key=lambda each: not is_its_name(each, roles[doer]))
            whoever = described(view, moment, doer, roles[doer], about)
            who = whoever.as_one("a")
            others = [all_of(*filter(None, [whoever.rest]), last)] if about else others
        opening = f"{during}{Speaker().noun(who).text} cannot {speaker.phrase(verbs[doer]).text}"
        if others == [ALWAYS]:
            return [*found, sentence_of(opening)]
        is_all_denied = all(
            isinstance(each, w.NotSo) or (isinstance(each, w.Stated) and each.denied) for each in others
        )
        if is_all_denied and len(others) <= 2:
            unless = speaker.claim(all_of(*map(negated, others))).text
            return [*found, subjects.about(who, sentence_of(f"{opening} unless {unless}"))]
    else:
        happening = speaker.phrase(event).text
        if duties := _duties(others):
            return [*found, sentence_of(f"{during}when {happening}, {speaker.claim(all_of(*duties)).text}")]
        opening = during + (templates.as_forbidden(happening) or f"it cannot happen that {happening}")
    if (len(others) <= 2 and all(isinstance(each, w.Stated) for each in others)) or len(others) == 1:
        return [*found, subjects.about(who, sentence_of(f"{opening} {speaker.proviso(either(*others))}"))]
    return [
        *found,
        paragraph(
            "",
            listing(
                f"{english.capitalised(opening)} if any of these is so", [speaker.claim(each).text for each in others]
            ),
        ),
    ]


def _limit(view: View, moment: Moment, clause: Clause, roles: Roles, timing: str) -> Paragraph | None:
    """For a refusal of what goes too far, if a field has words for that: "a piece cannot move more than 2 spaces"."""
    [refusal, *more], doer = clause.body, moment.says.text.partition(" ")[0].strip("{}") if moment.says else ""
    if more or not isinstance(refusal, s.Refuse) or doer not in roles or view.pack.meaning.footprints.of(clause).rolls:
        return None
    tests = [each for node in (clause.condition, refusal.condition) if node for each in all_tests(view.pack, node)]
    for test in tests:
        name, spaces = _how_many(view, test) or _kind_in(view, test) or _crossing(view, test) or _measure(test, doer)
        says = fields.limit_of(field) if (field := moment.field(name)) else None
        subject = name if name in roles and not _kind_in(view, test) else doer
        if not says or clause.role not in ("", subject):
            continue
        view = replace(view, in_hand=roles[subject])
        rest = [each for other in tests if other is not test for each in conjuncts(claim(view, other))]
        who, rest = (
            (roles[subject], rest)
            if clause.role
            else subject_and_rest(view, moment, subject, roles[subject], rest, "a")
        )
        values = tuple((each, roles.get(each) or w.Words(spaces)) for each in names_in(says.text))
        speaker = Speaker(roles[subject])
        text = f"{Speaker().noun(who).text} cannot {speaker.phrase(w.Phrase(says.text, values)).text}"
        text = f"{timing}, {text}" if timing else text
        if rest and not templates.is_simple(says.text):  # the condition would seem to be about its end
            return sentence_of(f"if {Speaker().claim(all_of(*rest)).text}, {text}")
        return subjects.about(who, sentence_of(f"{text} {speaker.proviso(all_of(*rest))}" if rest else text))
    return None


def _how_many(view: View, test: e.Expression) -> tuple[str, str] | None:
    """The list in which a test counts some things, and its limit in words."""
    match test:
        case e.Comparison(operator, e.Count(e.Group(e.MomentField(name)) as group), e.Constant(int(number))):
            if operator not in _COUNTS or number < 1 or t.element_of(group.type) not in view.pack.things:
                return None
            items = some(view, group, _COUNTS[operator].format(number), number > 1 or " or " in _COUNTS[operator])[0]
            is_apart = refs_in(items).isdisjoint(view.names.values())
            return (name, Speaker().some(replace(items, source=None)).text) if is_apart else None
        case e.IsIn(item, e.MomentField(name)) if kind := holdings.kinds(view, (item,)):
            return name, english.indefinite(kind)
    return None


def _kind_in(view: View, test: e.Expression) -> tuple[str, str] | None:
    """The field that a test asks to be one kind, and that in words."""
    match test:
        case e.Comparison("is", e.MomentField(name), item) if kind := holdings.kinds(view, (item,)):
            return name, english.indefinite(kind)
    return None


def _crossing(view: View, test: e.Expression) -> tuple[str, str] | None:
    """The path on which a test looks for some spaces, or the field whose space it leaves out; and those in words."""
    match test:
        case e.Exists(e.Group(e.MomentField(name) as path, variable, _, where) as group) if (
            where and t.element_of(path.type) == t.SPACE
        ):
            *tests, last = e.operands(where, "and")
        case _:
            return None
    match last:
        case e.Comparison("is not", e.Local(variable=item), e.MomentField() as end) if tests and item == variable:
            group, name, way = replace(group, where=e.all_of(tests)), end.name, ""
        case _:
            way = "into or through "
    spaces = replace(some(view, group, "any", is_plural=False)[0], source=None)
    words = Speaker().some(spaces).text
    if isinstance(spaces.where, w.Stated) and subject_of(phrase := spaces.where.phrase) == spaces.item:
        for opening in ("{a} is on square ", "{a} is "):
            if phrase.template.startswith(f"{opening}{{b}}"):
                words = Speaker().phrase(replace(phrase, template=phrase.template.removeprefix(opening))).text
    return name, way + words


def _measure(test: e.Expression, doer: str) -> tuple[str, str]:
    """The field that a test measures, in length or in distance from the doer, and its limit in words."""
    match test:
        case e.Comparison(operator, measure, e.Constant(int(number))) if operator in _LIMITS and number > 0:
            spaces = _LIMITS[operator].format(english.spaces(number))
        case _:
            return "", ""
    match measure:
        case e.Count(e.MomentField(name) as path) if t.element_of(path.type) == t.SPACE:
            return name, spaces
        case e.Function("distance", arguments):
            ends = [each.value.field.owner if isinstance(each.value, e.SpaceOf) else each.value for each in arguments]
            names = {each.name for each in ends if isinstance(each, e.MomentField)}
            return (names - {doer}).pop() if len(names) == 2 and doer in names else "", spaces
    return "", ""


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
