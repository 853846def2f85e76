"""Builds a sequence of play from a parsed line and the lines under it."""

from typing import Any

from rulecard.language.syntax.expressions import expression, optional
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import NoBody, Parsed, Reading, leaf, word, words
from rulecard.language.syntax.rules import read_edit
from rulecard.language.syntax.statements import body, lone_otherwise, with_otherwise
from rulecard.language.syntax.tree import Edit, PutStep
from rulecard.model.diagnostics import Mistake
from rulecard.model.sequences import Finish, Fork, Phase, PlayStep, Repeat, SequenceOfPlay


def read_sequence(reading: Reading, parsed: Parsed, line: Line) -> SequenceOfPlay:
    name, title = parsed.parts
    return SequenceOfPlay(name.value, word(title) or "Sequence of play", _phases(reading, line), at=name.at)


def read_step_edits(reading: Reading, line: Line) -> tuple[Edit, ...]:
    """What an amendment does to a sequence."""
    edits: list[Edit] = []

    def read(parsed: Parsed, child: Line) -> None:
        if parsed.form == "change":
            leaf(child)
            edits.append(read_edit(parsed))
        elif parsed.form == "play_step":
            edits.append(PutStep(_step(reading, parsed, child), word(parsed.parts[2]), at=parsed.at))
        else:
            hint = "To change its loops or its ends, declare the whole sequence again under the same name."
            raise Mistake("misplaced-line", "An amendment can add or replace only steps.", parsed.at, hint)

    reading.each(line.children, "in_sequence", read)
    return tuple(edits)


def _phases(reading: Reading, line: Line) -> tuple[Phase, ...]:
    if not line.children:
        hint = 'Write them on indented lines below, as in `step weather "Weather": roll weather`.'
        raise NoBody("unfinished-line", "This has no steps.", line.at, hint)
    phases: list[Phase] = []

    def read(parsed: Parsed, child: Line) -> None:
        form, parts, at = parsed
        match form, parts:
            case "play_step", [_, _, None, _]:
                phases.append(_step(reading, parsed, child))
            case "under", [condition]:
                phases.append(Fork(expression(condition), _phases(reading, child), at=at))
            case "otherwise_under", [condition]:
                rest = _phases(reading, child)
                if condition:
                    rest = (Fork(expression(condition), rest, at=at),)
                if phases and isinstance(phases[-1], Fork):
                    phases[-1] = with_otherwise(phases[-1], rest, at)
                elif "if" not in reading.document.doubtful:
                    raise lone_otherwise(at)
            case "repeat", [how, condition]:
                test: Any = how.parts[0].value if how else ""
                phases.append(Repeat(_phases(reading, child), test, optional(condition), at=at))
            case "finish", [outcome, how, condition]:
                leaf(child)
                phases.append(Finish(outcome.value, optional(condition), words(how) == ("when",), at=at))
            case _:
                hint = "Put it directly under `amend sequence NAME`."
                raise Mistake("misplaced-line", "This line belongs in an amendment.", at, hint)

    if not reading.each(line.children, "in_sequence", read):
        reading.document.doubtful.add("sequence")
    return tuple(phases)


def _step(reading: Reading, parsed: Parsed, line: Line) -> PlayStep:
    name, title, _, inline = parsed.parts
    return PlayStep(name.value, title.value, body(reading, inline, line) if inline or line.children else (), at=name.at)
