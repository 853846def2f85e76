"""Rulecard: tabletop rules as one text that is checked, runs and prints.

    import rulecard

    game = rulecard.load("tft").start(seed=7)
    for effect in game.roll("events").effects:
        print(effect)

The names in `__all__` are the whole Python API. Every submodule is private, and may change in any release.
"""

from rulecard.version import __version__

# Every command pays for this file, so it imports nothing until it is used, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulecard.api.balance import odds
    from rulecard.api.errors import Diagnostic, Error, PackError, Refused, SaveError
    from rulecard.api.games import Game
    from rulecard.api.packs import Pack, load, load_text
    from rulecard.api.results import Built, Draw, Forecast, Found, GainedRule, Outcome, Question, Reply, Row, View
    from rulecard.api.schemas import schema
    from rulecard.engine.effects import (
        Added,
        CardMoved,
        Changed,
        Chosen,
        Drawn,
        Effect,
        Ended,
        Flavour,
        Ignored,
        Instruction,
        Performed,
        Removed,
        Revealed,
        Rolled,
        StatusChanged,
        Stepped,
    )
    from rulecard.engine.questions import Option
else:

    def __getattr__(name):
        from importlib import import_module

        homes = ("api.errors", "api.results", "engine.effects", "api.games", "api.packs", "api.schemas", "api.balance")
        for home in homes if name in __all__ else ():
            if found := getattr(import_module(f"rulecard.{home}"), name, None):
                return globals().setdefault(name, found)
        raise AttributeError(f"module 'rulecard' has no attribute {name!r}")

    def __dir__():
        return __all__


__all__ = [
    "Added",
    "Built",
    "CardMoved",
    "Changed",
    "Chosen",
    "Diagnostic",
    "Draw",
    "Drawn",
    "Effect",
    "Ended",
    "Error",
    "Flavour",
    "Forecast",
    "Found",
    "GainedRule",
    "Game",
    "Ignored",
    "Instruction",
    "Option",
    "Outcome",
    "Pack",
    "PackError",
    "Performed",
    "Question",
    "Refused",
    "Removed",
    "Reply",
    "Revealed",
    "Rolled",
    "Row",
    "SaveError",
    "StatusChanged",
    "Stepped",
    "View",
    "__version__",
    "load",
    "load_text",
    "odds",
    "schema",
]
