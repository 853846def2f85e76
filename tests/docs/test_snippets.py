"""Every block of rule text in the manual and the README is compiled, and its examples are run.

A block marked `mistaken` must get a message. One whose first line is `# NAME.rules` is saved under that name, so that
later blocks of its page can extend it.
"""

import re

import pytest
from markdown_it import MarkdownIt

from rulecard.game.examples import run_examples
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.loading import load
from support import ROOT


def snippets():
    for page in [ROOT / "README.md", *sorted((ROOT / "site/docs").rglob("*.md"))]:
        files = {}
        for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
            if block.type == "fence" and block.info.split()[:1] == ["rules"]:
                named = re.match(r"# (\w+\.rules)\n", block.content)
                name = named[1] if named else "snippet.rules"
                files = files | {name: block.content}
                yield pytest.param(files, name, "mistaken" in block.info, id=f"{page.name}:{block.map[0] + 1}")


SNIPPETS = list(snippets())


def test_the_snippets_are_found():
    assert {"tutorial.md", "homebrew.md", "diagnostics.md"} <= {each.id.partition(":")[0] for each in SNIPPETS}


@pytest.mark.parametrize(("files", "name", "is_mistaken"), SNIPPETS)
def test_snippet(files, name, is_mistaken, tmp_path):
    for file, text in files.items():
        (tmp_path / file).write_text(text, encoding="utf-8")
    loaded = load(tmp_path / name)
    if is_mistaken:
        assert loaded.diagnostics
        return
    assert loaded.pack, "\n\n".join(map(DiagnosticWriter(loaded.sources).text, loaded.diagnostics))
    if any(not example.inherited for example in loaded.pack.examples):
        failed = [each for each in run_examples(loaded.pack) if each.outcome == "failed"]
        assert [(each.example.title, each.expected, each.found) for each in failed] == []
