import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulecard.engine.seeded import SeededDice
from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, write_log
from rulecard.language.loading import load
from sample_games import EDITED, VOYAGE, table_of, typing
from support import bundled, pack_of, signal


def requests(table):
    return [entry["request"] for entry in table.journal.entries()]


def live(table):
    return {each["name"]: each for each in table.screen()["live"]}


@pytest.mark.parametrize(
    ("typed", "moment", "data"),
    [
        ("zone", "enter_zone", {}),
        ("  ZONE 5 Target ", "enter_zone", {"zone": 5, "target": True}),
        ("z 5 not target home", "enter_zone", {"zone": 5, "target": False, "leg": "home"}),
        ("enter zone to target", "enter_zone", {"leg": "to_target"}),
        ("wave 3", "wave", {"count": 3}),
        ("wave count=2, marked", "wave", {"count": 2, "marked_i_or_j": True}),
        ("waves 2", "waves_rolled", {"waves": 2}),
        ("roll waves +1", "roll_waves", {"modifier": 1}),
        ("flak heavy", "flak", {"level": "heavy"}),
        ("fl h rolls 4", "flak", {"level": "heavy", "rolls": 4}),
        ("landing -1, −2 +1", "landing", {"modifiers": [-1, -2, 1]}),
        ("wounded tail gunner ser", "wounded", {"casualty": "tail_gunner", "severity": "serious"}),
        ("wounded light pilot", "wounded", {"casualty": "pilot", "severity": "light"}),
        (
            "wave fighters green high, “FW 190” ace",
            "wave",
            {"fighters": [{"pilot": "green", "height": "high"}, {"model": "FW 190", "pilot": "ace"}]},
        ),
    ],
)
def test_a_moment_as_people_type_it(typed, moment, data):
    table = table_of("tft")
    table.enter(typed)
    assert requests(table) == [signal(moment, **data)]


@pytest.mark.parametrize(
    ("typed", "facts"),
    [
        ("in_formation no", {"in_formation": False}),
        ("in formation", {"in_formation": True}),
        ("set not in_formation low_squadron y", {"in_formation": False, "low_squadron": True}),
        ("set mode solitaire", {"mode": "solitaire"}),
        ("set in_formation ?", {"in_formation": None}),
        ("set engine 2 running no", {"engine_2.running": False}),
        ("set engine_2.running no", {"engine_2.running": False}),
        ("set tail gunner serious", {"tail_gunner.wound": "serious"}),
        ("set tail jammed", {"tail.jammed": True}),
    ],
)
def test_facts_as_people_type_them(typed, facts):
    table = table_of("tft")
    table.enter(typed)
    assert requests(table) == [{"op": "set", "facts": facts}]


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("zome", "Did you mean `zone`?"),
        ("flak hevy", "Did you mean `heavy`?"),
        ("wa 3", "could be `waves` or `wave`"),
        ("wave 3 4", "no place for `4`"),
        ("flak rolls many", "type a number"),
        ("47", "can't give 47"),
        ("table_a 4 7", "can't give 4 7"),
        ("roll nowhere", "neither a table nor dice"),
        ("use", "no token"),
        ("undo", "nothing to undo"),
        ("undo 3", "one step at a time"),
        ("set", "`set FACT VALUE`"),
        ("gm", "before any command"),
        ("gm grant 99", "a row's roll"),
        ("why nobody", "no rule `nobody`"),
        ("x" * 3_000, "limit"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(typed, told):
    table = table_of("tft")
    [(style, text)] = table.enter(typed)
    assert (style, table.journal.revision) == ("error", 0)
    assert told in text


@pytest.mark.parametrize("typed", [["table_a 7"], ["table a 4 3"], ["table_a", "4+3"], ["roll table_a 3,4"]])
def test_dice_as_people_type_them(typed):
    assert "Table A, 7: Empty Sky." in typing(table_of("tft"), *typed)


def test_it_never_rolls_unasked_and_undo_buys_no_new_roll():
    table = table_of("tft", seed=5)
    typing(table, "luck", "")
    assert table.journal.revision == 1
    first = typing(table, "roll")
    assert f"Luck Package, {SeededDice(5)(1, 6, 0)[0]}:" in first
    typing(table, "undo")
    assert typing(table, "roll luck") == first


def test_several_rolls_on_a_line_and_each_effect_told_once():
    table = table_of("tft")
    told = typing(table, "21", "", "1 1 6", "1 1 1 1 1 1 5")
    assert (told.count("gun jams"), told.count("Extreme Cold."), told.count("Rolled 1 ")) == (1, 1, 8)
    assert "right cheek gun jams" in told and "Not needed: 5." in told


def test_it_asks_only_for_what_a_live_rule_needs_and_enter_takes_the_usual_case():
    table = table_of("tft")
    assert typing(table, "escorts") == "Nothing to do."
    typing(table, "table_a 11", "51", "escorts")
    question = table.screen()["question"]
    assert [each["label"] for each in question["answers"] if each["usual"]] == ["fair"]
    assert "or `undo`" in typing(table, "splendid").lower()
    assert "to poor" in typing(table, "")


def test_a_row_is_chosen_by_its_roll():
    table = table_of("tft")
    typing(table, "table_a 5")
    assert {"22", "luck_1"} < {each["enter"] for each in table.screen()["question"]["answers"]}
    assert "Rabbit's Foot" in typing(table, "22")


def test_what_to_do_comes_in_order_then_the_total_and_what_lapsed_comes_last():
    table = table_of("tft")
    typing(table, "36", "table_a 3")
    lines = table.enter("wave 4") + table.enter("6")
    assert [text.partition(":")[0] for style, text in lines if style == "do"] == ["One More Fighter", "Chicken Dance"]
    assert lines[-1] == ("result", "Number of fighters: 2.")
    typing(table, "table_a 7", "43")
    assert [style for style, _ in table.enter("zone")] == ["heading", "news", "lapsed"]


def test_an_event_that_finds_the_slots_full_says_why_it_is_not_held():
    table = table_of("tft")
    typing(table, "zone")
    assert "can't be held" not in typing(table, "46", "no")
    typing(table, "zone", "62", "yes", "24", "yes")
    assert "It can't be held: you hold 2 already" in typing(table, "46")


def test_the_offer_to_hold_names_a_last_chance_as_the_card_does():
    table = table_of("tft")
    typing(table, "zone", "32")
    assert "its last chance is as the next zone starts" in table.screen()["question"]["text"]


def test_each_live_rule_says_what_it_waits_for():
    table = table_of("tft")
    typing(table, "12", "", "", "42", "36", "22", "table_a 7", "luck 1", "zone", "luck 1", "43", "zone", "table_a 7")
    rules = live(table)
    assert {name: (each["status"], each["cues"], each["count"]) for name, each in rules.items()} == {
        "good_shepherds": ("held", ["in_formation"], 1),
        "true_grit": ("waiting", ["wounded"], 1),
        "chicken_dance": ("waiting", ["wave"], 1),
        "empty_sky": ("waiting", ["wave"], 1),
        "german_shadow": ("active", ["roll_waves"], 1),
        "rabbits_foot": ("token", ["use 22"], 1),
        "lady_luck": ("token", ["use luck 1"], 2),
    }
    assert "out of formation" in rules["good_shepherds"]["waits"]
    assert rules["lady_luck"]["waits"] == "redo any one roll"
    assert rules["empty_sky"]["limit"] == rules["german_shadow"]["limit"] == "this zone only"
    typing(table, "wounded pilot serious")
    assert live(table)["true_grit"]["limit"] == "this zone and 3 more"
    assert "`use lady_luck`" in typing(table, "use")
    assert "Lady Luck" in typing(table, "use lady") and live(table)["lady_luck"]["count"] == 1


def test_why_shows_dice_clause_source_line_and_ruling():
    loaded = load("tft")
    table = Companion(Journal(loaded.pack), {file: source.text for file, source in loaded.sources.items()})
    told = typing(table, "36", "wave 3", "5", "why")
    lines = loaded.sources["tft/events.rules"].text.splitlines()
    [(number, line)] = [(at, text.strip()) for at, text in enumerate(lines, 1) if "half of 1d6 fighters" in text]
    assert "Dice: 1D6 = 5" in told and f"tft/events.rules:{number}: {line}" in told
    assert "Clause of Chicken Dance: The next time a wave appears" in told
    assert "Only the fighter in the sun." in typing(table, "33", "why sun")
    assert "D66 = 33" in typing(table, "why 33")
    assert "Flak Targeting Failure (62) did not act" in typing(table, "62", "", "flak heavy", "why")


def test_why_does_not_quote_text_that_has_been_edited_since():
    first = Companion(Journal(pack_of(VOYAGE)))
    typing(first, "1", "sail 1")
    table = Companion(read_log(write_log(first.journal), pack_of(EDITED)).journal, {"rules.rules": EDITED})
    assert "gain 2 knots" in (told := typing(table, "why")) and "add 5" not in told


def test_an_override_is_recorded_with_its_reason_and_the_next_step_is_not():
    table = table_of("tft")
    assert "override" in typing(table, "gm grant experte # lost a bet")
    typing(table, "gm withdraw 55", "gm zone 4", "zone")
    assert [each.get("override") for each in requests(table)] == ["lost a bet", "", "", None]


def test_a_game_taken_up_in_mid_question_says_how_far_it_had_got():
    table = table_of("tft")
    typing(table, "66")
    again = Companion(read_log(write_log(table.journal)).journal)
    assert again.begin() == [("drawn", "Variant Random Events, 66: Luck Package.")]
    assert again.screen()["question"]["dice"] == {"count": 1, "sides": 6}


def test_an_answer_is_not_given_to_a_question_that_came_from_elsewhere():
    here = table_of("tft")
    typing(here, "luck")
    typing(Companion(here.journal), "undo", "table_a")
    assert "played on elsewhere" in typing(here, "3")
    assert "Table A, 3" in typing(here, "3")


def test_a_packs_words_win_and_a_slash_reaches_the_companions():
    table = Companion(Journal(pack_of('moment undo says "a knot is undone"\nmoment u says "you turn"\n')))
    typing(table, "undo", "u", "/undo")
    assert requests(table) == [signal("undo"), signal("u"), {"op": "undo"}]


def test_completion():
    table = table_of("tft")
    assert {"wave", "waves"} == set(table.completions("wa"))
    assert list(table.completions("flak h")) == ["heavy"]
    assert list(table.completions("set engine_2 r")) == ["running"]
    assert "experte" in table.completions("gm grant ")
    typing(table, "22", "luck")
    assert list(table.completions("use ")) == ["rabbits_foot"]
    assert set(table.completions("r")) == {"roll", "redo"}


def test_rolling_all_on_a_table_that_has_run_out_names_the_limit_at_once():
    pack = pack_of('table events on 1d2\n  on repeat: roll events instead\n  1 "Thaw"\n  2 "Purge"')
    table = Companion(Journal(pack, seed=1))
    typing(table, "1", "2", "1")
    before = table.journal.revision
    [(style, text)] = table.enter("roll all")
    assert style == "error" and "limit of 200 chained rolls" in text
    assert table.journal.revision == before


@pytest.mark.parametrize("name", ["tft", "troopers", "patrol"])
def test_every_command_has_help(name):
    table = table_of(name)
    overview = typing(table, "help")
    assert all(each["word"] in overview for each in table.screen()["commands"])
    for word in table.completions(""):
        [(style, text), *_] = table.enter(f"help {word}")
        assert style != "error" and text.startswith(word)


WORDS = (
    'zone wave flak gm set use why roll all undo redo show help as live board a b 1 3 36 66 -1 y no ? , # " / . \x1b ²'
)
WORDS += " setup ready move attack mine enlist done c1 2c4 a1 a2 medic fighters pilot engine_1 grant withdraw luck ٣"


@pytest.mark.parametrize("name", ["tft", "troopers", "patrol"])
@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS.split(" ")), max_size=3).map(" ".join), min_size=10, max_size=30))
def test_nothing_typed_breaks_it(name, typed):
    table = Companion(Journal(bundled(name), seed=1))
    for text in ["setup", *typed]:
        table.completions(text)
        assert all(line.text for line in table.enter(text))
    assert json.loads(json.dumps(table.screen()))["where"]


def test_quiet_bookkeeping_is_not_read_out():
    facts = "fact tally: number, starts 0, quiet\nfact score: number, starts 0\nmoment goal\n"
    table = Companion(Journal(pack_of(f"{facts}rule r\n  on goal:\n    add 1 to tally\n    add 1 to score")))
    said = typing(table, "goal")
    assert "score" in said and "tally" not in said and table.journal.state.facts["tally"] == 1


def test_show_leaves_out_a_field_whose_text_is_empty():
    shown = typing(Companion(Journal(bundled("tft"))), "show crew")
    assert "the pilot: wound unhurt" in shown and "full name" not in shown
