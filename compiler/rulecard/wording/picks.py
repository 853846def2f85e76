"""Picks from a list as sentence trees: which items, and how they join what is done to them."""

from dataclasses import replace
from typing import assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.nodes import walk
from rulecard.model.placeholders import is_literal, names_in
from rulecard.wording import english, templates
from rulecard.wording import tree as w
from rulecard.wording.descriptions import describe, owner_of, whose_friends
from rulecard.wording.expressions import noun, some
from rulecard.wording.rewriting import is_one_order, mentions, predicate_of, rolls, subject_of, with_first_mention
from rulecard.wording.view import View


def picked(view: View, selection: s.Selection, count: int | None, everything: str) -> tuple[w.Some, View]:
    """The items that a selection takes, with the manner of picking them."""
    items, inside = some(view, selection.group, everything, is_plural=everything == "all")
    if selection is view.just_found:
        items = replace(
            items, singular=f"such {items.singular}", plural=f"such {items.plural}", source=None, where=None
        )
    orders = {
        "lowest": "most negative first" if t.element_of(selection.group.type) == t.MODIFIER else "lowest first",
        "highest": "highest first",
        "latest": f"latest {english.spaced(selection.field)} first",
    }
    if selection.amount is None:
        return replace(items, order=orders.get(selection.manner, "")), inside
    amount = noun(view, selection.amount) if count is None else w.Words(str(count))
    is_one = amount == w.Words("1")
    number: w.Values = () if is_one else (("number", amount),)
    items = replace(items, determiner=w.Phrase("one" if is_one else "{number}", number), is_plural=not is_one)
    match selection.manner:
        case "first":
            return replace(items, determiner=w.Phrase("the first" if is_one else "the first {number}", number)), inside
        case "lowest" | "highest" if is_one:
            return replace(items, determiner=w.Phrase(f"the {selection.manner}")), inside
        case "lowest" | "highest":
            return replace(items, determiner=w.Phrase("up to {number}", number), order=orders[selection.manner]), inside
        case "latest" if is_one and items.singular.startswith("such "):
            one = f"one with the latest {english.spaced(selection.field)}"
            return replace(items, determiner=w.Phrase("the"), singular=one), inside
        case "latest":
            return replace(items, order=orders["latest"]), inside
        case "random" if items.where:  # or the clause would seem to be about "random"
            return replace(items, determiner=w.Phrase("one random" if is_one else "{number} random", number)), inside
        case "random":
            return replace(items, manner=w.Phrase("at random")), inside
        case "choice":
            who = selection.chooser
            manner = w.Phrase("of {who}'s choice", (("who", noun(view, who)),)) if who else w.Phrase("of your choice")
            return replace(items, manner=manner), inside
        case _:
            assert_never(selection.manner)


def removal(view: View, selection: s.Selection, count: int | None = None) -> w.Do:
    """In play, `count` is how many are really removed."""
    items, _ = picked(view, selection, count, "all")
    return w.Do(w.ours("remove {items}", items=items))


def loop_step(view: View, node: s.Loop, items: w.Some, body: w.Steps) -> w.Step:
    if node.selection.amount is None:
        return _for_each(view, node, items, body)
    listed = items.source.values[0][1] if items.source else None
    is_long = isinstance(listed, w.Series) and (items.where or (items.manner and len(listed.items) > 2))
    if (predicates := _predicates(items.item, body)) and isinstance(items.where, w.Stated | None) and not is_long:
        number = items.determiner.template
        if node.selection.manner == "random" and items.manner and not items.singular.startswith("such "):
            number, items = f"{number} random", replace(items, manner=None)
        determiner = replace(items.determiner, template=f"each of {number}" if items.is_plural else number)
        return w.Picked(replace(items, determiner=determiner), predicates)
    if not items.is_plural and node.selection.manner in ("choice", "random") and (merged := _done_to(items, body)):
        return merged
    if items.is_plural:
        return w.Within(w.ours("pick {items}, and for each", items=items), body, ",", items.item)
    joint = ", and" if is_one_order(body) or [type(each) for each in body] == [w.OnRoll] else ":"
    if node.selection.manner == "choice" and not node.selection.chooser:
        return w.Within(w.ours("choose {items}", items=replace(items, manner=None)), body, joint, items.item)
    return w.Within(w.ours("pick {items}", items=items), body, joint, items.item)


def _done_to(items: w.Some, body: w.Steps) -> w.Do | None:
    """One thing to do that ends with the item, with the items in its place: "discard one card"."""
    first = body[0]
    if len(body) > 1 or not isinstance(first, w.Do) or first.ends or first.alone or items.order or rolls(first):
        return None
    template = first.phrase.template
    name = next((each for each in names_in(template) if dict(first.phrase.values)[each] == items.item), "")
    if not name or mentions(first, items.item) != 1:
        return None
    if not template.lower().endswith(f"{{{name}}}"):  # then the items must be short, and be what an order is about
        if items.where or items.source or items.manner != w.Phrase("at random") or not templates.is_order(template):
            return None
        items = replace(items, determiner=w.Phrase("one random"), manner=None)
    if (
        first.phrase.template == "{field} becomes {value}"
        and not items.is_plural
        and items.determiner.template != "each"
    ):
        return w.Do(
            w.ours("pick {items} to be {field}", items=items, field=dict(first.phrase.values)["field"]), alone=True
        )
    return w.Do(replace(first.phrase, values=(*first.phrase.values, (name, items))), alone=True)


def _predicates(item: w.Ref, body: w.Steps) -> tuple[w.Phrase, ...]:
    """What steps say of an item, if it is the subject of each and they have no more to say of it."""
    phrases = [each.phrase for each in body if isinstance(each, w.Do) and not (each.ends or each.alone)]
    if len(phrases) < len(body) or any(subject_of(each) != item or mentions(each, item) > 1 for each in phrases):
        return ()
    return tuple(map(predicate_of, phrases))


def _for_each(view: View, node: s.Loop, items: w.Some, body: w.Steps) -> w.Step:
    source, first = node.selection.group.source, body[0]
    counts = (
        isinstance(source, e.Function)
        and source.name == "numbers"
        and not items.where
        and not mentions(body, items.item)
    )
    if counts and isinstance(source, e.Function):
        ends = {each.name: each.value for each in source.arguments}
        if e.is_number(ends["low"], 1):
            count = (("count", noun(view, ends["high"])),)
            if isinstance(ends["high"], e.Constant | e.Throw):
                return w.Within(w.Phrase("{count} times over", count), body, ",")
            return w.Within(w.Phrase("do this as many times as {count}", count), body)
    if (
        len(body) == 1
        and isinstance(first, w.OnRoll)
        and not first.each
        and not first.otherwise
        and not mentions((first.dice, first.outcome), items.item)
    ):
        return replace(first, each=items)
    if (
        len(body) == 1
        and isinstance(first, w.Do)
        and not (first.ends or first.alone or items.order or _rolls_for_each(node, first))
        and mentions(first, items.item) == 1
        and ", or " not in first.phrase.template
        and subject_of(first.phrase) == items.item
        and not isinstance(items.where and describe("", items.where, items.item).rest, w.All | w.Either)
    ):
        phrase = first.phrase
        if predicate_of(phrase).template.startswith("cannot ") and (
            owner_of(items) or whose_friends(items)
        ):  # "none of its pieces can"
            phrase = replace(phrase, template=phrase.template.replace(" cannot ", " can ", 1))
            items = replace(items, determiner=w.Phrase("none"))
        merged = with_first_mention(phrase, items.item, items)
        return w.Do(merged or first.phrase, alone=True)
    is_short = isinstance(items.where, w.Stated | None) and not (items.order or rolls(body))
    if len(body) > 1 and is_short and (predicates := _predicates(items.item, body)):
        return w.Picked(items, predicates)
    if isinstance(first, w.Do) and adds_for_each(view, node) and (added := for_each(first.phrase, items)):
        return w.Do(added, alone=True)
    return _done_to(items, body) or w.Within(w.ours("for {items}", items=items), body, ",", items.item)


def _rolls_for_each(node: s.Loop, step: w.Do) -> bool:
    """Whether "each" would leave it open if one roll serves for all. What words do not show leaves nothing open."""
    is_named = len(node.body) == 1 and isinstance(node.body[0], s.Signal | s.Perform)
    shows_dice = any(is_literal(name) and not name.isdigit() for name in names_in(step.phrase.template))
    return rolls(step.phrase.values if is_named and not shows_dice else step)


def adds_for_each(view: View, node: s.Statement) -> s.Adjust | s.Append | None:
    """The change that a loop makes, if it only adds one number for each item."""
    match node:
        case s.Loop(selection, (s.Adjust(amount=e.Constant(int())) | s.Append(item=e.Constant(int())) as change,)):
            is_apart = not any(
                isinstance(each, e.Local) and each.variable == selection.group.variable for each in walk(change)
            )
            is_sure = not view.pack.meaning.footprints.of(node).rolls
            return change if is_apart and is_sure and selection.amount is None and selection.manner == "first" else None
    return None


def for_each(change: w.Phrase, items: w.Some) -> w.Phrase | None:
    """None if the change's words go on so long that "for each" would seem to be about their end."""
    return w.ours("{change} for {items}", change=change, items=items) if templates.is_simple(change.template) else None
