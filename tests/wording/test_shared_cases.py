"""Packs whose print once told otherwise than their play. They are kept beside the project, and may be absent."""

import re

import pytest
from trials.printed import chart_text, entry_text, failed_examples

from rulecard.game.game import Game
from rulecard.language.loading import load, load_text
from support import SHARED, checked, play, roll, texts

CASES = SHARED / "cases"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="the cases are not here")


def case(name):
    return load(CASES / "print" / f"{name}.rules")


def warnings(loaded):
    return [each.code for each in loaded.diagnostics]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("argument", "(the crew + the days) × 2", "the crew + the days × 2"),
        ("one_roll", "the number rolled to your food", "1D6 to your food"),
        ("half", "the crew × (the days ÷ 2", "the crew × the days ÷ 2"),
        ("logic", "both night has fallen and you are lost", "(it is raining, night has fallen and you are lost)"),
        ("search", "no mule is lame and night has fallen", "no mule is lame or night has not fallen"),
        ("stop", "Either way, add 1 to your gold", "go no further"),
        ("signal", "light", "heavy"),
        ("pick", "lowest", "highest"),
        ("amount", "add 1 ", "add 7 "),
    ],
)
def test_twins_each_read_as_they_play(name, first, second):
    pack = checked(case("twins"))
    a, b = entry_text(pack, f"{name}_a"), entry_text(pack, f"{name}_b")
    assert first in a and first not in b
    assert second in b and second not in a


def test_not_swapped():
    pack = checked(case("not_swapped"))
    assert "it does not rain or it is not cold" in entry_text(pack, "one")
    assert "it does not rain and it is cold" in entry_text(pack, "two")
    assert failed_examples(pack) == []


def test_loop_scope():
    pack = checked(case("loop_scope"))
    assert re.search(r"for each[:,] remove [^.]* and add 1", entry_text(pack, "inside"))
    assert re.search(r"for each[:,] remove [^.]*\. Then add 1", entry_text(pack, "outside"))
    assert failed_examples(pack) == []


def test_unprinted_argument():
    pack = checked(case("unprinted_argument"))
    [fatal] = [value for scale in pack.scales.values() for value in scale.values if value.name == "fatal"]
    assert (fatal.words or fatal.name) in entry_text(pack, "stray_bullet")


def test_unprinted_state():
    text = chart_text(checked(case("unprinted_state")))
    assert "Your fuel is 20" in text and "When a turn starts: Reset your moves" in text and "fine, foul, vile" in text


def test_unprinted_end():
    pack = checked(case("unprinted_end"))
    assert "used up" in entry_text(pack, "overcast")


def test_rule_order():
    loaded = case("rule_order")
    assert warnings(loaded) == ["rule-order"]
    assert re.search(r"Which goes first.*Critical.*Strength", chart_text(loaded.pack), re.S)
    [source] = loaded.sources.values()
    declared = load_text(source.text.replace("  on hit: add 1", "  acts before critical\n  on hit: add 1"))
    assert warnings(declared) == []
    assert re.search(r"Which goes first.*Strength.*Critical", chart_text(declared.pack), re.S)
    assert failed_examples(declared.pack) == []


def test_stale_says():
    loaded = case("stale_says")
    text = chart_text(checked(loaded))
    assert "stale-words" in warnings(loaded)
    assert not re.search(r"\b(no|a) piece stands between", text)
    assert "own space" not in entry_text(loaded.pack, "rage")
    assert failed_examples(loaded.pack) == []


def test_stale_rulings():
    pack = checked(case("stale_rulings"))
    text = chart_text(pack)
    assert [each for each in ("Event 33:", "Event 51:", "On either leg", "Rolled again: Table A") if each in text] == []
    assert "the nose gunner" in text and "At the start of each mission, your fuel is 20" in text
    assert failed_examples(pack) == []


def test_shipped_table_a():
    pack = checked(case("shipped_table_a"))
    assert failed_examples(pack) == []
    assert "if it has not acted" not in chart_text(pack)
    for name in ("sound_ship", "no_more_events"):
        assert "rest of the mission" in entry_text(pack, name)


def test_shipped_troopers():
    pack = checked(case("shipped_troopers"))
    assert failed_examples(pack) == []
    assert "or ally" in entry_text(pack, "heal") and "free to act" in entry_text(pack, "heal")
    assert "Otherwise, choose as usual" in entry_text(pack, "promotion_roll")


def test_wording():
    text = chart_text(checked(case("wording")))
    assert "The starport becomes A." in text and "flak has not hit you" in text


def test_inline_rolls():
    pack = checked(case("inline_rolls"))
    assert all(each in chart_text(pack) for each in ("1D6 wolves", "(2D6 × 10) feet away", "He sells (roll on Goods)"))
    told = [texts(play(Game(pack), roll("meet"), *dice))[-1] for dice in ((1, 4), (2, 7), (3, 2))]
    assert told == ["Meet, 1: 4 wolves.", "They are 70 feet away.", "He sells salt."]


def test_wording_blows_up():
    script = (CASES / "print" / "wording_blows_up.sh").read_text(encoding="utf-8")
    rules = script.partition("<<'X'\n")[2].partition("\nX\n")[0]
    assert len(chart_text(checked(load_text(rules))).split()) < 400


@pytest.mark.parametrize("name", ["first_aid", "too_late"])
def test_a_house_rule_does_what_it_prints(name):
    assert failed_examples(checked(load(CASES / "homebrew" / f"{name}.rules"))) == []


def test_one_line_names_a_new_scenario_which_acts_when_it_says():
    text = (CASES / "homebrew" / "new_scenario.rules").read_text(encoding="utf-8")
    short = re.sub(
        r"scale .*?(?=rule hill)", 'amend scale scenario_name: king_of_the_hill "King of the Hill"\n', text, flags=re.S
    )
    example = """
example "Won as the second round begins"
  signal set_up(scenario: king_of_the_hill)
  given open_fire
  expect side of who("1-A1") is a and round is 1 and winner is nothing
  signal done
  signal done
  expect round is 2 and winner is a
"""
    for each in (text, short):
        assert failed_examples(checked(load_text(each + example))) == []
