"""JSON Schemas for pack.json and the protocol, made from the types that the code itself uses."""

import inspect
import typing
from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, fields
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired

from rulecard.engine import effects
from rulecard.game import messages
from rulecard.model import stored
from rulecard.model.nodes import Node
from rulecard.model.types import Value
from rulecard.model.written_pack import WrittenPack

Schema = dict[str, Any]
SchemaName = Literal["pack", "request", "reply"]

_SIMPLE = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}
_CAUSE = {
    "rule": Annotated[str, "The name of the rule that did it. Empty if no rule did."],
    "ref": Annotated[str, "A row's table and lowest roll, or else the rule's name."],
    "dice": Annotated[list[effects.Roll], "What was rolled for it. `faces` is empty if only the result was given."],
}


def schema(name: SchemaName) -> dict[str, Any]:
    """The JSON Schema (draft 2020-12) of a compiled "pack", or of the protocol's "request" or "reply"."""
    writer = SchemaWriter("#/$defs/")
    if name == "pack":
        title, body = "A compiled Rulecard pack", writer.compiled_pack()
    elif name == "request":
        title, body = "A Rulecard request", writer.of(messages.Request)
    elif name == "reply":
        title, body = "A Rulecard reply", writer.of(messages.Reply)
    else:
        raise ValueError(f'There is no schema {name!r}. There are "pack", "request" and "reply".')
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": title, **body, "$defs": dict(sorted(writer.definitions.items()))}


class SchemaWriter:
    """Turns types into schemas, and gathers the named ones in `definitions`, which references find at `prefix`."""

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.definitions: dict[str, Schema] = {}

    def of(self, kind: Any) -> Schema:
        origin, parts = typing.get_origin(kind), typing.get_args(kind)
        if kind is Any:
            return {}
        if kind == Value:
            return self._named("Value", self._value)
        if origin is NotRequired:
            return self.of(parts[0])
        if origin is Annotated:
            return self.of(parts[0]) | {"description": parts[1]}
        if origin is Literal:
            listed = {"const": parts[0]} if len(parts) == 1 else {"enum": list(parts)}
            return {"type": _SIMPLE[type(parts[0])], **listed}
        if origin in (UnionType, typing.Union):
            return self._union(parts)
        if origin in (list, tuple):
            return {"type": "array", "items": self.of(parts[0])}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(parts[1]) or True}
        if kind in _SIMPLE:
            return {"type": _SIMPLE[kind]}
        return self._named(kind.__name__, lambda: self._class(kind))

    def compiled_pack(self) -> Schema:
        body = self._node(WrittenPack)
        del body["properties"]["is"]
        body["properties"] = {"format": self.of(Literal[stored.FORMAT]), **body["properties"]}
        body["required"][0] = "format"
        return body

    def _named(self, name: str, make: Callable[[], Schema]) -> Schema:
        if name not in self.definitions:
            self.definitions[name] = {}  # so that a type can refer to itself
            self.definitions[name] = make()
        return {"$ref": self.prefix + name}

    def _union(self, kinds: tuple[Any, ...]) -> Schema:
        """A closed set of nodes, such as the statements, is one definition."""
        for name, (union, meaning) in stored.UNIONS.items():
            if (members := typing.get_args(union)) and set(members) <= set(kinds):
                ordered = sorted(members, key=lambda each: each.__name__)
                named = self._named(name, partial(self._described, meaning, ordered))
                others = [self.of(each) for each in kinds if each not in members]
                return {"oneOf": [named, *others]} if others else named
        return self._one_of(kinds)

    def _described(self, meaning: str, kinds: Iterable[Any]) -> Schema:
        return {"description": meaning, **self._one_of(kinds)}

    def _one_of(self, kinds: Iterable[Any]) -> Schema:
        return {"oneOf": [self.of(each) for each in kinds]}

    def _value(self) -> Schema:
        return {
            "description": "A value in play. Values of a scale, things, rules and spaces are given by name.",
            "oneOf": [*map(self.of, _SIMPLE), self.of(list[Value])],
        }

    def _class(self, kind: Any) -> Schema:
        if kind is effects.Effect:
            return {"description": "Something that a request did. `kind` says which.", **self._one_of(_effect_types())}
        if issubclass(kind, effects.Effect):
            return self._effect(kind)
        if issubclass(kind, Node):
            below = [each for _, each in sorted(stored.node_types().items()) if issubclass(each, kind)]
            return self._node(kind) if below == [kind] else self._described(kind.__doc__ or "", below)
        entries = inspect.get_annotations(kind)
        optional = getattr(kind, "__optional_keys__", ())
        # An unknown entry in a request is refused. A reply may gain entries in a later version.
        return self._object(kind, entries, optional, closed=kind.__name__.endswith("Request"))

    def _effect(self, kind: Any) -> Schema:
        cause = inspect.get_annotations(effects.Cause) | _CAUSE
        own = {each.name: each.type for each in fields(kind) if each.repr}
        del cause["only_for"], own["cause"]
        return self._object(kind, {"kind": Literal[kind.kind], **cause, **own}, (), closed=False)

    def _node(self, kind: Any) -> Schema:
        defaults, hints = stored.defaults_of(kind), stored.hints_of(kind)
        entries = {"is": Literal[kind.__name__], "file": str, "line": int} | {name: hints[name] for name in defaults}
        optional = ["file", "line", *(name for name, default in defaults.items() if default is not MISSING)]
        return self._object(kind, entries, optional, closed=True)

    def _object(self, kind: type, entries: dict[str, Any], optional: Iterable[str], closed: bool) -> Schema:
        body: Schema = {
            "type": "object",
            "properties": {name: self.of(each) for name, each in entries.items()},
            "required": [name for name in entries if name not in optional],
        }
        # Dataclasses and named tuples make up a docstring from their signature.
        if kind.__doc__ and not kind.__doc__.startswith(f"{kind.__name__}("):
            body = {"description": " ".join(kind.__doc__.split()), **body}
        return body | {"additionalProperties": False} if closed else body


def _effect_types() -> Iterator[type[effects.Effect]]:
    for each in vars(effects).values():
        if isinstance(each, type) and issubclass(each, effects.Effect) and each is not effects.Effect:
            yield each
