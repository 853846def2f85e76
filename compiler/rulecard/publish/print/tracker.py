"""The tracker sheet: what has been drawn, what is held, and what is spent."""

from dataclasses import dataclass

from rulecard.model.pack import Pack
from rulecard.wording.english import capitalised, spaced

_MOST_ROWS, _MOST_SLOTS = 200, 12


@dataclass(frozen=True)
class SlotBoxes:
    title: str
    count: int
    boxes: int


@dataclass(frozen=True)
class Tracker:
    title: str
    period: str  # the one that clears the game, or ""
    inner_period: str  # the one to note a draw by, or ""
    slots: tuple[SlotBoxes, ...]


def tracker_of(pack: Pack) -> Tracker | None:
    """None where there is nothing to keep track of, or too much for a pencil."""
    rows = sum(len(table.rows) for table in pack.tables.values())
    if not (pack.periods or pack.slots) or not 0 < rows <= _MOST_ROWS:
        return None
    period = _heading(pack.longest_period)
    inner = next((each.name for each in pack.periods.values() if each.within), "")
    slots = tuple(
        SlotBoxes(_heading(each.name), each.count, min(each.count, _MOST_SLOTS)) for each in pack.slots.values()
    )
    return Tracker(f"{period} tracker" if period else "Tracker", period, _heading(inner), slots)


def _heading(name: str) -> str:
    return capitalised(spaced(name))
