"""The script of `tft`, written out as the best Python that a code generator could make of it, over the same engine.

It counts no operations and knows the script's numbers, so real generated code would be slower.
"""

from rulecard.engine import drawing, moments
from rulecard.engine.dice import roller
from rulecard.engine.program import program_of
from rulecard.engine.watching import settle
from rulecard.model.expressions import Dice

d3, d4, d6, d10, d12 = (roller(Dice(1, sides)) for sides in (3, 4, 6, 10, 12))


def put_into(pack):
    """From now on, this copy of the pack runs it in place of its script."""
    program = program_of(pack)
    happen = {name: program.happen(name) for name in pack.moments}
    idle = {name: moments.fields_if_idle(pack, name) for name in pack.moments}

    def signal(run, name, data):
        data = happen[name](run, data, "") if idle[name] is None or name in run.awaited else idle[name] | data
        if run.dirty:
            run.chained = 0
            settle(run)
        return data

    def wave(frame, run):
        if run.facts["low_squadron"] and run.facts.setdefault("in_formation", True) and "extra_fighters" in run.awaited:
            signal(run, "extra_fighters", {})
        if signal(run, "wave", {"count": d4(frame), "marked_i_or_j": d6(frame) == 1})["count"] > 0:
            if "escorts" in run.awaited:
                signal(run, "escorts", {"cover": "fair"})
            if "gunnery" in run.awaited:
                signal(run, "gunnery", {})
            signal(run, "passing_shot", {"already_fired": True})
            if d10(frame) == 1:
                victim = run.collections["crew"][d10(frame) - 1]
                signal(run, "wounded", {"casualty": victim, "severity": "light" if d6(frame) < 5 else "serious"})

    def zone(frame, run, place, leg):
        signal(run, "enter_zone", {"zone": place, "target": place == 7, "leg": leg, "repairable": d10(frame) == 1})
        if "mechanical_check" in run.awaited:
            signal(run, "mechanical_check", {})
        if "navigation" in run.awaited:
            signal(run, "navigation", {})
        roll = (signal(run, "roll_waves", {})["modifier"] if "roll_waves" in run.awaited else 0) + d6(frame)
        waves = 0 if roll < 4 else 1 if roll < 6 else 2
        if d12(frame) == 1:
            run.chained = 0
            drawing.roll_table(run, "events", None, "")
            settle(run)
        if "waves_rolled" in run.awaited:
            waves = signal(run, "waves_rolled", {"waves": waves})["waves"]
        for _ in range(waves):
            wave(frame, run)

    def flak(frame, run):
        rolls = signal(run, "flak", {"level": "medium"})["rolls"]
        if signal(run, "flak_hits", {"hits": sum(d6(frame) == 6 for _ in range(rolls))})["hits"] > 0:
            if d12(frame) == 1:
                signal(run, "fuel_fire", {})
            if d6(frame) == 1:
                run.set_fact("in_formation", False)
                run.set_fact("instruments_out", True)
                settle(run)

    def mission(frame):
        run = frame.run
        run.set_fact("low_squadron", d3(frame) == 1)
        settle(run)
        for place in range(2, 8):
            zone(frame, run, place, "to_target")
        flak(frame, run)
        signal(run, "bomb_run", {})
        signal(run, "bomb_accuracy", {})
        zone(frame, run, 7, "home")
        flak(frame, run)
        for place in range(6, 1, -1):
            zone(frame, run, place, "home")
        signal(run, "landing", {"modifiers": (-1,)})

    program._scripts["mission"] = mission
    return pack
