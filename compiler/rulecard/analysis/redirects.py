"""Recognises when a draw has only been sent on to another roll, as by a "Roll again" row.

Two such points with the same table and terms have the same future, so a walk can join them and solve the loop
exactly. The engine does not show where a step has got to, so the pack is given marks that show up among its effects.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from rulecard.engine.effects import Drawn, Effect, Rolled
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import rewrite, rewrite_all
from rulecard.model.pack import Pack
from rulecard.model.rules import ARRIVAL, BEFORE_ROLL

_MARK = "\0redirect"  # no file has this name
# Stands before what can change the game, or leave work to do, without an effect to show for it.
_BARRIER = s.Say("flavour", "", ())
Bringing = s.RollTable | s.Draw


class Redirects:
    def __init__(self, pack: Pack) -> None:
        self._marked: list[Bringing] = []
        self._ends_its_arrival: dict[str, bool] = {}
        self.pack = replace(pack, checked=rewrite_all(pack.checked, self._with_marks))

    def _with_marks(self, node: Any) -> Any:
        if isinstance(node, s.Signal):
            return _BARRIER, node
        if isinstance(node, Clause) and node.moment == BEFORE_ROLL:
            return replace(node, body=(_BARRIER, *node.body))
        if isinstance(node, Clause) and node.moment in ARRIVAL:
            node = rewrite(node, lambda each: self._mark(each) if isinstance(each, Bringing) and each.instead else each)
            if node.moment == "repeat" and node.body and isinstance(last := node.body[-1], Bringing):
                return node if last.instead else replace(node, body=(*node.body[:-1], *self._mark(last)))
        return node

    def _mark(self, node: Bringing) -> tuple[s.Statement, ...]:
        self._marked.append(node)
        return s.Say("flavour", "", (), at=Place(_MARK, len(self._marked))), node

    @staticmethod
    def is_mark(effect: Effect) -> bool:
        """A mark follows the draw of a row that sends the draw on."""
        return effect.cause.file == _MARK

    def junction(self, effects: Sequence[Effect]) -> Hashable | None:
        """What decides the rest of a draw that has so far done nothing but lead to a fresh roll; otherwise None."""
        told = [effect for effect in effects if not isinstance(effect, Rolled)]
        if len(told) % 2:
            return None
        node, terms = None, None
        having_a_say: set[str] = set()  # a table with lines of its own may set the terms aside
        for drawn, mark in zip(told[::2], told[1::2], strict=True):
            if not isinstance(drawn, Drawn) or not self.is_mark(mark):
                return None
            node = self._marked[mark.cause.line - 1]
            if not node.instead and not (mark.cause.rule == drawn.cause.rule and self._has_one_repeat(mark.cause.rule)):
                return None
            if node.terms or not node.instead:
                terms, having_a_say = node.terms, set()
            elif terms and isinstance(node, s.RollTable) and self.pack.tables[node.table].lines:
                having_a_say.add(node.table)
        return (node.table, terms, frozenset(having_a_say)) if isinstance(node, s.RollTable) else None

    def _has_one_repeat(self, row: str) -> bool:
        if row not in self._ends_its_arrival:
            clauses = self.pack.meaning.behaviour(row).clauses
            self._ends_its_arrival[row] = sum(clause.moment == "repeat" for clause in clauses) == 1
        return self._ends_its_arrival[row]
