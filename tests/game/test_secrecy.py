"""Two games that differ only in what a player may not know look the same to him, in every way that he can look."""

import random

import pytest

from rulecard.game.companion.companion import Companion
from rulecard.game.journal.entries import seen
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, write_log
from rulecard.publish.reports.reports import mission_report
from sample_games import answer, typing
from support import bundled, pack_of, play, signal, texts

CARDS = ["two", "five", "nine", "jack", "queen", "king", "ace"]
GAME = """
pack hands "Hands"
period round starts at shuffle
thing seat, seats
  are the players
  best: card, starts nothing says "best card"
list seats
  north "North"
  south "South"
  deck "The deck"
list ranks
  {ranks}
thing rank, ranks
thing card, cards
  called "the {{rank}}"
  secret to holder
  holder: seat, starts deck says "holder"
  rank: rank says "rank"
  power: number, starts 0 says "power"
  bent: yes/no says "{{it}} is bent"
thing marker, markers
  called "the marker on {{under}}"
  under: card says "card"
fact last: card, starts nothing says "the last card dealt"
fact dealt: list of card, starts [] says "the cards dealt"
fact deals: number, starts 0 says "the number of deals"

moment shuffle says "the cards are shuffled"
moment deal says "{{who}} is dealt a card"
  by who
  who: seat says "the player"
  given: card, starts nothing says "the card"
moment burn says "a card is burnt"
moment mark says "the last card is marked"
moment feel says "the last card is felt"
moment peek says "a card is pointed at"
moment lead says "{{led}} is led"
  led: card says "the card"
moment boast says "you boast"

rule dealing "Dealing"
  on deal:
    for 1 c in cards where holder of c is deck at random:
      set holder of c to who
      set power of c to 1d6
      set last to c
      set given to c
      set best of who to c
      add c to dealt
    add 1 to deals
  on burn:
    for 1 c in cards where holder of c is deck at random: remove c
    set last to nothing
    set dealt to []
  on mark if last is not nothing: add marker(under: last) to markers
  on feel if last is not nothing:
    let ignored be bent of last
  on peek:
    for 1 c in cards by choice: nothing happens
  on lead: reveal led
{cards}
"""
RANKS = "\n  ".join(f'{each}_rank "{each.title()}"' for each in CARDS)
LISTED = "list cards\n" + "".join(f'  {each} "the {each.title()}": rank: {each}_rank\n' for each in CARDS)
MADE = "  on shuffle:\n    for each r in ranks: add card(rank: r) to cards\n"


class Stacked:
    """Dice that deal the cards in a given order, each with a given power."""

    def __init__(self, order, powers):
        self.left, self.order, self.powers, self.card = list(CARDS), list(order), powers, None

    def __call__(self, count, sides, position):
        if self.card:
            card, self.card = self.card, None
            return [self.powers[card]]
        card = self.order.pop(0)
        face = self.left.index(card) + 1
        self.left.remove(card)
        self.card = card if card in self.powers else None
        return [face]


def souths_share(pack, steps, own, seed):
    """All that South is shown in a game in which he is dealt `own`, and the rest is as the seed has it."""
    chance = random.Random(seed)
    others = chance.sample([each for each in CARDS if each not in own], len(CARDS) - len(own))
    taking, mine = [each for each in steps if each in ("north", "south", "burn")], iter(own)
    order = [next(mine) if each == "south" else others.pop() for each in taking]
    takers = dict(zip(order, taking, strict=True))
    powers = {card: 3 if who == "south" else chance.randint(1, 6) for card, who in takers.items() if who != "burn"}
    journal, shown = Journal(pack, Stacked(order, powers)), []
    play(journal, signal("shuffle"))

    def south(request):
        shown.append(reply := journal.send(request | {"player": "south"}))
        shown.append([each.to_json() for each in journal.effects("south")])
        return reply

    for step in steps:
        if step == "north":
            play(journal, signal("deal") | {"player": "north"})
        elif (reply := south(signal("deal" if step == "south" else step)))["question"]:
            south({"op": "undo"})["ok"] or south(answer(reply["question"]["default"]))
        assert not journal.question
        south({"op": "state"})
    for name in (each for each in (*CARDS, *(f"card_{n}" for n in range(1, 8))) if not _is_own(journal, each)):
        assert not south(signal("lead", led=name))["ok"]
    table = Companion(journal)
    typing(table, "as south", "")
    shown += [typing(table, "show", "show cards", "show seats", "show markers", "why"), table.screen()]
    shown += [seen(entry.get("effects", ()), viewer) for entry in journal.entries() for viewer in ("south", None)]
    shown += [mission_report(journal, "game", "markdown", "all", viewer) for viewer in ("south", None)]
    assert read_log(write_log(journal)).journal.state == journal.state
    return shown, journal.send({"op": "state"})


def _is_own(journal, name):
    return name in journal.state.things and journal.state.things[name].fields["holder"] == "south"


@pytest.mark.parametrize("cards", [LISTED, MADE], ids=["listed", "made"])
def test_a_player_cannot_tell_two_deals_apart(cards):
    pack, differed = pack_of(GAME.format(ranks=RANKS, cards=cards)), 0
    for seed in range(12):
        chance = random.Random(seed)
        steps = ["north", "north", "south", "south", "burn", "mark", "mark", "feel", "feel", "peek"]
        chance.shuffle(steps)
        own = chance.sample(CARDS, 2)
        (one, truth), (other, other_truth) = (souths_share(pack, steps, own, 2 * seed + n) for n in range(2))
        for ours, theirs in zip(one, other, strict=True):
            assert ours == theirs
        differed += truth != other_truth
    assert differed == 12


@pytest.fixture
def dealt():
    journal = Journal(pack_of(GAME.format(ranks=RANKS, cards=LISTED)), Stacked(["king"], {"king": 4}))
    return journal, play(journal, signal("deal") | {"player": "north"})


def test_its_keeper_is_told_of_a_secret_and_cannot_take_it_back(dealt):
    journal, reply = dealt
    assert "King" in texts(reply)[0] and reply["data"]["given"] == "king"
    assert journal.send({"op": "state", "player": "north"})["facts"] == {"last": "king", "dealt": ["king"], "deals": 1}
    assert journal.send({"op": "state", "player": "south"})["facts"] == {"dealt": [None], "deals": 1}
    assert journal.send({"op": "undo", "player": "north"})["error"]["code"] == "not-yours"


def test_a_card_that_was_shown_is_secret_again_in_the_next_round(dealt):
    journal, _ = dealt

    def visible():
        return [
            each["id"] for each in journal.send({"op": "state", "player": "south"})["things"]["cards"] if "id" in each
        ]

    play(journal, signal("lead", led="king") | {"player": "north"})
    assert visible() == ["king"]
    play(journal, signal("shuffle"))
    assert visible() == []


def test_a_refusal_does_not_say_who_holds_a_named_card():
    rule = "  on boast:\n    refuse if holder of ace is north or holder of king is north\n"
    pack, replies = pack_of(GAME.format(ranks=RANKS, cards=rule + LISTED)), []
    for card in ("ace", "king"):
        play(journal := Journal(pack, Stacked([card], {card: 1})), signal("deal") | {"player": "north"})
        replies.append(journal.send(signal("boast") | {"player": "south"}))
    assert replies[0] == replies[1] and all(card in replies[0]["error"]["message"] for card in ("Ace", "King"))


def test_the_first_face_down_card_is_not_always_the_lowest():
    pack, picked = pack_of(GAME.format(ranks=RANKS, cards=LISTED).replace("nothing happens", "reveal c")), set()
    for gone in CARDS[1:]:
        play(journal := Journal(pack, Stacked([gone], {})), signal("burn"))
        journal.send(signal("peek") | {"player": "south"})
        picked.add(play(journal, answer("hidden 1") | {"player": "south"})["effects"][0]["thing"])
    assert len(picked) > 1


@pytest.mark.parametrize("trenches", [0, 2])
def test_ready_shows_nothing_of_where_the_mines_are(trenches):
    shown, home = [], [f"2-{column}{row}" for column in "ABCDEFGH" for row in (6, 7, 8)]
    for spots in (["2-B6", "2-E6"], ["2-H8", "2-G8"], ["2-A6", "2-A7"], random.Random(1).sample(home, 2)):
        journal, b = Journal(bundled("troopers")), {"player": "b"}
        play(journal, signal("set_up", mines_agreed=5, trenches_agreed=True))
        play(journal, signal("enlist", army=["rifleman"] * 4, mine_count=2, trench_count=trenches) | b)
        for spot in spots:
            play(journal, signal("lay_mine", spot=spot) | b)
        told = " ".join(texts(play(journal, signal("ready") | b)))
        history = [seen(entry.get("effects", ()), "a") for entry in journal.entries()]
        shown.append([journal.send({"op": "state", "player": "a"}), history, mission_report(journal, "game", "html")])

        things = journal.send({"op": "state"})["things"]
        taken = {each["place"] for each in things["pieces"]} | {
            s for each in things["trenches"] for s in each["ground"]
        }
        mines = [each["place"] for each in things["mines"]]
        assert len(set(mines) & set(home) - taken) == 2
        assert [(mine == spot, f"mine at {spot} moves" in told) for mine, spot in zip(mines, spots, strict=True)] == [
            (spot not in taken, spot in taken) for spot in spots
        ]
    assert all(each == shown[0] for each in shown)
