"""Run by bench_peers.py in d20's own environment: `d20_side.py EXPRESSION ROLLS` prints the time and the counts."""

import json
import random
import sys
import time
from collections import Counter

import d20

parsed, rolls = d20.parse(sys.argv[1]), int(sys.argv[2])
random.seed(1)
start = time.process_time()
results = [d20.roll(parsed).total for _ in range(rolls)]
print(json.dumps({"seconds": (time.process_time() - start) / rolls, "counts": list(Counter(results).items())}))
