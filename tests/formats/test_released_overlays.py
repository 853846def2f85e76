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


def test_a_moment_that_is_declared_again_keeps_its_stages_in_their_order():
    pack = pack_of("""pack house extends tft
moment flak_hits says "the flak has rolled to hit"
  hits: number, usually 0
  near_misses: number, usually 0
rule armour "Armour"
  on flak_hits: lower hits by 2
example "No fewer than none"
  signal flak_hits(hits: 1, near_misses: 3)
  expect hits is 0 and near_misses is 3
""")
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"]
