"""A pack's tables in words, with what every format needs to know about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulecard.model.checked.statements import RollTable
from rulecard.model.dice import Runs, possible
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, Table
from rulecard.model.statements import Span
from rulecard.model.written_pack import Printout, Show
from rulecard.wording import english
from rulecard.wording.book import Section, book_of
from rulecard.wording.charts import by_column
from rulecard.wording.entries import Entry, entry_of
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import run_on, under


@dataclass(frozen=True)
class OutgoingRow:
    rule: Rule
    entry: Entry
    always_rolls: tuple[str, ...]  # the tables that it rolls on whenever it is drawn
    may_roll: tuple[str, ...]  # the others that it names
    has_clauses: bool

    @property
    def notes(self) -> list[str]:
        return [*self.entry.notes, *([f"House rule, from {self.entry.house_rule}."] if self.entry.house_rule else [])]

    @property
    def body(self) -> list[Paragraph]:
        """All but its title and flavour, for a format with one place for text."""
        tags = [f"Tags: {', '.join(self.entry.tags)}."] if self.entry.tags else []
        return [*self.entry.paragraphs, *(Paragraph("", text) for text in (*self.notes, *tags))]


@dataclass(frozen=True)
class OutgoingTable:
    table: Table
    rows: tuple[OutgoingRow, ...]
    notes: tuple[Paragraph, ...]  # what holds for every row, then the tags and terms that the rows use
    results: Runs | None  # None if the roll depends on the game


def outgoing(pack: Pack, tables: Sequence[Table]) -> list[OutgoingTable]:
    # The pack's own chart may leave tables out, so word it with one that shows just these.
    declarations = [each for each in pack.declarations if not isinstance(each, Printout)]
    chart = Printout("chart", (Show(tuple(table.name for table in tables)),))
    book = book_of(replace(pack, declarations=(*declarations, chart, Printout("cards", (Show(("grid",)),)))))
    sections = {section.name: section for section in book.chart if section.kind == "table"}
    return [each for table in tables for each in _tables(pack, table, sections[table.name], book.tags)]


def _tables(pack: Pack, table: Table, section: Section, legend: Sequence[Entry]) -> Iterator[OutgoingTable]:
    """No format has grids, so each column goes as a table of its own."""
    if not table.grid:
        yield _table(pack, table, section, legend)
        return
    entries = {row.name: entry_of(pack, row) for row in table.rows}
    for number, column in enumerate(by_column(pack, table), 1):
        own = tuple(replace(entries[row.name], roll=english.rolls(row.rolls)) for row in column.rows)
        yield _table(pack, replace(column, name=f"{table.name}_{number}"), replace(section, entries=own), legend)


def _table(pack: Pack, table: Table, section: Section, legend: Sequence[Entry]) -> OutgoingTable:
    tags = {tag for entry in section.entries for tag in entry.tags}
    terms = {term.name: term for entry in section.entries for term in entry.terms}
    notes = [
        *(under("For every result:", run_on(section.intro)) if section.intro else ()),
        *section.modifiers,
        *(Paragraph("", note) for note in section.notes),
        *(each for tag in legend if tag.name in tags for each in _explained(f"{tag.name} ({tag.title})", tag)),
        *(each for term in terms.values() for each in _explained(term.title, term)),
    ]
    rows = (_row(pack, rule, entry) for rule, entry in zip(table.rows, section.entries, strict=True))
    return OutgoingTable(table, tuple(rows), tuple(notes), possible(table.dice))


def _explained(name: str, entry: Entry) -> tuple[Paragraph, ...]:
    return under(f"{name}.", run_on([*entry.paragraphs, *(Paragraph("", note) for note in entry.notes)]))


def _row(pack: Pack, rule: Rule, entry: Entry) -> OutgoingRow:
    behaviour = pack.meaning.behaviour(rule.name)
    at_once = ("draw", "start") if behaviour.starts.how == "at once" else ("draw",)
    always = [
        statement.table
        for clause in behaviour.clauses
        if clause.moment in at_once and not clause.condition
        for statement in clause.body
        if isinstance(statement, RollTable)
    ]
    named = [node.table for node in walk(*behaviour.clauses) if isinstance(node, RollTable)]
    others = tuple(name for name in dict.fromkeys(named) if name not in always)
    return OutgoingRow(rule, entry, tuple(always), others, bool(behaviour.clauses))


def closed(span: Span, results: Runs) -> tuple[int, int]:
    """An open end stops where the dice do. A row that lies beyond them keeps its one stated number."""
    low = min(results[0][0], span.high or 0) if span.low is None else span.low
    return low, max(results[-1][1], low) if span.high is None else span.high


def has_open_ends(table: Table) -> bool:
    return any(None in (span.low, span.high) for row in table.rows for span in row.rolls)
