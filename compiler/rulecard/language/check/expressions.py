"""Gives every expression its type."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from rulecard.language.check.context import READING, AlreadyReported, Checker, Scope, fits
from rulecard.language.check.names import field_types, resolve
from rulecard.model import expressions as e
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake, Place, listed
from rulecard.model.library import FUNCTIONS, read_space
from rulecard.model.nodes import walk
from rulecard.model.records import record
from rulecard.model.vocabulary import Action, Definition

_COMPARISONS = ("<", "<=", ">", ">=")


@record
class Typer:
    checker: Checker
    definition: Callable[[str, Place], Definition]  # checks a named value the first time that it is needed

    def expect(self, node: e.Expression, scope: Scope, wanted: str) -> e.Expression:
        if not self.checker.known_type(wanted) and not wanted.startswith(READING) and not wanted.endswith(t.NOTHING):
            raise AlreadyReported
        typed = self.infer(node, scope, wanted)
        if not fits(typed.type, wanted):
            raise self.wrong_type(typed, self.checker.described(wanted), self._hint(typed, wanted))
        return typed

    def condition(self, node: e.Expression | None, scope: Scope) -> e.Expression | None:
        return self.expect(node, scope, t.YES_NO) if node else None

    def wrong_type(self, found: e.Expression, wanted: str, hint: str) -> Mistake:
        subject = f"`{found.name}`" if isinstance(found, e.Name) else "This"
        message = f"{subject} is {self.checker.described(found.type)}, but {wanted} is needed here."
        return Mistake("wrong-type", message, found.at, hint)

    def _hint(self, found: e.Expression, wanted: str) -> str:
        if isinstance(found, e.Text) and wanted != t.TEXT:
            return "Leave out the quotes."
        if wanted == t.YES_NO and isinstance(found, e.Number):
            return "Write `yes` or `no`."
        if wanted == t.YES_NO:
            return "Compare it with something, using `is`, `>` or `<`."
        if t.element_of(found.type) and t.is_number(wanted):
            return "To count them, write `number of …`."
        return f"Write {self.checker.described(wanted)} instead."

    def infer(self, node: e.Expression, scope: Scope, wanted: str = "") -> e.Expression:
        """`wanted` settles names and quoted spaces that could be read in several ways."""
        match node:
            case e.Number():
                return replace(node, type=t.MODIFIER if wanted == t.MODIFIER else t.NUMBER)
            case e.Truth():
                return replace(node, type=t.YES_NO)
            case e.Nothing():
                return replace(node, type=t.NOTHING)
            case e.Text():
                return self._text(node, wanted)
            case e.Dice():
                return _dice(node, scope)
            case e.Name():
                return self._name(node, scope, wanted)
            case e.ListOf():
                return self._list(node, scope, t.element_of(wanted))
            case e.FieldOf():
                return self._field_of(node, scope)
            case e.Call():
                return self._call(node, scope)
            case e.Unary():
                return self._unary(node, scope)
            case e.Binary():
                return self._binary(node, scope, wanted)
            case e.Group():
                return self.group(node, scope)[0]
            case e.Search():
                return replace(node, group=self.group(node.group, scope)[0], type=t.YES_NO)
        assert isinstance(node, e.Among)
        group, inside = self.group(e.Group(node.source, at=node.at), scope)
        value = self.expect(node.value, inside, t.NUMBER)
        return replace(node, value=value, source=group.source, variable=group.variable, type=t.NUMBER)

    def group(self, node: e.Group, scope: Scope) -> tuple[e.Group, Scope]:
        """The typed group, and the scope in which its item is in view."""
        source = self.a_list(self._plural(node.source, scope) if not node.name else node.source, scope)
        element = t.element_of(source.type)
        variable = node.name or f"it {len(scope.items)}"
        inside = (
            scope.with_local(variable, element)
            if node.name
            else replace(scope, items=(*scope.items, (variable, element)))
        )
        return replace(
            node, source=source, where=self.condition(node.where, inside), variable=variable, type=source.type
        ), inside

    def _plural(self, node: e.Expression, scope: Scope) -> e.Expression:
        """`1 fighter` and `each gun` name a list by its singular."""
        if isinstance(node, e.Name):
            if thing := self.checker.pack.things.get(node.name):
                return replace(node, name=thing.plural)
            plural = replace(node, name=node.name + "s")
            try:
                if t.element_of(resolve(self.checker, plural, scope, "").type):
                    return plural
            except (Mistake, AlreadyReported):
                pass
        return node

    def a_list(self, node: e.Expression, scope: Scope, wanted: str = "") -> e.Expression:
        typed = self.infer(node, scope, wanted)
        if not t.element_of(typed.type):
            raise self.wrong_type(typed, "a list", "Name a list or a kind of thing, or write one out as `[a, b]`.")
        return typed

    def _text(self, node: e.Text, wanted: str) -> e.Text:
        grid = self.checker.pack.grid
        if wanted != t.SPACE or not grid:
            return replace(node, type=t.TEXT)
        board, column, row = read_space(node.value) or (0, 0, 0)
        if not (1 <= board <= limits.BOARDS and 1 <= column <= grid.columns and 1 <= row <= grid.rows):
            hint = 'A space is its board, column and row, as in "1-C4".'
            raise Mistake("wrong-type", f'"{node.value}" is not a space on these boards.', node.at, hint)
        return replace(node, type=t.SPACE)

    def _name(self, node: e.Name, scope: Scope, wanted: str) -> e.Name:
        name = resolve(self.checker, node, scope, wanted)
        if name.kind != "definition":
            return name
        return replace(name, type=self._call(e.Call(node.name, at=node.at), scope).type)

    def _list(self, node: e.ListOf, scope: Scope, element: str) -> e.ListOf:
        items = []
        for item in node.items:
            items.append(
                self.expect(item, scope, element) if element not in ("", t.NOTHING) else self.infer(item, scope)
            )
            element = items[-1].type if element in ("", t.NOTHING) else element
        if t.element_of(element):
            raise Mistake("wrong-type", "A list can't hold lists.", node.at, "Join them with `+` instead.")
        return replace(node, items=tuple(items), type=t.list_of(element or t.NOTHING))

    def _field_of(self, node: e.FieldOf, scope: Scope) -> e.FieldOf:
        owner = self.infer(node.owner, scope)
        fields = field_types(self.checker, owner.type)
        if not fields:
            hint = "For a list, write `for each … in …:` and use the field inside." if t.element_of(owner.type) else ""
            raise self.wrong_type(owner, f"a thing that has a `{node.field}`", hint or "Name one thing after `of`.")
        if node.field not in fields:
            self.checker.unknown(f"A {owner.type} has no `{node.field}`.", node.field, fields, node.at)
        if not self.checker.known_type(fields[node.field]):
            raise AlreadyReported
        return replace(node, owner=owner, type=fields[node.field])

    def _call(self, node: e.Call, scope: Scope) -> e.Call:
        pack = self.checker.pack
        if node.name in pack.definitions:
            definition = self.definition(node.name, node.at)
            self.usable_here(definition, scope, node.at)
            parameters = {each.name: each.type for each in definition.parameters}
            arguments = self.arguments(node.arguments, parameters, list(parameters), scope, node.name, node.at)
            return replace(node, arguments=arguments, kind="definition", type=definition.type)
        if thing := pack.things.get(node.name):
            if scope.no_dice:
                raise Mistake("misplaced-dice", f"A new {thing.name} can't be made here.", node.at, scope.no_dice)
            self.checker.used.add(("thing", thing.plural))
            parameters = {each.name: each.type for each in thing.fields}
            arguments = self.arguments(node.arguments, parameters, [], scope, node.name, node.at)
            return replace(node, arguments=arguments, kind="new_thing", type=thing.name)
        functions = {name: each for name, each in FUNCTIONS.items() if pack.grid or not each.needs_grid}
        if node.name not in functions:
            hint = (
                "It needs a `grid` in the pack."
                if node.name in FUNCTIONS
                else "Declare it with `value` or `condition`."
            )
            known = [*pack.definitions, *functions, *pack.things]
            self.checker.unknown(f"There is no value or condition `{node.name}`.", node.name, known, node.at, hint)
        function = functions[node.name]
        arguments = self.arguments(
            node.arguments, function.parameters, list(function.parameters), scope, node.name, node.at
        )
        return replace(node, arguments=arguments, kind="library", type=function.type)

    def usable_here(self, part: Definition | Action, scope: Scope, at: Place) -> None:
        if part.during and part.during not in (scope.rule, scope.moment and scope.moment.name):
            message = f"`{part.name}` can only be used during `{part.during}`."
            raise Mistake(
                "misplaced-line", message, at, f"Use it in a clause of `{part.during}`.", (part.at, "declared here")
            )
        if scope.no_dice and self._is_chancy(part, set()):
            raise Mistake("misplaced-dice", f"`{part.name}` rolls dice, which can't be done here.", at, scope.no_dice)

    def _is_chancy(self, part: Definition | Action, seen: set[str]) -> bool:
        for node in walk(part):
            if isinstance(node, e.Dice) or (isinstance(node, e.Call) and node.kind == "new_thing"):
                return True
            if isinstance(node, e.Call | e.Name) and node.kind == "definition" and node.name not in seen:
                seen.add(node.name)
                if self._is_chancy(self.definition(node.name, node.at), seen):
                    return True
        return False

    def arguments(
        self,
        given: Sequence[e.Argument],
        parameters: Mapping[str, str],
        required: Sequence[str],
        scope: Scope,
        name: str,
        at: Place,
    ) -> tuple[e.Argument, ...]:
        """Match values to parameters, by label or else in order."""
        takes = f"`{name}` takes {listed(f'`{each}`' for each in parameters) or 'no values'}."
        matched: dict[str, e.Argument] = {}
        for argument in given:
            parameter = argument.label or next((each for each in parameters if each not in matched), "")
            if argument.label and parameter not in parameters:
                self.checker.unknown(f"`{name}` has no `{parameter}` to be given.", parameter, parameters, argument.at)
            if not parameter or parameter in matched:
                raise Mistake("wrong-arguments", "This is one value too many.", argument.at, takes)
            value = self._argument(argument.value, scope, parameters[parameter])
            matched[parameter] = replace(
                argument, value=value, parameter=parameter, wants_space=parameters[parameter] == t.SPACE
            )
        if missing := [each for each in required if each not in matched]:
            raise Mistake(
                "wrong-arguments", f"`{name}` needs a value for `{missing[0]}`.", at, f"{takes} Give them in brackets."
            )
        return tuple(matched.values())

    def _argument(self, node: e.Expression, scope: Scope, wanted: str) -> e.Expression:
        """A thing that stands on the grid may be given where its space is wanted."""
        if wanted == t.SPACE and self.checker.space_field((typed := self.infer(node, scope, wanted)).type):
            return typed
        return typed if wanted == t.SPACE and typed.type == t.SPACE else self.expect(node, scope, wanted)

    def _unary(self, node: e.Unary, scope: Scope) -> e.Unary:
        if node.operator in ("number of", "first of"):
            items = self.a_list(node.operand, scope)
            return replace(
                node, operand=items, type=t.NUMBER if node.operator == "number of" else t.element_of(items.type)
            )
        kind = t.YES_NO if node.operator == "not" else t.NUMBER
        return replace(node, operand=self.expect(node.operand, scope, kind), type=kind)

    def _binary(self, node: e.Binary, scope: Scope, wanted: str) -> e.Binary:
        operator, kind = node.operator, t.YES_NO
        if operator in ("and", "or"):
            left, right = self.expect(node.left, scope, t.YES_NO), self.expect(node.right, scope, t.YES_NO)
            return replace(node, left=left, right=right, type=kind)
        left = self.infer(node.left, scope, wanted if t.element_of(wanted) else "")
        if operator in ("is", "is not"):
            right = self._test(left, node.right, scope) or self._comparable(left, node.right, scope)
        elif operator in ("is in", "is not in"):
            right = self.a_list(node.right, scope, t.list_of(left.type) if left.type != t.ABILITY else "")
            if not fits(t.list_of(left.type), right.type) and not fits(right.type, t.list_of(left.type)):
                raise self.wrong_type(
                    right, self.checker.described(t.list_of(left.type)), "Look for it among its own kind."
                )
        elif operator == "has":
            if t.list_of(t.ABILITY) not in field_types(self.checker, left.type).values():
                raise self.wrong_type(
                    left, "a thing that bears abilities", "Give it a field `abilities: list of ability`."
                )
            right = self.expect(node.right, scope, t.ABILITY)
        elif operator in _COMPARISONS:
            scale = self.checker.pack.scales.get(left.type)
            if not t.is_number(left.type) and not (scale and scale.ordered):
                raise self.wrong_type(left, "a number or an ordered scale", "Compare it with `is` or `is not`.")
            right = self.expect(node.right, scope, left.type)
        elif operator == "+" and t.element_of(left.type):
            right = self.a_list(node.right, scope, left.type)
            kind = left.type if fits(right.type, left.type) else right.type
            if not fits(left.type, kind):
                raise self.wrong_type(right, self.checker.described(left.type), "Join only lists of one kind.")
        else:
            if not t.is_number(left.type):
                raise self.wrong_type(
                    left, "a number", "To step along a scale, write `raise … by 1` or `lower … by 1`."
                )
            right, kind = self.expect(node.right, scope, t.NUMBER), t.NUMBER
            if operator.startswith("/") and right == e.Number(0):
                raise Mistake("bad-dice", "Nothing can be divided by zero.", right.at, "Divide by another number.")
        return replace(node, left=left, right=right, type=kind)

    def _comparable(self, left: e.Expression, node: e.Expression, scope: Scope) -> e.Expression:
        right = self.infer(node, scope, left.type)
        if not fits(right.type, left.type) and not fits(left.type, right.type):
            raise self.wrong_type(right, self.checker.described(left.type), self._hint(right, left.type))
        return right

    def _test(self, left: e.Expression, right: e.Expression, scope: Scope) -> e.Name | None:
        tests = e.PARITY_TESTS if t.is_number(left.type) else e.STATUS_TESTS if left.type == t.RULE else ()
        if not isinstance(right, e.Name) or right.name in scope.locals:
            return None
        if right.name in tests:
            return replace(right, kind="test", type=left.type)
        if (
            left.type == t.RULE
            and isinstance(left, e.Name)
            and left.kind == "constant"
            and right.name not in self.checker.pack.rules
        ):
            try:
                resolve(self.checker, right, scope, "")
            except Mistake:
                self.checker.unknown(f"A rule can't be `{right.name}`.", right.name, tests, right.at)
        return None


def _dice(node: e.Dice, scope: Scope) -> e.Dice:
    if scope.no_dice:
        raise Mistake("misplaced-dice", "Dice can't be rolled here.", node.at, scope.no_dice)
    if node.count > limits.DICE or node.sides > limits.SIDES:
        message = f"These dice are past the limit of {limits.DICE:,} dice of {limits.SIDES:,} sides."
        raise Mistake("limit", message, node.at, "Roll fewer or smaller dice.")
    if node.count < 1 or node.sides < 1:
        raise Mistake(
            "bad-dice", "A roll needs at least one die, with at least one side.", node.at, "Dice look like `2d6`."
        )
    if node.digits and (node.keep or node.sides != 6 or node.count > 3):
        raise Mistake(
            "bad-dice", "Only d66 and d666 are read as digits, and they keep every die.", node.at, "Write `d66`."
        )
    if node.keep and not 1 <= node.kept <= node.count:
        raise Mistake(
            "bad-dice", f"You can't keep {node.kept} of {node.count} dice.", node.at, f"Keep 1 to {node.count}."
        )
    return replace(node, type=t.NUMBER)
