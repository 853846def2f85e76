"""The manual builds, its commands exist, and its walk-throughs work."""

import os
import re
import shlex
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.model import limits
from rulecard.publish.site.runtime import EDITOR, PYODIDE
from support import ROOT

DOCS = ROOT / "site/docs"
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *DOCS.glob("*.md")]}


def run(line, code=0):
    done = CliRunner().invoke(main, shlex.split(line, comments=True)[1:], input="quit\n", catch_exceptions=False)
    assert done.exit_code == code, f"{line}\n{done.output}"
    return done.output


def test_it_builds_strictly_with_both_packs(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", ROOT / "site/mkdocs.yml", "-d", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"ASSETS": ""})
    assert done.returncode == 0, done.stderr
    assert "Chicken Dance" in (tmp_path / "tft/rules-events.html").read_text(encoding="utf-8")
    assert (tmp_path / "troopers/print/cards.pdf").is_file()
    assert '<span class="k">amend</span>' in (tmp_path / "tutorial.html").read_text(encoding="utf-8")
    assert [page.name for page in tmp_path.glob("*.html") if "```" in page.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("page", PAGES)
def test_each_command_and_flag_exists(page):
    for words in map(str.split, re.findall(r"(?:^|`|\$ )rulecard ([a-z][^`|#\n]*)", PAGES[page], re.MULTILINE)):
        command = main.get_command(None, words[0])
        assert command, words
        if isinstance(command, click.Group) and words[1:2] and words[1] in command.commands:
            command = command.commands[words[1]]
        flags = {"--help", *(flag for each in command.params for flag in each.opts)}
        assert {word for word in words if word.startswith("--")} <= flags, words


@pytest.mark.parametrize("page", ["tutorial.md", "games.md"])
def test_a_walk_through(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL):
        if named := re.match(r"# (\w+\.rules)\n", text):
            (tmp_path / named[1]).write_text(text, encoding="utf-8")
        for line in text.splitlines() if language in ("sh", "console") else ():
            run(line.removeprefix("$ "))
    assert (tmp_path / "out/chart.pdf").is_file()
    if page == "tutorial.md":
        (file := tmp_path / "house.rules").write_text(file.read_text().replace("in_formation", "in_formaton"))
        assert re.search(r"```text\n(.*?)```", PAGES[page], re.DOTALL)[1] in run("rulecard check house.rules", 1)


@pytest.mark.parametrize("page", ["index.md", "README.md"])
def test_the_first_example_prints_as_shown(page, tmp_path):
    (file := tmp_path / "a.rules").write_text(re.search(r"```rules\n(.*?)```", PAGES[page], re.DOTALL)[1])
    shown = re.search(r"> \*\*44 Tailwind\.\*\* (.*)", PAGES[page])[1]
    assert shown in " ".join(run(f"rulecard roll '{file}' --dice 44").split())


def test_the_questions_of_odds_have_answers():
    lines = [line for line in re.findall(r"\| `(rulecard odds .*?)` \|", PAGES["balance.md"]) if "--game" not in line]
    assert len(lines) == 5 and all("%" in run(line) for line in lines)
    command, output = re.search(r"```console\n\$ (.*?)\n(.*?)```", PAGES["balance.md"], re.DOTALL).groups()
    assert run(command).startswith(output)


def test_versions_limits_and_packages_are_those_of_the_code():
    assert f"{PYODIDE.name}@{PYODIDE.version} {EDITOR.name}@{EDITOR.version}" in PAGES["publish.md"]
    for limit in (limits.ROWS, limits.SIDES, limits.OPERATIONS, limits.CHAINED_ROLLS, limits.NESTING):
        assert f" {limit:,} " in PAGES["limits.md"]
    rows = re.findall(r"^\| (`[a-z`, ]+`) \|", PAGES["architecture.md"], re.MULTILINE)
    packages = {each.parent.name for each in (ROOT / "compiler/rulecard").glob("*/__init__.py")}
    assert set(re.findall(r"\w+", " ".join(rows))) == packages
