"""Checks a sequence of play, makes jumps of its loops and branches, and puts an overlay's steps into it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import assert_never

from rulecard.language.check.context import Scope
from rulecard.language.check.parts import Parts
from rulecard.language.syntax.tree import PutStep
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.sequences import Ending, Jump, Line, Sequence, Step
from rulecard.model.diagnostics import Mistake, suggest
from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node, rewrite, walk
from rulecard.model.sequences import Finish, Fork, Phase, PlayStep, Repeat, SequenceOfPlay

_BETWEEN_STEPS = Scope(no_dice="Between steps, nothing is rolled. Roll in a step, and keep the result in a fact.")


def check_sequence(parts: Parts, sequence: SequenceOfPlay) -> Sequence:
    checker = parts.checker
    if (first := checker.pack.sequence) and first.name != sequence.name:
        hint = f"To change the other, write `amend sequence {first.name}`, or declare it again under that name."
        raise Mistake("duplicate-line", "A game has one sequence of play.", sequence.at, hint, (first.at, "the other"))
    seen: dict[str, PlayStep] = {}
    for step in _steps(sequence):
        if (twin := seen.setdefault(step.name, step)) is not step:
            message = f"There is already a step named `{step.name}`."
            checker.error("duplicate-name", message, step.at, "Rename one of them.", (twin.at, "the first"))
    for each in (sequence, *(node for node in walk(sequence) if isinstance(node, Repeat))):
        if not _steps(each) and "sequence" not in checker.doubtful:
            checker.error("unfinished-line", "This has no steps.", each.at, 'Add one, as in `step weather "Weather"`.')
    laid_out = _Layout(parts)
    laid_out.add(sequence.phases, is_outermost=True)
    return Sequence(sequence.name, tuple(laid_out.lines), tuple(laid_out.watched), at=sequence.at)


def _steps(top: Node) -> list[PlayStep]:
    return [node for node in walk(top) if isinstance(node, PlayStep)]


@dataclass
class _Layout:
    parts: Parts
    lines: list[Line] = field(default_factory=list)
    watched: list[Ending] = field(default_factory=list)

    def add(self, phases: tuple[Phase, ...], is_outermost: bool = False) -> None:
        for phase in phases:
            match phase:
                case PlayStep(name, title, body):
                    self.lines.append(Step(name, title, self.parts.statements.block(body, Scope()), at=phase.at))
                case Fork():
                    skip = self._jump(phase, phase.condition)
                    self.add(phase.then)
                    is_open = phase.otherwise and not (self.lines[-1:] and _ends_here(self.lines[-1], phase.then))
                    over = self._jump(phase, None) if is_open else None
                    self._land(skip)
                    self.add(phase.otherwise)
                    self._land(over)
                case Repeat(body, how, condition):
                    start = len(self.lines)
                    out = self._jump(phase, condition) if how == "while" else None
                    self.add(body)
                    self._land(self._jump(phase, condition if how == "until" else None), start)
                    self._land(out)
                case Finish(outcome, condition, watched):
                    if watched and not is_outermost:
                        hint = "Move it out, or write `if` for an end that comes only here."
                        self.parts.checker.error("misplaced-line", "`when` holds for every step.", phase.at, hint)
                    ending = Ending(outcome, self._condition(condition), at=phase.at)
                    self.watched.append(ending) if watched else self.lines.append(ending)
                case _:
                    assert_never(phase)

    def _condition(self, node: Expression | None) -> e.Expression | None:
        return self.parts.checker.attempt(partial(self.parts.typer.condition, node, _BETWEEN_STEPS), None)

    def _jump(self, phase: Phase, unless: Expression | None) -> int:
        """Its position. Where it leads is not yet known."""
        holds = self._condition(unless)
        self.lines.append(Jump(0, e.Not(holds, type=t.YES_NO, at=holds.at) if holds else None, at=phase.at))
        return len(self.lines) - 1

    def _land(self, position: int | None, to: int | None = None) -> None:
        if position is not None and isinstance(jump := self.lines[position], Jump):
            self.lines[position] = replace(jump, to=len(self.lines) if to is None else to)


def _ends_here(line: Line, phases: tuple[Phase, ...]) -> bool:
    return bool(phases) and isinstance(phases[-1], Finish) and isinstance(line, Ending) and not line.condition


def with_step(sequence: SequenceOfPlay, edit: PutStep) -> SequenceOfPlay:
    """The step goes after the one that it names, or else in place of the one with its own name."""
    names, wanted = [step.name for step in _steps(sequence)], edit.after or edit.step.name
    if wanted not in names:
        hint = suggest(wanted, names, "For a new step, say which it comes `after`.")
        raise Mistake("unknown-name", f"The sequence has no step `{wanted}`.", edit.at, hint)

    def put(node: Node) -> Node | tuple[Node, ...]:
        if isinstance(node, PlayStep) and node.name == wanted:
            return (node, edit.step) if edit.after else edit.step
        return node

    return rewrite(sequence, put)
