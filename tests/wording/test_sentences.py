"""The printed text. After a change, run pytest with --snapshot-update and read the difference aloud."""

import re

import pytest

from rulecard.language.data import bundled_packs
from rulecard.wording.book import book_of
from support import bundled, pack_of

WORDS = """\
period day starts at dawn
scale wind_force: calm < fresh < gale
fact wind: wind_force, usually calm says "the wind"
fact wet: yes/no, usually no says "it is raining" / "it is dry"
thing mule, mules
  lame: yes/no, starts no says "{it} is lame"
moment dawn says "a day dawns"
moment march says "you march"
  miles: number, usually 9 says "the distance"
    to raise say "go {value} more {mile|miles}"
  pace: modifier, usually 0 says "the march roll"
table omens on 1d6
  1-6 omen "Omen"
"""


def printed(entry):
    return " ".join(f"{paragraph.lead} {paragraph.text}".strip() for paragraph in entry.paragraphs)


@pytest.mark.parametrize(
    ("clause", "sentence"),
    [
        ("once on march: add 1 to miles", "Once, when you march: go 1 more mile."),
        ("once on march: add 2 to miles", "Once, when you march: go 2 more miles."),
        (
            "once on march: remove half of 1d6 mules at random",
            "Once, when you march: remove 1D6 ÷ 2 (round up) mules at random.",
        ),
        ("once on march: remove 1 mule at random", "Once, when you march: remove one mule at random."),
        ("once on march: offer: add 1 to miles", "you may go 1 more mile."),
        ("once on march: offer: raise wind by 1", "if you so choose, the wind rises one level."),
        ("once on march: add -2 to pace", "−2"),
        ("once on march if not wet: add 1 to miles", "it is dry"),
        ("once on march if wind >= fresh: add 1 to miles", "the wind is at least fresh"),
    ],
)
def test_a_clause_reads_in_the_packs_own_words(clause, sentence):
    [section, *_] = book_of(pack_of(f"{WORDS}    {clause}")).chart
    assert sentence in printed(section.entries[0])


@pytest.mark.parametrize("name", bundled_packs())
def test_all_that_a_bundled_pack_prints(name, snapshot):
    sections = book_of(bundled(name)).chart
    lines = [f"{each.roll} {each.title}: {printed(each)}".strip() for section in sections for each in section.entries]
    assert [line for line in lines if re.search(r"[_{}]|\b(\w+) \1\b|\.\.| [,.;:]|\ba [aeio]", line)] == []
    assert snapshot == "\n".join(lines)
