"""The braces in wording: `{name}` stands for a value, and `{one|many}` agrees with the value before it."""

import re
from collections.abc import Callable, Mapping

_BRACES = re.compile(r"\{(?:(\w+)|([^{}|]*)\|([^{}|]*))\}('s\b|)")
_ANY_BRACES = re.compile(r"\{([^{}|]{1,80})\}")
_DICE_IN_BRACES = re.compile(r"\{[^{}|]{0,40}?\b[0-9]*d[0-9]+\b[^{}|]{0,40}\}", re.IGNORECASE)
# References such as "Table 5-2", "rule 10.1" and "JG-26" are names, not numbers.
_BARE_NUMBER = re.compile(
    r"(?<![\w.,:/])(?<!\w-)(?<!table )(?<!rule )(?<!page )"
    r"(?:\d*d\d+|\d+|two|three|four|five|six|seven|eight|nine|ten|twice)(?!\w|[.:/-]\d)",
    re.IGNORECASE,
)
# So is a make or a mark, such as "Me 262" or "No. 3", unless it opens with a word such as "On".
_MAKE = re.compile(r"\b(?!(?:A[nst]|B[ey]|[DGST]o|I[fnst]|No|O[fnr]|Up) )[A-Z][a-z] \d{2,3}\b|\b(?:[Nn]o|Mk)\. ?\d+")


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


def with_placeholders(template: str, names: Mapping[str, str]) -> str:
    """The template with some of its placeholders named otherwise."""

    def one(match: re.Match[str]) -> str:
        return f"{{{names[name]}}}{match[4]}" if (name := (match[1] or "").lower()) in names else match[0]

    return _BRACES.sub(one, template)


def with_braces_named(text: str, name: Callable[[str], str]) -> str:
    """`name` is given what each pair of braces holds, and gives a placeholder's name for it, or "" to leave it."""
    return _ANY_BRACES.sub(lambda match: f"{{{found}}}" if (found := name(match[1])) else match[0], text)


def run_in(title: str) -> str:
    """A title as it stands inside a sentence: "A silver ring" as "a silver ring"."""
    return (
        title[0].lower() + title[1:]
        if title.partition(" ")[0] in ("A", "An", "The", "Some", "No", "Nothing")
        else title
    )


def is_literal(name: str) -> bool:
    """Whether a placeholder, such as `{2}` or `{1d6}`, stands for that very number or roll in the clauses."""
    return bool(re.fullmatch(r"[0-9]{1,19}|[0-9]{0,4}d[0-9]{1,5}", name))


def typed_number(text: str) -> str:
    """The first number that is only text, and so would not change with the rule."""
    return found[0] if (found := _BARE_NUMBER.search(_MAKE.sub(" ", without_placeholders(text)))) else ""


def takes_value(template: str) -> bool:
    """Whether a field's phrase shows what the field is changed to, or by."""
    return bool({"value", "change"} & set(names_in(template)))


def unread_braces(text: str) -> str:
    """The first braces that hold dice, which look like a placeholder and are none."""
    return found[0] if (found := _DICE_IN_BRACES.search(text)) else ""
