"""What Datasworn says of duplicates and matches, in play and on the way out again."""

import json
from fractions import Fraction

import pytest

from exchange.test_export import content, exported
from rulecard.analysis.odds import row_chances
from rulecard.exchange.importing import import_text
from rulecard.wording.entries import entry_of
from support import game_of, pack_of, play, roll


def oracle(name, dice, *rows, **rest):
    own = [{"min": low, "max": high, "text": text, **dict(*more)} for low, high, text, *more in rows]
    return {"name": name, "dice": dice, "rows": own, **rest}


def rolls(times, **rest):
    return {"oracle_rolls": [{"number_of_rolls": times, "auto": True, **rest}]}


def imported(**oracles):
    done = import_text(json.dumps({"_id": "club", "oracles": oracles}))
    assert done.ok and not done.checked, done.diagnostics
    return done


def sent_out(done, name):
    return json.loads(content(pack_of(done.rules), "datasworn"))["oracles"]["tables"]["contents"][name]


def drawn(done, table, *faces):
    reply = play(game_of(done.rules), roll(table), *faces)
    assert reply["question"] is None
    return sorted(each["title"] for each in reply["rules"])


SIGHTS = [(1, 2, "Gull"), (3, 3, "Seal"), (4, 4, "Whale")]
SEA = oracle("Sea", "1d6", *SIGHTS, (5, 5, "Twice", rolls(2)), (6, 6, "Thrice", rolls(3, duplicates="reroll")))


@pytest.mark.parametrize(
    ("faces", "titles"),
    [
        ([5, 1, 3], ["Gull", "Seal", "Twice"]),
        ([5, 1, 2, 1, 4], ["Gull", "Twice", "Whale"]),
        ([6, 3, 4, 3, 4, 2], ["Gull", "Seal", "Thrice", "Whale"]),
        # The inner pair may repeat an outer result. After it, the outer rolls still remember their own.
        ([6, 3, 5, 3, 4, 3, 5, 1], ["Gull", "Seal", "Seal", "Thrice", "Twice", "Whale"]),
    ],
)
def test_a_duplicate_is_rolled_again(faces, titles):
    done = imported(sea=SEA)
    assert drawn(done, "sea", *faces) == titles and not done.notes


def test_a_later_roll_may_repeat_any_result():
    game = game_of(imported(sea=SEA).rules)
    play(game, roll("sea"), 5, 1, 3)
    assert play(game, roll("sea"), 1)["question"] is None
    assert play(game, roll("sea"), 5, 3, 1)["question"] is None


@pytest.mark.parametrize("title", ["Sea", "Zone 2", "The two {seas}"])
def test_different_results_from_another_table_go_out_as_they_came(title):
    day = oracle("Day", "1d1", (1, 1, "Busy", rolls(2, oracle="club/oracles/sea")))
    done = imported(day=day, sea=oracle(title, "1d4", *SIGHTS))
    assert drawn(done, "day", 1, 3, 3, 4) == ["Busy", "Seal", "Whale"]
    (further,) = sent_out(done, "day")["rows"][0]["oracle_rolls"]
    assert (further["duplicates"], further["number_of_rolls"], further["auto"]) == ("reroll", 2, True)
    assert not any("oracle_rolls" in row for row in sent_out(done, "sea")["rows"])


def test_duplicates_that_are_kept_stay_so():
    done = imported(sea=oracle("Sea", "1d5", *SIGHTS, (5, 5, "Twice", rolls(2, duplicates="keep"))))
    assert drawn(done, "sea", 5, 3, 3) == ["Seal", "Seal", "Twice"]
    assert [each["duplicates"] for each in sent_out(done, "sea")["rows"][-1]["oracle_rolls"]] == ["keep", "keep"]


def test_more_different_results_than_a_table_can_give_are_only_a_note():
    day = oracle("Day", "1d1", (1, 1, "Busy", rolls(4, oracle="club/oracles/sea")))
    done = imported(day=day, sea=oracle("Sea", "1d4", *SIGHTS))
    assert drawn(done, "day", 1, 3, 3, 3, 3) == ["Busy", *["Seal"] * 4]
    assert "kept only as a note" in done.notes[0].message


ASK = oracle(
    "Ask", "1d100", (1, 10, "Never"), (11, 11, "Eleven"), (12, 40, "No"), (41, 100, "Yes"), match={"text": "A twist."}
)


def test_a_match_is_a_footnote_on_the_doubles():
    pack = pack_of((done := imported(ask=ASK)).rules)
    chances = {entry_of(pack, row).title: chance * 100 for row, chance in row_chances(pack.tables["ask"])}
    # 22 and 33 are a No. 44, 55, 66, 77, 88, 99 and 00 are a Yes.
    assert chances == {"Never": Fraction(10), "Eleven†": 1, "No": 27, "No†": 2, "Yes": 53, "Yes†": 7}
    for face, is_match in ((33, True), (34, False), (100, True)):
        assert ("A twist" in play(game_of(done.rules), roll("ask"), face)["effects"][0]["text"]) == is_match
    assert not done.notes


def test_a_match_goes_out_as_it_came():
    out = sent_out(imported(ask=ASK), "ask")
    assert (out["rows"], out["match"], "description" in out) == (ASK["rows"], ASK["match"], False)
    assert "repeated" not in " ".join(exported(pack_of(imported(ask=ASK).rules), "datasworn").losses)


def test_a_footnote_on_only_some_doubles_is_no_match():
    rules = 'table ask on 1d100\n  11, 22 "Odd"*\n  1-10, 12-21, 23-100 "Plain"\n  footnote * "A twist."'
    assert b'"match"' not in content(pack_of(rules), "datasworn")
