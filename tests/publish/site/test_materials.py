"""What a build gives the pages, tried without a browser."""

import io
import shutil
import subprocess
import sys
import zipfile
from itertools import takewhile
from pathlib import Path

import markupsafe
import pytest

from rulecard.analysis.diff import differences
from rulecard.apps.browser.pasting import read_pasted
from rulecard.language.data import bundled_packs, data_folder
from rulecard.language.loading import load, load_text
from rulecard.language.shelf import Shelf
from rulecard.publish.site import runtime
from rulecard.publish.site.errors import SiteError
from rulecard.publish.site.materials import materials
from rulecard.publish.site.own_python import unannotated
from rulecard.publish.site.pages import Pages
from support import checked

STACKED = {
    "one.rules": """\
pack one extends tft
amend rule bombardier_out
  change -2 to -3
amend rule chicken_dance
  change 1d6 to 1d4
amend table events
  remove 26
choose diverted_for: one_wave
remove tag BGG
""",
    "two.rules": """\
pack two extends "one.rules"
amend rule bombardier_out
  change -3 to -4
amend table events
\t36 chicken_dance "Replaced" [RRX]
\t\tonce on bomb_run: add 1 to modifier
""",
    "options.rules": "pack options extends troopers\nswitch on promotion_roll\n",
}


@pytest.mark.parametrize("name", [*bundled_packs(), "two.rules", "options.rules"])
def test_to_change_a_rule_starts_from_the_rule_as_it_stands(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, text in STACKED.items():
        Path(file).write_text(text)
    pack, shelf = checked(load(name)), Shelf.of(name)
    changes = Pages(pack, shelf).changes_by_anchor()
    # A rule that another works as has a change of its own, so its lines are left out of the other's.
    own = [takewhile(lambda block: not block.startswith("#"), blocks) for blocks in changes.values()]
    blocks = dict.fromkeys(block for blocks in own for block in blocks)
    whole = tuple(f"amend table {block.split()[1]}\n" for block in blocks if block.startswith("table "))
    text = "\n".join(block for block in blocks if not block.startswith(whole))
    again = checked(shelf.load(f"pack again extends {shelf.packs[0]['called']}\n{text}"))
    assert {row.name for table in pack.tables.values() for row in table.rows} <= {each.name for each in again.changes}
    assert len(changes) >= len([rule for rule in pack.rules.values() if not rule.code]) - 1
    assert {key: rule.lines for key, rule in again.rules.items()} == {
        key: rule.lines for key, rule in pack.rules.items()
    }
    assert [each for each in differences(pack, again) if "†" not in repr(each)] == []


def test_a_row_that_works_as_another_brings_that_rule_along():
    blocks = Pages(checked(load("tft")), Shelf.of("tft")).changes_by_anchor()["events-23"]
    assert "works as base_engine" in blocks[0] and "amend table base_events" in blocks[1]


def test_pasted_tables_that_roll_on_one_another_keep_their_links_under_new_names():
    pasted = """{"name": "Events", "_id": "a", "formula": "1d2", "results": [
      {"range": [1, 1], "type": "document", "documentCollection": "RollTable", "documentId": "a", "text": "Events"},
      {"range": [2, 2], "type": "text", "text": "No events"}]}"""
    found = read_pasted(pasted, "", "", {"events", "my_events_2"})
    table = checked(load_text(found["rules"])).tables["my_events_no2"]
    assert "roll my_events_no2" in found["rules"]
    assert (table.title, table.rows[1].title) == ("Events", "No events")


def test_advice_on_a_pasted_table_names_the_pages_boxes():
    pasted = "| 1d6 | Day | Night |\n|---|---|---|\n| 1-3 | Fog | Owl |\n| 4-6 | Sun | Bat |"
    advice = " ".join(each["hint"] for each in read_pasted(pasted, "", "", set())["messages"])
    assert "under “Columns”" in advice and "--" not in advice
    tables = read_pasted(pasted, "", "split", set())["tables"]
    assert [table["rows"] for table in tables] == [[("1–3", "Fog"), ("4–6", "Sun")], [("1–3", "Owl"), ("4–6", "Bat")]]


def test_with_the_workers_set_up_a_zipped_module_is_compiled_once_and_knows_its_file(tmp_path):
    worker = (data_folder("templates") / "site/theme/assets/worker.js").read_text(encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "lib.zip", "w") as archive:
        archive.writestr("outer/__init__.py", "")
        archive.writestr("outer/inner.py", "")
    script = """
import sys
sys.path.append("lib.zip")
sys.addaudithook(lambda event, given: event == "compile" and print("compiled"))
import outer.inner
print(outer.__file__, outer.__path__, outer.inner.__file__)
"""
    usual, ours = (
        subprocess.check_output([sys.executable, "-c", first + script], cwd=tmp_path, text=True).splitlines()
        for first in ("", worker.partition("SITE_CUSTOMIZE = `")[2].partition("`")[0])
    )
    assert ours == ["compiled", "compiled", usual[-1]]


def test_the_browsers_python_loses_the_types_of_functions_and_keeps_those_of_fields():
    typed = "class Roll:\n  faces: int = 1\n  def add(self, more: int = 2, *rest: int) -> int: return self.faces + more"
    exec(unannotated(typed), scope := {})
    roll = scope["Roll"]
    assert (roll.__annotations__, roll.add.__annotations__, roll().add()) == ({"faces": int}, {}, 3)


def test_a_game_starts_without_the_checker_the_reports_or_any_library(tmp_path):
    pack, shelf = checked(load("tft")), Shelf.of("tft")
    (tmp_path / "play.bin").write_bytes(materials(pack, shelf, Pages(pack, shelf))["play.bin"])
    script = """
import sys
from rulecard.apps.browser.calls import Calls
table = Calls("play", "play.bin").table
table.start("", "1"), table.settings(), table.names(), table.enter("/next")
print(*sys.modules)
"""
    imported = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
    unwanted = ("lark", "jinja2", "rulecard.language.check", "rulecard.publish.reports", "rulecard.analysis")
    assert [name for name in imported if name.startswith(unwanted)] == []


def libraries():
    return zipfile.ZipFile(io.BytesIO(runtime.runtime_files(None)["runtime/libraries.zip"])).namelist()


def test_each_library_comes_with_its_licence():
    names = libraries()
    assert {name.split("/")[0] for name in names} == {name.split("/")[0] for name in names if "LICENSE" in name}


def test_a_library_that_lists_no_files_as_in_debian(tmp_path, monkeypatch):
    shutil.copytree(Path(markupsafe.__file__).parent, tmp_path / "markupsafe")
    (tmp_path / "MarkupSafe-2.1.2.egg-info").mkdir()
    (tmp_path / "MarkupSafe-2.1.2.egg-info/PKG-INFO").write_text("Name: MarkupSafe\nVersion: 2.1.2\n")
    (tmp_path / "python3-markupsafe").mkdir()
    (tmp_path / "python3-markupsafe/copyright").write_text("BSD")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "markupsafe")
    monkeypatch.setattr(runtime, "_SYSTEM_DOCS", tmp_path)
    assert {"markupsafe/__init__.py", "markupsafe/_native.py", "markupsafe/copyright"} <= set(libraries())
    (tmp_path / "markupsafe/__init__.py").rename(tmp_path / "markupsafe/__init__.pyc")
    with pytest.raises(SiteError, match="pip install markupsafe"):
        libraries()


def test_assets_come_with_their_licences_and_with_no_mjs(assets):
    files = runtime.runtime_files(assets)
    assert b"Mozilla Public License Version 2.0" in files["runtime/pyodide/LICENSE.txt"]
    assert "runtime/ace-builds/LICENSE" in files and not [name for name in files if name.endswith(".mjs")]
