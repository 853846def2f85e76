"""The first commands, and what all commands share."""

import json

import pytest
from click.testing import CliRunner

from rulecard import __version__
from rulecard.apps.cli import main
from support import rulecard

WEATHER = 'table weather "Weather" on 2d6\n  2-4  "Storm"\n  5-9  "Cloud"\n  10+  "Clear"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weather.rules").write_text(WEATHER)
    (tmp_path / "gap.rules").write_text(WEATHER.replace("5-9", "6-9"))


def run(line, typed=""):
    return CliRunner().invoke(main, line.split(), input=typed, catch_exceptions=False)


def test_version():
    assert rulecard("--version").stdout == f"rulecard, version {__version__}\n"


@pytest.mark.parametrize("command", main.list_commands(None))
def test_help_shows_examples(command):
    assert f"rulecard {command}" in run(f"{command} --help").stdout.partition("Example")[2]


@pytest.mark.parametrize(
    ("line", "code"),
    [("check weather.rules", 0), ("check gap.rules", 1), ("check tfft", 1), ("check", 2), ("chekc tft", 2)],
)
def test_exit_status(line, code):
    assert run(line).exit_code == code


def test_check_as_json():
    [found] = json.loads(run("check gap.rules --json").stdout)["diagnostics"]
    assert found.keys() >= {"code", "severity", "message", "file", "line", "column", "hint"}
    assert (found["code"], found["severity"], found["file"], found["line"]) == ("table-gap", "error", "gap.rules", 1)


def test_odds_as_json():
    [table] = json.loads(run("odds weather.rules --json").stdout)["tables"]
    assert [(row["roll"], row["chance"]) for row in table["rows"]] == [("2-4", "1/6"), ("5-9", "2/3"), ("10+", "1/6")]


def test_a_failing_example_fails_the_command(tmp_path):
    example = 'example "{}"\n  roll weather answering 3\n  expect told "{}"\n'
    (tmp_path / "a.rules").write_text(WEATHER + example.format("Right", "Storm") + example.format("Wrong", "Clear"))
    done = run("test a.rules --json")
    assert (done.exit_code, json.loads(done.stdout)["passed"], json.loads(done.stdout)["failed"]) == (1, 1, 1)


def test_a_seed_repeats_a_roll():
    # The first two dice of seed 0 are 6 and 3: see tests/engine/test_seeded.py.
    assert "9: Cloud" in run("roll weather.rules --seed 0").stdout


def test_run_goes_on_after_a_bad_line():
    lines = ['{"op": "roll", "table": "weather"}', "nonsense", '{"op": "answer", "value": [6, 5]}']
    replies = [json.loads(line) for line in run("run weather.rules", "\n".join(lines)).stdout.splitlines()]
    assert [reply["ok"] for reply in replies] == [True, False, True]
    assert replies[2]["effects"][0]["title"] == "Clear"
