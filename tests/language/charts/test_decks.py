"""Decks: where their cards go, what they print, and what goes wrong in them."""

import json
from collections import Counter
from random import Random

import pytest

from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.game.saved import state_from_json, state_to_json
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load, load_text
from rulecard.model.stored import pack_to_json
from rulecard.wording.book import book_of
from support import checked, game_of, pack_of, play, roll, signal, texts

MARCH = """\
fact miles: number, starts 0 says "the distance marched"

moment dawn says "day breaks"

period day starts at dawn

moment look
  pile: list of rule, starts pile of orders
  hand: list of rule, starts hand of orders
  discards: list of rule, starts discards of orders

moment camp says "you camp"

deck orders "Orders"
  pace: number, starts 0
  on start if pace > 0: add pace to miles
  3 x advance "Advance": pace: 2
  2 x scout "Scout"
    once on use: stack advance
  1 x relic "Relic"
    lasts forever
    once on use: add 9 to miles
  1 x lost "Lost"
    on start:
      remove this from orders
      shuffle orders

rule thieves "Thieves"
  on camp: for 1 card in hand of orders by choice: discard card
"""
WHOLE = Counter(advance=3, scout=2, relic=1, lost=1)
DRAW = roll("orders")


def piles(game):
    return {name: Counter(cards) for name, cards in play(game, signal("look"))["data"].items()}


def drawn(reply):
    return [each["rule"] for each in reply["effects"] if each["kind"] == "drawn"]


def test_a_real_deck_is_asked_for_by_name_and_offers_only_what_is_left():
    game = game_of(MARCH)
    assert texts(play(game, DRAW, "Relic"))[0] == "Orders: Relic."
    question = game.send(DRAW)["question"]
    assert (question["kind"], question["text"]) == ("choice", "Draw a card from Orders. Which is it?")
    assert [each["label"] for each in question["options"]] == ["Advance", "Scout", "Lost"]
    assert game.send({"op": "answer", "value": "relic"})["error"]["code"] == "bad-answer"
    assert texts(game.send({"op": "answer", "value": "advance"})) == [
        "Orders: Advance.",
        "Add 2 to the distance marched.",
    ]


def test_hand_discard_stack_remove_and_shuffle():
    game = game_of(MARCH)
    for card in ("advance", "scout", "scout", "relic"):
        play(game, DRAW, card)
    assert texts(play(game, signal("camp"), "relic")) == ["Discard Relic."]
    play(game, {"op": "use", "rule": "scout"})
    assert piles(game) == {
        "pile": Counter(advance=3, lost=1),
        "hand": Counter(scout=1),
        "discards": Counter(scout=1, relic=1),
    }
    assert drawn(play(game, DRAW)) == ["advance"]  # it was stacked, so nothing is asked
    assert texts(play(game, DRAW, "lost"))[1:] == [
        "Remove Lost from the game.",
        "Shuffle the discards back into Orders.",
    ]
    assert piles(game) == {"pile": Counter(advance=3, scout=1, relic=1), "hand": Counter(scout=1), "discards": {}}


def test_a_new_day_makes_the_deck_whole_but_for_what_is_kept():
    game = game_of(MARCH)
    for card in ("lost", "scout", "relic", "advance"):
        play(game, DRAW, card)
    play(game, signal("dawn"))
    assert piles(game) == {"pile": WHOLE - Counter(relic=1), "hand": Counter(relic=1), "discards": {}}


@pytest.mark.parametrize("seed", range(8))
def test_no_card_is_ever_lost_or_made(seed):
    game, random, is_lost = game_of(MARCH, SeededDice(seed)), Random(seed), False
    for _ in range(60):
        before = game.state
        reply = game.send(random.choice([DRAW, DRAW, {"op": "use", "rule": "scout"}, signal("camp")]))
        if reply["ok"] and reply["question"]:
            reply = game.send({"op": "answer", "value": reply["question"]["default"]})
        if reply["ok"]:
            is_lost |= "lost" in drawn(reply)
            for effect in game.history[-1].outcome.effects:
                before = effect.apply(before)
            assert before.piles == game.state.piles
        assert sum(piles(game).values(), Counter(lost=int(is_lost))) == WHOLE
        assert state_from_json(game.pack, json.loads(json.dumps(state_to_json(game.state)))).piles == game.state.piles


def test_each_pass_deals_every_card_once_in_a_fair_order():
    pack, firsts = pack_of('deck d\n  3 x a "A"\n  1 x b "B"'), Counter()
    for seed in range(300):
        game = Game(pack, SeededDice(seed))
        cards = [card for _ in range(8) for card in drawn(game.send(roll("d")))]
        assert sorted(cards[:4]) == sorted(cards[4:]) == ["a", "a", "a", "b"]
        firsts[cards.index("b")] += 1
    assert all(45 < firsts[place] < 105 for place in range(4))  # 75 each, give or take four deviations


def test_a_deck_that_is_never_reshuffled_runs_out():
    game = game_of('deck fate "Fate"\n  never reshuffled\n  1 x "Doom"', SeededDice(1))
    assert [texts(play(game, roll("fate"))) for _ in range(2)] == [["Fate: Doom."], ["Fate has no cards left."]]


def test_cards_print_with_their_counts_fields_and_rules():
    book = book_of(pack_of(MARCH))
    [deck] = [each for each in book.cards if each.name == "orders"]
    assert deck.notes[0].startswith("Shuffle the 7 cards.")
    assert [(each.title, each.copies, each.values) for each in deck.entries[:2]] == [
        ("Advance", 3, (("Pace", "2"),)),
        ("Scout", 2, (("Pace", "0"),)),
    ]
    assert [" ".join(map(str, each.paragraphs)) for each in deck.entries[1::2]] == [
        "Play this card when you choose: put Advance on top of its deck.",
        "Remove this card from the game. Shuffle the discards back into Orders.",
    ]
    [thieves] = [entry for each in book.chart for entry in each.entries if entry.name == "thieves"]
    assert str(thieves.paragraphs[0]) == "When you camp, discard one card of your choice in your Orders hand."


def test_it_survives_building_and_formatting(tmp_path):
    (tmp_path / "pack.json").write_text(pack_to_json(pack := pack_of(MARCH)), encoding="utf-8")
    assert book_of(checked(load(tmp_path / "pack.json"))) == book_of(pack)
    assert format_text(MARCH) == MARCH


def test_an_overlay_changes_a_count_and_keeps_the_rules(tmp_path):
    (tmp_path / "march.rules").write_text(MARCH)
    (tmp_path / "house.rules").write_text(
        'pack house extends "march.rules"\nremove card lost\n'
        'amend deck orders\n  5 × "Advance"\n  2 "Gallop": pace: 4\n'
    )
    game = Game(checked(load(tmp_path / "house.rules")))
    assert piles(game)["pile"] == Counter(advance=5, scout=2, relic=1, orders_gallop=2)
    play(game, DRAW, "Gallop")
    play(game, DRAW, "Advance")
    assert game.state.facts["miles"] == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deck d", "This deck has no cards."),
        ('deck d\n  1001 x "A"', "This deck is past the limit of 1,000 cards."),
        ('deck d\n  pace: number\n  1 x a "A"', "`a` needs a value for `pace`."),
        ('deck d\n  pace: 0 to 3\n  1 x a "A": pace: 4', "This is no plain value that a card's `pace` can have."),
        ('table t on 1d2\n  1-2 "A"\n    on start: shuffle t', "Only a deck can be shuffled."),
        ('deck d\n  1 x "A"\n    on start: discard 1', "This is not one card of a deck."),
    ],
)
def test_mistakes(text, message):
    assert [each.message for each in load_text(text).diagnostics] == [message]


def test_the_words_of_decks_are_still_names():
    game = game_of(
        "moment go\nfact deck: number, starts 0\naction shuffle\n  add 1 to deck\naction discard(stack: number)\n"
        '  add stack to deck\ntable t on 1d1\n  1 from "From"\n    on start: add 4 to deck\n'
        "rule all_of_them\n  on go:\n    shuffle\n    discard(2)\n    draw from"
    )
    play(game, signal("go"))
    assert game.state.facts["deck"] == 7
