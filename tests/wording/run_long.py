"""The whole of the searches that the tests take a sample of. Each runs for some minutes, on one core.

    python tests/wording/run_long.py clauses 100000 [--seed N]
    python tests/wording/run_long.py edits tft

It exits with 1 if it finds two rules that print alike and play differently, or an edit that shows only in play.
"""

import argparse
import gc
from collections import Counter
from random import Random

from trials.misreadings import generated, search
from trials.verdicts import PRINTED, REFUSED, UNSEEN, WARNED, Judge

from rulecard.language.loading import load


def clauses(arguments):
    found = search(generated(arguments.seed), arguments.count)
    print(found.report(most=100))
    print(f"{found.printed:,} rules printed, and {found.refused.total():,} more refused by the checker.")
    print(f"{found.compared:,} print the same as another, in {found.groups:,} groups.")
    print(f"{found.cut_short:,} of those had too many paths, or divided by zero, from some start.")
    print(f"{len(found.misread):,} groups play in more than one way.")
    return bool(found.misread)


def edited(arguments):
    judge, tally = Judge(load(arguments.pack)), Counter()
    gc.freeze()  # or the collector goes through all the edits again and again
    for edit in Random(1).sample(judge.edits, len(judge.edits)):  # so that a run that is cut short is a fair sample
        tally[verdict := judge.verdict(edit)] += 1
        if verdict not in (REFUSED, WARNED, PRINTED):
            print(f"{verdict}: {edit}", flush=True)
        if tally.total() % 100 == 0 or tally.total() == len(judge.edits):
            counts = "; ".join(f"{name}: {count:,}" for name, count in tally.most_common())
            print(f"{tally.total():,} of {len(judge.edits):,} edits: {counts}.", flush=True)
    return UNSEEN in tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    first, second = commands.add_parser("clauses"), commands.add_parser("edits")
    first.add_argument("count", type=int)
    first.add_argument("--seed", type=int, default=1)
    first.set_defaults(run=clauses)
    second.add_argument("pack")
    second.set_defaults(run=edited)
    arguments = parser.parse_args()
    raise SystemExit(arguments.run(arguments))
