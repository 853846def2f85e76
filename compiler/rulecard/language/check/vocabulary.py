"""Checks facts, things, moments, periods and the rest of a game's words."""

import re
from dataclasses import replace
from functools import partial

from rulecard.language.check.context import Checker, Scope
from rulecard.language.check.parts import Parts
from rulecard.language.check.placeholders import check_placeholders
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model import vocabulary as v
from rulecard.model.checked import declarations as d
from rulecard.model.checked.expressions import OWN_THING, Constant, Expression
from rulecard.model.checked.rules import Variable
from rulecard.model.diagnostics import Mistake, suggest
from rulecard.model.library import GRID_SETTINGS
from rulecard.model.rules import BEFORE_ROLL, LIFECYCLE
from rulecard.model.statements import Span
from rulecard.model.stock import OTHER_SIZES, STOCKS, card_size
from rulecard.model.written_pack import SECTIONS, Printout

_FIXED = "This is worked out before play. Roll in a clause instead."
_SHOWN_KINDS = ("rule", "table", "value", "action")


def check_field(parts: Parts, field: v.Field, scope: Scope, owner: str) -> Variable:
    """`owner` is "fact", "thing", "moment" or "rule"."""
    checker = parts.checker
    kind = field.type
    if not kind:
        kind = checker.find("fact", field.name if owner == "moment" else "", checker.pack.facts, field.at).type
    misfits = {
        "`usually` and `starts` together": field.usually and field.starts,
        "`asked` and `starts` together": field.asked and field.starts,
        "`asked`": field.asked and (owner == "rule" or not field.type),
        "`usually`": field.usually and owner == "rule",
        "`lasts`": field.lasts and owner in ("moment", "rule"),
        "`counted by`": field.counted_by and (owner != "moment" or t.element_of(kind) not in checker.pack.things),
    }
    if misfit := next((trait for trait, found in misfits.items() if found), None):
        hint = (
            "`starts` gives a known value, `usually` the ordinary answer, and `asked` has a moment's field asked for."
        )
        raise Mistake("misplaced-line", f"`{field.name}` can't have {misfit}.", field.at, hint)
    if field.lasts not in ("", v.FOREVER):
        checker.find("period", field.lasts, checker.pack.periods, field.at)
    moment = checker.pack.moments[scope.moment.name] if scope.moment else None
    it = ["it"] if owner == "thing" else [each.name for each in moment.fields] if moment else []
    check_placeholders(checker, field.says, it)
    check_placeholders(checker, v.Says(field.asks, at=field.at), it)
    for phrase in field.phrases:
        if phrase.condition and owner != "moment":
            hint = "Take out the `if`, and what follows it."
            raise Mistake("misplaced-line", "Only a moment's field can have words for one case.", phrase.at, hint)
        thing = checker.pack.things.get(scope.items[0][1]) if scope.items and phrase.verb == "show" else None
        others = [each.name for each in thing.fields] if thing else it
        check_placeholders(checker, phrase.says, [*others, "value", "change"])
    scope = scope if owner == "moment" else replace(scope, no_dice=_FIXED)
    usually, starts = (
        parts.typer.expect(each, scope, kind) if each else None for each in (field.usually, field.starts)
    )
    if field.bounds:
        _check_bounds(field, field.bounds, usually or starts)
    return Variable(field.name, kind, usually, starts, field=field, at=field.at)


def _check_bounds(field: v.Field, bounds: Span, value: Expression | None) -> None:
    if bounds.low is None or bounds.high is None or bounds.low >= bounds.high or field.type != t.NUMBER:
        raise Mistake(
            "backwards-range", "This range has no room in it.", bounds.at, "Write the lower end first: `0 to 5`."
        )
    if isinstance(value, Constant) and field.within_bounds(value.value) != value.value:
        message = f"`{field.name}` runs from {bounds.low} to {bounds.high}, so it can't be {value.value}."
        raise Mistake("wrong-type", message, value.at, "Widen the range, or change this number.")


def check_fact(parts: Parts, fact: v.Field) -> Variable:
    parts.check_fields((fact,))
    return check_field(parts, fact, Scope(), "fact")


def check_thing(parts: Parts, thing: v.Thing) -> d.Thing:
    checker = parts.checker
    parts.check_fields(thing.fields)
    scope = Scope(items=((OWN_THING, thing.name),))
    fields = checker.each(lambda each: check_field(parts, each, scope, "thing"), thing.fields)
    check_placeholders(checker, v.Says(thing.called, at=thing.at), [each.name for each in thing.fields])
    players, bearers = checker.pack.players, checker.pack.bearers
    for first, claimed, role in (
        (players, thing.players, "be the players"),
        (bearers, thing.bears_abilities, "bear abilities"),
    ):
        if claimed and first and first.name != thing.name:
            raise Mistake(
                "duplicate-line", f"Only one kind of thing can {role}.", thing.at, "Keep one.", (first.at, "the other")
            )
    if thing.bears_abilities and not thing.field_of_type(t.list_of(t.ABILITY)):
        raise Mistake(
            "misplaced-line",
            f"A {thing.name} has nowhere to keep abilities.",
            thing.at,
            "Add `abilities: list of ability`.",
        )
    if thing.secret_to:
        owners = [each.name for each in thing.fields if players and each.type == players.name]
        if thing.secret_to not in owners:
            message = f"A {thing.name} has no field `{thing.secret_to}` that names a player."
            checker.unknown(message, thing.secret_to, owners, thing.at, "Give a thing the line `are the players`.")
    watched = Scope(no_dice="This is looked at all the time. Roll in a clause, and keep the result in a fact.")
    return d.Thing(thing.name, fields, parts.statements.player(thing.turn, watched), at=thing.at)


def check_member(parts: Parts, member: v.Member) -> d.Member:
    checker = parts.checker
    hint = f"Declare it with `thing SINGULAR, {member.collection}`."
    thing = checker.find("thing", member.collection, checker.pack.collections, member.at, hint)
    fields = {each.name: each.type for each in thing.fields}
    values = parts.typer.arguments(member.values, fields, [], Scope(no_dice=_FIXED), thing.name, member.at)
    for each in values:
        if (field := thing.field(each.name)) and field.bounds:
            _check_bounds(field, field.bounds, each.value)
    return d.Member(member.name, values, at=member.at)


def check_moment(parts: Parts, moment: v.Moment) -> d.Moment:
    checker = parts.checker
    if moment.name in ("", BEFORE_ROLL, *LIFECYCLE):
        raise Mistake("reserved-word", f"`{moment.name}` is a built-in moment.", moment.at, "Choose another name.")
    parts.check_fields(moment.fields)
    fields = []
    for index, field in enumerate(moment.fields):
        # A default may use the fields above it.
        scope = Scope(moment=replace(moment, fields=moment.fields[:index]))
        if variable := checker.attempt(partial(check_field, parts, field, scope, "moment"), None):
            fields.append(variable)
        if field.type and field.name in checker.pack.facts:
            hint = f"Rename it or, to have the moment set the fact, write `states {field.name}`."
            checker.error("duplicate-name", f"A fact is already named `{field.name}`.", field.at, hint)
        counts = [each.name for each in moment.fields[:index] if each.type == t.NUMBER]
        if field.counted_by and field.counted_by not in counts:
            checker.unknown(
                f"There is no number `{field.counted_by}` above this field.", field.counted_by, counts, field.at
            )
    for stage in moment.stages:
        check_placeholders(checker, v.Says(stage.words, at=stage.at), [each.name for each in moment.fields])
    if len(set(moment.stage_names)) < len(moment.stages) or moment.usual_stage not in ("", *moment.stage_names):
        raise Mistake(
            "duplicate-name", f"The stages of `{moment.name}` must all differ.", moment.at, "Rename one of them."
        )
    check_placeholders(checker, moment.says, [each.name for each in moment.fields])
    scope = Scope(moment=moment, no_dice="This is checked before every clause. Roll in a clause instead.")
    only_if, actor = parts.typer.condition(moment.only_if, scope), parts.statements.player(moment.actor, scope)
    occasions = []
    for each in moment.occasions:
        check_placeholders(checker, v.Says(each.text, at=each.at), [field.name for field in moment.fields])
        occasions.append(d.Occasion(each.text, parts.typer.expect(each.condition, scope, t.YES_NO), at=each.at))
    phrases = tuple(
        d.NarrowPhrase(field.name, parts.typer.expect(condition, scope, t.YES_NO), at=each.at)
        for field, each, condition in moment.narrow_phrases
    )
    return d.Moment(moment.name, tuple(fields), only_if, actor, tuple(occasions), phrases, at=moment.at)


def check_period(checker: Checker, period: v.Period) -> None:
    periods = checker.pack.periods
    checker.find("moment", period.moment, checker.pack.moments, period.at)
    if not period.within and period.name != checker.pack.longest_period:
        hint = f"Add `within {checker.pack.longest_period}` here, or `within {period.name}` there."
        longest = periods[checker.pack.longest_period]
        raise Mistake("bad-period", "Only one period can be the longest.", period.at, hint, (longest.at, "the other"))
    outer, seen = period, {period.name}
    for _ in range(limits.NESTING):
        if not outer.within:
            return
        if outer.within in seen:
            hint = "The longest period has no `within`."
            raise Mistake("bad-period", f"`{outer.within}` lies within itself.", period.at, hint)
        seen.add(outer.within)
        outer = checker.find("period", outer.within, periods, outer.at)
    message = f"Periods lie within each other past the limit of {limits.NESTING}."
    raise Mistake("limit", message, period.at, "Leave some out.")


def check_renamed(checker: Checker, renamed: v.Renamed) -> None:
    if renamed.name not in checker.pack.renames:
        message = f"`{renamed.name}` is renamed in a circle, or more than {limits.NESTING} times."
        raise Mistake("circular-definition", message, renamed.at, "Take out one `renamed` line.")
    if (new := checker.pack.renames[renamed.name]) not in checker.declared_names:
        hint = "Write the old name first, and then the one that the rules use now."
        checker.unknown(f"Nothing is named `{new}`.", new, checker.declared_names, renamed.at, hint)


def check_terms(declaration: v.Scale | v.Ruling) -> None:
    terms = declaration.values if isinstance(declaration, v.Scale) else declaration.readings
    seen: set[str] = set()
    for term in terms:
        if term.name in seen:
            raise Mistake(
                "duplicate-name", f"`{declaration.name}` has `{term.name}` twice.", term.at, "Rename one of them."
            )
        seen.add(term.name)
    if isinstance(declaration, v.Ruling) and (len(seen) < 2 or not {declaration.default, declaration.reading} <= seen):
        hint = 'Write `usually NAME "…"` for the default, and `NAME "…"` for each other.'
        raise Mistake("bad-ruling", "A ruling needs a usual reading and at least one other.", declaration.at, hint)
    if not seen:
        raise Mistake("unfinished-line", "This scale has no values.", declaration.at, "List them after the colon.")


def check_grid(parts: Parts, grid: v.Grid) -> d.Grid:
    if not (1 <= grid.columns <= limits.GRID_SIDE and 1 <= grid.rows <= limits.GRID_SIDE):
        message = f"A board's sides are limited to 1 to {limits.GRID_SIDE} spaces."
        raise Mistake("limit", message, grid.at, "Join several boards, with `across` and `down`.")
    settings = parts.typer.arguments(grid.settings, GRID_SETTINGS, [], Scope(no_dice=_FIXED), "grid", grid.at)
    return d.Grid(grid.name, settings, at=grid.at)


def check_printout(checker: Checker, printout: Printout) -> None:
    pack = checker.pack
    if printout.name not in ("chart", "cards"):
        checker.unknown(f"There is no printout `{printout.name}`.", printout.name, ("chart", "cards"), printout.at)
    if printout.colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", printout.colour):
        checker.error("bad-print", f'"{printout.colour}" is not a colour.', printout.at, 'Write it as in "#3d4a2a".')
    if printout.stock and card_size(printout.stock) is None:
        hint = suggest(printout.stock, STOCKS, f'For another, give a size {OTHER_SIZES}, as in "60x90mm" or "2x3in".')
        checker.error("bad-print", f"`{printout.stock}` is not a card size.", printout.at, hint)
    known = [*SECTIONS, *pack.tables, *pack.collections, *pack.rules, *pack.terms]
    for show in printout.sections:
        for name in show.names:
            # An overlay may have taken it out, or have written a term again with no title.
            if name not in known and not any((kind, name) in pack.changed for kind in _SHOWN_KINDS):
                checker.unknown(f"There is nothing named `{name}` to show.", name, known, show.at)
            fields = [each.name for each in pack.collections[name].fields] if name in pack.collections else []
            fields = list(pack.moments) if name == "order" else fields
            for field in show.fields:
                if field not in fields:
                    checker.unknown(
                        f"`{name}` has no field `{field}` to show.",
                        field,
                        fields,
                        show.at,
                        "`with` is for lists and `order`.",
                    )
