"""Builds a deck from a parsed line and the lines under it."""

from typing import NamedTuple

from rulecard.language.syntax.expressions import arguments
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed, Reading, leaf, new_name, whole_number, word
from rulecard.language.syntax.rules import append_line, default_title, rule_lines, tag_names
from rulecard.language.syntax.tokens import as_name
from rulecard.language.syntax.tree import Edit
from rulecard.language.syntax.vocabulary import read_field
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Dice
from rulecard.model.rules import Deck, Rule, RuleLine, Table
from rulecard.model.vocabulary import Field


class DeckBody(NamedTuple):
    cards: tuple[Rule, ...]
    lines: tuple[RuleLine, ...]
    deck: Deck


def read_deck(reading: Reading, parsed: Parsed, line: Line) -> Table:
    """The checker gives it its dice, once overlays have settled how many cards it has."""
    name, title = parsed.parts
    cards, lines, deck = deck_body(reading, name.value, line)
    return Table(
        new_name(name), word(title) or default_title(name.value), Dice(1, 1), cards, lines, deck=deck, at=name.at
    )


def deck_body(reading: Reading, deck: str, line: Line, edits: list[Edit] | None = None) -> DeckBody:
    cards: list[Rule] = []
    lines: list[RuleLine] = []
    fields: list[Field] = []
    reshuffled = [True]

    def read(parsed: Parsed, child: Line) -> None:
        if parsed.form == "card":
            cards.append(_card(reading, deck, parsed, child))
        elif parsed.form == "field":
            fields.append(read_field(reading, parsed, child))
        elif parsed.form == "never_reshuffled":
            leaf(child)
            reshuffled.append(False)
        elif cards and child.tokens[0].value not in ("note", "text"):
            hint = "For the card above, indent it further. For every card, move it above the first one."
            raise Mistake("indentation", "This line is level with the cards, so it is on none.", child.at, hint)
        else:
            append_line(reading, lines, parsed, child, edits)

    if not reading.each(line.children, "in_deck", read):
        reading.document.doubtful.add(deck)
    return DeckBody(tuple(cards), tuple(lines), Deck(tuple(fields), reshuffled[-1], at=line.at))


def _card(reading: Reading, deck: str, parsed: Parsed, line: Line) -> Rule:
    count, first, second, title, tags, values = parsed.parts
    if second and first.value != "x":
        hint = 'A card is its count, a name if it needs one, and its title: `3 x calm "Calm"`.'
        raise Mistake("unexpected-word", f"`{second.value}` doesn't fit here.", second.at, hint)
    if not (copies := whole_number(count.value, count.at)):
        hint = "To take a card out of another pack's deck, write `remove rule NAME`."
        raise Mistake("bad-deck", "A deck has at least one of each card.", count.at, hint)
    name = second or (first if word(first) != "x" else None)
    own_name = new_name(name) if name else f"{deck}_{as_name(title.value)}"
    lines = rule_lines(reading, line)
    return Rule(
        own_name, "row", title.value, lines, tag_names(tags), copies=copies, values=arguments(values), at=count.at
    )
