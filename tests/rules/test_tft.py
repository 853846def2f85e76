"""What holds in any mission. What each event does is in the pack's own examples."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulecard.analysis.diff import differences
from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.language.check.compile import check_pack
from rulecard.language.loading import load_text
from rulecard.model.stored import pack_from_json, pack_to_json
from rulecard.wording.rules import rule_text
from support import bundled, roll, signal

TFT = bundled("tft")
RELOADED = check_pack(pack_from_json(pack_to_json(TFT), "pack.json")).pack
FIGHTER = st.fixed_dictionaries({"pilot": st.sampled_from(["green", "average", "ace"])})
FACT = st.one_of(
    st.dictionaries(st.sampled_from(["in_formation", "below_10000_ft", "engine_1.running"]), st.booleans(), min_size=1),
    st.fixed_dictionaries({"mode": st.sampled_from(["online", "solitaire", "group"])}),
)
REQUEST = st.one_of(
    *[st.just(roll("events"))] * 4,
    st.sampled_from([roll(table) for table in TFT.tables]),
    st.sampled_from([signal(moment) for moment in TFT.moments]),
    st.builds(signal, st.just("enter_zone"), zone=st.integers(1, 9), target=st.booleans()),
    st.builds(signal, st.just("wave"), count=st.integers(0, 5)),
    st.builds(signal, st.just("wave"), fighters=st.lists(FIGHTER, max_size=4)),
    FACT.map(lambda facts: {"op": "set", "facts": facts}),
)


def answer_to(question, random):
    if question.get("options"):
        return random.choice(question["options"])["value"]
    if question["kind"] == "hold":
        return random.random() < 0.8
    return random.random() < 0.5 if isinstance(question["default"], bool) else question["default"]


@given(st.integers(0, 2**32), st.lists(REQUEST, min_size=30, max_size=70), st.randoms(use_true_random=True))
def test_random_missions(seed, requests, random):
    game, twin = Game(TFT, SeededDice(seed)), Game(RELOADED, SeededDice(seed))

    def send(request):
        reply = game.send(request)
        assert reply["ok"], reply
        assert twin.send(request) == reply
        return reply

    states = []
    for request in [*requests, signal("start_mission")]:
        states.append(game.state)
        reply = send(request)
        while reply["question"]:
            reply = send({"op": "answer", "value": answer_to(reply["question"], random)})
        assert sum(rule["status"] == "pending" for rule in reply["rules"]) <= 2
        if request == signal("start_mission"):
            lucky = [copy.rule for copy in states[-1].copies if TFT.rules[copy.rule].title == "Lady Luck Smiles"]
            assert [rule["name"] for rule in reply["rules"]] == lucky
    for state in reversed(states):
        send({"op": "undo"})
        assert game.state == state


def test_the_tags_are_counted_as_in_the_source():
    events = [row for name in ("events", "luck") for row in TFT.tables[name].rows if row.ref != "events 66"]
    assert len(events) == 38
    assert Counter(tag for row in events for tag in row.tags) == {"PND": 9, "CAV": 16, "RRA": 17, "RRX": 17, "BGG": 8}


@pytest.mark.parametrize(
    ("roll", "other", "words"), [(53, "top_guns", "If first drawn"), (65, "any_one_will_do", "Postponed")]
)
def test_a_row_that_ruled_out_a_replaced_one_no_longer_speaks_of_it(roll, other, words):
    loaded = load_text(f'pack house extends tft\n\namend table events\n  {roll} "Calm"\n')
    assert words in rule_text(bundled("tft"), other) and words not in rule_text(loaded.pack, other)
    assert loaded.diagnostics == ()
    assert "no longer in the game" not in str(differences(bundled("tft"), loaded.pack))


def test_changing_one_of_two_twins_names_the_other():
    [warning] = load_text("pack house extends tft\n\namend rule lady_luck\n  lasts the mission\n").diagnostics
    assert "amend rule base_lady_luck" in warning.hint


def test_applies_if_on_a_row_warns_that_it_holds_back_its_tags():
    row = '  44 "Calm" [RRX]\n    applies if in_formation\n    on roll_waves: add -1 to modifier\n'
    [warning] = load_text(f"pack house extends tft\n\namend table events\n{row}").diagnostics
    assert warning.message == "While this is false, RRX will not work for “Calm” either."
