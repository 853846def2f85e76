"""Fits each card's text, and sets the results: as sheets to print, as single images, and for Tabletop Simulator."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import ceil, sqrt
from typing import Any, Literal

from rulecard.model.stock import PERFORATED
from rulecard.publish.print.deck import Block, Card, CardSet
from rulecard.publish.print.limits import check_count
from rulecard.publish.print.press import Press
from rulecard.publish.print.settings import Settings
from rulecard.publish.print.sheets import Sheet

Advance = Callable[[int], None]

_BATCH = 50  # cards for each run of Typst, which keeps memory low and the progress bar moving
_LONGEST_ROLL = 12
_TABLETOP_COLUMNS, _TABLETOP_ROWS, _TABLETOP_PIXELS = 10, 7, 4096


@dataclass(frozen=True)
class Face:
    """One printed card: all of a card's text, or part `number` of `count`."""

    deck: int
    card: Card  # without its blocks
    fit: dict[str, Any]  # the blocks on this face and their sizes, as fit.typ found them
    number: int
    count: int


def fitted(cards: CardSet, press: Press, advance: Advance) -> list[Face]:
    faces = []
    waiting = [(at, _with_short_head(card, cards)) for at, deck in enumerate(cards.decks) for card in deck.cards]
    for start in range(0, len(waiting), _BATCH):
        batch = waiting[start : start + _BATCH]
        data = _shared(cards) | {"cards": [{"deck": deck, "card": card} for deck, card in batch]}
        for (deck, card), fits in zip(batch, press.ask("fit.typ", data, "fitted"), strict=True):
            faces += [Face(deck, replace(card, blocks=()), fit, at, len(fits)) for at, fit in enumerate(fits, 1)]
        check_count(len(faces))
        advance(len(batch))
    return faces


def with_copies(faces: list[Face]) -> list[Face]:
    check_count(sum(face.card.copies for face in faces))
    return [face for face in faces for _ in range(face.card.copies)]


def overflows(cards: CardSet, faces: list[Face]) -> Iterator[str]:
    for face in faces:
        deck = cards.decks[face.deck]
        if face.number == face.count > 1 and deck.kind != "tags":
            title = face.card.title if len(face.card.title) <= 50 else face.card.title[:49] + "…"
            yield (
                f"{' '.join(filter(None, [deck.title, face.card.roll]))}, “{title}”, is too long for one card, "
                f"so it takes {face.count}. Shorten it, or choose a larger --stock."
            )


def cards_pdf(cards: CardSet, faces: list[Face], sheet: Sheet, settings: Settings, press: Press) -> bytes:
    layout = {
        "sheet": sheet,
        "bleed": sheet.bleed,
        "folded": settings.backs == "fold",
        "perforated": cards.stock in PERFORATED,
    }
    return press.pdf("cards.typ", _shared(cards) | layout | {"faces": with_copies(faces)})


def card_images(
    cards: CardSet, faces: list[Face], kind: Literal["png", "svg"], settings: Settings, press: Press, advance: Advance
) -> Iterator[tuple[str, bytes]]:
    """Each face, then each deck's back."""
    data, namer = _shared(cards) | {"bleed": settings.bleed}, _Namer()
    for start in range(0, len(faces), _BATCH):
        batch = faces[start : start + _BATCH]
        images = press.pages("images.typ", data | {"faces": batch, "backs": []}, kind, settings.dpi)
        for face, image in zip(batch, images, strict=True):
            name = namer.name(face.card.anchor + f"-part-{face.number}" * (face.number > 1))
            yield f"cards/{name}.{kind}", image
        advance(len(batch))
    backs = press.pages("images.typ", data | {"faces": [], "backs": list(range(len(cards.decks)))}, kind, settings.dpi)
    for deck, image in zip(cards.decks, backs, strict=False):
        yield f"cards/{namer.name(deck.anchor + '-back')}.{kind}", image


def tabletop_files(cards: CardSet, faces: list[Face], press: Press, advance: Advance) -> Iterator[tuple[str, bytes]]:
    """Sheets for Tabletop Simulator's Custom Deck, which shows the last place of a sheet for a hidden card."""
    lines, namer = ["In Tabletop Simulator: Objects > Components > Custom > Deck, once for each of these.\n"], _Namer()
    most = _TABLETOP_COLUMNS * _TABLETOP_ROWS - 1
    for number, deck in enumerate(cards.decks):
        own = with_copies([face for face in faces if face.deck == number])
        back = f"{namer.name(deck.anchor + '-back')}.png"
        data = _shared(cards) | {"bleed": 0, "faces": [], "backs": [number]}
        yield f"tabletop/{back}", press.pages("images.typ", data, "png", 300)[0]
        for start in range(0, len(own), most):
            batch, name = own[start : start + most], f"{namer.name(deck.anchor)}.png"
            columns, rows = _tabletop_grid(len(batch) + 1, cards.height / cards.width)
            per_mm = min(300 / 25.4, _TABLETOP_PIXELS / max(columns * cards.width, rows * cards.height))
            data = _shared(cards) | {"faces": batch, "columns": columns, "rows": rows}
            yield f"tabletop/{name}", press.pages("tabletop.typ", data, "png", per_mm * 25.4)[0]
            lines.append(f"Face: {name}  Back: {back}  Width: {columns}  Height: {rows}  Number: {len(batch)}")
            advance(len(batch))
    yield "tabletop/decks.txt", "\n".join([*lines, ""]).encode()


def _tabletop_grid(places: int, tallness: float) -> tuple[int, int]:
    """Near to square, which gives each card the most pixels."""
    columns = min(_TABLETOP_COLUMNS, max(2, ceil(places / _TABLETOP_ROWS), round(sqrt(places * tallness))))
    return columns, max(2, ceil(places / columns))


def _shared(cards: CardSet) -> dict[str, Any]:
    decks = [replace(deck, cards=()) for deck in cards.decks]
    return {"about": cards.about, "width": cards.width, "height": cards.height, "decks": decks}


def _with_short_head(card: Card, cards: CardSet) -> Card:
    """What would crowd the head of the card moves into its text, which can run on."""
    longest = min(60, int(cards.width * cards.height / 45))
    if len(card.heading) > longest:
        in_full = [Block("title", card.title)] * (card.heading == card.title)
        card = replace(card, heading=card.heading[: longest - 1] + "…", blocks=(*in_full, *card.blocks))
    card = replace(
        card, exact=(), terms={}, blocks=tuple(_without_wide_badge(block, cards.width) for block in card.blocks)
    )
    if len(card.roll) > min(_LONGEST_ROLL, cards.width / 5):
        card = replace(card, roll="", blocks=(Block("rule", card.roll, "Roll:"), *card.blocks))
    if card.stats and (cards.width / len(card.stats) < 11 or cards.height < 40):
        stats = (Block("rule", stat.text, f"{stat.lead}:") for stat in card.stats)
        card = replace(card, stats=(), blocks=(*stats, *card.blocks))
    return card


def _without_wide_badge(block: Block, width: float) -> Block:
    if block.badge and len(block.badge.name) > width / 4:
        return replace(block, badge=None, lead=f"{block.badge.name} {block.lead}".strip())
    return block


class _Namer:
    """File names that every system accepts, and tells apart."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}

    def name(self, wanted: str) -> str:
        name = re.sub(r"[^\w-]", "_", unicodedata.normalize("NFC", wanted.lower()))[:60]
        name += "_" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9]", name))  # devices, to Windows
        self.counts[name] = self.counts.get(name, 0) + 1
        return name if self.counts[name] == 1 else f"{name}.{self.counts[name]}"
