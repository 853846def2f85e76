"""When a clause acts: in time to matter if it names no stage, and otherwise as declared."""

import textwrap

import pytest

from rulecard.language.loading import load_text
from support import game_of, play, signal

GAME = """
moment shot
  bonus: modifier, starts 0
  total: number, starts 0
  void: yes/no, starts no
  happens only if not void
  stages aiming, rolling, afterwards
fact damage: number, starts 0
fact seen: number, starts 0
rule shooting "Shooting"
  on shot during aiming: set bonus to 1
  on shot during rolling:
    set total to 3 + bonus
    add total to damage
"""


def facts_after(rules):
    game = game_of(GAME + textwrap.dedent(rules))
    play(game, signal("shot"))
    return game.state.facts


@pytest.mark.parametrize("name", ["aaa", "zzz"])
@pytest.mark.parametrize(
    ("clause", "fact", "value"),
    [
        ("add 2 to bonus", "damage", 6),  # after it is set to 1, and before the roll
        ("set bonus to 0", "damage", 3),
        ("set void to yes", "damage", 0),
        ("set seen to total", "seen", 4),  # it only looks, so it comes after
    ],
)
def test_a_clause_with_no_stage_acts_in_time_whatever_its_name(name, clause, fact, value):
    assert facts_after(f"rule {name}\n  on shot: {clause}")[fact] == value


def test_one_rule_that_is_brought_forward_does_not_hold_back_another():
    rules = "rule aaa\n  on shot: set bonus to 2\nrule bbb\n  on shot: add 5 to bonus"
    assert facts_after(rules)["damage"] == 10


@pytest.mark.parametrize(("how", "total"), [("before", 8), ("after", 6)])
def test_a_declared_order_is_kept_and_needs_no_warning(how, total):
    rules = f"rule aaa\n  on shot: set seen to seen * 2\nrule bbb\n  acts {how} aaa\n  on shot: add 2 to seen"
    text = GAME.replace("seen: number, starts 0", "seen: number, starts 2") + rules
    game = game_of(text)
    play(game, signal("shot"))
    assert game.state.facts["seen"] == total
    assert "rule-order" not in [each.code for each in load_text(text).diagnostics]
    undeclared = load_text(text.replace(f"  acts {how} aaa\n", ""))
    assert "rule-order" in [each.code for each in undeclared.diagnostics]


def test_a_change_that_cannot_come_between_a_roll_and_its_use_is_a_warning():
    text = """
        moment shot
          die: number, starts 0
          hit: yes/no, starts no
        fact sixes: number, starts 0
        rule basic "Basic"
          on shot:
            set die to 1d6
            set hit to die >= 4
        rule lucky "Lucky"
          on shot: add 1 to die
        rule tally "Tally"
          acts after lucky
          on shot if die is 6: add 1 to sixes
    """
    found = [each.message for each in load_text(textwrap.dedent(text)).diagnostics if each.code == "too-late"]
    assert len(found) == 1 and "won't change `hit`" in found[0]


@pytest.mark.parametrize("name", ["aaa", "zzz"])
def test_a_change_to_what_another_rule_only_goes_by_is_first_with_no_warning(name):
    text = f"""
        moment wound
          depth: number, starts 3
        fact damage: number, starts 0
        rule hurt "Hurt"
          on wound: add depth to damage
        rule {name} "Armour"
          on wound if depth > 1: lower depth by 1
    """
    game = game_of(text)
    play(game, signal("wound"))
    assert game.state.facts["damage"] == 2 and not load_text(textwrap.dedent(text)).diagnostics
