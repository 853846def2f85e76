"""HTML as plain text, or as lines and tables."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from rulecard.exchange.grids import Grid, Line, Merge, Piece, Record, with_merges_filled

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCK_NAMES = "p br div li ul ol dl dt dd hr pre tr table blockquote section article summary"
_OTHER_NAMES = """a b i u s em strong span sup sub small big code font img td th mark del ins center abbr cite kbd
    tbody thead tfoot col colgroup html head body details figure figcaption"""
_BLOCKS, _OTHER_TAGS = {*_HEADINGS, *_BLOCK_NAMES.split()}, set(_OTHER_NAMES.split())
_UNSHOWN = {"script", "style", "title", "template"}
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BOLD_END = "\0"  # no text holds one
# Some versions of the parser fail on these, or take quadratic time.
_OPENS_NO_TAG = re.compile(r"<(?!!--|(?!!\[)[^<>]*>)")


@dataclass
class _Table:
    start: tuple[int, int]
    records: list[Record] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    covered: dict[int, int] = field(default_factory=dict)  # by column, the last row that a merged cell reaches
    in_cell: bool = False


class _Text(HTMLParser):
    """Gathers the words, with a line break between blocks. What only looks like a tag, as `<name>` does, is text."""

    def __init__(self, html: str, is_page: bool = False) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.open: set[str] = set()
        self.is_page = is_page
        self.source = _OPENS_NO_TAG.sub("&lt;", html)
        self.feed(self.source)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open.add(tag)
        self._pass(tag, self.get_starttag_text() or "")
        if tag == "img":
            self.handle_data(dict(attrs).get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        self.open.discard(tag)
        self._pass(tag, f"</{tag}>")
        if tag in ("b", "strong"):
            self.parts.append(_BOLD_END)

    def _pass(self, tag: str, typed: str) -> None:
        if tag in _BLOCKS or tag in ("td", "th"):
            self.parts.append("\n" if tag in _BLOCKS else " ")
        elif tag not in _OTHER_TAGS | _UNSHOWN and not self.is_page:
            self.parts.append(typed)
        elif tag in ("b", "strong") and tag in self.open:
            self.parts.append(_BOLD_END)

    def handle_data(self, data: str) -> None:
        if self.open.isdisjoint(_UNSHOWN):
            text = data.translate(_SUPERSCRIPT) if "sup" in self.open and data.isdecimal() else data
            self.parts.append(text if "pre" in self.open else text.replace("\n", " "))

    def take(self) -> str:
        text, self.parts = "".join(self.parts), []
        return "\n".join(filter(None, map(_with_lead_apart, text.split("\n"))))


def _with_lead_apart(paragraph: str) -> str:
    """Bold words that open a row are its title, and so a paragraph of their own."""
    parts = paragraph.split(_BOLD_END)
    for index in range(1, min(len(parts) - 1, 4), 2):
        before, bold, after = "".join(parts[:index]), parts[index].rstrip(), "".join(parts[index + 1 :])
        has_words = re.search(r"[^\W\d]", re.sub(r"\b(?:or|to|more|less)\b", "", bold))
        set_off = bold.endswith((".", ":", "!")) or re.match(r" ?[:.–—]| - | [A-Z]", after)
        if has_words and set_off and not re.search(r"[^\W\d]", before):
            return f"{before}{bold}\n{after.strip()}".strip()
    return "".join(parts).strip()


class _Page(_Text):
    def __init__(self, html: str, file: str, is_page: bool) -> None:
        self.file = file
        self.pieces: list[Piece] = []
        self.tables: list[_Table] = []  # those that are open, the innermost last
        self.extents: list[tuple[tuple[int, int], tuple[int, int]]] = []
        self.lists: list[int | None] = []  # the next number of each open list
        self.line = Line(1, "")
        super().__init__(html, is_page)
        while self.tables:
            self.handle_endtag("table")
        self._end_text()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {name: int(value) for name, value in attrs if value and value.isdecimal() and len(value) < 6}
        table = self.tables[-1] if self.tables else None
        if tag == "table" or (tag == "tr" and not table):
            self._end_text()
            self.tables.append(table := _Table(self.getpos()))
        if table and tag in ("tr", "td", "th"):
            self._end_text()
            if tag == "tr" or not table.records:
                table.records.append(Record(self.getpos()[0], []))
            if tag != "tr":
                _open_cell(table, numbers.get("rowspan") or 1, min(numbers.get("colspan") or 1, 1_000))
        elif tag in ("h1", "h2") or (tag in _BLOCKS and not (table and table.in_cell)):  # a table may lay out a page
            self._end_text()
            self._open_block(tag, numbers)
        else:
            super().handle_starttag(tag, attrs)

    def _open_block(self, tag: str, numbers: dict[str, int]) -> None:
        self.open.add(tag)
        if tag in ("ol", "ul"):
            self.lists.append(numbers.get("start", 1) if tag == "ol" else None)
        elif tag == "li" and self.lists and (number := self.lists[-1]) is not None:
            self.lists[-1] = (number := numbers.get("value", number)) + 1
            self.line = Line(0, f"{number}. ")
        elif tag == "li" or tag in _HEADINGS:
            self.line = Line(0, "", heading=tag != "li", bullet="•" if tag == "li" else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and self.tables:
            self._end_text()
            table = self.tables.pop()
            records = with_merges_filled(table.records, table.merges, self.file)
            self.pieces += [Grid.of(self.file, None, records)] if records else []
            self.extents += [] if self.tables else [(table.start, self.getpos())]
        elif tag in ("td", "th") or (tag in _BLOCKS and not (self.tables and self.tables[-1].in_cell)):
            self._end_text()
            self.open.discard(tag)
            if tag in ("ol", "ul") and self.lists:
                self.lists.pop()
            if tag in ("p", "ol", "ul") and (self.is_page or self.tables):
                self.pieces.append(Line(self.getpos()[0], ""))
        else:
            super().handle_endtag(tag)

    def handle_data(self, data: str) -> None:
        if not self.line.number and data.strip():
            self.line = self.line._replace(number=self.getpos()[0] + data[: -len(data.lstrip())].count("\n"))
        super().handle_data(data)

    def _end_text(self) -> None:
        text = self.take()
        if self.tables and (table := self.tables[-1]).in_cell:
            table.records[-1].cells[-1], table.in_cell = " ".join(filter(None, text.split(" "))), False
        elif text and (self.is_page or self.tables):
            texts = (
                text.split("\n") if "pre" in self.open else [self.line.text + " ".join(filter(None, text.split(" ")))]
            )
            self.pieces += [self.line._replace(text=each) for each in texts]
        if text:
            self.line = Line(0, "")


def _open_cell(table: _Table, height: int, width: int) -> None:
    row, cells = len(table.records) - 1, table.records[-1].cells
    while table.covered.get(len(cells), -1) >= row:
        cells.append("")
    if height > 1 or width > 1:
        table.merges.append(Merge(row, len(cells), height, width))
        table.covered |= dict.fromkeys(range(len(cells), min(len(cells) + width, 1_000)), row + height - 1)
    cells.append("")
    table.in_cell = True


def html_text(html: str) -> str:
    return _Text(html).take() if "<" in html or "&" in html else html.strip()


def html_pieces(html: str, file: str) -> list[Piece]:
    return _Page(html, file, is_page=True).pieces


def html_tables(text: str, file: str) -> tuple[list[Piece], str]:
    """The HTML tables in a text of another kind, and that text with blank lines in their place."""
    page = _Page(text, file, is_page=False)
    lines = page.source.split("\n")
    for (top, left), (bottom, right) in reversed(page.extents):
        after = lines[bottom - 1][right:].partition(">")[2]
        lines[top - 1 : bottom] = f"{lines[top - 1][:left]} {chr(10) * (bottom - top)}{after}".split("\n")
    return page.pieces, "\n".join(lines)
