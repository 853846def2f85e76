"""JSON and YAML, read within the limits and handed to the reader of their format."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rulecard.exchange.drafts import Draft, refuse_too_large
from rulecard.exchange.readers.datasworn import read_datasworn
from rulecard.exchange.readers.foundry import read_foundry
from rulecard.exchange.readers.values import list_of, mapping_of
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_ANCHOR = re.compile(r"(?<=[\s\[,])[&*]([\w-]{1,99}\.[\w.-]{1,99})(?=[\s,\]}]|$)")
_YAML = re.compile(r"^(?:datasworn_version:|oracles: *$|results: *\n *- )", re.MULTILINE)


def is_structured(text: str, file: str) -> bool:
    return file.lower().endswith((".json", ".yaml", ".yml")) or bool(_JSON.match(text) or _YAML.search(text))


def read_structured(text: str, file: str, notes: list[Diagnostic]) -> Iterator[Draft]:
    is_json = file.lower().endswith(".json") or (_JSON.match(text) and not file.lower().endswith((".yaml", ".yml")))
    level = values = _json_values(text, file) if is_json else _yaml_values(text, file)
    for _ in range(limits.NESTING + 1):
        level = [each for value in level for each in (*list_of(value), *mapping_of(value).values())]
    if level:
        raise _too_deep(file)
    for document in map(
        mapping_of, (each for value in values for each in (value if isinstance(value, list) else [value]))
    ):
        if isinstance(document.get("results"), list):
            yield read_foundry(document, file)
        elif document.keys() & {"oracles", "rows", "contents", "datasworn_version"}:
            yield from read_datasworn(document, file, notes)
        else:
            message = "This is neither a Foundry RollTable, which has `results`, nor Datasworn, which has `oracles`."
            raise Mistake("no-table", message, Place(file), "For other data, save it as CSV.")


def _too_deep(file: str) -> Mistake:
    return Mistake("limit", f"This is nested past the limit of {limits.NESTING} levels.", Place(file), "Flatten it.")


def _json_values(text: str, file: str) -> list[Any]:
    """One value, or one after another as in Foundry's older compendium files."""
    decoder, space = json.JSONDecoder(parse_int=str, parse_float=str, strict=False), re.compile(r"\S|\Z")
    values, position = [], 0
    try:
        while (start := space.search(text, position)) and start[0]:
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


def _measure(events: Any, file: str) -> None:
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
