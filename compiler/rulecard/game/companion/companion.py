"""One line typed, and what to show for it. The terminal and the browser add only the look."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulecard.engine.questions import Question
from rulecard.engine.run import Inputs, Run
from rulecard.game.companion import answers, help
from rulecard.game.companion.board import board_for
from rulecard.game.companion.commands import Commands, rule_named, word_for
from rulecard.game.companion.facts import standing_facts
from rulecard.game.companion.live import live_rules
from rulecard.game.companion.new_rules import new_start, starting_moment
from rulecard.game.companion.offers import offers
from rulecard.game.companion.seats import ONLOOKER
from rulecard.game.companion.sitting import Manner, Sitting
from rulecard.game.companion.steps import next_step, step_text
from rulecard.game.companion.typed import Misread, Reader, key_of, named, words_of
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.places import place_words
from rulecard.game.names import names_in
from rulecard.game.progress import is_under_way
from rulecard.game.telling import Line
from rulecard.wording import english

LONGEST_LINE = 2_000
_ANY_TIME = ("undo", "redo", "why", "live", "show", "board", "help", "as", "gm", "quit")
_SHORT = {"u": "undo", "r": "roll", "?": "help", "exit": "quit", "q": "quit"}

_ONLY_NEWS = ("heading", "news", "lapsed")  # beside which a step's own instructions still stand


def _first_word(text: str) -> str:
    first = "".join(words_of(text)[:1]).lower()
    return _SHORT.get(first, first)


class Companion(Sitting):
    """Play at one keyboard: takes a typed line, sends its requests to the journal, and gives the lines to show."""

    def __init__(self, journal: Journal, sources: Mapping[str, str] | None = None, manner: Manner = "script") -> None:
        """`sources` holds the text of the journal's current rules by file, for `why` to quote."""
        super().__init__(journal, manner)
        self.sources = sources or {}
        self.finished = False  # the player has typed `quit`

    def begin(self) -> list[Line]:
        """What to show first: how far an unfinished request has got."""
        self.handover = self.secretive
        commands = self.commands
        pack = commands.run.pack
        first = starting_moment(pack)
        if self.manner == "touch" and not self.journal.position.latest:
            return [Line("note", each) for each in pack.notes]
        first = first if first in commands.moments and not self.journal.position.latest else None
        if first and first.fields:
            return self._advice(f"Start with `{word_for(first)}`. `help {word_for(first)}` lists its choices.")
        told = [] if self.handover else self._told()
        if next_step(self.journal, self.player) and not (self.journal.question or self.handover or self._is_led()):
            told += self._advice("Type `next` to be led through it, step by step.")
        if first and (waiting := commands.run.program.standing(first.name)):
            titles = english.series(list(dict.fromkeys(each.rule.title for each, _ in waiting)))
            start = f"`next` or `{word_for(first)}`" if pack.sequence else f"`{word_for(first)}`"
            told += self._advice(f"Start with {start}, so that {titles} can act.")
        return told

    def enter(self, text: str) -> list[Line]:
        """The lines that answer whatever a player types; "" is Enter. An error in writing the journal is passed on."""
        self._lines, player, was_under_way = [], self.player, is_under_way(self.journal.position)
        revision, placing = self.journal.revision, self.placing
        try:
            if len(text) > LONGEST_LINE:
                raise Misread(f"This line is past the limit of {LONGEST_LINE:,} characters.")
            while self._doubt:
                if self._settle(text.strip()):
                    break
                self._follow_turn()
            else:
                self._take(text.strip())
        except Misread as misread:
            self._lines.append(Line("error", str(misread)))
        if was_under_way and not self.journal.question and self.journal.state.progress.outcome is None:
            self._lines += self._ending()  # something between two steps has brought it about
        self._follow_turn()
        if self.manner != "touch":
            return self._lines
        is_refused = revision == self.journal.revision and any(each.style == "error" for each in self._lines)
        self.placing = placing if is_refused else None
        if revision != self.journal.revision:
            self._follow_placing()
        if self.handover and (placing or player != self.player):
            self._unread.setdefault(player, []).extend(self._lines)
            # The reason may be a secret, and the others are looking on.
            self._lines = [Line("error", "That is not allowed. To see why, press Stop.")] if is_refused else []
        return self._lines

    def give_names(self, names: Mapping[str, str]) -> list[Line]:
        """By their keys, all in one step."""
        self._lines, self._override, self._doubt = [], None, None
        typed = {key: " ".join(text.split()) for key, text in names.items()}
        known = names_in(self.journal.pack, self.journal.state)
        if changed := {each.key: typed[each.key] for each in known if typed.get(each.key, each.text) != each.text}:
            self._request({"op": "set", "facts": changed})
        return self._lines

    def screen(self) -> dict[str, Any]:
        """All that should be in view, as JSON."""
        run, question = self._run(self.player), self._doubt[0].question if self._doubt else self.journal.question
        pack = run.pack
        shown = question and not self.handover and question.player in ("", self.player)
        state, place = self.journal.standing_so_far()
        state = self.journal.state if pack.players else state  # half of a step may tell of a secret
        viewer = self._run(ONLOOKER) if self.handover else run
        return {
            "where": place_words(place),
            "player": self.player,
            "players": [{"name": name, "label": pack.members[name].title} for name in pack.player_names],
            "handover": self.handover,
            "question": answers.shown(run, question) if question and shown else None,
            "live": live_rules(pack, state),
            "standing": standing_facts(Run(run.program, state, Inputs(), self.player)),
            "enter": (next_step(self.journal, self.player) or {}).get("title") if self._is_led() else None,
            "commands": [] if self.handover else Commands(run).shown(),
            "board": None if self.handover and not self.placing else board_for(viewer),
            "placing": self.placing and Commands(viewer).moment_shown(self.placing),
        }

    def offers(self) -> dict[str, Any] | None:
        """What the player is led to do, as JSON. Nothing, while a question or a handover comes first."""
        return None if self.handover or self._doubt or self.journal.question else offers(self.journal, self.commands)

    def completions(self, text: str) -> dict[str, str]:
        """The words that the last one of `text` may be the start of, each with a note."""
        words, question = words_of(text.lower()), self.journal.question
        start = words.pop() if words and not text[-1].isspace() else ""
        found = {} if self.handover else help.completions(self.commands, words)
        if question and not words and not self.handover:
            found = {word: note for word, note in found.items() if word in (*_ANY_TIME, "back")}
            if question.player in ("", self.player):
                offered = {key_of(str(each.value)): each.label for each in question.options}
                found = ({"roll": ""} if question.dice else {}) | offered | found
        return {word: note for word, note in found.items() if word.startswith(start)}

    def _is_led(self) -> bool:
        """Whether Enter takes the next step. It does only for a player who has typed `next`, and so expects it."""
        return self.manner != "touch" and is_under_way(self.journal.position) and bool(self.journal.state.progress.step)

    def _take(self, text: str) -> None:
        self._override = None
        if self.handover and not text:
            self.handover, self._revision = False, self.journal.revision
            self._lines += [*self._unread.pop(self.player, ()), *self._told()]
        elif self.handover and self.placing and _first_word(text) == word_for(self.placing):
            self._enter(text)
        elif self.handover and _first_word(text) not in ("as", "quit"):
            raise Misread("Press Enter, or type `as PLAYER` or `quit`.")
        else:
            self._enter(text)

    def _settle(self, text: str) -> bool:
        """Ends the companion's own question. False if the line was no answer to it, and is still to be read."""
        assert self._doubt
        (doubt, self._override), self._doubt = self._doubt, None
        if _first_word(text).removeprefix("/") in ("undo", "back"):
            self._lines += self._told() or [Line("note", "Nothing was changed.")]
            return True
        try:
            value, is_answer = answers.read_answer(self._run(self._sender), doubt.question, text), True
        except Misread:
            if self.manner == "touch" or (self.manner == "keyboard" and not self._is_command(text)):
                self._doubt = doubt, self._override
                raise
            value, is_answer = None, False
        is_answer = is_answer and bool(text or doubt.takes_enter)
        doubt.answered(value if is_answer else doubt.otherwise)
        return is_answer

    def _is_command(self, text: str) -> bool:
        commands = self.commands
        with suppress(Misread):
            return bool(commands.find(words_of(text), [*help.own_commands(commands), *help.later_commands(commands)]))
        return False

    def _enter(self, text: str) -> None:
        first = _first_word(text)
        is_later = first.removeprefix("/") in help.later_commands(self.commands) if first else False
        try:
            if not (is_later and first.startswith("/")):
                self._read(text)
                return
        except Misread:
            if not is_later:
                raise
        self._later_command(first.removeprefix("/"), text[len(first) :].strip())

    def _later_command(self, name: str, rest: str) -> None:
        if name == "next":
            self._next(rest)
        elif name == "back":
            self._go(name, words_of(rest))
        elif name == "note":
            self._request({"op": "note", "text": rest})
        elif name == "name":
            self._name(rest)
        else:
            self._look(name, words_of(rest), "")

    def _read(self, text: str) -> None:
        words, first, question = words_of(text), _first_word(text), self.journal.question
        if question and first.removeprefix("/") not in _ANY_TIME:
            self._answer(question, text)
        elif first == "gm":
            command, _, reason = text[2:].partition("#")
            self._override = " ".join(reason.split())
            self._gm(command.strip())
        elif numbers := answers.numbers_in(text):
            self._draw("", numbers)
        elif not words and self._is_led():
            self._next("")
        elif words:
            taken = {word_for(each) for each in self.journal.pack.moments.values()} | self.journal.pack.tables.keys()
            self._command(words if words[0].lower() in taken else [first, *words[1:]])

    def _command(self, words: Sequence[str]) -> None:
        if start := new_start(self.journal, words, self._sender):
            self._signal(start)
            return
        commands = Commands(self._run(self._sender))
        (kind, name), rest = commands.find(words, help.own_commands(commands))
        if kind == "moment":
            self._signal(commands.signal(commands.run.pack.moments[name], rest))
        elif kind == "table":
            self._table(name, rest, throw=False)
        elif kind == "fact" or name == "set":
            self._request(commands.set([name, *rest] if kind == "fact" else rest))
        elif name == "roll":
            table = named(rest[0], {each: each for each in commands.run.pack.tables}) if rest else ""
            self._table(table or "", rest[bool(table) :], throw=True)
        elif name == "use":
            self._use(" ".join(rest))
        elif name in ("undo", "redo"):
            self._go(name, rest)
        elif name == "as":
            self._pass_to(
                Reader(commands.run).whole_answer(getattr(commands.run.pack.players, "name", ""), " ".join(rest))
            )
        elif name == "quit":
            self.finished = True
        else:
            self._look(name, rest, self._refused_by)

    def _look(self, name: str, words: Sequence[str], refused_by: str) -> None:
        from rulecard.game.companion.looking import Looking  # a game in a browser starts sooner without it

        self._lines += Looking(self.journal, self.commands, self.sources).at(name, words, refused_by)

    def _gm(self, text: str) -> None:
        verb, _, rest = text.partition(" ")
        pack = self.journal.pack
        if not text or verb.lower() == "gm":
            raise Misread("Type `gm` before any command, or `gm grant RULE`, or `gm withdraw RULE`.")
        if verb.lower() not in ("grant", "withdraw"):
            self._enter(text)
        elif rule := rule_named(pack, rest, (each for each in pack.rules.values() if each.table)):
            self._request({"op": verb.lower(), "rule": rule.name})
        else:
            raise Misread(f"After `gm {verb.lower()}`, type a row's roll, name or title.")

    def _next(self, answer: str) -> None:
        """An answer to the step's first question may follow on the line."""
        journal, before = self.journal, len(self._lines)
        if not next_step(journal, self.player):
            self._lines += self._ending()
        elif not self._request({"op": "next"}):
            return
        elif question := journal.question:
            if answer:
                self._answer(question, answer)
        elif (step := journal.state.progress.step) and all(each.style in _ONLY_NEWS for each in self._lines[before:]):
            self._lines += [Line("note", text) for text in [step_text(journal.pack, step)] if text]

    def _name(self, text: str) -> None:
        names, (who, _, name) = names_in(self.journal.pack, self.journal.state), text.partition(" ")
        if not text:
            self._lines += [Line("plain", f"{each.key.partition('.')[0]}: {each.text or '-'}") for each in names]
        elif name and (key := named(who, {each.key.partition(".")[0]: each.key for each in names})):
            self._request({"op": "set", "facts": {key: name.strip().strip('"')}})
        else:
            raise Misread("Type `name WHO NAME`. `name` alone lists who can have one.")

    def _table(self, name: str, words: Sequence[str], throw: bool) -> None:
        text = " ".join(words)
        if (numbers := answers.numbers_in(text)) or not text or text.lower() in ("roll", "all"):
            self._draw(name, numbers or (), not numbers and (throw or bool(text)), every=text.lower() == "all")
        elif name and self.journal.pack.tables[name].deck:
            self._draw(name, ())
            if (question := self.journal.question) and question.options:
                self._answer(question, text)
        else:
            raise Misread(f"`{text}` is neither a table nor dice.")

    def _answer(self, question: Question, text: str) -> None:
        if self._sender and question.player not in ("", self._sender):
            raise Misread(f"The open question is for another player. Type `as {question.player}`.")
        or_undo = "" if self.manner == "touch" else " Or `undo`, to drop the question."
        if not question.dice:
            try:
                value = answers.read_answer(self._run(self._sender), question, text)
            except Misread as misread:
                raise Misread(f"{misread}{or_undo}") from None
            self._answered({"op": "answer", "value": value})
        elif key_of(text) in ("r", "roll", "r_all", "roll_all") or (question.options and not text):
            self._throw(every=text.lower().endswith("all"))
        elif numbers := answers.numbers_in(text):
            self._give_dice(numbers)
        elif question.options:
            self._answered({"op": "answer", "value": answers.card_named(question, text)})
        else:
            raise Misread(
                f"{answers.dice_hint(question.dice)}{or_undo}" if or_undo else "That is not a roll of these dice."
            )

    def _use(self, text: str) -> None:
        pack = self.journal.pack
        tokens = [pack.rules[each["name"]] for each in live_rules(pack, self.journal.state) if each["enter"]]
        if text:
            rule = rule_named(pack, text, tokens) or rule_named(pack, text, pack.rules.values())
        else:
            rule = tokens[0] if len({each.title for each in tokens}) == 1 else None
        if not rule:
            held = " or ".join(f"`use {each.name}`" for each in tokens)
            raise Misread(f"Type {held}." if tokens else "You have no token to spend.")
        self._request({"op": "use", "rule": rule.name})
