"""Parses one line with Lark's LALR tables, and turns its failures into words."""

import io
from dataclasses import field
from typing import Any

import lark

from rulecard.language.syntax.explain import CONTEXTS, unexpected
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed
from rulecard.language.syntax.slips import Stuck
from rulecard.language.syntax.tokens import Token
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.records import record

_TERMINALS = {"word": "NAME", "number": "NUMBER", "dice": "DICE", "string": "STRING", "sign": ""}

_LATER_KEYWORDS = frozenset({"choose", "play", "shuffle", "discard", "stack", "exploding", "rerolling", "counting"})
"""They stand where the first release took a name, so a line that makes sense with such a name still has one."""


@record
class LineParser:
    lalr: lark.Lark
    keywords: dict[str, str]
    _expected: dict[tuple[Any, ...], frozenset[str]] = field(default_factory=dict)  # slow to find, and often asked for

    @classmethod
    def from_grammar(cls, grammar: str, strict: bool = False) -> "LineParser":
        lalr = lark.Lark(
            grammar, parser="lalr", lexer="basic", start=list(CONTEXTS), propagate_positions=True, strict=strict
        )
        return cls._around(lalr)

    @classmethod
    def from_tables(cls, tables: bytes) -> "LineParser":
        """`tables` is a pickle: pass only what `tables()` gave."""
        return cls._around(lark.Lark.load(io.BytesIO(tables)))

    @classmethod
    def _around(cls, lalr: lark.Lark) -> "LineParser":
        return cls(lalr, {terminal.pattern.value: terminal.name for terminal in lalr.terminals})

    def tables(self) -> bytes:
        buffer = io.BytesIO()
        self.lalr.save(buffer)
        return buffer.getvalue()

    def parse(self, line: Line, context: str) -> Parsed:
        # A stray character may only be a sign of an earlier slip, as is the full stop of a sentence.
        if line.mistake and line.mistake.diagnostic.code != "stray-character":
            raise line.mistake
        names = frozenset[Place]()
        if later := _later_keywords(line.tokens):
            names = later if self._parses(line.tokens, context, later) else names
        parser = self.lalr.parse_interactive("", context)
        done = 0
        try:
            for token in line.tokens:
                parser.feed_token(self._for_lark(token, parser, names))
                done += 1
            if line.mistake:
                raise line.mistake
            tree = parser.feed_token(lark.Token("$END", ""))
        except lark.UnexpectedToken:
            stuck = Stuck(line, done, context, self.parses)
            raise unexpected(stuck, self.expected(line.tokens[:done], context)) from None
        parsed: Parsed = _converted(tree, line, {token.at[1:3]: token for token in line.tokens}, 0)
        return parsed

    def parses(self, tokens: list[Token], context: str) -> bool:
        return any(self._parses(tokens, context, names) for names in {frozenset(), _later_keywords(tokens)})

    def _parses(self, tokens: list[Token], context: str, names: frozenset[Place]) -> bool:
        parser = self.lalr.parse_interactive("", context)
        try:
            for token in tokens:
                parser.feed_token(self._for_lark(token, parser, names))
            parser.feed_token(lark.Token("$END", ""))
        except lark.UnexpectedToken:
            return False
        return True

    def expected(self, tokens: list[Token], context: str) -> set[str]:
        """What may follow these tokens: keywords and signs as typed, NAME, NUMBER, DICE, STRING or $END."""
        parser: Any = self.lalr.parse_interactive("", context)
        try:
            for token in tokens:
                parser.feed_token(self._for_lark(token, parser))
        except lark.UnexpectedToken:
            return set()
        states = tuple(parser.parser_state.state_stack)
        if states not in self._expected:
            # Trying each token copies the trees built so far, which are not needed and may be deep.
            parser.parser_state.value_stack = [None] * len(parser.parser_state.value_stack)
            typed = {name: text for text, name in self.keywords.items()}
            self._expected[states] = frozenset(typed.get(name, name) for name in parser.accepts())
        return set(self._expected[states])

    def _for_lark(self, token: Token, parser: Any, names: frozenset[Place] = frozenset()) -> lark.Token:
        """The words at `names` are taken as names wherever one can stand."""
        terminal = _TERMINALS[token.kind]
        keyword = self.keywords.get(token.value) if token.kind in ("word", "sign") else None
        if keyword and keyword in (choices := parser.choices()) and not (token.at in names and "NAME" in choices):
            terminal = keyword
        _, line, column, width = token.at
        return lark.Token(terminal, token.value, 0, line, column, line, column + width, 0)


def _later_keywords(tokens: list[Token]) -> frozenset[Place]:
    return frozenset(
        token.at
        for at, token in enumerate(tokens)
        if token.value in _LATER_KEYWORDS or (token.value == "from" and tokens[at - 1].value == "draw")
    )


def _converted(tree: Any, line: Line, tokens: dict[Any, Token], depth: int) -> Any:
    if tree is None:
        return None
    if isinstance(tree, lark.Token):
        return tokens[tree.line, tree.column]
    if depth > limits.NESTING:
        message = f"This line is nested past the limit of {limits.NESTING} levels."
        raise Mistake("limit", message, line.at, "Give some of its parts names, with `value` or `condition`.")
    meta, at = tree.meta, line.at
    if not meta.empty:
        at = Place(at.file, meta.line, meta.column, meta.end_column - meta.column if meta.end_line == meta.line else 1)
    return Parsed(str(tree.data), [_converted(child, line, tokens, depth + 1) for child in tree.children], at)
