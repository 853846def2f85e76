"""Replies of the protocol. Each shows only what its player may see."""

from contextlib import suppress
from typing import Any

from rulecard.engine.effects import Effect, seen_by
from rulecard.engine.grid import boards_of
from rulecard.engine.program import program_of
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.secrets import face_down
from rulecard.engine.sequence import ahead
from rulecard.engine.state import State
from rulecard.engine.step import Asked, Done
from rulecard.game.actions import Next, Signal
from rulecard.game.turns import Turn
from rulecard.game.values import collection_seen, described, plain, values_seen
from rulecard.model import types as t
from rulecard.model.checked.sequences import Step
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Moment
from rulecard.wording.sequence import step_numbers


def refusal(pack: Pack, error: Refusal) -> dict[str, Any]:
    rule = pack.rules.get(error.rule)
    named = {"rule": rule.name, "ref": rule.ref} if rule else {}
    return {"ok": False, "error": {"code": error.code, "message": error.message, **named}}


def reply(
    pack: Pack, state: State, unfinished: Turn | None, finished: Turn | None, player: str, brief: bool
) -> dict[str, Any]:
    gained = rules(pack, state, brief)
    body: dict[str, Any] = {"ok": True, "question": None, "effects": [], "data": None, "rules": gained}
    if unfinished and isinstance(asked := unfinished.outcome, Asked):
        question = asked.question
        waiting = {"kind": "wait", "text": "Waiting for another player's answer.", "for": question.player}
        shown = question_json(question) if player in ("", question.player) else waiting
        body["question"] = shown | {"so_far": _effects(asked.effects, player)}
    if finished and isinstance(done := finished.outcome, Done):
        body["effects"] = _effects(done.effects, player)
        if isinstance(finished.action, Signal) and done.data is not None and player in ("", finished.player):
            body["data"] = _data(_reader(pack, state), pack.moments[finished.action.moment.lower()], done.data, player)
        if isinstance(finished.action, Next):
            body |= progress(pack, state, player)
    return body


def progress(pack: Pack, state: State, player: str) -> dict[str, Any]:
    """Empty for a pack with no sequence of play."""
    if not (sequence := pack.meaning.sequence):
        return {}
    run, coming = Run(program_of(pack), state, Inputs(), player), ""
    with suppress(Open, Refusal):
        coming = found.name if isinstance(found := ahead(run, sequence), Step) and not run.saw_secret else ""
    numbers = step_numbers(sequence)
    steps = {
        line.name: {"name": line.name, "title": line.title, "number": numbers[line.name]}
        for line in sequence.lines
        if isinstance(line, Step)
    }
    last, outcome = state.progress
    return {"sequence": {"last": steps.get(last), "next": steps.get(coming), "outcome": outcome}}


def question_json(question: Question) -> dict[str, Any]:
    is_card = bool(question.dice and question.options)  # to a player it is no die, but a card to name
    body: dict[str, Any] = {"kind": "choice" if is_card else question.kind, "text": question.text}
    if question.player:
        body["for"] = question.player
    if question.dice and not is_card:
        return body | {"sides": [question.dice.sides] * question.dice.count}
    body["default"] = question.options[0].value if is_card else plain(question.default)
    named = {"name": question.name, "type": question.type, "ref": question.ref}
    body |= {key: value for key, value in named.items() if value}
    if question.options:
        body["options"] = [
            {"value": value, "label": label} | ({"ref": ref} if ref else {}) for value, label, ref in question.options
        ]
    return body


def rules(pack: Pack, state: State, brief: bool = False) -> list[dict[str, str]]:
    copies = [] if brief else [(name, "spent") for name, count in state.spent.items() for _ in range(count)]
    copies += [(copy.rule, copy.status) for copy in state.copies]
    return [
        {"name": name, "ref": pack.rules[name].ref, "title": pack.rules[name].title, "status": status}
        for name, status in copies
    ]


def view(pack: Pack, state: State, player: str) -> dict[str, Any]:
    """The known facts, the options, the things in play, how the boards lie, and whose turn it is."""
    run = _reader(pack, state)
    facts, boards, turn = values_seen(run, pack.facts.values(), state.facts, player), None, None
    with suppress(Open, Refusal):  # either may wait on a fact that is not yet known
        boards = boards_of(run) if pack.grid else None
        if pack.players and (whose := pack.meaning.things[pack.players.name].turn):
            turn = run.program.expression(whose)(Frame(run))
    return {
        "facts": {**{name: plain(value) for name, value in facts.items()}, **state.options},
        "things": {
            thing.plural: [described(run, thing, each, player) for each in collection_seen(run, thing, player)]
            for thing in pack.things.values()
        },
        "boards": {"across": boards.across, "down": boards.down} if boards else None,
        "turn": turn,
    } | progress(pack, state, player)


def _reader(pack: Pack, state: State) -> Run:
    return Run(program_of(pack), state, Inputs())


def _effects(effects: tuple[Effect, ...], player: str) -> list[dict[str, Any]]:
    return [effect.to_json() for effect in seen_by(effects, player) if effect.text]


def _data(run: Run, moment: Moment, known: dict[str, t.Value], player: str) -> dict[str, Any]:
    """Every field; null for one that was never needed, and for a list of things that were only counted."""
    data = {}
    for field in moment.fields:
        value = known.get(field.name) if field.type else run.facts.get(field.name)
        data[field.name] = plain(face_down(value, run.keeper, player))
        if field.counted_by and isinstance(value, tuple):
            counted = all(run.things[each].counted for each in run.passing)
            thing = run.pack.things[t.element_of(field.type)]
            data[field.name] = None if counted else [described(run, thing, each, player) for each in value]
    return data
