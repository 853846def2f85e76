"""Compiles expressions into Python, once for each pack. The fields of `nothing` are nothing."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, assert_never

from rulecard.engine import decks, drawing, groups, operators, slots
from rulecard.engine.dice import pool_roller, roller
from rulecard.engine.grid import boards_of, parts_of
from rulecard.engine.run import Code, Frame
from rulecard.engine.source import DEEPEST, Lines, Source, indented
from rulecard.engine.state import Slot
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.dice import ARITHMETIC, half
from rulecard.model.expressions import Dice
from rulecard.model.library import FUNCTIONS
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack

# Where a comparison's answer can change, counted from the number that is compared with.
_CUTS = {"is": (0, 1), "is not": (0, 1), "<": (0,), ">=": (0,), "<=": (1,), ">": (1,)}
_MOST_WRITTEN_OUT = 12  # nodes in a named value that is written out wherever it is used
_MOST_LISTED = 20  # in a run of fixed numbers that is written out
_MOST_TESTED = 40  # nodes in a test of facts alone
_OF_FACTS = e.Constant | e.Fact | e.ListOf | e.Not | e.Logic | e.Comparison | e.Between | e.IsIn | e.Parity


def _empty(node: e.Comparison) -> t.Value:
    """What `nothing` counts as in this comparison; None if it is only itself, as it is in `x is nothing`."""
    kind = node.left.type if node.right.type != t.NOTHING else t.NOTHING
    return 0 if t.is_number(kind) or kind == t.YES_NO else () if t.element_of(kind) else None


class Expressions:
    """`write` gives the text of one Python expression, which needs no brackets around it."""

    def __init__(self, pack: Pack) -> None:
        self.pack, self.meaning = pack, pack.meaning
        self._definitions: dict[str, Callable[..., Any]] = {}
        self._sizes: dict[str, int | None] = {}

    def compile(self, node: e.Expression) -> Code:
        if fixed := self.fixed(node):
            return lambda _: fixed[0]
        py = Source()
        return py.function([f"return {self.write(py, node)}"])

    def of_facts(self, node: e.Expression) -> Callable[[Mapping[str, t.Value]], Any] | None:
        """For a short test of facts alone: a function of those, which raises `KeyError` if it needs another."""
        nodes = list(walk(node))
        if len(nodes) > _MOST_TESTED or not all(isinstance(each, _OF_FACTS) for each in nodes):
            return None
        py = Source(has_only_facts=True)
        return py.function([f"return {self.write(py, node)}"], "facts")

    def write(self, py: Source, node: e.Expression) -> str:
        """Exact odds put their own in place of this, and of `throw`."""
        if py.depth >= DEEPEST and not py.has_only_facts:
            return py.call(self.compile(node))
        py.depth += 1
        text = self.write_node(py, node)
        py.depth -= 1
        return text

    def throw(self, dice: Dice, lows: Iterable[int | None] = ()) -> Code:
        return roller(dice, lows)

    def write_node(self, py: Source, node: e.Expression) -> str:
        if fixed := self.fixed(node):
            return py.name(fixed[0])
        match node:
            case e.Constant():
                return py.name(node.value)
            case e.Throw():
                return self.in_ranges(py, node, ())
            case e.Pool():
                sizes = (self.compile(each) if each else None for each in (node.amount, node.target))
                return py.call(pool_roller(node.dice, *sizes))
            case e.Result():
                return py.call(drawing.result(node))
            case e.ListOf():
                return f"({''.join(f'{self.write(py, item)}, ' for item in node.items)})"
            case e.SpaceOf():
                return self.write(py, node.field)
            case e.SpacePart():
                return f"{py.name(_part_of_space)}({self.write(py, node.space)}, {py.name(node.part)})"
            case e.NamedValue():
                return self._named_value(py, node)
            case e.Function():
                return self._function(py, node)
            case e.NewThing():
                thing, given = py.name(self.meaning.things[node.type]), self.arguments(py, node.arguments)
                return f"{py.name(slots.make_thing)}(run, {thing}, {given})"
            case _ if isinstance(node, e.Named):
                return self._name(py, node)
            case _ if isinstance(node, e.Test):
                return self._test(py, node)
            case _ if isinstance(node, e.Calculation):
                return self._calculation(py, node)
            case _:
                assert_never(node)

    def fixed(self, node: e.Expression) -> tuple[t.Value] | None:
        """The value of a constant, of a name for one, or of a sum of them."""
        if isinstance(node, e.NamedValue) and not node.arguments:
            plain = self.meaning.definitions[node.name].plain
            return e.constant(plain) if plain else None
        if isinstance(node, e.Arithmetic) and node.operator in "+-":
            (b,) = self.fixed(node.right) or (None,)
            (a,) = (self.fixed(node.left) if isinstance(b, int) else None) or (None,)
            total = ARITHMETIC[node.operator](a, b) if isinstance(a, int) and isinstance(b, int) else None
            return (total,) if total is not None and limits.SMALLEST <= total <= limits.LARGEST else None
        return e.constant(node)

    def in_ranges(self, py: Source, node: e.Expression, lows: Iterable[int | None]) -> str:
        """For a value of which only the range matters, the ranges beginning at `lows`."""
        if not isinstance(node, e.Throw):
            return self.write(py, node)
        roll = py.call(self.throw(node.dice, lows))
        if py.is_silent and node.dice == Dice(1, node.dice.sides):
            return f"((run.batch.pop() * {py.name(node.dice.sides)} >> 64) + 1 if run.batch else {roll})"
        return roll

    def arguments(self, py: Source, arguments: Iterable[e.Binding]) -> str:
        return f"{{{', '.join(f'{py.name(each.name)}: {self.write(py, each.value)}' for each in arguments)}}}"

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

    def _number(self, py: Source, node: e.Expression) -> str:
        fixed = self.fixed(node)
        return py.name(fixed[0] or 0) if fixed else f"({self.write(py, node)} or 0)"

    def _items(self, py: Source, node: e.Expression) -> str:
        return f"({self.write(py, node)} or ())"

    def _name(self, py: Source, node: e.Named) -> str:
        def known_in(values: str, slot: Slot) -> str:
            name = py.name(slot.variable.name)
            return f"({values}[{name}] if {name} in {values} else {py.call(slots.read, py.name(slot))})"

        match node:
            case e.Local(_, variable):
                return f"frame.locals[{py.name(variable)}]"
            case e.Fact(name) if py.has_only_facts:
                return f"facts[{py.name(name)}]"
            case e.Fact():
                return known_in("run.facts", Slot("fact", self.meaning.variable(node)))
            case e.MomentField():
                return known_in("frame.data", Slot("moment", self.meaning.variable(node), node.moment))
            case e.Memory():
                return py.call(slots.read, py.call(self.slot(node)))
            case e.FieldOf():
                return self._field_of(py, node)
            case e.Collection(name):
                return f"run.collections[{py.name(name)}]"
            case e.SwitchedOn(option):
                return f"run.options[{py.name(option)}]"
            case e.Spaces():
                return f"{py.name(boards_of)}(run).spaces"
            case e.Reading(ruling):
                return py.name(self.pack.rulings[ruling].reading)
            case e.Rows(table):
                return py.name(tuple(row.name for row in self.pack.tables[table].rows))
            case e.Pile(deck, pile):
                return f"{py.name(decks.cards_in)}(run, {py.name(deck)}, {py.name(pile)})"
            case e.CardField(name):
                cards = self.meaning.cards.items()
                values = {each: found[0] for each, own in cards if name in own and (found := e.constant(own[name]))}
                return f"{py.name(values)}.get({self.write(py, node.card)})"
            case e.ScaleValues(scale):
                return py.name(tuple(each.name for each in self.pack.scales[scale].values))
            case _:
                assert_never(node)

    def _field_of(self, py: Source, node: e.FieldOf) -> str:
        variable, kind, it, thing = self.meaning.variable(node), node.owner.type, py.temporary(), py.temporary()
        found = py.call(slots.read, f"{py.name(partial(Slot, 'field', variable))}({it}, {py.name(kind)})")
        if not self.pack.things[kind].secret_to:
            name = py.name(node.name)
            found = (
                f"{thing}.fields[{name}] if ({thing} := run.things.get({it})) and {name} in {thing}.fields else {found}"
            )
        return f"(None if ({it} := {self.write(py, node.owner)}) is None else {found})"

    def _test(self, py: Source, node: e.Test) -> str:
        match node:
            case e.Not():
                return f"(not {self.write(py, node.operand)})"
            case e.Logic():
                joint = "and" if node.operator == "and" else "or"
                return f"(True if {self.write(py, node.left)} {joint} {self.write(py, node.right)} else False)"
            case e.Comparison():
                return self._comparison(py, node)
            case e.Between():
                sizes = (self._size(py, each, node.value.type) for each in (node.value, node.low, node.high))
                return operators.between(py, *sizes)
            case e.IsIn():
                return f"({self.write(py, node.item)} in {self._items(py, node.items)})"
            case e.Has():
                ability, abilities = self.write(py, node.ability), self._items(py, node.abilities)
                return f"({ability} in {py.name(self.meaning.with_included)}({abilities}))"
            case e.Parity():
                return f"({self._number(py, node.number)} % 2 == {int(node.test == 'odd')})"
            case e.Status():
                return py.call(operators.has_status, self.write(py, node.rule), py.name(node.test))
            case e.Exists():
                return py.call(groups.exists(self.compile, node))
            case _:
                assert_never(node)

    def _size(self, py: Source, node: e.Expression, kind: str) -> str:
        """What a value is put in order by."""
        if not (scale := self.pack.scales.get(kind)):
            return self._number(py, node)
        return f"{py.name(scale.positions)}.get({self.write(py, node)}, -1)"

    def _comparison(self, py: Source, node: e.Comparison) -> str:
        if counted := groups.compared_count(self.compile, node):
            return py.call(counted)
        sign, left, right = node.operator, node.left, node.right
        if isinstance(left, e.Throw) and isinstance(right, e.Constant) and isinstance(right.value, int):
            thrown = self.in_ranges(py, left, [right.value + offset for offset in _CUTS[sign]])
            return operators.comparison(sign, thrown, py.name(right.value))
        if sign not in ("is", "is not"):
            return operators.comparison(sign, self._size(py, left, left.type), self._size(py, right, left.type))
        sides, fixed = [self.write(py, left), self.write(py, right)], self.fixed(right)
        empty = _empty(node) if self.meaning.nothing_is_empty else None
        if empty is not None and not (fixed and fixed[0]):  # from any other constant, `nothing` differs either way
            sides = [f"({each} or {py.name(empty)})" for each in sides]
        return operators.comparison(sign, *sides)

    def _calculation(self, py: Source, node: e.Calculation) -> str:
        match node:
            case e.Arithmetic():
                return operators.arithmetic(py, node, self._number(py, node.left), self._number(py, node.right))
            case e.Negative():
                return operators.checked(py, f"-{self._number(py, node.operand)}")
            case e.Half():
                return f"{py.name(half)}({self._number(py, node.operand)})"
            case e.Joined():
                return py.call(operators.joined, self._items(py, node.left), self._items(py, node.right))
            case e.Count():
                return f"len({self._items(py, node.items)})"
            case e.First():
                return f"({self.write(py, node.items)} or (None,))[0]"
            case e.Group():
                return py.call(self._group(Source(py.is_silent), node))
            case e.Among():
                return py.call(groups.among(self.compile, node))
            case _:
                assert_never(node)

    def _group(self, py: Source, node: e.Group) -> Code:
        """A field that is not known is asked for, item by item."""
        lines = [f"items = {self._items(py, node.source)}", *py.count("len(items)")]
        if not node.where:
            return py.function([*lines, "return items"])
        search = [
            "for item in items:",
            f" frame.locals[{py.name(node.variable)}] = item",
            f" if {self.write(py, node.where)}: found.append(item)",
        ]
        lines += ["outer, frame.locals, found = frame.locals, {**frame.locals}, []", "try:", *indented(search)]
        return py.function([*lines, "finally: frame.locals = outer", "return (*found,)"])

    def _named_value(self, py: Source, node: e.NamedValue) -> str:
        name, definition = node.name, self.meaning.definitions[node.name]
        if name not in self._sizes:
            nodes = list(walk(definition))
            # One that takes nothing and uses no other needs no names of its own, and its size bounds its cost.
            is_alone = not node.arguments and not any(isinstance(each, e.NamedValue) for each in nodes)
            self._sizes[name] = len(nodes) if is_alone else None
        size = self._sizes[name]
        if size and size <= _MOST_WRITTEN_OUT:
            cases = (
                f"{self.write(py, each.value)} if {self.write(py, each.condition)} else " for each in definition.cases
            )
            return f"({''.join(cases)}{self.write(py, definition.otherwise)})"
        if name not in self._definitions:
            self._definitions[name] = self._definition(name, has_names=not size)
        return py.call(self._definitions[name], *([] if size else [self.arguments(py, node.arguments)]))

    def _definition(self, name: str, has_names: bool) -> Callable[..., Any]:
        py, definition = Source(), self.meaning.definitions[name]
        cases = [
            f"if {self.write(py, each.condition)}: return {self.write(py, each.value)}" for each in definition.cases
        ]
        cases.append(f"return {self.write(py, definition.otherwise)}")
        if not has_names:
            return py.function(cases)
        lines = [
            *py.count("1"),
            *with_names(py, "outer", "names"),
            "try:",
            *indented(cases),
            "finally: frame.locals = outer",
        ]
        return py.function(lines, "frame, names")

    def _function(self, py: Source, node: e.Function) -> str:
        given = {each.name: each.value for each in node.arguments}
        if node.name == "numbers":
            (first,), (last,) = (self.fixed(given[end]) or (None,) for end in ("low", "high"))
            if isinstance(first, int) and isinstance(last, int) and last - first < _MOST_LISTED:
                return f"({''.join(f'{py.name(each)}, ' for each in range(first, last + 1))})"
            low, high = py.temporary(), py.temporary()
            ends = f"({low} := {self._number(py, given['low'])}) <= ({high} := {self._number(py, given['high'])})"
            return f"((({low},) if {low} == {high} else {py.call(operators.numbers, low, high)}) if {ends} else ())"
        if pick := {"lesser": min, "greater": max}.get(node.name):
            return f"{py.name(pick)}({', '.join(self._number(py, each) for each in given.values())})"
        return py.call(_about_boards(node.name), self.arguments(py, node.arguments))


def with_names(py: Source, outer: str, names: str) -> Lines:
    """Gives the frame a part's own names, and keeps those that it had as `outer`. The row in hand is passed on."""
    this = py.name(e.THIS)
    passed_on = f"if {this} in {outer}: frame.locals[{this}] = {outer}[{this}]"
    return [f"{outer}, frame.locals = frame.locals, {names}", passed_on]


def _part_of_space(space: str | None, part: str) -> t.Value:
    if not space:
        return space
    return space.partition("-")[2] if part == "square" else parts_of(space)[("board", "column", "row").index(part)]


def _about_boards(name: str) -> Callable[[Frame, dict[str, t.Value]], Any]:
    parameters = FUNCTIONS[name].parameters
    spaces = [parameter for parameter, kind in parameters.items() if kind == t.SPACE]
    empty = {parameter: () if t.element_of(kind) else 0 for parameter, kind in parameters.items()}

    def call(frame: Frame, values: dict[str, t.Value]) -> Any:
        if not all(values[parameter] for parameter in spaces):
            return None
        values = {parameter: value or empty[parameter] for parameter, value in values.items()}
        result = getattr(boards_of(frame.run), name)(**values)
        frame.run.count(len(result) if isinstance(result, tuple) else 1)
        return result

    return call
