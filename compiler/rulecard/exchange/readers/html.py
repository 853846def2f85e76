"""HTML as plain text, or as lines, of which the rows of its tables have cells."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from rulecard.exchange.grids import Line, Merge, fill_merges, line_of

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCK_NAMES = "p br div li ul ol dl dt dd hr pre blockquote section article summary"
_OTHER_NAMES = """a i u s em span sup sub small big code font img mark del ins center abbr cite kbd
    tbody thead tfoot col colgroup html head body details figure figcaption"""
_UNSHOWN, _TABLE_PARTS = {"script", "style", "title", "template"}, {"table", "tr", "td", "th"}
_BLOCKS, _OTHER_TAGS = {*_HEADINGS, *_BLOCK_NAMES.split()}, {*_UNSHOWN, *_OTHER_NAMES.split()}
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BOLD = "\0"  # at each end of bold words; no text holds one
# Some versions of the parser fail on these, or take quadratic time.
_OPENS_NO_TAG = re.compile(r"<(?!!--|(?!!\[)[^<>]*>)")


@dataclass
class _Table:
    rows: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # of the line on which each row starts
    merges: list[Merge] = field(default_factory=list)
    covered: dict[int, int] = field(default_factory=dict)  # by column, the last row that a merged cell reaches

    def add_cell(self, height: int, width: int) -> list[str]:
        """Returns the row, which ends in the new cell."""
        row, cells = len(self.rows) - 1, self.rows[-1]
        while self.covered.get(len(cells), -1) >= row:
            cells.append("")
        if height > 1 or width > 1:
            self.merges.append((row, len(cells), height, width))
            self.covered |= dict.fromkeys(range(len(cells), min(len(cells) + width, 1_000)), row + height - 1)
        cells.append("")
        return cells


class Html(HTMLParser):
    """Unless this is a whole page, what only looks like a tag, as `<name>` does, is text, and spaces are kept."""

    def __init__(self, html: str, file: str, is_page: bool = False) -> None:
        super().__init__()
        self.file, self.is_page = file, is_page
        self.lines: list[Line] = []
        self.line, self.parts = Line(0), list[str]()  # the one that is being read, and its text so far
        self.row: list[str] = []  # inside a cell, the row that ends in it
        self.open: set[str] = set()
        self.tables: list[_Table] = []  # those that are open, the innermost last
        self.lists: list[int | None] = []  # the next number of each open list
        self.feed(_OPENS_NO_TAG.sub("&lt;", html))
        self.close()
        while self.tables:
            self.handle_endtag("table")
        self._end_text()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        numbers = {name: int(value) for name, value in attrs if value and value.isdecimal() and len(value) < 6}
        self._pass(tag, self.get_starttag_text() or "")
        self.open.add(tag)
        if tag == "table" or (tag in _TABLE_PARTS and not self.tables):
            self.tables.append(_Table())
        if tag == "tr" or (tag in ("td", "th") and not self.tables[-1].rows):
            self.tables[-1].rows.append([])
            self.tables[-1].numbers.append(self.getpos()[0])
        if tag in ("td", "th"):
            self.row = self.tables[-1].add_cell(numbers.get("rowspan") or 1, min(numbers.get("colspan") or 1, 1_000))
        elif tag in ("ol", "ul"):
            self.lists.append(numbers.get("start", 1) if tag == "ol" else None)
        elif tag == "li" and self.lists and (number := self.lists[-1]) is not None:
            self.lists[-1] = (number := numbers.get("value", number)) + 1
            self.line = Line(0, f"{number}. ")
        elif tag == "li" or tag in _HEADINGS:
            self.line = Line(0, heading=tag != "li", bullet="•" if tag == "li" else "")
        elif tag == "img":
            self.handle_data(dict(attrs).get("alt") or "")

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag, f"</{tag}>")
        self.open.discard(tag)
        if tag == "table" and self.tables:
            table = self.tables.pop()
            fill_merges(table.rows, table.merges, self.file)
            self.lines += (line_of(number, row or [""]) for number, row in zip(table.numbers, table.rows, strict=True))
        elif tag in ("ol", "ul") and self.lists:
            self.lists.pop()
        if tag in ("p", "ol", "ul", "table") and not self.row:
            self.lines.append(Line(self.getpos()[0]))

    def _pass(self, tag: str, typed: str) -> None:
        """What a tag does to the text, whether it opens or closes."""
        if tag in (*_TABLE_PARTS, "h1", "h2") or (tag in _BLOCKS and not self.row):  # a table may lay out a page
            self._end_text()
        elif tag in _BLOCKS or tag in ("b", "strong"):
            self.parts.append("\n" if tag in _BLOCKS else _BOLD)
        elif tag not in _OTHER_TAGS and not self.is_page:
            self.parts.append(typed)

    def handle_data(self, data: str) -> None:
        if not self.line.number and data.strip():
            self.line = self.line._replace(number=self.getpos()[0] + data[: -len(data.lstrip())].count("\n"))
        if self.open.isdisjoint(_UNSHOWN):
            text = data.translate(_SUPERSCRIPT) if "sup" in self.open and data.isdecimal() else data
            self.parts.append(text if "pre" in self.open else text.replace("\n", " "))

    def _end_text(self) -> None:
        texts = list(filter(None, map(_with_lead_apart, "".join(self.parts).split("\n"))))
        if self.row or (self.is_page and "pre" not in self.open):
            texts = [re.sub("  +", " ", text) for text in texts]
        if self.row:
            self.row[-1] = "\n".join(texts)
        else:
            self.lines += [self.line._replace(text=self.line.text + text) for text in texts]
        self.line, self.parts, self.row = Line(0) if texts else self.line, [], []


def _with_lead_apart(paragraph: str) -> str:
    """Bold words that open a row are its title, and so a paragraph of their own."""
    parts = paragraph.split(_BOLD)
    for index in range(1, min(len(parts) - 1, 4), 2):
        before, bold, after = "".join(parts[:index]), parts[index].rstrip(), "".join(parts[index + 1 :])
        has_words = re.search(r"[^\W\d]", re.sub(r"\b(?:or|to|more|less)\b", "", bold))
        set_off = bold.endswith((".", ":", "!")) or re.match(r" ?[:.–—]| - | [A-Z]", after)
        if has_words and set_off and not re.search(r"[^\W\d]", before):
            return f"{before}{bold}\n{after.strip()}".strip()
    return "".join(parts).strip()


def html_text(html: str) -> str:
    return (
        "\n".join(line.text for line in Html(html, "").lines if line.text) if re.search("[<&]", html) else html.strip()
    )
