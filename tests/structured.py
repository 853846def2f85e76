"""A paragraph with every kind of structure, and a way to put it in any pack's book."""

from dataclasses import replace

from rulecard.wording.paragraphs import Passage, Span, paragraph


def said(text, style="", *items, label=""):
    return Passage((Span(text),), style, items, label)


RESULTS = said(
    "Roll 2D6:", "results", said("Nothing happens.", label="2–11"), said("Lose a mast.", label="12"), label="2."
)
CASES = said(
    "For each sail:",
    "cases",
    Passage((Span("If it is "), Span("reefed", "reefed"), Span(", keep it.")), label="•"),
    said("Otherwise, tear <b> [i] *it*.", label="•"),
    label="1.",
)
NESTED = paragraph("When a squall hits,", said("do this in order:", "steps", CASES, RESULTS, said("Bail.", label="3.")))


def with_first_entry(book, **changes):
    """The book, with the first row of its first table changed."""

    def changed(sections):
        table = next(each for each in sections if each.kind == "table")
        first, *others = table.entries
        entries = (replace(first, **changes), *others)
        return tuple(replace(table, entries=entries) if each is table else each for each in sections)

    return replace(book, chart=changed(book.chart), cards=changed(book.cards))
