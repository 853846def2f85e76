"""What a game keeps when its rules are edited between missions."""

import json

import pytest

import rulecard
from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, write_log
from rulecard.publish.reports.reports import mission_report
from sample_games import EDITED, VOYAGE, typing
from support import pack_of, play, roll, signal, texts

SAGA = """
pack saga "Saga"
period mission starts at take_off
moment take_off says "you take off"
moment score says "you score"
scale medal: bronze < silver < gold
thing pilot, pilots
  kills: number, starts 0, lasts forever says "kills"
list pilots
  ann "Ann"
  bob "Bob"
fact medals: list of medal, starts [], lasts forever says "your medals"
fact diary: list of number, starts [], lasts forever says "your diary"
fact leader: pilot, starts ann, lasts forever says "the leader"
fact star: pilot, starts nothing, lasts forever says "the star"
fact purse: number, starts 0, lasts forever says "your purse"
option hard "Hard going"
  on score: lower purse by 1
rule scoring "Scoring"
  on score:
    set medals to medals + [bronze, gold]
    set diary to numbers(1, 1001)
    set leader to nothing
    set star to bob
    add 3 to kills of bob
    add 7 to purse
table loot "Loot" on 1d2
  1 "Sword"
    lasts forever
    remembers notches: number, starts 0 says "its notches"
    on score: add 2 to notches
  2 "Ring"
    lasts forever
    once on use: add 5 to purse
"""
FACTS = {"medals": ["bronze", "gold"], "diary": list(range(1, 1002)), "leader": None, "star": "bob", "purse": 7}
TAKE_OFF, STATE = signal("take_off"), {"op": "state"}


def edited(*swaps, more=""):
    """A game with something of each kind, about to take up the edited text."""
    first, text = Journal(pack_of(SAGA)), SAGA
    play(first, TAKE_OFF)
    play(first, roll("loot"), 1)
    play(first, signal("score"))
    play(first, {"op": "set", "facts": {"hard": True}})
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return read_log(write_log(first), pack_of(text + more)).journal


def set_aside(reply):
    return [each.removeprefix("Set aside: ") for each in reply["rules_changed"] if each.startswith("Set aside: ")]


def test_an_unrelated_edit_keeps_everything():
    journal = edited('"Ring"', '"Band"')
    assert set_aside(play(journal, TAKE_OFF)) == []
    assert journal.send(STATE)["facts"] == FACTS | {"hard": True}
    assert list(journal.state.memory.values()) == [{"notches": 2}]


def test_a_mission_ends_alike_whether_or_not_the_rules_were_edited():
    replies = []
    for text in (VOYAGE, EDITED):
        play(first := Journal(pack_of(VOYAGE)), roll("omens"), 1)
        replies.append(play(read_log(write_log(first), pack_of(text)).journal, signal("set_out")))
    assert texts(replies[0]) == texts(replies[1]) == ["Fair Wind lapses."]


def test_a_row_is_not_the_one_that_took_its_roll():
    nail = '1d3\n  1 "Nail"\n    lasts forever\n  2 "Sword"'
    journal = edited('2 "Ring"', '3 "Ring"', '1d2\n  1 "Sword"', nail, "add 2 to", "add 4 to")
    assert [(each["ref"], each["title"]) for each in play(journal, TAKE_OFF)["rules"]] == [("loot 2", "Sword")]


def test_rows_of_one_title_are_told_apart_by_what_they_do():
    twins = 'period p starts at go\nmoment go says "you go"\ntable t "T" on 1d2\n'
    potion = '  {} "Potion"\n    lasts forever\n    once on use: tell "{}"\n'.format
    first = Journal(pack_of(twins + potion(1, "heal") + potion(2, "die")))
    play(first, roll("t"), 1)
    journal = read_log(write_log(first), pack_of(twins + potion(1, "die") + potion(2, "heal"))).journal
    assert [each["ref"] for each in play(journal, signal("go"))["rules"]] == ["t 2"]


def test_renamed_things_keep_what_they_held():
    names = {"bronze": "copper", "bob": "rob", "kills": "wins", "purse": "cash", "pilot": "flier", "hard": "grim"}
    names |= {"notches": "nicks", "mission": "sortie", "take_off": "launch"}
    more = "".join(f"renamed {old} to {new}\n" for old, new in names.items()) + "renamed loot_1 to blade\n"
    swaps = [each for pair in names.items() for each in pair]
    journal = edited(*swaps, '"Bob"', '"Rob"', '1 "Sword"', '1 blade "Blade"', "Hard going", "Grim", more=more)
    reply, state = play(journal, signal("launch")), journal.send(STATE)
    assert (set_aside(reply), [each["name"] for each in reply["rules"]]) == ([], ["blade"])
    assert "Renamed: `purse` is now `cash`." in reply["rules_changed"]
    facts = [state["facts"][name] for name in ("medals", "star", "cash", "grim")]
    assert facts == [["copper", "gold"], "rob", 7, True]
    assert [each["wins"] for each in state["things"]["fliers"]] == [0, 3]
    assert (journal.place, list(journal.state.memory.values())) == ({"sortie": 2}, [{"nicks": 2}])


def test_an_old_renaming_is_not_done_again():
    journal = edited("purse", "cash", more="renamed purse to cash\n")
    play(journal, TAKE_OFF)
    text = SAGA.replace("purse", "cash") + "renamed purse to cash\nfact purse: number, starts 1, lasts forever\n"
    for version in (text, text.replace("Ring", "Band")):
        journal = read_log(write_log(journal), pack_of(version)).journal
        assert set_aside(play(journal, TAKE_OFF)) == []
        assert (journal.state.facts["cash"], journal.state.facts["purse"]) == (7, 1)


@pytest.mark.parametrize(
    ("swaps", "lost", "kept"),
    [
        (("bronze", "copper"), ["Bronze, from your medals: the rules no longer have it."], ["bronze", "gold"]),
        (('"Sword"', '"Nail"'), ["Sword (1): no row is known to be the one that was `loot_1`."], "active"),
        (("purse", "cash"), ["Your purse (7): there is no fact `purse`."], 7),
        (('0, lasts forever says "your p', '0 says "your p'), ["Your purse (7): it no longer lasts forever."], 7),
        (("hard", "grim", "Hard going", "Grim"), ["Hard going, switched on: there is no option `hard`."], True),
        (
            ("bob", "cat", "Bob", "Cat"),
            ["Bob, from the star: the rules no longer have it.", "Bob's kills (3): `bob` is no longer listed."],
            "bob",
        ),
    ],
)
def test_what_cannot_be_carried_is_named_and_stays_in_the_log(swaps, lost, kept):
    journal = edited(*swaps)
    before = write_log(journal)
    assert journal.send(TAKE_OFF | {"keep_all": True})["error"]["lost"] == lost
    assert write_log(journal) == before
    assert set_aside(play(journal, TAKE_OFF)) == lost
    again = read_log(write_log(journal)).journal
    assert json.loads(write_log(again).splitlines()[-1])["set_aside"][0]["value"] == kept
    assert lost[0].split(":")[0] in mission_report(again, "Saga", "bbcode", 2)
    again.send({"op": "undo"})
    assert again.send(STATE)["facts"] == FACTS | {"hard": True}


def test_play_changes_nothing_until_the_player_agrees():
    table = Companion(journal := edited("bronze", "copper", "take_off", "launch"))
    revision = journal.revision
    assert "Bronze, from your medals" in typing(table, "launch")
    assert [each["enter"] for each in table.screen()["question"]["answers"]] == ["yes", "no"]
    assert typing(table, "") == "Nothing was changed." and not table.screen()["question"]
    assert "Sword" in typing(table, "launch", "live") and journal.revision == revision
    assert "Set aside: Bronze" in typing(table, "launch", "y")
    assert journal.state.facts["medals"] == ("gold",)


def test_the_api_is_told_what_changed():
    game = rulecard.load_text(SAGA.replace("bronze", "copper")).restore(write_log(edited()))
    with pytest.raises(rulecard.Refused, match="Bronze") as raised:
        game.signal("take_off", keep_all=True)
    assert raised.value.code == "would-lose"
    changes = game.signal("take_off").rules_changed
    assert "Medal" in changes[-2] and changes[-1].startswith("Set aside: Bronze")
    assert game.signal("take_off").rules_changed == ()


def test_a_report_bears_a_start_under_new_rules_that_is_not_finished():
    journal = edited("score", "tally", more='rule omen "Omen"\n  on take_off: add 1d6 to purse\n')
    assert journal.send(TAKE_OFF)["question"]
    assert "You score" in mission_report(journal, "Saga", "markdown", "all")


def test_what_lasts_lets_go_of_a_thing_that_does_not():
    hiring = """
    moment hire says "you hire"
    fact wing: list of pilot, starts [ann], lasts forever says "the wing"
    fact motto: text, starts "pilot_1", lasts forever says "the motto"
    rule hiring "Hiring"
      on hire:
        let recruit be pilot(kills: 9)
        add recruit to pilots
        add recruit to wing
        set star to recruit
    """
    journal = Journal(pack_of(SAGA + hiring.replace("\n    ", "\n")))
    play(journal, signal("hire"))
    assert [journal.state.facts[name] for name in ("star", "wing")] == ["pilot_1", ("ann", "pilot_1")]
    play(journal, TAKE_OFF)
    assert [journal.state.facts[name] for name in ("star", "wing", "motto")] == [None, ("ann",), "pilot_1"]
