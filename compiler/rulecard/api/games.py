"""A game in progress."""

from collections.abc import Mapping
from typing import Any

from rulecard.api.errors import Refused
from rulecard.api.results import GainedRule, Question, Reply, View, question_of, rules_of
from rulecard.engine.effects import Effect
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import write_log


class Game:
    """A game in progress.

    Made by `Pack.start` or `Pack.restore`. Use one from one thread at a time.

    A request that is refused raises `Refused`, and changes nothing. With `player`, a request is that player's, and its
    reply holds only what they may see; without, it is the game master's.
    """

    __slots__ = ("_journal",)

    def __init__(self, _journal: Journal, /) -> None:
        self._journal = _journal

    def __repr__(self) -> str:
        return f"<rulecard.Game of {self._journal.pack.title}, after {self._journal.revision} requests>"

    def set(self, facts: Mapping[str, Any], *, player: str | None = None) -> Reply:
        """State facts. Rules that watch them react at once."""
        return self._play({"op": "set", "facts": facts}, player)

    def roll(self, table: str, *, player: str | None = None) -> Reply:
        """Draw from a table."""
        return self._play({"op": "roll", "table": table}, player)

    def signal(
        self, moment: str, data: Mapping[str, Any] | None = None, *, player: str | None = None, keep_all: bool = False
    ) -> Reply:
        """Say that something happens in the game. Fields left out of `data` take their defaults.

        With `keep_all`, it is refused as "would-lose" if edited rules would be taken up and something set aside.
        """
        return self._play({"op": "signal", "moment": moment, "data": data, "keep_all": keep_all}, player)

    def use(self, rule: str, *, player: str | None = None) -> Reply:
        """Spend something that is held, by its name or ref."""
        return self._play({"op": "use", "rule": rule}, player)

    def next(self, *, player: str | None = None) -> Reply:
        """Take the next step of the sequence of play."""
        return self._play({"op": "next"}, player)

    def answer(self, value: Any, *, player: str | None = None) -> Reply:
        """Answer the open question."""
        return self._play({"op": "answer", "value": value}, player)

    def note(self, text: str, *, player: str | None = None) -> Reply:
        """Keep the player's own words in the log and the report."""
        return self._play({"op": "note", "text": text}, player)

    def undo(self, *, player: str | None = None) -> Reply:
        """Take back the unfinished request, or else the last finished one."""
        return self._play({"op": "undo"}, player)

    def state(self, *, player: str | None = None) -> View:
        """The open question, the rules gained, the known facts and the things in play."""
        reply = self._accepted({"op": "state"}, player)
        return View(
            question=self._question(reply, player),
            rules=self._rules(reply),
            facts=reply["facts"],
            things=reply["things"],
            boards=reply["boards"],
        )

    def send(self, request: Mapping[str, Any] | str | bytes) -> dict[str, Any]:
        """Any request of the protocol, as a dict or as JSON text, and its reply. A refusal is returned, not raised."""
        return self._journal.send_line(request) if isinstance(request, str | bytes) else self._journal.send(request)

    def save(self) -> str:
        """The whole game as JSON Lines, for `Pack.restore`. It holds the seed and every player's secrets."""
        return write_log(self._journal)

    def _accepted(self, request: dict[str, Any], player: str | None) -> dict[str, Any]:
        reply = self._journal.send(request | {"player": player, "brief": True})
        if not reply["ok"]:
            error = reply["error"]
            raise Refused(error["message"], error["code"], error.get("rule", ""), error.get("ref", ""))
        return reply

    def _play(self, request: dict[str, Any], player: str | None) -> Reply:
        reply = self._accepted(request, player)
        effects = _told(self._journal.effects((player or "").lower()))
        return Reply(
            question=self._question(reply, player),
            effects=effects,
            data=reply["data"],
            rules=self._rules(reply),
            rules_changed=tuple(reply.get("rules_changed", ())),
        )

    def _rules(self, brief: dict[str, Any]) -> tuple[GainedRule, ...]:
        """All the spent copies of a rule are one object, so a long game costs only a reference for each."""
        rules, spent = self._journal.pack.rules, list[GainedRule]()
        for name, count in self._journal.state.spent.items():
            spent += [GainedRule(name=name, ref=rules[name].ref, title=rules[name].title, status="spent")] * count
        return tuple(spent) + rules_of(brief)

    def _question(self, reply: dict[str, Any], player: str | None) -> Question | None:
        if not reply["question"]:
            return None
        return question_of(reply["question"], _told(self._journal.so_far((player or "").lower())))


def _told(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    return tuple(each for each in effects if each.text)
