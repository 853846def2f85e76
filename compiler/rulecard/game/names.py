"""Names that a player gives, as to a ship and her crew: any text that lasts forever."""

from typing import NamedTuple

from rulecard.engine.state import State
from rulecard.model import types as t
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import FOREVER, Field
from rulecard.wording.fields import Subject


class Name(NamedTuple):
    """`key` is the fact or the `thing.field` that holds it, and `of` what it names. `text` is "" until it is given."""

    key: str
    of: str
    text: str


def names_in(pack: Pack, state: State) -> list[Name]:
    facts = filter(_is_name, pack.facts.values())
    found = [Name(each.name, Subject(each).noun, str(state.facts.get(each.name) or "")) for each in facts]
    for member in pack.members.values():
        thing = pack.collections[member.collection]
        if not thing.secret_to and (field := next(filter(_is_name, thing.fields), None)):
            text = state.things[member.name].fields.get(field.name)
            found.append(Name(f"{member.name}.{field.name}", member.title, str(text or "")))
    return found


def _is_name(field: Field) -> bool:
    return field.type == t.TEXT and field.lasts == FOREVER
