"""Every block of rule text in the manual and the README is compiled, and its examples are run.

A block marked `mistaken` must get a message. One whose first line is `# NAME.rules` is saved under that name, so that
later blocks of its page can extend it. A quotation straight after a block is what it prints; `--snapshot-update`
rewrites those.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from docs.quotations import quotation
from rulecard.game.examples import run_examples
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.loading import load
from support import ROOT, bundled, own_examples

WITHOUT_WARNINGS = ("language.md", "words.md", "charts.md", "cookbook.md")


class Snippet(NamedTuple):
    page: Path
    files: dict
    name: str
    is_mistaken: bool

    @property
    def text(self):
        return self.files[self.name]


def snippets():
    for page in [ROOT / "README.md", *sorted((ROOT / "site/docs").rglob("*.md"))]:
        files = {}
        for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
            if block.type == "fence" and block.info.split()[:1] == ["rules"]:
                named = re.match(r"# (\w+\.rules)\n", block.content)
                name = named[1] if named else "snippet.rules"
                files = files | {name: block.content}
                yield f"{page.name}:{block.map[0] + 1}", Snippet(page, files, name, "mistaken" in block.info)


SNIPPETS = dict(snippets())


def test_the_snippets_are_found():
    assert {"tutorial.md", "homebrew.md", "diagnostics.md"} <= {each.page.name for each in SNIPPETS.values()}


@pytest.mark.parametrize("snippet", SNIPPETS.values(), ids=SNIPPETS)
def test_snippet(snippet, tmp_path, pytestconfig):
    for file, text in snippet.files.items():
        (tmp_path / file).write_text(text, encoding="utf-8")
    loaded = load(tmp_path / snippet.name)
    messages = "\n\n".join(map(DiagnosticWriter(loaded.sources).text, loaded.diagnostics))
    if snippet.is_mistaken:
        assert messages
    else:
        warned = {each.code for each in loaded.diagnostics if snippet.page.name in WITHOUT_WARNINGS}
        assert loaded.pack and warned <= {"unused-name"}, messages  # a later block may be the one to use a name
    page = snippet.page.read_text(encoding="utf-8")
    if quoted := re.search(re.escape(snippet.text) + r"```\n\n((?:>.*\n)+)", page):
        parent = re.search(r'extends (?:"(.*)"|(\w+))', snippet.text)
        base = parent and (bundled(parent[2]) if parent[2] else load(tmp_path / parent[1]).pack)
        printed = quotation(loaded.pack, base, with_order="  acts " in snippet.text)
        if pytestconfig.getoption("--snapshot-update"):
            snippet.page.write_text(page[: quoted.start(1)] + printed + page[quoted.end(1) :], encoding="utf-8")
        else:
            assert quoted[1] == printed, "Run: pytest tests/docs/test_snippets.py --snapshot-update"
    if not snippet.is_mistaken and any(not each.inherited for each in loaded.pack.examples):
        own = [each for each in run_examples(own_examples(loaded.pack)) if not each.example.inherited]
        assert [(each.example.title, each.expected, each.found) for each in own if each.outcome != "passed"] == []


def test_each_keyword_is_shown_in_the_pages_on_the_language():
    grammar = re.sub(r"//.*", "", (ROOT / "grammar/rulecard.lark").read_text(encoding="utf-8"))
    pages = (
        (ROOT / "site/docs" / name).read_text(encoding="utf-8")
        for name in ("language.md", "words.md", "charts.md", "dice.md", "decks.md", "sequence.md", "homebrew.md")
    )
    code = " ".join(each for page in pages for each in re.findall(r"```rules.*?```|`[^`\n]+`", page, re.DOTALL))
    assert set(re.findall(r'"([a-z]+)"', grammar)) - set(re.findall(r"[a-z]+", code)) == set()
