import json

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main

SKY = 'table sky "Sky" on 1d6\n  1-3 "Rain"\n  4-6 "Sun"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sky.csv").write_text("d6,Result\n1-3,Rain\n4-6,Sun\n")
    return tmp_path


def run(line, **options):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False, **options)


def test_import_writes_rule_text_that_checks_and_is_tidy(folder):
    done = run("import sky.csv -o new/sky.rules")
    assert (done.exit_code, done.stderr, (folder / "new/sky.rules").read_text()) == (0, "", SKY)
    assert run("check new/sky.rules").exit_code == run("fmt --check new/sky.rules").exit_code == 0


def test_import_from_standard_input_to_standard_output():
    assert run("import - --dice d6", input="Sky\n1-3 Rain\n4-6 Sun").stdout == SKY


def test_import_replaces_a_file_only_by_force_and_never_its_source(folder):
    (folder / "sky.rules").write_text("mine")
    refused = run("import sky.csv -o sky.rules")
    assert (refused.exit_code, (folder / "sky.rules").read_text()) == (1, "mine") and "--force" in refused.stderr
    assert run("import missing.csv -o sky.rules --force").exit_code == 1
    assert (folder / "sky.rules").read_text() == "mine"
    assert run("import sky.csv -o sky.rules --force").exit_code == 0
    assert (folder / "sky.rules").read_text() == SKY
    assert run("import sky.csv -o sky.csv --force").exit_code == 1


def test_a_table_with_a_mistake_is_written_and_the_diagnostic_points_into_it(folder):
    done = run("import - -o sky.rules", input="d6 Sky\n1-3 Rain\n3-6 Sun")
    assert done.exit_code == 1 and "roll of 3" in done.stderr and "sky.rules:3" in done.stderr
    assert '3-6 "Sun"' in (folder / "sky.rules").read_text()


def test_without_its_dice_a_table_is_not_written(folder):
    done = run("import - -o sky.rules", input="2-7 Rain\n8+ Sun")
    assert done.exit_code == 1 and "--dice" in done.stderr and not (folder / "sky.rules").exists()


@pytest.mark.parametrize(
    "line",
    [
        "import sky.csv --dice lots",
        "import sky.csv --encoding runes",
        "export tft",
        "export tft --to xlsx",
        "export tft --to foundry-v13 -o all.json",
        "export patrol chase --to foundry-v13 -o columns.json",
    ],
)
def test_wrong_usage(line):
    assert run(line).exit_code == 2


def test_a_foundry_folder_can_be_imported_again(folder):
    done = run("export tft --to foundry-v12 -o foundry")
    assert done.exit_code == 0 and "rows go as text" in done.stderr
    assert run("import foundry -o back.rules").exit_code == 0
    tables = json.loads(run("odds back.rules --json").stdout)["tables"]
    assert {each["name"]: len(each["rows"]) for each in tables} == {
        "events": 36,
        "luck": 3,
        "table_a": 11,
        "base_events": 11,
    }


def test_export_takes_its_format_from_the_file_name_and_replaces_only_by_force(folder):
    assert run("export tft luck -o sky.csv").exit_code == 1
    assert run("export tft luck -o sky.csv --force").exit_code == 0
    assert (folder / "sky.csv").read_bytes() == run("export tft luck --to csv").stdout_bytes
    assert "Did you mean `luck`" in run("export tft lucky --to csv").stderr
