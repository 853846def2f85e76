"""Is a game with no periods linear? The aim: a roll costs at most 1.5 times as much in 10,000 as in 1,000."""

import sys
import tempfile
from pathlib import Path

from measuring import Comparison, agree, cpu_time, typical

import rulecard
from rulecard.engine.seeded import SeededDice
from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import verified
from rulecard.game.store.campaign import Campaign
from rulecard.language.loading import load_text
from rulecard.publish.reports.reports import mission_report

TEXT = 'table weather "Weather" on 2d6\n  2-4 "Storm"\n  5-9 "Cloud"\n  10+ "Clear"\n'
PACK = load_text(TEXT).pack
SHORT, LONG = 1_000, 10_000


def protocol(rolls, brief=True):
    journal = Journal(PACK, SeededDice(1))
    for _ in range(rolls):
        journal.send({"op": "roll", "table": "weather", "brief": brief})
    agree(rolls, sum(journal.state.spent.values()), "the number of rows drawn")
    return journal


def api(rolls):
    game = rulecard.load_text(TEXT).start(seed=1)
    for _ in range(rolls):
        reply = game.roll("weather")
    agree(rolls, len(reply.rules), "the number of rows drawn")


def play(rolls):
    table = Companion(Journal(PACK, seed=1))
    for _ in range(rolls):
        table.enter("roll")
        table.screen()
    agree(rolls, sum(table.journal.state.spent.values()), "the number of rows drawn")


def main():
    with tempfile.TemporaryDirectory() as folder, Campaign(Path(folder, "games.db")) as campaign:
        campaign.add(verified(protocol(rolls), str(rolls)) for rolls in (SHORT, LONG))
        works = {
            "a roll with a brief reply": protocol,
            "a roll in the Python API": api,
            "a roll in `play`": play,
            "reporting a roll": lambda rolls: mission_report(campaign.open(str(rolls)), "game", "markdown"),
            "verifying a roll": lambda rolls: verified(campaign.open(str(rolls)), "game"),
        }
        met = True
        for name, work in works.items():
            sides = (cpu_time(lambda work=work, rolls=rolls: work(rolls), rolls) for rolls in (LONG, SHORT))
            found = Comparison(f"{name}, of {LONG:,}", f"of {SHORT:,}", *typical(2, *sides), 1.5)
            print(f"| {' | '.join(found.cells())} |", flush=True)
            met &= found.met
    return not met


if __name__ == "__main__":
    sys.exit(main())
