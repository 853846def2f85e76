"""Checks what clauses and actions do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulecard.language.check.context import AlreadyReported, Checker, Scope
from rulecard.language.check.expressions import Typer
from rulecard.language.check.names import field_types
from rulecard.language.check.tables import check_coverage
from rulecard.model import statements as s
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Argument, Expression, FieldOf, Name
from rulecard.model.placeholders import names_in
from rulecard.model.records import record
from rulecard.model.rules import ARRIVAL
from rulecard.model.vocabulary import Action, Field, Moment

_CHANGEABLE = ("fact", "moment_field", "memory", "item_field")


@record
class Statements:
    checker: Checker
    typer: Typer
    action: Callable[[str, Place], Action]  # checks a named action the first time that it is needed

    def block(self, statements: tuple[s.Statement, ...], scope: Scope) -> tuple[s.Statement, ...]:
        checked = []
        for statement in statements:
            checked.append(new := self.checker.attempt(partial(self.statement, statement, scope), statement))
            if isinstance(new, s.Let):
                scope = scope.with_local(new.name, new.value.type if new is not statement else "")
        return tuple(checked)

    def statement(self, node: s.Statement, scope: Scope) -> s.Statement:
        typer, pack = self.typer, self.checker.pack
        match node:
            case s.Set():
                target = self._target(node.target, scope)
                return replace(node, target=target, value=typer.expect(node.value, scope, target.type))
            case s.Adjust():
                return self._adjust(node, scope)
            case s.Remove():
                selection, _ = self._selection(node.selection, scope)
                self._changeable(selection.group.source, collections=True)
                return replace(node, selection=selection)
            case s.Discard():
                return self._discard(node, scope)
            case s.Let():
                if node.name in scope.locals:
                    raise Mistake(
                        "duplicate-name",
                        f"`{node.name}` already names something here.",
                        node.at,
                        "Choose another name.",
                    )
                return replace(node, value=typer.infer(node.value, scope))
            case s.Branch():
                condition = self.checker.attempt(lambda: typer.expect(node.condition, scope, t.YES_NO), node.condition)
                return replace(
                    node,
                    condition=condition,
                    then=self.block(node.then, scope),
                    otherwise=self.block(node.otherwise, scope),
                )
            case s.Loop():
                selection, inside = self._selection(node.selection, scope)
                return replace(node, selection=selection, body=self.block(node.body, inside))
            case s.Offer():
                return replace(node, body=self.block(node.body, scope), to=self.player(node.to, scope))
            case s.RollCases():
                cases = tuple(replace(case, body=self.block(case.body, scope)) for case in node.cases)
                dice = typer.expect(node.dice, scope, t.NUMBER)
                check_coverage(self.checker, dice, [case.rolls for case in cases], node.at, "roll")
                return replace(node, dice=dice, cases=cases)
            case s.RollTable():
                self.checker.find("table", node.table, pack.tables, node.at)
                self._diversion(node, scope)
                return node
            case s.Draw():
                self._diversion(node, scope)
                rule = typer.expect(node.rule, scope, t.RULE)
                if isinstance(rule, Name) and rule.name in pack.rules and pack.rules[rule.name].kind != "row":
                    raise Mistake(
                        "wrong-type",
                        f"`{rule.name}` is not a row, so it can't be drawn.",
                        rule.at,
                        "Name a table's row.",
                    )
                return replace(node, rule=rule)
            case s.Signal():
                moment = self.checker.find("moment", node.moment, pack.moments, node.at)
                self.checker.used.add(("signal", moment.name))
                arguments = self.moment_arguments(moment, node.arguments, scope, node.at, by_rule=True)
                return replace(node, arguments=arguments, then=self.block(node.then, replace(scope, moment=moment)))
            case s.Perform():
                action = self.action(node.action, node.at)
                typer.usable_here(action, scope, node.at)
                parameters = {each.name: each.type for each in action.parameters}
                return replace(
                    node,
                    arguments=typer.arguments(
                        node.arguments, parameters, list(parameters), scope, node.action, node.at
                    ),
                )
            case s.Refuse():
                return replace(node, condition=typer.expect(node.condition, scope, t.YES_NO))
            case s.Reveal():
                thing = typer.infer(node.thing, scope)
                if thing.type not in pack.things or not pack.things[thing.type].secret_to:
                    raise typer.wrong_type(thing, "a secret thing", "Declare the thing with `secret to …`.")
                return replace(node, thing=thing)
            case s.Say():
                names = (typer.infer(Name(name, at=node.at), scope) for name in dict.fromkeys(names_in(node.text)))
                return replace(node, placeholders=tuple(name for name in names if isinstance(name, Name)))
            case s.Control(verb="ignore" | "end") if "this" not in scope.locals and scope.clause not in (
                "roll",
                "action",
            ):
                message = f"`{node.verb} this` is about a drawn row, and there is none here."
                raise Mistake("misplaced-line", message, node.at, "To leave a clause early, write `stop`.")
        return node

    def player(self, node: Expression | None, scope: Scope) -> Expression | None:
        if node and not self.checker.pack.players:
            raise Mistake(
                "wrong-type", "This pack has no players to name.", node.at, "Give a thing the line `are the players`."
            )
        return (
            self.typer.expect(node, scope, self.checker.pack.players.name)
            if node and self.checker.pack.players
            else None
        )

    def moment_arguments(
        self, moment: Moment, given: tuple[Argument, ...], scope: Scope, at: Place, by_rule: bool
    ) -> tuple[Argument, ...]:
        facts = self.checker.pack.facts
        open_fields = [each for each in moment.fields if each.starts is None]
        if any(not each.type and each.name not in facts for each in open_fields):
            raise AlreadyReported
        parameters = {each.name: each.type or facts[each.name].type for each in open_fields}
        required = [each.name for each in open_fields if by_rule and each.must_be_given]
        return self.typer.arguments(given, parameters, required, scope, moment.name, at)

    def _target(self, node: Expression, scope: Scope, collections: bool = False) -> Expression:
        return self._changeable(self.typer.infer(node, scope), collections)

    def _changeable(self, target: Expression, collections: bool) -> Expression:
        field: Field | bool | None = False
        things = self.checker.pack.things
        if isinstance(target, FieldOf):
            field = target.owner.type in things and things[target.owner.type].field(target.field)
        elif isinstance(target, Name) and target.kind == "item_field":
            field = target.owner_type in things and things[target.owner_type].field(target.name)
        elif isinstance(target, Name):
            field = target.kind in _CHANGEABLE or (collections and target.kind == "collection")
        if not field:
            subject = f"`{target.name}`" if isinstance(target, Name) else "This"
            hint = "A rule can change a fact, a field of a moment or of a thing, or what it remembers."
            raise Mistake("cannot-change", f"{subject} can't be changed.", target.at, hint)
        return target

    def _adjust(self, node: s.Adjust, scope: Scope) -> s.Adjust:
        target = self._target(node.target, scope, collections=True)
        scale = self.checker.pack.scales.get(target.type)
        if node.verb == "add" and (element := t.element_of(target.type)):
            return replace(node, target=target, amount=self.typer.expect(node.amount, scope, element))
        if not t.is_number(target.type) and not (scale and scale.ordered and node.verb != "add"):
            hint = "Write `raise … by 1` or `lower … by 1`." if scale and scale.ordered else "Write `set … to …`."
            raise self.typer.wrong_type(target, "a number", hint)
        return replace(node, target=target, amount=self.typer.expect(node.amount, scope, t.NUMBER))

    def _discard(self, node: s.Discard, scope: Scope) -> s.Discard:
        if node.source:
            if t.is_number((source := self.typer.infer(node.source, scope)).type):
                raise self.typer.wrong_type(source, "a list", "To make a number smaller, write `lower … by …`.")
            source = self._changeable(self.typer.a_list(node.source, scope), collections=True)
            return replace(
                node, item=self.typer.expect(node.item, scope, t.element_of(source.type)), source=source, place=source
            )
        item = self.typer.infer(node.item, scope)
        if item.type not in self.checker.pack.things:
            raise self.typer.wrong_type(
                item, "one thing", "Say how many, as in `remove 1 …`, or write `remove … from …`."
            )
        plural = Name(self.checker.pack.things[item.type].plural, at=node.at)
        return replace(node, item=item, place=self._changeable(self.typer.a_list(plural, scope), collections=True))

    def _selection(self, node: s.Selection, scope: Scope) -> tuple[s.Selection, Scope]:
        group, inside = self.typer.group(node.group, scope)
        element = t.element_of(group.type)
        if node.manner in ("lowest", "highest") and not t.is_number(element):
            raise self.typer.wrong_type(group.source, "a list of numbers", f"Leave out `{node.manner} first`.")
        if node.manner == "latest" and node.field not in (fields := field_types(self.checker, element)):
            self.checker.unknown(f"A {element} has no `{node.field}`.", node.field, fields, node.at)
        amount = self.typer.expect(node.amount, scope, t.NUMBER) if node.amount else None
        return replace(node, group=group, amount=amount, chooser=self.player(node.chooser, scope)), inside

    def _diversion(self, node: s.RollTable | s.Draw, scope: Scope) -> None:
        if node.instead and scope.clause not in ARRIVAL:
            hint = "Use it in a clause `on draw`, `on repeat` or `on gain`, or leave out `instead`."
            raise Mistake(
                "misplaced-line", "`instead` replaces a row that is being drawn, and none is here.", node.at, hint
            )
        if node.terms and node.terms.waits:
            self.checker.find("period", node.terms.waits, self.checker.pack.periods, node.terms.at)
