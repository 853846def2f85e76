"""`play`, `run`, `games` and `report` together, as a group would use them."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from sample_games import EDITED, VOYAGE
from support import rulecard as in_a_process


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULECARD_CAMPAIGN", "own/games.db")
    (tmp_path / "voyage.rules").write_text(VOYAGE)
    return tmp_path


def rulecard(line, typed="", code=0):
    done = CliRunner().invoke(main, line.split(), input=typed, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.stderr if code else done.stdout


def test_a_player_sends_his_log_to_the_game_master(folder):
    assert "own/games.db" in rulecard("play voyage.rules --game Gull", "3\ndawn\n").replace("\\", "/")
    rulecard("play voyage.rules --game Tern --campaign group.db", "omens\n")
    rulecard("games export -o gull.jsonl")
    assert rulecard("report gull.jsonl --verify") == "Gull holds: 3 steps, 0 overrides, 0 undos.\n"
    assert rulecard("report gull.jsonl") == rulecard("report")
    rulecard("games --campaign group.db import gull.jsonl")
    rulecard("games import gull.jsonl --campaign group.db --game Twin")

    games = json.loads(rulecard("games --campaign group.db --json"))["games"]
    assert [(each["name"], each["at"], each["asking"]) for each in games] == [
        ("Gull", "Voyage 1, day 2", False),
        ("Tern", "Voyage 1, day 1", True),
        ("Twin", "Voyage 1, day 2", False),
    ]
    assert "Tern  Voyage 1, day 1, in mid-question" in rulecard("games list --campaign group.db")
    assert rulecard("games export --campaign group.db --game gull") == (folder / "gull.jsonl").read_text()
    assert "| Twin | Voyage 1, day 2 | – | 1 | 0 | 0 |" in rulecard("report group.db")
    assert rulecard("report --campaign group.db --verify").count("holds") == 3
    rulecard("report group.db --game tern -o tern.html")
    assert (folder / "tern.html").read_text().startswith("<!doctype html>")


def test_run_and_play_share_a_game_and_its_open_question():
    def run(request, options=""):
        return json.loads(rulecard(f"run voyage.rules --campaign a.db {options}", json.dumps(request) + "\n"))

    run({"op": "roll", "table": "omens"})
    assert "Charm" in rulecard("play voyage.rules --campaign a.db", "3\n")
    assert run({"op": "state"})["rules"][0]["name"] == "charm"
    assert run({"op": "roll", "table": "omens"}, "--seed 1 --game Other")["effects"]


def test_play_says_that_the_rules_have_changed_and_then_how(folder):
    rulecard("play voyage.rules", "1\n")
    (folder / "voyage.rules").write_text(EDITED)
    shown = rulecard("play voyage.rules", "sail 1\nset_out\n")
    assert sorted(told := ["`set_out` starts one", "Gain 2 knots", "gain 5 knots"], key=shown.index) == told
    assert "gain 5 knots" in rulecard("report --mission 2")


def test_a_mistyped_name_is_pointed_out():
    rulecard("play voyage.rules --game Albatross")
    assert "also a game “Albatross”" in rulecard("play voyage.rules --game Albatros")


def test_a_log_that_does_not_hold_is_not_imported(folder):
    rulecard("play voyage.rules", "3\n")
    (folder / "a.jsonl").write_text(rulecard("games export").replace('"value":[3]', '"value":[1]'))
    assert "a.jsonl does not hold. Line 5" in rulecard("report a.jsonl --verify", code=1)
    assert "does not hold" in rulecard("games import a.jsonl --campaign new.db", code=1)
    assert not (folder / "new.db").exists()


@pytest.mark.parametrize("step", [2, 4], ids=["one that undo brings back", "the last"])
def test_verify_finds_a_state_that_the_log_does_not_lead_to(step):
    rulecard("play voyage.rules", "3\n3\n")
    with closing(sqlite3.connect("own/games.db")) as connection, connection:
        connection.execute("UPDATE entries SET state = (SELECT min(state) FROM entries) WHERE number = ?", [step])
    done = CliRunner().invoke(main, ["report", "--verify"])
    assert done.exit_code == 1 and "voyage does not hold" in done.stdout


@pytest.mark.parametrize(
    ("line", "code", "told"),
    [
        ("run voyage.rules --game A", 2, "Give --campaign"),
        ("play voyage.rules --campaign voyage.rules", 1, "not a Rulecard campaign"),
        ("play voyage.rules --campaign no/a.db", 1, "no folder"),
        ("play voyage.rules --seed 2", 1, "keeps the seed"),
        ("play tft --game voyage", 1, "a game of Voyage"),
        ("games --campaign no.db", 1, "no file"),
        ("games export -o own/games.db", 1, "is a campaign"),
        ("games import own/games.db", 1, "not a log"),
        ("games import voyage.rules", 1, "not the start of a Rulecard log"),
        ("report no.jsonl", 1, "can't be read"),
        ("report -o own/games.db", 1, "holds games"),
        ("report --game voyge", 1, "Did you mean `voyage`?"),
        ("report --mission 4", 1, "has no voyage 4"),
        ("report --mission last", 2, "a number"),
        ("report --as ann", 1, "no player"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_touched(folder, line, code, told):
    rulecard("play voyage.rules --seed 1", "3\n")
    before = {each: each.read_bytes() for each in folder.rglob("*.*")}
    assert told in rulecard(line, code=code)
    assert {each: each.read_bytes() for each in folder.rglob("*.*")} == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep the data folder elsewhere")
def test_the_default_file_is_in_the_users_data_folder(folder, monkeypatch):
    monkeypatch.delenv("RULECARD_CAMPAIGN")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    assert "No game has been saved yet" in rulecard("games", code=1)
    assert str(folder / "rulecard" / "games.db") in in_a_process("play", "voyage.rules", input="").stderr


def test_run_without_a_campaign_loads_no_store():
    command = [sys.executable, "-X", "importtime", "-m", "rulecard", "run", "voyage.rules"]
    imported = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    assert "rulecard.game.journal" in imported and not any(
        each in imported for each in ("sqlite3", "jinja2", "prompt_")
    )
