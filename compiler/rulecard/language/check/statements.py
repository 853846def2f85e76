"""Checks what clauses and actions do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import assert_never

from rulecard.language.check.context import AlreadyReported, Checker, Scope
from rulecard.language.check.expressions import Typer
from rulecard.language.check.names import field_types
from rulecard.language.check.results import rolls_in
from rulecard.language.check.tables import check_coverage
from rulecard.model import statements as w
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Argument, Expression, Name
from rulecard.model.placeholders import names_in, unread_braces
from rulecard.model.records import record
from rulecard.model.rules import ARRIVAL, Rule
from rulecard.model.vocabulary import Moment

# Stands for a condition with a mistake, so that the lines under it are still checked.
_FAULTY: e.Expression = e.Constant(False, type=t.YES_NO)


@record
class Statements:
    """Makes checked statements of written ones."""

    checker: Checker
    typer: Typer
    action: Callable[[str, Place], d.Action]  # checks a named action the first time that it is needed

    def block(self, statements: tuple[w.Statement, ...], scope: Scope) -> s.Block:
        checked = []
        for statement in statements:
            if new := self.checker.attempt(partial(self.statement, statement, scope), None):
                checked.append(new)
            if isinstance(statement, w.Let):
                scope = scope.with_local(statement.name, new.value.type if isinstance(new, s.Let) else "")
        return tuple(checked)

    def statement(self, node: w.Statement, scope: Scope) -> s.Statement:
        typer, pack, at = self.typer, self.checker.pack, node.at
        match node:
            case w.Set():
                target = _changeable(node.target, typer.infer(node.target, scope), collections=False)
                return s.Set(target, typer.expect(node.value, scope, target.type), at=at)
            case w.Adjust():
                return self._adjust(node, scope)
            case w.Remove():
                selection, _ = self._selection(node.selection, scope)
                _changeable(self._source(node.selection), selection.group.source)
                return s.Remove(selection, at=at)
            case w.Discard():
                return self._discard(node, scope)
            case w.Let():
                if node.name in scope.locals:
                    message = f"`{node.name}` already names something here."
                    raise Mistake("duplicate-name", message, at, "Choose another name.")
                return s.Let(node.name, typer.infer(node.value, scope), at=at)
            case w.Branch():
                condition = self.checker.attempt(lambda: typer.expect(node.condition, scope, t.YES_NO), _FAULTY)
                return s.Branch(condition, self.block(node.then, scope), self.block(node.otherwise, scope), at=at)
            case w.Loop():
                selection, inside = self._selection(node.selection, scope)
                return s.Loop(selection, self.block(node.body, replace(inside, inside="loop")), at=at)
            case w.Offer():
                body, otherwise = self.block(node.body, scope), self.block(node.otherwise, scope)
                return s.Offer(body, self.player(node.to, scope), otherwise, at=at)
            case w.Decide():
                return self._decide(node, scope)
            case w.RollCases():
                cases = tuple(s.RollCase(case.rolls, self.block(case.body, scope), at=case.at) for case in node.cases)
                dice = typer.expect(node.dice, scope, t.NUMBER)
                check_coverage(self.checker, node.dice, [case.rolls for case in cases], at, "roll")
                return s.RollCases(dice, cases, at=at)
            case w.RollTable():
                self.checker.find("table", node.table, pack.tables, at)
                self._diversion(node, scope)
                return s.RollTable(node.table, node.instead, node.terms, at=at)
            case w.Draw():
                return self._draw(node, scope)
            case w.MoveCard():
                return self._move_card(node, scope)
            case w.Signal():
                moment = self.checker.find("moment", node.moment, pack.moments, at)
                self.checker.used.add(("signal", moment.name))
                arguments = self.moment_arguments(moment, node.arguments, scope, at, by_rule=True)
                return s.Signal(moment.name, arguments, self.block(node.then, replace(scope, moment=moment)), at=at)
            case w.Perform("discard" | "stack" as verb, (Argument(card, ""),)) if verb not in pack.actions:
                return self._move_card(w.MoveCard(verb, card, at=at), scope)  # in brackets, it looks like an action
            case w.Perform():
                checked, action = self.action(node.action, at), pack.actions[node.action]
                typer.usable_here(action, checked, scope, at)
                parameters = {each.name: each.type for each in action.parameters}
                arguments = typer.arguments(node.arguments, parameters, list(parameters), scope, node.action, at)
                return s.Perform(node.action, arguments, at=at)
            case w.Refuse():
                return s.Refuse(typer.expect(node.condition, scope, t.YES_NO), at=at)
            case w.Reveal():
                thing = typer.infer(node.thing, scope)
                if thing.type not in pack.things or not pack.things[thing.type].secret_to:
                    hint = "Declare the thing with `secret to …`."
                    raise typer.wrong_type(node.thing, thing.type, "a secret thing", hint)
                return s.Reveal(thing, at=at)
            case w.Say():
                return self._say(node, scope)
            case w.Control():
                return _control(node, scope)
            case _:
                assert_never(node)

    def player(self, node: Expression | None, scope: Scope) -> e.Expression | None:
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
    ) -> tuple[e.Binding, ...]:
        facts = self.checker.pack.facts
        open_fields = [each for each in moment.fields if each.starts is None]
        if any(not each.type and each.name not in facts for each in open_fields):
            raise AlreadyReported
        parameters = {each.name: each.type or facts[each.name].type for each in open_fields}
        required = [each.name for each in open_fields if by_rule and each.must_be_given]
        return self.typer.arguments(given, parameters, required, scope, moment.name, at)

    def _decide(self, node: w.Decide, scope: Scope) -> s.Decide:
        seen: dict[str, w.Alternative] = {}
        for each in node.alternatives:
            if not each.label or (twin := seen.setdefault(each.label.lower(), each)) is not each:
                also = [(twin.at, "the other")] if each.label else []
                raise Mistake("duplicate-name", "Each choice needs words of its own.", each.at, "Reword it.", *also)
        if len(seen) < 2 and "choose" not in self.checker.doubtful:
            hint = 'Write each on an indented line, as in `"Dive": …`. For a yes or no, write `offer: …`.'
            raise Mistake("unfinished-line", "There must be two or more things to choose from.", node.at, hint)
        asking = replace(scope, no_dice="Roll first, with `let`.")
        alternatives = (
            s.Alternative(
                each.label, self.block(each.body, scope), self.typer.condition(each.condition, asking), at=each.at
            )
            for each in node.alternatives
        )
        return s.Decide(tuple(alternatives), self.player(node.chooser, scope), at=node.at)

    def title(self, row: Rule) -> s.Say:
        """One that has rolls in it. Any other braces are only text."""
        text, rolls = rolls_in(self.checker, row.template, row.at)
        return s.Say("tell", text, self._rolled(rolls, Scope()), at=row.at)

    def _rolled(self, rolls: dict[str, Expression], scope: Scope) -> tuple[e.Binding, ...]:
        return tuple(e.Binding(name, self.typer.infer(each, scope, t.TEXT), at=each.at) for name, each in rolls.items())

    def _say(self, node: w.Say, scope: Scope) -> s.Say:
        text, rolls = rolls_in(self.checker, node.text, node.at)
        refuse_dice_in_braces(self.checker, text, node.at)
        rolled = {each.name: each for each in self._rolled(rolls, scope)}
        values = (
            rolled.get(name) or e.Binding(name, self.typer.infer(Name(name, at=node.at), scope), at=node.at)
            for name in dict.fromkeys(names_in(text))
        )
        return s.Say(node.verb, text, tuple(values), at=node.at)

    def _move_card(self, node: w.MoveCard, scope: Scope) -> s.Shuffle | s.MoveCard:
        what = self.typer.infer(node.what, scope)
        if node.verb != "shuffle":
            return s.MoveCard(
                self._card(node.what, scope), "stacked" if node.verb == "stack" else "discarded", at=node.at
            )
        if not (isinstance(what, e.Rows) and self.checker.pack.tables[what.table].deck):
            raise Mistake("wrong-type", "Only a deck can be shuffled.", node.what.at, "Declare one with `deck`.")
        return s.Shuffle(what.table, at=node.at)

    def _card(self, node: Expression, scope: Scope) -> e.Expression:
        card, rules = self.typer.infer(node, scope), self.checker.pack.rules
        named = rules.get(str(card.value)) if isinstance(card, e.Constant) else None
        has_decks = any(table.deck for table in self.checker.pack.tables.values())
        if card.type != t.RULE or (named and not named.copies) or not has_decks:
            hint = "Name a card, write `this`, or pick one: `for 1 card in hand of DECK by choice: …`."
            raise Mistake("wrong-type", "This is not one card of a deck.", node.at, hint)
        return card

    def _adjust(self, node: w.Adjust, scope: Scope) -> s.Adjust | s.Append:
        target = _changeable(node.target, self.typer.infer(node.target, scope))
        scale = self.checker.pack.scales.get(target.type)
        if node.verb == "add" and (element := t.element_of(target.type)):
            return s.Append(target, self.typer.expect(node.amount, scope, element), at=node.at)
        if not t.is_number(target.type) and not (scale and scale.ordered and node.verb != "add"):
            hint = "Write `raise … by 1` or `lower … by 1`." if scale and scale.ordered else "Write `set … to …`."
            raise self.typer.wrong_type(node.target, target.type, "a number", hint)
        return s.Adjust(target, self.typer.expect(node.amount, scope, t.NUMBER), node.verb != "lower", at=node.at)

    def _discard(self, node: w.Discard, scope: Scope) -> s.Discard | s.MoveCard:
        if node.source:
            if (
                isinstance(rows := self.typer.infer(node.source, scope), e.Rows)
                and self.checker.pack.tables[rows.table].deck
            ):
                return s.MoveCard(self._card(node.item, scope), "removed", at=node.at)
            if t.is_number(kind := rows.type):
                hint = "To make a number smaller, write `lower … by …`."
                raise self.typer.wrong_type(node.source, kind, "a list", hint)
            source = _changeable(node.source, self.typer.a_list(node.source, scope))
            return s.Discard(source, self.typer.expect(node.item, scope, t.element_of(source.type)), at=node.at)
        item = self.typer.infer(node.item, scope)
        if item.type not in self.checker.pack.things:
            hint = "Say how many, as in `remove 1 …`, or write `remove … from …`."
            raise self.typer.wrong_type(node.item, item.type, "one thing", hint)
        plural = Name(self.checker.pack.things[item.type].plural, at=node.at)
        return s.Discard(_changeable(plural, self.typer.a_list(plural, scope)), item, at=node.at)

    def _source(self, node: w.Selection) -> Expression:
        return self.checker.respelt.get(id(node.group.source), node.group.source)

    def _selection(self, node: w.Selection, scope: Scope) -> tuple[s.Selection, Scope]:
        group, inside = self.typer.group(node.group, scope)
        element = t.element_of(group.type)
        if node.manner in ("lowest", "highest") and not t.is_number(element):
            hint = f"Leave out `{node.manner} first`."
            raise self.typer.wrong_type(self._source(node), group.type, "a list of numbers", hint)
        if node.manner == "latest" and node.field not in (fields := field_types(self.checker, element)):
            self.checker.unknown(f"A {element} has no `{node.field}`.", node.field, fields, node.at)
        if node.manner == "latest":
            self.checker.used.add(("latest", node.field))
        amount = self.typer.expect(node.amount, scope, t.NUMBER) if node.amount else None
        manner: s.Manner = node.manner or "first"
        if amount is None and manner in ("random", "choice"):  # all are taken, so nothing is rolled or asked
            manner = "first"
        return s.Selection(group, amount, manner, self.player(node.chooser, scope), node.field, at=node.at), inside

    def _draw(self, node: w.Draw, scope: Scope) -> s.Draw:
        self._diversion(node, scope)
        rule, rules = self.typer.expect(node.rule, scope, t.RULE), self.checker.pack.rules
        if isinstance(node.rule, Name) and node.rule.name in rules and rules[node.rule.name].kind != "row":
            message = f"`{node.rule.name}` is not a row, so it can't be drawn."
            raise Mistake("wrong-type", message, rule.at, "Name a table's row.")
        return s.Draw(rule, node.instead, node.terms, at=node.at)

    def _diversion(self, node: w.RollTable | w.Draw, scope: Scope) -> None:
        if node.instead and scope.clause not in ARRIVAL:
            hint = "Use it in a clause `on draw`, `on repeat` or `on gain`, or leave out `instead`."
            raise Mistake(
                "misplaced-line", "`instead` replaces a row that is being drawn, and none is here.", node.at, hint
            )
        if node.terms and node.terms.waits:
            self.checker.find("period", node.terms.waits, self.checker.pack.periods, node.terms.at)


def refuse_dice_in_braces(checker: Checker, text: str, at: Place) -> None:
    if "{" in text and checker.edition > 1 and (braces := unread_braces(text)):
        hint = f'In a clause, write `let amount be {braces[1:-1]}` and then `tell "… {{amount}} …"`.'
        raise Mistake("misplaced-dice", f"`{braces}` is more than dice and numbers, so it is not rolled.", at, hint)


def _changeable(written: Expression, target: e.Expression, collections: bool = True) -> e.Stored:
    if isinstance(target, e.Stored) and (collections or not isinstance(target, e.Collection)):
        return target
    subject = f"`{written.name}`" if isinstance(written, Name) else "This"
    hint = "A rule can change a fact, a field of a moment or of a thing, or what it remembers."
    raise Mistake("cannot-change", f"{subject} can't be changed.", target.at, hint)


def _control(node: w.Control, scope: Scope) -> s.Statement:
    match node.verb:
        case "ignore" | "end":
            if e.THIS not in scope.locals and scope.clause not in ("roll", "action"):
                message = f"`{node.verb} this` is about a drawn row, and there is none here."
                raise Mistake("misplaced-line", message, node.at, "To leave a clause early, write `stop`.")
            return s.Ignore(at=node.at) if node.verb == "ignore" else s.End(at=node.at)
        case "stop":
            return s.Stop(scope.inside, at=node.at)
        case "nothing":
            return s.NothingHappens(at=node.at)
        case _:
            assert_never(node.verb)
