"""Lays rule text out in the one style, and proves that it still means the same.

Lines break where the author broke them. Only spaces, blank lines, letter case and look-alike characters change.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from rulecard.language.formatter.spacing import spelt
from rulecard.language.parsed_lines import ReadText, read
from rulecard.language.syntax.outline import Line, tab_widths
from rulecard.language.syntax.tokens import split_lines
from rulecard.model.diagnostics import Diagnostic, Place

_INDENT = "  "
_WIDEST_ROLLS = 12  # a row with a longer list of rolls does not push its neighbours' titles to the right


class Unformattable(Exception):
    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(diagnostics[0].message)
        self.diagnostics = diagnostics


@dataclass(frozen=True)
class _Printed:
    depth: int
    code: str = ""
    comment: str = ""
    rolls: str = ""  # of a row that has no lines under it; they stand before `code`
    needs_gap: bool = False
    cells: tuple[str, ...] = ()  # of a line of a grid, whose rolls are the first; it then has no `code`


def format_text(text: str, file: str = "rules") -> str:
    """Raises `Unformattable` if a line can't be read. Mistakes of meaning, such as unknown names, don't matter."""
    before = _read_soundly(text, file)
    formatted = _laid_out(before)
    after = read(formatted, file)
    if after.document.diagnostics or _meaning(after) != _meaning(before) or _laid_out(after) != formatted:
        message = "Formatting would change what this file means, so it is left as it is."
        hint = (
            "Rename any word with an unusual letter. If there is none, this is a fault in Rulecard: please report it."
        )
        raise Unformattable(Diagnostic("cannot-format", message, Place(file), hint))
    return formatted.replace("\n", "\r\n") if text.partition("\n")[0].endswith("\r") and "\n" in text else formatted


def _read_soundly(text: str, file: str) -> ReadText:
    found = read(text, file)
    if found.document.diagnostics:
        raise Unformattable(*found.document.diagnostics)
    if len(widths := tab_widths(found.text_lines)) == 1:
        return found
    lines = list(zip(split_lines(text), (line.indent for line in found.text_lines), strict=True))
    spaced = ("\n".join(indent.expandtabs(width) + line[len(indent) :] for line, indent in lines) for width in widths)
    return next(each for each in (read(text, file) for text in spaced) if not each.document.diagnostics)


def _meaning(text: ReadText) -> object:
    return text.document.headers, text.document.items, [line.comment for line in text.text_lines if line.comment]


def _laid_out(text: ReadText) -> str:
    printed: list[_Printed | None] = []  # None is a blank line
    for line in _printed_lines(text):
        if line and line.needs_gap:
            # The gap goes above the comments that introduce the line.
            start = len(printed)
            while start and (above := printed[start - 1]) and not above.code and above.depth == 0:
                start -= 1
            if start and printed[start - 1]:
                printed.insert(start, None)
        if line or (printed and printed[-1]):
            printed.append(line)
    lines = []
    for _, run in groupby(_with_cells_lined_up(printed), key=lambda line: bool(line and line.rolls)):
        rows = list(run)
        width = max((len(row.rolls) for row in rows if row and len(row.rolls) <= _WIDEST_ROLLS), default=0)
        lines += [_text(row, width) if row else "" for row in rows]
    return "".join(line + "\n" for line in lines[: -1 if lines and not lines[-1] else None])


def _with_cells_lined_up(printed: list[_Printed | None]) -> Iterator[_Printed | None]:
    for _, run in groupby(printed, key=lambda line: len(line.cells) if line else 0):
        lines = list(run)
        widths = [max(map(len, column)) for column in zip(*(each.cells for each in lines if each), strict=True)]
        for each in lines:
            yield (
                replace(each, code=" | ".join(map(str.ljust, each.cells, widths)).rstrip()) if each and widths else each
            )


def _text(line: _Printed, rolls_width: int) -> str:
    code = line.rolls.ljust(rolls_width) + line.code
    return _INDENT * line.depth + "  ".join(filter(None, (code, line.comment)))


def _printed_lines(text: ReadText) -> Iterator[_Printed | None]:
    code: dict[int, _Printed] = {}
    open_blocks: dict[int, tuple[int, ...]] = {}  # after each line, the typed indents of it and of those it lies in
    for previous, top in zip([None, *text.lines], text.lines, strict=False):
        todo: list[tuple[Line, tuple[int, ...]]] = [(top, ())]
        while todo:
            line, outer = todo.pop()
            code |= _code(text, line, len(outer))
            open_blocks[line.at.line] = (*outer, line.indent)
            todo += [(child, open_blocks[line.at.line]) for child in line.children]
        code[top.at.line] = replace(code[top.at.line], needs_gap=previous is not None and _stand_apart(previous, top))
    numbers = iter(sorted(code))
    following = next(numbers, 0)
    indents: tuple[int, ...] = ()
    for each in text.text_lines:
        if each.number == following:
            following, indents = next(numbers, 0), open_blocks.get(each.number, indents)
            yield replace(code[each.number], comment=each.comment)
        elif each.comment:
            # A comment stands with the line below, unless it was typed further in, as a line switched off is.
            indent, depth = len(each.indent.expandtabs(4)), code[following].depth if following else 0
            if indent > (len(text.text_lines[following - 1].indent.expandtabs(4)) if following else 0):
                depth = max(depth, sum(typed < indent for typed in indents))
            yield _Printed(depth, comment=each.comment)
        else:
            yield None


def _stand_apart(first: Line, second: Line) -> bool:
    """Blocks have a blank line around them, but facts form one list even where some have wording under them."""
    return bool(first.children or second.children) and {first.tokens[0].value, second.tokens[0].value} != {"fact"}


def _code(text: ReadText, line: Line, depth: int) -> dict[int, _Printed]:
    """By line number, since a line may run on over several."""
    tree = text.trees[line.at]
    if tree.form in ("headings", "band"):
        cells = [""]
        for token, words in spelt(line.tokens, tree):
            cells = [*cells, ""] if token[:2] == ("sign", "|") else [*cells[:-1], (cells[-1] + words).lstrip(" ")]
        return {line.at.line: _Printed(depth, "|", cells=tuple(cells if cells[-1] else cells[:-1]))}
    printed = {}
    for number, run in groupby(spelt(line.tokens, tree), key=lambda pair: pair[0].at.line):
        pieces = list(run)
        runs_on = number != line.at.line and pieces[0][0][:2] not in (("sign", ")"), ("sign", "]"))
        further = runs_on * (2 if line.children else 1)  # so that it doesn't look like one of the lines under it
        rolls = 0
        if tree.form == "row" and not line.children and line.tokens[-1].at.line == line.at.line:
            after_rolls = tree.parts[1] or tree.parts[2]
            rolls = [token for token, _ in pieces].index(after_rolls)
        head, rest = ("".join(words for _, words in part) for part in (pieces[:rolls], pieces[rolls:]))
        printed[number] = _Printed(depth + further, rest if head else rest.lstrip(" "), rolls=head)
    return printed
