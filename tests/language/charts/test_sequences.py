"""Sequences of play and choices: how they run, what they print, and what goes wrong in them."""

import json
import re
from itertools import product

import pytest

from rulecard.engine.scripts import play_script
from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.game.saved import state_from_json, state_to_json
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load, load_text
from rulecard.model.stored import pack_to_json
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import checked, game_of, pack_of, play, roll, signal, texts

NEXT = {"op": "next"}
VOYAGE = """\
moment cast_off says "you cast off"
period voyage starts at cast_off
fact miles: number, starts 0 says "the distance sailed"
fact hull: number, starts 3 says "the hull"
fact storm: yes/no, starts no says "a storm is blowing"

sequence voyage
  step load "Load"
  repeat until miles >= 4:
    step weather "Weather": set storm to 1d6 >= 5
    if storm:
      step ride "Ride it out"
        choose:
          "Run":
            add 3 to miles
            lower hull by 2
          "Heave to" if hull > 1: lower hull by 1
    otherwise:
      step sail "Sail": add 2 to miles
  end "You make port"
  end "You founder" when hull <= 0

script careful "Careful"
  prefer "Heave to"
  play voyage
"""


def printed(pack):
    [section] = [each for each in book_of(pack).chart if each.kind == "sequence"]
    return [f"{each.roll} {each.title}: {' '.join(map(str, each.paragraphs))}".strip() for each in section.entries]


def test_a_fair_voyage_goes_round_its_loop_and_ends():
    game = game_of(VOYAGE)
    assert game.send({"op": "state"})["sequence"]["next"] == {"name": "load", "title": "Load", "number": 1}
    replies = [play(game, NEXT, *answers) for answers in ((), (1,), (), (4,), ())]
    assert [each["sequence"]["last"]["name"] for each in replies] == ["load", "weather", "sail", "weather", "sail"]
    assert [each["sequence"]["outcome"] for each in replies] == [None] * 4 + ["You make port"]
    assert texts(replies[-1]) == [
        "Step 4: Sail.",
        "Add 2 to the distance sailed.",
        "The voyage is over: You make port.",
    ]
    assert game.send(NEXT)["error"]["message"].endswith("Signal `cast_off` to begin another.")
    play(game, signal("cast_off"))
    assert play(game, NEXT)["sequence"]["last"]["name"] == "load"


def test_a_watched_end_comes_before_the_loop_and_one_open_choice_is_not_asked():
    game = game_of(VOYAGE)
    for answers in ((), (5,), ("run",), (6,)):
        play(game, NEXT, *answers)
    last = play(game, NEXT)  # the hull is 1, so the ship can only run; it also reaches 6 miles
    assert "The only choice: Run." in texts(last)
    assert last["sequence"]["outcome"] == "You founder"
    assert game.send({"op": "undo"})["ok"]
    assert game.send({"op": "state"})["sequence"]["next"]["name"] == "ride"


def test_a_fact_that_is_set_between_steps_counts():
    game = game_of(VOYAGE)
    play(game, NEXT)
    assert play(game, NEXT, 1)["sequence"]["next"]["name"] == "sail"
    play(game, {"op": "set", "facts": {"storm": True}})
    question = game.send(NEXT)["question"]
    assert [each["label"] for each in question["options"]] == [
        "Run: add 3 to the distance sailed and take 2 from the hull",
        "Heave to: take 1 from the hull",
    ]


def test_it_prints_as_a_numbered_list():
    assert printed(pack_of(VOYAGE)) == [
        "1 Load:",
        "2 Weather: Roll 1D6: on 5 or more, a storm is now blowing; on anything else, no storm is now blowing. "
        "Then, if no storm is blowing, go to step 4.",
        "3 Ride it out: Choose one: • Run: add 3 to the distance sailed and take 2 from the hull. "
        "• Heave to (only if the hull is more than 1): take 1 from the hull. Then, go to step 5.",
        "4 Sail: Add 2 to the distance sailed.",
        "5 Repeat: Unless the distance sailed is at least 4, go back to step 2. "
        "Otherwise, the voyage is over: You make port.",
        "After every step: If the hull is 0 or less, the voyage is over: You founder.",
    ]


SHAPES = [
    "A\nif p:\n  B\nC",
    "if p:\n  A\n  B\notherwise if q:\n  C\notherwise:\n  D",
    "repeat while p:\n  A\n  if q:\n    B\nC",
    "A\nrepeat until p:\n  if q:\n    B\n  C\nD",
    'A\nif p:\n  end "Early"\notherwise:\n  B\nend "Late" if q\nC',
    'repeat:\n  A\n  if p:\n    if q:\n      end "Both"\n    B\n  C',
    "if p:\n  repeat until q:\n    A\nB",
]


def by_the_paper(lines, facts):
    """The first steps that a reader of the printed list takes, and how it ends."""
    taken, at = [], 0
    while at < len(lines) and len(taken) < 6:
        title, _, text = lines[at].partition(" ")[2].partition(":")
        at += 1
        guard = re.match(r" Only if (.) is( not)? so\.", text)
        if guard and facts[guard[1].lower()] == bool(guard[2]):
            assert text == guard[0] or "go" in text or "over" in text
        elif len(title) == 1:
            taken.append(title)
        for sentence in text[guard.end() if guard else 0 :].split(".")[:-1]:
            test = re.search(r"(if|unless) (.) is( not)? so", sentence, re.IGNORECASE)
            if not test or facts[test[2].lower()] == ((test[1].lower() == "if") != bool(test[3])):
                if "over" in sentence:
                    return taken, sentence.partition(": ")[2]
                at = at - 1 if sentence.endswith("repeat this step") else int(sentence.rpartition(" ")[2]) - 1
                break
    return taken, "" if at >= len(lines) else None


@pytest.mark.parametrize("shape", SHAPES)
def test_the_paper_leads_where_the_engine_does(shape):
    body = re.sub(r"\b([A-D])$", r'step \1 "\1"', shape, flags=re.MULTILINE).replace("\n", "\n  ")
    pack = pack_of(f'fact p: yes/no says "P is so"\nfact q: yes/no says "Q is so"\nsequence game\n  {body}')
    for p, q in product((True, False), repeat=2):
        game, taken = Game(pack), []
        play(game, {"op": "set", "facts": {"p": p, "q": q}})
        while len(taken) < 6 and game.state.progress.outcome is None:
            taken += [each["step"].upper() for each in play(game, NEXT)["effects"] if each["kind"] == "step"]
        on_paper, outcome = by_the_paper(printed(pack), {"p": p, "q": q})
        assert taken == on_paper
        assert len(taken) == 6 or game.state.progress.outcome == outcome


def test_a_loop_that_never_reaches_a_step_is_refused():
    game = game_of('fact p: yes/no, starts no\nsequence game\n  repeat:\n    if p:\n      step a "A"')
    assert game.send(NEXT)["error"]["code"] == "limit"


def test_a_script_plays_it_to_its_end():
    pack = pack_of(VOYAGE)
    ends = [play_script(pack, "careful", SeededDice(seed)).state for seed in range(60)]
    assert {each.progress.outcome for each in ends} == {"You make port", "You founder"}
    assert all((each.facts["hull"] <= 0) == (each.progress.outcome == "You founder") for each in ends)


def test_it_survives_saving_building_and_formatting(tmp_path):
    game = game_of(VOYAGE)
    play(game, NEXT)
    assert state_from_json(game.pack, json.loads(json.dumps(state_to_json(game.state)))).progress.step == "load"
    (tmp_path / "pack.json").write_text(pack_to_json(game.pack), encoding="utf-8")
    assert printed(checked(load(tmp_path / "pack.json"))) == printed(game.pack)
    assert format_text(VOYAGE) == VOYAGE


def test_an_overlay_adds_and_replaces_steps(tmp_path):
    (tmp_path / "voyage.rules").write_text(VOYAGE)
    (tmp_path / "house.rules").write_text(
        'pack house extends "voyage.rules"\namend sequence voyage\n  change 4 to 9\n'
        '  step sail "Row": add 1 to miles\n  step mend "Mend" after sail: add 1 to hull\n'
    )
    lines = printed(checked(load(tmp_path / "house.rules")))
    assert lines[3:5] == ["4 Row: Add 1 to the distance sailed.", "5 Mend: Add 1 to the hull."]
    assert "at least 9" in lines[5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sequence game", "This has no steps."),
        ('sequence game\n  step a "A"\n  step a "B"', "There is already a step named `a`."),
        ('sequence one\n  step a "A"\nsequence two\n  step b "B"', "A game has one sequence of play."),
        ('sequence game\n  repeat until 1d6 > 3:\n    step a "A"', "Dice can't be rolled here."),
        ('sequence game\n  repeat:\n    step a "A"\n    end "Won" when yes', "`when` holds for every step."),
        (
            'sequence game\n  step a "A"\n    choose:\n      "Go": stop',
            "There must be two or more things to choose from.",
        ),
        ('example "Nothing to follow"\n  next', "This pack has no sequence of play."),
    ],
)
def test_mistakes(text, message):
    assert [each.message for each in load_text(text).diagnostics] == [message]


TOKENS = """\
moment wave says "a wave appears"
fact gold: number, starts 0 says "the gold"
fact food: number, starts 0 says "the food"
table luck on 1d2
  1 toll "Toll"
    on start:
      offer: lower gold by 1
      otherwise: lower food by 2
  2 coin "Coin"
    on wave:
      offer:
        add 1 to gold
        end this
"""


def test_an_offer_with_a_price_for_declining():
    game = game_of(TOKENS)
    assert rule_text(game.pack, "toll") == "You may take 1 from the gold. If you do not, take 2 from the food."
    game.send(roll("luck"))
    assert game.send({"op": "answer", "value": 1})["question"]["text"].endswith("If not, take 2 from the food.")
    assert game.send({"op": "answer", "value": False})["ok"]
    assert game.state.facts == {"gold": 0, "food": -2}


def test_a_token_that_is_kept_until_it_is_spent():
    assert rule_text(pack_of(TOKENS), "coin").startswith(
        "When a wave appears, you may use this up to add 1 to the gold."
    )


def test_new_keywords_are_still_names():
    game = game_of(
        "moment go\nfact play: number, starts 0\naction choose\n  add 1 to play\naction play(step: number)\n"
        '  add step to play\nrule next\n  on go:\n    choose\n    play(2)\nscript sequence "S"\n  play(1)\n  choose'
    )
    play(game, signal("go"))
    assert game.state.facts["play"] == 3
