"""A sequence of play as the numbered list of a player aid."""

from typing import NamedTuple

from rulecard.model.checked import expressions as e
from rulecard.model.checked.sequences import Ending, Jump, Line, Sequence, Step
from rulecard.model.pack import Pack
from rulecard.wording import english, terms
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.sentences import condition_text
from rulecard.wording.speech import Speaker
from rulecard.wording.statements import steps
from rulecard.wording.steps import passage
from rulecard.wording.view import View


class Item(NamedTuple):
    """One number on the list: the lines from `start`, among which is at most one step."""

    start: int
    lines: tuple[Line, ...]

    @property
    def step(self) -> Step | None:
        return next((line for line in self.lines if isinstance(line, Step)), None)

    @property
    def heading(self) -> str:
        """For an item that has no step."""
        if all(isinstance(line, Ending) for line in self.lines):
            return "The end"
        return "Repeat" if any(isinstance(line, Jump) and line.to <= self.start for line in self.lines) else "Go on"


def items_of(sequence: Sequence) -> list[Item]:
    """A jump or an ending goes under the step before it, unless something leads straight to it."""
    lines = sequence.lines
    guards = {
        at
        for at, line in enumerate(lines[:-1])
        if isinstance(line, Jump) and line.condition and line.to == at + 2 and isinstance(lines[at + 1], Step)
    }
    targets = {line.to for line in lines if isinstance(line, Jump)}
    guards -= {at - 1 for at in targets}
    starts = [
        at
        for at, line in enumerate(lines)
        if not at or at in targets or at in guards or (isinstance(line, Step) and at - 1 not in guards)
    ]
    return [Item(start, lines[start:end]) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)]


def step_numbers(sequence: Sequence) -> dict[str, int]:
    return {item.step.name: number for number, item in enumerate(items_of(sequence), 1) if item.step}


def ending_words(pack: Pack, outcome: str) -> str:
    over = f"the {english.spaced(pack.longest_period) or 'game'} is over"
    return f"{over}: {outcome.rstrip('.')}" if outcome else over


def item_paragraphs(view: View, item: Item, numbers: dict[int, int]) -> list[Paragraph]:
    """`numbers` are those of the items, by where they start."""
    found, link = [], ""
    for at, line in enumerate(item.lines, item.start):
        if isinstance(line, Step):
            if body := steps(view, line.body):
                found.append(paragraph("", passage(Speaker(), body)))
                link = "then, "
            continue
        settled = e.constant(line.condition) if line.condition else (True,)  # as a ruling may have left it
        condition = None if settled else line.condition
        if settled == (False,):
            continue
        if at == item.start and item.step:
            test = f"only if {condition_text(view, condition, False, marked=True)}" if condition else "skip this step"
            found.append(_sentence(test))
        else:
            is_loop = isinstance(line, Jump) and line.to == item.start and bool(item.step)
            action = "repeat this step" if is_loop else _onward(view, line, at, numbers)
            found.append(_sentence(link + _conditional(view, condition, action, link)))
            link = "" if not condition else "after that, " if is_loop else "otherwise, "
    return found


def watched_paragraphs(view: View, sequence: Sequence) -> list[Paragraph]:
    watched = (each for each in sequence.watched if not each.condition or e.constant(each.condition) != (False,))
    return [
        _sentence(
            ("otherwise, " if at else "") + _conditional(view, each.condition, ending_words(view.pack, each.outcome))
        )
        for at, each in enumerate(watched)
    ]


def _onward(view: View, line: Jump | Ending, at: int, numbers: dict[int, int]) -> str:
    if isinstance(line, Jump) and line.to in numbers:
        return f"go {'back ' if line.to <= at else ''}to step {numbers[line.to]}"
    return ending_words(view.pack, line.outcome if isinstance(line, Ending) else "")


def _conditional(view: View, condition: e.Expression | None, action: str, link: str = "") -> str:
    if isinstance(condition, e.Not) and action.startswith(("go back", "repeat")) and link != "otherwise, ":
        return f"unless {condition_text(view, condition.operand, marked=True)}, {action}"
    return f"if {condition_text(view, condition, marked=True)}, {action}" if condition else action


def _sentence(text: str) -> Paragraph:
    return paragraph("", Passage(terms.spans(english.sentence(text))))
