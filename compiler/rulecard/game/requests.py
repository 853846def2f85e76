"""Reads a request, and checks its shape against the declaration in `messages`.

The names and values inside a request are checked by the action that it asks for.
"""

import inspect
import json
import re
from collections.abc import Callable, Collection, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, get_args, get_origin

from rulecard.engine.questions import Refusal, whole
from rulecard.game import messages
from rulecard.game.values import quote, unknown_name
from rulecard.model import limits
from rulecard.model.diagnostics import listed

Request = dict[str, Any]
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class EntryType(NamedTuple):
    """What one entry of a message must be: a test of its value, and words for the values that pass."""

    fits: Callable[[Any], bool]
    words: str
    required: bool = True


_JSON_TYPES: dict[Any, EntryType] = {
    Any: EntryType(lambda value: True, ""),
    str: EntryType(lambda value: isinstance(value, str), "text"),
    int: EntryType(lambda value: whole(value) is not None, "a whole number"),
    bool: EntryType(lambda value: isinstance(value, bool), "true or false"),
    dict: EntryType(lambda value: isinstance(value, Mapping), "an object"),
}


def _entry_type(declared: Any) -> EntryType:
    origin, parts = get_origin(declared), get_args(declared)
    if origin is NotRequired:
        return _entry_type(parts[0])._replace(required=False)
    if origin is Annotated:
        inner = _entry_type(parts[0])
        return inner._replace(words=parts[2]) if len(parts) > 2 else inner
    if origin is Literal:
        return EntryType(lambda value: value in parts, listed(map(quote, parts), "or"))
    if origin is UnionType and parts[1:] == (NoneType,):
        given = _entry_type(parts[0])
        return given._replace(fits=lambda value: value is None or given.fits(value))
    return _JSON_TYPES[origin or declared]


def entry_types(shape: type) -> dict[str, EntryType]:
    """The entries of a declared message, by name."""
    return {name: _entry_type(declared) for name, declared in inspect.get_annotations(shape).items()}


def ops_of(shape: type) -> tuple[str, ...]:
    return get_args(inspect.get_annotations(shape)["op"])


_SHARED = ("op", *entry_types(messages.AnyRequest))
_OWN_ENTRIES = {
    op: {name: entry for name, entry in entry_types(shape).items() if name not in _SHARED}
    for shape in get_args(messages.Request)
    for op in ops_of(shape)
}
OPS = tuple(_OWN_ENTRIES)
LOOKING_OPS = ops_of(messages.LookRequest)
OVERRIDE_OPS = ops_of(messages.OverrideRequest)


def read_request(line: str | bytes) -> Any:
    """JSON text as a value, not yet checked. Raises `Refusal`."""
    if len(line) > limits.REQUEST_BYTES:
        raise Refusal("limit", "This request is past the limit of 1 MB.")
    try:
        return json.loads(line if isinstance(line, bytes) else line.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        where = f": {error.msg} at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else ""
        raise Refusal("bad-json", f"This line is not valid JSON{where}.") from None


def checked_op(request: Any, ops: Collection[str] = OPS) -> str:
    """The op of a request that is one of `ops`, and has the entries that are declared for it. Raises `Refusal`."""
    if (op := _op(request)) not in ops:
        raise Refusal("bad-request", unknown_name("op", op, ops).message)
    entries = _OWN_ENTRIES[op]
    if not isinstance(request.get("brief", False), bool | NoneType):
        raise Refusal("bad-request", '"brief" must be true or false.')
    for name, entry in entries.items():
        if not entry.fits(request[name]) if name in request else entry.required:
            raise Refusal("bad-request", f'"{op}" needs "{name}"{f", as {entry.words}" if entry.words else ""}.')
    # A misplaced field would otherwise be dropped in silence.
    if extra := [name for name in request if name not in entries and name not in _SHARED]:
        hint = ' A moment\'s fields go inside "data".' if "data" in entries else ""
        raise Refusal("bad-request", f'"{op}" takes no {quote(extra[0])}.{hint}')
    return op


def logged_request(request: Any) -> Request:
    """A checked copy, as a log keeps it: plain JSON, without nulls or the client's own `id`. Raises `Refusal`."""
    _op(request)
    try:
        kept = {key: value for key, value in request.items() if key != "id" and (value is not None or key == "value")}
        copy: Request = json.loads(json.dumps(kept, default=_as_dict, allow_nan=False))
    except (TypeError, ValueError, RecursionError):
        raise Refusal("bad-request", "This request holds a value that JSON does not have.") from None
    if checked_op(copy) in OVERRIDE_OPS:
        copy.setdefault("override", "")
    if copy["op"] == "note":
        _check_note(copy["text"])
    if "override" in copy:
        reason, longest = copy["override"], messages.LONGEST_REASON
        if "player" in copy:
            raise Refusal("not-yours", "Only the game master can override. Send the request without `player`.")
        if not isinstance(reason, str) or not reason.isprintable() or len(reason) > longest:
            raise Refusal("bad-request", f'"override" is the reason: one line of at most {longest} characters.')
    return copy


def _check_note(text: str) -> None:
    if len(text) > messages.LONGEST_NOTE:
        raise Refusal("limit", f"This note is past the limit of {messages.LONGEST_NOTE:,} characters.")
    if not text.strip():
        raise Refusal("bad-value", "This note has no words.")
    if _NOT_TEXT.search(text):
        raise Refusal("bad-value", "This note has a character that can't be printed.")


def _op(request: Any) -> str:
    if not isinstance(request, Mapping) or not isinstance(op := request.get("op"), str):
        raise Refusal("bad-request", 'A request is an object with an "op", such as {"op": "state"}.')
    return op


def _as_dict(value: Any) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError
    return dict(value)
