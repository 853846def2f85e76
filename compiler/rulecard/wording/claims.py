"""The plain statements that conditions come down to."""

from rulecard.model.checked import expressions as e
from rulecard.wording import english, fields, templates
from rulecard.wording import tree as w
from rulecard.wording.view import View

COMPARED = {"is": "is", "is not": "is not", "<": "is less than", "<=": "is at most", ">": "is more than"}
COMPARED |= {">=": "is at least"}
RANKED = COMPARED | {"<": "is below", ">": "is above"}
SO_MANY = {"<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least"}
SO_FAR = {"<": "less than {} from", "<=": "within {} of", ">": "more than {} from", ">=": "at least {} from"}
SO_FAR |= {"is": "exactly {} from", "is not": "not exactly {} from"}
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "is": "is not", "is not": "is"}
STATUSES = {
    "new": ("has not been drawn", "has been drawn"),
    "live": ("is in play", "is not in play"),
    "pending": ("is held", "is not held"),
    "waiting": ("is waiting", "is not waiting"),
    "active": ("is in force", "is not in force"),
    "spent": ("has been used up", "has not been used up"),
}


def stated(template: str, opposite: str, **values: w.Noun) -> w.Stated:
    if is_plural_noun(values.get("a")):
        template, opposite = templates.agreeing(template), templates.agreeing(opposite)
    return w.Stated(w.ours(template, **values), opposite)


def is_plural_noun(subject: w.Noun | None) -> bool:
    if isinstance(subject, w.Owned):
        return english.is_plural(subject.noun)
    return isinstance(subject, w.Phrase) and not subject.rolls and english.is_plural(subject.template)


def one_of(subject: w.Noun, choices: tuple[w.Noun, ...]) -> w.Claim:
    denial = {1: "{a} is not {b}", 2: "{a} is neither {c}"}.get(len(choices), "{a} is none of {c}")
    others = w.Series(choices, "nor" if len(choices) == 2 else "and")
    return stated("{a} is {b}", denial, a=subject, b=w.Series(choices, "or"), c=others)


def grades_of(view: View, node: e.Comparison) -> list[str]:
    """The values of a scale that are at least, or at most, a given one."""
    scale = view.pack.scales.get(node.left.type)
    names = [each.name for each in scale.values] if scale else []
    if not isinstance(node.right, e.Constant) or node.right.value not in names:
        return []
    at = names.index(str(node.right.value))
    return {">=": names[at:], "<=": names[: at + 1]}.get(node.operator, [])


def counted_noun(view: View, node: e.Stored) -> str:
    """What a field is the number of, if it is named so."""
    name, _ = fields.name(view.field(node), owned=False)
    return name.removeprefix(fields.COUNT) if name.startswith(fields.COUNT) and "{" not in name else ""
