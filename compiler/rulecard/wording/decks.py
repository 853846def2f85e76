"""How decks and their cards are spoken of."""

from rulecard.model.rules import Deck, Table

CARD_MOVES = {
    "discarded": "discard {card}",
    "stacked": "put {card} on top of its deck",
    "removed": "remove {card} from the game",
}
SHUFFLE = "shuffle the discards back into {deck}"
PILES = {"pile": "left in {deck}", "hand": "in your {deck} hand", "discards": "in the {deck} discards"}


def handling(table: Table, deck: Deck, has_hand: bool) -> str:
    """What a player must know to use the deck."""
    hand = " Keep one that you may choose to use in your hand." if has_hand else ""
    end = "shuffle the discards to make a new one" if deck.reshuffled else "no more are drawn"
    count = sum(card.copies for card in table.rows)
    return (
        f"Shuffle the {count} {'card' if count == 1 else 'cards'}.{hand} Discard a card when it has no more to do. "
        f"When the deck runs out, {end}."
    )
