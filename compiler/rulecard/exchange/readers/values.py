"""JSON and YAML, read within the limits, as values that may be missing or of the wrong kind. Numbers arrive as text."""

import json
import re
from collections.abc import Iterable
from typing import Any

from rulecard.exchange.drafts import Rolls, refuse_too_large
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.statements import Span

_ANCHOR = re.compile(r"(?<=[\s\[,])[&*]([\w-]{1,99}\.[\w.-]{1,99})(?=[\s,\]}]|$)")


def value_at(value: Any, path: str) -> Any:
    """`path` is keys with dots between them, as in `flags.core`."""
    for key in filter(None, path.split(".")):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *paths: str) -> str:
    """The first text that is at one of the paths."""
    return next((text for path in paths or [""] if isinstance(text := value_at(value, path), str) and text), "")


def items_at(value: Any, path: str = "") -> list[Any]:
    return items if isinstance(items := value_at(value, path), list) else []


def entries_at(value: Any, path: str = "") -> dict[Any, Any]:
    return entries if isinstance(entries := value_at(value, path), dict) else {}


def number_at(value: Any, path: str = "") -> int | None:
    match = re.fullmatch(r"([-+]?[0-9]{1,18})(?:\.0+)?", text_at(value, path).strip())
    return int(match[1]) if match else None


def range_of(ends: list[Any]) -> tuple[str, Rolls]:
    """A range as it was typed, and as rolls if it is two whole numbers."""
    numbers = [number_at(end) for end in ends]
    typed = " to ".join(text_at(end) or "?" for end in ends[:3])
    return typed, (Span(*numbers),) if len(numbers) == 2 and None not in numbers else ()


def read_values(text: str, file: str, is_json: bool) -> list[Any]:
    """Each document in the text, or in a list that is the whole of it."""
    level = values = _json_values(text, file) if is_json else _yaml_values(text, file)
    for _ in range(limits.NESTING + 1):
        level = [each for value in level for each in (*items_at(value), *entries_at(value).values())]
    if level:
        raise _too_deep(file)
    return [each for value in values for each in (value if isinstance(value, list) else [value])]


def _too_deep(file: str) -> Mistake:
    return Mistake("limit", f"This is nested past the limit of {limits.NESTING} levels.", Place(file), "Flatten it.")


def _json_values(text: str, file: str) -> list[Any]:
    """One value, or one after another as in Foundry's older compendium files."""
    decoder, values, position = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), [], 0
    try:
        while start := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        at = Place(file, error.lineno, error.colno, 1)
        raise Mistake("unreadable-file", f"This is not valid JSON: {error.msg}.", at, "Export it again.") from None
    except RecursionError:
        raise _too_deep(file) from None
    return values


def _yaml_values(text: str, file: str) -> list[Any]:
    try:
        import yaml
    except ImportError:
        hint = "Use the JSON form of the file, or `rulecard import` on the command line."
        raise Mistake("unreadable-file", "YAML can't be read here.", Place(file), hint) from None

    text = _with_plain_anchors(text)
    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    # Or the result `No` would be false, and the roll `010` would be 8.
    for kind in ("bool", "int", "float", "timestamp", "value"):
        loader.add_constructor(f"tag:yaml.org,2002:{kind}", loader.construct_scalar)
    try:
        _measure(yaml.parse(text, loader), file)
        return [each for each in yaml.load_all(text, loader) if each is not None]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it has a stray character"
        at = Place(file, mark.line + 1, mark.column + 1, 1) if mark else Place(file)
        raise Mistake("unreadable-file", f"This is not valid YAML: {problem}.", at, "Mend it there.") from None


def _with_plain_anchors(text: str) -> str:
    """YAML allows a dot in an anchor's name, and Datasworn's sources have them, but PyYAML does not."""
    dotted = {found[1] for found in _ANCHOR.finditer(text) if found[0].startswith("&")}
    return _ANCHOR.sub(lambda found: found[0].replace(".", "--") if found[1] in dotted else found[0], text)


def _measure(events: Iterable[Any], file: str) -> None:
    """Add up the size that the aliases will give, and mind the depth, before anything is built."""
    size, sizes, opened = 0, dict[str, int](), list[tuple[str, int]]()
    for event in events:
        kind = type(event).__name__
        if kind in ("MappingStartEvent", "SequenceStartEvent"):
            sizes[event.anchor] = limits.SOURCE_BYTES + 1  # an alias inside its own anchor has no end
            opened.append((event.anchor, size))
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            anchor, start = opened.pop()
            sizes[anchor] = (size := size + 1) - start
        elif kind == "ScalarEvent":
            sizes[event.anchor] = len(event.value) + 1
        size += sizes.get(event.anchor, 0) if kind in ("ScalarEvent", "AliasEvent") else 0
        refuse_too_large(size, file, " once its aliases are expanded")
        if len(opened) > limits.NESTING:
            raise _too_deep(file)
