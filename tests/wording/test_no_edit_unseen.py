"""An edit of a bundled pack that changes play changes the print, or is warned of. `run_long.py` tries them all."""

from functools import cache
from random import Random

import pytest
from trials.verdicts import PRINTED, UNSEEN, WARNED, Judge

from rulecard.language.loading import load, load_text
from rulecard.language.sealing import sealed_texts

WORDED = """\
fact gold: number, starts 0 says "your gold"
fact wet: yes/no, starts no says "it is raining"
moment go says "you march"
rule toll "Toll"
  says "Marching in fair weather pays."
  on go if not wet: add 1 to gold
example "It pays"
  signal go
  expect gold is 1
"""


@cache
def judge_of(name):
    return Judge(load(name))


@pytest.mark.parametrize(("name", "count"), [("tft", 30), ("troopers", 15)])
def test_a_sample_of_edits_all_show(name, count):
    judge = judge_of(name)
    verdicts = {str(each): judge.verdict(each) for each in Random(1).sample(judge.edits, count)}
    assert [edit for edit, verdict in verdicts.items() if verdict == UNSEEN] == []
    assert {PRINTED, WARNED} <= set(verdicts.values())


def test_the_edits_are_of_every_kind():
    kinds = {each.kind for name in ("tft", "troopers") for each in judge_of(name).edits}
    dropped = {f"dropped {each}" for each in ("condition", "statement", "signal argument", "line")}
    assert kinds >= {"number", "comparison", "swapped name", "known or asked", "reset", "stage", "order", *dropped}


def test_an_edit_under_words_is_unseen_until_they_are_sealed():
    [sealed] = sealed_texts(load_text(WORDED)).values()
    for text, verdict in ((WORDED, UNSEEN), (sealed, WARNED)):
        judge = Judge(load_text(text))
        [edit] = [each for each in judge.edits if each.what == "`not` dropped"]
        assert judge.verdict(edit) == verdict
