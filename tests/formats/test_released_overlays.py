"""In the first release, adding a field meant declaring its thing or moment again, so overlays hold copies."""

import re
import subprocess

import pytest

from rulecard.game.examples import run_examples
from rulecard.language.loading import load_text
from support import ROOT, pack_of

FILES = {
    "tft": "base_events events moments rulings table_a tags vocabulary",
    "troopers": "abilities fighting mines moments moving options scenarios setting_up stand_in trenches turns"
    " vocabulary",
}


@pytest.mark.parametrize(("pack", "name"), [(pack, name) for pack, names in FILES.items() for name in names.split()])
def test_a_copy_of_any_released_file_is_still_an_overlay(pack, name):
    shown = subprocess.run(["git", "show", f"92fa4a5:rules/{pack}/{name}.rules"], cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("The release is not in this checkout's history.")
    text = re.sub(r"(?m)^(part |  mark ).*", "", shown.stdout.decode())
    found = load_text(f"pack house extends {pack}\n{text}")
    assert [each.message for each in found.diagnostics if each.severity == "error"] == []


def test_a_moment_that_is_declared_again_keeps_the_stages_that_its_rules_name():
    pack = pack_of("""pack house extends troopers
moment turn_begins says "{side} begins a turn"
  happens only by rule
  side: side
  extra: number, starts 1
rule hurry "Hurry"
  on turn_begins: add extra to moves_left of side
example "It acts after the moves are dealt out" after skirmish
  expect moves_left of a is 2
""")
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"]
