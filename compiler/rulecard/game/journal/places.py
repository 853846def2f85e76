"""Where a game has got to, in its pack's own periods: "Mission 2, zone 5"."""

from collections.abc import Mapping

from rulecard.engine.state import State
from rulecard.model.pack import Pack
from rulecard.wording import english

Counts = Mapping[str, int]
"""The number of each period within the one that holds it. Empty until play begins."""


def counted(pack: Pack, counts: Counts, before: State, after: State) -> Counts:
    """The counts after a request. If a game's first act is to start the longest period, that is still the first."""
    starts = {name: after.periods.get(name, 0) - before.periods.get(name, 0) for name in pack.periods}
    new = {}
    for name, period in pack.periods.items():
        if starts.get(period.within):
            new[name] = max(starts[name] - starts[period.within], 0) + _first(pack, name)
        else:
            new[name] = counts.get(name, 0 if starts[name] and not period.within else _first(pack, name)) + starts[name]
    return new


def _first(pack: Pack, period: str) -> int:
    """A period that only a rule can start, such as a turn, has not begun while a game is being set up."""
    return 0 if pack.periods[period].within and pack.moments[pack.periods[period].moment].only_by_rule else 1


def place_in(pack: Pack, counts: Counts, state: State) -> dict[str, int]:
    """The number of each period.

    A period that shares its name with a fact goes by that fact, which may count down as well as up.
    """
    stated = {name: value for name in pack.periods if type(value := state.facts.get(name)) is int}
    begun = {name: number for name in pack.periods if (number := counts.get(name, _first(pack, name)))}
    return begun | {name: number for name, number in stated.items() if number or name in begun}


def place_words(place: Mapping[str, int]) -> str:
    return english.capitalised(", ".join(f"{english.spaced(name)} {number}" for name, number in place.items()))
