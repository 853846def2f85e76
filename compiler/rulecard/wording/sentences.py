"""Single expressions and statements as plain text, for messages and reports."""

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.pack import Pack
from rulecard.wording import english, templates, terms
from rulecard.wording import tree as w
from rulecard.wording.expressions import claim, noun
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.rewriting import negated
from rulecard.wording.speech import Speaker
from rulecard.wording.view import View, view_of


def _view(where: View | Pack) -> View:
    return where if isinstance(where, View) else view_of(where)


def sentence_of(text: str, timing: str = "") -> Paragraph:
    if timing:
        rest = text + english.sentence(text)[len(english.capitalised(text)) :]
        return paragraph(f"{english.capitalised(terms.plain(timing))},", Passage(terms.spans(rest)))
    return paragraph("", Passage(terms.spans(english.sentence(text))))


def value_text(where: View | Pack, node: e.Expression) -> str:
    return terms.plain(Speaker().noun(noun(_view(where), node)).text)


def condition_text(where: View | Pack, node: e.Expression, true: bool = True, marked: bool = False) -> str:
    found = claim(_view(where), node)
    text = Speaker().claim(found if true else negated(found)).text
    return text if marked else terms.plain(text)


def definition_text(pack: Pack, name: str) -> str:
    """What a named value without parameters comes to."""
    view, kind = view_of(pack, exact=True), pack.meaning.definitions[name].type
    return (condition_text if kind == t.YES_NO else value_text)(view, e.NamedValue(name, (), type=kind))


def question_text(view: View, node: e.Expression) -> str:
    found, speaker = claim(view, node), Speaker()
    if isinstance(found, w.There) and found.exists:
        return terms.plain(f"Is there {speaker.some(found.items).text}?")
    if isinstance(found, w.Stated):
        return terms.plain(
            speaker.phrase(w.Phrase(templates.question(found.phrase.template), found.phrase.values, True)).text
        )
    return terms.plain(f"Is it true that {speaker.claim(found).text}?")
