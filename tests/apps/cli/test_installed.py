"""The package as people install it, used outside the checkout."""

import os
import subprocess
import sys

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
    assert "A roll has no row" in rulecard("explain", "table-gap", **where).stdout


def test_it_works_without_a_cache_and_with_a_damaged_one(tmp_path):
    (tmp_path / "file").write_text("not a folder")
    for folder in (tmp_path / "file/cache", tmp_path / "cache", tmp_path / "cache"):
        done = rulecard("check", "tft", env=os.environ | {"RULECARD_CACHE": str(folder)})
        assert (done.returncode, "Traceback" in done.stderr) == (0, False)
        for each in tmp_path.glob("cache/*"):
            each.write_bytes(each.read_bytes()[:-9])
    assert list(tmp_path.glob("cache/*"))
