import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulecard.engine.seeded import SeededDice
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import LogError, read_log, read_logs, write_log
from sample_games import HIDING, REQUESTS, VOYAGE, answer
from support import bundled, pack_of, play, roll, signal

STATE = {"op": "state"}


@pytest.fixture(scope="module")
def log():
    """Lines 1 to 3 are the heading, the rules and entry 0."""
    journal = Journal(pack_of(VOYAGE), seed=4)
    play(journal, roll("omens"), 1)
    play(journal, signal("sail", knots=4))
    journal.send(roll("omens"))
    journal.send({"op": "throw"})
    return write_log(journal, "Ægir")


def changed(log, number, change):
    lines = log.splitlines()
    change(body := json.loads(lines[number - 1]))
    return "\n".join([*lines[: number - 1], json.dumps(body), *lines[number:]])


def fault(text):
    with pytest.raises(LogError) as caught:
        read_logs(text)
    return caught.value.code, caught.value.line


@settings(max_examples=15)
@given(st.lists(REQUESTS | st.sampled_from([{"op": "redo"}, {"op": "throw"}]), max_size=30), st.booleans())
def test_a_log_restores_the_game_and_is_written_again_the_same(requests, rolls):
    journal = Journal(bundled("tft"), SeededDice(2**63 + 1) if rolls else None, seed=3)
    for request in requests:
        journal.send(request)
    restored = read_log(text := write_log(journal, "One"))
    assert write_log(restored.journal, restored.name) == text
    assert (restored.journal.rolls, restored.journal.seed, restored.reworded) == (rolls, journal.seed, ())
    for request in (STATE, {"op": "undo"}, {"op": "undo"}, {"op": "redo"}):
        assert restored.journal.send(request) == journal.send(request)


def test_dice_from_any_source_are_restored_without_it():
    journal = Journal(pack_of(VOYAGE), lambda count, sides, position: [5] * count)
    assert journal.send(roll("omens"))["question"]["name"] == "calm"
    reply = read_log(write_log(journal)).journal.send(answer(False))
    assert [each["text"] for each in reply["effects"]] == ["Omens, 5: Squall.", "Reef the sails."]


def test_a_change_of_seed_is_in_the_log():
    journal = Journal(pack_of(VOYAGE), SeededDice(1))
    play(journal, {"op": "set", "facts": {"calm": True}})
    play(journal, roll("omens"))
    journal.dice = SeededDice(2)
    play(journal, roll("omens"))
    assert [entry.get("reseeded") for entry in read_log(write_log(journal)).journal.entries()] == [None, None, True]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n" + text.replace("\n", " \n\n"),
        str.rstrip,
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(log, saved):
    assert write_log(read_log(saved(log)).journal, "Ægir") == log


@pytest.mark.parametrize(
    ("line", "change"),
    [
        (5, lambda entry: entry["request"].update(value=3)),
        (5, lambda entry: entry["request"].update(value=7)),
        (5, lambda entry: entry["effects"].pop()),
        (5, lambda entry: entry["effects"][0].pop("kind")),
        (6, lambda entry: entry["effects"][0].update(after=9)),
        (6, lambda entry: entry["data"].update(knots=9)),
        (6, lambda entry: entry.update(request=STATE)),
        (8, lambda entry: entry.update(thrown=[entry["thrown"][0] % 6 + 1])),
    ],
)
def test_a_log_that_was_tampered_with_does_not_hold(log, line, change):
    assert fault(changed(log, line, change)) == ("does-not-hold", line)


def test_a_log_does_not_hold_under_other_rules(log):
    assert fault(log.replace('"value":2}', '"value":3}', 1)) == ("does-not-hold", 6)


def test_other_words_are_pointed_out_and_not_believed(log):
    read = read_log(changed(log, 6, lambda entry: entry["effects"][0].update(text="Gain 20 knots.")))
    assert read.reworded == (6,)
    assert read.journal.entry(3)["effects"][0]["text"] == "Gain 2 knots."


def test_a_damaged_log_is_refused_at_its_line(log):
    lines = log.splitlines(keepends=True)
    assert fault("") == ("bad-log", 0)
    assert fault("a,b\n1,2\n") == fault("[1]") == fault('{"format": 1}') == ("bad-log", 1)
    assert fault(log[:-20]) == ("bad-log", 8)
    assert fault("".join(lines[:-1]))[0] == "bad-log"
    assert fault("".join(lines[:4] + lines[5:])) == ("bad-log", 5)
    assert fault(log + lines[-1]) == ("bad-log", 9)
    assert fault(lines[0] + "".join(lines[2:])) == ("bad-log", 2)
    assert fault(changed(log, 2, lambda line: line["rules"]["declarations"].pop(0))) == ("bad-log", 2)
    assert fault(changed(log, 1, lambda line: line.update(format=3))) == ("newer-format", 1)
    assert fault(changed(log, 2, lambda line: line["rules"].update(format=99))) == ("newer-format", 2)


@settings(max_examples=150)
@given(st.data())
def test_no_change_to_a_log_gives_anything_but_a_game_or_a_log_error(log, data):
    def spoil(body):
        key = data.draw(st.sampled_from([*body, "dice", "seed", "rules", "rules_changed", "seeded"]))
        body[key] = data.draw(st.sampled_from([None, 1, -1, "x", [], [[]], [["x"]], [{}], {}, {"op": "undo"}, True]))

    try:
        [read] = read_logs(changed(log, data.draw(st.integers(1, 8)), spoil))
    except LogError as error:
        assert error.line
    else:
        assert read.journal.state == read_log(log).journal.state


def test_a_file_may_hold_several_games(log):
    assert [each.name for each in read_logs(log + log.replace("\\u00c6gir", "Ran"))] == ["Ægir", "Ran"]
    with pytest.raises(LogError, match="holds 2 games"):
        read_log(log + log)
    with pytest.raises(LogError, match="a game of Voyage, not of Hiding"):
        read_log(log, pack_of(HIDING))
