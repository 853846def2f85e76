"""House rules whose words take in a condition, and those that must reach as far as their words say."""

import pytest

from rulecard.analysis.diff import differences
from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from rulecard.language.loading import load_text
from rulecard.model.placeholders import typed_number
from rulecard.wording.book import book_of
from rulecard.wording.rules import rule_text
from rules.test_house_wording import house, passes
from support import bundled, rulecard

OURS = 'rule ours "Ours"\n  '
SKILL = 'ability ours "Ours"\n  '


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (OURS + "on shot if die is 6: set hits to yes", "A natural 6 always hits."),
        (OURS + "on shot if die is 1: set hits to no", "A natural 1 always misses."),
        (SKILL + "on shot as shooter if die is 6: set hits to no", "This piece always misses on a natural 6."),
        (
            OURS + "on shot if die is 2: set hits to yes",
            "When an attacker rolls to hit a target and the die is 2, it is a hit.",
        ),
        (
            OURS + "on shot if direct and moved of shooter: add -1 to bonus",
            "A piece that has moved this turn has −1 to hit (chosen target only).",
        ),
        (SKILL + "on shot as victim if blast: add -2 to bonus", "A blast has −2 to hit this piece."),
        (
            OURS + "on shot if blast and entrenched(victim): set spared to yes",
            "A piece in a trench cannot be hit by a blast.",
        ),
        (
            OURS + "on shot if distance(shooter, victim) <= 1: add 1 to bonus",
            "A piece within 1 space of the target has +1 to hit.",
        ),
        (
            OURS + "on shot if distance(shooter, victim) is 2: add 1 to bonus",
            "A piece exactly 2 spaces from the target has +1 to hit.",
        ),
        (
            OURS + "on shot if distance(shooter, victim) > half of reach(shooter): add -1 to bonus",
            "A piece has −1 to hit if the distance from it to the target is more than half of its range (rounded up).",
        ),
        (
            OURS + 'on plan if any spot in steps where square of spot is in ["D1", "D2"]: add 1 to move_change',
            "A piece has +1 Move if its path includes square D1 or D2 of any board.",
        ),
        (OURS + "on promotion: signal hit(victim: veteran, by_mine: yes)", "When a piece is promoted, a mine hits it."),
        (SKILL + "on tread as walker: set live to no", "This piece does not set off mines."),
        (
            OURS + "on round_over if round is 2:\n    for each player in turn_order: reinforce(player, medic)",
            "When round 2 ends, each side places a new Medic† on any empty space of its home ground.",
        ),
        (
            OURS + "on round_over if round >= 2: end_battle",
            "When a round ends and it is round 2 or later, the battle ends.",
        ),
        (
            OURS + "on round_begins during timing if round is 2: end_battle",
            "When a round is about to begin and it is round 2, the battle ends.",
        ),
        (
            OURS + "when battle_on and number of troops(a) < 3: end_battle",
            "During the battle, as soon as A has fewer than 3 pieces, the battle ends.",
        ),
        (
            SKILL
            + "on elimination as victim:\n    for each one in pieces where adjacent(one, victim):"
            + " signal hit(victim: one)",
            "When this piece is eliminated, each piece adjacent to it is hit.",
        ),
    ],
)
def test_a_troopers_rule_reads_as_a_rulebook_would_put_it(text, words):
    assert rule_text(house("troopers", text), "ours") == words


@pytest.mark.parametrize(
    ("test", "words"), [("is 3", "zone 3"), (">= 5", "zone 5 or higher"), ("> 5", "a zone higher than 5")]
)
def test_the_number_of_a_zone_is_in_the_trigger(test, words):
    pack = house("tft", f"{OURS}on enter_zone if zone {test}: set aborting to yes")
    assert rule_text(pack, "ours") == f"When you enter {words}, abort the mission."


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        (
            "on escorts if cover < fair: set cover to fair",
            "When you apply fighter cover, treat the cover as no lower than fair.",
        ),
        (
            "on escorts if cover < poor: set cover to fair",
            "When you apply fighter cover and fighter cover is below poor, treat the cover as fair.",
        ),
        (
            "on flak:\n    if 1d6 is 6:\n      for 1 engine at random: set running to no\n      set aborting to yes",
            "When you check for flak, roll 1D6: on a 6, one random engine stops; then abort the mission.",
        ),
        (
            "on flak:\n    for 1 man in crew_gunners at random: set ace of man to yes",
            "When you check for flak, one random crewman among the gunners becomes an ace.",
        ),
        ("on navigation: signal flak_hits(hits: 1)", "When you cross a zone, flak hits you (it scores 1 hit)."),
        (
            "on flak if target and level >= heavy: set rolls to 4",
            "When you meet heavy flak in the target zone, roll 4 times on the Flak To Hit table.",
        ),
    ],
)
def test_a_tft_rule_reads_as_a_rulebook_would_put_it(clause, words):
    assert rule_text(house("tft", OURS + clause), "ours") == words


def test_play_lists_the_single_uses_that_are_left_in_their_own_words():
    row = '26 "Smoke" [CAV]\n    once each on bomb_run: add -1 to modifier\n    once each on flak: lower level by 1'
    companion = Companion(Journal(house("tft", f"amend table events\n  {row}")))
    companion.enter("26")
    assert [each["waits"] for each in companion.screen()["live"]] == [
        "when you make the bomb run; when you check for flak"
    ]
    companion.enter("flak heavy")
    assert [each["waits"] for each in companion.screen()["live"]] == ["when you make the bomb run"]


CLIMB = """pack climb
fact wet: yes/no, starts no says "it is wet"
condition slippery: wet
moment climb says "you climb"
  grip: modifier, starts 0 says "the roll"
    to raise state "you climb at {change}"
    to raise state "you climb slippery rock at {change}" if slippery
rule rain "Rain"
  on climb if slippery: add -1 to grip
"""


def test_words_for_one_case_go_stale_with_their_condition(tmp_path):
    (tmp_path / "climb.rules").write_text(CLIMB)
    (tmp_path / "house.rules").write_text('pack house extends "climb.rules"\ncondition slippery: not wet\n')
    before, after = (rulecard("text", str(tmp_path / each)).stdout for each in ("climb.rules", "house.rules"))
    assert "You climb slippery rock at −1." in before
    assert "You climb at −1 if it is not wet." in after


def test_only_a_moments_field_has_words_for_one_case():
    text = 'fact wet: yes/no, starts no\nfact food: number, starts 0\n  to set state "you have {value}" if wet\n'
    [error] = load_text(text).diagnostics
    assert (error.code, error.at.line) == ("misplaced-line", 3)


@pytest.mark.parametrize("name", ["aim", "hill"])
@pytest.mark.parametrize(("change", "left"), [(2, 0), (-2, 2), (0, 1)])
def test_extra_targets_go_as_far_as_a_changed_range(name, change, left):
    """Range 6 from row 1, with targets at 3, 5 and 7 spaces."""
    rule = f'rule {name} "Ours"\n  on attack: add {change} to range_change\n'
    assert not load_text(f"pack house extends troopers\n{rule}").diagnostics
    put = "".join(f'  given put(b, medic, "1-H{row}")\n' for row in (4, 6, 8))
    dice = ", ".join("6" * (3 - left))
    passes(
        f'{rule}example "E" after skirmish\n  given put(a, machine_gunner, "1-H1")\n{put}'
        f'  signal attack(piece: who("1-H1"), aim: "1-H4") answering {dice}\n  expect count(b, medic) is {left}'
    )


def test_a_round_ends_once_it_has_been_played_and_before_time_runs_out():
    passes(
        f"fact ends: number, starts 0\n{OURS}on round_over: add 1 to ends\n"
        'rule prize "Prize"\n  on round_over if round is 2: finish(b)\n'
        'example "E"\n  signal set_up(turn_limit: 2)\n  given open_fire\n  expect ends is 0\n'
        "  signal done\n  signal done\n  expect ends is 1\n"
        "  signal done\n  signal done\n  expect ends is 2 and winner is b"
    )


TRENCH = "amend rule trench_warfare\n  on move during planning: refuse if {}"


def test_a_clause_typed_again_with_another_number_keeps_its_words():
    assert "a trench holds at most 3 pieces" in rule_text(
        house("troopers", TRENCH.format("overfills(3)")), "trench_warfare"
    )


def test_a_clause_of_another_shape_loses_its_words_and_leaves_the_others_in_order():
    text = rule_text(house("troopers", TRENCH.format("overfills(3) and alternate")), "trench_warfare")
    assert "holds at most" not in text
    assert "Destroying: Tally each trench's dead. After each attack" in text


MINES = "pack house extends troopers\namend rule minefields\n"
MINES += "  on tread during exploding if live:\n    if 1d6 >= 3: strike\n"


@pytest.mark.parametrize(
    ("more", "codes"),
    [
        ("", ["lost-clause"]),
        ("  on tread during exploding if live: remove charge\n", []),
        ("  remove on tread during exploding\n", []),
        ("    remove charge\n", []),
        ("choose spent_mines: stay\n", []),
    ],
)
def test_an_amendment_that_takes_a_second_clause_away_is_warned_of(more, codes):
    assert [each.code for each in load_text(MINES + more).diagnostics if each.code != "stale-words"] == codes


HILL = f"pack house extends troopers\nfact most: number, starts 0\n{OURS}on round_over:\n    for "


@pytest.mark.parametrize(
    ("loop", "is_warned_of"),
    [
        ('each one in pieces where place of one is "1-D8": finish(side of one)', True),
        ("each one in pieces: set most to rest of one", True),
        ('1 one in pieces where place of one is "1-D8" at random: finish(side of one)', False),
        ("each one in pieces where rest of one > most: set most to rest of one", False),
        ("each one in pieces where wounded of one: finish(b)", False),
        ("each one in pieces:\n      finish(side of one)\n      stop", False),
    ],
)
def test_a_loop_in_which_only_the_last_counts_is_warned_of(loop, is_warned_of):
    loaded = load_text(f"{HILL}{loop}\n")
    assert loaded.pack
    assert any("only the last counts" in each.message for each in loaded.diagnostics) == is_warned_of


@pytest.mark.parametrize(
    ("text", "is_warned_of"),
    [
        ("amend rule base_engine\n  on start: fail_engine(engine_1)", True),
        ("amend rule base_engine\n  on start if in_formation: stop_an_engine", False),
        ("amend rule base_engine\n  on start: fail_engine(engine_1)\n  on repeat: ignore this", False),
        ("amend action stop_an_engine\n  fail_engine(engine_1)", False),
    ],
)
def test_a_change_to_one_of_two_uses_of_an_action_is_warned_of(text, is_warned_of):
    found = load_text(f"pack house extends tft\n{text}\n").diagnostics
    assert any("`amend action stop_an_engine`" in each.hint for each in found) == is_warned_of


def test_the_glossary_shows_a_roll_that_a_row_keeps_in_an_action():
    assert "2-4: fail_engine(engine_1)" in rulecard("glossary", "tft", "engine_failure").stdout


def test_the_glossary_says_which_rows_act_in_a_stage():
    words = " ".join(rulecard("glossary", "tft", "escorts").stdout.split())
    assert "Stage 3 of 4. Rules that act in it: good_shepherds." in words


def test_a_table_is_not_marked_for_what_one_row_no_longer_names():
    chart = book_of(house("tft", 'amend table events\n  65 "Calm"')).chart
    [table] = (each for each in chart if each.name == "table_a")
    assert not table.house_rule
    assert [each.roll for each in table.entries if each.house_rule] == ["5"]


def test_a_result_that_ends_its_row_at_the_start_says_that_the_rest_does_not_apply():
    row = '44 ours "Recall" [RRX]\n    on start:\n      if 1d6 is 1: end this\n    on escorts: lower cover by 1'
    assert "on a 1, the rest of this entry does not apply. When you apply" in rule_text(
        house("tft", f"amend table events\n  {row}"), "ours"
    )


@pytest.mark.parametrize(
    ("clause", "lines", "words"),
    [
        ("once on use:\n      for each gun where jammed: set jammed to no", ["use"], "found nothing to act on"),
        ("on start if aborting: set jammed of nose to no", [], "it has no effect"),
    ],
)
def test_play_says_when_a_row_comes_to_nothing(clause, lines, words):
    pack = house("tft", f'amend table events\n  22 "Ours" [RRX]\n    {clause}')
    for first, is_idle in (([], True), (["aborting yes", "set nose jammed yes"], False)):
        companion = Companion(Journal(pack))
        told = [each.text for line in (*first, "22", *lines) for each in companion.enter(line)]
        assert any(words in each for each in told) == is_idle


def test_a_diff_tells_all_that_a_house_rule_prints():
    field = 'amend thing side\n  shaken: yes/no, starts no says "{it} is shaken"\n'
    pack = house("troopers", f"{field}{OURS}on elimination: set shaken of side of victim to yes")
    [rule] = (each for each in differences(bundled("troopers"), pack) if each.title == "Ours")
    assert "Once a side is shaken, that lasts the rest of the battle." in rule.details[0].after


def test_change_finds_a_number_that_a_row_borrows():
    pack = house("tft", "amend rule extreme_cold\n  change 6 to 5-6")
    assert all("on 5–6, it jams" in rule_text(pack, each) for each in ("extreme_cold", "base_cold"))


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("An Me 262 or Fw 190", ""),
        ("engine no. 3", ""),
        ("a B-17", ""),
        ("On 10 or more", "10"),
        ("Roll 12", "12"),
        ("Me 2", "2"),
    ],
)
def test_a_make_is_no_number(text, typed):
    assert typed_number(text) == typed


def test_an_order_warning_names_no_rule_that_another_stands_for():
    [warning] = load_text(f"pack house extends troopers\n{OURS}when battle_on and round is 9: finish(a)\n").diagnostics
    assert "`acts after victory`" in warning.hint
    house_rule = f"pack house extends troopers\n{OURS}acts after victory\n  when battle_on and round is 9: finish(a)\n"
    assert not load_text(house_rule).diagnostics


def test_a_row_that_names_no_stage_is_in_the_order_that_prints():
    pack = house("tft", 'amend table events\n  26 "Rockets" [CAV]\n    once on wave: add 1 to bomber_hits')
    [order] = (
        each for section in book_of(pack).chart for each in section.entries if each.title == "When a wave appears"
    )
    assert "Rockets (26)" in " ".join(map(str, order.paragraphs))


def test_play_says_when_a_correction_passes_a_waiting_rule_by():
    pack = house("tft", 'amend table events\n  26 "First Aid" [CAV]\n    once on wounded: set severity to light')
    companion = Companion(Journal(pack))
    told = [
        " ".join(each.text for each in companion.enter(line))
        for line in ("set pilot wound light", "26", "set pilot wound serious")
    ]
    assert "`wounded`" not in told[0]
    assert "For First Aid to act, `undo` and type `wounded`." in told[2]


def test_a_new_field_is_one_difference():
    pack = house("troopers", "amend thing side\n  shaken: yes/no, starts no")
    assert [each.title for each in differences(bundled("troopers"), pack)] == ["Side (thing)"]


def test_examples_that_are_set_aside_can_be_listed(tmp_path):
    (tmp_path / "house.rules").write_text("pack house extends tft\namend rule flak_zeroed_in\n  change 4 to 5\n")
    plain, listed = (rulecard("test", str(tmp_path / "house.rules"), *more).stdout for more in ([], ["--set-aside"]))
    count = int(plain.splitlines()[-1].split()[-3])
    assert count > 0
    assert listed.count("Set aside: ") == count
    assert "inherited" not in listed
