"""Decks. The pile has no order to keep secret: each draw is a pick at random from the cards that are left in it."""

from collections import Counter
from itertools import accumulate
from typing import assert_never

from rulecard.engine import lifecycle
from rulecard.engine.effects import CardMoved, Whither
from rulecard.engine.notes import CardNews, CardWanted
from rulecard.engine.questions import Option, Question, read_roll
from rulecard.engine.run import Frame, Run
from rulecard.engine.state import Piles
from rulecard.model.checked.expressions import PileName
from rulecard.model.expressions import Dice
from rulecard.model.rules import Rule
from rulecard.model.types import Value


def _in_play(run: Run, deck: str) -> list[str]:
    """Those that stay once they are drawn. Any other counts as discarded, even while it acts."""
    cards = (each for each in run.copies.values() if run.pack.rules[each.rule].table == deck)
    staying = (each for each in cards if each.status != "active" or run.meaning.behaviour(each.rule).lingers)
    return [each.rule for each in staying if each.serial not in run.ending]


def _piles(run: Run, deck: str) -> Piles:
    """A card that has lasted into a new mission is out of the pile, though nothing has been drawn."""
    run.count(len(run.pack.tables[deck].rows) + len(run.copies))
    piles = run.piles.get(deck, Piles())
    return piles._replace(drawn=(*piles.drawn, *(Counter(_in_play(run, deck)) - Counter(piles.drawn)).elements()))


def _left(run: Run, deck: str, piles: Piles) -> Counter[str]:
    whole = Counter({card.name: card.copies for card in run.pack.tables[deck].rows})
    return whole - Counter((*piles.drawn, *piles.removed, *piles.stacked))


def cards_in(run: Run, deck: str, pile: PileName) -> tuple[Value, ...]:
    piles, in_play = _piles(run, deck), _in_play(run, deck)
    match pile:
        case "hand":
            return tuple(card for card in in_play if "use" in run.meaning.behaviour(card).triggers)
        case "discards":
            return tuple((Counter(piles.drawn) - Counter(in_play)).elements())
        case "pile":
            return (*piles.stacked, *_left(run, deck, piles).elements())
        case _:
            assert_never(pile)


def _keep(frame: Frame, deck: str, piles: Piles, card: str, whither: Whither, tell: bool = True) -> None:
    run = frame.run
    run.piles, run.dirty = {**run.piles, deck: piles._replace(drawn=tuple(sorted(piles.drawn)))}, True
    note = CardNews() if tell and run.narrate else None
    run.effects.append(CardMoved(frame.cause(), "", deck, card, whither, run.piles[deck], note=note))


def shuffle(frame: Frame, deck: str) -> None:
    _keep(frame, deck, Piles(tuple(_in_play(frame.run, deck)), _piles(frame.run, deck).removed), "", "shuffled")


def take(frame: Frame, deck: str) -> Rule | None:
    """The top card, if there is any."""
    run, kind = frame.run, frame.run.pack.tables[deck].deck
    if not cards_in(run, deck, "pile") and kind and kind.reshuffled and cards_in(run, deck, "discards"):
        shuffle(frame, deck)
    piles = _piles(run, deck)
    if piles.stacked:
        card, piles = piles.stacked[0], piles._replace(stacked=piles.stacked[1:])
    elif left := _left(run, deck, piles):
        card = _pick(frame, deck, left)
    else:
        _keep(frame, deck, piles, "", "drawn")
        return None
    _keep(frame, deck, piles._replace(drawn=(*piles.drawn, card)), card, "drawn", tell=False)
    return run.pack.rules[card]


def _pick(frame: Frame, deck: str, left: Counter[str]) -> str:
    """By a die with a face for each card or, with a real deck, by the name of the card that came up."""
    run, die, cards = frame.run, Dice(1, left.total()), tuple(left)
    options, note = tuple(Option(card, "") for card in cards), CardWanted(deck, cards)

    def question() -> Question:
        firsts = tuple(accumulate([1, *left.values()]))[:-1]
        return Question("dice", note, frame.actor, dice=die, options=options, alike=firsts)

    answer = run.faces(die, question)
    if isinstance(answer, str):
        return cards[run.reader.choice(run, options, lambda: note, answer)]
    return list(left.elements())[read_roll(die, answer)[1] - 1]


def take_out(frame: Frame, card: Rule) -> bool:
    """A card that a rule names comes from the pile, or else from the discards. False if it is in neither."""
    run, piles = frame.run, _piles(frame.run, card.table)
    if card.name not in cards_in(run, card.table, "pile"):
        return card.name in cards_in(run, card.table, "discards")
    piles = _without(run, card, piles, is_drawn=False)
    _keep(frame, card.table, piles._replace(drawn=(*piles.drawn, card.name)), card.name, "drawn", tell=False)
    return True


def move(frame: Frame, name: Value, whither: Whither) -> None:
    """One copy: this very card, or else one in play, or else from the discards, or else from the pile."""
    run = frame.run
    if not (card := run.pack.rules.get(str(name))) or not card.copies:
        return
    deck, piles = card.table, _piles(run, card.table)
    copies = sorted(
        (each for each in run.copies.values() if each.rule == name), key=lambda each: each.serial != frame.copy
    )
    is_drawn = card.name in piles.drawn and (whither != "discarded" or bool(copies))
    if not is_drawn and card.name not in cards_in(run, deck, "pile"):
        return
    piles = _without(run, card, piles, is_drawn)
    if whither == "stacked":
        piles = piles._replace(stacked=(card.name, *piles.stacked))
    elif whither == "removed":
        piles = piles._replace(removed=tuple(sorted((*piles.removed, card.name))))
    else:
        piles = piles._replace(drawn=(*piles.drawn, card.name))
    _keep(frame, deck, piles, card.name, whither)
    if copies and card.name in _in_play(run, deck):
        lifecycle.spend(run, copies[0].serial, frame.actor, quietly=True)


def _without(run: Run, card: Rule, piles: Piles, is_drawn: bool) -> Piles:
    def less(cards: tuple[str, ...]) -> tuple[str, ...]:
        at = cards.index(card.name)
        return cards[:at] + cards[at + 1 :]

    if is_drawn:
        return piles._replace(drawn=less(piles.drawn))
    return piles if _left(run, card.table, piles)[card.name] else piles._replace(stacked=less(piles.stacked))
