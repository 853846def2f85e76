"""A thing that a rule makes, as in "A gets a new Medic in C4" or "add a new fighter whose pilot is an ace"."""

from collections.abc import Callable, Sequence

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Variable
from rulecard.model.placeholders import names_in, with_placeholders
from rulecard.wording import english, fields, holdings
from rulecard.wording import tree as w
from rulecard.wording.view import View

Word = Callable[[View, e.Expression], w.Noun]


def new_thing(view: View, kind: str, given: tuple[e.Binding, ...], word: Word) -> w.Phrase:
    """It goes by its kind or its make, if that is given. Each other field follows."""
    head, details, values = view.lexicon.nouns(kind)[0], [], {}
    variables = view.pack.meaning.things[kind].fields
    for each in given:
        if each.name in holdings.KINDS and (title := holdings.kinds(view, (each.value,))):
            head = title
        elif _is_its_make(variables[each.name], each.value):
            head, values[each.name] = f"{{{each.name}}} {head}", word(view, each.value)
        else:
            details.append(each)
    described = [_detail(variables[each.name], each.value) for each in details]
    if any(each.startswith("that ") for each in described):  # they read best all of one kind
        described = [_detail(variables[each.name], each.value, as_a_deed=True) for each in details]
    values |= {each.name: word(view, each.value) for each in details}
    rest = "" if not details else f" {_together(described)}" if all(described) else f" ({labelled(details)})"
    return w.Phrase(f"a new {head}{rest}", tuple(values.items()), rolls=True)


def labelled(arguments: Sequence[e.Binding]) -> str:
    """A template that gives each argument after its name."""
    return "; ".join(f"{english.spaced(each.name)}: {{{each.name}}}" for each in arguments)


def _is_its_make(variable: Variable, value: e.Expression) -> bool:
    is_text = variable.type == t.TEXT and isinstance(value, e.Constant) and bool(value.value)
    return is_text and fields.name(variable.field, owned=True)[0] in holdings.KINDS


def _together(details: list[str]) -> str:
    """A run of them that open with "that" says it once."""
    follows_on = (each.startswith("that ") for each in ("", *details))
    return english.series(
        [each.removeprefix("that ") if on else each for each, on in zip(details, follows_on, strict=False)]
    )


def _detail(variable: Variable, value: e.Expression, as_a_deed: bool = False) -> str:
    """A relative clause; empty if the field has neither a plain noun nor words that make the thing their subject."""
    field, (name, is_bare) = variable.field, fields.name(variable.field, owned=True)
    said, own = (
        _said_of_it(variable, value, by_its_change=as_a_deed or not is_bare),
        {"value": field.name, "change": field.name},
    )
    if said.startswith("{it} ") and set(names_in(rest := said.removeprefix("{it} "))) <= own.keys():
        return f"that {with_placeholders(rest, own)}"
    if field.type == t.YES_NO or not is_bare or "{" in name:
        return ""
    return f"whose {name} {'are' if t.element_of(field.type) and name.endswith('s') else 'is'} {{{field.name}}}"


def _said_of_it(variable: Variable, value: e.Expression, by_its_change: bool) -> str:
    """The author's words for a thing's having this value, or else for its coming to have it; "" if there are none."""
    field, number = variable.field, value.value if isinstance(value, e.Constant) else None
    if field.type == t.YES_NO:
        return fields.statement(field, True, number) if isinstance(number, bool) else ""
    says = fields.phrase_of(field, "set", standing=True) or (fields.phrase_of(field, "set") if by_its_change else None)
    if not says and field.type == t.MODIFIER and e.is_number(variable.starts, 0) and isinstance(number, int) and number:
        says = fields.phrase_of(field, "raise" if number > 0 else "lower")
        return says.text if says and "value" not in names_in(says.text) else ""
    return says.text if says else ""


def brought_into_play(view: View, node: e.NewThing, word: Word) -> w.Phrase:
    """Its player and its space are told by the sentence, if it has just one of each."""
    players = view.pack.players
    owner, place = _only(view, node, players.name if players else ""), _only(view, node, t.SPACE)
    rest = tuple(each for each in node.arguments if each not in (owner, place))
    thing = new_thing(view, node.type, rest, word)
    values = {"thing": thing} | {
        name: word(view, each.value) for name, each in (("owner", owner), ("place", place)) if each
    }
    where = "" if not place else ", in {place}" if thing.values else " in {place}"
    if owner or place:
        return w.ours(f"{'{owner} gets' if owner else 'put'} {{thing}}{where}", **values)
    return w.ours("put into play {thing}" if thing.values else "put {thing} into play", **values)


def is_its_only_list(view: View, target: e.Stored) -> bool:
    """Of a moment's own things, so that it need not be named."""
    if not (isinstance(target, e.MomentField) and view.field(target).counted_by):
        return False
    return sum(each.type == target.type for each in view.pack.moments[target.moment].fields) == 1


def _only(view: View, node: e.NewThing, kind: str) -> e.Binding | None:
    names = [each.name for each in view.pack.things[node.type].fields if each.type == kind]
    return next((each for each in node.arguments if [each.name] == names and each.value.type == kind), None)
