from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulecard.analysis.display import percent
from rulecard.analysis.notation import BadDice, read_dice
from rulecard.analysis.odds import NeedsAGame, NoOdds, row_chances, ways_of
from rulecard.language.dice import has_dice
from support import bundled, pack_of


@st.composite
def single_dice(draw):
    """Each expression is made twice: as text for us, and as a die for icepool."""
    count, sides = draw(st.integers(1, 5)), draw(st.integers(1, 10))
    kept, die = draw(st.integers(1, count)), icepool.d(sides)
    return draw(
        st.sampled_from(
            [
                (f"{count}d{sides}", count @ die),
                (f"{count}d{sides} keep highest {kept}", die.highest(count, kept)),
                (f"{count}d{sides} keep lowest {kept}", die.lowest(count, kept)),
                ("d66", icepool.d6 * 10 + icepool.d6),
                (str(sides), icepool.Die([sides])),
            ]
        )
    )


@st.composite
def combined(draw, parts):
    (left, a), (right, b), (divisor, c) = draw(parts), draw(parts), draw(single_dice())
    text, make = draw(
        st.sampled_from(
            [
                (f"({left}) + ({right})", lambda: a + b),
                (f"({left}) - ({right})", lambda: a - b),
                (f"({left}) * ({divisor})", lambda: a * c),
                (f"({left}) / ({divisor}) rounded down", lambda: a // c),
                (f"({left}) / ({divisor}) rounded up", lambda: -(-a // c)),
                (f"half of ({left})", lambda: (a + 1) // 2),
                (f"-({left})", lambda: -a),
            ]
        )
    )
    return text, make()


expressions = st.recursive(single_dice(), combined, max_leaves=4)


def chances(text):
    ways = ways_of(read_dice(text))
    return {result: Fraction(count, sum(ways.values())) for result, count in ways.items()}


def by_icepool(die):
    return {result: Fraction(count, die.denominator()) for result, count in die.items() if count}


@given(expressions)
def test_generated_dice_have_icepools_odds(expression):
    text, die = expression
    assert chances(text) == by_icepool(die)


@given(single_dice(), single_dice())
def test_comparisons_have_icepools_odds(left, right):
    assert chances(f"({left[0]}) >= ({right[0]})") == by_icepool(left[1] >= right[1])
    assert chances(f"not ({left[0]}) is ({right[0]}) and 1d2 < 2") == by_icepool(
        (left[1] != right[1]) & icepool.coin(1, 2)
    )


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("100d6", lambda: 100 @ icepool.d6),
        ("10d6 keep highest 3", lambda: icepool.d6.highest(10, 3)),
        ("4D6kh3", lambda: icepool.d6.highest(4, 3)),
        ("2d20kl1+3", lambda: icepool.d20.lowest(2, 1) + 3),
        (" 2d6 x 10 ", lambda: (2 @ icepool.d6) * 10),
        ("d%", lambda: icepool.d100),
    ],
)
def test_dice_as_people_type_them(text, die):
    assert has_dice(text)
    assert chances(text) == by_icepool(die())


@pytest.mark.parametrize("name", ["tft", "d20.rules", "packs/d6", "3d6_tables", "mod66"])
def test_a_packs_name_is_not_dice(name):
    assert not has_dice(name)


@pytest.mark.parametrize("text", ["2d0", "2d6 +", "2d6 + luck", '"2d6"', "1001d6", "1d6\ntable more on 1d6"])
def test_bad_dice(text):
    with pytest.raises(BadDice):
        read_dice(text)


@pytest.mark.parametrize(("text", "reason"), [("1000d10000", "limit"), ("1d6 / (1d2 - 1)", "divide by zero")])
def test_dice_with_no_odds(text, reason):
    with pytest.raises(NoOdds, match=reason):
        chances(text)


WEATHER = 'table weather on 2d6\n  2-4 "Storm"\n  5-9 "Cloud"\n  10-12 "Clear"'


@pytest.mark.parametrize(
    ("modifier", "in_36"), [(0, [6, 24, 6]), (2, [1, 20, 15]), (-3, [21, 15, 0]), (50, [0, 0, 36]), (-50, [36, 0, 0])]
)
def test_a_modified_roll_past_an_end_reads_as_that_end(modifier, in_36):
    table = pack_of(WEATHER).tables["weather"]
    assert [chance * 36 for _, chance in row_chances(table, modifier)] == in_36


def test_a_modified_roll_between_two_rows_counts_for_neither():
    # With +1, the rolls 16, 26, 36, 46 and 56 fall into gaps, and 66 reads as 66.
    rows = {row.lowest_roll: chance * 36 for row, chance in row_chances(bundled("tft").tables["events"], 1)}
    assert (sum(rows.values()), rows[21], rows[22], rows[66]) == (31, 0, 1, 2)


def test_a_roll_that_depends_on_the_game():
    pack = pack_of('fact morale: number\ntable nerve on 1d6 + morale\n  3 or less "Run"\n  4+ "Stand"')
    with pytest.raises(NeedsAGame):
        row_chances(pack.tables["nerve"])


def test_rounding_never_makes_a_chance_impossible_or_certain():
    shown = [percent(chance) for chance in (0, Fraction(1, 10**6), Fraction(1, 6), 1 - Fraction(1, 10**6), 1)]
    assert shown == ["0.0%", "<0.1%", "16.7%", ">99.9%", "100.0%"]
