"""A game that writes down each request. It adds redo, back, thrown dice, notes and overrides to the protocol."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from rulecard.engine.effects import Effect, seen_by
from rulecard.engine.questions import Question, Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import DiceSource, SeededDice
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done, Refused
from rulecard.game import replies
from rulecard.game.actions import Action, Grant, Signal, Withdraw
from rulecard.game.edits.carrying import Loss, carried_over
from rulecard.game.edits.counterparts import Counterparts
from rulecard.game.game import Game, Reply
from rulecard.game.journal.entries import recorded, seen
from rulecard.game.journal.pages import (
    Entry,
    Latest,
    Pages,
    PagesInMemory,
    Position,
    Rules,
    begin,
    rules_of,
    seed_entry,
)
from rulecard.game.journal.places import counted, place_in
from rulecard.game.requests import LOOKING_OPS, Request, logged_request, read_request
from rulecard.game.stepping import state_so_far, step
from rulecard.game.turns import Turn
from rulecard.game.values import plain
from rulecard.model.pack import Pack

_OVERRIDES: dict[str, Callable[[str], Action]] = {"grant": Grant, "withdraw": Withdraw}

_CORRECTED = "Until now this game was played as an earlier release of Rulecard ran it. It now has the corrections."

Compare = Callable[[Pack, Pack], Sequence[str]]
"""What differs between the old rules and the new, a line for each, to tell a game that takes the new."""


def tell_nothing(old: Pack, new: Pack) -> Sequence[str]:
    return ()


class Journal:
    """A game and its record: one entry for each request that changed it, with the position that this led to."""

    def __init__(
        self,
        pack: Pack,
        dice: DiceSource | None = None,
        seed: int | None = None,
        pages: Pages | None = None,
        compare: Compare = tell_nothing,
    ) -> None:
        """`dice` rolls every die unasked. `seed` is for `throw`, in a game that has none yet.

        With `pages` the game is one under way, and takes `pack` when its longest period next starts.
        """
        self.current, self.dice, self.spare_seed = rules_of(pack), dice, seed
        self.pages: Pages = pages or PagesInMemory()
        self.compare = compare
        self._effects: tuple[Effect, ...] = ()
        if pages is None:
            begin(self.pages, pack, dice, seed)

    # ---- Looking

    @property
    def position(self) -> Position:
        return self.pages.last()

    @property
    def revision(self) -> int:
        return self.position.number

    @property
    def pack(self) -> Pack:
        """The rules in force."""
        return self.position.rules.pack

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def seed(self) -> int | None:
        return self.position.seed

    @property
    def rolls(self) -> bool:
        """Whether the game was begun with seeded dice that roll unasked. To go on so, set `dice`."""
        return bool(self.entry(0).get("rolls"))

    @property
    def place(self) -> dict[str, int]:
        """The number of each period, such as `{"mission": 2, "zone": 5}`."""
        here = self.position
        return place_in(here.rules.pack, here.counts, here.state)

    @property
    def question(self) -> Question | None:
        turn = _resumed(self.position, None).open
        return turn.outcome.question if turn and isinstance(turn.outcome, Asked) else None

    def limit_ahead(self) -> str:
        """The message of the limit that throwing every die from here on would run into, if any."""
        game, seed = _resumed(self.position, None), self._seed(self.position.seed)
        if not game.open or seed is None:
            return ""
        inputs = Inputs(game.open.outcome.answers, SeededDice(seed))
        ahead = step(game.pack, game.state, game.open.action, inputs, game.open.player, narrate=False)
        return ahead.message if isinstance(ahead, Refused) and ahead.code == "limit" else ""

    def so_far(self, player: str = "") -> tuple[Effect, ...]:
        """The effects of the unfinished request."""
        turn = _resumed(self.position, None).open
        return seen_by(turn.outcome.effects, player) if turn else ()

    def standing_so_far(self) -> tuple[State, dict[str, int]]:
        """The state and the place as far as the unfinished request, if there is one, has brought them."""
        here = self.position
        if not (turn := _resumed(here, None).open):
            return here.state, self.place
        state = state_so_far(self.pack, here.state, turn.action, turn.outcome.answers, turn.player)
        return state, place_in(self.pack, counted(self.pack, here.counts, here.state, state), state)

    def effects(self, player: str = "") -> tuple[Effect, ...]:
        """The objects behind the effects of the last reply that this journal gave."""
        return seen_by(self._effects, player)

    def entries(self, after: int = 0) -> Iterator[Entry]:
        """The entries since this revision, with every secret in them. `entries.seen` gives one player's share."""
        return self.pages.entries(after + 1, self.revision + 1)

    def entry(self, number: int) -> Entry:
        return next(self.pages.entries(number, number + 1))

    # ---- Playing

    def send_line(self, line: str | bytes, brief: bool = False) -> Reply:
        """With `brief`, the reply is brief unless the request says otherwise."""
        try:
            request = read_request(line)
            return self.send({"brief": True} | request if brief and isinstance(request, dict) else request)
        except Refusal as refusal:
            return replies.refusal(self.current.pack, refusal)

    def send(self, request: Any, revision: int | None = None) -> Reply:
        """The reply to a request. With `revision`, the request is refused if the game has moved on since then."""
        here, self._effects = self.position, ()
        try:
            if revision is not None and revision != here.number:
                raise Refusal("stale", f"The game has moved on: it is at revision {here.number}, not {revision}.")
            return self._send(here, logged_request(request))
        except Refusal as refusal:
            return replies.refusal(here.rules.pack, refusal)

    def _send(self, here: Position, request: Request) -> Reply:
        game, op = _resumed(here, self.dice), request["op"]
        if op in ("undo", "back"):
            return self._undo(here, game, request)
        if op == "redo":
            return self._redo(here, game, request)
        if op == "note":
            return self._note(here, game, request)
        if op in LOOKING_OPS:
            return game.send(request)
        seed, rules, counts, losses = self._seed(here.seed), here.rules, here.counts, tuple[Loss, ...]()
        entry: Entry = {"request": _as_kept(request), **seed_entry(seed, here.seed)}
        answered = len(game.open.outcome.answers) + 1 if game.open else 0
        if op == "throw":
            entry["thrown"] = _throw(game, seed)
            reply = game.send(request | {"op": "answer", "value": entry["thrown"]})
        else:
            if not game.open and self._starts_afresh(here.rules, request):
                rules = self.current
                state, losses, periods = carried_over(here.state, here.rules.pack, rules.pack)
                game = Game(rules.pack, self.dice, state)
                counts = {periods[name]: count for name, count in counts.items() if name in periods}
            reply = _play(game, request)
        if not reply["ok"]:
            return reply
        if losses and request.get("keep_all"):
            return _would_lose(losses)
        turn = game.open or game.history[-1]
        if rolled := list(turn.outcome.answers[answered:]):
            entry |= {"dice": rolled, "seeded": isinstance(self.dice, SeededDice)}
        if rules is not here.rules:
            entry["rules_changed"] = self._changes(here.rules.pack, rules.pack, losses)
            reply["rules_changed"] = list(entry["rules_changed"])
        if losses:
            entry["set_aside"] = [{"name": each.name, "value": plain(each.value)} for each in losses]
        first, before = (
            (here.latest.request, here.latest.before) if answered and here.latest else (entry["request"], here.number)
        )
        answers = list(turn.outcome.answers) if game.open else None
        latest = Latest(first, answers, turn.outcome.saw_secret, before, here.number + 1)
        # Stating facts beforehand does not begin play.
        began = not game.open and (here.counts or first["op"] != "set")
        counts = counted(rules.pack, counts, turn.before, game.state) if began else counts
        entry |= _outcome(game, turn)
        if "began" in entry:
            entry["place"] = place_in(rules.pack, counts, game.state)
        if rules.pack.longest_period in entry.get("began", ()):
            entry["chapter"] = counts[rules.pack.longest_period]
        if "seed" in entry and here.seed is not None and here.state.dice_rolled:
            entry["reseeded"] = True
        self.pages.add(entry, Position(here.number + 1, rules, game.state, seed, latest, counts))
        self._effects = () if game.open else turn.outcome.effects
        return reply

    def _changes(self, old: Pack, new: Pack, losses: Sequence[Loss]) -> list[str]:
        corrected = [_CORRECTED] if old.edition < new.edition else []
        renamed = [f"Renamed: `{was}` is now `{now}`." for was, now in Counterparts(old, new).renames.items()]
        set_aside = [f"Set aside: {each.text}" for each in losses if each.text]
        return [*corrected, *self.compare(old, new), *renamed, *set_aside]

    def _seed(self, so_far: int | None) -> int | None:
        if isinstance(self.dice, SeededDice):
            return self.dice.seed
        return self.spare_seed if so_far is None else so_far

    def _starts_afresh(self, rules: Rules, request: Request) -> bool:
        """Whether the request begins a new mission, or the like, and there are other rules for it to take."""
        pack = self.current.pack
        started = (
            pack.meaning.periods_started_by(str(request.get("moment")).lower()) if request["op"] == "signal" else []
        )
        return pack.longest_period in started and not rules.same_as(self.current)

    def _undo(self, here: Position, game: Game, request: Request) -> Reply:
        if here.latest and not game.open:
            # The engine decides who may undo, and needs only these two facts of the turn to do so.
            done = Done(here.state, (), None, (), here.latest.saw_secret)
            game.history.append(Turn(here.state, Signal(""), _player(here.latest.request), done))
        reply = game.send(request | {"op": "undo"})
        if not reply["ok"] or not here.latest:
            return reply
        # The last answer was given at the position just before its entry, as is a request that has had none.
        there = here.latest.entry - 1 if request["op"] == "back" else here.latest.before
        return self._go_to(replace(self.pages.position(there), ahead=here.number), here, request)

    def _note(self, here: Position, game: Game, request: Request) -> Reply:
        if not (reply := game.send({"op": "state", "player": request.get("player"), "brief": True}))["ok"]:
            return reply
        if game.open:
            raise Refusal("question-open", "A question is open. Answer it, or undo the request.")
        latest = Latest(_as_kept(request), None, False, here.number, here.number + 1)
        return self._go_to(replace(here, latest=latest, ahead=None), here, request)

    def _redo(self, here: Position, game: Game, request: Request) -> Reply:
        if not (reply := game.send({"op": "state", "player": request.get("player"), "brief": True}))["ok"]:
            return reply
        there = None if here.ahead is None else self.pages.position(here.ahead)
        if not there or not there.latest:
            raise Refusal("nothing-to-redo", "There is nothing to redo.")
        if (player := _player(request)) not in ("", _player(there.latest.request)):
            raise Refusal("not-yours", "The request that was undone is not yours. Only the game master can redo it.")
        outcome = self.entry(there.latest.entry)
        data = None if player else json.loads(json.dumps(outcome.get("data")))
        return self._go_to(there, here, request) | {"effects": seen(outcome.get("effects", ()), player), "data": data}

    def _go_to(self, there: Position, here: Position, request: Request) -> Reply:
        game = _resumed(there, None)
        self.pages.add({"request": _as_kept(request)}, replace(there, number=here.number + 1, seed=here.seed))
        return replies.reply(game.pack, game.state, game.open, None, _player(request), bool(request.get("brief")))


def _as_kept(request: Request) -> Request:
    """Without the entries that make no difference to the game once it is accepted."""
    return {key: value for key, value in request.items() if key not in ("brief", "keep_all")}


def _would_lose(losses: Sequence[Loss]) -> Reply:
    lost = [each.text for each in losses if each.text]
    message = f"The rules have changed, and this would be set aside. {' '.join(lost)}"
    return {"ok": False, "error": {"code": "would-lose", "message": message, "lost": lost}}


def _player(request: Request) -> str:
    return str(request.get("player", "")).lower()


def _play(game: Game, request: Request) -> Reply:
    if override := _OVERRIDES.get(request["op"]):
        finished = game.begin(override(request["rule"]))
        return replies.reply(game.pack, game.state, game.open, finished, "", bool(request.get("brief")))
    return game.send(request)


def _resumed(position: Position, dice: DiceSource | None) -> Game:
    """The engine's game at this position, with its open question if it has one."""
    game, latest = Game(position.rules.pack, None, position.state), position.latest
    if latest and latest.answers is not None:
        _play(game, latest.request | {"brief": True})
        turn = game.open or next(iter(game.history), None)
        outcome = turn and step(game.pack, position.state, turn.action, Inputs(latest.answers), turn.player)
        game = Game(game.pack, None, position.state)
        # If a later engine no longer asks the question, the request is as good as not yet made.
        if turn and isinstance(outcome, Asked):
            game.open = replace(turn, outcome=outcome)
    game.dice = dice
    return game


def _throw(game: Game, seed: int | None) -> list[int]:
    """The faces that seeded play would have given here."""
    turn = game.open
    if not turn or not isinstance(turn.outcome, Asked) or not turn.outcome.question.dice:
        raise Refusal("no-question", "No dice are asked for.")
    if seed is None:
        raise Refusal("no-seed", "This game has no seed to roll from. Answer with the dice.")
    rolls: list[list[int]] = []

    def noting(count: int, sides: int, position: int) -> list[int]:
        rolls.append(SeededDice(seed)(count, sides, position))
        return rolls[-1]

    # Only a step knows how many dice have gone before this one.
    step(game.pack, game.state, turn.action, Inputs(turn.outcome.answers, noting), turn.player, narrate=False)
    return rolls[0]


def _outcome(game: Game, turn: Turn) -> Entry:
    if isinstance(turn.outcome, Asked):
        asked = replies.question_json(turn.outcome.question)
        return {"question": {key: asked[key] for key in ("kind", "text", "for") if key in asked}}
    before, after = turn.before.periods, game.state.periods
    outcome = {
        "effects": recorded(turn.outcome.effects),
        "data": replies.reply(game.pack, game.state, None, turn, "", brief=True)["data"],
        "began": [period for period in game.pack.periods if after.get(period) != before.get(period)],
    }
    return {key: value for key, value in outcome.items() if value}
