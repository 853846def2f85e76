"""The companion's own questions, which come before a request is sent."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from rulecard.engine.lifecycle import frame_of
from rulecard.engine.notes import HoldWanted
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Inputs, Run
from rulecard.engine.state import Copy
from rulecard.game.companion.commands import Request
from rulecard.game.companion.supplies import forfeited
from rulecard.game.companion.trials import Trials
from rulecard.game.journal.journal import Journal
from rulecard.game.progress import is_under_way
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.checked.expressions import Expression, constant
from rulecard.model.meaning.footprints import Cell
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject

_LOOK_BACK = 200  # steps, for the one that stated a fact


@dataclass(frozen=True)
class Doubt:
    """A question, and what to do with its answer. A line that is no answer to it is taken as `otherwise`."""

    question: Question
    answered: Callable[[Any], object]
    otherwise: Any
    takes_enter: bool = True  # or else Enter is no answer either


def yes_or_no(text: str) -> Question:
    return Question("fact", HoldWanted(), type=t.YES_NO, default=False, text=text)


def caution(journal: Journal, run: Run, request: Request) -> Question | None:
    """The question to ask before a signal that would cost the player something that he may not mean to give up."""
    if not (moment := run.pack.moments.get(request["moment"])):
        return None
    if run.pack.longest_period in run.pack.meaning.periods_started_by(moment.name):
        period = english.spaced(run.pack.longest_period)
        asking = is_under_way(journal.position)
        return yes_or_no(f"This {period} is not over. Give it up, and start another?") if asking else None
    if run.player and (lost := forfeited(Trials(run), moment, request["data"])):
        return yes_or_no(f"You would lose what you have not used ({'; '.join(lost)}). Go on?")
    return None


def unseen_default(journal: Journal, run: Run, request: Request, asked: Collection[str]) -> Question | None:
    """The question for a value that the player never gave, if its default is what keeps a live rule from acting.

    It is a field of the moment, or a fact that some other moment states.
    """
    pack = run.pack
    if not (moment := pack.moments.get(request["moment"])) or pack.meaning.periods_started_by(moment.name):
        return None
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in request["data"].items()}
    defaults = _defaults(run, moment)
    data = {name: value for name, value in defaults.items() if getattr(moment.field(name), "type", "")} | given
    for copy, condition in _conditions(run, moment):
        if _holds(run, copy, condition, data) is not False:
            continue
        reads = pack.meaning.footprints.of(condition).reads
        for field in (each for each in moment.fields if each.name not in {*given, *asked} and each.name in defaults):
            if Cell("moment", moment.name, field.name) in reads and not field.bookkeeping:
                tried = (_holds(run, copy, condition, data | {field.name: each}) for each in values_of(run, field))
                if not values_of(run, field) or any(each is not False for each in tried):
                    return question_for(run, field, defaults[field.name])
        for fact in (each for each in _assumed(journal, run) if each.name not in {*given, *asked}):
            if Cell("fact", "", fact.name) in reads:
                worlds = (_with_fact(run, fact.name, each) for each in values_of(run, fact))
                if any(_holds(each, copy, condition, data) is not False for each in worlds):
                    return question_for(run, fact, run.facts.get(fact.name))
    return None


def _conditions(run: Run, moment: Moment) -> Iterator[tuple[Copy, Expression]]:
    for copy in run.copies.values():
        behaviour = run.pack.meaning.behaviour(copy.rule)
        for clause in behaviour.clauses if behaviour.listens(copy.status) else ():
            if clause.moment == moment.name and clause.condition:
                yield copy, clause.condition


def _defaults(run: Run, moment: Moment) -> dict[str, t.Value]:
    """Those that are fixed, and that the engine would take without asking."""
    variables = (each for each in run.pack.meaning.moments[moment.name].variables if not each.field.asked)
    return {each.name: found[0] for each in variables if each.usually and (found := constant(each.usually))}


def _holds(run: Run, copy: Copy, condition: Expression, data: dict[str, t.Value]) -> bool | None:
    """None if that takes a question or dice."""
    frame = frame_of(run, copy, run.player)
    frame.data = dict(data)
    try:
        return bool(run.program.expression(condition)(frame))
    except (Open, Refusal):
        return None


def _with_fact(run: Run, name: str, value: t.Value) -> Run:
    return Run(run.program, replace(run.state(), facts={**run.facts, name: value}), Inputs(), run.player)


def values_of(run: Run, field: Field) -> list[t.Value]:
    return [True, False] if field.type == t.YES_NO else [each.value for each in options(run, field.type)]


def _assumed(journal: Journal, run: Run) -> Iterator[Field]:
    """The facts that a moment states with a fixed default, where the player has not said since what they are."""
    pack = run.pack
    for moment in pack.moments.values() if not pack.players else ():
        for name in _defaults(run, moment):
            if not getattr(moment.field(name), "type", "") and not _was_stated(journal, moment, name):
                yield pack.facts[name]


def _was_stated(journal: Journal, moment: Moment, fact: str) -> bool:
    latest = journal.position.latest
    for _ in range(_LOOK_BACK):
        if not latest:
            break
        request = latest.request
        if request["op"] == "next" or fact in request.get("facts", ()):
            return True
        if request.get("moment") == moment.name:
            return fact in request.get("data", ())
        latest = journal.pages.position(latest.before).latest
    return False


def question_for(run: Run, field: Field, default: t.Value, subject: Subject | None = None) -> Question:
    text, choices = (subject or Subject(field)).question, options(run, field.type)
    return Question("fact", HoldWanted(), name=field.name, type=field.type, default=default, options=choices, text=text)
