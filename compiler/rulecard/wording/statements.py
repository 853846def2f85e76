"""Statements as sentence trees: what a clause tells the player to do."""

from dataclasses import replace
from typing import assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.declarations import Occasion
from rulecard.model.meaning.inlining import is_counted, without_stops
from rulecard.model.nodes import Node, walk
from rulecard.model.placeholders import names_in
from rulecard.model.statements import Terms
from rulecard.wording import english, fields, templates
from rulecard.wording import tree as w
from rulecard.wording.changes import change, set_by_cases
from rulecard.wording.decks import CARD_MOVES, SHUFFLE
from rulecard.wording.expressions import (
    Bound,
    bind,
    claim,
    moment_field,
    noun,
    part_phrase,
)
from rulecard.wording.making import labelled
from rulecard.wording.parts import default_wording, fits_body, fits_template
from rulecard.wording.picks import loop_step, picked
from rulecard.wording.rewriting import all_of, negated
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
        elif then := _makes_sure(view, block[position:]):
            return (*found, *then, *steps(view, block[position + 2 :]))
        else:
            found += _statement(view, node)
    return tuple(found)


def _makes_sure(view: View, block: s.Block) -> w.Steps:
    """A pick after a step that sees to it that there is something to pick. The pick is the point, so it goes first."""
    match block:
        case (s.Branch(e.Not(e.Exists(group)), making, ()), s.Loop() as pick, *_) if group == pick.selection.group:
            first, main = steps(view, making), _statement(view, pick)
            if (
                group.where
                and len(first) == len(main) == 1
                and all(isinstance(each, w.Picked | w.Do) for each in first + main)
            ):
                return *main, w.Within(
                    w.Phrase("if there is none"), (_brought_about(first[0]),), ", first", is_aside=True
                )
    return ()


def _brought_about(step: w.Step) -> w.Step:
    """ "one fighter attacks" as "have one fighter attack"."""
    if not isinstance(step, w.Picked) or len(step.predicates) > 1 or step.item.is_plural:
        return step
    verb, _, rest = step.predicates[0].template.partition(" ")
    done = replace(step.predicates[0], template=f"{templates.plain_verb(verb)} {rest}".rstrip())
    return step if verb.startswith("can") else w.Do(w.ours("have {item} {done}", item=step.item, done=done))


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
            return set_by_cases(view, target, words.choice)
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
        case s.RollCases():
            return (_results(view, node),)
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
            refusal = (w.Do(w.Phrase("none of this is allowed"), ends=True),)
            return refusal if e.constant(condition) == (True,) else (w.If(claim(view, condition), refusal),)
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
        case s.End() if view.is_cut_short and not view.is_card:
            return (w.Do(w.Phrase("the rest of this entry does not apply"), ends=True),)
        case s.End() if view.title and not view.is_card:  # among a roll's results, "this result" would mislead
            return (w.Do(w.Phrase("{row} ends", (("row", w.Words(view.title)),)), ends=True),)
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


# ---- Choices and loops


def _is_idle(body: s.Block) -> bool:
    return all(isinstance(each, s.NothingHappens) for each in body)


def _results(view: View, node: s.RollCases) -> w.Step:
    """One result that does a thing or two needs no table."""
    match [each for each in node.cases if not _is_idle(each.body)]:
        case [only] if len(node.cases) > 1 and len(only.rolls) == 1:
            then, rolls = steps(view, only.body), english.rolls(only.rolls)
            if 0 < len(then) <= 2 and all(isinstance(each, w.Do | w.Picked) for each in then):
                outcome = w.Phrase(english.indefinite(f"{rolls} ").rstrip() if rolls.isdigit() else rolls)
                return w.OnRoll(noun(view, node.dice), outcome, then)
    # Beside a case that alters a moment, "nothing happens" would seem to say that the moment does not.
    alters = any(isinstance(each, s.Set) and isinstance(each.target, e.MomentField) for each in walk(*node.cases))
    idle = (w.Do(w.Phrase("no change")),) if alters else ()
    rows = (
        (english.rolls(each.rolls), (idle if _is_idle(each.body) else ()) or steps(view, each.body))
        for each in node.cases
    )
    return w.Results(noun(view, node.dice), tuple(rows))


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


def loop(view: View, node: s.Loop, count: int | None = None) -> w.Steps:
    """In play, `count` is how many are really picked."""
    items, inside = picked(view, node.selection, count, "each")
    if not (body := steps(replace(inside, looping=items.plural), node.body) or _nothing_more(view, node.selection)):
        return ()
    return (loop_step(view, node, items, body),)


# ---- Other rules and moments


def _bringing(view: View, template: str, what: w.Noun, node: s.RollTable | s.Draw) -> w.Do:
    template += " instead" if node.instead else ""
    template += f" ({limits})" if view.tells_terms and (limits := terms_text(node.terms)) else ""
    return w.Do(w.ours(template, what=what), ends=node.instead)


def terms_text(terms: Terms | None) -> str:
    """On what terms a result comes; "" if on its own."""
    limits = ["cannot be held"] if terms and terms.no_hold else []
    if period := english.spaced(terms.waits if terms else ""):
        limits.append(f"is lost if it is still waiting for its trigger when this {period} ends")
    later = f" (but not if it starts in the next {period})" if period else ""
    return f"the result {english.series(limits)}{later}" if limits else ""


def _occasion_of(view: View, node: s.Signal) -> tuple[str, set[str]]:
    """The moment's own words for some of a signal's arguments, and which those are."""
    given, usual = {each.name: each.value for each in node.arguments}, view.pack.moments[node.moment].says
    for occasion in view.pack.meaning.moments[node.moment].occasions:
        implied = _implied_by(occasion, given, set(names_in(usual.text if usual else "")))
        if implied is not None and view.voice.trusts(occasion):
            return occasion.text, implied
    return "", set()


def _implied_by(occasion: Occasion, given: dict[str, e.Expression], usually_named: set[str]) -> set[str] | None:
    """The arguments that an occasion's words stand for; None unless they are sure to meet its condition."""
    named = set(names_in(occasion.text))
    match occasion.condition:
        case e.Comparison("is", e.MomentField(name), e.Constant() as value) if given.get(name) == value:
            return {name}
        case e.MomentField(name) if name in given and e.constant(given[name]) == (True,) and usually_named <= named:
            return {name}
        case e.Comparison(">", e.MomentField(name), e.Constant(int(least))):
            amount = given.get(name)
            is_more = isinstance(amount, e.Constant) and isinstance(amount.value, int) and amount.value > least
            return set() if is_more else None
        case e.Comparison("is not", e.MomentField(name), e.Constant(None)) if name in named & given.keys():
            return None if isinstance(given[name], e.Constant) else {name}
    return None


def _signal(view: View, node: s.Signal) -> w.Steps:
    """Every argument is said: in the moment's own words, or else after them."""
    moment = view.pack.moments[node.moment]
    template, implied = _occasion_of(view, node)
    template = template or (moment.says.text if moment.says else f"“{english.spaced(moment.name)}” happens")
    names, bound, view = bind(view, node.arguments, fits_template(view, template))
    # Here the moment's fields are those of the new moment, and no longer of one that may be under way.
    inside = replace(
        view,
        names={key: each for key, each in view.names.items() if not key.startswith(f"{moment.name}.")},
        peeking=False,
    )
    given = inside.naming({f"{moment.name}.{name}": each for name, each in names.items()})
    unsaid = (each for each in node.arguments if each.name not in (*names_in(template), *implied))
    details = list(filter(None, (_detail(given, moment.name, each, set(names)) for each in unsaid)))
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


def _detail(view: View, moment: str, argument: e.Binding, given: set[str]) -> str:
    """The template for one of a signal's arguments, or "" if it follows from the others."""
    variable, value = view.pack.meaning.moments[moment].fields[argument.name], argument.value
    field, usual = variable.field, variable.usually or variable.starts
    is_derived = usual and not (e.constant(usual) or field.asked or view.pack.meaning.footprints.of(usual).rolls)
    if usual and is_derived and field.type and noun(view, usual) == view.names[f"{moment}.{argument.name}"]:
        return ""
    needed = names_in(f"{field.says.text} {field.says.opposite}") if field.says else [""]
    if not set(needed) <= given or t.element_of(field.type):
        return labelled([argument])
    if field.type != t.YES_NO:
        says = fields.phrase_of(field, "set")
        if (
            says
            and set(names_in(says.text)) == {"value"}
            and (templates.is_order(says.text) or says.text.startswith("it "))
        ):
            return says.text.replace("{value}", f"{{{argument.name}}}")
        name = fields.name(field, owned=False)[0]
        return f"{name} {'are' if english.is_plural(name) else 'is'} {{{argument.name}}}"
    return fields.statement(field, False, bool(value.value)) if isinstance(value, e.Constant) else labelled([argument])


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
