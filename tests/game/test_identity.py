"""Which packs a saved game can go on under."""

import pytest

from rulecard.game.identity import same_game
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import LogError, read_log, write_log
from rulecard.game.store.campaign import Campaign
from rulecard.game.store.database import StoreError
from support import bundled, pack_of

HOUSE = 'pack house "House"'


def table(name, *titles):
    rows = "".join(f'  {roll} "{title}"\n' for roll, title in enumerate(titles, 1))
    return f"table {name} on 1d{len(titles)}\n{rows}"


def facts(*names):
    return "".join(f"fact {name}: number, starts 0\n" for name in names)


def house(*parts):
    return pack_of("\n".join([HOUSE, *parts]))


def overlay(base, heading=HOUSE):
    return pack_of(f"{heading} extends {base}")


WEATHER = table("weather", "Rain", "Fog", "Sun")
SAME = {
    "every row reworded": lambda: (house(WEATHER), house(table("weather", "Wet", "Grey", "Dry"))),
    "the table renamed": lambda: (house(WEATHER), house(table("skies", "Rain", "Fog", "Sun"))),
    "much added": lambda: (house(WEATHER), house(WEATHER, facts("gold", "food", "men", "mules"))),
    "begun from nothing": lambda: (house(), house(WEATHER)),
    "a new title": lambda: (house(WEATHER), pack_of(f'pack house "Home"\n{WEATHER}')),
    "a pack and its overlay": lambda: (bundled("tft"), overlay("tft")),
    "two overlays of one pack": lambda: (overlay("tft"), overlay("tft", 'pack club "Club"')),
}
OTHER = {
    "overlays of two packs": lambda: (overlay("tft"), overlay("troopers")),
    "overlays that share only a title": lambda: (overlay("tft"), overlay("troopers", 'pack club "House"')),
    "nothing in common": lambda: (house(WEATHER), house(table("loot", "Gold", "Gem"))),
    "one common name": lambda: (house(facts("turn", "gold", "men")), house(facts("turn", "fuel", "bombs"))),
    "a table named as an overlay's": lambda: (house(table("events", "Rain", "Fog")), overlay("tft")),
    "unrelated names": lambda: (house(WEATHER), pack_of(f'pack club "Club"\n{WEATHER}')),
}


@pytest.mark.parametrize("case", [*SAME, *OTHER])
def test_packs_are_told_apart_by_what_they_hold(case):
    one, other = (SAME | OTHER)[case]()
    assert same_game(one, other) == same_game(other, one) == (case in SAME)


def test_a_campaign_refuses_a_namesake_and_says_what_each_extends(tmp_path):
    with Campaign(tmp_path / "group.db") as campaign:
        campaign.open("house", overlay("tft"))
        with pytest.raises(
            StoreError, match=r"of House \(based on Target.*not of House \(based on Table-Top"
        ) as caught:
            campaign.open("house", overlay("troopers"))
    assert caught.value.code == "other-pack"


def test_a_log_refuses_a_namesake():
    log = write_log(Journal(house(WEATHER)))
    with pytest.raises(LogError, match="a game of another pack that is also called House"):
        read_log(log, house(table("loot", "Gold", "Gem")))
