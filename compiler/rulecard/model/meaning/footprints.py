"""What a clause or an expression reads and changes, through the named parts that it uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.nodes import Node, children


class Cell(NamedTuple):
    """A fact, a collection, or one field of a moment, of a row's memory or of every thing of a kind."""

    part: str
    owner: str
    name: str


ARRIVAL = Cell("arrival", "", "")
"""Stands for the row that is being drawn, which only one clause can send elsewhere."""

CARDS = Cell("cards", "", "cards")
"""Stands for the piles of every deck."""


@dataclass
class Footprint:
    reads: set[Cell] = field(default_factory=set)
    sums: set[Cell] = field(default_factory=set)  # numbers that it adds to, which comes to the same in any order
    sets: dict[Cell, set[object]] = field(default_factory=dict)  # each with what it is changed to: a constant, or how
    signals: set[str] = field(default_factory=set)
    rolls: bool = False  # dice, or it makes a thing: working it out twice is not the same as once
    draws: bool = False

    @property
    def writes(self) -> set[Cell]:
        return self.sums | self.sets.keys()

    def include(self, other: "Footprint") -> None:
        self.reads |= other.reads
        self.sums |= other.sums
        self.signals |= other.signals
        self.rolls, self.draws = self.rolls or other.rolls, self.draws or other.draws
        for cell, values in other.sets.items():
            self.sets.setdefault(cell, set()).update(values)

    def clash(self, other: "Footprint") -> set[Cell]:
        """The cells that make the result depend on which of the two comes first."""
        found = (self.writes & other.reads) | (other.writes & self.reads)
        found |= (self.sums & other.sets.keys()) | (other.sums & self.sets.keys())
        for cell in self.sets.keys() & other.sets.keys():
            if len(values := self.sets[cell] | other.sets[cell]) > 1 or _VARIES in values:
                found.add(cell)
        return found


_VARIES = object()


def cell_of(node: e.Stored) -> Cell:
    if isinstance(node, e.MomentField):
        return Cell("moment", node.moment, node.name)
    if isinstance(node, e.FieldOf):
        return Cell("field", node.owner.type, node.name)
    return Cell("memory", node.rule, node.name) if isinstance(node, e.Memory) else Cell("fact", "", node.name)


class Footprints:
    def __init__(self, definitions: Mapping[str, d.Definition], actions: Mapping[str, d.Action]) -> None:
        self._definitions, self._actions = definitions, actions
        self._parts: dict[int, Footprint] = {}

    def of(self, *nodes: Node | None) -> Footprint:
        found, todo = Footprint(), [node for node in nodes if node]
        while todo:
            node = todo.pop()
            if isinstance(node, s.Set | s.Adjust | s.Append | s.Discard):
                self._change(found, node)
                todo += [*children(node.target), *(each for each in children(node) if each is not node.target)]
                continue
            todo += children(node)
            match node:
                case _ if isinstance(node, e.Stored):
                    found.reads.add(cell_of(node))
                case s.Remove():
                    found.sets.setdefault(cell_of(node.target), set()).add(_VARIES)
                case e.Throw() | e.Pool() | e.NewThing():
                    found.rolls = True
                case e.Result():
                    found.rolls = found.draws = True
                case e.Pile():
                    found.reads.add(CARDS)
                case s.Shuffle() | s.MoveCard():
                    found.sets.setdefault(CARDS, set()).add(_VARIES)
                case e.NamedValue(name):
                    found.include(self._part(self._definitions[name]))
                case s.Perform(name):
                    found.include(self._part(self._actions[name]))
                case s.Signal(name):
                    found.signals.add(name)
                case s.RollTable() | s.Draw():
                    found.draws = True
                    if node.instead:
                        found.sets.setdefault(ARRIVAL, set()).add(_VARIES)
                case s.Ignore():
                    found.sets.setdefault(ARRIVAL, set()).add(None)
        return found

    def _change(self, found: Footprint, node: s.Set | s.Adjust | s.Append | s.Discard) -> None:
        cell = cell_of(node.target)
        if isinstance(node, s.Adjust) and t.is_number(node.target.type):
            found.sums.add(cell)
            return
        how: object = type(node)  # two that both add items, or both take them away, end with the same items
        if isinstance(node, s.Set):
            how = e.constant(node.value) or _VARIES
        elif isinstance(node, s.Adjust):  # steps along a scale stop at its ends, so only those one way add up
            amount = node.amount.value if isinstance(node.amount, e.Constant) else None
            how = ("step", (amount >= 0) == node.up) if isinstance(amount, int) else _VARIES
        found.sets.setdefault(cell, set()).add(how)

    def _part(self, part: d.Definition | d.Action) -> Footprint:
        if id(part) not in self._parts:
            self._parts[id(part)] = self.of(part)
        return self._parts[id(part)]
