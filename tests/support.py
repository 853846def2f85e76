"""Shorthand for tests."""

import textwrap
from functools import cache
from pathlib import Path

from rulecard.engine.game import Game
from rulecard.files.packs import load, load_text
from rulecard.files.report import Reporter

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def checked(loaded):
    reporter = Reporter(loaded.sources)
    assert loaded.pack, "\n\n".join(map(reporter.text, loaded.diagnostics))
    return loaded.pack


@cache
def bundled(name):
    return checked(load(name))


def pack_of(text):
    return checked(load_text(textwrap.dedent(text)))


def game_of(text, dice=None):
    return Game(pack_of(text), dice)


def play(game, request, *answers):
    """Send a request and its answers, and give the last reply, which must be a finished one."""
    reply = game.send(request)
    for value in answers:
        assert reply["ok"] and reply["question"], reply
        reply = game.send({"op": "answer", "value": value})
    assert reply["ok"] and not reply["question"], reply
    return reply


def signal(moment, **data):
    return {"op": "signal", "moment": moment, "data": data}


def roll(table):
    return {"op": "roll", "table": table}


def texts(reply):
    return [effect["text"] for effect in reply["effects"]]
