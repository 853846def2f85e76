"""The order in which starting values are worked out: each after those that it reads."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Variable
from rulecard.model.nodes import Node, walk
from rulecard.model.written_pack import WrittenPack

MADE = "*"
"""Stands for every thing of a kind that play has made."""


class Start(NamedTuple):
    """A fact, or one thing's field. A field of no one thing stands for that field of them all."""

    name: str
    kind: str = ""
    thing: str = ""


class Circle(Exception):
    def __init__(self, starts: list[Start]) -> None:
        self.starts = starts


class Vocabulary(NamedTuple):
    pack: WrittenPack
    facts: Mapping[str, Variable]
    things: Mapping[str, d.Thing]
    members: Mapping[str, d.Member]
    definitions: Mapping[str, d.Definition]
    grid: tuple[e.Binding, ...]


def as_written(words: Vocabulary) -> dict[Start, e.Expression]:
    """The fields of each thing, and then the facts."""
    found: dict[Start, e.Expression | None] = {}
    for kind, thing in words.things.items():
        for name in (*words.pack.listed[words.pack.things[kind].plural], MADE):
            given = {each.name: each.value for each in words.members[name].values} if name != MADE else {}
            values = given | {each.name: each.starts for each in thing.variables if each.name not in given}
            found |= {Start(field, kind, name): value for field, value in values.items()}
    found |= {Start(name): fact.starts for name, fact in words.facts.items()}
    return {start: value for start, value in found.items() if value}


def in_order(words: Vocabulary) -> dict[Start, e.Expression]:
    """The constants come first. Raises `Circle`."""
    written = as_written(words)
    values = {start: value for start, value in written.items() if not e.constant(value)}
    graph: TopologicalSorter[Start] = TopologicalSorter()
    for start, value in values.items():
        graph.add(start, *_read_by(words, value, start))
        if start.kind:
            graph.add(start._replace(thing=""), start)
    try:
        ordered = {start: values[start] for start in graph.static_order() if start in values}
    except CycleError as error:
        raise Circle([start for start in reversed(error.args[1]) if start in values]) from None
    return {start: value for start, value in written.items() if start not in values} | ordered


def _read_by(words: Vocabulary, value: e.Expression, start: Start) -> Iterator[Start]:
    """Through named values, the boards' settings, and the usual value of what has no starting one."""
    todo: list[tuple[Node, str]] = [(value, start.thing)]
    seen: set[tuple[int, str]] = set()
    while todo:
        top, own = todo.pop()
        if (id(top), own) in seen:
            continue
        seen.add((id(top), own))
        for node in walk(top):
            match node:
                case e.Fact(name):
                    yield Start(name)
                    todo += [(usually, "")] if (usually := words.facts[name].usually) else []
                case e.FieldOf(name, owner):
                    is_own = isinstance(owner, e.Local) and owner.variable == e.OWN_THING
                    thing = own if is_own else str(owner.value) if isinstance(owner, e.Constant) else ""
                    yield Start(name, owner.type, thing)
                    todo += [(usually, thing)] if (usually := words.things[owner.type].fields[name].usually) else []
                case e.NamedValue(name):
                    todo.append((words.definitions[name], ""))
                case e.Spaces() | e.Function() if not (isinstance(node, e.Function) and node.name == "numbers"):
                    todo += [(setting, "") for setting in words.grid]
