"""Go to definition, and the outline."""

from typing import NamedTuple

from rulecard.apps.lsp.project import OpenFile
from rulecard.apps.lsp.symbols import Symbol, fitting
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed
from rulecard.language.syntax.tokens import Token, split_lines
from rulecard.model.diagnostics import Place

_LISTED = ("row", "member", "field")  # the forms of indented lines that an outline shows


class Heading(NamedTuple):
    """An entry in a file's outline."""

    name: str
    detail: str
    form: str
    start: Place
    end: Place  # its last token
    children: list["Heading"]


def symbol_at(file: OpenFile, line: int, column: int) -> Symbol | None:
    around = file.lines_around(line)
    tokens = around[-1].tokens if around else []
    for index, token in enumerate(tokens):
        if token.kind == "word" and token.at.line == line and 0 <= column - token.at.column <= token.at.width:
            named = [each for each in file.symbols if each.name == token.value]
            declared_here = [each for each in named if each.at[:2] == token.at[:2]]
            fits = [each for each in fitting(file.symbols, tokens[:index], around) if each.name == token.value]
            tree = file.reading.trees.get(around[-1].at)
            if tree is None or _holds(tree, token):  # the tree has no token for most keywords
                return next(iter(declared_here + fits + named), None)
    return None


def _holds(tree: Parsed, token: Token) -> bool:
    return any(_holds(part, token) if isinstance(part, Parsed) else part == token for part in tree.parts)


def headings(file: OpenFile) -> list[Heading]:
    text = split_lines(file.text)

    def heading(line: Line) -> Heading:
        tokens = [token for token in line.tokens if token.at.line == line.at.line]
        tree = file.reading.trees.get(line.at)
        form = tree.form if tree else ""
        title = next((token.value.strip() for token in tokens if token.kind == "string"), "")
        if tree and form == "row":
            rolls = tree.parts[0].at
            name = f"{text[rolls.line - 1][rolls.column - 1 :][: rolls.width]} {title}"
            detail = tree.parts[1].value if tree.parts[1] else ""
        else:
            shown = tokens[: 3 if form in ("amend", "retire", "switch") else 1 if form in _LISTED else 2]
            name, detail = " ".join(token.value for token in shown), title if shown[-1].kind != "string" else ""
        inner = [each for each in line.children if (below := file.reading.trees.get(each.at)) and below.form in _LISTED]
        end = max(token.at for each in line.family() for token in each.tokens[-1:])
        return Heading(name.strip() or "…", detail, form, tokens[0].at, end, list(map(heading, inner)))

    return [heading(line) for line in file.reading.lines if line.tokens]
