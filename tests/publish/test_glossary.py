"""The glossary names all that an overlay can use, and each of its lines checks where it says that it goes."""

import re
import textwrap

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.language.data import bundled_packs
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.loading import load
from rulecard.publish.glossary.entries import about
from rulecard.publish.glossary.sections import glossary
from support import ROOT, bundled, rulecard

MANUAL = "".join((ROOT / "site/docs" / page).read_text(encoding="utf-8") for page in ("language.md", "games.md"))
SMALL_GAMES = {
    name: text for text, name in re.findall(r"```rules\n(# (\w+)\.rules\n(?:(?!extends).)*?)```", MANUAL, re.S)
}


def every_entry(pack):
    return [each for section in glossary(pack) for entry in section.entries for each in (entry, *entry.details)]


def in_place(sample, number):
    """The sample as an overlay would have it. What it declares gets a name of its own."""
    text = sample.placed()
    if sample.where == "margin":
        return re.sub(r"\bmy_\w+", rf"\g<0>_{number}", text)
    heading = {
        "example": f'example "Try {number}"',
        "rule": f'rule try_{number} "Try"',
        "row": f'table try_{number} on 1d6\n  1-6 "Try"',
        "clause": f'rule try_{number} "Try"\n  on anything:',
    }[sample.where]
    return f"{heading}\n{textwrap.indent(text, '    ')}"


def overlays(pack):
    """As few as can be, since two lines that change the same thing can't stand in one."""
    found = []
    for number, sample in enumerate(each for entry in every_entry(pack) for each in entry.samples):
        text = in_place(sample, number)
        subject = tuple(re.findall(r"\w+", text)[:3])
        # A new row takes away the one that other lines amend.
        is_alone = subject[:2] == ("amend", "table")
        batch = next((each for each in found if subject not in each and each[None] == is_alone), None)
        if batch is None:
            found.append(batch := {None: is_alone})
        batch[subject] = text
    return ["\n\n".join(text for subject, text in each.items() if subject) for each in found]


@pytest.mark.parametrize("name", [*bundled_packs(), *SMALL_GAMES])
def test_each_line_to_copy_checks_in_an_overlay(name, tmp_path):
    if name in SMALL_GAMES:
        (tmp_path / "base.rules").write_text(SMALL_GAMES[name], encoding="utf-8")
    pack = load(tmp_path / "base.rules").pack if name in SMALL_GAMES else bundled(name)
    extends = '"base.rules"' if name in SMALL_GAMES else name
    for text in overlays(pack):
        (file := tmp_path / "mine.rules").write_text(f"pack mine extends {extends}\nmoment anything\n{text}\n", "utf-8")
        loaded = load(file)
        errors = [each for each in loaded.diagnostics if each.severity == "error" or each.code == "too-late"]
        assert not errors, "\n\n".join(map(DiagnosticWriter(loaded.sources).text, errors))


@pytest.mark.parametrize("name", bundled_packs())
def test_every_name_is_there_with_a_line(name):
    pack = bundled(name)
    entries = every_entry(pack)
    holders = (*pack.moments.values(), *pack.things.values())
    declared = [
        *(pack.moments | pack.facts | pack.things | pack.scales | pack.periods | pack.slots),
        *(pack.definitions | pack.actions | pack.tables | pack.rulings | pack.named_examples),
        *(name for name, rule in pack.rules.items() if rule.lines and not rule.unmarked),
        *(name for name, tag in pack.tags.items() if not tag.code),
        *(field.name for holder in holders for field in holder.fields),
        *(stage.name for moment in pack.moments.values() for stage in moment.stages),
    ]
    assert set(declared) <= {each.name for each in entries}
    assert [each.name for each in entries if not each.samples or re.search("[{}\x01-\x03]", each.words)] == []


def test_a_word_finds_its_own_entry_first_and_a_field_under_its_moment():
    whole = glossary(bundled("troopers"))
    assert about(whole, "SHOT")[0].entries[0].name == "shot"
    [moment] = about(whole, "by mine")[0].entries
    assert (moment.name, [each.name for each in moment.details]) == ("hit", ["by_mine"])
    assert len(about(whole, "moments")[0].entries) == len(bundled("troopers").moments)


def test_a_stage_names_the_rules_that_act_in_it():
    [shot] = (each for each in every_entry(bundled("troopers")) if (each.kind, each.name) == ("moment", "shot"))
    stages = {each.name: each.words for each in shot.details if each.kind == "stage"}
    assert "basic_fire" in stages["rolling"] and "vision" in stages["aiming"] and "basic_fire" not in stages["aiming"]


def test_the_command():
    shown = CliRunner().invoke(main, ["glossary", "tft", "bomb", "run"]).stdout
    assert "on bomb_run: add 1 to modifier  # under a rule or row" in shown and "fuel_fire" not in shown
    missed = CliRunner().invoke(main, ["glossary", "tft", "flack"])
    assert missed.exit_code == 1 and "Did you mean `flak`?" in missed.stderr


def test_a_listed_thing_gives_its_line_to_copy():
    shown = rulecard("glossary", "troopers", "marksman").stdout
    assert shown.endswith('amend list kinds\n  marksman "Marksman": move: 1, range: 8, tbh: 3, abilities: [vision]\n')
