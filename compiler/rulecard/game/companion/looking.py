"""The commands that change nothing: `help`, `show`, `board`, `card`, `live` and `why`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rulecard.game.companion import help
from rulecard.game.companion.board import board_for, board_lines
from rulecard.game.companion.commands import Commands, rule_named, word_for
from rulecard.game.companion.live import did_not_act, live_rules
from rulecard.game.companion.pieces import cards_at
from rulecard.game.companion.squares import spaces_meant
from rulecard.game.companion.typed import Misread
from rulecard.game.companion.why import Why
from rulecard.game.journal.entries import Told, dice_words, recorded, seen
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.pages import Latest
from rulecard.game.telling import Line

_LOOK_BACK = 2_000  # steps, for the draw that brought a rule


def _by_way_of(line: str, space: str) -> str:
    return f" ({rest.strip()})" if (rest := line.partition(f" {space}")[2]) else ""


@dataclass(frozen=True)
class Looking:
    """The commands that show something and change nothing."""

    journal: Journal
    commands: Commands
    sources: Mapping[str, str]

    def at(self, name: str, words: Sequence[str], refused_by: str) -> Iterator[Line]:
        """The lines that a command shows. `refused_by` names the rule that forbade the last thing tried, if one did."""
        commands = self.commands
        if name == "help" and words:
            later = [each for each in help.later_commands(commands) if each == words[0].lower()]
            yield from help.about(commands, commands.find(words, [*later, *help.own_commands(commands)])[0])
        elif name == "card":
            yield from self._card(" ".join(words))
        elif name == "show":
            yield from help.facts_shown(commands, words)
        elif name == "why":
            yield from self._why(" ".join(words) or refused_by)
        elif name == "board":
            board = board_for(commands.run)
            yield from board_lines(board) if board else [Line("note", "The boards are not laid out yet.")]
        elif name == "live":
            yield from self._live()
        else:
            yield from help.overview(commands)

    def _card(self, text: str) -> Iterator[Line]:
        found = [card for space in spaces_meant(self.commands.run, text) for card in cards_at(self.commands, space)]
        if not found:
            raise Misread("After `card`, type a space that has something on it, such as C4 or 2-C4.")
        for card in found:
            yield Line("heading", card["title"])
            yield from (Line("plain", each) for each in card["lines"])
            yield from (Line("plain", f"{each['title']}: {each['text']}") for each in card["abilities"])
            for use in (each for each in card["uses"] if each["spaces"] is not None):
                ways = (f"{space}{_by_way_of(line, space)}" for space, line in sorted(use["spaces"].items()))
                yield Line("result", f"{use['label']}: {', '.join(ways) or 'nowhere, just now'}.")

    def _live(self) -> Iterator[Line]:
        rules = live_rules(self.journal.pack, self.journal.state)
        for each in rules:
            copies = f" ×{each['count']}" if each["count"] > 1 else ""
            yield Line(
                "heading", f"{each['title']}{copies}: {', '.join(filter(None, (each['status'], each['limit'])))}"
            )
            yield Line("plain", each["text"])
        if not rules:
            yield Line("note", "No rule is held, waiting or in force.")

    def _why(self, name: str) -> Iterator[Line]:
        journal = self.journal
        here = journal.position
        pack = here.rules.pack
        why = Why(pack, self.sources if here.rules.same_as(journal.current) else {})
        if name:
            live = [pack.rules[each.rule] for each in here.state.copies]
            if not (rule := rule_named(pack, name, live) or rule_named(pack, name, pack.rules.values())):
                raise Misread(f"There is no rule `{name}`. Give its roll, its name or its title.")
            yield from why.rule(rule)
            for told in self._draw_of(rule.name) if rule in live else ():
                yield Line(
                    "plain", f"It came up on {dice_words(told['dice'])}." if told["dice"] else "It came without dice."
                )
        elif not here.latest:
            yield Line("note", "Nothing has happened yet.")
        else:
            effects = recorded(journal.so_far()) or journal.entry(here.latest.entry).get("effects", [])
            yield from why.effects(effects := seen(effects, self.commands.run.player))
            yield from self._why_not(here.latest, {told["rule"] for told in effects})

    def _why_not(self, latest: Latest, acted: set[str]) -> Iterator[Line]:
        pack = self.journal.pack
        moment = pack.moments.get(str(latest.request.get("moment")).lower())
        rules = live_rules(pack, self.journal.state) if moment and latest.answers is None else []
        idle = [each for each in rules if moment and word_for(moment) in each["cues"] and each["name"] not in acted]
        yield from (Line("plain", did_not_act(each)) for each in idle)
        if not acted and not idle:
            yield Line("note", "No rule has acted on the last step.")

    def _draw_of(self, name: str) -> list[Told]:
        latest = self.journal.position.latest
        for _ in range(_LOOK_BACK):
            if not latest:
                break
            effects = seen(self.journal.entry(latest.entry).get("effects", ()), self.commands.run.player)
            if found := [told for told in effects if told["kind"] == "drawn" and told["rule"] == name]:
                return found[-1:]
            latest = self.journal.pages.position(latest.before).latest
        return []
