"""Files that format 2 wrote. They are never made again: every later release must open them as they are.

The game is that of `1-corrected`. Its third trip took edition 2, and 8 more coins. Its fourth took an edit that renamed
the coins and had no place for the Wallet. There the lucky ticket changed, and it was left at the dice for a find.
"""

import json
import shutil
from pathlib import Path

import pytest

from rulecard.game.journal.entries import seen
from rulecard.game.journal.log import read_log
from support import rulecard

KEPT = Path(__file__).parent / "2"


@pytest.mark.parametrize("imported", [False, True])
def test_a_game_of_two_editions_goes_on_and_back(tmp_path, imported):
    campaign = tmp_path / "campaign.db"
    if imported:
        assert rulecard("games", "import", KEPT / "log.jsonl", "--campaign", campaign).returncode == 0
    else:
        shutil.copy(KEPT / "campaign.db", campaign)
    verified = rulecard("report", campaign, "--verify")
    assert verified.returncode == 0 and "It was played under an earlier release" in verified.stdout
    requests = [{"op": op} for op in ("state", "undo", "undo", "undo", "state")]
    done = rulecard("run", KEPT / "ferry.rules", "--campaign", campaign, input="\n".join(map(json.dumps, requests)))
    left, *_, earlier = map(json.loads, done.stdout.splitlines())
    assert (left["question"]["sides"], left["facts"]["cash"], left["rules"]) == ([2], 11, [])
    assert (earlier["facts"]["coins"], [each["title"] for each in earlier["rules"]]) == (11, ["Wallet"])


def test_its_log_keeps_what_was_set_aside_and_its_secrets():
    text = (KEPT / "log.jsonl").read_text()
    *_, edit, swap, _ = map(json.loads, text.splitlines())
    assert edit["set_aside"] == [{"name": "finds_1", "value": "active"}]
    assert swap["effects"][0]["secrets"] == {"red": "mate", "blue": "mate"}
    journal = read_log(text).journal
    editions = [journal.pages.position(number).rules.pack.edition for number in range(1, journal.revision + 1)]
    assert editions == [1] * 9 + [2] * 5
    assert seen(journal.entry(swap["n"])["effects"], "cook") == []
