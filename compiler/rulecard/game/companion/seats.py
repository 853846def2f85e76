"""Several players at one keyboard: whose go it is, and whether anything is hidden."""

from contextlib import suppress

from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Frame, Run
from rulecard.game.values import collection

ONLOOKER = "?"
"""Stands for a player who keeps no secrets, and so sees none."""


def to_act(run: Run, question: Question | None) -> str:
    """Whom the open question is for, or else whose turn it is."""
    if question and question.player:
        return question.player
    if run.pack.players and (turn := run.pack.meaning.things[run.pack.players.name].turn):
        with suppress(Open, Refusal):
            return str(run.program.expression(turn)(Frame(run)) or "")
    return ""


def has_secrets(run: Run) -> bool:
    things = (thing for thing in run.pack.things.values() if thing.secret_to)
    return any(run.keeper(each) for thing in things for each in collection(run, thing))
