"""The braces in wording: `{name}` stands for a value, and `{one|many}` agrees with the value before it."""

import re
from collections.abc import Callable

_BRACES = re.compile(r"\{(?:(\w+)|([^{}|]*)\|([^{}|]*))\}('s\b|)")


def names_in(template: str) -> list[str]:
    return [match[1].lower() for match in _BRACES.finditer(template) if match[1]]


def without_placeholders(template: str) -> str:
    return _BRACES.sub(" ", template)


def fill(template: str, words_for: Callable[[str], str]) -> str:
    latest = ""

    def one(match: re.Match[str]) -> str:
        nonlocal latest
        if not match[1]:
            return (match[2] if re.fullmatch(r"[+−]?1\W?|one", latest) else match[3]) + match[4]
        latest = words_for(match[1].lower())
        return "its" if latest == "it" and match[4] else latest + match[4]

    return _BRACES.sub(one, template)
