"""Notices a block of which only a part has had its `#` taken off, or put on."""

from dataclasses import replace
from itertools import pairwise

from rulecard.language.syntax.parsed import Parses
from rulecard.language.syntax.tokens import TextLine, scan
from rulecard.language.syntax.tree import Document
from rulecard.model.diagnostics import Diagnostic

_BODIES = ("in_table", "in_example", "in_list", "in_block")
_LONGEST = 200  # characters of a comment that is tried as rule text


def note_half_commented(parser: Parses, lines: list[TextLine], document: Document) -> None:
    """Gives the mistakes on such lines their true cause, and warns where the lines happen to make sense."""
    faults = {each.at.line: index for index, each in enumerate(document.diagnostics)}
    latest = 0  # the indentation of the latest line that is no comment

    def explain(line: TextLine, hint: str) -> None:
        index = faults[line.number]
        document.diagnostics[index] = replace(document.diagnostics[index], hint=hint)

    for above, line in pairwise(lines):
        latest = _depth(above) if above.tokens else latest
        if line.tokens and 0 < _depth(line) <= latest and _is_heading(parser, _hidden(above), line):
            message = f"The line that this belongs under, line {above.number}, is a comment."
            hint = f"Take the `#` and its space off line {above.number} too, or put a `#` before this line."
            found = Diagnostic("indentation", message, line.tokens[0].at, hint)
            if line.number in faults:
                document.diagnostics[faults[line.number]] = found
            else:
                document.warnings.append(replace(found, severity="warning"))
        elif line.number in faults and line.indent == " " and parser.parses(line.tokens, "declaration"):
            explain(line, "Take out the space before it, and one from each line under it.")
        elif above.number in faults and above.tokens and (body := _hidden(line)) and _depth(body) > _depth(above):
            is_bare = document.diagnostics[faults[above.number]].code == "unfinished-line"
            if is_bare and any(parser.parses(body.tokens, each) for each in _BODIES):
                explain(above, f"What belongs under it is still a comment. Take the `#` off line {line.number} too.")


def _depth(line: TextLine) -> int:
    return len(line.indent.expandtabs(4))


def _hidden(line: TextLine) -> TextLine | None:
    """What a line that is only a comment would be without its `#`."""
    if line.tokens or not 0 < len(line.comment) <= _LONGEST:
        return None
    [found] = scan(line.indent + line.comment[1:].removeprefix(" "), "")
    return found if found.tokens and not found.mistake else None


def _is_heading(parser: Parses, hidden: TextLine | None, line: TextLine) -> bool:
    """Prose may happen to parse, as "list ends" does, but it does not start with `amend` or hold a title."""
    if not hidden or _depth(hidden) >= _depth(line):
        return False
    first, has_title = hidden.tokens[0], any(token.kind == "string" for token in hidden.tokens)
    if first.kind == "number":
        return line.tokens[0].kind == "word" and parser.parses(hidden.tokens, "in_table")
    return (first.value == "amend" or has_title) and parser.parses(hidden.tokens, "declaration")
