"""A pack made ready to run: clauses compiled once, rules indexed by moment, and rows by roll.

A program holds no game state, so threads can share one.
"""

from bisect import bisect_right

from rulecard.engine import moments, periods
from rulecard.engine.clauses import Data
from rulecard.engine.effects import Cause
from rulecard.engine.expressions import Expressions
from rulecard.engine.grid import boards_of
from rulecard.engine.moments import Happen
from rulecard.engine.notes import PassedOver
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Arrival, Code, CompiledRule, Condition, Frame, Handler, Inputs, Queue, Run
from rulecard.engine.source import Source
from rulecard.engine.state import State
from rulecard.engine.statements import Statements, size_of
from rulecard.model.checked.expressions import Expression
from rulecard.model.checked.sequences import Step
from rulecard.model.diagnostics import Place
from rulecard.model.pack import Pack
from rulecard.model.rules import ARRIVAL, Rule


class CompiledPack:
    """The `Program` of a pack."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.meaning = meaning = pack.meaning
        self.has_secrets = any(thing.secret_to for thing in pack.things.values())
        self.guards_secrets = self.has_secrets and pack.edition > 1  # their dice and their places in lists too
        self.ordered_fields = meaning.ordered_fields
        self.always_awaited = frozenset[str]().union(*(meaning.behaviour(name).triggers for name in meaning.standing))
        self.expressions = Expressions(pack)
        self.statements = Statements(self.expressions)
        self._scripted = Statements(self.expressions, scripted=True)
        self._first_state: State | None = None
        self._rules: dict[str, CompiledRule] = {}
        self._standing: dict[str, Queue] = {}
        self._scripts: dict[str, Code] = {}
        self._steps: dict[tuple[str, str], Code] = {}
        self._table_dice: dict[str, Code] = {}
        self._expressions: dict[int, tuple[Expression, Code]] = {}
        self._rows: dict[tuple[str, int | None], tuple[list[float], list[Rule]]] = {}

    def expression(self, node: Expression) -> Code:
        """For an expression that is part of the pack."""
        if id(node) not in self._expressions:
            self._expressions[id(node)] = node, self.expressions.compile(node)
        return self._expressions[id(node)][1]

    def rule(self, name: str) -> CompiledRule:
        return self._rules.get(name) or self._rules.setdefault(name, self._compile_rule(name))

    def _compile_rule(self, name: str) -> CompiledRule:
        def optional(node: Expression | None) -> Code | None:
            return self.expressions.compile(node) if node else None

        behaviour = self.pack.meaning.behaviour(name)
        rule, applies = behaviour.rule, optional(behaviour.applies)
        handlers: dict[str, list[Handler]] = {}
        for number, clause in enumerate(behaviour.clauses):
            rank, size = self.pack.meaning.rank(name, number), size_of(clause.body)
            condition, body = optional(clause.condition), self.statements.block(clause.body)
            handler = Handler(rule, clause, number, rank, size, applies, condition, body)
            handlers.setdefault(clause.trigger, []).append(handler)
        starts_when, lasts_until = (
            Condition(self.expressions.compile(each.condition), self.expressions.of_facts(each.condition))
            if each and each.condition
            else None
            for each in (behaviour.starts, behaviour.lasts)
        )
        return CompiledRule(
            behaviour,
            starts_when,
            lasts_until,
            handlers,
            self.pack.meaning.sharing_history(name),
            self.always_awaited.union(handlers).intersection(ARRIVAL),
            Cause(name, rule.ref, rule.title, rule.at.file, rule.at.line),
            PassedOver("row", name),
        )

    def standing(self, trigger: str) -> Queue:
        """The clauses of rules, options and abilities, in the order of the rules."""
        if trigger not in self._standing:
            meaning = self.pack.meaning
            names = (name for name in meaning.standing if trigger in meaning.behaviour(name).triggers)
            self._standing[trigger] = [(each, 0) for name in names for each in self.rule(name).handlers[trigger]]
        return self._standing[trigger]

    def script(self, name: str) -> Code:
        if name not in self._scripts:
            self._scripts[name] = self._scripted.block(self.pack.meaning.scripts[name].body)
        return self._scripts[name]

    def step(self, step: Step, script: str) -> Code:
        """As a player takes it or, given the name of one, as a script does."""
        if (key := (step.name, script)) not in self._steps:
            own = self.pack.meaning.scripts[script].steps if script else ()
            body = next((each.body for each in reversed(own) if each.name == step.name), step.body)
            self._steps[key] = (self._scripted if script else self.statements).block(body)
        return self._steps[key]

    def table_dice(self, name: str) -> Code:
        if name not in self._table_dice:
            lows = (span.low for row in self.pack.tables[name].rows for span in row.rolls)
            py = Source()
            dice = self.expressions.in_ranges(py, self.pack.meaning.table_dice[name], lows)
            self._table_dice[name] = py.function([f"return {dice}"])
        return self._table_dice[name]

    def row(self, table: str, roll: int, column: int | None = None) -> Rule:
        """A roll past either end reads as that end."""
        if not (index := self._rows.get((table, column))):
            rows = (self.pack.tables[table] if column is None else self.pack.tables[table].column(column)).rows
            spans = [(-float("inf") if span.low is None else span.low, row.name) for row in rows for span in row.rolls]
            spans.sort()
            index = self._rows[table, column] = [low for low, _ in spans], [self.pack.rules[name] for _, name in spans]
        lows, found = index
        return found[bisect_right(lows, roll, 1) - 1]

    def happen(self, moment: str) -> Happen:
        return self.statements.moment(moment)

    def answer(self, run: Run, trigger: str, queue: Queue, data: Data, actor: str, arrival: Arrival | None) -> None:
        """Exact odds put their own in place of this, to merge equal states between one clause and the next."""
        moments.answer(run, trigger, queue, data, actor, arrival)

    def first_state(self) -> State:
        if not self._first_state:
            periods.new_game(frame := self._first_frame())
            self._first_state = frame.run.state()
        return self._first_state

    def starting_fault(self) -> tuple[Refusal, Place] | None:
        """Why a new game can't be set up, and where."""
        frame = self._first_frame()
        try:
            periods.new_game(frame)
            if self.pack.grid:
                frame.at = self.pack.grid.at
                boards_of(frame.run)
        except Refusal as refusal:
            return refusal, frame.at
        return None

    def _first_frame(self) -> Frame:
        return Frame(Run(self, State(), Inputs(policy=lambda question: question.default), narrate=False))


def program_of(pack: Pack) -> CompiledPack:
    """Kept with the pack, in the way that its cached look-ups are."""
    program: CompiledPack = pack.__dict__.get("_program") or pack.__dict__.setdefault("_program", CompiledPack(pack))
    return program
