"""Users' text stays text: escapes for Markdown and BBCode. For HTML, templates escape by themselves."""

import re

# Python-Markdown knows no backslash escape for these, and every Markdown knows the entities.
_ENTITIES = {"&": "&amp;", "<": "&lt;", "~": "&#126;", "$": "&#36;", "=": "&#61;"}
_MARKDOWN_SIGNS = re.compile(r"[\\`*_{}\[\]<>|#&~$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?= |$)")
# BoardGameGeek is reported to take `<3` for the start of a tag, and to cut the post off there.
_BBCODE_TAG = re.compile(r"\[(?=[ \t]*[A-Za-z/*]|$)|<(?=\S)")


def escape_markdown(text: str) -> str:
    """One line that reads as typed anywhere in Markdown: in a paragraph, a heading, a list item or a table's cell."""
    escaped = _MARKDOWN_SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), _one_line(text))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def escape_bbcode(text: str) -> str:
    """One line that opens no tag. Forums share no escape, but all pass over a sign and a zero-width space."""
    return _BBCODE_TAG.sub("\\g<0>\u200b", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()
