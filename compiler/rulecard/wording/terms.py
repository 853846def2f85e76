"""Marks defined terms in running text, with control characters that no rule text can hold."""

from rulecard.wording import english
from rulecard.wording.paragraphs import Span

_OPEN, _NAME, _CLOSE = "\x01", "\x02", "\x03"


def _mark(words: str, name: str) -> str:
    return f"{_OPEN}{words}{_NAME}{name}{_CLOSE}"


def _position(template: str, title: str) -> int:
    """Where a title stands in a template as whole words, and not in a placeholder; −1 if it does not."""
    lower, start = template.lower(), 0
    while title and len(lower) == len(template) and (at := lower.find(title.lower(), start)) >= 0:
        before, after = template[:at], template[at + len(title) :].removeprefix("s")
        is_inside = before.count("{") > before.count("}") or before.count(_OPEN) > before.count(_CLOSE)
        if not (is_inside or before[-1:].isalnum() or after[:1].isalnum()):
            return at
        start = at + 1
    return -1


def mentioned(template: str, name: str, title: str) -> str:
    """With the first mention of a term's title marked, if it has one."""
    for words in (english.without_aside(title), english.aside(title)):
        if (at := _position(template, words)) >= 0:
            return template[:at] + _mark(template[at : at + len(words)], name) + template[at + len(words) :]
    return template


def marked(template: str, term: tuple[str, str] | None) -> str:
    """Words that stand for a term either have its title in them, or point to it."""
    if not term:
        return template
    found = mentioned(template, *term)
    title = english.without_aside(term[1]).replace("{", "(").replace("}", ")")
    return found if found != template else f"{template} (see {_mark(title, term[0])})"


def spans(text: str) -> tuple[Span, ...]:
    first, *others = text.split(_OPEN)
    found = [Span(first)]
    for each in others:
        words, _, rest = each.partition(_NAME)
        name, _, after = rest.partition(_CLOSE)
        found += [Span(words, name), Span(after)]
    return tuple(each for each in found if each.text)


def plain(text: str) -> str:
    return "".join(each.text for each in spans(text)) if _OPEN in text else text
