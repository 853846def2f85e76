"""What a rule does once its table, its tags, its twin and the pack's rulings are taken in.

The engine runs this and the wording prints it, which is why the two cannot disagree.
"""

from dataclasses import replace
from typing import Any, Literal, TypeVar

from rulecard.model.expressions import Binary, Expression, Group, Name, Truth, Unary
from rulecard.model.nodes import N, rewrite, rewrite_all
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import (
    ARRIVAL,
    LIFECYCLE,
    Applies,
    Clause,
    Hold,
    Lasts,
    Remembers,
    Rule,
    RuleLine,
    Starts,
    Under,
    Waits,
)
from rulecard.model.statements import Branch, Refuse
from rulecard.model.vocabulary import Field

L = TypeVar("L", bound=RuleLine)


@record
class Behaviour:
    rule: Rule
    history: str  # the name that repeats are counted under
    clauses: tuple[Clause, ...]
    starts: Starts
    lasts: Lasts | None
    waits: str
    slots: str
    applies: Expression | None
    memory: tuple[Field, ...]
    own_lines: tuple[RuleLine, ...]  # those that neither its table nor its tags supply

    @property
    def lingers(self) -> bool:
        """Whether it has anything left to do after it starts."""
        return self.lasts is not None or any(each.moment not in (*ARRIVAL, "start", "end") for each in self.clauses)


def behaviour_of(pack: Pack, rule: Rule) -> Behaviour:
    own = settled_lines(pack, rule.lines)
    history = rule.name
    if twin := pack.rules.get(rule.twin):
        history = twin.name
        own = (*_borrowed(settled_lines(pack, twin.lines), own), *own)
    shared = pack.tables[rule.table].lines if rule.table else ()
    shared += tuple(line for tag in rule.tags for line in pack.tags[tag].lines)
    lines = (*settled_lines(pack, shared), *own)
    clauses = tuple(line for line in lines if isinstance(line, Clause))
    waits, hold, applies = last(lines, Waits), last(lines, Hold), last(lines, Applies)
    return Behaviour(
        rule=rule,
        history=history,
        clauses=clauses,
        starts=last(lines, Starts) or Starts(_natural_start(clauses)),
        lasts=last(lines, Lasts),
        waits=waits.period if waits else pack.longest_period,
        slots=hold.slots if hold else "",
        applies=applies.condition if applies else None,
        memory=tuple(line.field for line in lines if isinstance(line, Remembers)),
        own_lines=own,
    )


def last(lines: tuple[RuleLine, ...], kind: type[L]) -> L | None:
    return next((line for line in reversed(lines) if isinstance(line, kind)), None)


def _borrowed(twin: tuple[RuleLine, ...], own: tuple[RuleLine, ...]) -> list[RuleLine]:
    """A twin lends what it does and how long it lasts, but not how it arrives or when it starts."""
    not_lent = {"draw", "gain", "no_slot"} | {line.moment for line in own if isinstance(line, Clause)}
    return [
        line
        for line in twin
        if isinstance(line, Lasts | Remembers) or (isinstance(line, Clause) and line.moment not in not_lent)
    ]


def _natural_start(clauses: tuple[Clause, ...]) -> Literal["at once", "when needed"]:
    """A rule that only has `once` clauses waits for one of them; a token is ready at once."""
    in_play = [clause for clause in clauses if clause.moment not in LIFECYCLE or clause.moment in ("use", "start")]
    return "when needed" if in_play and all(each.once and each.moment != "use" for each in in_play) else "at once"


def settled_lines(pack: Pack, lines: tuple[RuleLine, ...]) -> tuple[RuleLine, ...]:
    return rewrite_all(lines, lambda node: _settle(pack, node)) if pack.rulings else lines


def settled(pack: Pack, node: N) -> N:
    """The node as it reads under the chosen rulings, with the other readings taken out."""
    return rewrite(node, lambda each: _settle(pack, each)) if pack.rulings else node


def _settle(pack: Pack, node: Any) -> Any:
    match node:
        case Binary("is" | "is not" as operator, Name(ruling, kind="ruling"), Name(reading, kind="constant")):
            return Truth((pack.rulings[ruling].reading == reading) == (operator == "is"), type=node.type)
        case Unary("not", Truth(value)):
            return Truth(not value, type=node.type)
        case Binary("and" | "or" as operator, Truth(value) as fixed, other) | Binary(
            "and" | "or" as operator, other, Truth(value) as fixed
        ):
            return other if value == (operator == "and") else fixed
        case Group(where=Truth(True)):
            return replace(node, where=None)
        case Branch(Truth(value), then, otherwise):
            return then if value else otherwise
        case Under(Truth(value), lines, other_lines):
            return lines if value else other_lines
        case Clause(condition=Truth(False)) | Refuse(Truth(False)):
            return ()
        case Clause(moment, body, Truth(True)) if moment:
            return Clause(moment, body, None, node.once, node.table, node.role, node.stage, at=node.at)
    return node
