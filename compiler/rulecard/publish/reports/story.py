"""What a report tells of a step: what happened, without the rules' own text or the referee's bookkeeping."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from rulecard.game.journal.entries import Told
from rulecard.game.names import Name
from rulecard.game.telling import request_words
from rulecard.model import types as t
from rulecard.model.checked.sequences import Jump, Step
from rulecard.model.checked.statements import Refuse
from rulecard.model.expressions import Name as NameNode
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill, names_in
from rulecard.wording import english


class Story:
    """The teller of one chapter, who knows the names that its player has given."""

    def __init__(self, pack: Pack, names: Iterable[Name]) -> None:
        self.pack, self.names = pack, list(names)
        self._named = {each.key.partition(".")[0]: each for each in self.names if each.text and "." in each.key}

    def effects(self, effects: Iterable[Told]) -> Iterator[Told]:
        drawn = set[str]()
        for told in effects:
            rule = self.pack.rules.get(told["rule"])
            if told["kind"] == "drawn":
                drawn.add(told["rule"])
            elif told["kind"] == "status":  # that of a rule just drawn goes on to quote it
                if told["status"] == "pending":
                    yield told | {"text": f"{told['title']} is held."}
                elif told["status"] == "lapsed" or (told["status"] == "active" and told["rule"] not in drawn):
                    yield told
                continue
            elif told["kind"] == "step" or self._only_keeps_books(told):
                continue
            title = "" if rule and rule.kind == "rule" else told["title"]
            yield told | {"title": title, "text": self.named(told["text"], told.get("thing", ""))}

    def request(self, request: Mapping[str, Any], details: bool) -> str:
        """Who did what. Without `details`, nothing that the request gave."""
        text, moment = request_words(self.pack, request, details), self.pack.moments.get(request.get("moment", ""))
        for value in (*request.get("data", {}).values(), *(key.partition(".")[0] for key in request.get("facts", ()))):
            text = self.named(text, str(value))
        if not (member := self.pack.members.get(request.get("player", "").lower())):
            return text
        says = moment.says.text if moment and moment.says else ""
        if moment and isinstance(moment.actor, NameNode) and set(names_in(says)) == {moment.actor.name}:
            event, given = fill(says, lambda _: member.title), text.partition(": ")[2]
            return english.sentence(f"{event}: {given}" if given else event)
        return f"{english.capitalised(member.title)}: {text}"

    def step(self, effects: Iterable[Told]) -> tuple[str, bool]:
        """The title of the step that was taken, if one was, and whether it is worth telling though nothing came of it.

        One that comes round again and again is not.
        """
        sequence, name = self.pack.meaning.sequence, next((told["step"] for told in effects if "step" in told), "")
        at = self.pack.meaning.step_positions.get(name)
        if not sequence or at is None or not isinstance(step := sequence.lines[at], Step):
            return "", False
        recurs = any(isinstance(line, Jump) and line.to <= at for line in sequence.lines[at:])
        return english.sentence(step.title), not recurs

    def named(self, text: str, thing: str) -> str:
        """With the thing's name beside its title."""
        if not (name := self._named.get(thing)):
            return text
        title = name.of.partition(" (")[0].removeprefix("the ")
        return re.sub(re.escape(name.of), lambda _: f"{name.text} ({title})", text, count=1, flags=re.IGNORECASE)

    def only_gives_names(self, request: Mapping[str, Any]) -> bool:
        return request["op"] == "set" and set(request["facts"]) <= {each.key for each in self.names}

    def is_bookkeeping(self, thing: str, name: str) -> bool:
        """Of a fact or a listed thing's field. With players, the referee also keeps count of what each may still do."""
        pack = self.pack
        if not thing:
            return bool(pack.players and name in pack.facts and pack.facts[name].bookkeeping)
        return thing in pack.player_names and name in self._allowances

    @cached_property
    def _allowances(self) -> set[str]:
        meaning, players = self.pack.meaning, self.pack.players
        assert players
        clauses = (each for name in meaning.standing for each in meaning.behaviour(name).clauses)
        reasons = meaning.footprints.of(*(each for each in walk(*clauses) if isinstance(each, Refuse)))
        read = {cell.name for cell in reasons.reads if cell.owner == players.name}
        return {each.name for each in players.fields if each.name in read and each.type in (t.NUMBER, t.YES_NO)}

    def _only_keeps_books(self, told: Told) -> bool:
        if told["dice"]:
            return False
        if changes := told.get("changes"):
            return all(each.get("quiet") or self._only_keeps_books(each) for each in changes)
        return told["kind"] == "changed" and not told["moment"] and self.is_bookkeeping(told["thing"], told["name"])
