"""The facts that a player may be offered: those that a live rule waits on, or that the sequence of play turns on."""

from collections.abc import Iterator
from typing import Any

from rulecard.engine.run import Inputs, Run
from rulecard.engine.step import Done, Refused, first_state, step
from rulecard.game.actions import SetFacts
from rulecard.game.companion.live import conditions_watched, moments_that_set
from rulecard.game.companion.steps import done_by_steps
from rulecard.game.labels import words_for
from rulecard.game.telling import fact_words
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.sequences import Step
from rulecard.model.meaning.footprints import Cell
from rulecard.model.nodes import Node, walk
from rulecard.model.rules import ARRIVAL
from rulecard.model.vocabulary import Field
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon

_MOST_THINGS = 12  # of one kind, each with its own offer


def awaited_facts(run: Run) -> list[dict[str, Any]]:
    """Each with its present value, any rules that go by it, and the line that gives it each other value."""
    found: dict[str, dict[str, Any]] = {}
    for copy in run.copies.values() if not run.pack.players else ():
        behaviour = run.pack.meaning.behaviour(copy.rule)
        watched = (each for condition in conditions_watched(behaviour, copy) for each in _slots(run, condition))
        in_play = (each for each in behaviour.clauses if each.moment not in ARRIVAL)
        for key, field in (*watched, *_answered(run, run.pack.meaning.footprints.of(*in_play).reads)):
            waiting = found.setdefault(key, _shown(run, key, field))["waiting"]
            waiting += [title] if (title := behaviour.rule.title) not in waiting else []
    for key, field in _passing(run):
        found.setdefault(key, _shown(run, key, field))
    return list(found.values())


def _answered(run: Run, cells: set[Cell]) -> Iterator[tuple[str, Field]]:
    """The facts among these that only the player knows. Once given, they are not asked for again."""
    for name, field in run.pack.facts.items():
        is_short = field.type == t.YES_NO or field.type in run.pack.scales
        if is_short and not field.starts and run.facts.get(name) is not None and Cell("fact", "", name) in cells:
            yield name, field


def _passing(run: Run) -> Iterator[tuple[str, Field]]:
    """Those that are not as usual, and that some row lasts until: they may well change back."""
    meaning = run.pack.meaning
    unusual = {
        Cell("fact", "", name)
        for name, fact in meaning.facts.items()
        if fact.type == t.YES_NO
        and isinstance(fact.usually, e.Constant)
        and run.facts.get(name) is (not fact.usually.value)
    }
    rows = (meaning.behaviour(name) for name, rule in run.pack.rules.items() if rule.table and rule.lines)
    ends = (each.lasts.condition for each in rows if each.lasts) if unusual and not run.pack.players else ()
    return _answered(run, unusual & meaning.footprints.of(*ends).reads)


def turning_facts(run: Run) -> list[dict[str, Any]]:
    """Those that turn the course of the sequence of play, and that no step of it settles."""
    sequence, pack = run.pack.meaning.sequence, run.pack
    lines = (*sequence.watched, *sequence.lines) if sequence and not pack.players else ()
    conditions = [each.condition for each in lines if not isinstance(each, Step) and each.condition]
    found = {key: field for each in conditions for key, field in _slots(run, each) if field.type == t.YES_NO}
    settled = {cell.name for cell in done_by_steps(pack).writes}
    return [_shown(run, key, field) for key, field in found.items() if field.starts and field.name not in settled]


def standing_facts(run: Run) -> list[str]:
    """To keep in view, for one who plays alone: each number, and whatever else is not as it starts or usually is."""
    pack, first, found = run.pack, first_state(run.pack).facts, list[str]()
    for name, fact in pack.meaning.facts.items() if not pack.players else ():
        if (value := run.facts.get(name)) is None or fact.field.quiet or name in pack.periods:
            continue
        usual = first.get(name, fact.usually.value if isinstance(fact.usually, e.Constant) else None)
        if t.is_number(fact.type):
            found.append(f"{Subject(fact.field).noun.removeprefix('the ')}: {words_for(run, value, fact.type)}")
        elif value != usual and (fact.type == t.YES_NO or fact.type in pack.scales):
            found.append(fact_words(pack, name, value))
    found += [fact_words(pack, key, _value(run, key)) for key, _ in _unusual_fields(run)]
    return list(map(english.capitalised, found))


def mendable_facts(run: Run) -> list[dict[str, Any]]:
    """What is so of a listed thing for now, such as a jammed gun, with the line that puts it back."""
    return [_shown(run, key, field) for key, field in _unusual_fields(run) if field.type == t.YES_NO]


def _unusual_fields(run: Run) -> Iterator[tuple[str, Field]]:
    """Those of listed things that are not as they start or usually are."""
    pack, first = run.pack, first_state(run.pack).things
    for member in pack.members.values() if not pack.players else ():
        thing = pack.collections[member.collection]
        for each in pack.meaning.things[thing.name].variables if member.name in run.collections[thing.plural] else ():
            value, usual = run.field(member.name, each.name), first[member.name].fields.get(each.name)
            if usual is None and isinstance(each.usually, e.Constant):
                usual = each.usually.value
            is_plain = each.type == t.YES_NO or each.type in pack.scales or t.is_number(each.type)
            if is_plain and value not in (None, usual) and not each.field.quiet:
                yield f"{member.name}.{each.name}", each.field


def _slots(run: Run, condition: e.Expression) -> Iterator[tuple[str, Field]]:
    pack = run.pack
    stated = {each.name for moment in pack.moments.values() for each in moment.fields if not each.type}
    of_any: list[tuple[str, Field]] = []
    for node in written_out(run, condition):
        if isinstance(node, e.Fact) and node.name not in stated and not t.element_of(node.type):
            yield node.name, pack.facts[node.name]
        elif isinstance(node, e.FieldOf) and (thing := pack.things.get(node.owner.type)):
            field, members = thing.field(node.name), pack.listed[thing.plural]
            if not field or t.element_of(field.type) or thing.secret_to or moments_that_set(pack, {field.name}):
                continue
            if isinstance(node.owner, e.Constant):
                yield f"{node.owner.value}.{field.name}", field
            elif len(members) <= _MOST_THINGS:
                of_any += [(f"{each}.{field.name}", field) for each in members]
    yield from [each for each in of_any if _would_tell(run, *each)] or of_any


def written_out(run: Run, node: Node) -> Iterator[Node]:
    for each in walk(node):
        yield each
        if isinstance(each, e.NamedValue):
            yield from written_out(run, run.pack.meaning.definitions[each.name])


def _would_tell(run: Run, key: str, field: Field) -> bool:
    """Whether some other value would make a rule react."""
    for value in _other_values(run, key, field):
        outcome = step(run.pack, run.state(), SetFacts({key: value}), Inputs(), narrate=False)
        if not isinstance(outcome, Refused) and (not isinstance(outcome, Done) or outcome.effects):
            return True
    return False


def _value(run: Run, key: str) -> t.Value:
    owner, _, name = key.rpartition(".")
    return run.field(owner, name) if owner else run.facts.get(name)


def _other_values(run: Run, key: str, field: Field) -> list[t.Value]:
    values: list[t.Value] = (
        [True, False] if field.type == t.YES_NO else [each.value for each in options(run, field.type)]
    )
    return [each for each in values if each != _value(run, key)]


def _shown(run: Run, key: str, field: Field) -> dict[str, Any]:
    owner, value = key.rpartition(".")[0], _value(run, key)
    subject = Subject(field, Lexicon(run.pack).value(owner, run.things[owner].kind) if owner else "")
    word = f"/set {key.replace('.', ' ')}"

    def change(to: t.Value) -> dict[str, str]:
        if field.type != t.YES_NO:
            return {"label": english.capitalised(words_for(run, to, field.type)), "enter": f"{word} {to}"}
        label = subject.statement(bool(to)) if value is None else subject.made(bool(to))
        return {"label": english.capitalised(label), "enter": f"{word} {'yes' if to else 'no'}"}

    return {
        "word": word,
        "now": subject.question if value is None else f"At present, {fact_words(run.pack, key, value)}.",
        "changes": [change(each) for each in _other_values(run, key, field)],
        "waiting": [],
    }
