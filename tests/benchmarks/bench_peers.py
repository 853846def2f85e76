"""Rulecard beside its peers. Each line checks that both sides agree, and then times them.

python tests/benchmarks/bench_peers.py                 every line
python tests/benchmarks/bench_peers.py dice lookup     only these
python tests/benchmarks/bench_peers.py --profile dice  where Rulecard's side spends its time
"""

import argparse
import cProfile
import itertools
import json
import os
import pstats
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from collections import Counter
from fractions import Fraction
from pathlib import Path

from measuring import HEADING, Comparison, agree, cpu_time, on_one_core, typical
from mission_sides import RELEASED, by_the_engine, by_the_twin
from plain_mission import Mission

import rulecard
from rulecard.analysis.odds import ways_of
from rulecard.analysis.simulation import dice_for, simulate
from rulecard.engine.program import program_of
from rulecard.engine.run import Frame, Inputs, Run
from rulecard.engine.seeded import SeededDice
from rulecard.engine.state import State
from rulecard.engine.step import first_state, step
from rulecard.game.actions import RollOn
from rulecard.language.loading import load, load_text
from rulecard.model.expressions import Dice

HERE = Path(__file__).resolve().parent
D66 = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]
timed_here = []
"""Rulecard's sides of the line being measured, for --profile."""


def ours(work, each=1):
    timed_here.append(work)
    return cpu_time(work, each)


def compiled(text):
    loaded = load_text(text)
    assert loaded.pack, loaded.diagnostics[:3]
    return loaded.pack


# ---- Rolling


def d20_python():
    """d20 installs an old Lark over ours, so it gets an environment of its own."""
    home = HERE.parents[1] / ".venv" / "peers" / "d20"
    python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (home / "ready").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "d20==1.1.2"], check=True, stdout=sys.stderr)
        (home / "ready").touch()
    return python


def fit_the_odds(counts, dice, whose):
    """The sides use different generators, so they agree if each result is within 5 deviations of its exact odds."""
    ways, rolls = ways_of(dice), sum(counts.values())
    agree(sorted(ways), sorted(counts), f"the results that {whose} can roll")
    for result, count in counts.items():
        expected = rolls * ways[result] / sum(ways.values())
        agree(True, abs(count - expected) < 5 * expected**0.5, f"how often {whose} rolls {result}")


def engine_rolls(pack, rolls):
    """A table's dice as the engine compiled them, with the dice of a seeded game."""
    program, state, results = program_of(pack), first_state(pack), []
    roll = program.table_dice("rolled")
    for seed in range(rolls // 1000):  # a step has a limit on its operations
        frame = Frame(Run(program, state, Inputs(dice=SeededDice(seed)), narrate=False))
        results += [roll(frame) for _ in range(1000)]
    return results


def dice():
    rolls = 20_000
    for notation, for_d20 in (("2d6", "2d6"), ("d66", "1d6*10+1d6")):
        pack = compiled(f'table rolled on {notation}\n  1+ "Anything"\n')
        fit_the_odds(Counter(engine_rolls(pack, rolls)), pack.tables["rolled"].dice, "Rulecard")

        def d20(expression=for_d20, pack=pack):
            command = [d20_python(), HERE / "d20_side.py", expression, str(rolls)]
            reply = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            fit_the_odds(dict(reply["counts"]), pack.tables["rolled"].dice, "d20")
            return reply["seconds"]

        with on_one_core():
            costs = typical(5, ours(lambda pack=pack: engine_rolls(pack, rolls), rolls), d20)
        yield Comparison(f"rolling a compiled {notation}", "d20", *costs, 1 / 10)


# ---- Looking up


def conditions_of(roll):
    """Two or three for each row: a fact, its test in rule text, and the same test as a cell of a decision table."""
    sign, level, flag = "<>"[roll % 2], roll % 7 + 1, roll % 3 > 0
    tests = [
        ("height", f"height {sign} {level}", f"{sign} {level}"),
        ("escorted", "escorted" if flag else "not escorted", json.dumps(flag)),
        ("weather", "weather is not storm", '!= "storm"'),
    ]
    return tests[: 2 + roll // 10 % 2]


def decision_table():
    columns = ["roll", "height", "escorted", "weather"]
    rules = [
        dict.fromkeys(columns, "")
        | {fact: cell for fact, _, cell in conditions_of(roll)}
        | {"_id": f"row {roll}", "roll": str(roll), "event": f'"event_{roll}"'}
        for roll in D66
    ]
    content = {
        "hitPolicy": "first",
        "inputs": [{"id": name, "name": name, "field": name} for name in columns],
        "outputs": [{"id": "event", "name": "event", "field": "event"}],
        "rules": rules,
    }
    nodes = [
        {"id": "in", "name": "in", "type": "inputNode"},
        {"id": "table", "name": "table", "type": "decisionTableNode", "content": content},
        {"id": "out", "name": "out", "type": "outputNode"},
    ]
    edges = [{"id": end, "sourceId": start, "targetId": end} for start, end in (("in", "table"), ("table", "out"))]
    return {"nodes": nodes, "edges": edges}


def lookup():
    import zen

    head = "scale sky: clear, cloud, storm\nfact weather: sky\nfact height: number\nfact escorted: yes/no\n"
    rows = [
        f'  {roll} event_{roll} "Event"\n    starts when {" and ".join(test for _, test, _ in conditions_of(roll))}\n'
        for roll in D66
    ]
    text = f"{head}table events on d66\n{''.join(rows)}"
    pack, public = compiled(text), rulecard.load_text(text)
    program, no_inputs = program_of(pack), Inputs()
    engine = zen.ZenEngine({"loader": {"type": "static", "content": {"events": decision_table()}}})
    cases = [
        {"roll": roll, "height": height, "escorted": escorted, "weather": weather}
        for roll, height, escorted, weather in itertools.product(
            D66, range(9), (True, False), ("clear", "cloud", "storm")
        )
    ]
    random.Random(1).shuffle(cases)
    calls = [{"roll": case["roll"], "facts": {name: case[name] for name in case if name != "roll"}} for case in cases]

    def look_up(case):
        """The row of this roll, if its conditions hold of these facts, which are checked. No fact is kept."""
        found = public.look_up("events", case["roll"], facts=case["facts"])
        return found.row.name if found.condition_holds else None

    def look_up_in_a_step(case):
        """The same, as it goes when a condition needs more than facts."""
        name = program.row("events", case["roll"]).name
        frame = Frame(Run(program, State(case), no_inputs, narrate=False))
        return name if program.rule(name).starts_when.code(frame) else None

    def draw(case):
        done = step(pack, State(case), RollOn("events"), Inputs((case["roll"],)), narrate=False)
        return next(iter(done.state.spent), None)

    def decide(case):
        return engine.evaluate("events", case)["result"].get("event")

    expected = [decide(case) for case in cases]
    agree(len(D66) + 1, len(set(expected)), "how many different answers there are")
    agree([look_up(case) for case in calls], expected, "the rows looked up")
    agree([look_up_in_a_step(case) for case in cases], expected, "the rows looked up in a step")
    agree([draw(case) for case in cases], expected, "the rows drawn")
    looked_up, in_a_step, drawn, theirs = typical(
        9,
        ours(lambda: [look_up(case) for case in calls], len(cases)),
        cpu_time(lambda: [look_up_in_a_step(case) for case in cases], len(cases)),
        cpu_time(lambda: [draw(case) for case in cases], len(cases)),
        cpu_time(lambda: [decide(case) for case in cases], len(cases)),
    )
    yield Comparison("a stateless look-up in 36 rows", "zen-engine", looked_up, theirs, 1 / 5)
    yield Comparison("the same with a new state, step and frame for each", "zen-engine", in_a_step, theirs, 1 / 5)
    yield Comparison("the same as a whole draw, with effects and a new state", "zen-engine", drawn, theirs, 2)


# ---- Exact odds

# icepool remembers what it has worked out, so each side is timed on its first answer, in a new process.
FIRST_ANSWER = """
import gc, time
{imports}
gc.collect()  # or what importing left behind would be collected on one side's time, by chance
start = time.process_time()
answer = {work}
print(time.process_time() - start)
"""


def first_answer(imports, work):
    command = [sys.executable, "-c", FIRST_ANSWER.format(imports=imports, work=work)]
    return lambda: float(subprocess.run(command, capture_output=True, check=True).stdout)


def odds():
    import icepool

    our_imports = "from rulecard.analysis.odds import ways_of; from rulecard.model.expressions import Dice"
    our_imports += "; Dice(1, 6)"  # each side has made one die before its clock starts
    for work, node, for_icepool in (
        ("2d6", Dice(2, 6), "2 @ icepool.d6"),
        ("10d6 keep 3", Dice(10, 6, "highest", 3), "icepool.d6.highest(10, 3)"),
        ("100d6", Dice(100, 6), "100 @ icepool.d6"),
    ):
        ways, die = ways_of(node), eval(for_icepool, {"icepool": icepool})
        chances = {result: Fraction(count, sum(ways.values())) for result, count in ways.items()}
        agree(chances, {result: die.probability(result) for result in die.outcomes()}, work)
        timed_here.append(lambda node=node: ways_of(node))
        sides = first_answer(our_imports, f"ways_of({node!r})"), first_answer("import icepool; icepool.d6", for_icepool)
        yield Comparison(f"exact {work}", "icepool", *typical(5, *sides), 1)


VOLLEY = """
moment shoot
  lost: number, starts 0
rule shooting
  on shoot:
    let hits be 30d6 rerolling misses counting 3+
    let wounds be hits d6 rerolling misses counting 4+
    set lost to wounds d6 counting <= 2
"""
# As icepool's own examples would have it: one die for each stage, with its re-roll, and then a pool of each.
ICEPOOL_VOLLEY = """(
    ((30 @ (icepool.d6.reroll(lambda face: face < 3, depth=1) >= 3))
    @ (icepool.d6.reroll(lambda face: face < 4, depth=1) >= 4))
    @ (icepool.d6 <= 2)
)"""


def volley():
    import icepool

    outcomes = rulecard.load_text(VOLLEY).forecast(moment="shoot").outcomes
    die = eval(ICEPOOL_VOLLEY, {"icepool": icepool})
    agree(
        {each.value: each.chance for each in outcomes}, {each: die.probability(each) for each in die.outcomes()}, "odds"
    )
    ready = f"import rulecard, rulecard.api.balance; pack = rulecard.load_text({VOLLEY!r})"
    sides = (
        first_answer(ready, "pack.forecast(moment='shoot')"),
        first_answer("import icepool; icepool.d6", ICEPOOL_VOLLEY),
    )
    timed_here.append(lambda: rulecard.load_text(VOLLEY).forecast(moment="shoot"))
    yield Comparison("hit, wound and save, 30 dice with re-rolls, through rules", "icepool", *typical(5, *sides), 1)


# ---- Simulating


def mission():
    """Our side is all that `rulecard simulate` does on one core. The twin, too, adds up what each run did."""
    pack, runs, seed = load(RELEASED).pack, 1_000, 1
    for run in range(3 * runs):
        dice = dice_for(seed, run)
        agree(by_the_engine(pack, dice), by_the_twin(dice), f"run {run} of the typical mission")

    def plainly():
        totals, squares = Counter(), Counter()
        for run in range(runs):
            flown = Mission(dice_for(seed, run).seed).fly()
            for name, count in (*Counter(flown.drawn).items(), *flown.totals.items()):
                totals[name] += count
                squares[name] += count * count

    costs = typical(9, ours(lambda: simulate([pack], "mission", runs, seed), runs), cpu_time(plainly, runs))
    yield Comparison("a simulated `tft` mission, one core", "plain Python", *costs, 2.5)


# ---- Starting


def until_done(command, environment, expected):
    def side():
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, env=environment())
        agree(expected, done.returncode, f"the exit status of {command}")
        return time.perf_counter() - start

    return side


def until_first_reply(command, environment):
    def side():
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment()) as process:
            process.stdin.write(b'{"op": "roll", "table": "events"}\n')
            process.stdin.flush()
            reply = json.loads(process.stdout.readline())
            seconds = time.perf_counter() - start
        agree([6, 6], reply["question"]["sides"], "the dice of the first question")
        return seconds

    return side


def start():
    """By the clock. The cache is warm, as on every run but a user's first, unless a line says not."""
    command = Path(sysconfig.get_path("scripts"), "rulecard")
    with tempfile.TemporaryDirectory() as scratch:

        def warm():
            return os.environ | {"RULECARD_CACHE": scratch}

        def cold():
            return os.environ | {"RULECARD_CACHE": tempfile.mkdtemp(dir=scratch)}

        overlay = Path(scratch, "house.rules")
        overlay.write_text("pack house extends tft\namend rule bombardier_out\n  change -2 to -3\n")
        own, check, reply, imports = typical(
            12,
            until_done([command, "check", overlay], warm, 0),
            until_done([command, "check", "tft"], warm, 0),
            until_first_reply([command, "run", "tft"], warm),
            until_done([sys.executable, "-c", "import lark, click"], warm, 0),
        )
        [first_ever] = typical(3, until_done([command, "check", "tft"], cold, 0))
    yield Comparison("`rulecard check tft`, whole process", "`import lark, click`", check, imports, 4)
    yield Comparison("the same for an overlay, which is checked afresh", "`import lark, click`", own, imports, None)
    yield Comparison("`rulecard check tft` with an empty cache", "`import lark, click`", first_ever, imports, 5)
    yield Comparison("first reply of `rulecard run tft`", "`import lark, click`", reply, imports, 2)


LINES = {line.__name__: line for line in (dice, lookup, odds, volley, mission, start)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lines", nargs="*", metavar="LINE", help=f"any of: {', '.join(LINES)}")
    parser.add_argument("--profile", action="store_true", help="also profile Rulecard's side, where it runs in-process")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.lines if name not in LINES]:
        parser.error(f"there is no line {unknown[0]}; choose from {', '.join(LINES)}")
    print(HEADING)
    for name in arguments.lines or LINES:
        for comparison in LINES[name]():
            print(comparison, flush=True)
        if arguments.profile and timed_here:
            with cProfile.Profile() as profile:
                for work in timed_here:
                    work()
            pstats.Stats(profile, stream=sys.stderr).strip_dirs().sort_stats("tottime").print_stats(25)
        timed_here.clear()


if __name__ == "__main__":
    main()
