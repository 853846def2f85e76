"""Which rule goes first, for the moments at which that changes the result."""

from collections.abc import Iterator
from itertools import groupby

from rulecard.model import rules as r
from rulecard.model.checked import expressions as e
from rulecard.model.meaning.clashes import Clash, clashes
from rulecard.model.meaning.order import DRAWN, Placed, is_first_by_nature, only_refuses
from rulecard.model.pack import Pack
from rulecard.model.seals.wordings import timing_of
from rulecard.wording import english, terms
from rulecard.wording.beginnings import is_printed
from rulecard.wording.clauses import happening
from rulecard.wording.paragraphs import Paragraph, Passage, Span, paragraph
from rulecard.wording.sentences import condition_text
from rulecard.wording.setup import Topic
from rulecard.wording.speech import Speaker
from rulecard.wording.view import View

_MOST_IN_FULL = 3  # rows in one step, past which their rolls stand for them
_BUILT_IN = {
    r.WATCH: "several rules come due at once",
    "draw": "a result is drawn",
    "gain": "a result is first drawn",
    "repeat": "a result is drawn again",
    "no_slot": "a result finds no free slot",
}


def orders(view: View, listed: tuple[str, ...]) -> Iterator[Topic]:
    """Where the author has worded both rules, their order is the author's to tell, unless the moment is `listed`."""
    pack = view.pack
    listed += tuple(name for name, each in pack.moments.items() if (line := timing_of(each)) and pack.is_stale(line))
    sealed = {each.name for each in pack.seals if each.kind == "moment"}
    for trigger, clauses in _by_trigger(pack).items():
        pairs = [each for each in clashes(pack, trigger, clauses) if trigger in listed or _needs_telling(view, each)]
        involved = {id(each) for pair in pairs for each in pair[:2]}
        if any(each.rule.table for pair in pairs for each in pair[:2]):  # a reader would look for the other rows too
            is_staged = trigger in pack.moments and bool(pack.moments[trigger].stages)
            involved |= {id(each) for each in clauses if each.rule.table and is_staged}
        text = _steps(view, [each for each in clauses if id(each) in involved])
        if moment := pack.moments.get(trigger):
            event = Speaker().phrase(happening(view, moment)).text
            if (only_if := _gate(view, trigger)) and (
                trigger in listed
                or ((text or trigger not in sealed) and any(_is_derived(view, each) for each in clauses))
            ):
                acts = "acts, or is used up," if pack.tables else "acts"
                spans = terms.spans(f"A rule {acts} only while {condition_text(view, only_if, marked=True)}.")
                text.append(paragraph("", Passage(spans)))
        else:
            event = _BUILT_IN.get(trigger) or f"you would {english.rolling_on(pack.tables[clauses[0].clause.table])}"
        if text:
            yield trigger.replace(" ", "_") or "watch", f"When {event}", text


def _gate(view: View, moment: str) -> e.Expression | None:
    """What must hold for any rule to act, unless that is only bookkeeping."""
    meant = view.pack.meaning.moments[moment]
    read = view.pack.meaning.footprints.of(meant.only_if).reads
    is_hidden = read and all(cell.part == "moment" and not is_printed(view, meant.fields[cell.name]) for cell in read)
    return None if is_hidden else meant.only_if


def _by_trigger(pack: Pack) -> dict[str, list[Placed]]:
    """A row's clauses on its own way in or out meet no other rule's."""
    found: dict[str, list[Placed]] = {name: [] for name in pack.moments}
    for name, rule in pack.rules.items():
        for each in pack.meaning.placed(name) if rule.lines or rule.tags else ():
            if not (rule.table and each.clause.moment in r.LIFECYCLE):
                found.setdefault(each.clause.trigger, []).append(each)
    return {trigger: sorted(clauses, key=lambda each: each.rank) for trigger, clauses in found.items() if clauses}


def _needs_telling(view: View, clash: Clash) -> bool:
    """Any reader knows that a refusal stops all that goes with it, that a modifier comes before its roll, and that
    what looks at an outcome comes after it."""
    first, second = clash.first, clash.second
    if not (_is_derived(view, first) or _is_derived(view, second)):
        return False
    if only_refuses(first.clause) or only_refuses(second.clause) or not (first.clause.body and second.clause.body):
        return False
    is_earlier = first.rank.stage < second.rank.stage
    if is_earlier and not second.clause.stage and not _is_derived(view, first):
        return False  # an onlooker
    is_in_time = is_first_by_nature(*clash) or first.rank.brought_forward or (is_earlier and not first.clause.stage)
    return not is_in_time or _is_derived(view, second)


def _is_derived(view: View, placed: Placed) -> bool:
    own = (each for each in view.pack.meaning.behaviour(placed.rule.name).own_lines if isinstance(each, r.Prose))
    whole = next((each for each in own if each.kind in ("says", "bookkeeping")), None)
    worded = placed.clause if placed.clause.says or placed.clause.bookkeeping else None
    return not (view.voice.trusts(whole) or view.voice.trusts(worded))


def _steps(view: View, clauses: list[Placed]) -> list[Paragraph]:
    """Drawn rules of one stage share a step, and act in the order gained."""
    names: list[list[str]] = []
    for _, group in groupby(
        clauses, lambda each: each.rank if each.rank.rule == DRAWN else (each.rank, each.rule.name)
    ):
        alike = list(group)
        rules = {each.rule.name: each.rule for each in alike}
        in_full = len(rules) <= _MOST_IN_FULL
        unstaged = {each.rule.name for each in alike if _has_no_stage(view, each)}
        step = [_name(view, each, in_full or name in unstaged) for name, each in rules.items()]
        if not in_full and (stage := next(filter(None, (each.clause.stage for each in alike)), "")):
            step[0] = f"{english.capitalised(english.spaced(stage))}: {step[0]}"  # or a roll would follow the number
        if step != (names[-1] if names else None):
            names.append(step)
    items = tuple(Passage((Span(", ".join(each)),), label=f"{at}.") for at, each in enumerate(names, 1))
    if len(names) == 1 and len(names[0]) > 1:
        return [Paragraph("", "Results act in the order that they were drawn.")]
    if any(len(each) > 1 for each in names):
        return [paragraph("", Passage((Span("In this order, and within a step in the order drawn:"),), "steps", items))]
    return [paragraph("", Passage((Span("In this order:"),), "steps", items))] if len(names) > 1 else []


def _has_no_stage(view: View, placed: Placed) -> bool:
    """Of its own choosing, so that the name of the one that it is in may say nothing of what it does."""
    moment = view.pack.moments.get(placed.clause.moment)
    return bool(moment and moment.stages) and not placed.clause.stage


def _name(view: View, rule: r.Rule, in_full: bool) -> str:
    if not rule.table:
        return english.without_aside(rule.title)
    return view.lexicon.rule(rule.name) if in_full else view.lexicon.whereabouts(rule)
