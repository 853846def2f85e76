"""Which declarations a rule depends on."""

from rulecard.model.checked.expressions import NamedValue, Reading
from rulecard.model.checked.statements import Perform
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Hold, WorksAs
from rulecard.model.vocabulary import Declaration


def used_declarations(pack: Pack, *starts: Node) -> list[tuple[str, str]]:
    """The kind and name of each declaration that decides what these do, however indirectly.

    Each is a written declaration, or any checked node.
    """
    found: dict[tuple[str, str], None] = {}
    todo = [pack.checked_form(each) if isinstance(each, Declaration) else each for each in starts]
    while todo:
        for node in walk(*filter(None, [todo.pop()])):
            match node:
                case NamedValue(name):
                    key = "value", name
                case Reading(name):
                    key = "ruling", name
                case Perform(name):
                    key = "action", name
                case Hold(name) if name:
                    key = "slots", name
                case WorksAs(name):
                    key = "rule", name
                case _:
                    continue
            if key not in found:
                todo.append(pack.checked_by_name.get(key))
            found[key] = None
    return list(found)
