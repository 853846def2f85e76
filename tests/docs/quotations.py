"""What a block of rule text prints, as the manual quotes it."""

from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.wording.book import book_of
from rulecard.wording.plain import markdown_of, under


def _rows(pack):
    for group in chart_of(pack, book_of(pack), Settings()).groups:
        for row in group.rows:
            stats = ", ".join(f"{heading} {stat}" for heading, stat in zip(group.headings, row.stats, strict=True))
            paragraphs = under(f"{group.text_heading}:", row.paragraphs) if group.text_heading else row.paragraphs
            texts = [stats and f"{stats}.", *(markdown_of(each, str) for each in paragraphs), *row.notes]
            yield group, f"{row.roll} {row.title}".strip(), [text for text in texts if text]


def quotation(pack, base, with_order):
    """The rows that print otherwise than in the pack that it extends, but for the set-up."""
    old = {(group.name, title): texts for group, title, texts in _rows(base)} if base else {}
    blocks = []
    for group, title, texts in _rows(pack):
        if group.kind == "setup" or (group.kind == "order" and not with_order):
            continue
        if texts != old.get((group.name, title)):
            heading = f"{group.title}: {title}" if group.kind == "order" else title
            first, *rest = texts or [""]
            blocks += [f"**{heading.rstrip('.')}.** {first}", *rest]
    return "".join(f"> {line}".rstrip() + "\n" for line in "\n\n".join(blocks).split("\n"))
