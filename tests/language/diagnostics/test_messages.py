"""What each mistaken file is told. After a change, run pytest with --snapshot-update and read the difference."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

from rulecard.exchange.importing import import_text
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.explanations import explanations
from rulecard.language.grammar import line_parser
from rulecard.language.loading import load, load_text
from support import ROOT

HERE = Path(__file__).parent
MISTAKES = sorted(each.name for each in (HERE / "mistakes").iterdir())
IMPORTED = [code for code, each in explanations().items() if each.wrong.file == "table.txt"]


@cache
def loaded(name):
    path = HERE / "mistakes" / name
    return load(path / "main.rules" if (path / "main.rules").exists() else path)


def everything():
    return [diagnostic for name in MISTAKES for diagnostic in loaded(name).diagnostics]


def codes_in_the_source():
    for file in (ROOT / "compiler").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            called = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", ""))
            if called in ("Mistake", "NoBody", "Diagnostic", "error", "_warning", "note", "remark") and node.args:
                code = getattr(node.args[0], "value", None)
                if isinstance(code, str) and re.fullmatch("[a-z-]+", code):
                    yield code


@pytest.mark.parametrize("name", MISTAKES)
def test_message(name, snapshot):
    found, path = loaded(name), HERE / "mistakes" / name
    assert found.diagnostics
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    source = "\n".join(f"# {file.name}\n" * path.is_dir() + file.read_text(encoding="utf-8") for file in files)
    messages = "\n\n".join(map(DiagnosticWriter(found.sources).text, found.diagnostics))
    assert snapshot == f"{source}\n" + re.sub(r"--> .*[/\\](?=[\w.]+)", "--> ", messages)


def test_every_code_has_a_mistaken_file():
    assert len(MISTAKES) >= 60
    # Only the formatter gives this one; its snapshot is with the formatter's tests.
    assert {each.code for each in everything()} | {"cannot-format", *IMPORTED} == set(explanations())


@pytest.mark.parametrize("code", IMPORTED)
def test_message_of_importing(code, snapshot):
    sample = explanations()[code].wrong
    found = import_text(sample.text, sample.file)
    assert snapshot == f"{sample.text}\n" + "\n\n".join(map(DiagnosticWriter(found.sources).text, found.notes))


def test_every_code_in_the_compiler_is_explained():
    assert set(codes_in_the_source()) == set(explanations())


def test_every_message_has_a_hint_and_none_names_a_part_of_the_grammar():
    jargon = {each.rule for each in line_parser().productions if "_" in each.rule}
    jargon |= {"NUMBER", "STRING", "DICE", "END", "LPAR", "RPAR", "LSQB", "RSQB", "COLON", "COMMA", "token"}
    for diagnostic in everything():
        assert diagnostic.hint, diagnostic
        assert not jargon & set(re.findall(r"\w+", f"{diagnostic.message} {diagnostic.hint}")), diagnostic


SOUND = """\
pack voyage
period watch starts at bell
slots hands: 2
scale swell: gentle < mountainous
fact seasick: yes/no
fact waves_now: swell
thing sailor, sailors
  tired: yes/no, starts no
list sailors
  bosun "the bosun"
moment bell
  strokes: number, usually 1
  stages early, late
tag SALTY "Salty"
option grog "Grog"
ruling rations "Rations"
  usually generous "Generous."
  meagre "Meagre."
value depth: 3
action heave(amount: number)
  says "heave {amount}"
  set seasick to yes
table voyage on 1d6
  1-3 squall "Squall"
  4-6 "Calm" [@SALTY]
    lasts the @watch
    may be held in @hands
    works as @squall
    on @bell during @early if @seasick and waves_now is @mountainous and @strokes > @depth:
      @heave(@amount: 1)
      for each @sailor: set @tired to yes
      set @tired of @bosun to no
      if @rations is @meagre: roll @voyage
      if squall is @active: signal @bell(@strokes: 2)
example opening "Opening"
  switch on @grog
  choose @rations: @meagre
example "Next" after @opening
print @chart
  show @voyage
print cards on @poker
"""


@pytest.mark.parametrize("marked", range(SOUND.count("@")))
def test_every_kind_of_name_gets_did_you_mean(marked):
    place = list(re.finditer(r"@(\w+)", SOUND))[marked]
    name = place[1]
    text = SOUND[: place.start()] + name + name[-1] + SOUND[place.end() :]
    assert [each.hint for each in load_text(text.replace("@", "")).diagnostics] == [f"Did you mean `{name}`?"]
