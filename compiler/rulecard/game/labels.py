"""Values in play, in words. A thing that play has made goes by what its kind is `called`."""

import re

from rulecard.engine.notes import HIDDEN, Label, Shown
from rulecard.engine.noting import shown
from rulecard.engine.run import Run
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill
from rulecard.wording.lexicon import Lexicon

_LAST_PLACEHOLDER = re.compile(r" \w+ \{(\w+)\}$")


def words_for(run: Run, value: t.Value, kind: str) -> str:
    """As things stand in this run."""
    return words_of(run.pack, shown(run, value), kind)


def words_of(pack: Pack, value: Shown, kind: str) -> str:
    """As things stood when the value was noted."""
    lexicon = Lexicon(pack)
    if isinstance(value, tuple):
        return lexicon.items([words_of(pack, item, t.element_of(kind)) for item in value])
    if isinstance(value, Label) and value == HIDDEN:
        return f"a hidden {lexicon.nouns(kind)[0]}"
    name = value.name if isinstance(value, Label) else value
    if kind not in pack.things or not isinstance(name, str) or name in pack.members:
        return lexicon.value(name, kind)
    if not isinstance(value, Label) or value.fields is None:
        # A moment's own things are numbered apart from those that a rule adds to them.
        extra = "extra " if " " not in name and _is_counted(pack, kind) else ""
        return f"{extra}{lexicon.nouns(kind)[0]} {name.replace(' ', '_').rpartition('_')[2]}"
    known, fields = dict(value.fields), pack.meaning.things[kind].fields
    # Words that lead up to a last placeholder go with it, so a thing not yet placed is not "at none".
    wording = pack.things[kind].called
    if (last := _LAST_PLACEHOLDER.search(wording)) and known[last[1].lower()] is None:
        wording = wording[: last.start()]
    return fill(wording, lambda field: words_of(pack, known[field], fields[field].type))


def _is_counted(pack: Pack, kind: str) -> bool:
    lists = (field for moment in pack.moments.values() for field in moment.fields if field.counted_by)
    return any(t.element_of(each.type) == kind for each in lists)
