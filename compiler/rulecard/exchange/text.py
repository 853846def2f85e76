"""Plain text, in which a line break ends a paragraph."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST_TITLE = 72

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPACES = dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, 0x2028, 0x2029, 0x0B, 0x0C, *range(0x2000, 0x200B)], " ")
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|\xad(?!\n)|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
)
_SENTENCE_END = r"(?:(?<=[^\W\d_]{3}[.!?])|(?<=[\d)][.!?])) (?=[^\W_a-z]|[\"“+−-])"
_COLON = r"(?<!\bdice): "  # but for that of Obsidian's `dice: 2d6`
# The ways in which a name is set off from the text after it.
_LEADS = [re.compile(rf"([^(]{{2,{LONGEST_TITLE}}}?)(?:{end})(?=\S)") for end in (_SENTENCE_END, _COLON, " [-–—] |—")]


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
    stop = re.search(_SENTENCE_END, title)
    leads = [lead for each in _LEADS[1:] if (lead := each.match(title, 0, stop.start() if stop else 52))]
    if lead := min(leads, key=re.Match.end, default=None):
        return lead[1], [title[lead.end() :], *notes]
    return (title[: stop.start()], [title[stop.end() :], *notes]) if stop else (title, notes)


def titled_alike(texts: Sequence[str]) -> list[tuple[str, list[str]]]:
    """If most rows read "Name. Text", all are split so, whatever their length."""
    rows = [paragraphs(text) or [""] for text in texts]
    for lead in _LEADS if any(len(row[0]) > LONGEST_TITLE for row in rows) else _LEADS[:1]:
        found = [lead.match(row[0]) for row in rows]
        named = sum(bool(match and match[1].count(" ") < 4) for match in found)
        bare = sum(not match and row[0].count(" ") < 4 for match, row in zip(found, rows, strict=True))
        if named > 1 and named * 2 >= len(rows) and (named + bare) * 4 >= len(rows) * 3:
            split = [
                (match[1], [row[0][match.end() :], *row[1:]]) if match else titled(text)
                for match, row, text in zip(found, rows, texts, strict=True)
            ]
            return [(re.sub(r"(?<=\w)\.$", "", title), notes) for title, notes in split]
    return list(map(titled, texts))
