"""Dice as people write them, numbers with ends, and ranges."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from rulecard.analysis.notation import BadDice, read_dice
from rulecard.analysis.odds import ways_of
from rulecard.engine.seeded import SeededDice
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load_text
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import game_of, pack_of, play, rulecard, signal, texts

D6, ONCE = icepool.d6, icepool.d6.reroll([1], depth=1)
EXPECTED = {
    "4dF": 4 @ icepool.Die([-1, 0, 1]),
    "1d6!": D6.explode(depth=20),
    "2d4 exploding": 2 @ icepool.d4.explode(depth=20),
    "10d6cs>=4": 10 @ D6.map(lambda face: int(face >= 4)),
    "10D6CS>3": 10 @ D6.map(lambda face: int(face >= 4)),
    "5d10 counting <= 3": 5 @ icepool.d10.map(lambda face: int(face <= 3)),
    "3d6cs=5": 3 @ D6.map(lambda face: int(face == 5)),
    "3d6r1": 3 @ ONCE,
    "2d6ro<3": 2 @ D6.reroll([1, 2], depth=1),
    "4d6r1kh3": ONCE.pool(4).highest(3).sum(),
    "6d6 rerolling 1 counting 3+": 6 @ ONCE.map(lambda face: int(face >= 3)),
    "6d6 counting 5+ rerolling misses": 6 @ D6.reroll([1, 2, 3, 4], depth=1).map(lambda face: int(face >= 5)),
    "(3)d6": 3 @ D6,
}


def chances(ways):
    return {result: Fraction(count, sum(ways.values())) for result, count in ways.items() if count}


def thrower(dice, dice_source=None):
    text = f"fact skill: number, starts 3\nmoment go\n  got: number, starts 0\nrule throw\n  on go: set got to {dice}"
    return game_of(text, dice_source)


@pytest.mark.parametrize("dice", EXPECTED)
def test_odds_equal_icepool_s_and_seeded_play_agrees(dice):
    assert chances(ways_of(read_dice(dice))) == chances(dict(EXPECTED[dice].items()))
    game, runs = thrower(dice, SeededDice(3)), 400
    mean = sum(game.send(signal("go"))["data"]["got"] for _ in range(runs)) / runs
    assert abs(mean - EXPECTED[dice].mean()) < 4 * EXPECTED[dice].standard_deviation() / runs**0.5


def test_the_command_counts_dice_and_still_compares_a_sum():
    assert json.loads(rulecard("odds", "10d6cs>=4", "--json").stdout)["mean"] == "5"
    assert chances(ways_of(read_dice("10d6>=4"))) == {True: 1}


@pytest.mark.parametrize(
    ("dice", "answers", "result"),
    [
        ("10d6cs>=4", [7], 7),
        ("3d6cs>=4", [[4, 3, 6]], 2),
        ("4dF", [-2], -2),
        ("1d6!", [15], 15),
        ("2d6!", [[6, 6], [6, 2], 3], 23),
        ("3d6r1", [[1, 4, 1], [1, 5]], 10),
        ("3d6 counting 5+ rerolling misses", [[5, 1, 2], [6, 4]], 2),
        ("(skill + 1)d6cs>=5", [[5, 5, 1, 6]], 3),
        ("skill d6 counting >= skill", [[2, 3, 4]], 2),
        ("(skill - 1)d6 keep highest 3", [[2, 5]], 7),
        ("(skill - 5)d6", [], 0),
    ],
)
def test_real_dice_are_given_as_a_result_or_face_by_face(dice, answers, result):
    assert play(thrower(dice), signal("go"), *answers)["data"]["got"] == result


@pytest.mark.parametrize(("dice", "answer"), [("10d6cs>=4", 11), ("1d6!", 12), ("4dF", 5)])
def test_a_result_that_the_dice_cannot_give_is_refused(dice, answer):
    (game := thrower(dice)).send(signal("go"))
    assert game.send({"op": "answer", "value": answer})["error"]["code"] == "bad-answer"


def test_a_pool_is_asked_for_as_a_count_and_has_a_limit():
    assert thrower("10d6cs>=4").send(signal("go"))["question"]["text"].endswith("(count each 4+). How many count?")
    assert thrower("(skill * 1000)d6").send(signal("go"))["error"]["code"] == "limit"


def test_hit_wound_and_save_reads_step_by_step():
    text = (
        'fact attacks: number says "the attacks"\nfact losses: number, starts 0 says "the losses"\n'
        'moment fire says "you fire"\n\nrule volley\n  on fire:\n    let hits be (attacks)d6 rerolling 1 counting 3+\n'
        "    let wounds be hits d6 counting 4+\n    add wounds to losses\n"
    )
    assert rule_text(pack_of(text), "volley") == (
        "When you fire: for “hits”, roll as many D6 (re-roll 1s once; count each 3+) as the attacks. "
        "For “wounds”, roll as many D6 (count each 4+) as “hits”. Add “wounds” to the losses."
    )
    assert format_text(text) == text


@pytest.mark.parametrize(
    "dice", ["4d6kh3!", "4d6r2", "1d1!", "3d6r<=6", "3d6 rerolling misses", "3d6cs>=4cs>=5", "4d6x"]
)
def test_dice_that_make_no_sense_are_called_dice(dice):
    with pytest.raises(BadDice, match="can't be read as dice"):
        read_dice(dice)


def test_2d66_keeps_its_meaning_with_a_warning():
    loaded = load_text('table odd on 2d66\n  2-132 "Any"')
    assert loaded.pack and [each.code for each in loaded.diagnostics] == ["easily-misread"]


TRACKS = """\
scale sea: calm < choppy < rough < wild
fact swell: sea, starts calm says "the swell"
fact hull: 0 to 5, starts 4 says "the hull"
fact heat: -2 to 2 says "the heat"
moment knock
  force: number, usually 1
  middling: yes/no, starts no
rule knocks
  on knock:
    lower hull by force
    set middling to hull is 2 to 4 and swell is not choppy to rough
rule warmth
  on knock if force is 99: set hull to heat * 9
"""


def test_a_track_stops_at_its_ends():
    game = game_of(TRACKS)
    assert texts(play(game, signal("knock", force=9)))[0] == "Take 9 from the hull (now 0)."
    play(game, signal("knock", force=-7))
    assert game.state.facts["hull"] == 5
    assert (
        game.send({"op": "set", "facts": {"hull": 6}})["error"]["message"]
        == "`hull` runs from 0 to 5, so it can't be 6."
    )
    game.send(signal("knock", force=99))
    assert game.send({"op": "answer", "value": 3})["error"]["code"] == "bad-answer"
    assert game.send({"op": "answer", "value": 2})["ok"] and game.state.facts["hull"] == 5
    [tracks] = [entry for section in book_of(game.pack).chart for entry in section.entries if entry.name == "tracks"]
    assert (
        str(tracks.paragraphs[0]) == "The hull: 0 to 5, starting at 4. The heat: −2 to 2. A track stops at either end."
    )


def test_a_range_takes_in_both_ends():
    found = Counter()
    for hull, swell in product(range(6), ("calm", "choppy", "rough", "wild")):
        play(game := game_of(TRACKS), {"op": "set", "facts": {"hull": hull, "swell": swell}})
        found[hull, swell] = play(game, signal("knock", force=0))["data"]["middling"]
    assert set(+found) == set(product((2, 3, 4), ("calm", "wild")))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("fact a: 5 to 0", "backwards-range"),
        ("fact a: 0 to 5, starts 6", "wrong-type"),
        ("fact a: list of 0 to 5", "wrong-type"),
        ("fact a: number\ncondition b: a is 5 to 2", "backwards-range"),
        ("fact a: number\ncondition b: a > 2 to 5", "unexpected-word"),
    ],
)
def test_mistakes(text, code):
    assert [each.code for each in load_text(text).diagnostics] == [code]


def test_a_target_at_the_end_of_a_tables_line_does_not_run_on():
    assert len(pack_of('table t on 3d6 counting 4+\n  0-1 "Few"\n  2-3 "Many"\n').tables["t"].rows) == 2
