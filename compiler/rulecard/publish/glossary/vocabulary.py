"""Entries for the words of a game: its moments, facts, things, scales and periods."""

from collections.abc import Iterator

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Variable
from rulecard.model.checked.statements import Set
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field, Moment, Thing
from rulecard.publish.glossary import samples
from rulecard.publish.glossary.entries import Entry, Sample
from rulecard.publish.glossary.samples import TELL
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.rules import moment_text

_MOST_LISTED = 40


def listed(names: list[str]) -> str:
    return ", ".join([*names[:_MOST_LISTED], "…"] if len(names) > _MOST_LISTED else names)


def _words(pack: Pack, variable: Variable, owner: str = "") -> str:
    """What it means, what it holds, and what that is unless something changes it."""
    field, subject = variable.field, Subject(variable.field, owner)
    meaning = subject.statement(True) if field.type == t.YES_NO else subject.noun
    holds = field.type
    if scale := pack.scales.get(field.type):
        holds = listed([each.name for each in scale.values])
    for trait, node in (("starts", variable.starts), ("usually", variable.usually)):
        if node and (found := e.constant(node)) and found[0] not in (None, ()):
            shown = found[0] if isinstance(found[0], str) else Lexicon(pack).value(found[0], field.type)
            holds += f"; {trait} {shown}"
    kept = " The pack's own rules keep it up to date." if _is_the_rules_own(field) else ""
    return f"{english.capitalised(meaning)} ({holds}).{kept}"


def moments(pack: Pack) -> Iterator[Entry]:
    for name, moment in pack.moments.items():
        words = english.sentence(f"when {moment_text(pack, moment)}")
        lines = [Sample("rule", f"on {name}: {TELL}")]
        if pack.bearers and (role := next((each for each in moment.fields if each.type == pack.bearers.name), None)):
            lines.append(Sample("margin", f'ability my_ability "My ability"\n  on {name} as {role.name}: {TELL}'))
        if moment.only_by_rule:
            words += " Only rules bring it about."
        else:
            needed = [each for each in moment.fields if each.must_be_given or each.asked]
            given = ", ".join(f"{each.name}: {samples.value(pack, each.type)}" for each in needed)
            lines.append(Sample("example", f"signal {name}({given})" if given else f"signal {name}"))
        yield Entry("moment", name, words, tuple(lines), (*_moment_fields(pack, moment), *_stages(pack, moment)))


def _moment_fields(pack: Pack, moment: Moment) -> Iterator[Entry]:
    clauses = (each.clause for each in pack.meaning.standing_clauses(moment.name) if not each.condition)
    settings = (node.target for clause in clauses for node in clause.body if isinstance(node, Set))
    outcomes = {each.name for each in settings if isinstance(each, e.MomentField)}  # a rule always works these out
    for variable in pack.meaning.moments[moment.name].variables:
        variable = variable if variable.field.type else pack.meaning.facts[variable.name]
        name, kind = variable.name, variable.field.type
        if _is_for_changing(variable.field) and name not in pack.facts and name not in outcomes:
            line = f"on {moment.name}: {samples.change(pack, name, kind)}"
        else:
            line = f"on {moment.name} if {samples.test(pack, name, kind)}: {TELL}"
        yield Entry("field", name, _words(pack, variable), (Sample("rule", line),))


def _is_for_changing(field: Field) -> bool:
    return field.type == t.MODIFIER or any(each.verb in ("set", "raise", "lower") for each in field.phrases)


def _is_the_rules_own(field: Field) -> bool:
    """No player sees it or tracks it."""
    return field.quiet and field.bookkeeping


def _stages(pack: Pack, moment: Moment) -> Iterator[Entry]:
    acting: dict[int, dict[str, None]] = {}
    rows = (name for name, rule in pack.rules.items() if rule.table and rule.lines)
    rows = (name for name in rows if moment.name in pack.meaning.behaviour(name).triggers)
    drawn = (each for name in rows for each in pack.meaning.placed(name) if each.clause.moment == moment.name)
    for placed in (*pack.meaning.standing_clauses(moment.name), *drawn) if moment.stages else ():
        acting.setdefault(placed.rank.stage, {})[placed.rule.name] = None
    for number, stage in enumerate(moment.stages):
        words = f"Stage {number + 1} of {len(moment.stages)}"
        if stage.name == moment.usual_stage:
            words += ", the usual one"
        if number in acting:
            words += f". Rules that act in it: {listed(list(acting[number]))}"
        line = Sample("rule", f"on {moment.name} during {stage.name}: {TELL}")
        yield Entry("stage", stage.name, f"{words}.", (line,))


def facts(pack: Pack) -> Iterator[Entry]:
    for name, fact in pack.meaning.facts.items():
        line = f"if {samples.test(pack, name, fact.type)}: {TELL}"
        lines = Sample("clause", line), Sample("clause", samples.change(pack, name, fact.type))
        yield Entry("fact", name, _words(pack, fact), lines)


def things(pack: Pack) -> Iterator[Entry]:
    for name, thing in pack.things.items():
        members, noun = list(pack.listed[thing.plural]), Lexicon(pack).nouns(name)[0]
        words = f"{english.capitalised(english.indefinite(noun))}. The list of them is {thing.plural}"
        words += f": {listed(members)}." if members else "."
        lines = [Sample("clause", f"for 1 picked in {thing.plural} at random: {TELL}"), *_another(pack, thing)]
        fields = []
        for variable in pack.meaning.things[name].variables:
            owner = members[0] if members else "picked"
            line = samples.change(pack, f"{variable.name} of {owner}", variable.type)
            is_plain = variable.type in (t.YES_NO, t.NUMBER, *pack.scales) and not _is_the_rules_own(variable.field)
            if not (_is_for_changing(variable.field) or is_plain):
                line = f"if {samples.test(pack, f'{variable.name} of {owner}', variable.type)}: {TELL}"
            line = line if members else f"for each picked in {thing.plural}: {line}"
            fields.append(
                Entry("field", variable.name, _words(pack, variable, f"the {noun}"), (Sample("clause", line),))
            )
        yield Entry("thing", name, words, tuple(lines), tuple(fields))


def _another(pack: Pack, thing: Thing) -> Iterator[Sample]:
    """How to have one more: listed from the start, or made in play."""
    members = [pack.members[each] for each in pack.listed[thing.plural]]
    given = {each.label for member in members for each in member.values}
    fields = [each for each in thing.fields if each.name in given or not (each.starts or each.usually)]
    values = ", ".join(f"{each.name}: {samples.value(pack, each.type)}" for each in fields)
    if members:
        line = f'my_{thing.name} "My {english.spaced(thing.name)}"'
        yield Sample(
            "margin",
            f"amend list {thing.plural}\n  {line}: {values}" if values else f"amend list {thing.plural}\n  {line}",
        )
    elif values:
        yield Sample("clause", f"add {thing.name}({values}) to {thing.plural}")


def scales(pack: Pack) -> Iterator[Entry]:
    for name, scale in pack.scales.items():
        values = [f"{each.name} ({each.words})" if each.words else each.name for each in scale.values]
        words = f"{'From lowest to highest' if scale.ordered else 'One of'}: {listed(values)}."
        # A new value would need a column in each grid that the scale picks from.
        picks = any(
            each.by and name in (each.by.type, t.element_of(each.by.type)) for each in pack.meaning.charts.values()
        )
        fact = f'fact my_fact: {name}, starts {scale.values[0].name} says "my fact"'
        yield Entry(
            "scale", name, words, (Sample("margin", fact if picks else f'amend scale {name}: my_value "its words"'),)
        )


def periods(pack: Pack) -> Iterator[Entry]:
    for name, period in pack.periods.items():
        lines = (f"starts next {name}", f"lasts the {name}", f"lasts the {name} and 2 more")
        counter = Sample("margin", f'fact my_count: number, starts 0, lasts the {name} says "my count"')
        of_rows = (Sample("row", each) for each in lines if pack.tables)
        yield Entry("period", name, f"A period, which starts at {period.moment}.", (*of_rows, counter))
    for name, slots in pack.slots.items():
        more = Sample("margin", f"slots {name}: {slots.count + 1}")
        words = f"Slots, in which up to {slots.count} results can be held."
        yield Entry("slots", name, words, (Sample("row", f"may be held in {name}"), more))
