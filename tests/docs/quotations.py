"""What a block of rule text prints, as the manual quotes it."""

from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.wording.book import book_of
from rulecard.wording.plain import markdown_of


def _rows(pack):
    for group in chart_of(pack, book_of(pack), Settings()).groups:
        for row in group.rows:
            stats = ", ".join(f"{heading} {stat}" for heading, stat in zip(group.headings, row.stats, strict=True))
            texts = [stats and f"{stats}.", *(markdown_of(each, str) for each in row.paragraphs), *row.notes]
            yield group, f"{row.roll} {row.title}".strip(), [text for text in texts if text]


def quotation(pack, base):
    """The rows that print otherwise than in the pack that it extends. Of the set-up and the order, only what is new."""
    old = {(group.name, title): texts for group, title, texts in _rows(base)} if base else {}
    blocks = []
    for group, title, texts in _rows(pack):
        before = old.get((group.name, title))
        if texts == before or (group.kind == "setup" and not base):
            continue
        if group.kind in ("setup", "order"):
            title, texts = f"{group.title}: {title}", [text for text in texts if text not in (before or ())]
        first, *rest = texts or [""]
        blocks += [f"**{title.rstrip('.')}.** {first}", *rest] if texts or before is None else []
    return "".join(f"> {line}".rstrip() + "\n" for line in "\n\n".join(blocks).split("\n"))
