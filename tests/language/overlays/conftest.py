import pytest

from rulecard.language.loading import load

BASE = """\
pack base "Base"
  credit "By Anna"
period game starts at begin
period day starts at dawn within game
moment begin
moment dawn
moment march
  pace: modifier, usually 0
  stages early, late
fact food: number, starts 10
value ration: 2
thing mule, mules
  load: number
list mules
  bess "Bess": load: 3
  ned "Ned": load: 4
tag ONCE "Only once"
  on repeat: ignore this
ruling mud_rule "How bad is mud?"
  usually mild "Mild."
  deep "Deep."
option hunger "Hunger"
  on dawn: lower food by ration
table weather "Weather" on 1d6
  1-2 storm "Storm" [ONCE]
    flavour "Rain."
    lasts the day and 3 more
    on march during early: add -2 to pace
    on dawn: lower food by 1d4
  3 mud "Mud"
    on march:
      if mud_rule is deep: add -3 to pace
      otherwise: add -1 to pace
  4 feast "Feast"
    on start: lower food by ration
  5-6 sun "Sun"
    on march during late: set pace to 5
example "Storm"
  roll weather answering 1
  signal march
  expect pace is -2
example "Deep mud"
  choose mud_rule: deep
  roll weather answering 3
  signal march
  expect pace is -3
example "Feast"
  roll weather answering 4
  expect food is 8
example "Sun"
  roll weather answering 5
  signal march
  expect pace is 5
"""


@pytest.fixture
def overlay(tmp_path):
    """Saves an overlay of these lines, and loads it."""
    (tmp_path / "base.rules").write_text(BASE, encoding="utf-8")

    def saved(lines="", name="house", extends="base"):
        (file := tmp_path / f"{name}.rules").write_text(f"pack {name} extends {extends}\n{lines}\n", encoding="utf-8")
        return load(file)

    return saved
