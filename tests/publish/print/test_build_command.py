import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from publish.print.printed import WEATHER, pages
from rulecard.apps.cli import main
from rulecard.language.loading import load
from rulecard.publish.print.build import build
from support import checked, pack_of

FIVE = ["chart.pdf", "chart.html", "cards.pdf", "cards.html", "pack.json"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weather.rules").write_text(WEATHER)
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(main, ["build", *arguments], catch_exceptions=False)


def test_it_writes_five_files_and_the_compiled_pack_prints_the_same(here):
    done = run("weather.rules", "-o", "a/b", "--paper", "A4")
    assert (done.exit_code, done.stdout.split(), done.stderr) == (0, [f"a/b/{name}" for name in FIVE], "")
    assert checked(load(here / "a/b/pack.json")) == checked(load(here / "weather.rules"))
    assert run("a/b/pack.json", "--paper", "a4").exit_code == 0
    assert all((here / "a/b" / name).read_bytes() == (here / "out" / name).read_bytes() for name in FIVE)


def test_options_reach_the_sheet(here):
    options = (
        "--stock MINI --only 1,6 --bleed 0.125in --backs short-edge --back-offset -1,.5mm --also bbcode,PNG --dpi 40"
    )
    done = run("weather.rules", *options.split())
    assert done.stdout.splitlines()[-2:] == ["out/chart.bbcode", "out/cards (3 files)"]
    front, back = pages(here / "out" / "cards.pdf")
    assert [sorted(card.size) for card in front.cards()] == [pytest.approx([44.45, 63.5], abs=0.2)] * 2
    assert sorted(back.fills[0][0].size) == pytest.approx([2 * 25.4, 2.75 * 25.4], abs=0.2)
    assert back.fills[0][0].centre[0] == pytest.approx(front.cards()[0].centre[0] - 1, abs=0.2)


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("--stock huge", 2, "such as 60x90mm"),
        ("--bleed nan", 2, "from 0 to 10 mm"),
        ("--bleed 11", 2, "from 0 to 10 mm"),
        ("--backs long-edge --back-offset 1", 2, "two lengths"),
        ("--back-offset 1,1", 2, "needs --backs"),
        ("--colour reddish", 2, "not a colour"),
        ("--also gif", 2, "'gif' is not one of png"),
        ("-o weather.rules", 2, "is a file"),
        ("-o weather.rules/out", 1, "Not a directory"),
        ("--font missing.ttf", 1, "no such file"),
        ("--only fog", 1, "No card matches `fog`"),
        ("--templates .", 1, "holds none of the templates"),
    ],
)
def test_bad_options_are_explained(here, options, code, cause):
    done = run("weather.rules", *options.split())
    assert (done.exit_code, done.stdout) == (code, "") and cause in done.stderr
    assert not (here / "out").exists()


def test_copied_templates_give_the_same_output_and_are_never_overwritten(here):
    assert run("--copy-templates", "mine").exit_code == 0
    run("weather.rules", "-o", "plain", "--also", "markdown,bbcode")
    run("weather.rules", "--templates", "mine", "--also", "markdown,bbcode")
    for name in (*FIVE, "chart.md", "chart.bbcode"):
        assert (here / "plain" / name).read_bytes() == (here / "out" / name).read_bytes(), name
    (here / "mine" / "custom.css").write_text("mine")
    assert "custom.css is already there" in run("--copy-templates", "mine").stderr
    assert (here / "mine" / "custom.css").read_text() == "mine"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_watch_rebuilds_on_save_and_keeps_the_last_good_output(here):
    (here / "house").mkdir()
    (here / "house" / "pack.rules").write_text('pack house "House" extends "../weather.rules"\n')
    command = [sys.executable, "-m", "rulecard", "build", "house", "-o", "house", "--watch"]
    # A build that never comes would block the test for good, so the watcher ends itself in the end.
    watcher = subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: (
            signal.alarm(120),
            signal.signal(signal.SIGINT, signal.SIG_DFL),
        ),  # a background job ignores it
    )

    def next_build():
        said = ""
        while "Watching for changes" not in said:
            said += watcher.stderr.readline() or pytest.fail(f"The watcher ended: {said}")
        return said, (here / "house" / "chart.html").read_text(encoding="utf-8")

    with watcher:
        try:
            assert "Storm" in next_build()[1]
            (here / "draft").write_text(WEATHER.replace("Storm", "Gale"))
            (here / "draft").replace(here / "weather.rules")
            _, good = next_build()
            assert "Gale" in good
            (here / "house" / "new.rules").write_text("tabel oops\n")
            said, kept = next_build()
            assert "new.rules:1" in said and "Not built" in said and kept == good
            (here / "house" / "new.rules").write_text('table loot on 1d2\n  1+ "Gold"\n')
            assert "Gold" in next_build()[1]
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0


def test_progress_rises_to_the_whole(here):
    shares = []
    build(pack_of(WEATHER), here, progress=lambda doing, share: shares.append(share))
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_build_shows_a_bar_on_a_terminal(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    at_once = "from rulecard.apps.cli.commands import build; build._LONG_BUILD = 0; build.command(['weather.rules'])"
    screen = pexpect.spawn(sys.executable, ["-c", at_once], encoding="utf-8", timeout=120).read()
    assert "━" in screen and "100%" in screen and "out/cards.pdf" in screen
