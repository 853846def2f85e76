"""An author's words beside the exact ones, for someone to compare before they are sealed."""

from collections.abc import Sequence
from functools import partial

from rulecard.model.checked.rules import Clause
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Rule, Table
from rulecard.model.seals.review import Reviewed
from rulecard.model.seals.wordings import Wording, ruling_users
from rulecard.model.vocabulary import Action, Definition, Field, Moment, Ruling
from rulecard.wording import english
from rulecard.wording.definitions import term_paragraphs
from rulecard.wording.entries import Entries
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import under
from rulecard.wording.rules import clause_text, rule_paragraphs, shared_paragraphs
from rulecard.wording.sentences import condition_text
from rulecard.wording.view import View

_WHAT = {
    "part": "its wording",
    "term": "its definition",
    "rule": "its wording",
    "clause": "a clause",
    "bookkeeping": "bookkeeping",
    "note": "a note",
    "title": "its title",
    "ruling": "its readings",
    "occasion": "an occasion",
    "errand": "where it does some bookkeeping",
    "stages": "the order of its stages",
}
_UNSAID = {
    "bookkeeping": "(Nothing: a player on paper need not know of this.)",
    "errand": "(Nothing, at this place.)",
    "stages": "(The words of the rules on this moment tell the order, where it matters.)",
}


@record
class Proof:
    reviewed: Reviewed
    heading: str
    words: tuple[str, ...]  # as the author wrote them, placeholders and all
    exact: tuple[Paragraph, ...]


def proofs(pack: Pack, reviewed: Sequence[Reviewed]) -> list[Proof]:
    entries = Entries(pack, exact=True)
    return [
        Proof(
            each,
            f"{' '.join(each.wording.key)}: {_WHAT[each.wording.role]}",
            tuple(filter(None, each.wording.texts)) or (_UNSAID.get(each.wording.role, ""),),
            entries.exactly(partial(_exact, wording=each.wording)),
        )
        for each in reviewed
    ]


def _exact(view: View, wording: Wording) -> Sequence[Paragraph]:
    pack, owner, first = view.pack, wording.owner, wording.under[0]
    if isinstance(first, Field):
        return [Paragraph("", english.sentence(f"set-up would tell how `{first.name}` starts, and when it is reset"))]
    match owner:
        case Definition() | Action():
            return term_paragraphs(view, owner)
        case Moment() if wording.role == "stages":
            return [
                Paragraph("", english.sentence(", then ".join(map(english.spaced, owner.stage_names)) or "one stage"))
            ]
        case Moment():
            meant = pack.meaning.moments[owner.name]
            if phrase := next((each for each in meant.narrow_phrases if each.at == wording.at), None):
                said = f"a change to `{phrase.field}`, when {condition_text(view, phrase.condition)}"
                return [Paragraph("", english.sentence(said))]
            occasion = next(each for each in meant.occasions if each.at == wording.at)
            return [Paragraph("", english.sentence(f"the moment, when {condition_text(view, occasion.condition)}"))]
        case Ruling():
            return _decided_by(view, owner)
        case Rule() if owner.kind != "tag":
            behaviour = pack.meaning.behaviour(owner.name)
            own = [each for each in behaviour.clauses if each.at == wording.at]
            return clause_text(view, behaviour, own[0]) if own else rule_paragraphs(view, behaviour)
        case Rule() | Table():
            lines = (pack.meaning.table_lines if isinstance(owner, Table) else pack.meaning.tag_lines)[owner.name]
            clauses = tuple(each for each in lines if isinstance(each, Clause) and each.at == wording.at)
            return shared_paragraphs(view, owner, clauses or lines)
    return []


def _decided_by(view: View, ruling: Ruling) -> list[Paragraph]:
    """What goes by the ruling, as it stands under the chosen reading."""
    pack, found = view.pack, [Paragraph("", f"The reading in force is `{ruling.reading}`.")]
    users = {id(each) for each in ruling_users(pack)[ruling.name]}
    owners: tuple[Rule | Table | Definition | Action, ...] = (
        *pack.rules.values(),
        *pack.tags.values(),
        *pack.definitions.values(),
        *pack.actions.values(),
    )
    for owner in (each for each in owners if any(id(node) in users for node in walk(each))):
        words = Wording(owner, "rule", owner.at, (), (owner,))
        found += under(f"{owner.title or owner.name}:", _exact(view, words))
    return found
