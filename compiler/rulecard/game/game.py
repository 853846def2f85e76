"""A game in progress, speaking the protocol: one request in, one reply out."""

from collections.abc import Mapping
from typing import Any

from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import DiceSource
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Refused, first_state
from rulecard.game import replies
from rulecard.game.actions import Action, Next, RollOn, SetFacts, Signal, Use
from rulecard.game.description import describe
from rulecard.game.messages import JOURNAL_OPS
from rulecard.game.requests import LOOKING_OPS, OPS, checked_op, read_request
from rulecard.game.stepping import step
from rulecard.game.turns import Turn
from rulecard.game.values import unknown_name
from rulecard.model.pack import Pack

Reply = dict[str, Any]
_OPS = tuple(op for op in OPS if op not in JOURNAL_OPS)


class Game:
    """A state, the turns that led to it, and the turn that waits for an answer."""

    def __init__(self, pack: Pack, dice: DiceSource | None = None, state: State | None = None) -> None:
        """Without `dice`, every die is asked for."""
        self.pack, self.dice = pack, dice
        self.state = state or first_state(pack)
        self.history: list[Turn] = []
        self.open: Turn | None = None

    def send_line(self, line: str | bytes) -> Reply:
        """The reply to a request that is JSON text."""
        try:
            return self.send(read_request(line))
        except Refusal as refusal:
            return replies.refusal(self.pack, refusal)

    def send(self, request: Any) -> Reply:
        """The reply to a request. A refusal is returned, not raised."""
        try:
            op, player = checked_op(request, _OPS), self._player(request.get("player"))
            finished = None
            if op == "undo":
                self.undo(player)
            elif op == "answer":
                finished = self.answer(request["value"], player)
            elif op not in LOOKING_OPS:
                finished = self.begin(_action(op, request), player)
        except Refusal as refusal:
            return replies.refusal(self.pack, refusal)
        reply = replies.reply(self.pack, self.state, self.open, finished, player, bool(request.get("brief")))
        if op == "describe":
            return reply | {"pack": describe(self.pack)}
        return reply | replies.view(self.pack, self.state, player) if op == "state" else reply

    def begin(self, action: Action, player: str = "") -> Turn | None:
        """The turn if it is finished; otherwise it is `open`. Raises `Refusal`."""
        if self.open:
            raise Refusal("question-open", "A question is open. Answer it, or undo the request.")
        return self._advance(action, player, ())

    def answer(self, value: Any, player: str = "") -> Turn | None:
        if not self.open or not isinstance(asked := self.open.outcome, Asked):
            raise Refusal("no-question", "There is no question to answer.")
        if player and asked.question.player != player:
            raise Refusal("not-yours", "The open question is not for you.")
        return self._advance(self.open.action, self.open.player, (*asked.answers, value))

    def undo(self, player: str = "") -> Turn:
        turn = self.open or (self.history[-1] if self.history else None)
        if turn is None:
            raise Refusal("nothing-to-undo", "There is nothing to undo.")
        if player and turn.player != player:
            raise Refusal("not-yours", "The last step was not yours. Only the game master can undo it.")
        if player and turn.outcome.saw_secret:
            raise Refusal(
                "not-yours", "The last request may have told you of a secret. Only the game master can undo it."
            )
        if not self.open:
            self.history.pop()
        self.state, self.open = turn.before, None
        return turn

    def _advance(self, action: Action, player: str, answers: tuple[Any, ...]) -> Turn | None:
        outcome = step(self.pack, self.state, action, Inputs(answers, self.dice), player)
        if isinstance(outcome, Refused):
            raise Refusal(outcome.code, outcome.message, outcome.rule)
        turn = Turn(self.state, action, player, outcome)
        if isinstance(outcome, Asked):
            self.open = turn
            return None
        self.state, self.open = outcome.state, None
        self.history.append(turn)
        return turn

    def _player(self, name: Any) -> str:
        if name is None:
            return ""
        players = self.pack.player_names
        if not players:
            raise Refusal("bad-request", "This pack has no players. Send the request without `player`.")
        if not isinstance(name, str) or name.lower() not in players:
            raise unknown_name("player", name, players)
        return name.lower()


def _action(op: str, request: Mapping[str, Any]) -> Action:
    if op == "set":
        return SetFacts(request["facts"])
    if op == "signal":
        return Signal(request["moment"], request.get("data") or {})
    if op == "next":
        return Next()
    return RollOn(request["table"]) if op == "roll" else Use(request["rule"])
