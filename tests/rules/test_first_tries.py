"""House rules as a newcomer first writes them: each acts as meant, and reads as a rulebook would put it."""

import pytest

from rulecard.analysis.diff import differences
from rulecard.game.examples import run_examples
from rulecard.language.loading import load_text
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.publish.print.text import chart_lines
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from support import bundled, pack_of, rulecard

FIRST_TRIES = {
    "a number becomes a range": (
        "tft",
        """
amend rule base_cold
  change 6 to 5-6
example "5 and 6 jam"
  roll events answering 21, 4, 5, 6, 1, 1, 1, 1, 1, 1
  expect not jammed of nose and jammed of left_cheek and jammed of right_cheek
""",
        ("base_cold", "on 5–6, that gun position jams"),
    ),
    "an action gets new statements": (
        "tft",
        """
amend action stop_an_engine
  roll 1d2:
    1: fail_engine(engine_1)
    2: fail_engine(engine_4)
example "An outer engine"
  roll events answering 23, 2
  expect not running of engine_4
""",
        ("engine_failure", "roll 1D2"),
    ),
    "a few uses": (
        "tft",
        """
amend table events
  44 vests "Vests"
    remembers saves: number, starts 2
    on wounded if severity is fatal:
      set severity to serious
      lower saves by 1
      if saves is 0: end this
example "Two are saved"
  roll events answering 44
  signal wounded(casualty: pilot, severity: fatal)
  signal wounded(casualty: copilot, severity: fatal)
  signal wounded(casualty: navigator, severity: fatal)
  expect wound of copilot is serious and wound of navigator is fatal
""",
        ("vests", "Each of the next 2 times a crewman is killed, he is seriously wounded instead. Repeats add up."),
    ),
    "more hits ignored than there are": (
        "tft",
        """
amend rule flak_off_the_mark
  change 1 to 2
example "None are left"
  roll events answering 46, yes
  signal flak_hits(hits: 1)
  expect hits is 0
""",
        ("flak_off_the_mark", "ignore 2 hits"),
    ),
    "a number of another rule's, which is printed in this one too": (
        "troopers",
        """
amend value to_be_hit
  change 4 to 5
example "It is the same out of a trench" after duel
  expect to_be_hit(who("1-A7")) is tbh of kind of who("1-A7")
""",
        ("trench_warfare", "TBH 5 in a trench"),
    ),
    "a crewman is no thing": (
        "tft",
        """
rule vests "Vests"
  on wounded if severity is serious and casualty is not ball_gunner: set severity to light
  on landing:
    for 1 man in crew where wound of man is not fatal at random: set ace of man to yes
example "Only lightly"
  signal wounded(casualty: pilot, severity: serious)
  expect wound of pilot is light
""",
        ("vests", "and he is not the ball gunner", "crewman who is not killed"),
    ),
    "one more condition, about the moment": (
        "troopers",
        """
rule tough "Tough"
  applies if not by_mine
  on hit: set cancelled to yes
example "No shot tells" after duel
  signal attack(piece: who("1-A5"), aim: "1-A7") answering 6
  expect occupied("1-A7")
""",
        ("tough", "Applies only if the hit is not from a mine."),
    ),
    "weather for a round": (
        "troopers",
        """
table weather "Weather" on 1d2
  1 fog "Fog"
    starts at once
    lasts the round
    on attack: refuse if distance(piece, aim) > 3
  2 "Clear"
example "It lifts" after duel
  roll weather answering 1
  signal done
  expect fog is active
  signal done
  expect fog is spent
""",
        ("fog", "For the rest of this round, a piece that is more than 3 spaces from the target space cannot attack."),
    ),
}


def chart_text(pack):
    return "\n".join(chart_lines(chart_of(pack, book_of(pack), Settings())))


def house(base, text):
    return pack_of(f"pack house extends {base}\n{text}\n")


@pytest.mark.parametrize(("base", "text", "printed"), FIRST_TRIES.values(), ids=FIRST_TRIES)
def test_it_acts_and_reads_as_meant(base, text, printed):
    pack, (name, *words) = house(base, text), printed
    assert [(each.outcome, each.found) for each in run_examples(pack) if not each.example.inherited] == [("passed", "")]
    assert [each for each in words if each not in rule_text(pack, name)] == []


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        (
            "on shot if friends(bearer, shooter) and adjacent(bearer, shooter): add 1 to bonus",
            "A piece has +1 to hit if it is a friend of this piece and is adjacent to this piece.",
        ),
        (
            "on attack as target: refuse if distance(piece, target) > 3",
            "This piece cannot be attacked if the attacker is more than 3 spaces from it.",
        ),
        (
            "on shot as victim if not hits: signal elimination(victim: shooter, killer: victim)",
            "When an attacker misses this piece, the attacker is eliminated by this piece.",
        ),
    ],
)
def test_an_ability_speaks_of_others_by_their_parts(clause, words):
    assert rule_text(house("troopers", f'ability own "Own"\n  {clause}'), "own") == words


@pytest.mark.parametrize(
    ("base", "clause", "words"),
    [
        (
            "troopers",
            "on plan if wounded of mover: refuse if number of steps > 1",
            "A wounded piece cannot move if its path is more than 1 space long.",
        ),
        (
            "troopers",
            "on elimination if kind of victim is captain: add 1 to round",
            "When a Captain† is eliminated, the round number goes up by 1.",
        ),
        # The first can be true for a long time, and acts once in it. The second ends each time that it acts.
        (
            "tft",
            "when instruments_out: set off_course to yes",
            "As soon as the navigation instruments are out, you go off course.",
        ),
        ("tft", "when not bombs_aboard: set bombs_aboard to yes", "Whenever the bombs are gone, load the bombs."),
    ],
)
def test_a_trigger_is_as_short_as_it_can_truly_be(base, clause, words):
    assert rule_text(house(base, f'rule own "Own"\n  {clause}'), "own") == words


def test_a_row_that_can_be_held_and_never_waits_is_warned_of():
    text = 'pack house extends tft\namend table events\n  26 window "Window" [PND]\n{}'
    text += "    lasts the zone\n    on flak if level > light: lower level by 1\n"
    [warning] = load_text(text.format("")).diagnostics
    assert "never be held" in warning.message
    assert not load_text(text.format("    starts when needed\n")).diagnostics


def test_a_step_takes_a_colon_before_its_lines_as_a_clause_does():
    step = 'amend sequence a_mission\n  step tour "Tour" after land{}\n    tell "count the mission"'
    assert not differences(house("tft", step.format(":")), house("tft", step.format("")))


def test_a_value_that_is_given_as_it_would_be_anyway_prints_as_if_it_were_not():
    kind = 'amend list kinds\n  guard "Guard": move: 1, {}range: 6, tbh: 3'
    [plain, spelt] = (chart_text(house("troopers", kind.format(each))) for each in ("", "pace: 1, "))
    assert plain == spelt and "1/1" not in spelt


def test_one_warning_names_every_rule_that_the_order_must_be_settled_with():
    text = 'pack house extends troopers\nability riposte "Riposte"\n{}'
    text += "  on shot as victim if not hits and distance(victim, shooter) < 3: signal hit(victim: shooter)\n"
    [warning] = load_text(text.format("")).diagnostics
    assert "`acts after grenade, rage`" in warning.hint
    assert not load_text(text.format("  acts after grenade, rage\n")).diagnostics


@pytest.mark.parametrize(
    ("amendment", "cause"),
    [
        ("amend rule hot_pilot\n  change 3 to 2-3", "can't become a range"),
        ("amend rule base_cold\n  change 6 to 6-5", "go up"),
    ],
)
def test_a_range_that_makes_no_sense_is_refused(amendment, cause):
    [found] = load_text(f"pack house extends tft\n{amendment}\n").diagnostics
    assert found.code == "bad-change" and cause in found.message


def test_a_stand_in_that_loses_its_mark_changes_nothing_else():
    pack = house("troopers", 'amend list kinds\n  captain "Captain": move: 3, range: 2, tbh: 4, abilities: [command]')
    assert [each.title for each in differences(bundled("troopers"), pack)] == ["Captain"]


@pytest.mark.parametrize("name", ["extreme_cold", "stop_an_engine", "next_zone"])
def test_the_glossary_gives_text_that_can_be_copied_whole(name):
    _, heading, text = rulecard("glossary", "tft", name).stdout.partition(f"# The text of {name}")
    assert name in text
    assert not differences(bundled("tft"), house("tft", heading + text))
