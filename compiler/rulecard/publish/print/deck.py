"""The cards of a pack. Each holds all that a player needs of it, as a flat run of blocks that can be split anywhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from rulecard.model.diagnostics import suggest
from rulecard.model.pack import Pack
from rulecard.model.stock import OTHER_SIZES, STOCKS, card_size, stock_for
from rulecard.publish.print.chart import Arranger, Badge, Chart, Group, Row, shallow
from rulecard.publish.print.settings import Materials, Picture, PrintError, Settings
from rulecard.wording.book import Book
from rulecard.wording.entries import Entry, term_lead
from rulecard.wording.paragraphs import Paragraph, Passage
from rulecard.wording.plain import as_one, run_on, under

_LONGEST_HEADING = 60
_ROLLS = re.compile(r"(-?[0-9]{1,19})(?:[-–](-?[0-9]{1,19}))?")


@dataclass(frozen=True)
class Block:
    """A paragraph. Those of the kind "key" explain a badge or a mark, and stand at the foot of the card."""

    kind: Literal["title", "label", "flavour", "rule", "note", "key"]
    text: str
    lead: str = ""
    badge: Badge | None = None
    body: Passage | None = None  # as in a paragraph
    defines: str = ""  # the name of a term


@dataclass(frozen=True)
class Card:
    anchor: str
    title: str
    heading: str  # the title, unless that stands in the text as a block
    roll: str
    spans: tuple[tuple[int | None, int | None], ...]
    tags: tuple[str, ...]
    stats: tuple[Paragraph, ...]
    picture: int | None  # its place among the pictures of the card set
    blocks: tuple[Block, ...]
    exact: tuple[Paragraph, ...] = ()  # as in a row
    terms: dict[str, str] = field(default_factory=dict)  # by each term's name, the link to its block
    copies: int = 1


@dataclass(frozen=True)
class Deck:
    """The cards of one section, which share a back."""

    kind: str
    anchor: str
    title: str
    dice: str
    colours: dict[str, str]
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class CardSet:
    about: Chart  # without groups
    stock: str
    width: float
    height: float
    decks: tuple[Deck, ...]
    pictures: tuple[Picture, ...]


def cards_of(pack: Pack, book: Book, settings: Settings, materials: Materials) -> CardSet:
    stock = stock_for((settings.stock or book.stock).strip().lower(), settings.paper, settings.backs == "fold")
    if not (size := card_size(stock)):
        raise PrintError(
            f'"{stock}" is not a card size. Give one of {", ".join(STOCKS)}, '
            f"or a size such as 60x90mm or 2.5x3.5in, {OTHER_SIZES}."
        )
    arranger = Arranger(pack, book, settings, diagrams=False)
    about = arranger.chart(())
    groups = [arranger.group(section) for section in book.cards]
    wanted = chosen(groups, settings.only)
    pictures: dict[Picture, int] = {}
    decks = []
    for section, group in zip(book.cards, groups, strict=True):
        cards = []
        for entry, row in zip(section.entries, group.rows, strict=True):
            if row.anchor in wanted:
                picture = materials.pictures.get((entry.picture_beside, entry.picture))
                number = pictures.setdefault(picture, len(pictures)) if picture else None
                cards.append(_card(about, group, row, entry, number))
        decks.append(Deck(group.kind, group.anchor, group.title, group.dice, group.colours, tuple(cards)))
    decks.append(_key(arranger.tags(), {tag for deck in decks for card in deck.cards for tag in card.tags}, settings))
    return CardSet(about, stock, *size, tuple(deck for deck in decks if deck.cards), tuple(pictures))


def chosen(groups: list[Group], only: tuple[str, ...]) -> set[str]:
    """The anchors of the cards that `only` names; of all cards if it is empty.

    It names sections, rules, titles, tags, rolls on the first table ("61", "11-16") or on another ("luck:1-2"),
    and "house-rules". "tags" is the card that explains the tags.
    """
    rows = [(group, row) for group in groups for row in group.rows]
    if not only:
        return {row.anchor for _, row in rows}
    first_table = next((group.name for group in groups if group.kind == "table"), "")
    found: set[str] = set()
    for written in only:
        word = written.strip().casefold()
        table, _, rolls = word.rpartition(":")
        if match := _ROLLS.fullmatch(rolls):
            low, high = sorted((int(match[1]), int(match[2] or match[1])))
            named = {row.anchor for each, row in rows if each.name == (table or first_table) and _meets(row, low, high)}
        else:
            named = {row.anchor for group, row in rows if word in map(str.casefold, _names(group, row))}
        if not named and not (word == "tags" and any(row.badges for _, row in rows)):
            known = {name for group, row in rows for name in _names(group, row)}
            hint = suggest(word, sorted(known), "Name a table, a rule, a tag, or rolls such as 11-16 or TABLE:2-4.")
            raise PrintError(f"No card matches `{written}`. {hint}")
        found |= named
    return found


def _names(group: Group, row: Row) -> list[str]:
    house = ["house-rules"] * bool(row.house_rule or group.house_rule)
    return [group.name, row.name, row.title, *(badge.name for badge in row.badges), *house]


def _meets(row: Row, low: int, high: int) -> bool:
    return any((start is None or start <= high) and (end is None or low <= end) for start, end in row.spans)


def _card(about: Chart, group: Group, row: Row, entry: Entry, picture: int | None) -> Card:
    blocks = list(_text(group, row, entry))
    blocks += (Block("key", badge.title, badge=badge) for badge in row.badges)
    printed = " ".join([row.mark, *row.stats, *(block.lead + block.text for block in blocks)])
    blocks += (Block("key", mark.text, mark.lead) for mark in about.marks if mark.lead in printed)
    title = heading = row.title + row.mark
    nothing_else = picture is None and not row.stats and all(block.kind in ("label", "key") for block in blocks)
    if nothing_else or len(title) > _LONGEST_HEADING:
        heading = group.title
        blocks.insert(0, Block("title", title))
    return Card(
        row.anchor,
        title,
        heading,
        "" if group.is_deck else row.roll,
        row.spans,
        tuple(badge.name for badge in row.badges),
        tuple(map(Paragraph, group.headings, row.stats)),
        picture,
        tuple(blocks),
        _exact(entry),
        {term.name: f"#{row.anchor}.term.{term.name}" for term in entry.terms},
        entry.copies,
    )


def _text(group: Group, row: Row, entry: Entry) -> Iterator[Block]:
    house_rule = row.house_rule or (group.house_rule if group.intro else "")
    yield from (Block("label", label) for label in (house_rule, row.label) if label)
    if row.flavour:
        yield Block("flavour", row.flavour)
    intro = run_on(each for each in group.intro if each not in entry.paragraphs)
    yield from map(_block, (*row.paragraphs, *intro))
    for term in entry.terms:
        first, *rest = map(_block, under(term_lead(term), shallow(term.paragraphs)))
        yield from (replace(first, defines=term.name), *rest)
    yield from (Block("note", note) for note in row.notes)


def _block(paragraph: Paragraph) -> Block:
    return Block("rule", paragraph.text, paragraph.lead, body=paragraph.body)


def _exact(entry: Entry) -> tuple[Paragraph, ...]:
    """That of the terms on the card too."""
    terms = (each for term in entry.terms if term.exact for each in under(f"{term.title}:", term.exact))
    return shallow([*entry.exact, *terms])


def _tag_blocks(row: Row) -> Iterator[Block]:
    asides = (Paragraph("", text) for text in (*row.notes, row.house_rule) if text)
    lead = row.title + ("." if row.title[-1:].isalnum() else "")
    first, *rest = map(_block, as_one(lead, (*row.paragraphs, *asides)))
    yield from (replace(first, badge=row.badges[0]), *rest)


def _key(tags: Group, used: set[str], settings: Settings) -> Deck:
    """One more card, which explains the tags in full. A chosen subset has it only by name."""
    asked_for = "tags" in (word.strip().casefold() for word in settings.only)
    rows = [row for row in tags.rows if asked_for or (row.name in used and not settings.only)]
    blocks = tuple(block for row in rows for block in _tag_blocks(row))
    exact = tuple(each for row in rows if row.exact for each in under(f"{row.name}:", row.exact))
    card = Card(f"{tags.anchor}-key", tags.title, tags.title, "", (), (), (), None, blocks, exact)
    return Deck(tags.kind, tags.anchor, tags.title, "", tags.colours, (card,) if blocks else ())
