"""A table on its way in: what a reader found, before it has dice, a name and rule text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place, listed
from rulecard.model.dice import merged
from rulecard.model.statements import Span

Rolls = tuple[Span, ...]
Columns = Literal["", "join", "split"]
"""Whether several result columns make one table or one each. With "", it is one unless the text says otherwise."""
Numbering = Literal["rolls", "steps", "weights", "none"]
"""What stands before the rows. `steps` are "1.", "2." and so on, which any list may have."""


class Link(NamedTuple):
    """A row's reference to another table, which is known by its key or else by its title."""

    key: str
    title: str = ""
    typed: str = ""  # the markup in the row's text that the table's title replaces
    is_rolled: bool = True
    may_be_other: bool = False  # it may refer to something that is no table
    dice: str = ""  # if it is only dice to roll, inside the text
    different: int = 0  # if it is rolled until it has given this many different results


@dataclass
class Row:
    line: int
    typed: str  # the roll, as the source has it
    rolls: Rolls  # empty if it can't be read
    title: str = ""
    notes: list[str] = field(default_factory=list)
    flavour: str = ""
    cells: list[str] = field(default_factory=list)  # one for each of the draft's `columns`
    marks: list[str] = field(default_factory=list)  # of footnotes: one for the title, or for each cell
    links: list[Link] = field(default_factory=list)
    only_leads: bool = False  # it is no result by itself


@dataclass
class Draft:
    at: Place
    rows: list[Row] = field(default_factory=list)
    title: str = ""
    subtitle: str = ""  # the heading of its column, where one source table gives several
    fallback_title: str = ""
    name: str = ""
    key: str = ""  # what rows of other tables know it by
    numbering: Numbering = "rolls"
    heading: str = ""  # over its rolls
    prose: str = ""  # the text above it, which may name its dice
    dice: str = ""  # as its title or its format gives them, and as rule text once they are settled
    modifier: str = ""  # the `DM` of `2d6+DM`
    unknown_dice: str = ""  # as the source has them, if rule text can't say them
    columns: list[str] = field(default_factory=list)  # the headings of a chart, where the game picks the column
    is_deck: bool = False  # a row's share of the rolls is its number of cards, and a drawn card is not put back
    is_drawn_once: bool = False  # no result comes up again, even when all have been drawn
    listed: Sequence[tuple[str, str]] = ()  # lines such as `modifier +1`, each with the claim on which it applies
    footnotes: dict[str, str] = field(default_factory=dict)  # by mark
    notes: list[str] = field(default_factory=list)
    credit: str = ""
    remarks: list[Diagnostic] = field(default_factory=list)  # reported only if the table is kept

    def remark(self, code: str, message: str, line: int = 0, hint: str = "") -> None:
        self.remarks.append(note(code, message, Place(self.at.file, line or self.at.line), hint))

    def remark_joined(self, lines: Sequence[int]) -> None:
        if lines:
            message = f"Text with no roll of its own was joined to the row above: {lines_named(lines)}."
            self.remark("joined-lines", message, lines[0])

    @property
    def full_title(self) -> str:
        return ": ".join(filter(None, (self.title, self.subtitle))) or self.fallback_title

    @property
    def rolls(self) -> list[Rolls]:
        return [row.rolls for row in self.rows if row.rolls]


def note(code: str, message: str, at: Place, hint: str = "") -> Diagnostic:
    return Diagnostic(code, message, at, hint, "warning")


def refuse_too_many(rows: int, file: str) -> None:
    if rows > limits.ROWS:
        message = f"This is past the limit of {limits.ROWS:,} rows."
        raise Mistake("limit", message, Place(file), "Split it into several files.")


def refuse_too_large(size: int, file: str, when: str = "") -> None:
    if size > limits.SOURCE_BYTES:
        message = f"This is past the limit of {limits.SOURCE_BYTES // 1_000_000} MB{when}."
        raise Mistake("limit", message, Place(file), "Split it into several files.")


def lines_named(numbers: Iterable[int]) -> str:
    """As in "lines 3-5 and 9"."""
    named = [str(low) if low == high else f"{low}-{high}" for low, high in merged([(each, each) for each in numbers])]
    return f"{'line' if named[0].isdigit() and len(named) == 1 else 'lines'} {few(named)}"


def few(items: Iterable[str], most: int = 8) -> str:
    found = list(dict.fromkeys(items))
    return listed(found if len(found) <= most else [*found[:most], f"{len(found) - most:,} more"])


def shortened(text: str) -> str:
    return text if len(text) <= 50 else text[:49].rstrip() + "…"
