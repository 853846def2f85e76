"""Plays the acceptance cases, which are kept beside the project, through any door."""

import importlib
import sys
from unittest import mock

import pytest

from support import SHARED


def failures(new_sender):
    """`new_sender` starts a game of tft that asks for its dice, and gives a function from request to reply."""
    if not (folder := SHARED / "acceptance").is_dir():
        pytest.skip("the acceptance cases are not here")
    with mock.patch.object(sys, "path", [str(folder), *sys.path]), mock.patch.object(sys, "dont_write_bytecode", True):
        importlib.import_module("tft")
    driver = sys.modules["driver"]

    class Game(driver.Game):
        def __init__(self):
            self.send, self.facts = new_sender(), {}

        def close(self):
            pass

    assert len(driver.CASES) > 40
    with mock.patch.object(driver, "Game", Game):
        return [(case[0].__name__, *case[1:], reason) for case in driver.CASES if (reason := driver.play(*case))]
