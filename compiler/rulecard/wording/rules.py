"""A rule's lines as paragraphs."""

from collections.abc import Iterator
from dataclasses import replace

from rulecard.model import rules as r
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import rules as c
from rulecard.model.checked.statements import Branch
from rulecard.model.meaning.behaviour import Behaviour, Lines, sort_lines
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill, names_in
from rulecard.model.vocabulary import Action, Definition, Moment
from rulecard.wording import english
from rulecard.wording.instructions import Instructions, is_compound
from rulecard.wording.lexicon import Subject
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.phrases import Phrases, default_wording

_BUILT_IN = {
    "draw": ("When drawn", "If drawn while"),
    "gain": ("When first drawn", "If first drawn while"),
    "repeat": ("If drawn again", "If drawn again while"),
    "no_slot": ("If no slot is free", "If no slot is free and"),
    "end": ("When it ends", "When it ends, if"),
}


def rule_text(pack: Pack, name: str) -> str:
    """All that a rule says, as one line. It is kept with the pack, in the way that its cached look-ups are."""
    texts: dict[str, str] = vars(pack).setdefault("_rule_texts", {})
    if name not in texts:
        texts[name] = " ".join(map(str, rule_paragraphs(Phrases(pack), pack.meaning.behaviour(name))))
    return texts[name]


def rule_paragraphs(phrases: Phrases, behaviour: Behaviour) -> list[Paragraph]:
    """What the rule itself says. Its tags and its table are worded where they are declared."""
    rule, pack = behaviour.rule, phrases.pack
    phrases = replace(phrases, already_marked=phrases.lexicon.mark(rule))
    if rule.kind == "ability" and pack.bearers:
        phrases = phrases.binding({"bearer": f"this {phrases.lexicon.nouns(pack.bearers.name)[0]}"})
    elif rule.kind != "row":
        phrases = phrases.binding({"this": "a result"})
    said_above = pack.meaning.table_lines.get(rule.table, ())
    lines = tuple(line for line in behaviour.own_lines if not (isinstance(line, r.Waits) and line in said_above))
    found = paragraphs(phrases, lines, behaviour.starts)
    if rule.includes:
        found.insert(
            0, Paragraph("", f"Includes {english.series([pack.rules[name].title for name in rule.includes])}.")
        )
    if rule.kind == "row" and behaviour.lingers and not any(each.moment == "repeat" for each in behaviour.clauses):
        found.append(Paragraph("", "Repeats add up."))
    if behaviour.history != rule.name:
        found.append(
            Paragraph("", f"Counts as {phrases.lexicon.whereabouts(pack.rules[behaviour.history], True)} for repeats.")
        )
    return found


def paragraphs(phrases: Phrases, settled: tuple[c.SettledLine, ...], starts: c.Starts | None = None) -> list[Paragraph]:
    """In the order that things happen: arrival, start, play, end, repeats."""
    lines = sort_lines(settled)
    clauses = lines.clauses

    def on(*moments: str) -> list[Paragraph]:
        return [_clause(phrases, each, starts) for moment in moments for each in clauses if each.moment == moment]

    in_play = [each for each in clauses if each.moment not in r.LIFECYCLE or each.moment == "use"]
    opening = list(
        _opening(phrases, lines, said=any(each.moment == "start" for each in clauses) and starts is not None)
    )
    lasts = lines.lasts
    return [
        *on("draw", "gain"),
        *(Paragraph("", english.sentence(each)) for each in opening),
        *on("no_slot", "start"),
        *_in_play(phrases, in_play, starts),
        *([Paragraph("", english.sentence(_lasts(phrases, lasts, starts)))] if lasts else []),
        *on("end", "repeat"),
    ]


def _in_order(pack: Pack, clauses: list[c.Clause]) -> list[c.Clause]:
    """Those of one moment together, by stage."""
    firsts = {moment: index for index, moment in enumerate(dict.fromkeys(each.moment for each in clauses))}

    def position(clause: c.Clause) -> tuple[int, int]:
        return firsts[clause.moment], pack.meaning.stage_number(clause)

    return sorted(clauses, key=position)


def _in_play(phrases: Phrases, clauses: list[c.Clause], starts: c.Starts | None) -> list[Paragraph]:
    """Clauses that follow each other with the same trigger share it."""
    joined: list[c.Clause] = []
    for clause in map(_condition_inside, _in_order(phrases.pack, clauses)):
        if (
            joined
            and _same_trigger(phrases.pack, joined[-1], clause)
            and not (joined[-1].condition or clause.condition)
        ):
            joined[-1] = replace(joined[-1], body=joined[-1].body + clause.body)
        else:
            joined.append(clause)
    return [
        _clause(phrases, clause, starts, again=index > 0 and _same_trigger(phrases.pack, joined[index - 1], clause))
        for index, clause in enumerate(joined)
    ]


def _condition_inside(clause: c.Clause) -> c.Clause:
    """A condition on one simple statement reads better beside it than in the trigger."""
    if (
        clause.condition
        and clause.moment
        and not clause.once
        and len(clause.body) == 1
        and not is_compound(clause.body[0])
    ):
        return replace(clause, condition=None, body=(Branch(clause.condition, clause.body),))
    return clause


def _same_trigger(pack: Pack, first: c.Clause, second: c.Clause) -> bool:
    if not (moment := pack.moments.get(first.moment)) or first.once or second.once:
        return False
    return (first.moment, first.role, _template(moment, first.stage)) == (
        second.moment,
        second.role,
        first.moment == second.moment and _template(moment, second.stage),
    )


def _template(moment: Moment, stage: str) -> str:
    own = next((each.words for each in moment.stages if each.name == stage), "")
    return own or (moment.says.text if moment.says else f"“{english.spaced(moment.name)}” happens")


def _opening(phrases: Phrases, lines: Lines, said: bool) -> Iterator[str]:
    """`said`: an `on start` clause already tells when the rule starts."""
    if applies := e.all_of(lines.conditions):
        yield f"applies only if {phrases.condition(applies)}"
    if (starts := lines.starts) and not said:
        yield "waits until it can act" if starts.how == "when needed" else f"starts {_when(phrases, starts)}"
    hold, waits = lines.hold, lines.waits
    if hold and hold.slots:
        most = phrases.pack.slots[hold.slots].count
        yield "if it cannot act at once, you may hold it until it can"
        yield f"at most {most} can be held, and none can be given up"
    elif hold:
        yield "cannot be held"
    if waits and waits.period == phrases.pack.longest_period:
        yield f"can wait for the whole {english.spaced(waits.period)}"
    elif waits:
        unheld = "unless it is held, it " if hold and hold.slots else ""
        period = english.spaced(waits.period)
        yield f"{unheld}lapses, as if never drawn, if it has not acted by the start of the next {period}"
    for variable in lines.memory:
        if (value := variable.starts) and value.type != t.NOTHING:
            subject = Subject(variable.field)
            yield "at first, " + (
                subject.statement(value.value)
                if isinstance(value, e.Constant) and isinstance(value.value, bool)
                else f"{subject.noun} is {phrases.noun(value)}"
            )


def _when(phrases: Phrases, starts: c.Starts) -> str:
    if starts.condition:
        return f"as soon as {phrases.condition(starts.condition)}"
    return {"next": f"in the next {english.spaced(starts.period)}", "when needed": "when it first acts"}.get(
        starts.how, "at once"
    )


def _lasts(phrases: Phrases, lasts: c.Lasts, starts: c.Starts | None) -> str:
    longest, period = english.spaced(phrases.pack.longest_period), english.spaced(lasts.period)
    if lasts.condition:
        return f"lasts until {phrases.condition(lasts.condition)}"
    if lasts.how == "forever":
        return f"kept from {longest} to {longest}" if longest else "lasts for the whole game"
    if period == longest and not lasts.more:
        return f"lasts the rest of the {period}"
    which = f"this {period}" if not starts or starts.how == "at once" else f"that {period}"
    if starts and starts.how == "when needed":
        which = f"the {period} in which it first acts"
    return f"lasts for {which} and {lasts.more} more" if lasts.more else f"lasts to the end of {which}"


def happening(phrases: Phrases, moment: Moment, role: str = "", stage: str = "") -> str:
    """A moment, or a stage that has wording of its own, as in "a piece is hit". The bearer plays `role`."""
    fields = phrases.fields_of(moment.name)

    def first_mention(name: str) -> str:
        words = fields(name)
        return english.indefinite(words) if name != role and words.startswith("the ") else words

    template = _template(moment, stage)
    field = moment.field(role)
    unsaid = f", with {fields(role)} as {Subject(field).noun}" if field and f"{{{role}}}" not in template else ""
    return fill(template, first_mention) + unsaid


def _clause(phrases: Phrases, clause: c.Clause, starts: c.Starts | None, again: bool = False) -> Paragraph:
    """`again`: the paragraph before has the same trigger."""
    event, ignored = "you choose", "it" if clause.moment in r.ARRIVAL else "this result, as if never drawn"
    if clause.moment == r.BEFORE_ROLL:
        event, ignored = f"you would roll on {phrases.pack.tables[clause.table].title}", "that roll"
    elif moment := phrases.pack.moments.get(clause.moment):
        if clause.role:
            phrases = phrases.binding({f"{moment.name}.{clause.role}": phrases.bound["bearer"]})
        event = happening(phrases, moment, clause.role, clause.stage)
        phrases = _with_pronoun(phrases, moment, clause)
    condition = phrases.condition(clause.condition) if clause.condition else ""
    if clause.moment == r.WATCH:
        lead = f"{'Once, as soon as' if clause.once else 'Whenever'} {condition}"
    elif clause.moment in _BUILT_IN:
        lead = f"{_BUILT_IN[clause.moment][bool(condition)]} {condition}".strip()
    else:
        if clause.moment == "start":
            lead = english.capitalised(_when(phrases, starts)) if starts else "When it starts"
        else:
            lead = "Then" if again else f"Once, when {event}" if clause.once else f"When {event}"
        lead += f", {'provided that' if clause.once else 'if'} {condition}" * bool(condition)
    first, *rest = Instructions(phrases, ignored).sentences(clause.body) or ["nothing happens"]
    return Paragraph(f"{lead}:", " ".join([first + "." * (not first.endswith(".")), *map(english.sentence, rest)]))


def _with_pronoun(phrases: Phrases, moment: Moment, clause: c.Clause) -> Phrases:
    """When the trigger names just one thing, that thing is "it" from then on."""
    match names_in(_template(moment, clause.stage)):
        case [name] if (field := moment.field(name)) and field.type in phrases.pack.things:
            return phrases.binding({f"{moment.name}.{name}": "it"} | ({"bearer": "it"} if name == clause.role else {}))
    return phrases


def term_paragraph(phrases: Phrases, part: Definition | Action) -> Paragraph:
    """A titled part in full."""
    names = {each.name: f"the {english.spaced(each.name)}" for each in part.parameters}
    phrases = replace(phrases, already_marked=phrases.lexicon.mark(part))
    inside = replace(phrases, bound=names)
    if isinstance(part, Action):
        return Paragraph(
            "",
            " ".join(
                map(english.sentence, Instructions(inside).sentences(phrases.pack.meaning.actions[part.name].body))
            ),
        )
    template = part.says.text if part.says else default_wording(phrases.pack, part)
    subject = replace(phrases, terms={}).says(
        part, template, {name: english.indefinite(words) for name, words in names.items()}
    )
    verb = "if" if phrases.pack.meaning.definitions[part.name].type == t.YES_NO else "is"
    return Paragraph("", english.sentence(f"{subject} {verb} {inside.cases(part)}"))
