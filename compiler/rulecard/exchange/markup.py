"""Plain text, in which a line break ends a paragraph."""

import re
import unicodedata

LONGEST_TITLE = 72

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPACES = dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, 0x2028, 0x2029, 0x0B, 0x0C, *range(0x2000, 0x200B)], " ")
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|\xad(?!\n)|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
)
_LEAD = re.compile(r"(.{2,48}?)(?:: | [-–—] |—)(?=\S)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?]) (?=[A-Z])|(?<=[\d)][.!?]) (?=[A-Z])")


def clean(text: str) -> str:
    """Without the invisible and typographic characters that copying leaves behind. Tabs and line breaks stay."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").translate(_SPACES | _LIGATURES)
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "�", _UNSEEN.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(clean(text).replace("\xad", "").split())


def paragraphs(text: str) -> list[str]:
    return [line for each in text.split("\n") if (line := one_line(each))]


def titled(text: str) -> tuple[str, list[str]]:
    """A row's text as a title and notes. Every word is kept, once."""
    title, *notes = paragraphs(text.replace(" ### ", "\n")) or [""]
    if notes and (rest := re.sub(r"^(?:[:.–—]|- ) ?", "", notes[0])):
        title, notes[0] = title.removesuffix(":") if title.count(" ") > 3 else title.rstrip(":.") or title, rest
    if len(title) <= LONGEST_TITLE:
        return title, notes
    stop = _SENTENCE_END.search(title)
    if (lead := _LEAD.match(title)) and (not stop or lead.end() <= stop.start()) and "(" not in lead[1]:
        return lead[1], [title[lead.end() :], *notes]
    return (title[: stop.start()], [title[stop.end() :], *notes]) if stop else (title, notes)
