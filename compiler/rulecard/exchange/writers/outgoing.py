"""A pack's tables in words, with what every format needs to know about them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rulecard.model.checked.expressions import Fact, IsIn, Result
from rulecard.model.checked.statements import Branch, RollTable, Set
from rulecard.model.dice import Runs, merged, possible
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, Table
from rulecard.model.statements import Span
from rulecard.model.written_pack import Printout, Show
from rulecard.wording import english
from rulecard.wording.book import Section, book_of
from rulecard.wording.charts import GridText, by_column
from rulecard.wording.entries import Entry, entry_of
from rulecard.wording.paragraphs import Paragraph, Passage
from rulecard.wording.plain import as_one, run_on, under

BRACES = re.compile(r"\{([^{}|]{1,80})\}")
Parts = Mapping[str, Sequence[str]]
"""By the name of each table, the names that it goes out under."""


@dataclass(frozen=True)
class OutgoingRow:
    rule: Rule
    entry: Entry
    always_rolls: tuple[str, ...]  # the tables that it rolls on whenever it is drawn
    different: frozenset[str]  # those of them whose results must all differ
    may_roll: tuple[str, ...]  # the others that it names
    has_clauses: bool
    footnotes: tuple[Paragraph, ...]

    @property
    def notes(self) -> list[str]:
        house_rule = [f"House rule, from {self.entry.house_rule}."] if self.entry.house_rule else []
        return [*(f"{field}: {value}" for field, value in self.entry.values), *self.entry.notes, *house_rule]

    @property
    def body(self) -> list[Paragraph]:
        """All but its title and flavour, for a format with one place for text."""
        tags = [f"Tags: {', '.join(self.entry.tags)}."] if self.entry.tags else []
        return [*self.entry.paragraphs, *(Paragraph("", text) for text in (*self.notes, *tags)), *self.footnotes]


@dataclass(frozen=True)
class OutgoingTable:
    table: Table
    rows: tuple[OutgoingRow, ...]
    notes: tuple[Paragraph, ...]  # what holds for every row, then the tags and terms that the rows use
    results: Runs | None  # None if the roll depends on the game
    grid: GridText | None  # then its rows are its key
    is_drawn_once: bool  # as a deck is, or a table that rolls again for any repeat


def outgoing(pack: Pack, tables: Sequence[Table], has_grids: bool) -> list[OutgoingTable]:
    """For a format that has no grids, each column goes as a table of its own."""
    # The pack's own chart may leave tables out, so word it with one that shows just these.
    declarations = [each for each in pack.declarations if not isinstance(each, Printout)]
    chart = Printout("chart", (Show(tuple(table.name for table in tables)),))
    book = book_of(replace(pack, declarations=(*declarations, chart, Printout("cards", (Show(("grid",)),)))))
    sections = {section.name: section for section in book.chart if section.kind == "table"}
    parts = {table.name: list(_columns(pack, table)) if table.grid and not has_grids else [table] for table in tables}
    names = {name: [each.name for each in own] for name, own in parts.items()}
    return [
        _table(pack, part, sections[name], at, book.tags, names)
        for name, own in parts.items()
        for at, part in enumerate(own)
    ]


def _columns(pack: Pack, grid: Table) -> Iterator[Table]:
    for number, column in enumerate(by_column(pack, grid), 1):
        name = f"{grid.name}_{number}"
        while name in pack.tables:
            name += "_"
        yield replace(column, name=name, rows=tuple(replace(row, rolls=_joined(row.rolls)) for row in column.rows))


def _joined(spans: Sequence[Span]) -> tuple[Span, ...]:
    """`4, 5, 6+` as `4+`."""
    far = 2**64  # past any roll
    runs = merged([(-far if each.low is None else each.low, far if each.high is None else each.high) for each in spans])
    if runs == ((-far, far),):  # which no one span can say
        return tuple(spans)
    return tuple(Span(None if low == -far else low, None if high == far else high) for low, high in runs)


def _table(
    pack: Pack, table: Table, section: Section, column: int, legend: Sequence[Entry], parts: Parts
) -> OutgoingTable:
    entries = {entry.name: entry for entry in section.entries}
    rules = [row for row in table.rows if row.rolls or row.needs_key]
    rows = tuple(_row(pack, row, _cell(pack, row) if section.grid else entries[row.name], parts) for row in rules)
    marks = {pack.tags[tag].code: tag for row in table.rows for tag in row.tags}
    tags = {tag for row in rows for tag in row.entry.tags}
    terms = {term.name: term for row in rows for term in row.entry.terms if term.name not in marks.values()}
    picked = f" This one: {section.grid.headings[column]}." if section.grid and not table.grid else ""
    notes = [
        *([Paragraph("", f"Columns: {section.grid.by}.{picked}")] if section.grid else ()),
        *(under("For every result:", run_on(section.intro)) if section.intro else ()),
        *section.modifiers,
        *([Paragraph("", "A total past either end counts as that end.")] if section.modifiers else ()),
        *(Paragraph("", note) for note in section.notes),
        *section.footnotes,
        *(each for tag in legend if tag.name in tags for each in _explained(f"{tag.name} ({tag.title})", tag)),
        *(each for term in terms.values() for each in _explained(term.title, term)),
    ]
    is_once = bool(table.deck) or all(table.name in _always(pack, row, ("repeat",), instead=True) for row in table.rows)
    return OutgoingTable(table, rows, tuple(notes), possible(table.dice), section.grid if table.grid else None, is_once)


def _cell(pack: Pack, row: Rule) -> Entry:
    """A cell with a footnote's mark reads as one without it does."""
    entry = entry_of(pack, row)
    if row.unmarked:
        bare = next(each for each in pack.tables[row.table].rows if each.code == row.unmarked)
        entry = replace(entry_of(pack, bare), title=entry.title, terms=entry.terms)
    return replace(entry, roll=english.row_key(row))


def _explained(name: str, entry: Entry) -> tuple[Paragraph, ...]:
    return under(f"{name}.", run_on([*entry.paragraphs, *(Paragraph("", note) for note in entry.notes)]))


def _always(pack: Pack, rule: Rule, moments: Sequence[str], instead: bool = False) -> list[str]:
    """The tables that it rolls on at these moments, whatever the state of the game."""
    return [
        statement.table
        for clause in pack.meaning.behaviour(rule.name).clauses
        if clause.moment in moments and not clause.condition
        for statement in clause.body
        if isinstance(statement, RollTable) and (statement.instead or not instead)
    ]


def _lists_of_results(pack: Pack, table: str) -> set[str]:
    """The lists for whose rows a table rolls again, which is how `different.py` keeps several results apart."""
    return {
        step.condition.items.name
        for row in pack.tables[table].rows[:1]
        for step in walk(*(each for each in pack.meaning.behaviour(row.name).clauses if each.moment == "draw"))
        if isinstance(step, Branch) and step.then == (RollTable(table, True, None),)
        if isinstance(step.condition, IsIn) and isinstance(step.condition.items, Fact)
    }


def _row(pack: Pack, rule: Rule, entry: Entry, parts: Parts) -> OutgoingRow:
    behaviour = pack.meaning.behaviour(rule.name)
    in_title = [name for each in BRACES.findall(rule.template) if (name := each.strip().lower()) in pack.tables]
    rolled = [*in_title, *_always(pack, rule, ("draw", "start") if behaviour.starts.how == "at once" else ("draw",))]
    always = [name for name in rolled if not pack.tables[name].grid]  # a grid's column is for the player to pick
    named = [*rolled, *(node.table for node in walk(*behaviour.clauses) if isinstance(node, RollTable | Result))]
    skipped = {*always, *({rule.table} & {*_always(pack, rule, ("repeat",), instead=True)})}
    clauses = [each for each in behaviour.clauses if each.moment == "draw" and not each.condition]
    begun = {
        each.target.name
        for clause in clauses
        for each in clause.body
        if isinstance(each, Set) and isinstance(each.target, Fact)
    }
    different = frozenset(name for name in always if begun & _lists_of_results(pack, name))
    skipped |= {rule.table} if _lists_of_results(pack, rule.table) else set()
    others = tuple(part for name in dict.fromkeys(named) if name not in skipped for part in parts.get(name, [name]))
    marked = (term for term in entry.terms if term.name in rule.tags and pack.tags[term.name].code)
    footnotes = tuple(each for term in marked for each in as_one(term.title, term.paragraphs))
    return OutgoingRow(rule, entry, tuple(always), different, others, bool(behaviour.clauses), footnotes)


def emphasised(passage: Passage, escape: Callable[[str], str], forms: tuple[str, str]) -> str:
    """The words before its list. `forms` are the templates for italics and for bold."""
    parts = []
    for (italic, bold), spans in groupby(passage.spans, lambda span: (span.italic, span.bold)):
        text = escape("".join(span.text for span in spans))
        words = forms[0].format(text.strip()) if italic else text.strip()
        parts.append(text.replace(text.strip(), forms[1].format(words) if bold else words) if text.strip() else text)
    return "".join(parts)


def closed(span: Span, results: Runs) -> tuple[int, int]:
    """An open end stops where the dice do. A row that lies beyond them keeps its one stated number."""
    low = min(results[0][0], span.high or 0) if span.low is None else span.low
    return low, max(results[-1][1], low) if span.high is None else span.high


def has_open_ends(table: Table) -> bool:
    return any(None in (span.low, span.high) for row in table.rows for span in row.rolls)
