"""Arranges lines into an outline by their indentation."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulecard.language.syntax.tokens import TextLine, Token
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

_HEADS = ("table", "value", "condition")  # a quote under one of these starts a line of its own


@dataclass
class Line:
    """One line as the grammar sees it, which may run over several lines of text."""

    at: Place
    indent: int
    tokens: list[Token]
    mistake: Mistake | None = None
    children: list["Line"] = field(default_factory=list)
    open_brackets: int = 0

    def extend(self, text: TextLine) -> None:
        self.tokens += text.tokens
        self.mistake = self.mistake or text.mistake
        signs = [token.value for token in text.tokens if token.kind == "sign"]
        self.open_brackets += sum((sign in "([") - (sign in ")]") for sign in signs)

    def family(self) -> Iterator["Line"]:
        stack = [self]
        while stack:
            line = stack.pop()
            yield line
            stack.extend(reversed(line.children))


def tab_widths(lines: list[TextLine]) -> tuple[int, ...]:
    """The widths that a tab may stand for. It only matters where tabs and spaces are mixed."""
    indents = "".join({line.indent for line in lines if line.tokens})
    return (4, 2, 8) if "\t" in indents and " " in indents else (4,)


def outline(lines: list[TextLine], tab_width: int) -> list[Line]:
    root = Line(Place(), -1, [])
    stack = [root]
    for text in lines:
        if not text.tokens and not text.mistake:
            continue
        indent = len(text.indent.expandtabs(tab_width))
        if _continues(stack[-1], text, indent):
            stack[-1].extend(text)
            continue
        at = text.mistake.diagnostic.at if text.mistake and not text.tokens else text.tokens[0].at
        line = Line(at, indent, [])
        line.extend(text)
        _place(line, stack)
    return root.children


def _continues(line: Line, text: TextLine, indent: int) -> bool:
    if not line.tokens or not text.tokens or line.mistake or _has_cells(line):
        return False
    last, first = line.tokens[-1], text.tokens[0]
    if indent <= line.indent:
        return indent == line.indent and line.open_brackets > 0 and first.kind == "sign" and first.value in ")]"
    if first.kind == "string":
        if last.kind == "string" and not _starts_with_roll(line) and line.tokens[0].value not in _HEADS:
            return True
    elif first.value in ("and", "or", "answering"):
        return True
    if line.tokens[0].value == "scale" and last.value == ":":
        return True
    unfinished = last.kind != "string" and last.value in (",", "and", "or", "/", "<", "(", "[", "if", "where")
    is_target = [each.value for each in line.tokens[-3:-2]] == ["counting"]  # as in `counting 4+`
    unfinished |= last.kind == "sign" and last.value == "+" and not (is_target or _starts_with_roll(line))
    return unfinished or (line.open_brackets > 0 and not _starts_with_roll(line) and last.value != ":")


def _has_cells(line: Line) -> bool:
    return _starts_with_roll(line) and any(token[:2] == ("sign", "|") for token in line.tokens)


def _starts_with_roll(line: Line) -> bool:
    return bool(line.tokens) and line.tokens[0].kind in ("number", "sign")


def _place(line: Line, stack: list[Line]) -> None:
    # Rolls are often lined up on the right, so a row may be indented further than the row above.
    is_roll = _starts_with_roll(line)
    while stack[-1].indent >= line.indent or (is_roll and _starts_with_roll(stack[-1]) and not _opens_cases(stack[-1])):
        stack.pop()
    if _has_cells(line) and len(stack) > 2 and not stack[2].children:
        del stack[2:]  # a grid's headings stand well to the right, but are not part of the line above
    siblings = stack[-1].children
    if siblings and siblings[-1].indent != line.indent and not is_roll and not _starts_with_roll(siblings[-1]):
        hint = f"Give it the same indentation as line {siblings[-1].at.line}, or as the line that it should follow."
        line.mistake = line.mistake or Mistake("indentation", "This line lines up with none above it.", line.at, hint)
        line.indent = siblings[-1].indent
    if len(stack) > limits.NESTING:
        message = f"These lines are nested past the limit of {limits.NESTING} levels."
        stack[1].mistake = Mistake("limit", message, line.at, "Move the inner lines to a named action.")
        return
    siblings.append(line)
    stack.append(line)


def _opens_cases(line: Line) -> bool:
    return line.tokens[-1][:2] == ("sign", ":") and any(token[:2] == ("word", "roll") for token in line.tokens)
