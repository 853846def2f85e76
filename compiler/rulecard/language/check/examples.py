"""Checks examples and scripts."""

from dataclasses import replace
from functools import partial
from typing import assert_never

from rulecard.language.check.context import AlreadyReported, Scope
from rulecard.language.check.parts import Parts
from rulecard.model import examples as x
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked.sequences import Step
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Expression, Name, Text
from rulecard.model.nodes import walk
from rulecard.model.sequences import PlayStep, SequenceOfPlay
from rulecard.model.statements import Perform, Set

_NO_DICE = Scope(no_dice="An example gives every roll, with `answering`.")


def check_example(parts: Parts, example: x.Example) -> d.Example:
    checker = parts.checker
    before, abandoned = len(checker.diagnostics), checker.abandoned
    latest, steps = checker.attempt(partial(_check_after, parts, example), None), []
    for step in example.steps:
        moment = checker.pack.moments.get(latest.name) if latest and latest.verb == "signal" else None
        if checked := checker.attempt(partial(_step, parts, step, replace(_NO_DICE, moment=moment)), None):
            steps.append(checked)
        latest = step if isinstance(step, x.Request) else latest
    # An overlay may take away what an inherited example names. That is no fault of the overlay.
    if example.inherited and checker.diagnostics[before:]:
        reason = checker.diagnostics[before].message
        if checker.diagnostics[before].code == "still-used":
            reason = "It names something that an overlay has removed."
        del checker.diagnostics[before:]
        checker.abandoned = abandoned
        return d.Example(example.name, (), reason, at=example.at)
    return d.Example(example.name, tuple(steps), at=example.at)


def check_script(parts: Parts, script: x.Script) -> d.Script:
    policy = Scope(no_dice="A policy decides without dice.")
    checker, scope = parts.checker, Scope(clause="script")
    # An overlay may rewrite or remove the sequence without having to mend the scripts that it inherits.
    changed = checker.pack.changed
    if script.plays and (("script", script.name) in changed or ("sequence", script.plays) not in changed):
        sequence = checker.find("sequence", script.plays, checker.pack.all(SequenceOfPlay), script.at)
        known = {each.name: each for each in walk(sequence) if isinstance(each, PlayStep)}
        for step in script.steps:
            checker.find("step", step.name, known, step.at)
    return d.Script(
        script.name,
        body=parts.statements.block(script.body, scope),
        hold_if=parts.typer.condition(script.hold_if, policy.with_local("this", t.RULE)),
        prefers=tuple(parts.typer.infer(each, policy) for each in script.prefers),
        plays=bool(script.plays),
        steps=tuple(Step(each.name, "", parts.statements.block(each.body, scope), at=each.at) for each in script.steps),
        at=script.at,
    )


def _check_after(parts: Parts, example: x.Example) -> x.Request | None:
    """Gives the last request of the examples that come first."""
    named = parts.checker.pack.named_examples
    if example.name and not example.inherited and named[example.name] is not example:
        message = f"There is already an example named `{example.name}`."
        raise Mistake(
            "duplicate-name", message, example.at, "Rename one of them.", (named[example.name].at, "the other")
        )
    earlier, latest, seen = example, None, {example.name}
    for _ in range(limits.NESTING):
        if not earlier.after:
            return latest
        if earlier.after in seen:
            raise Mistake(
                "circular-definition", "This example comes after itself.", example.at, "Take out one `after`."
            )
        seen.add(earlier.after)
        earlier = parts.checker.find("example", earlier.after, named, example.at)
        latest = latest or next((step for step in reversed(earlier.steps) if isinstance(step, x.Request)), None)
    message = f"Examples follow each other past the limit of {limits.NESTING}."
    raise Mistake("limit", message, example.at, "Join some of them.")


def _step(parts: Parts, step: x.Step, scope: Scope) -> d.Step:
    checker, pack = parts.checker, parts.checker.pack
    match step:
        case x.Choose():
            readings = [each.name for each in checker.find("ruling", step.ruling, pack.rulings, step.at).readings]
            if step.reading not in readings:
                checker.unknown(
                    f"The ruling `{step.ruling}` has no reading `{step.reading}`.", step.reading, readings, step.at
                )
        case x.Switch():
            checker.find(
                "option",
                step.option,
                {name: rule for name, rule in pack.rules.items() if rule.kind == "option"},
                step.at,
            )
        case x.Given():
            if not isinstance(step.statement, Set | Perform):
                raise Mistake(
                    "misplaced-line", "`given` sets a fact or names an action.", step.at, "Write `given … is …`."
                )
            statement = parts.statements.statement(step.statement, Scope())
            return d.Given(statement, _answers(parts, step.answers), at=step.at)
        case x.Request():
            return _request(parts, step)
        case x.Expect():
            return d.Expect(parts.typer.expect(step.condition, scope, t.YES_NO), at=step.at)
        case x.ExpectRefused(rule):
            if rule:
                checker.find("rule", rule, pack.rules, step.at, "Name the rule that refuses.")
        case x.ExpectTold():
            pass
        case _:
            assert_never(step)
    return step


def _request(parts: Parts, step: x.Request) -> d.Request:
    checker, pack = parts.checker, parts.checker.pack
    if step.player:
        players = dict.fromkeys(pack.player_names)
        checker.find("player", step.player, players, step.at, "Give a thing the line `are the players`, and list them.")
    if step.verb == "signal":
        moment = checker.find("moment", step.name, pack.moments, step.at)
        arguments = parts.statements.moment_arguments(moment, step.arguments, Scope(), step.at, by_rule=False)
    else:
        if step.verb == "roll":
            checker.find("table", step.name, pack.tables, step.at)
        elif step.verb == "next":
            if not pack.sequence:
                checker.unknown("This pack has no sequence of play.", "sequence", (), step.at, "Declare a `sequence`.")
            if step.name:
                steps = {node.name: node for node in walk(pack.sequence) if isinstance(node, PlayStep)}
                checker.find("step", step.name, steps, step.at)
        else:
            checker.find("rule", step.name, pack.rules, step.at, "Name a row that has a clause `on use`.")
        arguments = parts.typer.arguments(step.arguments, {}, [], Scope(), step.name, step.at)
    return d.Request(step.verb, step.name, arguments, step.player, _answers(parts, step.answers), at=step.at)


def _answers(parts: Parts, answers: tuple[Expression, ...]) -> tuple[e.Expression, ...]:
    """The question decides what an answer means, so a name that is nothing else stands for itself."""

    def typed(answer: Expression) -> e.Expression:
        try:
            return parts.typer.infer(answer, _NO_DICE)
        except (Mistake, AlreadyReported):
            if isinstance(answer, Name):
                parts.checker.respelt[id(answer)] = Text(answer.name, at=answer.at)
                return e.Constant(answer.name, type=t.TEXT, at=answer.at)
            raise

    return tuple(map(typed, answers))
