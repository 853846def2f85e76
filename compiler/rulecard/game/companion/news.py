"""What a player has not yet been told."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rulecard.engine.notes import RollWanted
from rulecard.game.guards import guarded, reasons
from rulecard.game.journal.entries import Told, recorded, seen
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.places import place_words
from rulecard.game.telling import Line, effect_lines, request_words, result_lines
from rulecard.model.checked.statements import RollTable
from rulecard.model.meaning.behaviour import sort_lines
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.entries import Entries
from rulecard.wording.plain import plain_lines
from rulecard.wording.rules import rule_text


@dataclass
class News:
    """What one player has not yet been told.

    A request's effects are told as they come, so that each question has its reason above it.
    """

    journal: Journal
    player: str
    revision: int
    told: Counter[tuple[str, int]] = field(default_factory=Counter)  # of the unfinished request
    quoted: set[str] = field(default_factory=set)  # the rules whose text has been shown in it
    last_rule: str = ""
    place: str = ""  # that it has been said to reach

    def lines(self) -> list[Line]:
        journal, lines = self.journal, list[Line]()
        is_new = self.revision < journal.revision or not self.told
        starts: list[int] = []  # where each request's lines begin, so that one undone since is left out
        for entry in journal.entries(self.revision):
            self.revision += 1
            if (op := entry["request"]["op"]) not in ("answer", "throw"):
                self.told, self.quoted, self.last_rule, self.place = Counter(), set(), "", ""
            if op == "back" and self._was_answered(self.revision - 1):
                if starts:
                    del lines[starts[-1] :]
                else:
                    lines.append(Line("news", "Undone: the last answer."))
            elif op in ("undo", "back") and starts:
                del lines[starts.pop() :]
            elif op in ("undo", "back"):
                lines.append(Line("news", f"Undone: {self._request_at(self.revision - 1)}"))
            else:
                if op not in ("answer", "throw"):
                    starts.append(len(lines))
                lines += [Line("news", f"Redone: {self._request_at(self.revision)}")] if op == "redo" else []
                lines += self._outcome(self.revision)
        if question := journal.question:
            state, place = journal.standing_so_far()
            fresh = self._fresh(effects := seen(recorded(journal.so_far()), self.player))
            lines += self._headed(fresh, place if state.periods != journal.state.periods else {})
            if is_new and effects and effects[-1]["kind"] == "drawn" and isinstance(question.note, RollWanted):
                lines += self._why_instead(effects[-1]["rule"], question.note.table)
            if question.kind == "hold" and question.name not in self.quoted:
                self.quoted.add(question.name)
                lines.append(Line("news", rule_text(journal.pack, question.name)))
        return lines

    def _headed(self, lines: list[Line], place: Mapping[str, int]) -> list[Line]:
        """Under the place that they lead to, unless that has been said."""
        if (words := place_words(place)) in ("", self.place):
            return lines
        self.place = words
        if lines and lines[0].style == "heading":  # a step that began a period
            return [Line("heading", f"{words}. {lines[0].text}"), *lines[1:]]
        return [Line("heading", words), *lines]

    def _why_instead(self, row: str, table: str) -> list[Line]:
        """Why a row that has just come up leads straight to another roll, if only one of its lines can be the cause."""
        pack, state = self.journal.pack, self.journal.standing_so_far()[0]
        is_repeat = row in state.spent or any(each.rule == row for each in state.copies)
        clauses = pack.meaning.behaviour(row).clauses
        last = "repeat" if is_repeat and any(each.moment == "repeat" for each in clauses) else "gain"
        found = [
            each
            for each in guarded(*(clause for clause in clauses if clause.moment in ("draw", last)))
            if isinstance(each.statement, RollTable) and each.statement.table == table
        ]
        if len(found) != 1:
            return []
        said = (["it has come up before"] if found[0].clause.moment == "repeat" else []) + reasons(pack, found[0])
        return [Line("news", f"It leads to another roll, because {english.series(said)}.")] if said else []

    def _was_answered(self, number: int) -> bool:
        latest = self.journal.pages.position(number).latest
        return bool(latest and latest.entry > latest.before + 1)

    def _request_at(self, number: int) -> str:
        position = self.journal.pages.position(number)
        assert position.latest
        request = position.latest.request
        effects = seen(self.journal.entry(position.latest.entry).get("effects", ()), self.player)
        if request["op"] in ("roll", "next") and effects:
            return str(effects[0]["text"])
        return request_words(position.rules.pack, request, details=self._is_own(request))

    def _is_own(self, request: dict[str, Any]) -> bool:
        return self.player in ("", request.get("player"))

    def _outcome(self, number: int) -> list[Line]:
        position, lines = self.journal.pages.position(number), []
        assert position.latest
        entry, request = self.journal.entry(position.latest.entry), position.latest.request
        if request["op"] == "note":
            lines.append(Line("news", request_words(position.rules.pack, request)))
        if changes := entry.get("rules_changed"):
            lines += [Line("news", "The rules have changed:"), *(Line("plain", f"- {each}") for each in changes)]
        fresh = self._fresh(effects := seen(entry.get("effects", ()), self.player))
        lines = self._headed(lines + fresh, entry.get("place", {}))
        lines += [] if changes else _came_to_nothing(position.rules.pack, request, entry.get("effects", []))
        return lines + result_lines(position.rules.pack, request, effects, self._is_own(request) and entry.get("data"))

    def _fresh(self, effects: list[Told]) -> list[Line]:
        fresh, counted = [], Counter[tuple[str, int]]()
        for told in effects:
            counted[key := (told["text"], told["line"])] += 1
            if counted[key] > self.told[key]:
                brief = told["kind"] == "status" and told["rule"] in self.quoted
                fresh.append(told | {"text": self._without_rule(told)} if brief else told)
                fresh += [told | {"kind": "flavour", "text": text} for text in self._description(told)]
        self.told |= counted
        lines = effect_lines(fresh, after=self.last_rule)
        self.last_rule = fresh[-1]["rule"] if fresh else self.last_rule
        return lines

    def _description(self, told: Told) -> list[str]:
        """What a drawn row or card has to read out, since no effect of it will say that."""
        pack = self.journal.pack
        if told["kind"] != "drawn" or not (row := pack.rules.get(told["rule"])):
            return []
        lines = sort_lines(pack.meaning.behaviour(row.name).own_lines)
        flavour = [each.text for each in lines.said("flavour") if row.copies]
        return [*flavour, *plain_lines(Entries(pack).prose(lines, None))]

    def _without_rule(self, told: Told) -> str:
        return str(told["text"]).removesuffix(rule_text(self.journal.pack, told["rule"])).strip()


def _came_to_nothing(pack: Pack, request: dict[str, Any], effects: list[Told]) -> list[Line]:
    """For a token that is spent on nothing, or a row whose condition fails, since neither has more to tell."""
    kinds = [each["kind"] for each in effects if each["kind"] != "status" or each["status"] != "spent"]
    if not effects or pack.players or effects[-1]["rule"] not in pack.rules:
        return []
    clauses = pack.meaning.behaviour(effects[-1]["rule"]).clauses
    if request["op"] == "use" and not kinds:
        return [Line("note", "It found nothing to act on. Undo, if you would rather keep it.")]
    is_idle = kinds == ["drawn"] and any(each.moment == "start" and each.condition for each in clauses)
    return [Line("note", "As things stand, it has no effect.")] if is_idle else []
