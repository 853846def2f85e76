"""Warns where the order of rules decides a game by accident, or keeps a change from ever mattering."""

from collections.abc import Iterator
from dataclasses import replace

from rulecard.model.checked.declarations import ModifierFrom
from rulecard.model.checked.expressions import MomentField
from rulecard.model.checked.statements import Signal
from rulecard.model.diagnostics import Diagnostic, listed
from rulecard.model.meaning.clashes import clashes
from rulecard.model.meaning.footprints import ARRIVAL, Cell
from rulecard.model.meaning.order import Placed, changed_fields, declared_pairs, is_first_by_nature, set_afresh
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import WATCH, Acts
from rulecard.model.types import MODIFIER

_MOST_RIVALS = 8
_EITHER = "It runs as it is, but a new name could change how."


def circles(pack: Pack) -> list[Diagnostic]:
    stuck = [rule for name, rule in pack.rules.items() if rule.kind != "row" and name not in pack.meaning.standing]
    lines = [line for rule in stuck for line in rule.lines if isinstance(line, Acts)]
    message = f"The order of {listed(f'`{rule.name}`' for rule in stuck[:6])} goes round in a circle."
    return [Diagnostic("circular-definition", message, line.at, "Take out one `acts` line.") for line in lines[-1:]]


def undeclared_orders(pack: Pack, own_files: set[str]) -> Iterator[Diagnostic]:
    meaning = pack.meaning
    later: dict[str, set[str]] = {name: set() for name in meaning.standing}
    pairs = declared_pairs({name: pack.rules[name] for name in meaning.standing})
    for first, second in sorted(pairs, key=lambda pair: -meaning.standing[pair[0]]):
        later[first] |= {second, *later[second]}
    told: dict[str, tuple[Diagnostic, dict[str, None]]] = {}  # one for each rule, or there would be one for each pair
    for trigger in dict.fromkeys(each for name in meaning.standing for each in meaning.behaviour(name).triggers):
        clauses = meaning.standing_clauses(trigger)
        if len(clauses) < 2 or not any(each.clause.at.file in own_files for each in clauses):
            continue
        for one, other, cells in clashes(pack, trigger, clauses):
            names = one.rule.name, other.rule.name
            ours, theirs = (other, one) if other.clause.at.file in own_files else (one, other)
            is_settled = names[1] in later[names[0]] or is_first_by_nature(one, other, cells)
            if is_settled or not _by_name_alone(one, other):
                continue
            if ours.rule.name in told:
                told[ours.rule.name][1][theirs.rule.name] = None
                continue
            when = "When both act at once" if trigger == WATCH else f"On `{trigger}`"
            what = listed(sorted("which result comes" if cell == ARRIVAL else f"`{cell.name}`" for cell in cells)[:3])
            if (moment := meaning.moments.get(trigger)) and cells <= meaning.footprints.of(moment.only_if).reads:
                what += ", which can call the moment off"
            message = (
                f"{when}, the order of “{one.rule.title}” and “{other.rule.title}” matters to {what}, "
                f"and only their names put “{one.rule.title}” first."
            )
            also = ((theirs.clause.at, "the other"),)
            told[ours.rule.name] = (
                Diagnostic("rule-order", message, ours.clause.at, "", "warning", also),
                {theirs.rule.name: None},
            )
    for name, (warning, rivals) in told.items():
        # An order that the rivals have among themselves need not be said again.
        firsts = [each for each in rivals if not any(each in later[other] for other in rivals)]
        lasts = [each for each in rivals if later[each].isdisjoint(rivals)]
        before, after = (", ".join(each[:_MOST_RIVALS]) for each in (firsts, lasts))
        yield replace(warning, hint=f"Add `acts before {before}` or `acts after {after}` to `{name}`. {_EITHER}")


def overruled_orders(pack: Pack, own_files: set[str]) -> Iterator[Diagnostic]:
    """`acts before` settles the order only within a stage."""
    meaning = pack.meaning
    rules = {name: pack.rules[name] for name in meaning.standing}
    for first, second in dict.fromkeys(declared_pairs(rules)):
        shared = meaning.behaviour(first).triggers & meaning.behaviour(second).triggers & pack.moments.keys()
        yield from filter(None, (_overruled(pack, first, second, moment, own_files) for moment in sorted(shared)))


def _overruled(pack: Pack, first: str, second: str, moment: str, own_files: set[str]) -> Diagnostic | None:
    both = [each for each in pack.meaning.standing_clauses(moment) if each.rule.name in (first, second)]
    ours = next((each for each in both if each.clause.at.file in own_files and not each.clause.stage), None)
    if not ours or ours.rank.brought_forward:
        return None
    found = list(clashes(pack, moment, both))
    if not found or any(each.first.rule.name == first for each in found):
        return None
    theirs = found[0].first if found[0].second.rule is ours.rule else found[0].second
    earlier, later = pack.rules[second].title, pack.rules[first].title
    message = f"On `{moment}`, “{earlier}” still acts before “{later}”, because they are in different stages."
    stage = pack.moments[moment].stage_names[theirs.rank.stage]
    hint = f"Put this clause in the other's stage: `on {moment} during {stage}`."
    return Diagnostic("rule-order", message, ours.clause.at, hint, "warning", ((theirs.clause.at, "the other"),))


def _by_name_alone(one: Placed, other: Placed) -> bool:
    if one.rank.stage != other.rank.stage or (one.rule.kind == "ability") != (other.rule.kind == "ability"):
        return False
    return one.rank == other.rank or not (one.rank.brought_forward or other.rank.brought_forward)


def wasted_changes(pack: Pack, own_files: set[str]) -> Iterator[Diagnostic]:
    """A moment that a player signals gives its fields back, so a change to one that no rule uses is not wasted."""
    meaning = pack.meaning
    rules = (name for name, rule in pack.rules.items() if rule.lines)
    ours = [name for name in rules if any(each.at.file in own_files for each in meaning.behaviour(name).clauses)]
    read_afterwards: set[Cell] | None = None
    for placed in (each for name in ours for each in _on_moments_with_rules(pack, name)):
        moment = meaning.moments[placed.clause.moment]
        others = [each for each in meaning.standing_clauses(moment.name) if each.clause.at != placed.clause.at]
        later = [each for each in others if each.rank > placed.rank]
        gates = meaning.footprints.of(moment.only_if).reads
        for cell in sorted(changed_fields(placed)):
            users = [each for each in others if each.rank < placed.rank and cell in gates | each.footprint.reads]
            # What is worked out from the field is settled already, if this clause goes by that and leaves it alone.
            outdated = {each for user in users for each in changed_fields(user) if cell not in user.footprint.writes}
            outdated &= placed.footprint.reads - placed.footprint.writes - gates
            if outdated and cell not in gates:
                name = min(outdated).name
                message = f"`{name}` is worked out from `{cell.name}` before this clause acts, so this won't change it."
                hint = f"Set `{name}` in this clause too, or don't go by it."
                yield Diagnostic("too-late", message, placed.clause.at, hint, "warning")
            elif settled := _settled_together(placed, cell, users, later):
                user, name = settled
                message = f"“{user.rule.title}” sets `{cell.name}` and uses it at once, so this won't change `{name}`."
                hint = f"Split that clause in two, or set `{name}` in this one."
                yield Diagnostic(
                    "too-late", message, placed.clause.at, hint, "warning", ((user.clause.at, "that clause"),)
                )
            elif not any(cell in gates | each.footprint.reads for each in later):
                if read_afterwards is None:
                    read_afterwards = _read_afterwards(pack)
                if cell not in read_afterwards and _is_wasted(pack, placed, cell, users):
                    yield _too_late(pack, placed, cell, users)


def _settled_together(
    placed: Placed, cell: Cell, users: list[Placed], later: list[Placed]
) -> tuple[Placed, str] | None:
    """A clause that sets a field and goes by it at once, so that nothing can come between; and what it works out."""
    for user in (each for each in users if cell in set_afresh(each)):
        worked_out = changed_fields(user) - {cell}
        redone = any(
            cell in each.footprint.reads and worked_out & each.footprint.writes
            for each in later
            if not each.condition and not each.clause.role
        )
        if worked_out and not redone and not worked_out & placed.footprint.writes:
            return user, min(worked_out).name
    return None


def _on_moments_with_rules(pack: Pack, name: str) -> list[Placed]:
    clauses = pack.meaning.behaviour(name).clauses
    moments = (pack.moments[each.moment] for each in clauses if each.moment in pack.moments)
    if not any(each.only_by_rule or pack.meaning.standing_clauses(each.name) for each in moments):
        return []
    return [each for each in pack.meaning.placed(name) if each.clause.moment in pack.moments]


def _read_afterwards(pack: Pack) -> set[Cell]:
    """The fields that a `signal` or a table looks at once its moment is over, or that a drawn rule may yet look at."""
    meaning = pack.meaning
    signals = (node for node in walk(*pack.checked) if isinstance(node, Signal) and node.then)
    rows = (meaning.behaviour(name).clauses for name, rule in pack.rules.items() if rule.table and rule.lines)
    lines = (line for table in meaning.charts.values() for line in table.modifiers)
    modifiers = (
        MomentField(each.field, each.moment, type=MODIFIER) for each in lines if isinstance(each, ModifierFrom)
    )
    return meaning.footprints.of(
        *(each for node in signals for each in node.then), *(each for row in rows for each in row), *modifiers
    ).reads


def _is_wasted(pack: Pack, placed: Placed, cell: Cell, users: list[Placed]) -> bool:
    if any(cell in each.footprint.reads for each in pack.meaning.placed(placed.rule.name) if each.rank >= placed.rank):
        reads_it_later = cell in pack.meaning.footprints.of(*placed.clause.body[1:]).reads
        if reads_it_later or len(pack.meaning.behaviour(placed.rule.name).clauses) > 1:
            return False
    return pack.moments[placed.clause.moment].only_by_rule or any(cell not in each.footprint.writes for each in users)


def _too_late(pack: Pack, placed: Placed, cell: Cell, users: list[Placed]) -> Diagnostic:
    moment, clause = pack.moments[placed.clause.moment], placed.clause
    if not users:
        message = f"No rule ever looks at `{cell.name}`, so changing it does nothing."
        return Diagnostic("too-late", message, clause.at, "Change a field that some rule uses.", "warning")
    user = users[-1]
    message = f"This changes `{cell.name}` after “{user.rule.title}” has used it, so it does nothing."
    hint = f"Add `acts before {user.rule.name}` to this rule."
    change = pack.changed.get(("rule", placed.rule.name))
    if clause.stage and user.rank.stage and change and change.how == "changed":
        sooner = f"on {moment.name} during {moment.stages[user.rank.stage - 1].name}"
        hint = f"A clause keeps the stage of the one that it replaces. Write `remove on {moment.name}`, and `{sooner}`."
    elif clause.stage:
        hint = f"Take out `during {clause.stage}`, and it will act in time."
    elif user.rank.stage and user.rank.stage < placed.rank.stage:
        hint = f"Write `during {moment.stages[user.rank.stage - 1].name}`, or split what changes it from what looks on."
    return Diagnostic("too-late", message, clause.at, hint, "warning", ((user.clause.at, "it is used here"),))
