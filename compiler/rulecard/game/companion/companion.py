"""One line typed, and what to show for it. The terminal and the browser add only the look."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Literal

from rulecard.engine.notes import PickByRoll
from rulecard.engine.program import program_of
from rulecard.engine.questions import Question
from rulecard.engine.run import Inputs, Run
from rulecard.game.companion import answers, help
from rulecard.game.companion.board import board_for
from rulecard.game.companion.commands import Commands, Request, rule_named, word_for
from rulecard.game.companion.doubts import Doubt, caution, unseen_default, yes_or_no
from rulecard.game.companion.live import did_not_act, live_rules
from rulecard.game.companion.looking import Looking
from rulecard.game.companion.new_rules import loss_lines, new_start
from rulecard.game.companion.news import News
from rulecard.game.companion.offers import offers
from rulecard.game.companion.seats import has_secrets, to_act
from rulecard.game.companion.typed import Misread, Reader, key_of, named, words_of
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.places import place_words
from rulecard.game.names import names_in
from rulecard.game.telling import Line, request_words
from rulecard.game.values import plain
from rulecard.model.expressions import Dice, Nothing

Manner = Literal["script", "keyboard", "touch"]
"""A script was written beforehand, so a warning that it doesn't answer does not stop it. By touch, nothing is typed."""

LONGEST_LINE = 2_000
_ANY_TIME = ("undo", "redo", "why", "live", "show", "board", "help", "as", "gm", "quit")
_GOING = ("undo", "redo", "back")
_SHORT = {"u": "undo", "r": "roll", "?": "help", "exit": "quit", "q": "quit"}


def _first_word(text: str) -> str:
    first = "".join(words_of(text)[:1]).lower()
    return _SHORT.get(first, first)


class Companion:
    """Play at one keyboard: takes a typed line, sends its requests to the journal, and gives the lines to show."""

    def __init__(self, journal: Journal, sources: Mapping[str, str] | None = None, manner: Manner = "script") -> None:
        """`sources` holds the text of the journal's current rules by file, for `why` to quote."""
        self.journal, self.sources, self.manner = journal, sources or {}, manner
        self.finished = False  # the player has typed `quit`
        self.handover = False  # the keyboard is being passed: show nothing secret, and wait for Enter
        self._revision = journal.revision
        self._news = {name: News(journal, name, self._revision) for name in journal.pack.player_names or [""]}
        self._to_act = to_act(self._run(""), journal.question)
        self.player = self._to_act or next(iter(self._news))
        self._refused_by = ""
        self._override: str | None = None
        self._lines: list[Line] = []
        self._doubt: tuple[Doubt, str | None] | None = None  # with the override that it arose under
        self._unread: dict[str, list[Line]] = {}  # by the player, whose screen was cleared for a handover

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
            return self._advice(f"Start with `{word_for(first)}`. `help {word_for(first)}` lists its choices.")
        return [] if self.handover else self._told()

    def enter(self, text: str) -> list[Line]:
        """The lines that answer whatever a player types; "" is Enter. An error in writing the journal is passed on."""
        self._lines, player = [], self.player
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
        self._follow_turn()
        if self.handover and self.manner == "touch" and player != self.player:
            self._unread[player], self._lines = self._lines, []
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
                found = ({"roll": ""} if question.dice else offered) | found
        return {word: note for word, note in found.items() if word.startswith(start)}

    # ---- Reading a line

    def _run(self, player: str) -> Run:
        here = self.journal.position
        return Run(program_of(here.rules.pack), here.state, Inputs(), player)

    @property
    def _sender(self) -> str:
        return self.player if self._override is None else ""

    def _advice(self, text: str) -> list[Line]:
        """On what to type."""
        return [] if self.manner == "touch" else [Line("note", text)]

    def _take(self, text: str) -> None:
        self._override = None
        if self.handover and not text:
            self.handover, self._revision = False, self.journal.revision
            self._lines += [*self._unread.pop(self.player, ()), *self._told()]
        elif self.handover and _first_word(text) not in ("as", "quit"):
            raise Misread("Press Enter, or type `as PLAYER` or `quit`.")
        else:
            self._enter(text)

    def _follow_turn(self) -> None:
        if not self.secretive:  # the others have been looking on
            for news in (each for player, each in self._news.items() if player != self.player):
                news.lines()
        if (player := to_act(self._run(""), self.journal.question)) != self._to_act:
            self._to_act = player
            self._pass_to(player or self.player)

    def _settle(self, text: str) -> bool:
        """Ends the companion's own question. False if the line was no answer to it, and is still to be read."""
        assert self._doubt
        (doubt, self._override), self._doubt = self._doubt, None
        if _first_word(text).removeprefix("/") in ("undo", "back"):
            self._lines.append(Line("note", "Nothing was changed."))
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

    def _confirm(self, question: Question, then: Callable[[], object], goes_ahead: bool = False) -> None:
        """If it `goes_ahead`, only a plain no stops it."""

        def answered(yes: bool) -> None:
            if yes:
                then()
            else:
                self._lines.append(Line("note", "Nothing was changed."))

        self._doubt = Doubt(question, answered, goes_ahead, takes_enter=not goes_ahead), self._override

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
        if name == "back":
            self._go(name, words_of(rest))
        elif name == "note":
            self._request({"op": "note", "text": rest})
        elif name == "name":
            self._name(rest)
        else:
            self._lines += Looking(self.journal, self.commands, self.sources).at(name, words_of(rest), "")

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
            self._lines += loss_lines(reply["error"]["lost"])
            self._confirm(
                yes_or_no("Go on, and set all that aside?"), lambda: self._request(request | {"keep_all": False})
            )
        elif reply["error"]["code"] == "stale":
            self._revision = self.journal.revision
            self._lines += [
                Line("error", "The game has been played on elsewhere, so this was not done."),
                *self._told(),
            ]
        elif reply["error"]["code"] == "not-yours":
            self._not_his(request, reply["error"]["message"].partition(" Send the request")[0])
        else:
            self._refused_by = reply["error"].get("rule", "")
            self._lines.append(Line("error", reply["error"]["message"]))
        return bool(reply["ok"])

    def _not_his(self, request: Request, why: str) -> None:
        if self.manner != "touch":
            self._lines.append(Line("error", f"{why} If all agree, type `gm` before it."))
        elif request["op"] in _GOING:
            self._override = "all agreed"
            question = yes_or_no(f"{why.partition(' Only the game master')[0]} Do all the players agree?")
            self._confirm(question, lambda: self._go(request["op"], ()))
        else:
            self._lines.append(Line("error", why))

    def _go(self, op: str, words: Sequence[str]) -> None:
        if words:
            raise Misread(f"`{op}` goes one step at a time. Type it alone.")
        if self._send({"op": op}):
            self._lines += self._told()

    def _signal(self, request: Request, asked: tuple[str, ...] = ()) -> None:
        """First it asks what the player has not said and may wish he had. `asked` names what he has been asked."""
        run = self._run(self._sender)

        def answered(name: str, value: Any) -> None:
            is_field = bool(run.pack.moments[request["moment"]].field(name))
            if not is_field and value != run.facts.get(name):
                self._request({"op": "set", "facts": {name: value}})
            given = {name: value} if is_field and question and value != plain(question.default) else {}
            self._signal(request | {"data": request["data"] | given}, (*asked, name))

        if question := unseen_default(self.journal, run, request, asked):
            self._doubt = Doubt(question, partial(answered, question.name), plain(question.default)), self._override
        elif self._override is None and (warning := caution(self.journal, run, request)):
            self._confirm(warning, lambda: self._request(request), goes_ahead=self.manner == "script")
        else:
            self._request(request)

    def _name(self, text: str) -> None:
        names, (who, _, name) = names_in(self.journal.pack, self.journal.state), text.partition(" ")
        if not text:
            self._lines += [Line("plain", f"{each.key.partition('.')[0]}: {each.text or '-'}") for each in names]
        elif name and (key := named(who, {each.key.partition(".")[0]: each.key for each in names})):
            self._request({"op": "set", "facts": {key: name.strip().strip('"')}})
        else:
            raise Misread("Type `name WHO NAME`. `name` alone lists who can have one.")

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
        going = request["op"] in _GOING and here.latest is not None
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
        journal = self.journal
        if request["op"] == "set" or journal.question:
            return []
        moment = journal.pack.moments.get(
            journal.position.latest.request.get("moment", "") if journal.position.latest else ""
        )
        idle = [each for each in live_rules(journal.pack, journal.state) if moment and word_for(moment) in each["cues"]]
        return [Line("note", text) for text in map(did_not_act, idle)] or [Line("note", "Nothing to do.")]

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
            self._lines.append(Line("note", "First, a question. The dice will be asked for again."))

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
        elif key_of(text) in ("r", "roll", "r_all", "roll_all"):
            self._throw(every=text.lower().endswith("all"))
        elif numbers := answers.numbers_in(text):
            self._give_dice(numbers)
        else:
            raise Misread(
                f"{answers.dice_hint(question.dice)}{or_undo}" if or_undo else "That is not a roll of these dice."
            )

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
