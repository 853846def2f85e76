"""Numbers, yes or no, and lists as people type them: in play, and after the `=` of a flag."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rulecard.model import types as t
from rulecard.model.vocabulary import Field

_NUMBER = re.compile(r"[-+]?\d{1,30}")
_TRUTHS = {"y": True, "yes": True, "true": True, "on": True, "n": False, "no": False, "false": False, "off": False}


def parse_number(text: str) -> int | None:
    text = text.replace("−", "-")
    return int(text) if _NUMBER.fullmatch(text) else None


def parse_truth(text: str) -> bool | None:
    return _TRUTHS.get(text.lower())


def parse_value(kind: str, text: str) -> Any:
    """The text as a value of this type. Names, and what fits no value, stay text for the engine to check."""
    if element := t.element_of(kind):
        with suppress(ValueError, RecursionError):
            if isinstance(items := json.loads(text), list):
                return items
        return [parse_value(element, item.strip()) for item in text.strip("[]").split(",") if item.strip()]
    value = parse_number(text) if t.is_number(kind) else parse_truth(text) if kind == t.YES_NO else None
    return text if value is None else value


def parse_values(typed: Mapping[str, str], fields: Mapping[str, Field]) -> dict[str, Any]:
    """Each text as a value of the field that it is given for. A name that is no field's may be an option's."""
    kinds = {name: field.type for name, field in fields.items()}
    return {name: parse_value(kinds.get(name.lower(), t.YES_NO), text) for name, text in typed.items()}
