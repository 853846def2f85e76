"""Effects as a log holds them, and the requests of a log that still stand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rulecard.engine.effects import Changed, Effect, Performed
from rulecard.engine.secrets import face_down
from rulecard.game.journal.pages import Entry
from rulecard.game.values import plain

Told = dict[str, Any]
"""An effect as JSON."""


def recorded(effects: Iterable[Effect]) -> list[Told]:
    """Effects as a log keeps them: as in a reply, with `only_for` on a secret one, and the `secrets` that one names."""
    found = []
    for effect in effects:
        told = effect.to_json()
        if isinstance(effect, Performed):
            told["changes"] = recorded(effect.changes)
        if effect.cause.only_for is not None:
            told["only_for"] = list(effect.cause.only_for)
        if isinstance(effect, Changed) and effect.secrets:
            told["secrets"] = dict(effect.secrets)
        found.append(told)
    return found


def seen(effects: Iterable[Told], player: str | None) -> list[Told]:
    """Recorded effects as a reply shows them to a player, to the game master (""), or to an onlooker (None)."""
    return [told for told in _visible(effects, player) if told["text"]]


def _visible(effects: Iterable[Told], player: str | None) -> list[Told]:
    return [_as_seen(told, player) for told in effects if player == "" or player in told.get("only_for", [player])]


def _as_seen(told: Told, player: str | None) -> Told:
    shown = {key: value for key, value in told.items() if key not in ("only_for", "secrets")}
    if "changes" in told:
        shown["changes"] = _visible(told["changes"], player)
    for key in ("before", "after") if "secrets" in told else ():
        value = tuple(told[key]) if isinstance(told[key], list) else told[key]
        shown[key] = plain(face_down(value, told["secrets"].get, player))
    return shown


def dice_words(rolls: Iterable[dict[str, Any]]) -> str:
    """Rolls in words, such as "2D6 = 7 (4, 3)". Faces are left out where they say no more than the result does."""
    words = []
    for roll in rolls:
        faces = [str(face) for face in roll["faces"]]
        aside = "" if "".join(faces) in ("", str(roll["result"])) else f" ({', '.join(faces)})"
        words.append(f"{roll['dice'].replace('d', 'D', 1)} = {roll['result']}{aside}")
    return "; ".join(words)


@dataclass
class Played:
    """A request with its answers. `undone` holds the requests that were taken back just before it."""

    number: int
    entries: list[Entry]
    last_number: int
    undone: list["Played"] = field(default_factory=list)
    answer_to: dict[str, Any] | None = None  # if this is only a question and its answer, taken back: their request

    @property
    def request(self) -> dict[str, Any]:
        request: dict[str, Any] = self.answer_to or self.entries[0]["request"]
        return request

    @property
    def outcome(self) -> Entry:
        return self.entries[-1]


def standing(entries: Iterable[Entry]) -> tuple[list[Played], list[Played]]:
    """Of a log from entry 1: the requests that stand, and those undone since the last of them."""
    kept: list[Played] = []
    ahead: list[Played] = []  # those that redo can bring back, the next one last
    for number, entry in enumerate(entries, 1):
        op = entry["request"]["op"]
        if op == "back" and len((last := kept[-1]).entries) > 1:
            ahead.append(Played(last.number, last.entries[-2:], last.last_number, [], last.request))
            last.entries.pop()
            last.last_number = number
        elif op in ("undo", "back"):
            ahead.append(kept.pop())
        elif op == "redo" and ahead[-1].answer_to:
            kept[-1].entries.append(ahead.pop().outcome)
            kept[-1].last_number = number
        elif op == "redo":
            kept.append(ahead.pop())
        else:
            if op in ("answer", "throw"):
                kept[-1].entries.append(entry)
                kept[-1].last_number = number
            else:
                kept.append(Played(number, [entry], number))
            kept[-1].undone += _flattened(ahead)
            ahead.clear()
    return kept, _flattened(ahead)


def _flattened(ahead: list[Played]) -> list[Played]:
    found: list[Played] = []
    for each in reversed(ahead):
        # The list is handed on, not copied, so that a long run of undos stays linear.
        earlier, each.undone = each.undone, []
        if found:
            found += earlier
        else:
            found = earlier
        found.append(each)
    return found
