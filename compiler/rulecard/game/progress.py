"""How far a mission, or the like, has come: its next step, and how it came out."""

from contextlib import suppress

from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Inputs, Run
from rulecard.engine.sequence import ahead
from rulecard.engine.step import evaluate
from rulecard.game.journal.entries import seen
from rulecard.game.journal.pages import Pages, Position
from rulecard.game.telling import unfolded
from rulecard.model.checked.sequences import Ending, Step
from rulecard.wording import english
from rulecard.wording.sequence import ending_words

_LOOK_BACK = 200  # steps, for the one that ended play


def coming(position: Position, player: str = "") -> Step | Ending | None:
    """What the sequence of play has next. None if there is no sequence, or if that takes a question or a secret."""
    if sequence := position.rules.pack.meaning.sequence:
        run = Run(program_of(position.rules.pack), position.state, Inputs(), player)
        with suppress(Open, Refusal):
            found = ahead(run, sequence)
            return None if run.saw_secret else found
    return None


def is_under_way(position: Position) -> bool:
    """As far as the pack says: its sequence has begun and not ended, or else it is some player's turn."""
    pack = position.rules.pack
    if pack.meaning.sequence:
        return bool(position.state.progress.step) and not isinstance(coming(position), Ending)
    if pack.players and (turn := pack.meaning.things[pack.players.name].turn):
        with suppress(Open, Refusal):
            return bool(evaluate(pack, position.state, turn)[0])
    return False


def outcome_of(pages: Pages, position: Position) -> str:
    """How it came out, or "" if it has not ended. With no sequence, that is what the last turn said of any player."""
    pack = position.rules.pack
    if pack.meaning.sequence:
        ending = coming(position)
        return english.sentence(ending.outcome or ending_words(pack, "")) if isinstance(ending, Ending) else ""
    if not pack.players or is_under_way(position):
        return ""
    for _ in range(_LOOK_BACK):
        if not (latest := position.latest):
            break
        if is_under_way(position := pages.position(latest.before)):
            effects = seen(next(pages.entries(latest.entry, latest.entry + 1)).get("effects", ()), None)
            facts = [told for told in unfolded(effects) if told["kind"] == "changed" and told["name"] in pack.facts]
            named = [told["text"] for told in facts if pack.facts[told["name"]].type == pack.players.name]
            return " ".join(named) or "It ended with no winner."
    return ""
