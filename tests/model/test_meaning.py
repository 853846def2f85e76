"""Starting values, joined conditions and `nothing`, in today's edition and in the first."""

import textwrap
from dataclasses import replace

import pytest

from rulecard.engine.step import first_state
from rulecard.game.game import Game
from rulecard.language.loading import load_text
from support import pack_of, play, roll, signal

STARTS = """
    period day starts at dawn
    moment dawn
    moment hire
    fact share: number, starts ammo / double(1) + hp of bob
    fact ammo: number, starts crew * 10
    fact crew: number, starts 5
    value double(n: number): n * crew * 2
    thing hero, heroes
      shield: number, starts hp + 1
      hp: number, starts crew
    list heroes
      ann "Ann": hp: hp of bob + 1
      bob "Bob"
    rule hiring
      on hire: add hero(hp: 20) to heroes
"""


def test_starting_values_follow_what_they_read_in_a_new_game_and_a_new_period():
    game = Game(pack_of(STARTS))
    for _ in range(2):
        assert game.state.facts == {"crew": 5, "ammo": 50, "share": 10}
        assert game.state.things["ann"].fields == {"hp": 6, "shield": 7}
        play(game, signal("dawn"))
    play(game, signal("hire"))
    assert game.state.things["hero_1"].fields == {"hp": 20, "shield": 21}


def test_the_first_edition_works_them_out_as_written():
    pack = pack_of("fact ammo: number, starts crew * 10\nfact crew: number, starts 5")
    assert first_state(replace(pack, edition=1)).facts == {"ammo": 0, "crew": 5}


def chain(first, link):
    return first + "".join(link.format(n + 1, n) for n in range(70))


@pytest.mark.parametrize(
    ("text", "code", "words", "line"),
    [
        ("fact a: number, starts b\nfact b: number, starts a + 1", "circular-definition", "`a` needs `b`", None),
        ("fact a: number, starts 0\nfact b: number, starts 6 / a", "bad-dice", "divides by zero", 2),
        ("fact a: number, starts 9223372036854775807\nfact b: number, starts a * a", "limit", "64 bits", 2),
        ("grid 8 by 8\n  across: 17", "limit", "17 by 1 boards", 1),
        (chain('example e0 "E"\n', 'example e{} "E" after e{}\n'), "limit", "Examples follow", 65),
        (chain("moment m\nperiod p0 starts at m\n", "period p{} starts at m within p{}\n"), "limit", "Periods lie", 66),
        ("fact coins: number\nrenamed coins to gold", "unknown-name", "`gold`", 2),
    ],
)
def test_a_game_that_could_not_start_is_refused_by_check(text, code, words, line):
    fault = next(each for each in load_text(textwrap.dedent(text)).diagnostics if each.severity == "error")
    assert fault.code == code and words in fault.message and line in (None, fault.at.line)


def test_renames_are_followed_to_the_latest_name():
    pack = pack_of("fact coins: number\nrenamed gold to cash\nrenamed cash to coins")
    assert pack.renames == {"gold": "coins", "cash": "coins"}


@pytest.mark.parametrize(("edition", "gold"), [(2, 0), (1, 1)])
def test_a_rows_condition_joins_its_tags(edition, gold):
    pack = pack_of("""
        moment go
        fact gold: number, starts 0
        fact wet: yes/no, starts no
        tag WET
          applies if wet
        table finds on 1d2
          1-2 "Lantern" [WET]
            applies if gold < 5
            on go: add 1 to gold
    """)
    play(game := Game(replace(pack, edition=edition)), roll("finds"), 1)
    play(game, signal("go"))
    assert game.state.facts["gold"] == gold


@pytest.mark.parametrize(
    ("kind", "test", "holds"),
    [
        ("number", "x is 0", True),
        ("number", "x is not 0", False),
        ("number", "x is 1", False),
        ("number", "zero is x", True),
        ("number", "zero is nothing", False),
        ("yes/no", "x is no", True),
        ("list of number", "x is []", True),
    ],
)
def test_nothing_counts_as_zero_no_or_an_empty_list(kind, test, holds):
    text = f"fact x: {kind}, starts nothing\nfact zero: number, starts 0\nfact found: yes/no, starts {test}"
    assert first_state(pack_of(text)).facts["found"] is holds
