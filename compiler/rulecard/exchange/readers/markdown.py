"""Markdown as plain text, or as lines, of which the rows of its tables have cells. Forum posts are read alike."""

import re
from collections.abc import Iterator
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit

from rulecard.exchange.grids import Line, line_of
from rulecard.exchange.readers.html import Html, html_text
from rulecard.exchange.rolls import leading_roll

_BULLETS = ("- ", "* ", "+ ", "– ", "— ", "[*]", *"•◦▪●·‣\uf0b7")
_RULE_SIGNS = "-=+|: _*" + "".join(map(chr, range(0x2500, 0x2580)))
BBCODE = re.compile(r"\[(/?(?:table|t[rdh]|[biu]))\](?![(\[][^\]\[/]*\))", re.IGNORECASE)
_HTML_TABLE = re.compile(r"(<t(?:able|r)\b.*?(?:</table>|\Z))", re.IGNORECASE | re.DOTALL)
# `[[Note|label]]`, as Obsidian and wikis write a link. Inside code, it belongs to the Dice Roller.
_WIKI_LINK = re.compile(r"(?P<code>`[^`]+`)|\[\[(?:[^\[\]]{0,200}\|)?(?P<label>[^\[\]|]{0,200})\]\]")
_INLINE = MarkdownIt()
# A list's numbers are rolls, an indent is no code, and `[1]: text` is no link to drop: all stay as lines.
_BLOCKS = MarkdownIt().disable(["inline", "list", "code", "reference", "html_block"])


def markdown_text(text: str) -> str:
    if not re.search(r"[*_`\[<&\\]", text):
        return text.strip()
    text = _WIKI_LINK.sub(r"\g<code>\g<label>", text)
    # Whoever types `2d6*10 or 1d6*10` means times, not italics.
    return html_text(_INLINE.renderInline(text if "`" in text else re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text)))


def markdown_line(number: int, typed: str) -> Line:
    typed = typed.strip().removesuffix("\\").rstrip()  # a backslash there asks for a line break
    if _is_ruled(typed) and len(typed) > 2:
        return Line(number)
    bullet = next((each for each in _BULLETS if typed.startswith(each)), "")
    text = markdown_text(typed[len(bullet) :].lstrip())
    is_bold = typed.startswith("**") and typed.rstrip(":").endswith("**") and typed.count("**") == 2
    is_heading = re.match("<[hH][0-9]", typed) or (is_bold and not leading_roll(text) and not text.endswith("."))
    return Line(number, text, heading=bool(is_heading), bullet=bullet.strip())


def markdown_lines(text: str, file: str) -> Iterator[Line]:
    above = 0
    for index, part in enumerate(_HTML_TABLE.split(text)):
        lines = Html(part, file).lines if index % 2 else _blocks(part)
        yield from (line._replace(number=above + line.number) for line in lines)
        above += part.count("\n")


def _blocks(text: str) -> Iterator[Line]:
    tokens = _BLOCKS.parse(re.sub(r"(?m)^ *>(?=[=0-9])", "&gt;", text))  # `>4` is a roll, not a quotation
    end = 0
    for index, token in enumerate(tokens):
        if token.map and token.type in ("heading_open", "paragraph_open", "fence"):
            yield from (Line(number + 1) for number in range(end, token.map[0]))
            start, end = token.map
            content = token.content if token.type == "fence" else tokens[index + 1].content
            if token.type == "heading_open" and ("#" in token.markup or not ("\n" in content or leading_roll(content))):
                yield Line(start + 1, markdown_text(content), heading=True)
            else:
                yield from _lines_and_rows(content.split("\n"), start + 1 + (token.type == "fence"))


def _is_ruled(line: str) -> bool:
    return not line.strip(_RULE_SIGNS + "\t")


def has_marked_tables(text: str) -> bool:
    barred = [line.strip("> \t") for line in text.split("\n") if "|" in line]
    framed = sum(line[0] == line[-1] == "|" for line in barred)
    return framed > 1 or any(_is_ruled(line) and "-" in line for line in barred) or bool(re.search(r"(?i)<tr\b", text))


def _lines_and_rows(lines: list[str], first: int) -> Iterator[Line]:
    """Any run of lines with bars is a table. The parser's own rule needs a header, and drops the cells beyond it."""

    def in_table(numbered: tuple[int, str]) -> bool:
        return "|" in numbered[1] or (_is_ruled(numbered[1]) and any(sign in numbered[1] for sign in "+┼╬"))

    for is_table, group in groupby(enumerate(lines, first), key=in_table):
        run = list(group)
        if is_table and len(run) > 1 and any(_is_ruled(line) or line.lstrip()[0] == "|" for _, line in run):
            yield from (line_of(number, _cells(line)) for number, line in run if not _is_ruled(line))
        else:
            yield from (markdown_line(number, line) for number, line in run)


def _cells(line: str) -> list[str]:
    line = re.sub(r"(\[\[[^\[\]|\\]{1,200})\|", r"\1\\|", line.strip())  # the bar of a wiki link divides no cells
    return [markdown_text(cell.strip()) for cell in escapedSplit(line.removeprefix("|"))]
