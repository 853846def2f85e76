"""Large jobs beside the first release, which is taken from git. Each run is a new process, timed by its CPU."""

import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from measuring import HEADING, Comparison, agree, typical

ROOT, RELEASE = Path(__file__).resolve().parents[2], "92fa4a5"
WORDS = ["storm", "supply", "column", "ridge", "falls", "back", "holds", "the", "a", "reinforcements", "under", "fire"]

# The command line is the one thing that both versions have in the same place.
MEASURED = """
import json, resource, runpy, sys
try:
    runpy.run_module("rulecard", run_name="__main__")
except SystemExit as end:
    used = resource.getrusage(resource.RUSAGE_SELF)
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([end.code or 0, used.ru_utime + used.ru_stime, memory]))
"""


def rows(count):
    body = "".join(
        f'  {roll} row_{roll} "Row {roll}"\n    once on wave if count > {roll % 5}: add {roll % 3 + 1} to count\n'
        for roll in range(1, count + 1)
    )
    return f"moment wave\n  count: number, usually 1\ntable big on 1d{count}\n{body}"


def cards(count):
    """No two are alike, and their text runs from one line to what fits only in small type."""
    chance = random.Random(count)
    lines = [f'table events "Events" on 1d{count}']
    for roll in range(1, count + 1):
        lines.append(f'  {roll} "Event {roll}"')
        lines.append(f'    flavour "{" ".join(chance.choices(WORDS, k=8))}"')
        lines.append(f'    on draw: tell "{" ".join(chance.choices(WORDS, k=5 + roll % 10 * 12))}"')
    return "\n".join(lines)


class Job:
    """A side for `typical`, which also keeps its peak memory."""

    def __init__(self, root, folder, command, text):
        self.root, self.folder, self.memory = root, Path(tempfile.mkdtemp(dir=folder)), 0
        (self.folder / "big.rules").write_text(text)
        self.command = [sys.executable, "-c", MEASURED, command, "big.rules", *(["-o", "out"] * (command == "build"))]

    def __call__(self):
        cache = tempfile.mkdtemp(dir=self.folder)
        environment = os.environ | {"PYTHONPATH": str(self.root / "compiler"), "RULECARD_CACHE": cache}
        done = subprocess.run(
            self.command, capture_output=True, text=True, cwd=self.folder, env=environment, check=True
        )
        status, seconds, self.memory = json.loads(done.stdout.splitlines()[-1])
        agree(0, status, f"the exit status ({done.stderr})")
        return seconds


def compared(work, few, text_of, command, released, folder, speed):
    count = few * 10
    ours, theirs = (Job(root, folder, command, text_of(count)) for root in (ROOT, released))
    small = Job(ROOT, folder, command, text_of(few))
    mine, old, little = typical(3, ours, theirs, small)
    yield Comparison(work, f"release {RELEASE}", mine, old, 1 / speed)
    yield Comparison("the same", f"release {RELEASE}", ours.memory, theirs.memory, 1, "bytes")
    yield Comparison("the same", "a tenth as many", mine, little, 12)


def main():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", RELEASE], capture_output=True, cwd=ROOT, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(released := Path(folder, "release"))
        subprocess.run([sys.executable, "-m", "compileall", "-q", released / "compiler"], check=True)
        print(HEADING)
        for job in (
            ("checking 10,000 rows", 1_000, rows, "check", released, folder, 2),
            ("building 500 cards", 50, cards, "build", released, folder, 1.5),
        ):
            for comparison in compared(*job):
                print(comparison, flush=True)


if __name__ == "__main__":
    main()
