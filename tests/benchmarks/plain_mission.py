"""The `tft` pack's typical mission, written plainly in Python, to measure the engine against.

It has the rules that this script can reach, under the usual rulings, and none of the engine's code. It rolls the same
dice in the same order, so the two can be compared run by run.
"""

from collections import Counter
from dataclasses import dataclass

EVENTS = """
mechanical_failure good_shepherds friendly_fire curious_george flak_zeroed_in bombardier_ace
extreme_cold rabbits_foot engine_failure hot_pilot germans_alert wide_margin
banzai internal_repair in_the_sun magellan top_guns chicken_dance
beginners_luck true_grit german_shadow quick_trigger close_call flak_off_the_mark
escort_diverted bad_communications more_top_guns lost_squadron experte engine_restart
bombardier_out flak_failure little_friends divine_intervention postponed luck_package
""".split()  # noqa: SIM905
LUCK = ["lady_luck", "ace_for_a_day", "dead_eye"]
TABLE_A = """
no_more_events one_more_fighter slack_escorts any_one_will_do one_less_fighter empty_sky
another_fighter draw_again more_waves keen_escorts sound_ship
""".split()  # noqa: SIM905
PREFERRED = ["hot_pilot", "lady_luck", "bombardier_ace", "flak_off_the_mark"]

# fmt: off
MAY_BE_HELD = {
    "good_shepherds", "bombardier_ace", "hot_pilot", "internal_repair", "magellan", "flak_off_the_mark",
    "engine_restart", "flak_failure", "divine_intervention",
}
REPEAT_ON_TABLE_A = {
    "friendly_fire", "curious_george", "flak_zeroed_in", "extreme_cold", "germans_alert", "banzai", "in_the_sun",
    "top_guns", "chicken_dance", "beginners_luck", "german_shadow", "close_call", "escort_diverted", "more_top_guns",
    "experte", "bombardier_out", "postponed",
}
# fmt: on
STACKING = {"lady_luck", "ace_for_a_day", *TABLE_A} - {"no_more_events", "sound_ship"}
AT_ONCE = {"extreme_cold", "rabbits_foot", "engine_failure", "close_call", "bad_communications"}
AT_ONCE |= {"no_more_events", "sound_ship"}
NEXT_ZONE = {"mechanical_failure", "german_shadow", "lost_squadron", "little_friends", "postponed", *LUCK}
ZONES_LASTED = {"extreme_cold": 1, "mechanical_failure": 1, "german_shadow": 1, "escort_diverted": 1, "true_grit": 4}
WAVE_STAGES = {"empty_sky": 0, "one_more_fighter": 1, "another_fighter": 1, "friendly_fire": 4}
WAVE_STAGES |= dict.fromkeys(["curious_george", "chicken_dance", "bad_communications", "one_less_fighter"], 2)
WAVE_STAGES |= dict.fromkeys(["wide_margin", "in_the_sun", "top_guns", "more_top_guns", "experte"], 3)

TARGET_ZONE = 7
POOR, FAIR, GOOD = 1, 2, 3
LIGHT, SERIOUS = 1, 2
BOMBARDIER, NAVIGATOR = 2, 3
MASK = 2**64 - 1


@dataclass(eq=False)
class Event:
    name: str
    status: str = "waiting"
    until: int | None = None  # the count of zones entered at which it lapses or ends


class Mission:
    def __init__(self, seed, event_die=12):
        self.seed, self.dice_rolled, self.event_die = seed, 0, event_die
        self.zones, self.zone, self.homeward = 0, 1, False
        self.in_formation, self.instruments_out, self.low_squadron = True, False, False
        self.live, self.spent = [], set()
        self.wounds, self.carrying_on = {}, set()  # the latest wound is last
        self.stopped, self.failed_engine = set(), None
        self.jammed, self.destroyed = set(), False
        self.aces, self.garbled = set(), True
        self.drawn, self.lapsed, self.totals = [], [], Counter()

    def roll(self, sides):
        """SplitMix64."""
        self.dice_rolled += 1
        bits = (self.seed + self.dice_rolled * 0x9E3779B97F4A7C15) & MASK
        bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & MASK
        return ((bits ^ (bits >> 31)) * sides >> 64) + 1

    # ---- The script

    def fly(self):
        self.low_squadron = self.roll(3) == 1
        for zone in range(2, TARGET_ZONE + 1):
            self.fly_zone(zone)
        self.face_flak()
        if self.use("bombardier_out"):
            self.totals["bomb_run.modifier"] -= 2
        is_fit = self.wounds.get(BOMBARDIER, 0) <= LIGHT or BOMBARDIER in self.carrying_on
        if not is_fit and (event := self.find("bombardier_ace")):
            self.lapse(event)
        elif self.use("bombardier_ace"):
            self.totals["bomb_accuracy.rolls"] += 1
        self.homeward = True
        self.fly_zone(TARGET_ZONE)
        self.face_flak()
        for zone in range(TARGET_ZONE - 1, 1, -1):
            self.fly_zone(zone)
        self.use("hot_pilot")
        return self

    def fly_zone(self, zone):
        self.enter_zone(zone, repairable=self.roll(10) == 1)
        if self.is_active("mechanical_failure"):
            self.use("mechanical_failure")
        modifier = self.is_active("german_shadow") - (not self.in_formation and self.is_active("little_friends"))
        while self.use("more_waves"):
            modifier += 1
        self.totals["roll_waves.modifier"] += modifier
        roll = self.roll(6) + modifier
        waves = 0 if roll <= 3 else 1 if roll <= 5 else 2
        if self.roll(self.event_die) == 1:
            self.roll_events()
            self.settle()
        if waves and zone % 2 and self.wake("germans_alert"):
            waves += 1
            self.totals["waves_rolled.waves"] += 1
        for _ in range(waves):
            self.face_wave()

    def face_wave(self):
        if self.low_squadron and self.in_formation and self.is_active("lost_squadron"):
            self.totals["extra_fighters.extra"] -= 1
        count = self.roll(4)
        left = self.meet_wave(count, marked=self.roll(6) == 1)
        self.totals["wave.count"] += left - count
        if left == 0:
            return
        self.meet_escorts()
        if "tail" in self.aces and self.is_active("dead_eye"):
            self.totals["gunnery.rolls"] += 1
        self.wake("quick_trigger")
        if self.roll(10) == 1:
            victim, severity = self.roll(10) - 1, LIGHT if self.roll(6) <= 4 else SERIOUS
            if severity > self.wounds.get(victim, 0):
                self.totals["crewman.wound"] += severity - self.wounds.pop(victim, 0)
                self.wounds[victim] = severity
                self.settle()

    def face_flak(self):
        rolls = 4 if not self.homeward and self.use("flak_zeroed_in") else 3
        self.totals["flak.rolls"] += rolls - 3
        self.totals["flak.level"] -= self.use("flak_failure")
        hits = sum(self.roll(6) == 6 for _ in range(rolls))
        if hits and self.use("flak_off_the_mark"):
            hits -= 1
            self.totals["flak_hits.hits"] -= 1
        if hits:
            if self.roll(12) == 1:
                self.use("divine_intervention")
            if self.roll(6) == 1:
                self.in_formation, self.instruments_out = False, True
                self.settle()

    # ---- What the events do to a zone, a wave and its escorts

    def enter_zone(self, zone, repairable):
        self.zone, self.zones = zone, self.zones + 1
        repair = self.find("internal_repair")
        for event in list(self.live):
            if event.until == self.zones and event is not repair:
                self.spend(event) if event.status == "active" else self.lapse(event)
        for event in list(self.live):
            if event.name in NEXT_ZONE and event.status != "active":
                self.start(event)
        if repair and repairable:
            self.spend(repair)
        elif repair and repair.until == self.zones:
            self.lapse(repair)
        self.settle()

    def meet_wave(self, count, marked):
        for event in sorted(
            (each for each in self.live if each.name in WAVE_STAGES), key=lambda e: WAVE_STAGES[e.name]
        ):
            name = event.name
            if count == 0:
                break
            if name == "bad_communications":
                count -= self.garbled
            elif name in ("top_guns", "more_top_guns"):
                if marked:
                    self.wake(name)
            elif name == "friendly_fire" and not self.in_formation:
                self.lapse(event)
            else:
                if name == "empty_sky":
                    count = 0
                elif name in ("one_more_fighter", "another_fighter"):
                    count += 1
                elif name == "one_less_fighter":
                    count -= 1
                elif name == "curious_george":
                    count -= 1
                    self.roll(6)  # for the flavour
                elif name == "chicken_dance":
                    count = max(count - (self.roll(6) + 1) // 2, 0)
                self.spend(event)
        return count

    def meet_escorts(self):
        cover = FAIR - self.wake("escort_diverted")
        if self.in_formation and cover in (POOR, FAIR) and self.is_active("little_friends"):
            cover += 1
        if cover != GOOD and self.is_active("good_shepherds"):
            cover += 1
        self.totals["escorts.cover"] += cover - FAIR
        while self.use("slack_escorts"):
            self.totals["escorts.drive_off"] -= 1
        while self.use("keen_escorts"):
            self.totals["escorts.drive_off"] += 1

    # ---- Drawing

    def roll_events(self, this_zone_only=False):
        if not self.find("no_more_events"):
            self.draw(EVENTS[(self.roll(6) - 1) * 6 + self.roll(6) - 1], this_zone_only)

    def roll_table_a(self):
        self.draw(TABLE_A[self.roll(6) + self.roll(6) - 2], this_zone_only=True)

    def draw(self, name, this_zone_only):
        self.drawn.append(name)
        if name == "luck_package":
            self.draw(LUCK[(self.roll(6) - 1) // 2], this_zone_only)
        elif name == "draw_again":
            self.roll_events(this_zone_only=True)
        elif name == "any_one_will_do":
            offered = (each for each in PREFERRED + EVENTS + LUCK if each != "postponed" and not self.is_repeat(each))
            self.draw(next(offered), this_zone_only=True)
        elif self.is_repeat(name) and name not in STACKING:
            self.repeat(name)
        elif (name == "german_shadow" and self.zone == TARGET_ZONE) or (name == "close_call" and not self.in_formation):
            self.roll_table_a()
        elif name == "dead_eye" and not self.aces:
            self.draw("ace_for_a_day", this_zone_only)
        elif not self.is_ignored(name):
            self.gain(Event(name), this_zone_only)

    def is_repeat(self, name):
        return name in self.spent or self.find(name) is not None

    def is_ignored(self, name):
        if name in ("top_guns", "more_top_guns"):
            return self.find("top_guns") or self.find("more_top_guns")
        return name == "friendly_fire" and not self.in_formation

    def repeat(self, name):
        if name in REPEAT_ON_TABLE_A:
            self.roll_table_a()
        elif name == "bad_communications":
            self.garbled = not self.garbled
        elif name == "engine_failure":
            self.stopped.remove(self.failed_engine) if self.failed_engine in self.stopped else self.stop_an_engine()

    def gain(self, event, this_zone_only):
        held = sum(each.status == "pending" for each in self.live)
        self.live.append(event)
        if event.name in AT_ONCE or self.is_needed(event.name):
            if event.name != "engine_restart":  # which acts once the draw is over
                self.start(event)
        elif event.name in MAY_BE_HELD and not this_zone_only and held < 2:
            event.status = "pending"
        elif event.name not in NEXT_ZONE and (this_zone_only or event.name in MAY_BE_HELD):
            event.until = self.zones + 1

    # ---- Starting and ending

    def is_needed(self, name):
        if name == "good_shepherds":
            return not self.in_formation
        if name == "magellan":
            return self.wounds.get(NAVIGATOR, 0) <= LIGHT and not self.in_formation and self.instruments_out
        if name == "true_grit":
            return SERIOUS in self.wounds.values()
        return name == "engine_restart" and bool(self.stopped)

    def settle(self):
        for event in list(self.live):
            if event.status != "active" and self.is_needed(event.name):
                self.start(event)

    def start(self, event):
        name, event.status = event.name, "active"
        event.until = self.zones + ZONES_LASTED[name] if name in ZONES_LASTED else None
        if name == "extreme_cold":
            self.jammed |= {gun for gun in range(9) if self.roll(6) == 6}
        elif name == "engine_failure":
            self.stop_an_engine()
        elif name == "engine_restart":
            self.stopped.remove(min(self.stopped))
        elif name == "true_grit":
            self.carrying_on.add([man for man, wound in self.wounds.items() if wound == SERIOUS][-1])
        elif name == "ace_for_a_day":
            self.aces.add(("top", "ball", "tail")[(self.roll(6) - 1) // 2])
        elif name == "postponed":
            self.roll_events()
        elif name == "close_call":
            roll = self.roll(6) + self.roll(6)
            self.in_formation = roll not in (9, 10, 11)
            if roll == 11:
                self.destroyed = 6 in (self.roll(6), self.roll(6))
            if roll not in (9, 10):
                self.spend(event)
        if name in ("engine_restart", "postponed"):
            self.spend(event)

    def stop_an_engine(self):
        roll = self.roll(6) + self.roll(6)
        self.failed_engine = 1 if roll <= 4 else 2 if roll <= 7 else 3 if roll <= 9 else 4
        self.stopped.add(self.failed_engine)

    def find(self, name):
        for event in self.live:
            if event.name == name:
                return event
        return None

    def is_active(self, name):
        event = self.find(name)
        return event is not None and event.status == "active"

    def wake(self, name):
        """For a lasting event that starts when it is first needed. Whether there is one."""
        event = self.find(name)
        if event and event.status != "active":
            self.start(event)
        return event is not None

    def use(self, name):
        """For an event that acts once. Whether there was one."""
        if event := self.find(name):
            self.spend(event)
        return event is not None

    def spend(self, event):
        self.live.remove(event)
        self.spent.add(event.name)
        if event.name == "extreme_cold":
            self.jammed.clear()
        if event.name == "true_grit":
            self.carrying_on.clear()

    def lapse(self, event):
        self.live.remove(event)
        self.lapsed.append(event.name)
