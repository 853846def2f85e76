"""What all parts of a pack share, and how to walk and rewrite them."""

from collections.abc import Callable, Iterator
from dataclasses import field, replace
from functools import cache
from typing import Any, TypeVar

from rulecard.model.diagnostics import Place
from rulecard.model.records import record

T = TypeVar("T")
N = TypeVar("N", bound="Node")


def placement(default: T) -> T:
    """A field that says where a row stands in its table. pack.json does not hold it, so it can't be forged there."""
    return field(default=default, compare=False, repr=False, kw_only=True)


@record
class Node:
    """A part of a pack, with the place in rule text that it came from."""

    kept_in_bulk = True
    at: Place = field(default=Place(), compare=False, repr=False, kw_only=True)


def own_fields(kind: type[Node]) -> tuple[str, ...]:
    """The fields that make a node what it is, and hold its children. Those about it, such as `at`, are keyword-only."""
    return kind.__match_args__


def _find_branches(kind: type[Node]) -> tuple[str, ...]:
    """The own fields that are not declared as plain text, numbers or truths."""
    return tuple(name for name in own_fields(kind) if kind.__dataclass_fields__[name].type not in (str, int, bool))


_branches: Callable[..., tuple[str, ...]] = cache(_find_branches)


def children(*nodes: Node) -> list[Node]:
    found: list[Node] = []
    for node in nodes:
        for name in _branches(type(node)):
            value = getattr(node, name)
            if type(value) is tuple:
                for item in value:
                    if isinstance(item, Node):
                        found.append(item)
            elif isinstance(value, Node):
                found.append(value)
    return found


def walk(*nodes: Node) -> Iterator[Node]:
    """Every node under these, themselves included, in reading order."""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        yield node
        if _branches(type(node)):
            stack += children(node)[::-1]


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """Apply `change` from the leaves up. Within a tuple, it may return a tuple to splice in."""
    changed: dict[str, Any] = {}
    for name in _branches(type(node)):
        value = getattr(node, name)
        if isinstance(value, Node):
            if (new := rewrite(value, change)) is not value:
                changed[name] = new
        elif isinstance(value, tuple) and value and isinstance(value[0], Node):
            items = rewrite_all(value, change)
            if len(items) != len(value) or any(a is not b for a, b in zip(items, value, strict=True)):
                changed[name] = items
    result: N = change(replace(node, **changed) if changed else node)
    return result


def rewrite_all(nodes: tuple[N, ...], change: Callable[[Any], Any]) -> tuple[N, ...]:
    result: list[N] = []
    for node in nodes:
        new: Any = rewrite(node, change)
        result.extend(new) if isinstance(new, tuple) else result.append(new)
    return tuple(result)
