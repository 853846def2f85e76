"""A turn: the unit that is answered, undone and replied to."""

from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done
from rulecard.game.actions import Action
from rulecard.model.records import record


@record
class Turn:
    """One request, with its answers so far, and the state that it started from."""

    before: State
    action: Action
    player: str
    outcome: Done | Asked
