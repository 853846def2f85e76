"""Spares a reader the same long subject twice running: "A piece in a wood has… Such a piece cannot…"."""

from dataclasses import replace

from rulecard.wording import english, terms
from rulecard.wording import tree as w
from rulecard.wording.paragraphs import Paragraph, Passage, Span, paragraph
from rulecard.wording.speech import Speaker

_SHORTEST = 8  # words


def about(who: w.Noun, said: Paragraph) -> Paragraph:
    """One sentence, which is told its subject if it opens with a noun and where that is."""
    parts = dict(who.values) if isinstance(who, w.Phrase) else {}
    if said.lead or parts.keys() != {"noun", "after"}:
        return said
    words, noun = (terms.plain(Speaker().noun(each).text) for each in (who, parts["noun"]))
    opens = noun.startswith(("a ", "an ")) and said.text.startswith(english.capitalised(words))
    return replace(said, subject=(words, f"Such {noun}")) if opens and len(words.split()) >= _SHORTEST else said


def without_repeated_subjects(paragraphs: list[Paragraph]) -> list[Paragraph]:
    subjects = [None, *(each.subject for each in paragraphs)]
    return [
        _opening_with(each, len(last[0]), last[1]) if last and each.subject == last else each
        for each, last in zip(paragraphs, subjects, strict=False)
    ]


def _opening_with(said: Paragraph, length: int, words: str) -> Paragraph:
    """With these words in place of so many characters."""
    body, spans = said.body or Passage((Span(said.text),)), [Span(words)]
    for span in body.spans:
        if rest := span.text[length:]:
            spans.append(replace(span, text=rest))
        length = max(length - len(span.text), 0)
    return paragraph("", replace(body, spans=tuple(spans)))
