"""A pack's book, arranged for templates: anchors, badges, colours and columns. Every format prints this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from rulecard.game.positions import position_of
from rulecard.model.pack import Pack
from rulecard.publish.print.diagrams import Drawing, drawing_of
from rulecard.publish.print.palette import palette
from rulecard.publish.print.settings import Settings
from rulecard.wording.book import Book, Section
from rulecard.wording.charts import GridText
from rulecard.wording.entries import Entry
from rulecard.wording.paragraphs import Paragraph, Passage, Span
from rulecard.wording.plain import run_on

HOUSE_MARK = "◆"
BADGE_STYLES = 6
DEEPEST_LIST = 7

_SHORT_VALUE, _SHORT_HEADING, _MOST_STATS = 7, 14, 6
_ROLL_HEADINGS = {"sequence": "Step"}


@dataclass(frozen=True)
class Badge:
    name: str
    title: str
    style: int  # a shape and a fill, not a colour, so that it survives greyscale


@dataclass(frozen=True)
class Row:
    name: str
    anchor: str
    title: str
    roll: str
    spans: tuple[tuple[int | None, int | None], ...]
    badges: tuple[Badge, ...]
    flavour: str
    paragraphs: tuple[Paragraph, ...]
    notes: tuple[str, ...]
    stats: tuple[str, ...]  # under the headings of its group
    label: str
    mark: str
    house_rule: str  # the words to print, or ""
    exact: tuple[Paragraph, ...]  # the derived wording, if the paragraphs are not that already
    diagram: Drawing | None


@dataclass(frozen=True)
class Group:
    """A section of the book; or, of the kind "tags", its legend in full."""

    kind: str
    name: str
    anchor: str
    title: str
    dice: str
    intro: tuple[Paragraph, ...]
    notes: tuple[str, ...]
    house_rule: str
    headings: tuple[str, ...]  # of the stats
    text_heading: str  # for a list whose rows' text is one and the same field, or ""
    rows: tuple[Row, ...]
    across: tuple[str, ...]  # the names of a grid's columns
    down: tuple[str, ...]
    colours: dict[str, str]
    has_lists: bool  # in the text of any row
    grid: GridText | None = None  # of a table, whose rows are then its key
    modifiers: tuple[Paragraph, ...] = ()
    footnotes: tuple[Paragraph, ...] = ()
    is_deck: bool = False
    is_small: bool = False  # it suits half the width of a page, and so does a neighbour
    roll_heading: str = "Roll"


@dataclass(frozen=True)
class Chart:
    title: str
    version: str
    based_on: tuple[str, ...]
    credits: tuple[str, ...]
    notes: tuple[str, ...]
    removed: tuple[str, ...]
    badges: tuple[Badge, ...]
    marks: tuple[Paragraph, ...]  # each mark, as the lead, and what it means
    groups: tuple[Group, ...]
    colours: dict[str, str]
    terms: dict[str, str]  # by each term's name, the link to its row


def chart_of(pack: Pack, book: Book, settings: Settings) -> Chart:
    """The tags are explained straight after the first tables that bear them."""
    arranger = Arranger(pack, book, settings)
    groups = [_with_text_heading(arranger.group(section)) for section in book.chart]
    if book.tags:
        tagged = [any(row.badges for row in group.rows) for group in groups]
        after = next((at for at in range(1, len(groups)) if tagged[at - 1] and not tagged[at]), len(groups))
        groups.insert(after, arranger.tags())
    small = [False, *map(_is_small, groups), False]
    return arranger.chart(
        [replace(each, is_small=small[at + 1] and (small[at] or small[at + 2])) for at, each in enumerate(groups)]
    )


def _is_small(group: Group) -> bool:
    def length(row: Row) -> int:
        return len(" ".join([row.title, row.flavour, *map(str, row.paragraphs), *row.notes]))

    if group.kind not in ("table", "list") or group.has_lists or group.text_heading or len(group.headings) > 4:
        return False
    if grid := group.grid:
        cells = (*(cell for line in grid.lines for cell in line.cells), *" ".join(grid.headings).split())
        if len(grid.lines) > 12 or (max(map(len, cells)) + 1) * len(grid.headings) > 48:
            return False
    around = " ".join([group.title, *map(str, (*group.intro, *group.modifiers, *group.footnotes)), *group.notes])
    is_plain = not any(row.badges or row.diagram or len(row.roll) > 12 or length(row) > 200 for row in group.rows)
    return is_plain and len(group.rows) <= 12 and len(group.title) <= 30 and len(around) <= 400


class Arranger:
    """Arranges one document, within which it keeps anchors unique."""

    def __init__(self, pack: Pack, book: Book, settings: Settings, diagrams: bool = True) -> None:
        self.pack, self.book, self.diagrams = pack, book, diagrams
        self.colour = settings.colour or book.colour
        self.badges = {tag.name: Badge(tag.name, tag.title, at % BADGE_STYLES) for at, tag in enumerate(book.tags)}
        self.overlays = tuple(dict.fromkeys(change.by for change in pack.changes))
        self.variants = {name: at for at, name in enumerate(pack.tables)}
        self.taken: Counter[str] = Counter()

    def chart(self, groups: Sequence[Group]) -> Chart:
        book = self.book
        marks = [Paragraph(mark, meaning) for mark, meaning in book.marks]
        if self.overlays:
            marks.append(Paragraph(HOUSE_MARK, f"Added or changed by {'; '.join(self.overlays)}"))
        return Chart(
            book.title,
            book.version,
            tuple(f"“{title}”" for title in book.based_on),
            book.credits,
            book.notes,
            book.removed,
            tuple(self.badges.values()),
            tuple(marks),
            tuple(groups),
            palette(self.colour),
            {row.name: f"#{row.anchor}" for group in groups for row in group.rows if self.is_term(group, row)},
        )

    def is_term(self, group: Group, row: Row) -> bool:
        """A pack may show a term among its rules."""
        is_placed = group.kind == "rules" and row.name in self.pack.terms and row.name not in self.pack.rules
        return group.kind == "terms" or is_placed

    def group(self, section: Section) -> Group:
        columns = _stat_columns(section.entries)
        return Group(
            section.kind,
            section.name,
            self._anchor(section.name),
            section.title,
            section.dice,
            shallow(section.intro),
            section.notes,
            self._house_rule(section.house_rule),
            tuple(section.entries[0].values[at][0] for at in columns),
            "",
            tuple(self._row(section, entry, columns) for entry in section.entries),
            tuple(ascii_uppercase[: section.columns]),
            tuple(str(number) for number in range(1, section.rows + 1)),
            palette(self.colour, self.variants.get(section.name, 0)),
            any(each.body and each.body.items for entry in section.entries for each in entry.paragraphs),
            section.grid,
            shallow(section.modifiers),
            shallow(section.footnotes),
            section.is_deck,
            roll_heading="Key"
            if section.grid
            else "Copies"
            if section.is_deck
            else _ROLL_HEADINGS.get(section.kind, "Roll"),
        )

    def tags(self) -> Group:
        group = self.group(Section("rules", "tags", "Tags", self.book.tags))
        return replace(
            group, kind="tags", rows=tuple(replace(row, badges=(self.badges[row.name],)) for row in group.rows)
        )

    def _row(self, section: Section, entry: Entry, columns: list[int]) -> Row:
        rolls = (
            self.pack.rules[entry.name].rolls if entry.roll and section.kind == "table" and not section.is_deck else ()
        )
        spans = tuple((span.low, span.high) for span in rolls)
        lowest = min((high or 0 if low is None else low for low, high in spans), default=None)
        long_values = (Paragraph(f"{each[0]}:", each[1]) for at, each in enumerate(entry.values) if at not in columns)
        paragraphs = shallow(run_on(entry.paragraphs) if section.kind == "table" else entry.paragraphs)
        position = position_of(self.pack, entry.diagram, entry.name) if entry.diagram and self.diagrams else None
        return Row(
            entry.name,
            self._anchor(f"{section.name}-{entry.name if lowest is None else lowest}"),
            entry.title,
            entry.roll,
            spans,
            tuple(self.badges[tag] for tag in entry.tags),
            entry.flavour,
            (*long_values, *(paragraphs or (Paragraph("", note) for note in entry.notes))),
            entry.notes if entry.paragraphs else (),  # where notes are all the text, they are no aside
            tuple(entry.values[at][1] for at in columns),
            entry.label,
            entry.mark,
            self._house_rule(entry.house_rule),
            shallow(entry.exact),
            drawing_of(position) if position else None,
        )

    def _house_rule(self, overlay: str) -> str:
        if not overlay:
            return ""
        return f"{HOUSE_MARK} House rule" + (f": {overlay}" if len(self.overlays) > 1 else "")

    def _anchor(self, wanted: str) -> str:
        self.taken[wanted] += 1
        return wanted if self.taken[wanted] == 1 else f"{wanted}.{self.taken[wanted]}"


def _with_text_heading(group: Group) -> Group:
    """A lead that every row of a list would repeat goes once at the head of its column."""
    leads = {tuple(paragraph.lead for paragraph in row.paragraphs) for row in group.rows}
    if not group.headings or len(leads) != 1 or len(lead := leads.pop()) != 1:
        return group
    rows = tuple(replace(row, paragraphs=(replace(row.paragraphs[0], lead=""),)) for row in group.rows)
    return replace(group, text_heading=lead[0].removesuffix(":"), rows=rows)


def shallow(paragraphs: Sequence[Paragraph]) -> tuple[Paragraph, ...]:
    """Lists that are nested deeper than a page can indent, or Typst can read, run on as text."""

    def cut(passage: Passage, depth: int) -> Passage:
        if passage.items and depth == DEEPEST_LIST:
            return Passage((Span(passage.flattened()),), label=passage.label)
        return replace(passage, items=tuple(cut(item, depth + 1) for item in passage.items))

    return tuple(replace(each, body=cut(each.body, 0)) if each.body else each for each in paragraphs)


def _stat_columns(entries: tuple[Entry, ...]) -> list[int]:
    """Which of a list's fields are short enough for a column or a box. The others are printed as sentences."""
    return [
        at
        for at, (heading, _) in enumerate(entries[0].values if entries else ())
        if len(heading) <= _SHORT_HEADING and all(len(entry.values[at][1]) <= _SHORT_VALUE for entry in entries)
    ][:_MOST_STATS]
