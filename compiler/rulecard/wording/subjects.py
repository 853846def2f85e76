"""Spares a reader the same long subject twice running: "A piece in a wood has… Such a piece cannot…"."""

import re
from dataclasses import replace

from rulecard.wording import english
from rulecard.wording.paragraphs import Paragraph, Passage, Span, paragraph

_OPENING = re.compile(r"An? (?P<noun>[\w ]+?) (?:on|in|at|adjacent|within) .+?(?= (?:has|cannot|may|can|must) )")
# After one of these, the verb that was found may be part of the subject.
_HAS_A_CLAUSE = re.compile(r"\b(?:that|which|who|whose|where|if|while|unless|and)\b|[(:;.]")
_SHORTEST = 8  # words


def without_repeated_subjects(paragraphs: list[Paragraph]) -> list[Paragraph]:
    found, last = [], ""
    for each in paragraphs:
        opening = None if each.lead else _OPENING.match(each.text)
        subject = opening[0] if opening and not _HAS_A_CLAUSE.search(opening[0]) else ""
        if opening and subject == last and len(subject.split()) >= _SHORTEST:
            found.append(_opening_with(each, len(subject), f"Such {english.indefinite(opening['noun'])}"))
        else:
            found.append(each)
        last = "" if ". " in each.text else subject
    return found


def _opening_with(said: Paragraph, length: int, words: str) -> Paragraph:
    """With these words in place of so many characters."""
    body, spans = said.body or Passage((Span(said.text),)), [Span(words)]
    for span in body.spans:
        if rest := span.text[length:]:
            spans.append(replace(span, text=rest))
        length = max(length - len(span.text), 0)
    return paragraph("", replace(body, spans=tuple(spans)))
