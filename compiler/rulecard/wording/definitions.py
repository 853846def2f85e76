"""A named part in full, as a term is defined."""

from dataclasses import replace

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.vocabulary import Action, Field
from rulecard.wording import english
from rulecard.wording import tree as w
from rulecard.wording.authored import authored
from rulecard.wording.expressions import claim, noun, part_phrase
from rulecard.wording.paragraphs import Paragraph, paragraph
from rulecard.wording.parts import default_wording
from rulecard.wording.sentences import sentence_of
from rulecard.wording.speech import Speaker
from rulecard.wording.statements import steps
from rulecard.wording.steps import listing, passage
from rulecard.wording.view import Part, View


def term_paragraphs(view: View, part: Part) -> list[Paragraph]:
    """A part in full."""
    view = replace(view, mark=view.lexicon.mark(part))
    if part.in_full and view.voice.trusts(part.in_full[0]):
        return authored(view, [each.text for each in part.in_full], defining=part.name)
    names: dict[str, w.Noun] = {each.name: w.Ref(next(view.voice.keys), _parameter(each)) for each in part.parameters}
    inside = replace(
        view.naming({e.THIS: view.new_ref("this result")}).inside(part, names),
        action=view.voice.title(part) or part.name,
    )
    if isinstance(part, Action):
        return [paragraph("", passage(Speaker(), steps(inside, view.pack.meaning.actions[part.name].body)))]
    meant, speaker = view.pack.meaning.definitions[part.name], Speaker()
    template = says.text if (says := view.voice.words_of(part)) else _subject(view, part)
    first: dict[str, w.Noun] = {each.name: w.Words(_parameter(each, is_new=True)) for each in part.parameters}
    subject = speaker.phrase(replace(part_phrase(view, part, template, first), term=None)).text
    subject += " if" if meant.type == t.YES_NO else " are" if english.is_plural(subject) else " is"

    only = next(iter(names.values())) if len(names) == 1 and not meant.cases else None
    is_its_subject = isinstance(only, w.Ref) and template.startswith(f"{{{part.parameters[0].name}}} ")
    speaker = Speaker(only) if isinstance(only, w.Ref) and is_its_subject else speaker

    def value(node: e.Expression) -> str:
        return (speaker.claim(claim(inside, node)) if meant.type == t.YES_NO else speaker.noun(noun(inside, node))).text

    if not meant.cases:
        return [sentence_of(f"{subject} {value(meant.otherwise)}")]
    cases = [
        f"{'otherwise, if' if at else 'if'} {speaker.claim(claim(inside, each.condition)).text}: {value(each.value)}"
        for at, each in enumerate(meant.cases)
    ]
    return [paragraph("", listing(english.capitalised(subject), [*cases, f"otherwise: {value(meant.otherwise)}"]))]


def _parameter(parameter: Field, is_new: bool = False) -> str:
    """A number goes by its name in quotes, since "move the count more pieces" would not do."""
    name = english.spaced(parameter.name)
    return f"“{name}”" if t.is_number(parameter.type) else english.indefinite(name) if is_new else f"the {name}"


def _subject(view: View, part: Part) -> str:
    return default_wording(view, part if view.voice.title(part) else replace(part, title=english.spaced(part.name)))
