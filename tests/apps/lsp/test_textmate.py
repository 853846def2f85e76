"""The editors' colouring, run by the library that VS Code itself uses."""

import json
import re
import subprocess

import pytest

from rulecard.language.grammar import line_parser
from support import ROOT, npm_package, program

EXTENSION = ROOT / "grammar/vscode"
GRAMMAR = EXTENSION / "rulecard.tmLanguage.json"
COLOUR = """
const [textmate, oniguruma] = process.argv.slice(1, 3).map((path) => require(path)), fs = require("fs");
oniguruma.loadWASM(fs.readFileSync(process.argv[2] + "/release/onig.wasm")).then(async () => {
  const onigLib = Promise.resolve(oniguruma), loadGrammar = async () => JSON.parse(fs.readFileSync(process.argv[3]));
  const grammar = await new textmate.Registry({ onigLib, loadGrammar }).loadGrammar("source.rulecard"), found = [];
  let state = textmate.INITIAL;
  for (const line of fs.readFileSync(0, "utf8").split("\\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    found.push(...tokens.map((each) => [line.slice(each.startIndex, each.endIndex), each.scopes.at(-1)]));
    state = ruleStack;
  }
  console.log(JSON.stringify(found));
});
"""


def scopes(text):
    libraries = npm_package("vscode-textmate", "9.4.0"), npm_package("vscode-oniguruma", "2.0.1")
    command = [program("node"), "-e", COLOUR, *libraries, GRAMMAR]
    found = json.loads(subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout)
    return {piece.strip(): scope.removesuffix(".rulecard") for piece, scope in found}


def test_it_colours_just_the_keywords_of_the_grammar():
    patterns = [each.get("match", "") for each in json.loads(GRAMMAR.read_text(encoding="utf-8"))["patterns"]]
    lists = [re.search(r"\((?:\?:)?([a-z]+(?:\|[a-z]+)+)\)", each) for each in patterns]
    at_margin, *others = [set(found[1].split("|")) for found in lists if found]
    assert at_margin == {word for word in line_parser().expected([], "declaration") if word.islower()}
    assert at_margin.union(*others) == {word for word in line_parser().keywords if word.isalpha()}


def test_colours():
    found = scopes(
        'amend table weather  # why\n  2-4 drawbridge "6\\" of #rain, {depth}" [WET DRY]\n'
        '    note "left open\n    ONCE on raid: add 2D6 to count_2\n    flavour “curly”'
    )
    expected = {
        "amend": "storage.type",
        "table": "storage.type",
        "weather": "entity.name.type",
        "# why": "comment.line.number-sign",
        "drawbridge": "source",
        '\\"': "constant.character.escape",
        "of #rain,": "string.quoted.double",
        "{depth}": "variable.other.placeholder",
        "[WET DRY]": "entity.name.tag",
        "ONCE": "keyword.control",
        "2D6": "constant.numeric",
        "count_2": "source",
        "curly": "string.quoted.double",
    }
    assert {piece: found.get(piece) for piece in expected} == expected


@pytest.mark.parametrize("file", ["./extension.js", "./language-configuration.json", "./rulecard.tmLanguage.json"])
def test_the_manifest_names_files_that_are_there(file):
    assert f'"{file}"' in (EXTENSION / "package.json").read_text(encoding="utf-8")
    assert (EXTENSION / file).is_file()
