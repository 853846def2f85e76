"""`rulecard explain` and the manual say the same, and what they say is true."""

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.exchange.importing import import_text
from rulecard.game.examples import run_examples
from rulecard.language.explanations import explanations
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load
from support import ROOT

IMPORTED = [each for each in explanations().values() if each.wrong.file == "table.txt"]
IN_FILES = [each for each in explanations().values() if each.wrong.language != "console" and each not in IMPORTED]


def explain(*arguments):
    return CliRunner().invoke(main, ["explain", *arguments])


def loaded(explanation, sample, folder):
    for each in (*explanation.beside, sample):
        (folder / (each.file or "sample.rules")).write_text(each.text, encoding="utf-8")
    return load(folder / (sample.file or "sample.rules"))


def test_the_page_is_what_the_command_writes():
    page = (ROOT / "site/docs/diagnostics.md").read_text(encoding="utf-8")
    assert page == explain("--markdown").stdout, "Run: rulecard explain --markdown > site/docs/diagnostics.md"


@pytest.mark.parametrize("explanation", IN_FILES, ids=lambda each: each.code)
def test_the_wrong_example_gives_its_code_and_no_other(explanation, tmp_path):
    found = loaded(explanation, explanation.wrong, tmp_path).diagnostics
    assert {(each.code, each.severity) for each in found} == {(explanation.code, explanation.severity)}


@pytest.mark.parametrize("explanation", IN_FILES, ids=lambda each: each.code)
def test_the_right_example_is_clean(explanation, tmp_path):
    found = loaded(explanation, explanation.right, tmp_path)
    assert found.diagnostics == ()
    assert [each.found for each in run_examples(found.pack) if each.outcome != "passed"] == []
    if explanation.right.language == "rules":
        assert format_text(explanation.right.text) == explanation.right.text


@pytest.mark.parametrize("explanation", IMPORTED, ids=lambda each: each.code)
def test_the_examples_of_importing(explanation):
    wrong, right = (import_text(each.text, each.file) for each in (explanation.wrong, explanation.right))
    assert {(each.code, each.severity) for each in wrong.notes} == {(explanation.code, explanation.severity)}
    assert right.diagnostics == ()


@pytest.mark.parametrize("typed", ["table-gap", "error[table-gap]:", "TABLE_GAP"])
def test_a_code_is_found_as_people_copy_it(typed):
    shown = explain(typed).stdout
    assert shown.startswith("error[table-gap]: A roll has no row.")
    assert shown.index("Wrong:") < shown.index('2-4 "Storm"') < shown.index("Right:") < shown.index('2-5 "Storm"')


def test_an_unknown_code_gets_the_nearest():
    result = explain("table-gaps")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Did you mean `table-gap`?" in result.stderr


def test_with_no_code_all_are_listed():
    assert [line.split()[0] for line in explain().stdout.splitlines()] == list(explanations())
