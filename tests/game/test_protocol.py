"""What holds for any pack."""

import copy

import pytest

from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, first_state
from rulecard.game.actions import RollOn
from rulecard.game.examples import run_examples
from rulecard.game.game import Game
from rulecard.game.stepping import step
from support import bundled, game_of, pack_of, play, roll, signal, texts

CAMP = """\
fact wet: yes/no, usually no says "it is raining"
fact logs: number, starts 3, quiet says "the woodpile"
moment dusk says "night falls"
  warmth: number, usually 0 says "the warmth"
table night "Night" on 1d6
  1-3 fire "Fire"
    once on dusk if not wet:
      add 1d4 to warmth
      lower logs by 1
  4-6 "Quiet"
"""


def test_an_unknown_fact_is_asked_for_and_then_remembered():
    game = game_of(CAMP)
    play(game, roll("night"), 2)
    question = game.send(signal("dusk"))["question"]
    assert (question["kind"], question["name"], question["default"]) == ("fact", "wet", False)
    assert question["text"] == "Is it raining?"
    assert game.send({"op": "answer", "value": True})["effects"] == []
    assert game.send(signal("dusk"))["question"] is None


def test_an_effect_has_its_rule_its_line_and_its_dice():
    game = game_of(CAMP)
    play(game, roll("night"), 2)
    reply = play(game, signal("dusk"), False, [4])
    warmer, logs = reply["effects"][:2]
    assert (warmer["rule"], warmer["ref"], warmer["line"], warmer["after"]) == ("fire", "night 1", 8, 4)
    assert warmer["dice"] == [{"dice": "1d4", "faces": [4], "result": 4}]
    assert (warmer["quiet"], logs["quiet"], logs["after"]) == (False, True, 2)
    assert reply["data"] == {"warmth": 4}


def test_a_step_leaves_its_state_alone_and_its_effects_rebuild_the_next():
    pack = bundled("tft")
    before = first_state(pack)
    kept = copy.deepcopy(before)
    assert isinstance(step(pack, before, RollOn("events"), Inputs([23])), Asked)
    done = step(pack, before, RollOn("events"), Inputs([23, 8]))
    rebuilt = before
    for effect in done.effects:
        rebuilt = effect.apply(rebuilt)
    assert before == kept
    assert parts(rebuilt) == parts(done.state)
    assert rebuilt.things["engine_3"].fields["running"] is False


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("{", "bad-json"),
        ("[]", "bad-request"),
        ('{"op": "signal", "moment": "dusk", "warmth": 1}', "bad-request"),
        ('{"op": "roll", "table": "night"}', "question-open"),
        ('{"op": "answer", "value": 7}', "bad-answer"),
        ('{"op": "answer", "value": true}', "bad-answer"),
        ('{"op": "answer", "value": [1, 2]}', "bad-answer"),
        pytest.param(" " * 1_000_001, "limit", id="long"),
    ],
)
def test_a_refusal_leaves_the_question_open(line, code):
    game = game_of(CAMP)
    asked = game.send(roll("night"))["question"]
    assert game.send_line(line)["error"]["code"] == code
    assert game.send({"op": "state"})["question"] == asked


def test_a_chain_that_never_ends_stops_at_the_limit():
    """36 again is a repeat, which goes to Table A, where 9 draws again."""
    faces = iter([[3, 6], *[[3, 6], [4, 5]] * 300])
    game = Game(bundled("tft"), lambda *_: next(faces))
    play(game, roll("events"))
    before = game.state
    error = game.send(roll("events"))["error"]
    assert error["code"] == "limit" and "200" in error["message"]
    assert game.state is before


def test_a_step_stops_at_the_limit_of_operations():
    loops = "".join(f"for each {name} in numbers(1, 100): " for name in "ijk")
    game = game_of(f"fact n: number, starts 0\nmoment m\nrule r\n  on m: {loops}add 1 to n")
    assert "100,000" in game.send(signal("m"))["error"]["message"]


def test_a_number_stops_at_64_bits():
    game = game_of("fact n: number, starts 4294967296\nmoment m\nrule r\n  on m: set n to n * n")
    assert "64 bits" in game.send(signal("m"))["error"]["message"]


def test_stages_settle_the_order_and_file_order_does_not():
    rules = ['rule a\n  on m during late: tell "second"', 'rule b\n  on m during early: tell "first"']
    for each in (rules, rules[::-1]):
        game = game_of("\n".join(["moment m\n  stages early, late", *each]))
        assert texts(play(game, signal("m"))) == ["First.", "Second."]


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ("signal dusk answering 3\n  expect warmth is 3", "passed"),
        ("signal dusk answering 3\n  expect warmth is 2", "failed"),
        ('signal dusk answering 3\n  expect told "blizzard"', "failed"),
        ("signal dusk answering 3\n  expect refused", "failed"),
        ("signal dusk\n  expect logs is 2", "failed"),
        ("signal dusk answering 3, 3\n  expect logs is 2", "failed"),
    ],
    ids=["right", "wrong number", "never said", "not refused", "too few answers", "too many answers"],
)
def test_an_example_can_fail(steps, outcome):
    [result] = run_examples(pack_of(f'{CAMP}example "It"\n  roll night answering 1\n  {steps}\n'))
    assert result.outcome == outcome


def parts(state):
    return state.facts, state.things, state.collections, state.memory, state.made, state.copies
