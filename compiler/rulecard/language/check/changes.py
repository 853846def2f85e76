"""Finds the number or the dice that an overlay's `change … to …` means, and changes it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulecard.language.syntax.tree import Amend, ChangeLiteral
from rulecard.model.diagnostics import Mistake, listed
from rulecard.model.dice import bare_notation
from rulecard.model.expressions import Between, Binary, Dice, Expression, Name, Number, Unary
from rulecard.model.nodes import N, Node, children, rewrite_all, walk
from rulecard.model.placeholders import with_placeholders
from rulecard.model.rules import Lasts, Prose, Under, WorksAs
from rulecard.model.seals.marks import literal_of
from rulecard.model.statements import Branch
from rulecard.model.vocabulary import Declaration, Definition, Says, is_named_number

_WRITE_OUT = "Copy the whole clause instead, and change it there. The glossary has its text, under `{name}`."
Readings = Mapping[str, str]
"""The reading that each ruling has."""


def with_changes(nodes: tuple[N, ...], amend: Amend, readings: Readings, advice: str = "") -> tuple[N, ...]:
    """A literal must stand once in what the chosen readings print. It then changes under the others too."""
    new: dict[int, Number | Dice] = {}
    placeholders: dict[str, str] = {}
    ranges: dict[int, Number] = {}  # the upper ends, by the number that is the lower
    for change in (each for each in amend.edits if isinstance(each, ChangeLiteral)):
        old, value = _meant(nodes, change, amend.name, readings, advice)
        if id(old) in new:
            message, first = f"`{_written(old)}` is changed twice.", (new[id(old)].at, "the first")
            raise Mistake("bad-change", message, change.at, "Keep one of them.", first)
        if isinstance(old, Lasts) and (isinstance(value, Dice) or value.value < 0):
            raise Mistake("bad-change", "A rule can't last this many more periods.", value.at, "Write 0 or more.")
        new |= {id(each): value for each in walk(*nodes) if type(each) is type(old) and _written(each) == _written(old)}
        if change.up_to:
            _check_range(nodes, old, change, amend.name)
            ranges[id(value)] = change.up_to
        else:
            placeholders[literal_of(old)] = literal_of(value)
    return rewrite_all(nodes, lambda node: _changed(node, new, placeholders, ranges)) if new else nodes


def by_owner(old: Declaration, amend: Amend, find: Callable[[tuple[str, str]], Declaration | None]) -> list[Amend]:
    """The amendment, less each change to a number that `old` prints but keeps elsewhere, which gets its own.

    That is in a named value, or in a row that it works as. `find` takes a kind and a name.
    """
    changes = [each for each in amend.edits if isinstance(each, ChangeLiteral)]
    nodes = list(walk(old)) if changes else []
    own = {_written(each).lstrip("-") for each in nodes if literal_of(each)}
    used = (find(("value", name)) for name in dict.fromkeys(each.name for each in nodes if isinstance(each, Name)))
    named = [each for each in used if isinstance(each, Definition) and is_named_number(each)]
    twins = list(filter(None, (find(("rule", each.rule)) for each in nodes if isinstance(each, WorksAs))))
    moved: list[Amend] = []
    for change in (each for each in changes if _written(each.old).lstrip("-") not in own):
        owners = [
            ("value", each.name)
            for each in named
            if _written(each.cases[0].value) == _written(change.old) and not change.up_to
        ]
        owners += [("rule", each.name) for each in twins if literal_of(change.old) in map(literal_of, walk(each))]
        if len(owners) == 1:
            moved.append(Amend(*owners[0], "", None, edits=(change,), at=change.at))
    return [
        replace(amend, edits=tuple(each for each in amend.edits if all(each not in it.edits for it in moved))),
        *moved,
    ]


def _check_range(nodes: Sequence[Node], old: Node, change: ChangeLiteral, name: str) -> None:
    """Only a number that something `is` can become a range."""
    tests = [each for each in walk(*nodes) if isinstance(each, Binary) and each.operator in ("is", "is not")]
    if not any(each.right is old for each in tests) or not isinstance(change.new, Number):
        message = f"Only a number that something `is` can become a range, and `{_written(old)}` is not one."
        raise Mistake("bad-change", message, change.at, f"Give one number. {_WRITE_OUT.format(name=name)}")
    if change.up_to and change.up_to.value <= change.new.value:
        raise Mistake("bad-change", "This range doesn't go up.", change.new.at, "Put the lower number first.")


def only_changes_numbers(amend: Amend) -> bool:
    rest = amend.lines or amend.terms or amend.fields or amend.cases or amend.body or amend.dice
    return not rest and all(isinstance(each, ChangeLiteral) and not each.up_to for each in amend.edits)


def _meant(
    nodes: Sequence[Node], change: ChangeLiteral, name: str, readings: Readings, advice: str
) -> tuple[Node, Number | Dice]:
    """The literal, and what it becomes. `change 2 to 3` makes a lone −2 into −3, as a reader of the card would."""
    literals = [each for node in nodes for each in as_chosen(node, readings) if literal_of(each)]
    old, value = _written(change.old), change.new
    found = [each for each in literals if _written(each) == old]
    if not found and isinstance(value, Number) and value.value >= 0:
        found, value = [each for each in literals if _written(each) == f"-{old}"], replace(value, value=-value.value)
    if not found:
        present = listed([f"`{each}`" for each in dict.fromkeys(map(_written, literals))])
        hint = f"Its own clauses have {present or 'no numbers'}. {advice}".strip()
        raise Mistake("bad-change", f"There is no `{old}` in `{name}`.", change.old.at, hint)
    if len(found) > 1:
        message = f"`{name}` has `{old}` in {len(found)} places, and this doesn't say which to change."
        places = [(each.at, "here") for each in found[:4]]
        raise Mistake("bad-change", message, change.old.at, _WRITE_OUT.format(name=name), *places)
    return found[0], value


def as_chosen(node: Node, readings: Readings) -> Iterator[Node]:
    """The nodes under this one, but for those under a reading that is not chosen."""
    yield node
    below: Sequence[Node] = children(node)
    if isinstance(node, Under | Branch) and (holds := _holds(node.condition, readings)) is not None:
        below = node.then if holds else node.otherwise
    for child in below:
        yield from as_chosen(child, readings)


def _holds(condition: Expression, readings: Readings) -> bool | None:
    """None if it is not only about rulings."""
    match condition:
        case Binary("is" | "is not" as operator, Name(ruling), Name(reading)) if ruling in readings:
            return (readings[ruling] == reading) == (operator == "is")
        case Unary("not", operand) if (inner := _holds(operand, readings)) is not None:
            return not inner
        case Binary("and" | "or" as operator, left, right):
            both = _holds(left, readings), _holds(right, readings)
            return None if None in both else all(both) if operator == "and" else any(both)
    return None


def _written(node: Node) -> str:
    if isinstance(node, Dice):
        return bare_notation(node)
    return str(node.more if isinstance(node, Lasts) else getattr(node, "value", ""))


def _changed(node: Any, new: dict[int, Number | Dice], placeholders: dict[str, str], ranges: dict[int, Number]) -> Node:
    match node, new.get(id(node)):
        case Binary("is" | "is not" as operator, left, right, at=at), _ if id(right) in ranges:
            within = Between(left, right, ranges[id(right)], at=at)
            return within if operator == "is" else Unary("not", within, at=at)
        case Lasts() as lasts, Number(value):
            return replace(lasts, more=value)
        case Dice() as old, Dice(count, sides, digits=digits, at=at):
            return replace(old, count=count, sides=sides, digits=digits, at=at)
        case Prose("says", text) as prose, _:
            return replace(prose, text=with_placeholders(text, placeholders))
        case Says(text, opposite) as says, _:
            return replace(
                says, text=with_placeholders(text, placeholders), opposite=with_placeholders(opposite, placeholders)
            )
    return new.get(id(node), node)
