"""Keeps an author's words for a clause that an amendment types again with other numbers."""

from dataclasses import replace

from rulecard.model.expressions import Dice, Number
from rulecard.model.nodes import Node, rewrite, walk
from rulecard.model.placeholders import names_in, with_placeholders
from rulecard.model.rules import Clause, RuleLine
from rulecard.model.seals.marks import literal_of


def with_old_words(new: RuleLine, replaced: list[Clause]) -> RuleLine:
    """One that differs only in its numbers keeps the author's words, as under `change`.

    `replaced` are the clauses that it takes the place of.
    """
    if not isinstance(new, Clause) or new.says or new.bookkeeping or len(replaced) != 1:
        return new
    [old] = replaced
    numbers = _renumbering(old, new)
    shown = {name for each in old.says for name in names_in(each.text)}
    if numbers is None or not numbers.keys() <= shown:
        return new
    return replace(new, says=tuple(replace(each, text=with_placeholders(each.text, numbers)) for each in old.says))


def _renumbering(old: Clause, new: Clause) -> dict[str, str] | None:
    """What each changed number becomes. None unless that is the whole change, and like numbers stay alike."""
    if _without_numbers(old) != _without_numbers(new):
        return None
    before, after = (
        [literal_of(node) for node in walk(each) if isinstance(node, Number | Dice)] for each in (old, new)
    )
    pairs = set(zip(before, after, strict=True))
    is_one_to_one = len(pairs) == len(set(before)) == len(set(after))
    return {one: other for one, other in pairs if one != other} if is_one_to_one else None


def _without_numbers(clause: Clause) -> Clause:
    def blank(node: Node) -> Node:
        if isinstance(node, Number):
            return replace(node, value=-1 if node.value < 0 else 1)
        return replace(node, count=1, sides=6) if isinstance(node, Dice) else node

    return rewrite(replace(clause, says=()), blank)
