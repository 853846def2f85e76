import csv
import gc
import io
import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

import pytest

from rulecard.analysis import executors, intervals
from rulecard.analysis.assumptions import Assumptions
from rulecard.analysis.findings import findings
from rulecard.analysis.forecasts import Goal, Reaching
from rulecard.analysis.measures import Measure
from rulecard.analysis.simulation import SimulationError, Workers, dice_for, simulate
from rulecard.analysis.spreads import spread_of
from rulecard.analysis.summary import named_finals, summary
from rulecard.engine.scripts import play_script
from rulecard.engine.step import first_state
from rulecard.game.actions import RollOn
from rulecard.language.loading import load_text
from rulecard.publish.simulation import simulation_html
from support import bundled, lacking, pack_of, rulecard

CAMP = """
pack camp "Camp"
period night starts at dusk
period watch starts at bell within night
moment dusk
moment bell
moment raid
  raiders: number, usually 3 says "the raiders"
fact alarm: yes/no, starts no says "the alarm is up"

table omens "Omens" on 1d6
  1-2 dogs "Dogs"
    once on raid: lower raiders by 1d2
  3 owl "Owl"
    waits the watch
    once on raid: set alarm to yes
  4 comet "Comet"
    once on dusk: set alarm to yes
  5 calm "Calm"
  6 again "Again"
    on draw: roll omens instead

script evening "An evening"
  roll omens
  signal bell
  signal raid
"""


def found(*texts, runs=2_000, seed=1, script="evening"):
    packs = [pack_of(text) for text in texts]
    return findings(packs, script, seed, simulate(packs, script, runs, seed))


@cache
def camp():
    return found(CAMP, runs=4_000)


def holds(estimate, exact):
    return estimate.low <= exact <= estimate.high


def nearly_holds(estimate, exact):
    """For a test that looks at many intervals, of which one in twenty should miss."""
    return abs(estimate.value - exact) <= 1.75 * estimate.margin


@pytest.mark.parametrize(
    ("measure", "share", "mean"),
    [
        (Measure("table", "omens", "drawn"), 1, 6 / 5),
        (Measure("draws", "omens", "2"), 5 / 36, 5 / 36),
        (Measure("rule", "dogs", "drawn"), 2 / 5, 2 / 5),
        (Measure("rule", "dogs", "acts"), 2 / 5, 2 / 5),
        (Measure("rule", "dogs", "passed over"), 0, 0),
        (Measure("rule", "owl", "acts"), 0, 0),
        (Measure("rule", "owl", "lapses"), 1 / 5, 1 / 5),
        (Measure("rule", "comet", "left waiting"), 1 / 5, 1 / 5),
        (Measure("rule", "calm", "acts"), 1 / 5, 1 / 5),
        (Measure("rule", "again", "passed over"), 1 / 6, 1 / 5),
        (Measure("change", "raid.raiders", "net"), 2 / 5, -2 / 5 * 1.5),
        (Measure("change", "raid.raiders", "net", "dogs"), 2 / 5, -2 / 5 * 1.5),
    ],
)
def test_each_measure_has_the_value_that_the_rules_imply(measure, share, mean):
    figures = camp().found[measure].ours
    assert nearly_holds(figures.share, share) and nearly_holds(figures.mean, mean)
    assert figures.share.margin < 0.02
    assert (figures.share.value == 0) == (share == 0)


def test_simulated_frequencies_agree_with_the_exact_odds_of_tft():
    pack = pack_of('pack two extends tft\nscript two "Two draws"\n  roll events\n  roll events')
    simulated = findings([pack], "two", 1, simulate([pack], "two", 6_000, 1)).found
    assert holds(simulated[Measure("table", "table_a", "drawn")].ours.share, Fraction(17, 1296))
    rows = ["chicken_dance", "luck_package", "ace_for_a_day", "empty_sky", "mechanical_failure"]
    for row in rows:
        walk = Reaching(pack, first_state(pack), Goal("rule", row), RollOn("events"), (), Assumptions(pack))
        *_, exact = walk.within(2)
        assert nearly_holds(simulated[Measure("rule", row, "drawn")].ours.share, exact.chance), row


@pytest.mark.parametrize(("hits", "runs"), [(81, 263), (0, 20), (20, 20), (1, 29)])
def test_what_was_seen_is_just_196_deviations_from_each_end_of_a_shares_interval(hits, runs):
    for end in intervals.share(hits, runs)[1:]:
        assert abs(hits / runs - end) == pytest.approx(1.96 * (end * (1 - end) / runs) ** 0.5, rel=1e-4)


@pytest.mark.parametrize("chance", [0.02, 0.1, 0.5])
def test_intervals_hold_the_truth_about_as_often_as_they_say(chance):
    runs = 500
    for interval in (intervals.share, lambda hits, runs: intervals.mean(hits, hits, runs)):
        covered = sum(
            comb(runs, hits) * chance**hits * (1 - chance) ** (runs - hits)
            for hits in range(runs + 1)
            if holds(interval(hits, runs), chance)
        )
        assert 0.92 < covered < 0.97


def test_a_pack_against_itself_differs_in_nothing():
    same = found(CAMP, CAMP, runs=300)
    assert all(each.difference.mean.value == 0 and not each.is_clear for each in same.found.values())
    assert "No difference is clear." in summary(same)


def test_the_same_dice_show_a_difference_that_separate_runs_would_hide():
    fiercer = CAMP.replace("lower raiders by 1d2", "lower raiders by 1d2 + 1").replace("Camp", "Fierce")
    compared = found(fiercer, CAMP, runs=1_000)
    [clear] = [each for key, each in compared.found.items() if each.is_clear and key.kind == "change" and not key.by]
    assert clear.measure == Measure("change", "raid.raiders", "net")
    assert clear.difference.mean.value == pytest.approx(
        -compared.found[Measure("rule", "dogs", "acts")].ours.mean.value
    )
    assert clear.difference.mean.margin < clear.theirs.mean.margin
    assert "Raid: the raiders, net change" in summary(compared)


def test_a_rule_in_only_one_pack_is_compared_with_nothing():
    compared = found(CAMP.replace('calm "Calm"', 'fog "Fog"'), CAMP, runs=300).found
    fog, calm = compared[Measure("rule", "fog", "drawn")], compared[Measure("rule", "calm", "drawn")]
    assert fog.theirs.share.value == calm.ours.share.value == 0
    assert fog.difference.share.value == -calm.difference.share.value > 0


def test_neighbouring_seeds_share_no_runs():
    assert not {dice_for(1, run) for run in range(100)} & {dice_for(2, run) for run in range(100)}


def test_the_first_run_to_be_refused_is_reported_whatever_the_workers():
    pack = pack_of(CAMP + "rule strict\n  on raid:\n    refuse if 1d50 is 1\n")
    messages = set()
    with ThreadPoolExecutor(3) as pool:
        for workers in (None, Workers(pool, 3)):
            with pytest.raises(SimulationError, match=r"In run \d+ of seed 1, Camp refused .* not allowed") as caught:
                simulate([pack], "evening", 1_000, 1, workers)
            messages.add(str(caught.value))
    assert len(messages) == 1


def test_memory_does_not_grow_with_the_runs():
    held = {}

    def note(runs):
        gc.collect()
        held[runs] = tracemalloc.get_traced_memory()[0]

    pack = pack_of(CAMP)
    tracemalloc.start()
    try:
        simulate([pack], "evening", 2_000, 1, progress=note)
    finally:
        tracemalloc.stop()
    assert held[2_000] < held[min(runs for runs in held if runs > 200)] + 14_000  # 8 bytes a run would be more


def test_only_a_few_batches_are_handed_out_ahead():
    class Counting(ThreadPoolExecutor):
        handed_out = 0

        def submit(self, *arguments):
            self.handed_out += 1
            return super().submit(*arguments)

    def stop(_):
        raise KeyboardInterrupt

    with Counting(2) as pool, pytest.raises(KeyboardInterrupt):
        simulate([pack_of(CAMP)], "evening", 10**9, 1, Workers(pool, 2), stop)
    assert pool.handed_out < 10


# ---- The command


def simulated(*arguments):
    done = rulecard("simulate", "tft", "--runs", 150, "--seed", 7, "--json", *arguments)
    complaints = [line for line in done.stderr.splitlines() if not line.startswith("Playing: ")]  # on a slow machine
    assert (done.returncode, complaints) == (0, [])
    return done.stdout


alone = cache(lambda: simulated("--workers", 1))


def test_two_workers_give_the_output_of_one():
    assert simulated("--workers", 2) == alone()
    assert json.loads(alone())["runs"] == 150
    assert simulated("--workers", 1, "--seed", 8).replace('"seed": 8', '"seed": 7') != alone()


def local_cluster(workers):
    try:
        from distributed import LocalCluster
    except ImportError:
        lacking("Dask is not installed")
    # Even with no dashboard, a scheduler answers health checks over HTTP: keep that off its fixed port.
    no_pages = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs=no_pages,
    )


def test_a_dask_cluster_gives_the_output_of_one_worker():
    with local_cluster(2) as cluster:
        assert simulated("--scheduler", cluster.scheduler_address) == alone()
        assert cluster.scheduler.n_tasks >= 2


def test_a_cluster_with_no_workers_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(executors, "CONNECT_TIMEOUT", 1)
    with (
        local_cluster(0) as cluster,
        pytest.raises(SimulationError, match="has no workers"),
        executors.cluster(cluster.scheduler_address),
    ):
        pass


def test_the_files_hold_the_figures_and_keep_titles_as_text(tmp_path):
    (tmp_path / "camp.rules").write_text(CAMP.replace('"Omens"', '"=1+1<script>é"'), encoding="utf-8")
    done = rulecard("simulate", "camp.rules", "-n", 200, "--json", "--html", "a.html", "--csv", "a.csv", cwd=tmp_path)
    measures = json.loads(done.stdout)["measures"]
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text(encoding="utf-8-sig"))))
    assert [float(row["mean_high"]) for row in rows] == [each["mean"]["high"] for each in measures]
    assert (rows[0]["label"], measures[0]["label"]) == ("'=1+1<script>é", "=1+1<script>é")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;é" in page


def test_the_reports_bars_are_in_proportion(browser):
    page = browser.new_page(viewport={"width": 400, "height": 800})
    page.set_content(simulation_html(camp()))

    def drawn(title):
        return page.locator("tr", has_text=title).first.locator("rect").first.bounding_box()["width"]

    assert drawn("Dogs") / drawn("Owl") == pytest.approx(2, rel=0.15)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["plain.rules"], 1, "Plain has no script. A script says"),
        (["tft", "misson"], 1, "Did you mean `mission`?"),
        (["tft", "--against", "plain.rules"], 1, "Plain has no script `mission`"),
        (["tft", "--html", "nowhere/a.html"], 1, "there is no folder nowhere"),
        (["tft", "--csv", "plain.rules"], 2, "not a name for a report"),
        (["tft", "--runs", "0"], 2, "--runs"),
    ],
)
def test_mistakes_are_named_before_any_run(tmp_path, arguments, status, message):
    (tmp_path / "plain.rules").write_text('table sky on 1d2\n  1-2 "Blue"\n')
    done = rulecard("simulate", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_the_benchmarks_twin_plays_the_same_missions(monkeypatch):
    """With an event in every zone, so that repeats, full slots and Table A come up often."""
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    from mission_sides import RELEASED, by_the_engine, by_the_twin

    pack, seen = pack_of(RELEASED.read_text(encoding="utf-8") + "\ncondition calls_for_an_event: 1d1 is 1"), set()
    for run in range(400):
        account = by_the_engine(pack, dice_for(1, run))
        assert account == by_the_twin(dice_for(1, run), event_die=1), run
        seen.update(account["drawn"])
    assert seen == {row.name for name in ("events", "luck", "table_a") for row in bundled("tft").tables[name].rows}


THROW = """
scale result: miss, hit
fact score: number, starts 0
fact last: result, starts miss
moment throw
sequence game
  step play_it "Play": signal throw
  end "Won" if score >= 9
  end "Drawn" if score > 100
  end "Lost"
rule r
  on throw:
    add 1d10 to score
    roll 1d2:
      1: set last to miss
      2: set last to hit
rule idle "Idle"
  on throw if score > 100: add 1 to score
script evening "One throw"
  play game
"""


def test_every_outcome_is_listed_and_a_number_has_its_spread():
    result = found(THROW)
    shares = {each.label: each.ours.share for each in (*result.of_kind("ending"), *named_finals(result))}
    expected = {"Won": 0.2, "Drawn": 0, "Lost": 0.8, "Last: miss": 0.5, "Last: hit": 0.5}
    assert list(shares) == list(expected) and all(nearly_holds(shares[key], each) for key, each in expected.items())
    spread = spread_of(result, result.found[Measure("value", "score", "at the end")])
    assert list(spread.runs) == list(range(1, 11)) and all(160 < runs < 240 for [runs] in spread.runs.values())
    least, low, median, high, most = spread.landmarks()
    assert (least, most) == (1, 10) and low in (1, 2) and median in (5, 6) and high in (9, 10)
    assert "The score, at the end: 1, in " in simulation_html(result)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "the script never uses what changed (Idle)"),
        ("amend rule r\n  on throw: add 2d10 to score", "The script never uses the change to Idle,"),
    ],
)
def test_a_change_that_the_script_never_feels_is_named(tmp_path, more, words):
    (tmp_path / "base.rules").write_text(f"pack base\n{THROW}")
    (tmp_path / "house.rules").write_text(
        f'pack house extends "base.rules"\namend rule idle\n  change 1 to 5\n{more}\n'
    )
    done = rulecard("simulate", "house.rules", "--against", "base.rules", "-n", 100, cwd=tmp_path)
    assert words in " ".join(done.stdout.split()) and "More --runs" not in done.stdout


def test_the_typical_mission_follows_the_sequence_and_lets_the_fighters_count():
    pack = pack_of("pack busy extends tft\ncondition calls_for_an_event: 1d1 is 1")
    found = findings([pack], "mission", 1, simulate([pack], "mission", 300, 1)).found
    assert all(
        found[Measure("rule", each, "acts")].ours.share.value for each in ("banzai", "beginners_luck", "experte")
    )
    assert found[Measure("ending", "", "Came home")].ours.share.value > 0.9


def test_a_step_that_an_overlay_adds_is_played_and_one_that_the_script_has_its_own_way_with_is_not():
    pack = pack_of("""
        pack house extends tft
        fact rations: number, starts 0
        amend sequence a_mission
          step brief "Briefing" after take_off: add 1 to rations
          step land "Land": add 10 to rations
    """)
    assert play_script(pack, "mission", dice_for(1, 0)).state.facts["rations"] == 1


@pytest.mark.parametrize("change", ["remove sequence a_mission", 'sequence a_mission\n  step hop "Hop"'])
def test_an_inherited_script_does_not_stand_in_the_way_of_another_sequence(change):
    assert play_script(pack_of(f"pack house extends tft\n{change}"), "mission", dice_for(1, 0)).state


def test_a_script_cannot_stand_in_for_a_step_that_is_not_there():
    [found] = load_text(
        'pack house extends tft\nscript s "S"\n  play a_mission\n    step lnad: roll events'
    ).diagnostics
    assert found.code == "unknown-name" and "`land`" in found.hint


def test_things_that_a_rule_gives_to_a_moment_are_counted():
    pack = pack_of("""
        pack house extends tft
        fact seen: number, starts 0
        script s "S"
          signal wave(fighters: [fighter(model: "A"), fighter(model: "B"), fighter(model: "C")]): set seen to count
    """)
    assert play_script(pack, "s", dice_for(1, 0)).state.facts["seen"] == 3


def test_a_difference_that_goes_no_further_is_said_to(tmp_path):
    (tmp_path / "house.rules").write_text("pack house extends tft\namend rule experte\n  change 2 to 6\n")
    done = rulecard("simulate", "house.rules", "--against", "tft", "-n", 600, "--seed", 1, cwd=tmp_path)
    assert "rolls to hit" in done.stdout and "The script never uses the values that differ" in done.stdout
