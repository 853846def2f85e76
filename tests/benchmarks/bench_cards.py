"""Does a build's time grow in line with its cards? The aim is 500 cards in at most 12 times the time of 50."""

import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

AIM = 12
WORDS = ["storm", "supply", "column", "ridge", "falls", "back", "holds", "the", "a", "reinforcements", "under", "fire"]

# Runs in a fresh process, since Typst remembers what it has set. Start-up and loading the rules are not counted.
TIMED = """
import sys, time
from pathlib import Path
from rulecard.language.loading import load
from rulecard.publish.print.build import build
pack = load(sys.argv[1]).pack
start = time.process_time()
built = build(pack, Path(sys.argv[2]))
print(time.process_time() - start, built.cards)
"""


def rules(cards):
    """No two cards are alike, and their text runs from one line to what fits only in small type."""
    chance = random.Random(cards)
    lines = [f'table events "Events" on 1d{cards}']
    for roll in range(1, cards + 1):
        lines.append(f'  {roll} "Event {roll}"')
        lines.append(f'    flavour "{" ".join(chance.choices(WORDS, k=8))}"')
        lines.append(f'    on draw: tell "{" ".join(chance.choices(WORDS, k=5 + roll % 10 * 12))}"')
    return "\n".join(lines)


def seconds(cards, folder):
    source = Path(folder, f"events_{cards}.rules")
    source.write_text(rules(cards))
    command = [sys.executable, "-c", TIMED, source, Path(folder, "out")]
    runs = [subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() for _ in range(3)]
    assert all(int(made) == cards for _, made in runs), runs
    return min(float(time) for time, _ in runs)


def main():
    with tempfile.TemporaryDirectory() as folder:
        few, many = seconds(50, folder), seconds(500, folder)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"A full build, CPU time, best of 3: 50 cards {few:.2f} s, 500 cards {many:.2f} s in {memory:.0f} MB")
    print(f"500 cards take {many / few:.1f} times as long as 50 (aim: at most {AIM})")
    return many / few > AIM


if __name__ == "__main__":
    sys.exit(main())
