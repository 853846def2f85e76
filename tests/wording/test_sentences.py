"""The printed text. After a change, run pytest with --snapshot-update and read the difference aloud."""

import re

import pytest

from rulecard.language.data import bundled_packs
from rulecard.wording.book import book_of
from rulecard.wording.entries import entry_of
from rulecard.wording.plain import plain_lines
from rulecard.wording.rules import rule_text
from support import bundled, pack_of

WORDS = """\
period day starts at dawn
scale wind_force: calm < fresh < gale
fact wind: wind_force, usually calm says "the wind"
fact wet: yes/no, usually no says "it is raining" / "it is dry"
fact rations: number, starts 3
thing mule, mules
  lame: yes/no, starts no says "{it} is lame"
moment dawn says "a day dawns"
moment march says "you march"
  miles: number, usually 9 says "the distance"
    to raise say "go {value} more {mile|miles}"
  pace: modifier, usually 0 says "the march roll"
    to raise state "you march at {change}"
    to lower state "you march at {change}"
table omens on 1d6
  1-6 omen "Omen"
"""


def printed(entry):
    return " ".join(f"{paragraph.lead} {paragraph.text}".strip() for paragraph in entry.paragraphs)


@pytest.mark.parametrize(
    ("clause", "sentence"),
    [
        ("once on march: add 1 to miles", "The next time you march, go 1 more mile."),
        ("on march: add 2 to miles", "For the rest of the day, when you march, go 2 more miles."),
        (
            "once on march: remove half of 1d6 mules at random",
            "The next time you march, remove (1D6 ÷ 2, rounded up) mules at random.",
        ),
        ("once on march: remove 1 mule at random", "The next time you march, remove one mule at random."),
        ("on march: offer: add 1 to miles", "you may go 1 more mile."),
        ("on march: offer: raise wind by 1", "if you wish, the wind rises 1 level."),
        ("on march: add -2 to pace", "you march at −2."),
        ("on march if wet: add 1 to pace", "you march at +1 if it is raining."),
        ("lasts forever\n    on march if not wet: add 1 to miles", "When you march and it is dry, go 1 more mile."),
        ("on march if wind >= fresh: add 1 to miles", "the wind is fresh or gale"),
        ("on march if wind is not in [calm, gale]: add 1 to miles", "the wind is neither calm nor gale"),
        ("on march if rations > 2: set rations to 2", "the rations are more than 2, the rations become 2."),
        ("on march: for 1 mule at random: set lame to yes", "when you march, one random mule is now lame."),
        ("once on march if any mule where lame: remove 1 mule where lame by choice", "one such mule of your choice"),
        (
            "once on march:\n      if wet: ignore this\n      add 1 to miles",
            "The next time you march, go 1 more mile. If it is raining when this would act, ignore it",
        ),
        (
            "remembers lit: yes/no, starts yes\n    on march if lit: add 1 to miles\n    on repeat: set lit to not lit",
            "when you march, go 1 more mile. Each repeat switches it off, or back on.",
        ),
        ("on march: set rations to half of rations", "halve the rations (round up)."),
        ("on march: set rations to 2d6", "roll 2D6 for the rations."),
        ("on march: for 2 mules at random: set lame to yes", "each of 2 random mules is now lame."),
        ("on march if number of mules > 2: add 1 to miles", "there are more than 2 mules"),
        ("on march: set rations to rations / 2", "halve the rations (round down)."),
        ("on march: remove 2 mules where lame at random", "remove 2 random mules that are lame."),
        ("lasts forever\n    on march: refuse if wet", "You cannot march if it is raining."),
    ],
)
def test_a_clause_reads_in_the_packs_own_words(clause, sentence):
    assert sentence in omen(clause)


def omen(lines):
    pack = pack_of(f"{WORDS}    {lines}")
    return printed(entry_of(pack, pack.rules["omen"]))


def test_a_switch_that_starts_off_is_spelt_out():
    text = omen(
        "remembers lit: yes/no, starts no\n    on march if lit: add 1 to miles\n    on repeat: set lit to not lit"
    )
    assert "switches" not in text and "At first" in text


def test_the_38_events_stay_within_their_words():
    tables = [each for each in book_of(bundled("tft")).chart if each.name in ("events", "luck")]
    events = [each for table in tables for each in table.entries if each.name != "luck_package"]
    assert len(events) == 38
    assert sum(len(" ".join([*plain_lines(each.paragraphs), *each.notes]).split()) for each in events) <= 1300


@pytest.mark.parametrize("name", bundled_packs())
def test_all_that_a_bundled_pack_prints(name, snapshot):
    sections = book_of(bundled(name)).chart
    lines = [f"{each.roll} {each.title}: {printed(each)}".strip() for section in sections for each in section.entries]
    assert [line for line in lines if re.search(r"[_{}]|\b(\w+) \1\b|\.\.| [,.;:]|\ba [aeio]", line)] == []
    assert snapshot == "\n".join(lines)


def test_a_signal_is_told_in_the_words_of_its_occasion():
    pack = pack_of("""
        pack house extends tft
        rule stray "Stray"
          on flak:
            for 1 man in crew at random: signal wounded(casualty: man, severity: fatal)
    """)
    assert printed(entry_of(pack, pack.rules["stray"])) == "When you check for flak, one random crewman is killed."


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("on attack: refuse if kind of piece is medic", "A Medic† cannot attack."),
        ("on attack: refuse if grenades of piece < 1", "A piece with no grenades cannot attack."),
        ("on attack: refuse if tokens >= 3", "A piece cannot attack if you have at least 3 luck tokens."),
        (
            "on enlist: refuse if number of (pick in army where pick is mortar) > 1",
            "A side cannot pick more than 1 Mortar†.",
        ),
        (
            "on attack if kind of piece is grenadier:\n"
            "    refuse if grenades of piece is 0\n    lower grenades of piece by 1",
            "A Grenadier† cannot attack if it has 0 grenades. When a Grenadier† attacks, it loses 1 grenade."
            " At the start of each battle, each Grenadier† has 2 grenades.",
        ),
    ],
)
def test_counts_kinds_and_refusals_read_as_a_rulebook_has_them(line, words):
    declared = 'fact tokens: number, starts 2 says "your luck tokens"\n'
    declared += 'amend thing piece\n  grenades: number, starts 2 says "grenades"\n'
    assert rule_text(pack_of(f"pack house extends troopers\n{declared}rule mine\n  {line}\n"), "mine") == words
