"""Bytes to text, however an editor saved them."""

import codecs
import re
from pathlib import Path

from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_PLAIN_TEXT = {b"PK\x03\x04": "a Word, spreadsheet or zip file", b"{\\rtf": "rich text (RTF)", b"%PDF": "a PDF"}
_SAVE_AGAIN = "Save it again as plain text, in UTF-8."
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]")


def read_text(path: Path, name: str, most: int = limits.SOURCE_BYTES) -> str:
    """Raises `Mistake`, with `name` as its file."""
    try:
        if path.exists() and not path.is_file():
            raise Mistake("unreadable-file", "This is not an ordinary file.", Place(name), "Name a file of rule text.")
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise Mistake(
            "unreadable-file", f"This file can't be read: {error.strerror}.", Place(name), "Check its path."
        ) from None
    if len(data) > most:
        raise Mistake(
            "limit", f"This file is past the limit of {most // 1_000_000} MB.", Place(name), "Split it into several."
        )
    return decode(data, name)


def decode(data: bytes, name: str) -> str:
    for start, kind in _NOT_PLAIN_TEXT.items():
        if data.startswith(start):
            raise Mistake("unreadable-file", f"This is {kind}, not plain text.", Place(name), _SAVE_AGAIN)
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Mistake(
            "unreadable-file",
            f"Line {line} is not valid {encoding.removesuffix('-sig').upper()} text.",
            Place(name),
            _SAVE_AGAIN,
        ) from None
    if "\0" in text.rstrip("\0"):
        raise Mistake("unreadable-file", "This is not a text file.", Place(name), _SAVE_AGAIN)
    return text.rstrip("\0")


def _unmarked(data: bytes) -> str:
    start = data[:400]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) * 2 > len(high_bytes):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        # A file that is partly UTF-8 is damaged: reading it as Windows-1252 would garble it in silence.
        return "utf-8" if _UTF8_LETTER.search(data) else "cp1252"
    return "utf-8"
