"""Rule text, typed dice and imported headers read dice alike."""

import pytest

from rulecard.analysis.notation import read_dice
from rulecard.exchange.importing import import_text
from rulecard.language.loading import load_text
from rulecard.model.dice import dice_text
from support import pack_of, rulecard


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("D6", "1d6"),
        ("d%", "1d100"),
        ("1d66", "d66"),
        ("2d66", "2d66"),
        ("4D6kh3", "4d6 keep highest 3"),
        ("4d6k3", "4d6 keep highest 3"),
        ("4d6dl1", "4d6 keep highest 3"),
        ("5d6dh2", "5d6 keep lowest 3"),
        ("4d6 drop lowest", "4d6 keep highest 3"),
        ("2d20kl", "2d20 keep lowest 1"),
        ("3d6 keep lowest 2", "3d6 keep lowest 2"),
    ],
)
def test_the_same_dice_everywhere(typed, meant):
    written = pack_of(f'table t on {typed}\n  1+ "Any"\n').tables["t"].dice
    imported = import_text("11,Low\n12+,High", dice=typed).tables[0].dice
    assert dice_text(written) == dice_text(read_dice(typed)) == imported == meant


def test_a_name_that_looks_like_dice_with_a_suffix_is_still_a_name():
    assert "d6k1" in pack_of("fact d6k1: number").facts


@pytest.mark.parametrize("typed", ["2d6dl2", "1d6 drop lowest", "3d6dl0"])
def test_dropping_all_or_none_is_refused(typed):
    assert "can't be dropped" in load_text(f"value v: {typed}").diagnostics[0].message


@pytest.mark.parametrize("typed", ["4d6x", "4dF3"])
def test_mistyped_dice_are_not_taken_for_a_missing_file(typed):
    assert "can't be read as dice" in rulecard("odds", typed).stderr


def test_keeping_twice_is_refused():
    assert "twice" in load_text("value v: 4d6kh3 keep lowest 1").diagnostics[0].message
