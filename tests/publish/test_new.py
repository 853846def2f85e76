import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulecard.analysis.diff import differences
from rulecard.apps.cli import main
from rulecard.language.data import bundled_packs
from rulecard.language.loading import load, load_text
from support import checked, pack_of


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize("parent", [None, *bundled_packs()])
def test_a_new_pack_checks_tests_builds_and_is_tidy(parent):
    assert run("new", "mine", *(("--extends", parent) if parent else ())).exit_code == 0
    assert run("check", "mine").stdout == "Mine: no mistakes found.\n"
    assert re.search(r"^[1-9]\d* passed, 0 failed", run("test", "mine").stdout, re.MULTILINE)
    assert run("fmt", "--check", "mine").exit_code == 0
    assert run("build", "mine", "-o", "out").exit_code == 0
    assert Path("out/chart.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("parent", bundled_packs())
def test_each_idea_in_the_comments_works(parent):
    run("new", "mine.rules", "--extends", parent)
    text = Path("mine.rules").read_text(encoding="utf-8")
    ideas = [re.sub("^# ", "", each, flags=re.MULTILINE) for each in re.findall(r"space off .*:\n((?:# .*\n)+)", text)]
    assert len(ideas) >= 2
    assert len(differences(pack_of(text), pack_of(text + "".join(ideas)))) >= len(ideas)


def test_the_first_event_has_a_tag_and_an_effect_and_can_be_renamed():
    run("new", "mine.rules", "--extends", "tft")
    text = Path("mine.rules").read_text(encoding="utf-8")
    assert re.search(r'twist_of_fate "Twist of Fate" \[RR[AX]\]\n(    .*\n)*    once on \w+: add 1 to ', text)
    renamed = text.replace('twist_of_fate "Twist of Fate"', 'tailwind "Tailwind"')
    Path("mine.rules").write_text(renamed, encoding="utf-8")
    assert run("check", "mine.rules").stdout == "Mine: no mistakes found.\n"
    assert " 0 failed" in run("test", "mine.rules").stdout
    Path("mine.rules").write_text(renamed.replace("add 1 to", "add 2 to"), encoding="utf-8")
    assert " 1 failed" in run("test", "mine.rules").stdout


def test_a_pack_with_no_table_starts_with_an_ability_that_something_has():
    run("new", "mine.rules", "--extends", "troopers")
    assert re.search(r"Old Hand.*\n  Move 2, Range 4, TBH 3\n.*Knack", run("text", "mine.rules").stdout)


@pytest.mark.parametrize("parent", bundled_packs())
def test_half_of_an_idea_is_told_of_the_other_half(parent):
    run("new", "mine.rules", "--extends", parent)
    lines = Path("mine.rules").read_text(encoding="utf-8").split("\n")
    heads = [at for at, line in enumerate(lines) if line.startswith("# amend")]
    assert heads
    for freed, other in (pair for at in heads for pair in ((at, at + 1), (at + 1, at))):
        text = "\n".join(line[2:] if at == freed else line for at, line in enumerate(lines))
        assert f"off line {other + 1} too" in load_text(text).diagnostics[0].hint


@pytest.mark.parametrize(
    ("typed", "name", "title"),
    [
        ("Anna's house-rules", "annas_house_rules", "Anna's house rules"),
        ("1943.rules", "pack_1943", "1943"),
        ("d66", "pack_d66", "D66"),
        ("deep/Überfall", "überfall", "Überfall"),
        ("+++", "pack", "+++"),
    ],
)
def test_any_name_will_do(typed, name, title):
    run("new", typed)
    pack = checked(load(typed))
    assert (pack.name, pack.title) == (name, title)


@pytest.mark.parametrize("base", ['table t on 1d6\n  1-6 twist_of_fate "A"\n', "fact a: number\n"])
def test_it_can_extend_a_path_from_anywhere(base):
    Path("base.rules").write_text(base, encoding="utf-8")
    run("new", "club/mine", "--extends", "base.rules")
    assert 'extends "../../base.rules"' in Path("club/mine/pack.rules").read_text(encoding="utf-8")
    assert load("club/mine").diagnostics == ()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["old.rules"], "already there"),
        (["."], "already there"),
        (["tft"], "--extends tft"),
        (["mine", "--extends", "tfr"], "Did you mean `tft`?"),
        (["mine", "--extends", "pack.json"], "compiled pack can't be extended"),
    ],
)
def test_a_refusal_writes_nothing(arguments, said):
    files = {"old.rules": "# mine", "pack.json": '{"format": 1, "name": "a", "title": "A"}'}
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    result = run("new", *arguments)
    assert result.exit_code == 1 and said in result.stderr
    assert {each.name: each.read_text(encoding="utf-8") for each in Path().iterdir()} == files
