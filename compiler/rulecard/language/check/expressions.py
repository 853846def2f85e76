"""Gives every expression its type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import assert_never, get_args

from rulecard.language.check.context import READING, AlreadyReported, Checker, Scope, fits
from rulecard.language.check.dice import checked_dice, warn_of_dash
from rulecard.language.check.names import as_space, field_of, field_types, resolve
from rulecard.language.check.results import result_of
from rulecard.model import expressions as w
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.diagnostics import Mistake, Place, listed
from rulecard.model.library import FUNCTIONS, read_space, space_name
from rulecard.model.nodes import walk
from rulecard.model.records import record
from rulecard.model.rules import Table
from rulecard.model.vocabulary import Action, Definition

_STATUS_TESTS: tuple[e.StatusTest, ...] = get_args(e.StatusTest)


@record
class Typer:
    """Makes a checked expression of a written one."""

    checker: Checker
    definition: Callable[[str, Place], d.Definition]  # checks a named value the first time that it is needed

    def expect(self, node: w.Expression, scope: Scope, wanted: str) -> e.Expression:
        if not self.checker.known_type(wanted) and not wanted.startswith(READING) and not wanted.endswith(t.NOTHING):
            raise AlreadyReported
        typed = self.infer(node, scope, wanted)
        if not fits(typed.type, wanted):
            raise self.wrong_type(
                node, typed.type, self.checker.described(wanted), self._hint(node, typed.type, wanted)
            )
        return typed

    def condition(self, node: w.Expression | None, scope: Scope) -> e.Expression | None:
        return self.expect(node, scope, t.YES_NO) if node else None

    def wrong_type(self, node: w.Expression, found: str, wanted: str, hint: str) -> Mistake:
        subject = f"`{node.name}`" if isinstance(node, w.Name) else "This"
        message = f"{subject} is {self.checker.described(found)}, but {wanted} is needed here."
        return Mistake("wrong-type", message, node.at, hint)

    def _hint(self, node: w.Expression, found: str, wanted: str) -> str:
        if isinstance(node, w.Text) and wanted != t.TEXT:
            return "Leave out the quotes."
        if wanted == t.YES_NO and isinstance(node, w.Number):
            return "Write `yes` or `no`."
        if wanted == t.YES_NO:
            return "Compare it with something, using `is`, `>` or `<`."
        if t.element_of(found) and t.is_number(wanted):
            return "To count them, write `number of …`."
        return f"Write {self.checker.described(wanted)} instead."

    def infer(self, node: w.Expression, scope: Scope, wanted: str = "") -> e.Expression:
        """`wanted` settles names and quoted spaces that could be read in several ways."""
        at = node.at
        match node:
            case w.Number():
                return e.Constant(node.value, type=t.MODIFIER if wanted == t.MODIFIER else t.NUMBER, at=at)
            case w.Truth():
                return e.Constant(node.value, type=t.YES_NO, at=at)
            case w.Nothing():
                return e.Constant(None, type=t.NOTHING, at=at)
            case w.Text():
                return self._text(node, wanted)
            case w.Dice():
                return e.Throw(checked_dice(self.checker, node, scope), type=t.NUMBER, at=at)
            case w.Pool():
                dice = checked_dice(self.checker, node.dice, scope, any_number=bool(node.amount))
                amount, target = (
                    self.expect(each, scope, t.NUMBER) if each else None for each in (node.amount, node.target)
                )
                return e.Pool(dice, amount, target, type=t.NUMBER, at=at)
            case w.Between():
                return self._between(node, scope)
            case w.Name():
                return self._as_wanted(
                    resolve(self.checker, node, scope, wanted) or self._call(w.Call(node.name, at=at), scope), wanted
                )
            case w.ListOf():
                return self._list(node, scope, t.element_of(wanted))
            case w.FieldOf():
                return self._field_of(node, scope, wanted)
            case w.Call():
                return self._call(node, scope)
            case w.Unary():
                return self._unary(node, scope)
            case w.Binary():
                return self._binary(node, scope, wanted)
            case w.Group():
                return self.group(node, scope)[0]
            case w.Search():
                exists = e.Exists(self.group(node.group, scope)[0], type=t.YES_NO, at=at)
                return _negated(exists) if node.quantifier == "no" else exists
            case w.Among():
                group, inside = self.group(w.Group(node.source, at=at), scope)
                value = self.expect(node.value, inside, t.NUMBER)
                return e.Among(node.extreme, value, group.source, group.variable, type=t.NUMBER, at=at)
            case _:
                assert_never(node)

    def group(self, node: w.Group, scope: Scope) -> tuple[e.Group, Scope]:
        """The checked group, and the scope in which its item is in view."""
        written = node.source if node.name else self._plural(node.source, scope)
        if written is not node.source:
            self.checker.respelt[id(node.source)] = written
        source = self.a_list(written, scope)
        element = t.element_of(source.type)
        variable = node.name or f"it {len(scope.items)}"
        if node.name:
            inside = scope.with_local(variable, element)
        else:
            inside = replace(scope, items=(*scope.items, (variable, element)))
        where = self.condition(node.where, inside)
        return e.Group(source, variable, node.name, where, type=source.type, at=node.at), inside

    def _plural(self, node: w.Expression, scope: Scope) -> w.Expression:
        """`1 fighter` and `each gun` name a list by its singular."""
        if isinstance(node, w.Name):
            if thing := self.checker.pack.things.get(node.name):
                return replace(node, name=thing.plural)
            plural = replace(node, name=node.name + "s")
            try:
                if (found := resolve(self.checker, plural, scope, "")) and t.element_of(found.type):
                    return plural
            except (Mistake, AlreadyReported):
                pass
        return node

    def a_list(self, node: w.Expression, scope: Scope, wanted: str = "") -> e.Expression:
        typed = self.infer(node, scope, wanted)
        if not t.element_of(typed.type):
            hint = "Name a list or a kind of thing, or write one out as `[a, b]`."
            raise self.wrong_type(node, typed.type, "a list", hint)
        return typed

    def _text(self, node: w.Text, wanted: str) -> e.Constant:
        grid = self.checker.pack.grid
        if wanted != t.SPACE or not grid:
            return e.Constant(node.value, type=t.TEXT, at=node.at)
        board, column, row = read_space(node.value) or (0, 0, 0)
        if not (1 <= board <= limits.BOARDS and 1 <= column <= grid.columns and 1 <= row <= grid.rows):
            hint = 'A space is its board, column and row, as in "1-C4".'
            raise Mistake("wrong-type", f'"{node.value}" is not a space on these boards.', node.at, hint)
        return e.Constant(space_name(board, column, row), type=t.SPACE, at=node.at)

    def _as_wanted(self, value: e.Expression, wanted: str) -> e.Expression:
        """A named value such as `["1-C4", "1-C5"]` is text, but for where spaces are wanted."""
        kinds = (t.TEXT, t.SPACE), (t.list_of(t.TEXT), t.list_of(t.SPACE))
        if not isinstance(value, e.NamedValue) or (value.type, wanted) not in kinds:
            return value
        cases = self.checker.pack.definitions[value.name].cases
        items = [
            each for case in cases for each in (case.value.items if isinstance(case.value, w.ListOf) else [case.value])
        ]
        is_spaces = all(isinstance(each, w.Text) and self._text(each, t.SPACE).value == each.value for each in items)
        return replace(value, type=wanted) if is_spaces and self.checker.pack.grid else value

    def _list(self, node: w.ListOf, scope: Scope, element: str) -> e.ListOf:
        items = []
        for item in node.items:
            items.append(
                self.expect(item, scope, element) if element not in ("", t.NOTHING) else self.infer(item, scope)
            )
            element = items[-1].type if element in ("", t.NOTHING) else element
        if t.element_of(element):
            raise Mistake("wrong-type", "A list can't hold lists.", node.at, "Join them with `+` instead.")
        return e.ListOf(tuple(items), type=t.list_of(element or t.NOTHING), at=node.at)

    def _of_table(self, node: w.FieldOf, table: Table, scope: Scope, wanted: str) -> e.Result | e.Pile:
        if pile := next((each for each in get_args(e.PileName) if each == node.field and table.deck), None):
            return e.Pile(table.name, pile, type=t.list_of(t.RULE), at=node.at)
        if node.field != e.RESULT:
            known = [e.RESULT, *(get_args(e.PileName) if table.deck else ())]
            self.checker.unknown(f"`{table.name}` has no `{node.field}`.", node.field, known, node.at)
        return result_of(self.checker, table, wanted, scope, node.at)

    def _field_of(self, node: w.FieldOf, scope: Scope, wanted: str) -> e.Expression:
        owner = self.infer(node.owner, scope)
        if isinstance(owner, e.Rows):
            return self._of_table(node, self.checker.pack.tables[owner.table], scope, wanted)
        fields = field_types(self.checker, owner.type)
        if not fields:
            hint = "For a list, write `for each … in …:` and use the field inside." if t.element_of(owner.type) else ""
            wanted = f"a thing that has a `{node.field}`"
            raise self.wrong_type(node.owner, owner.type, wanted, hint or "Name one thing after `of`.")
        if node.field not in fields:
            message = f"A {owner.type} has no `{node.field}`."
            if link := next(
                (name for name, kind in fields.items() if node.field in field_types(self.checker, kind)), ""
            ):
                raise Mistake(
                    "unknown-name", message, node.at, f"Its `{link}` has: write `{node.field} of {link} of …`."
                )
            self.checker.unknown(message, node.field, fields, node.at)
        if not self.checker.known_type(fields[node.field]):
            raise AlreadyReported
        return field_of(self.checker, owner, node.field, node.at)

    def _call(self, node: w.Call, scope: Scope) -> e.Expression:
        pack, name, at = self.checker.pack, node.name, node.at
        if written := pack.definitions.get(name):
            definition = self.definition(name, at)
            self.usable_here(written, definition, scope, at)
            parameters = {each.name: each.type for each in written.parameters}
            arguments = self.arguments(node.arguments, parameters, list(parameters), scope, name, at)
            return e.NamedValue(name, arguments, type=definition.type, at=at)
        if thing := pack.things.get(name):
            if scope.no_dice:
                raise Mistake("misplaced-dice", f"A new {thing.name} can't be made here.", at, scope.no_dice)
            self.checker.used.add(("thing", thing.plural))
            parameters = {each.name: each.type for each in thing.fields}
            return e.NewThing(self.arguments(node.arguments, parameters, [], scope, name, at), type=name, at=at)
        functions = {name: each for name, each in FUNCTIONS.items() if pack.grid or not each.needs_grid}
        if name not in functions:
            hint = "It needs a `grid` in the pack." if name in FUNCTIONS else "Declare it with `value` or `condition`."
            known = [*pack.definitions, *functions, *pack.things]
            self.checker.unknown(f"There is no value or condition `{name}`.", name, known, at, hint)
        function = functions[name]
        arguments = self.arguments(node.arguments, function.parameters, list(function.parameters), scope, name, at)
        return e.Function(name, arguments, type=function.type, at=at)

    def usable_here(self, part: Definition | Action, checked: d.Definition | d.Action, scope: Scope, at: Place) -> None:
        if part.during and part.during not in (scope.rule, scope.moment and scope.moment.name):
            message = f"`{part.name}` can only be used during `{part.during}`."
            raise Mistake(
                "misplaced-line", message, at, f"Use it in a clause of `{part.during}`.", (part.at, "declared here")
            )
        if scope.no_dice and self._rolls_dice(checked, set()):
            raise Mistake("misplaced-dice", f"`{part.name}` rolls dice, which can't be done here.", at, scope.no_dice)

    def _rolls_dice(self, part: d.Definition | d.Action, seen: set[str]) -> bool:
        for node in walk(part):
            if isinstance(node, e.Rolling | e.NewThing):
                return True
            if isinstance(node, e.NamedValue) and node.name not in seen:
                seen.add(node.name)
                if self._rolls_dice(self.definition(node.name, node.at), seen):
                    return True
        return False

    def arguments(
        self,
        given: Sequence[w.Argument],
        parameters: Mapping[str, str],
        required: Sequence[str],
        scope: Scope,
        name: str,
        at: Place,
    ) -> tuple[e.Binding, ...]:
        """Match values to parameters, by label or else in order."""
        takes = f"`{name}` takes {listed(f'`{each}`' for each in parameters) or 'no values'}."
        matched: dict[str, e.Binding] = {}
        for argument in given:
            parameter = argument.label or next((each for each in parameters if each not in matched), "")
            if argument.label and parameter not in parameters:
                self.checker.unknown(f"`{name}` has no `{parameter}` to be given.", parameter, parameters, argument.at)
            if not parameter or parameter in matched:
                raise Mistake("wrong-arguments", "This is one value too many.", argument.at, takes)
            value = self._argument(argument.value, scope, parameters[parameter])
            matched[parameter] = e.Binding(parameter, value, at=argument.at)
        if missing := [each for each in required if each not in matched]:
            raise Mistake(
                "wrong-arguments", f"`{name}` needs a value for `{missing[0]}`.", at, f"{takes} Give them in brackets."
            )
        return tuple(matched.values())

    def _argument(self, node: w.Expression, scope: Scope, wanted: str) -> e.Expression:
        if wanted == t.SPACE and (space := as_space(self.checker, self.infer(node, scope, wanted))).type == t.SPACE:
            return space
        return self.expect(node, scope, wanted)

    def _unary(self, node: w.Unary, scope: Scope) -> e.Expression:
        at = node.at
        match node.operator:
            case "number of":
                return e.Count(self.a_list(node.operand, scope), type=t.NUMBER, at=at)
            case "first of":
                items = self.a_list(node.operand, scope)
                return e.First(items, type=t.element_of(items.type), at=at)
            case "not":
                return e.Not(self.expect(node.operand, scope, t.YES_NO), type=t.YES_NO, at=at)
            case "-":
                return e.Negative(self.expect(node.operand, scope, t.NUMBER), type=t.NUMBER, at=at)
            case "half of":
                return e.Half(self.expect(node.operand, scope, t.NUMBER), type=t.NUMBER, at=at)
            case _:
                assert_never(node.operator)

    def _binary(self, node: w.Binary, scope: Scope, wanted: str) -> e.Expression:
        operator, at = node.operator, node.at
        if operator == "and" or operator == "or":
            left, right = self.expect(node.left, scope, t.YES_NO), self.expect(node.right, scope, t.YES_NO)
            return e.Logic(operator, left, right, type=t.YES_NO, at=at)
        left = self.infer(node.left, scope, wanted if t.element_of(wanted) else "")
        match operator:
            case "is" | "is not":
                if test := self._test(left, node.right, scope, at):
                    return _negated(test) if operator == "is not" else test
                warn_of_dash(self.checker, node.right)
                return e.Comparison(operator, left, self._comparable(left, node.right, scope), type=t.YES_NO, at=at)
            case "is in" | "is not in":
                found = e.IsIn(left, self._list_for(left, node.right, scope), type=t.YES_NO, at=at)
                return _negated(found) if operator == "is not in" else found
            case "has":
                return self._has(left, node, scope)
            case "<" | "<=" | ">" | ">=":
                self._must_have_order(node.left, left.type)
                return e.Comparison(operator, left, self.expect(node.right, scope, left.type), type=t.YES_NO, at=at)
            case "+" if t.element_of(left.type):
                return self._joined(left, node, scope)
            case "+" | "-" | "*" | "/" | "/ up":
                if not t.is_number(left.type):
                    hint = "To step along a scale, write `raise … by 1` or `lower … by 1`."
                    raise self.wrong_type(node.left, left.type, "a number", hint)
                right = self.expect(node.right, scope, t.NUMBER)
                if operator.startswith("/") and e.is_number(right, 0):
                    raise Mistake("bad-dice", "Nothing can be divided by zero.", right.at, "Divide by another number.")
                return e.Arithmetic(operator, left, right, type=t.NUMBER, at=at)
            case _:
                assert_never(operator)

    def _must_have_order(self, node: w.Expression, kind: str) -> None:
        scale = self.checker.pack.scales.get(kind)
        if not t.is_number(kind) and not (scale and scale.ordered):
            raise self.wrong_type(node, kind, "a number or an ordered scale", "Compare it with `is` or `is not`.")

    def _between(self, node: w.Between, scope: Scope) -> e.Between:
        value = self.infer(node.value, scope)
        self._must_have_order(node.value, value.type)
        low, high = (self.expect(each, scope, value.type) for each in (node.low, node.high))
        if isinstance(low, e.Constant) and isinstance(high, e.Constant):
            scale = self.checker.pack.scales.get(value.type)
            ranks: dict[t.Value, int] = {each.name: at for at, each in enumerate(scale.values if scale else ())}
            ends = [each if isinstance(each, int) else ranks.get(each, 0) for each in (low.value, high.value)]
            if ends[0] > ends[1]:
                raise Mistake("backwards-range", "This range runs backwards.", node.low.at, "Put the lower end first.")
        return e.Between(value, low, high, type=t.YES_NO, at=node.at)

    def _list_for(self, item: e.Expression, node: w.Expression, scope: Scope) -> e.Expression:
        kind = t.list_of(item.type)
        items = self.a_list(node, scope, kind if item.type != t.ABILITY else "")
        if not fits(kind, items.type) and not fits(items.type, kind):
            raise self.wrong_type(node, items.type, self.checker.described(kind), "Look for it among its own kind.")
        return items

    def _has(self, owner: e.Expression, node: w.Binary, scope: Scope) -> e.Has:
        thing = self.checker.pack.things.get(owner.type)
        if not thing or not (field := thing.field_of_type(t.list_of(t.ABILITY))):
            hint = "Give it a field `abilities: list of ability`."
            raise self.wrong_type(node.left, owner.type, "a thing that bears abilities", hint)
        abilities = e.FieldOf(field.name, owner, type=field.type, at=node.at)
        return e.Has(abilities, self.expect(node.right, scope, t.ABILITY), type=t.YES_NO, at=node.at)

    def _joined(self, left: e.Expression, node: w.Binary, scope: Scope) -> e.Joined:
        right = self.a_list(node.right, scope, left.type)
        kind = left.type if fits(right.type, left.type) else right.type
        if not fits(left.type, kind):
            wanted = self.checker.described(left.type)
            raise self.wrong_type(node.right, right.type, wanted, "Join only lists of one kind.")
        return e.Joined(left, right, type=kind, at=node.at)

    def _comparable(self, left: e.Expression, node: w.Expression, scope: Scope) -> e.Expression:
        right = self.infer(node, scope, left.type)
        if not fits(right.type, left.type) and not fits(left.type, right.type):
            hint = self._hint(node, right.type, left.type)
            raise self.wrong_type(node, right.type, self.checker.described(left.type), hint)
        return right

    def _test(self, left: e.Expression, right: w.Expression, scope: Scope, at: Place) -> e.Parity | e.Status | None:
        """The test that a name after `is` stands for, if it is one."""
        if not isinstance(right, w.Name) or right.name in scope.locals:
            return None
        if t.is_number(left.type) and right.name in ("odd", "even"):
            return e.Parity(left, "odd" if right.name == "odd" else "even", type=t.YES_NO, at=at)
        if left.type != t.RULE:
            return None
        if status := next((each for each in _STATUS_TESTS if each == right.name), None):
            return e.Status(left, status, type=t.YES_NO, at=at)
        if isinstance(left, e.Constant) and right.name not in self.checker.pack.rules:
            try:
                resolve(self.checker, right, scope, "")
            except Mistake:
                self.checker.unknown(f"A rule can't be `{right.name}`.", right.name, _STATUS_TESTS, right.at)
        return None


def _negated(node: e.Expression) -> e.Not:
    return e.Not(node, type=t.YES_NO, at=node.at)
