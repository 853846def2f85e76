"""An author's words print while they are sealed to the clauses under them, and never once they are stale."""

import pytest

from rulecard.language.data import bundled_packs
from rulecard.language.loading import load
from rulecard.wording.rules import rule_text
from support import checked, rulecard

WORDS = "The heat spoils {2} food."
GAME = f"""\
pack game "Game"
fact food: number, starts 20
fact water: number, starts 20
action spoil(amount: number)
  lower food by amount
table weather on 1d6
  1-6 heat "Heat"
    says "{WORDS}"
    on start: spoil(2)
"""


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    assert rulecard("proof", path, "--accept").returncode == 0
    return path


def edited(path, *changes):
    text = path.read_text(encoding="utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")
    return path


def outcome(path):
    loaded = load(path)
    return rule_text(checked(loaded), "heat"), [each.code for each in loaded.diagnostics if each.code != "unused-name"]


def overlay(game, text):
    (path := game.with_name("house.rules")).write_text(f'pack house extends "game.rules"\n{text}\n', encoding="utf-8")
    return path


def test_proof_shows_both_wordings_and_changes_nothing(tmp_path):
    (path := tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    done = rulecard("proof", path)
    assert done.returncode == 0 and "1 wording: 1 not sealed." in done.stdout
    assert WORDS in done.stdout and "Take 2 from the food." in done.stdout
    assert path.read_text(encoding="utf-8") == GAME


@pytest.mark.parametrize(
    ("changes", "printed"),
    [
        (("{2}", "{3}", "spoil(2)", "spoil(3)"), "The heat spoils 3 food."),
        (("on start: spoil(2)", "on start:  # at once\n      spoil(2)"), "The heat spoils 2 food."),
        (('"Heat"', '"Heatwave"'), "The heat spoils 2 food."),
    ],
)
def test_the_seal_survives_a_placeholders_number_and_layout(game, changes, printed):
    assert outcome(edited(game, *changes)) == (printed, [])


@pytest.mark.parametrize(
    ("changes", "printed"),
    [
        (("lower food by", "lower water by"), "Take 2 from the water."),
        (("on start:", "on start if water < 5:"), "If the water is less than 5, take 2 from the food."),
        (("spoil(2)", "spoil(3)"), "Take 3 from the food."),
        (("spoils", "brings"), "Take 2 from the food."),
    ],
)
def test_any_other_edit_prints_the_exact_wording_until_it_is_sealed_again(game, changes, printed):
    assert outcome(edited(game, *changes)) == (printed, ["stale-words"])
    done = rulecard("proof", game)
    assert done.returncode == 1 and "STALE" in done.stdout
    names_a_missing_number = changes == ("spoil(2)", "spoil(3)")
    assert rulecard("proof", game, "--accept").returncode == names_a_missing_number
    assert outcome(game)[0].startswith(printed if names_a_missing_number else "The heat")


def test_an_overlays_change_of_a_number_reaches_the_words(game):
    assert outcome(overlay(game, "amend rule heat\n  change 2 to 4")) == ("The heat spoils 4 food.", [])


@pytest.mark.parametrize(
    ("words", "printed"), [(WORDS, "The heat spoils 1 food."), ("Over {1}, lose {2}.", "Over 1, lose 1.")]
)
def test_a_change_to_a_number_that_is_there_already_keeps_the_seal(game, words, printed):
    edited(game, "on start:", "on start if food > 1:", WORDS, words)
    assert rulecard("proof", game, "--accept").returncode == 0
    assert outcome(overlay(game, "amend rule heat\n  change 2 to 1")) == (printed, [])


def test_a_change_to_a_number_that_the_words_do_not_take_breaks_the_seal(game):
    edited(game, "on start:", "on start if food > 1:")
    assert rulecard("proof", game, "--accept").returncode == 0
    assert outcome(overlay(game, "amend rule heat\n  change 1 to 5"))[1] == ["stale-words"]


@pytest.mark.parametrize("is_sealed", [True, False])
def test_an_overlay_makes_words_stale_and_seals_them_in_its_own_file(game, is_sealed):
    if not is_sealed:
        game.write_text(GAME, encoding="utf-8")
    before = game.read_bytes()
    house = overlay(game, "action spoil(amount: number)\n  lower water by amount")
    assert outcome(house) == ("Take 2 from the water.", ["stale-words"])
    for _ in range(2):
        assert rulecard("proof", house, "--accept").returncode == 0
        assert outcome(house) == ("The heat spoils 2 food.", [])
    assert game.read_bytes() == before


def test_a_number_that_an_overlay_brings_in_under_sealed_words_is_no_error(game):
    edited(
        game, "table weather", 'action rot\n  says "food rots"\n  halve\naction halve\n  set food to 0\ntable weather'
    )
    edited(game, "on start: spoil(2)", "on start: spoil(2)\n    on repeat: rot")
    assert rulecard("proof", game, "--accept").returncode == 0
    printed, codes = outcome(overlay(game, "action halve\n  lower food by 7"))
    assert "take 7 from the food" in printed and set(codes) == {"stale-words"}


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n")])
def test_sealing_keeps_the_text_of_a_file_as_people_save_it(tmp_path, encoding, ending):
    text = f"# Café rules\n{GAME}# the end".replace("\n", ending)
    (path := tmp_path / "game.rules").write_bytes(text.encode(encoding))
    assert rulecard("proof", path, "--accept").returncode == 0
    once = path.read_bytes()
    assert once.decode().startswith(f"{text}{ending}{ending}sealed{ending}")
    assert "1 sealed" in rulecard("proof", path, "--accept").stdout and path.read_bytes() == once


def test_a_compiled_pack_keeps_its_seals_and_takes_no_new_ones(game, tmp_path):
    rulecard("build", game, "-o", tmp_path / "out")
    assert "1 sealed" in rulecard("proof", tmp_path / "out/pack.json").stdout
    refused = rulecard("proof", tmp_path / "out/pack.json", "--accept")
    assert refused.returncode == 1 and "Seal its rule text" in refused.stderr


@pytest.mark.parametrize("name", bundled_packs())
def test_a_bundled_pack_is_wholly_sealed(name):
    done = rulecard("proof", name, "--unsealed")
    assert done.returncode == 0 and done.stdout.count("\n") == 1 and "not sealed" not in done.stdout, done.stdout


STAGED = """\
moment march
  miles: number, starts 0
  stages setting_out, arriving
fact steps: number, starts 0
rule heat "Heat"
  on march during setting_out:
    says "Start with {2} miles."
    set miles to 2
  on march during arriving:
    says nothing
    add 1 to steps
rule road "Road"
  on march during arriving:
    says "Then add {3}."
    add 3 to miles
"""


@pytest.mark.parametrize(
    "changes",
    [
        ("stages setting_out, arriving", "stages arriving, setting_out"),
        ("  on march during arriving:\n    says nothing\n    add 1 to steps\n", ""),
    ],
)
def test_an_edit_that_no_words_would_show_is_noticed(tmp_path, changes):
    (path := tmp_path / "game.rules").write_text(STAGED, encoding="utf-8")
    assert rulecard("proof", path, "--accept").returncode == 0 and outcome(path)[1] == []
    assert outcome(edited(path, *changes))[1] == ["stale-words"]
    assert rulecard("proof", path, "--accept").returncode == 0 and outcome(path)[1] == []
