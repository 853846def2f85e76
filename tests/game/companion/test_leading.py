"""What a player is offered and asked, when he does only what he is offered."""

import pytest

from rulecard.game.companion.companion import Companion
from rulecard.game.journal.entries import standing
from rulecard.game.journal.journal import Journal
from sample_games import VOYAGE, table_of, typing
from support import bundled, pack_of, signal


def placed(table, place):
    return [each["word"] for each in table.offers()["commands"] if each["place"] == place]


def asked(table):
    return (table.screen()["question"] or {}).get("text")


def fly(table):
    """Each step to the end, with the usual answers, and the zone that it leaves the bomber in."""
    flown = []
    while step := table.offers()["step"]:
        typing(table, "next")
        while asked(table):
            typing(table, "")
        flown.append((step["title"].split()[0], table.journal.place["zone"]))
    return flown


def test_the_target_is_asked_for_once_and_the_turn_and_the_landing_follow():
    table = table_of("tft")
    typing(table, "next")
    assert asked(table) == "Which zone is the target in?"
    assert "less than 2" in typing(table, "1")
    typing(table, "3")
    over_target = [("Flak", 3), ("Bomb", 3), ("Turn", 3), ("Flak", 3)]
    assert fly(table) == [("Fly", 2), ("Fly", 3), *over_target, ("Fly", 2), ("Fly", 1), ("Land", 1)]
    assert (table.offers()["outcome"], placed(table, "next"), table.offers()["draw"]) == (
        "Came home.",
        ["mission"],
        None,
    )
    assert "The mission is over" in typing(table, "next")


@pytest.mark.parametrize(
    ("typed", "steps", "outcome"),
    [
        (["45", "", "11", "6 1"], [], "Did not come home."),
        (["45", "", "11", "1 1"], [("Fly", 2), ("Fly", 1), ("Land", 1)], "Turned back, and came home."),
        (["destroyed"], [], "Did not come home."),
    ],
)
def test_a_bomber_that_is_destroyed_or_turns_back_does_not_fly_on(typed, steps, outcome):
    table = table_of("tft")
    told = typing(table, "next 9", "next", "next", *typed)
    assert ("The mission is over" in told) == (not steps)
    assert (fly(table), table.offers()["outcome"]) == (steps, outcome)


ANSWERS = {
    "modifiers to your landing": "-1 -2",
    "How many fighters": "4",
    "How many hits": "2",
    "How badly": "serious",
    "open to repair": "yes",
    "marked (i)": "yes",
    "green": "yes",
    "one of 3 or more of the same type": "yes",
    "already fired": "yes",
    "low squadron": "yes",
    "instruments out": "yes",
    "ace gunner aboard": "yes",
    " an ace?": "yes",
}
"""What a player would say on a mission in which every event has its chance."""
EVENTS = [str(row.rolls[0].low) for row in bundled("tft").tables["events"].rows if row.name != "luck_package"]


@pytest.mark.parametrize(
    "roll", [*EVENTS, "66 1", "66 3", "66 5", *(f"table_a {n}" for n in (3, 4, 6, 7, 8, 10, 11, 12))]
)
def test_every_event_acts_for_one_who_does_only_what_he_is_offered(roll):
    table = Companion(Journal(bundled("tft"), seed=2), manner="touch")

    def do(line):
        assert all(style != "error" and "`" not in text for style, text in table.enter(line))
        while question := table.screen()["question"]:
            known = (answer for words, answer in ANSWERS.items() if words in question["text"])
            table.enter("roll" if question["dice"] else next(known, ""))

    do("/next 4")
    do("/next")
    do(roll)
    effects = table.journal.entry(table.journal.revision)["effects"]
    name = next(told["rule"] for told in effects if told["kind"] == "drawn" and told["rule"] != "luck_package")
    while table.offers()["step"]:
        for word in placed(table, "awaited"):
            do(word)
        for fact in table.offers()["facts"][:1]:
            do(fact["changes"][-1]["enter"])
        for token in filter(None, (each["enter"] for each in table.screen()["live"])):
            do(token)
        do("/next")
    done = [told for each in standing(table.journal.entries())[0] for told in each.outcome.get("effects", ())]
    if name == "postponed":
        assert sum(told.get("table") == "events" for told in done) > 1
    else:
        assert any(told["rule"] == name and told["kind"] not in ("drawn", "status") for told in done)


def test_only_what_a_live_rule_waits_for_is_unfolded():
    table = table_of("tft")
    typing(table, "next 5", "next")
    assert placed(table, "awaited") == placed(table, "now") == []
    typing(table, "36", "11", "table_a 12")
    assert placed(table, "awaited") == ["mechanical", "wave"]
    typing(table, "next")  # which makes the mechanical check itself
    assert placed(table, "awaited") == ["wave"]


def test_a_fact_that_an_event_waits_on_is_offered_with_its_value():
    table = table_of("tft")
    typing(table, "12", "", "", "56", "")
    formation, *engines = table.offers()["facts"]
    assert (formation["now"], formation["waiting"]) == ("At present, you are in formation.", ["Good Shepherds"])
    assert [each["now"] for each in engines] == [
        f"At present, engine no. {number} is running." for number in (1, 2, 3, 4)
    ]
    assert "Good Shepherds is in force" in typing(table, formation["changes"][0]["enter"])
    assert "Restart engine no. 3" in typing(table, engines[2]["changes"][0]["enter"])


def test_a_default_that_would_keep_an_event_from_acting_is_asked_for():
    table = table_of("tft")
    typing(table, "62", "", "24", "", "zone", "zone", "flak heavy")
    assert asked(table) == "Are you in the target zone?"
    assert "Flak Targeting Failure (62) did not act" in typing(table, "")
    assert "to medium" in typing(table, "flak heavy", "y")
    typing(table, "landing")
    assert asked(table) == "What are the modifiers to your landing roll?"
    assert "Remove −2 and −1" in typing(table, "-1 -2 +1")


def test_what_the_player_has_said_is_not_asked_again():
    table = table_of("tft")
    typing(table, "62", "", "24", "", "zone 3 not target")
    assert [typing(table, line).count("did not act") for line in ("flak heavy", "landing +1")] == [1, 1]


def test_a_script_that_knows_nothing_of_these_questions_sends_what_it_did():
    table = table_of("tft")
    typing(table, "62", "", "24", "", "", "zone", "flak heavy", "landing", "zone", "", "n")
    sent = [entry["request"] for entry in table.journal.entries() if entry["request"]["op"] not in ("roll", "answer")]
    moments = ["enter_zone", "flak", "landing", "enter_zone", "navigation"]
    assert sent == [signal(each, **({"level": "heavy"} if each == "flak" else {})) for each in moments]


def test_enter_takes_the_next_step_once_the_player_is_being_led():
    table = table_of("tft")
    typing(table, "next 5", "", "")
    assert (table.journal.place["zone"], table.screen()["enter"]) == (3, "Fly out one zone")


def test_a_mission_under_way_is_not_given_up_unasked():
    table = Companion(Journal(bundled("tft")), manner="keyboard")
    typing(table, "next 5", "", "mission")
    assert "not over" in asked(table)
    assert typing(table, "") == "Nothing was changed."
    assert "Mission 2" in typing(table, "mission", "y")


def test_back_takes_one_die_and_says_how_far_the_step_had_got():
    table = table_of("tft")
    typing(table, "21", "", "6 1 1")
    assert "nose gun jams" in typing(table, "back") and "right cheek" in asked(table)


def test_names_last_between_missions():
    table = table_of("tft")
    typing(table, "name bomber Lucky Penny", 'name tail "Joe Smith"', "zone", "mission")
    assert {"bomber_name: Lucky Penny", "tail_gunner: Joe Smith", "pilot: -"} < set(typing(table, "name").splitlines())


def test_with_no_sequence_the_next_period_leads():
    table = Companion(Journal(pack_of(VOYAGE)))
    assert (placed(table, "next"), placed(table, "now"), table.offers()["draw"]["word"]) == (
        ["dawn"],
        ["sail"],
        "omens",
    )


def test_a_packs_own_words_win_over_the_later_commands():
    table = Companion(Journal(pack_of('moment notes says "you sing"\nmoment backflip says "you jump"\n')))
    typing(table, "note", "back", "/note Encore", "/back")
    ops = [entry["request"].get("moment") or entry["request"]["op"] for entry in table.journal.entries()]
    assert ops == ["notes", "backflip", "note", "back"]


def test_an_unfinished_step_shows_the_zone_that_it_has_reached_and_says_it_once():
    table = table_of("tft")
    typing(table, "next 5", "base_events 10", "")
    assert typing(table, "next").startswith("Mission 1, zone 2. Step 2") and asked(table)
    assert table.screen()["where"] == "Mission 1, zone 2"
    assert "zone 2" not in typing(table, "1 1 1 1 1 1 1 1 1")
    typing(table, "back", "undo")
    assert table.screen()["where"] == "Mission 1, zone 1"


def test_what_is_amiss_with_a_listed_thing_stays_in_view_and_can_be_put_right():
    table = table_of("tft")
    typing(table, "21", "", "6 1")
    assert table.screen()["standing"] == ["The nose gun is jammed"]
    typing(table, "1 1 1 1 1 1 6", "set pilot wound light")
    jams = ["The nose gun is jammed", "The tail position is jammed"]
    assert table.screen()["standing"] == [*jams, "The pilot is lightly wounded"]
    keys = {key["label"]: key["enter"] for each in table.offers()["turns"] for key in each["changes"]}
    typing(table, keys["The nose gun is cleared"])
    assert jams[0] not in table.screen()["standing"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["13", "n"], "Ignore Friendly Fire, because you are out of formation."),
        (["13", "y", "in_formation no", "wave 2"], "Friendly Fire lapses, because you are out of formation."),
        (["21", "y"], "It leads to another roll, because you are below 10,000 ft."),
        (["36", "36"], "It leads to another roll, because it has come up before."),
    ],
)
def test_an_event_that_is_passed_over_says_why(typed, said):
    assert said in typing(table_of("tft"), *typed)


def offered_changes(table):
    return {change["label"]: each["waiting"] for each in table.offers()["facts"] for change in each["changes"]}


def test_an_answer_that_a_waiting_event_will_go_by_can_be_changed():
    table = table_of("tft")
    typing(table, "next 9", "13", "yes")
    assert offered_changes(table) == {"You drop out of formation": ["Friendly Fire"]}


def test_the_way_back_into_formation_is_offered_though_no_event_waits_for_it():
    table = table_of("tft")
    typing(table, "next 9", "/set in_formation no", "/set low_squadron yes")
    assert offered_changes(table) == {"You are back in formation": []}
    typing(table, "/set in_formation yes")
    assert offered_changes(table) == {}


def at_the_table(*typed):
    table = Companion(Journal(bundled("tft"), seed=1), manner="touch")
    typing(table, "next", "9", *typed)
    return table


def statuses(table):
    return {each["name"]: each["status"] for each in table.screen()["live"]}


def test_an_answer_from_an_earlier_zone_is_checked_before_an_event_goes_by_it():
    table = at_the_table("/set in_formation yes", "next", "45")
    assert asked(table) == "Are you in formation?"
    assert "Table A" in typing(table, "no", "3")
    assert statuses(table) == {"one_more_fighter": "waiting"}


def test_so_is_one_from_this_zone():
    assert asked(at_the_table("next", "/set in_formation yes", "36", "12")) == "Are you in formation?"


def test_one_that_has_just_been_given_is_not():
    assert "2D6" in asked(at_the_table("next", "/set in_formation yes", "45"))


def test_an_answer_that_still_holds_leaves_the_draw_as_it_was():
    table = at_the_table("/set in_formation yes", "next", "45")
    revision = table.journal.revision
    assert "Mid-Air Close Call" in typing(table, "yes")
    assert table.journal.revision == revision and "2D6" in asked(table)


def test_a_wound_that_was_never_reported_is_asked_about():
    table = at_the_table("next", "16")
    assert asked(table) == "How is the bombardier?"
    typing(table, "serious", "yes")
    assert "wounded" in placed(table, "awaited")
    assert "lapses, because the bombardier is unfit" in typing(table, "accuracy")


@pytest.mark.parametrize(
    ("roll", "question", "which", "told"),
    [
        ("56", "Is there already a stopped engine that has not burned?", "engine_3", "Restart engine no. 3"),
        ("42", "Is there already a seriously wounded crewman?", "copilot", "The copilot stays at his post"),
    ],
)
def test_what_an_event_waits_for_may_have_happened_already(roll, question, which, told):
    table = at_the_table("next", roll)
    assert asked(table) == question
    assert told in typing(table, "yes", which)
    assert not asked(table)


def test_a_script_is_asked_nothing_that_the_first_release_did_not_ask():
    table = table_of("tft")
    typing(table, "42")
    assert not asked(table) and statuses(table) == {"true_grit": "waiting"}


def test_the_flaks_hits_are_asked_for_only_when_an_event_goes_by_them():
    assert not asked(at_the_table("next", "hits"))
    assert asked(at_the_table("next", "46", "yes", "hits")) == "How many hits are there?"
