"""Users' text stays text: escapes for Markdown and BBCode. For HTML, templates escape by themselves."""

import re

# Python-Markdown knows no backslash escape for these, and every Markdown knows the entities.
_ENTITIES = {"&": "&amp;", "<": "&lt;", "~": "&#126;", "$": "&#36;", "=": "&#61;"}
_MARKDOWN_SIGNS = re.compile(r"[\\`*_{}\[\]<>|#&~$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")
_BBCODE_TAG = re.compile(r"\[(?=[ \t]*[A-Za-z/*]|$)")


def escape_markdown(text: str) -> str:
    """One line that reads as typed anywhere in Markdown: in a paragraph, a heading, a list item or a table's cell."""
    escaped = _MARKDOWN_SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), _one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def escape_bbcode(text: str) -> str:
    """One line that opens no tag. Forums share no escape, but all of them pass over "[" and a zero-width space."""
    return _BBCODE_TAG.sub("[\u200b", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()
