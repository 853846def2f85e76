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
        ("base_cold", "on 5–6, it jams"),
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
        ("vests", "a crewman other than the ball gunner is", "crewman who is not killed"),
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
    "a few uses that may be saved": (
        "tft",
        """
amend table events
  44 chaff "Chaff" [RRX]
    remembers bundles: number, starts 3
    on flak if level >= medium:
      offer:
        lower level by 1
        lower bundles by 1
        if bundles is 0: end this
example "A no costs nothing"
  roll events answering 44
  signal flak(level: heavy) answering yes
  signal flak(level: heavy) answering no
  signal flak(level: heavy) answering yes
  expect level is medium and chaff is live
""",
        ("chaff", "Up to 3 times, when you meet medium or heavy flak, you may treat the flak as 1 level lighter."),
    ),
    "so much for each, with a limit": (
        "tft",
        """
rule shaken "Shaken"
  on bomb_run if any crewman where wound is fatal:
    lower modifier by 2 * lesser(1, number of (man in crew where wound of man is fatal))
example "The second death costs no more"
  given wound of pilot is fatal
  given wound of navigator is fatal
  signal bomb_run
  expect modifier is -2
""",
        ("shaken", "The bomb run (Table 6-6) is at −2 for each killed crewman (counting at most 1)."),
    ),
    "a shorter move": (
        "troopers",
        """
rule limp "Limp"
  on plan if wounded of mover: add -1 to move_change
example "A Rifleman's 2 becomes 1" after skirmish
  given put(a, rifleman, "1-D4")
  given wounded of who("1-D4") is yes
  signal move(piece: who("1-D4"), destination: "1-D6")
  expect refused by basic_movement
  signal move(piece: who("1-D4"), destination: "1-D5")
  expect occupied("1-D5")
""",
        ("limp", "A wounded piece has −1 Move."),
    ),
    "two pieces that take each other down": (
        "troopers",
        """
fact dead: number, starts 0
rule tally "Tally"
  on elimination: add 1 to dead
ability last_gasp "Last Gasp"
  on elimination as victim:
    for each foe in pieces where fair_game(foe, bearer) and adjacent(foe, bearer):
      signal elimination(victim: foe, killer: bearer)
amend list kinds
  sapper "Sapper": move: 2, range: 2, tbh: 3, abilities: [last_gasp]
example "Each falls once" after skirmish
  given put(a, sapper, "1-D4")
  given put(b, sapper, "1-D5")
  signal attack(piece: who("1-D4"), aim: "1-D5") answering 6
  expect dead is 2 and count(a, sapper) is 0 and count(b, sapper) is 0
""",
        ("last_gasp", "enemy adjacent to it (other than a prisoner)"),
    ),
    "a number that the card shows and a named value holds": (
        "troopers",
        """
amend value terrain_bonus
  change 1 to 2
example "Cover is worth 2" after skirmish
  given put(b, medic, "1-D6")
  expect terrain_bonus(who("1-D6")) is 2
""",
        ("trench_warfare", "TBH 4 in a trench"),
    ),
    "a bonus that Vision takes away": (
        "troopers",
        """
ability camouflage "Camouflage"
  on shot as victim if in_cover(victim): add 1 to terrain
amend list kinds
  scout "Scout": move: 3, range: 3, tbh: 3, abilities: [camouflage]
example "A Rifleman's 4 misses, and a Marksman's 3 hits" after skirmish
  given put(a, rifleman, "1-D4")
  given put(a, marksman, "1-F6")
  given put(b, scout, "1-D6")
  signal attack(piece: who("1-D4"), aim: "1-D6") answering 4
  expect count(b, scout) is 1
  given next_round
  signal attack(piece: who("1-F6"), aim: "1-D6") answering 3
  expect count(b, scout) is 0
""",
        ("camouflage", "This piece gets a +1 terrain bonus if it is in cover."),
    ),
    "a marker that stops the next attack, under the alternate sequence": (
        "troopers",
        """
amend thing piece
  jammed: yes/no, starts no says "{it} is jammed"
rule jams "Jams"
  on shot if rolled(1): set jammed of shooter to yes
  on turn_begins:
    for each trooper in troops(side) where jammed of trooper:
      set holding_fire of trooper to yes
      set jammed of trooper to no
example "It misses one fire phase" after volleys
  given put(a, rifleman, "1-F5")
  given put(b, medic, "1-F7")
  given next_round
  signal attack(piece: who("1-F5"), aim: "1-F7") answering 1
  given next_round
  given next_round
  signal attack(piece: who("1-F5"), aim: "1-F7")
  expect refused by turns
  given next_round
  given next_round
  signal attack(piece: who("1-F5"), aim: "1-F7") answering 6
  expect count(b, medic) is 0
""",
        ("jams", "When an attacker rolls a natural 1 against its chosen target, it becomes jammed."),
    ),
    "a standing change that an event goes by": (
        "tft",
        """
rule far_out "Far out"
  on escorts if zone > 4: set cover to none
example "Good Shepherds improve on no cover, not on the good cover that it would have been"
  given zone is 5
  given in_formation is no
  roll events answering 12
  signal escorts(cover: good)
  expect cover is poor and fixed_first is nothing
""",
        ("far_out", "Fighter cover is none if you are in a zone higher than 4."),
    ),
    "a standing rule that looks at what an event changes": (
        "tft",
        """
fact fatigue: number, starts 0
rule tired "Tired"
  on flak_hits if hits > 0: add 1 to fatigue
example "A hit that is ignored tires nobody"
  roll events answering 46, yes
  signal flak_hits(hits: 1)
  expect fatigue is 0
""",
        ("tired", "When flak hits you, add 1 to the fatigue."),
    ),
    "an event that looks at what a later one changes": (
        "tft",
        """
fact nerves: number, starts 0 says "nerves marker" / "nerves markers"
amend table events
  14 jumpy "Jumpy" [RRX]
    on flak if level is heavy: add 1 to nerves
example "Flak that is made lighter is not heavy"
  given target is yes
  roll events answering 14
  roll events answering 62, yes
  signal flak(level: heavy)
  expect nerves is 0
  signal flak(level: heavy)
  expect nerves is 1
""",
        ("jumpy", "when you meet heavy flak, you gain 1 nerves marker."),
    ),
    "two effects, each once": (
        "tft",
        """
amend table events
  44 smoke "Smoke" [RRX]
    remembers met: yes/no, starts no
    on flak if not met:
      lower level by 1
      set met to yes
    on bomb_run: add -1 to modifier
example "Only the first flak is lighter"
  roll events answering 44
  signal flak(level: heavy)
  expect level is medium
  signal flak(level: heavy)
  expect level is heavy
""",
        ("smoke", "• The first time you check for flak, treat the flak as 1 level lighter. • The bomb run"),
    ),
    "a false alarm, and then a repeat": (
        "tft",
        """
amend action stop_an_engine
  roll 1d2:
    1: fail_engine(engine_1)
    2: nothing happens
example "It is rolled again"
  roll events answering 23, 2
  roll events answering 23, 1
  expect not running of engine_1
""",
        ("engine_failure", "roll 1D2: on a 1, engine no. 1 stops"),
    ),
    "a refusal by what the deed would change": (
        "troopers",
        """
rule zeal "One Mortar"
  on swap: refuse if recruit is mortar and count(side of piece, mortar) >= 1
example "The first is allowed" after three_way
  given put(c, runner, "2-D2")
  signal swap(piece: who("2-D2"), recruit: mortar)
  expect count(c, mortar) is 1
""",
        ("zeal", "cannot be swapped for a Mortar†"),
    ),
    "the next two zones": (
        "tft",
        """
amend table events
  44 cloud "Cloud" [RRX]
    starts next zone
    lasts the zone and 1 more
    on roll_waves: add -1 to modifier
example "It still holds in the second"
  roll events answering 44
  signal enter_zone
  signal enter_zone
  signal roll_waves
  expect modifier is -1
""",
        ("cloud", "In the next zone and the one after it, roll for fighter waves at −1"),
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
        ("fog", "For the rest of this round, a piece cannot attack at a range of more than 3 spaces."),
    ),
}


def chart_text(pack):
    return "\n".join(chart_lines(chart_of(pack, book_of(pack), Settings())))


def house(base, text):
    return pack_of(f"pack house extends {base}\n{text}\n")


@pytest.mark.parametrize(("base", "text", "printed"), FIRST_TRIES.values(), ids=FIRST_TRIES)
def test_it_acts_and_reads_as_meant(base, text, printed):
    pack, (name, *words) = house(base, text), printed
    assert "rule-order" not in [each.code for each in load_text(f"pack house extends {base}\n{text}").diagnostics]
    assert [(each.outcome, each.found) for each in run_examples(pack) if not each.example.inherited] == [("passed", "")]
    assert [each for each in words if each not in rule_text(pack, name)] == []


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        (
            "on shot if friends(bearer, shooter) and adjacent(bearer, shooter): add 1 to bonus",
            "A friend adjacent to this piece has +1 to hit.",
        ),
        (
            "on shot as victim if distance(shooter, victim) > 3: add -1 to bonus",
            "An attacker more than 3 spaces from this piece has −1 to hit it.",
        ),
        (
            "on attack as target: refuse if distance(piece, target) > 3",
            "This piece cannot be chosen as a target at a range of more than 3 spaces.",
        ),
        (
            "on shot as victim if not hits: signal elimination(victim: shooter, killer: victim)",
            "When an attacker misses this piece, this piece eliminates the attacker.",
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
            "A wounded piece cannot move more than 1 space.",
        ),
        (
            "troopers",
            "on elimination if kind of victim is captain: add 1 to round",
            "When a Captain† is eliminated, the round number goes up by 1.",
        ),
        (
            "troopers",
            "on shot if any chief in pieces where kind of chief is captain and friends(chief, shooter) and"
            " distance(chief, shooter) <= 2: add 1 to bonus",
            "A piece within 2 spaces of a friendly Captain† has +1 to hit.",
        ),
        (
            "troopers",
            "on attack if not piece has vision: refuse if distance(piece, aim) > 3",
            "A piece without Vision cannot attack at a range of more than 3 spaces.",
        ),
        (
            "tft",
            "on escorts if zone >= 6 and leg is home: lower cover by 1",
            "When you apply fighter cover, if you are in zone 6 or higher and are heading home, treat the cover as"
            " 1 level lower.",
        ),
        (
            "troopers",
            'on attack: refuse if square of piece is in ["C4", "F5"] or place of piece is "2-D1"',
            "A piece on square C4 or F5 of any board cannot attack. A piece in D1 of board 2 cannot attack.",
        ),
        (
            "tft",
            "on escorts if zone >= 2 and zone <= 5: raise cover by 1",
            "When you apply fighter cover and you are in a zone from 2 to 5, treat the cover as 1 level higher.",
        ),
        (
            "troopers",
            "on enlist:\n    refuse if number of (one in army where one is mortar) > 1\n"
            "    refuse if number of (one in army where one is marksman) > 2",
            "A side cannot pick more than 1 Mortar†. A side cannot pick more than 2 Marksmen†.",
        ),
        (
            "troopers",
            'on plan: refuse if any spot in steps where square of spot is in ["C5", "F4"]',
            "A piece cannot move into or through C5 or F4 of any board.",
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


@pytest.mark.parametrize("lasts", ["", "    lasts the zone\n"])
def test_a_row_that_can_be_held_and_never_waits_is_warned_of(lasts):
    text = 'pack house extends tft\namend table events\n  26 window "Window" [PND]\n{}'
    text += f"{lasts}    on flak if level > light: lower level by 1\n"
    [warning] = load_text(text.format("")).diagnostics
    assert "never be held" in warning.message
    assert not load_text(text.format("    starts when needed\n")).diagnostics


@pytest.mark.parametrize("hits", [-1, 100])
def test_any_number_of_flak_hits_is_taken_as_in_the_first_release(hits):
    pack = house("tft", f'example "Taken"\n  signal flak_hits(hits: {hits})\n  expect hits is {hits}')
    assert [each.outcome for each in run_examples(pack) if not each.example.inherited] == ["passed"]


def test_two_effects_that_each_use_the_row_up_are_warned_of():
    text = 'pack house extends tft\namend table events\n  14 cloud "Cloud" [CAV]\n    {}on flak: lower level by 1\n'
    text += "    once on bomb_run: add -1 to modifier\n"
    [warning] = load_text(text.format("once ")).diagnostics
    assert "Only one of these will ever act" in warning.message
    assert not load_text(text.format("")).diagnostics


def test_a_new_scenario_is_printed_with_the_others():
    text = 'amend scale scenario_name: raid "Raid"\nrule raiding "Raid"\n  applies if scenario is raid\n'
    pack = house("troopers", text + "  on set_up during choosing: set turn_order to [a, b]")
    [section] = [each for each in book_of(pack).chart if any(entry.name == "raiding" for entry in each.entries)]
    assert section.title == "Scenarios"


def test_more_slots_mark_the_tag_that_tells_of_them():
    assert [tag.name for tag in book_of(house("tft", "slots pending: 3")).tags if tag.house_rule] == ["PND"]


def test_an_order_that_the_stages_overrule_is_warned_of():
    text = 'pack house extends troopers\nrule hill "Hill"\n  acts before victory\n  acts after turns\n'
    text += "  on round_begins{} if round > 8: finish(b)\n"
    [warning] = load_text(text.format("")).diagnostics
    assert "`on round_begins during timing`" in warning.hint
    assert not load_text(text.format(" during timing")).diagnostics


def test_an_amended_clause_is_printed_where_the_old_one_was():
    pack = house(
        "troopers",
        'amend rule trench_warfare\n  on move during planning:\n    says "Room for {3}."\n    refuse if overfills(3)',
    )
    assert rule_text(pack, "trench_warfare").startswith("Room for 3. Leaving:")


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
        ("amend rule hot_pilot\n  change 3 to 2-3", "can become a range"),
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
