"""Plans for loops, which merge equal states after each item."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulecard.analysis.walk.expressions import MergingExpressions
from rulecard.analysis.walk.mentions import AT_ANY_TIME
from rulecard.analysis.walk.passes import Body, Passes
from rulecard.analysis.walk.replay import Ending, Plan
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.worlds import World
from rulecard.engine.run import Code, Frame
from rulecard.engine.statements import Statements
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.nodes import walk


class _Picks(Statements):
    """Compiles a loop that only notes which items the engine picks for it."""

    def picks(self, node: s.Loop, is_named: bool) -> Code:
        self._variable, self._picked = node.selection.group.variable, list[t.Value]()
        loop = self._loop(node)

        def picks(frame: Frame) -> tuple[t.Value, ...]:
            self._picked.clear()
            loop(frame)
            return tuple(self._picked) if is_named else (None,) * len(self._picked)

        return picks

    def block(self, statements: s.Block) -> Code:
        return lambda frame: self._picked.append(frame.locals[self._variable])


class Loops:
    """The engine picks all the items before the body runs for the first. Where dice pick them, each set of items would
    be a state of its own. So, where it comes to the same, each item is tested only as its turn comes.
    """

    def __init__(self, expressions: MergingExpressions, block: Callable[[s.Block], Plan]) -> None:
        self._expressions, self._block = expressions, block
        self._replay, self._mentioner = expressions.replay, expressions.mentioner

    def plan(self, node: s.Loop, as_written: Plan | None = None) -> Plan:
        selection, group = node.selection, node.selection.group
        as_written = as_written or self._picked_first(node)
        if group.where and self._can_test_in_turn(node):
            untested = replace(selection, group=replace(group, where=None))
            in_turn = self._picked_first(s.Loop(untested, (s.Branch(group.where, node.body),)))
        elif selection.manner == "random" and selection.amount and self._goes_in_any_order(node):
            everyone = replace(selection, amount=None, manner="first")
            in_turn = self._picked_first(s.Loop(everyone, node.body), self._expressions.plan(selection.amount))
        else:
            return as_written
        return self._expressions.if_all_known(group, in_turn, as_written)

    def removal(self, node: s.Remove, as_written: Plan) -> Plan:
        """Taking things out of play is a loop over them."""
        if not isinstance(node.target, e.Collection):
            return as_written
        group = node.selection.group
        item = e.Local(group.name, group.variable, type=t.element_of(group.type))
        return self.plan(s.Loop(node.selection, (s.Discard(node.target, item),)), as_written)

    def _can_test_in_turn(self, node: s.Loop) -> bool:
        """Whether dice pick the items, and nothing that the body does to one can bear on the test of another."""
        group = node.selection.group
        test = self._mentioner.of(group.where, item=group.variable)
        body = self._mentioner.of(*node.body, item=group.variable)
        if not test.rolls or node.selection.amount or node.selection.manner != "first" or test.statuses:
            return False
        is_once_each = isinstance(group.source, e.Collection)
        return body.writes & test.all <= (body.of_item - body.names - test.names if is_once_each else set())

    def _goes_in_any_order(self, node: s.Loop) -> bool:
        """Whether the body only changes its own item, and adds to numbers that it doesn't read."""
        group = node.selection.group
        body = self._mentioner.of(*node.body, item=group.variable)
        leaves = any(isinstance(each, s.Stop | s.Ignore) for each in walk(*node.body))
        is_plain = isinstance(group.source, e.Collection) and not self._mentioner.of(group.where).rolls
        return is_plain and not (leaves or AT_ANY_TIME in body.parts or body.writes & body.names)

    def _picked_first(self, node: s.Loop, amount: Plan | None = None) -> Plan:
        """With an `amount`, only so many of the items, at random."""
        replay, group = self._replay, node.selection.group
        mentions, kind = self._mentioner.of(*node.body, item=group.variable), t.element_of(group.type)
        read = mentions.names | mentions.of_item | self._mentioner.always
        tallies = {(type(each), each.name): each for each in mentions.sums if each.name not in read}
        variable = group.variable if group.variable in mentions.locals else ""
        body = Body(self._block(node.body), mentions, variable, kind, [*tallies.values()])
        picks = replay.plan(_Picks(self._expressions).picks(node, bool(variable)))

        def some_of(frame: Frame, passes: Passes, world: World, items: tuple[t.Value, ...]) -> Spread[Ending]:
            if not items:
                return certain((world, None))
            if not amount:
                return passes.over(items, world, None)
            quotas = amount(frame, world)
            return replay.then(quotas, lambda it, quota: passes.over(items, it, min(max(quota or 0, 0), len(items))))

        def loop(frame: Frame, world: World) -> Spread[Ending]:
            return replay.then(picks(frame, world), partial(some_of, frame, Passes(replay, body, frame, world)))

        return loop
