"""Loading a pack, and what can be done with one."""

import os
from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rulecard.api.dice import Die, callers_dice, own_dice, seeded
from rulecard.api.draws import Drawer
from rulecard.api.errors import Diagnostic, PackError, SaveError
from rulecard.api.games import Game
from rulecard.api.results import Built, Draw, Forecast, Found
from rulecard.game.description import describe
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import LogError, read_log
from rulecard.language import loading as packs
from rulecard.language.decoding import decode
from rulecard.language.diagnostics import DiagnosticWriter, diagnostic_json
from rulecard.language.sources import Source
from rulecard.model import pack as model
from rulecard.model.diagnostics import Mistake

if TYPE_CHECKING:
    from rulecard.api.lookups import Finder

_MOST_SHOWN = 20


class Pack:
    """A game's rules, checked and ready to run. Made by `load` or `load_text`. Threads can share one."""

    def __init__(
        self, _pack: model.Pack, _warnings: tuple[Diagnostic, ...], _sources: Mapping[str, Source] | None = None, /
    ) -> None:
        self._pack, self._warnings, self._sources = _pack, _warnings, _sources or {}

    def __repr__(self) -> str:
        return f"<rulecard.Pack {self.name}: {self.title}>"

    @property
    def name(self) -> str:
        return self._pack.name

    @property
    def title(self) -> str:
        return self._pack.title

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self._warnings

    def describe(self) -> dict[str, Any]:
        """The facts, moments, tables, rules, things and players, as the protocol's `describe` gives them."""
        return describe(self._pack)

    def start(self, *, seed: int | None = None, dice: Literal["roll", "ask"] | Die = "roll") -> Game:
        """A new game. Its dice are rolled from `seed` (a random one, if none is given), or asked for, or your own.

        Your own `dice` is called with the sides of each die, and gives its face.
        """
        if dice == "roll":
            return Game(Journal(self._pack, seeded(seed)))
        return Game(Journal(self._pack, None if dice == "ask" else callers_dice(dice, seed), seeded(seed).seed))

    def restore(self, saved: str | bytes, *, dice: Die | None = None) -> Game:
        """The game that `Game.save` gave, open question and all. Raises `SaveError`.

        It goes on with the dice that it had. If those were your own, give them again, or they will be asked for.
        """
        source = None if dice is None else callers_dice(dice)
        try:
            text = decode(saved, "saved game") if isinstance(saved, bytes) else saved
            journal = read_log(text, self._pack).journal
        except (LogError, Mistake) as error:
            raise SaveError(str(error)) from None
        journal.dice, journal.compare = source or own_dice(journal), _differences
        return Game(journal)

    def roll(
        self,
        table: str | None = None,
        *,
        facts: Mapping[str, Any] | None = None,
        seed: int | None = None,
        dice: Die | None = None,
    ) -> Draw:
        """Roll once on a table (the first, unless you name one), outside any game. Raises `Refused`.

        Whatever the rules would ask, and `facts` does not say, takes its default.
        """
        return self._drawer.draw(table, seeded(seed) if dice is None else callers_dice(dice, seed), facts)

    def look_up(
        self, table: str, roll: int, *, facts: Mapping[str, Any] | None = None, column: str | None = None
    ) -> Found:
        """Read a table at a roll that you have made. No rule acts. A grid needs a `column`. Raises `Refused`."""
        return self._finder.look_up(table, roll, facts or {}, column)

    # The rest import what they need when they are called, since most programs only play.

    def odds(self, table: str | None = None, *, modifier: int = 0, column: str | None = None) -> dict[str, Fraction]:
        """The chance of each row, by its name, before any rule acts. A grid needs a `column`. Raises `Refused`."""
        from rulecard.api.balance import row_odds

        return row_odds(self._pack, table, modifier, column)

    def forecast(
        self,
        *,
        table: str | None = None,
        moment: str | None = None,
        data: Mapping[str, Any] | None = None,
        facts: Mapping[str, Any] | None = None,
    ) -> Forecast:
        """The exact odds of all that one draw, or else one moment, does in a new game. Raises `Refused`."""
        from rulecard.api.balance import forecast

        if (moment is None and data) or (moment is not None and table is not None):
            raise TypeError("Give a `table`, or else a `moment` with its `data`.")
        return forecast(self._pack, table, moment, data or {}, facts or {})

    def simulate(
        self, script: str | None = None, *, runs: int = 1_000, seed: int = 1, against: "Pack | None" = None
    ) -> dict[str, Any]:
        """What `rulecard simulate --json` gives, worked out in this process. Raises `Refused`."""
        from rulecard.api.balance import simulated

        return simulated([self._pack, *([against._pack] if against else [])], script, runs, seed)

    def text(self, *, exact: bool = False) -> str:
        """All that the chart says. With `exact`, the authors' words are left aside."""
        from rulecard.api.printing import chart_text

        return chart_text(self._pack, exact)

    def build(self, folder: str | os.PathLike[str], *, paper: str = "letter", stock: str = "") -> Built:
        """Writes the chart, the cards and pack.json. Raises `Refused` or `OSError`."""
        from rulecard.api.printing import built

        return built(self._pack, self._sources, Path(folder), paper, stock)

    @cached_property
    def _drawer(self) -> Drawer:
        return Drawer(self._pack)

    @cached_property
    def _finder(self) -> "Finder":
        from rulecard.api.lookups import Finder

        return Finder(self._pack, self._drawer)


def load(pack: str | os.PathLike[str]) -> Pack:
    """Load a bundled pack by name, or a .rules file, a folder of them or a pack.json by path. Raises `PackError`."""
    return _checked(packs.load(pack if isinstance(pack, str) else Path(pack)))


def load_text(text: str, name: str = "rules") -> Pack:
    """Load rule text. It reads no file of yours, so it can extend only bundled packs. Raises `PackError`."""
    return _checked(packs.load_text(text, name))


def _differences(old: model.Pack, new: model.Pack) -> list[str]:
    from rulecard.analysis.diff import summaries  # slow to import, and seldom needed

    return summaries(old, new)


def _checked(loaded: packs.Loaded) -> Pack:
    found = (diagnostic_json(each, loaded.sources) for each in loaded.diagnostics)
    diagnostics = tuple(Diagnostic(*(each[field.name] for field in fields(Diagnostic))) for each in found)
    if loaded.pack:
        return Pack(loaded.pack, diagnostics, loaded.sources)
    errors = [each for each in loaded.diagnostics if each.severity == "error"]
    shown = list(map(DiagnosticWriter(loaded.sources).text, errors[:_MOST_SHOWN]))
    if more := len(errors) - len(shown):
        shown.append(f"… and {more:,} more.")
    raise PackError("\n\n".join(shown), diagnostics)
