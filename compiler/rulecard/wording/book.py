"""Everything that a pack prints, as plain text in a plain structure. Renderers add only the look."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from rulecard.model.checked.expressions import Comparison, Constant, Fact
from rulecard.model.meaning.behaviour import sort_lines
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Table
from rulecard.model.seals.wordings import ruling_users
from rulecard.model.written_pack import SECTIONS, Printout, Show
from rulecard.wording import english, setup
from rulecard.wording.charts import GridText, grid_text, modifier_paragraphs
from rulecard.wording.decks import handling
from rulecard.wording.entries import Entries, Entry
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.order import orders
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import as_one
from rulecard.wording.rules import shared_paragraphs
from rulecard.wording.sentences import value_text
from rulecard.wording.view import view_of

_RULE_KINDS = {"rules": "rule", "abilities": "ability", "options": "option"}
SectionKind = Literal["setup", "sequence", "table", "rules", "list", "order", "terms", "rulings", "grid"]


@record
class Section:
    kind: SectionKind
    name: str
    title: str
    entries: tuple[Entry, ...] = ()
    dice: str = ""
    intro: tuple[Paragraph, ...] = ()  # holds for every entry, so a card repeats it
    notes: tuple[str, ...] = ()
    columns: int = 0  # of a grid
    rows: int = 0
    house_rule: str = ""
    grid: GridText | None = None  # of a table, whose entries are then its key
    modifiers: tuple[Paragraph, ...] = ()
    footnotes: tuple[Paragraph, ...] = ()  # each with its mark as its lead; then the table's own `text`
    is_deck: bool = False  # then an entry's `roll` is its count


@record
class Book:
    name: str
    title: str
    version: str
    based_on: tuple[str, ...]
    credits: tuple[str, ...]
    notes: tuple[str, ...]
    colour: str  # "" unless the pack chooses one
    tags: tuple[Entry, ...]  # the legend
    marks: tuple[tuple[str, str], ...]  # each mark, and what it means
    removed: tuple[str, ...]  # what overlays took out and did not replace
    chart: tuple[Section, ...]
    cards: tuple[Section, ...]
    stock: str


def book_of(pack: Pack, exact: bool = False) -> Book:
    """With `exact`, the authors' words for parts, clauses and rules are left aside for the derived ones."""
    printouts = pack.all(Printout)
    chart = printouts.get("chart", Printout("chart"))
    cards = printouts.get("cards", Printout("cards"))
    entries = Entries(pack, exact)
    used_tags = {tag for rule in pack.rules.values() for tag in rule.tags}
    tags = tuple(entries.tag(tag) for tag in pack.tags.values() if tag.name in used_tags and not tag.code)
    own_lists = [name for name, members in pack.listed.items() if any(pack.members[each].values for each in members)]
    # What an overlay adds is printed even though the pack that it extends did not ask for it.
    added = [name for name in pack.tables if not _shows(chart, name) and ("table", name) in pack.changed]
    added_cards = [Show((name,)) for name in added if not _shows(cards, name)]
    changed = {rule.kind for name, rule in pack.rules.items() if ("rule", name) in pack.changed}
    needed = [
        *added,
        "rules",
        *(name for name in ("abilities", "options") if _RULE_KINDS[name] in changed),
        "order",
        "terms",
    ]
    everything = [*pack.tables, *own_lists, *SECTIONS[1:-1]]
    shows = list(_with_their_like(pack, chart.sections))
    appendix = next((at for at, show in enumerate(shows) if {"rulings", "grid"} & set(show.names)), len(shows))
    shows[appendix:appendix] = [
        Show((name,)) for name in (needed if chart.sections else everything) if not _shows(chart, name)
    ]
    shows[:0] = [Show((name,)) for name in ("setup", "sequence") if not _shows(chart, name)]
    card_shows = (
        [*cards.sections, *added_cards] if cards.sections else [Show((*pack.tables, *own_lists, "abilities", "rules"))]
    )
    return Book(
        name=pack.name,
        title=pack.title,
        version=pack.version,
        based_on=pack.based_on,
        credits=pack.credits,
        notes=(*pack.notes, *(note for part in pack.parts.values() for note in part.notes)),
        colour=chart.colour or cards.colour,
        tags=tags,
        marks=tuple((part.mark, part.meaning) for part in pack.parts.values() if part.mark),
        removed=tuple(_removed(pack)),
        chart=_Sections(entries, shows).all(),
        cards=_Sections(entries, card_shows).all(),
        stock=cards.stock or "poker",
    )


def _with_their_like(pack: Pack, shows: tuple[Show, ...]) -> Iterator[Show]:
    """A new rule that applies for one value of a fact, such as a scenario, joins those that apply for its others."""

    def chosen_by(name: str) -> str:
        match pack.meaning.behaviour(name).applies if name in pack.rules and pack.rules[name].kind == "rule" else None:
            case Comparison("is", Fact(fact), Constant(str())):
                return fact
        return ""

    shown = {name for show in shows for name in show.names}
    new = [name for (kind, name) in pack.changed if kind == "rule" and name not in shown and chosen_by(name)]
    for show in shows:
        names = list(show.names)
        for name in list(new):
            if len(like := [at for at, each in enumerate(names) if chosen_by(each) == chosen_by(name)]) > 1:
                names.insert(like[-1] + 1, name)
                new.remove(name)
        yield replace(show, names=tuple(names))


def _shows(printout: Printout, name: str) -> bool:
    return any(name in show.names for show in printout.sections)


def _removed(pack: Pack) -> Iterator[str]:
    replaced = {change.at for change in pack.changes if change.how != "removed"}
    for (kind, name), change in pack.changed.items():
        if change.how == "removed" and change.at not in replaced and kind in ("rule", "tag", "table", "member", "part"):
            yield name if kind == "tag" else change.title or english.capitalised(english.spaced(name))


@record
class _Sections:
    entries: Entries
    shows: Sequence[Show]

    def all(self) -> tuple[Section, ...]:
        """The terms are written last, once it is known which of them the rest has used."""
        parts = [(show, name) for show in self.shows for name in self._names(show)]
        found = {
            at: self._section(*parts[at]) for at in sorted(range(len(parts)), key=lambda at: parts[at][1] == "terms")
        }
        sections = (
            replace(each, title=parts[at][0].heading or each.title) for at in range(len(parts)) if (each := found[at])
        )
        return tuple(each for each in sections if each.entries or each.grid or each.kind == "grid")

    def _is_single(self, name: str) -> bool:
        pack = self.entries.pack
        return name in pack.rules or (name in pack.terms and name not in (*SECTIONS, *pack.tables, *pack.collections))

    def _names(self, show: Show) -> list[str]:
        """Single rules and terms share one section, which is named ""."""
        singles = [""] if any(map(self._is_single, show.names)) else []
        return singles + [name for name in show.names if not self._is_single(name)]

    def _section(self, show: Show, name: str) -> Section | None:
        entries, pack = self.entries, self.entries.pack
        singled_out = {name for each in self.shows for name in each.names}
        if not name:
            names = list(filter(self._is_single, show.names))
            singles = (
                entries.rule(pack.rules[each]) if each in pack.rules else entries.term(pack.terms[each])
                for each in names
            )
            return Section("rules", f"{names[0]}_etc", "Rules", tuple(each for each in singles if _has_text(each)))
        if name in pack.tables:
            return self._table(pack.tables[name])
        if name in pack.collections:
            title = english.capitalised(Lexicon(pack).nouns(pack.collections[name].name)[1])
            return Section(
                "list",
                name,
                title,
                tuple(entries.member(pack.members[each], show.fields) for each in pack.listed[name]),
            )
        if kind := _RULE_KINDS.get(name):
            rules = (
                entries.rule(each) for each in pack.rules.values() if each.kind == kind and each.name not in singled_out
            )
            # The heading says that they are options.
            told = tuple(
                replace(each, label="") if each.label == "Option" else each for each in rules if _has_text(each)
            )
            are_ours = kind == "rule" and all(each.house_rule for each in told)
            return Section("rules", name, "House rules" if are_ours else name.capitalize(), told)
        if name in ("setup", "order"):
            return self._topics(show, name)
        if name == "sequence" and pack.sequence and pack.meaning.sequence:
            return Section("sequence", name, pack.sequence.title, entries.sequence(pack.meaning.sequence))
        if name == "terms":
            return Section("terms", name, "Terms", tuple(self._terms(singled_out)))
        if name == "rulings":
            used = ruling_users(pack)
            rulings = (each for each in pack.rulings.values() if each.name in used and not pack.is_stale(each))
            return Section("rulings", name, "Rulings", tuple(map(entries.ruling, rulings)))
        if name == "grid" and pack.grid:
            return Section("grid", name, "Board", columns=pack.grid.columns, rows=pack.grid.rows)
        return None

    def _topics(self, show: Show, name: str) -> Section:
        pack = self.entries.pack
        view = view_of(pack, self.entries.exact)
        lists = ((name, each.fields) for each in self.shows for name in each.names if name in pack.collections)
        shown = {name: set(fields) or {each.name for each in pack.collections[name].fields} for name, fields in lists}
        topics = list(setup.topics(view, shown) if name == "setup" else orders(view, show.fields))
        self.entries.terms_used |= view.voice.terms
        found = tuple(Entry(name, title, paragraphs=tuple(text)) for name, title, text in topics)
        return (
            Section("setup", name, "Set-up", found)
            if name == "setup"
            else Section("order", name, "Which goes first", found)
        )

    def _terms(self, singled_out: set[str]) -> Iterator[Entry]:
        entries, said = self.entries, {name for name in singled_out if name not in self.entries.pack.rules}
        while unsaid := [part for name, part in (entries.pack.terms | entries.terms_used).items() if name not in said]:
            said |= {part.name for part in unsaid}
            yield from map(entries.term, unsaid)

    def _table(self, table: Table) -> Section:
        entries, pack = self.entries, self.entries.pack
        lines = pack.meaning.table_lines[table.name]
        intro, _, _ = entries.written(lambda view: shared_paragraphs(view, table, lines))
        change, prose = pack.changed.get(("table", table.name)), sort_lines(lines)
        borne = {tag for row in table.rows for tag in row.tags}
        footnotes = (entries.footnote(tag) for name, tag in pack.tags.items() if tag.code and name in borne)
        has_hand = table.deck and any("use" in pack.meaning.behaviour(row.name).triggers for row in table.rows)
        return Section(
            "table",
            table.name,
            table.title,
            tuple(entries.rule(row) for row in table.rows if row.rolls or row.needs_key),
            "" if table.deck else value_text(view_of(pack, entries.exact), pack.meaning.table_dice[table.name]),
            intro,
            (
                *([handling(table, table.deck, bool(has_hand))] if table.deck else []),
                *(line.text for line in prose.said("flavour")),
                *entries.notes(prose),
            ),
            house_rule=change.by if change else entries.house_rule(replace(table, rows=())),
            grid=grid_text(view_of(pack, entries.exact), table),
            modifiers=entries.written(lambda view: modifier_paragraphs(view, table))[0] if table.modifiers else (),
            footnotes=(
                *(each for note in footnotes for each in as_one(note.title, note.paragraphs)),
                *entries.prose(prose),
            ),
            is_deck=bool(table.deck),
        )


def _has_text(entry: Entry) -> bool:
    return bool(entry.paragraphs or entry.notes or entry.flavour or entry.diagram)
