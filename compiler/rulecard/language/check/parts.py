"""Checks named values, conditions and actions, each the first time that it is needed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from rulecard.language.check.context import AlreadyReported, Checker, Scope, fits
from rulecard.language.check.expressions import Typer
from rulecard.language.check.placeholders import Wording
from rulecard.language.check.statements import Statements
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.nodes import walk
from rulecard.model.rules import Clause, Remembers, Rule
from rulecard.model.vocabulary import Action, Definition, Field

P = TypeVar("P", Definition, Action)
Checked = d.Definition | d.Action


class Parts:
    def __init__(self, checker: Checker) -> None:
        self.checker: Checker = checker
        self.typer = Typer(checker, self.definition)
        self.statements = Statements(checker, self.typer, self.action)
        self.wording = Wording(checker, self.definition)

    def definition(self, name: str, at: Place) -> d.Definition:
        part = self.checker.find("value", name, self.checker.pack.definitions, at)
        checked = self._once("value", part, at, self._definition)
        assert isinstance(checked, d.Definition)
        return checked

    def action(self, name: str, at: Place) -> d.Action:
        hint = "A statement starts with a word such as `set`, `add`, `remove` or `roll`, or names an action."
        part = self.checker.find("action", name, self.checker.pack.actions, at, hint)
        checked = self._once("action", part, at, self._action)
        assert isinstance(checked, d.Action)
        return checked

    def _once(self, kind: str, part: P, at: Place, check: Callable[[P, Scope], Checked]) -> Checked:
        checker: Checker = self.checker
        key: tuple[str, str] = kind, part.name
        if key in checker.underway:
            circle = " uses ".join(f"`{name}`" for _, name in [*checker.underway[checker.underway.index(key) :], key])
            hint = "Use `for each` to repeat." if kind == "action" else "Work one of them out without the others."
            raise Mistake("circular-definition", f"This goes round in a circle: {circle}.", at, hint)
        if len(checker.underway) >= limits.NESTING:
            raise Mistake(
                "limit", f"Named parts are nested past the limit of {limits.NESTING}.", at, "Join some of them."
            )
        if key not in checker.parts:
            checker.underway.append(key)
            try:
                checker.parts[key] = checker.attempt(
                    lambda: self.wording.checked(part, check(part, self._scope(part))), None
                )
            finally:
                checker.underway.pop()
        if (checked := checker.parts[key]) is None:
            raise AlreadyReported
        return checked

    def _scope(self, part: Definition | Action) -> Scope:
        pack = self.checker.pack
        self.check_fields(part.parameters)
        scope = Scope({each.name: each.type for each in part.parameters}, clause="action", inside="action")
        if part.during in pack.rules:
            memory, owner = self.memory_of(pack.rules[part.during])
            return replace(scope.with_local("this", t.RULE), memory=memory, rule=owner)
        if part.during:
            return replace(scope, moment=self.checker.find("moment", part.during, pack.moments, part.at))
        return scope

    def memory_of(self, rule: Rule) -> tuple[dict[str, Field], str]:
        """What a rule remembers, and the name that this is kept under: its twin's, if it has one."""
        twin = rule.twin
        lines = (*self.checker.pack.rules[twin].lines, *rule.lines) if twin in self.checker.pack.rules else rule.lines
        outer = walk(*[line for line in lines if not isinstance(line, Clause)])
        return {line.field.name: line.field for line in outer if isinstance(line, Remembers)}, twin or rule.name

    def check_fields(self, fields: tuple[Field, ...]) -> None:
        """Their names differ, and their types exist."""
        seen: dict[str, Field] = {}
        for field in fields:
            if field.name in seen:
                self.checker.error(
                    "duplicate-name",
                    f"`{field.name}` is declared twice.",
                    field.at,
                    "Rename one of them.",
                    (seen[field.name].at, "the first"),
                )
            seen[field.name] = field
            self.checker.attempt(partial(self._check_type, field), None)

    def _check_type(self, field: Field) -> None:
        pack, kind = self.checker.pack, t.element_of(field.type) or field.type
        if t.element_of(kind):
            raise Mistake(
                "wrong-type", "A list can't hold lists.", field.at, "Declare a thing that holds the inner list."
            )
        if kind and not self.checker.known_type(kind):
            known = [*t.BUILT_IN, *pack.scales, *pack.things]
            self.checker.unknown(
                f"There is no type `{kind}`.", kind, known, field.at, "Declare it as a `scale` or a `thing`."
            )
        if kind == t.SPACE and not pack.grid:
            self.checker.unknown("A `space` needs a grid.", "grid", (), field.at, "Declare one, as in `grid 8 by 8`.")
        self.checker.used |= {("scale", kind), ("thing", pack.things[kind].plural if kind in pack.things else "")}

    def _definition(self, definition: Definition, scope: Scope) -> d.Definition:
        if (
            not definition.cases
            or definition.cases[-1].condition
            or not all(c.condition for c in definition.cases[:-1])
        ):
            hint = "Write `VALUE if CONDITION` on each line, then a last line with no `if`."
            raise Mistake(
                "bad-definition", f"`{definition.name}` must give one answer in every case.", definition.at, hint
            )
        kind = t.YES_NO if definition.kind == "condition" else ""
        cases: list[d.Case] = []
        for case in definition.cases:
            settled = kind and not kind.endswith(t.NOTHING)
            value = self.typer.expect(case.value, scope, kind) if settled else self.typer.infer(case.value, scope)
            if kind and not settled and not fits(kind, value.type):
                value = self.typer.expect(case.value, scope, kind)
            kind = kind if settled or (kind and value.type == t.NOTHING) else value.type
            if condition := self.typer.condition(case.condition, scope):
                cases.append(d.Case(condition, value, at=case.at))
        return d.Definition(definition.name, tuple(cases), value, kind, at=definition.at)

    def _action(self, action: Action, scope: Scope) -> d.Action:
        before = len(self.checker.diagnostics)
        body = self.statements.block(action.body, scope)
        if (
            self.checker.abandoned
            or action.name in self.checker.doubtful
            or any(each.severity == "error" for each in self.checker.diagnostics[before:])
        ):
            raise AlreadyReported
        return d.Action(action.name, body, at=action.at)
