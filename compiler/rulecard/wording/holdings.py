"""Comparisons that English puts as having or being: "it has no grenades", "it is a Medic"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.wording import english, templates
from rulecard.wording import tree as w
from rulecard.wording.claims import OPPOSITE, SO_MANY
from rulecard.wording.view import View

KINDS = ("kind", "type")
_HAD = re.compile(r"the number of (.+) that (\{\w+\}) has")


def having(view: View, node: e.Comparison, subject: w.Noun) -> w.Claim | None:
    """`subject` is the left side in words."""
    if not isinstance(node.right, e.Constant) or view.peek(node.left):
        return None
    value = node.right.value
    if type(value) is not int or node.left.type != t.NUMBER:
        return being(view, node.left, subject, (node.right,))
    if counted := _had_by_someone(node.operator, value, subject):
        return counted
    if not isinstance(node.left, e.Stored) or not (amounts := _amounts(node.operator, value)):
        return None
    if isinstance(subject, w.Owned) and _is_counted(subject.noun):
        return _about(subject.owner, *(f"{{a}} has {each} {subject.noun}" for each in amounts))
    if (noun := _yours(subject)) and _is_counted(noun):
        return w.Stated(w.ours(f"you have {amounts[0]} {noun}"), f"you have {amounts[1]} {noun}")
    return None


def _had_by_someone(operator: str, number: int, subject: w.Noun) -> w.Claim | None:
    """For a value that is worded as "the number of … that {someone} has"."""
    found = _HAD.fullmatch(subject.template) if isinstance(subject, w.Phrase) and not subject.rolls else None
    if not (found and isinstance(subject, w.Phrase)) or subject.term or subject.mark:
        return None
    counted, owner = found.groups()
    amounts = _amounts("<=" if (operator, number) == ("is", 0) else operator, number)
    if not amounts and number == 1 and english.is_plural(last := counted.rpartition(" ")[2]):
        counted = counted.removesuffix(last) + templates.plain_verb(last)
        amounts = ("exactly 1", "other than 1") if operator == "is" else _so_many(operator, 1)
    if not amounts:
        return None
    so, not_so = (f"{owner} has {each} {counted}" for each in amounts)
    return w.Stated(replace(subject, template=so), not_so)


def kinds(view: View, items: Sequence[e.Expression]) -> str:
    """Such as "Mule or Pony", if each is an entry in a list of kinds."""
    names = (str(each.value) if isinstance(each, e.Constant) and each.type in KINDS else "" for each in items)
    return _titles(view, list(names))


def _titles(view: View, names: list[str]) -> str:
    members = [view.pack.members[name] for name in names if name in view.pack.members]
    titles = [each.title + view.lexicon.mark(each) for each in members]
    return english.series(titles, "or") if len(members) == len(names) and "{" not in "".join(titles) else ""


def being(view: View, node: e.Expression, subject: w.Noun, items: Sequence[e.Expression]) -> w.Claim | None:
    """That something is of one of these kinds, as "it is a Mule or Pony". `subject` is the node in words."""
    owner = subject.owner if isinstance(subject, w.Owned) and subject.noun in KINDS else None
    names = [str(each.value) if isinstance(each, e.Constant) else "" for each in items]
    if view.peek(node) or not (owner or node.type in KINDS) or not (titles := _titles(view, names)):
        return None
    kind = english.indefinite(titles)
    return _about(owner or subject, f"{{a}} is {kind}", f"{{a}} is not {kind}")


def kind_of(view: View, thing: e.Expression, condition: e.Expression | None) -> str:
    """The kind, in words, that a condition needs a thing to be; "" if it needs none."""
    for test in e.operands(condition, "and") if condition else ():
        match test:
            case e.Comparison("is", e.FieldOf(name, owner), item) if name in KINDS and owner == thing:
                return kinds(view, (item,))
    return ""


def holder(view: View, node: e.FieldOf) -> e.Expression:
    """A thing has what its kind has, as in "its range", unless it has one of its own."""
    if isinstance(kind := node.owner, e.FieldOf) and kind.name in KINDS and not view.peek(kind):
        return kind if view.pack.things[kind.owner.type].field(node.name) else kind.owner
    return node.owner


def gaining(subject: w.Noun, up: bool, amount: w.Noun) -> w.Phrase | None:
    """A change to a count, as "it loses 1 grenade"."""
    verb = "gain" if up else "lose"
    if isinstance(subject, w.Owned) and (counted := _with_number(subject.noun)):
        return w.ours(f"{{a}} {verb}s {counted}", a=subject.owner, value=amount)
    if (noun := _yours(subject)) and (counted := _with_number(noun)):
        return w.ours(f"you {verb} {counted}", value=amount)
    return None


def coming_to(subject: w.Noun, amount: w.Noun) -> w.Phrase | None:
    """A count that is set, as "it now has 2 grenades"."""
    if isinstance(subject, w.Owned) and (counted := _with_number(subject.noun)):
        return w.ours(f"{{a}} now has {counted}", a=subject.owner, value=amount)
    if (noun := _yours(subject)) and (counted := _with_number(noun)):
        return w.ours(f"you now have {counted}", value=amount)
    return None


def _yours(subject: w.Noun) -> str:
    """ "your luck tokens" as "luck tokens", or "" for what is not yours."""
    if isinstance(subject, w.Phrase) and not subject.values and subject.template.startswith("your "):
        return subject.template.removeprefix("your ")
    return ""


def _with_number(noun: str) -> str:
    """The template for so many of something, or "" unless it is a plain plural."""
    *before, last = noun.split(" ")
    if not _is_counted(noun) or not english.is_plural(last) or last.endswith(("ves", "oes", "ies")) or len(before) > 1:
        return ""
    return " ".join(["{value}", *before, f"{{{templates.plain_verb(last)}|{last}}}"])


def _about(owner: w.Noun, template: str, opposite: str) -> w.Stated:
    return w.Stated(w.ours(template, a=owner), opposite)


def _is_counted(noun: str) -> bool:
    return english.is_plural(noun) and templates.is_simple(noun) and "{" not in noun


def _amounts(operator: str, number: int) -> tuple[str, str] | None:
    """As it holds, and as it does not. A bare 1 would need the singular, which is not known."""
    if (operator, number) in ((">", 0), (">=", 1)):
        return "any", "no"
    if (operator, number) in (("<=", 0), ("<", 1)):
        return "no", "any"
    if operator == "is" and number != 1:
        return english.number(number), f"other than {english.number(number)}"
    return _so_many(operator, number) if number > 1 else None


def _so_many(operator: str, number: int) -> tuple[str, str]:
    return f"{SO_MANY[operator]} {number}", f"{SO_MANY[OPPOSITE[operator]]} {number}"
