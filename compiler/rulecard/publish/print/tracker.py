"""The log sheet: tracks to mark, values to note, and what has been drawn, held and spent."""

from collections.abc import Iterator
from dataclasses import dataclass

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Variable
from rulecard.model.meaning.footprints import Cell
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.wording.english import capitalised, number, spaced
from rulecard.wording.lexicon import Lexicon

_MOST_ROWS, _MOST_SLOTS, _MOST_BOXES, _MOST_TRACKS, _MOST_COLUMNS = 200, 12, 101, 40, 8


@dataclass(frozen=True)
class SlotBoxes:
    title: str
    count: int
    boxes: int


@dataclass(frozen=True)
class Track:
    title: str
    boxes: tuple[str, ...]  # none for a value that is written down
    start: str = ""


@dataclass(frozen=True)
class Column:
    title: str
    is_ticked: bool


@dataclass(frozen=True)
class Tracker:
    title: str
    period: str  # the one that clears the game, or ""
    inner_period: str  # the one to note a draw by, or ""
    slots: tuple[SlotBoxes, ...]
    tables: tuple[str, ...] = ()  # those whose results are ticked off
    holdable: tuple[str, ...] = ()  # the rows that have a box for being held
    tracks: tuple[Track, ...] = ()
    columns: tuple[Column, ...] = ()  # what is noted afresh in each inner period


def tracker_of(pack: Pack) -> Tracker | None:
    """None where there is nothing to keep track of, or too much for a pencil."""
    period = _heading(pack.longest_period)
    inner = next((each.name for each in pack.periods.values() if each.within), "")
    slots = tuple(
        SlotBoxes(_heading(each.name), each.count, min(each.count, _MOST_SLOTS)) for each in pack.slots.values()
    )
    tracks, columns = _log(pack, inner)
    tables = [table for table in pack.tables.values() if not tracks or _is_remembered(pack, table)]
    if not (pack.periods or pack.slots) or sum(len(table.rows) for table in tables) > _MOST_ROWS:
        tables = []
    if not (tracks or any(table.rows for table in tables)):
        return None
    title = capitalised(f"{period} {'log' if tracks else 'tracker'}".strip())
    holdable = tuple(row.name for table in tables for row in table.rows if pack.meaning.behaviour(row.name).slots)
    names = tuple(each.name for each in tables)
    return Tracker(title, period, _heading(inner), slots, names, holdable, tracks, columns)


def _heading(name: str) -> str:
    return capitalised(spaced(name))


def _is_remembered(pack: Pack, table: Table) -> bool:
    """Whether a result matters after it has come up. A card that does stays on the table."""
    behaviours = (pack.meaning.behaviour(row.name) for row in table.rows)
    return not table.deck and any(each.lingers or "repeat" in each.triggers for each in behaviours)


def _log(pack: Pack, inner: str) -> tuple[tuple[Track, ...], tuple[Column, ...]]:
    """What the rules change, for a pack that has a bounded number or a scale of its own to mark."""
    changed = pack.changed_in_play
    facts = [each for each in pack.meaning.facts.values() if Cell("fact", "", each.name) in changed]
    facts = [each for each in facts if each.starts and not each.field.bookkeeping]
    brief = [each for each in facts if inner and each.field.lasts == inner and not each.field.bounds][:_MOST_COLUMNS]
    tracks = [_track(pack, _heading(each.name), each, each.starts) for each in facts if each not in brief]
    tracks += _tracks_of_things(pack, changed)
    if not any(each.boxes for each in tracks) or len(tracks) > _MOST_TRACKS:
        return (), ()
    columns = tuple(Column(_heading(each.name), each.type == t.YES_NO) for each in brief)
    return tuple(sorted(tracks, key=lambda each: not each.boxes)), columns


def _tracks_of_things(pack: Pack, changed: set[Cell]) -> Iterator[Track]:
    for plural, names in pack.listed.items():
        kind = pack.collections[plural].name
        variables = pack.meaning.things[kind].variables
        marked = [each for each in variables if each.field.bounds and Cell("field", kind, each.name) in changed]
        for name in names if marked else ():
            given = {each.name: each.value for each in pack.meaning.members[name].values}
            for each in marked:
                title = f"{capitalised(pack.members[name].title)}: {spaced(each.name)}"
                yield _track(pack, title, each, given.get(each.name, each.starts))


def _track(pack: Pack, title: str, variable: Variable, start: e.Expression | None) -> Track:
    bounds, scale = variable.field.bounds, pack.scales.get(variable.type)
    values: list[t.Value] = [each.name for each in scale.values] if scale else []
    if bounds and (bounds.high or 0) - (bounds.low or 0) < _MOST_BOXES:
        values = list(range(bounds.low or 0, (bounds.high or 0) + 1))

    def label(value: t.Value) -> str:
        return number(value) if isinstance(value, int) else capitalised(Lexicon(pack).value(value, variable.type))

    first = label(start.value) if values and isinstance(start, e.Constant) else ""
    return Track(title, tuple(map(label, values[:_MOST_BOXES])), first)
