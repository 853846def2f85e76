"""Small facts of English grammar."""

import re
from collections.abc import Sequence
from itertools import takewhile

from rulecard.model.expressions import Dice
from rulecard.model.rules import Rule, Table
from rulecard.model.statements import Span

_SOUNDS_A_CONSONANT = ("eu", "one ", "one-", "once", "uni", "use", "usu", "uti", "ubi", "u-", "ura", "uri")
_AFTER_A_HEAD = {"of", "on", "in", "to", "at", "for", "from", "with", "by", "that", "left", "spent", "so", "out"}
_SOUNDS_A_VOWEL = ("hour", "honest", "honour", "honor", "heir", "unin", "unim", "unid", "8", "11 ", "18 ")


def spaced(name: str) -> str:
    return name.replace("_", " ")


def number(value: int, signed: bool = False) -> str:
    return f"−{-value}" if value < 0 else f"+{value}" if signed else str(value)


def counted(amount: str, singular: str, plural: str) -> str:
    return f"one {singular}" if amount == "1" else f"{amount} {plural}"


def spaces(count: int) -> str:
    return f"{count} {'space' if count == 1 else 'spaces'}"


def dice(node: Dice, target: str = "", counted: bool = True) -> str:
    """`target` stands for one that depends on the game. Unless they are `counted`, how many is left out."""
    if node.digits:
        return "D" + str(node.sides) * node.count
    low = "1s" if node.reroll_up_to == 1 else f"1–{node.reroll_up_to}"
    fixed = {">=": "{}+", "<=": "{} or less"}.get(node.counting, "{}").format(number(node.target))
    varying = f"that is at {'least' if node.counting == '>=' else 'most'} {target}"
    asides = [
        f"re-roll {low if node.rerolls == 'low' else 'misses'} once" if node.rerolls else "",
        f"each {node.sides} adds another die" if node.explodes else "",
        f"keep the {node.keep} {node.kept}" if node.keep else "",
        f"count each {varying if target else fixed}" if node.counting else "",
    ]
    said = f" ({'; '.join(filter(None, asides))})" if any(asides) else ""
    return f"{node.count if counted else ''}D{'F' if node.fate else node.sides}{said}"


def rolling_on(table: Table) -> str:
    return f"draw a card from {table.title}" if table.deck else f"roll on {table.title}"


def roll_aside(table: Table) -> str:
    """What stands in a text for a result that is yet to be rolled."""
    return f"({rolling_on(table)})"


def row_key(row: Rule) -> str:
    """What stands before a row's title: its rolls, its code in a grid, or how many there are of a card."""
    return f"×{row.copies}" if row.copies else rolls(row.rolls) or row.code


def rolls(spans: Sequence[Span]) -> str:
    def one(span: Span) -> str:
        if span.low is None or span.high is None:
            return f"{number(span.high or 0)} or less" if span.low is None else f"{number(span.low)}+"
        if span.low == span.high:
            return number(span.low)
        return f"{number(span.low)} to {number(span.high)}" if span.low < 0 else f"{span.low}–{span.high}"

    return ", ".join(map(one, spans))


def capitalised(text: str) -> str:
    """The mark of a term may stand before the first letter."""
    at = int(not text[:1].isprintable())
    return text[:at] + text[at : at + 1].upper() + text[at + 1 :]


def sentence(text: str) -> str:
    return capitalised(text) + ("" if text.endswith((".", "!", "?", '."', ".”", ".‡", ".†")) else ".") if text else ""


def indefinite(noun: str) -> str:
    """ "the piece" or "piece" as "a piece"."""
    noun = noun.removeprefix("the ")
    if noun.partition(" ")[0] == "other":
        return f"an{noun}"
    lower, is_spelt_out = noun.lower(), noun.partition(" ")[0].partition("-")[0].isupper()
    if is_spelt_out and lower[:1].isalpha():
        return ("an " if lower[0] in "aefhilmnorsx" else "a ") + noun
    is_vowel = lower.startswith(_SOUNDS_A_VOWEL) or (lower[:1] in "aeiou" and not lower.startswith(_SOUNDS_A_CONSONANT))
    return ("an " if is_vowel else "a ") + noun


def with_determiner(determiner: str, noun: str) -> str:
    return indefinite(noun) if determiner == "a" else f"{determiner} {noun}".lstrip()


def plural(name: str) -> str:
    """Of a name whose last word is its noun."""
    if name.endswith("man") and not name.endswith(("Roman", "German", "uman", "haman")):
        return f"{name[:-2]}en"
    if name.endswith("y") and name[-2:-1] not in "aeou":
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith(("s", "x", "ch", "sh")) else f"{name}s"


def plural_of_each(names: str) -> str:
    """ "Mule† or Pony" as "Mules† or Ponies"."""
    return re.sub(r"([\w-]+)(?=[†‡*]?(?:,| or |$))", lambda found: plural(found[1]), names)


def series(items: Sequence[str], conjunction: str = "and") -> str:
    """Items joined, with a comma before the last if they are long enough to need it."""
    if len(items) < 2:
        return "".join(items)
    if conjunction == "nor" and not any(" nor " in item for item in items):
        return " nor ".join(items)
    if any(", " in item for item in items[:-1]):
        return "; ".join(items[:-1]) + f"{';' if len(items) > 2 else ','} {conjunction} {items[-1]}"
    is_heavy = any(joint in item for item in items for joint in (", ", " and ", " or "))
    comma = "," if is_heavy or (len(items) > 2 and max(map(len, items)) > 24) else ""
    return ", ".join(items[:-1]) + f"{comma} {conjunction} {items[-1]}"


def without_aside(title: str) -> str:
    """ "To be hit (TBH)" as "To be hit"."""
    return title.partition(" (")[0] if title.endswith(")") else title


def aside(title: str) -> str:
    return title.partition(" (")[2][:-1] if title.endswith(")") else ""


def is_plural(noun: str) -> bool:
    """By its head, as in "the hits on the bomber"; names and numbers never are."""
    head = next(reversed(list(takewhile(lambda word: word not in _AFTER_A_HEAD, noun.split(" ")))), "")
    return (
        head.isalpha() and head.islower() and head.endswith("s") and not head.endswith(("ss", "us", "is", "as", "os"))
    )


def possessive(owner: str, noun: str) -> str:
    if owner == "it":
        return f"its {noun}"
    if not owner.startswith("whose ") and (owner.count(" ") > 3 or (owner.count("'s") and owner.count(" ") > 1)):
        return f"the {noun} of {owner}"
    return f"{owner}' {noun}" if owner.endswith("s") and not owner.endswith("ss") else f"{owner}'s {noun}"
