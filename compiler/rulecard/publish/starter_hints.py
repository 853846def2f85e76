"""What a new overlay can say about the pack that it extends, whatever the game."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from rulecard.model.dice import rolls_text
from rulecard.model.expressions import Name, Number
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Lasts, Rule

_MOST_NAMES = 60


class Start(NamedTuple):
    """The overlay's one change: `name` replaces `row` or, with no row, is a new standing rule."""

    name: str
    row: Rule | None = None
    rolls: str = ""


class Idea(NamedTuple):
    purpose: str
    lines: list[str]


def pack_name(typed: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", typed.lower().replace("'", ""))))
    return name if re.match(r"(?!d\d+$)[^\W\d]", name) else f"pack_{name}".rstrip("_")


def starts(parent: Pack) -> Iterator[Start]:
    """Changes to try, best first. A row may be one that other rules depend on, or that can't simply be rolled."""
    taken = {each.name for each in parent.declarations} | parent.rules.keys() | parent.collections.keys()

    def unused(name: str) -> str:
        return next(each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in taken)

    rows = (row for table in parent.tables.values() for row in table.rows)
    yield from (Start(unused("all_quiet"), row, rolls_text(row.rolls)) for row in islice(rows, 4))
    yield Start(unused("fair_play"))


def ideas(parent: Pack, start: Start) -> Iterator[Idea]:
    others = [rule for rule in parent.rules.values() if rule is not start.row]
    if found := next(((rule, n) for rule in others if (n := _only_number(rule))), None):
        rule, number = found
        yield Idea(
            f"To change a number in {rule.title}", [f"amend rule {rule.name}", f"  change {number} to {number + 1}"]
        )
    if ruling := next(iter(parent.rulings.values()), None):
        other = next(each.name for each in ruling.readings if each.name != ruling.reading)
        yield Idea("To play a ruling the other way", [f"choose {ruling.name}: {other}"])
    if option := next((rule for rule in others if rule.kind == "option" and not rule.switched_on), None):
        yield Idea(f"To play with the option {option.title}", [f"switch on {option.name}"])
    named = {node.name for node in walk(*parent.rules.values()) if isinstance(node, Name)}
    named |= {rule.twin for rule in parent.rules.values()}
    rows = (rule for rule in others if rule.table and len(parent.tables[rule.table].rows) > 2)
    if row := next((row for row in rows if row.name not in named and not (found and found[0] is row)), None):
        yield Idea(
            f"To have {row.title} rolled again", [f"amend table {row.table}", f"  remove {rolls_text(row.rolls)}"]
        )


def _only_number(rule: Rule) -> int:
    nodes = list(walk(*rule.lines))
    numbers = Counter(node.value for node in nodes if isinstance(node, Number))
    numbers.update(node.more for node in nodes if isinstance(node, Lasts))
    return next((number for number, times in numbers.items() if times == 1 and 1 < number < 100), 0)


def names(parent: Pack) -> Iterator[tuple[str, list[str]]]:
    """The names that an overlay needs and a chart doesn't show, under headings."""
    groups = {
        f"The rows of `{table.name}`, for `amend rule NAME`": [
            f"{rolls_text(row.rolls)}\xa0{row.name}" for row in table.rows
        ]
        for table in islice(parent.tables.values(), 6)
    }
    groups["Other rules"] = [rule.name for rule in parent.rules.values() if not rule.table]
    groups["Moments, for `on MOMENT:`"] = list(parent.moments)
    groups["Facts, for `if`"] = list(parent.facts)
    for heading, listed in groups.items():
        if listed:
            text = ", ".join(listed[:_MOST_NAMES] + ["…"] * (len(listed) > _MOST_NAMES))
            yield heading, [line.replace("\xa0", " ") for line in textwrap.wrap(text, 100, break_on_hyphens=False)]
