"""Types are named by the words that rule text uses for them."""

NUMBER = "number"
MODIFIER = "modifier"  # a number that prints with its sign
YES_NO = "yes/no"
TEXT = "text"
SPACE = "space"
RULE = "rule"
ABILITY = "ability"
NOTHING = "nothing"
BUILT_IN = (NUMBER, MODIFIER, YES_NO, TEXT, SPACE, RULE, ABILITY)

Value = int | bool | str | tuple["Value", ...] | None
"""A value in play. Scale values, things, rules and spaces are their names; a list is a tuple."""

_LIST = "list of "


def list_of(element: str) -> str:
    return _LIST + element


def element_of(kind: str) -> str:
    """The type of a list's items, or "" for a type that is not a list."""
    return kind[len(_LIST) :] if kind.startswith(_LIST) else ""


def is_number(kind: str) -> bool:
    return kind in (NUMBER, MODIFIER)
