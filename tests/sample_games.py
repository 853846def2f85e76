"""Small packs, and requests, for the tests of logs, campaigns, reports and the companion."""

from hypothesis import strategies as st

from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from support import bundled, roll, signal

VOYAGE = """
pack voyage "Voyage"

period voyage starts at set_out
period day starts at dawn within voyage
scale sea_state: smooth < rough < wild

fact calm: yes/no, usually no says "the sea is calm"

moment set_out says "you set out"
moment dawn says "a day dawns"
moment sail says "you sail"
  knots: number, asked, usually 3 says "the speed"
    to raise say "gain {value} knots"

table omens "Omens" on 1d6
  1-2 fair_wind "Fair Wind"
    waits the day
    once on sail: add 2 to knots
  3-4 charm "Charm"
    lasts forever
    once on use: tell "redo a roll"
  5-6 squall "Squall"
    on start if not calm: tell "reef the sails"
"""
EDITED = VOYAGE.replace("add 2 to knots", "add 5 to knots")

HIDING = """
pack hiding "Hiding"

grid 3 by 3

thing pirate, pirates
  are the players
  whose turn: digger

list pirates
  ann "Ann"
  bob "Bob"

thing hoard, hoards
  called "{owner}'s hoard at {spot}"
  secret to owner
  owner: pirate
  spot: space

fact digger: pirate, starts ann says "the pirate to act"

moment bury says "a pirate buries a hoard"
  by digger
  spot: space
moment dig says "a pirate digs"
  by digger
  spot: space
moment rest says "a pirate rests"
  by digger

rule burying "Burying"
  on bury: add hoard(owner: digger, spot: spot) to hoards

rule digging "Digging"
  on dig if 1d6 > 0:
    for each found in hoards where spot of found is spot: reveal found

rule resting "Resting"
  on rest:
    if digger is ann: set digger to bob
    otherwise: set digger to ann
"""


def answer(value):
    return {"op": "answer", "value": value}


def statuses(reply):
    return {each["name"]: each["status"] for each in reply["rules"]}


REQUESTS = st.one_of(
    st.sampled_from([roll("events"), signal("enter_zone"), signal("wave", count=3), signal("escorts")]),
    st.sampled_from([{"op": "undo"}, {"op": "state"}, signal("start_mission"), {"op": "use", "rule": "events 22"}]),
    st.sampled_from([12, 21, 22, 36, 62, 66, 3, 6, 7, True, False, "fair"]).map(answer),
    st.sampled_from([12, 36, 3, True]).map(answer),
)
"""For tft. Many will be refused, as they come in any order."""


def table_of(name, seed=1):
    return Companion(Journal(bundled(name), seed=seed))


def typing(table, *typed):
    """All that is said in reply."""
    return "\n".join(line.text for text in typed for line in table.enter(text))


MINED = ["setup no_mans_land", "enlist runner mine_count 2", "mine 2c1", "mine 2h7", "ready", ""]
MINED += ["enlist rifleman mine_count 1", "mine 2a2", "ready", ""]
"""A's Runner starts at 1-C1. A has mines at 2-C1 and 2-H7, and B has one at 2-A2. It is A's turn."""
