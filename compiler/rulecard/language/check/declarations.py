"""Sends each declaration to its check, after making sure that no name means two things."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rulecard.language.check import vocabulary as words
from rulecard.language.check.context import Checker
from rulecard.language.check.examples import check_example, check_script
from rulecard.language.check.parts import Parts
from rulecard.language.check.rules import Rules
from rulecard.language.check.sequences import check_sequence
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model import vocabulary as v
from rulecard.model.checked import declarations as d
from rulecard.model.examples import Example, Script
from rulecard.model.nodes import own_fields, rewrite
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, Table
from rulecard.model.sequences import SequenceOfPlay
from rulecard.model.written_pack import Printout, kind_of

_BUILD_AGAIN = "Build the pack again from its rule text."


def check_declarations(checker: Checker) -> Pack:
    """The pack is whole only if the checker has not failed."""
    parts, written = Parts(checker), checker.pack.declarations if _check_names(checker) else ()
    placed: dict[int, v.Declaration] = {}
    checked: dict[int, Sequence[d.Declaration]] = {}
    # Named parts go first, so that their mistakes are not laid at the door of an inherited example.
    for each in sorted(written, key=lambda each: not isinstance(each, v.Definition | v.Action)):
        respelt = len(checker.respelt)
        if isinstance(each, Table):
            placed[id(each)], checked[id(each)] = Rules(checker, parts).table(each)
        else:
            found = checker.attempt(partial(_check, parts, each), None)
            placed[id(each)], checked[id(each)] = each, [found] if found else []
        if len(checker.respelt) > respelt or isinstance(each, v.Definition | v.Action):
            placed[id(each)] = rewrite(placed[id(each)], lambda node: checker.respelt.get(id(node), node))
    ordered = sorted(name for kind, name in checker.used if kind == "latest")
    pack = Pack(
        *(getattr(checker.pack, name) for name in own_fields(Pack)),
        at=checker.pack.at,
        checked=(*(found for each in written for found in checked[id(each)]), *map(d.OrderedField, ordered)),
    )
    return replace(pack, declarations=tuple(placed[id(each)] for each in written))


def _check(parts: Parts, declaration: v.Declaration) -> d.Declaration | None:
    """None for a declaration that holds no expression."""
    checker = parts.checker
    match declaration:
        case Rule():
            return Rules(checker, parts).rule(declaration)
        case v.Definition() | v.Action():
            key = kind_of(declaration), declaration.name
            was_used = key in checker.used
            try:
                part = (parts.action if key[0] == "action" else parts.definition)(declaration.name, declaration.at)
                for each in declaration.in_full:
                    parts.wording.check_paragraph(each.text, each.at, of_a_term=True)
                return part
            finally:
                if not was_used:
                    checker.used.discard(key)
        case v.Field():
            return words.check_fact(parts, declaration)
        case v.Thing():
            return words.check_thing(parts, declaration)
        case v.Member():
            return words.check_member(parts, declaration)
        case v.Moment():
            return words.check_moment(parts, declaration)
        case v.Grid():
            return words.check_grid(parts, declaration)
        case Example():
            return check_example(parts, declaration)
        case SequenceOfPlay():
            return check_sequence(parts, declaration)
        case Script():
            return check_script(parts, declaration)
        case v.Period():
            words.check_period(checker, declaration)
        case v.Scale() | v.Ruling():
            words.check_terms(declaration)
        case v.Renamed():
            words.check_renamed(checker, declaration)
        case Printout():
            words.check_printout(checker, declaration)
    return None


def _check_names(checker: Checker) -> bool:
    """False if the pack is past a limit, or out of shape in a way that rule text can't be."""
    pack = checker.pack
    rows = [row for table in pack.tables.values() for row in table.rows]
    if len(rows) > limits.ROWS:
        checker.error(
            "limit", f"This pack has {len(rows):,} rows, past the limit of {limits.ROWS:,}.", pack.at, "Split it."
        )
        return False
    top_rows = [each for each in pack.declarations if isinstance(each, Rule) and (each.kind == "row" or each.rolls)]
    for rule in (
        *top_rows,
        *(row for row in rows if row.kind != "row" or bool(row.rolls or row.copies) == bool(row.code)),
    ):
        checker.error("bad-pack-json", f"`{rule.name}` is out of place.", rule.at, _BUILD_AGAIN)
        return False
    for table in pack.tables.values():
        if any(row.copies < 0 or bool(row.copies) != bool(table.deck) for row in table.rows) or (
            table.deck and table.grid
        ):
            checker.error("bad-pack-json", f"`{table.name}` is out of shape.", table.at, _BUILD_AGAIN)
            return False
    seen: dict[tuple[str, str], v.Declaration] = {}
    for each in (*pack.declarations, *rows):
        for key in _names(each):
            if key in seen:
                message = f"`{key[1]}` already names a {kind_of(seen[key])}."
                checker.error("duplicate-name", message, each.at, "Rename one of them.", (seen[key].at, "the other"))
                if kind_of(seen[key]) == kind_of(each) != "thing":  # only in pack.json; a look-up would miss one
                    return False
            elif key[0] == "type" and (key[1] in (*t.BUILT_IN, t.NOTHING) or not key[1].isidentifier()):
                checker.error("reserved-word", f"`{key[1]}` is a built-in type.", each.at, "Choose another name.")
                return False
            seen[key] = each
    return True


def _names(declaration: v.Declaration) -> list[tuple[str, str]]:
    """The names that a declaration takes, each with the space of names that it is taken in."""
    kind, name = kind_of(declaration), declaration.name
    if isinstance(declaration, v.Thing):
        return [("type", name), ("value", declaration.plural)]
    if kind in ("scale", "example"):
        return [("type", name)] if kind == "scale" else []
    return [("value" if kind in ("fact", "ruling", "rule", "member", "table") else kind, name)]
