"""Sends each declaration to its check, after making sure that no name means two things."""

from functools import partial

from rulecard.language.check import vocabulary as words
from rulecard.language.check.context import Checker
from rulecard.language.check.examples import check_example, check_script
from rulecard.language.check.parts import Parts
from rulecard.language.check.rules import Rules
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model import vocabulary as v
from rulecard.model.examples import Example, Script
from rulecard.model.pack import Printout, kind_of
from rulecard.model.rules import Rule, Table


def check_declarations(checker: Checker) -> tuple[v.Declaration, ...]:
    if not _check_names(checker):
        return ()
    parts = Parts(checker)
    # Named parts go first, so that their mistakes are not laid at the door of an inherited example.
    order = sorted(checker.pack.declarations, key=lambda each: not isinstance(each, v.Definition | v.Action))
    checked = {id(each): checker.attempt(partial(_check, parts, each), each) for each in order}
    return tuple(checked[id(each)] for each in checker.pack.declarations)


def _check(parts: Parts, declaration: v.Declaration) -> v.Declaration:
    checker = parts.checker
    match declaration:
        case Table():
            return Rules(checker, parts).table(declaration)
        case Rule():
            return Rules(checker, parts).rule(declaration)
        case v.Definition() | v.Action():
            key = kind_of(declaration), declaration.name
            was_used = key in checker.used
            try:
                return (parts.action if key[0] == "action" else parts.definition)(declaration.name, declaration.at)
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
        case Script():
            return check_script(parts, declaration)
        case v.Period():
            words.check_period(checker, declaration)
        case v.Scale() | v.Ruling():
            words.check_terms(declaration)
        case Printout():
            words.check_printout(checker, declaration)
    return declaration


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
    for rule in (*top_rows, *(row for row in rows if row.kind != "row" or not row.rolls)):
        checker.error(
            "bad-pack-json", f"`{rule.name}` is out of place.", rule.at, "Build the pack again from its rule text."
        )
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
        return [("type", name)] * (kind == "scale")
    return [("value" if kind in ("fact", "ruling", "rule", "member", "table") else kind, name)]
