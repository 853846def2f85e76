"""The rules in play, and what each is waiting for."""

from collections.abc import Iterable
from typing import Any

from rulecard.engine.state import Copy, State
from rulecard.game.companion.commands import word_for
from rulecard.model.checked.expressions import Expression, Fact, FieldOf
from rulecard.model.checked.rules import Clause
from rulecard.model.checked.statements import Set
from rulecard.model.meaning.behaviour import Behaviour
from rulecard.model.meaning.single_uses import without_used_flag
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import BEFORE_ROLL, LIFECYCLE
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.rules import clause_text, moment_text, rule_text
from rulecard.wording.sentences import condition_text
from rulecard.wording.view import view_of

_ORDER = ("held", "waiting", "active", "token")


def live_rules(pack: Pack, state: State) -> list[dict[str, Any]]:
    """The rules in play as JSON, with what each waits for.

    `cues` are the commands that a rule needs to hear, and `enter` spends a token. Like copies are counted.
    """
    found: dict[tuple[str, str, str], dict[str, Any]] = {}
    for copy in state.copies:
        shown = _shown(pack, state, copy)
        found.setdefault((copy.rule, shown["status"], shown["waits"]), shown)["count"] += 1
    return sorted(found.values(), key=lambda each: _ORDER.index(each["status"]))


def did_not_act(rule: dict[str, Any]) -> str:
    return f"{rule['title']} did not act. Its cue: {rule['waits']}."


def _shown(pack: Pack, state: State, copy: Copy) -> dict[str, Any]:
    behaviour = pack.meaning.behaviour(copy.rule)
    starts, listens = behaviour.starts, behaviour.listens(copy.status)
    token = listens and "use" in behaviour.triggers
    if listens:
        flagged = (without_used_flag(each) for each in behaviour.clauses if each.moment not in LIFECYCLE)
        clauses = [each for flag, each in flagged if not state.memory.get(copy.serial, {}).get(flag)]
        triggers = dict.fromkeys(_trigger(pack, each) for each in clauses)
        spending = [_spending(pack, behaviour)] if token else []
        waits = "; ".join([*spending, *triggers]) or "in force"
        cues = [*(cue for each in clauses for cue in _cues(pack, each)), *_reports(pack, *clauses)]
    elif starts.condition:
        waits, cues = f"starts when {condition_text(pack, starts.condition)}", _facts(pack, starts.condition)
        cues += _reports(pack, starts.condition)
    else:
        period = pack.periods.get(starts.period)
        waits = f"starts in the next {english.spaced(starts.period)}"
        cues = [word_for(pack.moments[period.moment])] if period else []
    if copy.status == "active" and behaviour.lasts and behaviour.lasts.condition:
        cues += _facts(pack, behaviour.lasts.condition)
    if token:
        cues.insert(0, f"use {behaviour.rule.ref.removeprefix(f'{next(iter(pack.tables))} ')}")
    return {
        "name": copy.rule,
        "ref": behaviour.rule.ref,
        "title": Lexicon(pack).rule(copy.rule),
        "status": "token" if token else "held" if copy.status == "pending" else copy.status,
        "count": 0,
        "waits": waits,
        "limit": _limit(pack, behaviour, copy, state),
        "cues": list(dict.fromkeys(cues)),
        "text": rule_text(pack, copy.rule),
        "enter": f"use {behaviour.rule.name}" if token else "",
    }


def conditions_watched(behaviour: Behaviour, copy: Copy) -> list[Expression]:
    """Those that would start a copy, end it or make it act, with no moment to signal."""
    if not behaviour.listens(copy.status):
        return [behaviour.starts.condition] if behaviour.starts.condition else []
    until = behaviour.lasts.condition if behaviour.lasts and copy.status == "active" else None
    return list(filter(None, [*(each.condition for each in behaviour.clauses if not each.moment), until]))


def _spending(pack: Pack, behaviour: Behaviour) -> str:
    """What a token buys."""
    uses = (each for each in behaviour.clauses if each.moment == "use")
    return " ".join(each.text for use in uses for each in clause_text(view_of(pack), behaviour, use)).removesuffix(".")


def _trigger(pack: Pack, clause: Clause) -> str:
    condition = condition_text(pack, clause.condition) if clause.condition else ""
    if not clause.moment:
        return f"when {condition}"
    if clause.moment == BEFORE_ROLL:
        event = f"you would roll on {pack.tables[clause.table].title}"
    else:
        event = moment_text(pack, pack.moments[clause.moment])
    return f"when {event}, if {condition}" if condition else f"when {event}"


def _cues(pack: Pack, clause: Clause) -> list[str]:
    if moment := pack.moments.get(clause.moment):
        return [] if moment.only_by_rule else [word_for(moment)]
    return _facts(pack, clause.condition) if clause.condition and not clause.moment else []


def _facts(pack: Pack, condition: Expression) -> list[str]:
    """The facts that a condition reads, and the moments at which a standing rule sets a field that it reads."""
    facts = [each.name for each in walk(condition) if isinstance(each, Fact)]
    fields = {each.name for each in walk(condition) if isinstance(each, FieldOf)}
    return facts + moments_that_set(pack, fields) or ["set"]


def _reports(pack: Pack, *nodes: Clause | Expression) -> list[str]:
    """The commands by which a player who plays alone tells of the fields that these go by."""
    fields = {cell.name for cell in pack.meaning.footprints.of(*nodes).reads if cell.part == "field"}
    return moments_that_set(pack, fields) if fields and not pack.players else []


def moments_that_set(pack: Pack, fields: set[str]) -> list[str]:
    return [
        cue
        for name in pack.meaning.standing
        for clause in pack.meaning.behaviour(name).clauses
        if clause.moment
        and any(
            isinstance(each, Set) and isinstance(each.target, FieldOf) and each.target.name in fields
            for each in clause.body
        )
        for cue in _cues(pack, clause)
    ]


def passed_by(pack: Pack, state: State, keys: Iterable[str]) -> tuple[str, list[str]]:
    """A command that would have set one of these fields itself, and the rules in play that act on it."""
    fields = {key.rpartition(".")[2] for key in keys if "." in key}
    cue = next(iter(moments_that_set(pack, fields)), "") if not pack.players else ""
    in_play = (*pack.meaning.standing, *(each.rule for each in state.copies)) if cue else ()
    behaviours = (pack.meaning.behaviour(name) for name in in_play if pack.rules[name].kind != "option")
    acting = (each.rule for each in behaviours if any(cue in _cues(pack, one) for one in each.clauses if one.moment))
    return cue, list(dict.fromkeys(each.title for each in acting if rule_text(pack, each.name)))


def _limit(pack: Pack, behaviour: Behaviour, copy: Copy, state: State) -> str:
    """When it ends or lapses, unless that is with everything else."""
    lasts, period = behaviour.lasts, english.spaced(copy.period)
    if copy.status == "active" and lasts and lasts.condition:
        return f"until {condition_text(pack, lasts.condition)}"
    if lasts and lasts.how == "forever":
        return f"kept for later {english.spaced(longest)}s" if (longest := pack.longest_period) else ""
    if copy.status == "pending" or copy.period in ("", pack.longest_period):
        return ""
    more = copy.until - state.periods.get(copy.period, 0) - 1
    return f"this {period} and {more} more" if more > 0 else f"this {period} only"
