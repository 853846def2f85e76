"""What a pack's sequence of play takes care of, so that the player need not."""

from typing import Any

from rulecard.game.journal.journal import Journal
from rulecard.game.progress import coming
from rulecard.model.checked.expressions import Result
from rulecard.model.checked.sequences import Ending, Step
from rulecard.model.checked.statements import Perform, RollTable, Signal
from rulecard.model.meaning.footprints import Footprint
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.sequence import step_numbers
from rulecard.wording.speech import Speaker
from rulecard.wording.statements import steps
from rulecard.wording.steps import running_text
from rulecard.wording.view import view_of

_LOOK_BACK = 200  # requests, for the last step


def next_step(journal: Journal, player: str) -> dict[str, Any] | None:
    """Its title and number, while the sequence goes on. Which step it is may not be known until it is taken."""
    sequence, step = journal.pack.meaning.sequence, coming(journal.position, player)
    if not sequence or isinstance(step, Ending):
        return None
    return {"title": step.title if step else "Go on", "number": step_numbers(sequence)[step.name] if step else None}


def done_by_steps(pack: Pack) -> Footprint:
    return pack.meaning.footprints.of(*_steps(pack))


def tables_of_steps(pack: Pack) -> set[str]:
    """Those that steps roll on, or the standing rules that they set off."""
    todo: list[Node] = [*_steps(pack)]
    found, followed = set[str](), set[tuple[str, str]]()
    while todo:
        for node in walk(todo.pop()):
            if isinstance(node, RollTable | Result):
                found.add(node.table)
            elif isinstance(node, Perform) and ("action", node.action) not in followed:
                followed.add(("action", node.action))
                todo.append(pack.meaning.actions[node.action])
            elif isinstance(node, Signal) and ("moment", node.moment) not in followed:
                followed.add(("moment", node.moment))
                todo += [each.clause for each in pack.meaning.standing_clauses(node.moment)]
    return found


def signalled_next(journal: Journal, player: str) -> set[str]:
    """The moments that the next step will signal, unless it first starts a period, at which rules may lapse."""
    meaning, step = journal.pack.meaning, coming(journal.position, player)
    signals = meaning.footprints.of(step).signals if isinstance(step, Step) else set()
    return set() if any(map(meaning.periods_started_by, signals)) else signals


def step_text(pack: Pack, name: str) -> str:
    """What the chart says to do in a step."""
    step = next(each for each in _steps(pack) if each.name == name)
    return english.sentence(running_text(Speaker(), body)) if (body := steps(view_of(pack), step.body)) else ""


def already_heard(journal: Journal) -> set[tuple[str, str]]:
    """Each live rule with each moment that the last step signalled, unless the rule has come since."""
    pack, position = journal.pack, journal.position
    step = next((each for each in _steps(pack) if each.name == position.state.progress.step), None)
    for _ in range(_LOOK_BACK if step else 0):
        if not position.latest:
            break
        was_step, position = position.latest.request["op"] == "next", journal.pages.position(position.latest.before)
        if was_step:
            later = {each.rule for each in journal.state.copies if each.serial > position.state.gained}
            rules = {each.rule for each in journal.state.copies} - later
            return {(rule, moment) for rule in rules for moment in pack.meaning.footprints.of(step).signals}
    return set()


def _steps(pack: Pack) -> list[Step]:
    sequence = pack.meaning.sequence
    return [each for each in sequence.lines if isinstance(each, Step)] if sequence else []
