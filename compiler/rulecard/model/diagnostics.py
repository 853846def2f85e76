"""Places in rule text, and the one record that every stage reports a mistake with."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

from rulecard.model.records import record


class Place(NamedTuple):
    """Lines and columns count from 1; 0 means that the place is the file as a whole."""

    file: str = ""
    line: int = 0
    column: int = 0
    width: int = 0


@record
class Diagnostic:
    code: str
    message: str
    at: Place
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    also: tuple[tuple[Place, str], ...] = ()


class Mistake(Exception):
    """Abandons the line or declaration at fault; whoever catches it goes on with the next."""

    def __init__(self, code: str, message: str, at: Place, hint: str = "", *also: tuple[Place, str]) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, message, at, hint, also=also)


def closest(word: str, known: Iterable[str]) -> str | None:
    import difflib

    # Bounded, so that a file full of mistakes does not cost rows × names.
    by_lower = {name.lower(): name for name in islice(known, 1_000)}
    matches = difflib.get_close_matches(word.lower()[:80], by_lower, n=1, cutoff=0.66 if len(word) == 3 else 0.7)
    return by_lower[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint for a name that isn't known: the nearest one, else a short list of them, else `otherwise`."""
    names = list(islice(known, 1_000))
    if match := closest(word, names):
        return f"Did you mean `{match}`?"
    if 0 < len(names) <= 12:
        return f"You can use {listed([f'`{name}`' for name in names], 'or')}. {otherwise}".strip()
    return otherwise


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last
