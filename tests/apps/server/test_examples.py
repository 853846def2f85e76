"""The scripts in examples/, and the code in the pages on embedding."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rulecard
from apps.server.running import TOKEN, Server
from support import ROOT, program

spec = importlib.util.spec_from_file_location("chat_bot", ROOT / "examples/chat_bot.py")
spec.loader.exec_module(chat_bot := importlib.util.module_from_spec(spec))


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("RULECARD_TOKEN", raising=False)


def node_client(*arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [program("node"), ROOT / "examples/node_client.mjs", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}, timeout=120)


def test_the_node_script_plays_through_rulecard_run():
    tft = rulecard.load("tft")
    # A seed that draws Chicken Dance and then rolls 3 or 4 for it, so that two of the four fighters leave.
    seed = next(
        seed
        for seed in range(2_000)
        if tft.roll(seed=seed).title == "Chicken Dance"
        and (game := tft.start(seed=seed)).roll("events")
        and game.signal("wave", {"count": 4}).effects[0].cause.dice[0].result in (3, 4)
    )
    done = node_client(str(seed))
    assert (done.returncode, done.stderr) == (0, "")
    assert "36: Chicken Dance." in done.stdout and "Remove 2 fighters" in done.stdout
    assert done.stdout.endswith("Fighters left: 2\n")


def test_the_node_script_says_when_rulecard_fails():
    done = node_client("seven")
    assert done.returncode == 1 and done.stderr.endswith("rulecard ended without a reply.\n")


def test_the_bot_holds_a_conversation(tft):
    tft.http.put("/games/channel 1", json={"dice": "ask"})
    bot = chat_bot.Bot(tft.url)
    for number, (typed, expected) in enumerate(
        [
            ("!set in_formation=yes", "Done."),
            ("!roll", "Roll D66"),
            ("!answer 47", "These dice can't give that."),
            ("!answer 36", "Chicken Dance is waiting."),
            ("!signal wave count=3", "roll 1D6"),
            ("!answer 4", "Remove 2 fighters"),
            ("!undo", "Done."),
            ("!RULES", "Chicken Dance (events 36): waiting"),
            ("!use luck 1", "You have no"),
            ("!signal wave 3", "Try !roll"),
            ("!", "Try !roll"),
        ]
    ):
        [message] = bot.handle(1, number, typed)
        assert expected in message
    assert bot.handle(1, 99, "good luck!") == []
    assert bot.handle(2, 100, "!rules") == ["No rules yet."]


def test_a_message_delivered_twice_acts_once(tft):
    bot = chat_bot.Bot(tft.url)
    assert bot.handle("twice", 7, "!roll") == bot.handle("twice", 7, "!roll")
    assert tft.http.get("/games/channel twice").json()["revision"] == 1


def test_long_results_are_split_under_2000_characters_and_ping_no_one(tmp_path, monkeypatch):
    said = ["@everyone *look* " + "word " * 900 + "end", "🎲" * 2_500, "_" * 3_000, *(f"line {n}" for n in range(400))]
    (pack := tmp_path / "long.rules").write_text(
        'table long "Long" on 1d6\n  1-6 "All"\n    on draw:\n' + "".join(f'      tell "{each}"\n' for each in said),
        encoding="utf-8",
    )
    with Server(pack, tmp_path / "games.db", token=TOKEN) as server:
        bot = chat_bot.Bot(server.url, TOKEN)
        messages = bot.handle(1, 1, "!roll")
        effects = server.http.get("/games/channel 1/history").json()["steps"][0]["effects"]
        assert "token" in chat_bot.Bot(server.url).handle(1, 2, "!roll")[0]
    assert all(0 < len(message.encode("utf-16-le")) // 2 < 2_000 for message in messages)
    assert not any("@everyone" in each or re.search("[*_]", re.sub(r"\\.", "", each)) for each in messages)
    told = "".join(effect["text"] for effect in effects)
    assert len(told) > 12_000 and re.sub(r"[\s\\\u200b]", "", "".join(messages)) == re.sub(r"\s", "", told)

    monkeypatch.setattr(chat_bot.time, "sleep", lambda seconds: None)
    assert "not answering" in bot.handle(1, 3, "!roll")[0]


def test_the_bot_runs_in_a_terminal(tft):
    command = [sys.executable, ROOT / "examples/chat_bot.py", tft.url]
    assert "Variant Random Events, " in subprocess.run(command, input="!roll\n", capture_output=True, text=True).stdout


@pytest.mark.parametrize("page", ["embed", "api"])
def test_the_python_in_the_docs_runs_and_prints_what_it_says(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = (ROOT / f"site/docs/{page}.md").read_text(encoding="utf-8"), {}
    blocks = re.findall(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", text, re.DOTALL)
    assert blocks
    for code, printed in blocks:
        exec(code, names)
        assert capsys.readouterr().out.startswith(printed.removesuffix("…\n"))
