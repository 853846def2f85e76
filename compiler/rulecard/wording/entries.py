"""One rule, tag, term, listed thing or ruling as it is printed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from rulecard.model import types as t
from rulecard.model.checked.sequences import Sequence as PlaySequence
from rulecard.model.expressions import Name
from rulecard.model.meaning.behaviour import Lines, sort_lines
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.placeholders import fill, names_in
from rulecard.model.records import record
from rulecard.model.rules import Diagram, Rule
from rulecard.model.uses import used_declarations
from rulecard.model.vocabulary import Declaration, Member, Ruling
from rulecard.model.written_pack import kind_of
from rulecard.wording import english
from rulecard.wording.definitions import term_paragraphs
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.plain import under
from rulecard.wording.prose import prose_paragraphs
from rulecard.wording.rules import rule_paragraphs, shared_paragraphs
from rulecard.wording.sentences import value_text
from rulecard.wording.sequence import item_paragraphs, items_of, watched_paragraphs
from rulecard.wording.view import Part, View, view_of

_LONGEST_LEGEND = 60  # characters of exact wording that can stand for a tag's title
Write = Callable[[View], Sequence[Paragraph]]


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
    copies: int = 1  # how many of this card are printed


def entry_of(pack: Pack, rule: Rule) -> Entry:
    return Entries(pack).tag(rule) if rule.kind == "tag" else Entries(pack).rule(rule)


def term_lead(term: Entry) -> str:
    """What stands before a term's text: its title, or a footnote's mark."""
    return f"{term.title}{term.mark}:" if term.title[:1] not in "*†‡(" else term.title


def tag_title(pack: Pack, name: str) -> str:
    """Its own, unless that has gone stale."""
    tag = pack.tags[name]
    if not pack.is_stale(tag):
        return tag.title
    text = " ".join(map(str, shared_paragraphs(view_of(pack), tag, pack.meaning.tag_lines[name])))
    return text.removesuffix(".") if 0 < len(text) <= _LONGEST_LEGEND else "See Tags"


@dataclass
class Entries:
    pack: Pack
    exact: bool = False
    terms_used: dict[str, Part] = field(default_factory=dict)  # by any entry so far
    _terms: dict[str, tuple[Entry, dict[str, Part]]] = field(default_factory=dict)

    def written(self, write: Write) -> tuple[tuple[Paragraph, ...], tuple[Paragraph, ...], dict[str, Part]]:
        """The text; the exact text, if that differs; and the terms that the text uses."""
        view = view_of(self.pack, self.exact)
        text = tuple(write(view))
        self.terms_used |= view.voice.terms
        exact = self.exactly(write) if view.voice.used_own_words else ()
        return text, exact if exact != text else (), view.voice.terms

    def exactly(self, write: Write) -> tuple[Paragraph, ...]:
        """With the parts that are too large to write out, and that the chart has no term for."""
        view = view_of(self.pack, exact=True)
        text, said = list(write(view)), set(self.pack.terms)
        while unsaid := [part for name, part in view.voice.terms.items() if name not in said]:
            for part in unsaid:
                text += under(f"{view.voice.title(part)}:", term_paragraphs(view, part))
                said.add(part.name)
        return tuple(text)

    def notes(self, lines: Lines) -> tuple[str, ...]:
        return tuple(line.text for line in lines.said("note") if not self.pack.is_stale(line))

    def prose(self, lines: Lines, around: Sequence[Paragraph] | None = ()) -> tuple[Paragraph, ...]:
        """The `text` lines, before or after the rule's wording as they were written. With None, only those before."""
        texts = [line for line in lines.said("text") if not self.pack.is_stale(line)]
        first = min((each.at[:2] for each in (*lines.clauses, *lines.said("says"))), default=None)
        before = [line.text for line in texts if first is None or line.at[:2] < first]
        after = [] if around is None else [line.text for line in texts[len(before) :]]
        return *prose_paragraphs(before), *(around or ()), *prose_paragraphs(after)

    @cached_property
    def _gone(self) -> set[str]:
        """The rules that an overlay has taken away, which then go unsaid wherever they were named."""
        return {name for kind, name in self.pack.changed if kind == "rule" and name not in self.pack.rules}

    def house_rule(self, declaration: Declaration) -> str:
        """A rule is house-ruled too when a number, a named part or a ruling that it uses is."""
        if not self.pack.changes:
            return ""
        keys = [
            (kind_of(declaration), declaration.name),
            ("switch", declaration.name),
            *used_declarations(self.pack, declaration),
            *(("rule", each.name) for each in walk(declaration) if isinstance(each, Name) and each.name in self._gone),
        ]
        return next((self.pack.changed[key].by for key in keys if key in self.pack.changed), "")

    def rule(self, rule: Rule) -> Entry:
        behaviour = self.pack.meaning.behaviour(rule.name)
        text, exact, used = self.written(lambda view: rule_paragraphs(view, behaviour))
        terms, todo = {}, list(used.values())
        for part in todo:
            if part.name not in terms:
                terms[part.name] = self.term(part)
                todo += self._terms[part.name][1].values()
        lines = sort_lines(behaviour.own_lines)
        picture = next(iter(lines.said("picture")), None)
        footnotes = [self.footnote(tag) for tag in map(self.pack.tags.__getitem__, rule.tags) if tag.code]
        fields, view = self.pack.meaning.cards.get(rule.name, {}).items() if rule.copies else (), view_of(self.pack)
        return Entry(
            rule.name,
            rule.title + "".join(each.title for each in footnotes),
            english.row_key(rule),
            tuple(tag for tag in rule.tags if not self.pack.tags[tag].code),
            " ".join(line.text for line in lines.said("flavour")),
            self.prose(lines, text),
            self.notes(lines),
            tuple((english.capitalised(english.spaced(name)), value_text(view, value)) for name, value in fields),
            terms=(*footnotes, *terms.values()),
            label=("Option, switched on" if rule.switched_on else "Option") if rule.kind == "option" else "",
            mark=Lexicon(self.pack).mark(rule),
            house_rule=self.house_rule(rule),
            picture=picture.text if picture else "",
            picture_beside=picture.at.file if picture else "",
            exact=exact,
            diagram=lines.diagram,
            copies=rule.copies or 1,
        )

    def tag(self, tag: Rule) -> Entry:
        lines = self.pack.meaning.tag_lines[tag.name]
        text, exact, _ = self.written(lambda view: shared_paragraphs(view, tag, lines))
        title, notes = tag_title(self.pack, tag.name), self.notes(sort_lines(lines))
        text = self.prose(sort_lines(lines), text)
        return Entry(tag.name, title, paragraphs=text, notes=notes, house_rule=self.house_rule(tag), exact=exact)

    def footnote(self, tag: Rule) -> Entry:
        """Its title is its mark. Its own words come first, unless they have gone stale."""
        found = self.tag(tag)
        if self.pack.is_stale(tag) or (self.exact and found.paragraphs):
            return replace(found, title=tag.code)
        words = (Paragraph("", english.sentence(tag.title)),)
        return replace(found, title=tag.code, paragraphs=(*words, *found.paragraphs))

    def term(self, part: Part) -> Entry:
        if part.name not in self._terms:
            text, exact, used = self.written(lambda view: term_paragraphs(view, part))
            title, mark = view_of(self.pack, self.exact).voice.title(part), Lexicon(self.pack).mark(part)
            entry = Entry(part.name, title, paragraphs=text, mark=mark, house_rule=self.house_rule(part), exact=exact)
            self._terms[part.name] = entry, used
        return self._terms[part.name][0]

    def member(self, member: Member, shown: tuple[str, ...]) -> Entry:
        thing, view = self.pack.collections[member.collection], view_of(self.pack, self.exact)
        given = {each.name: each.value for each in self.pack.meaning.members[member.name].values}
        values, variables = [], self.pack.meaning.things[thing.name].fields
        for variable in filter(None, map(thing.field, shown)) if shown else thing.fields:
            value = given.get(variable.name) or variables[variable.name].starts
            heading = (
                variable.says.text
                if variable.says and "{" not in variable.says.text and variable.type != t.YES_NO
                else english.spaced(variable.name)
            )
            words = {name: value_text(view, each) for name, each in given.items() if each != variables[name].starts}
            words["value"] = value_text(view, value) if value else "?"
            # Wording that names a field which this member leaves alone is not for it.
            shows = [each.says.text for each in variable.phrases if each.verb == "show"]
            template = next((each for each in shows if words.keys() >= set(names_in(each))), "{value}")
            values.append((english.capitalised(heading), fill(template, words.__getitem__)))
        return Entry(
            member.name,
            english.capitalised(member.title),
            flavour=member.flavour,
            values=tuple(values),
            mark=view.lexicon.mark(member),
            house_rule=self.house_rule(member),
            picture=member.picture,
            picture_beside=member.at.file,
        )

    def sequence(self, sequence: PlaySequence) -> tuple[Entry, ...]:
        items, found = items_of(sequence), []
        numbers = {item.start: number for number, item in enumerate(items, 1)}
        for number, item in enumerate(items, 1):
            text, exact, _ = self.written(partial(item_paragraphs, item=item, numbers=numbers))
            name, title = (item.step.name, item.step.title) if item.step else (str(number), item.heading)
            change = self.pack.changed.get(("sequence", sequence.name))
            by = change.by if change and any(line.at.file == change.at.file for line in item.lines) else ""
            found.append(Entry(name, title, str(number), paragraphs=text, house_rule=by, exact=exact))
        if sequence.watched:
            text, exact, _ = self.written(partial(watched_paragraphs, sequence=sequence))
            found.append(Entry("0", "After every step", paragraphs=text, exact=exact))
        return tuple(found)

    def ruling(self, ruling: Ruling) -> Entry:
        chosen = [Paragraph("", each.words) for each in ruling.readings if each.name == ruling.reading]
        others = [Paragraph("Other reading:", each.words) for each in ruling.readings if each.name != ruling.reading]
        why = [Paragraph("Why:", ruling.reason)] if ruling.reason and ruling.reading == ruling.default else []
        return Entry(ruling.name, ruling.title, paragraphs=(*chosen, *why, *others), house_rule=self.house_rule(ruling))
