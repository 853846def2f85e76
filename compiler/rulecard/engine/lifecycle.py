"""One life for every drawn rule: drawn, then repeated or gained; pending or waiting; active; spent or lapsed."""

from typing import TYPE_CHECKING, Literal

from rulecard.engine.effects import Drawn, Ignored, StatusChanged
from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Arrival, Frame, Run
from rulecard.engine.state import Copy
from rulecard.engine.values import accept, unknown_name
from rulecard.model import limits
from rulecard.model.records import record
from rulecard.model.rules import BEFORE_ROLL, WATCH, Rule
from rulecard.model.statements import Terms
from rulecard.model.types import YES_NO, Value
from rulecard.wording import english

if TYPE_CHECKING:
    from rulecard.engine.program import Program, Ready

_NEWS = {"pending": "is held", "waiting": "is waiting", "active": "is in force", "spent": "is over", "lapsed": "lapses"}


@record
class Lifecycle:
    program: "Program"

    # ---- Arriving

    def roll_table(self, run: Run, name: str, terms: Terms | None, actor: str) -> None:
        table, arrival = run.pack.tables[name], Arrival(terms, f"the roll on {run.pack.tables[name].title}")
        self.program.moments.notify(run, f"{BEFORE_ROLL} {name}", {}, actor, arrival)
        if arrival.diverted:
            return
        self._lengthen_chain(run, table.title)
        frame = Frame(run, actor=actor)
        frame.purpose = f" on {table.title}"
        result = self.program.table_dice(name)(frame) or 0
        self._arrive(run, self.program.row(name, result), terms, actor, english.number(result))

    def draw(self, run: Run, name: Value, terms: Terms | None, actor: str) -> None:
        row = run.pack.rules.get(str(name))
        if row and row.kind == "row":
            self._lengthen_chain(run, row.title)
            self._arrive(run, row, terms, actor, english.rolls(row.rolls))

    def _lengthen_chain(self, run: Run, title: str) -> None:
        run.chained += 1
        if run.chained > limits.CHAINED_ROLLS:
            most = limits.CHAINED_ROLLS
            raise Refusal("limit", f"Rolls lead to further rolls ({title}) past the limit of {most} chained rolls.")

    def _arrive(self, run: Run, row: Rule, terms: Terms | None, actor: str, roll: str) -> None:
        ready, frame = self.program.ready(row.name), Frame(run, row, actor=actor)
        repeats = "repeat" in ready.handlers
        data: dict[str, Value] = {"repeated": bool(self.program.statuses(run, row.name))}
        table = run.pack.tables[row.table]
        text = frame.words(lambda: f"{table.title}, {roll}: {row.title}")
        run.effects.append(Drawn(frame.cause(), text, row.table))
        arrival = Arrival(terms, row.title)
        if self._diverted(run, ready, "draw", data, actor, arrival):
            return
        if data["repeated"]:
            arrival.name = f"the repeat of {row.title}"
            history = ready.behaviour.history
            first = next((each.serial for each in run.copies.values() if self.program.history(each.rule) == history), 0)
            if self._diverted(run, ready, "repeat", {}, actor, arrival, first) or repeats:
                if not first and ready.behaviour.memory:
                    run.forget_under({"0"})  # the first copy is spent, so there is nowhere to keep what was noted
                return
        run.gained += 1
        if not self._diverted(run, ready, "gain", {}, actor, arrival, serial := run.gained):
            self._gain(run, ready, Copy(serial, row.name, "waiting"), arrival, actor)

    def _diverted(
        self,
        run: Run,
        ready: "Ready",
        moment: str,
        data: dict[str, Value],
        actor: str,
        arrival: Arrival,
        serial: int = 0,
    ) -> bool:
        """Run the clauses of one step on the way in: the standing rules', then the table's, the tags' and the row's."""
        for handler in (*self.program.standing.get(moment, ()), *ready.handlers.get(moment, ())):
            for frame in self.program.moments.frames(run, handler, data, actor, serial if handler.rule is ready else 0):
                frame.locals["this"], frame.arrival = ready.rule.name, arrival
                if self.program.moments.applies(frame, handler):
                    self.program.moments.act(frame, handler)
                if arrival.diverted:
                    return True
        return False

    def _gain(self, run: Run, ready: "Ready", copy: Copy, arrival: Arrival, actor: str) -> None:
        behaviour, terms = ready.behaviour, arrival.terms or Terms()
        if self._can_start(run, ready, copy, actor):
            run.keep(copy)
            if behaviour.starts.how != "when needed":
                self.start(run, copy.serial, actor, news=True)
            return
        if behaviour.slots and not terms.no_hold:
            held = [
                each
                for each in run.copies.values()
                if each.status == "pending" and self.program.ready(each.rule).behaviour.slots == behaviour.slots
            ]
            if len(held) >= run.pack.slots[behaviour.slots].count:
                if self._diverted(run, ready, "no_slot", {}, actor, arrival, copy.serial):
                    return
            elif self._holds(run, ready, actor):
                self._become(run, copy._replace(status="pending"), news=True)
                return
        period = "" if behaviour.starts.how == "next" else terms.waits or behaviour.waits
        self._become(run, copy._replace(period=period, until=run.periods.get(period, 0) + 1), news=True)

    def _can_start(self, run: Run, ready: "Ready", copy: Copy, actor: str) -> bool:
        frame = self.frame(run, copy, actor)
        if ready.starts_when:
            return bool(ready.starts_when(frame))
        if ready.behaviour.starts.how == "when needed":
            return any(self.program.moments.applies(frame, handler) for handler in ready.handlers.get(WATCH, ()))
        return ready.behaviour.starts.how == "at once"

    def _holds(self, run: Run, ready: "Ready", actor: str) -> bool:
        rule = ready.rule
        answer = run.answer(
            lambda: Question(
                "hold",
                f"{rule.title} can't act yet. Hold it until it can?",
                actor,
                name=rule.name,
                ref=rule.ref,
                default=True,
            )
        )
        return bool(accept(run, YES_NO, answer, "The answer", "bad-answer"))

    # ---- Starting and ending

    def frame(self, run: Run, copy: Copy, actor: str) -> Frame:
        frame = Frame(run, run.pack.rules[copy.rule], actor=actor, copy=copy.serial)
        frame.locals["this"] = copy.rule
        return frame

    def start(self, run: Run, serial: int, actor: str, news: bool = False, quietly: bool = False) -> None:
        copy = run.copies[serial]
        ready = self.program.ready(copy.rule)
        lasts = ready.behaviour.lasts
        period = lasts.period if lasts else ""
        copy = Copy(serial, copy.rule, "active", period, run.periods.get(period, 0) + 1 + (lasts.more if lasts else 0))
        if quietly or not ready.behaviour.lingers:
            run.keep(copy)
        else:
            self._become(run, copy, news)
        self._own_clauses(run, copy, "start", actor)
        if serial in run.copies and (
            not ready.behaviour.lingers or (ready.lasts_until and ready.lasts_until(self.frame(run, copy, actor)))
        ):
            self.spend(run, serial, actor)

    def _own_clauses(self, run: Run, copy: Copy, moment: str, actor: str) -> None:
        for handler in self.program.ready(copy.rule).handlers.get(moment, ()):
            if copy.serial in run.copies and self.program.moments.applies(
                frame := self.frame(run, copy, actor), handler
            ):
                self.program.moments.act(frame, handler)

    def spend(self, run: Run, serial: int, actor: str) -> None:
        if (copy := run.copies.get(serial)) and serial not in run.ending:
            run.ending |= {serial}
            self._own_clauses(run, copy, "end", actor)
            if serial in run.copies:
                run.spent = {**run.spent, copy.rule: run.spent.get(copy.rule, 0) + 1}
                self.drop(run, copy, "spent")

    def drop(self, run: Run, copy: Copy, status: Literal["spent", "lapsed"]) -> None:
        del run.copies[copy.serial]
        run.stirred = True
        behaviour = self.program.ready(copy.rule).behaviour
        if behaviour.memory:
            run.forget_under({str(copy.serial)})
        if run.raised:
            run.raised -= {key for key in run.raised if key.startswith(f"{copy.serial} ")}
        frame = Frame(run, behaviour.rule)
        news = "is used up" if status == "spent" and any(each.once for each in behaviour.clauses) else _NEWS[status]
        # A row that is only a title has nothing more to say than its draw did.
        text = frame.words(lambda: f"{behaviour.rule.title} {news}") if behaviour.lingers else ""
        run.effects.append(StatusChanged(frame.cause(), text, status, copy))

    def _become(self, run: Run, copy: Copy, news: bool) -> None:
        """With `news`, the rule has just been gained, and the player is told all that it says."""
        run.keep(copy)
        ready = self.program.ready(copy.rule)
        frame = Frame(run, ready.rule)
        for_now = (
            f", for this {english.spaced(copy.period)} only"
            if copy.status == "waiting" and copy.period not in ("", run.pack.longest_period)
            else ""
        )
        text = frame.words(
            lambda: (
                f"{ready.rule.title} {_NEWS[copy.status]}{for_now}" + (f". {ready.text}" if news and ready.text else "")
            )
        )
        run.effects.append(StatusChanged(frame.cause(), text, copy.status, copy))

    def ignore(self, frame: Frame) -> None:
        if arrival := frame.arrival:
            arrival.diverted = True
            frame.run.effects.append(Ignored(frame.cause(), frame.words(lambda: f"ignore {arrival.name}")))
        elif copy := frame.run.copies.get(frame.copy):
            self.drop(frame.run, copy, "lapsed")

    def end(self, frame: Frame) -> None:
        if frame.arrival and frame.copy not in frame.run.copies:
            self.ignore(frame)
        self.spend(frame.run, frame.copy, frame.actor)

    def use(self, run: Run, name: str) -> None:
        """Spend something that the player holds."""
        for copy in list(run.copies.values()):
            ready = self.program.ready(copy.rule)
            if name in (ready.rule.name, ready.rule.ref) and self.program.moments.listens(copy):
                for handler in ready.handlers.get("use", ()):
                    if self.program.moments.fire(self.frame(run, copy, run.player), handler):
                        return
        rule = next((each for each in run.pack.rules.values() if name in (each.name, each.ref)), None)
        if rule is None:
            raise unknown_name("rule", name, [run.pack.rules[each.rule].ref for each in run.copies.values()])
        usable = "use" in self.program.ready(rule.name).handlers
        raise Refusal(
            "cannot-use",
            f"You have no {rule.title} that is ready to use." if usable else f"{rule.title} is not something to use.",
            rule.name,
        )
