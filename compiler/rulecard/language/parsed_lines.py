"""A file's lines together with how the parser read each, for tools that work on the text and not on the model."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulecard.language.grammar import line_parser
from rulecard.language.syntax.document import parse
from rulecard.language.syntax.outline import Line, outline, tab_widths
from rulecard.language.syntax.parsed import Parsed
from rulecard.language.syntax.tokens import TextLine, Token, scan
from rulecard.language.syntax.tree import Document
from rulecard.model.diagnostics import Place


@dataclass
class _Recorder:
    contexts: dict[Place, str] = field(default_factory=dict)
    trees: dict[Place, Parsed] = field(default_factory=dict)

    def parse(self, line: Line, context: str) -> Parsed:
        self.contexts[line.at] = context
        self.trees[line.at] = line_parser().parse(line, context)
        return self.trees[line.at]

    def parses(self, tokens: list[Token], context: str) -> bool:
        return line_parser().parses(tokens, context)


@dataclass(frozen=True)
class ReadText:
    """`contexts` and `trees` are keyed by a line's place. A line that did not parse has no tree."""

    text_lines: list[TextLine]
    lines: list[Line]
    document: Document
    contexts: dict[Place, str]
    trees: dict[Place, Parsed]


def read(text: str, file: str) -> ReadText:
    recorder, text_lines = _Recorder(), scan(text, file)
    document = parse(recorder, text, file)
    return ReadText(
        text_lines, outline(text_lines, tab_widths(text_lines)[0]), document, recorder.contexts, recorder.trees
    )


def subtrees(tree: Parsed) -> Iterator[Parsed]:
    stack = [tree]
    while stack:
        yield (found := stack.pop())
        stack += [part for part in found.parts if isinstance(part, Parsed)]
