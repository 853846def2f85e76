"""Comparisons that English puts as having or being: "it has no grenades", "it is a Medic"."""

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.wording import english, templates
from rulecard.wording import tree as w
from rulecard.wording.claims import OPPOSITE, SO_MANY
from rulecard.wording.view import View

_KINDS = ("kind", "type")


def having(view: View, node: e.Comparison, subject: w.Noun) -> w.Claim | None:
    """`subject` is the left side in words."""
    if not isinstance(node.right, e.Constant) or view.peek(node.left):
        return None
    value = node.right.value
    owner = subject.owner if isinstance(subject, w.Owned) and subject.noun in _KINDS else None
    if (owner or node.left.type in _KINDS) and (member := view.pack.members.get(str(value))):
        kind = english.indefinite(member.title + view.lexicon.mark(member))
        return _about(owner or subject, f"{{a}} is {kind}", f"{{a}} is not {kind}") if "{" not in kind else None
    if type(value) is not int or node.left.type != t.NUMBER or not (amounts := _amounts(node.operator, value)):
        return None
    if isinstance(subject, w.Owned) and _is_counted(subject.noun):
        return _about(subject.owner, *(f"{{a}} has {each} {subject.noun}" for each in amounts))
    if (noun := _yours(subject)) and _is_counted(noun):
        return w.Stated(w.ours(f"you have {amounts[0]} {noun}"), f"you have {amounts[1]} {noun}")
    return None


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


def alike_in(node: e.Comparison) -> tuple[e.Expression, e.Constant] | None:
    """The list and the item, if the left side counts how often the one holds the other."""
    match node.left:
        case e.Count(e.Group(source, variable, _, e.Comparison("is", e.Local() as item, e.Constant() as wanted))):
            return (source, wanted) if item.variable == variable and isinstance(source, e.MomentField) else None
    return None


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
    return (f"{SO_MANY[operator]} {number}", f"{SO_MANY[OPPOSITE[operator]]} {number}") if number > 1 else None
