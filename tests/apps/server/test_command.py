import re
import signal
import subprocess
import sys
import tomllib

import pytest

import support
from apps.server.running import ENVIRONMENT, TOKEN, Server

HIDING = support.ROOT / "tests/api/hide_and_seek.rules"


def serve(folder, *options, pack=HIDING):
    return support.rulecard("serve", pack, "--campaign", "games.db", *options, cwd=folder, env=ENVIRONMENT)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--host", "::"], "needs a token"),
        (["--host", ""], "needs a token"),
        (["--allow-host", "club.example"], "needs a token"),
        (["--allow-origin", "https://club.example"], "needs a token"),
        (["--host", "0.0.0.0", "--token", ""], "at least 16"),
        (["--token", "short"], "at least 16"),
        (["--token", TOKEN, "--allow-origin", "*"], "such as https://example.org"),
        (["--token", TOKEN, "--allow-host", "https://club.example"], "a name alone"),
    ],
    ids=str,
)
def test_it_will_not_start_open_to_others(tmp_path, options, message):
    done = serve(tmp_path, *options)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.stderr


def test_a_port_in_use_is_named(tmp_path, tft):
    done = serve(tmp_path, "--port", tft.port)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert f"Can't listen on 127.0.0.1, port {tft.port}" in done.stderr


def test_a_file_that_is_no_campaign_is_left_alone(tmp_path):
    (tmp_path / "games.db").write_text("my notes")
    done = serve(tmp_path, "--port", 0)
    assert (done.returncode, (tmp_path / "games.db").read_text()) == (1, "my notes")
    assert "not a Rulecard campaign" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_quietly(tmp_path, stop):
    with Server(HIDING, tmp_path / "games.db") as server:
        server.new_game()
        server.process.send_signal(stop)
        assert (server.process.wait(60), server.output()) == (0, "")
    assert [each.name for each in tmp_path.iterdir()] == ["games.db"]


@pytest.mark.parametrize("missing", ["fastapi", "uvicorn"])
def test_a_missing_extra_s_error_gives_the_install_line(tmp_path, missing):
    code = f"import sys; sys.modules[{missing!r}] = None; from rulecard.apps.cli import main; main()"
    command = [sys.executable, "-c", code, "serve", "tft", "--campaign", "games.db"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1 and 'pip install ".[serve]"' in done.stderr and "Traceback" not in done.stderr


def test_all_names_every_extra_and_every_extra_that_is_asked_for_exists():
    extras = tomllib.loads((support.ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for_users = sorted(set(extras) - {"all", "dev"})
    assert extras["all"] == [f"rulecard[{','.join(for_users)}]"]
    sources = "".join(each.read_text(encoding="utf-8") for each in (support.ROOT / "compiler").rglob("*.py"))
    assert {"serve"} <= set(re.findall(r'needs_extra\("(\w+)"', sources)) <= set(for_users)
