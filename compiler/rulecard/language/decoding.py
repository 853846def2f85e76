"""Bytes to text, however an editor saved them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_NOT_PLAIN_TEXT = {b"PK\x03\x04": "a Word, spreadsheet or zip file", b"{\\rtf": "rich text (RTF)", b"%PDF": "a PDF"}
_SAVE_AGAIN = "Save it again as plain text, in UTF-8."


class Decoded(NamedTuple):
    text: str
    encoding: str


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
    return decoded(data, name).text


def decoded(data: bytes, name: str) -> Decoded:
    """Raises `Mistake`, with `name` as its file."""
    for start, kind in _NOT_PLAIN_TEXT.items():
        if data.startswith(start):
            raise Mistake("unreadable-file", f"This is {kind}, not plain text.", Place(name), _SAVE_AGAIN)
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode("utf-8-sig"), "utf_8")
    from charset_normalizer import from_bytes  # slow to import, and most files do without

    # With no sample to judge by its looks, valid UTF-8 is always UTF-8. Judged, `"−1"` comes out as Windows-1252.
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1.0, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match).rstrip("\0")):
        message = "This is not a text file in UTF-8, Windows-1252, or UTF-16 with its byte-order mark."
        raise Mistake("unreadable-file", message, Place(name), _SAVE_AGAIN)
    return Decoded(text, match.encoding)
