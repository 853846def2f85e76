"""Compiles expressions into closures, once for each pack. The fields of `nothing` are nothing."""

from collections.abc import Callable, Iterable
from typing import Any, assert_never

from rulecard.engine import decks, drawing, groups, operators, slots
from rulecard.engine.dice import pool_roller, roller
from rulecard.engine.grid import boards_of, parts_of
from rulecard.engine.run import Code, Frame
from rulecard.engine.state import Slot
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.dice import ARITHMETIC, half
from rulecard.model.library import FUNCTIONS
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack

# Where a comparison's answer can change, counted from the number that is compared with.
_CUTS = {"is": (0, 1), "is not": (0, 1), "<": (0,), ">=": (0,), "<=": (1,), ">": (1,)}


def _always(value: t.Value) -> Code:
    return lambda _: value


def _empty(node: e.Comparison) -> t.Value:
    """What `nothing` counts as in this comparison; None if it is only itself, as it is in `x is nothing`."""
    kind = node.left.type if node.right.type != t.NOTHING else t.NOTHING
    return 0 if t.is_number(kind) or kind == t.YES_NO else () if t.element_of(kind) else None


class Expressions:
    def __init__(self, pack: Pack) -> None:
        self.pack, self.meaning = pack, pack.meaning
        self._definitions: dict[str, Code] = {}

    def compile(self, node: e.Expression) -> Code:
        if fixed := self.fixed(node):
            return _always(fixed[0])
        match node:
            case e.Constant():
                return _always(node.value)
            case e.Throw():
                return roller(node.dice)
            case e.Pool():
                return pool_roller(
                    node.dice, *(self.compile(each) if each else None for each in (node.amount, node.target))
                )
            case e.Result():
                return drawing.result(node)
            case e.ListOf():
                items = [self.compile(item) for item in node.items]
                return lambda frame: tuple([item(frame) for item in items])
            case e.SpaceOf():
                return self.compile(node.field)
            case e.SpacePart():
                return self._space_part(node)
            case e.NamedValue():
                return self._named_value(node)
            case e.Function():
                return self._numbers(node) if node.name == "numbers" else self._function(node)
            case e.NewThing():
                thing, given = self.meaning.things[node.type], self.arguments(node.arguments)
                return lambda frame: slots.make_thing(frame.run, thing, given(frame))
            case _ if isinstance(node, e.Named):
                return self._name(node)
            case _ if isinstance(node, e.Test):
                return self._test(node)
            case _ if isinstance(node, e.Calculation):
                return self._calculation(node)
            case _:
                assert_never(node)

    def fixed(self, node: e.Expression) -> tuple[t.Value] | None:
        """The value of a constant, of a name for one, or of a sum of them."""
        if isinstance(node, e.NamedValue) and not node.arguments:
            definition = self.meaning.definitions[node.name]
            return None if definition.cases else e.constant(definition.otherwise)
        if isinstance(node, e.Arithmetic) and node.operator in "+-":
            (b,) = self.fixed(node.right) or (None,)
            (a,) = (self.fixed(node.left) if isinstance(b, int) else None) or (None,)
            total = ARITHMETIC[node.operator](a, b) if isinstance(a, int) and isinstance(b, int) else None
            return (total,) if total is not None and limits.SMALLEST <= total <= limits.LARGEST else None
        return e.constant(node)

    def in_ranges(self, node: e.Expression, lows: Iterable[int | None]) -> Code:
        """For a value of which only the range matters, the ranges beginning at `lows`."""
        return roller(node.dice, lows) if isinstance(node, e.Throw) else self.compile(node)

    def slot(self, node: e.Stored) -> Callable[[Frame], Slot | None]:
        """Where a value is kept; None for a field of nothing."""
        variable = self.meaning.variable(node)
        match node:
            case e.FieldOf():
                owner, kind = self.compile(node.owner), node.owner.type
                return lambda frame: None if (it := owner(frame)) is None else Slot("field", variable, it, kind)
            case e.Memory():
                return lambda frame: Slot("memory", variable, copy=frame.copy)
            case e.MomentField():
                fixed = Slot("moment", variable, node.moment)
            case e.Fact():
                fixed = Slot("fact", variable)
            case e.Collection():
                fixed = Slot("collection", variable)
            case _:
                assert_never(node)
        return lambda _: fixed

    def _name(self, node: e.Named) -> Code:
        match node:
            case e.Local(_, variable):
                return lambda frame: frame.locals[variable]
            case e.Fact(name):
                fact = Slot("fact", self.meaning.variable(node))
                return lambda frame: known[name] if name in (known := frame.run.facts) else slots.read(frame, fact)
            case e.MomentField(name, moment):
                field = Slot("moment", self.meaning.variable(node), moment)
                return lambda frame: frame.data[name] if name in frame.data else slots.read(frame, field)
            case e.Memory():
                kept = self.meaning.variable(node)
                return lambda frame: slots.read(frame, Slot("memory", kept, copy=frame.copy))
            case e.FieldOf():
                return self._field_of(node)
            case e.Collection(name):
                return lambda frame: frame.run.collections[name]
            case e.SwitchedOn(option):
                return lambda frame: frame.run.options[option]
            case e.Spaces():
                return lambda frame: boards_of(frame.run).spaces
            case e.Reading(ruling):
                return _always(self.pack.rulings[ruling].reading)
            case e.Rows(table):
                return _always(tuple(row.name for row in self.pack.tables[table].rows))
            case e.Pile(deck, pile):
                return lambda frame: decks.cards_in(frame.run, deck, pile)
            case e.CardField(name):
                card, cards = self.compile(node.card), self.meaning.cards.items()
                values = {each: found[0] for each, own in cards if name in own and (found := e.constant(own[name]))}
                return lambda frame: values.get(card(frame))
            case e.ScaleValues(scale):
                return _always(tuple(each.name for each in self.pack.scales[scale].values))
            case _:
                assert_never(node)

    def _field_of(self, node: e.FieldOf) -> Code:
        owner, variable, name, kind = self.compile(node.owner), self.meaning.variable(node), node.name, node.owner.type
        is_public = not self.pack.things[kind].secret_to

        def read(frame: Frame) -> t.Value:
            if (it := owner(frame)) is None:
                return None
            if is_public and (thing := frame.run.things.get(it)) and name in (known := thing.fields):
                return known[name]
            return slots.read(frame, Slot("field", variable, it, kind))

        return read

    def _space_part(self, node: e.SpacePart) -> Code:
        space = self.compile(node.space)
        if node.part == "square":
            return lambda frame: (where := space(frame)) and where.partition("-")[2]
        index = ("board", "column", "row").index(node.part)
        return lambda frame: (where := space(frame)) and parts_of(where)[index]

    def _test(self, node: e.Test) -> Code:
        match node:
            case e.Not():
                operand = self.compile(node.operand)
                return lambda frame: not operand(frame)
            case e.Logic():
                left, right = self.compile(node.left), self.compile(node.right)
                if node.operator == "and":
                    return lambda frame: bool(left(frame) and right(frame))
                return lambda frame: bool(left(frame) or right(frame))
            case e.Comparison():
                return self._comparison(node)
            case e.Between():
                value, low, high = map(self.compile, (node.value, node.low, node.high))
                return operators.between(value, low, high, self.pack.scales.get(node.value.type))
            case e.IsIn():
                item, items = self.compile(node.item), self.compile(node.items)
                return lambda frame: item(frame) in (items(frame) or ())
            case e.Has():
                ability, abilities = self.compile(node.ability), self.compile(node.abilities)
                return lambda frame: ability(frame) in self.meaning.with_included(abilities(frame) or ())
            case e.Parity():
                number, remainder = self.compile(node.number), int(node.test == "odd")
                return lambda frame: (number(frame) or 0) % 2 == remainder
            case e.Status():
                return operators.status(self.compile(node.rule), node.test)
            case e.Exists():
                return groups.exists(self.compile, node)
            case _:
                assert_never(node)

    def _comparison(self, node: e.Comparison) -> Code:
        if counted := groups.compared_count(self.compile, node):
            return counted
        sign, fixed = node.operator, self.fixed(node.right)
        if isinstance(node.right, e.Constant) and isinstance(node.right.value, int):
            left = self.in_ranges(node.left, [node.right.value + offset for offset in _CUTS[sign]])
        else:
            left = self.compile(node.left)
        empty = _empty(node) if sign in ("is", "is not") and self.meaning.nothing_is_empty else None
        if empty is not None and not (fixed and fixed[0]):  # from any other constant, `nothing` differs either way
            right = self.compile(node.right)
            return lambda frame: ((left(frame) or empty) == (right(frame) or empty)) == (sign == "is")
        if fixed and (quick := operators.against_constant(sign, left, fixed[0])):
            return quick
        return operators.comparison(sign, left, self.compile(node.right), self.pack.scales.get(node.left.type))

    def _calculation(self, node: e.Calculation) -> Code:
        match node:
            case e.Arithmetic():
                return operators.arithmetic(node, self.compile(node.left), self.compile(node.right))
            case e.Negative():
                operand = self.compile(node.operand)
                return lambda frame: operators.within_limit(-(operand(frame) or 0))
            case e.Half():
                whole = self.compile(node.operand)
                return lambda frame: half(whole(frame) or 0)
            case e.Joined():
                return operators.joined(self.compile(node.left), self.compile(node.right))
            case e.Count():
                counted = self.compile(node.items)
                return lambda frame: len(counted(frame) or ())
            case e.First():
                items = self.compile(node.items)
                return lambda frame: next(iter(items(frame) or ()), None)
            case e.Group():
                return groups.Items(self.compile, node).exactly
            case e.Among():
                return groups.among(self.compile, node)
            case _:
                assert_never(node)

    def arguments(self, arguments: tuple[e.Binding, ...]) -> Callable[[Frame], dict[str, t.Value]]:
        codes = [(each.name, self.compile(each.value)) for each in arguments]
        match codes:  # the common cases, spelt out for speed
            case []:
                return lambda _: {}
            case [(one, first)]:
                return lambda frame: {one: first(frame)}
            case [(one, first), (two, second)]:
                return lambda frame: {one: first(frame), two: second(frame)}
            case [(one, first), (two, second), (three, third)]:
                return lambda frame: {one: first(frame), two: second(frame), three: third(frame)}
            case [(one, first), (two, second), (three, third), (four, fourth)]:
                return lambda frame: {one: first(frame), two: second(frame), three: third(frame), four: fourth(frame)}
        return lambda frame: {name: code(frame) for name, code in codes}

    def _named_value(self, node: e.NamedValue) -> Code:
        if node.name not in self._definitions:
            self._definitions[node.name] = self._definition(node.name)
        body, given = self._definitions[node.name], self.arguments(node.arguments)
        calls_others = any(isinstance(each, e.NamedValue) for each in walk(self.meaning.definitions[node.name]))
        if not node.arguments and not calls_others:
            return body  # it needs no names of its own, and its cost is bounded by its size

        def call(frame: Frame) -> Any:
            run = frame.run
            run.operations += 1
            if run.operations > limits.OPERATIONS:
                run.count(0)
            inner, outer = given(frame), frame.locals
            if e.THIS in outer:
                inner[e.THIS] = outer[e.THIS]
            frame.locals = inner
            try:
                return body(frame)
            finally:
                frame.locals = outer

        return call

    def _definition(self, name: str) -> Code:
        definition = self.meaning.definitions[name]
        cases = [(self.compile(case.condition), self.compile(case.value)) for case in definition.cases]
        otherwise = self.compile(definition.otherwise)

        def choose(frame: Frame) -> Any:
            for condition, value in cases:
                if condition(frame):
                    return value(frame)
            return otherwise(frame)

        return choose if cases else otherwise

    def _numbers(self, node: e.Function) -> Code:
        ends = {each.name: self.compile(each.value) for each in node.arguments}
        lowest, highest = ends["low"], ends["high"]

        def numbers(frame: Frame) -> tuple[int, ...]:
            low, high = lowest(frame) or 0, highest(frame) or 0
            if high > low:
                frame.run.count(high - low)
            return tuple(range(low, high + 1))

        return numbers

    def _function(self, node: e.Function) -> Code:
        name, given, parameters = node.name, self.arguments(node.arguments), FUNCTIONS[node.name].parameters
        if pick := {"lesser": min, "greater": max}.get(name):
            return lambda frame: pick(value if isinstance(value, int) else 0 for value in given(frame).values())
        spaces = [parameter for parameter, kind in parameters.items() if kind == t.SPACE]
        empty = {parameter: () if t.element_of(kind) else 0 for parameter, kind in parameters.items()}

        def call(frame: Frame) -> Any:
            values = given(frame)
            if not all(values[parameter] for parameter in spaces):
                return None
            values = {parameter: value or empty[parameter] for parameter, value in values.items()}
            result = getattr(boards_of(frame.run), name)(**values)
            frame.run.count(len(result) if isinstance(result, tuple) else 1)
            return result

        return call
