"""The package as people install it, used outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import ROOT, lacking, program, rulecard

FIVE = {"chart.pdf", "chart.html", "cards.pdf", "cards.html", "pack.json"}


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        lacking(f"pip failed: {done.stderr[-500:]}")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_builds_the_five_files(source, tmp_path):
    if source == "wheel":
        pip("wheel", "--no-deps", "-w", tmp_path, ROOT)
        [wanted] = tmp_path.glob("*.whl")
    elif program("git") and (ROOT / ".git").exists():
        wanted = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    pip("install", "--no-deps", "--target", target := tmp_path / "installed", wanted)
    where = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(target), "RULECARD_CACHE": str(tmp_path / "c")}}
    finding = "from rulecard.language.data import data_folder; print(data_folder('rules'))"
    assert str(target) in subprocess.check_output([sys.executable, "-c", finding], text=True, **where)
    assert rulecard("build", "tft", "-o", "out", **where).returncode == 0
    assert {each.name for each in (tmp_path / "out").iterdir()} == FIVE
    assert not list(tmp_path.glob("c/parser-*")), "the parser's tables come with the package"
    assert "A roll has no row" in rulecard("explain", "table-gap", **where).stdout


def test_the_wheel_holds_the_editors_grammar_but_no_node_modules(tmp_path):
    for name in ("compiler", "grammar", "rules", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("node_modules", "__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    for folder in ("grammar/vscode", "templates/site"):
        (tmp_path / folder / "node_modules/left").mkdir(parents=True)
        (tmp_path / folder / "node_modules/left/index.js").write_text("")
    pip("wheel", "--no-deps", "-w", tmp_path / "dist", tmp_path)
    [wheel] = tmp_path.glob("dist/*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert "rulecard/_data/grammar/vscode/package.json" in names
    assert [name for name in names if "node_modules" in name] == []


OLD = 'if [ "$1" = -V ]; then echo Python 3.9.6; else exit 1; fi'
WITHOUT_VENV = 'if [ "$1" = -m ]; then mkdir -p .venv/bin; echo ensurepip is not available >&2; exit 1; fi'


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (OLD, "needs Python 3.11 or newer, and ./python is Python 3.9.6."),
        (None, "./python is missing."),
        (WITHOUT_VENV, "ensurepip is not available"),
    ],
    ids=["old", "missing", "without venv"],
)
def test_make_with_an_unfit_python_says_so_and_leaves_nothing(script, message, tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    if script:
        (tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "python").chmod(0o755)
    done = subprocess.run([program("make"), "demo", "PYTHON=./python"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and message in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_it_works_without_a_cache_and_with_a_damaged_one(tmp_path):
    (tmp_path / "file").write_text("not a folder")
    for folder in (tmp_path / "file/cache", tmp_path / "cache", tmp_path / "cache"):
        done = rulecard("check", "tft", env=os.environ | {"RULECARD_CACHE": str(folder)})
        assert (done.returncode, "Traceback" in done.stderr) == (0, False)
        for each in tmp_path.glob("cache/*"):
            each.write_bytes(each.read_bytes()[:-9])
    assert list(tmp_path.glob("cache/*"))
