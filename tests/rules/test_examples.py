"""The bundled packs' own examples."""

import pytest

from rulecard.game.examples import run_examples
from rulecard.language.data import bundled_packs
from rulecard.language.loading import load
from support import bundled


@pytest.mark.parametrize("name", bundled_packs())
def test_the_pack_has_no_errors_or_warnings(name):
    assert load(name).diagnostics == ()


@pytest.mark.parametrize("name", bundled_packs())
def test_every_example_passes(name):
    results = list(run_examples(bundled(name)))
    assert [(each.example.title, each.expected, each.found) for each in results if each.outcome != "passed"] == []
    assert len(results) >= (40 if name == "patrol" else 60)
