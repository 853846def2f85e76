import sys

from rulecard.engine.run import Inputs
from rulecard.engine.step import Done, first_state, step
from rulecard.game.actions import RollOn, Signal
from rulecard.game.narration import Narrator
from rulecard.game.saved import state_from_json, state_to_json
from support import pack_of

CHAIN = """
    fact depth: number, starts 0
    table deeper on 1d2
      1-2 "Down"
        on start if depth < 190:
          add 1 to depth
          roll deeper
"""
MULES = """
    moment go
    fact tired: mule, starts nothing
    thing mule, mules
      called "the mule with {load} packs"
      load: number, starts 0
    rule loading
      on go:
        add mule(load: 2) to mules
        add mule(load: 7) to mules
        for 1 mule: add 1 to load
        for 1 mule latest load first: set tired to it
"""


def test_a_long_chain_runs_and_leaves_the_recursion_limit_as_it_was():
    pack, limit, rolled = pack_of(CHAIN), sys.getrecursionlimit(), []
    done = step(pack, first_state(pack), RollOn("deeper"), Inputs(dice=lambda *_: rolled.append(1) or [1]))
    assert isinstance(done, Done) and done.state.facts["depth"] == 190
    assert sys.getrecursionlimit() == limit
    assert len(rolled) == 191  # the caller's dice are not rolled a second time


def test_effects_are_worded_afterwards_as_things_stood_at_the_time():
    pack = pack_of(MULES)
    done = step(pack, first_state(pack), Signal("go"))
    assert not any(effect.text for effect in done.effects)
    told = [Narrator(pack).effect(effect).text for effect in done.effects]
    assert "the mule with 2 packs" in told[0] and "the mule with 2 packs" in told[2]
    assert "the mule with 3 packs" in told[3]


def test_a_stored_state_keeps_the_order_of_changes():
    pack = pack_of(MULES)
    state = step(pack, first_state(pack), Signal("go")).state
    again = state_from_json(pack, state_to_json(state))
    assert again == state and list(again.changed) == [("mule_2", "load"), ("mule_1", "load")]
