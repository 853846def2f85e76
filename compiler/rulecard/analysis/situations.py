"""The game that a query about odds, or a single draw, starts from."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from rulecard.analysis.assumptions import Assumptions
from rulecard.engine.questions import Refusal
from rulecard.engine.run import Inputs
from rulecard.engine.state import State
from rulecard.engine.step import Done, Refused, first_state
from rulecard.game.actions import SetFacts
from rulecard.game.stepping import step
from rulecard.game.typed_values import parse_values
from rulecard.model.diagnostics import listed, suggest
from rulecard.model.pack import Pack

if TYPE_CHECKING:
    from rulecard.game.store.campaign import Campaign


class BadQuery(Exception):
    """A query that names what is not there, or that the rules refuse. The message is for the user."""


class Situation(NamedTuple):
    """A state of a game, and words for where it came from."""

    pack: Pack
    state: State
    origin: str


def known_name(kind: str, name: str, known: Collection[str]) -> str:
    """The name as `known` spells it. Raises `BadQuery`."""
    if name.lower() not in known:
        raise BadQuery(f"There is no {kind} `{name}`. {suggest(name, known)}".strip())
    return name.lower()


def new_game(pack: Pack) -> Situation:
    return Situation(pack, first_state(pack), "a new game")


def saved_game(pack: Pack, campaign: "Campaign", name: str | None) -> Situation:
    """A saved game, under the rules that its mission began with, which are those that its next draw will follow."""
    names = [each.name for each in campaign.games()]
    if name is None and not names:
        raise BadQuery("The campaign has no games.")
    if name is None and len(names) > 1:
        raise BadQuery(f"Say which game, with --game: {listed(names[:20], 'or')}.")
    game = campaign.open(name or names[0], pack, create=False)
    unfinished = ", before its unfinished request" if game.question else ""
    older = ", under the rules that it was last played by" if game.pack != pack else ""
    return Situation(game.pack, game.state, f"the saved game “{game.name}”{unfinished}{older}")


def after_example(pack: Pack, name: str) -> Situation:
    from rulecard.game.examples import game_after

    example = pack.named_examples[known_name("named example", name, pack.named_examples)]
    try:
        game = game_after(pack, example.name)
    except Refusal as refusal:
        raise BadQuery(refusal.message) from None
    return Situation(game.pack, game.state, f"the end of the example “{example.title}”")


def with_facts(situation: Situation, typed: Mapping[str, str], assumptions: Assumptions) -> Situation:
    """The situation after these facts are stated, each as it was typed."""
    pack, state, _ = situation
    if not typed:
        return situation
    things = {name: pack.things[thing.kind] for name, thing in state.things.items()}
    fields = {f"{name}.{field.name}": field for name, thing in things.items() for field in thing.fields}
    outcome = step(pack, state, SetFacts(parse_values(typed, pack.facts | fields)), Inputs(policy=assumptions.noting))
    if isinstance(outcome, Refused):
        raise BadQuery(f"--set: {outcome.message}")
    if not isinstance(outcome, Done):
        question = outcome.question.text
        raise BadQuery(f"--set leads to a roll: “{question}” Set the facts in a saved game, and use --game.")
    return situation._replace(state=outcome.state)
