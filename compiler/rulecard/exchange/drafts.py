"""A table on its way in: what a reader found, before it has dice, a name and rule text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place, listed
from rulecard.model.dice import merged
from rulecard.model.statements import Span

Rolls = tuple[Span, ...]
Columns = Literal["", "join", "split"]
"""Whether several result columns make one table or one each. With "", their contents decide."""


class Line(NamedTuple):
    """A line of text, without its markup."""

    number: int
    text: str
    heading: bool = False
    bullet: str = ""


class Record(NamedTuple):
    """A line of cells."""

    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Row:
    line: int
    typed: str  # the roll, as the source has it
    rolls: Rolls  # empty if it can't be read
    title: str
    notes: list[str] = field(default_factory=list)
    flavour: str = ""
    leads_to: list[str] = field(default_factory=list)  # the keys of the tables that it rolls on
    only_leads: bool = False  # it is no result by itself


@dataclass
class Draft:
    at: Place
    rows: list[Row]
    title: str = ""
    subtitle: str = ""  # the heading of its column, where one source table gives several
    fallback_title: str = ""
    name: str = ""
    key: str = ""  # what rows of other tables know it by
    dice: str = ""  # as rule text, if its header or format names them
    modifier: str = ""  # the `DM` of `2d6+DM`
    prose: str = ""  # the text above it, which may name its dice
    notes: list[str] = field(default_factory=list)
    credit: str = ""
    doubtful: bool = False  # it may be no dice table at all
    must_ask: bool = False  # it names dice that can't be read, which its rolls are no guide to
    numbered: bool = True  # False for a plain list, whose rows are simply counted
    remarks: list[Diagnostic] = field(default_factory=list)  # reported only if the table is kept

    def remark(self, code: str, message: str, line: int = 0, hint: str = "") -> None:
        self.remarks.append(note(code, message, Place(self.at.file, line or self.at.line), hint))

    @property
    def full_title(self) -> str:
        return ": ".join(filter(None, (self.title, self.subtitle))) or self.fallback_title


Piece = Line | list[Draft]
"""A document is prose, with tables in it. One source table may give several drafts."""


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
    runs = merged([(number, number) for number in numbers])
    named = [str(low) if low == high else f"{low}-{high}" for low, high in runs[:8]] + ["others"] * (len(runs) > 8)
    return f"{'line' if named[0].isdigit() and len(named) == 1 else 'lines'} {listed(named)}"


def shortened(text: str) -> str:
    return text if len(text) <= 50 else text[:49].rstrip() + "…"
