"""A thing that a rule makes, as in "A gets a new Medic in C4" or "add a new fighter whose pilot is an ace"."""

from collections.abc import Callable, Sequence

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.wording import english, fields, holdings
from rulecard.wording import tree as w
from rulecard.wording.view import View

Word = Callable[[View, e.Expression], w.Noun]


def new_thing(view: View, kind: str, given: tuple[e.Binding, ...], word: Word) -> w.Phrase:
    """It goes by its kind, if that is given. Each other field follows."""
    head, details = view.lexicon.nouns(kind)[0], []
    for each in given:
        if each.name in holdings.KINDS and (title := holdings.kinds(view, (each.value,))):
            head = title
        else:
            details.append(each)
    described = [_detail(view, kind, each) for each in details]
    rest = "" if not details else f" {english.series(described)}" if all(described) else f" ({labelled(details)})"
    return w.Phrase(f"a new {head}{rest}", tuple((each.name, word(view, each.value)) for each in details), rolls=True)


def labelled(arguments: Sequence[e.Binding]) -> str:
    """A template that gives each argument after its name."""
    return "; ".join(f"{english.spaced(each.name)}: {{{each.name}}}" for each in arguments)


def _detail(view: View, kind: str, given: e.Binding) -> str:
    """Empty if the field has no plain noun."""
    field = view.pack.meaning.things[kind].fields[given.name].field
    name, is_bare = fields.name(field, owned=True)
    if field.type == t.YES_NO or not is_bare or "{" in name:
        return ""
    return f"whose {name} {'are' if t.element_of(field.type) and name.endswith('s') else 'is'} {{{given.name}}}"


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
