"""Runs a pack's examples, through the same requests that a player would send."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from rulecard.engine.effects import Effect, Performed
from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.step import Asked, Done, evaluate
from rulecard.engine.values import described, plain, unknown_name, words_for
from rulecard.game.actions import Action, Arrange, RollOn, Signal, Use
from rulecard.game.game import Game
from rulecard.model import examples as x
from rulecard.model import expressions as e
from rulecard.model import types as t
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.uses import used_declarations
from rulecard.wording import english
from rulecard.wording.phrases import Phrases, operands


@record
class Result:
    example: x.Example
    outcome: Literal["passed", "failed", "set aside"]
    expected: str = ""
    found: str = ""  # for an example that is set aside, why
    at: Place = field(default_factory=Place)
    steps: tuple[tuple[Place, tuple[str, ...]], ...] = ()  # each request, with what was asked and what happened
    rules: frozenset[str] = frozenset()  # those that acted or refused, in an example that passed


class _Failure(Exception):
    def __init__(self, expected: str, found: str) -> None:
        self.expected, self.found = expected, found


def run_examples(pack: Pack) -> Iterator[Result]:
    variants: dict[object, Pack] = {}
    for example in pack.examples:
        chain = _chain(pack, example)
        if chain[0].unfit:
            yield Result(
                example,
                "set aside" if example.inherited else "failed",
                "an example that checks",
                chain[0].unfit,
                example.at,
            )
            continue
        steps = [step for each in chain for step in each.steps]
        readings, options = _choices(steps)
        key = (*readings.items(), *options.items())
        if key not in variants:
            variants[key] = pack.choosing(readings, options) if key else pack
        player = _Player(Game(variants[key]))
        result = player.play(example, steps)
        reason = example.inherited and _house_ruled(
            pack, steps, player.touched, result, readings.keys() | options.keys()
        )
        yield Result(example, "set aside", found=reason, at=example.at) if reason else result


def game_after(pack: Pack, name: str) -> Game:
    """The game as a named example leaves it. Raises `Refusal` if the example fails."""
    if name not in pack.named_examples:
        raise unknown_name("named example", name, pack.named_examples)
    chain = _chain(pack, pack.named_examples[name])
    if chain[0].unfit:
        raise Refusal("bad-request", f"The example `{name}` does not fit this pack. {chain[0].unfit}")
    steps = [step for each in chain for step in each.steps]
    player = _Player(Game(pack.choosing(*_choices(steps))))
    if (result := player.play(chain[-1], steps)).outcome != "passed":
        raise Refusal("bad-request", f"The example `{name}` fails. Expected: {result.expected}. Found: {result.found}")
    return player.game


def _chain(pack: Pack, example: x.Example) -> list[x.Example]:
    """The example and those that it comes after, back to the first or to one that is unfit."""
    chain = [example]
    while not chain[0].unfit and chain[0].after:
        chain.insert(0, pack.named_examples[chain[0].after])
    return chain


def _choices(steps: list[x.Step]) -> tuple[dict[str, str], dict[str, bool]]:
    readings = {step.ruling: step.reading for step in steps if isinstance(step, x.Choose)}
    return readings, {step.option: step.on for step in steps if isinstance(step, x.Switch)}


def _house_ruled(pack: Pack, steps: list[x.Step], touched: set[str], result: Result, chosen: set[str]) -> str:
    """Why an inherited example no longer speaks for the pack; "" if it still does."""
    named = {node.name for node in walk(*steps) if isinstance(node, e.Name | x.Request)}
    keys = [("rule", name) for name in sorted(touched | named)] + [
        key for step in steps for key in used_declarations(pack, step)
    ]
    for rule in filter(None, map(pack.rules.get, sorted(touched | named))):
        shared = [pack.tags[tag] for tag in rule.tags] + [
            line for table in pack.tables.values() if table.name == rule.table for line in table.lines
        ]
        keys += [("switch", rule.name), ("table", rule.table), *(("tag", tag) for tag in rule.tags)]
        keys += [key for each in (rule, *shared) for key in used_declarations(pack, each)]
    if result.outcome == "failed":
        # A rule that is gone, or a changed word of the game, leaves no trace in what happened.
        keys += [
            key for key in pack.changed if key[0] != "rule" or key[1] not in pack.rules or not pack.rules[key[1]].table
        ]
    key = next((key for key in keys if key in pack.changed and key[1] not in chosen), None)
    return f"{pack.changed[key].by} has {pack.changed[key].how} `{key[1]}`." if key else ""


@dataclass
class _Player:
    game: Game
    log: list[tuple[Place, tuple[str, ...]]] = field(default_factory=list)
    touched: set[str] = field(default_factory=set)
    told: list[str] = field(default_factory=list)
    data: dict[str, t.Value] | None = None
    refusal: Refusal | None = None

    def play(self, example: x.Example, steps: list[x.Step]) -> Result:
        at = example.at
        try:
            for step in steps:
                if not isinstance(step, x.ExpectRefused):
                    self._must_be_accepted()
                at = step.at
                self._take(step)
            self._must_be_accepted()
        except _Failure as failure:
            return Result(example, "failed", failure.expected, failure.found, at, tuple(self.log))
        return Result(example, "passed", steps=tuple(self.log), rules=frozenset(self.touched))

    def _must_be_accepted(self) -> None:
        if self.refusal:
            raise _Failure("the request is accepted", f"it is refused. {self.refusal.message}")

    def _take(self, step: x.Step) -> None:
        match step:
            case x.Given():
                self._request(Arrange(step.statement), "", step.answers, step.at)
            case x.Request("signal"):
                self._request(
                    Signal(step.name, {each.parameter: self._sent(each.value) for each in step.arguments}),
                    step.player,
                    step.answers,
                    step.at,
                )
            case x.Request():
                self._request((RollOn if step.verb == "roll" else Use)(step.name), step.player, step.answers, step.at)
            case x.Expect():
                for condition in operands(step.condition, "and"):
                    if not self._value(condition)[0]:
                        raise _Failure(Phrases(self.game.pack).condition(condition), self._found(condition))
            case x.ExpectTold(text, told):
                if any(_squeezed(text) in _squeezed(each) for each in self.told) != told:
                    raise _Failure(
                        f"{'to' if told else 'not to'} be told “{text}”", " ".join(self.told) or "nothing was said"
                    )
            case x.ExpectRefused(rule):
                refusal, self.refusal = self.refusal, None
                if not refusal or (rule and refusal.rule != rule):
                    raise _Failure(
                        "a refusal" + f" by `{rule}`" * bool(rule),
                        refusal.message if refusal else "the request is accepted",
                    )

    def _request(self, action: Action, player: str, given: tuple[e.Expression, ...], at: Place) -> None:
        """A declared fact takes its usual value. Every other question takes the next answer."""
        game, answers, lines = self.game, [self._sent(each) for each in given], []
        self.told = []
        try:
            turn = game.begin(action, player)
            while game.open and isinstance(asked := game.open.outcome, Asked):
                self._note(asked.effects)
                question = asked.question
                usual = question.kind == "fact" and not question.about_members
                if not usual and not answers:
                    raise _Failure("no more questions", f"“{question.text}” Add its answer after `answering`.")
                answer = question.default if usual else answers.pop(0)
                lines.append(f"{question.text} → {'yes' if answer is True else 'no' if answer is False else answer}")
                turn = game.answer(answer)
            assert turn and isinstance(turn.outcome, Done)
            self._note(turn.outcome.effects)
            self.told = [effect.text for effect in turn.outcome.effects if effect.text]
            self.data = self.data if isinstance(action, Arrange) else turn.outcome.data
            if answers:
                raise _Failure(f"a question for the answer {answers[0]}", "no more was asked")
        except Refusal as refusal:
            self.refusal, self.told, self.data = refusal, [refusal.message], None
            self.touched.add(refusal.rule)
            game.open = None
        finally:
            self.log.append((at, (*lines, *self.told)))

    def _note(self, effects: tuple[Effect, ...]) -> None:
        for effect in effects:
            self.touched.add(effect.cause.rule)
            self._note(effect.changes if isinstance(effect, Performed) else ())

    def _value(self, node: e.Expression) -> tuple[t.Value, Any]:
        try:
            return evaluate(self.game.pack, self.game.state, node, self.data)
        except Open as unknown:
            raise _Failure(
                f"to know {Phrases(self.game.pack).noun(node)}",
                f"the game would have to ask: “{unknown.question.text}”",
            ) from None
        except Refusal as refusal:
            raise _Failure("a value", refusal.message) from None

    def _sent(self, node: e.Expression) -> Any:
        """A value as a request would carry it. A new thing is sent as its fields."""
        if isinstance(node, e.ListOf):
            return [self._sent(item) for item in node.items]
        value, run = self._value(node)
        return (
            described(run, run.pack.things[node.name], value, "")
            if isinstance(node, e.Call) and node.kind == "new_thing"
            else plain(value)
        )

    def _found(self, condition: e.Expression) -> str:
        phrases = Phrases(self.game.pack)
        if not isinstance(condition, e.Binary) or condition.operator in ("or", "has"):
            return phrases.condition(condition, False)
        value, run = self._value(condition.left)
        if (
            isinstance(condition.right, e.Name)
            and condition.right.name in e.STATUS_TESTS
            and condition.right.kind == "test"
        ):
            return f"it is {english.series(sorted(program_of(run.pack).statuses(run, value))) or 'new'}"
        return f"{phrases.noun(condition.left)} is {words_for(run, value, condition.left.type)}"


def _squeezed(text: str) -> str:
    return " ".join(text.lower().replace("−", "-").replace("–", "-").replace("’", "'").split())
