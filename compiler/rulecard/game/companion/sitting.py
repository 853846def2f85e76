"""Players at one keyboard: who has it, the requests that are sent for him, and what he is told of them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

from rulecard.engine.notes import CardWanted, PickByRoll
from rulecard.engine.program import program_of
from rulecard.engine.questions import Question
from rulecard.engine.run import Inputs, Run
from rulecard.game.companion import answers
from rulecard.game.companion.assumptions import Assumption, Changes, assumptions
from rulecard.game.companion.commands import Commands, Request, word_for
from rulecard.game.companion.doubts import Doubt, caution, unseen_default, yes_or_no
from rulecard.game.companion.live import did_not_act, live_rules, passed_by
from rulecard.game.companion.new_rules import loss_lines, starting_moment
from rulecard.game.companion.news import News
from rulecard.game.companion.placing import can_place
from rulecard.game.companion.seats import has_secrets, to_act
from rulecard.game.companion.typed import Misread
from rulecard.game.journal.entries import recorded
from rulecard.game.journal.journal import Journal
from rulecard.game.progress import coming
from rulecard.game.telling import Line, request_words
from rulecard.game.values import plain
from rulecard.model.checked.sequences import Ending
from rulecard.model.expressions import Dice, Nothing
from rulecard.model.vocabulary import Moment
from rulecard.wording import english
from rulecard.wording.sequence import ending_words

Manner = Literal["script", "keyboard", "touch"]
"""A script was written beforehand, so a warning that it doesn't answer does not stop it. By touch, nothing is typed."""

_GOING = ("undo", "redo", "back")


class Sitting:
    """The half of the companion that acts. Each of its methods adds to the lines that are to be shown."""

    def __init__(self, journal: Journal, manner: Manner) -> None:
        self.journal, self.manner = journal, manner
        self.handover = False  # the keyboard is being passed: show nothing secret, and wait for Enter
        self.placing: Moment | None = None  # by which the player is to place a piece, with no need of a handover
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

    def _run(self, player: str) -> Run:
        here = self.journal.position
        return Run(program_of(here.rules.pack), here.state, Inputs(), player)

    @property
    def _sender(self) -> str:
        return self.player if self._override is None else ""

    def _advice(self, text: str) -> list[Line]:
        """On what to type."""
        return [] if self.manner == "touch" else [Line("note", text)]

    def _follow_turn(self) -> None:
        if not self.secretive:  # the others have been looking on
            for news in (each for player, each in self._news.items() if player != self.player):
                news.lines()
        if (player := to_act(self._run(""), self.journal.question)) != self._to_act:
            self._to_act = player
            self._pass_to(player or self.player)

    def _follow_placing(self) -> None:
        """Once a piece has been placed, whoever is to act is asked for his next."""
        journal, latest = self.journal, self.journal.position.latest
        moment = journal.pack.moments.get(latest.request.get("moment", "")) if latest else None
        if moment and not journal.question and can_place(self._run(self.player), moment):
            self.placing = moment

    def _pass_to(self, player: str) -> None:
        if player != self.player and player in self._news:
            self.player, self._refused_by, self.handover = player, "", self.secretive

    def _confirm(self, question: Question, then: Callable[[], object], goes_ahead: bool = False) -> None:
        """If it `goes_ahead`, only a plain no stops it."""

        def answered(yes: bool) -> None:
            if yes:
                then()
            else:
                self._lines.append(Line("note", "Nothing was changed."))

        self._doubt = Doubt(question, answered, goes_ahead, takes_enter=not goes_ahead), self._override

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
            cue, titles = passed_by(pack, self.journal.state, request["facts"])
            advice = f"That only corrects the record. For {english.series(titles)} to act, `undo` and type `{cue}`."
            told = [*told, *self._advice(advice)] if titles else told
        self._lines += told or self._nothing_acts(request)
        return True

    def _nothing_acts(self, request: Request) -> list[Line]:
        journal = self.journal
        latest = journal.position.latest.request if journal.position.latest else {}
        if request["op"] == "set" or journal.question:
            return []
        moment = journal.pack.moments.get(latest.get("moment", ""))
        idle = [each for each in live_rules(journal.pack, journal.state) if moment and word_for(moment) in each["cues"]]
        return [Line("note", text) for text in map(did_not_act, idle)] or [Line("note", "Nothing to do.")]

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

    def _ending(self) -> list[Line]:
        ending, pack = coming(self.journal.position), self.journal.pack
        if not isinstance(ending, Ending):
            return []
        again = self._advice(f"`{word_for(start)}` starts another.") if (start := starting_moment(pack)) else []
        return [Line("result", english.sentence(ending_words(pack, ending.outcome))), *again]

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

    def _answered(self, request: Request, is_last: bool = True) -> bool:
        """`is_last` unless more answers follow on the same line."""
        latest = self.journal.position.latest
        is_a_draw = bool(latest and latest.request["op"] == "roll" and not latest.answers and self._own_dice())
        note = getattr(self.journal.question, "note", None)
        picked = self.journal.pack.things.get(note.kind) if isinstance(note, PickByRoll) else None
        if not self._send(request):
            return False
        thrown = self.journal.entry(self._revision).get("thrown")
        if is_a_draw and is_last and self.manner != "script" and self._check_draw(thrown or request.get("value")):
            return True
        told = self._told()
        is_hidden = isinstance(note, CardWanted) or (picked and picked.secret_to)  # a card's number means nothing
        if thrown and not is_hidden and not (told and "Rolled " in told[0].text):
            self._lines.append(Line("note", f"Rolled {', '.join(map(str, thrown))}."))
        self._lines += told if told or self._news[self.player].told else self._nothing_acts(request)
        return True

    def _check_draw(self, dice: Any) -> bool:
        """Asks about what the row that came up takes for granted. False if there is nothing to ask."""
        journal, latest = self.journal, self.journal.position.latest
        assert latest
        effects = recorded(journal.so_far()) if journal.question else journal.entry(latest.entry).get("effects", ())
        drawn = next((each for each in effects if each["kind"] == "drawn" and each["rule"]), None)
        before = journal.pages.position(latest.before)
        run = Run(program_of(journal.pack), before.state, Inputs(), self.player)
        just_said = before.latest.request.get("facts", ()) if before.latest else ()
        if not drawn or self._override is not None or not (found := assumptions(run, drawn["rule"], just_said)):
            return False

        def go_on(changes: Changes) -> None:
            if changes and self._send({"op": "undo"}):  # and draw it again, with the same dice
                self._told()
                self._request({"op": "set", "facts": changes})
                self._request({"op": "roll", "table": latest.request["table"]})
                self._send({"op": "answer", "value": dice})
            self._lines += self._told()

        self._lines.append(Line("note", f"That is {journal.pack.rules[drawn['rule']].title}. First, how things stand."))
        self._ask_about(found, {}, go_on)
        return True

    def _ask_about(self, assumed: Sequence[Assumption], changes: Changes, then: Callable[[Changes], None]) -> None:
        if not assumed:
            then(changes)
            return
        first, *rest = assumed

        def chosen(value: Any) -> None:
            self._ask_about(rest, changes | dict(first.changes).get(value, {}), then)

        def answered(value: Any) -> None:
            if value == plain(first.question.default):
                self._ask_about(rest, changes, then)
            elif first.which:
                self._doubt = Doubt(first.which, chosen, None), None
            else:
                self._ask_about(rest, changes | {first.key: value}, then)

        self._doubt = Doubt(first.question, answered, plain(first.question.default)), None

    def _own_dice(self) -> Dice | None:
        question = self.journal.question
        return question.dice if question and (not self._sender or question.player in ("", self._sender)) else None

    def _throw(self, every: bool) -> None:
        if every and (limit := self.journal.limit_ahead()):  # at once, and not after hundreds of rolls
            raise Misread(limit if self.manner == "touch" else f"{limit} Type `undo`, to drop the roll.")
        while self._answered({"op": "throw"}, is_last=not every) and every and self._own_dice():
            pass

    def _give_dice(self, numbers: Sequence[int]) -> None:
        """Several rolls may be typed on one line."""
        while numbers and (dice := self._own_dice()):
            value, numbers = answers.first_roll(dice, numbers)
            if not self._answered({"op": "answer", "value": value}, is_last=not numbers):
                return
        if numbers:
            self._lines.append(Line("note", f"Not needed: {' '.join(map(str, numbers))}."))
