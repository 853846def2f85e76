"""Lets the rules answer a moment, in the declared order, and lets watching rules react."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rulecard.engine import periods
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Arrival, Frame, Run
from rulecard.engine.slots import Slot, read
from rulecard.engine.state import Copy
from rulecard.engine.values import collection, words_for
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.rules import WATCH
from rulecard.model.vocabulary import Moment

if TYPE_CHECKING:
    from rulecard.engine.program import Handler, Program

Data = dict[str, t.Value]


@dataclass(frozen=True)
class Moments:
    program: "Program"

    def happen(self, run: Run, name: str, data: Data, actor: str, requested: bool = False) -> None:
        """`data` holds the fields that were given, and ends up holding them all, as the rules left them."""
        moment, frame = run.pack.moments[name], Frame(run, data=data, actor=actor)
        run.nested += 1
        if run.nested > limits.CHAINED_ROLLS:
            raise Refusal(
                "limit",
                f"One moment has led to another past the limit of {limits.CHAINED_ROLLS}, most lately `{name}`.",
            )
        for field in moment.fields:
            if field.name not in data and not field.asked and (default := field.usually or field.starts):
                data[field.name] = self.program.expression(default)(frame)
        if moment.actor:
            actor = self._actor(frame, moment, requested) or actor
        newest, started = run.gained, periods.periods_started_by(run.pack, name)
        if started:
            periods.reset(run, started)
        for field in moment.fields:
            if not field.type and field.name in data:
                run.write(field.name, data.pop(field.name))
        late, answered = self._begin(run, moment, started, actor) if started else ([], set())
        self.notify(
            run, name, data, actor, listening=lambda copy: copy.serial <= newest and copy.serial not in answered
        )
        for serial in late:
            if (copy := run.copies.get(serial)) and copy.status == "waiting":
                self.program.lifecycle.drop(run, copy, "lapsed")
        run.nested -= 1

    def _actor(self, frame: Frame, moment: Moment, requested: bool) -> str:
        run = frame.run
        assert moment.actor
        actor = self.program.expression(moment.actor)(frame)
        if requested and run.player and actor != run.player:
            whose = f"{words_for(run, actor, moment.actor.type)} or " if actor else ""
            raise Refusal("not-yours", f"Only {whose}the game master can signal that `{moment.name}`.")
        return str(actor or "")

    def _begin(self, run: Run, moment: Moment, started: list[str], actor: str) -> tuple[list[int], set[int]]:
        """End and start the rules that go by these periods.

        Gives the copies whose wait is over but that this very moment may yet trigger, and those that have
        answered it with their `on start` clause.
        """
        lifecycle, late, answered = self.program.lifecycle, [], set()
        for period in started:
            run.periods[period] = run.periods.get(period, 0) + 1
        afresh = run.pack.longest_period in started
        for copy in list(run.copies.values()):
            ready = self.program.ready(copy.rule)
            kept = ready.behaviour.lasts and ready.behaviour.lasts.how == "forever"
            due = copy.period in started and run.periods[copy.period] >= copy.until
            if copy.serial not in run.copies or (afresh and kept):
                continue
            if afresh:
                in_force = copy.status == "active" and not any(each.once for each in ready.behaviour.clauses)
                lifecycle.drop(run, copy, "spent" if in_force else "lapsed")
            elif due and copy.status == "active":
                lifecycle.spend(run, copy.serial, actor)
            elif due and self.listens(copy) and moment.name in ready.handlers:
                late.append(copy.serial)
            elif due:
                lifecycle.drop(run, copy, "lapsed")
        if afresh:
            run.spent.clear()
            run.raised.clear()
        for copy in list(run.copies.values()):
            ready = self.program.ready(copy.rule)
            if (
                run.copies.get(copy.serial) == copy
                and copy.status != "active"
                and ready.behaviour.starts.period in started
            ):
                lifecycle.start(run, copy.serial, actor)
                answered |= {copy.serial} if "start" in ready.handlers else set()
        return late, answered

    def listens(self, copy: Copy) -> bool:
        return copy.status == "active" or self.program.ready(copy.rule).behaviour.starts.how == "when needed"

    def notify(
        self,
        run: Run,
        name: str,
        data: Data,
        actor: str,
        arrival: Arrival | None = None,
        listening: Callable[[Copy], bool] | None = None,
    ) -> None:
        """Within a stage: standing rules, then abilities, then gained rules, the first gained first."""
        queue = [(handler, 0) for handler in self.program.standing.get(name, ())]
        for copy in run.copies.values():
            handlers = self.program.ready(copy.rule).handlers.get(name)
            if handlers and self.listens(copy) and (listening is None or listening(copy)):
                queue += [(handler, copy.serial) for handler in handlers]
        queue.sort(key=lambda pair: pair[0].stage)
        moment = run.pack.moments.get(name)
        only_if = self.program.expression(moment.only_if) if moment and moment.only_if else None
        for handler, serial in queue:
            for frame in self.frames(run, handler, data, actor, serial):
                frame.arrival = arrival
                if (not serial or serial in run.copies) and (only_if is None or only_if(frame)):
                    self.fire(frame, handler)
                if arrival and arrival.diverted:
                    return

    def frames(self, run: Run, handler: "Handler", data: Data, actor: str, serial: int) -> Iterator[Frame]:
        """One for a rule that is in force; for an ability, one for each thing in play that bears it."""
        rule, bearers = handler.rule.rule, run.pack.bearers
        if rule.kind != "ability":
            if rule.kind != "option" or run.values[rule.name]:
                frame = Frame(run, rule, data, actor, serial)
                frame.locals["this"] = rule.name
                yield frame
            return
        assert bearers
        field, role = bearers.field_of_type(t.list_of(t.ABILITY)), handler.clause.role
        assert field
        for bearer in (data.get(role),) if role else collection(run, bearers):
            run.count()
            if bearer in collection(run, bearers):
                frame = Frame(run, rule, data, actor)
                abilities = read(frame, Slot(field, f"{bearer}.{field.name}", str(bearer), bearers))
                if abilities and isinstance(abilities, tuple) and rule.name in self.program.with_included(abilities):
                    frame.locals["bearer"] = bearer
                    yield frame

    def applies(self, frame: Frame, handler: "Handler") -> bool:
        frame.run.count()
        frame.at = handler.clause.at
        holds = all(condition is None or condition(frame) for condition in (handler.rule.applies, handler.condition))
        if not holds:
            frame.tell_of_dice(": nothing happens")
        return holds

    def act(self, frame: Frame, handler: "Handler") -> None:
        run = frame.run
        outer, run.folded = run.folded, None
        handler.body(frame)
        frame.tell_of_dice()
        run.folded = outer

    def fire(self, frame: Frame, handler: "Handler") -> bool:
        """Run a clause in play if its condition holds, starting or spending its rule as need be."""
        run, lifecycle = frame.run, self.program.lifecycle
        if not self.applies(frame, handler):
            return False
        if (copy := run.copies.get(frame.copy)) and copy.status != "active":
            lifecycle.start(run, copy.serial, frame.actor, quietly=handler.clause.once)
            if frame.copy not in run.copies:
                return True
        if handler.clause.once:
            if frame.copy in run.acting:  # a `once` clause can't set itself off
                return False
            run.acting.add(frame.copy)
        self.act(frame, handler)
        if handler.clause.once:
            lifecycle.spend(run, frame.copy, frame.actor)
        return True

    def finish_request(self, run: Run) -> None:
        """For a script, whose every request may have a chain of its own."""
        self.settle(run)
        run.chained = 0

    def settle(self, run: Run) -> None:
        """Let the rules that watch the game react, until none does."""
        while self._react(run):
            run.count()

    def _react(self, run: Run) -> bool:
        lifecycle, reacted = self.program.lifecycle, False
        watching = [(handler, 0) for handler in self.program.standing.get(WATCH, ())]
        for serial in list(run.copies):
            if not (copy := run.copies.get(serial)):
                continue
            ready = self.program.ready(copy.rule)
            trigger = ready.lasts_until if copy.status == "active" else ready.starts_when
            if trigger and trigger(lifecycle.frame(run, copy, "")):
                (lifecycle.spend if copy.status == "active" else lifecycle.start)(run, serial, run.player)
                reacted = True
            elif WATCH in ready.handlers and self.listens(copy):
                watching += [(handler, serial) for handler in ready.handlers[WATCH]]
        for handler, serial in watching:
            for frame in self.frames(run, handler, {}, "", serial):
                key = f"{serial or handler.rule.rule.name} {frame.locals.get('bearer', '')} {handler.number}"
                if key in run.raised:
                    if not self.applies(frame, handler):
                        run.raised.discard(key)
                elif (not serial or serial in run.copies) and self.fire(frame, handler):
                    run.raised |= {key} if not serial or serial in run.copies else set()
                    reacted = True
        return reacted
