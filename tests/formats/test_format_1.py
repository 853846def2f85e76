"""Files that format 1 wrote. They are never made again: every later release must open them as they are."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from rulecard.language.loading import load
from support import checked, roll, rulecard, signal

KEPT = Path(__file__).parent / "1"


@pytest.fixture
def campaign(tmp_path):
    return shutil.copy(KEPT / "campaign.db", tmp_path)


def replies(pack, campaign, game, *requests):
    done = rulecard("run", pack, "--campaign", campaign, "--game", game, input="\n".join(map(json.dumps, requests)))
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_rule_text_and_pack_json_mean_the_same():
    from_text, from_json = (checked(load(KEPT / name)) for name in ("overlay.rules", "pack.json"))
    assert replace(from_text, changes=()) == replace(from_json, changes=())
    assert Counter(from_text.changes) == Counter(from_json.changes)
    assert json.loads(rulecard("test", KEPT / "convoy.rules", "--json").stdout)["passed"] == 2


def test_a_mission_goes_on_from_its_open_question(campaign):
    """Lady Luck came from mission 1. In mission 2, event 36 is spent, and 62 asks to be held."""
    assert rulecard("report", campaign, "--verify").returncode == 0
    requests = [{"op": "state"}, {"op": "answer", "value": True}, signal("enter_zone", target=True)]
    asked, held, _, fired = replies("tft", campaign, "Lucky Penny", *requests, signal("flak", level="heavy"))
    assert (asked["question"]["kind"], asked["question"]["ref"]) == ("hold", "events 62")
    statuses = {each["ref"]: each["status"] for each in held["rules"]}
    assert statuses == {"luck 1": "active", "events 36": "spent", "events 62": "pending"}
    assert fired["data"]["level"] == "medium"


def test_a_battle_keeps_its_secrets_and_its_undo(campaign):
    requests = [{"op": "state", "player": "b"}, {"op": "undo"}, {"op": "state"}]
    seen, _, before = replies("troopers", campaign, "Duel", *requests)
    assert [each.get("place") for each in seen["things"]["mines"]] == [None, "2-A2"]
    runners = [
        [each["place"] for each in state["things"]["pieces"] if each["kind"] == "runner"] for state in (seen, before)
    ]
    assert runners == [["1-C3"], ["1-C1"]]


def test_a_log_is_imported(tmp_path):
    assert rulecard("games", "import", KEPT / "log.jsonl", "--campaign", tmp_path / "new.db").returncode == 0
    state, asked = replies(KEPT / "pack.json", tmp_path / "new.db", "Convoy", {"op": "state"}, roll("events"))
    assert [each["title"] for each in state["rules"]] == ["Dolphins"] and asked["question"]["sides"] == [6, 6]
