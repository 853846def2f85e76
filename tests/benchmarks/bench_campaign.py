"""Does a long game slow down? The aim: opening it and taking a step costs at most twice as much after 10,000 steps."""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from measuring import Comparison, agree, typical

from rulecard.engine.seeded import SeededDice
from rulecard.game.store.campaign import Campaign
from rulecard.language.loading import load

PACK = load("tft").pack
ZONE = [
    {"op": "signal", "moment": "enter_zone"},
    {"op": "roll", "table": "events"},
    {"op": "signal", "moment": "wave", "data": {"count": 3}},
]


def fly(path, steps):
    """Missions of 12 zones, with an event in each."""
    requests = cycle([{"op": "signal", "moment": "start_mission"}, *ZONE * 12])
    with Campaign(path) as campaign:
        game, question = campaign.open("bomber", PACK, SeededDice(1)), None
        while game.revision < steps or question:
            reply = game.send({"op": "answer", "value": question["default"]} if question else next(requests))
            agree(True, reply["ok"], reply)
            question = reply["question"]


def opening(path):
    """By the clock, so that the wait for the disk counts."""

    def side():
        start = time.perf_counter()
        with Campaign(path) as campaign:
            reply = campaign.open("bomber", PACK).send({"op": "signal", "moment": "navigation"})
        agree(True, reply["ok"], reply)
        return time.perf_counter() - start

    return side


def main():
    with tempfile.TemporaryDirectory() as folder:
        long, short = Path(folder, "long.db"), Path(folder, "short.db")
        fly(long, 10_000)
        fly(short, 100)
        found = Comparison(
            "open and step, after 10,000 steps", "after 100", *typical(15, opening(long), opening(short)), 2
        )
        print(f"| {' | '.join(found.cells())} |\nThe longer game's file is {long.stat().st_size / 1e6:.1f} MB.")
    return not found.met


if __name__ == "__main__":
    sys.exit(main())
