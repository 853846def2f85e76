"""Runs a pack's examples, through the same requests that a player would send."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, assert_never

from rulecard.engine.effects import Effect, Performed
from rulecard.engine.notes import TruthWanted
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, Done, evaluate
from rulecard.game.actions import Action, Arrange, Next, RollOn, Signal, Use
from rulecard.game.game import Game
from rulecard.game.labels import words_for
from rulecard.game.narration import Narrator
from rulecard.game.values import described, plain, unknown_name
from rulecard.model import examples as x
from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.uses import used_declarations
from rulecard.wording import english
from rulecard.wording.sentences import condition_text, value_text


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
    for example, checked in zip(pack.examples, _checked(pack), strict=True):
        chain = _chain(pack, example, checked)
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
    chain = _chain(pack, pack.named_examples[name], _named(pack, name))
    if chain[0].unfit:
        raise Refusal("bad-request", f"The example `{name}` does not fit this pack. {chain[0].unfit}")
    steps = [step for each in chain for step in each.steps]
    player = _Player(Game(pack.choosing(*_choices(steps))))
    if (result := player.play(pack.named_examples[name], steps)).outcome != "passed":
        raise Refusal("bad-request", f"The example `{name}` fails. Expected: {result.expected}. Found: {result.found}")
    return player.game


def _checked(pack: Pack) -> list[d.Example]:
    return [each for each in pack.checked if isinstance(each, d.Example)]


def _named(pack: Pack, name: str) -> d.Example:
    found = pack.checked_by_name["example", name]
    assert isinstance(found, d.Example)
    return found


def _chain(pack: Pack, example: x.Example, checked: d.Example) -> list[d.Example]:
    """The example and those that it comes after, back to the first or to one that is unfit."""
    chain = [checked]
    while not chain[0].unfit and example.after:
        example = pack.named_examples[example.after]
        chain.insert(0, _named(pack, example.name))
    return chain


def _choices(steps: list[d.Step]) -> tuple[dict[str, str], dict[str, bool]]:
    readings = {step.ruling: step.reading for step in steps if isinstance(step, x.Choose)}
    return readings, {step.option: step.on for step in steps if isinstance(step, x.Switch)}


def _name_in(node: Node) -> str:
    """The rule that a part of an example may name."""
    match node:
        case d.Request(name=name) | e.SwitchedOn(name) | e.Constant(str(name)):
            return name
    return ""


def _house_ruled(pack: Pack, steps: list[d.Step], touched: set[str], result: Result, chosen: set[str]) -> str:
    """Why an inherited example no longer speaks for the pack; "" if it still does."""
    named = {name for node in walk(*steps) if (name := _name_in(node))}
    keys = [("rule", name) for name in sorted(touched | named)] + [
        key for step in steps for key in used_declarations(pack, step)
    ]
    for rule in filter(None, map(pack.rules.get, sorted(touched | named))):
        shared = [*(pack.tags[tag] for tag in rule.tags), *([pack.tables[rule.table]] if rule.table else [])]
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

    def play(self, example: x.Example, steps: list[d.Step]) -> Result:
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

    def _take(self, step: d.Step) -> None:
        match step:
            case d.Given():
                self._request(Arrange(step.statement), "", step.answers, step.at)
            case d.Request("signal"):
                self._request(
                    Signal(step.name, {each.name: self._sent(each.value) for each in step.arguments}),
                    step.player,
                    step.answers,
                    step.at,
                )
            case d.Request("next"):
                self._request(Next(), step.player, step.answers, step.at)
                if step.name and not self.refusal and (taken := self.game.state.progress.step) != step.name:
                    raise _Failure(f"the step `{step.name}`", f"the step `{taken}`")
            case d.Request():
                self._request((RollOn if step.verb == "roll" else Use)(step.name), step.player, step.answers, step.at)
            case d.Expect():
                for condition in e.operands(step.condition, "and"):
                    if not self._value(condition)[0]:
                        raise _Failure(condition_text(self.game.pack, condition), self._found(condition))
            case x.ExpectTold(text, told):
                if any(_squeezed(text) in _squeezed(each) for each in self.told) != told:
                    raise _Failure(
                        f"{'to' if told else 'not to'} be told “{text}”", " ".join(self.told) or "nothing was said"
                    )
            case x.ExpectRefused(rule):
                refusal, self.refusal = self.refusal, None
                if not refusal or (rule and refusal.rule != rule):
                    raise _Failure(
                        f"a refusal by `{rule}`" if rule else "a refusal",
                        refusal.message if refusal else "the request is accepted",
                    )
            case x.Choose() | x.Switch():
                pass  # they hold from the example's start
            case _:
                assert_never(step)

    def _request(self, action: Action, player: str, given: tuple[e.Expression, ...], at: Place) -> None:
        """A declared fact takes its usual value. Every other question takes the next answer."""
        game, answers, lines = self.game, [self._sent(each) for each in given], []
        self.told, happened, took_usual = [], [], False
        try:
            turn = game.begin(action, player)
            while game.open and isinstance(asked := game.open.outcome, Asked):
                self._note(asked.effects)
                question = asked.question
                usual = _takes_its_usual_value(question)
                if not usual and not answers:
                    raise _Failure("no more questions", f"“{question.text}” Add its answer after `answering`.")
                answer = question.default if usual else answers.pop(0)
                lines.append(f"{question.text} → {_as_typed(answer)}")
                took_usual |= usual
                turn = game.answer(answer)
            assert turn and isinstance(turn.outcome, Done)
            self._note(turn.outcome.effects)
            self.told = [effect.text for effect in turn.outcome.effects if effect.text]
            happened = [each.text for each in turn.outcome.effects if each.text and not getattr(each, "quiet", False)]
            self.data = self.data if isinstance(action, Arrange) else turn.outcome.data
            if answers:
                advice = ". A fact is not answered here: state it first, with `given`" if took_usual else ""
                raise _Failure(f"a question for the answer {_as_typed(answers[0])}", f"no more was asked{advice}")
        except Refusal as refusal:
            self.refusal, self.told, self.data = refusal, [refusal.message], None
            happened = self.told
            self.touched.add(refusal.rule)
            game.open = None
        finally:
            self.log.append((at, (*lines, *happened)))

    def _note(self, effects: tuple[Effect, ...]) -> None:
        for effect in effects:
            self.touched.add(effect.cause.rule)
            self._note(effect.changes if isinstance(effect, Performed) else ())

    def _value(self, node: e.Expression) -> tuple[t.Value, Any]:
        try:
            return evaluate(self.game.pack, self.game.state, node, self.data, Inputs(policy=_usual_value))
        except Open as unknown:
            raise _Failure(
                f"to know {value_text(self.game.pack, node)}",
                f"the game would have to ask: “{Narrator(self.game.pack).question(unknown.question).text}”",
            ) from None
        except Refusal as refusal:
            raise _Failure("a value", refusal.message) from None

    def _sent(self, node: e.Expression) -> Any:
        """A value as a request would carry it. A new thing is sent as its fields."""
        if isinstance(node, e.ListOf):
            return [self._sent(item) for item in node.items]
        value, run = self._value(node)
        return described(run, run.pack.things[node.type], value, "") if isinstance(node, e.NewThing) else plain(value)

    def _found(self, condition: e.Expression) -> str:
        pack = self.game.pack
        match condition.operand if isinstance(condition, e.Not) else condition:
            case e.Status(rule):
                value, run = self._value(rule)
                return f"it is {english.series(sorted(run.statuses(value))) or 'new'}"
            case e.Comparison(_, subject) | e.IsIn(subject) | e.Parity(subject):
                value, run = self._value(subject)
                return f"{value_text(pack, subject)} is {words_for(run, value, subject.type)}"
        return condition_text(pack, condition, False)


def _takes_its_usual_value(question: Question) -> bool:
    return question.kind == "fact" and not isinstance(question.note, TruthWanted)


def _usual_value(question: Question) -> t.Value:
    if not _takes_its_usual_value(question):
        raise Open(question)
    return question.default


def _as_typed(answer: object) -> str:
    return "yes" if answer is True else "no" if answer is False else str(answer)


def _squeezed(text: str) -> str:
    return " ".join(text.lower().replace("−", "-").replace("–", "-").replace("’", "'").split())
