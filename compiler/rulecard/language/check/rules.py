"""Checks tables, rules and their lines."""

from dataclasses import replace
from functools import partial

from rulecard.language.check.context import Checker, Scope
from rulecard.language.check.parts import Parts
from rulecard.language.check.tables import check_coverage
from rulecard.language.check.vocabulary import check_field
from rulecard.model import rules as r
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Binary, Expression, Name, Unary
from rulecard.model.nodes import walk
from rulecard.model.pack import DRAW
from rulecard.model.records import record
from rulecard.model.vocabulary import Moment

WATCHED = "This condition is watched all the time. Roll in a clause, and keep the result in a fact."
_FOR_DRAWN_RULES = (r.Starts, r.Lasts, r.Waits, r.Hold, r.WorksAs, r.Remembers)


@record
class Rules:
    checker: Checker
    parts: Parts

    def table(self, table: r.Table) -> r.Table:
        def coverage() -> tuple[Expression, list[int]]:
            dice = self.parts.typer.expect(table.dice, Scope(), t.NUMBER)
            return dice, check_coverage(self.checker, dice, [row.rolls for row in table.rows], table.at, table.name)

        dice, lowest = self.checker.attempt(coverage, (table.dice, [0] * len(table.rows)))
        rows = [
            replace(self.rule(row), table=table.name, lowest_roll=roll)
            for row, roll in zip(table.rows, lowest, strict=True)
        ]
        lines = self._lines(table.lines, "table", Scope({"this": t.RULE}))
        return replace(table, dice=dice, rows=tuple(sorted(rows, key=lambda row: row.lowest_roll)), lines=lines)

    def rule(self, rule: r.Rule) -> r.Rule:
        checker = self.checker
        if not (rule.lines or rule.tags or rule.includes):
            return rule
        for tag in rule.tags:
            checker.attempt(partial(checker.find, "tag", tag, checker.pack.tags, rule.at), None)
        checker.attempt(partial(self._check_includes, rule), None)
        scope = Scope()
        if rule.kind in ("row", "tag"):
            memory, owner = self.parts.memory_of(rule)
            scope = Scope({"this": t.RULE}, memory=memory, rule=owner)
        elif rule.kind == "ability":
            scope = Scope({"bearer": checker.attempt(partial(self._bearer, rule), "")})
        return replace(rule, lines=self._lines(rule.lines, rule.kind, scope))

    def _bearer(self, ability: r.Rule) -> str:
        if not (thing := self.checker.pack.bearers):
            hint = "Give one kind of thing a field `abilities: list of ability`, and the line `bear abilities`."
            raise Mistake("misplaced-line", "Nothing in this pack can bear an ability.", ability.at, hint)
        return thing.name

    def _check_includes(self, rule: r.Rule) -> None:
        pack = self.checker.pack
        if rule.includes and rule.kind != "ability":
            raise Mistake("misplaced-line", "Only an ability can include others.", rule.at, "Take out `includes`.")
        if rule.tags and rule.kind != "row":
            for line in walk(*(line for tag in rule.tags if tag in pack.tags for line in pack.tags[tag].lines)):
                if isinstance(line, r.RuleLine) and not isinstance(line, r.Prose | r.Excludes):
                    message = f"`{rule.name}` is not a row, so its tags can only be labels."
                    raise Mistake(
                        "misplaced-line", message, rule.at, "Take the tag off.", (line.at, "this line is for rows")
                    )
        for name in (name for name in rule.includes if name not in pack.rules or pack.rules[name].kind != "ability"):
            self.checker.find(
                "ability", name, {each.name: each for each in pack.rules.values() if each.kind == "ability"}, rule.at
            )

    def _lines(self, lines: tuple[r.RuleLine, ...], kind: str, scope: Scope) -> tuple[r.RuleLine, ...]:
        seen: dict[type, r.RuleLine] = {}
        for line in lines:
            if isinstance(line, (r.Starts, r.Lasts, r.Waits, r.Hold, r.WorksAs, r.Applies)):
                if first := seen.get(type(line)):
                    hint = "Keep one. Conditions can be joined with `and` or `or`."
                    self.checker.error(
                        "duplicate-line", "The rule has already settled this.", line.at, hint, (first.at, "here")
                    )
                seen[type(line)] = line
        return tuple(self.checker.attempt(partial(self._line, line, kind, scope), line) for line in lines)

    def _line(self, line: r.RuleLine, kind: str, scope: Scope) -> r.RuleLine:
        checker, pack, typer = self.checker, self.checker.pack, self.parts.typer
        watched = replace(scope, no_dice=WATCHED)
        drawn = kind in ("row", "tag", "table")
        if isinstance(line, _FOR_DRAWN_RULES) and not drawn:
            hint = "It is always in force. Use `applies if …` to limit it, and facts for what it must remember."
            raise Mistake(
                "misplaced-line", f"This line is for a table's rows, not for a standing {kind}.", line.at, hint
            )
        if isinstance(line, r.WorksAs | r.Remembers) and kind != "row":
            raise Mistake(
                "misplaced-line", f"This line is for one row, not for a {kind}.", line.at, "Move it to the row."
            )
        match line:
            case r.Clause():
                return self._clause(line, drawn, scope)
            case r.Starts() | r.Lasts():
                if line.how in ("next", "period"):
                    checker.find("period", line.period, pack.periods, line.at)
                if line.how in ("when", "until") and line.condition is None:
                    raise Mistake("unfinished-line", "This line has no condition.", line.at, "Add one.")
                return replace(line, condition=typer.condition(line.condition, watched))
            case r.Waits():
                checker.find("period", line.period, pack.periods, line.at)
            case r.Hold(slots) if slots:
                checker.find("slots", slots, pack.slots, line.at)
            case r.WorksAs():
                twin = checker.find("rule", line.rule, pack.rules, line.at, "Name another row.")
                if twin.kind != "row" or any(isinstance(each, r.WorksAs) for each in walk(*twin.lines)):
                    hint = "Name a row that has clauses of its own."
                    raise Mistake(
                        "misplaced-line", f"No row can work as `{twin.name}`.", line.at, hint, (twin.at, "it is here")
                    )
            case r.Remembers():
                self.parts.check_fields((line.field,))
                return replace(line, field=check_field(self.parts, line.field, Scope(), "rule"))
            case r.Applies():
                return replace(line, condition=typer.expect(line.condition, watched, t.YES_NO))
            case r.Excludes():
                for tag in line.tags:
                    checker.find("tag", tag, pack.tags, line.at)
            case r.Under():
                then, otherwise = self._lines(line.then, kind, scope), self._lines(line.otherwise, kind, scope)
                if fixed := [each for each in (*then, *otherwise) if isinstance(each, r.WorksAs | r.Remembers)]:
                    raise Mistake(
                        "misplaced-line", "This line can't depend on a ruling.", fixed[0].at, "Move it out of the `if`."
                    )
                return replace(
                    line, condition=self._about_rulings(line.condition, scope), then=then, otherwise=otherwise
                )
        return line

    def _about_rulings(self, condition: Expression, scope: Scope) -> Expression:
        def holds(node: Expression) -> bool:
            match node:
                case Binary("is" | "is not", Name(kind="ruling"), Name(kind="constant")):
                    return True
                case Binary("and" | "or", left, right):
                    return holds(left) and holds(right)
            return isinstance(node, Unary) and holds(node.operand)

        if not holds(typed := self.parts.typer.expect(condition, scope, t.YES_NO)):
            hint = "Say when it is to be checked: `on MOMENT if …:`, or `when …:` to watch for it."
            raise Mistake(
                "misplaced-line", "Outside a clause, `if` can only ask how a ruling is read.", condition.at, hint
            )
        return typed

    def _clause(self, clause: r.Clause, drawn: bool, scope: Scope) -> r.Clause:
        checker = self.checker
        if not drawn and (clause.once or clause.moment in ("start", "use", "end")):
            hint = "A standing rule is never used up. Keep track with a yes/no fact instead."
            raise Mistake("misplaced-line", "This clause is for a rule that is drawn from a table.", clause.at, hint)
        moment = self._moment(clause)
        if clause.moment in r.ARRIVAL:
            scope = scope.with_local("this", t.RULE)
        scope = replace(scope, moment=moment, clause=clause.moment)
        if clause.stage and clause.stage not in (stages := moment.stage_names if moment else ()):
            hint = "Declare its stages with `stages first, second`."
            checker.unknown(f"`{clause.moment}` has no stage `{clause.stage}`.", clause.stage, stages, clause.at, hint)
        if clause.role:
            roles = [each.name for each in (moment.fields if moment else ()) if each.type == scope.locals.get("bearer")]
            if clause.role not in roles:
                message = f"`{clause.role}` is not a part that an ability's bearer can play in `{clause.moment}`."
                checker.unknown(message, clause.role, roles, clause.at, "`as` belongs in an ability.")
        asking = scope if clause.moment else replace(scope, no_dice=WATCHED)
        condition = checker.attempt(lambda: self.parts.typer.condition(clause.condition, asking), None)
        return replace(clause, condition=condition, body=self.parts.statements.block(clause.body, scope))

    def _moment(self, clause: r.Clause) -> Moment | None:
        pack = self.checker.pack
        if clause.moment == r.BEFORE_ROLL:
            self.checker.find("table", clause.table, pack.tables, clause.at, "Write `on roll TABLE:`.")
            return None
        if clause.table:
            hint = "A condition starts with `if`, and a stage with `during`."
            raise Mistake(
                "unexpected-word", f"`{clause.table}` doesn't fit after `on {clause.moment}`.", clause.at, hint
            )
        if clause.moment == r.WATCH and clause.condition is None:
            raise Mistake("unfinished-line", "This clause has no condition.", clause.at, "Add one.")
        if clause.moment in (r.WATCH, *r.LIFECYCLE):
            return DRAW if clause.moment == DRAW.name else None
        return self.checker.find("moment", clause.moment, {**dict.fromkeys(r.LIFECYCLE), **pack.moments}, clause.at)
