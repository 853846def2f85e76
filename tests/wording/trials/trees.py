"""Grows rules from the forms, makes near twins of them, and writes them as rule text."""

import re
from functools import cache
from typing import NamedTuple

from trials.forms import FORMS, HOLDERS, PLAIN, STAND_INS

_HOLE = re.compile(r"<([a-z]+)(?: \+([a-z]+))?>")
_ATOM = re.compile(r'[\w$"]+|\[.*\]|\(.*\)|\w+\(.*\)')


class Tree(NamedTuple):
    kind: str
    form: str
    children: tuple = ()


@cache
def holes(form):
    return tuple(kind for kind, _ in _HOLE.findall(form))


_WEIGHTED = {
    kind: [(form, weight / len(forms)) for weight, forms in groups for form in forms] for kind, groups in FORMS.items()
}


def _any_form(random, kind, fits):
    forms = [(form, weight) for form, weight in _WEIGHTED[kind] if fits(form)]
    return random.choices(*zip(*forms, strict=True))[0] if forms else None


def grown(random, kind, size):
    """A tree of about `size` nodes, or fewer."""
    wants_holes = size > 1 and random.random() < 0.85
    form = _any_form(random, kind, lambda form: bool(holes(form)) == wants_holes) or _any_form(random, kind, bool)
    shares = [random.random() + (each == "do") for each in holes(form)]
    sizes = (round((size - 1) * each / sum(shares)) for each in shares)
    return Tree(kind, form, tuple(grown(random, *each) for each in zip(holes(form), sizes, strict=True)))


def one_of_each_form():
    """Each form in a small rule, with the same plain things in its holes."""
    for kind, forms in _WEIGHTED.items():
        for form in dict.fromkeys(form for form, _ in forms):
            yield _in_a_rule(Tree(kind, form, tuple(Tree(each, PLAIN[each]) for each in holes(form))))


def _in_a_rule(tree):
    while tree.kind != "rule":
        tree = Tree(*HOLDERS[tree.kind], (tree,))
    return tree


# ---- Twins


def _places(tree, path=()):
    yield path, tree
    for at, child in enumerate(tree.children):
        yield from _places(child, (*path, at))


def _with(tree, path, new):
    if not path:
        return new
    children = list(tree.children)
    children[path[0]] = _with(children[path[0]], path[1:], new)
    return tree._replace(children=tuple(children))


def _wrappers(tree):
    """Each node with a child of its own kind, such as a `not`, a sum or a block, and which child that is."""
    return [
        (path, node, at)
        for path, node in _places(tree)
        for at, child in enumerate(node.children)
        if child.kind == node.kind
    ]


def _moved(random, tree):
    """Regroups a sum or a condition, moves a `not`, or takes a statement into or out of a block."""
    if not (wrappers := _wrappers(tree)):
        return tree
    path, node, at = random.choice(wrappers)
    without = _with(tree, path, node.children[at])
    others = [(place, each) for place, each in _places(without) if each.kind == node.kind and place != path]
    if not (near := [(place, each) for place, each in others if place[: len(path)] == path[: len(place)]] or others):
        return without
    place, inner = random.choice(near)
    return _with(without, place, _with(node, (at,), inner))


def _unwrapped(random, tree):
    path, node, at = random.choice(_wrappers(tree) or [((), Tree("", "", (tree,)), 0)])
    return _with(tree, path, node.children[at])


def _wrapped(random, tree):
    path, node = random.choice(list(_places(tree))[1:])
    if not (form := _any_form(random, node.kind, lambda form: node.kind in holes(form))):
        return tree
    at = random.choice([at for at, kind in enumerate(holes(form)) if kind == node.kind])
    wrapper = Tree(node.kind, form, tuple(grown(random, kind, 1) for kind in holes(form)))
    return _with(tree, path, _with(wrapper, (at,), node))


def _other_form(random, tree):
    """Another operator, manner of pick or leaf. Forms that are written alike are tried first."""
    path, node = random.choice(list(_places(tree)))
    forms = [form for form, _ in _WEIGHTED[node.kind] if holes(form) == holes(node.form) and form != node.form]
    alike = [form for form in forms if form[:8] == node.form[:8]]
    form = random.choice(alike if alike and random.random() < 0.7 else forms or [node.form])
    return _with(tree, path, node._replace(form=form))


def _swapped(random, tree):
    places = list(_places(tree))
    path, node = random.choice(places)
    apart = [
        (place, each)
        for place, each in places
        if each.kind == node.kind and place[: len(path)] != path[: len(place)] and each != node
    ]
    place, other = random.choice(apart or [(path, node)])
    return _with(_with(tree, path, other), place, node)


def _named(random, tree):
    """A value is worked out once and named, by `let` or as an argument: one roll against two."""
    if not (values := [(path, node) for path, node in _places(tree) if node.kind in ("num", "mule")]):
        return tree
    path, value = random.choice(values)
    place, holder = random.choice([(at, each) for at, each in _places(tree) if at == path[: len(at)]][1:])
    name = value.kind[0]
    form = _any_form(
        random, holder.kind, lambda form: holes(form) == (value.kind, holder.kind) and f" +{name}>" in form
    )

    def with_name(node):
        if node == value:
            return Tree(value.kind, f"${name}")
        return node._replace(children=tuple(map(with_name, node.children)))

    return _with(tree, place, Tree(holder.kind, form, (value, with_name(holder)))) if form else tree


_CHANGES = [_moved] * 4 + [_other_form] * 3 + [_named] * 2 + [_unwrapped, _wrapped, _swapped]


def family(random, size, count):
    """A rule and its near twins, each one change from another of them. Some vary only in one expression."""
    kind = random.choice(["rule", "rule", "rule", "num", "test"])
    first = grown(random, kind, size)
    found = [first if kind == "rule" else Tree(*HOLDERS[kind], (first,))]
    for _ in range(count * 3):
        twin = random.choice(_CHANGES)(random, random.choice([found[0], random.choice(found)]))
        if twin not in found and len(found) < count:
            found.append(twin)
    return list(map(_in_a_rule, found))


# ---- Rule text


def rule_text(tree):
    """The rule and its named parts. `#` stands for a number that tells it from the others in a pack."""
    parts = []
    holder, _, lines = tree.form.partition("\n")
    scope = {"this": ("this",), "row": ("",)} if holder == "row" else {"m": ("bearer",)} if holder == "ability" else {}
    heading = 'table chart#x "Chart" on 1d2\n 2 "Blank"\n 1' if holder == "row" else holder
    body = _text(tree._replace(form=lines), scope, parts).replace("\n", "\n  ")
    return "\n".join([f'{heading} trial#x "Trial"\n  {body}', *parts]) + "\n"


def _text(tree, scope, parts):
    use, _, declaration = tree.form.partition(" ~ ")
    children = iter(tree.children)
    text = _filled(use, children, scope, parts)
    if not declaration:
        return text
    if "miles" in scope:
        declaration = declaration.replace("\n", " during march\n", 1)
    declared = _filled(declaration, children, {key: scope[key] for key in ("miles", "pace") if key in scope}, parts)
    name, title = f"part#x{len(parts)}", f"Drill {'ABCDEFGHIJKLMNOPQRSTUVWXYZ'[len(parts)]}"
    parts.append(declared.replace("PART", name).replace("TITLE", title))
    return text.replace("PART", name)


def _filled(form, children, scope, parts):
    def fresh(letter):
        return f"{letter}{len(scope.get(letter, ())) + 1}"

    def inside(bound):
        if bound == "march":
            return scope | {"miles": ("miles",), "pace": ("pace",), "m": (*scope.get("m", ()), "rider")}
        if bound == "it":
            return scope | {"m": (*scope.get("m", ()), "it")}
        if bound == "power":  # the new moment's fields hide those of the march
            mules = tuple("victim" if each == "rider" else each for each in scope.get("m", ()))
            kept = {key: names for key, names in scope.items() if key not in ("miles", "pace")}
            return kept | {"power": ("power",), "m": mules}
        return scope | {bound: (*scope.get(bound, ()), fresh(bound) if bound in "nm" else bound)} if bound else scope

    def name(match):
        sign, word = match.groups()
        if sign == "@":
            return fresh(word)
        if word == "instead":
            return " instead" if "arrival" in scope else ""
        if word in ("ignore", "end"):
            return f"{word} this" if "row" in scope else "stop"
        names = scope.get(word.lower()) or (STAND_INS[word.lower()],)
        return names[-2:][0] if word.isupper() else names[-1]

    def hole(match):
        child = next(children)
        text = _text(child, inside(match[2]), parts)
        if child.kind == "do":
            line = match.string[: match.start()].rpartition("\n")[2]
            return text.replace("\n", f"\n{line}")
        is_atom = _ATOM.fullmatch(child.form.partition(" ~ ")[0]) and " + " not in child.form.partition(" ~ ")[0]
        return text if is_atom else f"({text})"

    return _HOLE.sub(hole, re.sub(r"([$@])(\w+)", name, form).replace("{2}", "{food}"))
