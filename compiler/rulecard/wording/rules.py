"""A rule's lines as paragraphs: its effect first, and then its small print."""

from dataclasses import replace

from rulecard.model import rules as r
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause, Lasts, SettledLine
from rulecard.model.meaning.behaviour import Behaviour, Lines, sort_lines
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Action, Field, Moment
from rulecard.wording import english, idioms, terms, timing
from rulecard.wording import tree as w
from rulecard.wording.authored import authored
from rulecard.wording.clauses import Setting, clause_paragraphs, happening
from rulecard.wording.expressions import claim, noun, part_phrase
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.parts import default_wording
from rulecard.wording.sentences import condition_text
from rulecard.wording.setup import is_printed, starting_value
from rulecard.wording.speech import Speaker
from rulecard.wording.statements import steps
from rulecard.wording.steps import listing, passage
from rulecard.wording.view import Part, View, view_of

_MOST_NAMED = 6


def rule_text(pack: Pack, name: str) -> str:
    """All that a rule says, as one line. It is kept with the pack, in the way that its cached look-ups are."""
    texts: dict[str, str] = vars(pack).setdefault("_rule_texts", {})
    if name not in texts:
        texts[name] = " ".join(map(str, rule_paragraphs(view_of(pack), pack.meaning.behaviour(name))))
    return texts[name]


def moment_text(pack: Pack, moment: Moment) -> str:
    """Such as "a piece is hit"."""
    return Speaker().phrase(happening(view_of(pack), moment)).text


def _sentence(text: str) -> Paragraph:
    return paragraph("", Passage(terms.spans(english.sentence(text))))


def _within(view: View, rule: r.Rule | r.Table) -> View:
    view, bearers = replace(view, mark=view.lexicon.mark(rule)), view.pack.bearers
    if isinstance(rule, r.Rule) and rule.kind == "ability" and bearers:
        view = view.naming({e.BEARER: view.new_ref(f"this {view.lexicon.nouns(bearers.name)[0]}")})
    is_card = bool(rule.deck if isinstance(rule, r.Table) else rule.copies)
    return replace(view, is_card=is_card).naming({e.THIS: view.new_ref("this card" if is_card else "this result")})


def _own_words(view: View, lines: Lines) -> list[Paragraph] | None:
    """The author's words for a whole rule, which are none for bookkeeping; None if the rule must speak for itself."""
    if (says := lines.said("says")) and view.voice.trusts(says[0]):
        return authored(view, [each.text for each in says])
    return [] if any(map(view.voice.trusts, lines.said("bookkeeping"))) else None


def rule_paragraphs(view: View, behaviour: Behaviour) -> list[Paragraph]:
    """What the rule itself says. Its tags and its table are worded where they are declared."""
    rule, pack, view = behaviour.rule, view.pack, _within(view, behaviour.rule)
    above = (
        *pack.meaning.table_lines.get(rule.table, ()),
        *(each for tag in rule.tags for each in pack.meaning.tag_lines[tag]),
    )
    said_above = [sort_lines(above).waits]
    lines = sort_lines(
        tuple(each for each in behaviour.own_lines if not (isinstance(each, r.Waits) and each in said_above))
    )
    found = _own_words(view, lines)
    if found is None and (switched_on := idioms.without_switch(pack, lines)):
        found = [*_derived(view, switched_on, behaviour), _sentence("each repeat switches it off, or back on")]
    elif found is None and (counted := idioms.counted_uses(pack, lines)) and not behaviour.slots:
        found = _for_some_uses(view, behaviour, *counted)
    elif found is None:
        found = _derived(view, lines, behaviour)
    if rule.includes:
        found.insert(0, _sentence(f"includes {english.series([pack.rules[name].title for name in rule.includes])}"))
    adds_up = not (found and behaviour.clauses and all(idioms.only_refuses(pack, each) for each in behaviour.clauses))
    # That two cards each do what they say goes without saying.
    if rule.kind == "row" and behaviour.lingers and "repeat" not in behaviour.triggers and not rule.copies and adds_up:
        only_starts = all(each.moment in (*r.ARRIVAL, "start") for each in behaviour.clauses)
        found.append(_sentence("a repeat acts again" if only_starts else "repeats add up"))
    if twins := _earlier_twins(pack, behaviour):
        found.append(_sentence(f"counts as {english.series([view.lexicon.rule(each) for each in twins])} for repeats"))
    return found


def _for_some_uses(view: View, behaviour: Behaviour, uses: int, lines: Lines) -> list[Paragraph]:
    [clause] = lines.clauses
    setting = _setting(view, behaviour, clause)._replace(uses=uses, ends_others=False)
    return [*clause_paragraphs(view, clause, setting), *map(_sentence, timing.waiting(view, lines))]


def _earlier_twins(pack: Pack, behaviour: Behaviour) -> list[str]:
    """The rows that share its history and are printed before it, so that the tie is told once."""
    twins = pack.meaning.twins.get(behaviour.history, [])
    return twins[: twins.index(behaviour.rule.name)] if twins and not behaviour.rule.unmarked else []


def shared_paragraphs(view: View, owner: r.Rule | r.Table, settled: tuple[SettledLine, ...]) -> list[Paragraph]:
    """The lines of a tag or a table, which hold for each of its rows."""
    view, lines = _within(view, owner), sort_lines(settled)
    if (found := _own_words(view, lines)) is not None:
        return found
    if isinstance(owner, r.Table):
        return _for_every_row(view, owner, lines)
    rows = (view.pack.meaning.behaviour(name) for name, row in view.pack.rules.items() if owner.name in row.tags)
    return _derived(view, lines, None, _shared_start(list(rows)) if owner.code else None)


def _shared_start(rows: list[Behaviour]) -> str | None:
    """The trigger of an `on start` clause that these rows share, if one will do for all."""
    if not all(row.starts.how == "at once" for row in rows):
        return None
    return "at once" if any(row.lingers for row in rows) else ""


def _for_every_row(view: View, table: r.Table, lines: Lines) -> list[Paragraph]:
    needs_rows = lines.waits or lines.starts or any(each.moment == "start" for each in lines.clauses)
    rows = [view.pack.meaning.behaviour(row.name) for row in table.rows] if needs_rows else []
    start = _shared_start(rows)
    if lines.starts and lines.starts.how == "next" and all(map(_is_all_derived, rows)):
        lines = replace(lines, starts=None)  # each row says it
    lasting = [each for each in rows if lines.waits and each.lasts and each.starts.how == "at once" and not each.slots]
    rolls = english.series([english.rolls(each.rule.rolls) for each in lasting])
    exempt = f"{rolls} {'do' if len(lasting) > 1 else 'does'} not wait, and so cannot lapse"
    return [*_derived(view, lines, None, start), *([_sentence(exempt)] if 0 < len(lasting) <= _MOST_NAMED else [])]


def _is_all_derived(row: Behaviour) -> bool:
    lines = sort_lines(row.own_lines)
    return not (lines.said("says") or lines.said("bookkeeping"))


def clause_text(view: View, behaviour: Behaviour, clause: Clause) -> list[Paragraph]:
    """One clause by itself."""
    return clause_paragraphs(_within(view, behaviour.rule), clause, _setting(view, behaviour, clause))


def _derived(view: View, lines: Lines, behaviour: Behaviour | None, start: str | None = None) -> list[Paragraph]:
    starts = behaviour.starts if behaviour else lines.starts
    if early := behaviour and idioms.early_bail_out(lines):
        lines = replace(lines, clauses=[each for each in lines.clauses if each is not early])
    in_play = _merged(
        view, behaviour, [each for each in lines.clauses if each.moment not in r.LIFECYCLE or each.moment == "use"]
    )
    on_start = [each for each in lines.clauses if each.moment == "start"]
    speaks = all(
        not (each.says or each.bookkeeping) or view.voice.exact or view.pack.is_stale(each)
        for each in (*in_play, *on_start)
    )
    lasts = lines.lasts or (_usual_duration(view, behaviour) if behaviour and speaks else None)
    is_kept = view.is_card and lasts and not lines.lasts and any(each.moment != "use" for each in in_play)
    lasts = None if view.is_card and not lines.lasts else lasts
    is_one_trigger = len(in_play) == 1 and not on_start and speaks and in_play[0].moment not in (r.WATCH, "use")
    span = (
        timing.span(view, starts, lasts)
        if behaviour and starts and is_one_trigger and behaviour.lasts == lines.lasts
        else ""
    )

    def worded(clauses: list[Clause], opening: str = "") -> list[Paragraph]:
        found: list[Paragraph] = []
        for clause in clauses:
            seen = replace(view, above=idioms.opening_roll(view.pack, lines)) if clause.moment == "repeat" else view
            setting = _setting(view, behaviour, clause)._replace(timing=opening, bails_when_drawn=bool(early))
            setting = setting._replace(start=setting.start if start is None else start)
            parts = [clause] if setting.is_drawn else idioms.refusal_apart(view.pack, clause)
            found += (each for part in parts for each in clause_paragraphs(seen, part, setting))
        return found

    def on(*moments: str) -> list[Paragraph]:
        return worded([each for moment in moments for each in lines.clauses if each.moment == moment])

    opening = (
        [f"applies only if {condition_text(view, applies, marked=True)}"]
        if (applies := e.all_of(lines.conditions))
        else []
    )
    opening += ["keep this card"] if is_kept else []
    is_late = bool(starts and (lines.starts or starts.how in ("next", "when")) and not span)
    closing = []
    if starts and is_late and not (behaviour and speaks and worded(on_start)):
        closing.append(
            "waits until it can act" if starts.how == "when needed" else f"starts {timing.start(view, starts)}"
        )
    elif lines.starts and span and lines.starts.how == "when needed":
        closing.append("waits until it can act")
    elif lines.starts and span and lines.starts.how == "at once" and not timing.is_brief(view, lasts):
        closing.append("starts at once")  # "the rest of this zone" says so already
    memory = (
        starting_value(view, e.Memory(each.name, behaviour.history, type=each.type), each.starts)
        for each in lines.memory
        if behaviour and each.starts and e.constant(each.starts) not in ((None,), ((),)) and is_printed(view, each)
    )
    if lasts and not span:
        closing.append(timing.duration(view, lasts, starts if behaviour else None))
    if starts and is_late and not on_start and (starts.how == "next" or (starts.condition and len(in_play) < 2)):
        opening, closing = [*opening, *closing], []  # it is too easily missed at the end
    if behaviour and timing.has_a_last_chance(view.pack, behaviour):
        closing.append(f"unless held, this gets one chance: as the next {english.spaced(behaviour.waits)} starts")
    return [
        *map(_sentence, opening),
        *worded(on_start),
        *worded(in_play, span),
        *map(_sentence, [*(f"at first, {each}" for each in memory), *closing]),
        *on("end", "draw", "gain"),
        *map(_sentence, timing.waiting(view, lines)),
        *on("no_slot", "repeat"),
    ]


def _usual_duration(view: View, behaviour: Behaviour) -> Lasts | None:
    """A drawn rule that nothing uses up stays until everything is reset."""
    acts = [each for each in behaviour.clauses if each.moment not in (*r.ARRIVAL, "start")]
    stays = acts and not behaviour.lasts and not any(each.once or each.moment == "end" for each in acts)
    is_row = behaviour.rule.kind == "row" and view.pack.longest_period
    return Lasts("period", period=view.pack.longest_period) if stays and is_row else None


def _setting(view: View, behaviour: Behaviour | None, clause: Clause) -> Setting:
    moment = view.pack.moments.get(clause.moment)
    stage = clause.stage or (moment.usual_stage or moment.stages[-1].name if moment and moment.stages else "")
    if not behaviour:
        return Setting(stage, is_drawn=True, ends_others=True)
    if moment and moment.stages and not clause.stage:
        number = next((at for at, each in enumerate(behaviour.clauses) if each.at == clause.at), None)
        stage = (
            stage if number is None else moment.stages[view.pack.meaning.rank(behaviour.rule.name, number).stage].name
        )
    others = [each for each in behaviour.clauses if each.moment not in (*r.ARRIVAL, "start", "end")]
    lasts, starts = behaviour.lasts, behaviour.starts
    is_brief = bool(lasts and (lasts.condition or lasts.period not in ("", view.pack.longest_period)))
    waits = starts.how == "when needed" and (
        is_brief or any(each.moment in ("start", "end") for each in behaviour.clauses)
    )
    return Setting(
        stage,
        behaviour.rule.kind == "row",
        "",
        "" if starts.how == "at once" and not behaviour.lingers else timing.start(view, starts),
        len(others) > 1,
        waits,
        started_by=starts.condition,
    )


def _merged(view: View, behaviour: Behaviour | None, clauses: list[Clause]) -> list[Clause]:
    """Those of one moment go together in the order that they act, and share a trigger where that changes nothing."""
    if all((each.says or each.bookkeeping) and view.voice.trusts(each) for each in clauses):
        return clauses  # in the author's order
    firsts = {trigger: index for index, trigger in enumerate(dict.fromkeys(each.trigger for each in clauses))}
    ranks = (
        {id(each): view.pack.meaning.rank(behaviour.rule.name, at) for at, each in enumerate(behaviour.clauses)}
        if behaviour and len(clauses) > 1
        else {}
    )
    found: list[Clause] = []
    for clause in sorted(clauses, key=lambda each: (firsts[each.trigger], ranks.get(id(each), ()))):
        if found and _can_share(view, behaviour, found[-1], clause):
            found[-1] = replace(found[-1], condition=None, body=_guarded(found[-1]) + _guarded(clause))
        else:
            found.append(clause)
    return found


def _guarded(clause: Clause) -> s.Block:
    return (s.Branch(clause.condition, clause.body),) if clause.condition else clause.body


def _can_share(view: View, behaviour: Behaviour | None, first: Clause, second: Clause) -> bool:
    if not (moment := view.pack.moments.get(first.moment)) or (first.moment, first.role) != (
        second.moment,
        second.role,
    ):
        return False
    settings = [_setting(view, behaviour, each) for each in (first, second)]
    words = {next((stage.words for stage in moment.stages if stage.name == each.stage), "") for each in settings}
    if (
        len(words) > 1
        or settings[0].waits
        or any(each.once or each.says or each.bookkeeping for each in (first, second))
    ):
        return False
    # Each must read no better alone, and the first must leave nothing behind that would bear on the second.
    alone = (
        clause_paragraphs(view, clause, setting) for clause, setting in zip((first, second), settings, strict=True)
    )
    ends = (s.Stop, s.Ignore, s.End, s.Let, s.Perform)
    is_plain = not any(isinstance(node, ends) and not _is_harmless(view, node) for node in walk(*first.body))
    return (
        is_plain
        and all(len(each) == 1 and each[0].lead for each in alone)
        and not view.pack.meaning.moments[moment.name].only_if
    )


def _is_harmless(view: View, node: object) -> bool:
    if isinstance(node, s.Stop):
        return node.leaves != "clause"
    if isinstance(node, s.Perform):
        inner = walk(view.pack.meaning.actions[node.action])
        return not any(isinstance(each, s.Ignore | s.End | s.Perform) for each in inner)
    return False


def term_paragraphs(view: View, part: Part) -> list[Paragraph]:
    """A part in full."""
    view = replace(view, mark=view.lexicon.mark(part))
    if part.in_full and view.voice.trusts(part.in_full[0]):
        return authored(view, [each.text for each in part.in_full], defining=part.name)
    names: dict[str, w.Noun] = {each.name: w.Ref(next(view.voice.keys), _parameter(each)) for each in part.parameters}
    inside = replace(
        view.naming({e.THIS: view.new_ref("this result")}).inside(part, names),
        action=view.voice.title(part) or part.name,
    )
    if isinstance(part, Action):
        return [paragraph("", passage(Speaker(), steps(inside, view.pack.meaning.actions[part.name].body)))]
    meant, speaker = view.pack.meaning.definitions[part.name], Speaker()
    template = says.text if (says := view.voice.words_of(part)) else _subject(view, part)
    first: dict[str, w.Noun] = {each.name: w.Words(_parameter(each, is_new=True)) for each in part.parameters}
    subject = speaker.phrase(replace(part_phrase(view, part, template, first), term=None)).text
    subject += " if" if meant.type == t.YES_NO else " are" if english.is_plural(subject) else " is"

    def value(node: e.Expression) -> str:
        return (speaker.claim(claim(inside, node)) if meant.type == t.YES_NO else speaker.noun(noun(inside, node))).text

    if not meant.cases:
        return [_sentence(f"{subject} {value(meant.otherwise)}")]
    cases = [
        f"{'otherwise, if' if at else 'if'} {speaker.claim(claim(inside, each.condition)).text}: {value(each.value)}"
        for at, each in enumerate(meant.cases)
    ]
    return [paragraph("", listing(english.capitalised(subject), [*cases, f"otherwise: {value(meant.otherwise)}"]))]


def _parameter(parameter: Field, is_new: bool = False) -> str:
    """A number goes by its name in quotes, since "move the count more pieces" would not do."""
    name = english.spaced(parameter.name)
    return f"“{name}”" if t.is_number(parameter.type) else english.indefinite(name) if is_new else f"the {name}"


def _subject(view: View, part: Part) -> str:
    return default_wording(view, part if view.voice.title(part) else replace(part, title=english.spaced(part.name)))
