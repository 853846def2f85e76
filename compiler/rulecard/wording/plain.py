"""Paragraphs as lines of plain text or of Markdown: one for each paragraph or item of a list, indented by its depth."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rulecard.wording.paragraphs import Paragraph, Passage, Span, paragraph

_INDENT = "  "
_LABEL = re.compile(r" *(?:(?:•|[0-9]+\.|[-−0-9–+, ]+:) )?")


def body_of(each: Paragraph) -> Passage:
    return each.body or Passage((Span(each.text),))


def under(lead: str, paragraphs: Sequence[Paragraph]) -> tuple[Paragraph, ...]:
    """The paragraphs with a lead for them all, such as a term's title. The first one's own lead joins its text."""
    first, *rest = paragraphs or [Paragraph("", "")]
    return _joined(lead, [Paragraph("", first.lead), Paragraph("", first.text, first.body)]), *rest


def as_one(lead: str, paragraphs: Sequence[Paragraph]) -> tuple[Paragraph, ...]:
    """Under one lead, with the paragraphs' own leads as plain text."""
    return under(lead, run_on(part for each in paragraphs for part in under("", [each])))


def bulleted(lead: str, paragraphs: Sequence[Paragraph]) -> Paragraph:
    items = (replace(body_of(under("", [each])[0]), label="•") for each in paragraphs)
    return paragraph(lead, Passage((), "cases", tuple(items)))


def under_headings(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """One that has no lead goes on from the one before, if that has."""
    found: list[Paragraph] = []
    for each in paragraphs:
        if found and found[-1].lead and not each.lead and not body_of(found[-1]).items:
            found[-1] = _joined(found[-1].lead, [found[-1], each])
        else:
            found.append(each)
    return found


def run_on(paragraphs: Iterable[Paragraph]) -> tuple[Paragraph, ...]:
    """Neighbours that have no trigger and no list, such as the short sentences on how long a result lasts, as one."""
    found: list[Paragraph] = []
    for alone, group in groupby(paragraphs, lambda each: bool(each.lead or (each.body and each.body.items))):
        run = list(group)
        found += run if alone else [_joined("", run)]
    return tuple(found)


def _joined(lead: str, run: Sequence[Paragraph]) -> Paragraph:
    """Only the last may have a list."""
    spans: list[Span] = []
    for body in (each for each in map(body_of, run) if each.opening):
        spans += [Span(" "), *body.spans] if spans else body.spans
    last = body_of(run[-1])
    return paragraph(lead, Passage(tuple(spans), last.style, last.items))


def plain_lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    lines = []
    for each in paragraphs:
        body = body_of(each)
        lines.append(f"{each.lead} {body.opening}".strip())
        for depth, style, item in _items(body):
            label = f"{item.label}:" if style == "results" else item.label
            lines.append(_INDENT * depth + f"{label} {item.opening}".strip())
    return [line for line in lines if line]


def wrapped(line: str, width: int) -> str:
    """One of the plain lines, broken so that the rest of it hangs under its text."""
    label = _LABEL.match(line)
    assert label, "every part of the pattern is optional"
    hang = label.end() if label[0].strip() else label.end() + len(_INDENT)
    return textwrap.fill(line, width, subsequent_indent=" " * min(hang, width // 2))


def markdown_of(each: Paragraph, escape: Callable[[str], str]) -> str:
    """A dice result is an item with its rolls in bold, since a Markdown table can't hold a list or stand in one."""
    body = body_of(each)
    lines = [escape(f"{each.lead} {body.opening}".strip()), ""]
    for depth, style, item in _items(body):
        marker = {"steps": item.label, "results": f"- **{escape(item.label)}:**"}.get(style, "-")
        lines.append(f"{'    ' * (depth - 1)}{marker} {escape(item.opening)}".rstrip())
    return "\n".join(lines).strip()


def _items(passage: Passage, depth: int = 1) -> Iterator[tuple[int, str, Passage]]:
    """Each with its depth and the style of its list."""
    for item in passage.items:
        yield depth, passage.style, item
        yield from _items(item, depth + 1)
