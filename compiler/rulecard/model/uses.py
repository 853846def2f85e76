"""Which declarations a rule depends on."""

from rulecard.model.expressions import Call, Name
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import WorksAs
from rulecard.model.statements import Perform


def used_declarations(pack: Pack, start: Node) -> list[tuple[str, str]]:
    """The kind and name of each value, action, ruling and twin that decides what `start` does, however indirectly."""
    found: dict[tuple[str, str], None] = {}
    todo = [start]
    while todo:
        for node in walk(todo.pop()):
            used: Node | None
            match node:
                case Name(name, kind="definition") | Call(name, kind="definition"):
                    key, used = ("value", name), pack.definitions[name]
                case Name(name, kind="ruling"):
                    key, used = ("ruling", name), None
                case Perform(name):
                    key, used = ("action", name), pack.actions.get(name)
                case WorksAs(name):
                    key, used = ("rule", name), pack.rules[name]
                case _:
                    continue
            if key not in found and used:
                todo.append(used)
            found[key] = None
    return list(found)
