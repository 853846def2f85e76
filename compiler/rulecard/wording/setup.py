"""What a player must know before the first roll: starting values, what resets when, and the order of each scale."""

from collections.abc import Iterator, Sequence

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.declarations import Example, Script
from rulecard.model.checked.rules import Variable
from rulecard.model.meaning.footprints import Cell, cell_of
from rulecard.model.nodes import Node, walk
from rulecard.model.vocabulary import FOREVER, Thing
from rulecard.wording import english, terms
from rulecard.wording import tree as w
from rulecard.wording.beginnings import field_of, is_blank, is_printed, resets_soon, starting_value, told_by_house_rules
from rulecard.wording.changes import change
from rulecard.wording.charts import how_to_modify
from rulecard.wording.clauses import happening
from rulecard.wording.expressions import noun
from rulecard.wording.keeping_count import counting_flags
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.speech import Speaker
from rulecard.wording.steps import listing, running_text
from rulecard.wording.view import View

Topic = tuple[str, str, list[Paragraph]]
"""A name, a title, and what is said under it."""


def _paragraph(lead: str, sentences: list[str]) -> list[Paragraph]:
    return [paragraph(lead, Passage(terms.spans(" ".join(map(english.sentence, sentences)))))] if sentences else []


def _track_start(fact: Variable) -> str:
    """Where a track starts, if that is a plain number."""
    value = fact.starts.value if fact.field.bounds and isinstance(fact.starts, e.Constant) else None
    return english.number(value) if isinstance(value, int) else ""


def topics(view: View, shown_fields: dict[str, set[str]]) -> list[Topic]:
    """`shown_fields` are those that the chart prints with each list, by its plural."""
    pack = view.pack
    played = [each for each in pack.checked if not isinstance(each, Example | Script)]
    flags = counting_flags(
        pack, (each for name in pack.meaning.standing for each in pack.meaning.behaviour(name).clauses)
    )
    facts = [each for each in pack.meaning.facts.values() if Cell("fact", "", each.name) not in flags]
    told = told_by_house_rules(view)
    start = [
        *_paragraph("", list(_facts(view, facts, told))),
        *(
            each
            for thing in pack.things.values()
            for each in _things(view, thing, shown_fields.get(thing.plural), told)
        ),
    ]
    found = [
        ("start", "At the start", start),
        ("periods", "What is reset", list(_resets(view, facts))),
        ("tracks", "Tracks", _tracks(view)),
        ("modifiers", "Modifiers", how_to_modify(pack)),
        ("scales", "From lowest to highest", list(_scales(view, played))),
        ("moments", "Until a rule changes it", list(_moments(view))),
    ]
    return [each for each in found if each[2]]


def _facts(view: View, facts: list[Variable], told: set[Cell]) -> Iterator[str]:
    for fact in facts:
        is_said_elsewhere = _track_start(fact) or (resets_soon(view, fact) and is_blank(fact.starts))
        if is_said_elsewhere or not fact.starts or Cell("fact", "", fact.name) in told:
            continue
        if e.constant(fact.starts) not in ((None,), ((),)) and is_printed(view, fact):
            yield starting_value(view, e.Fact(fact.name, type=fact.type), fact.starts)


def _things(view: View, thing: Thing, shown: set[str] | None, told: set[Cell]) -> list[Paragraph]:
    pack, (singular, plural) = view.pack, view.lexicon.nouns(thing.name)
    members, variables = pack.listed[thing.plural], pack.meaning.things[thing.name].variables
    sentences = []
    if members and shown is None and not thing.players:
        sentences.append(english.series([pack.members[name].title for name in members]))
    for variable in (each for each in variables if is_printed(view, each)):
        is_shown = shown is not None and variable.name in shown
        is_told = is_shown or Cell("field", thing.name, variable.name) in told
        if variable.starts and not is_blank(variable.starts) and not is_told:
            inside, field = field_of(view, thing, variable, f"each {singular}")
            own = inside.naming({e.OWN_THING: w.Words("it")})
            value = (
                variable.starts if isinstance(variable.starts, e.Constant) else e.Local("", "value", type=variable.type)
            )
            sentences.append(starting_value(inside.naming({"value": noun(own, variable.starts)}), field, value))
        for name in members if not is_shown else ():
            for given in (each for each in pack.meaning.members[name].values if each.name == variable.name):
                sentences.append(
                    starting_value(*field_of(view, thing, variable, pack.members[name].title), given.value)
                )
    return _paragraph(f"{english.capitalised(plural)}:", sentences)


def _resets(view: View, facts: list[Variable]) -> Iterator[Paragraph]:
    pack, lasting, cleared = view.pack, dict[str, list[str]](), dict[str, list[str]]()

    def note(variable: Variable, inside: View, target: e.Stored) -> None:
        if variable.field.lasts in ("", pack.longest_period) or not is_printed(view, variable):
            return
        if isinstance(target, e.Fact) and variable.starts and resets_soon(view, variable) and is_blank(variable.starts):
            cleared.setdefault(variable.field.lasts, []).append(_blank(view, target, variable.starts))
        elif not variable.starts and resets_soon(view, variable):
            afresh = f"find out afresh {Speaker().noun(noun(inside, target)).text}"
            cleared.setdefault(variable.field.lasts, []).append(afresh)
        else:
            lasting.setdefault(variable.field.lasts, []).append(Speaker().noun(noun(inside, target)).text)

    for fact in facts:
        note(fact, view, e.Fact(fact.name, type=fact.type))
    for thing in pack.things.values():
        for variable in pack.meaning.things[thing.name].variables:
            note(variable, *field_of(view, thing, variable, f"each {view.lexicon.nouns(thing.name)[0]}"))
    behaviours = (pack.meaning.behaviour(name) for name, rule in pack.rules.items() if rule.table and rule.lines)
    for title in dict.fromkeys(each.rule.title for each in behaviours if each.lasts and each.lasts.how == "forever"):
        lasting.setdefault(FOREVER, []).append(title)
    for period in pack.periods.values():
        name, event = english.spaced(period.name), Speaker().phrase(happening(view, pack.moments[period.moment])).text
        said = [] if name in event.split(" ") else [f"a new {name} begins"]
        if period.name == pack.longest_period and FOREVER not in lasting and event.endswith("set up"):
            continue  # that is all that setting up means
        if period.name == pack.longest_period:
            kept = f", except for {english.series(lasting[FOREVER])}" if FOREVER in lasting else ""
            said.append(f"everything goes back to how it starts{kept}")
        elif period.name in lasting:
            said.append(f"reset {english.series(lasting[period.name])}")
        yield from _paragraph(f"When {event}:", said + cleared.get(period.name, []))


def _blank(view: View, fact: e.Fact, value: e.Expression) -> str:
    if fact.type == t.YES_NO or t.is_number(fact.type):
        return starting_value(view, fact, value)
    return running_text(Speaker(), (change(view, s.Set(fact, value)),))


def _tracks(view: View) -> list[Paragraph]:
    pack, ends = view.pack, dict[str, list[str]]()
    moments, rows = pack.meaning.moments.values(), (name for name, rule in pack.rules.items() if rule.lines)
    places: list[tuple[Variable, View, e.Stored]] = [
        *((each, view, e.Fact(each.name, type=each.type)) for each in pack.meaning.facts.values()),
        *(
            (each, *field_of(view, thing, each, f"each {view.lexicon.nouns(thing.name)[0]}"))
            for thing in pack.things.values()
            for each in pack.meaning.things[thing.name].variables
        ),
        *((each, view, e.MomentField(each.name, m.name, type=each.type)) for m in moments for each in m.variables),
        *(
            (each, view, e.Memory(each.name, behaviour.history, type=each.type))
            for behaviour in map(pack.meaning.behaviour, rows)
            for each in behaviour.memory
        ),
    ]
    for variable, inside, target in places:
        is_given = isinstance(target, e.FieldOf) and variable.starts is None
        if (bounds := variable.field.bounds) and not (is_given and cell_of(target) not in pack.changed_in_play):
            span = f"{english.number(bounds.low or 0)} to {english.number(bounds.high or 0)}"
            if isinstance(target, e.Fact) and (start := _track_start(variable)):
                span = f"{span}, starting at {start}"
            ends.setdefault(span, []).append(Speaker().noun(noun(inside, target)).text)
    said = [f"{english.series(names)}: {span}" for span, names in ends.items()]
    if len(said) > 2:
        return [paragraph("", listing("A track stops at either end", said))]
    return _paragraph("", [*said, "a track stops at either end"] if said else [])


def _scales(view: View, played: Sequence[Node]) -> Iterator[Paragraph]:
    """Those whose order some rule goes by."""
    used = set()
    for node in walk(*played) if any(each.ordered for each in view.pack.scales.values()) else ():
        if isinstance(node, s.Adjust):
            used.add(node.target.type)
        elif isinstance(node, e.Comparison) and node.operator not in ("is", "is not"):
            used.add(node.left.type)
    for scale in (each for each in view.pack.scales.values() if each.name in used):
        values = ", ".join(view.lexicon.value(each.name, scale.name) for each in scale.values)
        yield Paragraph(f"{english.capitalised(view.lexicon.nouns(scale.name)[0])}:", f"{values}.")


def _moments(view: View) -> Iterator[Paragraph]:
    """The values that a moment's fields begin with."""
    for moment in view.pack.moments.values():
        sentences = []
        for each in view.pack.meaning.moments[moment.name].variables:
            value = each.starts or (each.usually if not each.field.asked else None)
            if value and each.field.type and not is_blank(value) and is_printed(view, each):
                sentences.append(starting_value(view, e.MomentField(each.name, moment.name, type=each.type), value))
        yield from _paragraph(f"When {Speaker().phrase(happening(view, moment)).text}:", sentences)
