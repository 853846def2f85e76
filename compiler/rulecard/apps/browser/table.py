"""The Play page: the companion, and the log that the page keeps for it.

A browser must compile whatever is imported, so what a first screen does not need is imported where it is used.
"""

from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulecard.game.companion.board import ground_for
from rulecard.game.companion.commands import Commands, word_for
from rulecard.game.companion.companion import Companion
from rulecard.game.companion.pieces import cards_at, next_choice
from rulecard.game.companion.seats import ONLOOKER
from rulecard.game.companion.trials import Trials
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import LogError, entry_lines, heading_line, read_log, write_log
from rulecard.game.names import names_in
from rulecard.game.progress import is_under_way
from rulecard.game.telling import Line
from rulecard.language.decoding import decode
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake
from rulecard.model.pack import Pack
from rulecard.wording import english

Shown = dict[str, Any]
_EARLIER_STEPS = 200


class Table:
    def __init__(self, pack: Pack, sources: Mapping[str, str]) -> None:
        self.pack, self.sources, self.name = pack, sources, ""

    def start(self, name: str, seed: str) -> Shown:
        return self._sit_down(Journal(self.pack, seed=int(seed), compare=_differences), name, kept=0)

    def resume(self, log: str, seed: str, is_kept: bool) -> Shown:
        """Raises `LogError`, and then the game in hand goes on."""
        found = read_log(log, self.pack)
        journal = Journal(self.pack, seed=int(seed), pages=found.journal.pages, compare=_differences)
        if journal.revision == 0:  # nothing has been played by the rules that it began with
            return self.start(found.name, seed)
        return self._sit_down(journal, found.name, journal.revision + 1 if is_kept else 0)

    def open_file(self, content: str, seed: str) -> Shown:
        """`content` is the bytes of a log, in base 64. Raises `LogError`."""
        try:
            return self.resume(decode(b64decode(content), "log"), seed, is_kept=False)
        except Mistake as mistake:
            raise LogError("bad-log", 0, mistake.diagnostic.message) from None

    def enter(self, text: str) -> Shown:
        """With `goes_on`, the lines follow on from those of the last call: they are of one step."""
        journal = self.companion.journal
        before = journal.revision
        shown = self._shown(self.companion.enter(text))
        return shown | {
            "goes_on": all(each["request"]["op"] in ("answer", "throw") for each in journal.entries(before))
        }

    def rename(self, name: str) -> Shown:
        self.name = " ".join(name.split()) or self.name
        return self._shown([Line("news", f"This game is now called “{self.name}”.")])

    def names(self) -> list[Shown]:
        journal = self.companion.journal
        found = names_in(journal.pack, journal.state) if not journal.pack.players else []
        return [each._asdict() | {"of": english.capitalised(each.of)} for each in found]

    def give_names(self, names: Mapping[str, str]) -> Shown:
        return self._shown(self.companion.give_names(names))

    def cards_at(self, space: str) -> list[Shown]:
        return [] if self.companion.handover else cards_at(self.companion.commands, space)

    def next_choice(self, word: str, given: Mapping[str, str]) -> Shown | None:
        commands = self.companion.commands
        trials = Trials(commands.run, ONLOOKER if self.companion.handover else "")
        return next_choice(trials, next(each for each in commands.moments if word_for(each) == word), given)

    def earlier(self) -> list[list[Shown]]:
        """The lines of each of the last steps, the latest first, as the player who has the phone may see them."""
        from rulecard.publish.reports.account import Account

        companion, found = self.companion, list[list[Line]]()
        account = Account(companion.journal, None if companion.handover else companion.player)
        for number in range(len(account), 0, -1):
            if len(found) >= _EARLIER_STEPS:
                break
            for part in reversed((chapter := account.chapter(number)).parts):
                found += [
                    [Line("flavour" if each.is_note else "heading", each.text), *each.lines]
                    for each in reversed(part.steps)
                ]
                found.append([Line("drawn", ", ".join(filter(None, (chapter.heading, part.heading.lower()))))])
        return [[line._asdict() for line in lines if line.text] for lines in found[:_EARLIER_STEPS]]

    def chapters(self) -> Shown:
        """What a report can be had for."""
        from rulecard.publish.reports.account import Account

        account, period = Account(self.companion.journal, None), self.companion.journal.pack.longest_period
        return {"period": english.spaced(period), "count": len(account), "latest": account.latest}

    def log(self) -> str:
        return write_log(self.companion.journal, self.name)

    def forget_what_is_kept(self) -> None:
        """After a write that failed, so that the next step hands over the whole log."""
        self.kept = 0

    def report(self, form: str, mission: int | None) -> str:
        """Of one mission or the like, or else of all."""
        from rulecard.publish.reports.reports import mission_report

        return mission_report(self.companion.journal, self.name, form, mission or "all")

    def settings(self) -> list[Shown]:
        """What a player may say has changed. To do so, type `word` and then the value."""
        return list(_settings(self.companion.commands))

    def _sit_down(self, journal: Journal, name: str, kept: int) -> Shown:
        self.companion, self.name, self.kept = Companion(journal, self.sources, "touch"), name or self.pack.name, kept
        return self._shown(self.companion.begin())

    def _shown(self, lines: list[Line]) -> Shown:
        """`entries` are those from number `first` on, which the page is to keep before it shows anything."""
        journal, first = self.companion.journal, self.kept
        self.kept = journal.revision + 1
        log = {
            "heading": heading_line(self.name, journal.revision),
            "first": first,
            "entries": list(entry_lines(journal, first, journal.revision)),
        }
        told = [line._asdict() for line in lines]
        about = {"name": self.name, "secretive": self.companion.secretive, "other_rules": self._other_rules()}
        screen = self.companion.screen()
        del screen["commands"]  # the page has only those on offer
        if (
            self.pack.players
            and self.pack.longest_period
            and not (journal.position.counts or is_under_way(journal.position))
        ):
            screen["board"] = None  # it has yet to be laid out
        leads = {
            "offers": self.companion.offers(),
            "ground": screen["board"] and ground_for(self.companion.commands.run),
        }
        return {"lines": told, "log": log, **about, **screen, **leads}

    def _other_rules(self) -> str:
        """What to say while the game in hand runs on rules other than this table's."""
        journal = self.companion.journal
        if journal.position.rules.same_as(journal.current):
            return ""
        old = journal.pack.title
        whose = "an earlier version of these rules" if old == self.pack.title else f"the rules of “{old}”"
        period = english.spaced(self.pack.longest_period) or "game"
        return f"This {period} began with {whose}, and keeps them. The next {period} takes the new ones."


def _differences(old: Pack, new: Pack) -> Sequence[str]:
    from rulecard.analysis.diff import summaries

    return summaries(old, new)


def _settings(commands: Commands) -> Iterator[Shown]:
    pack = commands.run.pack
    if pack.players:  # all else is the referee's to keep
        for rule in (each for each in pack.rules.values() if each.kind == "option"):
            shown = commands.field_shown(commands.facts[rule.name])
            yield shown | {"word": f"gm /set {rule.name}", "label": rule.title, "group": "Options"}
        return
    names = {each.key for each in names_in(pack, commands.run.state())}  # which have a form of their own
    for field in (each for each in commands.facts.values() if each.name not in names):
        yield commands.field_shown(field) | {"word": f"/set {field.name}", "group": "Facts"}
    for member in pack.members.values():
        thing = pack.collections[member.collection]
        for field in (
            each for each in thing.fields if not (t.element_of(each.type) or f"{member.name}.{each.name}" in names)
        ):
            yield commands.field_shown(field) | {
                "word": f"/set {member.name} {field.name}",
                "label": f"{english.capitalised(member.title)}: {english.spaced(field.name)}",
                "group": english.capitalised(english.spaced(thing.plural)),
            }
