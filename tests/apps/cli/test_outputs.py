"""No command writes over a rule file or a campaign unless it is forced to."""

import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main

RULES = 'table weather "Weather" on 1d2\n  1 "Rain"\n  2 "Sun"\n\nscript day "A day"\n  roll weather\n'
WRITERS = [
    "report games.db -o {}",
    "games export --campaign games.db -o {}",
    "simulate pack.rules --runs 2 --html {}",
    "simulate pack.rules --runs 2 --csv {}",
    "export pack.rules --to csv -o {}",
    "import weather.csv -o {}",
]


def run(line, **options):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False, **options)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pack.rules").write_text(RULES)
    Path("weather.csv").write_text("1,Rain\n2,Sun\n")
    assert run("run pack.rules --seed 1 --campaign games.db", input='{"op": "roll", "table": "weather"}').exit_code == 0


def kept(name):
    """Makes something that must not be lost, and gives its bytes."""
    if name == "link.html":
        Path("draft.rules").write_text("tabel half written")
        Path(name).symlink_to("draft.rules")
    elif "campaign" in name:
        shutil.copy("games.db", name)
    else:
        Path(name).write_text(RULES)
    return Path(name).read_bytes()


@pytest.mark.parametrize("name", ["HOUSE.RULES", "house.rules.txt", "house.txt", "link.html", "campaign.bak"])
@pytest.mark.parametrize("line", WRITERS)
def test_it_is_refused_and_left_whole(line, name):
    before = kept(name)
    result = run(line.format(name))
    assert result.exit_code and name in result.stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("name", ["house.txt", "campaign.bak"])
@pytest.mark.parametrize("line", WRITERS)
def test_force_replaces_it(line, name):
    before = kept(name)
    assert "--force" in run(line.format(name)).stderr
    assert run(f"{line.format(name)} --force").exit_code == 0
    assert Path(name).read_bytes() != before


@pytest.mark.parametrize("line", WRITERS[:4])
def test_an_earlier_output_is_replaced_without_force(line):
    assert [run(line.format("earlier.txt")).exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("line", WRITERS[:2])
def test_the_campaign_being_read_is_never_replaced(line):
    before = Path("games.db").read_bytes()
    assert "that this command reads" in run(f"{line.format('./games.db')} --force").stderr
    assert Path("games.db").read_bytes() == before


def test_build_writes_nothing_if_one_of_its_files_would_replace_the_rules():
    Path("chart.md").write_text(RULES)
    result = run("build chart.md -o . --also markdown")
    assert result.exit_code == 1 and "chart.md is a rule file" in result.stderr
    assert Path("chart.md").read_text() == RULES and not Path("chart.pdf").exists()
    assert run("build chart.md -o . --also markdown --force").exit_code == 0
    assert Path("chart.md").read_text() != RULES


def test_every_command_that_names_an_output_takes_force():
    def flags(group):
        for name in group.list_commands(None):
            command = group.get_command(None, name)
            yield name, {flag for parameter in command.params for flag in parameter.opts}
            if isinstance(command, click.Group):
                yield from flags(command)

    writers = [(name, "--force" in own) for name, own in flags(main) if own & {"--output", "--html", "--csv"}]
    assert len(writers) >= 7 and all(has_force for _, has_force in writers), writers
