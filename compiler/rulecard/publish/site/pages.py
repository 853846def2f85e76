"""A pack's pages, as MkDocs takes them: Markdown for the headings, which search goes by, and HTML for the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup, escape

from rulecard.analysis import changelog
from rulecard.analysis.diff import chance_text, differences
from rulecard.analysis.odds import chances_by_name
from rulecard.language.shelf import Shelf
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import Printout
from rulecard.publish.glossary.entries import Sample
from rulecard.publish.glossary.sections import glossary
from rulecard.publish.print.chart import Arranger, Group, Row
from rulecard.publish.print.settings import Settings
from rulecard.publish.site.amendments import restated
from rulecard.publish.site.excerpts import Excerpts
from rulecard.publish.site.highlighting import highlighted
from rulecard.publish.templates import environment
from rulecard.wording import english
from rulecard.wording.book import Book, Section, book_of
from rulecard.wording.escapes import escape_markdown

_MOST_MEANINGS = 3
_ONLY_IN_GLOSSARY = ("moment", "fact", "thing", "scale", "period", "condition", "value", "action")
_NUMBERED = re.compile(r"(\b[A-Z][a-z]+ )?\b\d+-\d+[A-Z]?\b")


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    text: str = field(repr=False)


class Pages:
    def __init__(self, pack: Pack, shelf: Shelf) -> None:
        self.pack, self.shelf, self.excerpts = pack, shelf, Excerpts(pack, shelf.texts)
        book = book_of(pack)
        arranger = Arranger(pack, book, Settings())
        self.groups = [arranger.group(section) for section in _every_section(pack, book)]
        self.tags, self.chart = arranger.tags(), arranger.chart(self.groups)
        self.glossary, self.is_term = glossary(pack), arranger.is_term
        self.templates = environment("site/pages")
        self.templates.filters |= {
            "highlighted": highlighted,
            "unbroken": _unbroken,
            "placed": Sample.placed,
            "md": lambda text: Markup(escape_markdown(text)),
        }
        by_table = map(chances_by_name, pack.tables.values())
        chances = {name: chance_text(chance) for each in by_table for name, chance in each.items()}
        self.templates.globals |= {"chart": self.chart, "chances": chances, "about": self._about}
        self.templates.globals["has_text"] = lambda table: bool(self.excerpts.text_at(pack.tables[table].at))
        self.templates.globals |= {
            "passages": environment("print")
            .get_template("passages.html")
            .make_module({"typeset": self.templates.filters["unbroken"]}),
            "terms": {
                row.name: f"{self._path(group)}.html#{row.anchor}"
                for group, row in self._rows()
                if self.is_term(group, row)
            },
        }

    def all(self) -> list[Page]:
        """In the order of the menu, with the front page first."""
        own = [each for each in self.groups if each.kind not in ("terms", "rulings")]
        own += [each for each in self.groups if each.kind == "rulings"]
        rules = [self._page(self._path(group), group.title, "rules", group=group) for group in own]
        terms = [each for each in (self.tags, *self.groups) if self._path(each) == "glossary" and each.rows]
        rest = []
        if terms or self.glossary:
            rest.append(self._page("glossary", "Glossary", groups=terms, sections=self.glossary))
        if self.pack.changes:
            rest.insert(0, self._page("changes", "House rules", changes=list(self._changes())))
        if self.shelf.texts:
            rest.append(self._page("source", "Rule text", files=self.shelf.texts))
        has_glossary = any(page.path == "glossary.md" for page in rest)
        tools = [self._page("play", "Play"), self._page("playground", "Playground", has_glossary=has_glossary)]
        return [self._page("index", "Overview", contents=[*rules, *rest]), *tools, *rules, *rest]

    def changes_by_anchor(self) -> dict[str, list[str]]:
        """What "Change this rule" puts in the editor."""
        found = {row.anchor: self._declaration(group, row) for group, row in self._rows()}
        found |= {each.anchor: self.pack.tables[each.name] for each in self.groups if each.grid or each.modifiers}
        blocks = {anchor: restated(each, self.pack, self.excerpts) for anchor, each in found.items() if each}
        return {anchor: each for anchor, each in blocks.items() if each}

    def meanings(self) -> dict[str, list[tuple[str, str]]]:
        """For each name in lower case: what it means, and the page that says more."""
        found: dict[str, list[tuple[str, str]]] = {}
        for name, words, address in self._meanings():
            found.setdefault(name.lower(), []).append((words, address))
        return {name: each[:_MOST_MEANINGS] for name, each in found.items()}

    def _meanings(self) -> Iterator[tuple[str, str, str]]:
        entries = [entry for section in self.glossary for entry in section.entries if entry.kind in _ONLY_IN_GLOSSARY]
        for entry in entries:
            words = f"{english.indefinite(entry.kind)}: {entry.words}"
            yield entry.name, words, f"glossary.html#{entry.kind}.{entry.name}"
        for group in (each for each in self.groups if each.kind == "table"):
            yield group.name, f"a table: {group.title}", f"{self._path(group)}.html"
        for group, row in self._rows():
            if group.kind != "order":
                words = f"{row.roll} {row.title}".strip()
                yield row.name, f"{words}, under {group.title}", f"{self._path(group)}.html#{row.anchor}"
        for entry in entries:
            for each in entry.details:
                words = f"a {each.kind} of {entry.name}: {each.words}"
                yield each.name, words, f"glossary.html#{entry.kind}.{entry.name}"

    def _rows(self) -> Iterator[tuple[Group, Row]]:
        return ((group, row) for group in (*self.groups, self.tags) for row in group.rows)

    def _page(self, path: str, title: str, template: str = "", **values: Any) -> Page:
        return Page(f"{path}.md", title, self.templates.get_template(f"{template or path}.html").render(values))

    def _path(self, group: Group) -> str:
        if group.kind in ("terms", "tags"):
            return "glossary"
        return "rulings" if group.kind == "rulings" else f"rules-{group.anchor}"

    def _declaration(self, group: Group, row: Row) -> Declaration | None:
        pack = self.pack
        if self.is_term(group, row):
            return pack.definitions.get(row.name) or pack.actions[row.name]
        if group.kind == "sequence":
            return pack.sequence
        kinds: dict[str, Any] = {
            "list": pack.members,
            "order": pack.moments,
            "rulings": pack.rulings,
            "tags": pack.tags,
            "setup": {},
        }
        declaration: Declaration | None = kinds.get(group.kind, pack.rules).get(row.name)
        return declaration

    def _about(self, group: Group, row: Row) -> dict[str, Any]:
        declaration = self._declaration(group, row)
        return {
            "source": self.excerpts.source(declaration) if declaration else [],
            "examples": self.excerpts.examples(row.name) if group.kind in ("table", "rules", "rulings") else [],
        }

    def _changes(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each under its section. A compiled pack knows which rules were changed, but not how."""
        if self.shelf.base:
            for each in differences(self.shelf.base, self.pack):
                yield each.section, changelog.headline(each), list(changelog.details(each))
            return
        for group in self.groups:
            yield from ((group.title, f"{row.roll} {row.title}".strip(), []) for row in group.rows if row.house_rule)
        yield from (("Removed", name, []) for name in self.chart.removed)


def _unbroken(text: str) -> Markup:
    """Keeps a number such as "Table 5-2" on one line."""
    return Markup(_NUMBERED.sub(r'<span class="unbroken">\g<0></span>', str(escape(text))))


def _every_section(pack: Pack, book: Book) -> Iterator[Section]:
    """Those of the chart, and then whatever the pack leaves off its chart."""
    yield from (section for section in book.chart if section.kind != "grid")
    shown = {(section.kind, entry.name) for section in book.chart for entry in section.entries}
    shown |= {("table", name) for kind, name in shown if kind == "rules"}
    kinds = {section.kind for section in book.chart}
    unarranged = replace(pack, declarations=tuple(each for each in pack.declarations if not isinstance(each, Printout)))
    for section in book_of(unarranged).chart:
        entries = tuple(entry for entry in section.entries if (section.kind, entry.name) not in shown)
        if entries and (section.kind in ("table", "rules") or section.kind not in {*kinds, "list"}):
            yield replace(section, entries=entries)
