"""Each kind of gap between print and play, in a small pack."""

import textwrap

import pytest
from trials.printed import chart_text, entry_text, failed_examples

from rulecard.game.game import Game
from rulecard.language.loading import load, load_text
from rulecard.language.sealing import sealed_texts
from rulecard.model.library import FUNCTIONS
from rulecard.model.placeholders import names_in
from support import checked, game_of, play, roll, signal

GAME = """\
fact silver: number, starts 0 says "your silver"
fact fish: number, starts 0 says "your fish"
fact hands: number, starts 2 says "the crew"
fact foggy: yes/no, starts no says "it is foggy"
fact windy: yes/no, starts no says "it is windy"
thing boat, boats
  leaky: yes/no, starts no says "{it} is leaky"
list boats
  gull "Gull"
  tern "Tern"
scale harm: scratched < holed
moment sail says "you sail"
moment strike says "you strike a rock"
  damage: harm, usually scratched says "the damage"
"""
PARTS = """\
value double(amount: number): amount * 2
action share(amount: number)
  add amount to silver
  add amount to fish
action cast
  if foggy: stop
  add 1 to fish
"""


def loaded(text):
    return load_text(GAME + textwrap.dedent(text))


def codes(found):
    return {each.code for each in found.diagnostics} - {"unused-name"}


def sealed(text):
    [text] = sealed_texts(load_text(text)).values()
    return text


def words_of(clause):
    lines = textwrap.indent(clause, "  ")
    return entry_text(checked(loaded(f'{PARTS}rule trial "Trial"\n{lines}')), "trial")


@pytest.mark.parametrize(
    ("clause", "words", "twin"),
    [
        ("set silver to double(hands + fish)", "(the crew + your fish) × 2", "set silver to hands + fish * 2"),
        ("set silver to hands * half of fish", "× (your fish ÷ 2", "set silver to half of (hands * fish)"),
        ("share(1d6)", "the number rolled to your fish", "add 1d6 to silver\nadd 1d6 to fish"),
        ("if foggy: stop\nadd 1 to fish\nadd 1 to silver", "go no further", "cast\nadd 1 to silver"),
        ("signal strike(damage: holed)", "holed", "signal strike(damage: scratched)"),
        (
            "for 1 n in [hands, fish] lowest first: add n to silver",
            "the lowest",
            "for 1 n in [hands, fish] highest first: add n to silver",
        ),
        ("for 1 boat: set leaky to yes", "the first boat", "for 1 boat by choice: set leaky to yes"),
        (
            "for 2 b in boats at random:\n  remove b\nadd 1 to silver",
            ". Then add 1",
            "for 2 b in boats at random:\n  remove b\n  add 1 to silver",
        ),
        (
            "if not (foggy and windy): add 1 to fish",
            "not foggy or it is not windy",
            "if not foggy and windy: add 1 to fish",
        ),
        (
            "if no boat where leaky and foggy: add 1 to fish",
            "no boat is leaky or it is not foggy",
            "if (no boat where leaky) and foggy: add 1 to fish",
        ),
        ("let n be 1d6\noffer: add n to fish", "roll 1D6", "offer: add 1d6 to fish"),
        (
            "set fish to number of (b in [first of boats] where foggy)",
            "(the first boat) for which",
            "set fish to number of [first of (b in boats where foggy)]",
        ),
        ("set fish to number of [hands + 1]", "among (the crew + 1)", "set fish to number of [hands] + 1"),
        ("set foggy to windy", "therwise", "if windy: set foggy to yes"),
    ],
)
def test_words_show_what_tells_a_clause_from_its_twin(clause, words, twin):
    own, other = (words_of("on sail:\n" + textwrap.indent(each, "  ")) for each in (clause, twin))
    assert words in own
    assert words not in other


def test_a_phrase_that_hides_its_amount_is_not_used():
    found = loaded('fact oars: number, starts 0\n  to raise say "gain 5 oars"\nrule row\n  on sail: add 7 to oars')
    assert codes(found) == {"hidden-value"}
    assert "7" in entry_text(found.pack, "row") and "5" not in entry_text(found.pack, "row")


def test_the_start_the_resets_and_the_order_of_a_scale_are_printed():
    text = chart_text(
        loaded("""\
        period voyage starts at launch
        period tide starts at turn within voyage
        moment launch says "you launch"
        moment turn says "the tide turns"
        fact water: number, starts 37 says "your water"
        fact hull: harm, starts scratched says "the hull"
        fact bailing: number, starts 4, lasts the tide says "your bailing"
        rule leak
          on sail:
            lower water by bailing
            lower bailing by 1
            raise hull by 1
        """).pack
    )
    assert "Your water is 37" in text and "Your bailing is 4" in text
    assert "When the tide turns: Reset your bailing" in text
    assert "scratched, holed" in text


def test_a_once_clause_says_that_it_ends_its_whole_row():
    row = (
        'table sea on 1d2\n  1 "Calm"\n  2 swell "Swell"\n    {}on sail: add 1 to fish\n    on strike: add 1 to silver'
    )
    assert "used up" in entry_text(loaded(row.format("once ")).pack, "swell")
    assert "used up" not in entry_text(loaded(row.format("")).pack, "swell")


def test_once_on_the_way_into_play_uses_nothing_up_and_does_not_say_that_it_does():
    row = 'table sea on 1d2\n  1-2 swell "Swell"\n    once on start: add 1 to fish\n'
    pack = loaded(f"{row}    on sail: add 10 to fish\n    on strike: add 1 to silver").pack
    play(game := Game(pack), roll("sea"), 1)
    play(game, signal("sail"))
    assert game.state.facts["fish"] == 11
    assert "used up" not in entry_text(pack, "swell")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_prints_every_argument(name):
    assert set(names_in(FUNCTIONS[name].says)) == set(FUNCTIONS[name].parameters)


ORDER = """\
rule tip "Tip"
  {}
  on sail: add 1 to hands
rule bonus "Bonus"
  on sail: set hands to hands * 2
example "The tip comes first"
  signal sail
  expect hands is 6
"""


def test_an_order_that_only_names_settle_is_warned_of_and_can_be_declared():
    by_name, declared = loaded(ORDER.format("")), loaded(ORDER.format("acts before bonus"))
    assert codes(by_name) == {"rule-order"}
    assert "1. Bonus\n    2. Tip" in chart_text(by_name.pack)
    assert codes(declared) == set()
    assert "1. Tip\n    2. Bonus" in chart_text(declared.pack)
    assert failed_examples(declared.pack) == []


def test_an_order_that_does_not_matter_is_neither_warned_of_nor_printed():
    found = loaded(ORDER.format("").replace("set hands to hands * 2", "add 2 to hands"))
    assert codes(found) == set()
    assert "Which goes first" not in chart_text(found.pack)


def test_sealed_words_give_way_when_their_clauses_change():
    text = sealed(
        GAME + 'condition fair\n  says "the weather is fair"\n  not foggy\nrule net\n  on sail if fair: add 1 to fish\n'
    )
    assert "the weather is fair" in chart_text(load_text(text).pack)
    changed = load_text(text.replace("  not foggy", "  not windy"))
    assert codes(changed) == {"stale-words"}
    assert "the weather is fair" not in chart_text(changed.pack)
    assert "it is not windy" in entry_text(changed.pack, "net")


def test_an_overlay_takes_rulings_and_titles_away_with_what_they_spoke_of(tmp_path):
    base = """\
        ruling depth "How deep is the reef?"
          usually shallow "It is shallow."
          deep "It is deep."
        tag AGAIN "Again: a fish"
          on repeat: add 1 to fish
        table sea on 1d2
          1 calm "Calm" [AGAIN]
            on sail: add 1 to fish
          2 reef "Reef"
            if depth is shallow:
              on sail: signal strike
        """
    house = (
        'pack house extends "base.rules"\namend table sea\n  remove 2\namend tag AGAIN\n  on repeat: add 1 to silver'
    )
    (tmp_path / "base.rules").write_text(GAME + textwrap.dedent(base))
    (tmp_path / "house.rules").write_text(house)
    before, after = (load(tmp_path / f"{name}.rules") for name in ("base", "house"))
    assert "stale-words" in codes(after)
    for words in ("How deep is the reef?", "Again: a fish"):
        assert words in chart_text(before.pack)
        assert words not in chart_text(after.pack)


def test_an_overlay_may_write_a_shown_term_again_with_no_title(tmp_path):
    base = 'condition fair "Fair": not foggy\nrule net\n  on sail if fair: add 1 to fish\nprint chart\n  show fair'
    (tmp_path / "base.rules").write_text(GAME + base)
    (tmp_path / "house.rules").write_text('pack house extends "base.rules"\ncondition fair\n  not windy')
    assert "it is not windy" in chart_text(checked(load(tmp_path / "house.rules")))


def test_denials_values_and_articles_are_good_english():
    text = chart_text(
        loaded("""\
        scale class: B < A
        fact dock: class, starts B says "the dock"
        fact soaked: yes/no, starts no says "spray has soaked you"
        thing unit, units
          worn: yes/no, starts no says "{it} is worn"
        rule dry
          on sail if not soaked and (any unit where worn or foggy): set dock to A
        """).pack
    )
    assert "spray has not soaked you" in text and "the dock becomes A." in text and "a unit" in text


def test_the_opposite_of_words_with_two_verbs_denies_both():
    found = loaded("""\
        fact ready: yes/no, starts no says "the sail is set and the anchor is up"
        rule wait
          on sail if not ready: add 1 to fish
        """)
    assert "not the case that" in entry_text(found.pack, "wait")


@pytest.mark.parametrize("text", ["{2d6 * fish} yards", "{1d6 / 2}"])
def test_more_than_a_roll_in_text_is_an_error_that_says_how_to_write_it(text):
    found = loaded(f'table sea on 1d2\n  1-2 "Calm"\nrule look\n  on sail: tell "you see {text}"')
    [error] = [each for each in found.diagnostics if each.severity == "error"]
    assert "`let " in error.hint


def test_parts_within_parts_print_in_few_words():
    nested = "fourfold(" * 16 + "fish" + ")" * 16
    found = loaded(f"value fourfold(n: number): n + n + n + n\nrule grow\n  on sail: set fish to {nested}")
    assert len(entry_text(found.pack, "grow").split()) < 400


def test_a_rows_applies_if_holds_together_with_its_tags():
    text = """\
        tag FOG "In fog"
          applies if foggy
        table sea on 1d2
          1-2 shoal "Shoal" [FOG]
            applies if windy
            on sail: add 1 to fish
        """
    for foggy, windy in [(True, True), (True, False), (False, True)]:
        game = Game(loaded(text).pack)
        play(game, roll("sea"), 1)
        play(game, {"op": "set", "facts": {"foggy": foggy, "windy": windy}})
        play(game, signal("sail"))
        assert game.state.facts["fish"] == int(foggy and windy)


def test_nothing_counts_as_0():
    game = game_of(f"{GAME}fact prize: number, starts nothing\nrule claim\n  on sail if prize is 0: add 1 to fish")
    play(game, signal("sail"))
    assert game.state.facts["fish"] == 1


def test_a_clause_with_no_stage_acts_in_time_to_matter():
    found = loaded("""\
        moment haul says "you haul"
          catch: number, starts 1 says "the catch"
          stages weighing, landing, usually resting
        rule landing
          on haul during landing: add catch to fish
        rule wide_net
          on haul: add 2 to catch
        example "The wide net counts"
          signal haul
          expect fish is 3
        """)
    assert failed_examples(found.pack) == []
