"""An edit of a bundled pack that changes play changes the print, or is warned of.

The exception is what play asks and suggests. `run_long.py` tries every edit.
"""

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

UNPRINTED = """\
fact gold: number, starts 0 says "your gold"
fact steps: number, starts 0, bookkeeping
fact wet: yes/no, usually no says "it is raining"
moment go says "you march"
  rolls: number, usually 1 says "the rolls"
  stages counting, usually paying
  happens only if gold < 9
action tally
  says nothing
  add gold to steps
rule toll "Toll"
  says "Marching pays, and rain takes your rolls."
  on go during counting:
    add 1 to gold
  on go during paying: set gold to gold * 2
rule rain "Rain"
  acts after toll
  on go if wet:
    tally
    set gold to 0
    set rolls to 0
"""


@cache
def judge_of(name):
    return Judge(load(name))


@pytest.mark.parametrize(("name", "count"), [("tft", 30), ("troopers", 15), ("patrol", 150)])
def test_in_a_sample_of_edits_none_is_unseen(name, count):
    judge = judge_of(name)
    verdicts = {str(each): judge.verdict(each) for each in Random(1).sample(judge.edits, count)}
    assert [edit for edit, verdict in verdicts.items() if verdict == UNSEEN] == []
    assert sum(each in (PRINTED, WARNED) for each in verdicts.values()) > count / 2


def test_the_edits_are_of_every_kind():
    kinds = {each.kind for name in ("tft", "troopers", "patrol") for each in judge_of(name).edits}
    dropped = {
        f"dropped {each}"
        for each in ("condition", "statement", "signal argument", "line", "modifier", "step", "choice")
    }
    assert kinds >= {"number", "comparison", "swapped name", "known or asked", "reset", "stage", "order", *dropped}


def test_an_edit_under_words_is_unseen_until_they_are_sealed():
    [sealed] = sealed_texts(load_text(WORDED)).values()
    for text, verdict in ((WORDED, UNSEEN), (sealed, WARNED)):
        judge = Judge(load_text(text))
        [edit] = [each for each in judge.edits if each.what == "`not` dropped"]
        assert judge.verdict(edit) == verdict


@pytest.mark.parametrize(
    ("declaration", "what"),
    [
        ("go", "Number with {'value': 2}"),
        ("go", "counting put after the next of stages"),
        ("go", "Moment with {'usual_stage': 'counting'}"),
        ("go", "Moment with {'only_if': None}"),
        pytest.param(
            "wet", "Truth with {'value': True}", marks=pytest.mark.xfail(reason="`usually` is not guarded", strict=True)
        ),
        ("rain", "Perform put after the next of body"),
    ],
)
def test_an_edit_of_what_no_clause_prints_still_shows(declaration, what):
    [sealed] = sealed_texts(load_text(UNPRINTED)).values()
    judge = Judge(load_text(sealed))
    [edit] = [each for each in judge.edits if (each.edited.name, each.what) == (declaration, what)]
    assert judge.verdict(edit) in (PRINTED, WARNED)
