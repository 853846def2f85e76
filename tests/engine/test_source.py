"""The Python that the engine writes holds nothing of a pack but its shape and its numbers."""

import json
import keyword
from unittest.mock import patch

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from rulecard.engine import source
from rulecard.engine.scripts import play_script
from rulecard.engine.seeded import SeededDice
from rulecard.game.game import Game
from rulecard.language.check.compile import check_pack
from rulecard.language.loading import load_text
from rulecard.model.stored import pack_from_json, pack_to_json
from support import pack_of, play, roll, signal

RULES = """
scale n0x: n1x < n2x
fact n3x: n0x, starts n1x
fact n4x: text, starts "t0x"
fact seen: list of text, starts []
thing n5x, many
  n6x: number, starts 1
list many
  only "t1x"
moment n7x
  n8x: number, usually 1
  said: text, starts "t1x"
value n9x(n10x: number)
  "t0x" if n10x > 0 and "t1x" is in ["t1x", "t2x"]
  "t2x"
action n11x(n12x: text)
  add n12x to seen
table drawn on 1d2
  1-2 "Row"
    starts when n4x is "t0x" and n3x < n2x
    on start: n11x("t2x")
rule acting
  on n7x if n3x is n1x:
    let n13x be number of (n14x in many where n6x of n14x > 0)
    n11x(n9x(n8x + n13x))
    n11x(said)
    roll drawn
script playing "Play"
  for each n15x in numbers(1, 1):
    signal n7x(n8x: n15x):
      if said is "t1x": n11x(n4x)
"""
NAMES, TEXTS = [f"n{number}x" for number in range(16)], ["t0x", "t1x", "t2x"]
OUR_OWN = [
    "frame",
    "run",
    "data",
    "facts",
    "unwind",
    "outer",
    "items",
    "item",
    "found",
    "names",
    "given",
    "len",
    "code",
]
HOSTILE_NAMES = [*keyword.kwlist, *OUR_OWN, "k0", "k1", "k2", "t1", "t2", "exec", "eval", "open", "__import__"]
HOSTILE_TEXTS = st.one_of(
    st.sampled_from(["k0", "k1", "clause", "'+exit()+'", '"""', "\\", "'); raise SystemExit #", "__import__('os')"]),
    st.text(st.characters(exclude_characters="{}", exclude_categories=["C"]), min_size=1),
)


def played(stored):
    """The texts that were compiled, and what a signal and a script leave in `seen`."""
    pack = check_pack(pack_from_json(stored, "pack.json")).pack
    assume(pack)
    with patch.object(source, "_compiled", wraps=source._compiled) as compiled:
        game = Game(pack, SeededDice(1))
        play(game, signal(next(iter(pack.moments))))
        scripted = play_script(pack, "playing", SeededDice(1))
    return [each.args[0] for each in compiled.call_args_list], game.state.facts["seen"], scripted.state.facts["seen"]


def usable(name):
    return load_text(RULES.replace("n3x", name)).pack is not None


@settings(max_examples=60)
@given(
    names=st.permutations([each for each in HOSTILE_NAMES if each.islower() and usable(each)]),
    texts=st.lists(HOSTILE_TEXTS, min_size=3, max_size=3, unique=True),
)
@example(names=[*OUR_OWN, "k0", "k1", "t1"], texts=["k1", "k0", "'+exit()+'"])
def test_no_name_or_text_becomes_code(names, texts):
    stored = tame = pack_to_json(pack_of(RULES))
    for old, new in [*zip(NAMES, names, strict=False), *zip(TEXTS, texts, strict=True)]:
        stored = stored.replace(json.dumps(old), json.dumps(new))
    written, by_signal, by_script = played(stored)
    assert written == played(tame)[0] and len(written) > 5
    assert by_signal == tuple(texts) and by_script == (*texts, texts[0])


def test_an_empty_text_is_not_taken_for_a_true_constant():
    pack = pack_of('fact name: text, starts "x"\nmoment go\nrule r\n  on go if "" is not name: set name to ""\n')
    game = Game(pack)
    assert [len(play(game, signal("go"))["effects"]) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("opening", ["if n >= 0:", "for each item{} in numbers(1, 1):", "signal idle:"])
@pytest.mark.parametrize("head", ["rule deep\n  on go:", 'script deep "Deep"\n  if yes:'])
def test_blocks_nested_deeper_than_python_allows_still_run(head, opening):
    lines = [" " * (4 + depth) + opening.format(depth) for depth in range(28)]
    total = "(" * 25 + "n" + " + 1)" * 25
    pack = pack_of(
        "\n".join(["fact n: number, starts 0\nmoment go\nmoment idle", head, *lines, f"{' ' * 40}set n to {total}"])
    )
    if pack.scripts:
        assert play_script(pack, "deep", SeededDice(1)).state.facts["n"] == 25
    else:
        play(game := Game(pack), signal("go"))
        assert game.state.facts["n"] == 25


def test_a_long_block_is_left_where_it_stops():
    lines = ["    add 1 to n\n"] * 120
    text = "".join(
        ["fact n: number, starts 0\nmoment go\nrule long\n  on go:\n", *lines, "    if n > 0: stop\n", *lines]
    )
    play(game := Game(pack_of(text)), signal("go"))
    assert game.state.facts["n"] == 120


def test_a_script_whose_actions_multiply_is_refused_and_not_written_out():
    calls = [f'action a{level}\n  says "act"\n' + f"  a{level + 1}\n" * 20 for level in range(9)]
    pack = pack_of("".join([*calls, 'action a9\n  nothing happens\nscript many "Many"\n  a0\n']))
    assert play_script(pack, "many", SeededDice(1)).code == "limit"


def test_a_row_that_starts_on_a_fact_asks_for_it_only_if_it_is_not_known():
    pack = pack_of('fact wet: yes/no, usually no\ntable t on 1d2\n  1-2 "Row"\n    starts when wet\n')
    game = Game(pack, SeededDice(1))
    assert game.send(roll("t"))["question"]["name"] == "wet"
    assert [each["status"] for each in game.send({"op": "answer", "value": False})["rules"]] == ["waiting"]
    assert not game.send(roll("t"))["question"]


def test_every_kind_of_roll_takes_the_seeds_dice_in_turn():
    text = """
        fact rolled: list of number, starts []
        deck pile
          1 x only "Only"
            on start: nothing happens
        script rolls "Rolls"
          for each turn in numbers(1, 20):
            add 1d6 to rolled
            add 3d6 to rolled
            draw from pile
            add 2d6 to rolled
            signal echo(n: 1d6):
              add n to rolled
        moment echo
          n: number
    """
    faces, expected = iter(SeededDice(5)(160, 6, 0)), []
    for _ in range(20):
        one, three, _, two, last = (sum(next(faces) for _ in range(count)) for count in (1, 3, 1, 2, 1))
        expected += [one, three, two, last]
    done = play_script(pack_of(text), "rolls", SeededDice(5))
    assert (list(done.state.facts["rolled"]), done.state.dice_rolled) == (expected, 160)


@pytest.mark.parametrize(("low", "high", "total"), [(3, 1, 0), (4, 4, 4), (-2, 3, 3), (1, 20, 210), (1, 21, 231)])
def test_a_run_of_fixed_numbers_is_the_same_short_or_long(low, high, total):
    loop = f"for each step in numbers({low}, {high}): add step to n"
    play(game := Game(pack_of(f"fact n: number, starts 0\nmoment go\nrule sum\n  on go:\n    {loop}\n")), signal("go"))
    assert game.state.facts["n"] == total
