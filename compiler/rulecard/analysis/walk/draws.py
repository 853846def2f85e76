"""Plans for draws and signals, which can lead back to themselves.

A draw that is only sent on, as by a "Roll again" row, is a chain of states, and is solved exactly. Any other loop is
followed to a depth, and what lies deeper is left unexplored.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from rulecard.analysis.walk.outcomes import UNEXPLORED, Bringing, Halt, Halted, Outcome
from rulecard.analysis.walk.replay import Ending, Plan, Replay
from rulecard.analysis.walk.spreads import Spread, certain
from rulecard.analysis.walk.worlds import NO_VALUES, World
from rulecard.engine import drawing
from rulecard.engine.run import Code, Frame
from rulecard.engine.statements import bring_row
from rulecard.model import limits
from rulecard.model.checked import statements as s
from rulecard.model.statements import Terms

ENDLESS = Halt("refused", f"The rolls lead to further rolls past the limit of {limits.CHAINED_ROLLS} chained rolls.")
_LINKS_IN_A_LEVEL = 4
_MOST_BITS_IN_A_LOOP = 4_096  # a loop that branches multiplies the length of its numbers at each depth


class Draws:
    """A copy of a row that `is_idle` can have no bearing on what follows."""

    def __init__(self, replay: Replay, is_idle: Callable[[str], bool]) -> None:
        self._replay, self._is_idle = replay, is_idle
        self.depth = 0  # how often a table or a moment may come up inside itself
        self.likeliest_again = 0.0  # the highest chance of going round a loop that was solved
        self.left_off: dict[Hashable, None] = {}  # the moments, and the tables and rows, whose loops were cut
        self._open: list[Hashable] = []
        self._known: dict[Hashable, Spread[Ending]] = {}
        self._unexplored = replay.worlds.nowhere, UNEXPLORED

    def begin(self, depth: int) -> None:
        self.depth = depth
        self._open.clear()

    def statement(self, node: s.RollTable | s.Draw, row: Code | None) -> Code:
        table = node.table if isinstance(node, s.RollTable) else ""

        def bring(frame: Frame, terms: Terms | None) -> None:
            wanted = Bringing(table, row(frame) if row else None, terms, frame.actor)
            if self._is_all_that_is_left(frame, node):
                raise Halted(Halt("sent on", to=wanted))
            if node.instead and frame.arrival:
                self._replay.send_on()
            self.code(wanted)(frame)

        return lambda frame: bring_row(frame, node, lambda terms: bring(frame, terms))

    def code(self, wanted: Bringing) -> Code:
        return self._replay.code(lambda _, world: self._draw(wanted, world))

    def signal(self, moment: str, plan: Plan) -> Plan:
        return lambda frame, world: self._within(moment, lambda: plan(frame, world))

    def _is_all_that_is_left(self, frame: Frame, node: s.RollTable | s.Draw) -> bool:
        if not frame.arrival or frame.arrival.subject.what == "roll" or 0 in frame.run.memory:
            return False
        if node.instead:
            return True
        repeats = frame.run.program.rule(frame.rule_name).handlers.get("repeat") if frame.rule else None
        return bool(
            frame.rule and frame.rule.table and repeats and any(last is node for last in repeats[-1].clause.body[-1:])
        )

    def _within(self, name: Hashable, work: Callable[[], Spread[Ending]]) -> Spread[Ending]:
        if self._open.count(name) > self.depth:
            self.left_off[name] = None
            return certain(self._unexplored)
        self._open.append(name)
        found = work()
        self._open.pop()
        is_unwieldy = name in self._open and found.total.bit_length() > _MOST_BITS_IN_A_LOOP
        return found.rounded(self._unexplored) if is_unwieldy or self._unexplored in found.ways else found

    def _draw(self, wanted: Bringing, world: World) -> Spread[Ending]:
        """A draw sees nothing of the clause that asks for it, so one answer serves for all."""
        worlds, outer = self._replay.worlds, world.scene
        bare = worlds.changed(world, data=NO_VALUES, locals=NO_VALUES, diverted=False, arriving=("", ""))
        whole = wanted, bare, self._replay.counting
        in_part = *whole, self.depth, len(self._open)
        if not (found := self._known.get(whole) or self._known.get(in_part)):
            if len(self._open) > limits.CHAINED_ROLLS and all(isinstance(each, tuple) for each in self._open):
                return certain((worlds.nowhere, ENDLESS))
            found = self._within(wanted[:2], lambda: self._chain(wanted, bare))
            self._known[in_part if self._unexplored in found.ways or len(self._open) > 1 else whole] = found

        def back_in_the_clause(ending: Ending) -> Ending:
            if ending[0] is worlds.nowhere:
                return ending
            return worlds.world((ending[0].scene.position, *outer[1:5], *ending[0].scene[5:])), ending[1]

        self._replay.effort.spend(len(found.ways) / 10)
        return found.mapped(back_in_the_clause)

    def _chain(self, wanted: Bringing, world: World) -> Spread[Ending]:
        """Each link in turn is taken out, and what led to it is led straight to where it goes."""
        first, nowhere = (world, Halt("sent on", to=wanted)), self._replay.worlds.nowhere
        links: dict[Ending, Spread[Ending]] = {}
        level = [first]
        for length in range(limits.CHAINED_ROLLS + 1):
            for each in self._replay.effort.paced(level):
                if length == limits.CHAINED_ROLLS:
                    links[each] = certain((nowhere, ENDLESS))
                elif length > self.depth * _LINKS_IN_A_LEVEL:
                    links[each] = certain(self._unexplored)
                    self.left_off[wanted[:2]] = None
                else:
                    links[each] = self._one(each, world.state.gained)
            onward = (to for each in level for to in links[each].ways if _is_link(to))
            if not (level := [each for each in dict.fromkeys(onward) if each not in links]):
                break
        sources: dict[Ending, set[Ending]] = {each: set() for each in links}
        for each, spread in links.items():
            for to in filter(_is_link, spread.ways):
                sources[to].add(each)
        while True:
            link, exits = links.popitem()
            if link in exits.ways and len(exits.ways) == 1:
                exits = certain((nowhere, ENDLESS))
            elif link in exits.ways:
                self.likeliest_again = max(self.likeliest_again, float(exits.chance(link)))
                exits = exits.solved(link)
            if not links:
                return exits
            for source in sources[link] & links.keys():
                following = {to: exits if to == link else certain(to) for to in links[source].ways}
                links[source] = self._replay.joined(links[source], following).reduced()
                for to in filter(_is_link, exits.ways):
                    sources[to].add(source)

    def _one(self, link: Ending, gained: int) -> Spread[Ending]:
        world, wanted = link[0], link[1].to

        def bring(frame: Frame) -> None:
            if wanted.table:
                drawing.roll_table(frame.run, wanted.table, wanted.terms, wanted.actor)
            else:
                drawing.draw(frame.run, wanted.row, wanted.terms, wanted.actor)

        found = self._replay.plan(bring)(Frame(self._replay.run), world)
        return found.marked(lambda ending: self._tidied(ending, gained))

    def _tidied(self, ending: Ending, gained: int) -> tuple[Ending, Any]:
        """With the row's fate as a mark, and without the traces of copies that have come and gone since `gained`."""
        replay, (world, value) = self._replay, ending
        if world is replay.worlds.nowhere:
            return ending, ()
        scene, state, (row, fate) = world.scene, world.state, world.scene.arriving
        new = [copy for copy in state.copies if copy.serial > gained]
        idle = [copy for copy in new if self._is_idle(copy.rule)]
        outcomes = [Outcome("drawn", copy.rule, copy.status) for copy in idle]
        if fate and not _is_link(ending) and all(copy.rule != row for copy in new):
            outcomes.append(Outcome("drawn", row, fate))
        copies = tuple(copy for copy in state.copies if copy not in idle)
        gained = max([gained, *(copy.serial for copy in copies), *state.memory])
        acting, closing = (
            frozenset(serial for serial in each if serial <= gained) for each in (scene.acting, scene.ending)
        )
        state = replace(state, copies=copies, gained=gained)
        world = replay.worlds.changed(world, state, arriving=("", ""), acting=acting, ending=closing)
        return (world, value), replay.labels(outcomes)


def _is_link(ending: Ending) -> bool:
    return type(ending[1]) is Halt and ending[1].why == "sent on"
