import pytest

from rulecard.language.syntax.parser import LineParser
from support import ROOT, game_of, pack_of, play, roll, signal

GRAMMAR = (ROOT / "grammar/rulecard.lark").read_text(encoding="utf-8")


def test_the_grammar_has_no_conflicts():
    assert LineParser.from_grammar(GRAMMAR, strict=True).keywords["table"]


def test_strict_mode_would_notice_one():
    ambiguous = GRAMMAR.replace("?sum: product |", '?sum: product | sum "and" sum |')
    with pytest.raises(Exception, match=r"conflict|collision"):
        LineParser.from_grammar(ambiguous, strict=True)


@pytest.mark.parametrize("name", ["drawbridge", "onward", "iffy", "notable", "setback", "d6th_army", "tablet"])
def test_a_name_may_start_like_a_keyword(name):
    game = game_of(f"fact {name}: number, starts 1\nmoment m\nrule r\n  on m if {name} is 1: set {name} to 2")
    play(game, signal("m"))
    assert game.state.facts[name] == 2


def test_number_is_a_word_and_not_a_figure():
    game = game_of("moment m\n  n: number, usually 0\nrule r\n  on m: set n to number of [5, 6, 7]")
    assert play(game, signal("m"))["data"] == {"n": 3}
    with pytest.raises(AssertionError, match="error"):
        pack_of("value v: 3 of [5, 6, 7]")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("10 - 3 - 2", 5),
        ("-2 * -3", 6),
        ("half of 5", 3),
        ("7 / 2 rounded down", 3),
        ("7 / 2 rounded up", 4),
        ("number of (k in numbers(1, 10) where k > 7)", 3),
    ],
)
def test_arithmetic(written, expected):
    game = game_of(f"moment m\n  n: number, usually 0\nrule r\n  on m: set n to {written}")
    assert play(game, signal("m"))["data"] == {"n": expected}


@pytest.mark.parametrize(
    ("dice", "rows", "faces", "title"),
    [
        ("d66", '11-36 "Low"\n  41-66 "High"', [4, 1], "High"),
        ("d666", '111-166 "Low"\n  211+ "High"', [1, 6, 6], "Low"),
        ("d100", '1-99 "Low"\n  100 "High"', [100], "High"),
        ("4d6 keep highest 3", '3-14 "Low"\n  15+ "High"', [1, 5, 5, 5], "High"),
        ("2d6 keep lowest 1", '1-3 "Low"\n  4-6 "High"', [6, 3], "Low"),
        ("1d6 - 4", '-3 to -1 "Low"\n  0+ "High"', [3], "Low"),
        ("2d6", '6 or less "Low"\n  7 or more "High"', [3, 4], "High"),
    ],
)
def test_dice_and_ranges(dice, rows, faces, title):
    assert play(game_of(f"table t on {dice}\n  {rows}"), roll("t"), faces)["effects"][0]["title"] == title
