"""A clause as paragraphs: its trigger, and what it does."""

from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from rulecard.model import rules as r
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.nodes import walk
from rulecard.model.placeholders import names_in
from rulecard.model.vocabulary import FOREVER, Moment
from rulecard.wording import english, facts, idioms, keeping_count, templates, terms, times
from rulecard.wording import tree as w
from rulecard.wording.authored import authored
from rulecard.wording.changes import held_to_a_limit
from rulecard.wording.expressions import claim, moment_field
from rulecard.wording.fields import Subject
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.prohibitions import prohibitions
from rulecard.wording.rewriting import all_of
from rulecard.wording.roles import Roles, narrowed
from rulecard.wording.speech import Ends, Speaker, closed
from rulecard.wording.statements import steps, terms_text
from rulecard.wording.steps import passage
from rulecard.wording.view import View

_LONGEST_IN_A_TRIGGER = 12  # words of condition, past which the effect goes first
_BUILT_IN = {
    "draw": ("when drawn", "if drawn while"),
    "gain": ("when first drawn", "if first drawn while"),
    "repeat": ("if drawn again", "if drawn again while"),
    "no_slot": ("if no slot is free", "if no slot is free and"),
    "end": ("when it ends", "when it ends, if"),
}
_FOR_ANY_ROW = {
    "draw": ("when a result is drawn", "when a result is drawn, if"),
    "gain": ("when a result is first drawn", "when a result is first drawn, if"),
    "repeat": ("when a result is drawn again", "when a result is drawn again, if"),
    "no_slot": ("when a result finds no free slot", "when a result finds no free slot, if"),
}


class Setting(NamedTuple):
    """What a clause's wording needs to know of its rule."""

    stage: str = ""  # the one that it acts in
    is_drawn: bool = False
    timing: str = ""  # such as "in the next zone only", to go before the trigger
    start: str = "when it starts"  # the trigger of an `on start` clause; "" for a result that does it and no more
    ends_others: bool = False  # a `once` clause uses up a rule that has other things to do
    waits: bool = False  # the rule starts only when a clause's own condition holds
    bails_when_drawn: bool = False  # on the same condition as the clause's own bail-out
    end: str = ""  # the trigger of an `on end` clause, if it also tells how long the rule lasts
    first_time: bool = False  # it acts only once, but does not use its rule up
    uses: int = 1  # of a `once` clause
    may_be_saved: bool = False  # only an offer that is taken counts as a use
    started_by: e.Expression | None = None  # the condition that the rule starts on


def happening(view: View, moment: Moment, role: str = "", stage: str = "", template: str = "") -> w.Phrase:
    """A moment, or a stage that has wording of its own, as in "a piece is hit". The bearer plays `role`."""

    def first_mention(name: str) -> w.Noun:
        words = Speaker().noun(moment_field(view, moment.name, name)).text
        field, said = moment.field(name), templates.parts(template)
        if field and said and name != role and words == f"the {templates.plain_verb(said.verb)}er":
            words = f"the {view.lexicon.nouns(field.type)[0]}"  # not "an attacker attacks"
        return w.Words(english.indefinite(words) if name != role and words.startswith("the ") else words)

    own = next((each.words for each in moment.stages if each.name == stage), "")
    template = template or own or (moment.says.text if moment.says else f"“{english.spaced(moment.name)}” happens")
    if (field := moment.field(role)) and role not in names_in(template):
        template += f", with {{{role}}} as {Subject(field).noun}"
    return w.Phrase(template, tuple((name, first_mention(name)) for name in names_in(template)))


def clause_paragraphs(view: View, clause: Clause, setting: Setting) -> list[Paragraph]:
    if (clause.says or clause.bookkeeping) and view.voice.trusts(clause):
        return authored(view, clause.says)
    clause = replace(clause, condition=idioms.with_ranges(view.pack, clause.condition))
    if moment := view.pack.moments.get(clause.moment):
        return _on_moment(view, moment, clause, setting)
    this = view.names.get(e.THIS)
    speaker = Speaker(this if isinstance(this, w.Ref) and clause.moment in r.ARRIVAL else None)
    if clause.moment in r.ARRIVAL:
        view = replace(view, ignored="it")
    if clause.moment == r.BEFORE_ROLL:
        if fact := facts.roll_modifier(view, clause, setting.timing, setting.waits or setting.ends_others):
            return [fact]
        view = replace(view, ignored="that roll")
    test = claim(view, clause.condition) if clause.condition else None
    during, test = times.during(test) if test and clause.moment == r.WATCH else ("", test)
    condition = speaker.claim(test).text if test else ""
    if clause.moment == r.WATCH:
        # It acts as its condition comes true, so "whenever" would mislead unless it makes that false again.
        is_undone = idioms.undoes_its_condition(clause)
        lead = f"{during}{'once, as soon as' if clause.once else 'whenever' if is_undone else 'as soon as'} {condition}"
    elif clause.moment == "draw" and setting.is_drawn and not condition and _only_redirects(clause):
        said = paragraph("", passage(speaker, steps(replace(view, tells_terms=False), clause.body)))
        limits = [terms_text(node.terms) for node in walk(*clause.body) if isinstance(node, s.RollTable | s.Draw)]
        return [said, *(Paragraph("", english.sentence(each)) for each in limits if each)]
    elif clause.moment == "end" and setting.end:
        lead = setting.end
    elif clause.moment in _BUILT_IN:
        lead = (
            f"{(_BUILT_IN if setting.is_drawn else _FOR_ANY_ROW)[clause.moment][bool(condition)]} {condition}".strip()
        )
    elif clause.moment == r.BEFORE_ROLL:
        rolling = english.rolling_on(view.pack.tables[clause.table])
        lead = _trigger(f"you would {rolling}", test, speaker, clause, setting)
        if clause.modifies_roll and not clause.once:
            lead = lead.replace("when you would", "before you", 1)
    else:
        once = "play this card when you choose" if view.is_card else "once, when you choose"
        once = f"{_up_to(setting.uses)}, when you choose" if setting.uses > 1 else once
        choosing = once if clause.once else "whenever you choose"
        lead = ", ".join(
            filter(None, [setting.start if clause.moment == "start" else choosing, condition and f"if {condition}"])
        )
    return _paragraph(view, speaker, lead, clause, setting)


def _only_redirects(clause: Clause) -> bool:
    """A row that is another result "instead" needs no trigger."""
    body = clause.body[0].body if len(clause.body) == 1 and isinstance(clause.body[0], s.Loop) else clause.body
    return len(body) == 1 and isinstance(body[0], s.RollTable | s.Draw) and body[0].instead


def _up_to(uses: int) -> str:
    return "up to twice" if uses == 2 else f"up to {uses} times"


def _how_often(period: str, may_be_saved: bool) -> str:
    """It goes before "when" if the player may save it, and otherwise before "the first time"."""
    if period == FOREVER:
        return "once only"
    return f"{'once per' if may_be_saved else 'in each'} {english.spaced(period)}"


def _trigger(event: str, test: w.Claim | None, speaker: Speaker, clause: Clause, setting: Setting) -> str:
    """A condition in the trigger is part of it: if it fails, the rule is neither started nor used up."""
    opening = "when" if not clause.once else "the first time" if setting.timing else "the next time"
    opening = "the first time" if setting.first_time else opening
    if setting.uses > 1:
        opening = f"{_up_to(setting.uses)}, when" if setting.may_be_saved else f"each of the next {setting.uses} times"
    if not test:
        return f"{opening} {event}"
    joint = (
        " and"
        if isinstance(test, w.Stated | w.There)
        else " while"
        if clause.once or setting.waits or setting.first_time
        else ", if"
    )
    if joint == " and" and ", " in event:
        joint = ", and"
    if " its " in event:  # that brings in a second thing, which "it" might mean
        speaker = speaker.about(None)
    return f"{opening} {event}{joint} {speaker.claim(test).text}"


def _on_moment(view: View, moment: Moment, clause: Clause, setting: Setting) -> list[Paragraph]:
    if not setting.is_drawn and (once := keeping_count.once_in_a_period(view.pack, clause)):
        period, clause, may_be_saved = once
        setting = setting._replace(timing=_how_often(period, may_be_saved), first_time=not may_be_saved)
    roles = _roles(view, moment, clause.role)
    view = view.naming({f"{moment.name}.{name}": role for name, role in roles.items()})
    whole, (template, clause) = clause, _occasion(view, moment, clause, setting.stage)
    event = happening(view, moment, clause.role, setting.stage, template)
    has_words = any(each.words for each in moment.stages if each.name == setting.stage)
    is_timeless = not (clause.once or setting.timing or template or has_words)
    always_holds = not (clause.once or has_words or setting.first_time or (setting.timing and setting.waits))
    if always_holds and (fact := facts.standing_fact(view, moment, whole, roles, setting.timing, bool(template))):
        return [fact]
    if (bail := idioms.bail_out(clause)) and bail[0] and clause.once and setting.is_drawn and not template:
        proviso = closed(Speaker().claim(claim(view, bail[0])), Ends.OPEN).text
        when = "when this is drawn or when it would act" if setting.bails_when_drawn else "when this would act"
        closing = f"If {proviso} {when}, ignore it, as if never drawn."
        return [*_on_moment(view, moment, bail[1], setting), paragraph("", Passage(terms.spans(closing)))]
    found: list[Paragraph] = []
    refusals = tuple(takewhile(lambda each: isinstance(each, s.Refuse), clause.body))
    if refusals and always_holds and not template and setting.timing and len(refusals) == len(clause.body):
        return prohibitions(view, moment, clause, roles, event, setting.timing)
    if refusals and is_timeless and (len(refusals) == len(clause.body) or not clause.condition):
        found = prohibitions(view, moment, replace(clause, body=refusals), roles, event)
        clause = replace(clause, body=clause.body[len(refusals) :])
    clause, body = held_to_a_limit(view, clause) if always_holds and not setting.waits else (clause, ())
    event, roles, left = narrowed(view, moment, event, roles, clause.condition)
    view = view.naming({f"{moment.name}.{name}": role for name, role in roles.items()})
    speaker = Speaker(_focus(roles, event))
    if setting.stage == moment.default_stage:  # in an earlier one, the period may be still to count
        event, left = times.numbered(view, event, left)
    test = all_of(*(claim(view, each) for each in left)) if left else None
    happens = speaker.phrase(event).text
    is_long = isinstance(test, w.All) and len(Speaker().claim(test).text.split()) > _LONGEST_IN_A_TRIGGER
    if test and is_long and clause.once and not (setting.ends_others or setting.may_be_saved):
        lead = _trigger(happens, None, speaker, clause, setting)
        said = _paragraph(view, speaker, lead, replace(clause, condition=None), setting)
        only_if = english.sentence(f"this happens only if {speaker.claim(test).text}; until then, it waits")
        return [*said, paragraph("", Passage(terms.spans(only_if)))]
    return found + _paragraph(view, speaker, _trigger(happens, test, speaker, clause, setting), clause, setting, body)


def _focus(roles: Roles, event: w.Phrase) -> w.Ref | None:
    """When the trigger names just one thing, that thing is "it" from then on."""
    if named := set(names_in(event.template)):
        return roles.get(named.pop()) if len(named) == 1 else None
    people = [each for each in roles.values() if each.pronoun != "it"]
    return people[0] if len(people) == 1 and english.indefinite(people[0].name) in event.template else None


def _roles(view: View, moment: Moment, bearers: str) -> Roles:
    roles = {}
    for field in moment.fields:
        if field.name == bearers and isinstance(bearer := view.names.get(e.BEARER), w.Ref):
            roles[field.name] = bearer
        elif field.type in view.pack.things:
            roles[field.name] = w.Ref(
                next(view.voice.keys), Subject(field).noun, pronoun=view.lexicon.pronoun(field.type)
            )
    return roles


def _occasion(view: View, moment: Moment, clause: Clause, stage: str) -> tuple[str, Clause]:
    """The moment's own words for part of the clause's condition, if it has any, and the clause without that part."""
    parts = e.operands(clause.condition, "and") if clause.condition else []
    if not any(each.words for each in moment.stages[:-1] if each.name == stage):
        for occasion in view.pack.meaning.moments[moment.name].occasions:
            wanted = [each for each in e.operands(occasion.condition, "and") if not _is_filled(each, clause.role)]
            if all(each in parts for each in wanted) and view.voice.trusts(occasion):
                return occasion.text, replace(
                    clause, condition=e.all_of([each for each in parts if each not in wanted])
                )
    return "", clause


def _is_filled(test: e.Expression, role: str) -> bool:
    """Whether a test only asks if there is anyone in this role."""
    match test:
        case e.Comparison("is not", e.MomentField(name), e.Constant(None)):
            return name == role
    return False


def _looks_again(clause: Clause, setting: Setting) -> s.Selection | None:
    """The pick that opens a clause, if it is from the very items that the condition has just found."""
    first, condition = next(iter(clause.body), None), clause.condition
    condition = condition or (setting.started_by if clause.moment == "start" else None)
    if isinstance(first, s.RollCases):
        acting = [each.body[0] for each in first.cases if each.body and not isinstance(each.body[0], s.NothingHappens)]
        first = acting[0] if len(acting) == 1 else None
    last = e.operands(condition, "and")[-1] if condition else None
    is_the_only_one = (
        condition is last or sum(isinstance(each, e.Group) for each in walk(*filter(None, [condition]))) == 1
    )
    if isinstance(first, s.Loop | s.Remove) and isinstance(last, e.Exists) and last.group.where and is_the_only_one:
        return first.selection if last.group == first.selection.group else None
    return None


def _paragraph(
    view: View, speaker: Speaker, lead: str, clause: Clause, setting: Setting, body: w.Steps = ()
) -> list[Paragraph]:
    body = body or steps(replace(view, just_found=_looks_again(clause, setting)), clause.body)
    is_offer = len(body) == 1 and isinstance(body[0], w.May) and not body[0].spends
    if clause.once and is_offer and setting.uses == 1 and not setting.ends_others and clause.moment != "use":
        lead += ", and only then"
    if clause.once and setting.ends_others:
        body = (*body, w.Do(w.Phrase("this result is then used up, with all that it does"), alone=True))
    # Even a clause that does nothing uses its rule up, starts it, or keeps its repeats from adding up.
    if not body and not (clause.once or setting.waits or clause.moment == "repeat"):
        return []
    lead = f"{setting.timing}, {lead}" if setting.timing else lead
    if not lead:
        return [paragraph("", passage(speaker, body))]
    said = passage(speaker, body, capital=False)
    is_one_sentence = bool(said.spans) and ". " not in said.opening and not any(isinstance(each, w.If) for each in body)
    is_one_sentence |= len(body) == 1 and isinstance(body[0], w.OnRoll)  # which has a colon of its own
    is_one_sentence &= not (view.is_card and clause.once and clause.moment == "use")
    return [paragraph(english.capitalised(terms.plain(lead)) + ("," if is_one_sentence else ":"), said)]
