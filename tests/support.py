"""Shorthand for tests."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from rulecard.game.game import Game
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.loading import load, load_text

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"


def lacking(reason):
    """Skip for want of a tool, but never in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} is not installed")


def npm_package(name, version):
    """The folder of an npm package, fetched once into .npm-packages. What it depends on lies beside it."""
    home = ROOT / ".npm-packages" / f"{name.replace('/', '-')}-{version}"
    if not home.exists():
        home.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            fresh = Path(scratch, "fresh")
            flags = ["--prefix", fresh, "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
            fetched = subprocess.run([program("npm"), "install", *flags, f"{name}@{version}"], capture_output=True)
            if fetched.returncode:
                lacking(f"npm could not fetch {name}")
            with contextlib.suppress(OSError):  # another test process got there first
                fresh.rename(home)
    return home / "node_modules" / name


def rulecard(*arguments, **options):
    """Run the command in a process of its own."""
    command = [sys.executable, "-m", "rulecard", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def checked(loaded):
    writer = DiagnosticWriter(loaded.sources)
    assert loaded.pack, "\n\n".join(map(writer.text, loaded.diagnostics))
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


def undescribed(definitions):
    """The names of the JSON Schema definitions whose description says no more than the name does."""
    return [name for name, each in definitions.items() if len(each.get("description", "").split()) < 3]


def own_examples(pack):
    """The pack without the inherited examples that no other can go on from, which are many."""
    dropped = {each.at for each in pack.examples if each.inherited and not each.name}
    declarations, checked = (
        tuple(x for x in each if x.at not in dropped) for each in (pack.declarations, pack.checked)
    )
    return replace(pack, declarations=declarations, checked=checked)
