"""Builds packs, and measures the real PDFs, in millimetres from the top left corner."""

import tempfile
from dataclasses import dataclass
from functools import cache, cached_property
from io import BytesIO
from itertools import pairwise
from math import hypot
from pathlib import Path

import pdfplumber

from rulecard.publish.print.build import build
from rulecard.publish.print.settings import Settings
from rulecard.wording.plain import body_of
from support import bundled, pack_of

MM = 25.4 / 72
PAPERS = {"letter": (8.5 * 25.4, 11 * 25.4), "a4": (210, 297)}

WEATHER = """
table weather "Weather" on 1d6
  1-2 storm "Storm"
    on draw: tell "lose 3 sails"
  3-5 "Cloud"
    flavour "Grey from edge to edge."
  6 "Clear"
"""

_SCRATCH = tempfile.TemporaryDirectory()


@cache
def built(rules, **settings):
    """The folder and the outcome of building a bundled pack, or rule text."""
    folder = Path(tempfile.mkdtemp(dir=_SCRATCH.name))
    return folder, build(pack_of(rules) if "\n" in rules else bundled(rules), folder, Settings(**settings))


def squeezed(text):
    """Without white space, so that it doesn't matter where lines break."""
    return "".join(text.split())


def phrases(entry):
    """Everything that the book says of an entry."""
    values = [value for _, value in entry.values]
    said = [entry.roll, entry.title + entry.mark, *entry.tags, entry.flavour, entry.label, *values, *entry.notes]
    return [*(squeezed(each) for each in said if each), *lines(entry.paragraphs)]


def lines(paragraphs):
    """Each paragraph up to its list, and each item without its label, which every format sets in its own way."""

    def items(passage):
        return [text for item in passage.items for text in (item.opening, *items(item))]

    bodies = [(each.lead, body_of(each)) for each in paragraphs]
    return [squeezed(text) for lead, body in bodies for text in (lead + body.opening, *items(body)) if text]


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self):
        return self.right - self.left, self.bottom - self.top

    @cached_property
    def centre(self):
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, other, margin=0):
        across = self.left + margin <= other.left and other.right <= self.right - margin
        return across and self.top + margin <= other.top and other.bottom <= self.bottom - margin

    def covers(self, point):
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom


@dataclass(frozen=True)
class Letter:
    text: str
    box: Box
    points: float
    up: tuple[int, int]  # the way that its top faces: (0, -1) when upright
    font: str


@dataclass(frozen=True)
class Page:
    size: tuple[float, float]
    letters: list[Letter]
    fills: list[tuple[Box, tuple]]  # with their colours
    lines: list[tuple[Box, float, bool]]  # with their thickness in points, and whether they are dashed
    pictures: list[Box]

    def inside(self, box):
        return [letter for letter in self.letters if box.covers(letter.box.centre)]

    def text(self, box=None):
        return squeezed("".join(letter.text for letter in (self.inside(box) if box else self.letters)))

    def find(self, text):
        """The letters of the first place where `text` stands."""
        spread = [letter for letter in self.letters for character in letter.text if not character.isspace()]
        start = self.text().index(squeezed(text))
        return spread[start : start + len(squeezed(text))]

    def cards(self):
        """What a knife would cut out by following the crop marks, leaving aside blanks and strips of bleed."""
        marks = [box for box, thickness, dashed in self.lines if thickness == 0.6 and not dashed]
        xs = sorted({round(box.left, 2) for box in marks if box.size[0] < 0.01 and box.top < self.size[1] / 2})
        ys = sorted({round(box.top, 2) for box in marks if box.size[1] < 0.01 and box.left < self.size[0] / 2})
        pieces = [Box(left, top, right, bottom) for top, bottom in pairwise(ys) for left, right in pairwise(xs)]
        return [piece for piece in pieces if min(piece.size) > 21 and self.inside(piece)]


def pages(path):
    return _pages(path.read_bytes())


@cache
def _pages(content):
    with pdfplumber.open(BytesIO(content)) as pdf:
        return [_page(page) for page in pdf.pages]


def _page(page):
    return Page(
        (page.width * MM, page.height * MM),
        [_letter(each) for each in page.chars],
        [(_box(each), each["non_stroking_color"]) for each in page.rects + page.curves if each["fill"]],
        [(_box(each), round(each["linewidth"], 2), bool(each["dash"] and each["dash"][0])) for each in page.lines],
        [_box(each) for each in page.images],
    )


def _box(shape):
    return Box(*(shape[side] * MM for side in ("x0", "top", "x1", "bottom")))


def _letter(char):
    _, _, x, y, _, _ = char["matrix"]
    up = (round(x / hypot(x, y)), round(-y / hypot(x, y)))
    return Letter(char["text"], _box(char), char["height" if up[0] == 0 else "width"], up, char["fontname"])
