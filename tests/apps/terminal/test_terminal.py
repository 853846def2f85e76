"""`rulecard play` at a real pseudo-terminal."""

import io
import os
import re
import sys

import pytest

from rulecard.apps.terminal import look
from rulecard.game.store.campaign import Campaign
from rulecard.game.telling import Line
from sample_games import table_of, typing

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")

ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
WIPE = "\x1b[3J"
PROMPT_ENDS = "\x1b[?25h"  # the cursor is shown again once a prompt has been drawn
PROMPT_BEGINS = "\x1b[?2004h"


class Player:
    def __init__(self, folder, pack):
        self.path, self.output = folder / "games.db", io.StringIO()
        settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "RULECARD_CAMPAIGN": str(self.path)}
        arguments = ["-m", "rulecard", "play", pack]
        self.child = pexpect.spawn(
            sys.executable, arguments, env=os.environ | settings, encoding="utf-8", timeout=120, dimensions=(50, 110)
        )
        self.child.logfile_read, self.child.delaybeforesend = self.output, None
        self.opening = self._until_prompt()

    def _until_prompt(self):
        shown = ""
        for mark in (PROMPT_BEGINS, PROMPT_ENDS):
            self.child.expect_exact(mark)
            shown += self.child.before
        return " ".join(ESCAPE.sub("", shown).split())

    def type(self, keys):
        """What is shown up to the next prompt, that included."""
        self.child.send(keys + "\r")
        return self._until_prompt()

    def leave(self, keys):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0 and "is saved in" in self.child.before


@pytest.fixture
def sit_down(tmp_path):
    players = []
    yield lambda pack: players.append(Player(tmp_path, pack)) or players[-1]
    for each in players:
        each.child.close(force=True)


def test_a_whole_mission_with_two_interruptions(sit_down):
    player = sit_down("tft")
    assert "New game" in player.opening and "games.db" in player.opening
    assert player.type("zone").endswith("Mission 1, zone 2>")
    assert "waiting Chicken Dance (36) [wave] when a wave appears" in player.type("36")
    assert "Hold it until it can?" in player.type("62")
    player.leave("half a line\x03\x03")  # the first Ctrl-C only clears the line

    player = sit_down("tft")
    assert "62: Flak Targeting Failure" in player.opening and "Hold it until it can?" in player.opening
    assert "held Flak Targeting Failure (62) [flak]" in player.type("")
    assert player.type("zone").endswith("zone 3>")
    assert player.type("\x1b[A").endswith("zone 4>")  # the up arrow recalls `zone`
    assert player.type("undo").endswith("zone 3>")
    assert "roll 1D6" in player.type("wave 3")
    player.leave("\x04")

    player = sit_down("tft")
    assert "Number of fighters: 1." in player.type("3")
    assert "token Lady Luck Smiles" in player.type("66 1") + player.type("zone 4 target")
    player.child.send("flak he\t")
    player.child.expect_exact("avy")
    assert "to medium" in player.type("")
    for zone, typed in enumerate(("zone 4 target", "zone", "zone", "zone")):
        assert player.type(typed).endswith(f"zone {4 - zone}>")
    player.type("landing")
    assert "token Lady Luck Smiles" in (shown := player.type("mission")) and shown.endswith("Mission 2, zone 1>")
    player.leave("quit\r")
    with Campaign(player.path) as campaign:
        assert [copy.rule for copy in campaign.open("tft").state.copies] == ["lady_luck"]


def test_a_troopers_turn_at_one_keyboard(sit_down):
    player = sit_down("troopers")

    def pass_keyboard():
        assert "Pass the keyboard" in player.type("")
        return player.type("")

    def on_screen():
        return player.output.getvalue().rpartition(WIPE)[2]

    player.type("setup no_mans_land")
    player.type("enlist marksman mine_count 1")
    assert "1 . . * . . . . ." in player.type("mine 2c1")
    player.type("ready")
    assert "*" not in pass_keyboard()
    assert "mine 2c1" not in player.type("\x1b[A")  # nor is it in B's history
    player.type("enlist rifleman mine_count 1")
    assert "2c1" not in on_screen().lower().replace("-", "")
    player.type("mine 2h8")
    player.type("ready")
    pass_keyboard()
    assert "2h8" not in on_screen().lower().replace("-", "") and "8 . . . . . . . *" not in player.type("")

    player.type("gm set 3c6 place 1c8")
    assert "2 . . aMa ." in player.type("move c1 c2")
    assert "1D6" in player.type("attack c2 c8")
    assert "bRi" not in player.type("6")
    assert "B is next" in player.type("done")
    shown = pass_keyboard()
    assert "Remove B's Rifleman at 1-C8" in shown and shown.endswith("turn 2, B>")
    player.leave("\x04")
    assert "*" not in on_screen()


def text_of(fragments):
    return "".join(text for _, text in fragments)


@pytest.mark.parametrize(("width", "height"), [(30, 3), (79, 16), (110, 40)])
def test_the_panel_keeps_within_the_window(width, height):
    table = table_of("tft")
    typing(table, "12", "", "", "16", "", *(f"gm grant {roll}" for roll in (14, 15, 22, 25, 26, 31, 33, 36, 41, 55)))
    rows = text_of(look.panel_shown(table.screen(), width, height)).splitlines()[1:-1]
    assert len(rows) <= height and max(map(len, rows)) <= width + 8 * (width < 40)
    assert sum(bool(re.match("held|waiting|active|token", row)) for row in rows) == (12 if height > 3 else 2)
    assert rows[-1].startswith("and 10 more") == (height == 3)


def test_text_cannot_steer_the_terminal():
    assert "\x1b" not in text_of(look.lines_shown([Line("error", "no \x1b[2J"), Line("drawing", "\x1b[2J")], 80))
