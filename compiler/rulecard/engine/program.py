"""A pack made ready to run: clauses compiled once, rules indexed by moment, and rows by roll.

A program holds no game state, so threads can share one.
"""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rulecard.engine import grid, periods
from rulecard.engine.expressions import Code, Expressions
from rulecard.engine.lifecycle import Lifecycle
from rulecard.engine.moments import Happen, Moments
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.state import State
from rulecard.engine.statements import Statements, size_of
from rulecard.model import limits
from rulecard.model.behaviour import Behaviour, behaviour_of, settled
from rulecard.model.expressions import Expression
from rulecard.model.pack import Pack
from rulecard.model.rules import BEFORE_ROLL, WATCH, Clause, Rule
from rulecard.model.types import Value
from rulecard.wording.rules import rule_text

# Each chained roll is a dozen or two calls deep, and Python allows 1,000 unless told otherwise.
_STACK_DEPTH = limits.CHAINED_ROLLS * 50


class Handler(NamedTuple):
    rule: "Ready"
    clause: Clause
    number: int  # among the rule's clauses
    stage: int
    size: int  # in operations
    condition: Code | None
    body: Code


@dataclass(frozen=True, eq=False)
class Ready:
    """A rule, compiled."""

    program: "Program"
    behaviour: Behaviour
    starts_when: Code | None
    lasts_until: Code | None
    applies: Code | None

    @property
    def rule(self) -> Rule:
        return self.behaviour.rule

    @cached_property
    def text(self) -> str:
        return rule_text(self.program.pack, self.behaviour)

    @cached_property
    def awaits(self) -> frozenset[str]:
        watches = [WATCH] if self.starts_when or self.lasts_until else []
        return frozenset(map(_trigger, self.behaviour.clauses)).union(watches)

    @cached_property
    def handlers(self) -> dict[str, list[Handler]]:
        """By moment. A clause that comes before a roll is under "roll TABLE"."""
        program = self.program
        handlers: dict[str, list[Handler]] = {}
        for number, clause in enumerate(self.behaviour.clauses):
            moment = program.pack.moments.get(clause.moment)
            condition = program.compiler.compile(clause.condition) if clause.condition else None
            handler = Handler(
                self,
                clause,
                number,
                moment.stage_number(clause.stage) if moment else 0,
                size_of(clause.body),
                condition,
                program.statements.block(clause.body),
            )
            handlers.setdefault(_trigger(clause), []).append(handler)
        return handlers


def _trigger(clause: Clause) -> str:
    return f"{BEFORE_ROLL} {clause.table}" if clause.table else clause.moment


class Program:
    def __init__(self, pack: Pack) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_DEPTH))
        self.pack = pack
        self.has_secrets = any(thing.secret_to for thing in pack.things.values())
        self.compiler = Expressions(self)
        self.statements = Statements(self, self.compiler)
        self._scripted = Statements(self, self.compiler, scripted=True)
        self.lifecycle = Lifecycle(self)
        self.moments = Moments(self)
        self._ready: dict[str, Ready] = {}
        self._moments: dict[str, Happen] = {}
        self._parts: dict[tuple[str, str], Code] = {}
        self._expressions: dict[int, tuple[Expression, Code]] = {}
        self._rows: dict[str, tuple[list[float], list[Rule]]] = {}
        standing = (self.ready(name).awaits for name, rule in pack.rules.items() if rule.kind != "row")
        self.always_awaited = frozenset[str]().union(*standing)

    def ready(self, name: str) -> Ready:
        if name not in self._ready:
            behaviour = behaviour_of(self.pack, self.pack.rules[name])
            conditions = (behaviour.starts.condition, behaviour.lasts and behaviour.lasts.condition, behaviour.applies)
            self._ready[name] = Ready(
                self, behaviour, *(self.compiler.compile(each) if each else None for each in conditions)
            )
        return self._ready[name]

    def expression(self, node: Expression) -> Code:
        """For an expression that is part of the pack."""
        if id(node) not in self._expressions:
            self._expressions[id(node)] = node, self.compiler.compile(node)
        return self._expressions[id(node)][1]

    def definition(self, name: str) -> Code:
        return self._part("value", name, self.compiler.definition)

    def action(self, name: str, scripted: bool) -> Code:
        return self._part(f"action {scripted}", name, (self._scripted if scripted else self.statements).action)

    def script(self, name: str) -> Code:
        return self._part(
            "script", name, lambda _: self._scripted.block(settled(self.pack, self.pack.scripts[name]).body)
        )

    def moment(self, name: str) -> Happen:
        if name not in self._moments:
            self._moments[name] = self.moments.compile(name)
        return self._moments[name]

    @cached_property
    def first_state(self) -> State:
        run = Run(self, State({}), Inputs(policy=lambda question: question.default), narrate=False)
        periods.new_game(run)
        return run.state()

    def table_dice(self, name: str) -> Code:
        return self._part("table", name, self._table_dice)

    def _table_dice(self, name: str) -> Code:
        table = self.pack.tables[name]
        return self.compiler.told_apart(table.dice, (span.low for row in table.rows for span in row.rolls))

    def _part(self, kind: str, name: str, compile_part: Callable[[str], Code]) -> Code:
        if (kind, name) not in self._parts:
            self._parts[kind, name] = compile_part(name)
        return self._parts[kind, name]

    def row(self, table: str, roll: int) -> Rule:
        if table not in self._rows:
            spans = [
                (-float("inf") if span.low is None else span.low, row)
                for row in self.pack.tables[table].rows
                for span in row.rolls
            ]
            spans.sort(key=lambda pair: pair[0])
            self._rows[table] = [low for low, _ in spans], [row for _, row in spans]
        lows, rows = self._rows[table]
        return rows[bisect_right(lows, roll) - 1]

    @cached_property
    def standing(self) -> dict[str, list[Handler]]:
        """The clauses of rules, options and abilities, by moment. Names order them, because files must not."""
        handlers: dict[str, list[Handler]] = {}
        rules = [rule for rule in self.pack.rules.values() if rule.kind != "row"]
        for rule in sorted(rules, key=lambda rule: (rule.kind == "ability", rule.name)):
            for moment, found in self.ready(rule.name).handlers.items():
                handlers.setdefault(moment, []).extend(found)
        return handlers

    def with_included(self, abilities: Iterable[Value]) -> list[Value]:
        found = list(abilities)
        for name in found:
            rule = self.pack.rules.get(str(name))
            found += [each for each in (rule.includes if rule else ()) if each not in found]
        return found

    def history(self, name: Value) -> str:
        return self.ready(str(name)).behaviour.history if name in self.pack.rules else ""

    @cached_property
    def _twins(self) -> dict[str, list[str]]:
        twins: dict[str, list[str]] = {}
        for rule in self.pack.rules.values():
            if rule.twin:
                twins.setdefault(rule.twin, []).append(rule.name)
        return twins

    def statuses(self, run: Run, name: Value) -> set[str]:
        """Those of every copy that shares this rule's history."""
        history = self.history(name)
        names = (history, *self._twins.get(history, ()))
        found: set[str] = {copy.status for copy in run.copies.values() if copy.rule in names}
        return found | {"spent"} if any(each in run.spent for each in names) else found

    @cached_property
    def _grid_settings(self) -> Callable[[Frame], dict[str, Value]]:
        return self.compiler.arguments(self.pack.grid.settings if self.pack.grid else ())

    def boards(self, run: Run) -> grid.Boards:
        assert self.pack.grid
        settings = {"across": 1, "down": 1, "diagonals": True} | self._grid_settings(Frame(run))
        across, down = (max(each, 1) if isinstance(each, int) else 1 for each in (settings["across"], settings["down"]))
        if across * down > limits.BOARDS:
            raise Refusal("limit", f"{across} by {down} boards is past the limit of {limits.BOARDS}.")
        return grid.boards(self.pack.grid.columns, self.pack.grid.rows, across, down, bool(settings["diagonals"]))


def program_of(pack: Pack) -> Program:
    """Kept with the pack, in the way that its cached look-ups are."""
    program: Program = vars(pack).get("_program") or vars(pack).setdefault("_program", Program(pack))
    return program
