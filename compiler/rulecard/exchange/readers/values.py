"""Values out of JSON or YAML that may be missing or of the wrong kind. Numbers arrive as text."""

import re
from typing import Any

from rulecard.exchange.drafts import Rolls
from rulecard.model.statements import Span


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else ""


def mapping_of(value: Any) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def list_of(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def number_of(value: Any) -> int | None:
    match = re.fullmatch(r"([-+]?[0-9]{1,18})(?:\.0+)?", text_of(value).strip())
    return int(match[1]) if match else None


def is_true(value: Any) -> bool:
    return value is True or text_of(value).lower() == "true"


def range_of(ends: list[Any]) -> tuple[str, Rolls]:
    """A range as it was typed, and as rolls if it is two whole numbers."""
    numbers = [number_of(end) for end in ends]
    typed = " to ".join(text_of(end) or "?" for end in ends[:3])
    return typed, (Span(*numbers),) if len(numbers) == 2 and None not in numbers else ()
