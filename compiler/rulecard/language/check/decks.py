"""Checks a deck, lays it out as a table with a roll for each card, and puts an overlay's cards into it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from rulecard.language.check.context import Scope
from rulecard.language.check.parts import Parts
from rulecard.model import limits
from rulecard.model.checked import declarations as d
from rulecard.model.checked.expressions import Binding, constant
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Argument, Dice
from rulecard.model.rules import Deck, Rule, Table
from rulecard.model.statements import Span

_PRINTED = Scope(no_dice="What is printed on a card is fixed. Roll in a clause instead.")


def laid_out(table: Table) -> Table:
    """So the first draw has the odds of a roll, and whatever reads tables can read a deck."""
    total, cards = sum(card.copies for card in table.rows), list[Rule]()
    if not 0 < total <= limits.CARDS:
        message = f"This deck is past the limit of {limits.CARDS:,} cards." if total else "This deck has no cards."
        raise Mistake(
            "limit" if total else "bad-deck", message, table.at, 'Each line is a count and a title: `3 x "Calm"`.'
        )
    for card in table.rows:
        low = (cards[-1].lowest_roll + cards[-1].copies) if cards else 1
        cards.append(replace(card, rolls=(Span(low, low + card.copies - 1),), lowest_roll=low))
    return replace(table, dice=Dice(1, total), rows=tuple(cards))


def check_cards(parts: Parts, table: Table, deck: Deck) -> tuple[d.Member, ...]:
    """Each card with the value of every field."""
    checker = parts.checker
    parts.check_fields(deck.fields)
    for field in deck.fields:
        other = checker.card_fields[field.name]
        if field.type != other.type:
            message = f"Another deck's cards have a `{field.name}` of another type."
            raise Mistake("duplicate-name", message, field.at, "Rename one of them.", (other.at, "the other"))
    return checker.each(partial(_card, parts, deck), table.rows)


def _card(parts: Parts, deck: Deck, card: Rule) -> d.Member:
    kinds = {each.name: each.type for each in deck.fields}
    usual = {each.name: value for each in deck.fields if (value := each.starts or each.usually)}
    required = [name for name in kinds if name not in usual]
    given = {
        each.name: each for each in parts.typer.arguments(card.values, kinds, required, _PRINTED, card.name, card.at)
    }
    rest = [Argument(value, name, at=value.at) for name, value in usual.items() if name not in given]
    given |= {each.name: each for each in parts.typer.arguments(rest, kinds, [], _PRINTED, card.name, card.at)}
    values: tuple[Binding, ...] = tuple(given[name] for name in kinds)
    for each, field in zip(values, deck.fields, strict=True):
        if not (found := constant(each.value)) or field.within_bounds(found[0]) != found[0]:
            message = f"This is no plain value that a card's `{each.name}` can have."
            raise Mistake("wrong-type", message, each.value.at, "Write a number, a word of a scale, `yes` or `no`.")
    return d.Member(card.name, values, at=card.at)


def with_card(cards: Iterable[Rule], new: Rule) -> tuple[Rule | None, Rule]:
    """The card that an amendment's replaces, by name or else by title, and what takes its place.

    A line that gives no more than a count leaves the card's rules as they were.
    """
    cards = list(cards)
    same = [*(each for each in cards if each.name == new.name), *(each for each in cards if each.title == new.title)]
    if same and not (new.lines or new.tags):
        return same[0], replace(same[0], title=new.title, copies=new.copies, values=new.values or same[0].values)
    return next(iter(same), None), new
