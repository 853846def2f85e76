"""A game that release 0.1.0 played by a meaning that has since been corrected. Its files are never made again.

It drew a Purse, which that release turned into the Wallet that took its roll, and collected three fares of 0. Each time
the row paid 1, though not by night. It was left at the dice for another find.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import rulecard as api
from rulecard.apps.browser.table import Table
from rulecard.game.journal.log import LogError, read_log
from rulecard.language.loading import load
from rulecard.model.meaning.resolve import EDITION
from support import checked, rulecard, signal

KEPT = Path(__file__).parent / "1-corrected"
RULES, LOG = KEPT / "ferry.rules", (KEPT / "log.jsonl").read_text()
STATE, UNDO = {"op": "state"}, {"op": "undo"}


@pytest.fixture(params=["opened", "imported"])
def campaign(request, tmp_path):
    if request.param == "opened":
        return shutil.copy(KEPT / "campaign.db", tmp_path)
    assert rulecard("games", "import", KEPT / "log.jsonl", "--campaign", tmp_path / "new.db").returncode == 0
    return tmp_path / "new.db"


def replies(campaign, *requests):
    done = rulecard("run", RULES, "--campaign", campaign, input="\n".join(map(json.dumps, requests)))
    return [json.loads(line) for line in done.stdout.splitlines()]


def money(reply):
    return reply["facts"]["fare"], reply["facts"]["coins"]


def test_it_goes_on_as_it_was_and_is_corrected_from_its_next_period(campaign):
    found = replies(campaign, STATE, UNDO, UNDO, STATE, signal("collect"), STATE)
    assert found[0]["question"]["sides"] == [2] and [each["title"] for each in found[0]["rules"]] == ["Wallet"]
    assert [money(each) for each in found if "facts" in each] == [(0, 3), (0, 2), (0, 3)]
    assert "It was played under an earlier release" in rulecard("report", campaign, "--verify").stdout

    begun, _, after, _, _, _, back = replies(
        campaign, signal("cast_off"), signal("collect"), STATE, UNDO, UNDO, signal("collect"), STATE
    )
    assert ["earlier release" in each for each in begun["rules_changed"]] == [True]
    assert (money(after), money(back)) == ((8, 11), (0, 4))
    verified = rulecard("report", campaign, "--verify")
    assert verified.returncode == 0 and "steps of it were played under an earlier release" in verified.stdout


def test_the_file_stays_in_format_1_until_it_holds_a_later_edition(tmp_path):
    campaign, versions = shutil.copy(KEPT / "campaign.db", tmp_path), []
    for request in (UNDO, signal("cast_off")):
        replies(campaign, request)
        with closing(sqlite3.connect(campaign)) as file:
            versions += file.execute("PRAGMA user_version").fetchone()
    assert versions == [1, 2]


def test_the_api_and_the_browser_go_on_with_it():
    pack = api.load(RULES)
    game = pack.restore(LOG)
    assert game.state().facts["coins"] == 3
    game.undo()
    assert "earlier release" in game.signal("cast_off").rules_changed[0]
    assert pack.restore(game.save()).state().facts["fare"] == 8

    # The page writes a new heading over the entries that it already has.
    table = Table(checked(load(RULES)), {})
    shown = [table.resume(LOG, "1", is_kept=True), table.enter("undo"), table.enter("cast_off")]
    entries = LOG.partition("\n")[2] + "".join(line for each in shown for line in each["log"]["entries"])
    assert read_log(shown[-1]["log"]["heading"] + entries).journal.state.facts["fare"] == 8


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ('"after":3', '"after":30', "does-not-hold"),
        ('"op":"answer","value":1', '"op":"answer","value":2', "does-not-hold"),
        ('{"rules":{', '{"rules":{"edition":2,', "does-not-hold"),
        ('{"rules":{', '{"rules":{"edition":99,', "newer-format"),
        ('{"rules":{', '{"rules":{"edition":true,', "bad-log"),
    ],
)
def test_being_old_excuses_no_tampering(before, after, code):
    assert before in LOG
    with pytest.raises(LogError) as raised:
        read_log(LOG.replace(before, after))
    assert raised.value.code == code


def test_a_new_game_cannot_pass_for_an_old_one_or_go_back():
    game = api.load(RULES).start(seed=1)
    game.signal("collect")
    assert read_log(game.save()).earlier_steps == 0
    with pytest.raises(LogError, match="does not give the effects"):
        read_log(game.save().replace(f'"edition":{EDITION},', ""))
    edited = api.load_text(RULES.read_text().replace("Driftwood", "Flotsam")).restore(game.save())
    edited.signal("cast_off")
    with pytest.raises(LogError, match="can't go back"):
        read_log("".join(edited.save().rsplit(f'"edition":{EDITION},', 1)))
