"""Slips that people make in house rules, each in several shapes, and the cure that each is told."""

import pytest

from rulecard.language.loading import load

BASE = """\
pack base
moment march
  pace: modifier, usually 0
moment camp
  paces: number, usually 0
thing breed, breeds
  speed: number, starts 1
thing mule, mules
  breed: breed
option dry "Hard Going Ahead"
table events "Road Events" on 1d6
  1 wolves "Bad Dogs"
    once on march: add -2 to pace
  2 ambush "Quick On The Draw"
  3 fall "Mid-Air Close Call"
  4-6 "Calm"
"""
EXAMPLE = 'example "A"\n  signal march\n'


@pytest.fixture
def told(tmp_path):
    def told(text):
        (tmp_path / "base.rules").write_text(BASE, encoding="utf-8")
        (tmp_path / "mine.rules").write_text(f'pack mine extends "base.rules"\n{text}\n', encoding="utf-8")
        return [f"{each.severity}: {each.message} {each.hint}" for each in load(tmp_path / "mine.rules").diagnostics]

    return told


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("amend rule Bad Dogs\n  change 2 to 3", "wolves"),
        ('amend rule "Bad Dogs"\n  change 2 to 3', "wolves"),
        ("amend rule bad_dogs\n  change 2 to 3", "wolves"),
        ('amend rule Quick On The Draw "New"', "ambush"),
        ("remove rule Mid-Air Close Call", "fall"),
        ("amend table Road Events on 1d8", "events"),
        ("switch on Hard Going Ahead", "dry"),
        ("switch on hard_going_ahead", "dry"),
        ('rule a "A"\n  on camp: draw Bad Dogs', "wolves"),
        ('rule a "A"\n  on camp: roll road_events', "events"),
        (EXAMPLE + "  expect bad_dogs is new", "wolves"),
    ],
)
def test_a_title_where_a_name_belongs(told, text, name):
    [message] = told(text)
    assert message.endswith(f"That is its title. Its name is `{name}`.")


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (EXAMPLE + '  2 "New"\n    note "A."', "write `amend table NAME` above it"),
        ('rule a "A"\n  2 "New"', "write `amend table NAME` above it"),
        ('  2 "New"', "write `amend table NAME` above it"),
        (EXAMPLE + "  on march: add 1 to pace", "Move it under a row or a rule"),
        ('rule a "A"\n  expect pace is 1', "not inside an example"),
        ("amend rule wolves\n#   change 2 to 3", "Take the `#` off line 3 too"),
        (EXAMPLE + "# amend rule wolves\n  change 2 to 3", "off line 4 too"),
        (EXAMPLE + " amend rule wolves\n   change 2 to 3", "Take out the space before it"),
        ('rule a "A"\n  on camp: add 1 to pace', "`camp` has `paces`. It can be used in a clause `on march`."),
        ('example "A"\n  expect pace is 1', "straight after it signals that moment"),
        ('rule a "A"\n  on camp: for each beast in mules: add speed of beast to paces', "`speed of breed of …`"),
    ],
)
def test_the_cure(told, text, cure):
    [message] = told(text)
    assert message.startswith("error") and cure in message


@pytest.mark.parametrize(
    "text",
    [
        'amend table events\n  2 "New"\n    note "A."\n  # 3 "Old"\n    once on march: add 1 to pace',
        'rule a "A"\n  note "A."\n# rule b "B"\n  on march: add 1 to pace',
    ],
)
def test_lines_that_lose_their_heading_and_join_the_one_above_get_a_warning(told, text):
    [message] = told(text)
    assert message.startswith("warning: The line that this belongs under")


@pytest.mark.parametrize(
    "text",
    [
        'rule a "A"\n# rule b "The old title"\n  on march: add 1 to pace',
        'rule a "A"\n  note "A."\n# rule one\n  on march: add 1 to pace',
        'amend table events\n  2 "New"\n  # 3 "Old"\n  3 "Newer"',
    ],
)
def test_other_comments_get_none(told, text):
    assert told(text) == []
