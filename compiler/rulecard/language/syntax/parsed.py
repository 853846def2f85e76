"""A parsed line, on its way to becoming syntax-tree nodes."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.tokens import Token
from rulecard.language.syntax.tree import Document
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

T = TypeVar("T")

RESERVED = frozenset(
    {"any", "no", "not", "yes", "nothing", "half", "number", "first", "highest", "lowest", "it", "this", "bearer"}
)
"""Words that start an expression, so that nothing else can be named by them."""


class Parsed(NamedTuple):
    """`form` is the grammar's name for the line or its part. `parts` are tokens, smaller parts, and None."""

    form: str
    parts: list[Any]
    at: Place


class NoBody(Mistake):
    """A line lacks the indented lines that it needs."""


class TitleForName(Mistake):
    """Several words, or text in quotes, stand where a name belongs. `guess` is they, spelt as one."""

    def __init__(self, message: str, at: Place, hint: str, guess: str) -> None:
        super().__init__("unexpected-word", message, at, hint)
        self.guess = guess


class Parses(Protocol):
    def parse(self, line: Line, context: str) -> Parsed: ...

    def parses(self, tokens: list[Token], context: str) -> bool: ...


class Reading(NamedTuple):
    """What the readers of one file share."""

    parser: Parses
    document: Document

    def each(self, lines: list[Line], context: str, read: Callable[[Parsed, Line], object]) -> bool:
        """Read these lines one by one, noting each mistake and going on. True if there was none."""
        before = len(self.document.diagnostics)
        astray = False  # these lines most likely belong under the one that was last reported
        for line in lines:
            try:
                read(self.parser.parse(line, context), line)
                astray = False
            except Mistake as mistake:
                is_misplaced = mistake.diagnostic.code in ("indentation", "misplaced-line")
                if not (astray and is_misplaced):
                    self.document.diagnostics.append(mistake.diagnostic)
                if isinstance(mistake, TitleForName):
                    self.document.titles[mistake.diagnostic.at] = mistake.guess
                astray = isinstance(mistake, NoBody) or (is_misplaced and (astray or context == "declaration"))
                self.document.doubtful.update(
                    token.value for each in line.family() for token in each.tokens if token.kind == "word"
                )
        return len(self.document.diagnostics) == before


def leaf(line: Line) -> None:
    """For a line that takes no lines under it."""
    if line.children:
        hint = f"Line {line.at.line} takes no lines under it. Line this one up with it."
        raise Mistake("indentation", "This line is indented too far.", line.children[0].at, hint)


def word(token: Token | None) -> str:
    return token.value if token else ""


def words(parsed: Parsed | None) -> tuple[str, ...]:
    return tuple(token.value for token in parsed.parts) if parsed else ()


def joined(strings: list[Token]) -> str:
    return " ".join(token.value.strip() for token in strings)


def new_name(token: Token, also_taken: frozenset[str] = frozenset()) -> str:
    if token.value in RESERVED or token.value in also_taken:
        message = f"`{token.value}` is a word of the language, so it can't be a name."
        raise Mistake("reserved-word", message, token.at, f"Choose another, such as `my_{token.value}`.")
    return token.value


def whole_number(digits: str, at: Place) -> int:
    digits = digits.lstrip("0") or "0"
    if len(digits) > 19 or int(digits) > limits.LARGEST:
        raise Mistake("limit", "This number is past the limit of 64 bits.", at, f"The largest is {limits.LARGEST:,}.")
    return int(digits)


def signed(parsed: Parsed) -> int:
    digits = parsed.parts[-1]
    return whole_number(digits.value, digits.at) * (-1 if len(parsed.parts) > 1 and parsed.parts[0] else 1)
