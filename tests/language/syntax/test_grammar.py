import lark
import pytest

from rulecard.language import grammar
from rulecard.language.parsed_lines import read
from rulecard.language.syntax.explain import CONTEXTS
from rulecard.language.syntax.lalr import make_tables
from support import ROOT, game_of, pack_of, play, roll, signal

GRAMMAR = (ROOT / "grammar/rulecard.lark").read_text(encoding="utf-8")


def test_the_grammar_has_no_conflicts():
    assert "table" in make_tables(GRAMMAR, strict=True)["keywords"]


def test_strict_mode_would_notice_one():
    ambiguous = GRAMMAR.replace("?sum: product |", '?sum: product | sum "and" sum |')
    with pytest.raises(Exception, match=r"conflict|collision"):
        make_tables(ambiguous, strict=True)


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


def as_lark_has_it(lalr, line, context):
    keywords = {each.pattern.value: each.name for each in lalr.terminals}
    parser = lalr.parse_interactive("", context)
    for kind, value, (_, row, column, width) in line.tokens:
        is_keyword = kind != "string" and keywords.get(value) in parser.choices()
        terminal = keywords[value] if is_keyword else kind.upper().replace("WORD", "NAME")
        parser.feed_token(lark.Token(terminal, value, 0, row, column, row, column + width, 0))
    return parser.feed_token(lark.Token("$END", ""))


def same_tree(ours, larks):
    if not isinstance(larks, lark.Tree):
        return (ours and ours.value) == larks
    meta = larks.meta
    at = meta.line, meta.column, meta.end_column - meta.column if meta.end_line == meta.line else 1
    shapes = (ours.form, ours.at[1:], len(ours.parts)), (larks.data, at, len(larks.children))
    return shapes[0] == shapes[1] and all(map(same_tree, ours.parts, larks.children))


def test_the_tables_give_the_trees_that_lark_itself_would():
    lalr = lark.Lark(GRAMMAR, parser="lalr", lexer="basic", start=list(CONTEXTS), propagate_positions=True)
    for path in ROOT.glob("rules/*/*.rules"):
        text = read(path.read_text(encoding="utf-8"), path.name)
        for line in (each for top in text.lines for each in top.family()):
            assert same_tree(text.trees[line.at], as_lark_has_it(lalr, line, text.contexts[line.at])), line.at


def test_built_tables_are_used_only_with_the_grammar_that_they_were_made_from(tmp_path, monkeypatch):
    built = grammar.parser_tables() + " "
    (tmp_path / grammar.PARSER_TABLES).write_text(built, encoding="utf-8")
    monkeypatch.setattr(grammar, "data_folder", lambda _: tmp_path)
    monkeypatch.setenv("RULECARD_CACHE", str(tmp_path / "cache"))
    (tmp_path / "rulecard.lark").write_text(GRAMMAR, encoding="utf-8")
    assert grammar.parser_tables() == built
    (tmp_path / "rulecard.lark").write_text(GRAMMAR.replace('"bookkeeping"', '"ledger"'), encoding="utf-8")
    assert '"ledger"' in grammar.parser_tables()
