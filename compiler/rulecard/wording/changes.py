"""Changes to a fact, a field or a list as sentence trees."""

from dataclasses import replace
from typing import NamedTuple, assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.meaning.order import cap_tests
from rulecard.wording import fields, holdings
from rulecard.wording import tree as w
from rulecard.wording.comparisons import as_group
from rulecard.wording.expressions import field_noun, field_phrase, noun, some
from rulecard.wording.making import brought_into_play, is_its_only_list, new_thing
from rulecard.wording.picks import adds_for_each, for_each, removal
from rulecard.wording.view import View

_NO_FURTHER = {"<": "no lower than {limit}", ">": "no higher than {limit}"}


def _made(view: View, target: e.Stored, true: bool) -> w.Do:
    template = fields.made(view.field(target), isinstance(target, e.FieldOf), true)
    return w.Do(field_phrase(view, target, fields.Template(template)))


def change(view: View, node: s.Change) -> w.Do:
    target = node.target
    field, owned = view.field(target), isinstance(target, e.FieldOf)
    match node:
        case s.Set(value=e.Constant(value)) if target.type == t.YES_NO:
            return _made(view, target, bool(value))
        case s.Set(value=value) if e.constant(value) in ((None,), ((),)):
            return w.Do(field_phrase(view, target, fields.Template(fields.cleared(field, value.type != t.NOTHING))))
        case s.Set(value=value) if not fields.phrase_of(field, "set") and (scaled := _scaled(view, target, value)):
            return w.Do(field_phrase(view, target, fields.Template(scaled, ours=True)))
        case s.Set(value=e.Throw() as dice) if fields.set_to(field, owned).text.endswith(
            (" is {value}", " becomes {value}")
        ):
            return w.Do(
                field_phrase(view, target, fields.Template("roll {value} for {field}"), {"value": noun(view, dice)})
            )
        case s.Set(value=value):
            words = noun(view, value)
            is_count = target.type == t.NUMBER and isinstance(value, e.Constant) and not fields.phrase_of(field, "set")
            if is_count and (held := holdings.coming_to(field_noun(view, target), words)):
                return w.Do(held)
            return w.Do(field_phrase(view, target, fields.set_to(field, owned), {"value": words, "change": words}))
        case s.Adjust() if (tally := tally_of(view, node)) and (
            added := tallied(view, tally, change(view, tally.change).phrase)
        ):
            return w.Do(added, alone=True)
        case s.Adjust():
            up, amounts = amount_of(view, node)
            is_plain = target.type == t.NUMBER and not fields.phrase_of(field, "raise" if up else "lower")
            is_plain &= isinstance(node.amount, e.Constant | e.Throw)
            if is_plain and (gain := holdings.gaining(field_noun(view, target), up, amounts["value"])):
                return w.Do(gain)
            is_short = isinstance(amounts["change"], w.Phrase) and "(" not in amounts["change"].template
            return w.Do(field_phrase(view, target, fields.moved(field, up, is_short), amounts))
        case s.Append(item=e.NewThing() as new) if is_its_only_list(view, target):
            return w.Do(w.ours("add {thing}", thing=new_thing(view, new.type, new.arguments, noun)))
        case s.Append(item=e.NewThing() as new) if isinstance(target, e.Collection):
            return w.Do(brought_into_play(view, new, noun))
        case s.Append(item=item) | s.Discard(item=item):
            joins, words = isinstance(node, s.Append), noun(view, item)
            if isinstance(target, e.Collection) or (not owned and target.name in view.pack.collections):
                return w.Do(w.ours("put {value} into play" if joins else "remove {value}", value=words))
            return w.Do(field_phrase(view, target, fields.joined_by(field, joins), {"value": words, "change": words}))
        case s.Remove(selection):
            return removal(view, selection)
        case _:
            assert_never(node)


class Tally(NamedTuple):
    """A change that is made once for each of some items, counting no more than `most` of them."""

    change: s.Adjust | s.Append
    items: e.Group
    most: e.Expression | None = None


def tally_of(view: View, node: s.Statement) -> Tally | None:
    if isinstance(node, s.Loop) and (each := adds_for_each(view, node)):
        return Tally(each, node.selection.group)
    if not isinstance(node, s.Adjust) or view.pack.meaning.footprints.of(node).rolls:
        return None
    amount, up, times, most = node.amount, node.up, 1, None
    if isinstance(amount, e.Negative):
        amount, up = amount.operand, not up
    if isinstance(amount, e.Arithmetic) and amount.operator == "*":
        number, amount = sorted((amount.left, amount.right), key=lambda side: not isinstance(side, e.Constant))
        times = number.value if isinstance(number, e.Constant) and isinstance(number.value, int) else 0
    if isinstance(amount, e.Function) and amount.name == "lesser":
        most, amount = sorted((each.value for each in amount.arguments), key=lambda side: isinstance(side, e.Count))
    is_capped_well = most is None or (isinstance(most, e.Constant) and isinstance(most.value, int) and most.value > 0)
    if not (isinstance(amount, e.Count) and times and is_capped_well):
        return None
    return Tally(replace(node, amount=e.Constant(times, type=t.NUMBER), up=up), as_group(amount.items), most)


def tallied(view: View, tally: Tally, once: w.Phrase) -> w.Phrase | None:
    """`once` is the change for one item."""
    added = for_each(once, some(view, tally.items, "each", is_plural=False)[0])
    if added and tally.most:
        return w.ours("{added} (counting at most {most})", added=added, most=noun(view, tally.most))
    return added


def set_by_cases(view: View, target: e.Stored, choice: w.Cases[w.Noun]) -> w.Steps:
    """A sentence for each case reads better than one with them all in brackets."""
    template = fields.set_to(view.field(target), isinstance(target, e.FieldOf))

    def becomes(value: w.Noun) -> w.Steps:
        return (w.Do(field_phrase(view, target, template, {"value": value, "change": value})),)

    found = becomes(choice.otherwise)
    for test, value in reversed(choice.cases):
        found = (w.If(test, becomes(value), found),)
    return found


def held_to_a_limit(view: View, clause: Clause) -> tuple[Clause, w.Steps]:
    """The clause less its test of a level, and "treat the road as no lower than rough"; or it, and no steps."""
    for test in cap_tests(clause.body, clause.condition):
        if test.operator not in _NO_FURTHER or not isinstance(level := test.left, e.MomentField):
            continue
        says = fields.phrase_of(view.field(level), "set")
        if clause.condition and level.type in view.pack.scales and says and says.text.endswith(" as {value}"):
            value = w.ours(_NO_FURTHER[test.operator], limit=noun(view, test.right))
            rest = e.all_of([each for each in e.operands(clause.condition, "and") if each != test])
            step = w.Do(field_phrase(view, level, fields.Template(says.text), {"value": value}))
            return replace(clause, condition=rest), (step,)
    return clause, ()


def _scaled(view: View, target: e.Stored, value: e.Expression) -> str:
    """The template for a change to half or twice what it was, or "" for any other."""
    if view.pack.meaning.footprints.of(target).rolls:
        return ""
    match value:
        case e.Half(operand) if operand == target:
            return "halve {field} (round up)"
        case e.Arithmetic(operator, left, right) if left == target and e.is_number(right, 2):
            return {"*": "double {field}", "/": "halve {field} (round down)"}.get(operator, "")
    return ""


def amount_of(view: View, node: s.Adjust) -> tuple[bool, dict[str, w.Noun]]:
    """Whether it goes up, with its `value` and its signed `change`."""
    amount, up = node.amount, node.up
    if isinstance(amount, e.NamedValue) and not amount.arguments and not view.pack.definitions[amount.name].says:
        meant = view.pack.meaning.definitions[amount.name]
        is_plain = not meant.cases and not view.pack.definitions[amount.name].title and not view.lexicon.mark(meant)
        amount = meant.otherwise if is_plain and isinstance(meant.otherwise, e.Constant) else amount
    if isinstance(amount, e.Constant) and isinstance(number := amount.value, int):
        amount, up = e.Constant(abs(number), type=t.NUMBER), (number >= 0) == up
    value = noun(view, amount)
    is_bare = isinstance(amount, e.Constant | e.Throw) or (isinstance(value, w.Words) and value.text[:1].isdigit())
    sign = "+" if up else "−"
    return up, {"value": value, "change": w.ours(f"{sign}{{value}}" if is_bare else f"{sign}({{value}})", value=value)}
