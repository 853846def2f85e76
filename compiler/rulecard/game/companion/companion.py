"""One line typed, and what to show for it. The terminal and the browser add only the look."""

from collections.abc import Mapping, Sequence
from typing import Any

from rulecard.engine.notes import PickByRoll
from rulecard.engine.program import program_of
from rulecard.engine.questions import Question
from rulecard.engine.run import Inputs, Run
from rulecard.game.companion import answers, help
from rulecard.game.companion.board import board_for
from rulecard.game.companion.commands import Commands, Request, rule_named, word_for
from rulecard.game.companion.live import live_rules
from rulecard.game.companion.looking import Looking
from rulecard.game.companion.new_rules import GO_ON, loss_lines, new_start
from rulecard.game.companion.news import News
from rulecard.game.companion.seats import has_secrets, to_act
from rulecard.game.companion.typed import Misread, Reader, key_of, named, words_of
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.places import place_words
from rulecard.game.telling import Line, request_words
from rulecard.model.expressions import Dice, Nothing

LONGEST_LINE = 2_000
_ANY_TIME = ("undo", "redo", "why", "live", "show", "board", "help", "as", "gm", "quit")
_SHORT = {"u": "undo", "r": "roll", "?": "help", "exit": "quit", "q": "quit"}


def _first_word(text: str) -> str:
    first = "".join(words_of(text)[:1]).lower()
    return _SHORT.get(first, first)


class Companion:
    """Play at one keyboard: takes a typed line, sends its requests to the journal, and gives the lines to show."""

    def __init__(self, journal: Journal, sources: Mapping[str, str] | None = None) -> None:
        """`sources` holds the text of the journal's current rules by file, for `why` to quote."""
        self.journal, self.sources = journal, sources or {}
        self.finished = False  # the player has typed `quit`
        self.handover = False  # the keyboard is being passed: show nothing secret, and wait for Enter
        self._revision = journal.revision
        self._news = {name: News(journal, name, self._revision) for name in journal.pack.player_names or [""]}
        self._to_act = to_act(self._run(""), journal.question)
        self.player = self._to_act or next(iter(self._news))
        self._refused_by = ""
        self._override: str | None = None
        self._lines: list[Line] = []
        self._unconfirmed: tuple[Request, str | None] | None = None  # it would lose something; with its override

    @property
    def secretive(self) -> bool:
        """Whether what has been shown must be cleared away before anyone else looks."""
        return has_secrets(self._run(""))

    @property
    def commands(self) -> Commands:
        """The commands of the player at the keyboard."""
        return Commands(self._run(self.player))

    def begin(self) -> list[Line]:
        """What to show first: how far an unfinished request has got."""
        self.handover = self.secretive
        commands = self.commands
        pack = commands.run.pack
        first = pack.moments[pack.periods[pack.longest_period].moment] if pack.longest_period else None
        if first in commands.moments and first and first.fields and not self.journal.position.latest:
            return [Line("note", f"Start with `{word_for(first)}`. `help {word_for(first)}` lists its choices.")]
        return [] if self.handover else self._told()

    def enter(self, text: str) -> list[Line]:
        """The lines that answer whatever a player types; "" is Enter. An error in writing the journal is passed on."""
        self._lines, self._override = [], None
        if self.handover and not text.strip():
            self.handover, self._revision = False, self.journal.revision
            return self._told()
        try:
            if len(text) > LONGEST_LINE:
                raise Misread(f"This line is past the limit of {LONGEST_LINE:,} characters.")
            if self.handover and _first_word(text) not in ("as", "quit"):
                raise Misread("Press Enter, or type `as PLAYER` or `quit`.")
            (self._confirm if self._unconfirmed else self._enter)(text.strip())
        except Misread as misread:
            self._lines.append(Line("error", str(misread)))
        if not self.secretive:  # the others have been looking on
            for news in (each for player, each in self._news.items() if player != self.player):
                news.lines()
        if (player := to_act(self._run(""), self.journal.question)) != self._to_act:
            self._to_act = player
            self._pass_to(player or self.player)
        return self._lines

    def screen(self) -> dict[str, Any]:
        """All that should be in view, as JSON."""
        run, question = self._run(self.player), GO_ON if self._unconfirmed else self.journal.question
        pack = run.pack
        shown = question and not self.handover and question.player in ("", self.player)
        return {
            "where": place_words(self.journal.place),
            "player": self.player,
            "players": [{"name": name, "label": pack.members[name].title} for name in pack.player_names],
            "handover": self.handover,
            "question": answers.shown(run, question) if question and shown else None,
            "live": live_rules(pack, self.journal.state),
            "commands": [] if self.handover else Commands(run).shown(),
            "board": None if self.handover else board_for(run),
        }

    def completions(self, text: str) -> dict[str, str]:
        """The words that the last one of `text` may be the start of, each with a note."""
        words, question = words_of(text.lower()), self.journal.question
        start = words.pop() if words and not text[-1].isspace() else ""
        found = {} if self.handover else help.completions(self.commands, words)
        if question and not words and not self.handover:
            found = {word: note for word, note in found.items() if word in _ANY_TIME}
            if question.player in ("", self.player):
                offered = {key_of(str(each.value)): each.label for each in question.options}
                found = ({"roll": ""} if question.dice else offered) | found
        return {word: note for word, note in found.items() if word.startswith(start)}

    # ---- Reading a line

    def _run(self, player: str) -> Run:
        here = self.journal.position
        return Run(program_of(here.rules.pack), here.state, Inputs(), player)

    @property
    def _sender(self) -> str:
        return self.player if self._override is None else ""

    def _confirm(self, text: str) -> None:
        """Anything but yes leaves the game as it is."""
        assert self._unconfirmed
        (request, override), self._unconfirmed = self._unconfirmed, None
        if text.lower() in ("y", "yes"):
            self._override = override
            self._request(request | {"keep_all": False})
            return
        self._lines.append(Line("note", "Nothing was changed."))
        if text.lower() not in ("", "n", "no"):
            self._enter(text)

    def _enter(self, text: str) -> None:
        words, first, question = words_of(text), _first_word(text), self.journal.question
        if question and first.removeprefix("/") not in _ANY_TIME:
            self._answer(question, text)
        elif first == "gm":
            command, _, reason = text[2:].partition("#")
            self._override = " ".join(reason.split())
            self._gm(command.strip())
        elif numbers := answers.numbers_in(text):
            self._draw("", numbers)
        elif words:
            taken = {word_for(each) for each in self.journal.pack.moments.values()} | self.journal.pack.tables.keys()
            self._command(words if words[0].lower() in taken else [first, *words[1:]])

    def _command(self, words: Sequence[str]) -> None:
        if start := new_start(self.journal, words, self._sender):
            self._request(start)
            return
        commands = Commands(self._run(self._sender))
        (kind, name), rest = commands.find(words, help.own_commands(commands))
        if kind == "moment":
            self._request(commands.signal(commands.run.pack.moments[name], rest))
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
            if rest:
                raise Misread(f"`{name}` goes one step at a time. Type it alone.")
            if self._send({"op": name}):
                self._lines += self._told()
        elif name == "as":
            self._pass_to(
                Reader(commands.run).whole_answer(getattr(commands.run.pack.players, "name", ""), " ".join(rest))
            )
        elif name == "quit":
            self.finished = True
        else:
            self._lines += Looking(self.journal, self.commands, self.sources).at(name, rest, self._refused_by)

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

    def _pass_to(self, player: str) -> None:
        if player != self.player and player in self._news:
            self.player, self._refused_by, self.handover = player, "", self.secretive

    # ---- Acting

    def _send(self, request: Request) -> bool:
        who = {"player": None if self._for_all(request) else self.player or None}
        who = who if self._override is None else {"override": self._override}
        manner = {"brief": True} | ({"keep_all": True} if request["op"] == "signal" else {})
        reply = self.journal.send(manner | request | who, self._revision)
        self._refused_by = ""
        if reply["ok"]:
            self._seat_players()
            self._revision += 1
        elif reply["error"]["code"] == "would-lose":
            self._unconfirmed = request, self._override
            self._lines += loss_lines(reply["error"]["lost"])
        elif reply["error"]["code"] == "stale":
            self._revision = self.journal.revision
            self._lines += [
                Line("error", "The game has been played on elsewhere, so this was not done."),
                *self._told(),
            ]
        else:
            self._refused_by, message = reply["error"].get("rule", ""), reply["error"]["message"]
            if reply["error"]["code"] == "not-yours":
                message = f"{message.partition(' Send the request')[0]} If all agree, type `gm` before it."
            self._lines.append(Line("error", message))
        return bool(reply["ok"])

    def _seat_players(self) -> None:
        """Edited rules may have other players."""
        names = self.journal.pack.player_names or [""]
        self._news = {name: self._news.get(name) or News(self.journal, name, self._revision) for name in names}
        self.player = self.player if self.player in names else names[0]

    def _for_all(self, request: Request) -> bool:
        """Whether it is no one player's business, as setting up is. That is the game master's, but no override."""
        here = self.journal.position
        if request["op"] == "signal":
            moments = self.journal.current.pack.moments | here.rules.pack.moments
            return isinstance(moments[request["moment"]].actor, Nothing)
        if request["op"] in ("answer", "throw"):
            return not getattr(self.journal.question, "player", "")
        if request["op"] == "redo" and here.ahead is not None:
            here = self.journal.pages.position(here.ahead)
        going = request["op"] in ("undo", "redo") and here.latest is not None
        return going and not {"player", "override"} & getattr(here.latest, "request", {}).keys()

    def _told(self) -> list[Line]:
        return self._news[self.player].lines()

    def _request(self, request: Request) -> bool:
        if not self._send(request):
            return False
        told, pack = self._told(), self.journal.pack
        if self._override is not None:
            self._lines.append(Line("note", "Recorded as the game master's override."))
        if request["op"] == "set":
            self._lines.append(Line("news", request_words(pack, request)))
        self._lines += told or self._nothing_acts(request)
        return True

    def _nothing_acts(self, request: Request) -> list[Line]:
        quiet = request["op"] != "set" and not self.journal.question
        return [Line("note", "Nothing to do.")] if quiet else []

    def _table(self, name: str, words: Sequence[str], throw: bool) -> None:
        text = " ".join(words)
        if (numbers := answers.numbers_in(text)) or not text or text.lower() in ("roll", "all"):
            self._draw(name, numbers or (), not numbers and (throw or bool(text)), every=text.lower() == "all")
        else:
            raise Misread(f"`{text}` is neither a table nor dice.")

    def _draw(self, name: str, numbers: Sequence[int], throw: bool = False, every: bool = False) -> None:
        tables = self.journal.pack.tables
        if not tables:
            raise Misread("No dice are asked for just now.")
        table = tables[name or next(iter(tables))]
        if numbers and isinstance(table.dice, Dice):
            answers.first_roll(table.dice, numbers)  # so that a slip leaves no request open
        if not self._request({"op": "roll", "table": table.name}):
            return
        question = self.journal.question
        if question and question.dice and throw:
            self._throw(every)
        elif question and question.text.endswith(f" on {table.title}."):
            self._give_dice(numbers)
        elif numbers and question:
            self._lines.append(Line("note", "First, a question. Type the dice again when they are asked for."))

    def _answer(self, question: Question, text: str) -> None:
        if self._sender and question.player not in ("", self._sender):
            raise Misread(f"The open question is for another player. Type `as {question.player}`.")
        if not question.dice:
            try:
                value = answers.read_answer(self._run(self._sender), question, text)
            except Misread as misread:
                raise Misread(f"{misread} Or `undo`, to drop the question.") from None
            self._answered({"op": "answer", "value": value})
        elif key_of(text) in ("r", "roll", "r_all", "roll_all"):
            self._throw(every=text.lower().endswith("all"))
        elif numbers := answers.numbers_in(text):
            self._give_dice(numbers)
        else:
            raise Misread(f"{answers.dice_hint(question.dice)} Or `undo`, to drop the question.")

    def _answered(self, request: Request) -> bool:
        note = getattr(self.journal.question, "note", None)
        picked = self.journal.pack.things.get(note.kind) if isinstance(note, PickByRoll) else None
        if not self._send(request):
            return False
        thrown, told = self.journal.entry(self._revision).get("thrown"), self._told()
        if thrown and not (picked and picked.secret_to) and not (told and "Rolled " in told[0].text):
            self._lines.append(Line("note", f"Rolled {', '.join(map(str, thrown))}."))
        self._lines += told if told or self._news[self.player].told else self._nothing_acts(request)
        return True

    def _own_dice(self) -> Dice | None:
        question = self.journal.question
        return question.dice if question and (not self._sender or question.player in ("", self._sender)) else None

    def _throw(self, every: bool) -> None:
        while self._answered({"op": "throw"}) and every and self._own_dice():
            pass

    def _give_dice(self, numbers: Sequence[int]) -> None:
        """Several rolls may be typed on one line."""
        while numbers and (dice := self._own_dice()):
            value, numbers = answers.first_roll(dice, numbers)
            if not self._answered({"op": "answer", "value": value}):
                return
        if numbers:
            self._lines.append(Line("note", f"Not needed: {' '.join(map(str, numbers))}."))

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
