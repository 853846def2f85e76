"""Everything that a pack prints, as plain text in a plain structure. Renderers add only the look."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from rulecard.model import types as t
from rulecard.model.checked.rules import SettledLine
from rulecard.model.meaning.behaviour import sort_lines
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill, names_in
from rulecard.model.records import record
from rulecard.model.rules import Diagram, Prose, Rule, Table
from rulecard.model.uses import used_declarations
from rulecard.model.vocabulary import Action, Declaration, Definition, Member, Moment, Ruling
from rulecard.model.written_pack import SECTIONS, Printout, Show, kind_of
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.phrases import Phrases
from rulecard.wording.rules import happening, paragraphs, rule_paragraphs, term_paragraph

SectionKind = Literal["setup", "table", "rules", "list", "order", "terms", "rulings", "grid"]


@record
class Entry:
    """One row of a chart, or one card."""

    name: str  # unique within its section
    title: str
    roll: str = ""
    tags: tuple[str, ...] = ()
    flavour: str = ""
    paragraphs: tuple[Paragraph, ...] = ()
    notes: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()  # a listed thing's fields, each with its heading
    terms: tuple["Entry", ...] = ()  # the terms that its text uses; a card prints them, a chart has them elsewhere
    label: str = ""  # such as "Advanced option"
    mark: str = ""  # see Book.marks
    house_rule: str = ""  # the title of the overlay that added or changed it
    picture: str = ""  # a path from the folder of `picture_beside`, which is a rule file
    picture_beside: str = ""
    exact: tuple[Paragraph, ...] = ()  # the derived wording, if `paragraphs` has any words of the author's in its place
    diagram: Diagram | None = None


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
    writer = _Writer(pack)
    used_tags = {tag for rule in pack.rules.values() for tag in rule.tags}
    own_lists = [name for name in pack.collections if any(each.values for each in writer.members(name))]
    everything = (*pack.tables, *own_lists, *SECTIONS)
    # What an overlay adds is printed even though the pack that it extends did not ask for it.
    added = tuple(Show((name,)) for name in pack.tables if not _shows(chart, name) and ("table", name) in pack.changed)
    added_cards = tuple(each for each in added if not _shows(cards, each.names[0]))
    extra = tuple(Show((name,)) for name in ("rules", "terms") if not _shows(chart, name))
    return Book(
        name=pack.name,
        title=pack.title,
        version=pack.version,
        based_on=pack.based_on,
        credits=pack.credits,
        notes=(*pack.notes, *(note for part in pack.parts.values() for note in part.notes)),
        colour=chart.colour or cards.colour,
        tags=tuple(writer.tag(tag) for tag in pack.tags.values() if tag.name in used_tags),
        marks=tuple((part.mark, part.meaning) for part in pack.parts.values() if part.mark),
        removed=tuple(_removed(pack)),
        chart=writer.sections(
            (*chart.sections, *added, *extra) if chart.sections else [Show((name,)) for name in everything]
        ),
        cards=writer.sections(
            (*cards.sections, *added_cards)
            if cards.sections
            else [Show((*pack.tables, *own_lists, "abilities", "rules"))]
        ),
        stock=cards.stock or "poker",
    )


def entry_of(pack: Pack, rule: Rule) -> Entry:
    return _Writer(pack).tag(rule) if rule.kind == "tag" else _Writer(pack).rule(rule)


def _shows(printout: Printout, name: str) -> bool:
    return any(name in show.names for show in printout.sections)


def _removed(pack: Pack) -> Iterator[str]:
    replaced = {change.at for change in pack.changes if change.how != "removed"}
    for (kind, name), change in pack.changed.items():
        if change.how == "removed" and change.at not in replaced and kind in ("rule", "tag", "table", "member", "part"):
            yield name if kind == "tag" else english.capitalised(english.spaced(name))


def _prose(lines: tuple[SettledLine, ...], kind: str) -> list[Prose]:
    return [line for line in lines if isinstance(line, Prose) and line.kind == kind]


@record
class _Writer:
    pack: Pack

    def sections(self, shows: "tuple[Show, ...] | list[Show]") -> tuple[Section, ...]:
        pack = self.pack
        singled_out = {name for show in shows for name in show.names}
        sections: list[Section] = []
        for show in shows:
            if rules := [pack.rules[name] for name in show.names if name in pack.rules]:
                sections.append(
                    Section("rules", rules[0].name + "_etc", show.heading or "Rules", tuple(map(self.rule, rules)))
                )
            for name in (name for name in show.names if name not in pack.rules):
                if section := self._section(name, show, singled_out):
                    sections.append(replace(section, title=show.heading or section.title))
        return tuple(section for section in sections if section.entries or section.kind == "grid")

    def _section(self, name: str, show: Show, singled_out: set[str]) -> Section | None:
        pack = self.pack
        if name in pack.tables:
            return self.table(pack.tables[name])
        if name in pack.collections:
            title = english.capitalised(Lexicon(pack).nouns(pack.collections[name].name)[1])
            return Section("list", name, title, tuple(self.member(each, show.fields) for each in self.members(name)))
        if kind := {"rules": "rule", "abilities": "ability", "options": "option"}.get(name):
            rules = [
                self.rule(each) for each in pack.rules.values() if each.kind == kind and each.name not in singled_out
            ]
            return Section(
                "rules",
                name,
                name.capitalize(),
                tuple(each for each in rules if each.paragraphs or each.notes or each.flavour),
            )
        if name == "order":
            moments = [pack.moments[each] for each in show.fields or pack.moments]
            return Section("order", name, "Order of play", tuple(filter(None, map(self.order, moments))))
        if name == "terms":
            parts = [each for each in pack.declarations if isinstance(each, Definition | Action) and each.title]
            return Section("terms", name, "Terms", tuple(self.term(each, Phrases(pack)) for each in parts))
        if name == "rulings":
            return Section("rulings", name, "Rulings", tuple(map(self.ruling, pack.rulings.values())))
        if name == "grid" and pack.grid:
            return Section("grid", name, "Board", columns=pack.grid.columns, rows=pack.grid.rows)
        return None

    def _house_rule(self, declaration: Declaration) -> str:
        """A rule is house-ruled too when a number, a named part or a ruling that it uses is."""
        if not self.pack.changes:
            return ""
        keys = [
            (kind_of(declaration), declaration.name),
            ("switch", declaration.name),
            *used_declarations(self.pack, declaration),
        ]
        return next((self.pack.changed[key].by for key in keys if key in self.pack.changed), "")

    def table(self, table: Table) -> Section:
        phrases, lines = Phrases(self.pack), self.pack.meaning.table_lines[table.name]
        intro = paragraphs(phrases, lines)
        change = self.pack.changed.get(("table", table.name))
        return Section(
            "table",
            table.name,
            table.title,
            tuple(map(self.rule, table.rows)),
            phrases.noun(self.pack.meaning.table_dice[table.name]),
            tuple(intro),
            tuple(line.text for line in (*_prose(lines, "flavour"), *_prose(lines, "note"))),
            house_rule=change.by if change else self._house_rule(table),
        )

    def rule(self, rule: Rule) -> Entry:
        phrases, behaviour = Phrases(self.pack), self.pack.meaning.behaviour(rule.name)
        text = tuple(rule_paragraphs(phrases, behaviour))
        terms: dict[str, Entry] = {}
        while unsaid := [part for name, part in phrases.terms.items() if name not in terms]:
            terms |= {part.name: self.term(part, phrases) for part in unsaid}
        picture = next(iter(_prose(behaviour.own_lines, "picture")), None)
        return Entry(
            rule.name,
            rule.title,
            english.rolls(rule.rolls),
            rule.tags,
            " ".join(line.text for line in _prose(behaviour.own_lines, "flavour")),
            text,
            tuple(line.text for line in _prose(behaviour.own_lines, "note")),
            terms=tuple(terms.values()),
            label=("Option, switched on" if rule.switched_on else "Option") if rule.kind == "option" else "",
            mark=phrases.lexicon.mark(rule),
            house_rule=self._house_rule(rule),
            picture=picture.text if picture else "",
            picture_beside=picture.at.file if picture else "",
            diagram=sort_lines(behaviour.own_lines).diagram,
        )

    def tag(self, tag: Rule) -> Entry:
        lines = self.pack.meaning.tag_lines[tag.name]
        notes = tuple(line.text for line in _prose(lines, "note"))
        text = tuple(paragraphs(Phrases(self.pack), lines))
        return Entry(tag.name, tag.title, paragraphs=text, notes=notes, house_rule=self._house_rule(tag))

    def term(self, part: Definition | Action, phrases: Phrases) -> Entry:
        text = (term_paragraph(phrases, part),)
        return Entry(
            part.name, part.title, paragraphs=text, mark=phrases.lexicon.mark(part), house_rule=self._house_rule(part)
        )

    def members(self, collection: str) -> list[Member]:
        return [each for each in self.pack.members.values() if each.collection == collection]

    def member(self, member: Member, shown: tuple[str, ...]) -> Entry:
        thing, phrases = self.pack.collections[member.collection], Phrases(self.pack)
        given = {each.name: each.value for each in self.pack.meaning.members[member.name].values}
        values = []
        for field in filter(None, map(thing.field, shown)) if shown else thing.fields:
            value = given.get(field.name) or self.pack.meaning.things[thing.name].fields[field.name].starts
            heading = (
                field.says.text
                if field.says and "{" not in field.says.text and field.type != t.YES_NO
                else english.spaced(field.name)
            )
            words = {name: phrases.noun(each) for name, each in given.items()}
            words["value"] = phrases.noun(value) if value else "?"
            # Wording that names a field which this member leaves alone is not for it.
            shows = [each.says.text for each in field.phrases if each.verb == "show"]
            template = next((each for each in shows if words.keys() >= set(names_in(each))), "{value}")
            values.append((english.capitalised(heading), fill(template, words.__getitem__)))
        return Entry(
            member.name,
            english.capitalised(member.title),
            flavour=member.flavour,
            values=tuple(values),
            mark=phrases.lexicon.mark(member),
            house_rule=self._house_rule(member),
            picture=member.picture,
            picture_beside=member.at.file,
        )

    def ruling(self, ruling: Ruling) -> Entry:
        chosen = [Paragraph("", each.words) for each in ruling.readings if each.name == ruling.reading]
        others = [Paragraph("Other reading:", each.words) for each in ruling.readings if each.name != ruling.reading]
        notes = (ruling.reason,) * bool(ruling.reason and ruling.reading == ruling.default)
        return Entry(
            ruling.name, ruling.title, paragraphs=(*chosen, *others), notes=notes, house_rule=self._house_rule(ruling)
        )

    def order(self, moment: Moment) -> Entry | None:
        """Which rules act in which stage of a moment, and when none does."""
        pack, phrases = self.pack, Phrases(self.pack)
        stages: dict[int, list[str]] = {}
        for rule in pack.rules.values() if moment.stages else ():
            clauses = pack.meaning.behaviour(rule.name).clauses if rule.lines or rule.tags else ()
            for number in {pack.meaning.stage_number(each) for each in clauses if each.moment == moment.name}:
                stages.setdefault(number, []).append(phrases.lexicon.whereabouts(rule) if rule.table else rule.title)
        text = [
            Paragraph(
                f"{count}. {english.capitalised(english.spaced(moment.stages[number].name))}:",
                "; ".join(stages[number]) + ".",
            )
            for count, number in enumerate(sorted(stages), 1)
            if len(stages) > 1
        ]
        if only_if := pack.meaning.moments[moment.name].only_if:
            acts = "acts, or is used up," if pack.tables else "acts"
            text.append(Paragraph("", f"A rule {acts} only while {phrases.condition(only_if)}."))
        if len(stages) > 1 and pack.tables:
            text.append(Paragraph("", "Within a step, the result gained first goes first."))
        return Entry(moment.name, f"When {happening(phrases, moment)}", paragraphs=tuple(text)) if text else None
