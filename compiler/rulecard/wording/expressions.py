"""Expressions as sentence trees: values as nouns, conditions as claims."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeGuard, TypeVar, assert_never

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.library import FUNCTIONS
from rulecard.model.meaning.inlining import is_counted
from rulecard.model.placeholders import is_literal, names_in
from rulecard.model.vocabulary import Action
from rulecard.wording import english, fields, holdings, templates
from rulecard.wording import tree as w
from rulecard.wording.claims import (
    STATUSES,
    is_plural_noun,
    stated,
)
from rulecard.wording.comparisons import (
    Sides,
    as_group,
    comparison,
    identified,
    in_the_way,
    is_between,
    is_one_of,
    measured,
)
from rulecard.wording.decks import PILES
from rulecard.wording.descriptions import describe
from rulecard.wording.idioms import all_tests, as_one_test, is_mutual
from rulecard.wording.making import new_thing
from rulecard.wording.parts import default_wording, fits_body, fits_template
from rulecard.wording.rewriting import all_of, either, has_items, negated, rolls
from rulecard.wording.searches import any_of
from rulecard.wording.view import Part, View

T = TypeVar("T", w.Noun, w.Claim)
Bound = tuple[tuple[w.Ref, w.Noun], ...]

ALWAYS = w.Stated(w.Phrase("always"), "never")
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "/ up": "÷"}

# ---- Values


def noun(view: View, node: e.Expression) -> w.Noun:
    if isinstance(node, e.SpaceOf):  # a thing stands for its space
        return noun(view, node.field.owner)
    is_unnamed = isinstance(node, e.Local) and t.is_number(node.type) and node.variable not in view.names
    if (is_unnamed or node.type == t.SPACE or node.type in view.pack.things) and (present := view.peek(node)):
        return w.Words(present)
    if node.type == t.YES_NO and not isinstance(node, e.Constant | e.Local):
        return w.Whether(claim(view, node))
    return _noun(view, node)


def _noun(view: View, node: e.Expression) -> w.Noun:
    match node:
        case e.Constant(str(value)) if not view.voice.peek and (space := view.lexicon.spaces([value])):
            return space[0]
        case e.Constant(value):
            member = view.pack.members.get(str(value)) if node.type in view.pack.things else None
            return w.Words(view.lexicon.value(value, node.type) + (view.lexicon.mark(member) if member else ""))
        case e.Throw(dice):
            return w.Phrase(english.dice(dice), rolls=True)
        case e.Pool(dice, amount, target):
            values = tuple((name, noun(view, each)) for name, each in (("amount", amount), ("target", target)) if each)
            words = english.dice(dice, "{target}" if target else "", counted=not amount)
            return w.Phrase(f"as many {words} as {{amount}}" if amount else words, values, rolls=True)
        case e.Result(name):
            table = view.pack.tables[name]
            template = "a card drawn from {table}" if table.deck else "the result of a roll on {table}"
            return w.Phrase(template, (("table", w.Words(table.title)),), rolls=True)
        case e.ListOf(items):
            return w.Series(spaces) if (spaces := _spaces(view, items)) else _series(view, items)
        case e.SpaceOf(field):
            return noun(view, field.owner)
        case e.SpacePart(part, space):
            return w.Owned(noun(view, space), part)
        case e.NamedValue():
            return _named_value(view, node, noun, lambda phrase, _: phrase, w.NounByCases, w.NounGiven, _marked_noun)
        case e.Function(name, arguments):
            return w.Phrase(FUNCTIONS[name].says, values_of(view, arguments))
        case e.NewThing(arguments):
            return new_thing(view, node.type, arguments, noun)
        case _ if isinstance(node, e.Named):
            return _name(view, node)
        case _ if isinstance(node, e.Calculation):
            return _calculation(view, node)
        case _ if isinstance(node, e.Test):
            return w.Whether(claim(view, node))
        case _:
            assert_never(node)


def values_of(view: View, arguments: tuple[e.Binding, ...]) -> w.Values:
    return tuple((each.name, noun(view, each.value)) for each in arguments)


def _as_things(view: View, arguments: tuple[e.Binding, ...]) -> tuple[e.Binding, ...]:
    """A thing's space is said as the thing, as it may be written."""

    def thing(node: e.Expression) -> e.Expression:
        field = view.pack.things[node.owner.type].field_of_type(t.SPACE) if isinstance(node, e.FieldOf) else None
        return (
            e.SpaceOf(node, type=t.SPACE) if isinstance(node, e.FieldOf) and field and field.name == node.name else node
        )

    return tuple(replace(each, value=thing(each.value)) for each in arguments)


def _spaces(view: View, items: tuple[e.Expression, ...]) -> tuple[w.Noun, ...]:
    """None unless they all name spaces."""
    constants = [each.value if isinstance(each, e.Constant) else None for each in items]
    return () if view.voice.peek else tuple(view.lexicon.spaces(constants))


def _series(view: View, items: tuple[e.Expression, ...]) -> w.Noun:
    """Like things in a row are counted."""
    runs: list[tuple[e.Expression, int]] = []
    for item in items:
        if runs and runs[-1][0] == item and isinstance(item, e.Constant) and item.type in view.pack.things:
            runs[-1] = item, runs[-1][1] + 1
        else:
            runs.append((item, 1))
    counted = (
        noun(view, item) if count == 1 else w.ours(f"{count} × {{item}}", item=noun(view, item)) for item, count in runs
    )
    return w.Series(tuple(counted))


def _name(view: View, node: e.Named) -> w.Noun:
    match node:
        case e.Local(name, variable):
            return view.names.get(variable) or w.Words(
                "it" if name in ("it", e.THIS) else f"the {english.spaced(name)}"
            )
        case e.Rows(table):
            return w.Words(view.pack.tables[table].title)
        case e.Pile():
            return some(view, as_group(node), "the", is_plural=True)[0]
        case e.CardField(name, card):
            return w.Owned(noun(view, card), english.spaced(name))
        case e.Collection() | e.ScaleValues() | e.Spaces():
            return w.Words(f"the {view.lexicon.nouns(t.element_of(node.type))[1]}")
        case e.MomentField(name, moment) if f"{moment}.{name}" in view.names:
            return view.names[f"{moment}.{name}"]
        case e.Fact() | e.MomentField() | e.Memory() | e.FieldOf():
            return field_noun(view, node)
        case e.Reading(ruling):
            return w.Words(english.spaced(view.pack.rulings[ruling].reading))
        case e.SwitchedOn():
            return w.Whether(claim(view, node))
        case _:
            assert_never(node)


def field_noun(view: View, node: e.Stored) -> w.Noun:
    template, is_bare = fields.name(view.field(node), isinstance(node, e.FieldOf))
    if isinstance(node, e.FieldOf) and is_bare:
        return w.Owned(noun(view, holdings.holder(view, node)), template)
    if isinstance(node, e.FieldOf) and template == "{it}":
        return noun(view, node.owner)
    return field_phrase(view, node, fields.Template(template), {"field": w.Words("field")})


def field_phrase(
    view: View, node: e.Stored, template: fields.Template, given: Mapping[str, w.Noun] | None = None
) -> w.Phrase:
    """One of a field's templates, with whatever it names."""

    def value(name: str) -> w.Noun:
        if given and name in given:
            return given[name]
        if name == "it" and isinstance(node, e.FieldOf):
            return noun(view, node.owner)
        if name == "field":
            return field_noun(view, node)
        return (
            moment_field(view, node.moment, name) if isinstance(node, e.MomentField) else w.Words(english.spaced(name))
        )

    values = {name: value(name) for name in dict.fromkeys(names_in(template.text))}
    agrees = template.text.startswith("{field} ") and is_plural_noun(values["field"])
    return w.Phrase(
        templates.agreeing(template.text) if agrees else template.text, tuple(values.items()), template.ours
    )


def moment_field(view: View, moment: str, name: str) -> w.Noun:
    """For a placeholder that names a moment's field."""
    if not (found := view.pack.meaning.moments[moment].fields.get(name)):
        return w.Words(english.spaced(name))
    if not found.field.type:
        return noun(view, e.Fact(name, type=found.type))
    if present := view.peek(e.MomentField(name, moment, type=found.type)):
        return w.Words(present)
    # Its own placeholders are left as words, so that two fields whose wordings name each other can't go round for ever.
    return view.names.get(f"{moment}.{name}") or w.Words(fields.Subject(found.field).noun)


def _calculation(view: View, node: e.Calculation) -> w.Noun:
    match node:
        case e.Arithmetic(operator, left, right):
            rounding = {"/": "down", "/ up": "up"}.get(operator, "")
            return w.Sum(_SIGNS[operator], noun(view, left), noun(view, right), rounding)
        case e.Half(operand):
            return w.Sum("÷", noun(view, operand), w.Words("2"), "up")
        case e.Negative(operand):
            return w.Minus(noun(view, operand))
        case e.Joined(left, right):
            sides = (noun(view, left), noun(view, right))
            return w.Series(
                tuple(each for side in sides for each in (side.items if _is_plain_series(side) else (side,)))
            )
        case e.Count(items):
            return some(view, as_group(items), "the number of", is_plural=True)[0]
        case e.First(items):
            return some(view, as_group(items), "the first", is_plural=False)[0]
        case e.Group():
            return some(view, node, "the", is_plural=True)[0]
        case e.Among(extreme, value, source, variable):
            among, inside = some(view, e.Group(source, variable, "", None, type=source.type), "any", is_plural=False)
            measure = noun(inside, value)
            if isinstance(measure, w.Owned) and measure.owner == among.item:
                return w.Phrase(f"the {extreme} {measure.noun} of {{items}}", (("items", among),))
            return w.Phrase(
                f"the {extreme} that {{value}} comes to for {{items}}", (("value", measure), ("items", among))
            )
        case _:
            assert_never(node)


def _is_literal(view: View, node: e.NamedValue) -> bool:
    return e.constant(view.pack.meaning.definitions[node.name].otherwise) is not None


def _is_plain_series(noun: w.Noun) -> TypeGuard[w.Series]:
    return isinstance(noun, w.Series) and bool(noun.items)


# ---- Lists


def some(view: View, group: e.Group, determiner: str, is_plural: bool) -> tuple[w.Some, View]:
    """A group's items, and the view in which one of them is in hand."""
    layers = [group]  # a choice from a choice is one choice, unless dice decide it
    while isinstance(inner := layers[0].source, e.Group) and not view.pack.meaning.footprints.of(group).rolls:
        layers.insert(0, inner)
    singular, plural, source = _nouns_and_source(view, layers[0].source)
    own = english.spaced(group.name)
    if own and t.element_of(group.type) == t.TEXT:
        singular, plural = own, own + "s"

    def called(name: str) -> tuple[w.Ref, View, w.Claim | None]:
        item = view.new_ref(f"that {name}", *([f"“{own}”"] if own else []), f"the other {name}")
        item = replace(item, pronoun=view.lexicon.pronoun(t.element_of(group.type)))
        inside = replace(view.naming({group.variable: item}), in_hand=item)
        tests = [claim(inside.naming({each.variable: item}), each.where) for each in layers if each.where]
        return item, inside, all_of(*tests) if tests else None

    item, inside, where = called(singular)
    head = describe(singular, where, item).head if where and not has_items(where) else singular
    if head != singular and " or " not in head:
        item, inside, where = called(head)  # "each enemy", and then "that enemy"
    return w.Some(w.Phrase(determiner), singular, plural, is_plural, item, source, where), inside


def _nouns_and_source(view: View, source: e.Expression) -> tuple[str, str, w.Phrase | None]:
    kind = t.element_of(source.type)
    singular, plural = view.lexicon.nouns(kind)
    if isinstance(source, e.Collection | e.ScaleValues | e.Spaces):
        return singular, plural, None
    if isinstance(source, e.Pile):
        return "card", "cards", w.ours(PILES[source.pile], deck=w.Words(view.pack.tables[source.deck].title))
    if isinstance(source, e.Stored):
        says = view.field(source).says
        if says and says.opposite and "{" not in says.text + says.opposite:
            owner = w.ours("of {owner}", owner=noun(view, source.owner)) if isinstance(source, e.FieldOf) else None
            return says.text, says.opposite, owner
        if not isinstance(source, e.FieldOf) and source.name in view.pack.collections:
            return singular, plural, None
    listed = noun(view, source)
    if kind == t.RULE:
        return (
            singular,
            plural,
            w.ours(
                "from {source}", source=replace(listed, conjunction="or") if isinstance(listed, w.Series) else listed
            ),
        )
    return singular, plural, w.ours(f"{_among(listed, plural)} {{source}}", source=listed)


def _among(items: w.Noun, plural: str) -> str:
    """ "among the fighters", but "in the army"."""
    words = items.template if isinstance(items, w.Phrase) else items.noun if isinstance(items, w.Owned) else ""
    return (
        "among"
        if isinstance(items, w.Series | w.Some)
        or plural in words
        or (isinstance(items, w.Phrase) and not items.values and english.is_plural(words))
        or (isinstance(items, w.Words) and plural in items.text)
        else "in"
    )


# ---- Named parts


def part_phrase(view: View, part: Part, template: str, given: Mapping[str, w.Noun]) -> w.Phrase:
    """A part's own wording, or ours for one that is printed in full."""
    pack, title = view.pack, view.voice.title(part)
    if title:
        view.voice.terms[part.name] = part
    meant = pack.meaning.actions[part.name] if isinstance(part, Action) else pack.meaning.definitions[part.name]
    values = dict(given)
    for name in names_in(template + " " + (part.says.opposite if part.says else "")):
        if name not in values:
            is_field = part.during in pack.moments and pack.moments[part.during].field(name)
            values[name] = moment_field(view, part.during, name) if is_field else placeholder(view, name)
    term, has_dice = (part.name, title) if title else None, pack.meaning.footprints.of(meant).rolls
    return w.Phrase(template, tuple(values.items()), term=term, mark=view.lexicon.mark(part), rolls=has_dice)


def placeholder(view: View, name: str) -> w.Noun:
    """One that holds a literal, or names a value."""
    if is_literal(name):
        return w.Words(name.upper())
    return noun(view, e.NamedValue(name, (), type=view.pack.meaning.definitions[name].type))


def bind(
    view: View, arguments: tuple[e.Binding, ...], fits: Callable[[e.Binding], bool]
) -> tuple[dict[str, w.Noun], Bound, View]:
    """What each parameter is called. An argument that `fits` stands in its place; the others are worked out once."""
    names: dict[str, w.Noun] = {}
    bound = []
    for each in arguments:
        names[each.name] = value = noun(view, each.value)
        # A name that stands for a roll looks harmless to `fits`, but saying it twice would roll twice.
        if not fits(each) or (rolls(value) and not view.pack.meaning.footprints.of(each.value).rolls):
            is_a_roll = isinstance(each.value, e.Throw) and not is_counted(each.value)
            rolled = ["the number rolled"] if is_a_roll else []
            names[each.name] = ref = view.new_ref(*rolled, f"“{english.spaced(each.name)}”")
            view = replace(view, taken=view.taken | {ref.name})
            bound.append((ref, value))
    return names, tuple(bound), view


def _named_value(
    view: View,
    node: e.NamedValue,
    build: Callable[[View, e.Expression], T],
    worded: Callable[[w.Phrase, str], T],
    by_cases: Callable[[w.Cases[T]], T],
    with_given: Callable[[w.Given[T]], T],
    with_mark: Callable[[T, str], T],
) -> T:
    part, meant = view.pack.definitions[node.name], view.pack.meaning.definitions[node.name]
    if (says := view.voice.words_of(part)) or view.voice.title(part):
        template = says.text if says else default_wording(view, part)
        opposite = (says and says.opposite) or templates.denial(template)
        names, bound, _ = bind(
            view, node.arguments, fits_template(view, max(template, opposite, key=lambda each: len(names_in(each))))
        )
        body = worded(part_phrase(view, part, template, names), opposite)
    else:
        names, bound, view = bind(view, node.arguments, fits_body(view, (meant,)))
        inside = view.inside(part, names)
        body = build(inside, meant.otherwise)
        if meant.cases:
            body = by_cases(
                w.Cases(tuple((claim(inside, each.condition), build(inside, each.value)) for each in meant.cases), body)
            )
        elif mark := view.lexicon.mark(part):
            body = with_mark(body, mark)
    return with_given(w.Given(body, bound)) if bound else body


def _marked_noun(body: w.Noun, mark: str) -> w.Noun:
    return w.Phrase("{value}", (("value", body),), ours=True, mark=mark)


def _marked_claim(body: w.Claim, mark: str) -> w.Claim:
    return replace(body, phrase=replace(body.phrase, mark=mark)) if isinstance(body, w.Stated) else body


# ---- Conditions


def claim(view: View, node: e.Expression) -> w.Claim:
    if isinstance(node, e.Test):
        return _test(view, node)
    match node:
        case e.NamedValue():
            node = replace(node, arguments=_turned(view, node))
            return _named_value(view, node, claim, w.Stated, w.ClaimByCases, w.ClaimGiven, _marked_claim)
        case e.Function(name):
            template = FUNCTIONS[name].says
            phrase = w.Phrase(template, values_of(view, _turned(view, node)))
            return w.Stated(phrase, templates.denial(template), is_nearness=is_mutual(view.pack, node))
        case e.SwitchedOn(option):
            return stated(
                "{option} is in use", "{option} is not in use", option=w.Words(f"“{view.pack.rules[option].title}”")
            )
        case e.FieldOf() if named := _in_a_moments_words(view, node):
            return claim(view, named)
        case e.Fact() | e.MomentField() | e.Memory() | e.FieldOf():
            return field_statement(view, node)
        case e.Constant(value):
            return ALWAYS if value else negated(ALWAYS)
    value_of = _noun(view, node)  # a name, or the first of a list
    if isinstance(value_of, w.Whether):
        return value_of.claim
    return stated("{value} is yes", "{value} is no", value=value_of)


def _in_a_moments_words(view: View, node: e.FieldOf) -> e.NamedValue | None:
    """A condition of the moment that asks just this of one of its things. It can say what the field means there."""
    for name, owner in view.pack.meaning.field_tests.get(node.name, ()):
        role = view.names.get(f"{owner.moment}.{owner.name}")
        if role and role == noun(view, node.owner) and view.voice.words_of(view.pack.definitions[name]):
            return e.NamedValue(name, (), type=t.YES_NO)
    return None


def _turned(view: View, node: e.Function | e.NamedValue) -> tuple[e.Binding, ...]:
    """Where it is the same both ways round, it is said of the item in hand, and never of an ability's bearer."""
    arguments = _as_things(view, node.arguments)
    if not is_mutual(view.pack, node):
        return arguments
    first, second = arguments
    one, other = (noun(view, each.value) for each in arguments)
    if one == view.in_hand or not (other == view.in_hand or one == view.names.get(e.BEARER)):
        return arguments
    return replace(first, value=second.value), replace(second, value=first.value)


def field_statement(view: View, node: e.Stored) -> w.Stated:
    so, not_so = fields.statements(view.field(node), isinstance(node, e.FieldOf))
    phrase = field_phrase(view, node, fields.Template(f"{so} {not_so}"))
    return w.Stated(replace(phrase, template=so), not_so)


def _test(view: View, node: e.Test) -> w.Claim:
    match node:
        case e.Not(operand):
            return negated(claim(view, operand))
        case e.Logic("or") if one_test := as_one_test(view.pack, node):
            return _test(view, one_test)
        case e.Logic(operator, left, right):
            return (all_of if operator == "and" else either)(claim(view, left), claim(view, right))
        case e.Comparison():
            return comparison(_SIDES, view, node)
        case e.Between(value, e.Constant(int(first)) as low, e.Constant(int(last)) as high) if last == first + 1:
            return is_one_of(_SIDES, view, value, (noun(view, low), noun(view, high)))
        case e.Between(value, low, high):
            return is_between(_SIDES, view, value, noun(view, low), noun(view, high))
        case e.Exists() if len(tests := all_tests(view.pack, node)) > 1:
            return all_of(*(claim(view, each) for each in tests))
        case e.Exists(group):
            return in_the_way(_SIDES, view, node) or any_of(some(view, group, "a", is_plural=False)[0], view.in_hand)
        case e.Has(abilities, ability):
            return stated("{a} has {b}", "{a} does not have {b}", a=noun(view, abilities.owner), b=noun(view, ability))
        case e.Parity(number, test):
            return stated(
                f"{{a}} is {test}", f"{{a}} is {'even' if test == 'odd' else 'odd'}", a=measured(_SIDES, view, number)
            )
        case e.Status(rule, test):
            return stated(*(f"{{a}} {each}" for each in STATUSES[test]), a=noun(view, rule))
        case e.IsIn(item, e.ListOf(items)) if items:
            if of_a_kind := holdings.being(view, item, noun(view, item), items):
                return of_a_kind
            choices = _spaces(view, items) or tuple(noun(view, each) for each in items)
            return identified(view, item, items, is_one_of(_SIDES, view, item, choices))
        case e.IsIn(e.Constant() as item, items) if kind := holdings.kinds(view, (item,)):
            so, not_so = (f"there is {each} in {{a}}" for each in (english.indefinite(kind), f"no {kind}"))
            return w.Stated(w.ours(so, a=noun(view, items)), not_so)
        case e.IsIn(item, items):
            if (
                _is_plain_series(listed := noun(view, items))
                and isinstance(items, e.NamedValue)
                and _is_literal(view, items)
            ):
                return is_one_of(_SIDES, view, item, listed.items)
            among = _among(listed, view.lexicon.nouns(t.element_of(items.type))[1])
            return stated(
                f"{{a}} is {among} {{b}}", f"{{a}} is not {among} {{b}}", a=measured(_SIDES, view, item), b=listed
            )
        case _:
            assert_never(node)


_SIDES = Sides(noun, claim, some, field_noun, field_phrase, _turned)
