"""Scraps of rule text that check in any pack: a value of a type, a test of a field, a change to one."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rulecard.language.check.changes import as_chosen
from rulecard.language.syntax.tokens import quoted
from rulecard.model import types as t
from rulecard.model.expressions import Dice, Expression, ListOf, Name, Number, Text
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Lasts, Rule
from rulecard.model.vocabulary import Action, Definition, Field

TELL = 'tell "what to do"'
_PLAIN = {t.NUMBER: "1", t.MODIFIER: "1", t.YES_NO: "yes", t.TEXT: '"some words"'}


def value(pack: Pack, kind: str) -> str:
    if element := t.element_of(kind):
        item = value(pack, element)
        return "[]" if item == t.NOTHING else f"[{item}]"
    if scale := pack.scales.get(kind):
        return scale.values[min(1, len(scale.values) - 1)].name
    if thing := pack.things.get(kind):
        return next(iter(pack.listed[thing.plural]), f"first of {thing.plural}")
    if kind in (t.RULE, t.ABILITY):
        wanted = "ability" if kind == t.ABILITY else "row"
        return next((name for name, rule in pack.rules.items() if rule.kind == wanted), t.NOTHING)
    return '"1-A1"' if kind == t.SPACE and pack.grid else _PLAIN.get(kind, t.NOTHING)


def test(pack: Pack, name: str, kind: str) -> str:
    """A condition on whatever `name` reads."""
    if kind == t.YES_NO:
        return name
    if t.is_number(kind):
        return f"{name} > 1"
    if t.element_of(kind):
        return f"number of {name} > 1"
    thing = pack.things.get(kind)
    if thing and not pack.listed[thing.plural]:
        telling = (
            each for each in thing.fields if each.type == t.YES_NO or each.type in pack.scales or is_listed(pack, each)
        )
        field = next(telling, None)
        return test(pack, f"{field.name} of {name}", field.type) if field else f"{name} is not nothing"
    return f"{name} is {value(pack, kind)}"


def is_listed(pack: Pack, field: Field) -> bool:
    """Whether it holds a thing that has a name of its own."""
    return field.type in pack.things and bool(pack.listed[pack.things[field.type].plural])


def change(pack: Pack, name: str, kind: str) -> str:
    if t.is_number(kind) or t.element_of(kind):
        return f"add {value(pack, t.element_of(kind) or kind)} to {name}"
    if kind in pack.scales and pack.scales[kind].ordered:
        return f"raise {name} by 1"
    return f"set {name} to {value(pack, kind)}"


def call(pack: Pack, name: str, parameters: Sequence[Field], in_view: Iterable[Field] = ()) -> str:
    """Things and spaces are taken from the fields in view, while there are any."""
    left, arguments = [each for each in in_view if is_in_play(pack, each)], []
    for parameter in parameters:
        if field := next((each for each in left if each.type == parameter.type), None):
            left.remove(field)
        arguments.append(field.name if field else value(pack, parameter.type))
    return f"{name}({', '.join(arguments)})" if arguments else name


def is_in_play(pack: Pack, field: Field) -> bool:
    """Whether it holds something that only a moment can point out: a space, or a thing with no name."""
    return field.type == t.SPACE or (field.type in pack.things and not is_listed(pack, field))


def lone_number(*nodes: Node) -> int | None:
    """A number that stands once, so that `change` can name it."""
    found = list(walk(*nodes))
    numbers = Counter(node.value for node in found if isinstance(node, Number))
    numbers.update(node.more for node in found if isinstance(node, Lasts))
    tops = {node.sides for node in found if isinstance(node, Dice)}  # one more than that could never be rolled
    lone = [number for number, times in numbers.items() if times == 1 and 0 < abs(number) < 100 and number not in tops]
    return max(lone, key=abs, default=None)


def number_to_change(pack: Pack, rule: Rule) -> int | None:
    """Among those that its card shows, and so not of a reading that is not chosen."""
    readings = {name: ruling.reading for name, ruling in pack.rulings.items()}
    shown = (node for line in rule.lines for node in as_chosen(line, readings))
    return lone_number(*(node for node in shown if isinstance(node, Number | Lasts | Dice)))


def needed_rules(pack: Pack) -> set[str]:
    """The names that other rules and parts go by, so that a row which has one can't simply be replaced."""
    named = {node.name for node in walk(*pack.rules.values(), *pack.tags.values()) if isinstance(node, Name)}
    parts: list[Definition | Action] = [*pack.definitions.values(), *pack.actions.values()]
    return named | {rule.twin for rule in pack.rules.values()} | {part.during for part in parts}


def changed_number(number: int) -> str:
    return f"change {number} to {number + 1 if number > 0 else number - 1}"


def written(node: Expression) -> str:
    """A number, a text or a list of them; "" for anything else."""
    if isinstance(node, ListOf):
        items = [written(each) for each in node.items]
        return f"[{', '.join(items)}]" if all(items) else ""
    return str(node.value) if isinstance(node, Number) else quoted(node.value) if isinstance(node, Text) else ""
