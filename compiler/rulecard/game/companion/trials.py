"""What a player may do, found by trying it. The step is pure, so a trial changes nothing."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rulecard.engine.clauses import frames
from rulecard.engine.grid import boards_of
from rulecard.engine.notes import Forbidden
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Handler, Inputs, Run, Unknown
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done, Refused, step
from rulecard.game.actions import Signal
from rulecard.game.values import options
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.statements import Refuse
from rulecard.model.expressions import Nothing
from rulecard.model.meaning.footprints import Cell
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field, Moment

Data = Mapping[str, Any]
MOST_TRIALS = 20_000  # for one screen; past that, what is left untried is taken to be allowed


class Trials:
    """One player's trials. What is hidden from him is unknown to them, so they can't tell of it."""

    def __init__(self, run: Run, viewer: str = "") -> None:
        """With a `viewer`, they know only what he does."""
        self.pack, self.player, self.state = run.pack, run.player, _as_known(run, viewer or run.player)
        self.run = Run(run.program, self.state, Inputs(), run.player, narrate=False)
        self._tried = 0

    def after(self, state: State) -> "Trials":
        return Trials(Run(self.run.program, state, Inputs(), self.player))

    def outcome(self, moment: Moment, data: Data) -> Done | Asked | Refused:
        self._tried += 1
        sender = "" if isinstance(moment.actor, Nothing) else self.player
        return step(self.pack, self.state, Signal(moment.name, data), Inputs(), sender, narrate=False)

    def allows(self, moment: Moment, data: Data) -> bool:
        return self._tried > MOST_TRIALS or not isinstance(self.outcome(moment, data), Refused)

    def may_be(self, moment: Moment, condition: e.Expression, value: bool) -> bool:
        """Whether a condition of the moment's clauses could have this value, were the player to signal it now."""
        reads = self.pack.meaning.footprints.of(condition).reads
        known, self.run.operations = self._with_actor(moment, {}), 0
        if any(cell.part == "moment" and cell.name not in known for cell in reads):
            return True
        with suppress(Open, Refusal, Unknown, KeyError):  # KeyError: it speaks of a name that the clause binds
            return bool(self.run.program.expression(condition)(Frame(self.run, data=known))) == value
        return True

    def needed(self, moment: Moment, data: Data) -> list[Field]:
        """The fields that the player has yet to give."""
        given = self._with_actor(moment, data)
        return [each for each in moment.fields if each.must_be_given and each.name not in given]

    def values(self, kind: str) -> list[t.Value]:
        if kind != t.SPACE:
            return [each.value for each in options(self.run, kind)]
        with suppress(Open, Refusal):
            return list(boards_of(self.run).spaces) if self.pack.grid else []
        return []

    def is_open(self, moment: Moment, data: Data) -> bool:
        """Whether the rest could be given so that it is allowed. Spaces, numbers and lists are too many to try."""
        if not (needed := self.needed(moment, data)):
            return self.allows(moment, data)
        if self._rules_out(moment, data):
            return False
        field = needed[0]
        if len(needed) == 1 and field.type == t.SPACE:
            return not any(self._refuses_all(moment, data, field, each) for each in self.values(t.SPACE)[-1:])
        if self._tried > MOST_TRIALS or (field.type not in self.pack.things and field.type not in self.pack.scales):
            return True
        return any(self.is_open(moment, {**data, field.name: each}) for each in self.values(field.type))

    def _refuses_all(self, moment: Moment, data: Data, field: Field, value: t.Value) -> bool:
        """Whether one value is refused outright, for a reason that reads no field but those in `data`."""
        outcome = self.outcome(moment, {**data, field.name: value})
        if not isinstance(outcome, Refused) or not isinstance(outcome.note, Forbidden):
            return False
        meaning, given = self.pack.meaning, self._with_actor(moment, data)
        for clause in (each.clause for each in meaning.standing_clauses(moment.name)):
            if any(isinstance(each, Refuse) and each.condition is outcome.note.condition for each in clause.body):
                reads = meaning.footprints.of(outcome.note.condition, clause.condition).reads
                return all(cell.part != "moment" or cell.name in given for cell in reads)
        return False

    def _with_actor(self, moment: Moment, data: Data) -> dict[str, Any]:
        actor = self.pack.meaning.moments[moment.name].actor
        return {actor.name: self.player, **data} if isinstance(actor, e.MomentField) and self.player else dict(data)

    def _rules_out(self, moment: Moment, data: Data) -> bool:
        """Whether it is refused for a reason that needs none of the fields that are missing."""
        run, known, actor = self.run, self._with_actor(moment, data), self.pack.meaning.moments[moment.name].actor
        run.operations, self._tried = 0, self._tried + 1
        if actor and self.player and not isinstance(moment.actor, Nothing):
            with suppress(Open, Refusal):
                if run.program.expression(actor)(Frame(run, data=dict(known))) != self.player:
                    return True
        for handler, reason in _first_refusals(run, moment):
            with suppress(Open, Refusal):
                tests = [each for each in (handler.applies, handler.condition, run.program.expression(reason)) if each]
                if any(
                    all(test(frame) for test in tests) for frame in frames(run, handler, dict(known), run.player, 0)
                ):
                    return True
        return False


def _as_known(run: Run, player: str) -> State:
    """Of each thing that is hidden from the player, only whose it is."""
    state, things = run.state(), dict(run.things)
    for name, thing in run.things.items():
        if run.hidden(name, player):
            keeper = run.pack.things[thing.kind].secret_to
            things[name] = thing._replace(fields={keeper: thing.fields[keeper]})
    return replace(state, things=things)


def _first_refusals(run: Run, moment: Moment) -> list[tuple[Handler, e.Expression]]:
    """Kept with the pack, in the way that its cached look-ups are."""
    found: dict[str, list[tuple[Handler, e.Expression]]] = vars(run.pack).setdefault("_first_refusals", {})
    if moment.name not in found:
        found[moment.name] = list(_refusals(run.pack, moment, [each for each, _ in run.program.standing(moment.name)]))
    return found[moment.name]


def _refusals(pack: Pack, moment: Moment, handlers: list[Handler]) -> Iterator[tuple[Handler, e.Expression]]:
    """Each reason for a refusal that goes by the game as it stands, before the moment has changed anything."""
    if moment.only_if or pack.meaning.periods_started_by(moment.name):
        return
    footprints = pack.meaning.footprints
    changed = {Cell("fact", "", each.name) for each in moment.fields if not each.type}
    for handler in sorted(handlers, key=lambda each: each.rank):
        applies = pack.meaning.behaviour(handler.rule.name).applies
        for statement in handler.clause.body:
            for reason in e.operands(statement.condition, "or") if isinstance(statement, Refuse) else ():
                if not footprints.of(reason, handler.clause.condition, applies).reads & changed:
                    yield handler, reason
            changed |= footprints.of(statement).writes
