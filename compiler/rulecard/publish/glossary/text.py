"""The glossary as plain text."""

import textwrap
from collections.abc import Iterable, Iterator

from rulecard.publish.glossary.entries import Entry, Section

_STEP = "  "


def glossary_lines(sections: Iterable[Section], width: int) -> Iterator[str]:
    """Words are wrapped. Rule text is not, so that it can be copied whole."""
    for section in sections:
        yield from (section.title, "-" * len(section.title), *textwrap.wrap(section.intro, width), "")
        for entry in section.entries:
            yield from _entry(entry, "", width)
            yield ""


def _entry(entry: Entry, indent: str, width: int) -> Iterator[str]:
    heading = f"{entry.kind} {entry.name}: {entry.words}"
    yield from textwrap.wrap(heading, width, initial_indent=indent, subsequent_indent=indent + _STEP)
    yield from (textwrap.indent(each.placed(), indent + _STEP * 2) for each in entry.samples)
    for detail in entry.details:
        yield from _entry(detail, indent + _STEP, width)
