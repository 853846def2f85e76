"""Markdown and HTML as plain text, in which a line break ends a paragraph."""

import html
import re
import unicodedata

LONGEST_TITLE = 72

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPACES = dict.fromkeys([0xA0, 0x202F, 0x205F, 0x3000, 0x2028, 0x2029, 0x0B, 0x0C, *range(0x2000, 0x200B)], " ")
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|\xad(?!\n)|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
)
_BREAKS = re.compile(r"</?(?:p|br|div|li|ul|ol|h[1-6]|tr|table|blockquote|hr|section)(?:[ /][^<>]*)?>", re.I)
_INLINE_TAGS = re.compile(
    r"</?(?:a|b|i|u|s|em|strong|span|sup|sub|small|code|font|img|td|th|tbody|thead|mark|del|ins|center)"
    r"(?: ?/| [^<>=]*=[^<>]*)?>|\[/?(?:b|i|u)\](?!\()",
    re.IGNORECASE,
)
_HTML_BOLD = re.compile(r"<(b|strong)>([^<>]{1,200})</\1>|\[b\]([^\[\]]{1,200})\[/b\]", re.IGNORECASE)
_BOLD = re.compile(r"(\*\*|(?<!\w)__)(?=\S)(.{1,400}?)(?<=\S)\1")
_EMPHASIS = re.compile(r"(?<![\w*])([*_])(?=[^\s*_])([^*_]{1,400})(?<=\S)\1(?![\w*])|`([^`]{1,400})`")
_LINK = re.compile(
    r"!?\[([^\[\]]{0,400})\]\([^()\s]{0,400}(?: \"[^\"]{0,200}\")?\)|\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]"
)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,30};")
_LEAD = re.compile(r"(.{2,48}?)(?:: | [-–—] |—)(?=\S)")
_SENTENCE_END = re.compile(r"(?<=[^\W\d_]{3}[.!?]) (?=[A-Z])|(?<=[\d)][.!?]) (?=[A-Z])")


def clean(text: str) -> str:
    """Without the invisible and typographic characters that copying leaves behind. Tabs and line breaks stay."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").translate(_SPACES | _LIGATURES)
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "�", _UNSEEN.sub("", text)))


def one_line(text: str) -> str:
    return " ".join(clean(text).replace("\xad", "").split())


def from_html(text: str) -> str:
    text = _HTML_BOLD.sub(_bold, " ".join(text.split()) if "<" in text else text)
    return _unescaped(_INLINE_TAGS.sub("", _BREAKS.sub("\n", text))).strip()


def from_markdown(text: str) -> str:
    if not re.search(r"[*_`\[<&\\]", text):
        return text.strip()
    # As entities, escaped signs pass through the patterns below untouched.
    text = _ESCAPED.sub(lambda match: f"&#{ord(match[1])};", text)
    text = _LINK.sub(lambda match: match[1] or match[2] or "", text)
    text = _HTML_BOLD.sub(_bold, _BOLD.sub(_bold, text.replace("***", "**") if text.count("***") > 1 else text))
    text = _EMPHASIS.sub(lambda match: match[2] or match[3], text)
    return _unescaped(_INLINE_TAGS.sub("", _BREAKS.sub("\n", text))).strip()


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def _bold(match: re.Match[str]) -> str:
    """Bold words that open a row are its title, and so a paragraph of their own."""
    words = match[match.lastindex or 0]
    before, after = match.string[: min(match.start(), 40)], match.string[match.end() : match.end() + 4]
    opens = match.start() < 40 and not re.search(r"[^\W\d]", before.removeprefix("<p>"))
    set_off = words.rstrip().endswith((".", ":", "!")) or re.match(r" ?[:.–—]| - | [A-Z]", after)
    is_roll = not re.search(r"[^\W\d]", re.sub(r"\b(?:or|to|more|less)\b", "", words))
    return words + "\n" * bool(opens and set_off and not is_roll)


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
