"""What needs no server process."""

import importlib.util
import random

from click.testing import CliRunner
from harness import FOLDER, SEEDS, mutated_text

from rulecard.apps.cli import main
from rulecard.apps.lsp.completion import offers
from rulecard.apps.lsp.hover import hover_text
from rulecard.apps.lsp.navigation import headings
from rulecard.apps.lsp.project import Project
from rulecard.language.syntax.tokens import split_lines


def test_without_the_extra_the_error_gives_the_install_line(monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name, *rest: None if name == "pygls" else find(name, *rest))
    result = CliRunner().invoke(main, ["lsp"])
    assert result.exit_code == 1
    assert "pip install" in result.stderr and "[lsp]" in result.stderr


def test_every_feature_answers_anywhere_in_half_typed_text():
    chance, path, answered = random.Random(1), FOLDER / "mutant.rules", 0
    for _ in range(20):
        text = mutated_text(chance.choice(SEEDS), chance)[: chance.randrange(5_000)]
        file, lines = Project({path: text}).open(path, text), split_lines(text)
        assert all(each.start <= each.end for each in headings(file))
        for _ in range(20):
            line = chance.randint(1, len(lines))
            column = chance.randint(1, len(lines[line - 1]) + 1)
            answered += bool(offers(file, line, column)) + bool(hover_text(file, line, column))
    assert answered > 200
