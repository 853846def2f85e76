"""The obvious house rules on `troopers` act when they say, and leave the rulebook's words standing."""

import pytest

from rulecard.game.examples import run_examples
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import pack_of

HOUSE_RULES = {
    "a change to the die": """
rule lucky "Lucky"
  on shot if die is 1: set die to 6
example "A 1 hits" after duel
  signal attack(piece: who("1-A5"), aim: "1-A7") answering 1
  expect not occupied("1-A7")
""",
    "an extra move, whatever the rule's name": """
rule advance_at_once "At the double"
  on turn_begins: add 1 to moves_left of side
example "Two moves"
  signal set_up
  given open_fire
  expect moves_left of a is 2
""",
    "an end in a given round": """
rule dusk "Dusk"
  on round_begins if round is 2: finish(b)
example "One round is played" after skirmish
  signal done
  expect winner is nothing
  signal done
  expect winner is b
""",
    "a scenario for three": """
amend scale scenario_name: brawl "Brawl"
rule free_for_all "Brawl"
  applies if scenario is brawl
  on set_up during choosing:
    join_boards(2, 2)
    set turn_order to [a, b, c]
example "It can be set up"
  signal set_up(scenario: brawl, players: 3)
  expect phase is setting_up and alternate
""",
}


def house(text):
    return pack_of(f"pack house extends troopers\n{text}\n")


@pytest.mark.parametrize("text", HOUSE_RULES.values(), ids=HOUSE_RULES)
def test_it_acts_in_time(text):
    assert [each.outcome for each in run_examples(house(text)) if not each.example.inherited] == ["passed"]


def test_new_numbers_and_other_readings_keep_the_words():
    pack = house(
        "amend value to_be_hit\n  change 4 to 5\namend rule desperate_defense\n  change 10 to 12\n"
        'value mines_a_piece: 4\nvalue cover_squares: ["C3"]\nchoose spent_mines: stay\nchoose blasts: enemies'
    )
    text = " ".join(str(each) for part in book_of(pack).chart for entry in part.entries for each in entry.paragraphs)
    for words in ("TBH 5 in a trench", "A has 12 picks", "up to 4 mines", "C3 of each board", "spares its own side"):
        assert words in text
    assert "Show its slip" in text and "remove the mine" not in text


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("on shot if moved of shooter: lower bonus by 1", "A piece that has moved this turn has −1 to hit."),
        ("on shot if in_cover(victim): add 1 to needed", "A piece in cover has +1 TBH."),
        ("on plan:\n    refuse if wounded of mover", "A wounded piece cannot move."),
        ("on attack:\n    refuse if entrenched(target)", "A piece in a trench cannot be chosen as a target."),
    ],
)
def test_its_derived_words_are_a_rulebook_s(clause, words):
    assert rule_text(house(f'rule own "Own"\n  {clause}'), "own") == words


def test_a_trench_that_holds_more_lets_more_in():
    text = """
amend rule trench_warfare
  on move during planning:
    says "A trench holds at most {3} pieces."
    refuse if overfills(3)
example "A third enters, and a fourth does not" after dug_in
  given put(a, rifleman, "1-D3")
  given put(a, runner, "1-C2")
  given put(a, medic, "1-D2")
  signal done
  signal done
  signal move(piece: who("1-C2"), destination: "1-C3")
  expect not occupied("1-C2")
  signal done
  signal done
  signal move(piece: who("1-D2"), destination: "1-D3")
  expect refused by trench_warfare
"""
    assert [each.outcome for each in run_examples(house(text)) if not each.example.inherited] == ["passed"]


@pytest.mark.parametrize(("each_pick", "cost", "left"), [(5, "2 picks", 5), (2, "3 picks", 4), (6, "1 pick", 6)])
def test_the_worked_example_follows_the_price_of_mines(each_pick, cost, left):
    assert f"from 7 picks, 6 mines cost {cost} and leave {left} troopers" in rule_text(
        house(f"value mines_a_piece: {each_pick}"), "armies"
    )


def test_trenches_dug_anywhere_print_so():
    def words(text):
        entries = (entry for part in book_of(house(text)).chart for entry in part.entries)
        return " ".join(str(each) for entry in entries if entry.name == "digging_in" for each in entry.paragraphs)

    assert "home ground" in words("")
    assert "adjacent spaces" in (anywhere := words("choose trench_sites: any_ground")) and "home" not in anywhere
