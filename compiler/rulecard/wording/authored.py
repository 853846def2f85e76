"""An author's own paragraphs for a clause, a rule or a term."""

from collections.abc import Sequence
from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.model.dice import ARITHMETIC
from rulecard.model.placeholders import names_in
from rulecard.wording import english, terms
from rulecard.wording import tree as w
from rulecard.wording.expressions import placeholder
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.plain import body_of, under
from rulecard.wording.speech import Speaker
from rulecard.wording.view import View

_LONGEST_LEAD = 4  # words
_BULLET, _NUMBERED = "- ", "+ "


def authored(view: View, texts: Sequence[str], defining: str = "") -> list[Paragraph]:
    """A text that starts with "- " is a bullet under the one before, and with "+ " a numbered step.

    A few words before a colon are a lead. The first mention of each term is marked, but for the one being defined.
    """
    found: list[tuple[str, Passage]] = []
    unmarked = {name: part for name, part in view.pack.terms.items() if name != defining}
    for text in texts:
        if (term := view.pack.repeated_term(text)) and term.in_full and view.voice.trusts(term.in_full[0]):
            quoted = authored(view, [each.text for each in term.in_full], term.name)
            heading = text.rpartition(" {")[0]
            found += ((each.lead, body_of(each)) for each in (under(heading, quoted) if heading else quoted))
            continue
        if term:  # its own words are stale, or it has none
            text = f"See {terms.mentioned(term.title, term.name, term.title)}."
        values = tuple((name, _filled(view, name)) for name in dict.fromkeys(names_in(text)))
        lead, colon, rest = text.partition(": ")
        if not colon or len(lead.split()) > _LONGEST_LEAD or "{" in lead or text.startswith((_BULLET, _NUMBERED)):
            lead, rest = "", text
        for name, part in list(unmarked.items()):
            if (marked := terms.mentioned(rest, name, part.title)) != rest:
                rest, view.voice.terms[name] = marked, unmarked.pop(name)
        said = Speaker().phrase(w.Phrase(rest, values)).text
        if not text.startswith((_BULLET, _NUMBERED)):
            found.append((f"{lead}:" if lead else "", Passage(terms.spans(said))))
            continue
        lead, above = found.pop() if found else ("", Passage(()))
        style = above.style or ("cases" if text.startswith(_BULLET) else "steps")
        item = Passage(terms.spans(said[2:]), label="•" if style == "cases" else f"{len(above.items) + 1}.")
        found.append((lead, replace(above, style=style, items=(*above.items, item))))
    return [paragraph(*each) for each in found]


def _filled(view: View, name: str) -> w.Noun:
    """A sum of plain and named numbers is worked out, so that a worked example follows the rule."""
    part = view.pack.definitions.get(name)
    if part and not (part.says or part.title or part.parameters or name in view.names):
        plain = view.pack.meaning.definitions[name].plain
        if isinstance(plain, e.Arithmetic) and (total := _worked_out(view, plain)) is not None:
            return w.Words(english.number(total))
    return placeholder(view, name)


def _worked_out(view: View, node: e.Expression) -> int | None:
    if isinstance(node, e.Arithmetic):
        left, right = _worked_out(view, node.left), _worked_out(view, node.right)
        is_undefined = left is None or right is None or (node.operator.startswith("/") and not right)
        return None if is_undefined else ARITHMETIC[node.operator](left or 0, right or 0)
    if isinstance(node, e.NamedValue):
        node = view.pack.meaning.definitions[node.name].plain or node
    return node.value if isinstance(node, e.Constant) and type(node.value) is int else None
