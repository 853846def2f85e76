"""What a rule does once its table, its tags and its twin are taken in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, assert_never

from rulecard.model.checked.expressions import Expression, all_of
from rulecard.model.checked.rules import Applies, Clause, Lasts, Remembers, SettledLine, Starts, Variable
from rulecard.model.meaning.single_uses import with_used_flags
from rulecard.model.records import record
from rulecard.model.rules import ARRIVAL, LIFECYCLE, WATCH, Acts, Diagram, Excludes, Hold, Prose, Rule, Waits, WorksAs


@dataclass
class Lines:
    """A run of lines, sorted by kind. Where only one of a kind can hold, the last does."""

    clauses: list[Clause] = field(default_factory=list)
    starts: Starts | None = None
    lasts: Lasts | None = None
    waits: Waits | None = None
    hold: Hold | None = None
    conditions: list[Expression] = field(default_factory=list)  # of its `applies if` lines
    memory: list[Variable] = field(default_factory=list)
    diagram: Diagram | None = None
    prose: list[Prose] = field(default_factory=list)

    def said(self, kind: str) -> list[Prose]:
        return [line for line in self.prose if line.kind == kind]


def sort_lines(lines: tuple[SettledLine, ...]) -> Lines:
    found = Lines()
    for line in lines:
        match line:
            case Clause():
                found.clauses.append(line)
            case Starts():
                found.starts = line
            case Lasts():
                found.lasts = line
            case Waits():
                found.waits = line
            case Hold():
                found.hold = line
            case Applies():
                found.conditions.append(line.condition)
            case Remembers():
                found.memory.append(line.variable)
            case Prose():
                found.prose.append(line)
            case Diagram():
                found.diagram = line
            case WorksAs() | Acts() | Excludes():
                pass  # these are about other rules
            case _:
                assert_never(line)
    return found


@record
class Behaviour:
    """A rule as it runs and prints."""

    rule: Rule
    history: str  # the name that repeats are counted under
    clauses: tuple[Clause, ...]  # its table's, then its tags', then its own
    starts: Starts
    lasts: Lasts | None
    waits: str  # the period within which it must start
    slots: str  # where it may be held; "" if it can't be
    applies: Expression | None
    memory: tuple[Variable, ...]
    own_lines: tuple[SettledLine, ...]  # those that neither its table nor its tags supply

    @cached_property
    def lingers(self) -> bool:
        """Whether it has anything left to do after it starts."""
        return self.lasts is not None or any(each.moment not in (*ARRIVAL, "start", "end") for each in self.clauses)

    @cached_property
    def triggers(self) -> frozenset[str]:
        """All that it may answer."""
        watches = self.starts.condition or (self.lasts and self.lasts.condition)
        return frozenset([*(each.trigger for each in self.clauses), *([WATCH] if watches else [])])

    def listens(self, status: str) -> bool:
        """Whether a copy with this status answers moments."""
        return status == "active" or self.starts.how == "when needed"


def behaviour_of(
    rule: Rule, shared: tuple[SettledLine, ...], own: tuple[SettledLine, ...], longest: str, joins: bool
) -> Behaviour:
    """`shared` are the lines of its table and tags, and `longest` is the pack's longest period.

    If it `joins`, every `applies if` must hold; otherwise only the last.
    """
    lines = sort_lines((*shared, *own))
    history = rule.twin or rule.name
    clauses, flags = with_used_flags(lines.clauses, history)
    return Behaviour(
        rule=rule,
        history=history,
        clauses=tuple(clauses),
        starts=lines.starts or Starts(_natural_start(lines.clauses)),
        lasts=lines.lasts,
        waits=lines.waits.period if lines.waits else longest,
        slots=lines.hold.slots if lines.hold else "",
        applies=all_of(lines.conditions if joins else lines.conditions[-1:]),
        memory=(*lines.memory, *flags),
        own_lines=own,
    )


def borrowed(twin: tuple[SettledLine, ...], own: tuple[SettledLine, ...]) -> list[SettledLine]:
    """A twin lends what it does and how long it lasts, but not how it arrives or when it starts."""
    not_lent = {"draw", "gain", "no_slot"} | {line.moment for line in own if isinstance(line, Clause)}
    return [
        line
        for line in twin
        if isinstance(line, Lasts | Remembers) or (isinstance(line, Clause) and line.moment not in not_lent)
    ]


def _natural_start(clauses: list[Clause]) -> Literal["at once", "when needed"]:
    """A rule that only has `once` clauses waits for one of them; a token is ready at once."""
    in_play = [clause for clause in clauses if clause.moment not in LIFECYCLE or clause.moment in ("use", "start")]
    return "when needed" if in_play and all(each.once and each.moment != "use" for each in in_play) else "at once"
