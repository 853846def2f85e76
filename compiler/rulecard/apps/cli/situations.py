"""The game that a question about odds starts from, and values as they are typed after `=`."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import click

from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.notation import looks_like_dice
from rulecard.apps.cli.campaigns import opened
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.state import State
from rulecard.engine.step import Done, Refused, first_state, step
from rulecard.game.actions import SetFacts
from rulecard.language.diagnostics import plain
from rulecard.model import types as t
from rulecard.model.diagnostics import listed, suggest
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field

_TRUTHS = {"yes": True, "y": True, "true": True, "on": True, "no": False, "n": False, "false": False, "off": False}


class Situation(NamedTuple):
    pack: Pack
    state: State
    origin: str


def fail(message: str) -> NoReturn:
    raise click.ClickException(plain(message.strip()))


def find(kind: str, name: str, known: Mapping[str, Any]) -> str:
    if name.lower() not in known:
        fail(f"There is no {kind} `{name}`. {suggest(name, known)}")
    return name.lower()


def is_dice(argument: str) -> bool:
    """A file or folder of that name comes first."""
    return looks_like_dice(argument) and not os.path.lexists(argument)


def new_game(pack: Pack) -> Situation:
    return Situation(pack, first_state(pack), "a new game")


def saved_game(pack: Pack, path: Path | None, name: str | None) -> Situation:
    """Under the rules that its mission began with, which are the ones that its next draw will follow."""
    with opened(path) as campaign:
        names = [each.name for each in campaign.games()]
        if name is None and len(names) != 1:
            fail(f"Say which game, with --game: {listed(names[:20], 'or')}." if names else "The campaign has no games.")
        game = campaign.open(name or names[0], pack, create=False)
        unfinished = ", before its unfinished request" if game.send({"op": "state"})["question"] else ""
        older = ", under the rules that it was last played by" if game.pack != pack else ""
        return Situation(game.pack, game.state, f"the saved game “{game.name}”{unfinished}{older}")


def after_example(pack: Pack, name: str) -> Situation:
    from rulecard.game.examples import game_after

    example = pack.named_examples[find("named example", name, pack.named_examples)]
    try:
        game = game_after(pack, example.name)
    except Refusal as refusal:
        fail(refusal.message)
    return Situation(game.pack, game.state, f"the end of the example “{example.title}”")


def with_facts(situation: Situation, settings: Sequence[str], assumptions: Assumptions) -> Situation:
    pack, state, _ = situation
    if not settings:
        return situation
    things = {
        key: pack.things[str(kind)] for key, kind in state.values.items() if "." not in key and kind in pack.things
    }
    fields = {f"{name}.{field.name}": field for name, thing in things.items() for field in thing.fields}
    facts = SetFacts(assignments("--set", settings, pack.facts | fields))
    outcome = step(pack, state, facts, Inputs(policy=assumptions.noting))
    if isinstance(outcome, Refused):
        fail(f"--set: {outcome.message}")
    if not isinstance(outcome, Done):
        fail(f"--set leads to a roll: “{outcome.question.text}” Set the facts in a saved game, and use --game.")
    return situation._replace(state=outcome.state)


def assignments(flag: str, typed: Sequence[str], fields: Mapping[str, Field]) -> dict[str, Any]:
    """The engine checks the names and the values."""
    values = {}
    for each in typed:
        name, equals, text = (part.strip() for part in each.partition("="))
        if not equals or not name:
            raise click.BadParameter(plain(f"`{each}` should be NAME=VALUE."), param_hint=flag)
        field = fields.get(name.lower())
        values[name] = _value(text, field.type if field else t.YES_NO)
    return values


def _value(text: str, kind: str) -> Any:
    if element := t.element_of(kind):
        try:
            if isinstance(items := json.loads(text), list):
                return items
        except (ValueError, RecursionError):
            pass
        return [_value(item.strip(), element) for item in text.strip("[]").split(",") if item.strip()]
    if t.is_number(kind) and re.fullmatch(r"[-+]?\d{1,30}", number := text.replace("−", "-")):
        return int(number)
    return _TRUTHS.get(text.lower(), text) if kind == t.YES_NO else text
