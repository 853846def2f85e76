"""pack.json: a pack as the author's declarations, overlays applied.

Reading checks only the shape. What the checker works out is not stored, so a loaded pack is checked again.
"""

import json
import re
import typing
from collections.abc import Callable
from dataclasses import MISSING, fields
from functools import cache
from types import NoneType, UnionType
from typing import Any

from rulecard.model import charts, examples, expressions, limits, rules, sequences, statements, vocabulary, written_pack
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Expression
from rulecard.model.nodes import Node, own_fields
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import WrittenPack

FORMAT = 1
UNIONS = {
    "Expression": (Expression, "A part of a clause that has a value."),
    "Statement": (statements.Statement, "Something that a clause or an action does."),
    "RuleLine": (rules.RuleLine, "A line of a rule, a tag or a table."),
    "Phase": (sequences.Phase, "A line of a sequence of play."),
    "Step": (examples.Step, "A step of an example."),
}
"""The closed sets of nodes, with their names and descriptions in the schema."""
_WRITTEN = (charts, examples, expressions, rules, sequences, statements, vocabulary, written_pack)
# A level of indentation or of brackets is a few nodes deep.
DEEPEST = limits.NESTING * 4
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NOT_IN_A_NAME = re.compile(r"[ -/:-@\[-^`{-~]")  # names go into anchors and the names of files


def pack_to_json(pack: WrittenPack) -> str:
    body = _encode(WrittenPack(*(getattr(pack, name) for name in own_fields(WrittenPack)), at=pack.at), "")
    del body["is"]
    return json.dumps({"format": FORMAT, **body}, ensure_ascii=False, separators=(",", ":")) + "\n"


def pack_from_json(text: str, file: str) -> WrittenPack:
    """The pack, not yet checked. Raises `Mistake`."""
    whole = Place(file)
    again = "Build it again from the rule text, with `rulecard build`."
    try:
        data = json.loads(text, parse_int=lambda digits: int(digits[:30]))  # more would be slow, and as far too large
    except json.JSONDecodeError as error:
        raise Mistake(
            "bad-pack-json", "This is not valid JSON.", Place(file, error.lineno, error.colno, 1), again
        ) from None
    except RecursionError:
        raise Mistake("limit", "This JSON is nested too deeply.", whole, again) from None
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise Mistake("bad-pack-json", "This JSON file is not a compiled pack: it has no format number.", whole, again)
    if (found := data.pop("format")) != FORMAT:
        message = f"This pack is in format {found}, and this version of Rulecard reads format {FORMAT}."
        raise Mistake("newer-format", message, whole, "Upgrade Rulecard, or build the pack again from its rule text.")
    try:
        pack: WrittenPack = _decode({**data, "is": WrittenPack.__name__}, WrittenPack, "pack", whole, 0)
    except _Misshapen as error:
        raise Mistake("bad-pack-json", f"This compiled pack is damaged: {error}.", whole, again) from None
    return pack


@cache
def node_types() -> dict[str, type[Node]]:
    """The kinds of node that pack.json may hold, by the name in their "is"."""
    classes = (each for module in _WRITTEN for each in vars(module).values() if isinstance(each, type))
    return {each.__name__: each for each in classes if issubclass(each, Node) and each not in (Node, Declaration)}


def _defaults_of(kind: Any) -> dict[str, Any]:
    return {each.name: each.default for each in fields(kind) if each.name in own_fields(kind)}


defaults_of: Callable[[Any], dict[str, Any]] = cache(_defaults_of)
hints_of: Callable[[Any], dict[str, Any]] = cache(typing.get_type_hints)


def _encode(value: Any, file: str) -> Any:
    if isinstance(value, tuple):
        return [_encode(item, file) for item in value]
    if not isinstance(value, Node):
        return value
    body: dict[str, Any] = {"is": type(value).__name__}
    if value.at.line and not isinstance(value, Expression):
        if value.at.file != file:
            file = body["file"] = value.at.file
        body["line"] = value.at.line
    for name, default in defaults_of(type(value)).items():
        if (item := getattr(value, name)) != default:
            body[name] = _encode(item, file)
    return body


class _Misshapen(Exception):
    pass


def _decode(data: Any, kind: Any, path: str, at: Place, depth: int) -> Any:
    origin, options = typing.get_origin(kind), typing.get_args(kind)
    if origin in (UnionType, typing.Union):
        if data is None and NoneType in options:
            return None
        if issubclass(options[0], Node) and isinstance(data, dict):
            return _decode_node(data, options, path, at, depth)
        return _decode(data, options[0], path, at, depth)
    if origin is tuple and isinstance(data, list):
        return tuple(_decode(item, options[0], f"{path}[{n}]", at, depth) for n, item in enumerate(data))
    if origin is typing.Literal and isinstance(data, str) and data in options:
        return data
    if origin is None and issubclass(kind, Node) and isinstance(data, dict):
        return _decode_node(data, kind, path, at, depth)
    if type(data) is not kind:
        raise _Misshapen(f"{path} holds the wrong kind of value")
    if kind is int and not limits.SMALLEST <= data <= limits.LARGEST:
        raise _Misshapen(f"{path} is past the limit of 64 bits")
    if kind is str and _UNPRINTABLE.search(data):
        raise _Misshapen(f"{path} holds a control character")
    return data


def _decode_node(data: dict[str, Any], wanted: Any, path: str, at: Place, depth: int) -> Node:
    if depth > DEEPEST:
        raise _Misshapen(f"it is nested past the limit of {limits.NESTING} levels")
    kind = node_types().get(_decode(data.get("is"), str, f"{path}.is", at, depth))
    if kind is None or not issubclass(kind, wanted):
        raise _Misshapen(f"{path} is not of a kind that can stand there")
    if "line" in data:
        file = _decode(data.get("file", at.file), str, f"{path}.file", at, depth)
        at = Place(file, _decode(data["line"], int, f"{path}.line", at, depth))
    defaults = defaults_of(kind)
    if unknown := data.keys() - defaults.keys() - {"is", "file", "line"}:
        raise _Misshapen(f"{path} has an unknown entry {min(unknown)!a}")
    if missing := [name for name, default in defaults.items() if default is MISSING and name not in data]:
        raise _Misshapen(f"{path} lacks {missing[0]!a}")
    hints = hints_of(kind)
    values = {
        name: _decode(data[name], hints[name], f"{path}.{name}", at, depth + 1) for name in data.keys() & defaults
    }
    if kind is not WrittenPack and _NOT_IN_A_NAME.search(values.get("name", "")):
        raise _Misshapen(f"{path}.name is not a name")
    return kind(**values, at=at)
