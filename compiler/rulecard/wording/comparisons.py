"""Comparisons as claims, in the shortest English that is exactly what they ask."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.wording import english, fields, holdings, templates
from rulecard.wording import tree as w
from rulecard.wording.claims import (
    COMPARED,
    OPPOSITE,
    RANKED,
    SO_FAR,
    SO_MANY,
    counted_noun,
    grades_of,
    is_plural_noun,
    one_of,
    stated,
)
from rulecard.wording.descriptions import describe
from rulecard.wording.rewriting import mentions, negated, refs_in, rolls
from rulecard.wording.searches import more_of, so_many_of
from rulecard.wording.view import View

_OR_BEYOND = {">=": ("higher", "later"), "<=": ("lower", "earlier")}
_BEYOND = {">": ("higher", "later"), "<": ("lower", "earlier"), "between": ("", "")}
_DURING = {">": "after", "<": "before"}


class Sides(NamedTuple):
    """How the things compared are worded. It is handed in, since they may hold comparisons themselves."""

    noun: Callable[[View, e.Expression], w.Noun]
    claim: Callable[[View, e.Expression], w.Claim]
    some: Callable[[View, e.Group, str, bool], tuple[w.Some, View]]
    field_noun: Callable[[View, e.Stored], w.Noun]
    field_phrase: Callable[[View, e.Stored, fields.Template, Mapping[str, w.Noun]], w.Phrase]
    turned: Callable[[View, e.Function], tuple[e.Binding, ...]]


def as_group(items: e.Expression) -> e.Group:
    return items if isinstance(items, e.Group) else e.Group(items, "", "", None, type=items.type)


def comparison(say: Sides, view: View, node: e.Comparison) -> w.Claim:
    operator, left, right = node.operator, node.left, node.right
    if operator == "is not":
        return negated(comparison(say, view, replace(node, operator="is")))
    if isinstance(right, e.Constant) and right.value is None and operator == "is":
        return _missing(say, view, left)
    if isinstance(right, e.Constant) and isinstance(right.value, bool):
        return say.claim(view, left) if right.value else negated(say.claim(view, left))
    if e.is_number(right, 1) and operator in (">=", "<") and isinstance(left, e.Count):
        operator, right = ">" if operator == ">=" else "<=", e.Constant(0, type=t.NUMBER)
    if e.is_number(right, 0) and (counted := _any_at_all(say, view, left, operator)):
        return counted
    for idiom in (_so_long, _so_many, _so_far, _in_reach):
        if found := idiom(say, view, node):
            return found
    if e.is_number(right, 0) and isinstance(left, e.Local) and left.name == "it" and operator in ("<", ">"):
        sign = "negative" if operator == "<" else "positive"
        return stated(f"{{a}} is {sign}", f"{{a}} is not {sign}", a=say.noun(view, left))
    if len(grades := grades_of(view, node)) == 2:
        return is_one_of(say, view, left, tuple(w.Words(view.lexicon.value(each, left.type)) for each in grades))
    is_a_value = isinstance(right, e.Constant) and (operator == "is" or t.is_number(left.type))
    is_a_value |= operator == "is" and (left.type in view.pack.things or isinstance(left, e.SpacePart))
    if is_a_value and (found := _as_it_stands(say, view, left, say.noun(view, right), operator)):
        return found
    verbs = COMPARED if t.is_number(left.type) else RANKED
    if left.type == t.YES_NO or t.element_of(left.type):
        verbs = {"is": "is the same as", "is not": "is not the same as"}
    sides = {"a": measured(say, view, left), "b": measured(say, view, right)}
    if isinstance(left, e.Stored | e.Local | e.NamedValue) and (held := holdings.having(view, node, sides["a"])):
        return held
    if not isinstance(right, e.Constant):  # a field may go by its owner's name beside a plain value, but not here
        for key, side in (("a", left), ("b", right)):
            if isinstance(side, e.FieldOf) and fields.name(view.field(side), owned=True)[0] == "{it}":
                sides[key] = w.Owned(say.noun(view, side.owner), english.spaced(side.name))
    if e.is_number(right, 0) and operator == "<=":
        return stated("{a} is 0 or less", "{a} is more than 0", a=sides["a"])
    found = stated(f"{{a}} {verbs[operator]} {{b}}", f"{{a}} {verbs[OPPOSITE[operator]]} {{b}}", **sides)
    return identified(view, left, (right,), found) if operator == "is" else found


def identified(view: View, node: e.Expression, things: tuple[e.Expression, ...], claim: w.Claim) -> w.Claim:
    """Marks a claim that the thing in a moment's role is one of these, which the sentence can then name at once."""
    is_a_role = isinstance(node, e.MomentField) and node.type in view.pack.things
    are_known = all(
        isinstance(each, e.Constant) or (isinstance(each, e.FieldOf) and isinstance(each.owner, e.Local))
        for each in things
    )
    if is_a_role and are_known and isinstance(claim, w.Stated) and claim.phrase.template == "{a} is {b}":
        return replace(claim, is_identity=True)
    return claim


def is_one_of(say: Sides, view: View, node: e.Expression, choices: tuple[w.Noun, ...]) -> w.Claim:
    return _as_it_stands(say, view, node, w.Series(choices, "or")) or one_of(measured(say, view, node), choices)


def is_between(say: Sides, view: View, node: e.Expression, low: w.Noun, high: w.Noun) -> w.Claim:
    found = _as_it_stands(say, view, node, w.ours("{b} to {c}", b=low, c=high), "between")
    return found or stated(
        "{a} is from {b} to {c}", "{a} is outside the range {b} to {c}", a=measured(say, view, node), b=low, c=high
    )


def measured(say: Sides, view: View, node: e.Expression) -> w.Noun:
    """A roll that is compared is said to be one. In play, any other number is followed by its value."""
    words = say.noun(view, node)
    if isinstance(node, e.Throw | e.Pool):
        return w.ours("a roll of {dice}", dice=words)
    if isinstance(node, e.Half) and isinstance(words, w.Sum) and isinstance(words.left, w.Owned | w.Phrase):
        words = words if rolls(words) else w.Phrase("half of {whole} (rounded up)", (("whole", words.left),))
    present = view.peek(node) if t.is_number(node.type) and not isinstance(node, e.Constant) else None
    return w.ours(f"{{value}} ({present})", value=words) if present and words != w.Words(present) else words


def _as_it_stands(say: Sides, view: View, node: e.Expression, value: w.Noun, operator: str = "is") -> w.Claim | None:
    """In a field's own words for having a value, as "you are in zone 3"."""
    if isinstance(node, e.SpacePart) and operator == "is" and not view.peek(node):
        return _on_a_part(say, view, node, value)
    if not isinstance(node, e.Stored) or node.type == t.YES_NO or t.element_of(node.type) or view.peek(node):
        return None
    says = fields.phrase_of(view.field(node), "set", standing=True)
    if not says or not (denial := templates.denial(says.text)):
        return None
    template, is_a_time = says.text, says.text.startswith("it is ")
    if operator in _OR_BEYOND:
        value = w.ours(f"{{a}} or {_OR_BEYOND[operator][is_a_time]}", a=value)
    elif operator in _BEYOND:
        opening, _, noun = template.removesuffix(" {value}").rpartition(" ")
        if not template.endswith(" {value}") or not (is_a_time or opening.endswith((" in", " at", " on"))):
            return None
        than = "from" if operator == "between" else f"{_BEYOND[operator][is_a_time]} than"
        is_a_time &= operator != "between"
        template = (
            f"{opening} {than} {noun} {{value}}"
            if is_a_time
            else f"{opening} {english.indefinite(noun)} {than} {{value}}"
        )
        denial = templates.denial(template)
    phrase = say.field_phrase(view, node, fields.Template(template), {"value": value, "change": value})
    period = says.text.removeprefix("it is ").removesuffix(" {value}")
    adverb = f"{_DURING.get(operator, 'in')} {period} {{value}}" if period in view.pack.periods else ""
    return w.Stated(phrase, denial, adverb=adverb)


def _on_a_part(say: Sides, view: View, node: e.SpacePart, value: w.Noun) -> w.Claim | None:
    """As "it is in row 3", or "it is in its back row"."""
    where = f"{'on' if node.part in ('board', 'square') else 'in'} {node.part} {{b}}"
    if isinstance(value, w.Owned) and value.noun.endswith(f" {node.part}"):
        where = where.replace(f" {node.part}", "")
    elif refs_in(value) or isinstance(value, w.Owned | w.Sum) or (isinstance(value, w.Phrase) and not value.ours):
        return None
    elif node.part == "square" and view.lexicon.has_boards:
        where += " of any board"
    return stated(f"{{a}} is {where}", f"{{a}} is not {where}", a=say.noun(view, node.space), b=value)


def in_the_way(say: Sides, view: View, node: e.Exists) -> w.Claim | None:
    """A search of a line or a path for certain squares, as "square C4 or F5 lies between it and the target"."""
    match node.group.where:
        case e.IsIn(e.SpacePart("square", e.Local(_, item)), listed) if item == node.group.variable:
            squares = say.noun(view, listed)
        case _:
            return None
    if not isinstance(squares, w.Series) or refs_in(squares):
        return None
    square, any_of = f"square {{c}}{' of any board' if view.lexicon.has_boards else ''}", w.Series(squares.items, "or")
    match node.group.source:
        case e.Function("between", (one, other)):
            return stated(
                f"{square} lies between {{a}} and {{b}}",
                f"no space between {{a}} and {{b}} is {square}",
                a=say.noun(view, one.value),
                b=say.noun(view, other.value),
                c=any_of,
            )
        case e.MomentField() as path if not is_plural_noun(way := say.noun(view, path)):
            return stated(f"{{a}} includes {square}", f"{{a}} does not include {square}", a=way, c=any_of)
    return None


def _plain_number(node: e.Comparison) -> int:
    """What is compared with, if that is a number above 0 and the comparison is one of size; else 0."""
    number = node.right.value if isinstance(node.right, e.Constant) and node.operator in SO_MANY else None
    return number if type(number) is int and number > 0 else 0


def _so_many(say: Sides, view: View, node: e.Comparison) -> w.Claim | None:
    """A count against a plain number, as "there are at least 2 hits", or against another count."""
    number, left = _plain_number(node), node.left
    if view.peek(left) or node.operator not in SO_MANY:
        return None
    if isinstance(left, e.Count) and isinstance(node.right, e.Count) and not view.peek(node.right):
        one, other = (say.some(view, as_group(each.items), "", True)[0] for each in (left, node.right))
        is_plain = all(not (each.where and describe("", each.where, each.item).rest) for each in (one, other))
        is_plain &= bool(one.source or not other.source)  # or the list would seem to be that of both
        return more_of(one, other, node.operator) if is_plain else None
    if isinstance(left, e.Count) and number:
        return so_many_of(say.some(view, as_group(left.items), "", True)[0], node.operator, number)
    if isinstance(left, e.Fact | e.MomentField) and number > 1 and (counted := counted_noun(view, left)):
        return stated(
            *(f"there are {SO_MANY[each]} {number} {counted}" for each in (node.operator, OPPOSITE[node.operator]))
        )
    return None


def _so_long(say: Sides, view: View, node: e.Comparison) -> w.Claim | None:
    """The spaces of a path against a plain number, as "its path is more than 1 space long"."""
    number, left = _plain_number(node), node.left
    if not (number and isinstance(left, e.Count) and isinstance(left.items, e.MomentField)):
        return None
    path = say.noun(view, left.items)
    if t.element_of(left.items.type) != t.SPACE or is_plural_noun(path) or view.peek(left):
        return None
    spaces = english.spaces(number)
    return stated(
        *(f"{{a}} {COMPARED[each]} {spaces} long" for each in (node.operator, OPPOSITE[node.operator])), a=path
    )


def _ends_of_distance(say: Sides, view: View, node: e.Expression) -> dict[str, w.Noun]:
    if not (isinstance(node, e.Function) and node.name == "distance") or view.peek(node):
        return {}
    return {each.name: say.noun(view, each.value) for each in say.turned(view, node)}


def _so_far(say: Sides, view: View, node: e.Comparison) -> w.Claim | None:
    """A distance against a plain number, as "it is within 3 spaces of the target"."""
    number = _plain_number(replace(node, operator="<=") if node.operator == "is" else node)
    if not number or not (ends := _ends_of_distance(say, view, node.left)):
        return None
    spaces = english.spaces(number)
    so, not_so = (f"{{a}} is {SO_FAR[each].format(spaces)} {{b}}" for each in (node.operator, OPPOSITE[node.operator]))
    return replace(stated(so, not_so, **ends), is_nearness=node.operator in ("<", "<="))


def _in_reach(say: Sides, view: View, node: e.Comparison) -> w.Claim | None:
    """A distance against a number that belongs to one of its ends, as "the target is within its range"."""
    if (
        node.operator not in ("<=", ">")
        or view.peek(node.right)
        or not (ends := _ends_of_distance(say, view, node.left))
    ):
        return None
    reach = say.noun(view, node.right)
    is_owned = isinstance(reach, w.Owned) or (isinstance(reach, w.Phrase) and "}'s " in reach.template)
    others = [each for each in ends.values() if not (isinstance(each, w.Ref) and mentions(reach, each))]
    if not is_owned or len(others) != 1 or rolls(reach):
        return None
    within = stated("{a} is within {b}", "{a} is beyond {b}", a=others[0], b=reach)
    return within if node.operator == "<=" else negated(within)


def _any_at_all(say: Sides, view: View, number: e.Expression, operator: str) -> w.Claim | None:
    """A count against 0, as "there are any" or "there are no"."""
    if isinstance(number, e.Count) and operator in (">", "is", "<="):
        found = say.claim(view, e.Exists(as_group(number.items), type=t.YES_NO))
        return found if operator == ">" else negated(found)
    is_named = isinstance(number, e.Fact | e.MomentField) and operator in (">", "<=") and not view.peek(number)
    if isinstance(number, e.Stored) and is_named and (counted := counted_noun(view, number)):
        some = stated(f"there are any {counted}", f"there are no {counted}")
        return some if operator == ">" else negated(some)
    return None


def _missing(say: Sides, view: View, node: e.Expression) -> w.Claim:
    subject = (
        say.field_noun(view, node) if isinstance(node, e.FieldOf) else say.noun(replace(view, peeking=False), node)
    )
    is_one = not (t.is_number(node.type) or t.element_of(node.type) or node.type == t.YES_NO)
    if is_one and isinstance(subject, w.Owned):
        return stated(f"{{a}} has no {subject.noun}", f"{{a}} has {english.indefinite(subject.noun)}", a=subject.owner)
    if is_one and isinstance(subject, w.Ref) and subject.name.startswith("the "):
        subject = w.Phrase(subject.name)
    if is_one and isinstance(subject, w.Phrase) and subject.template.startswith("the ") and not subject.term:
        there = replace(subject, template=f"there is no {subject.template.removeprefix('the ')}")
        return w.Stated(there, f"there is {english.indefinite(subject.template)}")
    return stated("{a} has no value", "{a} has a value", a=subject)
