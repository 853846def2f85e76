"""`rulecard site` never deletes or replaces a file that it did not write."""

import json

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.publish.site.errors import SiteError
from rulecard.publish.site.folder import LIST, write_site


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_second_build_removes_only_its_own_leftovers(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    write_site(tmp_path, {"a.html": b"1", "old/b.html": b"1", "edited.html": b"1"}, force=False)
    (tmp_path / "edited.html").write_bytes(b"mine too")
    write_site(tmp_path, {"a.html": b"2"}, force=True)
    assert files_in(tmp_path) == {"a.html": b"2", "notes.txt": b"mine", "edited.html": b"mine too"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize(("built_before", "message"), [(False, "not from an earlier build"), (True, "has been edited")])
def test_a_file_in_the_way_stops_the_build_before_anything_is_written(built_before, message, tmp_path):
    write_site(tmp_path, {"index.html": b"1"} if built_before else {}, force=False)
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(SiteError, match=message):
        write_site(tmp_path, {"a.html": b"2", "index.html": b"2"}, force=False)
    assert files_in(tmp_path) == {"index.html": b"mine"}
    write_site(tmp_path, {"index.html": b"2"}, force=True)
    assert files_in(tmp_path) == {"index.html": b"2"}


def test_neither_the_list_nor_a_link_leads_out_of_the_folder(tmp_path):
    write_site(site := tmp_path / "site", {"a": b"1"}, force=False)
    (tmp_path / "outside").write_bytes(b"1")
    listed = json.loads((site / LIST).read_text())
    (site / LIST).write_text(json.dumps(listed | {"files": {"../outside": listed["files"]["a"]}}))
    write_site(site, {}, force=False)
    (site / "print").symlink_to(tmp_path)
    with pytest.raises(SiteError, match="link"):
        write_site(site, {"print/outside": b"2"}, force=True)
    assert (tmp_path / "outside").read_bytes() == b"1"


def test_the_command_in_the_packs_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.rules").write_text('table w on 1d6\n  1-6 "Rain"\n')
    assert CliRunner().invoke(main, ["site", str(tmp_path / "w.rules"), "-o", "."]).exit_code == 0
    first = files_in(tmp_path)
    assert CliRunner().invoke(main, ["site", str(tmp_path / "w.rules"), "-o", "."]).exit_code == 0
    assert files_in(tmp_path) == first and {"w.rules", "index.html", "print/chart.pdf"} <= first.keys()
    assert [name for name, content in first.items() if str(tmp_path).encode() in content] == []


def test_assets_that_are_missing_or_of_another_version(tmp_path):
    def refusal():
        done = CliRunner().invoke(main, ["site", "tft", "-o", str(tmp_path / "out"), "--assets", str(tmp_path)])
        assert done.exit_code == 1 and "npm install" in done.stderr and not (tmp_path / "out").exists()
        return done.stderr

    assert "does not hold the npm package pyodide" in refusal()
    (tmp_path / "node_modules/pyodide").mkdir(parents=True)
    (tmp_path / "node_modules/pyodide/package.json").write_text('{"version": "0.26.0"}')
    assert "is version 0.26.0" in refusal()
