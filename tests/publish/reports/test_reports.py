import re

import pytest
from markdown_it import MarkdownIt

from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from rulecard.publish.reports.account import Account
from rulecard.publish.reports.reports import FORMS, NoSuchMission, group_report, mission_report
from sample_games import MINED, VOYAGE, table_of, typing
from support import pack_of


@pytest.fixture(scope="module")
def penny():
    table = table_of("tft")
    typing(table, "mission", "zone", "36", "45", "undo", "flak", "undo", "zone", "wave 3", "4", "table_a 7")
    typing(table, "gm grant 23 # lost a bet", "3 3", "zone", "mission", "zone", "22", "mission")
    return table.journal


def test_a_mission_goes_zone_by_zone(penny):
    chapter = Account(penny, None).chapter(1)
    assert [(part.heading, [step.text for step in part.steps]) for part in chapter.parts] == [
        (
            "Zone 2",
            ["Variant Random Events, 36: Chicken Dance.", "Taken back: Roll on Variant Random Events, with dice 45."],
        ),
        ("Zone 3", ["A wave appears: count 3.", "Table A, 7: Empty Sky.", "Grant Engine Failure (23)."]),
        ("Zone 4", ["You enter a zone."]),
    ]
    assert "[1D6 = 4]" in chapter.parts[1].steps[0].lines[0].text
    assert chapter.parts[2].steps[0].lines[-1] == ("lapsed", "Empty Sky lapses.")
    assert [step.override for step in chapter.overrides] == ["Game master's override: lost a bet"]
    assert (chapter.reached, chapter.undone, chapter.typed_rolls) == ("Mission 1, zone 4", 2, 4)
    assert chapter.standing == ["Engine no. 2 is stopped."]


def test_the_latest_mission_is_the_last_in_which_something_happened(penny):
    def headings(mission):
        return re.findall("^# (.*)", mission_report(penny, "Penny", "markdown", mission), re.MULTILINE)

    assert headings(None) == ["Penny: Mission 2"]
    assert headings("all") == [f"Penny: Mission {number}" for number in (1, 2, 3)]
    with pytest.raises(NoSuchMission, match="its last is mission 3"):
        headings(4)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_tells_the_whole_story(penny, form):
    report = mission_report(penny, "Penny", form, 1)
    told = ["Zone 2", "Chicken Dance", "Taken back", "Zone 3", "Remove 2 fighters", "lost a bet", "Zone 4", "Summary"]
    assert sorted(told, key=report.index) == told
    summary = group_report({"Penny": penny, "Belle": table_of("tft").journal}, "Group", form, 2)
    assert "Mission 2, zone 2" in summary and "Rabbit" in summary and "Not there yet: Belle" in summary
    assert "lost a bet" in group_report({"Penny": penny}, "Group", form, 1)


@pytest.mark.parametrize("form", FORMS)
def test_a_new_game_an_open_question_and_a_bare_table_can_be_reported(form):
    table = Companion(Journal(pack_of('table weather "Weather" on 1d6\n  1-6 "Rain"\n')))
    assert "Nothing has happened yet" in mission_report(table.journal, "Walk", form)
    typing(table, "2", "weather")
    report = mission_report(table.journal, "Walk", form)
    assert "Weather, 2: Rain." in report and "Not finished. Roll 1D6 on Weather." in report


@pytest.fixture(scope="module")
def fleet():
    home, lost = table_of("tft"), table_of("tft")
    typing(home, "name bomber Lucky Penny", "name pilot Jo March", "next 4", "next", "next", "next", "62", "")
    typing(home, "next", "heavy", "wounded pilot serious", "note Cold.\nVery cold.", *["next"] * 7, "")
    typing(lost, "next 4", "next", "45", "", "11", "3 5", "back", "6")
    return {"Penny": home.journal, "Belle": lost.journal}


def test_a_report_tells_what_happened_in_the_players_names_and_not_the_rules_words(fleet):
    chapter = Account(fleet["Penny"], None).chapter(1)
    assert [part.heading for part in chapter.parts] == [
        "Zone 1",
        "Zone 2 to zone 3",
        "Zone 4",
        "Zone 3 to zone 2",
        "Zone 1",
    ]
    report = mission_report(fleet["Penny"], "Penny", "markdown")
    assert report.startswith("# Penny (Lucky Penny): Mission 1") and "**Came home.**" in report
    assert "Jo March (pilot) is seriously wounded." in report and "- > Cold.\n  >\n  > Very cold." in report
    assert "1 level lighter, to medium" in report
    assert not any(words in report for words in ("The next time", "used up", "name is", "Step "))


def test_each_roll_stands_beside_what_it_decided(fleet):
    taken_back, close_call = Account(fleet["Belle"], None).chapter(1).parts[1].steps
    assert taken_back.text.endswith("with dice 5.")
    assert [text for _, text in close_call.lines if "D6" in text] == [
        "You drop out for good in a steep dive: lose your bombs, and roll 1D6 for each wing "
        "(any 6: bail out on Table 7-4; otherwise, abort). [2D6 = 11]",
        "Rolled 3 on 1D6 for the left wing.",
        "The bomber is destroyed. [1D6 = 6]",
    ]


@pytest.mark.parametrize("form", FORMS)
def test_the_group_table_shows_who_came_home(fleet, form):
    assert re.search("Lucky Penny.*Came home.*Belle.*Did not come home", group_report(fleet, "Group", form), re.DOTALL)


def test_a_battle_is_told_without_the_referees_bookkeeping():
    table = table_of("troopers")
    typing(table, *MINED, "gm set c1 place 3a7", "move 3a7 3a8")
    report = mission_report(table.journal, "Duel", "markdown")
    assert "**A wins.**" in report and "A lays a mine." in report and "reaches 3-A8" in report
    assert not any(words in report for words in ("uses 1 move", "fewer to lay", "home board", "phase"))


def test_users_text_stays_text():
    markup = "<img src=x> [url=x]a[/url] *b* [c](d) | {{ 7 * 7 }}"
    table = Companion(Journal(pack_of(VOYAGE.replace("Charm", markup).replace('"Voyage"', f'"{markup}"'))))
    typing(table, f"gm 3 # {markup}", "use", f"note {markup}")
    for report in (mission_report, lambda game, name, form: group_report({name: game}, name, form)):
        markdown, bbcode, html = (report(table.journal, markup, form) for form in FORMS)
        for page in (html, MarkdownIt("commonmark").enable("table").render(markdown)):
            assert page.count(markup.replace("<", "&lt;").replace(">", "&gt;")) == page.count("src=x") >= 4
        assert set(re.findall(r"\[/?(\w+)", bbcode)) == {"b", "u", "i"}


def test_a_report_shows_only_the_secrets_of_its_reader():
    table = table_of("troopers")
    typing(table, *MINED[:3], "mine 2b8", "undo", *MINED[3:], "gm set mine_2 place 2g6")

    def mines(player):
        return set(re.findall("2-[A-H][0-9]", mission_report(table.journal, "Duel", "markdown", player=player).upper()))

    assert (mines(None), mines("a"), mines("b")) == (set(), {"2-C1", "2-H7"}, {"2-A2"})
    assert mines("") == {"2-C1", "2-H7", "2-A2", "2-G6"}
    assert "2-" not in group_report({"Duel": table.journal}, "Club", "markdown")
