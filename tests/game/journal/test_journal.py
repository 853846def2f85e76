import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.game.journal.entries import seen, standing
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, write_log
from sample_games import EDITED, HIDING, REQUESTS, VOYAGE, answer, statuses
from support import bundled, pack_of, play, roll, signal, texts

UNDO, REDO, BACK, THROW, STATE = ({"op": op} for op in ("undo", "redo", "back", "throw", "state"))
NOTE = {"op": "note", "text": "Cold up here.\nColder in the tail. 🥶"}


def code(reply):
    return reply["error"]["code"]


@given(st.lists(REQUESTS, max_size=30), st.none() | st.integers(0, 9))
def test_a_journal_answers_as_the_engine_does(requests, seed):
    dice = None if seed is None else SeededDice(seed)
    game, journal = Game(bundled("tft"), dice), Journal(bundled("tft"), dice)
    for request in requests:
        assert journal.send(request) == game.send(request)


@given(st.lists(REQUESTS | st.sampled_from([REDO, THROW, UNDO, BACK, NOTE]), max_size=30))
def test_redo_mends_undo_and_the_log_knows_what_stands(requests):
    journal = Journal(bundled("tft"), seed=5)
    for request in requests:
        journal.send(request)
    before = journal.send(STATE)
    undone = 0
    while journal.send(UNDO)["ok"]:
        undone += 1
    assert journal.state == Journal(bundled("tft")).state
    assert all(journal.send(REDO)["ok"] for _ in range(undone))
    assert journal.send(STATE) == before

    again = Journal(bundled("tft"), seed=5)
    for played in standing(journal.entries())[0]:
        assert all(again.send(entry["request"])["ok"] for entry in played.entries)
    assert again.send(STATE) == before


def test_back_takes_one_answer_and_keeps_the_rest():
    journal = Journal(bundled("tft"))
    cold = play(journal, roll("events"), 21, False, 6, *[1] * 8)
    assert "tail position" in journal.send(BACK)["question"]["text"]
    assert "right waist" in journal.send(BACK)["question"]["text"]
    journal.send(REDO)
    assert journal.send(REDO)["effects"] == cold["effects"]
    journal.send(BACK)
    journal.send(answer(6))
    assert [name for name, each in journal.state.things.items() if each.fields.get("jammed")] == ["nose", "tail"]
    assert read_log(write_log(journal)).journal.state == journal.state
    play(journal, signal("enter_zone"))
    assert journal.send(BACK)["question"] is None and journal.place["zone"] == 1


def test_a_note_changes_nothing_and_is_kept_until_it_is_undone():
    journal = Journal(pack_of(VOYAGE))
    before = play(journal, roll("omens"), 1)
    assert journal.send(NOTE) == before | {"effects": []}
    assert standing(read_log(write_log(journal)).journal.entries())[0][-1].request == NOTE
    assert journal.send(UNDO)["rules"] == before["rules"]
    assert [each.request["op"] for each in standing(journal.entries())[0]] == ["roll"]
    refused = [code(journal.send(NOTE | {"text": text})) for text in (" ", "\x1b[2J", "\ud800", "x" * 5_001, 3)]
    assert refused == ["bad-value", "bad-value", "bad-value", "limit", "bad-request"]
    journal.send(roll("omens"))
    assert code(journal.send(NOTE)) == "question-open"


def test_redo_tells_the_effects_again_until_something_else_is_done():
    journal = Journal(pack_of(VOYAGE))
    drawn = play(journal, roll("omens"), 1)
    journal.send(UNDO)
    assert journal.send(REDO) == drawn
    journal.send(UNDO)
    play(journal, signal("dawn"))
    assert code(journal.send(REDO)) == "nothing-to-redo"


def test_thrown_dice_are_those_of_seeded_play_so_undo_buys_no_new_roll():
    seeded, by_hand = Journal(bundled("tft"), SeededDice(11)), Journal(bundled("tft"), seed=11)
    for _ in range(25):
        expected, reply = seeded.send(roll("events")), by_hand.send(roll("events"))
        by_hand.send(THROW)
        by_hand.send(UNDO)
        reply = by_hand.send(roll("events"))
        while question := reply["question"]:
            if question["kind"] == "dice":
                reply = by_hand.send(THROW)
            else:
                reply, expected = (each.send(answer(question["default"])) for each in (by_hand, seeded))
        assert reply == expected


def test_throw_needs_dice_to_be_asked_for_and_a_seed():
    journal = Journal(pack_of(VOYAGE))
    assert code(journal.send(THROW)) == "no-question"
    journal.send(roll("omens"))
    assert code(journal.send(THROW)) == "no-seed"


def test_the_revision_only_goes_up_and_a_stale_one_is_refused():
    journal = Journal(pack_of(VOYAGE))
    for request in (STATE, {"op": "describe"}, signal("nothing"), UNDO):
        journal.send(request)
    assert journal.revision == 0
    assert journal.send(signal("dawn"), revision=0)["ok"]
    assert code(journal.send(signal("dawn"), revision=0)) == "stale"
    journal.send(UNDO)
    assert journal.revision == 2


def test_overrides_are_recorded():
    journal = Journal(pack_of(VOYAGE))
    assert statuses(journal.send({"op": "grant", "rule": "omens 1", "override": "a bet"})) == {"fair_wind": "waiting"}
    assert statuses(journal.send({"op": "withdraw", "rule": "fair_wind"})) == {}
    assert journal.send(signal("dawn") | {"override": "forgotten"})["ok"]
    assert [entry["request"]["override"] for entry in journal.entries()] == ["a bet", "", "forgotten"]


@pytest.mark.parametrize(
    "request_",
    [
        None,
        {"op": 3},
        {"op": "grant"},
        {"op": "redo", "value": 1},
        {"op": "undo", "override": 5},
        {"op": "undo", "override": "\ud800"},
        {"op": "undo", "override": "two\nlines"},
        {"op": "answer", "value": float("nan")},
        {"op": "answer", "value": object()},
    ],
)
def test_a_misshapen_request_is_refused(request_):
    assert code(Journal(pack_of(VOYAGE)).send(request_)) == "bad-request"


def test_changing_a_request_or_a_reply_afterwards_does_not_change_the_log():
    journal, request = Journal(pack_of(VOYAGE)), signal("sail", knots=4)
    reply, log = journal.send(request), write_log(journal)
    request["data"]["knots"] = reply["data"]["knots"] = 9
    assert write_log(journal) == log


def test_a_mission_keeps_its_rules_and_the_next_takes_the_current_ones():
    first = Journal(pack_of(VOYAGE))
    play(first, roll("omens"), 1)
    play(first, roll("omens"), 3)
    journal = read_log(write_log(first), pack_of(EDITED)).journal
    assert play(journal, signal("sail", knots=4))["data"] == {"knots": 6}
    assert statuses(reply := play(journal, signal("set_out"))) == {"charm": "active"}
    assert "rules_changed" in reply
    play(journal, roll("omens"), 1)
    assert play(journal, signal("sail", knots=4))["data"] == {"knots": 9}
    assert "rules_changed" not in play(journal, signal("set_out"))
    assert read_log(write_log(journal)).journal.state == journal.state
    for _ in range(5):
        journal.send(UNDO)
    assert play(journal, signal("sail", knots=4))["data"] == {"knots": 6}


def test_periods_are_counted_within_each_other():
    journal = Journal(pack_of(VOYAGE))
    places = [
        (play(journal, request), journal.place)[1]
        for request in ({"op": "set", "facts": {"calm": True}}, *map(signal, ("set_out", "dawn", "dawn", "set_out")))
    ]
    assert [tuple(each.values()) for each in places] == [(1, 1), (1, 1), (1, 2), (1, 3), (2, 1)]


def test_players_keep_their_secrets_and_their_turns():
    journal = Journal(pack_of(HIDING), seed=1)
    ann, bob = {"player": "ann"}, {"player": "bob"}
    buried = play(journal, signal("bury", spot="B2") | ann)
    [entry] = journal.entries()
    assert "B2" in texts(buried)[0]
    assert seen(entry["effects"], "ann") == buried["effects"]
    assert seen(entry["effects"], "bob") == seen(entry["effects"], None) == []
    assert code(journal.send(UNDO | bob)) == "not-yours"
    assert journal.send(UNDO | ann)["ok"]
    assert code(journal.send(REDO | bob)) == "not-yours"
    assert journal.send(REDO | ann)["effects"] == buried["effects"]
    assert code(journal.send({"op": "grant", "rule": "x"} | ann)) == "not-yours"

    play(journal, signal("rest") | ann)
    assert "B2" not in json.dumps(journal.send(signal("dig", spot="A1") | bob))
    assert code(journal.send(THROW | ann)) == "not-yours"
    assert journal.send(THROW | bob)["ok"]
    assert code(journal.send(UNDO | bob)) == "not-yours"  # he has learnt where the hoard is not
    assert journal.send(UNDO)["ok"]
