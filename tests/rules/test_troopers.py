"""Whole battles. What each rule does is in the pack's own examples."""

import json
import random
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import pytest

from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.wording.book import book_of
from support import bundled, pack_of, play, signal

SCENARIOS = ["rescue_the_pows", "desperate_defense", "no_mans_land", "two_fronts"]


@contextmanager
def running(seed):
    command = [sys.executable, "-m", "rulecard", "run", "troopers", "--seed", str(seed)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def send(request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield send


class Referee:
    """Sends requests through `send`, answers choices at random, and reads the board."""

    def __init__(self, send, seed):
        self.send, self.random = send, random.Random(seed)

    def look(self):
        self.state = self.send({"op": "state"})
        self.facts, self.pieces = self.state["facts"], self.state["things"]["pieces"]
        self.across, self.down = self.state["boards"]["across"], self.state["boards"]["down"]

    def do(self, player, moment, **data):
        self.reply = self.send(signal(moment, **data) | {"player": player})
        while self.reply["ok"] and (question := self.reply["question"]):
            asked = {"player": question.get("for")}
            options = self.send({"op": "state", **asked})["question"]["options"]
            self.reply = self.send({"op": "answer", "value": self.random.choice(options)["value"], **asked})
            assert self.reply["ok"], self.reply
        return self.reply["ok"]

    def point(self, space):
        board, square = space.split("-")
        down, across = divmod(int(board) - 1, self.across)
        return across * 8 + ord(square[0]) - ord("A"), down * 8 + int(square[1]) - 1

    def space(self, x, y):
        return f"{y // 8 * self.across + x // 8 + 1}-{'ABCDEFGH'[x % 8]}{y % 8 + 1}"

    def gap(self, one, other):
        return max(abs(a - b) for a, b in zip(self.point(one), self.point(other), strict=True))

    def around(self, space, reach):
        x, y = self.point(space)
        columns, rows = range(self.across * 8), range(self.down * 8)
        return [self.space(i, j) for i in columns for j in rows if 0 < max(abs(i - x), abs(j - y)) <= reach]

    def goals(self, piece, enemies):
        pows = [each["place"] for each in self.pieces if each["kind"] == "pow" and each["side"] == piece["side"]]
        if self.facts["scenario"] == "no_mans_land":
            return [f"3-{column}8" if piece["side"] == "a" else f"1-{column}1" for column in "ABCDEFGH"]
        if pows and not enemies:
            return [self.facts["home_base"]] if piece["place"] in pows else pows
        return [each["place"] for each in enemies] or [piece["place"]]

    def advance_and_fire(self):
        player = self.state["turn"]
        fighters = [each for each in self.pieces if each["kind"] != "pow" and not each["captor"]]
        own, enemies = ([each for each in fighters if (each["side"] == player) == mine] for mine in (True, False))

        def promise(piece, space):
            return min(self.gap(space, each) for each in self.goals(piece, enemies)) + self.random.random()

        pows = [each["place"] for each in self.pieces if each["kind"] == "pow"]
        movers = [each for each in own if each["place"] in pows] or [each for each in own if each["kind"] != "sweeper"]
        moves = sorted((promise(each, to), each["id"], to) for each in movers for to in self.around(each["place"], 2))
        moved = self.facts["phase"] == "moving" and any(
            self.do(player, "move", piece=piece, destination=to) for _, piece, to in moves[:40]
        )
        if moved:
            self.look()
        shots = sorted((self.gap(a["place"], b["place"]), a["id"], b["place"]) for a in own for b in enemies)
        while shot := next((s for s in shots[:12] if self.do(player, "attack", piece=s[1], aim=s[2])), None):
            shots = [each for each in shots if each[1] != shot[1]] * self.facts["alternate"]
        self.do(player, "done")


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_is_played_from_set_up_to_victory(scenario):
    with running(seed=1) as send:
        game = Referee(send, 1)
        assert game.do(None, "set_up", scenario=scenario)
        for _ in range(400):
            game.look()
            if game.facts["phase"] == "over":
                break
            assert game.facts["phase"] != "setting_up" or game.do(game.state["turn"], "ready"), game.reply
            if game.facts["phase"] != "setting_up":
                game.advance_and_fire()
        winner = game.facts["winner"]
        assert winner and game.facts["round"] > 2
        if (scenario, winner) == ("rescue_the_pows", "b"):
            assert [each["place"] for each in game.pieces if each["kind"] == "pow"] == [game.facts["home_base"]] * 2
        elif scenario == "no_mans_land":
            assert any(each["side"] == winner and each["place"] in game.goals(each, ()) for each in game.pieces)
        elif (scenario, winner) != ("desperate_defense", "a"):
            assert {each["side"] for each in game.pieces if each["kind"] != "pow"} == {winner}
        assert not game.do(winner, "done")


def dug_in(seed, **terms):
    """Two armies that start within reach of each other, with trenches and mines."""
    game = Game(bundled("troopers"), SeededDice(seed))
    referee = Referee(game.send, seed)
    assert referee.do(None, "set_up", trenches_agreed=True, mines_agreed=3, army_size=8, **terms)
    kinds = [each for each in game.pack.members.values() if each.collection == "kinds" and each.name != "pow"]
    for player, row, mined in (("a", "1-{}3", "1-{}5"), ("b", "2-{}6", "2-{}4")):
        army = [each.name for each in referee.random.sample(kinds, 6)]
        assert referee.do(player, "enlist", army=army, trench_count=2, mine_count=3), referee.reply
        for one, other in ("CD", "EF"):
            assert referee.do(player, "dig", one_end=row.format(one), other_end=row.format(other)), referee.reply
        for column in "CDE":
            assert referee.do(player, "lay_mine", spot=mined.format(column)), referee.reply
        assert referee.do(player, "ready"), referee.reply
    return game, referee


@pytest.mark.parametrize("seed", range(6))
def test_random_requests_legal_or_not(seed):
    game, referee = dug_in(seed, alternate=seed % 2 == 1)
    pick, ever, counts = referee.random.choice, {}, Counter()
    options = [rule.name for rule in game.pack.rules.values() if rule.kind == "option"]
    play(game, {"op": "set", "facts": {name: pick([True, False]) for name in options}})
    for _ in range(350):
        referee.look()
        if referee.facts["phase"] == "over":
            break
        ever |= {each["id"]: each for each in referee.pieces}
        alive, trenches = {each["id"] for each in referee.pieces}, referee.state["things"]["trenches"]
        assert all(sum(each["place"] in ditch["ground"] for each in referee.pieces) <= 2 for ditch in trenches)
        piece, before = pick(list(ever.values())), game.state
        player = pick([piece["side"], piece["side"], "a", "b"])
        near = referee.around(piece["place"], 2)
        near += [space for ditch in trenches for space in ditch["ground"] if space in near] * 6
        requests = [
            *[("move", {"piece": piece["id"], "destination": pick(near)})] * 4,
            ("move", {"piece": piece["id"], "destination": pick(near), "followers": [pick(list(ever))]}),
            *[("attack", {"piece": piece["id"], "aim": pick(referee.pieces)["place"]})] * 2,
            ("done", {}),
            ("lay_mine", {"spot": pick(near)}),
            ("move", {"piece": piece["id"], "destination": "9-Z9"}),
            None,
        ]
        if (request := pick(requests)) is None:
            referee.advance_and_fire()
        elif referee.do(player, request[0], **request[1]):
            assert "piece" not in request[1] or (piece["id"] in alive and piece["side"] == player)
            counts["accepted"] += 1
        else:
            assert game.state is before and referee.reply["error"]["message"]
            counts["refused"] += 1
            counts["eliminated"] += piece["id"] not in alive
    assert min(counts["accepted"], counts["refused"], counts["eliminated"]) > 0


@pytest.mark.parametrize("seed", range(3))
def test_nothing_that_a_player_is_sent_depends_on_mines_that_he_has_not_met(seed):
    """Two games differ only in where A's mines lie. B is sent the same until one of them is shown to him."""
    heard = []
    for mined in (["1-A4", "1-A5", "1-B4"], ["1-H4", "1-G5", "1-H6"]):
        game, referee = dug_in(seed)
        mines = [each["id"] for each in game.send({"op": "state", "player": "a"})["things"]["mines"] if "place" in each]
        play(game, {"op": "set", "facts": {f"{mine}.place": to for mine, to in zip(mines, mined, strict=True)}})
        heard.append(replies := [])
        for _ in range(150):
            referee.look()
            piece = referee.random.choice([each for each in referee.pieces if each["side"] == "b"])
            anywhere = referee.random.choice(referee.around(piece["place"], referee.random.choice([2, 2, 16])))
            if referee.state["turn"] == "a":
                referee.do("a", "done")
            for request in (
                signal("move", piece=piece["id"], destination=anywhere),
                signal("lay_mine", spot=anywhere),
                signal("attack", piece=piece["id"], aim=anywhere),
                {"op": "state"},
                signal("done"),
            ):
                replies.append(game.send(request | {"player": "b"}))
            if game.open or "revealed" in json.dumps(replies[-5:]):
                del replies[-5:]
                break
    length = min(map(len, heard))
    assert length > 100 and heard[0][:length] == heard[1][:length]


def test_an_overlay_replaces_the_stand_in():
    def rifleman(pack):
        [entry] = [each for section in book_of(pack).cards for each in section.entries if each.name == "rifleman"]
        return entry.mark, dict(entry.values)["Range"]

    own = pack_of('pack own extends troopers\namend list kinds\n  rifleman "Rifleman": move: 2, range: 9, tbh: 3\n')
    assert (rifleman(bundled("troopers")), rifleman(own)) == (("†", "4"), ("", "9"))
