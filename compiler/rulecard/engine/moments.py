"""Lets the rules answer a moment, in the declared order, and lets watching rules react."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rulecard.engine import periods
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Arrival, Frame, Run
from rulecard.engine.slots import Slot, read
from rulecard.engine.state import Copy
from rulecard.engine.values import collection, words_for
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.expressions import Expression, Nothing, constant
from rulecard.model.records import record
from rulecard.model.rules import WATCH
from rulecard.model.vocabulary import Moment

if TYPE_CHECKING:
    from rulecard.engine.program import Handler, Program

Data = dict[str, t.Value]


Happen = Callable[[Run, Data, str], Data]


def _defaults(moment: Moment) -> dict[str, Expression]:
    return {each.name: node for each in moment.fields if not each.asked and (node := each.usually or each.starts)}


def _fixed_fields(moment: Moment) -> Data:
    return {name: found[0] for name, node in _defaults(moment).items() if (found := constant(node))}


@record
class Moments:
    program: "Program"

    def compile(self, name: str) -> Happen:
        """It takes the fields that were given, and gives them all, as the rules left them."""
        program, moment = self.program, self.program.pack.moments[name]
        fixed = _fixed_fields(moment)
        worked_out = [(name, program.expression(node)) for name, node in _defaults(moment).items() if name not in fixed]
        stated = [field.name for field in moment.fields if not field.type]
        started = periods.periods_started_by(program.pack, name)
        reset = periods.reset_by(program.pack, started) if started else None
        is_plain = not (moment.actor or started or stated)

        def happen(run: Run, given: Data, actor: str) -> Data:
            data = fixed | given
            if worked_out:
                frame = None
                for field, default in worked_out:
                    if field not in data:
                        data[field] = default(frame := frame or Frame(run, None, data, actor))
            if is_plain and name not in run.awaited:
                return data
            run.nested += 1
            if run.nested > limits.CHAINED_ROLLS:
                most = limits.CHAINED_ROLLS
                raise Refusal("limit", f"One moment has led to another past the limit of {most}, most lately `{name}`.")
            if moment.actor:
                actor = self._actor(Frame(run, None, data, actor), moment) or actor
            if reset:
                periods.reset(run, reset)
            for field in stated:
                if field in data and (value := data.pop(field)) != run.values.get(field, ...):
                    run.write(field, value)
            if started:
                self._begin(run, moment, started, data, actor)
            else:
                self.notify(run, name, data, actor)
            run.nested -= 1
            return data

        return happen

    def if_idle(self, name: str) -> Data | None:
        """The moment's usual fields, if nothing comes of it unless a rule answers it."""
        moment = self.program.pack.moments[name]
        does_more = (
            moment.actor
            or periods.periods_started_by(self.program.pack, name)
            or any(not each.type or not constant(each.usually or each.starts or Nothing()) for each in moment.fields)
        )
        return None if does_more else _fixed_fields(moment)

    def _actor(self, frame: Frame, moment: Moment) -> str:
        run = frame.run
        assert moment.actor
        actor = self.program.expression(moment.actor)(frame)
        if run.nested == 1 and run.requested and run.player and actor != run.player:
            whose = f"{words_for(run, actor, moment.actor.type)} or " if actor else ""
            raise Refusal("not-yours", f"Only {whose}the game master can signal that `{moment.name}`.")
        return str(actor or "")

    def _begin(self, run: Run, moment: Moment, started: list[str], data: Data, actor: str) -> None:
        """A moment that starts periods first ends and starts the rules that go by them."""
        run.periods = counts = dict(run.periods)
        for period in started:
            counts[period] = counts.get(period, 0) + 1
        newest = run.gained
        late, answered = self._turn_over(run, moment, started, actor) if run.copies else ((), ())
        if run.pack.longest_period in started:
            run.spent, run.raised = {}, frozenset()
        if moment.name in run.awaited:
            self.notify(
                run, moment.name, data, actor, None, lambda copy: copy.serial <= newest and copy.serial not in answered
            )
        for serial in late:
            if (copy := run.copies.get(serial)) and copy.status == "waiting":
                self.program.lifecycle.drop(run, copy, "lapsed")

    def _turn_over(self, run: Run, moment: Moment, started: list[str], actor: str) -> tuple[list[int], set[int]]:
        """Gives the copies whose wait is over but that this very moment may yet trigger, and those that have
        answered it with their `on start` clause.
        """
        lifecycle, late, answered = self.program.lifecycle, [], set()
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
            run.spent = {}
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
        if not queue:
            return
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
        frame.run.count(handler.size)
        frame.at = handler.clause.at
        applies, condition = handler.rule.applies, handler.condition
        holds = bool((applies is None or applies(frame)) and (condition is None or condition(frame)))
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
            run.acting |= {frame.copy}
        self.act(frame, handler)
        if handler.clause.once:
            lifecycle.spend(run, frame.copy, frame.actor)
        return True

    def settle(self, run: Run) -> None:
        """Let the rules that watch the game react, until none does."""
        while run.stirred:
            run.stirred = False
            if WATCH in run.awaited and self._react(run):
                run.count()
                run.stirred = True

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
                        run.raised -= {key}
                elif (not serial or serial in run.copies) and self.fire(frame, handler):
                    run.raised |= {key} if not serial or serial in run.copies else set()
                    reacted = True
        return reacted
