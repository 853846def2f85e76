"""The limits of printing. Typst holds a whole document in memory: about half a megabyte for each card."""

from rulecard.publish.print.chart import Chart
from rulecard.publish.print.deck import CardSet
from rulecard.publish.print.settings import PrintError

CARDS = 5_000
CHART_ROWS = 10_000
CARD_CHARACTERS = 20_000
PICTURE_BYTES = 20_000_000


def check_size(chart: Chart, cards: CardSet) -> None:
    if (rows := sum(len(group.rows) for group in chart.groups)) > CHART_ROWS:
        raise PrintError(
            f"The chart has {rows:,} rows, which is past the limit of {CHART_ROWS:,}. "
            "Split the pack, or choose its tables with `print chart` and `show`."
        )
    check_count(sum(card.copies for deck in cards.decks for card in deck.cards))
    for deck in cards.decks:
        for card in deck.cards:
            if sum(len(block.lead) + len(block.text) for block in card.blocks) > CARD_CHARACTERS:
                raise PrintError(
                    f"{deck.title}, “{card.title[:50]}”, is past the limit of {CARD_CHARACTERS:,} characters for one "
                    "card. Shorten it, or leave it out with --only."
                )


def check_count(cards: int) -> None:
    if cards > CARDS:
        raise PrintError(f"This is past the limit of {CARDS:,} cards in one build. Choose some with --only.")
