"""Several overlays at once, and how they find each other."""

import json

import pytest

from rulecard.language.loading import load
from rulecard.model.stored import pack_to_json
from rulecard.wording.book import book_of
from rulecard.wording.entries import entry_of
from support import checked, rulecard

FASTER = "amend rule storm\n  change -2 to -1"


def entries(loaded):
    pack = checked(loaded)
    return {rule.title: entry_of(pack, rule) for rule in pack.rules.values()}


def test_an_overlay_changes_what_the_one_below_has_made(overlay):
    overlay(FASTER + '\namend rule sun "Heat"', "anna")
    found = entries(overlay("amend rule storm\n  change -1 to -7", "ben", "anna"))
    assert "−7" in " ".join(map(str, found["Storm"].paragraphs))
    assert [found[title].house_rule for title in ("Storm", "Heat", "Mud")] == ["Ben", "Anna", ""]


def test_overlays_that_change_different_things_join_in_either_order(overlay):
    overlay(FASTER + '\namend table weather\n  4 "Fog"', "anna")
    overlay('amend table weather\n  3 "Hail"\nswitch on hunger', "ben")
    one, other = (entries(overlay(extends=order)) for order in ("anna, ben", "ben, anna"))
    assert one == other and {"Fog", "Hail"} <= one.keys()
    assert book_of(checked(overlay(extends="anna, ben"))).credits == ("By Anna",)  # the base counts once


CLASHES = [
    (FASTER, "amend rule storm\n  change 3 to 1"),
    (FASTER, 'amend table weather\n  1-2 "Gale"'),
    (FASTER, "remove rule storm"),
    (FASTER, 'table weather on 1d2\n  1-2 "Grey"'),
    ('amend table weather\n  3 hail "Hail"', 'amend table weather\n  3 fog "Fog"'),
    ('amend table weather\n  3 "Hail"', "amend table weather\n  remove 3"),
    ("choose mud_rule: deep", "choose mud_rule: mild"),
    ("switch on hunger", "switch off hunger"),
    ("switch on hunger", "remove option hunger"),
    ("value ration: 1", "value ration: 3"),
    ("rule road", "rule road"),
    ("remove tag ONCE", 'amend tag ONCE "Single"'),
    ('amend table weather "Sky"', "remove table weather"),
    ('amend table weather\n  3 "Hail"', "remove table weather"),
]


@pytest.mark.parametrize("order", ["anna, ben", "ben, anna"])
@pytest.mark.parametrize(("hers", "his"), CLASHES)
def test_two_that_change_the_same_thing_are_one_error_that_cites_both(overlay, hers, his, order):
    assert overlay(hers, "anna").pack and overlay(his, "ben").pack
    found = overlay(extends=order).diagnostics
    assert [each.code for each in found] == ["overlay-conflict"]
    assert {found[0].at.file, found[0].also[0][0].file} == {"anna.rules", "ben.rules"}


@pytest.mark.parametrize("order", ["anna, ben", "ben, anna"])
def test_there_is_no_conflict_once_one_extends_the_other(overlay, order):
    overlay('amend rule storm "Gale"', "anna")
    overlay('amend rule storm "Tempest"', "ben", "anna")
    assert checked(overlay(extends=order)).rules["storm"].title == "Tempest"


@pytest.mark.parametrize("path", ['"../base.rules"', '"..\\\\base.rules"', '"../base"', '"../parts"'])
def test_a_path_starts_from_the_file_that_gives_it(overlay, tmp_path, path):
    for folder, text in {"parts": 'pack parts extends "../base.rules"', "mine": f"pack mine extends {path}"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "pack.rules").write_text(text, encoding="utf-8")
    pack = checked(load(tmp_path / "mine"))
    assert "storm" in pack.rules and str(tmp_path) not in pack_to_json(pack)


def test_only_rule_text_can_be_extended(overlay, tmp_path):
    (tmp_path / "diary.txt").write_text("private words", encoding="utf-8")
    found = overlay(extends='"diary.txt"')
    assert [each.code for each in found.diagnostics] == ["unknown-pack"]
    assert list(found.sources) == ["house.rules"]


def test_a_cycle_is_named(overlay):
    overlay("", "anna", "ben")
    overlay("", "ben", "cara")
    overlay("", "cara", "anna")
    [found] = overlay(extends="anna").diagnostics
    assert found.message.endswith("`anna` extends `ben` extends `cara` extends `anna`.")


def test_a_failing_example_shows_expected_found_and_the_steps(overlay, tmp_path, snapshot):
    example = 'example "Mine"\n  roll weather answering 1\n  signal march\n  expect pace is -3'
    overlay(f"{FASTER}\n{example}")
    result = rulecard("test", "house.rules", cwd=tmp_path)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "3 passed, 1 failed, 1 set aside")
    assert result.stdout == snapshot
    body = json.loads(rulecard("test", "house.rules", "--json", cwd=tmp_path).stdout)
    assert (body["passed"], body["failed"], body["set_aside"]) == (3, 1, 1)
    assert [step["line"] for step in body["examples"][-1]["steps"]] == [5, 6]
