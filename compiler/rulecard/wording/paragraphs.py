"""Printed text with its structure: marked terms, numbered steps, bullets and small tables of dice results."""

from dataclasses import field
from typing import Literal

from rulecard.model.records import record


@record
class Span:
    """A run of words. `term` names the value or action that defines them, if one does."""

    text: str
    term: str = ""
    italic: bool = False
    bold: bool = False


@record
class Passage:
    """Some sentences, the last of which may lead into a list."""

    spans: tuple[Span, ...]
    style: Literal["", "steps", "cases", "results"] = ""  # numbered, with bullets, or a table of rolls
    items: tuple["Passage", ...] = ()
    label: str = ""  # of an item in a list: its number, such as "2.", its bullet, or its rolls, such as "2–11"

    @property
    def opening(self) -> str:
        return "".join(span.text for span in self.spans)

    def flattened(self, nested: bool = False) -> str:
        """As running text. Brackets show where a list inside another ends."""
        items = [_RUN_IN[self.style].format(item.label.rstrip("."), item.flattened(True)) for item in self.items]
        listed = " ".join(items)
        return f"{self.opening} {f'[{listed}]' if nested and items else listed}".strip()


_RUN_IN = {"": "{1}", "steps": "({0}) {1}", "cases": "{0} {1}", "results": "On {0}: {1}"}


@record
class Paragraph:
    """`lead` is the trigger, such as "When a wave appears:", and may be empty.

    `text` is all the rest as running text. `body` is the same with its structure; without one, `text` has none.
    """

    lead: str
    text: str
    body: Passage | None = None
    subject: tuple[str, str] | None = field(default=None, compare=False, repr=False)  # in full, and for short

    def __str__(self) -> str:
        return f"{self.lead} {self.text}".strip()


def paragraph(lead: str, body: Passage) -> Paragraph:
    is_plain = not body.items and not any(span.term or span.italic or span.bold for span in body.spans)
    return Paragraph(lead, body.flattened(), None if is_plain else body)
