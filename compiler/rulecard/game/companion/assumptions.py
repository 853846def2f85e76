"""What a row that has just come up takes for granted, though it may have changed at the player's table."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from rulecard.engine.notes import HoldWanted
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Run
from rulecard.engine.step import evaluate
from rulecard.game.companion.doubts import question_for, values_of, yes_or_no
from rulecard.game.companion.facts import written_out
from rulecard.game.companion.live import moments_that_set
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.meaning.behaviour import Behaviour
from rulecard.model.rules import ARRIVAL, WATCH
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.sentences import question_text
from rulecard.wording.view import view_of

Changes = dict[str, t.Value]


class Assumption(NamedTuple):
    """Any answer but the question's default is news."""

    question: Question
    key: str = ""  # that the answer is the value of
    which: Question | None = None  # or else what a yes leads to
    changes: tuple[tuple[t.Value, Changes], ...] = ()  # by the answer to that


def assumptions(run: Run, row: str, just_said: Collection[str]) -> list[Assumption]:
    """`run` is the game as it stood before the draw, and `just_said` the facts that the request before it set."""
    behaviour = run.pack.meaning.behaviour(row)
    if run.pack.players or row in run.state().spent or any(each.rule == row for each in run.copies.values()):
        return []
    return [*_old_answers(run, behaviour, just_said), *_named_things(run, behaviour), *_any_such(run, behaviour)]


def _old_answers(run: Run, behaviour: Behaviour, just_said: Collection[str]) -> Iterator[Assumption]:
    """Facts that only the player knows, that the row asks at once, and that he gave some time ago."""
    at_once = (each for each in behaviour.clauses if each.moment in (*ARRIVAL, WATCH))
    reads = {
        cell.name
        for cell in run.pack.meaning.footprints.of(*at_once, behaviour.starts.condition).reads
        if cell.part == "fact"
    }
    for name, field in run.pack.facts.items():
        is_kept_by_him = name in reads and not field.starts and run.facts.get(name) is not None
        if is_kept_by_him and values_of(run, field) and name not in just_said:
            yield Assumption(question_for(run, field, run.facts[name]), name)


def _named_things(run: Run, behaviour: Behaviour) -> Iterator[Assumption]:
    """A field that the player reports by a command, such as one crewman's wound. He may have seen no need to."""
    nodes = (each for node in (*behaviour.clauses, behaviour.starts) for each in written_out(run, node))
    named = {
        (str(each.owner.value), each.name)
        for each in nodes
        if isinstance(each, e.FieldOf) and isinstance(each.owner, e.Constant)
    }
    for owner, name in sorted(
        each for each in named if each[0] in run.things and moments_that_set(run.pack, {each[1]})
    ):
        kind = run.things[owner].kind
        if (field := run.pack.things[kind].field(name)) and field.starts and values_of(run, field):
            subject = Subject(field, Lexicon(run.pack).value(owner, kind))
            yield Assumption(question_for(run, field, run.field(owner, name), subject), f"{owner}.{name}")


def _any_such(run: Run, behaviour: Behaviour) -> Iterator[Assumption]:
    """The row waits for some listed thing to be so, and none is known to be."""
    watched = (behaviour.starts.condition, *(each.condition for each in behaviour.clauses if each.moment == WATCH))
    for test in (
        each for each in watched if isinstance(each, e.Exists) and isinstance(each.group.source, e.Collection)
    ):
        kind = t.element_of(test.group.type)
        is_known = all(
            isinstance(each, e.FieldOf | e.Collection) for each in written_out(run, test) if isinstance(each, e.Stored)
        )
        if not is_known or _holds(run, test, {}) is not False:
            continue
        names = dict.fromkeys(each.name for each in written_out(run, test) if isinstance(each, e.FieldOf))
        fields = list(filter(None, map(run.pack.things[kind].field, names)))
        changes: dict[t.Value, Changes] = {}
        for member in options(run, kind):
            tried = ({f"{member.value}.{field.name}": value} for field in fields for value in values_of(run, field))
            changes |= (
                {member.value: found}
                if (found := next((each for each in tried if _holds(run, test, each)), None))
                else {}
            )
        if choices := tuple(each for each in options(run, kind) if each.value in changes):
            text = english.capitalised(question_text(view_of(run.pack), test)).replace(
                "Is there ", "Is there already ", 1
            )
            which = Question("fact", HoldWanted(), type=kind, options=choices, text="Which one?")
            yield Assumption(yes_or_no(text), which=which, changes=tuple(changes.items()))


def _holds(run: Run, test: e.Expression, changes: Changes) -> bool | None:
    """After these changes to listed things. None if that takes a question."""
    things = dict(run.state().things)
    for key, value in changes.items():
        owner, _, name = key.partition(".")
        things[owner] = things[owner]._replace(fields={**things[owner].fields, name: value})
    try:
        return bool(evaluate(run.pack, replace(run.state(), things=things), test)[0])
    except (Open, Refusal):
        return None
