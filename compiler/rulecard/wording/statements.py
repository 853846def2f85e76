"""Statements as sentence trees: what a clause tells the player to do."""

from dataclasses import replace
from typing import assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.meaning.inlining import is_counted, without_stops
from rulecard.model.nodes import Node, walk
from rulecard.model.placeholders import names_in
from rulecard.model.statements import Terms
from rulecard.wording import english, fields, holdings
from rulecard.wording import tree as w
from rulecard.wording.decks import CARD_MOVES, SHUFFLE
from rulecard.wording.expressions import (
    Bound,
    bind,
    claim,
    declared_field,
    field_noun,
    field_phrase,
    labelled,
    moment_field,
    noun,
    part_phrase,
    some,
)
from rulecard.wording.parts import default_wording, fits_body, fits_template
from rulecard.wording.rewriting import all_of, mentions, negated, predicate_of, rolls, subject_of, with_first_mention
from rulecard.wording.view import View

_ON_A_ROLL = {"is": "a {value}", "is not": "anything but a {value}", ">=": "{value} or more", "<=": "{value} or less"}
_ON_A_ROLL |= {">": "more than {value}", "<": "less than {value}"}


def steps(view: View, block: s.Block) -> w.Steps:
    found: list[w.Step] = []
    for position, node in enumerate(block):
        if isinstance(node, s.Let):
            names, bound, view = bind(view, (e.Binding(node.name, node.value),), fits_body(view, block[position + 1 :]))
            view = view.naming(names)
            if bound and is_counted(node.value):
                found.append(w.Do(w.ours("for {name}, roll {dice}", name=w.Words(bound[0][0].name), dice=bound[0][1])))
            else:
                found += _worked_out(bound)
        else:
            found += _statement(view, node)
    return tuple(found)


def _worked_out(bound: Bound) -> list[w.Step]:
    def step(ref: w.Ref, value: w.Noun) -> w.Do:
        is_roll = ref.name == "the number rolled"
        return w.Do(
            w.ours("roll {value}", value=value)
            if is_roll
            else w.ours("let {name} be {value}", name=w.Words(ref.name), value=value)
        )

    return [step(*each) for each in bound]


def _statement(view: View, node: s.Statement) -> w.Steps:
    match node:
        case s.Set(target, value) if target.type == t.YES_NO and not isinstance(value, e.Constant):
            either_way = ((s.Set(target, e.Constant(each, type=t.YES_NO)),) for each in (True, False))
            return _branch(view, s.Branch(value, *either_way))
        case s.Set(target, e.NamedValue() as value) if isinstance(words := noun(view, value), w.NounByCases):
            return _set_by_cases(view, target, words.choice)
        case s.Set() | s.Adjust() | s.Append() | s.Discard() | s.Remove():
            return (change(view, node),)
        case s.Let():
            return steps(view, (node,))
        case s.Branch():
            return _branch(view, node)
        case s.Loop():
            return loop(view, node)
        case s.Offer():
            return _offer(view, node)
        case s.Decide(alternatives, chooser):
            courses = (
                (each.label, claim(view, each.condition) if each.condition else None, steps(view, each.body))
                for each in alternatives
            )
            return (w.Courses(noun(view, chooser) if chooser else None, tuple(courses)),)
        case s.RollCases(dice, cases):
            # Beside a case that alters a moment, "nothing happens" would seem to say that the moment does not.
            alters = any(isinstance(each, s.Set) and isinstance(each.target, e.MomentField) for each in walk(*cases))
            idle = (w.Do(w.Phrase("no change")),) if alters else ()
            rows = tuple(
                (english.rolls(each.rolls), (idle if _is_idle(each.body) else ()) or steps(view, each.body))
                for each in cases
            )
            return (w.Results(noun(view, dice), rows),)
        case s.RollTable(name):
            table = view.pack.tables[name]
            return (
                _bringing(
                    view, "draw a card from {what}" if table.deck else "roll on {what}", w.Words(table.title), node
                ),
            )
        case s.Shuffle(deck):
            return (w.Do(w.ours(SHUFFLE, deck=w.Words(view.pack.tables[deck].title))),)
        case s.MoveCard(card, whither):
            return (w.Do(w.ours(CARD_MOVES[whither], card=noun(view, card))),)
        case s.Draw(rule):
            row = view.pack.rules.get(str(rule.value)) if isinstance(rule, e.Constant) else None
            if row and row.copies:
                named = w.Words(f"{english.indefinite(row.title)} card out of {view.pack.tables[row.table].title}")
                return (_bringing(view, "take {what}", named, node),)
            return (_bringing(view, "take {what}", noun(view, rule), node),)
        case s.Signal():
            return _signal(view, node)
        case s.Perform():
            return _perform(view, node)
        case s.Refuse(condition):
            return (w.If(claim(view, condition), (w.Do(w.Phrase("none of this is allowed"), ends=True),)),)
        case s.Reveal(thing):
            return (w.Do(w.ours("reveal {thing}", thing=noun(view, thing))),)
        case s.Say(verb, text, placeholders):
            template = f"“{text}”" if verb == "flavour" else text.rstrip(".")
            return (
                w.Do(
                    w.Phrase(template, tuple(_in_text(view, each) for each in placeholders)),
                    alone=". " in template or ".”" in template,
                ),
            )
        case s.Ignore():
            return (w.Do(w.ours("ignore {what}", what=w.Words(view.ignored)), ends=True),)
        case s.End():
            return (w.Do(w.Phrase("discard this card" if view.is_card else "this result ends"), ends=True),)
        case s.Stop(leaves):
            rest = {
                "loop": f"stop going through the {view.looping}",
                "action": f"skip the rest of “{english.spaced(view.action)}”",
            }
            return (w.Do(w.ours("{words}", words=w.Words(rest.get(leaves, "go no further"))), ends=True),)
        case s.NothingHappens():
            return ()
        case _:
            assert_never(node)


def _in_text(view: View, placeholder: e.Binding) -> tuple[str, w.Noun]:
    if isinstance(placeholder.value, e.Result):
        aside = w.Words(english.roll_aside(view.pack.tables[placeholder.value.table]))
        return placeholder.name, w.Phrase("{aside}", (("aside", aside),), rolls=True)
    return placeholder.name, noun(view, placeholder.value)


# ---- Changes


def _made(view: View, target: e.Stored, true: bool) -> w.Do:
    template = fields.made(declared_field(view, target), isinstance(target, e.FieldOf), true)
    return w.Do(field_phrase(view, target, fields.Template(template)))


def change(view: View, node: s.Change) -> w.Do:
    target = node.target
    field, owned = declared_field(view, target), isinstance(target, e.FieldOf)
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
            return w.Do(field_phrase(view, target, fields.set_to(field, owned), {"value": words, "change": words}))
        case s.Adjust():
            up, amounts = amount_of(view, node)
            is_plain = target.type == t.NUMBER and not fields.phrase_of(field, "raise" if up else "lower")
            is_plain &= isinstance(node.amount, e.Constant | e.Throw)
            if is_plain and (gain := holdings.gaining(field_noun(view, target), up, amounts["value"])):
                return w.Do(gain)
            is_short = isinstance(amounts["change"], w.Phrase) and "(" not in amounts["change"].template
            return w.Do(field_phrase(view, target, fields.moved(field, up, is_short), amounts))
        case s.Append(item=item) | s.Discard(item=item):
            joins, words = isinstance(node, s.Append), noun(view, item)
            if isinstance(target, e.Collection) or (not owned and target.name in view.pack.collections):
                return w.Do(w.ours("put {value} into play" if joins else "remove {value}", value=words))
            return w.Do(field_phrase(view, target, fields.joined_by(field, joins), {"value": words, "change": words}))
        case s.Remove(selection):
            return removal(view, selection)
        case _:
            assert_never(node)


def _set_by_cases(view: View, target: e.Stored, choice: w.Cases[w.Noun]) -> w.Steps:
    """A sentence for each case reads better than one with them all in brackets."""
    template = fields.set_to(declared_field(view, target), isinstance(target, e.FieldOf))

    def becomes(value: w.Noun) -> w.Steps:
        return (w.Do(field_phrase(view, target, template, {"value": value, "change": value})),)

    found = becomes(choice.otherwise)
    for test, value in reversed(choice.cases):
        found = (w.If(test, becomes(value), found),)
    return found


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


def removal(view: View, selection: s.Selection, count: int | None = None) -> w.Do:
    """In play, `count` is how many are really removed."""
    items, _ = picked(view, selection, count, "all")
    return w.Do(w.ours("remove {items}", items=items))


# ---- Choices and loops


def _is_idle(body: s.Block) -> bool:
    return all(isinstance(each, s.NothingHappens) for each in body)


def _nothing_more(view: View, head: Node | None) -> w.Steps:
    """The body for an empty block whose head rolls on a table. That roll counts, so the block can't go unsaid."""
    return (w.Do(w.Phrase("nothing more happens")),) if view.pack.meaning.footprints.of(head).draws else ()


def _branch(view: View, node: s.Branch) -> w.Steps:
    then, otherwise, condition = steps(view, node.then), steps(view, node.otherwise), node.condition
    if not then and not otherwise and not (then := _nothing_more(view, condition)):
        return ()
    if then and isinstance(condition, e.Comparison) and isinstance(condition.left, e.Throw):
        value = noun(view, condition.right)
        template = _ON_A_ROLL[condition.operator]
        if not isinstance(condition.right, e.Constant):
            template = {
                "is": "exactly {value}",
                "is not": "anything but {value}",
                ">=": "at least {value}",
                "<=": "at most {value}",
            }.get(condition.operator, template)
        elif str(condition.right.value).startswith("8") or condition.right.value in (11, 18):
            template = template.replace("a {", "an {")
        return (w.OnRoll(noun(view, condition.left), w.ours(template, value=value), then, otherwise),)
    if then and isinstance(condition, e.Between) and isinstance(condition.value, e.Throw):
        match condition.low, condition.high:
            case e.Constant(int(low)), e.Constant(int(high)) if 0 < low < high:
                return (w.OnRoll(noun(view, condition.value), w.Phrase(f"{low}–{high}"), then, otherwise),)
    test = claim(view, condition)
    if not then:
        test, then, otherwise = negated(test), otherwise, ()
    if not otherwise and len(then) == 1 and isinstance(inner := then[0], w.If) and not inner.otherwise:
        return (w.If(all_of(test, inner.condition), inner.then),)
    return (w.If(test, then, otherwise),)


def _offer(view: View, node: s.Offer) -> w.Steps:
    who = noun(view, node.to) if node.to else w.Words("you")
    body = steps(view, node.body) or _nothing_more(view, node.to)
    if len(node.body) > 1 and isinstance(node.body[-1], s.End) and not node.otherwise:
        return (w.May(who, steps(view, node.body[:-1]), spends="discard this card" if view.is_card else "use this up"),)
    return (w.May(who, body, otherwise),) if (otherwise := steps(view, node.otherwise)) or body else ()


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


def loop(view: View, node: s.Loop, count: int | None = None) -> w.Steps:
    """In play, `count` is how many are really picked."""
    items, inside = picked(view, node.selection, count, "each")
    if not (body := steps(replace(inside, looping=items.plural), node.body) or _nothing_more(view, node.selection)):
        return ()
    if node.selection.amount is None:
        return (_for_each(view, node, items, body),)
    if (predicates := _predicates(items.item, body)) and isinstance(items.where, w.Stated | None):
        number = items.determiner.template
        if node.selection.manner == "random" and items.manner and not items.singular.startswith("such "):
            number, items = f"{number} random", replace(items, manner=None)
        determiner = replace(items.determiner, template=f"each of {number}" if items.is_plural else number)
        return (w.Picked(replace(items, determiner=determiner), predicates),)
    if not items.is_plural and node.selection.manner in ("choice", "random") and (merged := _done_to(items, body)):
        return (merged,)
    if items.is_plural:
        return (w.Within(w.ours("pick {items}, and for each", items=items), body, ","),)
    if node.selection.manner == "choice" and not node.selection.chooser:
        return (w.Within(w.ours("choose {items}", items=replace(items, manner=None)), body),)
    return (w.Within(w.ours("pick {items}", items=items), body),)


def _done_to(items: w.Some, body: w.Steps) -> w.Do | None:
    """One thing to do whose last word is the item, with the items in its place: "discard one card"."""
    first = body[0]
    if len(body) > 1 or not isinstance(first, w.Do) or first.ends or first.alone or items.order or rolls(first):
        return None
    if mentions(first, items.item) != 1 or not first.phrase.template.endswith("}"):
        return None
    last = names_in(first.phrase.template)[-1]
    if dict(first.phrase.values)[last] != items.item:
        return None
    if (
        first.phrase.template == "{field} becomes {value}"
        and not items.is_plural
        and items.determiner.template != "each"
    ):
        return w.Do(
            w.ours("pick {items} to be {field}", items=items, field=dict(first.phrase.values)["field"]), alone=True
        )
    return w.Do(replace(first.phrase, values=(*first.phrase.values, (last, items))), alone=True)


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
        and not (first.ends or first.alone or items.order or rolls(first))
        and mentions(first, items.item) == 1
        and ", or " not in first.phrase.template
        and subject_of(first.phrase) == items.item
        and not isinstance(items.where, w.All | w.Either)
    ):
        merged = with_first_mention(first.phrase, items.item, items)
        return w.Do(merged or first.phrase, alone=True)
    return _done_to(items, body) or w.Within(w.ours("for {items}", items=items), body, ",")


# ---- Other rules and moments


def _bringing(view: View, template: str, what: w.Noun, node: s.RollTable | s.Draw) -> w.Do:
    template += " instead" if node.instead else ""
    template += f" ({limits})" if view.tells_terms and (limits := terms_text(node.terms)) else ""
    return w.Do(w.ours(template, what=what), ends=node.instead)


def terms_text(terms: Terms | None) -> str:
    """On what terms a result comes; "" if on its own."""
    limits = ["cannot be held"] if terms and terms.no_hold else []
    if period := english.spaced(terms.waits if terms else ""):
        limits.append(f"lapses unless it acts in this {period} or starts in the next")
    return f"the result {english.series(limits)}" if limits else ""


def _occasion_of(view: View, node: s.Signal) -> tuple[str, set[str]]:
    """The moment's own words for some of a signal's arguments, and which those are."""
    given = {each.name: each.value for each in node.arguments}
    for occasion in view.pack.meaning.moments[node.moment].occasions:
        match occasion.condition:
            case e.Comparison("is", e.MomentField(name), e.Constant() as value) if given.get(name) == value:
                if view.voice.trusts(occasion):
                    return occasion.text, {name}
            case e.Comparison("is not", e.MomentField(name), e.Constant(None)) if name in names_in(occasion.text):
                if name in given and not isinstance(given[name], e.Constant) and view.voice.trusts(occasion):
                    return occasion.text, {name}
    return "", set()


def _signal(view: View, node: s.Signal) -> w.Steps:
    """Every argument is said: in the moment's own words, or else after them."""
    moment = view.pack.moments[node.moment]
    template, implied = _occasion_of(view, node)
    template = template or (moment.says.text if moment.says else f"“{english.spaced(moment.name)}” happens")
    names, bound, view = bind(view, node.arguments, fits_template(view, template))
    unsaid = [each for each in node.arguments if each.name not in (*names_in(template), *implied)]
    details = []
    for each in unsaid:
        variable = view.pack.meaning.moments[moment.name].fields[each.name]
        if (
            isinstance(each.value, e.Constant)
            and isinstance(each.value.value, bool)
            and variable.field.says
            and not variable.field.placeholders
        ):
            details.append(fields.statement(variable.field, False, each.value.value))
        else:
            details.append(labelled([each]))
    # Here the moment's fields are those of the new moment, and no longer of one that may be under way.
    inside = replace(
        view,
        names={key: each for key, each in view.names.items() if not key.startswith(f"{moment.name}.")},
        peeking=False,
    )
    defaults = {name: moment_field(inside, moment.name, name) for name in names_in(template)}
    phrase = w.Phrase(
        f"{template} ({'; '.join(details)})" if details else template, tuple((defaults | names).items()), rolls=True
    )
    if then := steps(inside, node.then):
        return (
            *_worked_out(bound),
            w.Within(replace(phrase, template=f"{phrase.template}, and going by how that turns out"), then),
        )
    return (*_worked_out(bound), w.Do(phrase))


def _perform(view: View, node: s.Perform) -> w.Steps:
    part, body = view.pack.actions[node.action], view.pack.meaning.actions[node.action].body
    if part.bookkeeping and view.voice.trusts(part) and view.voice.trusts(node):
        return ()
    if (says := view.voice.words_of(part)) or view.voice.title(part):
        template = says.text if says else default_wording(view, part)
        names, bound, view = bind(view, node.arguments, fits_template(view, template))
        return (*_worked_out(bound), w.Do(part_phrase(view, part, template, names), alone=". " in template))
    if node.action == view.above:
        return (w.Do(w.Phrase("roll again, as above", rolls=True)),)
    names, bound, view = bind(view, node.arguments, fits_body(view, body))
    inside = view.inside(part, names)
    if (plain := without_stops(body)) is not None:
        return (*_worked_out(bound), *steps(inside, plain))
    return (*_worked_out(bound), w.Within(w.Phrase(f"carry out “{english.spaced(part.name)}”"), steps(inside, body)))
