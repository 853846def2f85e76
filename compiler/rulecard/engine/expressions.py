"""Compiles expressions into closures, once for each pack.

Every operation is total: `nothing` counts as 0, as no, or as an empty list, and its fields are nothing.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from rulecard.engine import groups, slots
from rulecard.engine.dice import roller
from rulecard.engine.grid import parts_of
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Frame
from rulecard.engine.slots import Slot
from rulecard.model import expressions as e
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.behaviour import settled
from rulecard.model.dice import ARITHMETIC, ORDER, half
from rulecard.model.library import FUNCTIONS, read_space, space_name
from rulecard.model.nodes import walk
from rulecard.model.pack import DRAW
from rulecard.model.records import record
from rulecard.model.vocabulary import Field
from rulecard.wording.lexicon import field_named

if TYPE_CHECKING:
    from rulecard.engine.program import Program

Code = Callable[[Frame], Any]
# Where a comparison's answer can change, counted from the number that is compared with.
_CUTS = {"is": (0, 1), "is not": (0, 1), "<": (0,), ">=": (0,), "<=": (1,), ">": (1,)}


def within_limit(number: int) -> int:
    if limits.SMALLEST <= number <= limits.LARGEST:
        return number
    raise Refusal("limit", "A number went past the limit of 64 bits.")


@record
class Expressions:
    program: "Program"

    def compile(self, node: e.Expression) -> Code:
        value: t.Value = None
        match node:
            case e.Name(kind="definition") | e.Binary() if fixed := self.fixed(node):
                value = fixed[0]
            case e.Text(text) if node.type == t.SPACE and (place := read_space(text)):
                value = space_name(*place)
            case e.Number() | e.Truth() | e.Text():
                value = node.value
            case e.Dice():
                return roller(node)
            case e.ListOf():
                items = [self.compile(item) for item in node.items]
                return lambda frame: tuple([item(frame) for item in items])
            case e.Name():
                return self._name(node)
            case e.FieldOf():
                return self._field_of(self.compile(node.owner), node.owner.type, node.field)
            case e.Call():
                return self._call(node)
            case e.Unary():
                return self._unary(node)
            case e.Binary():
                return self._binary(node)
            case e.Group():
                return groups.Items(self, node).exactly
            case e.Search():
                return groups.search(self, node)
            case e.Among():
                return groups.among(self, node)
        return lambda _: value

    def fixed(self, node: e.Expression) -> tuple[t.Value] | None:
        """The value of a constant, of a name for one, or of a sum of them."""
        match node:
            case e.Name(name, kind="definition"):
                first, *others = self.program.pack.definitions[name].cases
                return None if others or first.value.type == t.SPACE else e.constant(first.value)
            case e.Binary("+" | "-" as sign, left, right) if (b := self.fixed(right)) and (a := self.fixed(left)):
                total = ARITHMETIC[sign](a[0], b[0]) if isinstance(a[0], int) and isinstance(b[0], int) else None
                return (total,) if total is not None and limits.SMALLEST <= total <= limits.LARGEST else None
        return e.constant(node)

    def told_apart(self, node: e.Expression, lows: Iterable[int | None]) -> Code:
        """For a value of which only the range matters, the ranges beginning at `lows`."""
        return roller(node, lows) if isinstance(node, e.Dice) else self.compile(node)

    def slot(self, node: e.Expression) -> Callable[[Frame], Slot | None]:
        """Where a name or an `of` keeps its value; None for a field of nothing."""
        if isinstance(node, e.FieldOf):
            return self._thing_slot(self.compile(node.owner), node.owner.type, node.field)
        assert isinstance(node, e.Name)
        pack = self.program.pack
        if node.kind == "item_field":
            return self._thing_slot(lambda frame: frame.locals[node.owner], node.owner_type, node.name)
        field = field_named(pack, node)
        if node.kind == "memory":
            return lambda frame: Slot(field, f"{frame.copy}.{node.name}")
        fixed = (
            Slot(field, moment=pack.moments.get(node.owner, DRAW))
            if node.kind == "moment_field"
            else Slot(field, node.name)
        )
        return lambda _: fixed

    def _thing_slot(self, owner: Code, kind: str, name: str) -> Callable[[Frame], Slot | None]:
        thing = self.program.pack.things[kind]
        field = thing.field(name) or Field(name, "")
        return lambda frame: None if (it := owner(frame)) is None else Slot(field, f"{it}.{name}", it, thing)

    def _field_of(self, owner: Code, kind: str, name: str) -> Code:
        thing = self.program.pack.things.get(kind)
        if not thing or not (field := thing.field(name)):
            space = self._space(owner, kind)
            if name == "square":
                return lambda frame: (where := space(frame)) and where.partition("-")[2]
            index = ("board", "column", "row").index(name)
            return lambda frame: (where := space(frame)) and parts_of(where)[index]
        suffix = f".{name}"

        def read(frame: Frame) -> t.Value:
            if (it := owner(frame)) is None:
                return None
            if not thing.secret_to and (key := it + suffix) in frame.run.values:
                return frame.run.values[key]
            return slots.read(frame, Slot(field, it + suffix, it, thing))

        return read

    def _space(self, code: Code, kind: str) -> Code:
        thing = self.program.pack.things.get(kind)
        field = thing.field_of_type(t.SPACE) if thing else None
        return self._field_of(code, kind, field.name) if field else code

    def _name(self, node: e.Name) -> Code:
        pack, name, owner = self.program.pack, node.name, node.owner
        value: t.Value = name
        match node.kind:
            case "local":
                return lambda frame: frame.locals[owner]
            case "item_field":
                return self._field_of(lambda frame: frame.locals[owner], node.owner_type, name)
            case "fact" | "option" | "collection":
                fact = Slot(field_named(pack, node), name)
                return lambda frame: known[name] if name in (known := frame.run.values) else slots.read(frame, fact)
            case "moment_field":
                field = Slot(field_named(pack, node), moment=pack.moments.get(owner, DRAW))
                return lambda frame: frame.data[name] if name in frame.data else slots.read(frame, field)
            case "memory":
                starts = field_named(pack, node).starts
                first = self.compile(starts or e.Nothing())
                return lambda frame: (
                    frame.run.values[key] if (key := f"{frame.copy}.{name}") in frame.run.values else first(frame)
                )
            case "definition":
                return self._call(e.Call(name, kind="definition"))
            case "spaces":
                return lambda frame: self.program.boards(frame.run).spaces
            case "ruling":
                value = pack.rulings[name].reading
            case "table":
                value = tuple(row.name for row in pack.tables[name].rows)
            case "scale":
                value = tuple(each.name for each in pack.scales[name].values)
        return lambda _: value

    def arguments(self, arguments: tuple[e.Argument, ...]) -> Callable[[Frame], dict[str, t.Value]]:
        codes = [
            (
                each.parameter,
                self._space(self.compile(each.value), each.value.type)
                if each.wants_space
                else self.compile(each.value),
            )
            for each in arguments
        ]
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

    def _call(self, node: e.Call) -> Code:
        pack, given = self.program.pack, self.arguments(node.arguments)
        if node.kind == "new_thing":
            return lambda frame: slots.make_thing(frame.run, pack.things[node.name], given(frame))
        if node.kind == "library":
            return self._numbers(node.arguments) if node.name == "numbers" else self._library(node.name, given)
        body, definition = self.program.definition(node.name), pack.definitions[node.name]
        calls_others = any(getattr(each, "kind", "") == "definition" for each in walk(*definition.cases))
        if not node.arguments and not calls_others:
            return body  # it needs no names of its own, and its cost is bounded by its size

        def call(frame: Frame) -> Any:
            run = frame.run
            run.operations += 1
            if run.operations > limits.OPERATIONS:
                run.count(0)
            inner, outer = given(frame), frame.locals
            if "this" in outer:
                inner["this"] = outer["this"]
            frame.locals = inner
            try:
                return body(frame)
            finally:
                frame.locals = outer

        return call

    def definition(self, name: str) -> Code:
        pack = self.program.pack
        *special, usual = settled(pack, pack.definitions[name]).cases
        cases = [(self.compile(case.condition), self.compile(case.value)) for case in special if case.condition]
        otherwise = self.compile(usual.value)

        def choose(frame: Frame) -> Any:
            for condition, value in cases:
                if condition(frame):
                    return value(frame)
            return otherwise(frame)

        return choose if cases else otherwise

    def _numbers(self, arguments: tuple[e.Argument, ...]) -> Code:
        ends = {each.parameter: self.compile(each.value) for each in arguments}
        lowest, highest = ends["low"], ends["high"]

        def numbers(frame: Frame) -> tuple[int, ...]:
            low, high = lowest(frame) or 0, highest(frame) or 0
            if high > low:
                frame.run.count(high - low)
            return tuple(range(low, high + 1))

        return numbers

    def _library(self, name: str, given: Callable[[Frame], dict[str, Any]]) -> Code:
        function = FUNCTIONS[name]
        spaces = [parameter for parameter, kind in function.parameters.items() if kind == t.SPACE]
        empty = {parameter: () if t.element_of(kind) else 0 for parameter, kind in function.parameters.items()}

        def call(frame: Frame) -> Any:
            values = given(frame)
            if not all(values[parameter] for parameter in spaces):
                return None
            values = {parameter: value or empty[parameter] for parameter, value in values.items()}
            result = getattr(self.program.boards(frame.run), name)(**values)
            frame.run.count(len(result) if isinstance(result, tuple) else 1)
            return result

        return call

    def _unary(self, node: e.Unary) -> Code:
        operand = self.compile(node.operand)
        match node.operator:
            case "not":
                return lambda frame: not operand(frame)
            case "-":
                return lambda frame: within_limit(-(operand(frame) or 0))
            case "half of":
                return lambda frame: half(operand(frame) or 0)
            case "number of":
                return lambda frame: len(operand(frame) or ())
        return lambda frame: next(iter(operand(frame) or ()), None)

    def _binary(self, node: e.Binary) -> Code:
        if counted := groups.compared_count(self, node):
            return counted
        sign, left = node.operator, self.compile(node.left)
        if isinstance(node.left, e.Dice) and isinstance(node.right, e.Number) and sign in _CUTS:
            left = self.told_apart(node.left, [node.right.value + offset for offset in _CUTS[sign]])
        if isinstance(node.right, e.Name) and node.right.kind == "test":
            return self._test(left, node.right.name, sign == "is")
        right = self.compile(node.right)
        if (fixed := self.fixed(node.right)) and (quick := _against(sign, left, fixed[0])):
            return quick
        match sign:
            case "and":
                return lambda frame: bool(left(frame) and right(frame))
            case "or":
                return lambda frame: bool(left(frame) or right(frame))
            case "is":
                return lambda frame: left(frame) == right(frame)
            case "is not":
                return lambda frame: left(frame) != right(frame)
            case "is in" | "is not in":
                return lambda frame: (left(frame) in (right(frame) or ())) == (sign == "is in")
            case "has":
                field = self.program.pack.things[node.left.type].field_of_type(t.list_of(t.ABILITY))
                abilities = self._field_of(left, node.left.type, field.name if field else "")
                return lambda frame: right(frame) in self.program.with_included(abilities(frame) or ())
            case "+" if t.element_of(node.type):
                return lambda frame: _joined(frame, left(frame) or (), right(frame) or ())
        if compare := ORDER.get(sign):
            if scale := self.program.pack.scales.get(node.left.type):
                rank = {each.name: index for index, each in enumerate(scale.values)}
                return lambda frame: compare(rank.get(left(frame), -1), rank.get(right(frame), -1))
            return lambda frame: compare(left(frame) or 0, right(frame) or 0)
        work = ARITHMETIC[sign]

        def calculate(frame: Frame) -> int:
            try:
                return within_limit(work(left(frame) or 0, right(frame) or 0))
            except ZeroDivisionError:
                raise Refusal(
                    "rule-error", f"The rule at {node.at.file}, line {node.at.line}, divides by zero."
                ) from None

        return calculate

    def _test(self, subject: Code, test: str, wanted: bool) -> Code:
        if test in e.PARITY_TESTS:
            return lambda frame: (((subject(frame) or 0) % 2 == 1) == (test == "odd")) == wanted

        def holds(frame: Frame) -> bool:
            found = self.program.statuses(frame.run, subject(frame))
            return (
                not found if test == "new" else bool(found - {"spent"}) if test == "live" else test in found
            ) == wanted

        return holds


def _against(sign: str, left: Code, fixed: Any) -> Code | None:
    """A comparison with a constant, which is most of them, without the calls that the general case makes."""
    match sign, isinstance(fixed, int):
        case "is", _:
            return lambda frame: left(frame) == fixed
        case "is not", _:
            return lambda frame: left(frame) != fixed
        case "<" | "<=", True:
            bound = fixed + (sign == "<=")
            return lambda frame: (left(frame) or 0) < bound
        case ">" | ">=", True:
            bound = fixed + (sign == ">")
            return lambda frame: (left(frame) or 0) >= bound
    return None


def _joined(frame: Frame, first: tuple[t.Value, ...], second: tuple[t.Value, ...]) -> tuple[t.Value, ...]:
    frame.run.count(len(first) + len(second))
    return first + second
