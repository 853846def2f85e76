"""Splits text into words, numbers, dice, quoted text and signs, as people really type them."""

import re
import unicodedata
from collections.abc import Callable
from sys import intern
from typing import Any, Literal, NamedTuple

from rulecard.language.dice import TERM, plain_signs
from rulecard.model.diagnostics import Mistake, Place


class Token(NamedTuple):
    kind: Literal["word", "number", "dice", "string", "sign"]
    value: str  # words and dice in lower case, strings without quotes or escapes
    at: Place


class TextLine(NamedTuple):
    number: int
    indent: str
    tokens: list[Token]
    comment: str
    mistake: Mistake | None


_new: Callable[..., Any] = tuple.__new__  # makes a named tuple at half the cost of calling its class
_PLAIN_SPACES = dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, 0x2028, 0x2029, 0x0C, *range(0x2000, 0x200B)], " ")
_INVISIBLE = dict.fromkeys([0xFEFF, 0x200B, 0x2060, 0xAD, 0x1A], None)
_SIGNS = dict.fromkeys("‐‑‒–—−", "-") | {"×": "*", "÷": "/", "≤": "<=", "≥": ">="}
_TOKEN = re.compile(
    rf"""[ \t]*(?:
      (?P<comment>\#.*)
    | (?P<string>"(?:[^"\\]|\\.)*+" | [“„](?:[^"“”\\]|\\.|“[^"“”\\]*”)*+” | ["“”„](?:[^"“”\\]|\\.)*+["“”])
    | (?P<dice>{TERM})
    | (?P<number>[0-9]+(?!\w))
    | (?P<word>[^\W\d]\w*)
    | (?P<sign><=|>=|[-+*/<>|,:()\[\]‐‑‒–—−×÷≤≥†‡])
    | (?P<other>\w+|\S)
    )""",
    re.VERBOSE,
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_STRAY_HINTS = {
    "=": "To compare, write `is`. To change something, write `set … to …`.",
    "!": "Write `not`, or `is not`.",
    "&": "Write `and`.",
    ";": "Put each statement on a line of its own.",
    ".": "Take it out: full stops belong only inside quotes.",
    "{": "Indent the lines that belong together; braces are only for placeholders inside quotes.",
    **dict.fromkeys("'‘’", 'Put text in double quotes, as in "Storm".'),
}


def split_lines(text: str) -> list[str]:
    """The lines that places refer to."""
    clean = text if text.isascii() and "\x0c" not in text and "\x1a" not in text else _cleaned(text)
    return clean.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _cleaned(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(_PLAIN_SPACES | _INVISIBLE))


def scan(text: str, file: str) -> list[TextLine]:
    """Every line of the text, blank ones too."""
    return [_scan_line(line, file, number) for number, line in enumerate(split_lines(text), 1)]


def _scan_line(line: str, file: str, number: int) -> TextLine:
    tokens: list[Token] = []
    comment, mistake = "", None
    if control := _CONTROL.search(line):
        message = f"There is a control character here (U+{ord(control[0]):04X})."
        mistake = Mistake("stray-character", message, Place(file, number, control.start() + 1, 1), "Delete it.")
    for match in _TOKEN.finditer(line.rstrip()):
        kind = match.lastgroup or ""
        start, end = match.span(kind)
        value, at = line[start:end], _new(Place, (file, number, start + 1, end - start))
        if kind == "word":
            value = intern(value.lower())
        elif kind == "sign":
            value = _SIGNS.get(value, value)
        elif kind == "string":
            value = _unquoted(value)
        elif kind == "dice":
            value = plain_signs(value.lower())
        elif kind == "comment":
            comment = value
            break
        elif kind == "other":
            mistake = mistake or _stray(value, at, line[end:])
            break
        tokens.append(_new(Token, (kind, value, at)))
    return TextLine(number, line[: len(line) - len(line.lstrip(" \t"))], tokens, comment, mistake)


def _unquoted(typed: str) -> str:
    text = typed[1:-1].replace("\t", " ")
    if "\\" in text:
        text = re.sub(r'\\(["“”\\])', lambda match: "\\" if match[1] == "\\" else '"', text)
    # The editor that curled these quotes curled the apostrophes too.
    return text if typed[0] == '"' else text.replace("’", "'").replace("‘", "'")


def _stray(typed: str, at: Place, rest: str) -> Mistake:
    if typed in '"“”„':
        hint = 'End it with " on the same line; the next line may open another. Inside text, write a quote as \\".'
        return Mistake("unclosed-quote", "This text has no closing quote.", at, hint)
    if len(typed) > 1:
        hint = "A name starts with a letter, and dice look like `2d6`. Is a space missing?"
        return Mistake("stray-character", f"`{typed[:40]}` is not a number, a name or dice.", at, hint)
    hint = _STRAY_HINTS.get(typed, "Delete it, or put the text in double quotes.")
    if typed in "'’" and re.fullmatch(r"s?( [^'’]*)?", rest):
        hint = "A title goes in double quotes. A name has no apostrophes or spaces."
    if typed == "." and rest[:1].isalnum():
        hint = "Numbers are whole." if rest[0].isdigit() else "For a thing's field, write `field of thing`."
        hint = 'A file\'s name goes in double quotes: `extends "base.rules"`.' if rest.startswith("rules") else hint
    return Mistake("stray-character", f"`{typed}` has no meaning here.", at, hint)


def as_name(title: str) -> str:
    return "_".join(re.findall(r"\w+", re.sub("['’]", "", title.lower())))[:60] or "name"


def quoted(text: str) -> str:
    """Text as rule text writes it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
