import json
from fractions import Fraction

import pytest

import rulecard
from support import rulecard as command

VOLLEY = """
fact cover: yes/no, usually no
moment fire
  guns: number, usually 1
  hits: number, starts 0
rule shooting
  on fire if not cover: set hits to guns d6 counting 5+
"""


def test_the_odds_of_dice():
    assert rulecard.odds("2d2") == {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}
    assert list(map(repr, rulecard.odds("1d6 > 2"))) == ["False", "True"]


def test_the_odds_of_rows_cards_and_a_grids_column():
    patrol = rulecard.load("patrol")
    assert patrol.odds("signals")["quiet"] == Fraction(3, 16)
    assert patrol.odds("boarding", column="-1")["boarding_t"] == Fraction(1, 6)
    assert patrol.odds("boarding", column="-1", modifier=2)["boarding_t"] == Fraction(1, 2)


def test_a_forecast_takes_facts_and_fields_and_says_what_it_assumed():
    pack = rulecard.load_text(VOLLEY)

    def hits(found):
        return {each.value: each.chance for each in found.outcomes if each.name == "hits"}

    found = pack.forecast(moment="fire", data={"guns": 2})
    assert hits(found) == {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)}
    assert found.unexplored == 0 and len(found.assumed) == 1
    assert hits(pack.forecast(moment="fire", facts={"cover": True})) == {0: 1}


def test_simulation_text_and_files_are_those_of_the_commands(tmp_path):
    patrol = rulecard.load("patrol")
    assert patrol.simulate(runs=30) == json.loads(command("simulate", "patrol", "-n", 30, "--json").stdout)
    assert patrol.text() == command("text", "patrol").stdout.rstrip() != patrol.text(exact=True)
    files = patrol.build(tmp_path, paper="A4").files
    assert {"chart.pdf", "cards.pdf", "pack.json"} <= {each.name for each in files if each.stat().st_size}


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda pack: rulecard.odds("2d"), "2d"),
        (lambda pack: pack.odds("chace"), "Did you mean `chase`?"),
        (lambda pack: pack.odds("chase"), "calm, light, fresh, stormy"),
        (lambda pack: pack.odds("damage", column="calm"), "has no columns"),
        (lambda pack: pack.forecast(facts={"hull": 9}), "runs from 0 to 4"),
        (lambda pack: pack.simulate("stedy"), "Did you mean `steady`?"),
        (lambda pack: pack.build("unused", paper="b5"), "letter or a4"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(ask, words):
    with pytest.raises(rulecard.Refused) as refusal:
        ask(rulecard.load("patrol"))
    assert words in str(refusal.value)
