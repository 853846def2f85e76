"""The differences between two packs as one text, fit to paste in a forum."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

from rulecard.analysis.diff import Detail, Difference, differences
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.escapes import escape_bbcode, escape_markdown

Style = Literal["text", "markdown", "bbcode"]
_SHORT = 32  # a value up to this long is compared on one line
_LONG = 300  # of a text longer than this, only the part that differs is given
_BREAK = re.compile(r"(?<=[.:]) (?=[A-Z(])| (?=\(\d+\) )")  # before a sentence or a numbered step


class _Markup(NamedTuple):
    """How one style escapes text, and marks up each kind of line."""

    escape: Callable[[str], str]
    heading: str
    section: str
    item: str
    detail: str
    ending: str = ""


_MARKUP = {
    "text": _Markup(str, "{}", "\n{}", "- {}", "    {}"),
    "markdown": _Markup(escape_markdown, "## {}", "\n### {}\n", "- **{}**", "    - {}"),
    "bbcode": _Markup(escape_bbcode, "[b]{}[/b]", "\n[b][u]{}[/u][/b]\n[list]", "[*][b]{}[/b]", "{}", "[/list]"),
}


def changelog(old: Pack, new: Pack, style: Style = "text") -> str:
    markup = _MARKUP[style]
    was, now = (f"{pack.title} {pack.version}".strip() for pack in (old, new))
    found, since = differences(old, new), "" if was == now else f" from {was}"
    if not found:
        return markup.escape(f"{now}: no rule differs{since}.") + "\n"
    lines = [markup.heading.format(markup.escape(f"{now}: what has changed{since}"))]
    for section, inside in groupby(found, key=lambda each: each.section):
        lines.append(markup.section.format(markup.escape(section)))
        for difference in inside:
            lines.append(markup.item.format(markup.escape(headline(difference))))
            lines += [markup.detail.format(markup.escape(line)) for line in details(difference)]
        lines += filter(None, [markup.ending])
    return "\n".join(lines) + "\n"


def headline(difference: Difference) -> str:
    if former := next((each.before for each in difference.details if each.aspect == "Title"), ""):
        return f"{difference.title} (in place of {former})"
    return difference.title + {"added": " (new)", "removed": " (removed)", "changed": ""}[difference.how]


def details(difference: Difference) -> Iterator[str]:
    # Where one rule takes another's place, the old one's text is no help to a player.
    is_new = difference.how == "added" or {"Title", "Rule"} <= {each.aspect for each in difference.details}
    for detail in (each for each in difference.details if each.aspect != "Title" and difference.how != "removed"):
        if not is_new or (detail.aspect == "Chance" and detail.before):
            yield from _change(detail)
        elif detail.after:
            yield f"{detail.aspect}: {detail.after}"


def _change(detail: Detail) -> Iterator[str]:
    aspect, before, after = detail.aspect, detail.before, detail.after
    if not before and not after:
        yield "It has changed in a way that its printed text doesn't show."
    elif not before:
        yield f"{aspect} (new): {after}"
    elif not after:
        yield f"{aspect} (removed): {before}"
    elif max(len(before), len(after)) <= _SHORT and not after.endswith("."):
        yield f"{aspect}: now {after}, was {before}"
    else:
        before, after = _without_the_same(before, after) if len(after) > _LONG else (before, after)
        yield f"{aspect} {'were' if english.is_plural(aspect.lower()) else 'was'}: {before}"
        yield f"{aspect} now: {after}"


def _without_the_same(before: str, after: str) -> tuple[str, str]:
    """Both texts, less the sentences that they open and close with alike, but for one on each side."""
    old, new = _BREAK.split(before), _BREAK.split(after)
    start = max(_alike(old, new) - 1, 0)
    end = max(_alike(old[:start:-1], new[:start:-1]) - 1, 0)
    opening, closing = "… " if start else "", " …" if end else ""
    was, now = (opening + " ".join(each[start : len(each) - end]) + closing for each in (old, new))
    return was, now


def _alike(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))
