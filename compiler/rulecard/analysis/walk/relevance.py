"""Finds the statements that can't bear on a question, so that a walk never branches on their dice.

A rule that rolls a die for each of nine things has 512 endings. If no rule ever looks at what it set, they are one.
"""

from collections.abc import Iterable, Iterator

from rulecard.analysis.walk.mentions import read_by_the_engine
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.sequences import Sequence
from rulecard.model.nodes import Node, children, walk
from rulecard.model.pack import Pack

_KEPT = e.Fact | e.Memory | e.FieldOf
_NOT_PLAYED = d.Example | d.Script | Sequence | d.Action | d.Definition  # the last two, unless they are used
_LARGE = 10_000


class Relevance:
    """`observed` names the facts and fields that the caller will read. `read` adds those that the rules go by.

    Names are compared without their owners, which can only keep too much.
    """

    def __init__(self, pack: Pack, observed: Iterable[str] = ()) -> None:
        self._meaning = pack.meaning
        self.read = {*observed, *read_by_the_engine(pack)}
        self._risks: dict[str, bool] = {}
        played = [each for each in pack.checked if not isinstance(each, _NOT_PLAYED)]
        while True:
            self._idle_actions: dict[str, bool] = {}
            self.nodes = list(self._needed(played))
            mentioned = {each.name for each in self.nodes if isinstance(each, e.Stored)}
            mentioned |= {each.field for each in self.nodes if isinstance(each, s.Selection)}
            if mentioned <= self.read:
                return
            self.read |= mentioned

    def is_idle(self, node: Node) -> bool:
        """Whether it is a statement that changes nothing that is read, and that the engine can't refuse."""
        match node:
            case s.Set(target) | s.Adjust(target) | s.Append(target):
                idle = isinstance(target, _KEPT) and target.name not in self.read
            case s.Say() | s.NothingHappens():
                idle = True
            case s.Branch(then=body, otherwise=otherwise) | s.Offer(body=body, otherwise=otherwise):
                idle = all(map(self.is_idle, (*body, *otherwise)))
            case s.Loop():
                idle = all(map(self.is_idle, node.body))
            case s.RollCases(cases=cases) | s.Decide(alternatives=cases):
                idle = all(self.is_idle(each) for case in cases for each in case.body)
            case s.Perform(name):
                if name not in self._idle_actions:
                    self._idle_actions[name] = all(map(self.is_idle, self._meaning.actions[name].body))
                idle = self._idle_actions[name]
            case _:
                return False
        return idle and not self._may_be_refused(node)

    def _needed(self, nodes: Iterable[Node]) -> Iterator[Node]:
        todo, used = list(nodes), set[int]()
        while todo:
            if self.is_idle(node := todo.pop()):
                continue
            yield node
            todo += children(node)
            if isinstance(node, e.NamedValue | s.Perform):
                meaning = self._meaning
                part = meaning.actions[node.action] if isinstance(node, s.Perform) else meaning.definitions[node.name]
                todo += [] if id(part) in used else [part]
                used.add(id(part))

    def _may_be_refused(self, node: Node) -> bool:
        """By dividing by zero, or by going past the limit on a number, on operations or on chained rolls."""
        for each in walk(node):
            match each:
                case e.Arithmetic("/" | "/ up", _, e.Constant(int(divisor))) if divisor:
                    pass
                case e.Arithmetic("*", e.Constant() | e.Throw(), e.Constant() | e.Throw()):
                    pass
                case e.Arithmetic("*" | "/" | "/ up") | e.Result():
                    return True
                case e.Constant(int(number)) if abs(number) >= _LARGE:
                    return True
                case e.NamedValue(name):
                    if name not in self._risks:
                        self._risks[name] = self._may_be_refused(self._meaning.definitions[name])
                    if self._risks[name]:
                        return True
        return False
