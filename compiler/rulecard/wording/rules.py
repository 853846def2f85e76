"""A rule's lines as paragraphs: its effect first, and then its small print."""

import re
from dataclasses import replace

from rulecard.model import rules as r
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause, Lasts, SettledLine, Starts, Variable
from rulecard.model.meaning.behaviour import Behaviour, Lines, behaviour_of, sort_lines
from rulecard.model.meaning.footprints import Cell
from rulecard.model.meaning.single_uses import has_a_lasting_clause
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.types import YES_NO
from rulecard.model.vocabulary import Moment
from rulecard.wording import english, idioms, keeping_count, terms, timing
from rulecard.wording.authored import authored
from rulecard.wording.beginnings import is_printed, own_beginnings, starting_value
from rulecard.wording.clauses import Setting, clause_paragraphs, happening
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import bulleted, under_headings
from rulecard.wording.sentences import condition_text, sentence_of
from rulecard.wording.speech import Speaker
from rulecard.wording.subjects import without_repeated_subjects
from rulecard.wording.view import View, view_of

_MOST_NAMED = 6
_A_NAME = re.compile(r"[A-Z][\w'-]*( [A-Z][\w'-]*){0,3}")
_MOST_LOOKED_AT = 100  # rows of a table, for the wording of each one


def rule_text(pack: Pack, name: str) -> str:
    """All that a rule says, as one line. It is kept with the pack, in the way that its cached look-ups are."""
    texts: dict[str, str] = vars(pack).setdefault("_rule_texts", {})
    if name not in texts:
        texts[name] = " ".join(map(str, rule_paragraphs(view_of(pack), pack.meaning.behaviour(name))))
    return texts[name]


def moment_text(pack: Pack, moment: Moment) -> str:
    """Such as "a piece is hit"."""
    return Speaker().phrase(happening(view_of(pack), moment)).text


def _within(view: View, rule: r.Rule | r.Table) -> View:
    view, bearers = replace(view, mark=view.lexicon.mark(rule)), view.pack.bearers
    if isinstance(rule, r.Rule) and rule.kind == "ability" and bearers:
        view = view.naming({e.BEARER: view.new_ref(f"this {view.lexicon.nouns(bearers.name)[0]}")})
    is_card = bool(rule.deck if isinstance(rule, r.Table) else rule.copies)
    is_named = isinstance(rule, r.Rule) and rule.kind == "row" and _A_NAME.fullmatch(rule.title)
    view = replace(view, is_card=is_card, title=rule.title if is_named else "")
    return view.naming({e.THIS: view.new_ref("this card" if is_card else "this result")})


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
    lines = sort_lines(
        tuple(each for each in behaviour.own_lines if not _goes_without_saying(pack, behaviour, above, each))
    )
    found = _own_words(view, lines)
    if found is None and (switched_on := keeping_count.without_switch(pack, lines)):
        until = "until it ends, " if behaviour.lasts and behaviour.lasts.period != pack.longest_period else ""
        found = [
            *_derived(view, switched_on, behaviour),
            sentence_of(f"{until}each repeat switches it off, or back on"),
        ]
    elif found is None and (counted := keeping_count.counted_uses(pack, lines)) and not behaviour.slots:
        found = _for_some_uses(view, behaviour, counted)
    elif found is None:
        found = _derived(view, lines, behaviour)
    if found and ("rule", rule.name) in pack.changed:
        found += map(sentence_of, own_beginnings(view, behaviour))
    if rule.includes:
        found.insert(0, sentence_of(f"includes {english.series([pack.rules[name].title for name in rule.includes])}"))
    adds_up = not (found and behaviour.clauses and all(idioms.is_a_plain_ban(pack, each) for each in behaviour.clauses))
    adds_up &= not _is_rolled_afresh(pack, behaviour)
    # That two cards each do what they say goes without saying.
    if rule.kind == "row" and behaviour.lingers and "repeat" not in behaviour.triggers and not rule.copies and adds_up:
        only_starts = all(each.moment in (*r.ARRIVAL, "start") for each in behaviour.clauses)
        adding = "each repeat does this one more time" if _calls_it_off(pack, behaviour) else "repeats add up"
        found.append(sentence_of("if drawn again, do this again" if only_starts else adding))
    if twins := _earlier_twins(pack, behaviour):
        found.append(
            sentence_of(f"counts as {english.series([view.lexicon.rule(each) for each in twins])} for repeats")
        )
    return found


def _calls_it_off(pack: Pack, behaviour: Behaviour) -> bool:
    """Whether its one use stops its moment, so that another copy must wait for the next."""
    match behaviour.clauses:
        case [Clause(once=True, body=(s.Set(target, e.Constant(True)), *_)) as clause] if clause.moment in pack.moments:
            gate = pack.meaning.moments[clause.moment].only_if
            return bool(gate and e.Not(target, type=YES_NO) in e.operands(gate, "and"))
    return False


def _is_rolled_afresh(pack: Pack, behaviour: Behaviour) -> bool:
    """Whether a row ends with its period, and its table is rolled as each begins, so that it meets no repeat."""
    lasts = behaviour.lasts or Lasts("period", period=pack.longest_period)
    if lasts.more or lasts.period not in pack.periods or behaviour.starts.how != "at once":
        return False
    opening = pack.meaning.standing_clauses(pack.periods[lasts.period].moment)
    return (
        sum(
            isinstance(node, s.RollTable) and node.table == behaviour.rule.table
            for each in opening
            for node in walk(each.clause)
        )
        == 1
    )


def _goes_without_saying(pack: Pack, behaviour: Behaviour, above: tuple[SettledLine, ...], line: SettledLine) -> bool:
    """Whether the rule would wait or start just so without this line of its own."""
    if not isinstance(line, r.Waits | Starts) or (
        isinstance(line, Starts) and (line.how != "at once" or behaviour.slots)
    ):
        return False
    own = tuple(each for each in behaviour.own_lines if not isinstance(each, type(line)))
    without = behaviour_of(behaviour.rule, above, own, pack.longest_period, joins=True)
    return (without.waits, without.starts.how) == (behaviour.waits, behaviour.starts.how)


def _for_some_uses(view: View, behaviour: Behaviour, uses: keeping_count.Uses) -> list[Paragraph]:
    [clause] = uses.lines.clauses
    setting = _setting(view, behaviour, clause)._replace(
        uses=uses.number, may_be_saved=uses.may_be_saved, ends_others=False
    )
    return [*clause_paragraphs(view, clause, setting), *map(sentence_of, timing.waiting(view, uses.lines))]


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
    exempt = f"{rolls} {'start' if len(lasting) > 1 else 'starts'} at once, and so cannot lapse"
    return [*_derived(view, lines, None, start), *([sentence_of(exempt)] if 0 < len(lasting) <= _MOST_NAMED else [])]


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
    is_alone = (
        behaviour and len(view.pack.meaning.twins.get(behaviour.history, ())) < 2 and behaviour.rule.kind == "row"
    )
    lines, firsts = keeping_count.without_first_time_flags(view.pack, lines) if is_alone else (lines, [])
    if behaviour and has_a_lasting_clause(behaviour.clauses):
        lines, firsts = keeping_count.with_first_times(lines, firsts)
    in_play = [each for each in lines.clauses if r.is_in_play(each.moment)]
    in_play = in_play if firsts else _merged(view, behaviour, in_play)
    on_start = [each for each in lines.clauses if each.moment == "start"]
    speaks = all(
        not (each.says or each.bookkeeping) or view.voice.exact or view.pack.is_stale(each)
        for each in (*in_play, *on_start)
    )
    lasts = lines.lasts or (_usual_duration(view, behaviour) if behaviour and speaks else None)
    is_kept = view.is_card and lasts and not lines.lasts and any(each.moment != "use" for each in in_play)
    lasts = None if view.is_card and not lines.lasts else lasts
    speaks_as_one = bool(in_play) and not on_start and speaks and all(each.moment != "use" for each in in_play)
    is_listed = len(in_play) > 1 and not any(each.once for each in in_play)
    speaks_as_one &= is_listed or (len(in_play) == 1 and in_play[0].moment != r.WATCH)
    span = (
        timing.span(view, starts, lasts)
        if behaviour and starts and speaks_as_one and behaviour.lasts == lines.lasts
        else ""
    )
    may_end = any(isinstance(node, s.End) for node in walk(*in_play))
    if may_end and not lines.lasts and span.startswith("for the rest of"):
        span = "until it ends"
    if behaviour and behaviour.slots and span.startswith("while "):
        span = ""  # whether it must be held goes by when it starts, so that is told by itself
    ending = timing.ending(view, starts, lasts) if behaviour and starts and not in_play and _ends_plainly(lines) else ""
    # What is printed after its start is then all that would have acted in play.
    may_be_cut_short = bool(in_play) and not any(each.moment in ("end", "repeat") for each in lines.clauses)

    def worded(clauses: list[Clause], opening: str = "") -> list[Paragraph]:
        found: list[Paragraph] = []
        since = 0  # the author's words go on under the author's headings only
        for clause in clauses:
            seen = replace(view, above=idioms.opening_roll(view.pack, lines)) if clause.moment == "repeat" else view
            seen = replace(seen, is_cut_short=may_be_cut_short and clause.moment == "start")
            setting = _setting(view, behaviour, clause)._replace(timing=opening, bails_when_drawn=bool(early))
            setting = setting._replace(start=setting.start if start is None else start, end=ending)
            setting = setting._replace(first_time=any(clause is each for each in firsts))
            parts = [clause] if setting.is_drawn else idioms.refusal_apart(view.pack, clause)
            said = [each for part in parts for each in clause_paragraphs(seen, part, setting)]
            is_authored = bool(clause.says or clause.bookkeeping) and view.voice.trusts(clause)
            found[since:] = under_headings([*found[since:], *said]) if is_authored else [*found[since:], *said]
            since = since if is_authored else len(found)
        return without_repeated_subjects(found) if speaks else found

    def on(*moments: str) -> list[Paragraph]:
        return worded([each for moment in moments for each in lines.clauses if each.moment == moment])

    opening = (
        [f"applies only if {condition_text(view, applies, marked=True)}"]
        if (applies := e.all_of(lines.conditions))
        else []
    )
    opening += ["keep this card"] if is_kept else []
    lasting = [each for each in in_play if not each.once]
    if (
        speaks
        and not span
        and lasting
        and len(lasting) == len(in_play) - 1
        and all(each.moment in view.pack.moments for each in in_play)
    ):
        effects = [*worded(lasting, "until this result is used up"), *worded([each for each in in_play if each.once])]
    else:
        effects = worded(in_play, "" if is_listed else span)
    span = span if effects else ""
    effects = [bulleted(f"{english.capitalised(terms.plain(span))}:", effects)] if span and is_listed else effects
    is_late = bool(starts and (lines.starts or starts.how in ("next", "when")) and (not span or starts.condition))
    closing = []
    if starts and lasts and lasts.condition and span.startswith("while "):
        closing.append(f"once {condition_text(view, lasts.condition, marked=True)} again, this is used up")
        is_late = False
    elif starts and is_late and not (behaviour and speaks and worded(on_start)):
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
        if behaviour
        and each.starts
        and e.constant(each.starts) not in ((None,), ((),))
        and is_printed(view, each)
        and not _only_comes_true(view.pack, behaviour, each)
    )
    on_end = on("end")
    if lasts and not span and not (ending and on_end):
        closing.append(timing.duration(view, lasts, starts if behaviour else None))
    if starts and is_late and not on_start and (starts.how == "next" or starts.condition):
        opening, closing = [*opening, *closing], []  # it is too easily missed at the end
    # What sends a row elsewhere is small print, unless the player would have acted on the row before reading so far.
    acts_at_once = bool(behaviour and starts and starts.how == "at once" and on_start)
    arrival = on("draw", "gain")
    if acts_at_once and _only_diverts([each for each in lines.clauses if each.moment in ("draw", "gain")]):
        start = "otherwise, at once" if behaviour and behaviour.lingers else "otherwise"
    if behaviour and timing.has_a_last_chance(view.pack, behaviour):
        closing.append(f"unless you hold this result, the next {english.spaced(behaviour.waits)} is its only chance")
    return [
        *(arrival if acts_at_once else ()),
        *map(sentence_of, opening),
        *worded(on_start),
        *effects,
        *map(sentence_of, [*(f"at first, {each}" for each in memory), *closing]),
        *on_end,
        *(() if acts_at_once else arrival),
        *map(sentence_of, timing.waiting(view, lines)),
        *on("no_slot", "repeat"),
        *([sentence_of("any other repeat does nothing")] if behaviour and _has_idle_repeats(view, behaviour) else []),
    ]


def _only_diverts(arrival: list[Clause]) -> bool:
    match arrival:
        case [Clause(body=(s.Ignore() | s.RollTable(instead=True) | s.Draw(instead=True),)) as clause]:
            return bool(clause.condition) and not (clause.says or clause.bookkeeping)
    return False


def _has_idle_repeats(view: View, behaviour: Behaviour) -> bool:
    """Whether a repeat may meet no clause's condition. Once in force for good, a rule is taken to be so."""
    tests = [each.condition for each in behaviour.clauses if each.moment == "repeat"]
    is_for_good = behaviour.lasts and not timing.is_brief(view, behaviour.lasts)
    always = (not each or (is_for_good and isinstance(each, e.Status) and each.test == "active") for each in tests)
    return bool(tests) and not any(always)


def _only_comes_true(pack: Pack, behaviour: Behaviour, memory: Variable) -> bool:
    """It then goes without saying that a yes/no starts false."""
    changes = pack.meaning.footprints.of(*behaviour.clauses).sets.get(Cell("memory", behaviour.history, memory.name))
    return memory.starts == e.Constant(False, type=YES_NO) and changes == {(True,)}


def _ends_plainly(lines: Lines) -> bool:
    ends = [each for each in lines.clauses if each.moment == "end"]
    is_derived = not any(each.says or each.bookkeeping or each.condition for each in ends)
    return bool(ends) and is_derived and not any(isinstance(node, s.End | s.Ignore) for node in walk(*lines.clauses))


def _usual_duration(view: View, behaviour: Behaviour) -> Lasts | None:
    """A drawn rule that nothing uses up stays until everything is reset."""
    acts = [each for each in behaviour.clauses if each.moment not in (*r.ARRIVAL, "start")]
    is_used_up = any(each.once_each for each in acts) and not has_a_lasting_clause(acts)
    stays = acts and not (behaviour.lasts or is_used_up) and not any(each.once or each.moment == "end" for each in acts)
    is_row = behaviour.rule.kind == "row" and view.pack.longest_period
    return Lasts("period", period=view.pack.longest_period) if stays and is_row else None


def _setting(view: View, behaviour: Behaviour | None, clause: Clause) -> Setting:
    moment = view.pack.moments.get(clause.moment)
    stage = clause.stage or (moment.default_stage if moment else "")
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
    # "If it is raining, …" could be taken for a standing rule, on a table that has such rows.
    may_mislead = clause.moment == "start" and clause.condition and _has_lasting_rows(view.pack, behaviour.rule.table)
    is_plainly_now = starts.how == "at once" and not behaviour.lingers and not may_mislead
    return Setting(
        stage,
        behaviour.rule.kind == "row",
        "",
        "" if is_plainly_now else timing.start(view, starts),
        len(others) > 1 and not clause.once_each,
        waits,
        started_by=starts.condition,
    )


def _has_lasting_rows(pack: Pack, table: str) -> bool:
    rows = pack.tables[table].rows[:_MOST_LOOKED_AT] if table else ()
    return any(pack.meaning.behaviour(each.name).lingers for each in rows)


def _merged(view: View, behaviour: Behaviour | None, clauses: list[Clause]) -> list[Clause]:
    """Those of one moment go together in the order that they act, and share a trigger where that changes nothing."""
    if all((each.says or each.bookkeeping) and view.voice.trusts(each) for each in clauses):
        return clauses  # in the author's order
    derived = [each.trigger for each in clauses if not (each.says and view.voice.trusts(each))]
    if len(derived) < len(clauses) and all([each.trigger for each in clauses].count(one) == 1 for one in derived):
        return clauses  # an overlay's clause among the author's, whose order it does not upset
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
