"""A pack's pages, as MkDocs takes them: Markdown for the headings, which search goes by, and HTML for the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from rulecard.analysis import changelog
from rulecard.analysis.diff import chance_text, differences
from rulecard.analysis.odds import chances_by_name
from rulecard.game.description import describe
from rulecard.language.shelf import Shelf
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import Printout
from rulecard.publish.print.chart import Arranger, Group, Row
from rulecard.publish.print.settings import Settings
from rulecard.publish.site.excerpts import Excerpts
from rulecard.publish.site.highlighting import highlighted
from rulecard.publish.templates import environment
from rulecard.wording.book import Book, Section, book_of
from rulecard.wording.escapes import escape_markdown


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
        self.templates = environment("site/pages")
        self.templates.filters |= {"highlighted": highlighted, "md": lambda text: Markup(escape_markdown(text))}
        by_table = map(chances_by_name, pack.tables.values())
        chances = {name: chance_text(chance) for each in by_table for name, chance in each.items()}
        self.templates.globals |= {"chart": self.chart, "chances": chances, "about": self._about}

    def all(self) -> list[Page]:
        """In the order of the menu, with the front page first."""
        own = [each for each in self.groups if each.kind not in ("terms", "rulings")]
        own += [each for each in self.groups if each.kind == "rulings"]
        rules = [self._page(self._path(group), group.title, "rules", group=group) for group in own]
        terms = [self.tags] * bool(self.tags.rows) + [each for each in self.groups if each.kind == "terms"]
        described = describe(self.pack)
        rest = [self._page("glossary", "Glossary", groups=terms, described=described)]
        rest *= bool(terms or described["moments"] or described["facts"])
        if self.pack.changes:
            rest.insert(0, self._page("changes", "House rules", changes=list(self._changes())))
        if self.shelf.texts:
            rest.append(self._page("source", "Rule text", files=self.shelf.texts))
        tools = [self._page("play", "Play"), self._page("playground", "Playground")]
        return [self._page("index", "Overview", contents=[*rules, *rest]), *tools, *rules, *rest]

    def _page(self, path: str, title: str, template: str = "", **values: Any) -> Page:
        return Page(f"{path}.md", title, self.templates.get_template(f"{template or path}.html").render(values))

    def _path(self, group: Group) -> str:
        return "rulings" if group.kind == "rulings" else f"rules-{group.anchor}"

    def _about(self, group: Group, row: Row) -> dict[str, Any]:
        pack = self.pack
        kinds: dict[str, Any] = {"list": pack.members, "order": pack.moments, "rulings": pack.rulings}
        named = pack.tags if group.kind == "tags" else kinds.get(group.kind, pack.rules)
        declaration: Declaration | None = named.get(row.name)
        if group.kind == "terms":
            declaration = pack.definitions.get(row.name) or pack.actions[row.name]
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
