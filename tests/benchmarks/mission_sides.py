"""The same account of one mission from the engine and from its plain twin."""

from pathlib import Path

from plain_mission import Mission

from rulecard.analysis.measures import NET, Measurer
from rulecard.engine.effects import Drawn, StatusChanged
from rulecard.engine.scripts import play_script

RELEASED = Path(__file__).with_name("released_mission.rules")


def by_the_engine(pack, dice):
    done = play_script(pack, "mission", dice)
    state, measures = done.state, Measurer(pack).measure(done)
    return {
        "dice": done.state.dice_rolled,
        "drawn": [each.cause.rule for each in done.effects if isinstance(each, Drawn)],
        "lapsed": [
            each.cause.rule for each in done.effects if isinstance(each, StatusChanged) and each.status == "lapsed"
        ],
        "live": [(copy.rule, copy.status) for copy in done.state.copies],
        "spent": set(done.state.spent),
        "totals": {key.name: total for key, total in measures.items() if key.what == NET and not key.by and total},
        "stopped": {number for number in range(1, 5) if not state.things[f"engine_{number}"].fields["running"]},
        "jammed": {
            number for number, gun in enumerate(state.collections["guns"]) if state.things[gun].fields["jammed"]
        },
        "destroyed": state.facts["destroyed"],
        "in formation": state.facts.get("in_formation", True),
    }


def by_the_twin(dice, event_die=12):
    mission = Mission(dice.seed, event_die).fly()
    return {
        "dice": mission.dice_rolled,
        "drawn": mission.drawn,
        "lapsed": mission.lapsed,
        "live": [(event.name, event.status) for event in mission.live],
        "spent": mission.spent,
        "totals": {name: total for name, total in mission.totals.items() if total},
        "stopped": mission.stopped,
        "jammed": mission.jammed,
        "destroyed": mission.destroyed,
        "in formation": mission.in_formation,
    }
