import itertools

import pytest

import rulecard

SEA = rulecard.load_text("""
scale sky: clear < cloud < storm
fact weather: sky, usually cloud
fact knots: 0 to 12, starts 4
fact laden: yes/no
fact crew: number
condition stormy: weather is storm
rule gale
  when weather is storm: set knots to 0
table sea "Sea" on 2d6
  2-4 squall "Squall"
    starts when weather >= cloud and knots > 3 and not laden
  5-9 calm "Calm"
  10-11 wreck "Wreck"
    starts when stormy and knots > 3
  12 mutiny "Mutiny"
    starts when crew > 20
""")


@pytest.mark.parametrize(
    ("roll", "title"),
    [(2, "Squall"), (4, "Squall"), (5, "Calm"), (9.0, "Calm"), (10, "Wreck"), (-3, "Squall"), (40, "Mutiny")],
)
def test_a_roll_reads_its_row_and_one_past_an_end_reads_that_end(roll, title):
    assert SEA.look_up("Sea", roll).row.title == title


@pytest.mark.parametrize("typed", [str, str.upper])
def test_a_condition_goes_by_the_facts_however_they_are_typed(typed):
    for weather, knots, laden in itertools.product(("clear", "cloud", "storm"), (0, 3, 4, 12), (True, False)):
        facts = {typed("weather"): typed(weather), "knots": knots, "laden": laden}
        squall, calm, wreck = (SEA.look_up("sea", roll, facts=facts) for roll in (3, 7, 10))
        assert squall.condition_holds is (weather != "clear" and knots > 3 and not laden)
        assert calm.condition_holds is True
        assert wreck.condition_holds is (weather == "storm" and knots > 3)  # Gale, which would stop her, does not act
        assert squall.assumed == calm.assumed == wreck.assumed == ()


def test_a_fact_that_is_left_out_starts_as_in_a_new_game_or_is_assumed():
    assert not SEA.look_up("sea", 3, facts={"weather": "storm", "knots": 1, "laden": False}).condition_holds
    found = SEA.look_up("sea", 3, facts={"laden": False})
    assert found.condition_holds
    assert [(each.name, each.default) for each in found.assumed] == [("weather", "cloud")]
    assert SEA.look_up("sea", 12, facts={"crew": 2**40}).condition_holds


@pytest.mark.parametrize("roll", [3, 7])
@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"wether": "storm"}, "Did you mean `weather`"),
        ({"weather": "fog"}, 'not "fog"'),
        ({"weather": ["storm"]}, "not a list"),
        ({"knots": 13}, "from 0 to 12"),
        ({"knots": True}, "a whole number"),
        ({"laden": 1}, "true or false"),
        ({"crew": 2**63}, "64 bits"),
    ],
)
def test_a_bad_fact_is_refused_even_if_the_row_does_not_need_it(roll, facts, reason):
    with pytest.raises(rulecard.Refused, match=reason):
        SEA.look_up("sea", roll, facts={"weather": "clear", "knots": 1, "laden": True} | facts)


def test_a_grid_is_read_in_the_column_that_is_named():
    patrol = rulecard.load("patrol")
    titles = [patrol.look_up("boarding", 4, column=column).row.title for column in ("-2 or less", "-1", "3+")]
    assert titles == ["Repulsed", "Taken, at a cost", "Taken"]


@pytest.mark.parametrize(
    ("pack", "table", "roll", "column", "reason"),
    [
        ("tft", "events", 17, None, "can't give 17"),
        ("tft", "events", [3, 6], None, "a whole number, not a list"),
        ("tft", "events", True, None, "a whole number, not true"),
        ("tft", "event", 36, None, "Did you mean `events`"),
        ("tft", "events", 36, "1", "has no columns"),
        ("patrol", "boarding", 4, None, "Give `column`"),
        ("patrol", "boarding", 4, "9", "no column `9`"),
        ("patrol", "signals", 1, None, "is a deck"),
    ],
)
def test_what_cannot_be_looked_up_is_refused(pack, table, roll, column, reason):
    with pytest.raises(rulecard.Refused, match=reason):
        rulecard.load(pack).look_up(table, roll, column=column)
