"""Whether a mission, or the like, is under way, and how it came out."""

from contextlib import suppress

from rulecard.engine.questions import Open, Refusal
from rulecard.engine.step import evaluate
from rulecard.game.journal.entries import seen
from rulecard.game.journal.pages import Pages, Position
from rulecard.game.telling import unfolded

_LOOK_BACK = 200  # steps, for the one that ended play


def is_under_way(position: Position) -> bool:
    """As far as the pack says: it is some player's turn."""
    pack = position.rules.pack
    if pack.players and (turn := pack.meaning.things[pack.players.name].turn):
        with suppress(Open, Refusal):
            return bool(evaluate(pack, position.state, turn)[0])
    return False


def outcome_of(pages: Pages, position: Position) -> str:
    """How it came out, or "" if it has not ended. With players, that is what the last step did to the facts."""
    pack = position.rules.pack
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
