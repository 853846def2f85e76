"""Checks tables, rules and their lines."""

from dataclasses import replace
from functools import partial
from typing import assert_never

from rulecard.language.check.charts import check_grid, check_modifier, check_rolls
from rulecard.language.check.context import Checker, Scope
from rulecard.language.check.decks import check_cards, laid_out
from rulecard.language.check.names import names_in_view
from rulecard.language.check.parts import Parts
from rulecard.language.check.results import with_printed_title
from rulecard.language.check.statements import refuse_dice_in_braces
from rulecard.language.check.vocabulary import check_field
from rulecard.model import rules as r
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import rules as c
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Expression, Name
from rulecard.model.nodes import walk
from rulecard.model.records import record
from rulecard.model.vocabulary import Moment
from rulecard.model.written_pack import DRAW, ROLL

WATCHED = "This condition is watched all the time. Roll in a clause, and keep the result in a fact."
_DRAWN = ("row", "tag", "table")
_FOR_DRAWN_RULES = (r.Starts, r.Lasts, r.Waits, r.Hold, r.WorksAs, r.Remembers)


@record
class Rules:
    checker: Checker
    parts: Parts

    def table(self, table: r.Table) -> tuple[r.Table, list[d.Declaration]]:
        """The table with its rows placed and in order, and what is checked of it and of them."""
        if table.deck and not (table := self.checker.attempt(partial(laid_out, table), replace(table, rows=()))).rows:
            return table, []
        table = replace(table, rows=tuple(map(self._titled, table.rows)))
        lowest = [0] * len(table.rows)

        def coverage() -> e.Expression:
            dice = self.parts.typer.expect(table.dice, Scope(), t.NUMBER)
            if coded := next((row for row in table.rows if row.code and not table.grid), None):
                hint = 'A plain table has rows such as `2-4 "Storm"`.'
                raise Mistake("bad-grid", "This table has no grid for a key to explain.", coded.at, hint)
            if not table.grid:
                lowest[:] = check_rolls(self.checker, table, [row.rolls for row in table.rows])
            return dice

        dice = self.checker.attempt(coverage, None)
        with_more = (row for row in table.rows if row.lines or row.tags or row.includes or row.template)
        checked: list[d.Declaration] = [self.rule(row, table.name) for row in with_more]
        cards = self.checker.attempt(partial(check_cards, self.parts, table, table.deck), None) if table.deck else None
        is_numbers = table.lines and all(row.number is not None for row in table.rows)
        lines = self._lines(
            table.lines,
            "table",
            Scope(
                {"this": t.RULE}
                | (
                    {e.RESULT: t.NUMBER}
                    if is_numbers and (table.grid or e.RESULT not in self.checker.declared_names)
                    else {}
                )
            ),
        )
        self.checker.attempt(partial(_check_once_each, table), None)
        by = self.checker.attempt(partial(check_grid, self.parts, table, table.grid), None) if table.grid else None
        modifiers = self.checker.each(partial(check_modifier, self.parts, table), table.modifiers)
        if dice:
            checked.append(d.Table(table.name, dice, lines, by, modifiers, cards or (), at=table.at))
        rows = [replace(row, table=table.name, lowest_roll=roll) for row, roll in zip(table.rows, lowest, strict=True)]
        return replace(table, rows=tuple(sorted(rows, key=lambda row: row.lowest_roll))), checked

    def _titled(self, row: r.Rule) -> r.Rule:
        if "{" not in row.title + row.template:
            return row
        row = self.checker.attempt(partial(with_printed_title, self.checker, row), row)
        self.checker.attempt(partial(refuse_dice_in_braces, self.checker, row.title, row.at), None)
        return row

    def rule(self, rule: r.Rule, table: str = "") -> d.Rule | d.Tag:
        checker = self.checker
        for tag in rule.tags:
            if (
                tag not in checker.pack.tags
                and tag.startswith(f"{table.upper()}_NOTE_")
                and table not in checker.doubtful
            ):
                hint = 'Add a line to the table with the same mark, as in `footnote * "Only by day."`.'
                checker.error("unknown-name", "This mark has no footnote.", rule.at, hint)
                continue
            checker.attempt(partial(checker.find, "tag", tag, checker.pack.tags, rule.at), None)
        checker.attempt(partial(self._check_includes, rule), None)
        checker.attempt(partial(_check_once_each, rule), None)
        scope = Scope()
        if rule.kind in ("row", "tag"):
            memory, owner = self.parts.memory_of(rule)
            scope = Scope({"this": t.RULE}, memory=memory, rule=owner)
        elif rule.kind == "ability" and (rule.lines or rule.tags or rule.includes):
            scope = Scope({"bearer": checker.attempt(partial(self._bearer, rule), "")})
        lines = self._lines(rule.lines, rule.kind, scope)
        if rule.kind == "tag":
            return d.Tag(rule.name, lines, at=rule.at)
        title = checker.attempt(partial(self.parts.statements.title, rule), None) if rule.template else None
        return d.Rule(rule.name, lines, title, at=rule.at)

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

    def _lines(self, lines: tuple[r.RuleLine, ...], kind: str, scope: Scope) -> tuple[c.Line, ...]:
        seen: dict[type, r.RuleLine] = {}
        for line in lines:
            if isinstance(line, (r.Starts, r.Lasts, r.Waits, r.Hold, r.WorksAs, r.Applies)):
                if first := seen.get(type(line)):
                    hint = "Keep one. Conditions can be joined with `and` or `or`."
                    self.checker.error(
                        "duplicate-line", "The rule has already settled this.", line.at, hint, (first.at, "here")
                    )
                seen[type(line)] = line
        return self.checker.each(lambda line: self._line(line, kind, self._scope_of(line, lines, kind, scope)), lines)

    def _scope_of(self, line: r.RuleLine, lines: tuple[r.RuleLine, ...], kind: str, scope: Scope) -> Scope:
        """The `applies if` of a standing rule may ask about the one moment that all of its clauses are on."""
        if not isinstance(line, r.Applies) or kind in _DRAWN:
            return scope
        moments = {each.moment for each in walk(*lines) if isinstance(each, r.Clause)}
        moment = self.checker.pack.moments.get(moments.pop()) if len(moments) == 1 else None
        asked = {each.name for each in walk(line) if isinstance(each, Name)} - set(names_in_view(self.checker, scope))
        return replace(scope, moment=moment) if moment and any(map(moment.field, asked)) else scope

    def _line(self, line: r.RuleLine, kind: str, scope: Scope) -> c.Line:
        checker, pack, typer = self.checker, self.checker.pack, self.parts.typer
        watched = replace(scope, no_dice=WATCHED)
        drawn = kind in _DRAWN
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
                condition = typer.condition(line.condition, watched)
                if isinstance(line, r.Starts):
                    return c.Starts(line.how, condition, line.period, at=line.at)
                return c.Lasts(line.how, condition, line.period, line.more, at=line.at)
            case r.Waits():
                checker.find("period", line.period, pack.periods, line.at)
            case r.Hold(slots):
                if slots:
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
                return c.Remembers(check_field(self.parts, line.field, Scope(), "rule"), at=line.at)
            case r.Applies():
                return c.Applies(typer.expect(line.condition, watched, t.YES_NO), at=line.at)
            case r.Excludes():
                for tag in line.tags:
                    checker.find("tag", tag, pack.tags, line.at)
            case r.Under():
                then, otherwise = self._lines(line.then, kind, scope), self._lines(line.otherwise, kind, scope)
                if fixed := [
                    each for each in (*then, *otherwise) if isinstance(each, r.WorksAs | c.Remembers | r.Acts)
                ]:
                    raise Mistake(
                        "misplaced-line", "This line can't depend on a ruling.", fixed[0].at, "Move it out of the `if`."
                    )
                return c.Under(self._about_rulings(line.condition, scope), then, otherwise, at=line.at)
            case r.Diagram():
                self._diagram(line)
            case r.Acts():
                self._acts(line, kind)
            case r.Prose("says", text):
                self.parts.wording.check_paragraph(text, line.at)
            case r.Prose():
                pass
            case _:
                assert_never(line)
        return line

    def _acts(self, line: r.Acts, kind: str) -> None:
        pack = self.checker.pack
        if kind in _DRAWN:
            hint = "Drawn rules act in the order gained. To act sooner or later, name a stage with `during`."
            raise Mistake("misplaced-line", "Only a standing rule can be put before or after another.", line.at, hint)
        standing = {name: rule for name, rule in pack.rules.items() if rule.kind != "row"}
        for name in (name for name in line.rules if ("rule", name) not in pack.changed or name in pack.rules):
            self.checker.find("standing rule", name, standing, line.at, "Name a rule, an option or an ability.")

    def _diagram(self, line: r.Diagram) -> None:
        pack = self.checker.pack
        if not pack.grid:
            raise Mistake("misplaced-line", "This pack has no boards to draw.", line.at, "Declare a `grid`.")
        self.checker.find("example", line.example, pack.named_examples, line.at, "Name an example that sets them up.")
        if line.shading:
            kind = self.parts.definition(line.shading, line.at).type
            takes = [each.type for each in pack.definitions[line.shading].parameters]
            if kind != t.YES_NO or not pack.players or takes != [pack.players.name, t.SPACE]:
                message = f"`{line.shading}` does not say whether a space is a player's."
                raise Mistake("wrong-type", message, line.at, "Name a condition that takes a player and a space.")

    def _about_rulings(self, condition: Expression, scope: Scope) -> e.Expression:
        def holds(node: e.Expression) -> bool:
            match node:
                case e.Comparison("is" | "is not", e.Reading(), e.Constant(str())):
                    return True
                case e.Logic(_, left, right):
                    return holds(left) and holds(right)
            return isinstance(node, e.Not) and holds(node.operand)

        if not holds(typed := self.parts.typer.expect(condition, scope, t.YES_NO)):
            hint = "Say when it is to be checked: `on MOMENT if …:`, or `when …:` to watch for it."
            raise Mistake(
                "misplaced-line", "Outside a clause, `if` can only ask how a ruling is read.", condition.at, hint
            )
        return typed

    def _clause(self, clause: r.Clause, drawn: bool, scope: Scope) -> c.Clause:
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
                hint = "Take out the `as`, and ask about `bearer` in an `if`."
                hint = hint if "bearer" in scope.locals else "`as` belongs in an ability."
                checker.unknown(message, clause.role, roles, clause.at, hint)
        asking = scope if clause.moment else replace(scope, no_dice=WATCHED)
        condition = checker.attempt(lambda: self.parts.typer.condition(clause.condition, asking), None)
        body = self.parts.statements.block(clause.body, scope)
        for each in clause.says:
            self.parts.wording.check_paragraph(each.text, each.at)
        says = tuple(each.text for each in clause.says)
        return c.Clause(
            clause.moment,
            body,
            condition,
            clause.once and r.is_in_play(clause.moment),  # the others use nothing up
            clause.table,
            clause.role,
            clause.stage,
            says,
            clause.bookkeeping,
            clause.once and clause.once_each and r.is_in_play(clause.moment),
            at=clause.at,
        )

    def _moment(self, clause: r.Clause) -> Moment | None:
        pack = self.checker.pack
        if clause.moment == r.BEFORE_ROLL:
            table = self.checker.find("table", clause.table, pack.tables, clause.at, "Write `on roll TABLE:`.")
            return None if table.deck or ROLL.fields[0].name in self.checker.declared_names else ROLL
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


def _check_once_each(owner: r.Rule | r.Table) -> None:
    clauses = [each for each in walk(*owner.lines) if isinstance(each, r.Clause) and r.is_in_play(each.moment)]
    if not (first := next((each for each in clauses if each.once_each), None)):
        return
    if isinstance(owner, r.Table) or owner.kind == "tag":
        raise Mistake("misplaced-line", "`once each` is for a row's own clauses.", first.at, "Write plain `once`.")
    if other := next((each for each in clauses if each.once and not each.once_each), None):
        message = "This `once` would use up the whole row, but another of its clauses has `once each`."
        hint = "Write `once each` here too. Or take `once` out, if this clause is to go on acting."
        raise Mistake("misplaced-line", message, other.at, hint, (first.at, "the other"))
