"""Whether an edit of a pack shows: in what `check` says, in the chart's text or, failing both, only in play."""

from dataclasses import fields
from functools import cached_property
from operator import eq

from rulecard.game.examples import run_examples
from rulecard.language.check.compile import _check
from rulecard.language.check.context import Checker
from rulecard.model.vocabulary import Field, Moment
from rulecard.model.written_pack import WrittenPack
from trials.edits import edits
from trials.printed import chart_text

REFUSED, WARNED, PRINTED, HARMLESS, UNSEEN = "refused", "warned of", "printed", "played the same", "UNSEEN"
ASKED = "only asked or suggested"


class Judge:
    def __init__(self, loaded):
        self._written = WrittenPack(**{each.name: getattr(loaded.pack, each.name) for each in fields(WrittenPack)})
        self.edits = edits(loaded.pack)
        self._files = set(loaded.sources)
        self._before = self._checked(self._written)
        self._text = chart_text(self._before.pack)

    @cached_property
    def _play(self):
        return list(_play(self._before.pack))

    def _checked(self, written):
        return _check(Checker(written, [], set()), self._files)

    def verdict(self, edit):
        checked = self._checked(edit.applied(self._written))
        if not checked.pack:
            return REFUSED
        if _places(checked) - _places(self._before):
            return WARNED
        if chart_text(checked.pack) != self._text:
            return PRINTED
        if _is_about_asking(edit):
            return ASKED
        if all(map(eq, _play(checked.pack), self._play)):
            return HARMLESS
        # An example may choose another reading of a ruling, and then it is that reading's chart which must differ.
        rulings = self._before.pack.rulings.values()
        others = [{each.name: other.name} for each in rulings for other in each.readings if other.name != each.reading]
        packs = self._before.pack, checked.pack
        charts = ([chart_text(pack.choosing(each, {})) for pack in packs] for each in others)
        return PRINTED if any(before != after for before, after in charts) else UNSEEN


def _is_about_asking(edit):
    """Whether play asks for a value, what it suggests, and who may signal. Nothing prints or guards those."""
    (top, part), *_ = edit.path
    if isinstance(top, Moment) and part == "actor":
        return True
    fields = [node for node, name in edit.path if isinstance(node, Field) and name == "usually"]
    return edit.kind == "known or asked" or any(
        each.asked or not each.type or not isinstance(top, Moment) for each in fields
    )


def _places(checked):
    return {(each.code, each.at) for each in checked.diagnostics}


def _play(pack):
    """How each example ends, with all that was asked and told in each step. The order of the telling is left aside."""
    return ((each.outcome, [sorted(lines) for _, lines in each.steps]) for each in run_examples(pack))
